//! `sequence`: arrays of evenly spaced integers, dates or timestamps.

use firesteel_codecs::text::Zone;
use firesteel_types::ErrorClass::{IllegalArgument, Runtime};
use firesteel_types::{CalendarInterval, Condition, DataType, Error, Result};
use firesteel_vector::{Flat, simd};

use super::positions::lists;
use crate::adapters::{Call, Optional, Row};
use crate::conditions::{ILLEGAL_ARGUMENT, mismatch};
use crate::datetime::shift;
use crate::{BoundScalar, CallSite, Function};

const TOO_MANY_ELEMENTS: Condition =
    Condition::new(Runtime, "COLLECTION_SIZE_LIMIT_EXCEEDED.PARAMETER", "54000");
const STEP_UNDER_A_DAY: Condition = Condition::new(IllegalArgument, "_LEGACY_ERROR_TEMP_3242", "");

const LONGEST_ARRAY: i128 = 2_147_483_632;
const DAY: i64 = 86_400_000_000;

pub(super) const FUNCTIONS: &[Function] = &[Function {
    names: &["sequence"],
    python: &[
        "sequence(start: ColumnOrName, stop: ColumnOrName, step: ColumnOrName | None = None)",
    ],
    doc: "The integers, dates or timestamps from one to another, by steps of 1 or a day by default.",
    example: ("sequence(5, 1, -2)", "[5, 3, 1]"),
    ..Function::scalar(sequence)
}];

/// Months, days and microseconds.
type Step = (i32, i32, i64);

/// The length of an array that `function` is asked to make, if an array can be that long.
pub(super) fn checked_length(length: i128, function: &str) -> Result<usize> {
    if length <= LONGEST_ARRAY {
        let length = length.max(0) as usize;
        return crate::check_size(length * size_of::<u64>()).map(|()| length);
    }
    Err(TOO_MANY_ELEMENTS
        .error(format!("`{function}` cannot make {length} elements: the limit is {LONGEST_ARRAY}."))
        .with("numberOfElements", length)
        .with("functionName", format!("`{function}`"))
        .with("maxRoundedArrayLength", LONGEST_ARRAY)
        .with("parameter", "`count`"))
}

fn sequence(site: &CallSite) -> Result<BoundScalar> {
    use DataType::{CalendarInterval, DayTimeInterval, YearMonthInterval};
    site.arity(2..=3)?;
    let mut parameters = site.data_types();
    let is_interval = |step: &mut DataType| {
        matches!(step, CalendarInterval | DayTimeInterval(..) | YearMonthInterval(..))
    };
    let interval = if parameters.len() == 3 { parameters.pop_if(is_interval) } else { None };
    let element = site.common_type(&parameters).map_err(|_| wrong_types())?;
    let zone = match &element {
        DataType::Timestamp => Some(Zone::parse(&site.semantics.time_zone)?),
        DataType::Date | DataType::TimestampNtz => Some(Zone::UTC),
        _ => None,
    };
    let fits = match zone {
        Some(_) => parameters.len() == 2,
        None => element.is_integral() && interval.is_none(),
    };
    if !fits {
        return Err(wrong_types());
    }
    parameters.fill(element.clone());
    parameters.extend(interval.clone());
    let signature = site.casting_to(parameters, DataType::array(element.clone(), false));
    signature.fallible_kernel(true, move |call| match &zone {
        Some(zone) => moments(call, &element, interval.as_ref(), zone),
        None => integers(call, &element),
    })
}

fn wrong_types() -> Error {
    mismatch("DATATYPE_MISMATCH.SEQUENCE_WRONG_INPUT_TYPES")
        .error("`sequence` takes integers, or two dates or timestamps and an interval.")
        .with("functionName", "`sequence`")
}

