//! `approx_count_distinct`, by HyperLogLog++ (Heule, Nunkesser and Hall, 2013) on Spark's hash.
//!
//! A group has a byte for each register. Between linear counting and the raw estimate, the paper
//! corrects a bias from measured tables; here the bias is computed from its expectation.

use std::f64::consts::LN_2;

use firesteel_types::{Condition, DataType, Error, ErrorClass, Result, Value};
use firesteel_vector::{Flat, Strings, Vector};

use super::{Accumulator, BoundAggregate, Groups};
use crate::adapters::Call;
use crate::{CallSite, Function, Notation};

pub(super) const FUNCTIONS: &[Function] = &[Function {
    names: &["approx_count_distinct"],
    python: &[
        "approx_count_distinct(col: ColumnOrName, rsd: float | None = None)",
        "approxCountDistinct=approx_count_distinct(col: ColumnOrName, rsd: float | None = None)",
    ],
    doc: "About how many distinct values there are, with a relative deviation of 0.05 or `rsd`.",
    example: ("approx_count_distinct('a')", "1"),
    notation: Notation::Custom(|name, arguments| {
        Notation::call(name, arguments.get(..1).unwrap_or_default(), &[])
    }),
    ..Function::aggregate(bind)
}];

struct Sketches {
    data_type: DataType,
    /// How many bits of a hash pick its register.
    bits: u32,
    registers: Vec<u8>,
}

fn bind(site: &CallSite) -> Result<BoundAggregate> {
    site.arity(1..=2)?;
    let (mut deviation, data_type) = (0.05, site.data_type(0).clone());
    if site.arguments.len() == 2 {
        deviation = match (site.constant(1, "relativeSD")?, site.data_type(1)) {
            (Value::Float(deviation), _) => *deviation,
            (Value::Decimal(unscaled), DataType::Decimal(decimal)) => {
                *unscaled as f64 / 10_f64.powi(decimal.scale.into())
            }
            _ => return Err(site.unexpected_type(1, "DOUBLE")),
        };
    }
    let bits = (2.0 * (1.106 / deviation).ln() / LN_2).ceil() as u32;
    if bits < 4 {
        return Err(Condition::new(ErrorClass::Analysis, "FAILED_FUNCTION_CALL", "38000")
            .error("The deviation of `approx_count_distinct` must be above 0 and at most 0.39.")
            .with("funcName", site.quoted_name()));
    }
    if bits > 18 || crate::nested::has_map(&data_type) {
        return Err(Error::not_implemented(
            "`approx_count_distinct` of maps, or with a deviation below 0.0022,",
        ));
    }
    let signature = site.casting_to(site.data_types(), DataType::Long).with_nullable(false);
    Ok(BoundAggregate::new(signature, move || Sketches {
        data_type: data_type.clone(),
        bits,
        registers: Vec::new(),
    }))
}

fn estimate(registers: &[u8]) -> f64 {
    let (count, bits) = (registers.len() as f64, registers.len().ilog2() as usize);
    let empty = registers.iter().filter(|&&rank| rank == 0).count() as f64;
    let alpha =
        [0.673, 0.697, 0.709].get(bits - 4).copied().unwrap_or(0.7213 / (1.0 + 1.079 / count));
    let sum: f64 = registers.iter().map(|&rank| 1.0 / (1_u64 << rank) as f64).sum();
    let raw = alpha * count * count / sum;
    if empty > 0.0 && raw <= 2.5 * count {
        return count * (count / empty).ln();
    } else if raw >= 5.0 * count {
        return raw;
    }
    // The load of a register at which the raw estimate is expected to be what it is.
    let (mut low, mut high) = (0.0, 6.0);
    for _ in 0..30 {
        let load: f64 = (low + high) / 2.0;
        let mean: f64 = (0..40)
            .map(|rank| 0.5_f64.powi(rank))
            .map(|share| share / 2.0 * (-load * share).exp())
            .sum();
        *if count / (2.0 * LN_2 * mean) < raw { &mut low } else { &mut high } = load;
    }
    low * count
}

impl Accumulator for Sketches {
    fn resize(&mut self, groups: usize) {
        self.registers.resize(groups << self.bits, 0);
    }

    fn update(&mut self, groups: Groups, arguments: &[Vector], _position: u64) -> Result<()> {
        let (bits, call) = (self.bits, Call { arguments, rows: arguments[0].len() });
        let hashes = crate::hashing::xxhash_rows(call, std::slice::from_ref(&self.data_type));
        groups.visit_values(&hashes, arguments[0].validity().as_ref(), |group, hash| {
            let register = &mut self.registers[group << bits | (hash >> (64 - bits)) as usize];
            let rank = (hash << bits | 1 << (bits - 1)).leading_zeros() as u8 + 1;
            *register = rank.max(*register);
        });
        Ok(())
    }

    fn merge(&mut self, groups: &[u32], state: &[Flat]) -> Result<()> {
        let sketches = state[0].strings()?;
        for (row, &group) in groups.iter().enumerate() {
            let own = &mut self.registers[(group as usize) << self.bits..];
            own.iter_mut().zip(sketches.get(row)).for_each(|(own, &other)| *own = other.max(*own));
        }
        Ok(())
    }

    fn export(&mut self) -> Result<Vec<Flat>> {
        let registers = std::mem::take(&mut self.registers);
        Ok(vec![Flat::new(Strings::from_iter(registers.chunks(1 << self.bits)), None)])
    }

    fn finish(&mut self) -> Result<Flat> {
        let registers = std::mem::take(&mut self.registers);
        let counts = registers.chunks(1 << self.bits).map(|sketch| estimate(sketch).round() as i64);
        Ok(Flat::new(Vec::from_iter(counts), None))
    }

    fn ignores_order(&self) -> bool {
        true
    }

    fn bytes(&self) -> usize {
        self.registers.capacity()
    }
}
