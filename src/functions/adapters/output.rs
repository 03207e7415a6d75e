//! Collecting what a row closure returns into a vector.

use arrow_buffer::BooleanBufferBuilder;
use firesteel_types::Result;
use firesteel_vector::{Flat, NullBuffer, StringsBuilder};

use super::Unscaled;

/// A number of the stored width, an [`Unscaled`] decimal, a `bool`, a `&[u8]` or a `String`, perhaps
/// in an `Option` or a `Result`.
pub trait Output {
    type Column;

    fn start(rows: usize) -> Self::Column;

    /// Adds a row, and says whether it is valid.
    fn push(self, column: &mut Self::Column) -> Result<bool>;

    /// Adds a row that is not valid, and says so.
    fn push_null(column: &mut Self::Column) -> bool;

    fn finish(column: Self::Column, nulls: Option<NullBuffer>) -> Flat;
}

macro_rules! output {
    ($output:ty, $column:ty, $push:ident, $null:expr, |$value:ident| $stored:expr, $finish:expr) => {
        impl Output for $output {
            type Column = $column;

            fn start(rows: usize) -> $column {
                <$column>::with_capacity(rows)
            }

            #[inline(always)]
            fn push(self, column: &mut $column) -> Result<bool> {
                let $value = self;
                column.$push($stored);
                Ok(true)
            }

            #[inline(always)]
            fn push_null(column: &mut $column) -> bool {
                column.$push($null);
                false
            }

            fn finish(column: $column, nulls: Option<NullBuffer>) -> Flat {
                $finish(column, nulls)
            }
        }
    };
    ($($native:ty),*) => {
        $(output!($native, Vec<$native>, push, Default::default(), |value| value, Flat::new);)*
    };
}

output!(i8, i16, i32, i64, i128, f32, f64);
output!(Unscaled, Vec<i128>, push, 0, |value| value.0, Flat::decimals);
output!(&[u8], StringsBuilder, push, &[], |value| value, strings);
output!(String, StringsBuilder, push, &[], |value| value.as_bytes(), strings);

fn strings(column: StringsBuilder, nulls: Option<NullBuffer>) -> Flat {
    Flat::new(column.finish(), nulls)
}

impl Output for bool {
    type Column = BooleanBufferBuilder;

    fn start(rows: usize) -> Self::Column {
        BooleanBufferBuilder::new(rows)
    }

    #[inline(always)]
    fn push(self, column: &mut Self::Column) -> Result<bool> {
        column.append(self);
        Ok(true)
    }

    #[inline(always)]
    fn push_null(column: &mut Self::Column) -> bool {
        column.append(false);
        false
    }

    fn finish(mut column: Self::Column, nulls: Option<NullBuffer>) -> Flat {
        Flat::new(column.finish(), nulls)
    }
}

macro_rules! wrapped_output {
    ($wrapper:ident, |$value:ident, $column:ident| $push:expr) => {
        impl<T: Output> Output for $wrapper<T> {
            type Column = T::Column;

            fn start(rows: usize) -> T::Column {
                T::start(rows)
            }

            #[inline(always)]
            fn push(self, $column: &mut T::Column) -> Result<bool> {
                let $value = self;
                $push
            }

            #[inline(always)]
            fn push_null(column: &mut T::Column) -> bool {
                T::push_null(column)
            }

            fn finish(column: T::Column, nulls: Option<NullBuffer>) -> Flat {
                T::finish(column, nulls)
            }
        }
    };
}

wrapped_output!(Result, |value, column| value?.push(column));
wrapped_output!(Option, |value, column| match value {
    Some(value) => value.push(column),
    None => Ok(T::push_null(column)),
});

/// What a closure that writes a string returns: `()`, perhaps in an `Option` or a `Result`.
pub trait Outcome {
    fn validity(self) -> Result<bool>;
}

impl Outcome for () {
    fn validity(self) -> Result<bool> {
        Ok(true)
    }
}

impl Outcome for Option<()> {
    fn validity(self) -> Result<bool> {
        Ok(self.is_some())
    }
}

impl<T: Outcome> Outcome for Result<T> {
    fn validity(self) -> Result<bool> {
        self?.validity()
    }
}
