//! Comparing values of any type in Spark's order, and the tests for null and NaN.

use std::cmp::Ordering;

use firesteel_types::{DataType, DecimalType, Result, Value};
use firesteel_vector::{BooleanBuffer, Flat, Strings, Values, Vector, View, simd};

use super::{different_operands, power_of_ten};
use crate::adapters::{Call, nulls_of};
use crate::{Argument, BoundScalar, CallSite, Function, Notation, Signature, Template, coercion};

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["=", "=="],
        doc: "Whether two values are equal.",
        example: ("1 = 1.0", "true"),
        notation: Notation::Custom(|_, arguments| format!("({})", arguments.join(" = "))),
        ..Function::scalar(bind_equality)
    },
    Function {
        names: &["<"],
        doc: "Whether the first value is less than the second.",
        example: ("'apple' < 'pear'", "true"),
        notation: Notation::Infix,
        ..Function::scalar(|site| bind(site, Ordering::Less, true))
    },
    Function {
        names: &["<="],
        doc: "Whether the first value is at most the second.",
        example: ("2 <= 2", "true"),
        notation: Notation::Infix,
        ..Function::scalar(|site| bind(site, Ordering::Greater, false))
    },
    Function {
        names: &[">"],
        doc: "Whether the first value is greater than the second.",
        example: ("double('NaN') > 1e300", "true"),
        notation: Notation::Infix,
        ..Function::scalar(|site| bind(site, Ordering::Greater, true))
    },
    Function {
        names: &[">="],
        doc: "Whether the first value is at least the second.",
        example: ("1 >= 2", "false"),
        notation: Notation::Infix,
        ..Function::scalar(|site| bind(site, Ordering::Less, false))
    },
    Function {
        names: &["<=>", "equal_null"],
        python: &["equal_null(col1: ColumnOrName, col2: ColumnOrName)"],
        doc: "Whether two values are equal or both null.",
        example: ("equal_null(NULL, NULL)", "true"),
        notation: Notation::SYMBOL_OR_CALL,
        strict: false,
        ..Function::scalar(|site| {
            signature(site, true)?.with_nullable(false).kernel(null_safe_equal)
        })
    },
    Function {
        names: &["between"],
        doc: "Whether a value lies between two bounds, which it may equal.",
        example: ("2 BETWEEN 1 AND 2", "true"),
        ..Function::rewrite(|site| {
            site.arity(3..=3)?;
            let bounded = |operator, bound| Template::call_on(operator, [0, bound]);
            Ok(Template::And(vec![bounded(">=", 1), bounded("<=", 2)]))
        })
    },
    Function {
        names: &["not", "!"],
        doc: "The opposite of a condition.",
        example: ("NOT true", "false"),
        notation: Notation::Custom(|_, arguments| format!("(NOT {})", arguments.join(", "))),
        ..Function::scalar(|site| {
            site.signature(&[DataType::Boolean], DataType::Boolean)?
                .kernel(|call| call.result(!call.flat(0).booleans()?))
        })
    },
    Function {
        names: &["isnull"],
        python: &["isnull(col: ColumnOrName)"],
        doc: "Whether a value is null.",
        example: ("isnull(NULL)", "true"),
        notation: Notation::Custom(|_, arguments| format!("({} IS NULL)", arguments.join(", "))),
        strict: false,
        ..Function::scalar(|site| {
            null_test(site)?.kernel(|call| Ok(Flat::new(!&valid(call, 0), None)))
        })
    },
    Function {
        names: &["isnotnull"],
        python: &["isnotnull(col: ColumnOrName)"],
        doc: "Whether a value is not null.",
        example: ("isnotnull(0)", "true"),
        notation: Notation::Custom(|_, arguments| {
            format!("({} IS NOT NULL)", arguments.join(", "))
        }),
        strict: false,
        ..Function::scalar(|site| {
            null_test(site)?.kernel(|call| Ok(Flat::new(valid(call, 0), None)))
        })
    },
    Function {
        names: &["isnan"],
        python: &["isnan(col: ColumnOrName)"],
        doc: "Whether a value is NaN, which null is not.",
        example: ("isnan(sqrt(-1))", "true"),
        strict: false,
        ..Function::scalar(|site| {
            site.signature(&[DataType::Double], DataType::Boolean)?.with_nullable(false).kernel(
                |call| {
                    let is_nan = simd::mask(call.flat(0).numbers()?, f64::is_nan);
                    Ok(Flat::new(&is_nan & &valid(call, 0), None))
                },
            )
        })
    },
];

