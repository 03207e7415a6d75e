//! Adds rows to a table, or replaces some or all of them, and keeps its partitions in step.

use std::collections::HashMap;
use std::path::Path;

use firesteel_io::Write;
use firesteel_plan::Options;
use firesteel_plan::unresolved::Relation;
use firesteel_types::{Error, Result, Value};

use crate::catalog::assignment::columns_of;
use crate::catalog::model::{Partition, Storage, Table};
use crate::catalog::names::Changed;
use crate::catalog::scan::table_changed;
use crate::catalog::store::Records;
use crate::{Buckets, Destination, Frame, Session};

impl Storage {
    /// A write to `folder` in this format and layout.
    pub(super) fn destination(&self, folder: &Path, overwrite: bool) -> Result<Destination> {
        let (format, options) = self.format()?;
        Ok(Destination {
            format: Some(format),
            path: Some(folder.to_string_lossy().into()),
            mode: if overwrite { "overwrite" } else { "append" }.into(),
            partition_by: self.partition_columns.clone(),
            static_partition: Vec::new(),
            buckets: self.buckets.clone().map(|own| Buckets {
                count: own.count as i32,
                columns: own.columns,
                sort_by: own.sort_columns,
            }),
            options,
        })
    }
}

/// One INSERT, whose rows have the table's columns.
pub struct TableWrite {
    pub table: Table,
    pub rows: Frame,
    /// The values of the first partition columns, in the partitions that an overwrite replaces.
    pub fixed: Vec<Value>,
    pub overwrite: bool,
    pub if_not_exists: bool,
    pub options: Options,
}

impl TableWrite {
    pub fn run(&self) -> Result<()> {
        let (session, table) = (self.rows.session(), &self.table);
        let is_whole =
            !self.fixed.is_empty() && self.fixed.len() == table.partition_columns().len();
        let known = if is_whole { self.covered(session.partitions(table)?)? } else { Vec::new() };
        if self.if_not_exists && !known.is_empty() {
            return Ok(());
        }
        let elsewhere = known.into_iter().find_map(|partition| partition.location);
        let folder = elsewhere.as_ref().unwrap_or(&table.files()?.location);
        if self.overwrite {
            session.check_deletable(folder)?;
        }
        let mut destination = table.files()?.destination(folder, self.overwrite)?;
        destination.options.extend(self.options.clone());
        let staged = if elsewhere.is_some() {
            destination.partition_by.clear();
            let items =
                columns_of(&self.rows.analyzed()).take(table.data_columns().len()).collect();
            self.rows.then(|input| Relation::Project { input, items })?.stage(destination)?
        } else {
            destination.static_partition = self.fixed.clone();
            self.rows.stage(destination)?
        };
        let Some(write) = staged else { return Ok(()) };
        let outcome = session.store().write(|records| {
            let mut current = records.existing_table(&table.name)?;
            if (current.created, &current.files()?.location)
                != (table.created, &table.files()?.location)
            {
                return Err(table_changed(&table.name));
            }
            // Once the files are committed, nothing should be left that can fail.
            if current.statistics.take().is_some() {
                records.put_table(&current).and_then(|()| records.checkpoint())?;
            }
            let replaced = match elsewhere.is_none() && !table.partition_columns().is_empty() {
                true => self.announce(session, records, &write)?,
                false => Vec::new(),
            };
            write.commit()?;
            for partition in replaced.iter().filter(|it| table.partition_location(it).exists()) {
                records.remove_partition(&table.name, &partition.values)?;
            }
            Ok(())
        });
        session.changed(Changed::Table(&table.name));
        session.refresh_path(&folder.to_string_lossy()).and(outcome)
    }

    /// Those of `partitions` that start with the fixed values.
    fn covered(&self, partitions: Vec<Partition>) -> Result<Vec<Partition>> {
        let fixed: Vec<_> = self.fixed.iter().cloned().enumerate().collect();
        self.rows.session().matching(&self.table, partitions, &fixed)
    }

    /// Lets the commit of the files decide which partitions there are: those that come or go last
    /// only if their folders do. Gives those that go.
    fn announce(
        &self,
        session: &Session,
        records: &Records,
        write: &Write,
    ) -> Result<Vec<Partition>> {
        let (table, known) = (&self.table, records.partitions(&self.table.name)?);
        let written =
            write.partitions().into_iter().filter_map(|it| session.partition_in(table, &it));
        let mut new: HashMap<_, _> = written.map(|it| (it.values.clone(), it)).collect();
        let mut untouched = Vec::new();
        for partition in known {
            match new.remove(&partition.values) {
                Some(written) if written.location != partition.location => {
                    let name = table.partition_name(&partition.values);
                    return Err(Error::not_implemented(format!(
                        "Writing to the partition {name}, which has a location of its own, \
                         without naming it in a PARTITION clause,"
                    )));
                }
                Some(_) => {}
                None => untouched.push(partition),
            }
        }
        let replaces_all = self.overwrite && !write.is_dynamic();
        let replaced = if replaces_all { self.covered(untouched)? } else { Vec::new() };
        new.values().try_for_each(|partition| records.put_partition(&table.name, partition))?;
        new.values().chain(&replaced).try_for_each(|it| records.await_partition(table, it))?;
        records.checkpoint().map(|()| replaced)
    }
}
