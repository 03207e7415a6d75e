//! Scratch space on disk: a few files without names, handed out in extents.
//!
//! A file is unlinked from the start, so no other user can open it and no crash leaves it behind.
//! Threads write to different files, since a file system lets only one write to a file at a time.
//! The space of a dropped extent is used again, which is cheaper than new space. A file shrinks
//! when its end is free, and is closed with its last extent.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, Permissions};
use std::io::{self, IoSlice, Seek, SeekFrom, Write};
use std::ops::Range;
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::path::Path;
use std::process;
use std::sync::{Arc, Weak};

use arrow_buffer::{Buffer, MutableBuffer};
use firesteel_types::{Condition, Error, ErrorClass, Result};
use parking_lot::Mutex;

const SPILL_FAILED: Condition =
    Condition::new(ErrorClass::Spark, "INTERNAL_ERROR_STORAGE", "XX000");

const MOST_FILES: usize = 8;

/// A free end of a file is given back once it is this long.
const SLACK: usize = 64 << 20;

#[derive(Clone)]
pub struct Disk(Arc<Files>);

struct Files {
    folder: Arc<Path>,
    open: [Mutex<Weak<ScratchFile>>; MOST_FILES],
}

struct ScratchFile {
    file: File,
    folder: Arc<Path>,
    /// A forked process has copies of the extents, whose space its parent may use again.
    process: u32,
    /// Held from a seek to the end of its write.
    cursor: Mutex<()>,
    space: Mutex<Space>,
}

/// The gaps between a file's extents.
#[derive(Default)]
struct Space {
    length_by_start: BTreeMap<usize, usize>,
    by_length: BTreeSet<(usize, usize)>,
    /// Where the last extent ends.
    end: usize,
    file_length: usize,
}

/// Bytes on disk, for as long as this lasts.
pub struct Extent {
    file: Arc<ScratchFile>,
    range: Range<usize>,
}

fn failure(folder: &Path, error: io::Error) -> Error {
    SPILL_FAILED.error(format!(
        "Cannot keep data that does not fit in memory in {}: {error}. The setting spark.local.dir \
         names that folder.",
        folder.display()
    ))
}

impl Disk {
    pub fn new(folder: Arc<Path>) -> Self {
        Self(Arc::new(Files { folder, open: Default::default() }))
    }

    /// Writes `parts`, end to end.
    pub fn write(&self, parts: &[&[u8]]) -> Result<Extent> {
        let write = || {
            let file = self.file()?;
            let range = file.space.lock().take(parts.iter().map(|part| part.len()).sum());
            let extent = Extent { file, range };
            extent.fill(parts).map(|()| extent)
        };
        write().map_err(|error| failure(&self.0.folder, error))
    }

    fn file(&self) -> io::Result<Arc<ScratchFile>> {
        let thread = rayon::current_thread_index().map_or(0, |index| index + 1);
        let (mut slot, process) = (self.0.open[thread % MOST_FILES].lock(), process::id());
        if let Some(file) = slot.upgrade().filter(|file| file.process == process) {
            return Ok(file);
        }
        let folder = self.0.folder.clone();
        fs::create_dir_all(&folder)?;
        let (file, (cursor, space)) = (tempfile::tempfile_in(&folder)?, Default::default());
        // Some file systems have no modes, and the file has no name to be opened by.
        file.set_permissions(Permissions::from_mode(0o600)).ok();
        let file = Arc::new(ScratchFile { file, folder, process, cursor, space });
        *slot = Arc::downgrade(&file);
        Ok(file)
    }
}

impl Space {
    /// The start of the smallest gap that is long enough, or else the end of the file.
    fn take(&mut self, length: usize) -> Range<usize> {
        let Some(&(gap, start)) = self.by_length.range((length, 0)..).next() else {
            self.end += length;
            self.file_length = self.file_length.max(self.end);
            return self.end - length..self.end;
        };
        self.close_gap(start);
        self.open_gap(start + length..start + gap);
        start..start + length
    }

    fn free(&mut self, mut range: Range<usize>) {
        range.end += self.close_gap(range.end);
        let before = self.length_by_start.range(..range.start).next_back();
        if let Some((&start, _)) = before.filter(|&(start, length)| start + length == range.start) {
            range.start -= self.close_gap(start);
        }
        if range.end == self.end { self.end = range.start } else { self.open_gap(range) }
    }

    fn open_gap(&mut self, gap: Range<usize>) {
        if !gap.is_empty() {
            self.length_by_start.insert(gap.start, gap.len());
            self.by_length.insert((gap.len(), gap.start));
        }
    }

    /// The length of the gap at `start`, which is zero if there is none.
    fn close_gap(&mut self, start: usize) -> usize {
        let length = self.length_by_start.remove(&start).unwrap_or(0);
        self.by_length.remove(&(length, start));
        length
    }
}

impl Extent {
    pub fn length(&self) -> usize {
        self.range.len()
    }

    fn fill(&self, parts: &[&[u8]]) -> io::Result<()> {
        let mut slices: Vec<_> = parts.iter().map(|part| IoSlice::new(part)).collect();
        let (mut rest, mut written) = (&mut slices[..], 0);
        let (mut file, _turn) = (&self.file.file, self.file.cursor.lock());
        file.seek(SeekFrom::Start(self.range.start as u64))?;
        loop {
            IoSlice::advance_slices(&mut rest, written);
            if rest.is_empty() {
                return Ok(());
            }
            written = file.write_vectored(rest)?;
        }
    }

    /// Fills `target` with the bytes from `start` on.
    pub fn read(&self, start: usize, target: &mut [u8]) -> Result<()> {
        let ScratchFile { file, folder, process, .. } = &*self.file;
        if *process != process::id() {
            let message = "A forked process cannot read data that its parent keeps on disk.";
            return Err(SPILL_FAILED.error(message));
        }
        let read = file.read_exact_at(target, (self.range.start + start) as u64);
        read.map_err(|error| failure(folder, error))
    }

    /// The bytes of `range`, aligned for values of any width.
    pub fn share(&self, range: Range<usize>) -> Result<Buffer> {
        let mut bytes = MutableBuffer::from_len_zeroed(range.len());
        self.read(range.start, &mut bytes)?;
        Ok(bytes.into())
    }
}

impl Drop for Extent {
    fn drop(&mut self) {
        if self.range.is_empty() || self.file.process != process::id() {
            return;
        }
        let mut space = self.file.space.lock();
        space.free(self.range.clone());
        let has_slack = space.file_length - space.end >= SLACK;
        if has_slack && self.file.file.set_len(space.end as u64).is_ok() {
            space.file_length = space.end;
        }
    }
}