fn integers(call: Call, element: &DataType) -> Result<Flat> {
    let [starts, stops] = [0, 1].map(|index| call.flat(index).integers().unwrap_or_default());
    let steps = call.arguments.get(2).and_then(|steps| steps.entries().integers());
    let fill = |(Row(start), Row(stop), Optional(step)): (_, _, Optional<Row>),
                out: &mut Vec<_>| {
        let (start, stop) = (starts[start], stops[stop]);
        let given = step.zip(steps.as_ref()).map(|(Row(row), steps)| steps[row]);
        let step = given.unwrap_or(if start <= stop { 1 } else { -1 });
        let count = count(start, stop, step.into())? as i64;
        out.extend((0..count).map(|index| start.wrapping_add(step.wrapping_mul(index))));
        Ok::<_, Error>(())
    };
    lists(call, fill, |values| stored_as(values, element))
}

fn moments(
    call: Call,
    element: &DataType,
    interval: Option<&DataType>,
    zone: &Zone,
) -> Result<Flat> {
    let [starts, stops] = [0, 1].map(|index| call.flat(index).integers().unwrap_or_default());
    let steps = interval.map(|interval| steps(call.flat(2), interval)).transpose()?;
    let unit = if *element == DataType::Date { DAY } else { 1 };
    let fill = |(Row(start), Row(stop), Optional(step)): (_, _, Optional<Row>),
                out: &mut Vec<_>| {
        let (start, stop) = (starts[start].saturating_mul(unit), stops[stop].saturating_mul(unit));
        let given = step.zip(steps.as_ref()).map(|(Row(row), steps)| steps[row]);
        let (months, days, micros) = given.unwrap_or((0, if start <= stop { 1 } else { -1 }, 0));
        if unit == DAY && (months, days) == (0, 0) {
            return Err(STEP_UNDER_A_DAY.error("A sequence of dates needs a step of whole days."));
        }
        let shortest = (28 * i128::from(months) + i128::from(days)) * i128::from(DAY);
        let shortest = shortest + i128::from(micros);
        // One more, since a day can be short. Each is reckoned from the start, to keep its day.
        let most = count(start, stop, shortest)? + usize::from(shortest != 0);
        let moments = (0..most as i32).map_while(|index| {
            let (months, days) = (months.checked_mul(index)?, days.checked_mul(index)?);
            shift(start, (months, days, micros.checked_mul(index.into())?), zone)
        });
        let within = |&moment: &i64| if shortest > 0 { moment <= stop } else { moment >= stop };
        out.extend(moments.take_while(within).map(|moment| moment.div_euclid(unit)));
        Ok(())
    };
    lists(call, fill, |values| stored_as(values, element))
}

fn steps(intervals: &Flat, data_type: &DataType) -> Result<Vec<Step>> {
    Ok(match data_type {
        DataType::YearMonthInterval(..) => {
            intervals.numbers::<i32>()?.iter().map(|&months| (months, 0, 0)).collect()
        }
        DataType::DayTimeInterval(..) => {
            let split = |&micros: &i64| (0, (micros / DAY) as i32, micros % DAY);
            intervals.numbers()?.iter().map(split).collect()
        }
        _ => {
            let parts = |own: CalendarInterval| (own.months, own.days, own.microseconds);
            intervals.numbers()?.iter().map(|&bits| parts(CalendarInterval::unpack(bits))).collect()
        }
    })
}

fn count(start: i64, stop: i64, step: i128) -> Result<usize> {
    let distance = i128::from(stop) - i128::from(start);
    if distance == 0 {
        Ok(1)
    } else if distance.signum() == step.signum() {
        checked_length(distance / step + 1, "sequence")
    } else {
        let message = format!("Illegal sequence boundaries: {start} to {stop} by {step}");
        Err(ILLEGAL_ARGUMENT.error(message))
    }
}

fn stored_as(values: Vec<i64>, element: &DataType) -> Flat {
    match element {
        DataType::Byte => Flat::new(simd::map(&values, |value| value as i8), None),
        DataType::Short => Flat::new(simd::map(&values, |value| value as i16), None),
        DataType::Integer | DataType::Date => {
            Flat::new(simd::map(&values, |value| value as i32), None)
        }
        _ => Flat::new(values, None),
    }
}
