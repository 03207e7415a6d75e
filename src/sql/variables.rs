//! DECLARE, SET VAR, DROP TEMPORARY VARIABLE and EXECUTE IMMEDIATE.

use firesteel_plan::routines::{Execution, VariableStatement};
use firesteel_plan::unresolved::{Expression, Relation, Syntax};
use firesteel_types::{Condition, ErrorClass, Result};

use crate::parser::Parser;

const TYPE_OR_DEFAULT_REQUIRED: Condition = Condition::new(
    ErrorClass::Parse,
    "INVALID_SQL_SYNTAX.VARIABLE_TYPE_OR_DEFAULT_REQUIRED",
    "42000",
);

impl Parser<'_> {
    /// The statement, if it is one of these.
    pub fn variable_statement(&mut self) -> Result<Option<VariableStatement>> {
        let assigns = self.is_name(2) || self.key(2) == "(";
        Ok(Some(if self.eat("DECLARE") {
            self.declaration()?
        } else if assigns && self.eat_any(&["SET VAR", "SET VARIABLE"]).is_some() {
            self.assignments()?
        } else if self.eat("DROP TEMPORARY VARIABLE") || self.eat("DROP TEMP VARIABLE") {
            let if_exists = self.eat("IF EXISTS");
            VariableStatement::Drop { name: self.qualified_name()?, if_exists }
        } else if self.eat("EXECUTE IMMEDIATE") {
            self.execution()?
        } else {
            return Ok(None);
        }))
    }

    fn declaration(&mut self) -> Result<VariableStatement> {
        let (start, replace) = (self.start(), self.eat("OR REPLACE"));
        if self.is_name(1) && self.key(1) != "DEFAULT" {
            self.eat_any(&["VARIABLE", "VAR"]);
        }
        let names = self.list(Self::qualified_name)?;
        let is_typed = self.is_name(0) && !self.at("DEFAULT");
        let data_type = is_typed.then(|| self.data_type()).transpose()?;
        let default = self.eat_any(&["DEFAULT", "="]).map(|_| self.expression()).transpose()?;
        if data_type.is_none() && default.is_none() {
            let message = "A variable needs a type or a DEFAULT.";
            return Err(self.error(TYPE_OR_DEFAULT_REQUIRED, start, message));
        }
        Ok(VariableStatement::Declare { names, data_type, default, replace })
    }

    fn assignments(&mut self) -> Result<VariableStatement> {
        if self.at("(") {
            let names = self.parenthesized(|parser| parser.list(Self::qualified_name))?;
            self.expect("=")?;
            return Ok(VariableStatement::Set { names, query: self.subquery()? });
        }
        let pairs = self.list(|parser| {
            let name = parser.qualified_name()?;
            parser.expect("=")?;
            // As in a select list, a later value sees an earlier one under its variable's name.
            let (input, own) = (parser.expression()?, name[name.len() - 1].clone());
            let value = Syntax::Alias { input, name: own, metadata: None };
            Ok((name, Expression::from(value)))
        })?;
        let (names, items) = pairs.into_iter().unzip();
        let query = Relation::Project { input: Relation::OneRow.into(), items };
        Ok(VariableStatement::Set { names, query })
    }

    fn execution(&mut self) -> Result<VariableStatement> {
        let text = self.expression()?;
        let into = if self.eat("INTO") { self.list(Self::qualified_name)? } else { Vec::new() };
        let arguments = match self.eat("USING") {
            false => Vec::new(),
            true if self.at("(")
                && !self.at_subquery()
                && matches!(self.key(self.past_parentheses(0)), "" | ";") =>
            {
                self.arguments(Self::named_expression)?
            }
            true => self.list(Self::named_expression)?,
        };
        Ok(VariableStatement::Execute(Execution { text, into, arguments }))
    }
}
