//! Building, uniting, intersecting and subtracting theta and tuple sketches.

use datasketches::tuple::{
    CompactTupleSketch, TupleANotB, TupleIntersection, TupleSketch, TupleSketchBuilder, TupleUnion,
    TupleUnionBuilder,
};
use firesteel_types::DataType::{self, Binary, Double, Float, Integer, Long, Null};
use firesteel_types::{Condition, Error, Result, Value};
use firesteel_vector::{NullBuffer, Vector};

use super::keys::each_key;
use super::theta_formats::{Measure, Mode, Nothing, Number, Summary, read_theta};
use super::{Caller, runtime};
use crate::adapters::{Optional, Output};
use crate::aggregate::{GroupedRows, Summarizer};
use crate::constants::{failed_check, unexpected_null};
use crate::{BoundAggregate, BoundScalar, CallSite};

const INVALID_SIZE: Condition = runtime("SKETCH_INVALID_LG_NOM_ENTRIES", "22003");
const VARYING_SIZE: Condition = runtime("THETA_LG_NOM_ENTRIES_MUST_BE_CONSTANT", "42K0E");

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Operation {
    Sketch,
    Union,
    Intersection,
    Difference,
}

/// The optional arguments.
#[derive(Clone, Copy)]
struct Options {
    size: u8,
    mode: Mode,
}

const DEFAULTS: Options = Options { size: 12, mode: Mode::Sum };

impl Operation {
    fn has_size(self) -> bool {
        matches!(self, Self::Sketch | Self::Union)
    }

    /// `leading`, and then the types of the optional arguments.
    fn parameters<S: Summary>(self, leading: &[DataType]) -> Vec<DataType> {
        let mode = (S::NUMBER.is_some() && self != Self::Difference).then_some(DataType::String);
        leading.iter().cloned().chain(self.has_size().then_some(Integer)).chain(mode).collect()
    }
}

impl Options {
    fn set_size(&mut self, caller: &Caller, size: i64) -> Result<()> {
        caller.size(INVALID_SIZE, "lgNomEntries", 4..=26, size).map(|size| self.size = size)
    }

    /// The options of a tuple function from the argument `first` on, which must be constants.
    fn of_tuple(site: &CallSite, first: usize, has_size: bool) -> Result<Self> {
        let (mut options, caller) = (DEFAULTS, Caller::of(site));
        let mut given = first..site.arguments.len();
        let refuse = |error: Error| failed_check(error.message());
        if has_size && let Some(index) = given.next() {
            let size = site.constant_integer(index, "lgNomEntries")?;
            options.set_size(&caller, size).map_err(refuse)?;
        }
        if let Some(index) = given.next() {
            let Value::Bytes(mode) = site.constant_as(index, "mode", &DataType::String)? else {
                return Err(unexpected_null("mode"));
            };
            options.mode = Mode::parse(&caller, &mode).map_err(refuse)?;
        }
        Ok(options)
    }
}

type Table<S> = TupleSketch<S, Box<dyn Fn() -> S + Send>, fn(&mut S, S)>;
type Combine<S> = Box<dyn Fn(&mut S, &S) + Send>;

enum Combination<S> {
    Union(TupleUnion<S, Combine<S>>),
    Intersection(TupleIntersection<S, Combine<S>>),
}

impl<S: Summary> Combination<S> {
    fn new(operation: Operation, Options { size, mode }: Options) -> Result<Self> {
        let combine: Combine<S> = Box::new(move |own, other| {
            let earlier = std::mem::replace(own, S::new(mode));
            own.absorb(earlier);
            own.absorb(*other);
        });
        if operation == Operation::Intersection {
            return Ok(Self::Intersection(TupleIntersection::new(combine)));
        }
        let union = TupleUnionBuilder::default().lg_k(size).build_with(combine);
        union.map(Self::Union).map_err(Error::internal)
    }

    fn add(&mut self, sketch: &CompactTupleSketch<S>) -> Result<()> {
        match self {
            Self::Union(union) => union.update(sketch),
            Self::Intersection(intersection) => intersection.update(sketch),
        }
        .map_err(Error::internal)
    }

