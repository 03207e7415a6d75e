//! Reads variants in place. The bytes may come from anywhere, so every step is checked.

use firesteel_types::{Condition, DecimalType, Error, ErrorClass, Result, recurse};
use firesteel_vector::{Flat, Strings, Values};

use super::*;

/// Objects with more members than this are searched by halves.
const MOST_SCANNED: usize = 16;

/// `value` may run on past the value's end.
#[derive(Clone, Copy, Debug)]
pub struct Variant<'a> {
    pub value: &'a [u8],
    pub metadata: &'a [u8],
}

/// The outermost level of a variant.
#[derive(Clone, Copy, Debug)]
pub enum Node<'a> {
    Null,
    Boolean(bool),
    Integer(i64),
    Float(f32),
    Double(f64),
    /// An unscaled value and its scale.
    Decimal(i128, u8),
    Date(i32),
    Timestamp(i64),
    TimestampNtz(i64),
    String(&'a [u8]),
    Binary(&'a [u8]),
    Uuid(&'a [u8]),
    Object(Members<'a>),
    Array(Members<'a>),
}

#[derive(Clone, Copy, Debug)]
pub struct Members<'a> {
    /// What follows the count: ids, offsets and values.
    body: &'a [u8],
    metadata: &'a [u8],
    count: u32,
    /// Zero for an array.
    id_width: u8,
    offset_width: u8,
}

/// A column of variants.
#[derive(Clone, Copy)]
pub struct Variants<'a> {
    values: &'a Strings,
    metadata: &'a Strings,
}

#[cold]
fn malformed() -> Error {
    Condition::new(ErrorClass::Runtime, "MALFORMED_VARIANT", "22023")
        .error("The bytes of a variant are malformed.")
}

/// The number at `position` of a list of numbers that are each `width` bytes wide.
#[inline(always)]
fn unsigned(bytes: &[u8], position: usize, width: u8) -> Option<usize> {
    if width == 1 {
        return bytes.get(position).map(|&byte| byte.into());
    }
    let bytes = bytes.get(position * usize::from(width)..)?.get(..width.into())?;
    Some(bytes.iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte)))
}

#[inline(always)]
fn signed(bytes: &[u8], width: usize) -> Option<i128> {
    Some(match width {
        1 => i8::from_le_bytes(*bytes.first_chunk()?).into(),
        2 => i16::from_le_bytes(*bytes.first_chunk()?).into(),
        4 => i32::from_le_bytes(*bytes.first_chunk()?).into(),
        8 => i64::from_le_bytes(*bytes.first_chunk()?).into(),
        _ => i128::from_le_bytes(*bytes.first_chunk()?),
    })
}

impl<'a> Variants<'a> {
    pub fn of(flat: &'a Flat) -> Result<Self> {
        match flat.values() {
            Values::Struct { fields, .. } if fields.len() == 2 => {
                Ok(Self { values: fields[0].strings()?, metadata: fields[1].strings()? })
            }
            _ => Err(Error::internal("A vector does not hold the variants that it should.")),
        }
    }

    #[inline]
    pub fn get(self, row: usize) -> Variant<'a> {
        Variant { value: self.values.get(row), metadata: self.metadata.get(row) }
    }
}

impl<'a> Variant<'a> {
    #[inline]
    pub fn is_null(self) -> bool {
        self.value.first() == Some(&NULL)
    }

