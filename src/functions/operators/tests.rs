//! The vectorised operators against plain arithmetic, on seeded random vectors.

use arrow_buffer::i256;
use fastrand::Rng;
use firesteel_types::{DataType, Result, Semantics, Value};
use firesteel_vector::{Flat, NullBuffer, Vector};

use crate::{Argument, Body, CallSite, Rows, lookup};

const ROWS: usize = 150;

struct Column {
    data_type: DataType,
    vector: Vector,
}

impl Column {
    /// Flat or constant, with `draw`'s values lying under its nulls too.
    fn random(random: &mut Rng, data_type: &DataType, draw: impl Fn(&mut Rng) -> Value) -> Self {
        let constant = random.u8(..4) == 0;
        let values = Vec::from_iter((0..if constant { 1 } else { ROWS }).map(|_| draw(random)));
        let nulls = NullBuffer::from_iter(values.iter().map(|_| random.u8(..8) > 0));
        let flat = Flat::from_values(data_type, &values).unwrap().with_more_nulls(Some(&nulls));
        let vector = if constant {
            Vector::Constant { value: flat.into(), rows: ROWS }
        } else {
            flat.into()
        };
        Self { data_type: data_type.clone(), vector }
    }

    fn value(&self, row: usize) -> Value {
        self.vector.value(row, &self.data_type)
    }
}

fn call(name: &str, columns: &[&Column], ansi: bool) -> Result<Column> {
    let argument = |column: &&Column| Argument {
        data_type: column.data_type.clone(),
        nullable: true,
        constant: matches!(column.vector, Vector::Constant { .. }).then(|| column.value(0)),
    };
    let arguments = Vec::from_iter(columns.iter().map(argument));
    let semantics = Semantics { ansi, ..Semantics::default() };
    let Body::Scalar(bind) = lookup(name).unwrap().body else { panic!("{name} has no kernel") };
    let bound = bind(&CallSite { name, arguments: &arguments, semantics: &semantics })?;
    let vectors = Vec::from_iter(columns.iter().map(|column| column.vector.clone()));
    let vector = (bound.kernel)(&vectors, Rows { count: ROWS, partition: 0 })?;
    Ok(Column { data_type: bound.signature.returns, vector })
}

#[test]
fn integer_arithmetic_raises_exactly_when_a_live_row_overflows() {
    let mut random = Rng::with_seed(1);
    type Checked = fn(i64, i64) -> Option<i64>;
    let operators: [(_, _, Checked); 3] = [
        ("+", "try_add", i64::checked_add),
        ("-", "try_subtract", i64::checked_sub),
        ("*", "try_multiply", i64::checked_mul),
    ];
    for round in 0..900 {
        let (name, try_name, checked) = operators[round % 3];
        let [left, right] = [(); 2].map(|()| {
            let shift = [0, 1, 30, 31, 32, 33][random.usize(..6)];
            Column::random(&mut random, &DataType::Long, |random| match random.u8(..20) {
                0 => Value::Integer(i64::MIN >> shift),
                _ => Value::Integer(random.i64(..) >> shift),
            })
        });
        let tried = call(try_name, &[&left, &right], true).unwrap();
        let mut overflows = false;
        for row in 0..ROWS {
            let operands = left.value(row).as_integer().zip(right.value(row).as_integer());
            let expected = operands.map(|(left, right)| checked(left, right));
            overflows |= expected == Some(None);
            assert_eq!(tried.value(row).as_integer(), expected.flatten());
        }
        assert_eq!(call(name, &[&left, &right], true).is_err(), overflows);
    }
}

