//! `TABLE (t) PARTITION BY k ORDER BY n`, as an argument of a table function.

use firesteel_plan::python_tables::{Arrangement, TableArgument};
use firesteel_plan::unresolved::{Expression, Relation, Syntax};
use firesteel_types::Result;

use crate::parser::Parser;

impl Parser<'_> {
    /// A table, or else an expression.
    pub fn argument_value(&mut self) -> Result<Expression> {
        if !self.at("TABLE") || self.key(1) != "(" && (!self.is_name(1) || self.ends_operand(1)) {
            return self.expression();
        }
        let start = self.start();
        self.advance(1);
        let named = |parser: &mut Self| {
            let name = parser.qualified_name()?;
            Ok(Relation::Table { name, origin: Some(parser.origin(start)) })
        };
        let rows = match self.at("(") {
            true if self.at_subquery() => self.subquery()?,
            true => self.parenthesized(named)?,
            false => named(self)?,
        };
        let mut arrangement =
            Arrangement { single: self.eat("WITH SINGLE PARTITION"), ..Arrangement::default() };
        if !arrangement.single && self.eat_any(&["PARTITION BY", "DISTRIBUTE BY"]).is_some() {
            arrangement.keys = self.one_or_listed(Self::expression)?;
        }
        if arrangement.is_partitioned() && self.eat_any(&["ORDER BY", "SORT BY"]).is_some() {
            arrangement.order = self.one_or_listed(Self::sort_item)?;
        }
        Ok(self.node(start, Syntax::Table(TableArgument { rows, arrangement }.into())))
    }

    /// Without parentheses, a comma starts the function's next argument.
    fn one_or_listed<T>(&mut self, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let after = self.past_parentheses(0);
        if self.at("(") && matches!(self.key(after), ")" | "," | "ORDER" | "SORT") {
            return self.parenthesized(|parser| parser.list(item));
        }
        Ok(vec![item(self)?])
    }
}
