//! Reading a row's arguments as Rust values.

use std::borrow::Cow;
use std::ops::Range;

use firesteel_types::{Error, Result};
use firesteel_vector::{BooleanBuffer, Flat, Strings, Values, Vector, simd};

use super::is_constant;

/// What a row closure takes: a number of the stored width, a `bool`, a string as `&[u8]` or as
/// `Cow<str>`, one of the types below, or a tuple with one of these for each argument.
pub trait Input<'a>: Sized {
    type Reader;

    fn reader(arguments: &'a [Vector]) -> Result<Self::Reader>;

    fn read(reader: &Self::Reader, row: usize) -> Self;
}

/// A decimal, however its vector stores it.
#[derive(Clone, Copy)]
pub struct Unscaled(pub i128);

/// A trailing argument, which is `None` if the call left it out.
pub struct Optional<T>(pub Option<T>);

/// Where a value of any type is in its argument's [`Call::flat`](super::Call::flat).
pub struct Row(pub usize);

/// Where an array's elements or a map's entries are among the items of its argument.
pub struct List(pub Range<usize>);

/// The first argument's values, and the mask that turns a row into a position among them.
fn first(arguments: &[Vector]) -> Result<(&Flat, usize)> {
    let vector = arguments.first().ok_or_else(|| Error::internal("An argument is missing."))?;
    Ok((vector.entries(), if is_constant(vector) { 0 } else { usize::MAX }))
}

macro_rules! input {
    ($input:ty, $values:ty, |$flat:ident| $open:expr, |$stored:pat_param, $row:ident| $read:expr) => {
        impl<'a> Input<'a> for $input {
            type Reader = ($values, usize);

            fn reader(arguments: &'a [Vector]) -> Result<Self::Reader> {
                let ($flat, mask) = first(arguments)?;
                Ok(($open, mask))
            }

            #[inline(always)]
            fn read(($stored, mask): &Self::Reader, row: usize) -> Self {
                let $row = row & mask;
                $read
            }
        }
    };
    ($($native:ty),*) => {
        $(input!($native, &'a [$native], |flat| flat.numbers()?, |values, row| values[row]);)*
    };
}

input!(i8, i16, i32, i64, i128, f32, f64);
input!(bool, &'a BooleanBuffer, |flat| flat.booleans()?, |bits, row| bits.value(row));
input!(&'a [u8], &'a Strings, |flat| flat.strings()?, |text, row| text.get(row));
input!(Cow<'a, str>, &'a Strings, |flat| flat.strings()?, |text, row| {
    match text.get(row) {
        // SAFETY: ASCII is valid UTF-8.
        ascii if ascii.is_ascii() => Cow::Borrowed(unsafe { str::from_utf8_unchecked(ascii) }),
        other => String::from_utf8_lossy(other),
    }
});
input!(Unscaled, Cow<'a, [i128]>, |flat| flat.wide_decimals()?, |wide, row| Unscaled(wide[row]));
input!(Row, (), |_flat| (), |_, row| Row(row));

impl<'a> Input<'a> for List {
    type Reader = (&'a [i32], &'a Vector);

    fn reader(arguments: &'a [Vector]) -> Result<Self::Reader> {
        Ok((Self::parts(first(arguments)?.0)?.0, &arguments[0]))
    }

    #[inline(always)]
    fn read((offsets, lists): &Self::Reader, row: usize) -> Self {
        let entry = lists.entry_of(row);
        Self(offsets[entry] as usize..offsets[entry + 1] as usize)
    }
}

/// The row's number, for a closure that reads its arguments itself.
impl Input<'_> for usize {
    type Reader = ();

    fn reader(_: &[Vector]) -> Result<()> {
        Ok(())
    }

    #[inline(always)]
    fn read((): &(), row: usize) -> usize {
        row
    }
}

impl List {
    /// The offsets of lists that have only the items in `kept`, which starts at the first offset.
    pub fn kept_offsets(offsets: &[i32], kept: &BooleanBuffer) -> Vec<i32> {
        let mut total = 0;
        let words = Vec::from_iter(kept.bit_chunks().iter_padded().chain([0]).map(|word| {
            total += word.count_ones();
            (word, total)
        }));
        let first = offsets.first().copied().unwrap_or(0);
        simd::map(offsets, |offset| {
            let (word, through) = words[(offset - first) as usize / 64];
            (through - (word >> ((offset - first) % 64)).count_ones()) as i32
        })
    }

    /// The offsets and the items of a vector of arrays or maps.
    pub fn parts(flat: &Flat) -> Result<(&[i32], &Flat)> {
        match flat.values() {
            Values::List { offsets, items } => Ok((offsets, items)),
            _ => Err(Error::internal("A vector does not hold the lists that its type calls for.")),
        }
    }
}

impl<'a, T: Input<'a>> Input<'a> for Optional<T> {
    type Reader = Option<T::Reader>;

    fn reader(arguments: &'a [Vector]) -> Result<Self::Reader> {
        (!arguments.is_empty()).then(|| T::reader(arguments)).transpose()
    }

    #[inline(always)]
    fn read(reader: &Self::Reader, row: usize) -> Self {
        Self(reader.as_ref().map(|reader| T::read(reader, row)))
    }
}

macro_rules! tuple {
    ($($member:ident $index:tt),*) => {
        impl<'a, $($member: Input<'a>),*> Input<'a> for ($($member,)*) {
            type Reader = ($($member::Reader,)*);

            fn reader(arguments: &'a [Vector]) -> Result<Self::Reader> {
                Ok(($($member::reader(arguments.get($index..).unwrap_or_default())?,)*))
            }

            #[inline(always)]
            fn read(reader: &Self::Reader, row: usize) -> Self {
                ($($member::read(&reader.$index, row),)*)
            }
        }
    };
}

tuple!(A 0, B 1);
tuple!(A 0, B 1, C 2);
tuple!(A 0, B 1, C 2, D 3);
tuple!(A 0, B 1, C 2, D 3, E 4);
tuple!(A 0, B 1, C 2, D 3, E 4, F 5);
tuple!(A 0, B 1, C 2, D 3, E 4, F 5, G 6);
