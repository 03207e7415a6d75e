//! Statements on files that are no table: CREATE TEMPORARY VIEW ... USING, and INSERT into such a
//! view or into a folder.

use std::sync::Arc;

use firesteel_plan::logical::Operator;
use firesteel_plan::tables::TableDefinition;
use firesteel_plan::unresolved::Name;
use firesteel_plan::{FileSource, Source};
use firesteel_planner::analyzer::Catalog;
use firesteel_types::{DataType, Result};

use super::write::TableWrite;
use crate::catalog::model::{Storage, Table, TableKind};
use crate::catalog::names::table_not_found;
use crate::catalog::{Bindings, Lookup, View, quoted, view_name};
use crate::{Frame, Session};

impl Session {
    pub(super) fn create_file_view(
        self: &Arc<Self>,
        definition: TableDefinition,
        replace: bool,
    ) -> Result<()> {
        let name = &definition.name;
        let (scope, name) = view_name(name).ok_or_else(|| table_not_found(quoted(name)))?;
        let (format, options) = self.storage_at(Default::default(), &definition)?.format()?;
        let columns = Some(definition.columns).filter(|columns| !columns.is_empty());
        let schema = columns.map(|columns| DataType::Struct(columns.into()));
        let rows =
            self.read(Some(&format), Vec::from_iter(definition.location), schema, options)?;
        self.add_view(scope, name, View::Frame(rows.analyzed()), replace)
    }

    /// A temporary view of nothing but one path's files, or ``parquet.`path` ``, as a table.
    pub(super) fn file_view(&self, name: &[Name]) -> Result<Option<(Table, FileSource)>> {
        let view = match (self.view(name).as_deref(), name) {
            (Some(View::Frame(view)), _) => Some(view.clone()),
            (None, [_, _]) if self.find_table(name)?.is_none() => {
                Lookup::new(self, &Bindings::default()).table(name).ok().flatten()
            }
            _ => None,
        };
        if let Some(view) = view
            && let Operator::Scan { source, .. } = &view.plan.operator
            && let Source::Files(files) = &**source
            && let ([location], None) = (&files.provenance.paths[..], &files.provenance.table)
        {
            let keys = &files.schema[files.schema.len() - files.partition_columns..];
            let storage = Storage {
                provider: firesteel_io::format_name(files.format).into(),
                location: location.clone(),
                options: files.options.clone(),
                partition_columns: keys.iter().map(|key| key.name.to_string()).collect(),
                ..Storage::default()
            };
            let table = Table::new(
                self.object_name(name)?,
                TableKind::External(storage),
                files.schema.clone(),
            );
            return Ok(Some((table, files.clone())));
        }
        Ok(None)
    }

    pub(super) fn write_view(
        self: &Arc<Self>,
        name: &[Name],
        write: &TableWrite,
        files: &FileSource,
    ) -> Result<()> {
        let storage = write.table.files()?;
        let mut destination = storage.destination(&storage.location, write.overwrite)?;
        destination.static_partition = write.fixed.clone();
        destination.options.extend(write.options.clone());
        if write.overwrite {
            self.check_deletable(&storage.location)?;
        }
        write.rows.write(destination)?;
        let view = View::Frame(self.scan(Source::Files(self.open_again(files)?)).analyzed());
        view_name(name).map_or(Ok(()), |(scope, name)| self.add_view(scope, name, view, true))
    }
}

impl Frame {
    pub(super) fn write_directory(&self, directory: &TableDefinition) -> Result<()> {
        let folder =
            firesteel_io::files::local_path(directory.location.as_deref().unwrap_or_default())?;
        self.session().check_deletable(&folder)?;
        let destination =
            self.session().storage_at(folder.clone(), directory)?.destination(&folder, true)?;
        self.write(destination).map(drop)
    }
}
