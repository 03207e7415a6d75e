//! Spark's cutting of files into splits and packing of splits into partitions.
//!
//! This decides the order of rows: larger splits come first.

use std::cmp::Reverse;
use std::ops::Range;

use firesteel_plan::DataFile;
use firesteel_types::Settings;

/// What Spark charges for opening a file: `spark.sql.files.openCostInBytes`.
const OPEN_COST: u64 = 4 << 20;

/// A range of one file's bytes. It holds the row groups or records that begin in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Split {
    /// The file's position in its source.
    pub file: usize,
    pub range: Range<u64>,
    pub partition: u32,
}

/// The splits of `files`, in row order.
pub(crate) fn splits(
    files: &[DataFile],
    can_cut: impl Fn(&DataFile) -> bool,
    settings: &Settings,
) -> Vec<Split> {
    let filled = || files.iter().enumerate().filter(|(_, file)| file.bytes > 0);
    let total: u64 = filled().map(|(_, file)| file.bytes + OPEN_COST).sum();
    let share = total / settings.parallelism.max(1) as u64;
    let largest = share.max(OPEN_COST).min(settings.max_partition_bytes).max(1);
    let mut splits = Vec::new();
    for (position, file) in filled() {
        let step = if can_cut(file) { largest } else { file.bytes };
        splits.extend((0..file.bytes).step_by(step as usize).map(|start| Split {
            file: position,
            range: start..file.bytes.min(start + step),
            partition: 0,
        }));
    }
    let length = |split: &Split| split.range.end - split.range.start;
    splits.sort_by_key(|split| Reverse(length(split)));
    let (mut partition, mut packed) = (0, 0);
    for split in &mut splits {
        if packed > 0 && packed + length(split) > largest {
            (partition, packed) = (partition + 1, 0);
        }
        packed += length(split) + OPEN_COST;
        split.partition = partition;
    }
    splits
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    fn cut(sizes: &[u64], parallelism: usize) -> Vec<(usize, Range<u64>, u32)> {
        let file = |&bytes| DataFile {
            path: Path::new("f").into(),
            bytes,
            modified: None,
            partition_values: Vec::new(),
        };
        let files: Vec<_> = sizes.iter().map(file).collect();
        let splits = splits(&files, |_| true, &Settings { parallelism, ..Settings::default() });
        splits.into_iter().map(|split| (split.file, split.range, split.partition)).collect()
    }

    #[test]
    fn small_files_are_packed_largest_first_and_empty_ones_are_left_out() {
        let expected = [(2, 0..40, 0), (4, 0..30, 0), (3, 0..20, 1), (0, 0..10, 1)];
        assert_eq!(cut(&[10, 0, 40, 20, 30], 2), expected);
    }

    #[test]
    fn a_large_file_is_shared_among_the_cores() {
        assert_eq!(cut(&[20 << 20], 2), [(0, 0..12 << 20, 0), (0, 12 << 20..20 << 20, 1)]);
    }
}
