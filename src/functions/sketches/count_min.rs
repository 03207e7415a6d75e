//! `count_min_sketch` (Cormode and Muthukrishnan, 2005), with Spark's hashes and layout.

use firesteel_types::DataType::{Binary, Double, Integer, Long, Null, String};
use firesteel_types::{Error, Result, Value};
use firesteel_vector::Vector;

use crate::aggregate::{GroupedRows, Summarizer};
use crate::constants::{out_of_range, unexpected_null};
use crate::hashing::murmur3;
use crate::math::{JavaRandom, below};
use crate::{BoundAggregate, CallSite, Function};

const PRIME: i64 = i32::MAX as i64;
const MOST_COUNTERS: f64 = (1 << 27) as f64;

pub(super) const FUNCTIONS: &[Function] = &[Function {
    names: &["count_min_sketch"],
    doc: "A sketch of how often each value occurs, for an error, a confidence and a seed.",
    example: ("length(count_min_sketch(1, 0.5D, 0.5D, 1))", "60"),
    ..Function::aggregate(bind)
}];

/// Each row of `width` counters has a hash function, which its multiplier picks.
struct CountMin {
    width: usize,
    multipliers: Vec<i64>,
}

fn bind(site: &CallSite) -> Result<BoundAggregate> {
    site.arity(4..=4)?;
    let item = match site.data_type(0) {
        text @ (String | Binary) => text.clone(),
        whole if whole.is_integral() || *whole == Null => Long,
        _ => return Err(site.unexpected_type(0, "(INTEGRAL or STRING or BINARY)")),
    };
    site.require(1, "DOUBLE", |given| *given == Double)?;
    site.require(2, "DOUBLE", |given| *given == Double)?;
    site.require(3, "(INT or BIGINT)", |given| matches!(given, Integer | Long))?;
    let fraction = |index, name| match site.constant(index, name)? {
        Value::Float(fraction) => Ok(*fraction),
        _ => Err::<_, Error>(unexpected_null(name)),
    };
    let (error, confidence) = (fraction(1, "eps")?, fraction(2, "confidence")?);
    let mut random = JavaRandom::new((site.constant_integer(3, "seed")? as i32).into());
    if error.is_nan() || error <= 0.0 {
        return Err(out_of_range("eps", "(0.0, 1.7976931348623157E308]", error));
    } else if !(confidence > 0.0 && confidence < 1.0) {
        return Err(out_of_range("confidence", "(0.0, 1.0)", confidence));
    }
    let width = (2.0 / error).ceil().max(1.0);
    let depth = (-(-confidence).ln_1p() / std::f64::consts::LN_2).ceil();
    if width * depth > MOST_COUNTERS {
        return Err(Error::not_implemented("A count-min sketch of over 134,217,728 counters"));
    }
    let multiplier = |_| below(PRIME as u64, || random.bits(31)) as i64;
    let multipliers = (0..depth as usize).map(multiplier).collect();
    let signature = site.casting_to(vec![item, Double, Double, Long], Binary);
    CountMin { width: width as usize, multipliers }.bind(signature.with_nullable(false))
}

impl Summarizer for CountMin {
    type State = Vec<i64>;

    fn start(&self) -> Result<Vec<i64>> {
        Ok(vec![0; self.width * self.multipliers.len()])
    }

    fn update(&self, rows: GroupedRows<Self>, arguments: &[Vector]) -> Result<()> {
        let (column, width) = (arguments[0].flatten(), self.width);
        let Some(items) = column.integers() else {
            return rows.each_bytes(&column, |counters, item| {
                let mut hash = murmur3(item, 0);
                let step = murmur3(item, hash);
                for line in counters.chunks_mut(width) {
                    line[((hash as i32).unsigned_abs() % width as u32) as usize] += 1;
                    hash = hash.wrapping_add(step);
                }
                Ok(())
            });
        };
        rows.each(column.nulls(), |counters, row| {
            for (line, multiplier) in counters.chunks_mut(width).zip(&self.multipliers) {
                let hash = multiplier.wrapping_mul(items[row]);
                line[((hash.wrapping_add(hash >> 32) & PRIME) as u32 % width as u32) as usize] += 1;
            }
            Ok(())
        })
    }

    fn merge(&self, counters: &mut Vec<i64>, exported: &[u8]) -> Result<()> {
        let others = exported.as_rchunks().1.iter().rev().map(|bytes| i64::from_be_bytes(*bytes));
        counters.iter_mut().rev().zip(others).for_each(|(own, other)| *own += other);
        Ok(())
    }

    /// The version, the number of items, the depth, the width, the multipliers and the counters.
    fn export(&self, counters: Vec<i64>) -> Result<Vec<u8>> {
        let mut bytes = 1_i32.to_be_bytes().to_vec();
        bytes.extend(counters[..self.width].iter().sum::<i64>().to_be_bytes());
        bytes.extend(
            [self.multipliers.len(), self.width].map(|n| (n as i32).to_be_bytes()).concat(),
        );
        bytes.extend(self.multipliers.iter().chain(&counters).flat_map(|n| n.to_be_bytes()));
        Ok(bytes)
    }

    fn bytes(counters: &Vec<i64>) -> usize {
        size_of_val(&counters[..])
    }
}
