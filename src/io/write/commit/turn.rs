//! Makes commits to a folder, and listings of it, take turns across processes.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use super::intent;

/// Locks on folders, held until this is dropped. Whoever gets a turn finds no commit half done.
pub(crate) struct Turn {
    locks: [Option<File>; 2],
}

/// Closing is not enough, since a child that was forked meanwhile has the files open too.
impl Drop for Turn {
    fn drop(&mut self) {
        self.locks.iter().flatten().for_each(|folder| drop(folder.unlock()));
    }
}

impl Turn {
    pub(super) fn to_write(target: &Path) -> io::Result<Self> {
        // The target may be a partition of a table that is being committed to as a whole.
        let parent = target.parent().and_then(|parent| lock(parent, File::lock_shared));
        let turn = Self { locks: [parent, lock(target, File::lock)] };
        if intent::is_pending(target) {
            intent::carry_out(target)?;
        }
        Ok(turn)
    }

    pub fn to_list(folder: &Path) -> io::Result<Self> {
        loop {
            let shared = lock(folder, File::lock_shared);
            if !intent::is_pending(folder) {
                return Ok(Self { locks: [shared, None] });
            }
            drop(shared);
            Self::to_write(&fs::canonicalize(folder)?)?;
        }
    }
}

/// Some network file systems have no locks, and there nothing takes turns.
fn lock(path: &Path, acquire: fn(&File) -> io::Result<()>) -> Option<File> {
    loop {
        let file = File::open(path).ok()?;
        match acquire(&file) {
            Err(cause) if cause.kind() == io::ErrorKind::Interrupted => continue,
            acquired => acquired.ok()?,
        }
        // An exchange may have put another folder there during the wait.
        let (held, named) = (file.metadata().ok()?, fs::metadata(path).ok()?);
        if (held.dev(), held.ino()) == (named.dev(), named.ino()) {
            return Some(file);
        }
    }
}
