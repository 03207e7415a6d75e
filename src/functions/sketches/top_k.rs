//! `approx_top_k`, and the same in three steps: accumulate, combine and estimate.

use firesteel_types::{Condition, DataType, Error, Field, Result};
use firesteel_vector::{Builder, Flat, OffsetBuffer, Strings, Values, Vector};

use super::frequent_items::{Frequencies, Item, Layout};
use super::runtime;
use crate::aggregate::{GroupedRows, Summarizer, list, zipped};
use crate::constants::failed_check;
use crate::{BoundAggregate, BoundScalar, CallSite, Function, Notation};

const NULL_ARGUMENT: Condition = runtime("APPROX_TOP_K_NULL_ARG", "22004");
const NOT_POSITIVE: Condition = runtime("APPROX_TOP_K_NON_POSITIVE_ARG", "22023");
const TRACKS_TOO_MANY: Condition = runtime("APPROX_TOP_K_MAX_ITEMS_TRACKED_EXCEEDS_LIMIT", "22023");
const TRACKS_TOO_FEW: Condition = runtime("APPROX_TOP_K_MAX_ITEMS_TRACKED_LESS_THAN_K", "22023");
const DIFFERENT_SIZES: Condition = runtime("APPROX_TOP_K_SKETCH_SIZE_NOT_MATCH", "42846");
const DIFFERENT_TYPES: Condition = runtime("APPROX_TOP_K_SKETCH_TYPE_NOT_MATCH", "42846");
const DEFAULT_COUNT: i64 = 5;
const DEFAULT_TRACKED: i64 = 10_000;
const MOST_TRACKED: i64 = 1_000_000;

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["approx_top_k"],
        doc: "The commonest values, each with about its count.",
        example: ("approx_top_k('a', 2)", "[{a, 1}]"),
        notation: Notation::Custom(|name, given| Notation::call(name, given, &["", "5", "10000"])),
        ..Function::aggregate(|site| {
            site.arity(1..=3)?;
            let items = Items::of(site.data_type(0))?;
            let (count, tracked) = (positive(site, 1, "k")?, tracked(site, 2)?);
            let (count, tracked) =
                (count.unwrap_or(DEFAULT_COUNT), tracked.unwrap_or(DEFAULT_TRACKED));
            check_tracked(tracked, count)?;
            aggregate(
                site,
                TopK { items, tracked: Some(tracked), combines: false, count: Some(count) },
            )
        })
    },
    Function {
        names: &["approx_top_k_accumulate"],
        doc: "A sketch of the commonest values, for `approx_top_k_estimate`.",
        example: ("approx_top_k_accumulate('a', 50).maxItemsTracked", "50"),
        notation: Notation::Custom(|name, given| Notation::call(name, given, &["", "10000"])),
        ..Function::aggregate(|site| {
            site.arity(1..=2)?;
            let items = Items::of(site.data_type(0))?;
            let tracked = tracked(site, 1)?.or(Some(DEFAULT_TRACKED));
            aggregate(site, TopK { items, tracked, combines: false, count: None })
        })
    },
    Function {
        names: &["approx_top_k_combine"],
        doc: "One sketch of the commonest values for several.",
        example: (
            "approx_top_k_combine((SELECT approx_top_k_accumulate(1, 50))).maxItemsTracked",
            "50",
        ),
        notation: Notation::Custom(|name, given| Notation::call(name, given, &["", "-1"])),
        ..Function::aggregate(|site| {
            let items = Items::of_state(site)?;
            aggregate(site, TopK { items, tracked: tracked(site, 1)?, combines: true, count: None })
        })
    },
    Function {
        names: &["approx_top_k_estimate"],
        doc: "The commonest values of a sketch, each with about its count.",
        example: ("approx_top_k_estimate(approx_top_k_accumulate('a'))", "[{a, 1}]"),
        notation: Notation::Custom(|name, given| Notation::call(name, given, &["", "5"])),
        ..Function::scalar(bind_estimate)
    },
];

fn positive(site: &CallSite, index: usize, name: &str) -> Result<Option<i64>> {
    if index >= site.arguments.len() {
        return Ok(None);
    }
    site.implicit(index, &DataType::Integer)?;
    site.constant(index, name).map_err(|error| failed_check(error.message()))?;
    let (value, name) = (site.constant_as(index, name, &DataType::Integer)?, format!("`{name}`"));
    let problem = format!("{name} of `approx_top_k` must be a positive integer.");
    match value.as_integer() {
        Some(value @ 1..) => Ok(Some(value)),
        Some(value) => {
            Err(NOT_POSITIVE.error(problem).with("argName", name).with("argValue", value))
        }
        None => Err(NULL_ARGUMENT.error(problem).with("argName", name)),
    }
}

