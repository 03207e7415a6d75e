//! Functions on JSON text.

use firesteel_codecs::json::{self, DocumentParser, InferenceRules, Path, Syntax, Writer};
use firesteel_codecs::options::{OptionReader, ParseMode};
use firesteel_types::DataType::{self, Integer, String};
use firesteel_types::{Error, Result};
use firesteel_vector::{Builder, Flat};

use super::{FIRST_ARGUMENT, options, parsing_options, schema_of, text_parameters};
use crate::adapters::{Call, Row};
use crate::conditions::mismatch;
use crate::{BoundScalar, CallSite, Function, Notation, Signature};

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["get_json_object"],
        python: &["get_json_object(col: ColumnOrName, path: str)"],
        doc: "The text of what a path selects in a JSON document, or null if that is nothing.",
        example: ("get_json_object('[3, 4]', '$[1]')", "4"),
        ..Function::scalar(|site| {
            site.exact_signature(2, &[String, String], String)?.always_nullable().kernel(|call| {
                let mut last: (&[u8], Option<Path>) = (&[], None);
                call.write(|(document, path): (&[u8], &[u8]), out| {
                    if !std::ptr::eq(last.0, path) && last.0 != path {
                        last = (path, str::from_utf8(path).ok().and_then(Path::parse));
                    }
                    last.1.as_ref()?.select(document, out)
                })
            })
        })
    },
    Function {
        names: &["json_array_length"],
        python: &["json_array_length(col: ColumnOrName)"],
        doc: "The number of elements of a JSON array, or null for any other text.",
        example: ("json_array_length('[1, [2, 3]]')", "2"),
        ..Function::scalar(|site| {
            of_document(site, Integer)?
                .always_nullable()
                .kernel(|call| call.map(json::array_length))
        })
    },
    Function {
        names: &["json_object_keys"],
        python: &["json_object_keys(col: ColumnOrName)"],
        doc: "The names at the top of a JSON object, or null for any other text.",
        example: ("json_object_keys('{}')", "[]"),
        ..Function::scalar(|site| {
            of_document(site, DataType::array(String, true))?.always_nullable().kernel(object_keys)
        })
    },
    Function {
        names: &["from_json"],
        doc: "A JSON document as a struct, an array or a map of a given type.",
        example: ("from_json('[1, 2]', 'array<int>')", "[1, 2]"),
        notation: Notation::Custom(|name, arguments| match arguments {
            [_, schema, ..] if schema.to_lowercase().replace(' ', "").starts_with("map<") => {
                "entries".into()
            }
            _ => Notation::call(name, arguments.get(..1).unwrap_or_default(), &[]),
        }),
        strict: false,
        ..Function::scalar(from_json)
    },
    Function {
        names: &["to_json"],
        doc: "A struct, an array or a map as JSON.",
        example: ("to_json(array(1, 2))", "[1,2]"),
        notation: FIRST_ARGUMENT,
        ..Function::scalar(to_json)
    },
    Function {
        names: &["schema_of_json"],
        doc: "The type of a constant JSON document.",
        example: ("schema_of_json('[1]')", "ARRAY<BIGINT>"),
        notation: FIRST_ARGUMENT,
        ..Function::scalar(|site| {
            schema_of(site, "json", |text, options| {
                InferenceRules::new(options, &site.semantics.time_zone)?
                    .type_of(text, Syntax::new(options)?)
            })
        })
    },
];

/// The signature of a function of one string, to which nothing else is cast.
fn of_document(site: &CallSite, returns: DataType) -> Result<Signature> {
    match site.data_types()[..] {
        [ref other] if !matches!(other, String | DataType::Null) => {
            Err(site.unexpected_type(0, "STRING"))
        }
        _ => site.signature(&[String], returns),
    }
}

fn object_keys(call: Call) -> Result<Flat> {
    let mut lists = Builder::new(&DataType::array(String, true));
    call.for_each(|document: Option<&[u8]>| {
        let mut push = |name: &[u8]| lists.children().first_mut()?.push_bytes(name).ok();
        if document.and_then(|document| json::object_names(document, &mut push)).is_some() {
            lists.end_nested()?;
        } else {
            lists.truncate(lists.len());
            lists.push_null();
        }
        Ok(true)
    })?;
    Ok(lists.finish())
}

fn invalid_schema(data_type: &DataType) -> Error {
    mismatch("DATATYPE_MISMATCH.INVALID_JSON_SCHEMA")
        .error(format!("The type {} must be a struct, an array or a map.", data_type.quoted()))
        .with("schema", data_type.quoted())
}

fn from_json(site: &CallSite) -> Result<BoundScalar> {
    let options = parsing_options(site, 2)?;
    let (options, returns) = (OptionReader::new(&options), site.data_type(1).as_nullable());
    if !returns.is_nested() && returns != DataType::Variant {
        return Err(invalid_schema(&returns));
    }
    let parser = DocumentParser::new(&returns, options, &site.semantics.time_zone)?;
    site.casting_to(text_parameters(site)?, returns)
        .always_nullable()
        .fallible_kernel(options.mode() == ParseMode::FailFast, move |call| {
            parser.parse(&call.arguments[0].flatten())
        })
}

fn to_json(site: &CallSite) -> Result<BoundScalar> {
    let (options, data_type) = (options(site, 1)?, site.data_type(0).clone());
    if !data_type.is_nested() && data_type != DataType::Variant {
        return Err(invalid_schema(&data_type));
    }
    let writer = Writer::new([].into(), OptionReader::new(&options), &site.semantics.time_zone)?;
    site.casting_to(site.data_types(), String).always_nullable().kernel(move |call| {
        call.append(|Row(row), out| writer.document(call.flat(0), &data_type, row, out))
    })
}
