//! PIVOT and UNPIVOT.

use firesteel_plan::reshaping::{Pivot, Reshaping, Unpivot};
use firesteel_plan::unresolved::{Expression, Relation, Syntax};
use firesteel_types::Result;

use crate::parser::Parser;

impl Parser<'_> {
    /// Whether PIVOT or UNPIVOT comes next.
    pub fn at_reshaping(&self) -> bool {
        matches!(self.key(0), "PIVOT" | "UNPIVOT")
            && matches!(self.key(1), "(" | "INCLUDE" | "EXCLUDE")
    }

    pub fn reshaping(&mut self, input: Relation) -> Result<Relation> {
        let reshaping = if self.eat("PIVOT") {
            Reshaping::Pivot(self.parenthesized(Self::pivot)?)
        } else {
            self.expect("UNPIVOT")?;
            let nulls = self.eat_any(&["INCLUDE NULLS", "EXCLUDE NULLS"]);
            let include_nulls = nulls == Some("INCLUDE NULLS");
            Reshaping::Unpivot(self.parenthesized(|parser| parser.unpivot(include_nulls))?)
        };
        self.lengthen_chain()?;
        self.aliased(Relation::Reshape { input: input.into(), reshaping: reshaping.into() }, None)
    }

    /// `sum(a), max(b) AS most FOR c IN (1, 2 AS two)`
    fn pivot(&mut self) -> Result<Pivot> {
        let aggregates = self.list(Self::pivot_aggregate)?;
        self.expect("FOR")?;
        let column = match &self.one_or_several(Self::column_reference)?[..] {
            [column] => column.clone(),
            columns => Expression::call("struct", columns.to_vec()),
        };
        self.expect("IN")?;
        let values = self.parenthesized(|parser| parser.list(Self::named_expression))?;
        Ok(Pivot { keys: None, column, values, aggregates })
    }

    /// An expression and its alias, which FOR is not.
    fn pivot_aggregate(&mut self) -> Result<Expression> {
        let start = self.start();
        let input = self.expression()?;
        let alias = if self.at("FOR") { None } else { self.column_alias()? };
        let Some(name) = alias else { return Ok(input) };
        Ok(self.node(start, Syntax::Alias { input, name, metadata: None }))
    }

    /// `amount FOR year IN (a, b AS second)` or `(low, high) FOR year IN ((a, b), (c, d))`
    fn unpivot(&mut self, include_nulls: bool) -> Result<Unpivot> {
        let value_columns = self.one_or_several(Self::whole_identifier)?;
        self.expect("FOR")?;
        let name_column = self.whole_identifier()?;
        self.expect("IN")?;
        let group = |parser: &mut Self| {
            Ok((parser.one_or_several(Self::column_reference)?, parser.column_alias()?))
        };
        let groups = Some(self.parenthesized(|parser| parser.list(group))?);
        Ok(Unpivot { kept: None, groups, name_column, value_columns, include_nulls })
    }

    fn one_or_several<T>(&mut self, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        match self.at("(") {
            true => self.parenthesized(|parser| parser.list(item)),
            false => Ok(vec![item(self)?]),
        }
    }

    fn column_reference(&mut self) -> Result<Expression> {
        let start = self.start();
        let name = self.qualified_name()?;
        Ok(self.node(start, Syntax::Name(name)))
    }
}
