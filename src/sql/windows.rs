//! OVER, and the WINDOW and QUALIFY clauses.

use std::sync::Arc;

use firesteel_plan::unresolved::{Expression, Name, Relation, Syntax};
use firesteel_plan::window::{Bound, Over, Specification, WrittenFrame};
use firesteel_types::{Condition, DataType, ErrorClass, Result, Value};

use crate::parser::Parser;

const REPETITIVE_WINDOW_DEFINITION: Condition =
    Condition::new(ErrorClass::Parse, "INVALID_SQL_SYNTAX.REPETITIVE_WINDOW_DEFINITION", "42000");
const UNRESOLVED_WINDOW_REFERENCE: Condition =
    Condition::new(ErrorClass::Parse, "INVALID_SQL_SYNTAX.UNRESOLVED_WINDOW_REFERENCE", "42000");
const INVALID_WINDOW_REFERENCE: Condition =
    Condition::new(ErrorClass::Parse, "INVALID_SQL_SYNTAX.INVALID_WINDOW_REFERENCE", "42000");

/// Fills in the optional arguments of a window function, if `name` is one that may skip nulls,
/// and says whether the flag for that can follow.
pub fn prepare_for_null_treatment(name: &str, arguments: &mut Vec<Expression>) -> bool {
    match (name, arguments.len()) {
        ("lag" | "lead", given @ 1..=3) => {
            let one = Expression::literal(Value::Integer(1), DataType::Integer);
            let defaults = [one, Expression::literal(Value::Null, DataType::Null)];
            arguments.extend(defaults.into_iter().skip(given - 1));
            true
        }
        (name, given) => (name, given) == ("nth_value", 2),
    }
}

impl Parser<'_> {
    /// `call`, with the OVER that follows it, if one does.
    pub fn over(&mut self, start: usize, call: Syntax) -> Result<Syntax> {
        if !self.at("OVER") || self.ends_operand(1) {
            return Ok(call);
        }
        let function = self.node(start, call);
        self.advance(1);
        Ok(Syntax::Over { function, window: self.window()? })
    }

    /// `query` with the WINDOW and QUALIFY clauses that follow it, if any do.
    pub fn window_clauses(&mut self, query: Relation) -> Result<Relation> {
        let definitions = if self.eat("WINDOW") { self.window_definitions()? } else { Vec::new() };
        let qualify = if self.eat("QUALIFY") { Some(self.expression()?) } else { None };
        if definitions.is_empty() && qualify.is_none() {
            return Ok(query);
        }
        Ok(Relation::Windows { input: query.into(), definitions, qualify })
    }

    fn window_definitions(&mut self) -> Result<Vec<(Name, Arc<Specification>)>> {
        let start = self.start();
        let written = self.list(|parser| {
            let name = parser.whole_identifier()?;
            parser.expect("AS")?;
            Ok((name, parser.window()?))
        })?;
        let invalid = |condition, name: &Name, problem: &str| {
            let error = self.error(condition, start, format!("The window `{name}` {problem}."));
            Err(error.with("windowName", format!("`{name}`")))
        };
        let named = |name: &Name| written.iter().position(|(own, _)| own == name);
        let define = |(position, (name, window)): (usize, &(Name, Over))| match window {
            _ if named(name) != Some(position) => {
                invalid(REPETITIVE_WINDOW_DEFINITION, name, "is defined more than once")
            }
            Over::Inline(specification) => Ok((name.clone(), specification.clone())),
            Over::Named(other) => match named(other).map(|position| &written[position].1) {
                Some(Over::Inline(specification)) => Ok((name.clone(), specification.clone())),
                Some(_) => invalid(INVALID_WINDOW_REFERENCE, other, "only names another"),
                None => invalid(UNRESOLVED_WINDOW_REFERENCE, other, "is not defined"),
            },
        };
        written.iter().enumerate().map(define).collect()
    }

    fn window(&mut self) -> Result<Over> {
        if !self.at("(") {
            return self.whole_identifier().map(Over::Named);
        }
        self.parenthesized(|parser| {
            if parser.key(1) == ")" && !parser.at(")") {
                return parser.whole_identifier().map(Over::Named);
            }
            let mut window = Specification::default();
            let clause = parser.eat_any(&["PARTITION BY", "DISTRIBUTE BY", "CLUSTER BY"]);
            if clause.is_some() {
                window.partition = parser.list(Self::expression)?;
            }
            if clause != Some("CLUSTER BY") && parser.eat_any(&["ORDER BY", "SORT BY"]).is_some() {
                window.order = parser.list(Self::plain_sort_item)?;
            }
            if let Some(unit) = parser.eat_any(&["ROWS", "RANGE"]) {
                let bounds = parser.frame_bounds()?;
                window.frame = Some(WrittenFrame { range: unit == "RANGE", bounds });
            }
            Ok(Over::Inline(window.into()))
        })
    }

    fn frame_bounds(&mut self) -> Result<[Bound; 2]> {
        if !self.eat("BETWEEN") {
            return Ok([self.frame_bound()?, Bound::CurrentRow]);
        }
        let start = self.frame_bound()?;
        self.expect("AND")?;
        Ok([start, self.frame_bound()?])
    }

    fn frame_bound(&mut self) -> Result<Bound> {
        if self.eat("UNBOUNDED PRECEDING") {
            return Ok(Bound::UnboundedPreceding);
        } else if self.eat("UNBOUNDED FOLLOWING") {
            return Ok(Bound::UnboundedFollowing);
        } else if self.eat("CURRENT ROW") {
            return Ok(Bound::CurrentRow);
        }
        let offset = self.expression()?;
        if self.eat("PRECEDING") {
            return Ok(Bound::Preceding(offset));
        }
        self.expect("FOLLOWING")?;
        Ok(Bound::Following(offset))
    }
}
