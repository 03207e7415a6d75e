//! `persist` and `checkpoint`, and a session's part in keeping cached rows fresh.

use std::path::PathBuf;
use std::sync::Arc;

use firesteel_plan::logical::{LogicalPlan, Operator, PlanRef};
use firesteel_plan::unresolved::{Analyzed, Derivation, Relation};
use firesteel_plan::{FileSource, Source};
use firesteel_planner::map_children;
use firesteel_rdd::{Retention, StorageLevel};
use firesteel_types::{Error, Result};

use super::files_of;
use super::rows::{Home, Rows};
use super::substitution::Rewritten;
use crate::{Frame, Session};

impl Frame {
    /// Has the first query that needs these rows keep them, at `level` or the session's default.
    pub fn persist(&self, level: Option<StorageLevel>) -> Result<()> {
        let level = level.map_or_else(|| self.session().default_storage_level(), Ok)?;
        self.session().application.cache.add(&self.resolved()?.analyzed().plan, level, None);
        Ok(())
    }

    pub fn unpersist(&self) {
        self.session().application.cache.remove(&self.analyzed().plan);
    }

    pub fn storage_level(&self) -> Option<StorageLevel> {
        self.session().application.cache.level(&self.analyzed().plan)
    }

    /// The same rows under a plan that starts afresh: in files of `folder`, or in the block store.
    pub fn checkpoint(&self, folder: Option<PathBuf>, level: Option<StorageLevel>) -> Result<Self> {
        // The rows cannot be computed again, so every level falls back on the disk.
        let is_on_disk = level.is_some_and(|level| !level.memory);
        let retention = if is_on_disk { Retention::Disk } else { Retention::MemoryThenDisk };
        let home = folder.map_or(Home::Store(retention), Home::Folder);
        let (job, store) = (self.job()?, self.session().application.blocks()?);
        let rows = Rows::compute(&job, &store, &home)?;
        let source = rows.and_then(|rows| rows.source("checkpoint".into()));
        let source = source.ok_or_else(|| Error::internal("A checkpoint lost its rows."))?;
        let original = self.analyzed();
        let plan = super::substitution::scan(Arc::new(Source::Cached(source)), &original.plan);
        // A label that points at a self-join's side would keep the whole old plan alive.
        let labels = original.labels.iter().cloned().map(|mut label| {
            label.copy_of = None;
            label
        });
        let analyzed = Analyzed::derived(plan, labels.collect(), Derivation::Opaque, Vec::new());
        let analyzed = Arc::new(analyzed);
        Ok(Self::new(self.session().clone(), Relation::Analyzed(analyzed.clone()), analyzed))
    }
}

impl Session {
    pub fn clear_cache(&self) {
        self.application.cache.clear();
    }

    /// Has what is cached of the files in `path` computed again.
    pub fn refresh_path(&self, path: &str) -> Result<()> {
        self.application.cache.renew_path(path)
    }

    pub(crate) fn default_storage_level(&self) -> Result<StorageLevel> {
        let name = self.configuration().get("spark.sql.defaultCacheStorageLevel")?;
        crate::keywords::storage_level(&name)
    }

    /// `plan` with the files that its paths hold now. Each query lists those of tables anyway.
    pub(super) fn list_again(&self, plan: &PlanRef, done: &mut Rewritten) -> Result<PlanRef> {
        if let Some((_, known)) = done.get(&Arc::as_ptr(plan)) {
            return Ok(known.clone());
        }
        let listed = match (files_of(plan), &plan.operator) {
            (Some(files), Operator::Scan { columns, .. }) if files.provenance.table.is_none() => {
                let (source, columns) =
                    (Arc::new(Source::Files(self.open_again(files)?)), columns.clone());
                LogicalPlan::new(
                    Operator::Scan { source, columns },
                    Vec::new(),
                    plan.output.clone(),
                )
            }
            _ => map_children(plan, &mut |child| self.list_again(child, done))?,
        };
        done.insert(Arc::as_ptr(plan), (plan.clone(), listed.clone()));
        Ok(listed)
    }

    pub(crate) fn open_again(&self, source: &FileSource) -> Result<FileSource> {
        let paths = source.provenance.paths.iter().map(|path| path.to_string_lossy().into_owned());
        let (schema, options) = (Some(source.schema.clone()), source.options.clone());
        let now = self.open(source.format, &Vec::from_iter(paths), schema, options)?;
        if now.schema != source.schema {
            let what = "Renewing a cached query whose files have gained other partition columns";
            return Err(Error::not_implemented(what));
        }
        Ok(now)
    }
}
