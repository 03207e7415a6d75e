//! One document as a flat list of nodes in document order, whose memory serves the next one too.
//!
//! ```text
//! <a x="1">t<b/></a>     0 document   1 a   2 @x   3 "t"   4 b
//! ```

use std::ops::Range;

use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

const DEEPEST_NESTING: usize = 1000;

pub(super) type NodeId = usize;
pub(super) const DOCUMENT: NodeId = 0;

/// Why a document is not well formed.
type Parsed<T> = Result<T, Box<dyn std::error::Error>>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Document,
    Element,
    Attribute,
    Text,
    Comment,
    Instruction,
}

struct Node {
    kind: Kind,
    parent: NodeId,
    /// The first node that is not this one or inside it.
    end: NodeId,
    /// Where in the tree's text the name starts, the value starts and the value ends.
    spans: [usize; 3],
}

#[derive(Default)]
pub struct Tree {
    nodes: Vec<Node>,
    text: String,
}

pub(super) fn local_name(name: &str) -> &str {
    name.rsplit_once(':').map_or(name, |(_, local)| local)
}

impl Tree {
    /// Takes the document in `bytes`, and gives its outermost element.
    pub fn parse(&mut self, bytes: &[u8]) -> Parsed<NodeId> {
        self.nodes.clear();
        self.text.clear();
        let mut reader = Reader::from_str(str::from_utf8(bytes)?);
        let (mut open, mut depth) = (self.push(Kind::Document, DOCUMENT, "", ""), 0);
        let mut root = None;
        loop {
            match reader.read_event()? {
                Event::Start(_) | Event::Empty(_) if depth == 0 && root.is_some() => {
                    return Err("there is a second outermost element".into());
                }
                Event::Start(_) if depth == DEEPEST_NESTING => {
                    return Err("elements are nested more than 1,000 deep".into());
                }
                Event::Start(tag) => {
                    (open, depth) = (self.push_element(open, &tag)?, depth + 1);
                    root.get_or_insert(open);
                }
                Event::Empty(tag) => _ = root.get_or_insert(self.push_element(open, &tag)?),
                Event::End(_) => {
                    self.nodes[open].end = self.nodes.len();
                    (open, depth) = (self.nodes[open].parent, depth - 1);
                }
                Event::Text(text) => self.push_text(open, &text.xml10_content())?,
                Event::CData(text) => self.push_text(open, &text.xml10_content())?,
                Event::GeneralRef(name) => match name.resolve_char_ref()? {
                    Some(character) => self.push_text(open, character.encode_utf8(&mut [0; 4]))?,
                    None => {
                        let unknown = || format!("the entity &{}; is not one of XML's own", &*name);
                        self.push_text(open, resolve_xml_entity(&name).ok_or_else(unknown)?)?;
                    }
                },
                Event::Comment(text) => _ = self.push(Kind::Comment, open, "", &text),
                Event::PI(it) => {
                    self.push(Kind::Instruction, open, it.target(), it.content().trim_start());
                }
                Event::Decl(_) | Event::DocType(_) => {}
                Event::Eof if depth > 0 => {
                    return Err(format!("the element <{}> is not closed", self.name(open)).into());
                }
                Event::Eof => {
                    self.nodes[DOCUMENT].end = self.nodes.len();
                    return root.ok_or_else(|| "there is no element".into());
                }
            }
        }
    }

    #[inline]
    fn push(&mut self, kind: Kind, parent: NodeId, name: &str, value: &str) -> NodeId {
        let (node, start) = (self.nodes.len(), self.text.len());
        self.text.push_str(name);
        self.text.push_str(value);
        let spans = [start, start + name.len(), self.text.len()];
        self.nodes.push(Node { kind, parent, end: node + 1, spans });
        node
    }

    #[inline]
    fn push_element(&mut self, parent: NodeId, tag: &BytesStart) -> Parsed<NodeId> {
        let name = tag.name().0;
        if !name.starts_with(|first: char| first.is_alphabetic() || matches!(first, '_' | ':')) {
            return Err(format!("<{name}> is not a tag").into());
        }
        let element = self.push(Kind::Element, parent, name, "");
        if name.len() < tag.len() {
            for attribute in tag.attributes() {
                let attribute = attribute?;
                let value = attribute.normalized_value(XmlVersion::Implicit1_0)?;
                self.push(Kind::Attribute, element, attribute.key.0, &value);
            }
            self.nodes[element].end = self.nodes.len();
        }
        Ok(element)
    }

    /// Text, references and CDATA sections that follow each other are one node.
    #[inline]
    fn push_text(&mut self, parent: NodeId, text: &str) -> Parsed<()> {
        match self.nodes.last_mut() {
            _ if parent == DOCUMENT && text.trim_ascii().is_empty() => {}
            _ if parent == DOCUMENT => return Err("there is text outside the elements".into()),
            Some(last) if last.kind == Kind::Text && last.parent == parent => {
                self.text.push_str(text);
                last.spans[2] = self.text.len();
            }
            _ => _ = self.push(Kind::Text, parent, "", text),
        }
        Ok(())
    }

    #[inline]
    pub(super) fn kind(&self, node: NodeId) -> Kind {
        self.nodes[node].kind
    }

    #[inline]
    pub(super) fn name(&self, node: NodeId) -> &str {
        let [start, end, _] = self.nodes[node].spans;
        &self.text[start..end]
    }

    /// The text of a node that is neither an element nor the document.
    #[inline]
    pub(super) fn value(&self, node: NodeId) -> &str {
        let [_, start, end] = self.nodes[node].spans;
        &self.text[start..end]
    }

    pub(super) fn parent(&self, node: NodeId) -> Option<NodeId> {
        (node != DOCUMENT).then(|| self.nodes[node].parent)
    }

    /// Everything inside a node, attributes too.
    #[inline]
    pub(super) fn inside(&self, node: NodeId) -> Range<NodeId> {
        node + 1..self.nodes[node].end
    }

    /// The nodes of `range` that are not inside one before them.
    #[inline]
    pub(super) fn outermost(&self, mut range: Range<NodeId>) -> impl Iterator<Item = NodeId> {
        std::iter::from_fn(move || {
            let node = range.next()?;
            range.start = self.nodes[node].end;
            Some(node)
        })
    }

    /// A node's attributes, and then its children.
    #[inline]
    pub(super) fn members(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        self.outermost(self.inside(node))
    }

    #[inline]
    pub(super) fn has(&self, node: NodeId, kind: Kind) -> bool {
        self.members(node).any(|member| self.kind(member) == kind)
    }

    /// The text of a node, or all the text inside it.
    #[inline]
    pub(super) fn string(&self, node: NodeId) -> std::borrow::Cow<'_, str> {
        if !matches!(self.kind(node), Kind::Element | Kind::Document) {
            return self.value(node).into();
        }
        let texts = self.inside(node).filter(|&inner| self.kind(inner) == Kind::Text);
        let mut texts = texts.map(|text| self.value(text));
        match (texts.next().unwrap_or_default(), texts.next()) {
            (only, None) => only.into(),
            (first, Some(second)) => {
                String::from_iter([first, second].into_iter().chain(texts)).into()
            }
        }
    }
}
