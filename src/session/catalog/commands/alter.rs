//! ALTER TABLE, and the statements that amount to one.

use std::sync::Arc;

use firesteel_plan::tables::TableChange;
use firesteel_plan::unresolved::Name;
use firesteel_types::{Condition, Error, Result};

use super::conditions::{analysis, listed, location_in_use, unsupported};
use super::location_under;
use super::partitions::PartitionChange;
use crate::Session;
use crate::catalog::model::{ObjectName, Partition, Table, TableKind};
use crate::catalog::names::{
    Changed, check_new_name, expected_table, table_exists, table_not_found,
};
use crate::catalog::store::{FolderChanges, Records, is_in_use};
use crate::catalog::{quoted, view_name};

const DATABASE_MISMATCH: Condition =
    analysis("RENAME_TABLE_SOURCE_DESTINATION_DATABASE_MISMATCH", "3F000");
const USE_ALTER_VIEW: Condition = analysis("EXPECT_TABLE_NOT_VIEW.USE_ALTER_VIEW", "42809");

impl Session {
    pub(super) fn alter_table(self: &Arc<Self>, name: &[Name], change: TableChange) -> Result<()> {
        if let (TableChange::Rename(new), Some(_)) = (&change, self.view(name)) {
            return self.rename_temporary(name, new);
        }
        let is_for_views_too = matches!(
            change,
            TableChange::Rename(_)
                | TableChange::SetProperties(_)
                | TableChange::UnsetProperties(_)
        );
        let mut old = match self.table_to_change(name) {
            Err(error)
                if is_for_views_too && error.condition() == expected_table("").condition() =>
            {
                let message = format!("{} is a view. Use ALTER VIEW.", quoted(name));
                return Err(USE_ALTER_VIEW.error(message).with("viewName", quoted(name)));
            }
            table => table?,
        };
        let new = loop {
            if let Some(new) = self.try_change(&old, &change)? {
                break new;
            }
            old = self.table_to_change(name)?;
        };
        let is_gone = old.name != new.name || old.schema != new.schema;
        self.changed(if is_gone { Changed::Gone(&old.name) } else { Changed::Table(&old.name) });
        Ok(())
    }

    /// Working the change out may run queries, so it comes before the store's turn. `None` if
    /// another statement has changed the table by then.
    fn try_change(self: &Arc<Self>, old: &Table, change: &TableChange) -> Result<Option<Table>> {
        let mut new = old.clone();
        let of_partitions = self.apply(&mut new, change)?;
        self.store().write(|records| {
            if records.existing_table(&old.name)? != *old {
                return Ok(None);
            }
            match of_partitions {
                Some(change) => self.change_partitions(records, old, change)?,
                None => self.relocate(records, old, &mut new)?,
            }
            records.put_table(&new).map(|()| Some(new))
        })
    }

    pub(super) fn rename_temporary(&self, old: &[Name], new: &[Name]) -> Result<()> {
        let (scope, old) = view_name(old).ok_or_else(|| table_not_found(quoted(old)))?;
        let [new] = new else {
            let message =
                format!("The name of a temporary view has one part, unlike {}.", quoted(new));
            return Err(crate::conditions::VIEW_NAME_HAS_PARTS.error(message));
        };
        let mut views = self.views_of(scope).write();
        if views.contains_key(&self.view_key(new)) {
            return Err(table_exists(listed([new])));
        }
        if let Some((_, view)) = views.remove(&self.view_key(old)) {
            views.insert(self.view_key(new), (new.clone(), view));
        }
        Ok(())
    }

    /// Changes the record of the table, and gives what is to be done to its partitions.
    fn apply(
        self: &Arc<Self>,
        table: &mut Table,
        change: &TableChange,
    ) -> Result<Option<PartitionChange>> {
        let mut storage = table.files()?.clone();
        match change {
            TableChange::Rename(name) => table.name = self.new_name(&table.name, name)?,
            TableChange::AddColumns(columns) => self.add_columns(table, columns)?,
            TableChange::AlterColumns(changes) => {
                changes
                    .iter()
                    .try_for_each(|(name, change)| self.alter_column(table, name, change))?;
            }
            TableChange::SetProperties(properties) => {
                table.properties.extend(properties.clone());
                table.comment = table.properties.remove("comment").or(table.comment.take());
            }
            TableChange::UnsetProperties(keys) => {
                table.properties.retain(|key, _| !keys.contains(key));
                table.comment.take_if(|_| keys.iter().any(|key| key == "comment"));
            }
            TableChange::SetOptions(options) => storage.options.extend(options.clone()),
            TableChange::Comment(comment) => table.comment = comment.clone(),
            TableChange::ClusterBy(columns) => {
                storage.clustering_columns = self.clustering_columns(&table.schema, columns)?;
            }
            TableChange::Location(partition, location) if partition.is_empty() => {
                let database = self.database(&[table.name.database.as_str().into()])?;
                (storage.location, table.statistics) =
                    (location_under(&database.location, location)?, None);
            }
            TableChange::Unsupported(operation) => return Err(unsupported(&table.name, operation)),
            _ => {
                table.statistics = None;
                return self.partition_change(table, change).map(Some);
            }
        }
        table.storage_mut().into_iter().for_each(|own| own.clone_from(&storage));
        self.unlisted_source(table).map(|_| None)
    }

