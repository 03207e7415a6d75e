//! Reads a column of JSON documents as one value each, as `from_json` does.

use firesteel_types::{DataType, Field, Result};
use firesteel_vector::{Builder, Flat, NullBuffer, Values};

use super::{Cursor, Fit, Parser, RowsBuilder, Scanned, Shape, Token};
use crate::options::{OptionReader, ParseMode, corrupt_record_column, malformed_record};
use crate::variant::check_record_column;

pub struct DocumentParser {
    /// Of a struct's fields, or of one column that is the array or the map.
    parser: Parser,
    data_type: DataType,
}

impl DocumentParser {
    pub fn new(data_type: &DataType, options: OptionReader, time_zone: &str) -> Result<Self> {
        let columns = match data_type {
            DataType::Struct(fields) => fields.clone(),
            list => [Field::new("", list.clone(), true)].into(),
        };
        corrupt_record_column(&columns, options)?;
        check_record_column(&columns, options)?;
        Ok(Self {
            parser: Parser::new(&columns, options, time_zone)?,
            data_type: data_type.clone(),
        })
    }

    /// A blank document is null. So is a malformed one, except that a struct has null fields.
    pub fn parse(&self, documents: &Flat) -> Result<Flat> {
        let (texts, is_struct) =
            (documents.strings()?, matches!(self.data_type, DataType::Struct(_)));
        let (mut reader, mut values) = (self.parser.builder(), Builder::new(&self.data_type));
        let mut valid = Vec::with_capacity(documents.len());
        for row in 0..documents.len() {
            let text = if documents.is_null(row) { &[] } else { texts.get(row) };
            let mut cursor = Cursor::new(text, 0, self.parser.syntax);
            let is_blank = cursor.peek().is_err();
            let fit = self.read(&mut reader, &mut cursor, &mut values).unwrap_or(Fit::No);
            let is_corrupt = fit != Fit::Whole && !is_blank;
            if is_corrupt && self.parser.mode == ParseMode::FailFast {
                return Err(malformed_record(text));
            }
            if fit == Fit::No {
                values.truncate(row);
                values.push_null();
            }
            valid.push(fit != Fit::No || is_struct && !is_blank);
            match self.parser.corrupt_record_column {
                Some(_) if is_corrupt => reader.corrupt_records.push_bytes(text)?,
                Some(_) => reader.corrupt_records.push_null(),
                None => {}
            }
        }
        let (mut values, _) = values.finish().into_parts();
        if let (Values::Struct { fields, .. }, Some(column)) =
            (&mut values, self.parser.corrupt_record_column)
        {
            let mut columns = fields.to_vec();
            columns[column] = reader.corrupt_records.finish();
            *fields = columns.into();
        }
        Ok(Flat::new(values, Some(NullBuffer::from(valid))))
    }

    fn read(
        &self,
        reader: &mut RowsBuilder,
        cursor: &mut Cursor,
        out: &mut Builder,
    ) -> Scanned<Fit> {
        if self.parser.reads_whole_records {
            return reader.variant_record(cursor, out);
        }
        let root = &self.parser.root;
        match (&self.data_type, &root.shapes[..], cursor.token()?) {
            (DataType::Variant, _, token) => reader.variant(cursor, token, out),
            (DataType::Struct(_), _, Token::Object) => reader.object(cursor, root, out),
            (DataType::Array { .. }, [shape], Token::Array)
            | (DataType::Map { .. }, [shape], Token::Object) => reader.list(cursor, shape, out),
            // An object stands for an array of one struct.
            (DataType::Array { .. }, [Shape::Array(element)], Token::Object) => {
                let (Shape::Struct(members), [items]) = (&**element, out.children()) else {
                    return Ok(Fit::No);
                };
                let fit = reader.object(cursor, members, items)?;
                Ok(if out.end_nested().is_ok() { fit } else { Fit::No })
            }
            _ => Ok(Fit::No),
        }
    }
}
