//! The dictionary indices of one page, unpacked only where they are wanted.

use std::ops::Range;

use firesteel_vector::simd;

use super::Decoded;
use super::hybrid::Hybrid;
use super::nulls::{Validity, spread_indices};

/// Below one wanted row in this many, picking beats unpacking everything.
const SPARSE: usize = 8;

pub(super) struct Indices {
    pub packed: Hybrid,
    /// If the page has nulls: where they are, and the dictionary's entry for them.
    pub nulls: Option<(Validity, u32)>,
}

impl Indices {
    /// Appends the index of each of `rows`, which come after any that were read before.
    pub(super) fn decode(&mut self, rows: Range<usize>, output: &mut Vec<u32>) -> Decoded<()> {
        let Some((validity, null)) = &self.nulls else { return self.packed.decode(rows, output) };
        let mut present = Vec::new();
        let span = validity.values_before(rows.start)..validity.values_before(rows.end);
        self.packed.decode(span, &mut present)?;
        let all = spread_indices(present, &validity.bits.slice(rows.start, rows.len()), *null);
        if output.is_empty() {
            *output = all
        } else {
            output.extend(all)
        }
        Ok(())
    }

    /// As `decode`. `shift` turns one of `rows`, of which there is at least one, into a page's row.
    pub(super) fn pick(
        &mut self,
        shift: usize,
        rows: &[u32],
        output: &mut Vec<u32>,
    ) -> Decoded<()> {
        let in_page = |row: &u32| shift.wrapping_add(*row as usize);
        let (first, span) = (rows[0], in_page(&rows[0])..in_page(&rows[rows.len() - 1]) + 1);
        if rows.len() * SPARSE >= span.len() {
            let mut all = Vec::new();
            self.decode(span, &mut all)?;
            let all = &all[..];
            output.extend(rows.iter().map(move |row| all[(row - first) as usize]));
            return Ok(());
        }
        let rows = rows.iter().map(in_page);
        simd::dispatch(
            #[inline(always)]
            || match &self.nulls {
                None => self.packed.pick(rows.map(Some), 0, output),
                Some((valid, null)) => {
                    self.packed.pick(rows.map(|row| valid.value_of(row)), *null, output)
                }
            },
        )
    }
}
