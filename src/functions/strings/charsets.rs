//! Strings as bytes in a character set or a notation, and back.

use std::borrow::Cow;

use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use base64::{Engine, alphabet};
use firesteel_types::DataType::{self, Binary, Boolean, String};
use firesteel_types::{Condition, Error, ErrorClass, Result, Value};

use super::encoding::read_hexadecimal;
use crate::Template::{Argument, Call, Case, Literal};
use crate::conditions::{invalid_parameter, mismatch};
use crate::{BoundScalar, CallSite, Function, Template};

const UNKNOWN_CHARSET: Condition =
    Condition::new(ErrorClass::IllegalArgument, "INVALID_PARAMETER_VALUE.CHARSET", "22023");

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["encode"],
        python: &["encode(col: ColumnOrName, charset: str)"],
        doc: "The bytes of a string in a character set.",
        example: ("hex(encode('a', 'UTF-16LE'))", "6100"),
        ..Function::scalar(|site| {
            site.signature(&[String, String], Binary)?.always_nullable().fallible_kernel(
                true,
                |call| {
                    call.write(|(text, name): (Cow<str>, Cow<str>), out| {
                        Charset::named(&name, "encode")?
                            .encode(&text, out)
                            .ok_or_else(|| malformed("encode", &name))
                    })
                },
            )
        })
    },
    Function {
        names: &["decode"],
        python: &["decode(col: ColumnOrName, charset: str)"],
        doc: "The string that bytes are in a character set, or the result after a matching value.",
        example: ("decode(2, 1, 'one', 2, 'two', 'many')", "two"),
        ..Function::rewrite(decode)
    },
    Function {
        names: &["decode bytes"],
        doc: "The string that bytes are in a character set.",
        example: ("decode(X'6100', 'UTF-16LE')", "a"),
        ..Function::scalar(|site| {
            site.signature(&[Binary, String], String)?.always_nullable().fallible_kernel(
                true,
                |call| {
                    call.map(|(bytes, name): (&[u8], Cow<str>)| {
                        Charset::named(&name, "decode")?
                            .decode(bytes)
                            .ok_or_else(|| malformed("decode", &name))
                    })
                },
            )
        })
    },
    Function {
        names: &["unbase64"],
        python: &["unbase64(col: ColumnOrName)"],
        doc: "The bytes that Base64 stands for, passing over characters outside its alphabet.",
        example: ("unbase64('SGk=')", "Hi"),
        ..Function::scalar(|site| {
            site.signature(&[String], Binary)?.fallible_kernel(true, |call| {
                call.write(|text: &[u8], out| {
                    let digits = text
                        .iter()
                        .filter(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(byte));
                    read_base64(&Vec::from_iter(digits.copied()), out)
                        .ok_or_else(|| unconvertible(text, "BASE64"))
                })
            })
        })
    },
    Function {
        names: &["to_binary"],
        python: &["to_binary(col: ColumnOrName, format: ColumnOrName | None = None)"],
        doc: "The bytes that a string stands for as 'hex', 'base64' or 'utf-8'.",
        example: ("to_binary('4869')", "Hi"),
        ..Function::scalar(|site| to_binary(site, true))
    },
    Function {
        names: &["try_to_binary"],
        python: &["try_to_binary(col: ColumnOrName, format: ColumnOrName | None = None)"],
        doc: "As `to_binary`, but null for a malformed string.",
        example: ("try_to_binary('x')", "NULL"),
        ..Function::scalar(|site| to_binary(site, false))
    },
    Function {
        names: &["is_valid_utf8"],
        python: &["is_valid_utf8(str: ColumnOrName)"],
        doc: "Whether a string's bytes are UTF-8.",
        example: ("is_valid_utf8(X'80')", "false"),
        ..Function::scalar(|site| {
            site.signature(&[String], Boolean)?
                .always_nullable()
                .kernel(|call| call.map(|text: &[u8]| str::from_utf8(text).is_ok()))
        })
    },
    Function {
        names: &["make_valid_utf8"],
        python: &["make_valid_utf8(str: ColumnOrName)"],
        doc: "A string with U+FFFD in the place of bytes that are not UTF-8.",
        example: ("hex(make_valid_utf8(X'80'))", "EFBFBD"),
        ..Function::scalar(|site| {
            site.signature(&[String], String)?
                .always_nullable()
                .kernel(|call| call.write(|text: Cow<str>, out| out.extend(text.bytes())))
        })
    },
    Function {
        names: &["validate_utf8"],
        python: &["validate_utf8(str: ColumnOrName)"],
        doc: "A string, whose bytes must be UTF-8.",
        example: ("validate_utf8('a')", "a"),
        ..Function::scalar(|site| {
            site.signature(&[String], String)?.always_nullable().fallible_kernel(true, |call| {
                call.map(|text| {
                    str::from_utf8(text).map(str::as_bytes).map_err(|_| invalid_utf8(text))
                })
            })
        })
    },
    Function {
        names: &["try_validate_utf8"],
        python: &["try_validate_utf8(str: ColumnOrName)"],
        doc: "A string if its bytes are UTF-8, and otherwise null.",
        example: ("try_validate_utf8(X'80')", "NULL"),
        ..Function::scalar(|site| {
            site.signature(&[String], String)?
                .always_nullable()
                .kernel(|call| call.map(|text| str::from_utf8(text).map(str::as_bytes).ok()))
        })
    },
];