#[test]
fn decimal_results_are_the_nearest_at_every_width() {
    let mut random = Rng::with_seed(2);
    let ten = |exponent: u8| i256::from_i128(10).wrapping_pow(exponent.into());
    for round in 0..1200 {
        let name = ["+", "-", "*", "/"][round % 4];
        let [(left, left_scale), (right, right_scale)] = [(); 2].map(|()| {
            let precision = random.u8(1..=38);
            let scale = random.u8(..=precision.min(12));
            let limit = 10_i128.pow(random.u8(1..=precision.min(30)).into());
            let draw = |random: &mut Rng| Value::Decimal(random.i128(1 - limit..limit));
            (Column::random(&mut random, &DataType::decimal(precision, scale), draw), scale)
        });
        let results = call(name, &[&left, &right], false).unwrap();
        let DataType::Decimal(result) = results.data_type else { panic!("not a decimal") };
        for row in 0..ROWS {
            let (Value::Decimal(a), Value::Decimal(b)) = (left.value(row), right.value(row)) else {
                assert!(results.value(row).is_null());
                continue;
            };
            let (a, b) = (i256::from_i128(a), i256::from_i128(b));
            let (across, back) = (a * ten(right_scale), b * ten(left_scale));
            let (numerator, denominator) = match name {
                "+" => (across + back, ten(left_scale + right_scale)),
                "-" => (across - back, ten(left_scale + right_scale)),
                "*" => (a * b, ten(left_scale + right_scale)),
                _ => (across, back),
            };
            let Some(scaled) = numerator.checked_mul(ten(result.scale)) else { continue };
            let (two, size) = (i256::from_i128(2), denominator.wrapping_abs());
            let expected = (scaled.wrapping_abs() + size / two)
                .checked_div(size)
                .filter(|magnitude| *magnitude < ten(result.precision))
                .map(|magnitude| (magnitude * scaled.signum() * denominator.signum()).as_i128());
            assert_eq!(results.value(row), expected.map_or(Value::Null, Value::Decimal), "{name}");
        }
    }
}

/// Types beside a few values of each, so that equal ones are common.
fn samples() -> Vec<(DataType, Vec<Value>)> {
    let integers = || [-128, -1, 0, 1, 127].map(Value::Integer).to_vec();
    let floats = || [f64::NAN, -0.0, 0.0, 1.5, f64::INFINITY, -2.0].map(Value::Float).to_vec();
    let texts =
        ["", "a", "a\0", "abcd", "abcde", "é", "twelve bytes", "twelve bytes+", "twelve bytes-"];
    vec![
        (DataType::Boolean, [true, false].map(Value::Boolean).to_vec()),
        (DataType::Byte, integers()),
        (DataType::Integer, integers()),
        (DataType::Long, integers()),
        (DataType::Float, floats()),
        (DataType::Double, floats()),
        (DataType::decimal(38, 2), [-5, 0, 5, 1 << 70, -1 << 70].map(Value::Decimal).to_vec()),
        (DataType::String, texts.map(Value::string).to_vec()),
    ]
}

fn sampled(random: &mut Rng, (data_type, values): &(DataType, Vec<Value>)) -> Column {
    let count = random.usize(1..=values.len());
    Column::random(random, data_type, |random| values[random.usize(..count)].clone())
}

#[test]
fn comparisons_agree_with_the_order_of_sorting() {
    let mut random = Rng::with_seed(3);
    for sample in samples().iter().cycle().take(400) {
        let (left, right) = (sampled(&mut random, sample), sampled(&mut random, sample));
        let flats = [&left, &right].map(|side| side.vector.flatten());
        for name in ["=", "<", "<=", ">", ">=", "<=>"] {
            let results = call(name, &[&left, &right], true).unwrap();
            for row in 0..ROWS {
                let order = flats[0].cells().compare(row, &flats[1].cells(), row);
                let expected = match name {
                    "<=>" => Some(order.is_eq()),
                    _ if flats.iter().any(|flat| flat.is_null(row)) => None,
                    _ => Some(name.contains(["<", "=", ">"][(order as i8 + 1) as usize])),
                };
                assert_eq!(results.value(row).as_boolean(), expected, "{name} of {}", sample.0);
            }
        }
    }
}

#[test]
fn membership_is_the_three_valued_or_of_equalities_for_short_and_long_lists() {
    let mut random = Rng::with_seed(4);
    for sample in samples().iter().cycle().take(200) {
        let value = sampled(&mut random, sample);
        let (count, all_constant) = (random.usize(1..20), random.bool());
        let items = std::iter::repeat_with(|| sampled(&mut random, sample));
        let items =
            items.filter(|item| !all_constant || matches!(item.vector, Vector::Constant { .. }));
        let items = Vec::from_iter(items.take(count));
        let results =
            call("in", &Vec::from_iter([&value].into_iter().chain(&items)), true).unwrap();
        let equal =
            Vec::from_iter(items.iter().map(|item| call("=", &[&value, item], true).unwrap()));
        for row in 0..ROWS {
            let each = Vec::from_iter(equal.iter().map(|equal| equal.value(row).as_boolean()));
            let found = each.contains(&Some(true));
            let expected = (found || !each.contains(&None)).then_some(found);
            assert_eq!(results.value(row).as_boolean(), expected, "{}", sample.0);
        }
    }
}
