//! CREATE TABLE, empty or from a query.

use std::fs;
use std::sync::Arc;

use firesteel_io::SaveMode;
use firesteel_plan::metadata::{self, CURRENT_DEFAULT, EXISTS_DEFAULT};
use firesteel_plan::tables::{Bucketing, TableDefinition};
use firesteel_plan::unresolved::{Name, Relation, Syntax};
use firesteel_types::{Condition, Result};

use super::conditions::{analysis, folder_failed, location_in_use};
use crate::catalog::Bindings;
use crate::catalog::model::{Storage, Table, TableKind};
use crate::catalog::names::{Changed, table_exists};
use crate::catalog::store::{Records, is_in_use};
use crate::{Frame, Session};

const LOCATION_NOT_EMPTY: Condition = analysis("_LEGACY_ERROR_TEMP_1000", "42710");

impl Records<'_> {
    /// Whether `mode` lets `table` be made. It never takes over files that it is not told to.
    fn admits(&self, table: &Table, mode: SaveMode, writes: bool) -> Result<bool> {
        self.existing_database(&table.name.database)?;
        let (old, location) = (self.table(&table.name)?, &table.files()?.location);
        let owned = match (&old, mode) {
            (None, _) => None,
            (Some(_), SaveMode::Ignore) => return Ok(false),
            (Some(old), SaveMode::Overwrite) => old.storage().filter(|_| old.is_managed()),
            (Some(_), _) => return Err(table_exists(&table.name)),
        };
        let is_free = !is_in_use(location) || owned.is_some_and(|old| old.location == *location);
        match table.kind {
            TableKind::Managed(_) if !is_free => Err(location_in_use(&table.name, location)),
            TableKind::External(_) if !is_free && writes && mode != SaveMode::Overwrite => {
                let path = location.display();
                let message = format!("A query cannot make a table in {path}, which holds files.");
                Err(LOCATION_NOT_EMPTY.error(message))
            }
            _ => Ok(true),
        }
    }
}

impl Session {
    /// A table without rows, or over files that exist.
    pub(super) fn create_table(
        self: &Arc<Self>,
        definition: TableDefinition,
        mode: SaveMode,
    ) -> Result<()> {
        if mode == SaveMode::Ignore && self.find_table(&definition.name)?.is_some() {
            return Ok(());
        }
        let table = self.define(definition)?;
        self.store().write(|records| {
            if !records.admits(&table, mode, false)? {
                return Ok(());
            }
            if let TableKind::Managed(Storage { location, .. }) = &table.kind {
                fs::create_dir_all(location).map_err(|cause| folder_failed(location, cause))?;
            }
            records.put_table(&table)
        })
    }

    /// `definition` with the columns and the layout of `source`, and its format unless it has one.
    pub(super) fn like(
        self: &Arc<Self>,
        mut definition: TableDefinition,
        source: &[Name],
    ) -> Result<TableDefinition> {
        if self.view(source).is_some() {
            let view = Relation::Table { name: source.into(), origin: None };
            definition.columns = self.analyze(view, &Bindings::default())?.schema().to_vec();
            return Ok(definition);
        }
        let source = self.stored_table(source)?;
        definition.columns = source.schema.to_vec();
        let Some(storage) = source.storage() else { return Ok(definition) };
        if definition.provider.is_none() && definition.stored_as.is_none() {
            definition.provider = Some(storage.provider.clone());
            definition.stored_as = storage.stored_as.clone();
            definition.options = storage.options.clone();
        }
        let names =
            |names: &[String]| names.iter().map(|name| Name::from(&**name)).collect::<Vec<_>>();
        let keys = names(&storage.partition_columns).into_iter();
        definition.partitioning = keys.map(|key| Syntax::Name(vec![key]).into()).collect();
        definition.buckets = storage.buckets.as_ref().map(|own| Bucketing {
            count: own.count.into(),
            columns: names(&own.columns),
            sort_columns: names(&own.sort_columns),
        });
        Ok(definition)
    }
}

impl Frame {
    /// Makes a table of these rows. Its files and its record appear together, or neither does.
    pub(super) fn create_table(
        &self,
        mut definition: TableDefinition,
        mode: SaveMode,
    ) -> Result<()> {
        let session = self.session();
        definition.columns = self.resolved()?.schema().to_vec();
        for column in &mut definition.columns {
            metadata::set(column, CURRENT_DEFAULT, None);
            metadata::set(column, EXISTS_DEFAULT, None);
        }
        let table = session.define(definition)?;
        if !session.store().read(|records| records.admits(&table, mode, true))? {
            return Ok(());
        }
        let storage = table.files()?;
        // A link goes on pointing at the data.
        let folder = storage.location.canonicalize().unwrap_or_else(|_| storage.location.clone());
        session.check_deletable(&folder)?;
        let staged = folder
            .with_file_name(format!(".new-{}", folder.file_name().unwrap_or_default().display()));
        let mut destination = storage.destination(&staged, true)?;
        destination.options.insert("partitionoverwritemode".into(), "static".into());
        let Some(write) = self.stage(destination)? else { return Ok(()) };
        session.store().write(|records| {
            if !records.admits(&table, mode, true)? {
                return Ok(());
            }
            let old = records.table(&table.name)?.filter(|old| {
                let real = |own: &Storage| own.location.canonicalize().ok();
                old.storage()
                    .and_then(real)
                    .is_some_and(|old| !folder.starts_with(&old) && !old.starts_with(&folder))
            });
            let changes = session.deletion_of(old.as_slice())?;
            records.delete_afterwards(&staged)?;
            if let Ok(old) =
                fs::read_dir(&folder).and(fs::metadata(&folder)).map(|old| old.permissions())
            {
                // Over a folder, a commit keeps its permissions and waits for the disk.
                let made =
                    fs::create_dir_all(&staged).and_then(|()| fs::set_permissions(&staged, old));
                made.map_err(|cause| folder_failed(&folder, cause))?;
            }
            let written = write.commit()?;
            records.replace_folder(&folder, &staged, changes)?;
            records.remove_table(&table.name)?;
            records.put_table(&table)?;
            let partitions =
                written.iter().filter_map(|folder| session.partition_in(&table, folder));
            partitions
                .into_iter()
                .try_for_each(|partition| records.put_partition(&table.name, &partition))
        })?;
        session.changed(Changed::Gone(&table.name));
        session.refresh_path(&storage.location.to_string_lossy())
    }
}
