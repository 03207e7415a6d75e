//! Decimals as text and back by a picture such as `S$9,990.00`.

use std::borrow::Cow;

use firesteel_types::{Condition, DataType, DecimalType, Error, ErrorClass, Result, Value};

use crate::Template::{Argument, Call, Literal};
use crate::adapters::Unscaled;
use crate::conditions::invalid_parameter;
use crate::{BoundScalar, CallSite, Function, Notation, Template};

const MISMATCH: Condition =
    Condition::new(ErrorClass::IllegalArgument, "INVALID_FORMAT.MISMATCH_INPUT", "42601");
const BINARY_FORMAT: Condition =
    Condition::new(ErrorClass::Analysis, "INVALID_PARAMETER_VALUE.BINARY_FORMAT", "22023");

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["to_number"],
        python: &["to_number(col: ColumnOrName, format: ColumnOrName)"],
        doc: "The decimal that a string spells by a picture.",
        example: ("to_number('1,234.5-', '9,999.99S')", "-1234.50"),
        ..Function::scalar(|site| to_number(site, true))
    },
    Function {
        names: &["try_to_number"],
        python: &["try_to_number(col: ColumnOrName, format: ColumnOrName)"],
        doc: "As `to_number`, but null for a string that does not fit the picture.",
        example: ("try_to_number('123', '99')", "NULL"),
        ..Function::scalar(|site| to_number(site, false))
    },
    Function {
        names: &["to_char", "to_varchar"],
        python: &[
            "to_char(col: ColumnOrName, format: ColumnOrName)",
            "to_varchar(col: ColumnOrName, format: ColumnOrName)",
        ],
        doc: "A number by a picture, a datetime by a pattern, or bytes as hex, base64 or utf-8.",
        example: ("to_char(7.5, '00.00')", "07.50"),
        notation: Notation::Custom(|_, arguments| Notation::call("to_char", arguments, &[])),
        ..Function::rewrite(to_char)
    },
    Function {
        names: &["to_char decimal"],
        doc: "A number by a picture.",
        example: ("to_char(123, '99')", "##"),
        ..Function::scalar(|site| {
            let decimal = match site.numeric(0)? {
                DataType::Decimal(decimal) => decimal,
                DataType::Float => DecimalType::new(14, 7),
                DataType::Double => DecimalType::new(30, 15),
                _ => DecimalType::new(20, 0),
            };
            let (parameters, picture) =
                (vec![DataType::Decimal(decimal), DataType::String], Picture::of(site)?);
            site.casting_to(parameters, DataType::String).kernel(move |call| {
                call.write(|Unscaled(value), out| picture.write(value, decimal.scale.into(), out))
            })
        })
    },
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sign {
    /// `S`
    Either,
    /// `MI`
    Minus,
    /// `PR`
    Brackets,
}

/// Digits between separators.
#[derive(Clone, Copy)]
struct Group {
    width: usize,
    is_zero_filled: bool,
}

#[derive(Default)]
struct Picture {
    leading: Option<Sign>,
    has_dollar: bool,
    groups: Vec<Group>,
    has_point: bool,
    scale: usize,
    trailing: Option<Sign>,
}

fn take(text: &mut &str, prefix: &str) -> bool {
    text.strip_prefix(prefix).map(|rest| *text = rest).is_some()
}

fn take_while<'a>(text: &mut &'a str, belongs: impl Fn(char) -> bool) -> &'a str {
    let taken;
    (taken, *text) =
        text.split_at(text.find(|character| !belongs(character)).unwrap_or(text.len()));
    taken
}

impl Picture {
    /// The call's second argument. A null one is never used.
    fn of(site: &CallSite) -> Result<Self> {
        site.implicit(1, &DataType::String)?;
        let text = match site.constant(1, "format")? {
            Value::Integer(digits) => digits.to_string(),
            other => other.as_str().unwrap_or("9").to_uppercase(),
        };
        Self::parse(&text.replace('G', ",").replace('D', ".")).map_err(|(name, problem)| {
            Condition::new(ErrorClass::Analysis, name, "42601")
                .error(format!("The format '{text}' {problem}."))
                .with("format", format!("'{text}'"))
        })
    }

