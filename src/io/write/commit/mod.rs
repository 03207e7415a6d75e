//! Publishes a staged folder, all or nothing.
//!
//! One system call decides each commit, and there are three of them to choose from:
//!
//! - A target that does not exist comes to be by a rename.
//! - One that keeps few of its files, or none, is exchanged with the staged folder, into which those
//!   files are first linked.
//! - Any other gets an intent record, whose cost does not depend on what the target holds.

mod durability;
mod guard;
mod intent;
mod staging;
mod turn;

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use firesteel_types::Result;
use foldhash::HashSet;
pub use guard::check_removable;
pub(crate) use intent::RECORD;
pub(crate) use staging::{Staging, is_staging};
pub(crate) use turn::Turn;

use crate::conditions::{path_already_exists, unwritable};

/// The most files and folders that a commit links, which bounds its time at a few milliseconds.
const MOST_LINKS: usize = 500;

/// What becomes of the data that the target holds when the commit happens.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Existing {
    Refuse,
    Keep,
    Replace,
    /// Replace these folders of the target, and keep the rest.
    ReplaceFolders(Vec<PathBuf>),
}

impl Staging {
    /// Marks the staged folder as complete, and makes its files the target's.
    pub fn publish(self, existing: &Existing) -> Result<()> {
        match self.publish_in_turn(existing) {
            Ok(true) => Ok(()),
            Ok(false) => Err(path_already_exists(&self.target)),
            Err(cause) => Err(unwritable(&self.target, cause)),
        }
    }

    /// False if the target exists and must not.
    fn publish_in_turn(&self, existing: &Existing) -> io::Result<bool> {
        let Self { folder, target, .. } = self;
        fs::write(folder.join("_SUCCESS"), "")?;
        self.check_whole()?;
        if !target.exists() {
            match fs::rename(folder, target) {
                // Another writer came first.
                Err(_) if target.exists() => {}
                renamed => return renamed.map(|()| true),
            }
        }
        match existing {
            Existing::Refuse => return Ok(false),
            Existing::Keep => {}
            Existing::Replace | Existing::ReplaceFolders(_) => durability::force_tree(folder)?,
        }
        let _turn = Turn::to_write(target)?;
        self.check_whole()?;
        if !target.is_dir() {
            return match existing {
                Existing::Keep => Err(ErrorKind::NotADirectory.into()),
                _ => exchange(folder, target).map(|()| true),
            };
        }
        let obsolete = obsolete_entries(target, existing)?;
        if self.is_beside() && self.adopt_kept(existing, &obsolete).is_ok() {
            fs::set_permissions(folder, fs::metadata(target)?.permissions())?;
            if exchange(folder, target).is_ok() {
                // The old data goes when this is dropped.
                if !obsolete.is_empty() {
                    durability::force(target.parent().unwrap_or(target))?;
                }
                return Ok(true);
            }
        }
        intent::commit(self, &obsolete).map(|()| true)
    }

    /// Links what the target keeps into the staged folder, or fails if that is not a good way.
    fn adopt_kept(&self, existing: &Existing, obsolete: &[PathBuf]) -> io::Result<()> {
        if *existing == Existing::Replace {
            return Ok(());
        }
        let Self { folder, target, .. } = self;
        // An exchange takes the folder away from under a process that works in it.
        check_removable(target).map_err(io::Error::other)?;
        let kept = kept_entries(target, &obsolete.iter().map(PathBuf::as_path).collect())?;
        for (entry, is_folder) in &kept {
            let (old, new) = (target.join(entry), folder.join(entry));
            if *is_folder {
                fs::create_dir_all(&new)?;
                fs::set_permissions(&new, fs::metadata(old)?.permissions())?;
            } else if entry != Path::new("_SUCCESS") {
                fs::hard_link(old, new)?;
            }
        }
        if obsolete.is_empty() { Ok(()) } else { durability::force_folders(folder) }
    }
}

/// The files and folders that the commit removes, relative to `target`.
fn obsolete_entries(target: &Path, existing: &Existing) -> io::Result<Vec<PathBuf>> {
    match existing {
        Existing::Refuse | Existing::Keep => Ok(Vec::new()),
        Existing::ReplaceFolders(folders) => {
            let is_there = |folder: &&PathBuf| target.join(folder).symlink_metadata().is_ok();
            let checked = |folder: &PathBuf| {
                intent::check_removal(target, &target.join(folder)).map(|()| folder.clone())
            };
            folders.iter().filter(is_there).map(checked).collect()
        }
        Existing::Replace => {
            let names = fs::read_dir(target)?.map(|entry| Ok(entry?.file_name().into()));
            let mut names: Vec<PathBuf> = names.collect::<io::Result<_>>()?;
            names.retain(|name| !staging::is_staging(name.as_os_str()));
            Ok(names)
        }
    }
}

/// The others, parents first, and whether each is a folder. Fails if there are too many to link.
fn kept_entries(target: &Path, obsolete: &HashSet<&Path>) -> io::Result<Vec<(PathBuf, bool)>> {
    let (mut kept, mut pending) = (Vec::new(), vec![PathBuf::new()]);
    while let Some(folder) = pending.pop() {
        for entry in fs::read_dir(target.join(&folder))? {
            let entry = entry?;
            let (name, is_folder) = (entry.file_name(), entry.file_type()?.is_dir());
            // Another write's folder is still growing, and a read-only one could not be emptied.
            let is_fixed = is_folder
                && (staging::is_staging(&name) || entry.metadata()?.permissions().readonly());
            if kept.len() == MOST_LINKS || is_fixed {
                return Err(ErrorKind::TooManyLinks.into());
            }
            let path = folder.join(name);
            if !obsolete.contains(&*path) {
                pending.extend(is_folder.then(|| path.clone()));
                kept.push((path, is_folder));
            }
        }
    }
    Ok(kept)
}

/// Swaps two folders in one step, where the system can.
pub fn exchange(staged: &Path, target: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    Ok(renameat_with(CWD, staged, CWD, target, RenameFlags::EXCHANGE)?)
}
