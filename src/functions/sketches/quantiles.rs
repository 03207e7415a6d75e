//! `percentile_approx`, by Spark's variant of the summary of Greenwald and Khanna (2001).
//!
//! A summary keeps sorted samples with bounds on their ranks. Values wait in a buffer, are merged
//! in by the batch, and samples are dropped while the bounds stay within the allowed error.

use firesteel_types::{DataType, Result};
use firesteel_vector::{Flat, NullBuffer, OffsetBuffer, Vector};

use super::scale::Scale;
use crate::aggregate::{Fractions, GroupedRows, Summarizer, list};
use crate::constants::out_of_range;
use crate::{BoundAggregate, CallSite, Function, Notation};

const BUFFERED: usize = 50_000;

pub(super) const FUNCTIONS: &[Function] = &[Function {
    names: &["percentile_approx", "approx_percentile"],
    python: &[
        "percentile_approx(col: ColumnOrName, percentage: Column | float | Sequence[float], \
         accuracy: Column | int = 10000)",
        "approx_percentile(col: ColumnOrName, percentage: Column | float | Sequence[float], \
         accuracy: Column | int = 10000)",
    ],
    doc: "A value whose rank is at a fraction of the values, give or take `1 / accuracy`.",
    example: ("percentile_approx(4, 0.5)", "4"),
    notation: Notation::Custom(|name, arguments| {
        Notation::call(name, arguments, &["", "", "10000"])
    }),
    ..Function::aggregate(bind)
}];

struct Quantiles {
    scale: Scale,
    fractions: Fractions,
    error: f64,
}

#[derive(Default)]
struct Summary {
    samples: Vec<Sample>,
    /// How many values the samples stand for.
    count: i64,
    buffer: Vec<i64>,
}

#[derive(Clone, Copy)]
struct Sample {
    /// The bits of a double, as [`ordered`] gives them.
    value: i64,
    /// How much its least possible rank exceeds that of the sample before.
    gap: i64,
    /// How much its greatest possible rank exceeds its least.
    doubt: i64,
}

/// Turns a double's bits into an integer that sorts as the double does, and back.
fn ordered(bits: i64) -> i64 {
    bits ^ (bits >> 63 & i64::MAX)
}

fn bind(site: &CallSite) -> Result<BoundAggregate> {
    let (fractions, scale) = (Fractions::of(site)?, Scale::of(site)?);
    let accuracy = if site.arguments.len() == 3 {
        site.require(2, "INTEGRAL", DataType::is_integral)
            .and_then(|()| site.constant_integer(2, "accuracy"))?
    } else {
        10_000
    };
    if !(1..=i32::MAX.into()).contains(&accuracy) {
        return Err(out_of_range("accuracy", "(0, 2147483647]", accuracy));
    }
    let (mut parameters, value) = (site.data_types(), scale.0.clone());
    parameters[0] = value.clone();
    let returns = if fractions.listed { DataType::array(value, false) } else { value };
    let signature = site.casting_to(parameters, returns).always_nullable();
    Quantiles { scale, fractions, error: 1.0 / accuracy as f64 }.bind(signature)
}

impl Summary {
    /// Merges the buffer into the samples.
    fn flush(&mut self, error: f64) {
        if self.buffer.is_empty() {
            return;
        }
        self.buffer.sort_unstable();
        let mut merged = Vec::with_capacity(self.samples.len() + self.buffer.len());
        let mut old = self.samples.iter().copied().peekable();
        for (position, &value) in self.buffer.iter().enumerate() {
            merged.extend(std::iter::from_fn(|| old.next_if(|sample| sample.value <= value)));
            self.count += 1;
            let is_last = position + 1 == self.buffer.len() && old.peek().is_none();
            let doubt = (2.0 * error * self.count as f64) as i64;
            let doubt = if merged.is_empty() || is_last { 0 } else { doubt };
            merged.push(Sample { value, gap: 1, doubt });
        }
        merged.extend(old);
        self.samples = merged;
        self.buffer.clear();
        self.compress(error);
    }

    /// Folds each sample but the first into the next, where the error allows.
    fn compress(&mut self, error: f64) {
        let (samples, allowed) = (&mut self.samples, 2.0 * error * self.count as f64);
        let Some(mut head) = samples.len().checked_sub(1).filter(|&last| last > 1) else { return };
        for position in (1..head).rev() {
            let sample = samples[position];
            if ((sample.gap + samples[head].gap + samples[head].doubt) as f64) < allowed {
                samples[head].gap += sample.gap;
            } else {
                head -= 1;
                samples[head] = sample;
            }
        }
        samples.drain(1..head);
    }

