//! Functions on CSV records.

use firesteel_codecs::csv::{RecordParser, Writer};
use firesteel_codecs::options::{OptionReader, ParseMode};
use firesteel_types::{Condition, DataType, Error, ErrorClass, Result};
use firesteel_vector::Values;

use super::{FIRST_ARGUMENT, options, parsing_options, schema_of, text_parameters};
use crate::adapters::Row;
use crate::{BoundScalar, CallSite, Function};

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["from_csv"],
        doc: "A CSV record as a struct of a given type.",
        example: ("from_csv('1,x', 'a int, b string')", "{1, x}"),
        notation: FIRST_ARGUMENT,
        strict: false,
        ..Function::scalar(from_csv)
    },
    Function {
        names: &["to_csv"],
        doc: "A struct as a CSV record.",
        example: ("to_csv(struct(1, 'x'))", "1,x"),
        notation: FIRST_ARGUMENT,
        ..Function::scalar(to_csv)
    },
    Function {
        names: &["schema_of_csv"],
        doc: "The type of a constant CSV record.",
        example: ("schema_of_csv('1,x')", "STRUCT<_c0: INT, _c1: STRING>"),
        notation: FIRST_ARGUMENT,
        ..Function::scalar(|site| {
            schema_of(site, "csv", |text, options| {
                RecordParser::new([].into(), options, &site.semantics.time_zone)?.infer(text)
            })
        })
    },
];

fn from_csv(site: &CallSite) -> Result<BoundScalar> {
    let options = parsing_options(site, 2)?;
    let (options, returns) = (OptionReader::new(&options), site.data_type(1).as_nullable());
    let DataType::Struct(fields) = returns.clone() else {
        return Err(Condition::new(
            ErrorClass::Analysis,
            "INVALID_SCHEMA.NON_STRUCT_TYPE",
            "42K07",
        )
        .error(format!("The schema must be a struct, and is {}.", returns.quoted()))
        .with("dataType", returns.quoted()));
    };
    if let Some(nested) = fields.iter().find(|field| field.data_type.is_nested()) {
        let name = nested.data_type.quoted();
        return Err(Condition::new(ErrorClass::Runtime, "UNSUPPORTED_DATATYPE", "0A000")
            .error(format!("CSV cannot hold the type {name}."))
            .with("typeName", name));
    }
    let parser = RecordParser::new(fields, options, &site.semantics.time_zone)?;
    site.casting_to(text_parameters(site)?, returns)
        .with_nullable(site.arguments[0].nullable)
        .fallible_kernel(options.mode() == ParseMode::FailFast, move |call| {
            let fields = parser.parse(&call.arguments[0].flatten())?.into();
            call.leading(1).result(Values::Struct { fields, rows: call.rows })
        })
}

fn to_csv(site: &CallSite) -> Result<BoundScalar> {
    let options = options(site, 1)?;
    let DataType::Struct(fields) = site.data_type(0) else {
        return Err(site.unexpected_type(0, "STRUCT"));
    };
    if site.data_type(0).contains(&DataType::is_opaque) {
        let name = site.data_type(0).quoted();
        return Err(crate::conditions::mismatch("DATATYPE_MISMATCH.UNSUPPORTED_INPUT_TYPE")
            .error(format!("`to_csv` cannot write the type {name}."))
            .with("functionName", site.quoted_name())
            .with("dataType", name));
    }
    let writer =
        Writer::new(fields.clone(), OptionReader::new(&options), &site.semantics.time_zone)?;
    site.casting_to(site.data_types(), DataType::String).always_nullable().kernel(move |call| {
        let Values::Struct { fields, .. } = call.flat(0).values() else {
            return Err(Error::internal("`to_csv` was given no struct."));
        };
        let mut scratch = Vec::new();
        call.write(|Row(row), out| {
            writer.record(fields.iter(), row, &mut scratch, out);
            (!out.is_empty()).then_some(())
        })
    })
}
