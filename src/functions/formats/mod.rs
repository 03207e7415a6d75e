//! Functions that read and write JSON, CSV, XML and Avro.
//!
//! The analyzer parses a schema that is given as text, and passes a null of that type in its place.

mod avro;
mod csv;
mod json;
mod json_table;
mod xml;
mod xpath;

use std::collections::BTreeMap;

use firesteel_codecs::options::{OptionReader, ParseMode};
use firesteel_codecs::temporal;
use firesteel_types::{Condition, DataType, ErrorClass, Result, Value};

use crate::conditions::mismatch;
use crate::{BoundScalar, CallSite, Function, Notation};

pub(crate) const FAMILIES: &[&[Function]] = &[
    avro::FUNCTIONS,
    csv::FUNCTIONS,
    json::FUNCTIONS,
    json_table::FUNCTIONS,
    xml::FUNCTIONS,
    xpath::FUNCTIONS,
];

/// A column's name shows neither the schema nor the options.
const FIRST_ARGUMENT: Notation = Notation::Custom(|name, arguments| {
    Notation::call(name, arguments.get(..1).unwrap_or_default(), &[])
});

/// The options, which are the last argument and may be left out.
fn options(site: &CallSite, index: usize) -> Result<BTreeMap<String, String>> {
    site.arity(index..=index + 1)?;
    let policy = (temporal::POLICY.to_owned(), format!("{:?}", site.semantics.time_parser));
    let Some(argument) = site.arguments.get(index) else { return Ok([policy].into()) };
    let invalid = |name| Condition::new(ErrorClass::Analysis, name, "42K06");
    let (DataType::Map { key, value, .. }, Some(Value::List(entries))) =
        (&argument.data_type, &argument.constant)
    else {
        return Err(invalid("INVALID_OPTIONS.NON_MAP_FUNCTION")
            .error("The options must be constants in a call of `map`."));
    };
    if **key != DataType::String || **value != DataType::String {
        return Err(invalid("INVALID_OPTIONS.NON_STRING_TYPE")
            .error("The keys and values of the options must be strings.")
            .with("mapType", argument.data_type.quoted()));
    }
    let option = |entry: &Value| {
        let Value::Struct(pair) = entry else { return None };
        Some((pair.first()?.as_str()?.to_lowercase(), pair.last()?.as_str()?.to_owned()))
    };
    Ok(entries.iter().filter_map(option).chain([policy]).collect())
}

/// The options of a parsing function, which cannot drop a row.
fn parsing_options(site: &CallSite, index: usize) -> Result<BTreeMap<String, String>> {
    let (options, name) = (options(site, index)?, site.quoted_name());
    if OptionReader::new(&options).mode() == ParseMode::DropMalformed {
        return Err(Condition::new(ErrorClass::Analysis, "PARSE_MODE_UNSUPPORTED", "42601")
            .error(format!("The mode of {name} is PERMISSIVE or FAILFAST, and not DROPMALFORMED."))
            .with("funcName", name)
            .with("mode", "DROPMALFORMED"));
    }
    Ok(options)
}

/// The arguments' own types, except that the first is a string.
fn text_parameters(site: &CallSite) -> Result<Vec<DataType>> {
    let mut parameters = site.data_types();
    parameters[0] = site.implicit(0, &DataType::String)?;
    Ok(parameters)
}

/// A function that names the type which `infer` finds in a constant.
fn schema_of(
    site: &CallSite,
    parameter: &str,
    infer: impl Fn(&[u8], OptionReader) -> Result<DataType>,
) -> Result<BoundScalar> {
    let options = options(site, 1)?;
    let text = match (site.constant(0, parameter)?, site.data_type(0)) {
        (Value::Bytes(text), DataType::String) => text,
        (Value::Null, _) => {
            return Err(mismatch("DATATYPE_MISMATCH.UNEXPECTED_NULL")
                .error(format!("The {parameter} must not be null."))
                .with("exprName", parameter));
        }
        _ => return Err(site.unexpected_type(0, "STRING")),
    };
    let name = infer(text, OptionReader::new(&options))?.sql();
    site.casting_to(site.data_types(), DataType::String)
        .with_nullable(false)
        .kernel(move |call| call.map(|_: usize| name.as_bytes()))
}
