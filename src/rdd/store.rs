//! The block store: bytes in memory while they fit, then on disk or nowhere.
//!
//! The store owns no block. A block lasts as long as someone holds it, and gives back its memory
//! or its space on disk when it goes. To make room, the least recently used blocks leave memory,
//! and they do the same for a query that is short of it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use arrow_buffer::{Buffer, MutableBuffer};
use firesteel_exec::spill::{Disk, Extent};
use firesteel_types::{Condition, Error, ErrorClass, Result};
use firesteel_vector::{MemoryPool, Reclaim, Reservation};
use parking_lot::Mutex;
use tempfile::NamedTempFile;

const BLOCK_FILE_FAILED: Condition =
    Condition::new(ErrorClass::Spark, "INTERNAL_ERROR_STORAGE", "XX000");

/// Where a block may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Retention {
    /// Lost when it is evicted.
    Memory,
    MemoryThenDisk,
    Disk,
}

pub struct Store {
    pool: Arc<MemoryPool>,
    /// The most that blocks take of the pool, so that they never starve a query.
    capacity: usize,
    disk: Disk,
    residents: Mutex<Residents>,
}

/// The blocks in memory, by when they were last used.
#[derive(Default)]
struct Residents {
    by_use: BTreeMap<u64, Weak<Block>>,
    clock: u64,
    bytes: usize,
}

pub struct Block {
    store: Arc<Store>,
    length: usize,
    retention: Retention,
    /// Locked before the store's residents, where both are.
    place: Mutex<Place>,
}

enum Place {
    Memory {
        /// Aligned for values of any width.
        bytes: Buffer,
        last_use: u64,
        _reservation: Reservation,
    },
    Spilled(Extent),
    /// A file that outlives the block.
    Saved(PathBuf),
    Lost,
}

fn failure(path: &Path, error: io::Error) -> Error {
    BLOCK_FILE_FAILED.error(format!("Cannot keep stored data in {}: {error}.", path.display()))
}

impl Residents {
    fn enter(&mut self, block: Weak<Block>) -> u64 {
        self.clock += 1;
        self.by_use.insert(self.clock, block);
        self.clock
    }
}

impl Store {
    pub fn new(pool: Arc<MemoryPool>, capacity: usize, disk: Disk) -> Arc<Self> {
        let store = Arc::new(Self { pool, capacity, disk, residents: Mutex::default() });
        store.pool.reclaim_from(Arc::<Self>::downgrade(&store));
        store
    }

    /// Stores `parts`, end to end. The block is lost at once if it may go nowhere that has room.
    pub fn put(self: &Arc<Self>, parts: &[&[u8]], retention: Retention) -> Result<Arc<Block>> {
        let block = self.block(parts, retention, Place::Lost);
        let room = if retention == Retention::Disk { None } else { self.make_room(block.length)? };
        let mut place = block.place.lock();
        if let Some(_reservation) = room {
            let mut bytes = MutableBuffer::with_capacity(block.length);
            parts.iter().for_each(|part| bytes.extend_from_slice(part));
            let last_use = self.residents.lock().enter(Arc::downgrade(&block));
            *place = Place::Memory { bytes: bytes.into(), last_use, _reservation };
        } else if retention != Retention::Memory {
            *place = Place::Spilled(self.disk.write(parts)?);
        }
        drop(place);
        Ok(block)
    }

    /// Writes `parts` to a file in `folder`, which appears whole or not at all, and stays.
    pub fn save(
        self: &Arc<Self>,
        parts: &[&[u8]],
        folder: &Path,
        name: &str,
    ) -> Result<Arc<Block>> {
        let path = folder.join(name);
        let write = || {
            fs::create_dir_all(folder)?;
            let mut file = NamedTempFile::with_prefix_in("block-", folder)?;
            parts.iter().try_for_each(|part| file.write_all(part))?;
            Ok(file.persist(&path)?)
        };
        write().map_err(|error| failure(folder, error))?;
        Ok(self.block(parts, Retention::Disk, Place::Saved(path)))
    }

    fn block(self: &Arc<Self>, parts: &[&[u8]], retention: Retention, place: Place) -> Arc<Block> {
        let length = parts.iter().map(|part| part.len()).sum();
        Arc::new(Block { store: self.clone(), length, retention, place: Mutex::new(place) })
    }

