//! The `kll_*` functions, on the quantile sketch of Karnin, Lang and Liberty (2016).

use std::marker::PhantomData;

use datasketches::common::NonNanFloat;
use datasketches::common::SearchCriteria::Inclusive;
use datasketches::kll::KllSketch;
use firesteel_codecs::text::{write_double, write_float, written};
use firesteel_types::DataType::{self, Binary, Double, Float, Integer, Long};
use firesteel_types::{Condition, Error, Result};
use firesteel_vector::{Flat, Native, OffsetBuffer, Values, Vector};

use super::{Caller, runtime};
use crate::aggregate::{GroupedRows, Summarizer, list};
use crate::constants::failed_check;
use crate::{BoundAggregate, BoundScalar, CallSite, Function};

const INVALID_SKETCH: Condition = runtime("KLL_INVALID_INPUT_SKETCH_BUFFER", "22000");
const INVALID_RANK: Condition = runtime("KLL_SKETCH_INVALID_QUANTILE_RANGE", "22003");
const DEFAULT_SIZE: u16 = 200;

/// One function for a type of number. `$call` is the example around the function's name.
macro_rules! declare {
    ($stem:literal, $kind:literal, $python:literal, $doc:literal,
     [$($before:expr),*; $($after:expr),*] => $result:literal, $body:expr) => {
        Function {
            names: &[concat!($stem, $kind)],
            python: &[concat!($stem, $kind, "(", $python, ")")],
            doc: $doc,
            example: (concat!($($before,)* $stem, $kind, "(", $($after),*), $result),
            ..$body
        }
    };
}

macro_rules! kll_functions {
    ($kind:literal, $number:ty, $sample:literal) => {
        &[
            declare!("kll_sketch_agg_", $kind, "col: ColumnOrName, k: int | Column | None = None",
                "A KLL sketch of the numbers' quantiles, which is more exact for a greater `k`.",
                ["kll_sketch_get_n_", $kind, "("; $kind, "(7)))"] => "1",
                Function::aggregate(|site| aggregate::<$number>(site, false))),
            declare!("kll_merge_agg_", $kind, "col: ColumnOrName, k: int | Column | None = None",
                "The KLL sketch of the numbers of all the sketches.",
                ["kll_sketch_get_n_", $kind, "("; "(SELECT ", $sample, ")))"] => "1",
                Function::aggregate(|site| aggregate::<$number>(site, true))),
            declare!("kll_sketch_merge_", $kind, "left: ColumnOrName, right: ColumnOrName",
                "The KLL sketch of the numbers of two sketches.",
                ["kll_sketch_get_n_", $kind, "("; $sample, ", ", $sample, "))"] => "2",
                Function::scalar(merge_two::<$number>)),
            declare!("kll_sketch_get_n_", $kind, "col: ColumnOrName",
                "How many numbers a KLL sketch has seen.",
                [; $sample, ")"] => "1", Function::scalar(count::<$number>)),
            declare!("kll_sketch_get_quantile_", $kind, "sketch: ColumnOrName, rank: ColumnOrName",
                "The number at about a rank from 0 to 1 in a KLL sketch, or one for each rank.",
                [; $sample, ", 0.5) = 7"] => "true", Function::scalar(quantile::<$number>)),
            declare!("kll_sketch_get_rank_", $kind, "sketch: ColumnOrName, quantile: ColumnOrName",
                "About what fraction of a KLL sketch does not exceed a number, or each of several.",
                [; $sample, ", 8)"] => "1.0", Function::scalar(rank::<$number>)),
            declare!("kll_sketch_to_string_", $kind, "col: ColumnOrName",
                "A description of a KLL sketch, for people to read.",
                [; $sample, ") LIKE '%Summary%'"] => "true", Function::scalar(describe::<$number>)),
        ]
    };
}

pub(super) const BIGINT: &[Function] = kll_functions!("bigint", i64, "kll_sketch_agg_bigint(7)");
pub(super) const FLOAT: &[Function] = kll_functions!("float", f32, "kll_sketch_agg_float(7F)");
pub(super) const DOUBLE: &[Function] = kll_functions!("double", f64, "kll_sketch_agg_double(7D)");

trait Number: Native {
    /// The number with a total order.
    type Item: Copy + Ord + Send + datasketches::codec::Value;
    const TYPE: DataType;
    const PLURAL: &str;

    fn accepts(data_type: &DataType) -> bool;

    /// None for NaN, which a sketch skips.
    fn item(self) -> Option<Self::Item>;

    fn of(item: Self::Item) -> Self;

    fn write(self, out: &mut Vec<u8>);
}

