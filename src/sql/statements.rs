//! Whole statements: queries, and the commands about views, plans and settings.

use firesteel_plan::unresolved::{ExplainMode, Name, Statement};
use firesteel_types::Result;

use crate::conditions::{
    INVALID_RESET_COMMAND_FORMAT, INVALID_SET_SYNTAX, INVALID_STATEMENT_OR_CLAUSE,
    INVALID_TEMP_OBJ_QUALIFIER, TEMPORARY_VIEW_IF_NOT_EXISTS,
};
use crate::parser::Parser;
use crate::tokens::Kind;

/// The first words of Spark's other statements.
const COMMANDS: &str = "ADD ALTER ANALYZE BEGIN CACHE CALL CLEAR COMMENT CREATE DECLARE DELETE \
    DESC DESCRIBE DROP EXECUTE INSERT LIST LOAD MERGE MSCK REFRESH REPAIR REPLACE SHOW TRUNCATE \
    UNCACHE UPDATE USE";

/// Words after those that help to say which statement it is.
const COMMAND_DETAILS: &str = "CACHE CATALOG CATALOGS COLUMNS CREATE DATABASE DATABASES EXTERNAL \
    FUNCTION FUNCTIONS GLOBAL IMMEDIATE INDEX INTO MATERIALIZED NAMESPACE NAMESPACES OR OVERWRITE \
    PARTITIONS QUERY REPLACE SCHEMA SCHEMAS TABLE TABLES TBLPROPERTIES TEMP TEMPORARY VARIABLE \
    VIEW VIEWS";

const CREATE_TEMPORARY_VIEW: [&str; 8] = [
    "CREATE TEMP VIEW",
    "CREATE TEMPORARY VIEW",
    "CREATE GLOBAL TEMP VIEW",
    "CREATE GLOBAL TEMPORARY VIEW",
    "CREATE OR REPLACE TEMP VIEW",
    "CREATE OR REPLACE TEMPORARY VIEW",
    "CREATE OR REPLACE GLOBAL TEMP VIEW",
    "CREATE OR REPLACE GLOBAL TEMPORARY VIEW",
];

fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

impl<'a> Parser<'a> {
    pub fn statement(&mut self) -> Result<Statement> {
        let statement = if self.eat("EXPLAIN") {
            self.explain()?
        } else if let Some(statement) = self.variable_statement()? {
            Statement::Variable(statement)
        } else if let Some(statement) = self.function_statement()? {
            Statement::Function(statement)
        } else if let Some(words) = self.eat_any(&CREATE_TEMPORARY_VIEW) {
            self.temporary_view(words.contains("REPLACE"), words.contains("GLOBAL"))?
        } else if self.eat("DROP VIEW") {
            let if_exists = self.eat("IF EXISTS");
            Statement::DropView { name: self.qualified_name()?, if_exists }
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

    fn temporary_view(&mut self, replace: bool, global: bool) -> Result<Statement> {
        let start = self.start();
        if self.at("IF NOT EXISTS") {
            let message = "A temporary view cannot be created with IF NOT EXISTS.";
            return Err(self.error(TEMPORARY_VIEW_IF_NOT_EXISTS, start, message));
        }
        let name = self.qualified_name()?;
        if name.len() > 1 && !name[name.len() - 2].eq_ignore_ascii_case("session") {
            let message = format!("The name of a temporary view has one part: {}.", name.join("."));
            return Err(self.error(INVALID_TEMP_OBJ_QUALIFIER, start, message));
        }
        let database = global.then(|| "global_temp".into());
        let name = database.into_iter().chain(name.last().cloned()).collect();
        let columns = if self.at("(") { self.arguments(Self::view_column)? } else { Vec::new() };
        if self.eat("COMMENT") {
            self.string()?;
        }
        if self.at("USING") {
            return Err(self.lacks("CREATE TEMPORARY VIEW ... USING"));
        }
        self.expect("AS")?;
        Ok(Statement::CreateTemporaryView { name, columns, query: self.query()?, replace })
    }

    fn view_column(&mut self) -> Result<Name> {
        let name = self.whole_identifier()?;
        if self.is_name(0) {
            return Err(self.lacks("A type or a comment on a view's column"));
        }
        Ok(name)
    }

    fn set_time_zone(&mut self) -> Result<Statement> {
        if self.at("LOCAL") || self.at("INTERVAL") {
            return Err(self.lacks(&format!("SET TIME ZONE {}", self.key(0))));
        }
        Ok(Statement::Set { key: "spark.sql.session.timeZone".into(), value: Some(self.string()?) })
    }

    fn set(&mut self) -> Result<Statement> {
        let names_a_feature = self.kind(2) != Kind::Symbol && self.kind(2) != Kind::End;
        if names_a_feature && matches!(self.key(1), "CATALOG" | "PATH") {
            return Err(self.lacks(&format!("The statement SET {}", self.key(1))));
        }
        let start = self.start();
        let text = self.rest_of_text();
        if text.is_empty() || text == "-v" {
            return Err(self.lacks("SET without a key"));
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
