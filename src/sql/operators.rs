//! Expressions built from operators, by Spark's precedence. From the loosest to the tightest:
//!
//! ```text
//! OR    AND    NOT    IS BETWEEN IN LIKE    = < >    |    ^    &    << >>    + - ||    * / % DIV
//! ```

use firesteel_plan::unresolved::{Expression, ROW_VALUE, Syntax};
use firesteel_types::{DataType, Origin, Result, Value};

use crate::conditions::{
    BANG_EQUALS_NOT, EMPTY_IN_PREDICATE, EMPTY_QUANTIFIED_PATTERN, INVALID_ESC,
};
use crate::parser::Parser;
use crate::tokens::Kind;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Loosest,
    Comparison,
    BitwiseOr,
    BitwiseXor,
    BitwiseAnd,
    Shift,
    Sum,
    Product,
}

struct Operator<'a> {
    function: &'a str,
    precedence: Precedence,
    tokens: usize,
}

type Connective = fn(Expression, Expression) -> Syntax;

const PREDICATES: [&str; 6] = ["BETWEEN", "IN", "LIKE", "ILIKE", "RLIKE", "REGEXP"];

impl<'a> Parser<'a> {
    /// An expression that may have an alias, as in a select list.
    pub fn named_expression(&mut self) -> Result<Expression> {
        let start = self.start();
        let input = self.expression()?;
        if self.at("AS (") {
            self.advance(1);
            let names = self.identifier_list()?;
            return Ok(self.node(start, Syntax::Aliases { input, names }));
        }
        let Some(name) = self.column_alias()? else { return Ok(input) };
        Ok(self.node(start, Syntax::Alias { input, name, metadata: None }))
    }

    pub fn expression(&mut self) -> Result<Expression> {
        self.connected("OR", Syntax::Or, |parser| {
            parser.connected("AND", Syntax::And, |parser| parser.nested(Self::negation))
        })
    }

    fn connected(
        &mut self,
        keyword: &str,
        connective: Connective,
        operand: fn(&mut Self) -> Result<Expression>,
    ) -> Result<Expression> {
        let mut operands = vec![operand(self)?];
        while self.eat(keyword) {
            operands.push(operand(self)?);
        }
        Ok(balanced(&operands, connective))
    }

    fn negation(&mut self) -> Result<Expression> {
        let start = self.start();
        if self.eat("!") || (!self.ends_item(1) && self.eat("NOT")) {
            let operand = self.nested(Self::negation)?;
            return Ok(self.call(start, "not", vec![operand]));
        }
        let value = self.value()?;
        if self.at("!") && PREDICATES.contains(&self.key(1)) || self.at("IS !") {
            let error = self.error(BANG_EQUALS_NOT, self.start(), "Write NOT here, not '!'.");
            return Err(error.with("clause", "!"));
        }
        if self.eat("IS") {
            return self.is_predicate(start, value);
        }
        let negated = PREDICATES.contains(&self.key(1)) && self.eat("NOT");
        let test = match self.eat_any(&PREDICATES) {
            None => return Ok(value),
            Some("BETWEEN") => {
                let low = self.value()?;
                self.expect("AND")?;
                let high = self.value()?;
                self.call(start, "between", vec![value, low, high])
            }
            Some("IN") => self.membership(start, value)?,
            Some("LIKE") => return self.like(start, "like", value, negated),
            Some("ILIKE") => return self.like(start, "ilike", value, negated),
            Some(_) => {
                let pattern = self.value()?;
                self.call(start, "rlike", vec![value, pattern])
            }
        };
        Ok(self.negated_if(negated, start, test))
    }

    fn negated_if(&self, negated: bool, start: usize, test: Expression) -> Expression {
        if negated { self.call(start, "not", vec![test]) } else { test }
    }

    fn is_predicate(&mut self, start: usize, value: Expression) -> Result<Expression> {
        let mut negated = self.eat("NOT");
        let other = match self.eat_any(&["NULL", "UNKNOWN", "TRUE", "FALSE"]) {
            Some("NULL" | "UNKNOWN") => {
                let function = if negated { "isnotnull" } else { "isnull" };
                return Ok(self.call(start, function, vec![value]));
            }
            Some(truth) => {
                let truth = Value::Boolean(truth == "TRUE");
                self.node(start, Syntax::Literal(truth, DataType::Boolean))
            }
            None if self.eat("DISTINCT FROM") => {
                negated = !negated;
                self.value()?
            }
            None => return Err(self.unexpected()),
        };
        Ok(self.negated_if(negated, start, self.call(start, "<=>", vec![value, other])))
    }

    fn membership(&mut self, start: usize, value: Expression) -> Result<Expression> {
        // `IN ((SELECT ...))` is a list of one scalar subquery.
        let is_list = self.key(1) == "(" && self.key(self.past_parentheses(1)) == ")";
        if !is_list && self.at_subquery() {
            let query = self.subquery()?;
            let values = match &*value.syntax {
                Syntax::Call { name, arguments, .. } if matches!(&**name, "struct" | ROW_VALUE) => {
                    arguments.clone()
                }
                _ => vec![value],
            };
            return Ok(self.node(start, Syntax::InSubquery { values, query }));
        }
        let mut arguments = self.arguments(Self::expression)?;
        if arguments.is_empty() {
            return Err(self.error(EMPTY_IN_PREDICATE, start, "IN needs at least one value."));
        }
        arguments.insert(0, value);
        Ok(self.call(start, "in", arguments))
    }