    fn parse(text: &str) -> Result<Self, (&'static str, &'static str)> {
        let signs = [("S", Sign::Either), ("MI", Sign::Minus), ("PR", Sign::Brackets)];
        let (rest, sign) = (&mut &*text, |rest: &mut &str, known: &[(&str, Sign)]| {
            known.iter().find(|(word, _)| take(rest, word)).map(|(_, sign)| *sign)
        });
        let (leading, has_dollar) = (sign(rest, &signs[..2]), take(rest, "$"));
        let whole = take_while(rest, |character| "09,".contains(character));
        let has_point = take(rest, ".");
        let fraction = take_while(rest, |character| "09,".contains(character));
        let trailing = sign(rest, &signs);
        let groups = whole
            .split(',')
            .map(|digits| Group { width: digits.len(), is_zero_filled: digits.starts_with('0') });
        let picture = Self {
            leading,
            has_dollar,
            groups: groups.collect(),
            has_point,
            scale: fraction.len(),
            trailing,
        };
        Err(if text.is_empty() {
            ("INVALID_FORMAT.EMPTY", "is empty")
        } else if !text.contains(['0', '9']) {
            ("INVALID_FORMAT.WRONG_NUM_DIGIT", "has no digit")
        } else if [".", "$", "S", "MI", "PR"].iter().any(|token| text.matches(token).count() > 1) {
            ("INVALID_FORMAT.WRONG_NUM_TOKEN", "repeats a sign, a point or a currency")
        } else if rest.contains('$') {
            ("INVALID_FORMAT.CUR_MUST_BEFORE_DIGIT", "has a currency after digits")
        } else if whole.contains(',') && picture.groups.iter().any(|group| group.width == 0) {
            ("INVALID_FORMAT.CONT_THOUSANDS_SEPS", "has a separator that is not between digits")
        } else if fraction.contains(',') {
            ("INVALID_FORMAT.THOUSANDS_SEPS_MUST_BEFORE_DEC", "has a separator after the point")
        } else if !rest.is_empty() {
            ("INVALID_FORMAT.UNEXPECTED_TOKEN", "has something out of place")
        } else {
            return Ok(picture);
        })
    }

    fn whole_digits(&self) -> usize {
        self.groups.iter().map(|group| group.width).sum()
    }

    /// The unscaled value. The picture has at most 38 digits.
    fn read(&self, mut text: &str) -> Option<i128> {
        let rest = &mut text;
        let is_negative = |sign, rest: &mut &str| match sign {
            Some(Sign::Either) => !take(rest, "+") && take(rest, "-"),
            Some(Sign::Minus) => take(rest, "-"),
            _ => false,
        };
        take_while(rest, char::is_whitespace);
        let is_bracketed = self.trailing == Some(Sign::Brackets) && take(rest, "<");
        let mut negative = is_negative(self.leading, rest);
        (!self.has_dollar || take(rest, "$")).then_some(())?;
        let whole = take_while(rest, |c| c.is_ascii_digit() || c == ',' || c.is_whitespace());
        let mut widths =
            whole.rsplit(',').map(|group| group.bytes().filter(u8::is_ascii_digit).count());
        let fits = self.groups.iter().rev().all(|group| {
            let width = widths.next().unwrap_or(0);
            width == group.width || width < group.width && !group.is_zero_filled
        });
        let has_point = self.has_point && take(rest, ".");
        let fraction = take_while(rest, |character| has_point && character.is_ascii_digit());
        take_while(rest, char::is_whitespace);
        negative ^= is_negative(self.trailing, rest) || is_bracketed;
        let is_whole = fits
            && widths.next().is_none()
            && (!is_bracketed || take(rest, ">"))
            && rest.trim().is_empty();
        let padding = self.scale.checked_sub(fraction.len()).filter(|_| is_whole)?;
        let digits = whole.bytes().chain(fraction.bytes()).filter(u8::is_ascii_digit);
        let value = digits
            .map(|digit| i128::from(digit - b'0'))
            .reduce(|value, digit| value * 10 + digit)?;
        Some(value * 10_i128.pow(padding as u32) * if negative { -1 } else { 1 })
    }

