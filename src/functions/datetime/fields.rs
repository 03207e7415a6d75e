//! The parts of dates, times, timestamps and intervals.

use firesteel_codecs::text::calendar::{
    self, Date, MICROS_PER_DAY, MICROS_PER_HOUR, MICROS_PER_MINUTE, MICROS_PER_SECOND,
    MONTH_ABBREVIATIONS, NANOS_PER_MICRO, WEEKDAY_ABBREVIATIONS,
};
use firesteel_types::DataType as T;
use firesteel_types::{CalendarInterval, DayTimeField, Error, Result, Value, YearMonthField};
use firesteel_vector::{Flat, Native};

use super::conditions::INVALID_EXTRACT_FIELD;
use crate::adapters::Call;
use crate::{BoundScalar, CallSite, Function, Notation, Signature};

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["year"],
        python: &["year(col: ColumnOrName)"],
        doc: "The year of a date.",
        example: ("year('2024-03-09')", "2024"),
        ..Function::scalar(|site| of_only_argument(site, Field::Year))
    },
    Function {
        names: &["quarter"],
        python: &["quarter(col: ColumnOrName)"],
        doc: "The quarter of a date, from 1 to 4.",
        example: ("quarter('2024-04-01')", "2"),
        ..Function::scalar(|site| of_only_argument(site, Field::Quarter))
    },
    Function {
        names: &["month"],
        python: &["month(col: ColumnOrName)"],
        doc: "The month of a date, from 1 to 12.",
        example: ("month('2024-03-09')", "3"),
        ..Function::scalar(|site| of_only_argument(site, Field::Month))
    },
    Function {
        names: &["dayofmonth", "day"],
        python: &["dayofmonth(col: ColumnOrName)", "day(col: ColumnOrName)"],
        doc: "The day of the month.",
        example: ("day('2024-03-09')", "9"),
        ..Function::scalar(|site| of_only_argument(site, Field::Day))
    },
    Function {
        names: &["dayofweek"],
        python: &["dayofweek(col: ColumnOrName)"],
        doc: "The day of the week, from 1 for Sunday to 7 for Saturday.",
        example: ("dayofweek('2024-03-09')", "7"),
        ..Function::scalar(|site| of_only_argument(site, Field::WeekdayFromSunday))
    },
    Function {
        names: &["weekday"],
        python: &["weekday(col: ColumnOrName)"],
        doc: "The day of the week, from 0 for Monday to 6 for Sunday.",
        example: ("weekday('2024-03-09')", "5"),
        ..Function::scalar(|site| of_only_argument(site, Field::Weekday { monday: 0 }))
    },
    Function {
        names: &["dayofyear"],
        python: &["dayofyear(col: ColumnOrName)"],
        doc: "The day of the year, from 1.",
        example: ("dayofyear('2024-03-09')", "69"),
        ..Function::scalar(|site| of_only_argument(site, Field::DayOfYear))
    },
    Function {
        names: &["weekofyear"],
        python: &["weekofyear(col: ColumnOrName)"],
        doc: "The ISO 8601 week of a date: week 1 holds the year's first Thursday.",
        example: ("weekofyear('2021-01-03')", "53"),
        ..Function::scalar(|site| of_only_argument(site, Field::Week))
    },
    Function {
        names: &["hour"],
        python: &["hour(col: ColumnOrName)"],
        doc: "The hour of a time or a timestamp, from 0 to 23.",
        example: ("hour('2024-03-09 17:45:30')", "17"),
        ..Function::scalar(|site| of_only_argument(site, Field::Hour))
    },
    Function {
        names: &["minute"],
        python: &["minute(col: ColumnOrName)"],
        doc: "The minute of a time or a timestamp.",
        example: ("minute('2024-03-09 17:45:30')", "45"),
        ..Function::scalar(|site| of_only_argument(site, Field::Minute))
    },
    Function {
        names: &["second"],
        python: &["second(col: ColumnOrName)"],
        doc: "The whole seconds of a time or a timestamp.",
        example: ("second('2024-03-09 17:45:30.9')", "30"),
        ..Function::scalar(|site| of_only_argument(site, Field::WholeSecond))
    },
    Function {
        names: &["extract", "date_part", "datepart"],
        python: &[
            "extract(field: Column, source: ColumnOrName)",
            "date_part(field: Column, source: ColumnOrName)",
            "datepart(field: Column, source: ColumnOrName)",
        ],
        doc: "The named part of a date, a time, a timestamp or an interval.",
        example: ("date_part('SECONDS', '2024-03-09 17:45:30.25')", "30.250000"),
        notation: Notation::Custom(|name, arguments| {
            format!("{name}({})", arguments.join(if name == "date_part" { ", " } else { " FROM " }))
        }),
        ..Function::scalar(extract)
    },
    Function {
        names: &["dayname"],
        python: &["dayname(col: ColumnOrName)"],
        doc: "The first three letters of a date's day of the week.",
        example: ("dayname('2024-03-09')", "Sat"),
        ..Function::scalar(|site| name_of(site, WEEKDAY_ABBREVIATIONS, calendar::weekday))
    },
    Function {
        names: &["monthname"],
        python: &["monthname(col: ColumnOrName)"],
        doc: "The first three letters of a date's month.",
        example: ("monthname('2024-03-09')", "Mar"),
        ..Function::scalar(|site| {
            name_of(site, MONTH_ABBREVIATIONS, |days| Date::of(days).month - 1)
        })
    },
];

