//! The binary arithmetic operators: their operand types, and their integer and floating kernels.

use std::ops::{Add, Div, Mul, Rem, Sub};

use firesteel_types::ErrorClass::Arithmetic;
use firesteel_types::{Condition, DataType, Error, Result};
use firesteel_vector::{Flat, Native, NullBuffer, simd};

use super::operands::{Integer, Operands};
use super::{decimal, different_operands, wrong_operands};
use crate::adapters::{Call, Input, Output};
use crate::conditions::{ANSI_SETTING, divide_by_zero, overflow};
use crate::{BoundScalar, CallSite, CastMode, Function, Notation, coercion, datetime};

const BINARY_ARITHMETIC_OVERFLOW: Condition =
    Condition::new(Arithmetic, "BINARY_ARITHMETIC_OVERFLOW", "22003");
const REMAINDER_BY_ZERO: Condition = Condition::new(Arithmetic, "REMAINDER_BY_ZERO", "22012");

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["+"],
        doc: "The sum of two values.",
        example: ("1 + 2.5", "3.5"),
        notation: Notation::Infix,
        ..Function::scalar(|site| bind(site, Operator::Add, site.mode()))
    },
    Function {
        names: &["-"],
        doc: "The difference of two values.",
        example: ("1 - 3", "-2"),
        notation: Notation::Infix,
        ..Function::scalar(|site| bind(site, Operator::Subtract, site.mode()))
    },
    Function {
        names: &["*"],
        doc: "The product of two values.",
        example: ("1.5 * 1.5", "2.25"),
        notation: Notation::Infix,
        ..Function::scalar(|site| bind(site, Operator::Multiply, site.mode()))
    },
    Function {
        names: &["/"],
        doc: "The quotient of two values, with its fraction.",
        example: ("7 / 2", "3.5"),
        notation: Notation::Infix,
        ..Function::scalar(|site| bind(site, Operator::Divide, site.mode()))
    },
    Function {
        names: &["div"],
        doc: "The quotient of two values, without its fraction.",
        example: ("-7 div 2", "-3"),
        notation: Notation::Infix,
        ..Function::scalar(|site| bind(site, Operator::Quotient, site.mode()))
    },
    Function {
        names: &["%", "mod"],
        doc: "The remainder of a division, with the sign of the dividend.",
        example: ("-7 % 3", "-1"),
        notation: Notation::SYMBOL_OR_CALL,
        ..Function::scalar(|site| bind(site, Operator::Remainder, site.mode()))
    },
    Function {
        names: &["pmod"],
        python: &["pmod(dividend: ColumnOrName | float, divisor: ColumnOrName | float)"],
        doc: "The remainder of a division, which is not negative for a positive divisor.",
        example: ("pmod(-7, 3)", "2"),
        ..Function::scalar(|site| bind(site, Operator::Modulo, site.mode()))
    },
    Function {
        names: &["try_add"],
        python: &["try_add(left: ColumnOrName, right: ColumnOrName)"],
        doc: "The sum of two values, or null if it overflows.",
        example: ("try_add(2147483647, 1)", "NULL"),
        ..Function::scalar(|site| bind(site, Operator::Add, CastMode::Try))
    },
    Function {
        names: &["try_subtract"],
        python: &["try_subtract(left: ColumnOrName, right: ColumnOrName)"],
        doc: "The difference of two values, or null if it overflows.",
        example: ("try_subtract(5, 7)", "-2"),
        ..Function::scalar(|site| bind(site, Operator::Subtract, CastMode::Try))
    },
    Function {
        names: &["try_multiply"],
        python: &["try_multiply(left: ColumnOrName, right: ColumnOrName)"],
        doc: "The product of two values, or null if it overflows.",
        example: ("try_multiply(65536, 65536)", "NULL"),
        ..Function::scalar(|site| bind(site, Operator::Multiply, CastMode::Try))
    },
    Function {
        names: &["try_divide"],
        python: &["try_divide(left: ColumnOrName, right: ColumnOrName)"],
        doc: "The quotient of two values, or null if the divisor is zero.",
        example: ("try_divide(1, 0)", "NULL"),
        ..Function::scalar(|site| bind(site, Operator::Divide, CastMode::Try))
    },
    Function {
        names: &["try_mod"],
        python: &["try_mod(left: ColumnOrName, right: ColumnOrName)"],
        doc: "The remainder of a division, or null if the divisor is zero.",
        example: ("try_mod(1, 0)", "NULL"),
        ..Function::scalar(|site| bind(site, Operator::Remainder, CastMode::Try))
    },
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// `div`
    Quotient,
    Remainder,
    /// `pmod`
    Modulo,
}

