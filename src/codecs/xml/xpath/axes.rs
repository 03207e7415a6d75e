//! The nodes that one step of a path reaches.

use std::iter::successors;

use crate::xml::tree::{DOCUMENT, Kind, NodeId, Tree, local_name};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Axis {
    Ancestor,
    AncestorOrSelf,
    Attribute,
    Child,
    Descendant,
    DescendantOrSelf,
    Following,
    FollowingSibling,
    Parent,
    Preceding,
    PrecedingSibling,
    Itself,
}

pub(super) enum NodeTest {
    Any,
    Nothing,
    Kind(Kind),
    /// Any attribute on the attribute axis, and any element on the others.
    Principal,
    Name(String),
    /// A processing instruction of this name.
    Target(String),
}

impl Axis {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "ancestor" => Self::Ancestor,
            "ancestor-or-self" => Self::AncestorOrSelf,
            "attribute" => Self::Attribute,
            "child" => Self::Child,
            "descendant" => Self::Descendant,
            "descendant-or-self" => Self::DescendantOrSelf,
            "following" => Self::Following,
            "following-sibling" => Self::FollowingSibling,
            "parent" => Self::Parent,
            "preceding" => Self::Preceding,
            "preceding-sibling" => Self::PrecedingSibling,
            "self" => Self::Itself,
            _ => return None,
        })
    }

    /// Appends up to `most` nodes that pass `test`, the nearest first.
    pub fn reach(
        self,
        tree: &Tree,
        from: NodeId,
        test: &NodeTest,
        most: usize,
        out: &mut Vec<NodeId>,
    ) {
        let principal = if self == Self::Attribute { Kind::Attribute } else { Kind::Element };
        let passes = |&node: &NodeId| {
            let (kind, name) = (tree.kind(node), tree.name(node));
            let is_reached = match self {
                Self::Attribute => kind == principal && name.split(':').next() != Some("xmlns"),
                _ => kind != Kind::Attribute || node == from,
            };
            is_reached
                && match test {
                    NodeTest::Any => true,
                    NodeTest::Nothing => false,
                    NodeTest::Kind(wanted) => kind == *wanted,
                    NodeTest::Principal => kind == principal,
                    NodeTest::Name(wanted) => kind == principal && local_name(name) == wanted,
                    NodeTest::Target(wanted) => kind == Kind::Instruction && name == wanted,
                }
        };
        let mut add = |nodes: &mut dyn Iterator<Item = NodeId>| {
            out.extend(nodes.filter(passes).take(most));
        };
        let upwards = |first| successors(first, |&node| tree.parent(node));
        let (end, parent) = (tree.inside(from).end, tree.parent(from));
        let siblings =
            parent.filter(|_| tree.kind(from) != Kind::Attribute).map(|it| tree.inside(it));
        let siblings = siblings.unwrap_or(from..from);
        match self {
            Self::Child | Self::Attribute => add(&mut tree.members(from)),
            Self::Descendant => add(&mut tree.inside(from)),
            Self::DescendantOrSelf => add(&mut (from..end)),
            Self::Itself => add(&mut (from..=from)),
            Self::Parent => add(&mut parent.into_iter()),
            Self::Ancestor => add(&mut upwards(parent)),
            Self::AncestorOrSelf => add(&mut upwards(Some(from))),
            Self::Following => add(&mut (end..tree.inside(DOCUMENT).end)),
            Self::FollowingSibling => add(&mut tree.outermost(end..siblings.end)),
            Self::Preceding => add(&mut (0..from).rev().filter(|&it| tree.inside(it).end <= from)),
            Self::PrecedingSibling => {
                add(&mut (siblings.start..from).rev().filter(|&it| tree.parent(it) == parent));
            }
        }
    }
}
