//! CREATE, ALTER and DROP DATABASE, USE, and COMMENT ON.

use firesteel_plan::tables::{DatabaseChange, Properties, TableChange, TableCommand};
use firesteel_types::Result;

use super::clauses::OF_DATABASES;
use crate::parser::Parser;

impl Parser<'_> {
    pub(super) fn at_database(&self, ahead: usize) -> bool {
        matches!(self.key(ahead), "DATABASE" | "NAMESPACE" | "SCHEMA")
    }

    pub(super) fn database_command(&mut self) -> Result<TableCommand> {
        let verb = self.key(0);
        self.advance(2);
        match verb {
            "CREATE" => self.create_database(),
            "ALTER" => {
                Ok(TableCommand::AlterDatabase(self.qualified_name()?, self.database_change()?))
            }
            _ => {
                let (if_exists, name) = (self.eat("IF EXISTS"), self.qualified_name()?);
                let cascade = self.eat_any(&["CASCADE", "RESTRICT"]) == Some("CASCADE");
                Ok(TableCommand::DropDatabase { name, if_exists, cascade })
            }
        }
    }

    fn create_database(&mut self) -> Result<TableCommand> {
        const CLAUSES: &[&str] = &["COMMENT", "LOCATION", "WITH"];
        let (if_not_exists, name) = (self.eat("IF NOT EXISTS"), self.qualified_name()?);
        let (mut comment, mut location, mut properties) = (None, None, Properties::new());
        let mut seen = Vec::new();
        while let Some(clause) = self.clause_among(CLAUSES, &mut seen)? {
            match clause {
                "COMMENT" => comment = Some(self.string()?),
                "LOCATION" => location = Some(self.string()?),
                _ => {
                    self.properties_word()?;
                    properties = self.key_values(&OF_DATABASES)?;
                }
            }
        }
        self.refuse(&["DEFAULT COLLATION"])?;
        Ok(TableCommand::CreateDatabase { name, if_not_exists, comment, location, properties })
    }

    fn properties_word(&mut self) -> Result<()> {
        if self.eat("DBPROPERTIES") { Ok(()) } else { self.expect("PROPERTIES") }
    }

    fn database_change(&mut self) -> Result<DatabaseChange> {
        self.refuse(&["DEFAULT COLLATION"])?;
        if self.eat("SET LOCATION") {
            return Ok(DatabaseChange::Location(self.string()?));
        }
        if self.eat("UNSET") {
            self.properties_word()?;
            return Ok(DatabaseChange::UnsetProperties(self.bare_keys(&OF_DATABASES)?));
        }
        self.expect("SET")?;
        self.properties_word()?;
        Ok(DatabaseChange::SetProperties(self.key_values(&OF_DATABASES)?))
    }

    pub(super) fn use_database(&mut self) -> Result<TableCommand> {
        self.advance(if self.at_database(1) && self.is_name(2) { 2 } else { 1 });
        Ok(TableCommand::Use(self.qualified_name()?))
    }

    pub(super) fn comment_on(&mut self) -> Result<TableCommand> {
        self.expect("COMMENT ON")?;
        let of_database = self.at_database(0);
        self.expect(if of_database { self.key(0) } else { "TABLE" })?;
        let name = self.qualified_name()?;
        self.expect("IS")?;
        let comment = if self.eat("NULL") { None } else { Some(self.string()?) };
        Ok(match of_database {
            true => TableCommand::AlterDatabase(name, DatabaseChange::Comment(comment)),
            false => TableCommand::AlterTable(name, TableChange::Comment(comment)),
        })
    }
}
