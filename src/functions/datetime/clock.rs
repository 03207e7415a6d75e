//! The present moment, and moving timestamps between time zones.

use firesteel_codecs::text::{Zone, calendar};
use firesteel_types::DataType::{Date, String, Timestamp, TimestampNtz};
use firesteel_types::{DataType, Result, Value};

use super::arguments::Compiled;
use super::conditions::datetime_overflow;
use crate::{BoundScalar, CallSite, CastMode, Function, Notation, Template};

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["current_timestamp", "now"],
        python: &["current_timestamp()", "now()"],
        doc: "The instant at which the query started.",
        example: ("current_timestamp() = now()", "true"),
        // So that it is not folded before the query runs, when the planner fixes its one value.
        deterministic: false,
        ..Function::scalar(|site| {
            site.signature(&[], Timestamp)?
                .kernel(|call| call.result(vec![calendar::now(); call.rows]))
        })
    },
    Function {
        names: &["current_date", "curdate"],
        python: &["current_date()", "curdate()"],
        doc: "The day on which the query started, in the session's time zone.",
        example: ("current_date() = to_date(now())", "true"),
        notation: Notation::Custom(|_, _| "current_date()".into()),
        ..Function::rewrite(|site| now_as(site, Date))
    },
    Function {
        names: &["localtimestamp"],
        python: &["localtimestamp()"],
        doc: "What the session's clocks showed when the query started.",
        example: ("localtimestamp() = to_timestamp_ntz(now())", "true"),
        ..Function::rewrite(|site| now_as(site, TimestampNtz))
    },
    Function {
        names: &["current_timezone"],
        python: &["current_timezone()"],
        doc: "The session's time zone.",
        example: ("current_timezone()", "UTC"),
        ..Function::rewrite(|site| {
            site.arity(0..=0)?;
            Ok(Template::Literal(Value::string(&site.semantics.time_zone), String))
        })
    },
    Function {
        names: &["from_utc_timestamp"],
        python: &["from_utc_timestamp(timestamp: ColumnOrName, tz: Column | str)"],
        doc: "What clocks in a time zone show when those in UTC show the timestamp.",
        example: ("from_utc_timestamp('2024-07-01 12:00:00', 'Asia/Tokyo')", "2024-07-01 21:00:00"),
        ..Function::scalar(|site| rezone(site, Zone::to_local))
    },
    Function {
        names: &["to_utc_timestamp"],
        python: &["to_utc_timestamp(timestamp: ColumnOrName, tz: Column | str)"],
        doc: "What clocks in UTC show when those in a time zone show the timestamp.",
        example: ("to_utc_timestamp('2024-07-01 12:00:00', 'Asia/Tokyo')", "2024-07-01 03:00:00"),
        ..Function::scalar(|site| rezone(site, Zone::to_instant))
    },
    Function {
        names: &["convert_timezone"],
        doc: "What clocks in one time zone show when those in another show the timestamp.",
        example: ("convert_timezone('+01:00', '+03:00', '2024-01-01')", "2024-01-01 02:00:00"),
        notation: Notation::Custom(|name, arguments| {
            let source = if arguments.len() == 2 { "current_timezone(), " } else { "" };
            format!("{name}({source}{})", arguments.join(", "))
        }),
        ..Function::scalar(convert_timezone)
    },
];

/// The value for every `current_timestamp()` of a query that starts now.
pub fn current_instant() -> Value {
    Value::Integer(calendar::now())
}

fn now_as(site: &CallSite, target: DataType) -> Result<Template> {
    site.arity(0..=0)?;
    let now = Template::Call("current_timestamp", Vec::new());
    Ok(Template::Cast(Box::new(now), target, CastMode::Ansi))
}

fn in_range(micros: Option<i64>) -> Result<i64> {
    micros.ok_or_else(|| datetime_overflow("move a timestamp to another time zone"))
}

fn rezone(site: &CallSite, convert: fn(&Zone, i64) -> Option<i64>) -> Result<BoundScalar> {
    site.signature(&[Timestamp, String], Timestamp)?.fallible_kernel(true, move |call| {
        let mut zones = Compiled::new(Zone::parse);
        call.map(|(micros, id)| in_range(convert(zones.get(id)?, micros)))
    })
}

fn convert_timezone(site: &CallSite) -> Result<BoundScalar> {
    site.arity(2..=3)?;
    let parameters = &[String, String, TimestampNtz][3 - site.arguments.len()..];
    let session = site.zone()?;
    site.signature(parameters, TimestampNtz)?.fallible_kernel(true, move |call| {
        let (mut sources, mut targets) = (Compiled::new(Zone::parse), Compiled::new(Zone::parse));
        let mut convert = |source: &Zone, target, local| {
            in_range(targets.get(target)?.to_local(in_range(source.to_instant(local))?))
        };
        match call.arguments.len() {
            2 => call.map(|(target, local)| convert(&session, target, local)),
            _ => call.map(|(source, target, local)| convert(sources.get(source)?, target, local)),
        }
    })
}