    fn make_room(&self, length: usize) -> Result<Option<Reservation>> {
        if length > self.capacity {
            return Ok(None);
        }
        let mut reservation = self.pool.reservation("stored data");
        let mut unseen = 0;
        loop {
            let mut residents = self.residents.lock();
            if residents.bytes + length <= self.capacity && reservation.grow_if_free(length).is_ok()
            {
                residents.bytes += length;
                return Ok(Some(reservation));
            }
            let Some((&last_use, oldest)) = residents.by_use.range(unseen..).next() else {
                return Ok(None);
            };
            let oldest = oldest.clone();
            drop(residents);
            unseen = last_use + 1;
            oldest.upgrade().map_or(Ok(()), |block| block.evict(false))?;
        }
    }

    /// Moves a block, and gives up what its old place took.
    fn relocate(&self, place: &mut Place, new: Place) {
        if let Place::Memory { bytes, last_use, .. } = std::mem::replace(place, new) {
            let mut residents = self.residents.lock();
            residents.by_use.remove(&last_use);
            residents.bytes -= bytes.len();
        }
    }
}

impl Reclaim for Store {
    fn reclaim(&self) -> Result<bool> {
        let oldest = self.residents.lock().by_use.values().next().cloned();
        oldest.as_ref().and_then(Weak::upgrade).map_or(Ok(()), |block| block.evict(true))?;
        Ok(oldest.is_some())
    }
}

impl Block {
    pub fn length(&self) -> usize {
        self.length
    }

    pub fn is_in_memory(&self) -> bool {
        matches!(*self.place.lock(), Place::Memory { .. })
    }

    /// Another hold on the block, unless it is lost. A block with two holders is never lost.
    pub fn pin(self: &Arc<Self>) -> Option<Arc<Self>> {
        let place = self.place.lock();
        (!matches!(*place, Place::Lost)).then(|| self.clone())
    }

    /// The bytes of `range`, without a copy if they are in memory.
    pub fn share(self: &Arc<Self>, range: Range<usize>) -> Result<Buffer> {
        if let Place::Memory { bytes, last_use, .. } = &mut *self.place.lock() {
            self.touch(last_use);
            return Ok(bytes.slice_with_length(range.start, range.len()));
        }
        let mut bytes = MutableBuffer::from_len_zeroed(range.len());
        self.read(range, &mut bytes)?;
        Ok(bytes.into())
    }

    fn touch(self: &Arc<Self>, last_use: &mut u64) {
        let mut residents = self.store.residents.lock();
        residents.by_use.remove(last_use);
        *last_use = residents.enter(Arc::downgrade(self));
    }

    /// Fills `target`, which is as long as `range`.
    pub fn read(self: &Arc<Self>, range: Range<usize>, target: &mut [u8]) -> Result<()> {
        let mut place = self.place.lock();
        let path: &Path = match &mut *place {
            Place::Memory { bytes, last_use, .. } => {
                target.copy_from_slice(&bytes[range]);
                self.touch(last_use);
                return Ok(());
            }
            Place::Spilled(extent) => return extent.read(range.start, target),
            Place::Saved(path) => path,
            Place::Lost => return Err(Error::internal("A block was lost while a task held it.")),
        };
        let read = File::open(path).and_then(|mut file| {
            file.seek(SeekFrom::Start(range.start as u64))?;
            file.read_exact(target)
        });
        read.map_err(|error| failure(path, error))
    }

    /// A block that is in use and meant for memory only stays there, unless the need is `urgent`.
    fn evict(self: Arc<Self>, urgent: bool) -> Result<()> {
        let mut place = self.place.lock();
        let Place::Memory { bytes, .. } = &*place else { return Ok(()) };
        // Its owner and this call are two holders. A third is a task that counts on it.
        let is_in_use = Arc::strong_count(&self) > 2;
        let new = match self.retention {
            Retention::Memory if !is_in_use => Place::Lost,
            Retention::Memory if !urgent => return Ok(()),
            _ => Place::Spilled(self.store.disk.write(&[bytes])?),
        };
        self.store.relocate(&mut place, new);
        Ok(())
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        self.store.relocate(self.place.get_mut(), Place::Lost);
    }
}