    fn like(
        &mut self,
        start: usize,
        function: &str,
        value: Expression,
        negated: bool,
    ) -> Result<Expression> {
        if self.key(1) == "("
            && let Some(quantifier) = self.eat_any(&["ANY", "SOME", "ALL"])
        {
            let patterns = self.arguments(Self::expression)?;
            if patterns.is_empty() {
                let message = format!("LIKE {quantifier} needs at least one pattern.");
                return Err(self.error(EMPTY_QUANTIFIED_PATTERN, start, message));
            }
            let test = |pattern| {
                let test = self.call(start, function, vec![value.clone(), pattern]);
                self.negated_if(negated, start, test)
            };
            let is_text =
                |own: &Expression| matches!(*own.syntax, Syntax::Literal(_, DataType::String));
            let are_literals = patterns.iter().all(is_text);
            let tests: Vec<Expression> = patterns.into_iter().map(test).collect();
            let (connective, word): (Connective, _) =
                if quantifier == "ALL" { (Syntax::And, "all") } else { (Syntax::Or, "any") };
            let test = balanced(&tests, connective);
            if !are_literals {
                return Ok(test);
            }
            let name = format!("{}like{word}", if negated { "not" } else { "" });
            let value =
                if function == "ilike" { self.call(start, "lower", vec![value]) } else { value };
            return Ok(test.spelled_as(self.call(start, &name, vec![value])));
        }
        let mut arguments = vec![value, self.value()?];
        if self.kind(1) == Kind::String && self.eat("ESCAPE") {
            let escape_start = self.start();
            let escape = self.string()?;
            if escape.chars().count() != 1 {
                let message = format!("ESCAPE takes one character, not '{escape}'.");
                let error = self.error(INVALID_ESC, escape_start, message);
                return Err(error.with("invalidEscape", format!("'{escape}'")));
            }
            arguments.push(self.text_literal(escape_start, &escape));
        }
        Ok(self.negated_if(negated, start, self.call(start, function, arguments)))
    }

    /// An expression without AND, OR, NOT or a predicate at its top.
    pub fn value(&mut self) -> Result<Expression> {
        self.binary(Precedence::Loosest)
    }

    /// Operands joined, from the left, by operators that bind more tightly than `floor`.
    fn binary(&mut self, floor: Precedence) -> Result<Expression> {
        let start = self.start();
        let mut left = self.unary()?;
        while let Some(operator) = self.operator(0).filter(|found| found.precedence > floor) {
            self.advance(operator.tokens);
            let right = self.branch(|parser| parser.binary(operator.precedence))?;
            self.lengthen_chain()?;
            left = match operator.function {
                "!=" => self.negated_if(true, start, self.call(start, "=", vec![left, right])),
                function => self.call(start, function, vec![left, right]),
            };
        }
        Ok(left)
    }

    fn operator(&self, ahead: usize) -> Option<Operator<'a>> {
        let joined = |later: usize, symbol: &str| {
            self.touches_next(ahead + later - 1) && self.key(ahead + later) == symbol
        };
        let (function, precedence, tokens) = match self.key(ahead) {
            ">" if joined(1, ">") && joined(2, ">") => (">>>", Precedence::Shift, 3),
            ">" if joined(1, ">") => (">>", Precedence::Shift, 2),
            "<<" => ("<<", Precedence::Shift, 1),
            "!" if joined(1, ">") => ("<=", Precedence::Comparison, 2),
            "!" if joined(1, "<") => (">=", Precedence::Comparison, 2),
            "<>" | "!=" => ("!=", Precedence::Comparison, 1),
            "==" => ("=", Precedence::Comparison, 1),
            symbol @ ("=" | "<=>" | "<" | "<=" | ">" | ">=") => (symbol, Precedence::Comparison, 1),
            "|" if !self.is_pipe(ahead) => ("|", Precedence::BitwiseOr, 1),
            "^" => ("^", Precedence::BitwiseXor, 1),
            "&" => ("&", Precedence::BitwiseAnd, 1),
            symbol @ ("+" | "-") => (symbol, Precedence::Sum, 1),
            "||" => ("concat", Precedence::Sum, 1),
            symbol @ ("*" | "/" | "%") => (symbol, Precedence::Product, 1),
            "DIV" if !self.ends_operand(ahead + 1) => ("div", Precedence::Product, 1),
            _ => return None,
        };
        Some(Operator { function, precedence, tokens })
    }

    /// Whether this token can only continue an expression, and never start one.
    pub fn is_operator(&self, ahead: usize) -> bool {
        match self.key(ahead) {
            "+" | "-" => false,
            "NOT" => PREDICATES.contains(&self.key(ahead + 1)),
            "[" | "." | "::" | "IS" | "AND" | "OR" => true,
            word => PREDICATES.contains(&word) || self.operator(ahead).is_some(),
        }
    }

    fn unary(&mut self) -> Result<Expression> {
        let start = self.start();
        let function = match self.key(0) {
            "-" if self.kind(1) != Kind::Number => "unary -",
            "+" => "positive",
            "~" => "~",
            _ => return self.operand(),
        };
        self.advance(1);
        let operand = self.nested(Self::unary)?;
        Ok(self.call(start, function, vec![operand]))
    }
}

/// Joins one or more operands in a tree of logarithmic height, whose shape shows in column names.
fn balanced(operands: &[Expression], connective: Connective) -> Expression {
    if let [only] = operands {
        return only.clone();
    }
    let (left, right) = operands.split_at(operands.len().div_ceil(2));
    let (left, right) = (balanced(left, connective), balanced(right, connective));
    let ends = left.origin.clone().zip(right.origin.as_ref());
    let origin = ends.map(|(first, last)| Origin { end: last.end, ..first });
    Expression { syntax: connective(left, right).into(), origin }
}
