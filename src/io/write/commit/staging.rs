//! The hidden folder that a write fills, and the removal of those that dead processes have left.
//!
//! ```text
//! .staging-HASH/ID/lock    held while the write lives
//!                  new/    its files
//! ```
//!
//! `HASH` is of the target's name. The folder is beside the target or, where no rename leads from
//! there into the target, inside it.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use firesteel_types::Result;

use crate::conditions::unwritable;

const PREFIX: &str = ".staging-";
const LOCK: &str = "lock";
pub(super) const NEW: &str = "new";

/// How often a write starts again because another's tidying took its still empty folder.
const ATTEMPTS: usize = 100;

/// It is removed, with whatever it then holds, when this is dropped.
pub(crate) struct Staging {
    /// Where the files go.
    pub folder: PathBuf,
    pub target: PathBuf,
    pub(super) home: PathBuf,
    _lock: File,
}

impl Staging {
    pub fn create(target: &Path) -> Result<Self> {
        Self::near(behind_links(target)).map_err(|cause| unwritable(target, cause))
    }

    fn near(target: PathBuf) -> io::Result<Self> {
        let (Some(parent), Some(name)) = (target.parent(), target.file_name()) else {
            return Err(io::Error::other("it is the root folder"));
        };
        if fs::metadata(&target).is_ok_and(|it| !it.is_dir() && !it.is_file()) {
            return Err(io::Error::other("it is neither a folder nor a plain file"));
        }
        if target.is_dir() {
            rustix::fs::access(&target, rustix::fs::Access::WRITE_OK)?;
        }
        let holder = format!("{PREFIX}{:08x}", crc32fast::hash(name.as_encoded_bytes()));
        let (beside, inside) = (parent.join(&holder), target.join(&holder));
        remove_abandoned(&beside);
        remove_abandoned(&inside);
        if is_mount_point(&target, parent) {
            return Self::claim(&inside, &target);
        }
        match Self::claim(&beside, &target) {
            Err(_) if target.is_dir() => Self::claim(&inside, &target),
            claimed => claimed,
        }
    }

    fn claim(holder: &Path, target: &Path) -> io::Result<Self> {
        let attempt = || {
            let home = holder.join(uuid::Uuid::new_v4().simple().to_string());
            let lock = fs::create_dir_all(&home).and_then(|()| File::create(home.join(LOCK)));
            let lock = lock.inspect_err(|_| remove(&home))?;
            // On a file system without locks, no other write can get one either.
            let _ = lock.lock();
            let (folder, target) = (home.join(NEW), target.to_owned());
            let staging = Self { folder, target, home, _lock: lock };
            fs::create_dir(&staging.folder).and_then(|()| staging.check_whole()).map(|()| staging)
        };
        let is_race = |cause: &io::Error| {
            matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::AlreadyExists)
        };
        let mut attempts = std::iter::repeat_with(attempt).take(ATTEMPTS);
        attempts.find(|it| !it.as_ref().is_err_and(is_race)).unwrap_or_else(attempt)
    }

    pub(super) fn is_beside(&self) -> bool {
        !self.home.starts_with(&self.target)
    }

    /// Fails if files may have been lost, as when the folder above was overwritten meanwhile.
    pub(super) fn check_whole(&self) -> io::Result<()> {
        let gone = || io::Error::new(ErrorKind::NotFound, "its staging folder was removed");
        self.home.join(LOCK).try_exists()?.then_some(()).ok_or_else(gone)
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        remove(&self.home);
    }
}

pub(crate) fn is_staging(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(PREFIX.as_bytes())
}

/// A link goes on pointing at the data, so it is the folder behind it that is written.
fn behind_links(path: &Path) -> PathBuf {
    let dangling = |_| fs::read_link(path).map(|to| path.with_file_name(to));
    fs::canonicalize(path).or_else(dangling).unwrap_or_else(|_| path.to_owned())
}

fn is_mount_point(target: &Path, parent: &Path) -> bool {
    let (Ok(inner), Ok(outer)) = (fs::metadata(target), fs::metadata(parent)) else { return false };
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{AtFlags, CWD, StatxAttributes, StatxFlags, statx};
        // A bind mount may be of the same device.
        let status = statx(CWD, target, AtFlags::empty(), StatxFlags::empty());
        if status.is_ok_and(|it| it.stx_attributes.contains(StatxAttributes::MOUNT_ROOT)) {
            return inner.is_dir();
        }
    }
    inner.is_dir() && inner.dev() != outer.dev()
}

fn remove_abandoned(holder: &Path) {
    if !fs::symlink_metadata(holder).is_ok_and(|metadata| metadata.is_dir()) {
        return;
    }
    let entries = fs::read_dir(holder).into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_type().is_ok_and(|it| it.is_dir())) {
        let lock = File::options().append(true).create(true).open(entry.path().join(LOCK));
        if lock.as_ref().is_ok_and(|lock| lock.try_lock().is_ok()) {
            remove(&entry.path());
        }
    }
    let _ = fs::remove_dir(holder);
}

/// What cannot be removed is hidden from readers, and does no harm.
fn remove(home: &Path) {
    // The lock goes first, so that a folder which has one has lost nothing.
    let _ = fs::remove_file(home.join(LOCK));
    let _ = fs::remove_dir_all(home);
    let _ = home.parent().map(fs::remove_dir);
}
