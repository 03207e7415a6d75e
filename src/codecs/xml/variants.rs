//! An element as a variant: an object of its attributes and children, or else its text.

use firesteel_types::{DataType, Result};
use foldhash::HashMap;

use super::dialect::Dialect;
use super::tree::{Kind, NodeId, Tree};
use crate::csv::boolean;
use crate::locale::DecimalMark;
use crate::number_types::decimal_type;
use crate::text;
use crate::variant::{Encoder, Node};

#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub tree: &'a Tree,
    pub dialect: &'a Dialect,
    pub case_sensitive: bool,
}

impl Source<'_> {
    pub fn encode(self, node: NodeId, out: &mut Encoder) -> Result<()> {
        if self.tree.kind(node) != Kind::Element {
            return out
                .push(self.dialect.content(self.tree.value(node)).map_or(Node::Null, scalar));
        }
        match &self.fields(node)[..] {
            [] => out.push(Node::Null),
            [(name, texts)] if *name == self.dialect.value_tag => self.one_or_many(texts, out),
            fields => out.container(true, |out| {
                let mut fields = fields.iter();
                fields.try_for_each(|(name, of)| {
                    self.one_or_many(of, out.member(Some(name.as_bytes())))
                })
            }),
        }
    }

    fn one_or_many(self, nodes: &[NodeId], out: &mut Encoder) -> Result<()> {
        match nodes {
            [only] => self.encode(*only, out),
            _ => out.container(false, |out| {
                nodes.iter().try_for_each(|&it| self.encode(it, out.member(None)))
            }),
        }
    }

    /// Each name among an element's members, with the nodes that have it.
    fn fields(self, element: NodeId) -> Vec<(String, Vec<NodeId>)> {
        let (mut fields, mut positions, mut scratch) =
            (Vec::new(), HashMap::default(), String::new());
        for member in self.tree.members(element) {
            let Some(name) = self.dialect.field_name(self.tree, member, &mut scratch) else {
                continue;
            };
            let key = if self.case_sensitive { name.to_owned() } else { name.to_lowercase() };
            let position = *positions.entry(key).or_insert(fields.len());
            if position == fields.len() {
                fields.push((name.to_owned(), Vec::new()));
            }
            fields[position].1.push(member);
        }
        fields
    }
}

fn scalar(text: &str) -> Node<'_> {
    let text = text.as_bytes();
    let decimal = || {
        let scratch = &mut Vec::new();
        let plain = DecimalMark::Point.plain(text, scratch);
        let DataType::Decimal(decimal) = decimal_type(plain)? else { return None };
        Some(Node::Decimal(text::parse_decimal(plain, decimal)?, decimal.scale))
    };
    let typed =
        boolean(text).map(Node::Boolean).or_else(|| text::parse_integer(text).map(Node::Integer));
    typed.or_else(decimal).unwrap_or(Node::String(text))
}
