//! CREATE FUNCTION and DROP FUNCTION.

use firesteel_plan::routines::{FunctionBody, FunctionStatement, Parameter, SqlFunction};
use firesteel_plan::unresolved::Syntax;
use firesteel_types::{Condition, Error, ErrorClass, Field, Result};

use crate::parser::Parser;

const fn parse(name: &'static str, state: &'static str) -> Condition {
    Condition::new(ErrorClass::Parse, name, state)
}

const BODY_MUST_BE_A_QUERY: Condition = Condition::new(
    ErrorClass::Analysis,
    "USER_DEFINED_FUNCTIONS.SQL_TABLE_UDF_BODY_MUST_BE_A_QUERY",
    "42601",
);
const IF_NOT_EXISTS_AND_REPLACE: Condition =
    parse("INVALID_SQL_SYNTAX.CREATE_ROUTINE_WITH_IF_NOT_EXISTS_AND_REPLACE", "42000");
const NOT_ALLOWED: Condition = parse("_LEGACY_ERROR_TEMP_0035", "42601");
const NOT_NULL_PARAMETER: Condition =
    parse("USER_DEFINED_FUNCTIONS.NOT_NULL_ON_FUNCTION_PARAMETERS", "42601");
const REPEATED_CLAUSE: Condition = parse("DUPLICATE_CLAUSES", "42614");
const TEMPORARY_IF_NOT_EXISTS: Condition =
    parse("INVALID_SQL_SYNTAX.CREATE_TEMP_FUNC_WITH_IF_NOT_EXISTS", "42000");

const CREATE: [&str; 6] = [
    "CREATE FUNCTION",
    "CREATE TEMP FUNCTION",
    "CREATE TEMPORARY FUNCTION",
    "CREATE OR REPLACE FUNCTION",
    "CREATE OR REPLACE TEMP FUNCTION",
    "CREATE OR REPLACE TEMPORARY FUNCTION",
];
const DROP: [&str; 3] = ["DROP FUNCTION", "DROP TEMP FUNCTION", "DROP TEMPORARY FUNCTION"];

/// What may be said of a function, each with the clause that it is a form of.
const CHARACTERISTICS: [(&str, &str); 8] = [
    ("LANGUAGE SQL", "LANGUAGE"),
    ("DETERMINISTIC", "DETERMINISTIC"),
    ("NOT DETERMINISTIC", "DETERMINISTIC"),
    ("CONTAINS SQL", "SQL DATA ACCESS"),
    ("READS SQL DATA", "SQL DATA ACCESS"),
    ("CALLED ON NULL INPUT", "NULL CALL"),
    ("SQL SECURITY DEFINER", "SQL SECURITY RIGHTS"),
    ("COMMENT", "COMMENT"),
];
const FORBIDDEN: [&str; 6] = [
    "LANGUAGE",
    "MODIFIES SQL DATA",
    "NO SQL",
    "RETURNS NULL ON NULL INPUT",
    "SPECIFIC",
    "SQL SECURITY INVOKER",
];

impl Parser<'_> {
    /// The statement, if it is one of these.
    pub fn function_statement(&mut self) -> Result<Option<FunctionStatement>> {
        let start = self.start();
        if let Some(words) = self.eat_any(&DROP) {
            let (temporary, if_exists) = (words.contains("TEMP"), self.eat("IF EXISTS"));
            let name = self.qualified_name()?;
            return Ok(Some(FunctionStatement::Drop { name, temporary, if_exists }));
        }
        let Some(words) = self.eat_any(&CREATE) else { return Ok(None) };
        let (temporary, replace) = (words.contains("TEMP"), words.contains("REPLACE"));
        let if_not_exists = self.eat("IF NOT EXISTS");
        if if_not_exists && (replace || temporary) {
            let (condition, other) = match replace {
                true => (IF_NOT_EXISTS_AND_REPLACE, "OR REPLACE"),
                false => (TEMPORARY_IF_NOT_EXISTS, "TEMPORARY"),
            };
            let message = format!("A function cannot have both IF NOT EXISTS and {other}.");
            return Err(self.error(condition, start, message));
        }
        let function = self.function_definition(start)?.into();
        Ok(Some(FunctionStatement::Create { function, temporary, replace, if_not_exists }))
    }

    fn function_definition(&mut self, start: usize) -> Result<SqlFunction> {
        let name = self.qualified_name()?;
        if self.at("AS") {
            return Err(self.lacks("A function that is a Java class"));
        }
        let parameters = self.arguments(Self::function_parameter)?;
        let is_table = self.eat("RETURNS TABLE");
        let columns = (is_table && self.at("("))
            .then(|| self.parenthesized(|parser| parser.list(Self::field)));
        let columns: Option<Vec<Field>> = columns.transpose()?;
        if let Some(column) = columns.iter().flatten().find(|column| !column.nullable) {
            return Err(self.not_null(start, &column.name));
        }
        let is_typed = !is_table && !self.at("RETURNS NULL") && self.eat("RETURNS");
        let returns = is_typed.then(|| self.data_type()).transpose()?;
        let may_read_tables = !self.characteristics()?.contains(&"CONTAINS SQL");
        self.expect("RETURN")?;
        let (body_start, is_query) = (self.start(), self.opens_query(0));
        let body = if is_table && (is_query || self.at_subquery()) {
            FunctionBody::Table { query: self.query()?, returns: columns }
        } else if is_table {
            let message = "The body of a table function must be a query.";
            return Err(self
                .error(BODY_MUST_BE_A_QUERY, start, message)
                .with("name", name.join(".")));
        } else if is_query {
            let query = Syntax::ScalarSubquery(self.query()?);
            FunctionBody::Scalar { value: self.node(body_start, query), returns }
        } else {
            FunctionBody::Scalar { value: self.expression()?, returns }
        };
        let text = self.text[start..self.origin(start).end].to_owned();
        Ok(SqlFunction { name, parameters, body, may_read_tables, text })
    }

    fn function_parameter(&mut self) -> Result<Parameter> {
        let start = self.start();
        let (name, data_type) = (self.whole_identifier()?, self.data_type()?);
        let mut default = None;
        while let Some(option) = self.eat_any(&["DEFAULT", "COMMENT", "NOT NULL"]) {
            match option {
                "COMMENT" => drop(self.string()?),
                "NOT NULL" => return Err(self.not_null(start, &name)),
                _ if default.is_some() => return Err(self.unexpected()),
                _ => default = Some(self.expression()?),
            }
        }
        Ok(Parameter { name, data_type, default })
    }

    fn not_null(&self, start: usize, name: &str) -> Error {
        let message = format!("In a function, {name} cannot be NOT NULL.");
        self.error(NOT_NULL_PARAMETER, start, message).with("input", name)
    }

    fn characteristics(&mut self) -> Result<Vec<&'static str>> {
        let (start, mut found) = (self.start(), Vec::new());
        while let Some((phrase, clause)) = CHARACTERISTICS.into_iter().find(|own| self.eat(own.0)) {
            if found.iter().any(|(_, earlier)| *earlier == clause) {
                let message = format!("The clause {clause} is given twice.");
                return Err(self.error(REPEATED_CLAUSE, start, message).with("clauseName", clause));
            }
            if phrase == "COMMENT" {
                self.string()?;
            }
            found.push((phrase, clause));
        }
        if let Some(phrase) = self.eat_any(&FORBIDDEN) {
            let message = format!("A SQL function cannot have this clause: {phrase}.");
            return Err(self.error(NOT_ALLOWED, start, &message).with("message", message));
        }
        Ok(found.into_iter().map(|(phrase, _)| phrase).collect())
    }
}