#[derive(Clone, Copy)]
enum Charset {
    Utf8,
    /// A byte for each character up to this one.
    Bytes(u8),
    /// Without a byte order, text has a mark.
    Utf16 {
        big_endian: Option<bool>,
    },
    Utf32,
}

impl Charset {
    fn named(name: &str, function: &str) -> Result<Self> {
        const ALL: [(&str, Charset); 7] = [
            ("UTF-8", Charset::Utf8),
            ("US-ASCII", Charset::Bytes(0x7f)),
            ("ISO-8859-1", Charset::Bytes(0xff)),
            ("UTF-16", Charset::Utf16 { big_endian: None }),
            ("UTF-16BE", Charset::Utf16 { big_endian: Some(true) }),
            ("UTF-16LE", Charset::Utf16 { big_endian: Some(false) }),
            ("UTF-32", Charset::Utf32),
        ];
        let found = ALL.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.map(|(_, charset)| *charset).ok_or_else(|| {
            let problem = format!("{name} is not among {}", ALL.map(|(known, _)| known).join(", "));
            invalid_parameter(UNKNOWN_CHARSET, function, "charset", &problem).with("charset", name)
        })
    }

    fn encode(self, text: &str, out: &mut Vec<u8>) -> Option<()> {
        match self {
            Self::Utf8 => out.extend_from_slice(text.as_bytes()),
            Self::Bytes(last) => {
                for character in text.chars() {
                    out.push(u8::try_from(character).ok().filter(|&byte| byte <= last)?);
                }
            }
            Self::Utf16 { big_endian } => {
                let mark = (big_endian.is_none() && !text.is_empty()).then_some(0xfeff);
                let bytes =
                    if big_endian == Some(false) { u16::to_le_bytes } else { u16::to_be_bytes };
                out.extend(mark.into_iter().chain(text.encode_utf16()).flat_map(bytes));
            }
            Self::Utf32 => out.extend(text.chars().map(u32::from).flat_map(u32::to_be_bytes)),
        }
        Some(())
    }

    fn decode(self, bytes: &[u8]) -> Option<std::string::String> {
        match self {
            Self::Utf8 => str::from_utf8(bytes).ok().map(str::to_owned),
            Self::Bytes(last) => {
                bytes.iter().map(|&byte| (byte <= last).then_some(char::from(byte))).collect()
            }
            Self::Utf16 { big_endian } => {
                let (big_endian, bytes) = match (big_endian, bytes) {
                    (None, [0xfe, 0xff, rest @ ..]) => (true, rest),
                    (None, [0xff, 0xfe, rest @ ..]) => (false, rest),
                    _ => (big_endian.unwrap_or(true), bytes),
                };
                let (units, []) = bytes.as_chunks() else { return None };
                let unit = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
                char::decode_utf16(units.iter().copied().map(unit)).map(Result::ok).collect()
            }
            Self::Utf32 => {
                let (unit, units): (fn([u8; 4]) -> u32, _) = match bytes.as_chunks() {
                    ([[0xff, 0xfe, 0, 0], units @ ..], []) => (u32::from_le_bytes, units),
                    ([[0, 0, 0xfe, 0xff], units @ ..] | units, []) => (u32::from_be_bytes, units),
                    _ => return None,
                };
                units.iter().map(|&bytes| char::from_u32(unit(bytes))).collect()
            }
        }
    }
}

