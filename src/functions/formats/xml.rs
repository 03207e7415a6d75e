//! Functions that read and write XML documents.

use firesteel_codecs::options::{OptionReader, ParseMode, corrupt_record_column};
use firesteel_codecs::xml::{InferenceRules, Parser, Writer};
use firesteel_types::{DataType, Field, Result};
use firesteel_vector::Values;

use super::{FIRST_ARGUMENT, options, parsing_options, schema_of, text_parameters};
use crate::adapters::Row;
use crate::conditions::mismatch;
use crate::{BoundScalar, CallSite, Function};

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["from_xml"],
        doc: "An XML document as a struct of a given type.",
        example: ("from_xml('<r><a>1</a></r>', 'a int')", "{1}"),
        notation: FIRST_ARGUMENT,
        strict: false,
        ..Function::scalar(from_xml)
    },
    Function {
        names: &["to_xml"],
        doc: "A struct as an XML document.",
        example: ("to_xml(named_struct('_VALUE', 1))", "<ROW>1</ROW>"),
        notation: FIRST_ARGUMENT,
        ..Function::scalar(to_xml)
    },
    Function {
        names: &["schema_of_xml"],
        doc: "The type of a constant XML document.",
        example: ("schema_of_xml('<r><a>1</a></r>')", "STRUCT<a: BIGINT>"),
        notation: FIRST_ARGUMENT,
        ..Function::scalar(|site| {
            parsing_options(site, 1)?;
            schema_of(site, "xml", |text, options| {
                InferenceRules::new(options, &site.semantics.time_zone, false)?.type_of(text)
            })
        })
    },
];

fn from_xml(site: &CallSite) -> Result<BoundScalar> {
    let (mut options, returns) = (parsing_options(site, 2)?, site.data_type(1).as_nullable());
    let is_variant = returns == DataType::Variant;
    let fields = match &returns {
        DataType::Struct(fields) => fields.clone(),
        DataType::Variant => {
            options.insert("singlevariantcolumn".into(), String::new());
            [Field::new("", DataType::Variant, true)].into()
        }
        other => {
            return Err(mismatch("DATATYPE_MISMATCH.INVALID_XML_SCHEMA")
                .error(format!("The type {} must be a struct or a variant.", other.quoted()))
                .with("schema", other.quoted()));
        }
    };
    let options = OptionReader::new(&options);
    corrupt_record_column(&fields, options)?;
    let parser = Parser::new((&fields, &[]), options, &site.semantics.time_zone, false)?;
    let signature = site.casting_to(text_parameters(site)?, returns).always_nullable();
    signature.fallible_kernel(options.mode() == ParseMode::FailFast, move |call| {
        let mut columns = parser.parse(&call.arguments[0].flatten())?;
        match is_variant {
            true => Ok(columns.remove(0)),
            false => {
                call.leading(1).result(Values::Struct { fields: columns.into(), rows: call.rows })
            }
        }
    })
}

fn to_xml(site: &CallSite) -> Result<BoundScalar> {
    let (options, row_type) = (options(site, 1)?, site.data_type(0).clone());
    if !matches!(row_type, DataType::Struct(_) | DataType::Variant | DataType::Null) {
        return Err(site.unexpected_type(0, "STRUCT"));
    }
    let writer = Writer::new(row_type, OptionReader::new(&options), &site.semantics.time_zone)?;
    let signature = site.casting_to(site.data_types(), DataType::String).always_nullable();
    signature.fallible_kernel(true, move |call| {
        call.write(|Row(row), out| writer.document(call.flat(0), row, out))
    })
}