fn tracked(site: &CallSite, index: usize) -> Result<Option<i64>> {
    let tracked = positive(site, index, "maxItemsTracked")?;
    tracked.map(|tracked| check_tracked(tracked, 1).map(|()| tracked)).transpose()
}

fn check_tracked(tracked: i64, count: i64) -> Result<()> {
    let (condition, bound, limit) = match tracked {
        _ if tracked > MOST_TRACKED => (TRACKS_TOO_MANY, "limit", MOST_TRACKED),
        _ if tracked < count => (TRACKS_TOO_FEW, "k", count),
        _ => return Ok(()),
    };
    let problem = format!("`maxItemsTracked` is {tracked}, not from {count} to {MOST_TRACKED}.");
    Err(condition.error(problem).with("maxItemsTracked", tracked).with(bound, limit))
}

/// The type of the values that are counted.
struct Items {
    data_type: DataType,
    layout: Layout,
}

impl Items {
    fn of(data_type: &DataType) -> Result<Self> {
        let refusal =
            || failed_check(&format!("`approx_top_k` cannot count values of {data_type}."));
        Ok(Self {
            data_type: data_type.clone(),
            layout: Layout::of(data_type).ok_or_else(refusal)?,
        })
    }

    /// Those of the sketch that is the first argument.
    fn of_state(site: &CallSite) -> Result<Self> {
        use DataType::{Binary, Integer, String, Struct};
        site.arity(1..=2)?;
        let Struct(fields) = site.data_type(0) else {
            return Err(site.unexpected_type(0, "STRUCT"));
        };
        match Vec::from_iter(fields.iter().map(|field| &field.data_type))[..] {
            [Binary, Integer, item, String] => Self::of(item),
            _ => Err(failed_check("The state is not one that `approx_top_k_accumulate` gives.")),
        }
    }

    fn definition(&self) -> String {
        match &self.data_type {
            DataType::String => "item string not null".into(),
            other => format!("item {} NOT NULL", other.sql()),
        }
    }

    fn state_type(&self) -> DataType {
        DataType::Struct(
            [
                Field::new("sketch", DataType::Binary, false),
                Field::new("maxItemsTracked", DataType::Integer, false),
                Field::new("itemDataType", self.data_type.clone(), true),
                Field::new("itemDataTypeDDL", DataType::String, false),
            ]
            .into(),
        )
    }

    fn result_type(&self) -> DataType {
        let item = Field::new("item", self.data_type.clone(), true);
        let entry = [item, Field::new("count", DataType::Long, false)];
        DataType::array(DataType::Struct(entry.into()), false)
    }

    fn read(&self, bytes: &[u8]) -> Result<Frequencies> {
        Frequencies::read(self.layout, bytes).ok_or_else(invalid_sketch)
    }

    /// A row of a column of states: how many items it tracks, and its sketch.
    fn read_state(&self, states: &Flat, row: usize) -> Result<(i64, Frequencies)> {
        let Values::Struct { fields, .. } = states.values() else {
            return Err(Error::internal("`approx_top_k` was given no struct."));
        };
        if [0, 1, 3].iter().any(|&field| fields[field].is_null(row)) {
            return Err(invalid_sketch());
        }
        let (own, given) =
            (self.definition(), String::from_utf8_lossy(fields[3].strings()?.get(row)));
        if !own.eq_ignore_ascii_case(&given) {
            let problem = format!("Sketches of `{own}` and of `{given}` cannot be combined.");
            return Err(DIFFERENT_TYPES.error(problem).with("type1", own).with("type2", given));
        }
        Ok((fields[1].numbers::<i32>()?[row].into(), self.read(fields[0].strings()?.get(row))?))
    }

    fn results(
        &self,
        count: i64,
        sketches: impl Iterator<Item = Result<Option<Frequencies>>>,
    ) -> Result<Flat> {
        let (mut items, mut counts, mut lengths) = (Builder::new(&self.data_type), vec![], vec![]);
        for sketch in sketches {
            let commonest = sketch?.map(|sketch| sketch.commonest(self.layout, count as usize));
            lengths.push(commonest.as_ref().map_or(0, Vec::len));
            for (item, count) in commonest.into_iter().flatten() {
                match item {
                    Some(item) => self.layout.decode(&item, &self.data_type, &mut items)?,
                    None => items.push_null(),
                }
                counts.push(count);
            }
        }
        let entries = zipped(vec![items.finish(), Flat::new(counts, None)], None);
        Ok(list(OffsetBuffer::from_lengths(lengths), entries))
    }
}

