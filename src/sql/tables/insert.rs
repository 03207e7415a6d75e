//! INSERT in all of its forms, and LOAD DATA.

use firesteel_plan::tables::{
    ColumnMatching, InsertTarget, Insertion, TableCommand, TableDefinition,
};
use firesteel_plan::unresolved::Relation;
use firesteel_types::{Condition, Result};

use super::clauses::NONE;
use super::condition;
use crate::parser::Parser;
use crate::tokens::Kind;

const DIRECTORY_WITHOUT_PATH: Condition = condition("_LEGACY_ERROR_TEMP_0049", "42601");

impl Parser<'_> {
    /// Whether the statement is an INSERT, perhaps after a WITH or a FROM clause.
    pub(super) fn at_insert(&self) -> bool {
        let mut ahead = 0;
        while !matches!(self.key(ahead), "" | "SELECT") && !self.opens_insert(ahead) {
            ahead = self.past_parentheses(ahead);
        }
        self.at("INSERT") || self.opens_insert(ahead)
    }

    pub fn opens_insert(&self, ahead: usize) -> bool {
        self.key(ahead) == "INSERT" && matches!(self.key(ahead + 1), "INTO" | "OVERWRITE")
    }

    pub(super) fn insert(&mut self) -> Result<TableCommand> {
        let definitions = if self.eat("WITH") { self.definitions()? } else { Vec::new() };
        let source = self.eat("FROM").then(|| self.relations()).transpose()?;
        let mut inserts = Vec::new();
        while inserts.is_empty() || source.is_some() && self.at("INSERT") {
            let target = self.insert_target()?;
            if let InsertTarget::Table(insertion) = &target
                && self.at("REPLACE")
            {
                let change = self.unsupported_change("INSERT INTO ... REPLACE");
                return Ok(TableCommand::AlterTable(insertion.table.clone(), change));
            }
            let mut query = match &source {
                Some(source) => self.select_from(source.clone())?,
                None => self.query()?,
            };
            if !definitions.is_empty() {
                query = Relation::With { definitions: definitions.clone(), body: query.into() };
            }
            inserts.push((target, query));
        }
        Ok(TableCommand::Insert(inserts))
    }

    fn insert_target(&mut self) -> Result<InsertTarget> {
        let start = self.start();
        self.expect("INSERT")?;
        let overwrite = self.eat("OVERWRITE");
        if !overwrite {
            self.expect("INTO")?;
        } else if self.eat("LOCAL DIRECTORY") || self.eat("DIRECTORY") {
            return self.directory(start).map(InsertTarget::Directory);
        }
        if self.is_name(1) {
            self.eat("TABLE");
        }
        let mut insertion =
            Insertion { table: self.qualified_name()?, overwrite, ..Insertion::default() };
        if self.key(1) == "(" && self.eat("WITH") {
            insertion.options = self.key_values(&NONE)?;
        }
        insertion.partition = self.partly_dynamic_partition()?;
        insertion.if_not_exists = !insertion.partition.is_empty() && self.eat("IF NOT EXISTS");
        if insertion.if_not_exists && !overwrite {
            return Err(self.invalid_clause(start, "INSERT INTO ... IF NOT EXISTS"));
        }
        if insertion.if_not_exists && insertion.partition.iter().any(|(_, value)| value.is_none()) {
            return Err(self.not_allowed(start, "IF NOT EXISTS with dynamic partitions"));
        }
        if self.eat("BY NAME") {
            insertion.columns = ColumnMatching::Name;
        } else if self.at("(") && !self.at_subquery() {
            insertion.columns = ColumnMatching::Listed(self.identifier_list()?);
        }
        Ok(InsertTarget::Table(insertion))
    }

    fn directory(&mut self, start: usize) -> Result<TableDefinition> {
        let location = (self.kind(0) == Kind::String).then(|| self.string()).transpose()?;
        let mut directory = TableDefinition { location, ..TableDefinition::default() };
        self.chosen_clauses(&["USING", "OPTIONS", "ROW FORMAT", "STORED AS"], &mut directory)?;
        if directory.location.is_none() {
            let message = "Give the directory's path, or the option 'path'.";
            return Err(self.error(DIRECTORY_WITHOUT_PATH, start, message));
        }
        directory.provider.get_or_insert_with(|| "hive".into());
        Ok(directory)
    }

    pub(super) fn load(&mut self) -> Result<TableCommand> {
        self.expect("LOAD DATA")?;
        let local = self.eat("LOCAL");
        self.expect("INPATH")?;
        let (path, overwrite) = (self.string()?, self.eat("OVERWRITE"));
        self.expect("INTO TABLE")?;
        let (table, partition) = (self.qualified_name()?, self.partition_if_any()?);
        let insertion = Insertion { table, overwrite, partition, ..Insertion::default() };
        Ok(TableCommand::Load { path, local, insertion })
    }
}
