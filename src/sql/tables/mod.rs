//! The statements that make, fill, change and drop databases and tables.

mod alter;
mod clauses;
mod columns;
mod create;
mod databases;
mod insert;
mod inspection;
mod views;

use firesteel_plan::tables::{TableChange, TableCommand};
use firesteel_types::{Condition, Error, ErrorClass, Result};

use crate::conditions::INVALID_STATEMENT_OR_CLAUSE;
use crate::parser::Parser;
use crate::tokens::Kind;

const fn condition(name: &'static str, sql_state: &'static str) -> Condition {
    Condition::new(ErrorClass::Parse, name, sql_state)
}

const EMPTY_REFRESH_PATH: Condition =
    condition("INVALID_SQL_SYNTAX.EMPTY_REFRESH_RESOURCE_PATH", "42000");
const INVALID_REFRESH_PATH: Condition =
    condition("INVALID_SQL_SYNTAX.INVALID_REFRESH_RESOURCE_PATH", "42000");
const OPERATION_NOT_ALLOWED: Condition = condition("_LEGACY_ERROR_TEMP_0035", "42601");

impl Parser<'_> {
    /// The statement, if one of these comes next.
    pub fn table_command(&mut self) -> Result<Option<TableCommand>> {
        Ok(Some(match self.key(0) {
            "CREATE" | "ALTER" | "DROP" if self.at_database(1) => self.database_command()?,
            "USE" => self.use_database()?,
            "SET" if self.key(1) == "CATALOG" && !matches!(self.key(2), "" | "=" | "." | ";") => {
                self.advance(2);
                let is_text = self.kind(0) == Kind::String;
                TableCommand::SetCatalog(if is_text {
                    self.string()?.into()
                } else {
                    self.identifier()?
                })
            }
            "CREATE" | "REPLACE" => return self.create_table(),
            "INSERT" | "WITH" | "FROM" if self.at_insert() => self.insert()?,
            "LOAD" => self.load()?,
            "ALTER" if self.eat("ALTER TABLE") => {
                TableCommand::AlterTable(self.qualified_name()?, self.table_change()?)
            }
            "DROP" if self.eat("DROP TABLE") => {
                let (if_exists, name) = (self.eat("IF EXISTS"), self.qualified_name()?);
                self.eat("PURGE");
                TableCommand::DropTable { name, if_exists }
            }
            "TRUNCATE" => {
                self.expect("TRUNCATE TABLE")?;
                let name = self.qualified_name()?;
                TableCommand::AlterTable(name, TableChange::Truncate(self.partition_if_any()?))
            }
            "MSCK" | "REPAIR" => self.repair()?,
            "COMMENT" => self.comment_on()?,
            "REFRESH" if self.key(1) != "FUNCTION" => self.refresh()?,
            "UPDATE" | "DELETE" | "MERGE" => self.row_change()?,
            _ => return Ok(None),
        }))
    }

    fn repair(&mut self) -> Result<TableCommand> {
        self.eat("MSCK");
        self.expect("REPAIR TABLE")?;
        let name = self.qualified_name()?;
        let mode = self.eat_any(&["ADD PARTITIONS", "DROP PARTITIONS", "SYNC PARTITIONS"]);
        let add = mode != Some("DROP PARTITIONS");
        let drop = mode.is_some_and(|mode| mode != "ADD PARTITIONS");
        Ok(TableCommand::AlterTable(name, TableChange::Repair { add, drop }))
    }

    fn refresh(&mut self) -> Result<TableCommand> {
        self.expect("REFRESH")?;
        if self.eat("TABLE") {
            return Ok(TableCommand::RefreshTable(self.qualified_name()?));
        }
        if self.kind(0) == Kind::String {
            return Ok(TableCommand::RefreshPath(self.string()?));
        }
        let start = self.start();
        let path = self.text[start..].trim_end_matches([';', ' ', '\n']).to_owned();
        self.skip_to_end();
        if path.is_empty() || path.contains(char::is_whitespace) {
            let problem = if path.is_empty() { EMPTY_REFRESH_PATH } else { INVALID_REFRESH_PATH };
            return Err(self.error(
                problem,
                start,
                "REFRESH needs a path, in quotes if it has spaces.",
            ));
        }
        Ok(TableCommand::RefreshPath(path))
    }

    /// No table of files has these, so what follows the name does not matter.
    fn row_change(&mut self) -> Result<TableCommand> {
        let operation = match self.key(0) {
            "UPDATE" => self.expect("UPDATE").map(|()| "UPDATE TABLE")?,
            "DELETE" => self.expect("DELETE FROM").map(|()| "DELETE")?,
            _ => {
                self.expect("MERGE")?;
                self.eat("WITH SCHEMA EVOLUTION");
                self.expect("INTO").map(|()| "MERGE INTO TABLE")?
            }
        };
        Ok(TableCommand::AlterTable(self.qualified_name()?, self.unsupported_change(operation)))
    }

    fn unsupported_change(&mut self, operation: &str) -> TableChange {
        self.skip_to_end();
        TableChange::Unsupported(operation.into())
    }

    fn not_allowed(&self, start: usize, message: &str) -> Error {
        self.error(OPERATION_NOT_ALLOWED, start, format!("Operation not allowed: {message}."))
            .with("message", message)
    }

    fn invalid_clause(&self, start: usize, operation: &str) -> Error {
        self.error(INVALID_STATEMENT_OR_CLAUSE, start, format!("{operation} is not valid."))
            .with("operation", operation)
    }
}
