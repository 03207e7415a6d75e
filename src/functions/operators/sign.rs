//! Changing and dropping the sign of a number or an interval.

use std::ops::Neg;

use firesteel_types::{CalendarInterval, DataType, Result};
use firesteel_vector::{Flat, Native, Values, simd};

use crate::adapters::Call;
use crate::conditions::overflow;
use crate::{BoundScalar, CallSite, Function, Notation};

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["negative", "unary -"],
        python: &["negative(col: ColumnOrName)", "negate=negative(col: ColumnOrName)"],
        doc: "The value with the opposite sign.",
        example: ("negative(3)", "-3"),
        notation: Notation::Custom(|name, arguments| match name {
            "negative" => Notation::call(name, arguments, &[]),
            _ => format!("(- {})", arguments.join(", ")),
        }),
        ..Function::scalar(|site| bind(site, false))
    },
    Function {
        names: &["positive"],
        python: &["positive(col: ColumnOrName)"],
        doc: "The value itself, as a number.",
        example: ("positive('3')", "3.0"),
        notation: Notation::Custom(|_, arguments| format!("(+ {})", arguments.join(", "))),
        ..Function::scalar(|site| {
            let operand = signed_type(site)?;
            site.casting_to(vec![operand.clone()], operand).kernel(|call| Ok(call.flat(0).clone()))
        })
    },
    Function {
        names: &["abs"],
        python: &["abs(col: ColumnOrName)"],
        doc: "The value without its sign.",
        example: ("abs(-1.5)", "1.5"),
        ..Function::scalar(|site| bind(site, true))
    },
];

fn signed_type(site: &CallSite) -> Result<DataType> {
    site.arity(1..=1)?;
    match site.data_type(0) {
        DataType::YearMonthInterval(..)
        | DataType::DayTimeInterval(..)
        | DataType::CalendarInterval => Ok(site.data_type(0).clone()),
        _ => site.numeric(0),
    }
}

fn bind(site: &CallSite, absolute: bool) -> Result<BoundScalar> {
    let operand = signed_type(site)?;
    let signature = site.casting_to(vec![operand.clone()], operand.clone());
    match operand {
        DataType::CalendarInterval if absolute => Err(site.unexpected_type(0, "NUMERIC")),
        DataType::CalendarInterval => signature.fallible_kernel(true, negate_calendar_intervals),
        DataType::Float | DataType::Double => {
            signature.kernel(move |call| match (call.flat(0).values(), absolute) {
                (Values::F32(_), true) => call.map_numbers(f32::abs),
                (Values::F32(_), false) => call.map_numbers(f32::neg),
                (_, true) => call.map_numbers(f64::abs),
                (_, false) => call.map_numbers(f64::neg),
            })
        }
        DataType::Decimal(_) => signature.kernel(move |call| {
            let flip = if absolute { i128::wrapping_abs } else { i128::wrapping_neg };
            let flipped = call.flat(0).wide_decimals()?.iter().map(|&value| flip(value)).collect();
            Ok(Flat::decimals(flipped, call.nulls()))
        }),
        _ => {
            let checked = site.semantics.ansi || !operand.is_integral();
            signature.fallible_kernel(checked, move |call| {
                macro_rules! flip {
                    ($numbers:expr, $integer:ty) => {{
                        if checked && holds(call.flat(0), $numbers, <$integer>::MIN) {
                            return Err(overflow(&operand.to_string(), None));
                        }
                        call.map_numbers(|value: $integer| {
                            if absolute { value.wrapping_abs() } else { value.wrapping_neg() }
                        })
                    }};
                }
                match call.flat(0).values() {
                    Values::I8(numbers) => flip!(numbers, i8),
                    Values::I16(numbers) => flip!(numbers, i16),
                    Values::I32(numbers) => flip!(numbers, i32),
                    _ => flip!(call.flat(0).numbers()?, i64),
                }
            })
        }
    }
}

/// Whether a row that is not null is `wanted`.
fn holds<T: Native>(flat: &Flat, numbers: &[T], wanted: T) -> bool {
    simd::mask(numbers, |value| value == wanted).set_indices().any(|row| !flat.is_null(row))
}

fn negate_calendar_intervals(call: Call) -> Result<Flat> {
    call.map(|packed: i128| {
        let CalendarInterval { months, days, microseconds } = CalendarInterval::unpack(packed);
        let negated = || {
            let (months, days) = (months.checked_neg()?, days.checked_neg()?);
            Some(
                CalendarInterval { months, days, microseconds: microseconds.checked_neg()? }.pack(),
            )
        };
        negated().ok_or_else(|| overflow("interval", None))
    })
}
