//! Adds, drops, renames, empties and finds a table's partitions.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use firesteel_io::files::{exists, partition_key};
use firesteel_plan::tables::PartitionSpec;
use firesteel_plan::unresolved::Expression;
use firesteel_types::{Condition, DataType, Error, Field, Result, Value};

use super::conditions::{analysis, folder_failed, listed, location_in_use};
use super::location_under;
use crate::Session;
use crate::catalog::assignment::{Assignment, Policy, cast};
use crate::catalog::model::{Partition, Table};
use crate::catalog::store::{FolderChanges, Records, is_in_use};

const CANNOT_TRUNCATE_EXTERNAL: Condition = analysis("CANNOT_TRUNCATE_EXTERNAL_TABLE", "0A000");
const INCOMPLETE_SPEC: Condition = analysis("_LEGACY_ERROR_TEMP_1232", "42000");
const INVALID_PARTITION_SPEC: Condition = analysis("INVALID_PARTITION_SPEC", "42601");
const PARTITIONS_ALREADY_EXIST: Condition = analysis("PARTITIONS_ALREADY_EXIST", "428FT");
const PARTITIONS_NOT_FOUND: Condition = analysis("PARTITIONS_NOT_FOUND", "428FT");

/// Values for some partition columns, each with its position among them.
pub type Selector = Vec<(usize, Value)>;

/// A change to partitions, with its values worked out, so that it can be made within one turn.
pub enum PartitionChange {
    Add { partitions: Vec<(Selector, Partition)>, if_not_exists: bool },
    Drop { selectors: Vec<Selector>, if_exists: bool },
    Rename { old: Selector, new: (Selector, Partition) },
    Move(Selector, PathBuf),
    Repair { add: bool, drop: bool },
    Truncate(Selector),
}

fn about(condition: Condition, table: &Table, partitions: String, problem: &str) -> Error {
    condition
        .error(format!("The table {} {problem} {partitions}.", table.name))
        .with("partitionList", partitions)
        .with("tableName", &table.name)
}

pub(super) fn not_found(table: &Table, selector: &Selector) -> Error {
    let keys = selector.iter().map(|(at, _)| &table.partition_columns()[*at].name);
    about(PARTITIONS_NOT_FOUND, table, listed(keys), "has no partition with these values of")
}

fn already_exists(table: &Table, partition: &Partition) -> Error {
    let name = table.partition_name(&partition.values);
    about(PARTITIONS_ALREADY_EXIST, table, name, "already has the partition")
}

impl Session {
    /// The values in a PARTITION clause, as the table would store them.
    pub(crate) fn spec_values(
        self: &Arc<Self>,
        table: &Table,
        spec: &PartitionSpec,
    ) -> Result<Selector> {
        let (keys, settings, mut values) =
            (table.partition_columns(), &self.settings(), Vec::new());
        let assignment = Assignment {
            table: "",
            settings,
            policy: Policy::Legacy,
            by_name: false,
            limits_length: true,
        };
        for (name, value) in spec {
            let unknown =
                || about(PARTITIONS_NOT_FOUND, table, listed([name]), "is not partitioned by");
            let position = self.position_named(keys, name).ok_or_else(unknown)?;
            let Some(value) = value else { continue };
            let text = cast(value.clone(), &DataType::String);
            let value =
                self.evaluate(assignment.column(text, &DataType::String, &keys[position])?)?;
            if value.as_bytes().is_some_and(<[u8]>::is_empty) {
                let details = format!("The value of `{name}` is empty");
                return Err(INVALID_PARTITION_SPEC
                    .error(format!("{details}."))
                    .with("details", details));
            }
            values.push((position, value));
        }
        Ok(values)
    }

