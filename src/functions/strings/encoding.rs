//! Characters and bytes as numbers, and the other way round.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use firesteel_types::DataType::{Binary, Integer, Long, Null, String};

use crate::Function;

/// MIME breaks Base64 into lines of 76 characters, which hold this many bytes.
const BASE64_LINE: usize = 57;

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["ascii"],
        python: &["ascii(col: ColumnOrName)"],
        doc: "The code point of a string's first character, or 0 if it is empty.",
        example: ("ascii('A')", "65"),
        ..Function::scalar(|site| {
            site.signature(&[String], Integer)?.kernel(|call| {
                call.map(|text: Cow<str>| text.chars().next().map_or(0, |first| first as i32))
            })
        })
    },
    Function {
        names: &["chr", "char"],
        python: &["chr(n: ColumnOrName)", "char(col: ColumnOrName)"],
        doc: "The character whose code point is a number's lowest byte.",
        example: ("chr(65)", "A"),
        ..Function::scalar(|site| {
            site.signature(&[Long], String)?.kernel(|call| {
                call.write(|code: i64, out| {
                    if code >= 0 {
                        out.extend(char::from(code as u8).encode_utf8(&mut [0; 2]).bytes());
                    }
                })
            })
        })
    },
    Function {
        names: &["bin"],
        python: &["bin(col: ColumnOrName)"],
        doc: "The binary digits of a bigint.",
        example: ("bin(5)", "101"),
        ..Function::scalar(|site| {
            site.signature(&[Long], String)?
                .kernel(|call| call.map(|bits: i64| format!("{bits:b}")))
        })
    },
    Function {
        names: &["hex"],
        python: &["hex(col: ColumnOrName)"],
        doc: "The hexadecimal digits of a bigint, or of a string's or a binary's bytes.",
        example: ("hex(255)", "FF"),
        ..Function::scalar(|site| {
            site.arity(1..=1)?;
            if site.data_type(0).is_numeric() || *site.data_type(0) == Null {
                let signature = site.signature(&[Long], String)?;
                return signature.kernel(|call| call.map(|bits: i64| format!("{bits:X}")));
            }
            site.signature(&[super::text_type(site)], String)?.kernel(|call| {
                call.write(|bytes, out| write_hexadecimal(bytes, b"0123456789ABCDEF", out))
            })
        })
    },
    Function {
        names: &["unhex"],
        python: &["unhex(col: ColumnOrName)"],
        doc: "The bytes that hexadecimal digits stand for, or null if they are not such digits.",
        example: ("unhex('4869')", "Hi"),
        ..Function::scalar(|site| {
            site.signature(&[String], Binary)?
                .always_nullable()
                .kernel(|call| call.write(read_hexadecimal))
        })
    },
    Function {
        names: &["base64"],
        python: &["base64(col: ColumnOrName)"],
        doc: "Some bytes in Base64, in lines of 76 characters.",
        example: ("base64('Hi')", "SGk="),
        ..Function::scalar(|site| {
            site.signature(&[Binary], String)?.kernel(|call| {
                call.map(|bytes: &[u8]| {
                    let lines = bytes.chunks(BASE64_LINE).map(|line| STANDARD.encode(line));
                    Vec::from_iter(lines).join("\r\n")
                })
            })
        })
    },
];

pub(crate) fn write_hexadecimal(bytes: &[u8], digits: &[u8; 16], out: &mut Vec<u8>) {
    let pair = |byte: &u8| [byte >> 4, byte & 15].map(|digit| digits[usize::from(digit)]);
    out.extend(bytes.iter().flat_map(pair));
}

pub(super) fn read_hexadecimal(digits: &[u8], out: &mut Vec<u8>) -> Option<()> {
    let append = |byte: u32, &digit| Some(byte * 16 + char::from(digit).to_digit(16)?);
    digits
        .rchunks(2)
        .rev()
        .try_for_each(|pair| pair.iter().try_fold(0, append).map(|byte| out.push(byte as u8)))
}