fn decode(site: &CallSite) -> Result<Template> {
    site.arity(2..)?;
    let count = site.arguments.len();
    if count == 2 {
        return Ok(Template::call_on("decode bytes", 0..2));
    }
    let branch = |search| [Call("<=>", vec![Argument(0), Argument(search)]), Argument(search + 1)];
    let otherwise = if count.is_multiple_of(2) {
        Argument(count - 1)
    } else {
        Literal(Value::Null, DataType::Null)
    };
    Ok(Case((1..count - 1).step_by(2).flat_map(branch).chain([otherwise]).collect()))
}

fn read_base64(digits: &[u8], out: &mut Vec<u8>) -> Option<()> {
    const LENIENT: GeneralPurposeConfig = GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent);
    const ENGINE: GeneralPurpose = GeneralPurpose::new(&alphabet::STANDARD, LENIENT);
    let is_half_padded = digits.ends_with(b"=") && !digits.len().is_multiple_of(4);
    ENGINE.decode_vec(digits, out).ok().filter(|()| !is_half_padded)
}

fn to_binary(site: &CallSite, raises: bool) -> Result<BoundScalar> {
    let signature = site.signature_from(1, &[String, String], Binary)?.always_nullable();
    let given = if site.arguments.len() == 2 { site.constant(1, "fmt")? } else { &Value::Null };
    let format = if given.is_null() {
        "HEX".into()
    } else {
        given.as_str().unwrap_or_default().to_uppercase()
    };
    let read: fn(&[u8], &mut Vec<u8>) -> Option<()> = match &*format {
        "HEX" => read_hexadecimal,
        "UTF-8" | "UTF8" => {
            |text, out| Charset::Utf8.encode(&std::string::String::from_utf8_lossy(text), out)
        }
        "BASE64" => |text, out| {
            let (digits, padding) = text.split_at(memchr::memchr(b'=', text).unwrap_or(text.len()));
            let digits = digits.iter().filter(|byte| !byte.is_ascii_whitespace());
            read_base64(&Vec::from_iter(digits.chain(padding).copied()), out)
        },
        _ if !raises => |_, _| None,
        _ => {
            return Err(mismatch("DATATYPE_MISMATCH.INVALID_ARG_VALUE")
                .error("The format of `to_binary` must be 'hex', 'utf-8', 'utf8' or 'base64'.")
                .with("inputName", "fmt"));
        }
    };
    signature.fallible_kernel(raises, move |call| {
        call.write(|text, out| match read(text, out) {
            None if raises => Err(unconvertible(text, &format)),
            outcome => Ok(outcome),
        })
    })
}

#[cold]
fn unconvertible(text: &[u8], format: &str) -> Error {
    let text = format!("'{}'", std::string::String::from_utf8_lossy(text));
    Condition::new(ErrorClass::IllegalArgument, "CONVERSION_INVALID_INPUT", "22018")
        .error(format!("The value {text} is not valid {format}. Use `try_to_binary` to get NULL."))
        .with("str", text)
        .with("fmt", format!("'{format}'"))
        .with("targetType", "\"BINARY\"")
        .with("suggestion", "`try_to_binary`")
}

#[cold]
fn malformed(function: &str, charset: &str) -> Error {
    Condition::new(ErrorClass::Runtime, "MALFORMED_CHARACTER_CODING", "22000")
        .error(format!("`{function}` met a value that {charset} does not have."))
        .with("function", format!("`{function}`"))
        .with("charset", charset)
}

#[cold]
fn invalid_utf8(text: &[u8]) -> Error {
    let bytes: std::string::String = text.iter().map(|byte| format!("\\x{byte:02X}")).collect();
    Condition::new(ErrorClass::IllegalArgument, "INVALID_UTF8_STRING", "22029")
        .error(format!("The string {bytes} is not UTF-8."))
        .with("str", bytes)
}
