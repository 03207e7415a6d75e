//! The types that inference gives to numbers, alone and together.

use firesteel_types::{DataType, DecimalType};

use crate::text::DecimalText;

/// The decimal that holds a number with no fraction, such as one too long for a bigint.
pub fn whole_decimal(text: &[u8]) -> Option<DataType> {
    let number = DecimalText::parse(text).filter(|number| number.scale() == 0)?;
    let precision = u8::try_from(number.precision()).ok()?;
    (precision <= DecimalType::MAX_PRECISION).then_some(DataType::decimal(precision, 0))
}

/// The narrowest decimal that holds a number.
pub fn decimal_type(number: &[u8]) -> Option<DataType> {
    let number = DecimalText::parse(number)?;
    let scale = number.scale().max(0);
    let precision = (number.precision() + scale - number.scale()).max(scale);
    (precision <= 38).then(|| DataType::decimal(precision as u8, scale as u8))
}

/// `None` unless both are among the numbers that inference gives: int, bigint, decimal, double.
pub fn wider_number(left: &DataType, right: &DataType) -> Option<DataType> {
    use DataType::{Decimal, Double, Integer, Long};
    let digits = |data_type: &DataType| match data_type {
        Integer => Some((10, 0)),
        Long => Some((20, 0)),
        Decimal(decimal) => Some((decimal.precision - decimal.scale, decimal.scale)),
        _ => None,
    };
    Some(match (left, right) {
        (Integer, Integer) => Integer,
        (Integer | Long, Integer | Long) => Long,
        (Double, other) | (other, Double) if other.is_numeric() => Double,
        _ => {
            let (left, right) = (digits(left)?, digits(right)?);
            let (whole, scale) = (left.0.max(right.0), left.1.max(right.1));
            let fits = whole + scale <= DecimalType::MAX_PRECISION;
            if fits { DataType::decimal(whole + scale, scale) } else { Double }
        }
    })
}
