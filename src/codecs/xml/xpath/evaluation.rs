//! The value of an XPath expression in a document.

use std::borrow::Cow;

use firesteel_types::recurse;

use super::syntax::{Expression, Operator, Path, Step};
use crate::xml::tree::{DOCUMENT, Kind, NodeId, Tree};

/// Fails with the reason.
pub(super) type Evaluated<T> = Result<T, &'static str>;

pub enum Outcome<'a> {
    Boolean(bool),
    Number(f64),
    Text(Cow<'a, str>),
    /// In document order, and each once.
    Nodes(&'a Tree, Vec<NodeId>),
}

#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub tree: &'a Tree,
    pub node: NodeId,
    pub position: usize,
    pub size: usize,
}

impl Path {
    pub fn evaluate<'a>(&'a self, tree: &'a Tree) -> Evaluated<Outcome<'a>> {
        Context { tree, node: DOCUMENT, position: 1, size: 1 }.evaluate(&self.0)
    }
}

impl<'a> Outcome<'a> {
    pub fn boolean(&self) -> bool {
        match self {
            Self::Boolean(value) => *value,
            Self::Number(number) => *number != 0.0 && !number.is_nan(),
            Self::Text(text) => !text.is_empty(),
            Self::Nodes(_, nodes) => !nodes.is_empty(),
        }
    }

    pub fn number(&self) -> f64 {
        match self {
            Self::Boolean(value) => f64::from(u8::from(*value)),
            Self::Number(number) => *number,
            _ => number_of(&self.text()),
        }
    }

    pub fn text(&self) -> Cow<'a, str> {
        match self {
            Self::Boolean(value) => value.to_string().into(),
            Self::Number(number) if number.is_infinite() => {
                if *number > 0.0 { "Infinity" } else { "-Infinity" }.into()
            }
            // Adding zero drops the sign of a zero.
            Self::Number(number) => (number + 0.0).to_string().into(),
            Self::Text(text) => text.clone(),
            Self::Nodes(tree, nodes) => {
                nodes.first().map(|&it| tree.string(it)).unwrap_or_default()
            }
        }
    }

    /// The own text of each node, which an element does not have.
    pub fn node_values(self) -> Evaluated<impl Iterator<Item = Option<&'a str>>> {
        let Self::Nodes(tree, nodes) = self else { return Err(NO_NODES) };
        let has_value = |node| !matches!(tree.kind(node), Kind::Element | Kind::Document);
        Ok(nodes.into_iter().map(move |node| has_value(node).then(|| tree.value(node))))
    }

    pub(super) fn nodes(self) -> Evaluated<Vec<NodeId>> {
        if let Self::Nodes(_, nodes) = self { Ok(nodes) } else { Err(NO_NODES) }
    }

    /// Whether the comparison holds, which for nodes is whether it does for any of them.
    fn compare(&self, operator: Operator, other: &Self) -> bool {
        let text = |tree: &'a Tree, node| Self::Text(tree.string(node));
        let (left, right) = match (self, other) {
            (Self::Nodes(..), Self::Boolean(_)) | (Self::Boolean(_), Self::Nodes(..)) => {
                (f64::from(u8::from(self.boolean())), f64::from(u8::from(other.boolean())))
            }
            (Self::Nodes(tree, nodes), _) => {
                return nodes.iter().any(|&node| text(tree, node).compare(operator, other));
            }
            (_, Self::Nodes(tree, nodes)) => {
                return nodes.iter().any(|&node| self.compare(operator, &text(tree, node)));
            }
            _ if !matches!(operator, Operator::Equal | Operator::Unequal) => {
                (self.number(), other.number())
            }
            (Self::Boolean(_), _) | (_, Self::Boolean(_)) => {
                return (self.boolean() == other.boolean()) == (operator == Operator::Equal);
            }
            (Self::Text(left), Self::Text(right)) => {
                return (left == right) == (operator == Operator::Equal);
            }
            _ => (self.number(), other.number()),
        };
        match operator {
            Operator::Equal => left == right,
            Operator::Less => left < right,
            Operator::AtMost => left <= right,
            Operator::Greater => left > right,
            Operator::AtLeast => left >= right,
            _ => left != right,
        }
    }
}

