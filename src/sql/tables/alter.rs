//! What follows `ALTER TABLE name`.

use firesteel_plan::metadata::{self, COMMENT, CURRENT_DEFAULT};
use firesteel_plan::tables::{ColumnChange, TableChange};
use firesteel_plan::unresolved::Name;
use firesteel_types::{Condition, Field, Result};

use super::clauses::{NONE, OF_TABLES};
use super::condition;
use crate::parser::Parser;

const RENAME_IN_CHANGE_COLUMN: Condition = condition("_LEGACY_ERROR_TEMP_0034", "42601");

/// Each with Spark's name for it.
const UNSUPPORTED: [(&str, &str); 7] = [
    ("RENAME COLUMN", "RENAME COLUMN"),
    ("DROP COLUMN", "DROP COLUMN"),
    ("DROP COLUMNS", "DROP COLUMN"),
    ("REPLACE COLUMNS", "REPLACE COLUMNS"),
    ("ADD CONSTRAINT", "ADD CONSTRAINT"),
    ("DROP CONSTRAINT", "DROP CONSTRAINT"),
    ("SET SERDE", "SET SERDE"),
];

impl Parser<'_> {
    pub(super) fn table_change(&mut self) -> Result<TableChange> {
        let partition = self.partition_if_any()?;
        if let Some((_, operation)) = UNSUPPORTED.iter().find(|(words, _)| self.at(words)) {
            return Ok(self.unsupported_change(operation));
        }
        self.refuse(&["DEFAULT COLLATION"])?;
        Ok(if self.eat("SET LOCATION") {
            TableChange::Location(partition, self.string()?)
        } else if !partition.is_empty() {
            self.refuse(&["SET SERDEPROPERTIES"])?;
            self.expect("RENAME TO")?;
            TableChange::RenamePartition(partition, self.named_partition()?)
        } else if self.eat("RENAME TO") {
            TableChange::Rename(self.qualified_name()?)
        } else if self.eat("ADD COLUMNS") || self.eat("ADD COLUMN") {
            let columns = |parser: &mut Self| parser.list(Self::added_column);
            TableChange::AddColumns(if self.at("(") {
                self.parenthesized(columns)?
            } else {
                columns(self)?
            })
        } else if self.eat("ADD") {
            self.added_partitions()?
        } else if self.eat("DROP") {
            let (if_exists, partitions) =
                (self.eat("IF EXISTS"), self.list(Self::named_partition)?);
            self.eat("PURGE");
            TableChange::DropPartitions { partitions, if_exists }
        } else if self.eat_any(&["ALTER", "CHANGE"]).is_some() {
            self.eat("COLUMN");
            self.altered_columns()?
        } else if self.eat("SET TBLPROPERTIES") {
            TableChange::SetProperties(self.key_values(&OF_TABLES)?)
        } else if self.eat("UNSET TBLPROPERTIES") {
            self.eat("IF EXISTS");
            TableChange::UnsetProperties(self.bare_keys(&OF_TABLES)?)
        } else if self.eat("SET SERDEPROPERTIES") {
            TableChange::SetOptions(self.key_values(&NONE)?)
        } else if self.eat("CLUSTER BY") {
            TableChange::ClusterBy(if self.eat("NONE") {
                Vec::new()
            } else {
                self.clustering_columns()?
            })
        } else if self.eat("RECOVER PARTITIONS") {
            TableChange::Repair { add: true, drop: false }
        } else {
            return Err(self.unexpected());
        })
    }

    fn added_column(&mut self) -> Result<(Vec<Name>, Field)> {
        let mut parents = self.qualified_name()?;
        let column = self.described_column(parents.pop().unwrap_or_default())?;
        // Spark too puts the column last, wherever it is told to.
        if self.eat_any(&["FIRST", "AFTER"]) == Some("AFTER") {
            self.whole_identifier()?;
        }
        Ok((parents, column))
    }

    fn added_partitions(&mut self) -> Result<TableChange> {
        let (if_not_exists, mut partitions) = (self.eat("IF NOT EXISTS"), Vec::new());
        while partitions.is_empty() || self.at("PARTITION") {
            let partition = self.named_partition()?;
            partitions.push((partition, self.eat("LOCATION").then(|| self.string()).transpose()?));
        }
        Ok(TableChange::AddPartitions { partitions, if_not_exists })
    }

    fn altered_columns(&mut self) -> Result<TableChange> {
        let mut changes = Vec::new();
        loop {
            let (start, name) = (self.start(), self.qualified_name()?);
            let own = name.last().cloned().unwrap_or_default();
            let mut change = |change| changes.push((name.clone(), change));
            if self.eat("TYPE") {
                change(ColumnChange::Type(self.declared_column(own)?));
            } else if self.eat("COMMENT") {
                change(ColumnChange::Comment(self.string()?));
            } else if self.eat("SET DEFAULT") {
                change(ColumnChange::Default(Some(self.default_text()?)));
            } else if self.eat("DROP DEFAULT") {
                change(ColumnChange::Default(None));
            } else if self.ends_item(0) {
                let message =
                    "ALTER COLUMN requires a TYPE, a SET/DROP, a COMMENT, or a FIRST/AFTER";
                return Err(self.not_allowed(start, message));
            } else if !(self.at("SET NOT NULL") || self.at("DROP NOT NULL") || self.at_position()) {
                self.redefinition(start, own)?.into_iter().for_each(change);
            } else if !self.at_position() {
                return Ok(self.unsupported_change("ALTER COLUMN ... SET NOT NULL | DROP NOT NULL"));
            }
            if self.at_position() {
                return Ok(self.unsupported_change("ALTER COLUMN ... FIRST | AFTER"));
            }
            if !self.eat(",") {
                return Ok(TableChange::AlterColumns(changes));
            }
        }
    }

    fn at_position(&self) -> bool {
        self.at("FIRST") || self.at("AFTER")
    }

    /// Hive's `CHANGE old new TYPE`, from `new` on.
    fn redefinition(&mut self, start: usize, old: Name) -> Result<Vec<ColumnChange>> {
        if self.whole_identifier()?.to_lowercase() != old.to_lowercase() {
            let message = "CHANGE COLUMN cannot rename a column.";
            return Err(self.error(RENAME_IN_CHANGE_COLUMN, start, message));
        }
        let column = self.described_column(old)?;
        let comment = metadata::get(&column, COMMENT).map(ColumnChange::Comment);
        let default = metadata::get(&column, CURRENT_DEFAULT).map(Some).map(ColumnChange::Default);
        Ok([ColumnChange::Type(column)].into_iter().chain(comment).chain(default).collect())
    }
}