    fn write(&self, value: i128, scale: usize, out: &mut Vec<u8>) {
        let all = format!("{:0>scale$}", value.unsigned_abs());
        let (whole, fraction) = all.split_at(all.len() - scale);
        let (mut whole, mut fraction) =
            (whole.trim_start_matches('0').to_owned(), fraction.trim_end_matches('0').to_owned());
        let (width, scale) = (self.whole_digits(), self.scale);
        if whole.len() > width || fraction.len() > scale {
            (whole, fraction) = ("#".repeat(width), "#".repeat(scale));
        }
        let mark = |sign, bracket| match (sign, value < 0) {
            (Some(Sign::Either | Sign::Minus), true) => Some(b'-'),
            (Some(Sign::Either), false) => Some(b'+'),
            (Some(Sign::Brackets), true) => Some(bracket),
            (Some(_), false) => Some(b' '),
            (None, _) => None,
        };
        out.extend(mark(self.trailing.filter(|&sign| sign == Sign::Brackets && value < 0), b'<'));
        out.extend(mark(self.leading, b'<').into_iter().chain(self.has_dollar.then_some(b'$')));
        // Padding goes before a sign, which so stays beside the digits.
        let pad = |out: &mut Vec<u8>| {
            out.insert(
                out.iter().rposition(|byte| !b"+-<".contains(byte)).map_or(0, |last| last + 1),
                b' ',
            )
        };
        let mut digits =
            std::iter::repeat_n(None, width - whole.len()).chain(whole.bytes().map(Some));
        for (position, group) in self.groups.iter().enumerate() {
            match out.last() {
                _ if position == 0 => {}
                Some(b'0'..=b'9') => out.push(b','),
                _ => pad(out),
            }
            for digit in digits.by_ref().take(group.width) {
                match digit.or(group.is_zero_filled.then_some(b'0')) {
                    Some(digit) => out.push(digit),
                    None => pad(out),
                }
            }
        }
        if self.has_point {
            if let Some(last @ b' ') = out.last_mut() {
                *last = b'0';
            }
            out.extend((scale > 0).then_some(b'.'));
            out.extend(fraction.bytes().chain(std::iter::repeat_n(b'0', scale - fraction.len())));
        }
        out.extend(mark(self.trailing, b'>'));
        out.extend((self.trailing == Some(Sign::Brackets) && value >= 0).then_some(b' '));
        out.extend((self.has_point && scale == 0).then_some(b' '));
    }
}

fn to_number(site: &CallSite, raises: bool) -> Result<BoundScalar> {
    site.arity(2..=2)?;
    let picture = Picture::of(site)?;
    let precision = picture.whole_digits() + picture.scale;
    if precision > 38 {
        return Err(Error::not_implemented("A number format of over 38 digits"));
    }
    let returns = DataType::decimal(precision as u8, picture.scale as u8);
    let signature = site.signature(&[DataType::String, DataType::String], returns)?;
    signature.with_nullable(site.any_nullable() || !raises).fallible_kernel(raises, move |call| {
        call.map(|(text, format): (Cow<str>, Cow<str>)| match picture.read(&text) {
            None if raises => Err(MISMATCH
                .error(format!("The input '{text}' does not match the format '{format}'."))
                .with("inputType", "\"STRING\"")
                .with("input", text)
                .with("format", format)),
            value => Ok(value.map(Unscaled)),
        })
    })
}

fn to_char(site: &CallSite) -> Result<Template> {
    site.arity(2..=2)?;
    Ok(match site.data_type(0) {
        DataType::Date | DataType::Timestamp | DataType::TimestampNtz | DataType::Time(_) => {
            Template::call_on("date_format", 0..2)
        }
        DataType::Binary => {
            match &*site.constant(1, "format")?.as_str().unwrap_or_default().to_lowercase() {
                "base64" => Template::call_on("base64", 0..1),
                "hex" => Template::call_on("hex", 0..1),
                "utf-8" => Call(
                    "decode",
                    vec![Argument(0), Literal(Value::string("UTF-8"), DataType::String)],
                ),
                other => {
                    let problem = "it must be 'base64', 'hex' or 'utf-8'";
                    return Err(invalid_parameter(BINARY_FORMAT, site.name, "format", problem)
                        .with("invalidFormat", format!("'{other}'")));
                }
            }
        }
        _ => Template::call_on("to_char decimal", 0..2),
    })
}
