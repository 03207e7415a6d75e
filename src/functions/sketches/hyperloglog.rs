//! The `hll_*` functions, on the HyperLogLog sketch of DataSketches.

use datasketches::hll::{HllSketch, HllType, HllUnion};
use firesteel_types::DataType::{Binary, Boolean, Integer, Long, Null, String};
use firesteel_types::{Condition, Error, Result};
use firesteel_vector::Vector;

use super::keys::each_key;
use super::{Caller, runtime};
use crate::adapters::Optional;
use crate::aggregate::{GroupedRows, Summarizer};
use crate::{BoundAggregate, BoundScalar, CallSite, Function, Notation};

const INVALID_SKETCH: Condition = runtime("HLL_INVALID_INPUT_SKETCH_BUFFER", "22546");
const INVALID_SIZE: Condition = runtime("HLL_INVALID_LG_K", "22546");
const VARYING_SIZE: Condition = runtime("HLL_K_MUST_BE_CONSTANT", "42K0E");
const DIFFERENT_SIZES: Condition = runtime("HLL_UNION_DIFFERENT_LG_K", "22000");
const DEFAULT_SIZE: u8 = 12;

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["hll_sketch_agg"],
        python: &["hll_sketch_agg(col: ColumnOrName, lgConfigK: int | Column | None = None)"],
        doc: "A HyperLogLog sketch of the distinct values, with `2^lgConfigK` registers.",
        example: ("hll_sketch_estimate(hll_sketch_agg('a', 10))", "1"),
        notation: Notation::Custom(|name, given| Notation::call(name, given, &["", "12"])),
        ..Function::aggregate(bind_sketch)
    },
    Function {
        names: &["hll_union_agg"],
        python: &["hll_union_agg(col: ColumnOrName, \
                   allowDifferentLgConfigK: bool | Column | None = None)"],
        doc: "The union of HyperLogLog sketches.",
        example: ("hll_sketch_estimate(hll_union_agg((SELECT hll_sketch_agg(1))))", "1"),
        notation: Notation::Custom(|name, given| Notation::call(name, given, &["", "false"])),
        ..Function::aggregate(|site| {
            let signature = site.exact_signature(1, &[Binary, Boolean], Binary)?;
            let flag = site.arguments.get(1).map(|_| site.constant(1, "allowDifferentLgConfigK"));
            let mixes = flag.transpose()?.is_some_and(|flag| flag.as_boolean() == Some(true));
            Unions { caller: Caller::of(site), size: None, mixes }
                .bind(signature.with_nullable(false))
        })
    },
    Function {
        names: &["hll_union"],
        python: &["hll_union(col1: ColumnOrName, col2: ColumnOrName, \
                   allowDifferentLgConfigK: bool | None = None)"],
        doc: "The union of two HyperLogLog sketches.",
        example: ("hll_sketch_estimate(hll_union(hll_sketch_agg(1), hll_sketch_agg(2)))", "2"),
        notation: Notation::Custom(|name, given| Notation::call(name, given, &["", "", "false"])),
        ..Function::scalar(bind_union)
    },
    Function {
        names: &["hll_sketch_estimate"],
        python: &["hll_sketch_estimate(col: ColumnOrName)"],
        doc: "About how many distinct values a HyperLogLog sketch has seen.",
        example: ("hll_sketch_estimate(hll_sketch_agg(1))", "1"),
        ..Function::scalar(|site| {
            let caller = Caller::of(site);
            site.exact_signature(1, &[Binary], Long)?.fallible_kernel(true, move |call| {
                call.map(|bytes| read(&caller, bytes).map(|own| own.estimate().round() as i64))
            })
        })
    },
];

struct Unions {
    caller: Caller,
    /// The size of a sketch of values. A union of sketches takes that of the first.
    size: Option<u8>,
    /// Whether sketches of different sizes may be united.
    mixes: bool,
}

fn bind_sketch(site: &CallSite) -> Result<BoundAggregate> {
    site.arity(1..=2)?;
    let key = match site.data_type(0) {
        key @ (Integer | Long | String | Binary) => key.clone(),
        Null => Integer,
        _ => return Err(site.unexpected_type(0, "(INT or BIGINT or STRING or BINARY)")),
    };
    let (signature, caller) = (site.exact_signature(1, &[key, Integer], Binary)?, Caller::of(site));
    let size = caller.constant_size(site, VARYING_SIZE, DEFAULT_SIZE.into())?;
    let size = Some(caller.size(INVALID_SIZE, "lgConfigK", 4..=21, size)?);
    Unions { caller, size, mixes: false }.bind(signature.with_nullable(false))
}

