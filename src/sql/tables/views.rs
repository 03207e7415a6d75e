//! The statements that make, change and drop views, and that cache tables.

use firesteel_plan::tables::Properties;
use firesteel_plan::views::{NewView, ViewChange, ViewColumn, ViewCommand, ViewQuery};
use firesteel_types::{Condition, Result};

use super::clauses::NONE;
use super::condition;
use crate::conditions::{INVALID_TEMP_OBJ_QUALIFIER, TEMPORARY_VIEW_IF_NOT_EXISTS};
use crate::parser::Parser;

const CACHED_QUERY_IN_DATABASE: Condition = condition("_LEGACY_ERROR_TEMP_0037", "42601");
const REPLACE_IF_NOT_EXISTS: Condition =
    condition("CREATE_VIEW_WITH_IF_NOT_EXISTS_AND_REPLACE", "42601");
const TEMPORARY_WITH_SCHEMA_MODE: Condition =
    condition("UNSUPPORTED_FEATURE.TEMPORARY_VIEW_WITH_SCHEMA_BINDING_MODE", "0A000");

const CREATE_VIEW: [&str; 10] = [
    "CREATE VIEW",
    "CREATE TEMP VIEW",
    "CREATE TEMPORARY VIEW",
    "CREATE GLOBAL TEMP VIEW",
    "CREATE GLOBAL TEMPORARY VIEW",
    "CREATE OR REPLACE VIEW",
    "CREATE OR REPLACE TEMP VIEW",
    "CREATE OR REPLACE TEMPORARY VIEW",
    "CREATE OR REPLACE GLOBAL TEMP VIEW",
    "CREATE OR REPLACE GLOBAL TEMPORARY VIEW",
];

