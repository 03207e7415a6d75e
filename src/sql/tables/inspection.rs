//! SHOW, DESCRIBE and ANALYZE.

use firesteel_plan::inspection::{Analysis, Describe, Inspection, Listing, Show};
use firesteel_plan::unresolved::Name;
use firesteel_types::{Condition, Result};

use super::condition;
use crate::parser::Parser;
use crate::tokens::Kind;

const COLUMN_AS_JSON: Condition = condition("UNSUPPORTED_FEATURE.DESC_TABLE_COLUMN_JSON", "0A000");
const COLUMN_OF_PARTITION: Condition =
    condition("UNSUPPORTED_FEATURE.DESC_TABLE_COLUMN_PARTITION", "0A000");
const FUNCTIONS_PATTERN: Condition =
    condition("INVALID_SQL_SYNTAX.SHOW_FUNCTIONS_INVALID_PATTERN", "42000");
const FUNCTIONS_SCOPE: Condition =
    condition("INVALID_SQL_SYNTAX.SHOW_FUNCTIONS_INVALID_SCOPE", "42000");
const JSON_NOT_EXTENDED: Condition = condition("DESCRIBE_JSON_NOT_EXTENDED", "0A000");
const UNEXPECTED_NOSCAN: Condition =
    condition("INVALID_SQL_SYNTAX.ANALYZE_TABLE_UNEXPECTED_NOSCAN", "42000");

