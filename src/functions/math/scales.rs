//! Numbers in another base, and their buckets on an even scale.

use firesteel_types::DataType::{self, Double, Integer, Long, String};
use firesteel_types::Result;

use crate::conditions::overflow;
use crate::{BoundScalar, CallSite, Function};

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["conv"],
        python: &["conv(col: ColumnOrName, fromBase: int, toBase: int)"],
        doc: "A 64-bit number's digits in another base, with a sign only if that base is negative.",
        example: ("conv('ff', 16, 2)", "11111111"),
        ..Function::scalar(|site| {
            let ansi = site.semantics.ansi;
            site.signature(&[String, Integer, Integer], String)?.always_nullable().fallible_kernel(
                ansi,
                move |call| {
                    call.write(|(digits, from, to), out| convert(digits, from, to, ansi, out))
                },
            )
        })
    },
    Function {
        names: &["width_bucket"],
        python: &["width_bucket(v: ColumnOrName, min: ColumnOrName, max: ColumnOrName, \
             numBucket: ColumnOrName | int)"],
        doc: "Which of some equal buckets between two bounds a value is in, counted from 1.",
        example: ("width_bucket(5, 0, 10, 4)", "3"),
        ..Function::scalar(width_bucket)
    },
];

fn convert(text: &[u8], from: i32, to: i32, ansi: bool, out: &mut Vec<u8>) -> Result<Option<()>> {
    let (text, base) = (text.trim_ascii(), to.unsigned_abs());
    if text.is_empty() || !(2..=36).contains(&from) || !(2..=36).contains(&base) {
        return Ok(None);
    }
    let mut negative = text[0] == b'-';
    let mut digits = text[usize::from(negative)..]
        .iter()
        .map_while(|&digit| char::from(digit).to_digit(from as u32));
    let mut value = match digits
        .try_fold(0_u64, |value, digit| value.checked_mul(from as u64)?.checked_add(digit.into()))
    {
        None if ansi => return Err(overflow("conv", None)),
        value => value.unwrap_or(u64::MAX),
    };
    match (to > 0, value.cast_signed() < 0) {
        (true, true) if negative => value = u64::MAX,
        (true, false) if negative => value = value.wrapping_neg(),
        (false, true) => (value, negative) = (value.wrapping_neg(), true),
        _ => {}
    }
    while value > 0 || out.is_empty() {
        out.push(b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[(value % u64::from(base)) as usize]);
        value /= u64::from(base);
    }
    out.extend((negative && to < 0).then_some(b'-'));
    out.reverse();
    Ok(Some(()))
}

fn width_bucket(site: &CallSite) -> Result<BoundScalar> {
    site.arity(4..=4)?;
    let scale = match site.data_type(0) {
        DataType::YearMonthInterval(..) => DataType::YEAR_TO_MONTH,
        DataType::DayTimeInterval(..) => DataType::DAY_TO_SECOND,
        _ => Double,
    };
    let parameters = [scale.clone(), scale.clone(), scale.clone(), Long];
    site.signature(&parameters, Long)?.always_nullable().kernel(move |call| match scale {
        Double => call.map(|(value, first, last, count)| bucket([value, first, last], count)),
        DataType::YearMonthInterval(..) => {
            call.map(|(value, first, last, count): (i32, _, _, _)| {
                bucket([value, first, last].map(f64::from), count)
            })
        }
        _ => call.map(|(value, first, last, count): (i64, _, _, _)| {
            bucket([value, first, last].map(|micros| micros as f64), count)
        }),
    })
}

fn bucket([value, first, last]: [f64; 3], count: i64) -> Option<i64> {
    if !(1..i64::MAX).contains(&count)
        || value.is_nan()
        || first == last
        || !first.is_finite()
        || !last.is_finite()
    {
        return None;
    }
    let [value, first, last] =
        [value, first, last].map(|own| if first < last { own } else { -own });
    Some(if value < first {
        0
    } else if value >= last {
        count + 1
    } else {
        ((count as f64 * (value - first) / (last - first)) as i64).saturating_add(1)
    })
}