macro_rules! number {
    ($number:ty, $item:ty, $data_type:ident, $plural:literal, $accepts:expr, $to:expr, $from:expr,
     $write:expr) => {
        impl Number for $number {
            type Item = $item;
            const TYPE: DataType = $data_type;
            const PLURAL: &str = $plural;

            fn accepts(data_type: &DataType) -> bool {
                $accepts(data_type)
            }

            fn item(self) -> Option<$item> {
                $to(self)
            }

            fn of(item: $item) -> Self {
                $from(item)
            }

            fn write(self, out: &mut Vec<u8>) {
                $write(self, out)
            }
        }
    };
    ($float:ty, $data_type:ident, $plural:literal, $write:expr) => {
        number!(
            $float,
            NonNanFloat<$float>,
            $data_type,
            $plural,
            |given| [&Float, &$data_type].contains(&given),
            |number| NonNanFloat::<$float>::new(number).ok(),
            NonNanFloat::into_inner,
            $write
        );
    };
}

number!(i64, i64, Long, "Longs", DataType::is_integral, Some, i64::from, write_long);
number!(f32, Float, "Floats", write_float);
number!(f64, Double, "Doubles", write_double);

fn write_long(number: i64, out: &mut Vec<u8>) {
    out.extend(number.to_string().bytes());
}

type Sketch<N> = KllSketch<<N as Number>::Item>;

fn invalid(caller: &Caller) -> Error {
    caller.invalid_sketch(INVALID_SKETCH, "kll_sketch_agg_*")
}

fn read<N: Number>(caller: &Caller, bytes: &[u8]) -> Result<Sketch<N>> {
    KllSketch::deserialize(bytes).map_err(|_| invalid(caller))
}

fn absorb<N: Number>(caller: &Caller, own: &mut Sketch<N>, other: &Sketch<N>) -> Result<()> {
    // The library panics on a count that its levels cannot hold.
    if own.total_weight().saturating_add(other.total_weight()) >= 1 << 60 {
        return Err(invalid(caller));
    }
    own.merge(other);
    Ok(())
}

struct Sketches<N> {
    caller: Caller,
    merges: bool,
    /// Without one, a merger takes that of its first sketch.
    size: Option<u16>,
    number: PhantomData<N>,
}

fn aggregate<N: Number>(site: &CallSite, merges: bool) -> Result<BoundAggregate> {
    site.arity(1..=2)?;
    let input = if merges { Binary } else { N::TYPE };
    site.require(0, &input.sql(), if merges { |given| *given == Binary } else { N::accepts })?;
    site.require(1, "INT", |given| *given == Integer)?;
    let (caller, mut size) = (Caller::of(site), (!merges).then_some(DEFAULT_SIZE));
    if site.arguments.len() == 2 {
        let k = site.constant_integer(1, "k")?;
        let refusal = || failed_check(&format!("`k` is {k}, and must be from 8 to 65535."));
        size = Some(u16::try_from(k).ok().filter(|&k| k >= 8).ok_or_else(refusal)?);
    }
    let signature = site.signature_from(1, &[input, Integer], Binary)?.with_nullable(false);
    Sketches::<N> { caller, merges, size, number: PhantomData }.bind(signature)
}

impl<N: Number> Summarizer for Sketches<N> {
    type State = Option<Sketch<N>>;

    fn start(&self) -> Result<Self::State> {
        self.size.map(KllSketch::new).transpose().map_err(Error::internal)
    }

    fn update(&self, rows: GroupedRows<Self>, arguments: &[Vector]) -> Result<()> {
        let column = arguments[0].flatten();
        if self.merges {
            return rows.each_bytes(&column, |sketch, other| self.merge(sketch, other));
        }
        let numbers = column.numbers::<N>()?;
        rows.each(column.nulls(), |sketch, row| {
            if let (Some(sketch), Some(item)) = (sketch, numbers[row].item()) {
                sketch.update(item);
            }
            Ok(())
        })
    }

    fn merge(&self, sketch: &mut Self::State, exported: &[u8]) -> Result<()> {
        let other = read::<N>(&self.caller, exported)?;
        let sketch = match sketch {
            Some(sketch) => sketch,
            None => sketch.insert(KllSketch::new(other.k()).map_err(Error::internal)?),
        };
        absorb::<N>(&self.caller, sketch, &other)
    }

    fn export(&self, sketch: Self::State) -> Result<Vec<u8>> {
        Ok(sketch.unwrap_or_default().serialize())
    }

    fn bytes(sketch: &Self::State) -> usize {
        sketch.as_ref().map_or(0, KllSketch::estimated_size)
    }
}

fn merge_two<N: Number>(site: &CallSite) -> Result<BoundScalar> {
    let caller = Caller::of(site);
    site.signature(&[Binary, Binary], Binary)?.fallible_kernel(true, move |call| {
        call.write(|(left, right), out| -> Result<()> {
            let mut sketch = read::<N>(&caller, left)?;
            absorb::<N>(&caller, &mut sketch, &read::<N>(&caller, right)?)?;
            *out = sketch.serialize();
            Ok(())
        })
    })
}

fn count<N: Number>(site: &CallSite) -> Result<BoundScalar> {
    let caller = Caller::of(site);
    site.signature(&[Binary], Long)?.fallible_kernel(true, move |call| {
        call.map(|bytes| read::<N>(&caller, bytes).map(|sketch| sketch.total_weight() as i64))
    })
}

