//! LOAD DATA: puts files into a Hive table as they are.

use std::fs;
use std::sync::Arc;

use firesteel_io::files::list_inputs;
use firesteel_plan::tables::Insertion;
use firesteel_types::{Condition, Result};

use super::conditions::{analysis, folder_failed};
use crate::Session;
use crate::catalog::model::Table;
use crate::catalog::names::Changed;
use crate::catalog::store::FolderChanges;

const NOT_A_HIVE_TABLE: Condition = analysis("_LEGACY_ERROR_TEMP_1261", "0A000");

impl Session {
    pub(super) fn load(
        self: &Arc<Self>,
        path: &str,
        local: bool,
        insertion: &Insertion,
    ) -> Result<()> {
        let table = self.table_to_change(&insertion.table)?;
        if !table.files()?.is_hive() {
            let message =
                format!("LOAD DATA needs a table in one of Hive's formats, unlike {}.", table.name);
            return Err(NOT_A_HIVE_TABLE.error(message));
        }
        let (selector, new) = self.whole_partition(&table, &insertion.partition, None)?;
        let files = list_inputs(path, false)?;
        self.store().write(|records| {
            let table = Table { statistics: None, ..records.existing_table(&table.name)? };
            let known = self.matching(&table, records.partitions(&table.name)?, &selector)?.pop();
            let partition = known.unwrap_or(new);
            let folder: std::path::PathBuf =
                table.partition_location(&partition).components().collect();
            let (staged, mut changes) =
                (FolderChanges::hidden_beside(&folder), FolderChanges::default());
            records.delete_afterwards(&staged)?;
            let marked =
                fs::create_dir_all(&staged).and_then(|()| fs::write(staged.join("_SUCCESS"), ""));
            marked.map_err(|cause| folder_failed(&folder, cause))?;
            let id = uuid::Uuid::new_v4();
            for (number, file) in files.iter().enumerate() {
                let own_name = file.path.file_name().unwrap_or_default().display();
                let name = format!("load-{id}-{number:05}-{own_name}");
                fs::copy(&file.path, staged.join(&name))
                    .map_err(|cause| folder_failed(&folder, cause))?;
                if !local {
                    changes.delete(&file.path);
                }
                if !insertion.overwrite {
                    changes.rename(&staged.join(&name), &folder.join(&name));
                }
            }
            if insertion.overwrite {
                self.check_deletable(&folder)?;
                records.replace_folder(&folder, &staged, changes)?;
            } else {
                records.change_folders(changes)?;
            }
            if !selector.is_empty() {
                records.put_partition(&table.name, &partition)?;
            }
            records.put_table(&table)
        })?;
        self.changed(Changed::Table(&table.name));
        Ok(())
    }
}
