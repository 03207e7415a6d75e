//! Reads a field, or a whole record, as a variant.

use firesteel_types::DataType;
use firesteel_vector::Builder;

use super::{Cursor, Fit, RowsBuilder, Scanned, Shape, Token};

impl RowsBuilder<'_> {
    /// The value that began with `token`. JSON's null is a variant too.
    pub(super) fn variant(
        &mut self,
        cursor: &mut Cursor,
        token: Token,
        out: &mut Builder,
    ) -> Scanned<Fit> {
        self.encoder.clear();
        let start = cursor.clone();
        if cursor.variant(token, &mut self.scratch, &mut self.encoder).is_err() {
            // Sound JSON with a repeated name must not cost the record its other fields.
            *cursor = start;
            return cursor.finish(token).map(|()| Fit::No);
        }
        let pushed = self.encoder.finish().and_then(|variant| variant.push_to(out));
        Ok(if pushed.is_ok() { Fit::Whole } else { Fit::No })
    }

    /// A row whose one variant column, if it is read, holds the record.
    pub(super) fn variant_record(
        &mut self,
        cursor: &mut Cursor,
        out: &mut Builder,
    ) -> Scanned<Fit> {
        let (token, mut fit) = (cursor.token()?, None);
        for (shape, column) in self.parser.root.shapes.iter().zip(out.children()) {
            match shape {
                Shape::Scalar(DataType::Variant) => {
                    fit = Some(self.variant(cursor, token, column)?)
                }
                _ => column.push_null(),
            }
        }
        let fit = fit.map_or_else(|| cursor.finish(token).map(|()| Fit::Whole), Ok)?;
        Ok(if out.end_nested().is_ok() { fit } else { Fit::No })
    }
}