fn quantile<N: Number>(site: &CallSite) -> Result<BoundScalar> {
    let name = site.quoted_name();
    query::<N, f64, N>(site, "rank", move |sketch, rank| match sketch.quantile(rank, Inclusive) {
        Ok(item) => Ok(item.map(N::of)),
        Err(_) => Err(INVALID_RANK
            .error(format!("The rank {rank} is not from 0.0 to 1.0."))
            .with("functionName", &name)),
    })
}

fn rank<N: Number>(site: &CallSite) -> Result<BoundScalar> {
    query::<N, N, f64>(site, "quantile", |sketch, number| {
        Ok(number.item().and_then(|item| sketch.rank(&item, Inclusive)))
    })
}

/// Asks each sketch a constant question, or an array of them. An empty sketch has no `answer`.
fn query<N: Number, Question: Number, Answer: Number>(
    site: &CallSite,
    name: &str,
    answer: impl Fn(&Sketch<N>, Question) -> Result<Option<Answer>> + Send + Sync + 'static,
) -> Result<BoundScalar> {
    site.arity(2..=2)?;
    let (caller, listed) = (Caller::of(site), site.data_type(1).is_nested());
    if let DataType::Array { contains_null: true, .. } = site.data_type(1) {
        return Err(site.unexpected_type(1, &DataType::array(Question::TYPE, false).sql()));
    }
    let shaped = |number| if listed { DataType::array(number, false) } else { number };
    let signature = site.signature(&[Binary, shaped(Question::TYPE)], shaped(Answer::TYPE))?;
    site.constant(1, name)?;
    signature.fallible_kernel(true, move |call| {
        let (mut answers, mut lengths, asked) =
            (Vec::new(), Vec::new(), call.flat(1).slice(0, 1.min(call.rows)));
        let questions = match asked.values() {
            Values::List { offsets, items } => {
                &items.numbers()?[offsets.first() as usize..offsets.last() as usize]
            }
            _ => asked.numbers::<Question>()?,
        };
        let nulls = call.for_each(|bytes: Option<&[u8]>| {
            let sketch = bytes.map(|bytes| read::<N>(&caller, bytes)).transpose()?;
            for &question in questions {
                answers.push(match &sketch {
                    Some(sketch) => answer(sketch, question)?.ok_or_else(|| invalid(&caller))?,
                    None => Answer::default(),
                });
            }
            lengths.push(questions.len());
            Ok(true)
        })?;
        let answers = Flat::new(answers, None);
        let all = if listed { list(OffsetBuffer::from_lengths(lengths), answers) } else { answers };
        Ok(all.with_more_nulls(nulls.as_ref()))
    })
}

fn describe<N: Number>(site: &CallSite) -> Result<BoundScalar> {
    let caller = Caller::of(site);
    site.signature(&[Binary], DataType::String)?.fallible_kernel(true, move |call| {
        call.map(|bytes| read::<N>(&caller, bytes).map(|sketch| description::<N>(&sketch)))
    })
}

/// Laid out as Spark's. The levels and the free space are known only from the sketch's bytes.
fn description<N: Number>(sketch: &Sketch<N>) -> String {
    let (bytes, retained) = (sketch.serialize(), sketch.num_retained());
    let (levels, free) = match bytes.get(18..24).filter(|_| sketch.total_weight() > 1) {
        Some(&[levels, _, a, b, c, d]) => {
            (levels.into(), u32::from_le_bytes([a, b, c, d]) as usize)
        }
        _ => (1, usize::from(sketch.k()) - retained),
    };
    let updatable: usize = 24 + 4 * levels + (free + retained + 2) * size_of::<N>();
    let [least, greatest] = [sketch.min_item(), sketch.max_item()].map(|item| {
        item.map_or_else(|| "NaN".into(), |&item| written(|out| N::of(item).write(out)))
    });
    let percent = |error: f64| format!("{:.3}%", error * 100.0);
    let lines: [(&str, &dyn std::fmt::Display); _] = [
        ("K", &sketch.k()),
        ("Dynamic min K", &sketch.min_k()),
        ("M", &bytes[6]),
        ("N", &sketch.total_weight()),
        ("Epsilon", &percent(sketch.normalized_rank_error())),
        ("Epsilon PMF", &percent(sketch.normalized_pmf_error())),
        ("Empty", &sketch.is_empty()),
        ("Estimation Mode", &sketch.is_estimation_mode()),
        ("Levels", &levels),
        ("Level 0 Sorted", &(bytes[3] & 2 != 0)),
        ("Capacity Items", &(free + retained)),
        ("Retained Items", &retained),
        ("Free Space", &free),
        ("ReadOnly", &false),
        ("Updatable Storage Bytes", &updatable),
        ("Compact Storage Bytes", &bytes.len()),
        ("Min Item", &least),
        ("Max Item", &greatest),
    ];
    let lines = String::from_iter(lines.map(|(name, value)| format!("   {name:23}: {value}\n")));
    format!("\n### KllKll{}Sketch Summary:\n{lines}### End sketch summary\n", N::PLURAL)
}
