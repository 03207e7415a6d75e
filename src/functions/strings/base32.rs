//! Bytes to and from Base32 (RFC 4648).

use firesteel_types::DataType::{Binary, String};

use crate::Function;

const DIGITS: &[u8; 32] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["to_base32"],
        python: &["to_base32(col: ColumnOrName)"],
        doc: "Some bytes in Base32.",
        example: ("to_base32('Hi')", "JBUQ===="),
        ..Function::scalar(|site| {
            site.signature(&[Binary], String)?.kernel(|call| call.write(encode))
        })
    },
    Function {
        names: &["from_base32"],
        python: &["from_base32(col: ColumnOrName)"],
        doc: "The bytes that Base32 stands for. Other characters are skipped.",
        example: ("from_base32('JBUQ====')", "Hi"),
        ..Function::scalar(|site| {
            site.signature(&[String], Binary)?.kernel(|call| call.write(decode))
        })
    },
];

fn encode(bytes: &[u8], out: &mut Vec<u8>) {
    for group in bytes.chunks(5) {
        let bits = group.iter().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        let (bits, digits) = (bits << (8 * (5 - group.len())), (group.len() * 8).div_ceil(5));
        let digit = |place: usize| DIGITS[(bits >> (35 - 5 * place)) as usize & 31];
        out.extend((0..8).map(|place| if place < digits { digit(place) } else { b'=' }));
    }
}

fn decode(text: &[u8], out: &mut Vec<u8>) {
    let (mut bits, mut pending) = (0_u32, 0);
    for digit in text.iter().take_while(|&&digit| digit != b'=') {
        let value = match digit.to_ascii_uppercase() {
            letter @ b'A'..=b'Z' => letter - b'A',
            number @ b'2'..=b'7' => number - b'2' + 26,
            _ => continue,
        };
        (bits, pending) = (bits << 5 | u32::from(value), pending + 5);
        if pending >= 8 {
            pending -= 8;
            out.push((bits >> pending) as u8);
        }
    }
    // Spark makes a byte of a last group's only digit.
    out.extend((pending == 5).then_some((bits >> 2) as u8));
}