impl Parser<'_> {
    /// The statement, if one of these comes next.
    pub fn inspection(&mut self) -> Result<Option<Inspection>> {
        Ok(Some(match self.key(0) {
            "SHOW" => Inspection::Show(self.show()?),
            "DESC" | "DESCRIBE" => Inspection::Describe(self.describe()?),
            "ANALYZE" => self.analyze()?,
            "REFRESH" if self.eat("REFRESH FUNCTION") => {
                Inspection::RefreshFunction(self.qualified_name()?)
            }
            _ => return Ok(None),
        }))
    }

    fn show(&mut self) -> Result<Show> {
        self.refuse(&["SHOW PROCEDURES"])?;
        self.advance(1);
        Ok(if self.eat("CATALOGS") {
            Show::Catalogs(self.like_pattern()?)
        } else if self.eat("COLLATIONS") {
            Show::Collations(self.like_pattern()?)
        } else if self.eat("CURRENT") {
            let word = self.eat_any(&["DATABASE", "NAMESPACE", "SCHEMA"]);
            word.map(|_| Show::Current).ok_or_else(|| self.unexpected())?
        } else if self.eat_any(&["DATABASES", "NAMESPACES", "SCHEMAS"]).is_some() {
            Show::Databases(self.listing()?)
        } else if self.eat("TABLES") {
            let (listing, json) = (self.listing()?, self.eat("AS JSON"));
            Show::Tables { listing, extended: false, partition: Vec::new(), json }
        } else if self.eat("TABLE EXTENDED") {
            let database = self.in_database()?;
            self.expect("LIKE")?;
            let listing = Listing { database, pattern: Some(self.string()?) };
            let (partition, json) = (self.partition_if_any()?, self.eat("AS JSON"));
            Show::Tables { listing, extended: true, partition, json }
        } else if self.eat("VIEWS") {
            Show::Views(self.listing()?)
        } else if self.eat("COLUMNS") {
            let table = self.in_database()?.ok_or_else(|| self.unexpected())?;
            Show::Columns { table, database: self.in_database()? }
        } else if self.eat("PARTITIONS") {
            let (table, partition) = (self.qualified_name()?, self.partition_if_any()?);
            Show::Partitions { table, partition, json: self.eat("AS JSON") }
        } else if self.eat("TBLPROPERTIES") {
            let table = self.qualified_name()?;
            let key = self.at("(").then(|| self.parenthesized(Self::text_or_name)).transpose()?;
            Show::Properties { table, key }
        } else if self.eat("CREATE TABLE") {
            Show::CreateTable { table: self.qualified_name()?, as_serde: self.eat("AS SERDE") }
        } else {
            self.show_functions()?
        })
    }

    fn show_functions(&mut self) -> Result<Show> {
        let start = self.start();
        let scope = if self.at("FUNCTIONS") { "all".into() } else { self.identifier()? };
        self.expect("FUNCTIONS")?;
        let (system, user) = match &*scope.to_lowercase() {
            "all" => (true, true),
            "system" => (true, false),
            "user" => (false, true),
            _ => {
                let message = "The functions to show are ALL, SYSTEM or USER.";
                let error = self.error(FUNCTIONS_SCOPE, start, message);
                return Err(error.with("scope", format!("`{scope}`")));
            }
        };
        let mut listing = Listing { database: self.in_database()?, pattern: None };
        if self.eat("LIKE") || !self.ends_item(0) {
            if self.kind(0) == Kind::String {
                listing.pattern = Some(self.string()?);
            } else if listing.database.is_some() {
                let message = "After a database, the pattern of SHOW FUNCTIONS is a string.";
                return Err(self.error(FUNCTIONS_PATTERN, start, message));
            } else {
                let mut name = self.qualified_name()?;
                listing.pattern = name.pop().map(|own| own.to_string());
                listing.database = Some(name).filter(|name| !name.is_empty());
            }
        }
        Ok(Show::Functions { listing, system, user })
    }

    fn in_database(&mut self) -> Result<Option<Vec<Name>>> {
        self.eat_any(&["FROM", "IN"]).map(|_| self.qualified_name()).transpose()
    }

    fn like_pattern(&mut self) -> Result<Option<String>> {
        (self.eat("LIKE") || self.kind(0) == Kind::String).then(|| self.string()).transpose()
    }

    fn listing(&mut self) -> Result<Listing> {
        Ok(Listing { database: self.in_database()?, pattern: self.like_pattern()? })
    }

    fn text_or_name(&mut self) -> Result<String> {
        if self.kind(0) == Kind::String {
            self.string()
        } else {
            Ok(self.qualified_name()?.join("."))
        }
    }

    /// Takes whichever of these words comes next, unless it is itself the name of a table.
    fn eat_before_name(&mut self, words: &[&'static str]) -> bool {
        !self.ends_item(1) && self.key(1) != "." && self.eat_any(words).is_some()
    }

    fn describe(&mut self) -> Result<Describe> {
        self.advance(1);
        if self.eat_before_name(&["FUNCTION"]) {
            let extended = self.eat_before_name(&["EXTENDED"]);
            return Ok(Describe::Function { name: self.described_function()?, extended });
        }
        if self.eat_before_name(&["DATABASE", "NAMESPACE", "SCHEMA"]) {
            let extended = self.eat_before_name(&["EXTENDED"]);
            return Ok(Describe::Database { name: self.qualified_name()?, extended });
        }
        let is_query = self.at("(") || !self.at("TABLE") && self.opens_query(0);
        if is_query || (self.key(1) == "(" || self.opens_query(1)) && self.eat("QUERY") {
            return self.described_query();
        }
        self.eat_before_name(&["TABLE"]);
        let (start, extended) = (self.start(), self.eat_before_name(&["EXTENDED", "FORMATTED"]));
        let (name, partition) = (self.qualified_name()?, self.partition_if_any()?);
        let has_column = !self.ends_item(0) && !self.at("AS JSON");
        let column = has_column.then(|| self.qualified_name()).transpose()?;
        let json = self.eat("AS JSON");
        match column {
            _ if json && !extended => {
                let message = "AS JSON needs DESCRIBE EXTENDED or DESCRIBE FORMATTED.";
                Err(self.error(JSON_NOT_EXTENDED, start, message).with("tableName", name.join(".")))
            }
            None => Ok(Describe::Table { name, extended, partition, json }),
            Some(_) if json => {
                Err(self.error(COLUMN_AS_JSON, start, "A column cannot be described AS JSON."))
            }
            Some(_) if !partition.is_empty() => {
                let message = "A column cannot be described for one partition.";
                Err(self.error(COLUMN_OF_PARTITION, start, message))
            }
            Some(column) => Ok(Describe::Column { table: name, column, extended }),
        }
    }

    fn described_query(&mut self) -> Result<Describe> {
        if self.at_insert() { Err(self.unexpected()) } else { Ok(Describe::Query(self.query()?)) }
    }

    /// A name, a string, or an operator.
    fn described_function(&mut self) -> Result<Vec<Name>> {
        if self.kind(0) == Kind::String {
            return Ok(vec![self.string()?.into()]);
        }
        if self.is_name(0) || self.ends_item(0) {
            return self.qualified_name();
        }
        let start = self.start();
        while self.touches_next(0) && !self.ends_item(1) {
            self.advance(1);
        }
        self.advance(1);
        Ok(vec![self.text[start..self.origin(start).end].into()])
    }

    fn analyze(&mut self) -> Result<Inspection> {
        if self.eat("ANALYZE TABLES") {
            let database = self.in_database()?;
            self.expect("COMPUTE STATISTICS")?;
            return Ok(Inspection::AnalyzeTables { database, depth: self.scan_depth()? });
        }
        self.expect("ANALYZE TABLE")?;
        let (name, partition) = (self.qualified_name()?, self.partly_dynamic_partition()?);
        self.expect("COMPUTE STATISTICS")?;
        let depth = if self.eat("FOR ALL COLUMNS") {
            Analysis::Columns(Vec::new())
        } else if self.eat("FOR COLUMNS") {
            Analysis::Columns(self.list(Self::whole_identifier)?)
        } else {
            self.scan_depth()?
        };
        Ok(Inspection::Analyze { name, partition, depth })
    }

    fn scan_depth(&mut self) -> Result<Analysis> {
        if self.eat("NOSCAN") {
            return Ok(Analysis::Size);
        }
        if !self.is_name(0) {
            return Ok(Analysis::Rows);
        }
        let message = "Only NOSCAN or FOR COLUMNS can follow COMPUTE STATISTICS.";
        Err(self.error(UNEXPECTED_NOSCAN, self.start(), message).with("ctx", self.key(0)))
    }
}
