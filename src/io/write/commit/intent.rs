//! Commits by a record of intent, which whoever comes next can carry out.
//!
//! ```text
//! target/.firesteel-commit/obsolete    the paths to take away, each ending in NUL
//!                          new/        the files to move in
//! ```
//!
//! The rename that puts the record into the target is the commit. Every later step may be repeated.

use std::ffi::OsStr;
use std::fs;
use std::io::{self, ErrorKind};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};

use foldhash::HashSet;
use rustix::fs::Access;

use super::durability::{force, force_all};
use super::staging::{NEW, Staging};

pub(crate) const RECORD: &str = ".firesteel-commit";
const OBSOLETE: &str = "obsolete";
const STICKY: u32 = 0o1000;

pub(super) fn commit(staging: &Staging, obsolete: &[PathBuf]) -> io::Result<()> {
    let Staging { home, folder, target, .. } = staging;
    let replaced: HashSet<PathBuf> = obsolete.iter().map(|path| target.join(path)).collect();
    // Whatever can be foreseen fails now, while the target is as it was.
    for path in &replaced {
        check_removal(target, path)?;
    }
    check_merge(folder, target, &replaced)?;
    if !obsolete.is_empty() {
        let ended = obsolete.iter().flat_map(|path| path.as_os_str().as_bytes().iter().chain(&[0]));
        fs::write(home.join(OBSOLETE), ended.copied().collect::<Vec<u8>>())?;
        force_all(&[home.join(OBSOLETE), home.clone()])?;
    }
    fs::rename(home, target.join(RECORD))?;
    carry_out(target)
}

/// Whether a commit to `target` has been decided and not carried out.
pub(super) fn is_pending(target: &Path) -> bool {
    let Ok(record) = fs::symlink_metadata(target.join(RECORD)) else { return false };
    // In a folder such as /tmp, a stranger's record must not move this user's files.
    let is_public = |folder: fs::Metadata| folder.mode() & STICKY != 0;
    let is_own = record.uid() == rustix::process::geteuid().as_raw();
    record.is_dir() && (is_own || !fs::metadata(target).is_ok_and(is_public))
}

pub(super) fn carry_out(target: &Path) -> io::Result<()> {
    let record = target.join(RECORD);
    let finish = || {
        set_aside_obsolete(target, &record)?;
        let mut changed = Vec::new();
        if is_real_folder(&record.join(NEW)) {
            merge(&record.join(NEW), target, &mut changed)?;
        }
        if fs::symlink_metadata(aside(&record, 0)).is_ok() {
            force_all(&changed)?;
        }
        fs::remove_dir_all(&record)
    };
    finish().map_err(|cause| {
        let advice = "The next read or write that can change the folder will finish it";
        let message = format!("{cause}. A commit is recorded in {}. {advice}.", record.display());
        io::Error::new(cause.kind(), message)
    })
}

fn aside(record: &Path, number: usize) -> PathBuf {
    record.join(format!("old-{number}"))
}

fn set_aside_obsolete(target: &Path, record: &Path) -> io::Result<()> {
    let list = match fs::read(record.join(OBSOLETE)) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(()),
        list => list?,
    };
    force(target)?;
    for (number, path) in list.split(|&byte| byte == 0).filter(|it| !it.is_empty()).enumerate() {
        let path = Path::new(OsStr::from_bytes(path));
        if !path.components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(io::Error::other(format!("{} is outside the table", path.display())));
        }
        let path = target.join(path);
        if fs::symlink_metadata(&path).is_ok() {
            check_removal(target, &path)?;
            fs::rename(path, aside(record, number))?;
        }
    }
    // New folders are about to take these names, so the list must never be read again.
    force(record)?;
    fs::remove_file(record.join(OBSOLETE))?;
    force(record)
}

/// Moves all that `new` holds into `old`, and `_SUCCESS` last.
fn merge(new: &Path, old: &Path, changed: &mut Vec<PathBuf>) -> io::Result<()> {
    let mut entries = fs::read_dir(new)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_cached_key(|entry| entry.file_name() == "_SUCCESS");
    for entry in entries {
        let to = old.join(entry.file_name());
        match entry.file_type()?.is_dir() && is_real_folder(&to) {
            true => merge(&entry.path(), &to, changed)?,
            false => fs::rename(entry.path(), to)?,
        }
    }
    changed.push(old.to_owned());
    Ok(())
}

fn check_merge(new: &Path, old: &Path, replaced: &HashSet<PathBuf>) -> io::Result<()> {
    check_changeable(old, new)?;
    for entry in fs::read_dir(new)? {
        let entry = entry?;
        let to = old.join(entry.file_name());
        if entry.file_type()?.is_dir() && !replaced.contains(&to) && to.symlink_metadata().is_ok() {
            check_merge(&entry.path(), &to, replaced)?;
        }
    }
    Ok(())
}

pub(super) fn check_removal(target: &Path, path: &Path) -> io::Result<()> {
    // Moving a folder changes its own entry `..` too.
    let folders = path.ancestors().skip(usize::from(!is_real_folder(path)));
    folders.take_while(|folder| *folder != target).try_for_each(|it| check_changeable(it, target))
}

/// Whether renames can move things between `folder` and `other`, and stay inside the table.
fn check_changeable(folder: &Path, other: &Path) -> io::Result<()> {
    let refusal = |reason| Err(io::Error::other(format!("{} {reason}", folder.display())));
    let metadata = fs::symlink_metadata(folder)?;
    if !metadata.is_dir() {
        refusal("is a file or a link, and not a folder")
    } else if metadata.dev() != fs::metadata(other)?.dev() {
        refusal("is on another file system")
    } else if rustix::fs::access(folder, Access::WRITE_OK).is_err() {
        refusal("is not writable")
    } else {
        Ok(())
    }
}

fn is_real_folder(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok_and(|metadata| metadata.is_dir())
}