fn null_test(site: &CallSite) -> Result<Signature> {
    site.arity(1..=1)?;
    Ok(site.casting_to(site.data_types(), DataType::Boolean).with_nullable(false))
}

fn valid(call: Call, index: usize) -> BooleanBuffer {
    let nulls = nulls_of(&call.arguments[index]);
    nulls.map_or_else(|| BooleanBuffer::new_set(call.rows), |nulls| nulls.into_inner())
}

fn null_safe_equal(call: Call) -> Result<Flat> {
    let equal = compare(&call.arguments[0], &call.arguments[1], Ordering::Equal)?;
    let (left, right) = (valid(call, 0), valid(call, 1));
    Ok(Flat::new(&(&equal & &(&left & &right)) | &!&(&left | &right), None))
}

pub(crate) fn bind_equality(site: &CallSite) -> Result<BoundScalar> {
    bind(site, Ordering::Equal, true)
}

/// Binds the test of whether it `holds` or not that the operands are in the `order`.
fn bind(site: &CallSite, order: Ordering, holds: bool) -> Result<BoundScalar> {
    signature(site, order.is_eq())?.kernel(move |call| {
        let ordered = compare(&call.arguments[0], &call.arguments[1], order)?;
        call.result(if holds { ordered } else { !&ordered })
    })
}

fn signature(site: &CallSite, equality: bool) -> Result<Signature> {
    site.arity(2..=2)?;
    let (left, right) = (&site.arguments[0], &site.arguments[1]);
    let operand = match (&left.data_type, &right.data_type) {
        (same, other) if same == other => same.clone(),
        (DataType::Decimal(decimal), _) if fits(right, *decimal) => left.data_type.clone(),
        (_, DataType::Decimal(decimal)) if fits(left, *decimal) => right.data_type.clone(),
        _ => coercion::comparison_type(&site.data_types(), site.semantics.ansi)
            .ok_or_else(|| different_operands(site))?,
    };
    if !(equality && operand == DataType::CalendarInterval) {
        site.orderable(&operand)?;
    }
    Ok(site.casting_to(vec![operand; 2], DataType::Boolean))
}

/// Whether `argument` is a constant that `decimal` holds exactly, so that the other operand need
/// not be cast.
fn fits(argument: &Argument, decimal: DecimalType) -> bool {
    let (unscaled, scale) = match (&argument.constant, &argument.data_type) {
        (Some(Value::Decimal(unscaled)), DataType::Decimal(own)) => (*unscaled, own.scale),
        (Some(Value::Integer(whole)), integer) if integer.is_integral() => (i128::from(*whole), 0),
        _ => return false,
    };
    let factor = decimal.scale.checked_sub(scale).and_then(|shift| power_of_ten(shift.into()));
    let rescaled = factor.and_then(|factor| unscaled.abs().checked_mul(factor));
    rescaled.is_some_and(|rescaled| rescaled <= decimal.max_unscaled())
}

/// The rows where `left` is in the `order` to `right`. A row where either is null is arbitrary.
pub(crate) fn compare(left: &Vector, right: &Vector, order: Ordering) -> Result<BooleanBuffer> {
    match (left, right) {
        (Vector::Constant { .. }, Vector::Flat(right)) => {
            flats(right, left.entries(), order.reverse())
        }
        _ => flats(&left.flatten(), right.entries(), order),
    }
}

