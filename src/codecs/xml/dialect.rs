//! The options that say how elements, attributes and text stand for fields.

use firesteel_types::{Condition, ErrorClass, Result};

use super::tree::{Kind, NodeId, Tree, local_name};
use crate::options::{OptionReader, invalid_option};

const ROW_TAG_MISSING: Condition =
    Condition::new(ErrorClass::Analysis, "XML_ROW_TAG_MISSING", "42KDF");

pub(super) struct Dialect {
    pub attribute_prefix: String,
    pub value_tag: String,
    pub null_value: Option<String>,
    pub excludes_attributes: bool,
    ignores_namespaces: bool,
    trims: bool,
}

/// The name of the element that is a row, which files cannot do without.
pub fn required_row_tag(options: OptionReader<'_>) -> Result<&str> {
    let tag = options.text("rowTag").ok_or_else(|| {
        ROW_TAG_MISSING
            .error("The option `rowTag` is required for XML files: it names the element of a row.")
            .with("rowTag", "`rowTag`")
    })?;
    checked_tag("rowTag", tag)
}

pub(super) fn checked_tag<'a>(option: &str, tag: &'a str) -> Result<&'a str> {
    let name = tag.trim();
    if name.is_empty() || name.starts_with('<') || name.ends_with('>') {
        return Err(invalid_option(option, tag, "the name of an element, without angle brackets"));
    }
    Ok(name)
}

/// `text` without the spaces and control characters around it.
pub(super) fn trim(text: &str) -> &str {
    let (bytes, is_kept) = (text.as_bytes(), |byte: &u8| *byte > b' ');
    let start = bytes.iter().position(is_kept).unwrap_or(0);
    &text[start..bytes.iter().rposition(is_kept).map_or(0, |last| last + 1)]
}

impl Dialect {
    pub fn new(options: OptionReader) -> Result<Self> {
        let attribute_prefix = options.text("attributePrefix").unwrap_or("_");
        let value_tag = options.text("valueTag").unwrap_or("_VALUE");
        if value_tag.is_empty() || value_tag == attribute_prefix {
            return Err(invalid_option("valueTag", value_tag, "a name other than the prefix"));
        }
        Ok(Self {
            attribute_prefix: attribute_prefix.into(),
            value_tag: value_tag.into(),
            null_value: options.text("nullValue").map(String::from),
            excludes_attributes: options.flag("excludeAttribute")?.unwrap_or(false),
            ignores_namespaces: options.flag("ignoreNamespace")?.unwrap_or(false),
            trims: options.flag("ignoreSurroundingSpaces")?.unwrap_or(true),
        })
    }

    /// The field that a node gives a value to, if any. An attribute's is spelled in `scratch`.
    #[inline]
    pub fn field_name<'a>(
        &'a self,
        tree: &'a Tree,
        node: NodeId,
        scratch: &'a mut String,
    ) -> Option<&'a str> {
        let name = tree.name(node);
        let name = if self.ignores_namespaces { local_name(name) } else { name };
        match tree.kind(node) {
            Kind::Element => Some(name),
            Kind::Attribute if !self.excludes_attributes => {
                scratch.clone_from(&self.attribute_prefix);
                scratch.push_str(name);
                Some(scratch)
            }
            Kind::Text if !trim(tree.value(node)).is_empty() => Some(&self.value_tag),
            _ => None,
        }
    }

    /// The text of a value, or `None` for a null.
    #[inline]
    pub fn content<'a>(&self, text: &'a str) -> Option<&'a str> {
        let text = if self.trims { trim(text) } else { text };
        (self.null_value.as_deref() != Some(text)).then_some(text)
    }
}
