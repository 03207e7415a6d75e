//! Publishes a staged folder, all or nothing.
//!
//! Files are written to a hidden folder beside the target. One rename then makes it the target, or
//! one exchange swaps it with the old target. To append, the old files are first hard-linked into
//! the staged folder. Commits in one parent folder take turns, by a lock on that folder.
//!
//! Where the system has no exchange, the old target is renamed aside first. That folder is the
//! record of intent: the next read or write that finds it, and no target, puts it back.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use firesteel_types::Result;

use crate::conditions::{path_already_exists, unwritable};

/// What becomes of the data that the target holds when the commit happens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Existing {
    Refuse,
    Replace,
    /// Replace only the partition folders that are written, which lie this deep.
    ReplacePartitions(usize),
    Keep,
}

/// A folder that is removed, with whatever it then holds, when this is dropped.
pub(super) struct Staging {
    pub folder: PathBuf,
    pub target: PathBuf,
}

impl Staging {
    pub fn create(target: PathBuf, id: &str) -> Result<Self> {
        // A link goes on pointing at the data, so it is the folder behind it that is replaced.
        let target = fs::canonicalize(&target).unwrap_or(target);
        let parent = target.parent().ok_or_else(|| unwritable(&target, "it is the root folder"))?;
        let folder = parent.join(format!(".staging-{id}"));
        fs::create_dir_all(&folder).map_err(|cause| unwritable(&target, cause))?;
        Ok(Self { folder, target })
    }

    pub fn mark_success(&self) -> Result<()> {
        fs::write(self.folder.join("_SUCCESS"), "").map_err(|cause| unwritable(&self.target, cause))
    }

    pub fn publish(self, existing: Existing) -> Result<()> {
        let _turn = lock_parent(&self.target);
        let Self { folder, target } = &self;
        let published = match (fs::symlink_metadata(target), existing) {
            (Err(_), _) => fs::rename(folder, target),
            (Ok(_), Existing::Refuse) => return Err(path_already_exists(target)),
            (Ok(old), _) => {
                let kept = match existing {
                    Existing::Keep => link_missing(target, folder, None),
                    Existing::ReplacePartitions(depth) => link_missing(target, folder, Some(depth)),
                    _ if old.is_dir() => fs::set_permissions(folder, old.permissions()),
                    _ => Ok(()),
                };
                kept.and_then(|()| exchange(folder, target))
            }
        };
        published.map_err(|cause| unwritable(target, cause))
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        remove(&self.folder);
    }
}

/// Puts back data that a commit had moved aside when its process died.
pub(crate) fn finish_interrupted_commit(target: &Path) -> Result<()> {
    let aside = aside(target);
    if !aside.exists() {
        return Ok(());
    }
    let _turn = lock_parent(target);
    if target.exists() {
        remove(&aside);
        return Ok(());
    }
    fs::rename(&aside, target).map_err(|cause| unwritable(target, cause))
}

/// What cannot be removed is hidden from readers, and does no harm.
fn remove(path: &Path) {
    let _ = fs::remove_dir_all(path).or_else(|_| fs::remove_file(path));
}

/// Some network file systems have no locks, and there commits do not take turns.
fn lock_parent(target: &Path) -> Option<File> {
    let parent = File::open(target.parent()?).ok()?;
    parent.lock().ok().map(|()| parent)
}

fn aside(target: &Path) -> PathBuf {
    let mut name = OsString::from(".replaced-");
    name.push(target.file_name().unwrap_or_default());
    target.with_file_name(name)
}

/// Gives `new` all that `old` has and it lacks. Folders `replaced` levels down are not merged.
fn link_missing(old: &Path, new: &Path, replaced: Option<usize>) -> io::Result<()> {
    for entry in fs::read_dir(old)? {
        let entry = entry?;
        let (from, to) = (entry.path(), new.join(entry.file_name()));
        match (entry.file_type()?.is_dir(), to.try_exists()?) {
            (true, true) if replaced == Some(1) => {}
            (true, true) => link_missing(&from, &to, replaced.map(|depth| depth - 1))?,
            (true, false) => fs::create_dir(&to).and_then(|()| link_missing(&from, &to, None))?,
            (false, true) if to.is_dir() => {
                return Err(io::Error::other(format!("{} is not a folder", from.display())));
            }
            (false, true) => {}
            (false, false) => {
                fs::hard_link(&from, &to).or_else(|_| fs::copy(&from, &to).map(drop))?;
            }
        }
    }
    fs::set_permissions(new, fs::metadata(old)?.permissions())
}

fn exchange(staged: &Path, target: &Path) -> io::Result<()> {
    #[cfg(any(target_os = "linux", target_vendor = "apple"))]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        use rustix::io::Errno;
        match renameat_with(CWD, staged, CWD, target, RenameFlags::EXCHANGE) {
            Err(Errno::INVAL | Errno::NOSYS | Errno::NOTSUP) => {}
            done => return Ok(done?),
        }
    }
    replace_in_two_steps(staged, target)
}

fn replace_in_two_steps(staged: &Path, target: &Path) -> io::Result<()> {
    let aside = aside(target);
    fs::rename(target, &aside)?;
    if let Err(cause) = fs::rename(staged, target) {
        fs::rename(&aside, target)?;
        return Err(cause);
    }
    remove(&aside);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folder_with(path: &Path, file: &str) -> PathBuf {
        fs::create_dir(path).unwrap();
        fs::write(path.join(file), "").unwrap();
        path.to_owned()
    }

    #[test]
    fn without_an_exchange_the_target_is_replaced_or_left_whole() {
        let root = tempfile::tempdir().unwrap();
        let target = folder_with(&root.path().join("table"), "old");
        assert!(replace_in_two_steps(&root.path().join("missing"), &target).is_err());
        assert!(target.join("old").exists());
        replace_in_two_steps(&folder_with(&root.path().join("staged"), "new"), &target).unwrap();
        assert!(target.join("new").exists() && !target.join("old").exists());
        assert_eq!(fs::read_dir(root.path()).unwrap().count(), 1);
    }

    #[test]
    fn data_that_a_dead_process_moved_aside_comes_back() {
        let root = tempfile::tempdir().unwrap();
        let target = root.path().join("table");
        folder_with(&aside(&target), "old");
        finish_interrupted_commit(&target).unwrap();
        assert!(target.join("old").exists());
    }
}
