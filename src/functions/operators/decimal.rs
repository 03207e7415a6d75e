//! Exact decimal arithmetic, at the narrowest width that the values allow.
//!
//! `+`, `-`, `*` and `/` of narrow vectors run in 64 bits. A batch that might not fit, and every
//! remainder, goes row by row in 128 bits, and a row that does not fit those in 256.

use std::borrow::Cow;

use arrow_buffer::i256;
use firesteel_types::{DataType, DecimalType, Error, Result};
use firesteel_vector::{Flat, Values, simd};

use super::arithmetic::Operator;
use super::operands::Operands;
use crate::adapters::{Call, Unscaled};
use crate::conditions::{ANSI_SETTING, NUMERIC_VALUE_OUT_OF_RANGE};
use crate::math::Rounding;
use crate::{BoundScalar, CallSite, CastMode, coercion};

/// The fraction digits that a result keeps, however many whole digits it needs.
const LEAST_SCALE: u8 = 6;

/// Ten to the `exponent`, if 128 bits hold it.
pub(crate) fn power_of_ten(exponent: u32) -> Option<i128> {
    10_i128.checked_pow(exponent)
}

#[cold]
pub(crate) fn out_of_range(value: &str, DecimalType { precision, scale }: DecimalType) -> Error {
    NUMERIC_VALUE_OUT_OF_RANGE
        .error(format!(
            "{value} does not fit Decimal({precision}, {scale}). \
             Set {ANSI_SETTING} to \"false\" to get NULL instead."
        ))
        .with("value", value)
        .with("precision", precision)
        .with("scale", scale)
        .with("config", ANSI_SETTING)
}

/// The operands' types, if the operation is on decimals.
pub(super) fn operand_types(site: &CallSite) -> Option<[DecimalType; 2]> {
    let decimal = [0, 1].into_iter().find_map(|side| match site.data_type(side) {
        DataType::Decimal(decimal) => Some(*decimal),
        _ => None,
    })?;
    let [left, right] = [0, 1].map(|side| match site.data_type(side) {
        DataType::Null => Some(decimal),
        other if other.is_floating() => None,
        other => coercion::decimal_for(other),
    });
    Some([left?, right?])
}

pub(super) fn bind(
    site: &CallSite,
    operator: Operator,
    mode: CastMode,
    left: DecimalType,
    right: DecimalType,
) -> Result<BoundScalar> {
    let operation = Operation::new(operator, mode, left, right);
    let returns = match operator {
        Operator::Quotient => DataType::Long,
        _ => DataType::Decimal(operation.result),
    };
    let divides_safely = site.arguments[1].constant.as_ref().is_some_and(|divisor| {
        use firesteel_types::Value::{Decimal, Integer};
        matches!(divisor, Integer(1..) | Decimal(1..))
    });
    let can_fail =
        mode == CastMode::Ansi && (operator.divides() && !divides_safely || operation.can_overflow);
    site.casting_to(vec![DataType::Decimal(left), DataType::Decimal(right)], returns)
        .with_nullable(site.any_nullable() || operator.divides() || mode != CastMode::Ansi)
        .fallible_kernel(can_fail, move |call| operation.apply(call))
}

struct Operation {
    operator: Operator,
    mode: CastMode,
    scales: [u8; 2],
    /// The powers of ten that the operands are multiplied by first.
    shifts: [u32; 2],
    /// The digits that are rounded off afterwards.
    dropped: u32,
    result: DecimalType,
    can_overflow: bool,
}

impl Operation {
    fn new(operator: Operator, mode: CastMode, left: DecimalType, right: DecimalType) -> Self {
        const MOST: u8 = DecimalType::MAX_PRECISION;
        let wholes = [left.precision - left.scale, right.precision - right.scale];
        let aligned = left.scale.max(right.scale);
        let (whole, scale) = match operator {
            Operator::Add | Operator::Subtract => (wholes[0].max(wholes[1]) + 1, aligned),
            Operator::Multiply => (wholes[0] + wholes[1] + 1, left.scale + right.scale),
            Operator::Divide => {
                (wholes[0] + right.scale, LEAST_SCALE.max(left.scale + right.precision + 1))
            }
            Operator::Quotient => ((wholes[0] + right.scale).max(1), 0),
            Operator::Remainder | Operator::Modulo => (wholes[0].min(wholes[1]), aligned),
        };
        let kept = scale.min(MOST.saturating_sub(whole).max(LEAST_SCALE));
        let (shifts, dropped) = match operator {
            Operator::Multiply => ([0, 0], scale - kept),
            Operator::Divide => ([kept + right.scale - left.scale, 0], 0),
            _ => ([aligned - left.scale, aligned - right.scale], scale - kept),
        };
        Self {
            operator,
            mode,
            scales: [left.scale, right.scale],
            shifts: shifts.map(u32::from),
            dropped: dropped.into(),
            result: DecimalType::new((whole + kept).min(MOST), kept),
            can_overflow: whole + kept > MOST,
        }
    }

    fn apply(&self, call: Call) -> Result<Flat> {
        if let Some(results) = self.narrow(call) {
            return call.result(results);
        }
        let wide = self.wide(call)?;
        Ok(match (self.operator, wide.values()) {
            // Spark keeps the low bits of a quotient that outgrows a bigint.
            (Operator::Quotient, Values::I128(quotients)) => {
                let low_bits = Vec::from_iter(quotients.iter().map(|&quotient| quotient as i64));
                Flat::new(low_bits, wide.nulls().cloned())
            }
            _ => wide,
        })
    }

