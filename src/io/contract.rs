//! What the executor needs of a format: morsels to read, and partitions to write.

use firesteel_types::{Result, Value};
use firesteel_vector::{Batch, Selection, Vector};

/// A piece of a source that one thread reads, such as a row group or a range of a text file.
///
/// A scan lists its morsels in row order, which is also the order of their partitions. Columns are
/// numbered by their position among those that the scan asked for.
pub trait Morsel: Send + Sync {
    /// The Spark partition that the rows belong to.
    fn partition(&self) -> u32;

    /// About how many rows there are, for deciding whether threads are worth waking.
    fn rows(&self) -> usize;

    /// Bounds that hold for every value of a column that is not null, if they are known for free.
    fn bounds(&self, _column: usize) -> Option<(Value, Value)> {
        None
    }

    fn open(&self) -> Result<Box<dyn MorselReader + '_>>;
}

/// Steps through a morsel a window of rows at a time, and decodes only what is asked for.
pub trait MorselReader {
    /// Moves to the next window and gives its size, which is at most about `BATCH_ROWS`.
    fn advance(&mut self) -> Result<Option<usize>>;

    /// A column's values at the ascending `rows` of the window, or at all of them. Each column is
    /// read at most once in a window, and in any order.
    fn read(&mut self, column: usize, rows: Option<&Selection>) -> Result<Vector>;
}

/// The destination of a write. What it was given is invisible until its owner commits it.
pub trait TableWriter: Sync {
    /// Called at most once for each partition, from any thread, and only if it has rows. The
    /// writer should hold no more than about `share` bytes.
    fn open(&self, partition: u32, share: usize) -> Result<Box<dyn PartitionWriter + '_>>;
}

/// Takes one partition's rows in order.
pub trait PartitionWriter: Send {
    fn write(&mut self, batch: &Batch) -> Result<()>;

    fn close(self: Box<Self>) -> Result<()>;
}