const NO_NODES: &str = "a value that is not a set of nodes is used as one";

/// XPath's numbers have neither a plus sign nor an exponent.
pub(super) fn number_of(text: &str) -> f64 {
    let text = text.trim_ascii();
    let is_plain = text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'-'));
    text.parse().ok().filter(|_| is_plain).unwrap_or(f64::NAN)
}

fn in_document_order(nodes: &mut Vec<NodeId>) {
    nodes.sort_unstable();
    nodes.dedup();
}

impl<'a> Context<'a> {
    fn evaluate(self, expression: &'a Expression) -> Evaluated<Outcome<'a>> {
        let inner = |expression| recurse(|| self.evaluate(expression));
        let nodes = match expression {
            Expression::Number(number) => return Ok(Outcome::Number(*number)),
            Expression::Text(text) => return Ok(Outcome::Text(text.into())),
            Expression::Chain(first, others) => {
                let apply = |left, (operator, right): &'a _| self.apply(left, *operator, right);
                return others.iter().try_fold(inner(first)?, apply);
            }
            Expression::Call(function, arguments) => {
                return function.call(self, arguments.iter().map(inner).collect::<Evaluated<_>>()?);
            }
            Expression::Root => vec![DOCUMENT],
            Expression::Context => vec![self.node],
            Expression::Union(parts) => {
                let parts = parts.iter().map(|part| inner(part)?.nodes());
                let mut nodes = parts.collect::<Evaluated<Vec<_>>>()?.concat();
                in_document_order(&mut nodes);
                nodes
            }
            Expression::Walk(start, predicates, steps) => {
                let mut nodes = inner(start)?.nodes()?;
                self.filter(&mut nodes, 0, predicates)?;
                steps.iter().try_fold(nodes, |nodes, step| self.step(&nodes, step))?
            }
        };
        Ok(Outcome::Nodes(self.tree, nodes))
    }

    fn apply(
        self,
        left: Outcome<'a>,
        operator: Operator,
        right: &'a Expression,
    ) -> Evaluated<Outcome<'a>> {
        let right = || recurse(|| self.evaluate(right));
        Ok(match operator {
            Operator::Or => Outcome::Boolean(left.boolean() || right()?.boolean()),
            Operator::And => Outcome::Boolean(left.boolean() && right()?.boolean()),
            Operator::Add => Outcome::Number(left.number() + right()?.number()),
            Operator::Subtract => Outcome::Number(left.number() - right()?.number()),
            Operator::Multiply => Outcome::Number(left.number() * right()?.number()),
            Operator::Divide => Outcome::Number(left.number() / right()?.number()),
            Operator::Remainder => Outcome::Number(left.number() % right()?.number()),
            comparison => Outcome::Boolean(left.compare(comparison, &right()?)),
        })
    }

    fn step(self, from: &[NodeId], step: &'a Step) -> Evaluated<Vec<NodeId>> {
        // With `[3]`, nodes past the third need not be found.
        let most = match step.predicates.first() {
            Some(Expression::Number(position)) => *position as usize,
            _ => usize::MAX,
        };
        let mut reached = Vec::new();
        for &node in from {
            // Nodes are reached many times over along some axes, and memory must not follow.
            if reached.len() > 2 * self.tree.inside(DOCUMENT).end {
                in_document_order(&mut reached);
            }
            let start = reached.len();
            step.axis.reach(self.tree, node, &step.test, most, &mut reached);
            self.filter(&mut reached, start, &step.predicates)?;
        }
        in_document_order(&mut reached);
        Ok(reached)
    }

    /// Keeps those of `nodes[start..]` that pass each predicate in turn.
    fn filter(self, nodes: &mut Vec<NodeId>, start: usize, by: &'a [Expression]) -> Evaluated<()> {
        for predicate in by {
            let (size, mut kept) = (nodes.len() - start, start);
            for position in 1..=size {
                let node = nodes[start + position - 1];
                let passes =
                    match recurse(|| Self { node, position, size, ..self }.evaluate(predicate))? {
                        Outcome::Number(wanted) => wanted == position as f64,
                        other => other.boolean(),
                    };
                nodes[kept] = node;
                kept += usize::from(passes);
            }
            nodes.truncate(kept);
        }
        Ok(())
    }
}