    #[inline(always)]
    pub fn node(self) -> Result<Node<'a>> {
        self.decode().ok_or_else(malformed)
    }

    #[inline(always)]
    fn decode(self) -> Option<Node<'a>> {
        let (&header, rest) = self.value.split_first()?;
        let (detail, metadata) = (header >> 2, self.metadata);
        let members = |is_large: bool, id_width| {
            let (width, offset_width) = (if is_large { 4 } else { 1 }, (detail & 3) + 1);
            let (count, body) = (unsigned(rest, 0, width)?, &rest[width.into()..]);
            let members = Members { body, metadata, count: count as u32, id_width, offset_width };
            (count < body.len()).then_some(members)
        };
        let counted = || rest.get(4..)?.get(..unsigned(rest, 0, 4)?);
        Some(match (header & 3, detail) {
            (SHORT_STRING, length) => Node::String(rest.get(..length.into())?),
            (OBJECT, _) => Node::Object(members(detail & 16 != 0, (detail >> 2 & 3) + 1)?),
            (ARRAY, _) => Node::Array(members(detail & 4 != 0, 0)?),
            (_, NULL) => Node::Null,
            (_, TRUE | FALSE) => Node::Boolean(detail == TRUE),
            (_, INT8..=INT64) => Node::Integer(signed(rest, 1 << (detail - INT8))? as i64),
            (_, DECIMAL32..=DECIMAL128) => {
                let (&scale, digits) = rest.split_first()?;
                let unscaled = signed(digits, 4 << (detail - DECIMAL32))?;
                let most = DecimalType::new(DecimalType::MAX_PRECISION, 0);
                let fits = scale <= most.precision
                    && unscaled.unsigned_abs() <= most.max_unscaled().unsigned_abs();
                fits.then_some(Node::Decimal(unscaled, scale))?
            }
            (_, FLOAT) => Node::Float(f32::from_le_bytes(*rest.first_chunk()?)),
            (_, DOUBLE) => Node::Double(f64::from_le_bytes(*rest.first_chunk()?)),
            (_, DATE) => Node::Date(signed(rest, 4)? as i32),
            (_, TIMESTAMP) => Node::Timestamp(signed(rest, 8)? as i64),
            (_, TIMESTAMP_NTZ) => Node::TimestampNtz(signed(rest, 8)? as i64),
            (_, BINARY) => Node::Binary(counted()?),
            (_, LONG_STRING) => Node::String(counted()?),
            (_, UUID) => Node::Uuid(rest.get(..16)?),
            _ => return None,
        })
    }

    /// Whether every part can be read.
    pub fn is_valid(self) -> bool {
        // Each part has a byte of its own, which bounds the work if offsets overlap.
        self.metadata.first().is_some_and(|header| header & 15 == VERSION)
            && self.check(&mut self.value.len()).is_ok()
    }

    fn check(self, parts_left: &mut usize) -> Result<()> {
        *parts_left = parts_left.checked_sub(1).ok_or_else(malformed)?;
        let (Node::Object(members) | Node::Array(members)) = self.node()? else { return Ok(()) };
        recurse(|| members.iter().try_for_each(|member| member?.1.check(parts_left)))
    }
}

impl Node<'_> {
    /// A decimal loses the zeros that end its fraction, as it does whenever Spark reads one.
    #[inline]
    pub fn trimmed(self) -> Self {
        let Self::Decimal(mut unscaled, mut scale) = self else { return self };
        let tenth = |number: i128| match i64::try_from(number) {
            Ok(narrow) => (narrow % 10 == 0).then(|| (narrow / 10).into()),
            Err(_) => (number % 10 == 0).then_some(number / 10),
        };
        while let Some(shorter) = tenth(unscaled).filter(|_| scale > 0) {
            (unscaled, scale) = (shorter, scale - 1);
        }
        Self::Decimal(unscaled, scale)
    }
}

impl<'a> Members<'a> {
    pub fn count(self) -> usize {
        self.count as usize
    }

    #[inline(always)]
    pub fn value(self, position: usize) -> Result<Variant<'a>> {
        let find = || {
            let offsets = self.body.get(self.count() * usize::from(self.id_width)..)?;
            let values = (self.count() + 1) * usize::from(self.offset_width);
            offsets.get(values + unsigned(offsets, position, self.offset_width)?..)
        };
        Ok(Variant { value: find().ok_or_else(malformed)?, metadata: self.metadata })
    }

    /// The name of a member, which is empty in an array.
    #[inline(always)]
    pub fn name(self, position: usize) -> Result<&'a [u8]> {
        let find = || {
            let id = unsigned(self.body, position, self.id_width)?;
            let (header, numbers) = self.metadata.split_first()?;
            let width = (header >> 6) + 1;
            let count = unsigned(numbers, 0, width).filter(|count| id < *count)?;
            let span = unsigned(numbers, id + 1, width)?..unsigned(numbers, id + 2, width)?;
            numbers.get((count + 2) * usize::from(width)..)?.get(span)
        };
        if self.id_width == 0 { Ok(&[]) } else { find().ok_or_else(malformed) }
    }

    pub fn iter(self) -> impl Iterator<Item = Result<(&'a [u8], Variant<'a>)>> {
        (0..self.count()).map(move |position| Ok((self.name(position)?, self.value(position)?)))
    }

    /// An object's member of exactly this name.
    #[inline]
    pub fn find(self, name: &[u8]) -> Result<Option<Variant<'a>>> {
        let mut candidates = 0..self.count();
        // Writers sort names as UTF-8 or as UTF-16, which agree on where an ASCII name belongs.
        while candidates.len() > MOST_SCANNED && name.is_ascii() {
            let middle = candidates.start.midpoint(candidates.end);
            match self.name(middle)? <= name {
                true => candidates.start = middle,
                false => candidates.end = middle,
            }
        }
        for position in candidates {
            if self.name(position)? == name {
                return self.value(position).map(Some);
            }
        }
        Ok(None)
    }
}
