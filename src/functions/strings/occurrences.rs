//! Finding where one string occurs in another, for all the rows of a batch at once.

use firesteel_types::Result;
use firesteel_vector::{Strings, Vector, simd};
use memchr::memmem;

use crate::adapters::Call;

/// Each candidate for a part of up to this length is cheap to check.
const LONGEST_SCANNED: usize = 16;

/// The occurrences in each row from left to right, which do not overlap. Nothing empty occurs.
pub(super) struct Occurrences {
    starts: Vec<u32>,
    /// Where each row's begin among `starts`, and where the last row's end.
    bounds: Vec<usize>,
}

impl Occurrences {
    /// Of the argument at `part` in the argument at `text`.
    pub fn of(call: Call, text: usize, part: usize) -> Result<Self> {
        let (texts, parts) = (call.flat(text).strings()?, call.flat(part).strings()?);
        if call.constant(part).is_some()
            && let Vector::Flat(_) = call.arguments[text]
            && let Some(found) = Self::scan(texts, parts.get(0))
        {
            return Ok(found);
        }
        let (mut starts, mut bounds) = (Vec::new(), vec![0]);
        for row in 0..call.rows {
            let text = texts.get(call.arguments[text].entry_of(row));
            let part = parts.get(call.arguments[part].entry_of(row));
            if !part.is_empty() {
                starts.extend(memmem::find_iter(text, part).map(|start| start as u32));
            }
            bounds.push(starts.len());
        }
        Ok(Self { starts, bounds })
    }

    /// One vectorised pass over all the rows' bytes, where a search of each would be mostly setup.
    fn scan(texts: &Strings, part: &[u8]) -> Option<Self> {
        let (first, last) = (*part.first()?, *part.last()?);
        if part.len() > LONGEST_SCANNED || texts.lengths().sum::<usize>() > 1 << 26 {
            return None;
        }
        let bytes = texts.packed();
        let lasts = bytes.get(part.len() - 1..)?;
        let firsts = &bytes[..lasts.len()];
        let candidates = simd::mask_pairs(firsts, lasts, move |a, z| (a == first) & (z == last));
        let mut starts = simd::set_positions(&candidates);
        if part.len() > 2 {
            starts.retain(|&start| bytes[start as usize..].iter().zip(part).all(|(a, b)| a == b));
        }
        let (mut bounds, width) = (Vec::with_capacity(texts.views().len() + 1), part.len() as u32);
        bounds.push(0);
        let (mut read, mut kept, mut end) = (0, 0, 0);
        for length in texts.lengths() {
            let (row_start, mut free) = (end, end);
            end += length as u32;
            while let Some(&start) = starts.get(read).filter(|&&start| start < end) {
                if start >= free && start + width <= end {
                    (starts[kept], free) = (start - row_start, start + width);
                    kept += 1;
                }
                read += 1;
            }
            bounds.push(kept);
        }
        Some(Self { starts, bounds })
    }

    #[inline(always)]
    pub fn in_row(&self, row: usize) -> &[u32] {
        &self.starts[self.bounds[row]..self.bounds[row + 1]]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scan_finds_what_a_search_of_each_row_does() {
        let mut random = fastrand::Rng::with_seed(6);
        let mut word = |most| Vec::from_iter((0..random.usize(..=most)).map(|_| random.u8(..2)));
        for _ in 0..300 {
            let (texts, part) = (Strings::from_iter((0..30).map(|_| word(40))), word(5));
            let Some(found) = Occurrences::scan(&texts, &part) else { continue };
            for (row, text) in texts.iter().enumerate() {
                let expected = memmem::find_iter(text, &part).map(|start| start as u32);
                assert_eq!(found.in_row(row), Vec::from_iter(expected));
            }
        }
    }
}