/// `right` has as many rows as `left`, or one for all of them.
fn flats(left: &Flat, right: &Flat, order: Ordering) -> Result<BooleanBuffer> {
    Ok(match (left.values(), right.values()) {
        (Values::I32(left), Values::I32(right)) => numbers(left, right, order),
        (Values::I64(left), Values::I64(right)) => numbers(left, right, order),
        (Values::F32(left), Values::F32(right)) => numbers(left, right, order),
        (Values::F64(left), Values::F64(right)) => numbers(left, right, order),
        (Values::I8(_) | Values::I16(_), _) => {
            let [left, right] = [left, right].map(|side| side.integers().unwrap_or_default());
            numbers(&left, &right, order)
        }
        (Values::I64(_) | Values::I128(_), _) => {
            numbers(&left.wide_decimals()?, &right.wide_decimals()?, order)
        }
        (Values::Boolean(left), Values::Boolean(right)) => booleans(left, right, order),
        (Values::Strings(left), Values::Strings(right)) => strings(left, right, order),
        _ => {
            let (rows, last) = (left.len(), right.len().saturating_sub(1));
            let (left, right) = (left.cells(), right.cells());
            BooleanBuffer::collect_bool(rows, |row| {
                left.compare(row, &right, row.min(last)) == order
            })
        }
    })
}

/// NaN, the only value that differs from itself, equals NaN and is above all else. For integers
/// those terms compile to nothing.
#[allow(clippy::eq_op, clippy::neg_cmp_op_on_partial_ord, reason = "these are the tests for NaN")]
fn numbers<T: Copy + PartialOrd>(left: &[T], right: &[T], order: Ordering) -> BooleanBuffer {
    let less = |left: T, right: T| !(left >= right) & (left == left);
    let equal = |left: T, right: T| (left == right) | ((left != left) & (right != right));
    match (order, right) {
        (Ordering::Less, &[right]) => simd::mask(left, move |left| less(left, right)),
        (Ordering::Equal, &[right]) => simd::mask(left, move |left| equal(left, right)),
        (Ordering::Greater, &[right]) => simd::mask(left, move |left| less(right, left)),
        (Ordering::Less, _) => simd::mask_pairs(left, right, less),
        (Ordering::Equal, _) => simd::mask_pairs(left, right, equal),
        (Ordering::Greater, _) => simd::mask_pairs(right, left, less),
    }
}

fn booleans(left: &BooleanBuffer, right: &BooleanBuffer, order: Ordering) -> BooleanBuffer {
    let right = match right.len() {
        1 if right.value(0) => BooleanBuffer::new_set(left.len()),
        1 => BooleanBuffer::new_unset(left.len()),
        _ => right.clone(),
    };
    match order {
        Ordering::Less => &!left & &right,
        Ordering::Equal => !&(left ^ &right),
        Ordering::Greater => left & &!&right,
    }
}

/// Most rows are decided by the length and the first four bytes, which lie in the view itself.
fn strings(left: &Strings, right: &Strings, order: Ordering) -> BooleanBuffer {
    let (views, others) = (&**left.views(), &**right.views());
    let last = others.len().saturating_sub(1);
    let prefix = |view: u128| ((view >> 32) as u32).swap_bytes();
    match (order, others) {
        (Ordering::Equal, &[short]) if View::length(short) <= View::INLINE => {
            simd::mask(views, move |view| view == short)
        }
        (Ordering::Equal, _) => BooleanBuffer::collect_bool(views.len(), |row| {
            let (view, other) = (views[row], others[row.min(last)]);
            if View::length(view) <= View::INLINE {
                return view == other;
            }
            view as u64 == other as u64 && left.get(row) == right.get(row.min(last))
        }),
        _ => BooleanBuffer::collect_bool(views.len(), |row| {
            let by_prefix = prefix(views[row]).cmp(&prefix(others[row.min(last)]));
            by_prefix.then_with(|| left.get(row).cmp(right.get(row.min(last)))) == order
        }),
    }
}
