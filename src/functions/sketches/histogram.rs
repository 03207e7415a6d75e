//! `histogram_numeric`, the streaming histogram of Ben-Haim and Tom-Tov (2010).
//!
//! A new value is a new bin, and while there are too many the two closest become one.

use firesteel_types::{DataType, Field, Result};
use firesteel_vector::{Flat, NullBuffer, OffsetBuffer, Vector};

use super::scale::Scale;
use crate::aggregate::{GroupedRows, Summarizer, list, zipped};
use crate::constants::out_of_range;
use crate::math::JavaRandom;
use crate::{BoundAggregate, CallSite, Function};

/// Spark's seed for choosing among pairs of bins that are equally close.
const SEED: i64 = 31183;

pub(super) const FUNCTIONS: &[Function] = &[Function {
    names: &["histogram_numeric"],
    python: &["histogram_numeric(col: ColumnOrName, nBins: Column)"],
    doc: "An approximate histogram of uneven bins, each with its centre `x` and its height `y`.",
    example: ("histogram_numeric(7, 2)", "[{7, 1.0}]"),
    ..Function::aggregate(bind)
}];

struct Histograms {
    scale: Scale,
    most_bins: usize,
}

struct Histogram {
    /// Centre and height, by centre.
    bins: Vec<[f64; 2]>,
    random: JavaRandom,
}

fn bind(site: &CallSite) -> Result<BoundAggregate> {
    site.arity(2..=2)?;
    let (scale, bins) = (Scale::of(site)?, site.constant_integer(1, "nb")?);
    if !(2..=i32::MAX.into()).contains(&bins) {
        return Err(out_of_range("nb", "[2, 2147483647]", bins));
    }
    let bin = [Field::new("x", scale.0.clone(), true), Field::new("y", DataType::Double, true)];
    let returns = DataType::array(DataType::Struct(bin.into()), true);
    let signature = site.casting_to(vec![scale.0.clone(), DataType::Integer], returns);
    Histograms { scale, most_bins: bins as usize }.bind(signature.always_nullable())
}

impl Histogram {
    fn trim(&mut self, most_bins: usize) {
        while self.bins.len() > most_bins {
            let (mut least, mut closest, mut ties) = (self.bins[1][0] - self.bins[0][0], 0, 1.0);
            for (position, pair) in self.bins.windows(2).enumerate().skip(1) {
                let gap = pair[1][0] - pair[0][0];
                if gap < least {
                    (least, closest, ties) = (gap, position, 1.0);
                } else if gap == least {
                    ties += 1.0;
                    closest = if self.random.uniform() <= 1.0 / ties { position } else { closest };
                }
            }
            let ([right, right_height], [left, left_height]) =
                (self.bins.remove(closest + 1), self.bins[closest]);
            let height = left_height + right_height;
            let centre = left * (left_height / height) + right / height * right_height;
            self.bins[closest] = [centre, height];
        }
    }
}

impl Summarizer for Histograms {
    type State = Histogram;

    fn start(&self) -> Result<Histogram> {
        Ok(Histogram { bins: Vec::new(), random: JavaRandom::new(SEED) })
    }

    fn update(&self, rows: GroupedRows<Self>, arguments: &[Vector]) -> Result<()> {
        let column = self.scale.doubles(&arguments[0])?;
        let values = column.numbers::<f64>()?;
        rows.each(column.nulls(), |histogram, row| {
            let position = histogram.bins.partition_point(|bin| bin[0] < values[row]);
            match histogram.bins.get_mut(position) {
                Some([centre, height]) if *centre == values[row] => *height += 1.0,
                _ => histogram.bins.insert(position, [values[row], 1.0]),
            }
            histogram.trim(self.most_bins);
            Ok(())
        })
    }

    fn merge(&self, histogram: &mut Histogram, exported: &[u8]) -> Result<()> {
        let numbers = exported.as_chunks().0.as_chunks().0;
        histogram.bins.extend(numbers.iter().map(|bin: &[_; 2]| bin.map(f64::from_le_bytes)));
        histogram.bins.sort_by(|left, right| left[0].total_cmp(&right[0]));
        histogram.trim(self.most_bins);
        Ok(())
    }

    fn export(&self, histogram: Histogram) -> Result<Vec<u8>> {
        Ok(histogram.bins.iter().flatten().flat_map(|number| number.to_le_bytes()).collect())
    }

    fn finish(&self, states: impl Iterator<Item = Result<Histogram>>) -> Result<Flat> {
        let (mut bins, mut lengths) = (Vec::new(), Vec::new());
        for histogram in states {
            let own = histogram?.bins;
            lengths.push(own.len());
            bins.extend(own);
        }
        let part = |part: usize| Flat::new(Vec::from_iter(bins.iter().map(|bin| bin[part])), None);
        let filled: NullBuffer = lengths.iter().map(|&length| length > 0).collect();
        let bins = zipped(vec![self.scale.values(part(0))?, part(1)], None);
        Ok(list(OffsetBuffer::from_lengths(lengths), bins).with_more_nulls(Some(&filled)))
    }

    fn bytes(histogram: &Histogram) -> usize {
        histogram.bins.capacity() * size_of::<[f64; 2]>()
    }
}
