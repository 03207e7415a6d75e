//! What every cast promises, checked for each pair of types on values at their limits.

use std::sync::Arc;

use firesteel_types::DayTimeField::{Day, Hour};
use firesteel_types::YearMonthField::Year;
use firesteel_types::{DataType as T, Field, Result, Value};
use firesteel_vector::{Flat, NullBuffer, OffsetBuffer, Strings, Values, Vector};

use super::{bind, can_cast};
use crate::{CastMode, Rows};

const ZONE: &str = "America/New_York";

fn cast(input: &Flat, from: &T, to: &T, mode: CastMode) -> Result<Vector> {
    let rows = Rows { count: input.len(), partition: 0 };
    (bind(from, to, mode, ZONE)?.kernel)(&[input.clone().into()], rows)
}

fn samples() -> Vec<(T, Vec<Value>)> {
    let integers = |most: i64| [0, 1, -1, most / 7, most, -most - 1].map(Value::Integer).to_vec();
    let floats = [0.0, -1.5, 127.9, 3e9, -3e38, f64::INFINITY, f64::NAN].map(Value::Float);
    let texts = ["1", "-300", "1e30", "2024-03-09", "10:30", "true", "1-2", "1 day", ""];
    let mut samples = vec![
        (T::Boolean, [false, true].map(Value::Boolean).to_vec()),
        (T::Byte, integers(i8::MAX.into())),
        (T::Short, integers(i16::MAX.into())),
        (T::String, texts.map(Value::string).to_vec()),
        (T::TIME, [0, 86_399_999_999_000].map(Value::Integer).to_vec()),
    ];
    let narrow = [T::Integer, T::Date, T::YEAR_TO_MONTH, T::YearMonthInterval(Year, Year)];
    let wide =
        [T::Long, T::Timestamp, T::TimestampNtz, T::DAY_TO_SECOND, T::DayTimeInterval(Day, Hour)];
    samples.extend(narrow.map(|stored| (stored, integers(i32::MAX.into()))));
    samples.extend(wide.map(|stored| (stored, integers(i64::MAX))));
    samples.extend([T::Float, T::Double].map(|stored| (stored, floats.to_vec())));
    for (precision, scale) in [(2, 0), (3, 1), (18, 2), (19, 0), (38, 0), (38, 20), (38, 38)] {
        let most = 10_i128.pow(precision.into()) - 1;
        samples
            .push((T::decimal(precision, scale), [0, 5, most, -most].map(Value::Decimal).to_vec()));
    }
    samples
}

fn for_each_cast(check: impl Fn(&T, &T, &[Value])) {
    let samples = samples();
    for (from, values) in &samples {
        samples.iter().for_each(|(to, _)| check(from, to, values));
    }
}

#[test]
fn a_cast_raises_only_if_it_says_so_and_never_under_a_null() {
    for_each_cast(|from, to, values| {
        let input = Flat::from_values(from, values).unwrap();
        let hidden = input.clone().with_more_nulls(Some(&NullBuffer::new_null(input.len())));
        for mode in [CastMode::Ansi, CastMode::Legacy, CastMode::Try] {
            let Ok(bound) = bind(from, to, mode, ZONE) else { continue };
            assert!(cast(&hidden, from, to, mode).is_ok(), "{from} to {to}");
            assert!(bound.can_fail || cast(&input, from, to, mode).is_ok(), "{from} to {to}");
        }
    });
}

#[test]
fn try_gives_null_where_ansi_raises_and_rows_do_not_affect_each_other() {
    for_each_cast(|from, to, values| {
        if !can_cast(from, to, CastMode::Try) {
            return;
        }
        let all = cast(&Flat::from_values(from, values).unwrap(), from, to, CastMode::Try).unwrap();
        for (row, value) in values.iter().enumerate() {
            let alone = cast(&Flat::from_values(from, [value]).unwrap(), from, to, CastMode::Ansi);
            let is_special = matches!(value, Value::Float(float) if !float.is_finite());
            let expected = alone.as_ref().map_or(Value::Null, |alone| alone.value(0, to));
            assert_eq!(all.value(row, to), expected, "{value:?} of {from} to {to}");
            assert!(
                alone.is_err() || !expected.is_null() || is_special,
                "{value:?} of {from} to {to}"
            );
        }
    });
}

#[test]
fn what_lies_under_a_null_list_or_struct_does_not_raise() {
    let items = Flat::new(Strings::from_iter(["outside", "hidden", "7"]), None);
    let nulls = Some(NullBuffer::from(vec![false, true]));
    let seven: Arc<[Value]> = Arc::new([Value::Integer(7)]);

    let offsets = OffsetBuffer::new(vec![1, 2, 3].into());
    let lists = Flat::new(Values::List { offsets, items: Arc::new(items.clone()) }, nulls.clone());
    let [from, to] = [T::String, T::Integer].map(|element| T::array(element, true));
    let output = cast(&lists, &from, &to, CastMode::Ansi).unwrap();
    assert_eq!(output.value(1, &to), Value::List(seven.clone()));

    let structs =
        Flat::new(Values::Struct { fields: Arc::new([items.slice(1, 2)]), rows: 2 }, nulls);
    let [from, to] =
        [T::String, T::Integer].map(|own| T::Struct(Arc::new([Field::new("a", own, true)])));
    let output = cast(&structs, &from, &to, CastMode::Ansi).unwrap();
    assert_eq!(output.value(1, &to), Value::Struct(seven));
}

#[test]
fn decimals_stay_narrow_and_a_wider_precision_shares_the_buffer() {
    let (input, from) = (Flat::new(vec![150_i64, -275], None), T::decimal(15, 2));
    let widened = cast(&input, &from, &T::decimal(38, 2), CastMode::Ansi).unwrap();
    assert!(std::ptr::eq::<[i64]>(widened.entries().numbers().unwrap(), input.numbers().unwrap()));
    let rescaled = cast(&input, &from, &T::decimal(38, 4), CastMode::Ansi).unwrap();
    assert_eq!(rescaled.entries().numbers::<i64>().unwrap(), [15_000, -27_500]);
}
