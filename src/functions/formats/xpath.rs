//! Functions that evaluate a constant XPath expression in XML documents.

use firesteel_codecs::xml::Tree;
use firesteel_codecs::xml::xpath::{Outcome, Path};
use firesteel_types::{Condition, DataType, Error, ErrorClass, Result};
use firesteel_vector::{Builder, Flat};

use crate::adapters::{Call, Output};
use crate::{BoundScalar, CallSite, Function};

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["xpath_boolean"],
        python: &["xpath_boolean(xml: ColumnOrName, path: ColumnOrName)"],
        doc: "Whether an XPath expression is true of an XML document, or selects a node.",
        example: ("xpath_boolean('<a><b/></a>', 'a/b')", "true"),
        ..Function::scalar(|site| scalar(site, DataType::Boolean, |found| found.boolean()))
    },
    Function {
        names: &["xpath_short"],
        python: &["xpath_short(xml: ColumnOrName, path: ColumnOrName)"],
        doc: "The value of an XPath expression in an XML document as a smallint.",
        example: ("xpath_short('<a>7</a>', 'a')", "7"),
        ..Function::scalar(|site| {
            scalar(site, DataType::Short, |found| found.number() as i32 as i16)
        })
    },
    Function {
        names: &["xpath_int"],
        python: &["xpath_int(xml: ColumnOrName, path: ColumnOrName)"],
        doc: "The value of an XPath expression in an XML document as an int.",
        example: ("xpath_int('<a><b/><b/></a>', 'count(//b)')", "2"),
        ..Function::scalar(|site| scalar(site, DataType::Integer, |found| found.number() as i32))
    },
    Function {
        names: &["xpath_long"],
        python: &["xpath_long(xml: ColumnOrName, path: ColumnOrName)"],
        doc: "The value of an XPath expression in an XML document as a bigint.",
        example: ("xpath_long('<a>7</a>', 'a * 2')", "14"),
        ..Function::scalar(|site| scalar(site, DataType::Long, |found| found.number() as i64))
    },
    Function {
        names: &["xpath_float"],
        python: &["xpath_float(xml: ColumnOrName, path: ColumnOrName)"],
        doc: "The value of an XPath expression in an XML document as a float.",
        example: ("xpath_float('<a>1.5</a>', 'a')", "1.5"),
        ..Function::scalar(|site| scalar(site, DataType::Float, |found| found.number() as f32))
    },
    Function {
        names: &["xpath_double", "xpath_number"],
        python: &[
            "xpath_double(xml: ColumnOrName, path: ColumnOrName)",
            "xpath_number(xml: ColumnOrName, path: ColumnOrName)",
        ],
        doc: "The value of an XPath expression in an XML document as a double.",
        example: ("xpath_double('<a>3</a>', 'a div 2')", "1.5"),
        ..Function::scalar(|site| scalar(site, DataType::Double, |found| found.number()))
    },
    Function {
        names: &["xpath_string"],
        python: &["xpath_string(xml: ColumnOrName, path: ColumnOrName)"],
        doc: "The text of the first node that an XPath expression selects in an XML document.",
        example: ("xpath_string('<a>x<b>y</b></a>', 'a')", "xy"),
        ..Function::scalar(string)
    },
    Function {
        names: &["xpath"],
        python: &["xpath(xml: ColumnOrName, path: ColumnOrName)"],
        doc: "The text nodes and attributes that an XPath expression selects, with null for an element.",
        example: ("xpath('<a><b>x</b><b>y</b></a>', 'a/b/text()')", "[x, y]"),
        ..Function::scalar(list)
    },
];

const INVALID_PATH: Condition =
    Condition::new(ErrorClass::Runtime, "INVALID_PARAMETER_VALUE.PATTERN", "22023");
const MALFORMED_DOCUMENT: Condition =
    Condition::new(ErrorClass::Runtime, "MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION", "22023");

/// The path of a call site. A bad one is an error only once it meets a document.
struct Query {
    text: String,
    path: Result<Path, String>,
}

impl Query {
    fn invalid(&self, reason: &str) -> Error {
        INVALID_PATH.error(format!("Invalid XPath '{}': {reason}.", self.text))
    }

    /// `None` if the document or the path is the empty string.
    fn evaluate<'a>(&'a self, document: &[u8], tree: &'a mut Tree) -> Result<Option<Outcome<'a>>> {
        if document.is_empty() || self.text.is_empty() {
            return Ok(None);
        }
        let path = self.path.as_ref().map_err(|reason| self.invalid(reason))?;
        tree.parse(document).map_err(|reason| {
            let start = String::from_utf8_lossy(&document[..document.len().min(1000)]);
            MALFORMED_DOCUMENT.error(format!("Invalid XML document: {reason}.\n{start}"))
        })?;
        path.evaluate(tree).map(Some).map_err(|reason| self.invalid(reason))
    }
}

fn bind(
    site: &CallSite,
    returns: DataType,
    kernel: impl Fn(Call, &Query, &mut Tree) -> Result<Flat> + Send + Sync + 'static,
) -> Result<BoundScalar> {
    let signature = site.signature(&[DataType::String, DataType::String], returns)?;
    let text = site.constant(1, "path")?.as_str().unwrap_or_default();
    let query = Query { text: text.into(), path: Path::parse(text) };
    signature
        .always_nullable()
        .fallible_kernel(true, move |call| kernel(call, &query, &mut Tree::default()))
}

fn scalar<T: Output + 'static>(
    site: &CallSite,
    returns: DataType,
    convert: fn(Outcome) -> T,
) -> Result<BoundScalar> {
    bind(site, returns, move |call, query, tree| {
        call.map(|document: &[u8]| -> Result<Option<T>> {
            Ok(query.evaluate(document, tree)?.map(convert))
        })
    })
}

fn string(site: &CallSite) -> Result<BoundScalar> {
    bind(site, DataType::String, |call, query, tree| {
        call.write(|document: &[u8], out| -> Result<Option<()>> {
            Ok(query.evaluate(document, tree)?.map(|found| out.extend(found.text().as_bytes())))
        })
    })
}

fn list(site: &CallSite) -> Result<BoundScalar> {
    let returns = DataType::array(DataType::String, true);
    bind(site, returns.clone(), move |call, query, tree| {
        let mut lists = Builder::new(&returns);
        call.for_each(|document: Option<&[u8]>| {
            let Some(found) = query.evaluate(document.unwrap_or_default(), tree)? else {
                lists.push_null();
                return Ok(false);
            };
            for value in found.node_values().map_err(|reason| query.invalid(reason))? {
                match value {
                    Some(text) => lists.children()[0].push_bytes(text.as_bytes())?,
                    None => lists.children()[0].push_null(),
                }
            }
            lists.end_nested().map(|()| true)
        })?;
        Ok(lists.finish())
    })
}
