//! Whole statements: queries, and the commands about plans and settings.

use firesteel_plan::inspection::{Inspection, Show};
use firesteel_plan::unresolved::{ExplainMode, Statement};
use firesteel_types::Result;

use crate::conditions::{
    INVALID_RESET_COMMAND_FORMAT, INVALID_SET_SYNTAX, INVALID_STATEMENT_OR_CLAUSE,
};
use crate::parser::Parser;
use crate::tokens::Kind;

/// The first words of Spark's other statements.
const COMMANDS: &str = "ADD ALTER ANALYZE CACHE CALL CLEAR COMMENT CREATE DELETE \
    DESC DESCRIBE DROP INSERT LIST LOAD MERGE MSCK REFRESH REPAIR REPLACE SHOW TRUNCATE \
    UNCACHE UPDATE USE";

/// Words after those that help to say which statement it is.
const COMMAND_DETAILS: &str = "CACHE CATALOG CATALOGS COLUMNS CREATE DATABASE DATABASES EXTERNAL \
    FUNCTION FUNCTIONS GLOBAL IMMEDIATE INDEX INTO MATERIALIZED NAMESPACE NAMESPACES OR OVERWRITE \
    PARTITIONS QUERY REPLACE SCHEMA SCHEMAS TABLE TABLES TBLPROPERTIES TEMP TEMPORARY VARIABLE \
    VIEW VIEWS";

fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

impl<'a> Parser<'a> {
    pub fn statement(&mut self) -> Result<Statement> {
        let statement = if self.eat("EXPLAIN") {
            self.explain()?
        } else if let Some(command) = self.table_command()? {
            Statement::Table(command.into())
        } else if let Some(statement) = self.variable_statement()? {
            Statement::Variable(statement)
        } else if let Some(statement) = self.function_statement()? {
            Statement::Function(statement)
        } else if let Some(command) = self.view_command()? {
            Statement::View(command)
        } else if let Some(inspection) = self.inspection()? {
            Statement::Inspection(inspection)
        } else if self.eat("SET TIME ZONE") {
            self.set_time_zone()?
        } else if self.at("SET") {
            self.set()?
        } else if self.at("RESET") {
            self.reset()?
        } else {
            Statement::Query(self.query()?)
        };
        while self.eat(";") {}
        Ok(statement)
    }

    /// Refuses a statement of Spark's that stands where a query could.
    pub fn refuse_command(&self) -> Result<()> {
        if self.opens_insert(0) {
            return Err(self.unexpected());
        }
        if !is_among(self.key(0), COMMANDS) {
            return Ok(());
        }
        let details = (1..).map(|ahead| self.key(ahead));
        let details = details.take_while(|word| is_among(word, COMMAND_DETAILS));
        let words: Vec<&str> = [self.key(0)].into_iter().chain(details).collect();
        Err(self.lacks(&format!("The statement {}", words.join(" "))))
    }

    fn explain(&mut self) -> Result<Statement> {
        let start = self.start();
        let mode = match self.eat_any(&["EXTENDED", "COST", "FORMATTED", "CODEGEN", "LOGICAL"]) {
            None => ExplainMode::Simple,
            Some("EXTENDED") => ExplainMode::Extended,
            Some("COST") => ExplainMode::Cost,
            Some("FORMATTED") => ExplainMode::Formatted,
            Some("CODEGEN") => return Err(self.lacks("EXPLAIN CODEGEN")),
            Some(_) => {
                let message = "EXPLAIN LOGICAL is not valid: use EXPLAIN EXTENDED.";
                let error = self.error(INVALID_STATEMENT_OR_CLAUSE, start, message);
                return Err(error.with("operation", "EXPLAIN LOGICAL"));
            }
        };
        if matches!(self.key(0), "SET" | "RESET" | "EXPLAIN") || self.refuse_command().is_err() {
            return Err(self.lacks("EXPLAIN of a command"));
        }
        Ok(Statement::Explain { query: self.query()?, mode })
    }

    fn set(&mut self) -> Result<Statement> {
        let names_a_feature = self.kind(2) != Kind::Symbol && self.kind(2) != Kind::End;
        if names_a_feature && matches!(self.key(1), "CATALOG" | "PATH") {
            return Err(self.lacks(&format!("The statement SET {}", self.key(1))));
        }
        let start = self.start();
        let text = self.rest_of_text();
        if text.is_empty() || text == "-v" {
            return Ok(Statement::Inspection(Inspection::Show(Show::Settings {
                verbose: text == "-v",
            })));
        }
        let key_length = text.strip_prefix('`').and_then(|quoted| quoted.find('`')).unwrap_or(0);
        let (key, value) = match text[key_length..].split_once('=') {
            Some((rest, value)) => (&text[..key_length + rest.len()], Some(value.trim())),
            None => (text, None),
        };
        let key = setting_key(key.trim_end()).ok_or_else(|| {
            let message = "Write SET key or SET key=value, with backticks around an unusual key.";
            self.error(INVALID_SET_SYNTAX, start, message)
        })?;
        if value.is_some_and(|value| value.contains(';') && without_backticks(value).is_none()) {
            let message = "Put backticks around a value that holds a semicolon.";
            return Err(self.error(INVALID_SET_SYNTAX, start, message));
        }
        let value = value.map(|value| without_backticks(value).unwrap_or(value).to_owned());
        Ok(Statement::Set { key, value })
    }

    fn reset(&mut self) -> Result<Statement> {
        let start = self.start();
        let text = self.rest_of_text();
        let key = setting_key(text);
        if key.is_none() && !text.is_empty() {
            let message = "Write RESET or RESET key, with backticks around an unusual key.";
            return Err(self.error(INVALID_RESET_COMMAND_FORMAT, start, message));
        }
        Ok(Statement::Reset { key })
    }

    /// Takes all that follows the next word as it is written, since a setting need not be SQL.
    fn rest_of_text(&mut self) -> &'a str {
        let text = &self.text[self.token(0).end..];
        self.skip_to_end();
        text.trim_end_matches(|letter: char| letter == ';' || letter.is_whitespace()).trim_start()
    }
}

fn without_backticks(text: &str) -> Option<&str> {
    text.strip_prefix('`')?.strip_suffix('`')
}

fn setting_key(text: &str) -> Option<String> {
    let plain = |letter: char| letter.is_ascii_alphanumeric() || "_.:\\".contains(letter);
    let unquoted = (!text.is_empty() && text.chars().all(plain)).then_some(text);
    without_backticks(text).or(unquoted).map(str::to_owned)
}
