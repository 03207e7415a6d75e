//! Paths into a variant, such as `$.a[0]['b c']`.

use firesteel_types::Result;

use super::{Node, Variant};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step<'a> {
    Key(&'a [u8]),
    Index(usize),
}

#[derive(Clone, Debug)]
pub struct Path<'a> {
    pub text: &'a [u8],
    /// Each step, and where it begins in the text.
    pub steps: Vec<(Step<'a>, usize)>,
}

impl<'a> Path<'a> {
    pub fn parse(text: &'a [u8]) -> Option<Self> {
        let (mut rest, mut steps) = (text.strip_prefix(b"$")?, Vec::new());
        while !rest.is_empty() {
            let (step, after) = match rest {
                [b'.', name @ ..] => {
                    let length = memchr::memchr2(b'.', b'[', name).unwrap_or(name.len());
                    (length > 0).then(|| (Step::Key(&name[..length]), &name[length..]))?
                }
                [b'[', quote @ (b'\'' | b'"'), name @ ..] => {
                    let length = memchr::memchr(*quote, name)?;
                    (Step::Key(&name[..length]), name[length + 1..].strip_prefix(b"]")?)
                }
                [b'[', b'0'..=b'9', ..] => {
                    let end = memchr::memchr(b']', rest)?;
                    let index = i32::try_from(crate::text::parse_integer(&rest[1..end])?).ok()?;
                    (Step::Index(index as usize), &rest[end + 1..])
                }
                _ => return None,
            };
            steps.push((step, text.len() - rest.len()));
            rest = after;
        }
        Some(Self { text, steps })
    }

    /// What the path leads to, if that exists.
    #[inline]
    pub fn follow<'v>(&self, mut variant: Variant<'v>) -> Result<Option<Variant<'v>>> {
        for (step, _) in &self.steps {
            variant = match (variant.node()?, *step) {
                (Node::Object(members), Step::Key(name))
                    if let Some(found) = members.find(name)? =>
                {
                    found
                }
                (Node::Array(members), Step::Index(index)) if index < members.count() => {
                    members.value(index)?
                }
                _ => return Ok(None),
            };
        }
        Ok(Some(variant))
    }
}
