//! Rows that were computed once and are kept, by `cache` or by a checkpoint.

use std::fmt::Debug;
use std::sync::Arc;

use firesteel_types::{Fields, Result, Value};
use firesteel_vector::Vector;

use crate::TableStatistics;

#[derive(Clone, Debug)]
pub struct CachedSource {
    /// What `explain` calls the rows.
    pub title: Arc<str>,
    pub schema: Fields,
    /// Those without a row among them.
    pub partitions: u32,
    pub statistics: Arc<TableStatistics>,
    /// In row order. None is lost for as long as it is held here.
    pub chunks: Vec<Arc<dyn CachedChunk>>,
}

/// Consecutive rows of one partition, in memory or in a file.
pub trait CachedChunk: Debug + Send + Sync {
    fn partition(&self) -> u32;

    fn rows(&self) -> usize;

    /// Bounds that hold for every value of a column that is not null.
    fn bounds(&self, column: usize) -> Option<(Value, Value)>;

    fn column(&self, column: usize) -> Result<Vector>;
}
