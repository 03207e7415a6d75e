//! Changes folders together with the records, so that both are old or both are new.
//!
//! How to undo each move is committed first. The transaction that changes the records then trades
//! those intents for ones that delete what is no longer wanted. Whatever intents are left, by a
//! success, a failure or a killed process, are settled in the same way.

use std::fs;
use std::path::{Path, PathBuf};

use firesteel_types::Result;
use rusqlite::params;

use super::{Records, failed};

#[derive(Default)]
pub struct FolderChanges {
    /// In order. Nothing is where each leads.
    moves: Vec<(PathBuf, PathBuf)>,
    /// Hidden folders to delete at the end, whatever the outcome.
    scratch: Vec<PathBuf>,
}

impl FolderChanges {
    /// A name beside `path` that nothing has and that readers pass over.
    pub fn hidden_beside(path: &Path) -> PathBuf {
        path.with_file_name(format!(".table-{}", uuid::Uuid::new_v4()))
    }

    pub fn rename(&mut self, from: &Path, to: &Path) {
        self.moves.push((from.into(), to.into()));
    }

    /// Of a link, only the link is deleted.
    pub fn delete(&mut self, path: &Path) {
        if is_there(path) {
            let hidden = Self::hidden_beside(path);
            self.rename(path, &hidden);
            self.scratch.push(hidden);
        }
    }

    /// Puts a hidden folder in the place of whatever is at `path`.
    pub fn replace(&mut self, path: &Path, staged: &Path) {
        self.delete(path);
        self.rename(staged, path);
        self.scratch.push(staged.into());
    }
}

fn is_there(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok()
}

fn rename(from: &Path, to: &Path) -> Result<()> {
    let moved = to.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::rename(from, to));
    moved.map_err(|cause| {
        failed(format!("{} cannot be moved to {}: {cause}", from.display(), to.display()))
    })
}

impl Records<'_> {
    /// Makes what was written so far take effect, whatever becomes of the rest of this turn.
    pub fn checkpoint(&self) -> Result<()> {
        self.run("COMMIT; BEGIN IMMEDIATE")
    }

    /// Makes changes that last only if this turn succeeds. Call it before any record is changed.
    pub fn change_folders(&self, changes: FolderChanges) -> Result<()> {
        if changes.moves.is_empty() {
            return Ok(());
        }
        let deletions = changes.scratch.iter().map(|path| (path, None));
        let returns = changes.moves.iter().map(|(from, to)| (to, Some(self.stored_path(from))));
        for (path, origin) in deletions.chain(returns) {
            let statement = "INSERT INTO intents (path, origin) VALUES (?, ?)";
            self.change(statement, params![self.stored_path(path), origin])?;
        }
        self.checkpoint()?;
        changes.moves.iter().try_for_each(|(from, to)| rename(from, to))?;
        self.run("DELETE FROM intents WHERE origin IS NOT NULL")
    }

    /// Each step is harmless to repeat, until the next one is taken.
    pub(super) fn settle(&self) -> Result<()> {
        let query = "SELECT id, path, origin FROM intents ORDER BY id DESC";
        let intents: Vec<(i64, String, Option<String>)> =
            self.select(query, [], |row| Ok(row.try_into()?))?;
        for (id, path, origin) in &intents {
            let path = self.path_of(path);
            let Some(origin) = origin.as_ref().map(|origin| self.path_of(origin)) else {
                // What cannot be deleted is hidden, and stands in nothing's way.
                let _ = fs::remove_dir_all(&path).or_else(|_| fs::remove_file(&path));
                continue;
            };
            if is_there(&path) && !is_there(&origin) {
                rename(&path, &origin)?;
            }
            self.change("DELETE FROM intents WHERE id = ?", [id])?;
        }
        if !intents.is_empty() {
            self.run("DELETE FROM intents")?;
        }
        self.settle_partitions()
    }

    fn settle_partitions(&self) -> Result<()> {
        let query = "SELECT awaits FROM partitions WHERE awaits IS NOT NULL";
        let folders: Vec<String> = self.select(query, [], |row| Ok(row.get(0)?))?;
        if folders.is_empty() {
            return Ok(());
        }
        let transaction = self.connection.unchecked_transaction().map_err(failed)?;
        for folder in folders.iter().filter(|folder| !is_there(&self.path_of(folder))) {
            self.change("DELETE FROM partitions WHERE awaits = ?", [folder])?;
        }
        self.run("UPDATE partitions SET awaits = NULL WHERE awaits IS NOT NULL")?;
        transaction.commit().map_err(failed)
    }
}
