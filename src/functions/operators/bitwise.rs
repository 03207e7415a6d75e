//! Operators and functions on the bits of integers.

use std::borrow::Cow;

use firesteel_types::DataType::{self, Boolean, Byte, Integer, Long, Null, Short};
use firesteel_types::Result;
use firesteel_vector::{Flat, Values};

use super::operands::Operands;
use super::{different_operands, wrong_operands};
use crate::adapters::{Call, Row};
use crate::conditions::{BIT_POSITION_RANGE, invalid_parameter};
use crate::{BoundScalar, CallSite, Function, Notation, coercion};

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["&"],
        doc: "The bits that are set in both integers.",
        example: ("6 & 3", "2"),
        notation: Notation::Infix,
        ..Function::scalar(|site| {
            combine(site, |operands| operands.map(|left, right| left & right))
        })
    },
    Function {
        names: &["|"],
        doc: "The bits that are set in either integer.",
        example: ("6 | 3", "7"),
        notation: Notation::Infix,
        ..Function::scalar(|site| {
            combine(site, |operands| operands.map(|left, right| left | right))
        })
    },
    Function {
        names: &["^"],
        doc: "The bits that are set in just one of two integers.",
        example: ("6 ^ 3", "5"),
        notation: Notation::Infix,
        ..Function::scalar(|site| {
            combine(site, |operands| operands.map(|left, right| left ^ right))
        })
    },
    Function {
        names: &["~"],
        python: &["bitwise_not=~(col: ColumnOrName)", "bitwiseNOT=~(col: ColumnOrName)"],
        doc: "An integer with every bit flipped.",
        example: ("~5", "-6"),
        notation: Notation::Custom(|_, arguments| format!("~{}", arguments.join(", "))),
        ..Function::scalar(|site| {
            site.arity(1..=1)?;
            let operand = integral(site)?;
            site.casting_to(vec![operand.clone()], operand.clone()).kernel(move |call| {
                let all_bits = Operands(&widened(call, 0), &[-1]).map(|value, all| value ^ all);
                call.result(narrowed(all_bits, &operand))
            })
        })
    },
    Function {
        names: &["shiftleft", "<<"],
        python: &[
            "shiftleft(col: ColumnOrName, numBits: int)",
            "shiftLeft=shiftleft(col: ColumnOrName, numBits: int)",
        ],
        doc: "An integer with its bits moved to the left.",
        example: ("shiftleft(3, 2)", "12"),
        notation: Notation::SYMBOL_OR_CALL,
        ..Function::scalar(|site| shift(site, i32::wrapping_shl, i64::wrapping_shl))
    },
    Function {
        names: &["shiftright", ">>"],
        python: &[
            "shiftright(col: ColumnOrName, numBits: int)",
            "shiftRight=shiftright(col: ColumnOrName, numBits: int)",
        ],
        doc: "An integer with its bits moved to the right, keeping its sign.",
        example: ("shiftright(-12, 2)", "-3"),
        notation: Notation::SYMBOL_OR_CALL,
        ..Function::scalar(|site| shift(site, i32::wrapping_shr, i64::wrapping_shr))
    },
    Function {
        names: &["shiftrightunsigned", ">>>"],
        python: &[
            "shiftrightunsigned(col: ColumnOrName, numBits: int)",
            "shiftRightUnsigned=shiftrightunsigned(col: ColumnOrName, numBits: int)",
        ],
        doc: "An integer with its bits moved to the right, and zeros moved in.",
        example: ("shiftrightunsigned(-1, 28)", "15"),
        notation: Notation::SYMBOL_OR_CALL,
        ..Function::scalar(|site| {
            shift(
                site,
                |value, bits| value.cast_unsigned().wrapping_shr(bits).cast_signed(),
                |value, bits| value.cast_unsigned().wrapping_shr(bits).cast_signed(),
            )
        })
    },
    Function {
        names: &["bit_count"],
        python: &["bit_count(col: ColumnOrName)"],
        doc: "How many bits are set in an integer, taken as a bigint.",
        example: ("bit_count(7)", "3"),
        ..Function::scalar(|site| {
            site.arity(1..=1)?;
            if *site.data_type(0) != Boolean {
                integral(site)?;
            }
            site.casting_to(vec![Long], Integer)
                .kernel(|call| call.map_numbers(|value: i64| value.count_ones().cast_signed()))
        })
    },
    Function {
        names: &["bit_get", "getbit"],
        python: &[
            "bit_get(col: ColumnOrName, pos: ColumnOrName)",
            "getbit(col: ColumnOrName, pos: ColumnOrName)",
        ],
        doc: "One bit of an integer, counted from zero at the lowest.",
        example: ("bit_get(5, 2)", "1"),
        ..Function::scalar(bit_get)
    },
];

fn integral(site: &CallSite) -> Result<DataType> {
    match site.data_type(0) {
        Null => Ok(Integer),
        whole if whole.is_integral() => Ok(whole.clone()),
        _ => Err(site.unexpected_type(0, "INTEGRAL")),
    }
}

fn widened<'a>(call: Call<'a>, index: usize) -> Cow<'a, [i64]> {
    call.flat(index).integers().unwrap_or_default()
}

fn narrowed(values: Vec<i64>, data_type: &DataType) -> Values {
    match data_type {
        Byte => Vec::from_iter(values.iter().map(|&value| value as i8)).into(),
        Short => Vec::from_iter(values.iter().map(|&value| value as i16)).into(),
        Integer => Vec::from_iter(values.iter().map(|&value| value as i32)).into(),
        _ => values.into(),
    }
}

fn combine(site: &CallSite, apply: fn(Operands<i64>) -> Vec<i64>) -> Result<BoundScalar> {
    site.arity(2..=2)?;
    let operand = match coercion::common_type(&site.data_types(), site.semantics.ansi) {
        Some(Null) => Integer,
        Some(whole) if whole.is_integral() => whole,
        Some(other) if site.data_type(0) == site.data_type(1) => {
            return Err(wrong_operands(site, "INTEGRAL", &other));
        }
        _ => return Err(different_operands(site)),
    };
    site.casting_to(vec![operand.clone(); 2], operand.clone()).kernel(move |call| {
        call.result(narrowed(apply(Operands(&widened(call, 0), &widened(call, 1))), &operand))
    })
}

fn shift(
    site: &CallSite,
    integers: fn(i32, u32) -> i32,
    longs: fn(i64, u32) -> i64,
) -> Result<BoundScalar> {
    site.arity(2..=2)?;
    if *site.data_type(0) == Long {
        return site.signature(&[Long, Integer], Long)?.kernel(move |call| {
            call.map(|(value, bits): (i64, i32)| longs(value, bits.cast_unsigned()))
        });
    }
    site.signature(&[Integer, Integer], Integer)?.kernel(move |call| {
        call.map(|(value, bits): (i32, i32)| integers(value, bits.cast_unsigned()))
    })
}

fn bit_get(site: &CallSite) -> Result<BoundScalar> {
    site.arity(2..=2)?;
    let operand = integral(site)?;
    let width = match operand {
        Byte => 8,
        Short => 16,
        Integer => 32,
        _ => 64,
    };
    site.signature(&[operand, Integer], Byte)?.fallible_kernel(true, move |call| -> Result<Flat> {
        let values = widened(call, 0);
        call.map(|(Row(row), position): (_, i32)| {
            if (0..width).contains(&position) {
                return Ok((values[row] >> position & 1) as i8);
            }
            let problem = format!("{position} is not in [0, {width})");
            Err(invalid_parameter(BIT_POSITION_RANGE, "bit_get", "pos", &problem))
        })
    })
}
