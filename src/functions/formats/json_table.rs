//! What JSON_TABLE is made of: the items that a path selects in a document.

use firesteel_codecs::json::Path;
use firesteel_codecs::options::malformed_record;
use firesteel_types::DataType::{self, Boolean, String};
use firesteel_types::{Result, Value};
use firesteel_vector::Builder;

use crate::conditions::mismatch;
use crate::{BoundScalar, CallSite, Function};

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["json table rows"],
        doc: "The JSON of each item at a path. With the flag, a document that does not fit raises.",
        example: ("`json table rows`('[1, \"a\"]', '$[*]', false)", "[1, \"a\"]"),
        ..Function::scalar(|site| items(site, false))
    },
    Function {
        names: &["json table cell"],
        doc: "An array of the text of the value at a path, which is empty if there is none.",
        example: ("`json table cell`('{\"a\": \"b\"}', '$.a', false)", "[b]"),
        ..Function::scalar(|site| items(site, true))
    },
];

fn items(site: &CallSite, is_cell: bool) -> Result<BoundScalar> {
    let returns = DataType::array(String, true);
    let signature = site.signature(&[String, String, Boolean], returns.clone())?;
    let written = site.constant(1, "path")?.as_str().unwrap_or_default();
    let path = Path::parse(written).filter(|path| path.fits_table(is_cell)).ok_or_else(|| {
        mismatch("DATATYPE_MISMATCH.INVALID_JSON_TABLE_PATH")
            .error(format!(
                "'{written}' is no path, or has a [*] other than at the end of the rows'."
            ))
            .with("path", written)
    })?;
    let raises = *site.constant(2, "raises")? == Value::Boolean(true);
    signature.always_nullable().fallible_kernel(raises, move |call| {
        let (mut lists, mut buffer) = (Builder::new(&returns), Vec::new());
        call.leading(1).for_each(|document: Option<&[u8]>| {
            let push = |item: Option<&[u8]>| {
                let items = lists.children().first_mut()?;
                match item {
                    Some(text) => items.push_bytes(text).ok()?,
                    None => items.push_null(),
                }
                Some(())
            };
            match document.map(|own| (own, path.items(own, is_cell, &mut buffer, push))) {
                Some((_, Some(()))) => lists.end_nested()?,
                Some((document, None)) if raises => return Err(malformed_record(document)),
                _ => {
                    lists.truncate(lists.len());
                    lists.push_null();
                }
            }
            Ok(true)
        })?;
        Ok(lists.finish())
    })
}