impl Operator {
    fn symbol(self) -> &'static str {
        ["+", "-", "*", "/", "div", "%", "pmod"][self as usize]
    }

    pub(super) fn divides(self) -> bool {
        !matches!(self, Self::Add | Self::Subtract | Self::Multiply)
    }

    /// What a divisor of zero gives: an error, or no value.
    #[cold]
    pub(super) fn by_zero<T>(self, mode: CastMode) -> Result<Option<T>> {
        match (mode, self) {
            (CastMode::Ansi, Self::Divide | Self::Quotient) => Err(divide_by_zero()),
            (CastMode::Ansi, _) => Err(REMAINDER_BY_ZERO
                .error(format!(
                    "Remainder by zero. Use `try_mod` to get NULL for a divisor of 0, \
                     or set {ANSI_SETTING} to \"false\"."
                ))
                .with("config", ANSI_SETTING)),
            _ => Ok(None),
        }
    }

    /// `+`, `-` or `*` in a vectorised loop that wraps around, with a bound on the magnitude that
    /// the results would have if it did not.
    pub(super) fn wrapping<T: Wrapping>(self, operands: Operands<T>) -> (Vec<T>, u128) {
        let (results, [left, right]) = match self {
            Self::Add => operands.map_bounded(T::add),
            Self::Subtract => operands.map_bounded(T::subtract),
            _ => operands.map_bounded(T::multiply),
        };
        (results, if self == Self::Multiply { left * right } else { left + right })
    }

    #[cold]
    fn overflow(self, left: i128, right: i128, bytes: usize) -> Error {
        let (symbol, alternative) = match self {
            Self::Add => ("+", "try_add"),
            Self::Subtract => ("-", "try_subtract"),
            _ => ("*", "try_multiply"),
        };
        match bytes {
            8 => overflow("long", Some(alternative)),
            4 => overflow("integer", Some(alternative)),
            _ => BINARY_ARITHMETIC_OVERFLOW
                .error(format!(
                    "{left} {symbol} {right} overflows. Use `{alternative}` to get NULL instead."
                ))
                .with("value1", format!("{left}S"))
                .with("symbol", symbol)
                .with("value2", format!("{right}S"))
                .with("functionName", format!("`{alternative}`")),
        }
    }
}

pub(super) trait Wrapping: Integer + TryFrom<i128> + Output {
    const MAX: u128;

    fn add(self, other: Self) -> Self;
    fn subtract(self, other: Self) -> Self;
    fn multiply(self, other: Self) -> Self;
    fn remainder(self, other: Self) -> Self;
}