    /// The intersection of no sketches is empty, as their union is.
    fn write(&self) -> Result<Vec<u8>> {
        match self {
            Self::Union(union) => S::write(&union.to_sketch(true)),
            Self::Intersection(intersection) => match intersection.to_sketch(true) {
                Some(sketch) => S::write(&sketch),
                None => Self::new(Operation::Union, DEFAULTS)?.write(),
            },
        }
    }
}

struct Sketches<S> {
    caller: Caller,
    operation: Operation,
    options: Options,
    summary: S,
}

struct State<S> {
    keys: Option<Table<S>>,
    sketches: Option<Combination<S>>,
}

/// The type that a key is hashed as. Tuple sketches count any other scalar by its text.
fn key_type<S: Summary>(site: &CallSite) -> Result<DataType> {
    match site.data_type(0) {
        Null => Ok(Integer),
        Float => Ok(Double),
        key @ (Integer | Long | Double | DataType::String | Binary) => Ok(key.clone()),
        key @ DataType::Array { element, .. } if matches!(**element, Integer | Long) => {
            Ok(key.clone())
        }
        _ if S::NUMBER.is_some() && site.can_cast(0, &DataType::String) => Ok(DataType::String),
        _ => Err(site.unexpected_type(
            0,
            "(ARRAY<INT> or ARRAY<BIGINT> or BINARY or DOUBLE or FLOAT or INT or BIGINT or STRING)",
        )),
    }
}

pub(super) fn aggregate<S: Summary>(
    site: &CallSite,
    operation: Operation,
) -> Result<BoundAggregate> {
    let (mut leading, caller) = (vec![Binary], Caller::of(site));
    if operation == Operation::Sketch && !site.arguments.is_empty() {
        leading = [key_type::<S>(site)?].into_iter().chain(S::NUMBER).collect();
    }
    let (parameters, mut options) = (operation.parameters::<S>(&leading), DEFAULTS);
    let signature = site.signature_from(leading.len(), &parameters, Binary)?;
    if S::NUMBER.is_some() {
        options = Options::of_tuple(site, leading.len(), operation.has_size())?;
    } else {
        if operation != Operation::Sketch {
            site.require(0, "BINARY", |given| *given == Binary)?;
        }
        site.require(1, "INT", |given| *given == Integer)?;
        options
            .set_size(&caller, caller.constant_size(site, VARYING_SIZE, DEFAULTS.size.into())?)?;
    }
    let summary = S::new(options.mode);
    Sketches { caller, operation, options, summary }.bind(signature.with_nullable(false))
}

impl<S: Summary> Sketches<S> {
    fn combination<'a>(
        &self,
        slot: &'a mut Option<Combination<S>>,
    ) -> Result<&'a mut Combination<S>> {
        match slot {
            Some(combination) => Ok(combination),
            None => Ok(slot.insert(Combination::new(self.operation, self.options)?)),
        }
    }
}

impl<S: Summary> Summarizer for Sketches<S> {
    type State = State<S>;

    fn start(&self) -> Result<State<S>> {
        let (summary, builder) = (self.summary, TupleSketchBuilder::default());
        let keys = (self.operation == Operation::Sketch).then(|| {
            let start: Box<dyn Fn() -> S + Send> = Box::new(move || summary);
            builder.lg_k(self.options.size).build_with(start, S::absorb as fn(&mut S, S))
        });
        Ok(State { keys: keys.transpose().map_err(Error::internal)?, sketches: None })
    }

    fn update(&self, rows: GroupedRows<Self>, arguments: &[Vector]) -> Result<()> {
        let column = arguments[0].flatten();
        if self.operation != Operation::Sketch {
            return rows.each_bytes(&column, |state, sketch| self.merge(state, sketch));
        }
        let measured = arguments.get(1).and_then(Vector::validity);
        let valid = NullBuffer::union(column.nulls(), measured.as_ref());
        let summaries = S::of_rows(arguments)?;
        each_key(rows, &column, valid.as_ref(), |state, key, row| {
            if let Some(keys) = &mut state.keys {
                keys.update(key, summaries[row]);
            }
        })
    }

