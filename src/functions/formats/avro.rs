//! Functions that read and write Avro messages.

use firesteel_codecs::avro::{MessageParser, Schema, Writer};
use firesteel_codecs::options::OptionReader;
use firesteel_types::{DataType, Field, Result, Value};
use firesteel_vector::{Flat, StringsBuilder};

use super::{FIRST_ARGUMENT, parsing_options, schema_of};
use crate::{Argument, BoundScalar, CallSite, Function};

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["from_avro"],
        doc: "The value in an Avro message that was written with a given schema.",
        example: ("from_avro(X'54', '\"int\"')", "42"),
        notation: FIRST_ARGUMENT,
        strict: false,
        ..Function::scalar(from_avro)
    },
    Function {
        names: &["to_avro"],
        doc: "A value as an Avro message, of a given schema or of the one that its type implies.",
        example: ("hex(to_avro(42))", "54"),
        notation: FIRST_ARGUMENT,
        strict: false,
        ..Function::scalar(to_avro)
    },
    Function {
        names: &["schema_of_avro"],
        doc: "The type that an Avro schema is read as.",
        example: ("schema_of_avro('[\"int\", \"long\"]')", "BIGINT"),
        notation: FIRST_ARGUMENT,
        ..Function::scalar(|site| {
            let mut bound =
                schema_of(&without_empty_options(site, 1), "jsonFormatSchema", |text, options| {
                    Ok(MessageParser::new(&Schema::parse(text)?, options)?.data_type)
                })?;
            bound.signature.parameters = site.data_types();
            Ok(bound)
        })
    },
];

/// These functions also take `map()` or null for their options.
fn without_empty_options<'a>(site: &CallSite<'a>, index: usize) -> CallSite<'a> {
    let arguments = match site.arguments.get(index..) {
        Some([Argument { constant: Some(Value::Null), .. }]) => &site.arguments[..index],
        Some([Argument { constant: Some(Value::List(entries)), .. }]) if entries.is_empty() => {
            &site.arguments[..index]
        }
        _ => site.arguments,
    };
    CallSite { arguments, ..*site }
}

/// The schema in the second argument, unless that is missing, null or empty.
fn schema(site: &CallSite) -> Result<Option<Schema>> {
    match site.data_types().get(1) {
        None | Some(DataType::Null) => Ok(None),
        Some(DataType::String) => {
            let text = site.constant(1, "jsonFormatSchema")?.as_str().filter(|it| !it.is_empty());
            text.map(|text| Schema::parse(text.as_bytes())).transpose()
        }
        Some(_) => Err(site.unexpected_type(1, "STRING")),
    }
}

fn from_avro(site: &CallSite) -> Result<BoundScalar> {
    let options = parsing_options(&without_empty_options(site, 2), 2)?;
    let schema = schema(site)?.ok_or_else(|| site.unexpected_type(1, "STRING"))?;
    let parser = MessageParser::new(&schema, OptionReader::new(&options))?;
    let mut parameters = site.data_types();
    parameters[0] = site.implicit(0, &DataType::Binary)?;
    site.casting_to(parameters, parser.data_type.clone())
        .always_nullable()
        .fallible_kernel(true, move |call| parser.parse(&call.arguments[0].flatten()))
}

fn to_avro(site: &CallSite) -> Result<BoundScalar> {
    site.arity(1..=2)?;
    let (data_type, nullable) = (site.data_type(0), site.arguments[0].nullable);
    let implied = || Schema::of(&Field::new("topLevelRecord", data_type.clone(), nullable), "");
    let schema = schema(site)?.map_or_else(implied, Ok)?.in_record();
    let writer = Writer::new([Field::new("value", data_type.clone(), true)].into(), &schema)?;
    let signature = site.casting_to(site.data_types(), DataType::Binary).with_nullable(nullable);
    signature.fallible_kernel(true, move |call| {
        // A null gives a null, whether or not the schema has a place for one.
        let values = call.arguments[0].flatten();
        let present =
            Vec::from_iter((0..call.rows as u32).filter(|&row| !values.is_null(row as usize)));
        let encoded = writer.encode(vec![values.take(&present)], present.len())?;
        let (mut spans, mut messages) = (encoded.offsets().windows(2), StringsBuilder::default());
        for row in 0..call.rows {
            let span = (!values.is_null(row)).then(|| spans.next()).flatten();
            messages.push(span.map_or(&[], |span| &encoded.bytes()[span[0]..span[1]]));
        }
        Ok(Flat::new(messages.finish(), values.nulls().cloned()))
    })
}