macro_rules! wrapping {
    ($($integer:ty),*) => {$(
        impl Wrapping for $integer {
            const MAX: u128 = <$integer>::MAX as u128;

            #[inline(always)]
            fn add(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn subtract(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }

            #[inline(always)]
            fn multiply(self, other: Self) -> Self {
                self.wrapping_mul(other)
            }

            #[inline(always)]
            fn remainder(self, other: Self) -> Self {
                self.wrapping_rem(other)
            }
        }
    )*};
}

wrapping!(i8, i16, i32, i64);

fn bind(site: &CallSite, operator: Operator, mode: CastMode) -> Result<BoundScalar> {
    site.arity(2..=2)?;
    if let Some(bound) = datetime::bind_arithmetic(operator.symbol(), site, mode) {
        return bound;
    }
    // Spark makes an untyped dividend a double before it looks at the divisor.
    let divides_null = operator == Operator::Divide && *site.data_type(0) == DataType::Null;
    if let Some([left, right]) = decimal::operand_types(site).filter(|_| !divides_null) {
        return decimal::bind(site, operator, mode, left, right);
    }
    let operand = operand_type(site, operator)?;
    let kernel = match operand {
        DataType::Byte => integers::<i8>,
        DataType::Short => integers::<i16>,
        DataType::Integer => integers::<i32>,
        DataType::Long if operator == Operator::Quotient => quotients,
        DataType::Long => integers::<i64>,
        DataType::Float => floats::<f32>,
        _ => floats::<f64>,
    };
    let divides_safely = site.arguments[1].constant.as_ref().is_some_and(|divisor| {
        use firesteel_types::Value::{Float, Integer};
        matches!(divisor, Integer(1..)) || matches!(divisor, Float(divisor) if *divisor != 0.0)
    });
    let can_fail = if operator.divides() { !divides_safely } else { operand.is_integral() };
    let nullable = site.any_nullable() || operator.divides() || mode == CastMode::Try;
    site.casting_to(vec![operand.clone(); 2], operand)
        .with_nullable(nullable)
        .fallible_kernel(can_fail && mode == CastMode::Ansi, move |call| {
            kernel(call, operator, mode)
        })
}

/// The type that both operands are cast to, when neither stays a decimal.
fn operand_type(site: &CallSite, operator: Operator) -> Result<DataType> {
    let types = [0, 1].map(|side| match site.data_type(side) {
        DataType::String if !site.semantics.ansi => DataType::Double,
        other => other.clone(),
    });
    let common = coercion::common_type(&types, site.semantics.ansi)
        .ok_or_else(|| different_operands(site))?;
    match (operator, &common) {
        (Operator::Quotient, DataType::Null) => Ok(DataType::Long),
        (Operator::Quotient, whole) if whole.is_integral() => Ok(DataType::Long),
        (Operator::Quotient, _) if types[0] != types[1] => Err(different_operands(site)),
        (Operator::Quotient, _) => Err(wrong_operands(site, "BIGINT", &common)),
        (_, DataType::Null) => Ok(DataType::Double),
        (_, other) if !other.is_numeric() => Err(wrong_operands(site, "NUMERIC", other)),
        (Operator::Divide, _) => Ok(DataType::Double),
        _ => Ok(common),
    }
}

fn integers<T>(call: Call, operator: Operator, mode: CastMode) -> Result<Flat>
where
    T: Wrapping + for<'a> Input<'a>,
{
    let zero = T::default();
    if operator.divides() {
        return call.map(|(dividend, divisor): (T, T)| {
            if divisor == zero {
                return operator.by_zero(mode);
            }
            let remainder = dividend.remainder(divisor);
            let lifts = operator == Operator::Modulo && remainder < zero;
            Ok(Some(if lifts { remainder.add(divisor).remainder(divisor) } else { remainder }))
        });
    }
    let (results, bound) = operator.wrapping(Operands::<T>::of(call)?);
    if bound <= T::MAX || mode == CastMode::Legacy {
        return call.result(results);
    }
    call.map(|(left, right): (T, T)| {
        let (left, right): (i128, i128) = (left.into(), right.into());
        let exact = match operator {
            Operator::Add => left + right,
            Operator::Subtract => left - right,
            _ => left * right,
        };
        match T::try_from(exact) {
            Err(_) if mode == CastMode::Ansi => Err(operator.overflow(left, right, size_of::<T>())),
            fitted => Ok(fitted.ok()),
        }
    })
}

fn quotients(call: Call, operator: Operator, mode: CastMode) -> Result<Flat> {
    call.map(|(dividend, divisor): (i64, i64)| match (dividend, divisor) {
        (_, 0) => operator.by_zero(mode),
        (i64::MIN, -1) if mode == CastMode::Ansi => Err(overflow("long", Some("try_divide"))),
        _ => Ok(Some(dividend.wrapping_div(divisor))),
    })
}

fn floats<T>(call: Call, operator: Operator, mode: CastMode) -> Result<Flat>
where
    T: Native + Add<Output = T> + Sub<Output = T> + Mul<Output = T>,
    T: Div<Output = T> + Rem<Output = T>,
{
    let (operands, zero) = (Operands::<T>::of(call)?, T::default());
    let results = call.result(match operator {
        Operator::Add => operands.map(T::add),
        Operator::Subtract => operands.map(T::sub),
        Operator::Multiply => operands.map(T::mul),
        Operator::Divide | Operator::Quotient => operands.map(T::div),
        Operator::Remainder | Operator::Modulo => operands.map(|dividend, divisor| {
            let remainder = dividend % divisor;
            let lifts = operator == Operator::Modulo && remainder < zero;
            if lifts { (remainder + divisor) % divisor } else { remainder }
        }),
    })?;
    if !operator.divides() || matches!(operands.1, [divisor] if *divisor != zero) {
        return Ok(results);
    }
    let divisors = call.arguments[1].flatten();
    let usable = NullBuffer::new(simd::mask(divisors.numbers()?, |divisor: T| divisor != zero));
    let null_count = |flat: &Flat| flat.nulls().map_or(0, NullBuffer::null_count);
    let (before, results) = (null_count(&results), results.with_more_nulls(Some(&usable)));
    if null_count(&results) > before {
        operator.by_zero::<T>(mode)?;
    }
    Ok(results)
}
