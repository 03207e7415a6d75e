//! The grammar of XPath 1.0.

use firesteel_types::recurse;

use super::axes::{Axis, NodeTest};
use super::library::Builtin;
use crate::xml::tree::Kind;

const DEEPEST_NESTING: usize = 200;

/// The binary operators, from those that bind least.
const LEVELS: [&[(&str, Operator)]; 6] = {
    use Operator::*;
    [
        &[("or", Or)],
        &[("and", And)],
        &[("=", Equal), ("!=", Unequal)],
        &[("<=", AtMost), (">=", AtLeast), ("<", Less), (">", Greater)],
        &[("+", Add), ("-", Subtract)],
        &[("*", Multiply), ("div", Divide), ("mod", Remainder)],
    ]
};

/// A compiled expression.
pub struct Path(pub(super) Expression);

pub(super) enum Expression {
    Number(f64),
    Text(String),
    Root,
    Context,
    /// An operand, and what is applied to it from the left to the right.
    Chain(Box<Expression>, Vec<(Operator, Expression)>),
    Union(Vec<Expression>),
    Call(Builtin, Vec<Expression>),
    /// Nodes, the predicates on them, and the steps from those that are left.
    Walk(Box<Expression>, Vec<Expression>, Vec<Step>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operator {
    Or,
    And,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

pub(super) struct Step {
    pub axis: Axis,
    pub test: NodeTest,
    pub predicates: Vec<Expression>,
}

struct Grammar<'a> {
    rest: &'a str,
    depth: usize,
}

impl Path {
    /// Fails with the reason.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut grammar = Grammar { rest: text.trim_start(), depth: 0 };
        let expression = grammar.expression()?;
        if grammar.rest.is_empty() {
            Ok(Self(expression))
        } else {
            Err(grammar.expected("the end"))
        }
    }
}

impl Step {
    fn any(axis: Axis) -> Self {
        Self { axis, test: NodeTest::Any, predicates: Vec::new() }
    }
}

impl<'a> Grammar<'a> {
    fn expected(&self, what: &str) -> String {
        format!("expected {what} at '{}'", self.rest)
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest.trim_start();
        taken
    }

    fn eat(&mut self, symbol: &str) -> bool {
        let is_word = symbol.starts_with(char::is_alphabetic);
        let is_next = if is_word { self.name() == symbol } else { self.rest.starts_with(symbol) };
        is_next && !self.take(symbol.len()).is_empty()
    }

    fn expect(&mut self, symbol: &str) -> Result<(), String> {
        if self.eat(symbol) { Ok(()) } else { Err(self.expected(symbol)) }
    }

    /// The name that comes next, up to any colon, or the empty string.
    fn name(&self) -> &'a str {
        if !self.rest.starts_with(|first: char| first.is_alphabetic() || first == '_') {
            return "";
        }
        let is_end = |next: char| !next.is_alphanumeric() && !matches!(next, '_' | '-' | '.');
        self.rest.split(is_end).next().unwrap_or_default()
    }

    fn name_is_followed_by(&self, symbol: &str) -> bool {
        let name = self.name();
        !name.is_empty() && self.rest[name.len()..].trim_start().starts_with(symbol)
    }

    fn expression(&mut self) -> Result<Expression, String> {
        if self.depth == DEEPEST_NESTING {
            return Err(format!("it is nested more than {DEEPEST_NESTING} deep"));
        }
        self.depth += 1;
        let expression = recurse(|| self.binary(0));
        self.depth -= 1;
        expression
    }

    fn binary(&mut self, level: usize) -> Result<Expression, String> {
        let Some(operators) = LEVELS.get(level) else { return self.signed() };
        let (first, mut others) = (self.binary(level + 1)?, Vec::new());
        while let Some(&(_, operator)) = operators.iter().find(|(symbol, _)| self.eat(symbol)) {
            others.push((operator, self.binary(level + 1)?));
        }
        Ok(if others.is_empty() { first } else { Expression::Chain(first.into(), others) })
    }

    fn signed(&mut self) -> Result<Expression, String> {
        let mut signs = Vec::new();
        while self.eat("-") {
            signs.push((Operator::Multiply, Expression::Number(-1.0)));
        }
        let mut parts = vec![self.path()?];
        while self.eat("|") {
            parts.push(self.path()?);
        }
        let operand = if parts.len() == 1 { parts.remove(0) } else { Expression::Union(parts) };
        Ok(if signs.is_empty() { operand } else { Expression::Chain(operand.into(), signs) })
    }