/// Seconds with their fraction.
const SECONDS: T = T::decimal(8, 6);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Field {
    Year,
    YearOfWeek,
    Quarter,
    Month,
    Week,
    Day,
    DayOfYear,
    Weekday { monday: i32 },
    WeekdayFromSunday,
    Hour,
    Minute,
    Second,
    WholeSecond,
}

impl Field {
    fn find(name: &str) -> Option<Self> {
        Some(match name.to_ascii_uppercase().as_str() {
            "YEAR" | "Y" | "YEARS" | "YR" | "YRS" => Self::Year,
            "YEAROFWEEK" => Self::YearOfWeek,
            "QUARTER" | "QTR" => Self::Quarter,
            "MONTH" | "MON" | "MONS" | "MONTHS" => Self::Month,
            "WEEK" | "W" | "WEEKS" => Self::Week,
            "DAY" | "D" | "DAYS" => Self::Day,
            "DAYOFWEEK" | "DOW" => Self::WeekdayFromSunday,
            "DAYOFWEEK_ISO" | "DOW_ISO" => Self::Weekday { monday: 1 },
            "DOY" => Self::DayOfYear,
            "HOUR" | "H" | "HOURS" | "HR" | "HRS" => Self::Hour,
            "MINUTE" | "M" | "MIN" | "MINS" | "MINUTES" => Self::Minute,
            "SECOND" | "S" | "SEC" | "SECONDS" | "SECS" => Self::Second,
            _ => return None,
        })
    }

    fn is_on_clock(self) -> bool {
        matches!(self, Self::Hour | Self::Minute | Self::Second | Self::WholeSecond)
    }

    /// A loop for each field, so that each computes only what it needs.
    fn of_dates(self, dates: Call) -> Result<Flat> {
        match self {
            Self::Year => dates.map_numbers(|days| Date::of(days).year),
            Self::YearOfWeek => dates.map_numbers(|days| calendar::iso_week(days).0),
            Self::Quarter => dates.map_numbers(|days| Date::of(days).quarter()),
            Self::Month => dates.map_numbers(|days| Date::of(days).month),
            Self::Week => dates.map_numbers(|days| calendar::iso_week(days).1),
            Self::DayOfYear => dates.map_numbers(|days| Date::of(days).day_of_year()),
            Self::Weekday { monday } => dates.map_numbers(|days| calendar::weekday(days) + monday),
            Self::WeekdayFromSunday => {
                dates.map_numbers(|days| (calendar::weekday(days) + 1) % 7 + 1)
            }
            _ => dates.map_numbers(|days| Date::of(days).day),
        }
    }

    /// This field of the microseconds that `micros` finds in each value.
    fn of_clocks<N: Native, R: Native>(
        self,
        call: Call,
        micros: impl Fn(N) -> i64,
        narrow: impl Fn(i64) -> R,
    ) -> Result<Flat> {
        match self {
            Self::Hour => call.map_numbers(|value| narrow(micros(value) / MICROS_PER_HOUR % 24)),
            Self::Minute => {
                call.map_numbers(|value| narrow(micros(value) / MICROS_PER_MINUTE % 60))
            }
            Self::Second => call.map_numbers(|value| micros(value) % MICROS_PER_MINUTE),
            _ => call.map_numbers(|value| narrow(micros(value) / MICROS_PER_SECOND % 60)),
        }
    }
}

fn of_only_argument(site: &CallSite, field: Field) -> Result<BoundScalar> {
    site.arity(1..=1)?;
    of_datetime(site, field)
}

/// The signature of a function of its last argument. The one before, if any, names the field.
fn signature(site: &CallSite, source: T, returns: T) -> Result<Signature> {
    site.signature(&[T::String, source][2 - site.arguments.len()..], returns)
}

fn last_argument(call: Call) -> Call {
    Call { arguments: &call.arguments[call.arguments.len() - 1..], ..call }
}

