//! Comparing rows by Spark's order, whether they lie in a vector or in a builder.

use std::cmp::Ordering;

use crate::builder::Store;
use crate::{Builder, Flat, Native, Values, View, match_numbers};

/// A column's rows, borrowed. Nulls equal each other and come first.
pub struct Cells<'a> {
    values: Slices<'a>,
    validity: Option<Bits<'a>>,
}

#[derive(Clone, Copy)]
struct Bits<'a> {
    bytes: &'a [u8],
    offset: usize,
}

enum Slices<'a> {
    Boolean(Bits<'a>),
    I8(&'a [i8]),
    I16(&'a [i16]),
    I32(&'a [i32]),
    I64(&'a [i64]),
    I128(&'a [i128]),
    F32(&'a [f32]),
    F64(&'a [f64]),
    Strings(&'a [u128], Vec<&'a [u8]>),
    List(&'a [i32], Box<Cells<'a>>),
    Struct(Vec<Cells<'a>>),
}

impl Bits<'_> {
    #[inline]
    fn get(self, row: usize) -> bool {
        arrow_buffer::bit_util::get_bit(self.bytes, self.offset + row)
    }
}

macro_rules! slices {
    ($enum:ident, $value:expr, $($rest:tt)*) => {
        match $value {
            $enum::I8(numbers) => Slices::I8(numbers),
            $enum::I16(numbers) => Slices::I16(numbers),
            $enum::I32(numbers) => Slices::I32(numbers),
            $enum::I64(numbers) => Slices::I64(numbers),
            $enum::I128(numbers) => Slices::I128(numbers),
            $enum::F32(numbers) => Slices::F32(numbers),
            $enum::F64(numbers) => Slices::F64(numbers),
            $enum::List { offsets, items } => Slices::List(offsets, Box::new(items.cells())),
            $($rest)*
        }
    };
}

impl Flat {
    pub fn cells(&self) -> Cells<'_> {
        let values = slices!(Values, self.values(),
            Values::Boolean(bits) => {
                Slices::Boolean(Bits { bytes: bits.values(), offset: bits.offset() })
            }
            Values::Strings(text) => {
                Slices::Strings(text.views(), text.blocks().iter().map(AsRef::as_ref).collect())
            }
            Values::Struct { fields, .. } => Slices::Struct(fields.iter().map(Self::cells).collect()),
        );
        let validity =
            self.nulls().map(|nulls| Bits { bytes: nulls.validity(), offset: nulls.offset() });
        Cells { values, validity }
    }
}

impl Builder {
    pub fn cells(&self) -> Cells<'_> {
        let values = slices!(Store, &self.store,
            Store::Boolean(bits) => Slices::Boolean(Bits { bytes: bits.as_slice(), offset: 0 }),
            Store::Strings(text) => {
                Slices::Strings(&text.views, text.blocks.iter().map(AsRef::as_ref).collect())
            }
            Store::Struct(fields) => Slices::Struct(fields.iter().map(Self::cells).collect()),
        );
        Cells { values, validity: self.nulls.as_slice().map(|bytes| Bits { bytes, offset: 0 }) }
    }
}

impl Cells<'_> {
    #[inline]
    pub fn is_valid(&self, row: usize) -> bool {
        self.validity.is_none_or(|bits| bits.get(row))
    }

    /// Orders a row of this column against a row of another column of the same type.
    #[inline(always)]
    pub fn compare(&self, row: usize, other: &Cells<'_>, other_row: usize) -> Ordering {
        use Slices as S;
        match (&self.values, &other.values) {
            _ if !(self.is_valid(row) && other.is_valid(other_row)) => {}
            (S::I32(left), S::I32(right)) => return left[row].cmp(&right[other_row]),
            (S::I64(left), S::I64(right)) => return left[row].cmp(&right[other_row]),
            (S::Strings(left, _), S::Strings(right, _)) => {
                let (left, right) = (left[row], right[other_row]);
                let prefixes = [left, right].map(|view| ((view >> 32) as u32).swap_bytes());
                if prefixes[0] != prefixes[1] {
                    return prefixes[0].cmp(&prefixes[1]);
                } else if View::length(left).max(View::length(right)) <= View::INLINE {
                    let key = |view: u128| (view >> 32).swap_bytes() | u128::from(view as u32);
                    return key(left).cmp(&key(right));
                }
            }
            _ => {}
        }
        self.compare_any(row, other, other_row)
    }

    fn compare_any(&self, row: usize, other: &Cells<'_>, other_row: usize) -> Ordering {
        let valid = (self.is_valid(row), other.is_valid(other_row));
        if valid != (true, true) {
            return valid.0.cmp(&valid.1);
        }
        use Slices as S;
        match (&self.values, &other.values) {
            (S::Boolean(left), S::Boolean(right)) => left.get(row).cmp(&right.get(other_row)),
            (S::F32(left), S::F32(right)) => left[row].order(right[other_row]),
            (S::F64(left), S::F64(right)) => left[row].order(right[other_row]),
            (S::Strings(left, left_blocks), S::Strings(right, right_blocks)) => {
                View::bytes(&left[row], left_blocks)
                    .cmp(View::bytes(&right[other_row], right_blocks))
            }
            (S::List(left, left_items), S::List(right, right_items)) => {
                let left = left[row] as usize..left[row + 1] as usize;
                let right = right[other_row] as usize..right[other_row + 1] as usize;
                let by_length = left.len().cmp(&right.len());
                left.zip(right)
                    .map(|(left, right)| left_items.compare(left, right_items, right))
                    .find(|order| order.is_ne())
                    .unwrap_or(by_length)
            }
            (S::Struct(left), S::Struct(right)) => (left.iter().zip(right))
                .map(|(left, right)| left.compare(row, right, other_row))
                .find(|order| order.is_ne())
                .unwrap_or(Ordering::Equal),
            (left, right) => left.integer(row).cmp(&right.integer(other_row)),
        }
    }

    /// Sets `differs[i]` wherever row `rows[i]` of this column is not equal to row `i` of `other`.
    pub fn mark_differences(&self, rows: &[u32], other: &Cells<'_>, differs: &mut [bool]) {
        use Slices as S;
        let pairs = Pairs { left: self, rows, right: other, differs };
        match (&self.values, &other.values) {
            (S::I32(left), S::I32(right)) => pairs.mark(left, right, PartialEq::ne),
            (S::I64(left), S::I64(right)) => pairs.mark(left, right, PartialEq::ne),
            (S::I128(left), S::I128(right)) => pairs.mark(left, right, PartialEq::ne),
            (S::F64(left), S::F64(right)) => pairs.mark(left, right, |a, b| a.word() != b.word()),
            (S::Strings(left, blocks), S::Strings(right, others))
                if blocks.is_empty() || others.is_empty() =>
            {
                pairs.mark(left, right, PartialEq::ne);
            }
            (S::Strings(left, blocks), S::Strings(right, others)) => {
                // Asking for all the bytes first overlaps their cache misses.
                for view in rows.iter().map(|&row| &left[row as usize]) {
                    crate::simd::prefetch(View::bytes(view, blocks), 0);
                }
                pairs.mark(left, right, |left, right| match View::length(*right) {
                    ..=View::INLINE => left != right,
                    _ => View::bytes(left, blocks) != View::bytes(right, others),
                });
            }
            _ => {
                for (position, (&row, differs)) in rows.iter().zip(pairs.differs).enumerate() {
                    *differs |= self.compare(row as usize, other, position).is_ne();
                }
            }
        }
    }
}

/// Row `rows[i]` of `left` beside row `i` of `right`.
struct Pairs<'a> {
    left: &'a Cells<'a>,
    rows: &'a [u32],
    right: &'a Cells<'a>,
    differs: &'a mut [bool],
}

impl Pairs<'_> {
    #[inline(always)]
    fn mark<T>(self, left: &[T], right: &[T], differ: impl Fn(&T, &T) -> bool) {
        let pairs = self.rows.iter().zip(right).zip(self.differs);
        if self.left.validity.or(self.right.validity).is_none() {
            pairs.for_each(|((&row, right), differs)| {
                *differs |= differ(&left[row as usize], right);
            });
            return;
        }
        for (position, ((&row, right), differs)) in pairs.enumerate() {
            let valid = (self.left.is_valid(row as usize), self.right.is_valid(position));
            *differs |= (valid.0 != valid.1) | (valid.0 & differ(&left[row as usize], right));
        }
    }
}

impl Slices<'_> {
    #[inline]
    #[allow(clippy::unnecessary_cast, reason = "one of the macro's arms is already wide")]
    fn integer(&self, row: usize) -> Option<i128> {
        match_numbers!(Slices, self, numbers => Some(numbers[row] as i128), _ => None)
    }
}