    fn path(&mut self) -> Result<Expression, String> {
        let (start, predicates, mut steps) = match self.primary()? {
            Some(primary) => (primary, self.predicates()?, Vec::new()),
            None if self.rest.starts_with('/') => {
                let is_step = |next: char| next.is_alphabetic() || "/_.@*".contains(next);
                if !self.rest[1..].trim_start().starts_with(is_step) {
                    self.take(1);
                }
                (Expression::Root, Vec::new(), Vec::new())
            }
            None => (Expression::Context, Vec::new(), vec![self.step()?]),
        };
        while self.rest.starts_with('/') {
            let descends = self.eat("//") || !self.eat("/");
            let step = self.step()?;
            if descends && step.axis == Axis::Child && step.predicates.is_empty() {
                steps.push(Step { axis: Axis::Descendant, ..step });
            } else {
                steps.extend(descends.then(|| Step::any(Axis::DescendantOrSelf)));
                steps.push(step);
            }
        }
        let is_plain = predicates.is_empty() && steps.is_empty();
        Ok(if is_plain { start } else { Expression::Walk(start.into(), predicates, steps) })
    }

    fn literal(&mut self) -> Result<Option<String>, String> {
        let Some(quote @ ('"' | '\'')) = self.rest.chars().next() else { return Ok(None) };
        let length = self.rest[1..].find(quote).ok_or("a quote is not closed")?;
        Ok(Some(self.take(length + 2)[1..=length].into()))
    }

    fn primary(&mut self) -> Result<Option<Expression>, String> {
        let digits = self.rest.split(|next| !matches!(next, '0'..='9' | '.')).next();
        if let Some((digits, Ok(number))) = digits.map(|digits| (digits, digits.parse())) {
            self.take(digits.len());
            return Ok(Some(Expression::Number(number)));
        }
        if self.eat("(") {
            let inner = self.expression()?;
            return self.expect(")").map(|()| Some(inner));
        }
        if !self.name_is_followed_by("(") || kind_test(self.name()).is_some() {
            return Ok(self.literal()?.map(Expression::Text));
        }
        let (name, mut arguments) = (self.take(self.name().len()), Vec::new());
        self.expect("(")?;
        while !self.eat(")") {
            if !arguments.is_empty() {
                self.expect(",")?;
            }
            arguments.push(self.expression()?);
        }
        Ok(Some(Expression::Call(Builtin::named(name, arguments.len())?, arguments)))
    }

    fn predicates(&mut self) -> Result<Vec<Expression>, String> {
        let mut predicates = Vec::new();
        while self.eat("[") {
            predicates.push(self.expression()?);
            self.expect("]")?;
        }
        Ok(predicates)
    }

    fn step(&mut self) -> Result<Step, String> {
        let axis = if self.eat("..") {
            return Ok(Step::any(Axis::Parent));
        } else if self.eat(".") {
            return Ok(Step::any(Axis::Itself));
        } else if self.eat("@") {
            Axis::Attribute
        } else if self.name_is_followed_by("::") {
            let axis = Axis::named(self.name()).ok_or_else(|| self.expected("an axis"))?;
            self.take(self.name().len());
            self.expect("::").map(|()| axis)?
        } else {
            Axis::Child
        };
        Ok(Step { axis, test: self.node_test()?, predicates: self.predicates()? })
    }

    fn node_test(&mut self) -> Result<NodeTest, String> {
        let (is_call, name) = (self.name_is_followed_by("("), self.name());
        if self.eat("*") {
            return Ok(NodeTest::Principal);
        } else if name.is_empty() {
            return Err(self.expected("a step"));
        }
        self.take(name.len());
        if self.eat(":") {
            // No prefix is bound, so no node is in its namespace.
            self.take(if self.rest.starts_with('*') { 1 } else { self.name().len() });
            return Ok(NodeTest::Nothing);
        }
        let Some(test) = kind_test(name).filter(|_| is_call) else {
            return Ok(NodeTest::Name(name.into()));
        };
        self.expect("(")?;
        let target = if name == "processing-instruction" { self.literal()? } else { None };
        self.expect(")").map(|()| target.map_or(test, NodeTest::Target))
    }
}

fn kind_test(name: &str) -> Option<NodeTest> {
    match name {
        "node" => Some(NodeTest::Any),
        "text" => Some(NodeTest::Kind(Kind::Text)),
        "comment" => Some(NodeTest::Kind(Kind::Comment)),
        "processing-instruction" => Some(NodeTest::Kind(Kind::Instruction)),
        _ => None,
    }
}
