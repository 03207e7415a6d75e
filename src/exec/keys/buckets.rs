//! Rows grouped by a small number, with a counting sort.

use super::ABSENT;

pub(crate) struct Buckets {
    /// Bucket `i` is `rows[offsets[i]..offsets[i + 1]]`, in ascending order.
    pub offsets: Vec<u32>,
    pub rows: Vec<u32>,
}

impl Buckets {
    /// Row `i` goes to bucket `numbers[i]`, which is below `count`, or nowhere if that is absent.
    pub(crate) fn new(numbers: &[u32], count: usize) -> Self {
        let present = || (0_u32..).zip(numbers).filter(|(_, number)| **number != ABSENT);
        let mut offsets = vec![0; count + 2];
        present().for_each(|(_, &number)| offsets[number as usize + 2] += 1);
        for bucket in 2..offsets.len() {
            offsets[bucket] += offsets[bucket - 1];
        }
        // Filling a bucket moves its start to its end, which is where the next one starts.
        let mut rows = vec![0; offsets[count + 1] as usize];
        for (row, &number) in present() {
            let next = &mut offsets[number as usize + 1];
            rows[*next as usize] = row;
            *next += 1;
        }
        offsets.pop();
        Self { offsets, rows }
    }

    #[inline]
    pub(crate) fn get(&self, bucket: u32) -> &[u32] {
        &self.rows
            [self.offsets[bucket as usize] as usize..self.offsets[bucket as usize + 1] as usize]
    }
}