fn bind_union(site: &CallSite) -> Result<BoundScalar> {
    let (signature, caller) =
        (site.exact_signature(2, &[Binary, Binary, Boolean], Binary)?, Caller::of(site));
    signature.fallible_kernel(true, move |call| {
        call.write(|(left, right, Optional(mixes)), out| -> Result<()> {
            let (left, right) = (read(&caller, left)?, read(&caller, right)?);
            let sizes = [left.lg_config_k(), right.lg_config_k()];
            check_sizes(&caller, sizes, mixes.unwrap_or(false))?;
            let mut union = new_union(sizes[0].min(sizes[1]))?;
            union.update(&left);
            union.update(&right);
            *out = write(&union);
            Ok(())
        })
    })
}

fn new_union(size: u8) -> Result<HllUnion> {
    HllUnion::new(size).map_err(Error::internal)
}

fn check_sizes(caller: &Caller, [left, right]: [u8; 2], mixes: bool) -> Result<()> {
    if mixes || left == right {
        return Ok(());
    }
    let problem = format!(
        "the sketches have an `lgConfigK` of {left} and {right}; \
         set `allowDifferentLgConfigK` to unite them"
    );
    Err(caller.error(DIFFERENT_SIZES, &problem).with("left", left).with("right", right))
}

fn read(caller: &Caller, bytes: &[u8]) -> Result<HllSketch> {
    HllSketch::deserialize(bytes)
        .map_err(|_| caller.invalid_sketch(INVALID_SKETCH, "hll_sketch_agg"))
}

/// Spark writes the updatable form, where a sparse sketch's coupons are in their list or their
/// hash table. The library writes the compact form, where they are packed.
fn write(union: &HllUnion) -> Vec<u8> {
    const COMPACT: u8 = 8;
    let mut bytes = union.serialize(HllType::Hll8);
    bytes[5] &= !COMPACT;
    let (bits, mode) = (bytes[4], bytes[7] & 3);
    if mode == 0 {
        bytes.resize(8 + (4 << bits), 0);
    } else if mode == 1 {
        let (coupons, mut table) = (bytes.split_off(12), vec![[0; 4]; 1 << bits]);
        for &coupon in coupons.as_chunks().0 {
            let mut slot = u32::from_le_bytes(coupon) as usize & ((1 << 26) - 1);
            let (stride, mask) = (slot >> bits | 1, table.len() - 1);
            while table[slot & mask] != [0; 4] {
                slot += stride;
            }
            table[slot & mask] = coupon;
        }
        bytes.extend(table.as_flattened());
    }
    bytes
}

impl Summarizer for Unions {
    type State = Option<HllUnion>;

    fn start(&self) -> Result<Self::State> {
        self.size.map(new_union).transpose()
    }

    fn update(&self, rows: GroupedRows<Self>, arguments: &[Vector]) -> Result<()> {
        let column = arguments[0].flatten();
        if self.size.is_none() {
            return rows.each_bytes(&column, |union, sketch| self.merge(union, sketch));
        }
        each_key(rows, &column, column.nulls(), |union, key, _| {
            if let Some(union) = union {
                union.update_value(key);
            }
        })
    }

    fn merge(&self, union: &mut Self::State, exported: &[u8]) -> Result<()> {
        let sketch = read(&self.caller, exported)?;
        let union = match union {
            Some(union) => union,
            None => union.insert(new_union(sketch.lg_config_k())?),
        };
        check_sizes(&self.caller, [union.lg_config_k(), sketch.lg_config_k()], self.mixes)?;
        union.update(&sketch);
        Ok(())
    }

    fn export(&self, union: Self::State) -> Result<Vec<u8>> {
        Ok(write(&union.map_or_else(|| new_union(DEFAULT_SIZE), Ok)?))
    }

    fn bytes(union: &Self::State) -> usize {
        union.as_ref().map_or(0, HllUnion::estimated_size)
    }
}