impl Parser<'_> {
    /// The statement, if one of these comes next.
    pub fn view_command(&mut self) -> Result<Option<ViewCommand>> {
        Ok(Some(match self.key(0) {
            "CREATE" if let Some(opening) = self.eat_any(&CREATE_VIEW) => {
                ViewCommand::Create(Box::new(self.new_view(opening)?))
            }
            "ALTER" if self.eat("ALTER VIEW") => {
                ViewCommand::Alter(self.qualified_name()?, self.view_change()?)
            }
            "DROP" if self.eat("DROP VIEW") => {
                let if_exists = self.eat("IF EXISTS");
                ViewCommand::Drop { name: self.qualified_name()?, if_exists }
            }
            "CACHE" => self.cache_table()?,
            "UNCACHE" => {
                self.expect("UNCACHE TABLE")?;
                let if_exists = self.eat("IF EXISTS");
                ViewCommand::Uncache { name: self.qualified_name()?, if_exists }
            }
            "CLEAR" => self.expect("CLEAR CACHE").map(|()| ViewCommand::ClearCache)?,
            _ => return Ok(None),
        }))
    }

    fn new_view(&mut self, opening: &str) -> Result<NewView> {
        const CLAUSES: &[&str] =
            &["COMMENT", "WITH SCHEMA", "TBLPROPERTIES", "PARTITIONED ON", "DEFAULT COLLATION"];
        let (replace, temporary) = (opening.contains("REPLACE"), opening.contains("TEMP"));
        let start = self.start();
        let (if_not_exists, mut name) = (self.eat("IF NOT EXISTS"), self.qualified_name()?);
        if if_not_exists && replace {
            let message = "A view cannot be created with both OR REPLACE and IF NOT EXISTS.";
            let error = self.error(REPLACE_IF_NOT_EXISTS, start, message);
            return Err(error.with("viewName", name.join(".")));
        }
        if if_not_exists && temporary {
            let message = "A temporary view cannot be created with IF NOT EXISTS.";
            return Err(self.error(TEMPORARY_VIEW_IF_NOT_EXISTS, start, message));
        }
        if temporary {
            if name.len() > 1 && !name[name.len() - 2].eq_ignore_ascii_case("session") {
                let message =
                    format!("The name of a temporary view has one part: {}.", name.join("."));
                return Err(self.error(INVALID_TEMP_OBJ_QUALIFIER, start, message));
            }
            let database = opening.contains("GLOBAL").then(|| "global_temp".into());
            name = database.into_iter().chain(name.pop()).collect();
        }
        let columns = if self.at("(") { self.arguments(Self::view_column)? } else { Vec::new() };
        let (mut comment, mut properties, mut schema_mode, mut seen) = Default::default();
        while let Some(clause) = self.clause_among(CLAUSES, &mut seen)? {
            match clause {
                "COMMENT" => comment = Some(self.string()?),
                "WITH SCHEMA" if temporary => {
                    let message = "A temporary view cannot have a WITH SCHEMA clause.";
                    return Err(self.error(TEMPORARY_WITH_SCHEMA_MODE, start, message));
                }
                "WITH SCHEMA" => schema_mode = Some(self.schema_mode()?),
                "TBLPROPERTIES" if temporary => {
                    return Err(self.not_allowed(start, "TBLPROPERTIES on a temporary view"));
                }
                "TBLPROPERTIES" => properties = self.key_values(&NONE)?,
                "PARTITIONED ON" => {
                    return Err(self.invalid_clause(start, "CREATE VIEW ... PARTITIONED ON"));
                }
                _ if self.eat("UTF8_BINARY") => {}
                _ => return Err(self.lacks("A view's DEFAULT COLLATION")),
            }
        }
        self.expect("AS")?;
        let query = self.view_query()?;
        Ok(NewView {
            name,
            temporary,
            replace,
            if_not_exists,
            columns,
            comment,
            properties,
            schema_mode,
            query,
        })
    }

    fn view_column(&mut self) -> Result<ViewColumn> {
        let name = self.whole_identifier()?;
        Ok(ViewColumn { name, comment: self.eat("COMMENT").then(|| self.string()).transpose()? })
    }

    fn schema_mode(&mut self) -> Result<String> {
        let mode = self.eat_any(&["BINDING", "COMPENSATION", "TYPE EVOLUTION", "EVOLUTION"]);
        mode.map(String::from).ok_or_else(|| self.unexpected())
    }

    fn view_query(&mut self) -> Result<ViewQuery> {
        let (start, relation) = (self.start(), self.query()?);
        Ok(ViewQuery { relation, text: self.text[start..self.origin(start).end].to_owned() })
    }

    fn view_change(&mut self) -> Result<ViewChange> {
        Ok(if self.eat("RENAME TO") {
            ViewChange::Rename(self.qualified_name()?)
        } else if self.eat("SET TBLPROPERTIES") {
            ViewChange::SetProperties(self.key_values(&NONE)?)
        } else if self.eat("UNSET TBLPROPERTIES") {
            self.eat("IF EXISTS");
            ViewChange::UnsetProperties(self.bare_keys(&NONE)?)
        } else if self.key(2) != "AS" && self.eat("WITH SCHEMA") {
            ViewChange::SchemaMode(self.schema_mode()?)
        } else if matches!(self.key(0), "ADD" | "DROP") {
            return Err(self.invalid_clause(self.start(), "A change to a view's partitions"));
        } else {
            self.eat("AS");
            ViewChange::Query(self.view_query()?)
        })
    }

    fn cache_table(&mut self) -> Result<ViewCommand> {
        self.expect("CACHE")?;
        let lazy = self.eat("LAZY");
        self.expect("TABLE")?;
        let (start, name) = (self.start(), self.qualified_name()?);
        let options = if self.eat("OPTIONS") { self.key_values(&NONE)? } else { Properties::new() };
        let query =
            (self.eat("AS") || !self.ends_item(0)).then(|| self.view_query()).transpose()?;
        if query.is_some() && name.len() > 1 {
            let message = "CACHE TABLE AS SELECT makes a temporary view, whose name has one part.";
            let error = self.error(CACHED_QUERY_IN_DATABASE, start, message);
            return Err(error.with("quoted", name[..name.len() - 1].join(".")));
        }
        Ok(ViewCommand::Cache { name, lazy, options, query })
    }
}