fn of_datetime(site: &CallSite, field: Field) -> Result<BoundScalar> {
    let last = site.arguments.len() - 1;
    let returns = if field == Field::Second { SECONDS } else { T::Integer };
    if !field.is_on_clock() {
        return signature(site, T::Date, returns)?
            .kernel(move |call| field.of_dates(last_argument(call)));
    }
    let narrow = |count| count as i32;
    if let (Field::Second, &T::Time(digits @ ..6)) = (field, site.data_type(last)) {
        let unit = 10_i64.pow(9 - u32::from(digits));
        let seconds = move |nanos: i64| nanos % (MICROS_PER_MINUTE * NANOS_PER_MICRO) / unit;
        return signature(site, T::Time(digits), T::decimal(digits + 2, digits))?
            .always_nullable()
            .kernel(move |call| last_argument(call).map_numbers(seconds));
    }
    if let time @ T::Time(_) = site.data_type(last) {
        return signature(site, time.clone(), returns)?.always_nullable().kernel(move |call| {
            field.of_clocks(last_argument(call), |nanos: i64| nanos / NANOS_PER_MICRO, narrow)
        });
    }
    let (source, zone) = site.timestamp(last)?;
    signature(site, source, returns)?.kernel(move |call| {
        field.of_clocks(last_argument(call), |instant| zone.wall_clock(instant).1, narrow)
    })
}

fn extract(site: &CallSite) -> Result<BoundScalar> {
    site.arity(2..=2)?;
    site.require(0, "STRING", |given| *given == T::String)?;
    let source = site.data_type(1);
    let Value::Bytes(name) = site.constant(0, "field")? else {
        let signature = signature(site, source.clone(), T::Double)?;
        return signature.kernel(|call| call.result(vec![0.0_f64; call.rows]));
    };
    let name = String::from_utf8_lossy(name);
    let field = Field::find(&name).filter(|&field| has(source, field));
    let field = field.ok_or_else(|| cannot_extract(&name, source))?;
    match source {
        T::YearMonthInterval(..) | T::DayTimeInterval(..) | T::CalendarInterval => {
            of_interval(site, field)
        }
        _ => of_datetime(site, field),
    }
}

fn has(source: &T, field: Field) -> bool {
    let year_month = [(Field::Year, YearMonthField::Year), (Field::Month, YearMonthField::Month)];
    let day_time = [
        (Field::Day, DayTimeField::Day),
        (Field::Hour, DayTimeField::Hour),
        (Field::Minute, DayTimeField::Minute),
        (Field::Second, DayTimeField::Second),
    ];
    match *source {
        T::YearMonthInterval(first, last) => {
            year_month.iter().any(|(named, unit)| *named == field && (first..=last).contains(unit))
        }
        T::DayTimeInterval(first, last) => {
            day_time.iter().any(|(named, unit)| *named == field && (first..=last).contains(unit))
        }
        T::CalendarInterval => has(&T::YEAR_TO_MONTH, field) || has(&T::DAY_TO_SECOND, field),
        T::Time(_) => field.is_on_clock(),
        _ => true,
    }
}

fn cannot_extract(field: &str, source: &T) -> Error {
    INVALID_EXTRACT_FIELD
        .error(format!("Cannot extract `{field}` from a value of the type {}.", source.quoted()))
        .with("field", format!("`{field}`"))
}

fn of_interval(site: &CallSite, field: Field) -> Result<BoundScalar> {
    let source = site.data_type(1).clone();
    let returns = match field {
        Field::Year | Field::Day => T::Integer,
        Field::Second => SECONDS,
        _ => T::Byte,
    };
    signature(site, source.clone(), returns)?.kernel(move |call| {
        let (call, unpack) = (last_argument(call), CalendarInterval::unpack);
        let whole_days = |micros: i64| (micros / MICROS_PER_DAY) as i32;
        let narrow = |count| count as i8;
        match (field, source == T::CalendarInterval) {
            (Field::Year, false) => call.map_numbers(|months: i32| months / 12),
            (Field::Year, true) => call.map_numbers(|bits| unpack(bits).months / 12),
            (Field::Month, false) => call.map_numbers(|months: i32| (months % 12) as i8),
            (Field::Month, true) => call.map_numbers(|bits| (unpack(bits).months % 12) as i8),
            (Field::Day, false) => call.map_numbers(whole_days),
            (Field::Day, true) => call.map_numbers(|bits| {
                unpack(bits).days.wrapping_add(whole_days(unpack(bits).microseconds))
            }),
            (_, false) => field.of_clocks(call, |micros: i64| micros, narrow),
            (_, true) => field.of_clocks(call, |bits| unpack(bits).microseconds, narrow),
        }
    })
}

fn name_of(
    site: &CallSite,
    names: &'static [&str],
    position: fn(i32) -> i32,
) -> Result<BoundScalar> {
    site.signature(&[T::Date], T::String)?
        .kernel(move |call| call.map(|days| names[position(days) as usize].as_bytes()))
}