    fn merge(&self, state: &mut State<S>, exported: &[u8]) -> Result<()> {
        self.combination(&mut state.sketches)?.add(&S::read(&self.caller, exported)?)
    }

    fn export(&self, State { keys, mut sketches }: State<S>) -> Result<Vec<u8>> {
        let combination = self.combination(&mut sketches)?;
        if let Some(keys) = keys {
            combination.add(&keys.compact(false))?;
        }
        combination.write()
    }

    fn bytes(state: &State<S>) -> usize {
        state.keys.as_ref().map_or(0, TupleSketch::estimated_size)
            + state.sketches.as_ref().map_or(0, |combination| match combination {
                Combination::Union(union) => union.estimated_size(),
                Combination::Intersection(intersection) => intersection.estimated_size(),
            })
    }
}

/// An operation on two sketches, of which the second is a theta sketch if `with_theta`.
pub(super) fn pairwise<S: Summary>(
    site: &CallSite,
    operation: Operation,
    with_theta: bool,
) -> Result<BoundScalar> {
    let signature =
        site.exact_signature(2, &operation.parameters::<S>(&[Binary, Binary]), Binary)?;
    let (caller, is_tuple) = (Caller::of(site), S::NUMBER.is_some());
    let options =
        if is_tuple { Options::of_tuple(site, 2, operation.has_size())? } else { DEFAULTS };
    signature.fallible_kernel(true, move |call| {
        let call = if is_tuple { call.leading(2) } else { call };
        call.write(|(left, right, Optional(size)): (_, _, Optional<i32>), out| -> Result<()> {
            let mut options = options;
            size.map(|size| options.set_size(&caller, size.into())).transpose()?;
            let left = S::read(&caller, left)?;
            let right = match with_theta {
                true => read_theta(&caller, right, S::new(options.mode))?,
                false => S::read(&caller, right)?,
            };
            *out = if operation == Operation::Difference {
                S::write(&TupleANotB::new().compute(&left, &right, true).map_err(Error::internal)?)?
            } else {
                let mut combination = Combination::new(operation, options)?;
                combination.add(&left)?;
                combination.add(&right)?;
                combination.write()?
            };
            Ok(())
        })
    })
}

pub(super) fn theta_estimate(site: &CallSite) -> Result<BoundScalar> {
    let caller = Caller::of(site);
    site.exact_signature(1, &[Binary], Long)?.fallible_kernel(true, move |call| {
        call.map(|bytes| Nothing::read(&caller, bytes).map(|own| own.estimate().round() as i64))
    })
}

pub(super) fn statistic<S: Summary>(
    site: &CallSite,
    of: fn(&CompactTupleSketch<S>) -> f64,
) -> Result<BoundScalar> {
    let caller = Caller::of(site);
    site.exact_signature(1, &[Binary], Double)?.fallible_kernel(true, move |call| {
        call.map(|bytes| S::read(&caller, bytes).map(|sketch| of(&sketch)))
    })
}

/// The numbers of all keys, combined as `Total`s by the mode.
pub(super) fn total<N: Number, Total: Number + From<N> + Output>(
    site: &CallSite,
) -> Result<BoundScalar> {
    let signature = site.exact_signature(1, &[Binary, DataType::String], Total::TYPE)?;
    let (caller, mode) = (Caller::of(site), Options::of_tuple(site, 1, false)?.mode);
    signature.fallible_kernel(true, move |call| {
        call.map(|bytes| -> Result<Total> {
            let sketch = Measure::<N>::read(&caller, bytes)?;
            let numbers = sketch.iter().map(|entry| Total::from(entry.summary().number));
            let total = match mode {
                Mode::Sum => numbers.reduce(Total::plus),
                Mode::Min => numbers.min_by(|left, right| left.order(*right)),
                Mode::Max => numbers.max_by(|left, right| left.order(*right)),
                Mode::AlwaysOne => {
                    numbers.map(|_| Total::STARTS[mode as usize]).reduce(Total::plus)
                }
            };
            Ok(total.unwrap_or_default())
        })
    })
}