    /// The one partition that a clause names in full.
    pub(super) fn whole_partition(
        self: &Arc<Self>,
        table: &Table,
        spec: &PartitionSpec,
        location: Option<&str>,
    ) -> Result<(Selector, Partition)> {
        let (mut selector, keys) = (self.spec_values(table, spec)?, table.partition_columns());
        if selector.len() != keys.len() {
            let keys = listed(keys.iter().map(|key| &key.name));
            let message =
                format!("A partition of {} needs a value for each of {keys}.", table.name);
            return Err(INCOMPLETE_SPEC.error(message));
        }
        selector.sort_by_key(|(position, _)| *position);
        let text = |((_, value), key): (&(usize, Value), &Field)| {
            let value = Expression::literal(value.clone(), key.data_type.clone());
            Ok(self.evaluate(cast(value, &DataType::String))?.as_str().map(String::from))
        };
        let mut partition =
            Partition::new(selector.iter().zip(keys).map(text).collect::<Result<_>>()?);
        let location =
            location.map(|own| location_under(&table.files()?.location, own)).transpose()?;
        partition.location = location.filter(|own| *own != table.partition_location(&partition));
        Ok((selector, partition))
    }

    /// Those of `partitions` that have the selector's values.
    pub(crate) fn matching(
        &self,
        table: &Table,
        partitions: Vec<Partition>,
        selector: &[(usize, Value)],
    ) -> Result<Vec<Partition>> {
        let found = self.selected(table, &partitions, &[selector.into()])?;
        Ok(found.into_iter().flatten().cloned().collect())
    }