#[cold]
fn invalid_sketch() -> Error {
    crate::conditions::ILLEGAL_ARGUMENT
        .error("The state holds no sketch such as `approx_top_k_accumulate` gives.")
}

struct TopK {
    items: Items,
    /// Without a number, all the sketches that are combined must agree on one.
    tracked: Option<i64>,
    combines: bool,
    /// How many items the result lists. Without a number, the result is the state.
    count: Option<i64>,
}

fn aggregate(site: &CallSite, top: TopK) -> Result<BoundAggregate> {
    let returns =
        if top.count.is_some() { top.items.result_type() } else { top.items.state_type() };
    let parameters = [site.data_type(0).clone(), DataType::Integer, DataType::Integer];
    top.bind(site.signature_from(1, &parameters, returns)?.with_nullable(false))
}

impl TopK {
    fn absorb(
        &self,
        state: &mut <Self as Summarizer>::State,
        size: i64,
        other: &Frequencies,
    ) -> Result<()> {
        let own = *state.0.get_or_insert(size);
        if self.tracked.is_none() && own != size {
            let problem = format!("Sketches of the sizes {own} and {size} cannot be combined.");
            return Err(DIFFERENT_SIZES.error(problem).with("size1", own).with("size2", size));
        }
        state.1.absorb(other).ok_or_else(invalid_sketch)
    }
}

impl Summarizer for TopK {
    type State = (Option<i64>, Frequencies);

    fn start(&self) -> Result<Self::State> {
        Ok((self.tracked, Frequencies::new(self.tracked.unwrap_or(MOST_TRACKED))?))
    }

    fn update(&self, rows: GroupedRows<Self>, arguments: &[Vector]) -> Result<()> {
        let (column, mut item) = (arguments[0].flatten(), Item::default());
        if self.combines {
            return rows.each(column.nulls(), |state, row| {
                let (size, sketch) = self.items.read_state(&column, row)?;
                self.absorb(state, size, &sketch)
            });
        }
        rows.each(None, |(_, sketch), row| {
            if column.is_null(row) {
                sketch.nulls += 1;
                return Ok(());
            }
            self.items.layout.encode(&column, row, &mut item).map(|()| sketch.add(&item))
        })
    }

    fn merge(&self, state: &mut Self::State, exported: &[u8]) -> Result<()> {
        let (sketch, size) = exported.split_last_chunk().ok_or_else(invalid_sketch)?;
        self.absorb(state, i64::from_le_bytes(*size), &self.items.read(sketch)?)
    }

    fn export(&self, (size, sketch): Self::State) -> Result<Vec<u8>> {
        let mut bytes = sketch.write(self.items.layout);
        bytes.extend(size.unwrap_or(DEFAULT_TRACKED).to_le_bytes());
        Ok(bytes)
    }

    fn finish(&self, states: impl Iterator<Item = Result<Self::State>>) -> Result<Flat> {
        if let Some(count) = self.count {
            return self.items.results(count, states.map(|state| state.map(|own| Some(own.1))));
        }
        let write = |(size, sketch): Self::State| {
            (size.unwrap_or(DEFAULT_TRACKED) as i32, sketch.write(self.items.layout))
        };
        let (sizes, sketches): (Vec<_>, Vec<_>) =
            states.map(|state| state.map(write)).collect::<Result<_>>()?;
        let definitions = std::iter::repeat_n(self.items.definition(), sizes.len());
        let no_items = Flat::clone(&Vector::nulls(&self.items.data_type, sizes.len()).flatten());
        let [sketches, definitions] =
            [Strings::from_iter(sketches), Strings::from_iter(definitions)]
                .map(|strings| Flat::new(strings, None));
        Ok(zipped(vec![sketches, Flat::new(sizes, None), no_items, definitions], None))
    }

    fn bytes((_, sketch): &Self::State) -> usize {
        sketch.bytes()
    }
}

fn bind_estimate(site: &CallSite) -> Result<BoundScalar> {
    let items = Items::of_state(site)?;
    let count = positive(site, 1, "k")?.unwrap_or(DEFAULT_COUNT);
    let parameters = [site.data_type(0).clone(), DataType::Integer];
    site.signature_from(1, &parameters, items.result_type())?.fallible_kernel(true, move |call| {
        let states = call.arguments[0].flatten();
        let read = |row| {
            let (tracked, sketch) = items.read_state(&states, row)?;
            check_tracked(tracked, count).map(|()| sketch)
        };
        let sketches =
            (0..call.rows).map(|row| (!states.is_null(row)).then(|| read(row)).transpose());
        Ok(items.results(count, sketches)?.with_more_nulls(states.nulls()))
    })
}
