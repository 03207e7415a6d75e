//! Changes folders together with the records, so that both are old or both are new.
//!
//! How to undo each move is committed first. The transaction that changes the records then drops
//! those intents, and leaves the ones that delete what is no longer wanted. Whatever intents remain,
//! after a success, a failure or a killed process, are settled in the same way.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use firesteel_io::exchange;
use firesteel_io::files::exists;
use firesteel_types::Result;
use rusqlite::params;

use super::{Records, failed};

#[derive(Default)]
pub struct FolderChanges {
    /// In order. Each leads to nothing, or to an empty folder.
    moves: Vec<(PathBuf, PathBuf)>,
    /// Hidden folders to delete at the end, whatever the outcome.
    scratch: Vec<PathBuf>,
}

impl FolderChanges {
    /// A name beside `path` that nothing has and that readers pass over.
    pub fn hidden_beside(path: &Path) -> PathBuf {
        path.with_file_name(format!(".table-{}", uuid::Uuid::new_v4()))
    }

    /// Does nothing if nothing is there.
    pub fn rename(&mut self, from: &Path, to: &Path) {
        self.moves.extend(inode(from).map(|_| (from.into(), to.into())));
    }

    /// Of a link, only the link is deleted.
    pub fn delete(&mut self, path: &Path) {
        let hidden = Self::hidden_beside(path);
        self.rename(path, &hidden);
        self.scratch.push(hidden);
    }
}

/// Whether anything but an empty folder is there.
pub fn is_in_use(path: &Path) -> bool {
    fs::read_dir(path).map_or_else(|_| inode(path).is_some(), |mut all| all.next().is_some())
}

fn inode(path: &Path) -> Option<i64> {
    fs::symlink_metadata(path).ok().map(|metadata| metadata.ino() as i64)
}

fn rename(from: &Path, to: &Path) -> Result<()> {
    let moved = to.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::rename(from, to));
    moved.map_err(|cause| {
        failed(format!("{} cannot be moved to {}: {cause}", from.display(), to.display()))
    })
}

/// These come before any record is changed, since they commit what is written by then.
impl Records<'_> {
    /// Makes what was written so far take effect, whatever becomes of the rest of this turn.
    pub fn checkpoint(&self) -> Result<()> {
        self.run("COMMIT; BEGIN IMMEDIATE")
    }

    /// Has a hidden folder deleted at the end of this turn, whatever the outcome.
    pub fn delete_afterwards(&self, path: &Path) -> Result<()> {
        self.intend(path, None, None).and_then(|()| self.checkpoint())
    }

    /// Makes changes that last only if this turn succeeds.
    pub fn change_folders(&self, changes: FolderChanges) -> Result<()> {
        if !changes.moves.is_empty() {
            changes.scratch.iter().try_for_each(|path| self.intend(path, None, None))?;
            changes.moves.iter().try_for_each(|(from, to)| self.intend(to, Some(from), None))?;
            self.checkpoint()?;
        }
        // An earlier move may have taken a folder along.
        let mut moves = changes.moves.iter().filter(|(from, _)| inode(from).is_some());
        moves.try_for_each(|(from, to)| rename(from, to))?;
        self.run("DELETE FROM intents WHERE origin IS NOT NULL")
    }

    /// Also puts `staged`, which is not empty and is to be deleted afterwards, in the place of
    /// `path`. Where the system can exchange them, no reader finds the folder missing.
    pub fn replace_folder(
        &self,
        path: &Path,
        staged: &Path,
        mut changes: FolderChanges,
    ) -> Result<()> {
        if is_in_use(path) {
            self.intend(path, Some(staged), inode(staged))?;
            self.checkpoint()?;
            if exchange(staged, path).is_ok() {
                return self.change_folders(changes);
            }
            changes.delete(path);
        }
        changes.rename(staged, path);
        self.change_folders(changes)
    }

    fn intend(&self, path: &Path, origin: Option<&Path>, inode: Option<i64>) -> Result<()> {
        let values = params![self.stored_path(path), origin.map(|it| self.stored_path(it)), inode];
        self.change("INSERT INTO intents (path, origin, inode) VALUES (?, ?, ?)", values).map(drop)
    }

    /// Each step is harmless to repeat, until the next one is taken.
    pub(super) fn settle(&self) -> Result<()> {
        let query = "SELECT id, path, origin, inode FROM intents ORDER BY id DESC";
        let intents: Vec<(i64, String, Option<String>, Option<i64>)> =
            self.select(query, [], |row| Ok(row.try_into()?))?;
        for (id, path, origin, exchanged) in &intents {
            let (folder, origin) = (self.path_of(path), origin.as_ref().map(|it| self.path_of(it)));
            let Some(origin) = origin else { continue };
            match (inode(&folder), exchanged) {
                (now, Some(_)) if now == *exchanged && inode(&origin).is_some() => {
                    exchange(&folder, &origin).map_err(failed)?;
                }
                (None, _) | (_, Some(_)) => {}
                _ if !is_in_use(&origin) => rename(&folder, &origin)?,
                // Something else has taken its place since, so both are kept.
                _ => drop(
                    self.change("DELETE FROM intents WHERE path = ? AND origin IS NULL", [path])?,
                ),
            }
            self.change("DELETE FROM intents WHERE id = ?", [id])?;
        }
        if !intents.is_empty() {
            for path in
                self.select("SELECT path FROM intents", [], |row| Ok(row.get::<_, String>(0)?))?
            {
                // What cannot be deleted is hidden, and stands in nothing's way.
                let path = self.path_of(path);
                let _ = fs::remove_dir_all(&path).or_else(|_| fs::remove_file(&path));
            }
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
        // One that cannot be looked at is kept.
        for folder in folders.iter().filter(|it| matches!(exists(&self.path_of(it)), Ok(false))) {
            self.change("DELETE FROM partitions WHERE awaits = ?", [folder])?;
        }
        self.run("UPDATE partitions SET awaits = NULL WHERE awaits IS NOT NULL")?;
        transaction.commit().map_err(failed)
    }
}