    /// The same for each of many selectors, in one pass for each choice of columns.
    fn selected<'a>(
        &self,
        table: &Table,
        partitions: &'a [Partition],
        selectors: &[Selector],
    ) -> Result<Vec<Vec<&'a Partition>>> {
        let values = self.typed_values(table, partitions)?;
        let mut indexes: HashMap<Vec<usize>, HashMap<Vec<&Value>, Vec<_>>> = HashMap::new();
        let select = |selector: &Selector| {
            let columns = selector.iter().map(|(position, _)| *position).collect();
            let index = indexes.entry(columns).or_insert_with_key(|columns| {
                let mut index: HashMap<_, Vec<_>> = HashMap::new();
                for (partition, own) in partitions.iter().zip(&values) {
                    let key = columns.iter().map(|&position| &own[position]).collect();
                    index.entry(key).or_default().push(partition);
                }
                index
            });
            let key: Vec<_> = selector.iter().map(|(_, value)| value).collect();
            index.get(&key).cloned().unwrap_or_default()
        };
        Ok(selectors.iter().map(select).collect())
    }

    /// The partition whose folder under the table's is `folder`, if its name is such a folder's.
    pub(super) fn partition_in(&self, table: &Table, folder: &Path) -> Option<Partition> {
        let (keys, settings) = (table.partition_columns(), self.settings());
        let value = |(name, key): (&std::ffi::OsStr, &Field)| {
            let (column, value) = partition_key(name.to_str()?)?;
            settings.same_name(&column, &key.name).then_some(value)
        };
        let mut partition =
            Partition::new(folder.iter().zip(keys).map(value).collect::<Option<_>>()?);
        let location = table.storage()?.location.join(folder);
        partition.location =
            Some(location).filter(|own| *own != table.partition_location(&partition));
        Some(partition).filter(|_| !keys.is_empty())
    }

    /// Every partition that has a folder under the table's.
    pub(super) fn partitions_on_disk(&self, table: &Table) -> Result<Vec<Partition>> {
        let root = &table.files()?.location;
        let mut folders = Vec::from_iter(exists(root)?.then(PathBuf::new));
        for _ in table.partition_columns() {
            for parent in std::mem::take(&mut folders) {
                let failed = |cause| folder_failed(&root.join(&parent), cause);
                for entry in fs::read_dir(root.join(&parent)).map_err(failed)? {
                    let folder = parent.join(entry.map_err(failed)?.file_name());
                    let is_partition = self.partition_in(table, &folder).is_some();
                    folders.extend((is_partition && root.join(&folder).is_dir()).then_some(folder));
                }
            }
        }
        let found: Vec<_> = folders.iter().filter_map(|it| self.partition_in(table, it)).collect();
        self.typed_values(table, &found).map(|_| found)
    }

    pub(super) fn change_partitions(
        &self,
        records: &Records,
        table: &Table,
        change: PartitionChange,
    ) -> Result<()> {
        let (name, mut known) = (&table.name, records.partitions(&table.name)?);
        let select =
            |known: &[Partition], selector: &Selector| self.matching(table, known.into(), selector);
        let only =
            |selector| select(&known, selector)?.pop().ok_or_else(|| not_found(table, selector));
        let mut folders = FolderChanges::default();
        let (mut removed, mut added) = (Vec::new(), Vec::new());
        match &change {
            PartitionChange::Add { partitions, if_not_exists } => {
                let mut values: HashSet<_> =
                    self.typed_values(table, &known)?.into_iter().collect();
                for (selector, partition) in partitions {
                    match values.insert(selector.iter().map(|(_, value)| value.clone()).collect()) {
                        true => added.push(partition.clone()),
                        false if *if_not_exists => {}
                        false => return Err(already_exists(table, partition)),
                    }
                }
            }
            PartitionChange::Drop { selectors, if_exists } => {
                let found = self.selected(table, &known, selectors)?;
                if let Some(missed) = found.iter().position(Vec::is_empty).filter(|_| !if_exists) {
                    return Err(not_found(table, &selectors[missed]));
                }
                removed.extend(found.into_iter().flatten().cloned());
                for folder in removed.iter().map(|it| table.partition_location(it)) {
                    if table.owns(&folder) {
                        self.check_deletable(&folder)?;
                        folders.delete(&folder);
                    }
                }
            }
            PartitionChange::Rename { old, new: (selector, new) } => {
                let (old, mut new) = (only(old)?, new.clone());
                if !select(&known, selector)?.is_empty() {
                    return Err(already_exists(table, &new));
                }
                let (from, to) = (table.partition_location(&old), table.partition_location(&new));
                if !table.owns(&from) {
                    new.location = Some(from).filter(|from| *from != to);
                } else if is_in_use(&to) {
                    return Err(location_in_use(name, &to));
                } else {
                    folders.rename(&from, &to);
                }
                (removed, added) = (vec![old], vec![new]);
            }
            PartitionChange::Move(selector, location) => {
                let moved = Partition { location: None, statistics: None, ..only(selector)? };
                let location =
                    Some(location.clone()).filter(|it| *it != table.partition_location(&moved));
                added.push(Partition { location, ..moved });
            }
            PartitionChange::Repair { add, drop } => {
                let values: HashSet<_> = known.iter().map(|it| &it.values).collect();
                added = if *add { self.partitions_on_disk(table)? } else { Vec::new() };
                added.retain(|partition| !values.contains(&partition.values));
                known.retain(|partition| *drop && !table.partition_location(partition).exists());
                removed = known;
            }
            PartitionChange::Truncate(selector) => return self.truncate(records, table, selector),
        }
        records.change_folders(folders)?;
        for partition in &removed {
            records.remove_partition(name, &partition.values)?;
        }
        for partition in &added {
            let folder = table.partition_location(partition);
            if table.owns(&folder) {
                fs::create_dir_all(&folder).map_err(|cause| folder_failed(&folder, cause))?;
            }
            records.put_partition(name, partition)?;
        }
        Ok(())
    }

    /// The partitions stay, with empty folders.
    fn truncate(&self, records: &Records, table: &Table, selector: &Selector) -> Result<()> {
        if !table.is_managed() {
            let message = format!("The external table {} cannot be truncated.", table.name);
            return Err(CANNOT_TRUNCATE_EXTERNAL.error(message).with("tableName", &table.name));
        }
        let partitions = self.matching(table, records.partitions(&table.name)?, selector)?;
        let mut folders: Vec<_> =
            partitions.iter().map(|it| table.partition_location(it)).collect();
        match table.partition_columns().len() {
            0 => folders.push(table.files()?.location.clone()),
            keys if keys == selector.len() && folders.is_empty() => {
                return Err(not_found(table, selector));
            }
            _ => {}
        }
        let mut changes = FolderChanges::default();
        for folder in &folders {
            self.check_deletable(folder)?;
            changes.delete(folder);
        }
        records.change_folders(changes)?;
        for partition in partitions.into_iter().filter(|partition| partition.statistics.is_some()) {
            records.put_partition(&table.name, &Partition { statistics: None, ..partition })?;
        }
        folders
            .iter()
            .try_for_each(|it| fs::create_dir_all(it).map_err(|cause| folder_failed(it, cause)))
    }
}
