//! Keeping batches on disk when memory is short.
//!
//! **When.** An operator asks for memory with `Reservation::try_grow`, which refuses once the
//! thread holds its fair share: the threads of one operator together get about half of what others
//! leave free, so the next operator and other queries always find room. The operator then spills,
//! and gives memory back with `Reservation::resize`. `Query::share` tells ahead of time what one
//! thread may hold, for sizing runs and partitions. What cannot be spilled, such as the partition
//! being read back, is taken with `Reservation::grow`, which may use the whole budget. The
//! setting `spark.shuffle.spill.maxSizeInBytesForSpillThreshold` caps a thread's share, which makes
//! small inputs spill.
//!
//! **Where.** `query.disk` is a [`Disk`], cheap to clone, which opens nothing until it is written
//! to. Any thread writes a batch to it and gets a [`Spilled`] of a few words, from which any thread
//! reads the batch back, any number of times. Dropping that frees the space.
//!
//! ```text
//! let stored = query.disk.keep(batch, &mut reservation)?;  // in memory, or else on disk
//! stored.spill(&query.disk)?;                              // on disk after all
//! let batch = stored.read()?;
//! ```
//!
//! A batch is written as its own buffers, whatever they hold, and each write or read is one system
//! call: batches of 64 KB to a few megabytes suit best. The columns of a batch that is read back
//! share one allocation.

mod compact;
mod disk;
mod packing;
#[cfg(test)]
mod tests;

use firesteel_types::Result;
use firesteel_vector::{Batch, Reservation};

pub use compact::compact;
pub use disk::{Disk, Extent};
pub use packing::{Packer, unpack};

/// A batch on disk.
pub struct Spilled {
    extent: Extent,
    rows: usize,
}

/// A batch in memory or on disk.
pub enum Stored {
    Memory(Batch),
    Spilled(Spilled),
}

impl Disk {
    /// Writes the rows of `batch`, and none of the values that they were selected from.
    pub fn spill(&self, batch: &Batch) -> Result<Spilled> {
        let mut packer = Packer::default();
        packer.add(&compact(batch.clone()).columns);
        Ok(Spilled { extent: self.write(&packer.parts())?, rows: batch.rows })
    }

    /// Holds `batch` compacted in memory if `reservation` can grow by it, and else spills it.
    pub fn keep(&self, batch: Batch, reservation: &mut Reservation) -> Result<Stored> {
        let batch = compact(batch);
        if reservation.try_grow(batch.bytes()) {
            return Ok(Stored::Memory(batch));
        }
        self.spill(&batch).map(Stored::Spilled)
    }
}

impl Spilled {
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The memory that it takes when it is read.
    pub fn bytes(&self) -> usize {
        self.extent.length()
    }

    pub fn read(&self) -> Result<Batch> {
        Ok(Batch::new(unpack(&self.extent.share(0..self.bytes())?)?, self.rows))
    }
}

impl Stored {
    pub fn rows(&self) -> usize {
        match self {
            Self::Memory(batch) => batch.rows,
            Self::Spilled(spilled) => spilled.rows(),
        }
    }

    /// The memory that it takes now, or when it is read.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Memory(batch) => batch.bytes(),
            Self::Spilled(spilled) => spilled.bytes(),
        }
    }

    pub fn is_spilled(&self) -> bool {
        matches!(self, Self::Spilled(_))
    }

    pub fn read(&self) -> Result<Batch> {
        match self {
            Self::Memory(batch) => Ok(batch.clone()),
            Self::Spilled(spilled) => spilled.read(),
        }
    }

    pub fn into_batch(self) -> Result<Batch> {
        match self {
            Self::Memory(batch) => Ok(batch),
            Self::Spilled(spilled) => spilled.read(),
        }
    }

    /// Moves it to `disk`, unless it is there. The caller shrinks its reservation.
    pub fn spill(&mut self, disk: &Disk) -> Result<()> {
        if let Self::Memory(batch) = self {
            *self = Self::Spilled(disk.spill(batch)?);
        }
        Ok(())
    }
}