    fn partition_change(
        self: &Arc<Self>,
        table: &Table,
        change: &TableChange,
    ) -> Result<PartitionChange> {
        let needs_partitions = match change {
            TableChange::Truncate(partition) if partition.is_empty() => None,
            TableChange::Truncate(_) => Some(analysis("_LEGACY_ERROR_TEMP_1267", "42809")),
            TableChange::Repair { .. } => Some(analysis("NOT_A_PARTITIONED_TABLE", "42809")),
            _ => Some(analysis("_LEGACY_ERROR_TEMP_1251", "42809")),
        };
        if let Some(condition) = needs_partitions.filter(|_| table.partition_columns().is_empty()) {
            return Err(condition.error(format!("The table {} is not partitioned.", table.name)));
        }
        let whole = |spec, location: Option<&String>| {
            self.whole_partition(table, spec, location.map(String::as_str))
        };
        Ok(match change {
            TableChange::AddPartitions { partitions, if_not_exists } => {
                let partitions =
                    partitions.iter().map(|(spec, location)| whole(spec, location.as_ref()));
                PartitionChange::Add {
                    partitions: partitions.collect::<Result<_>>()?,
                    if_not_exists: *if_not_exists,
                }
            }
            TableChange::DropPartitions { partitions, if_exists } => {
                let selectors = partitions.iter().map(|spec| self.spec_values(table, spec));
                PartitionChange::Drop {
                    selectors: selectors.collect::<Result<_>>()?,
                    if_exists: *if_exists,
                }
            }
            TableChange::RenamePartition(old, new) => {
                PartitionChange::Rename { old: whole(old, None)?.0, new: whole(new, None)? }
            }
            TableChange::Location(spec, location) => {
                let (selector, partition) = whole(spec, Some(location))?;
                PartitionChange::Move(selector, table.partition_location(&partition))
            }
            TableChange::Truncate(spec) => {
                PartitionChange::Truncate(self.spec_values(table, spec)?)
            }
            &TableChange::Repair { add, drop } => PartitionChange::Repair { add, drop },
            _ => return Err(Error::internal("This change is not about partitions.")),
        })
    }

    pub(super) fn new_name(&self, old: &ObjectName, new: &[Name]) -> Result<ObjectName> {
        let new = self.object_name_in(&old.database, new)?;
        if new.database != old.database {
            return Err(DATABASE_MISMATCH
                .error(format!("Renaming cannot move {old} to the schema `{}`.", new.database))
                .with("db", &old.database)
                .with("newDb", &new.database));
        }
        if new == *old {
            return Err(table_exists(&new));
        }
        check_new_name(&new.name).map(|()| new)
    }

    /// A managed table's folder follows its name. With a new location, partitions stay put.
    fn relocate(&self, records: &Records, old: &Table, new: &mut Table) -> Result<()> {
        let (from, mut is_moved) = (&old.files()?.location, false);
        if old.name != new.name {
            if records.table(&new.name)?.is_some() {
                return Err(table_exists(&new.name));
            }
            if let TableKind::Managed(storage) = &mut new.kind {
                storage.location =
                    records.existing_database(&new.name.database)?.location.join(&new.name.name);
                if is_in_use(&storage.location) {
                    return Err(location_in_use(&new.name, &storage.location));
                }
                self.check_deletable(from)?;
                let mut changes = FolderChanges::default();
                changes.rename(from, &storage.location);
                records.change_folders(changes)?;
                is_moved = true;
            }
            records.rename_table(&old.name, &new.name)?;
        }
        let to = &new.files()?.location;
        let partitions = if from == to { Vec::new() } else { records.partitions(&new.name)? };
        for partition in partitions {
            let was = old.partition_location(&partition);
            let moved = was.strip_prefix(from).ok().filter(|_| is_moved).map(|rest| to.join(rest));
            let partition = Partition { location: None, ..partition };
            let location =
                Some(moved.unwrap_or(was)).filter(|it| *it != new.partition_location(&partition));
            records.put_partition(&new.name, &Partition { location, ..partition })?;
        }
        Ok(())
    }
}
