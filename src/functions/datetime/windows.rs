//! The tumbling, sliding or session windows of time that hold a timestamp.

use firesteel_codecs::text::calendar::MICROS_PER_DAY;
use firesteel_codecs::text::parse_calendar_interval;
use firesteel_types::{Condition, DataType, Error, ErrorClass, Field, Result, Value};
use firesteel_vector::{Flat, OffsetBuffer, Values};

use super::conditions::datetime_overflow;
use crate::adapters::Call;
use crate::conditions::mismatch;
use crate::{BoundScalar, CallSite, CastMode, Function, Template};

/// The most windows that may hold one timestamp, so that those of a batch fit one vector.
const MOST_OVERLAP: i64 = 10_000;

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["time of"],
        doc: "A timestamp as it is, or the last microsecond of a window, for `window` to place.",
        example: ("`time of`(now()) = now()", "true"),
        ..Function::rewrite(|site| {
            site.arity(1..=1)?;
            let is_window = matches!(site.data_type(0), DataType::Struct(_));
            Ok(if is_window {
                Template::call_on("window_time", [0])
            } else {
                Template::Argument(0)
            })
        })
    },
    Function {
        names: &["time windows"],
        doc: "An array of the windows that hold a timestamp, which the analyzer explodes for `window`.",
        example: ("size(`time windows`(now(), '1 hour', '20 minutes'))", "3"),
        ..Function::scalar(bind)
    },
    Function {
        names: &["time sessions"],
        doc: "An array of the session that one timestamp opens, which is exploded for `session_window`.",
        example: ("size(`time sessions`(now(), '1 hour'))", "1"),
        ..Function::rewrite(opened_session)
    },
    Function {
        names: &["window_time"],
        python: &["window_time(windowColumn: ColumnOrName)"],
        doc: "The last microsecond of a window of time.",
        example: ("window_time(named_struct('start', now(), 'end', now())) < now()", "true"),
        ..Function::scalar(last_moment)
    },
];

/// A gap that is no positive interval opens none.
fn opened_session(site: &CallSite) -> Result<Template> {
    use Template::{Argument, Call, Case, Cast, Literal};
    let site = &CallSite { name: "session_window", ..*site };
    site.arity(2..=2)?;
    if !matches!(site.data_type(1), DataType::String | DataType::CalendarInterval) {
        return Err(Condition::new(ErrorClass::Analysis, "_LEGACY_ERROR_TEMP_1040", "")
            .error("The gap of `session_window` must be a string or a calendar interval.")
            .with("dt", site.data_type(1)));
    }
    let time = site.implicit(0, &site.timestamp(0)?.0)?;
    let start = Cast(Box::new(Argument(0)), time, site.mode());
    let gap = Cast(Box::new(Argument(1)), DataType::CalendarInterval, CastMode::Try);
    let end = Call("+", vec![start.clone(), gap]);
    let name = |name| Literal(Value::string(name), DataType::String);
    let session =
        Call("named_struct", vec![name("start"), start.clone(), name("end"), end.clone()]);
    let none = Literal(Value::Null, DataType::Null);
    Ok(Case(vec![Call("<", vec![start, end]), Call("array", vec![session]), none]))
}

fn last_moment(site: &CallSite) -> Result<BoundScalar> {
    site.arity(1..=1)?;
    let fields = if let DataType::Struct(fields) = site.data_type(0) { &fields[..] } else { &[] };
    let [_, Field { data_type: time @ (DataType::Timestamp | DataType::TimestampNtz), .. }] =
        fields
    else {
        return Err(site.unexpected_type(0, "STRUCT<start: TIMESTAMP, end: TIMESTAMP>"));
    };
    site.casting_to(site.data_types(), time.clone()).always_nullable().kernel(|call| {
        let Values::Struct { fields, .. } = call.flat(0).values() else {
            return Err(Error::internal("`window_time` was given no struct."));
        };
        let ends = Call { arguments: &[fields[1].clone().into()], ..call };
        Ok(ends
            .map_numbers(|end: i64| end.saturating_sub(1))?
            .with_more_nulls(call.nulls().as_ref()))
    })
}

/// A constant argument in microseconds, or `default` if it is left out.
fn duration(site: &CallSite, index: usize, default: i64) -> Result<i64> {
    if index >= site.arguments.len() {
        return Ok(default);
    }
    let text = site
        .constant(index, "duration")?
        .as_str()
        .ok_or_else(|| site.unexpected_type(index, "STRING"))?;
    let interval =
        parse_calendar_interval(text.as_bytes()).ok().filter(|parsed| parsed.months == 0);
    let micros = interval.and_then(|own| {
        i64::from(own.days).checked_mul(MICROS_PER_DAY)?.checked_add(own.microseconds)
    });
    micros.ok_or_else(|| {
        Condition::new(ErrorClass::Analysis, "CANNOT_PARSE_INTERVAL", "22006")
            .error(format!("'{text}' is not an interval of weeks or smaller units."))
            .with("intervalString", format!("'{text}'"))
    })
}

fn bind(site: &CallSite) -> Result<BoundScalar> {
    let site = &CallSite { name: "window", ..*site };
    site.arity(2..=4)?;
    let length = duration(site, 1, 0)?;
    let (slide, offset) = (duration(site, 2, length)?, duration(site, 3, 0)?);
    if length <= 0 || slide <= 0 {
        return Err(mismatch("DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE")
            .error("The duration and the slide of `window` must be positive."));
    } else if slide > length || offset.unsigned_abs() >= slide.unsigned_abs() {
        return Err(mismatch("DATATYPE_MISMATCH.PARAMETER_CONSTRAINT_VIOLATION").error(
            "The slide of `window` must be at most its duration, and more than its start.",
        ));
    } else if length / slide > MOST_OVERLAP {
        return Err(Error::not_implemented("`window` with over 10,000 slides to its duration"));
    }
    let (mut parameters, (time, _)) = (site.data_types(), site.timestamp(0)?);
    parameters[0] = site.implicit(0, &time)?;
    let bounds = ["start", "end"].map(|name| Field::new(name, time.clone(), true));
    let returns = DataType::array(DataType::Struct(bounds.into()), false);
    site.casting_to(parameters, returns).fallible_kernel(true, move |call| {
        let (mut starts, mut ends, mut counts) = (Vec::new(), Vec::new(), Vec::new());
        let nulls = call.for_each(|time: Option<i64>| {
            let before = starts.len();
            if let Some(time) = time {
                let latest = (i128::from(time) - i128::from(offset)).rem_euclid(slide.into());
                for age in (latest as i64..length).step_by(slide as usize) {
                    let bounds = time.checked_sub(age).zip(time.checked_add(length - age));
                    let (start, end) = bounds.ok_or_else(|| datetime_overflow("make a window"))?;
                    starts.push(start);
                    ends.push(end);
                }
            }
            counts.push(starts.len() - before);
            Ok(true)
        })?;
        let (rows, fields) = (starts.len(), [starts, ends].map(|bound| Flat::new(bound, None)));
        let items = Flat::new(Values::Struct { fields: fields.into(), rows }, None).into();
        Ok(Flat::new(Values::List { offsets: OffsetBuffer::from_lengths(counts), items }, nulls))
    })
}