    /// The results in 64 bits, if the operands' magnitudes prove that they all fit. A type that can
    /// overflow has 38 digits, so these need no check of their precision.
    fn narrow(&self, call: Call) -> Option<Vec<i64>> {
        let is_ratio = self.operator == Operator::Divide;
        if self.operator.divides() && !is_ratio || self.dropped > 0 {
            return None;
        }
        let [left, right] = [0, 1].map(|side| {
            let Values::I64(values) = call.flat(side).values() else { return None };
            if self.shifts[side] == 0 {
                return Some(Cow::Borrowed(&**values));
            }
            let factor = [10_i64.checked_pow(self.shifts[side])?];
            exactly(Operator::Multiply, Operands(values, &factor)).map(Cow::Owned)
        });
        let (left, right) = (left?, right?);
        if !is_ratio {
            return exactly(self.operator, Operands(&left, &right));
        }
        let has =
            |values, wanted| simd::mask(values, |value: i64| value == wanted).count_set_bits() > 0;
        let ratio = |left, right| Rounding::HalfUp.divide_narrow(left, right);
        (!has(&right, 0) && !has(&left, i64::MIN)).then(|| Operands(&left, &right).map(ratio))
    }

    fn wide(&self, call: Call) -> Result<Flat> {
        let exponents = [self.shifts[0], self.shifts[1], self.dropped];
        let (factors, largest) = (exponents.map(power_of_ten), self.result.max_unscaled());
        let huge_factors = exponents.map(|exponent| i256::from_i128(10).checked_pow(exponent));
        call.map(|(Unscaled(left), Unscaled(right))| {
            if right == 0 && self.operator.divides() {
                return self.operator.by_zero(self.mode);
            }
            let result = compute(self.operator, left, right, factors).or_else(|| {
                let (left, right) = (i256::from_i128(left), i256::from_i128(right));
                compute(self.operator, left, right, huge_factors)?.to_i128()
            });
            match result.filter(|result| (-largest..=largest).contains(result)) {
                None if self.mode == CastMode::Ansi => Err(self.overflow(left, right)),
                result => Ok(result.map(Unscaled)),
            }
        })
    }

    #[cold]
    fn overflow(&self, left: i128, right: i128) -> Error {
        let [left, right] = [(left, self.scales[0]), (right, self.scales[1])]
            .map(|(unscaled, scale)| unscaled as f64 / 10_f64.powi(scale.into()));
        out_of_range(&format!("The result for {left:e} and {right:e}"), self.result)
    }
}

fn exactly(operator: Operator, operands: Operands<i64>) -> Option<Vec<i64>> {
    let (results, bound) = operator.wrapping(operands);
    i64::try_from(bound).is_ok().then_some(results)
}

/// The integers that one row is computed in.
pub(crate) trait Wide: Copy + Ord + From<i8> {
    fn plus(self, other: Self) -> Option<Self>;
    fn minus(self, other: Self) -> Option<Self>;
    fn times(self, other: Self) -> Option<Self>;
    /// The quotient toward zero, and the remainder.
    fn divided(self, divisor: Self) -> Option<(Self, Self)>;
}

impl Wide for i128 {
    fn plus(self, other: Self) -> Option<Self> {
        self.checked_add(other)
    }

    fn minus(self, other: Self) -> Option<Self> {
        self.checked_sub(other)
    }

    #[inline]
    fn times(self, other: Self) -> Option<Self> {
        match (i64::try_from(self), i64::try_from(other)) {
            (Ok(left), Ok(right)) => Some(i128::from(left) * i128::from(right)),
            _ => self.checked_mul(other),
        }
    }

    #[inline]
    fn divided(self, divisor: Self) -> Option<(Self, Self)> {
        let quotient = self.checked_div(divisor)?;
        Some((quotient, self - quotient * divisor))
    }
}

impl Wide for i256 {
    fn plus(self, other: Self) -> Option<Self> {
        self.checked_add(other)
    }

    fn minus(self, other: Self) -> Option<Self> {
        self.checked_sub(other)
    }

    fn times(self, other: Self) -> Option<Self> {
        self.checked_mul(other)
    }

    fn divided(self, divisor: Self) -> Option<(Self, Self)> {
        self.checked_div(divisor).zip(self.checked_rem(divisor))
    }
}

/// One unscaled result, or `None` if `W` is too narrow for a step. `factors` scale the two operands
/// up and the result down.
#[inline]
fn compute<W: Wide>(operator: Operator, left: W, right: W, factors: [Option<W>; 3]) -> Option<W> {
    let (left, right) = (left.times(factors[0]?)?, right.times(factors[1]?)?);
    let exact = match operator {
        Operator::Add => left.plus(right)?,
        Operator::Subtract => left.minus(right)?,
        Operator::Multiply => left.times(right)?,
        Operator::Divide => divide_half_up(left, right)?,
        Operator::Quotient => left.divided(right)?.0,
        Operator::Remainder => left.divided(right)?.1,
        Operator::Modulo => match left.divided(right)?.1 {
            negative if negative < W::from(0) => negative.plus(right)?.divided(right)?.1,
            remainder => remainder,
        },
    };
    if factors[2]? == W::from(1) { Some(exact) } else { divide_half_up(exact, factors[2]?) }
}

#[inline]
pub(crate) fn divide_half_up<W: Wide>(dividend: W, divisor: W) -> Option<W> {
    let zero = W::from(0);
    let magnitude = |value: W| if value < zero { zero.minus(value) } else { Some(value) };
    let (quotient, remainder) = dividend.divided(divisor)?;
    let remainder = magnitude(remainder)?;
    if remainder < magnitude(divisor)?.minus(remainder)? {
        return Some(quotient);
    }
    quotient.plus(W::from(if (dividend < zero) == (divisor < zero) { 1 } else { -1 }))
}
