//! Forces new data to the disk, which must happen before any old data is destroyed.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::thread;

/// The waits of this many threads overlap, and share the file system's journal commits.
const THREADS: usize = 16;

pub(super) fn force(path: &Path) -> io::Result<()> {
    match File::open(path)?.sync_all() {
        // Some network file systems cannot force a folder.
        Err(cause) if matches!(cause.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported) => {
            Ok(())
        }
        forced => forced,
    }
}

/// Forces a folder and all that is in it.
pub(super) fn force_tree(root: &Path) -> io::Result<()> {
    force_all(&entries(root, true)?)
}

/// Forces the names in a folder and in those below it.
pub(super) fn force_folders(root: &Path) -> io::Result<()> {
    force_all(&entries(root, false)?)
}

pub(super) fn force_all(paths: &[PathBuf]) -> io::Result<()> {
    thread::scope(|scope| {
        let shares = paths.chunks(paths.len().div_ceil(THREADS).max(1));
        let start = |share| {
            thread::Builder::new().spawn_scoped(scope, move || {
                <[PathBuf]>::iter(share).try_for_each(|path| force(path))
            })
        };
        let threads = shares.map(start).collect::<io::Result<Vec<_>>>()?;
        threads.into_iter().try_for_each(|it| it.join().map_err(|_| ErrorKind::Other)?)
    })
}

fn entries(root: &Path, with_files: bool) -> io::Result<Vec<PathBuf>> {
    let (mut found, mut pending) = (Vec::new(), vec![root.to_owned()]);
    while let Some(folder) = pending.pop() {
        for entry in fs::read_dir(&folder)? {
            let entry = entry?;
            if entry.file_type()?.is_dir() {
                pending.push(entry.path());
            } else if with_files {
                found.push(entry.path());
            }
        }
        found.push(folder);
    }
    Ok(found)
}