    fn quantile(&self, fraction: f64, error: f64) -> Option<i64> {
        let (first, last) = (self.samples.first()?, self.samples.last()?);
        if fraction <= error || fraction >= 1.0 - error {
            return Some(if fraction <= error { first.value } else { last.value });
        }
        let slack = self.samples.iter().map(|sample| sample.gap + sample.doubt).max()? / 2;
        let (rank, mut least) = ((fraction * self.count as f64).ceil() as i64, 0);
        let found = self.samples.iter().find(|sample| {
            least += sample.gap;
            (least + sample.doubt - slack..=least + slack).contains(&rank)
        });
        Some(found.unwrap_or(last).value)
    }
}

impl Summarizer for Quantiles {
    type State = Summary;

    fn start(&self) -> Result<Summary> {
        Ok(Summary::default())
    }

    fn update(&self, rows: GroupedRows<Self>, arguments: &[Vector]) -> Result<()> {
        let column = self.scale.doubles(&arguments[0])?;
        let values = column.numbers::<f64>()?;
        rows.each(column.nulls(), |summary, row| {
            let value = if values[row].is_nan() { f64::NAN } else { values[row] };
            summary.buffer.push(ordered(value.to_bits() as i64));
            // A great accuracy keeps most samples, and then the buffer grows with them.
            if summary.buffer.len() >= BUFFERED.max(summary.samples.len() / 2) {
                summary.flush(self.error);
            }
            Ok(())
        })
    }

    fn merge(&self, summary: &mut Summary, exported: &[u8]) -> Result<()> {
        summary.flush(self.error);
        let others = Vec::from_iter(exported.as_chunks().0.as_chunks().0.iter().map(|bytes| {
            let [value, gap, doubt] = <[_; 3]>::map(*bytes, i64::from_le_bytes);
            Sample { value, gap, doubt }
        }));
        let counts = [summary.count, others.iter().map(|sample| sample.gap).sum()];
        let sides = [std::mem::take(&mut summary.samples), others];
        let mut taken = [0, 0];
        // A sample amid those of the other side takes on that side's doubt.
        while let [Some(own), Some(other)] = [0, 1].map(|side| sides[side].get(taken[side])) {
            let (side, mut sample) = if own.value < other.value { (0, *own) } else { (1, *other) };
            if taken[1 - side] > 0 {
                sample.doubt += (2.0 * self.error * counts[1 - side] as f64) as i64;
            }
            taken[side] += 1;
            summary.samples.push(sample);
        }
        summary.samples.extend(sides[0][taken[0]..].iter().chain(&sides[1][taken[1]..]));
        summary.count += counts[1];
        if counts[0] > 0 {
            summary.compress(self.error);
        }
        Ok(())
    }

    fn export(&self, mut summary: Summary) -> Result<Vec<u8>> {
        summary.flush(self.error);
        let numbers = summary.samples.iter().flat_map(|own| [own.value, own.gap, own.doubt]);
        Ok(numbers.flat_map(i64::to_le_bytes).collect())
    }

    fn finish(&self, states: impl Iterator<Item = Result<Summary>>) -> Result<Flat> {
        let (mut results, mut filled) = (Vec::new(), Vec::new());
        let Fractions { values: fractions, listed } = &self.fractions;
        for summary in states {
            let mut summary = summary?;
            summary.flush(self.error);
            filled.push(summary.count > 0 && !fractions.is_empty());
            let found = fractions.iter().map(|&fraction| summary.quantile(fraction, self.error));
            results.extend(found.map(|value| f64::from_bits(ordered(value.unwrap_or(0)) as u64)));
        }
        let mut results = self.scale.values(Flat::new(results, None))?;
        if *listed {
            let lengths = std::iter::repeat_n(fractions.len(), filled.len());
            results = list(OffsetBuffer::from_lengths(lengths), results);
        }
        Ok(results.with_more_nulls(Some(&NullBuffer::from(filled))))
    }

    fn bytes(summary: &Summary) -> usize {
        summary.samples.capacity() * size_of::<Sample>() + summary.buffer.capacity() * 8
    }
}
