//! Turns a closure over one row into a kernel, dealing with nulls and constants on its behalf.
//!
//! ```text
//! site.signature(&[String, Integer], String)?.kernel(|call| {
//!     call.write(|(text, times): (&[u8], i32), out| out.extend(text.repeat(times as usize)))
//! })
//! ```
//!
//! The closure takes the leading arguments as one [`Input`] and is not called for a row where any
//! argument is null. It returns an [`Output`], in an `Option` to give null or a `Result` to fail.

mod input;
mod output;
mod sequence;

use std::ops::Range;
use std::sync::Arc;

use firesteel_types::Result;
use firesteel_vector::{BooleanBuffer, Flat, Native, NullBuffer, Strings, Values, Vector, simd};
pub use input::{Input, List, Optional, Row, Unscaled};
pub use output::{Outcome, Output};

use crate::strings::check_length;
use crate::{BoundScalar, Kernel, Rows, Signature};

/// The arguments of one batch, each flat or constant.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub arguments: &'a [Vector],
    pub rows: usize,
}

impl Signature {
    /// Says that the result may be null even where no argument is.
    pub fn always_nullable(self) -> Self {
        self.with_nullable(true)
    }

    pub fn with_nullable(self, nullable: bool) -> Self {
        Self { nullable, ..self }
    }

    /// Binds a deterministic kernel that never raises.
    pub fn kernel(
        self,
        body: impl Fn(Call) -> Result<Flat> + Send + Sync + 'static,
    ) -> Result<BoundScalar> {
        self.fallible_kernel(false, body)
    }

    /// Binds a deterministic kernel that raises on some values if `can_fail`.
    pub fn fallible_kernel(
        self,
        can_fail: bool,
        body: impl Fn(Call) -> Result<Flat> + Send + Sync + 'static,
    ) -> Result<BoundScalar> {
        Ok(BoundScalar { signature: self, can_fail, kernel: once_for_constants(Box::new(body)) })
    }
}

type Body = Box<dyn Fn(Call) -> Result<Flat> + Send + Sync>;

/// Runs `body` on a single flat row when every argument is constant. So `body` may count on at
/// least one of its arguments being flat.
fn once_for_constants(body: Body) -> Kernel {
    Box::new(move |arguments, Rows { count, .. }| {
        if !arguments.iter().all(is_constant) {
            return Ok(body(Call { arguments, rows: count })?.into());
        }
        let rows = count.min(1);
        let flat = |constant: &Vector| Vector::Flat(constant.entries().clone()).slice(0, rows);
        let value = body(Call { arguments: &Vec::from_iter(arguments.iter().map(flat)), rows })?;
        Ok(if count == 0 {
            value.into()
        } else {
            Vector::Constant { value: Arc::new(value), rows: count }
        })
    })
}

fn is_constant(vector: &Vector) -> bool {
    matches!(vector, Vector::Constant { .. })
}

/// The validity of each of a vector's rows.
pub fn nulls_of(vector: &Vector) -> Option<NullBuffer> {
    match vector {
        Vector::Flat(flat) => flat.nulls().cloned(),
        _ => vector.validity(),
    }
}

impl<'a> Call<'a> {
    /// The stored values of an argument: one for each row, or just one if it is constant.
    pub fn flat(self, index: usize) -> &'a Flat {
        self.arguments[index].entries()
    }

    /// The one value of an argument, if it is constant.
    pub fn constant(self, index: usize) -> Option<&'a Flat> {
        self.arguments.get(index).filter(|vector| is_constant(vector)).map(|v| &**v.entries())
    }

    /// The call with just its first `count` arguments, so that nulls in the rest do not count.
    pub fn leading(self, count: usize) -> Self {
        Self { arguments: &self.arguments[..count], ..self }
    }

    /// Null wherever any argument is.
    pub fn nulls(self) -> Option<NullBuffer> {
        let each = self.arguments.iter().filter_map(nulls_of);
        each.fold(None, |all, nulls| NullBuffer::union(all.as_ref(), Some(&nulls)))
    }

    /// `apply` of each row.
    #[inline]
    pub fn map<A: Input<'a>, R: Output>(self, mut apply: impl FnMut(A) -> R) -> Result<Flat> {
        let mut output = R::start(self.rows);
        let nulls = self.for_each(|input| match input {
            Some(input) => apply(input).push(&mut output),
            None => Ok(R::push_null(&mut output)),
        })?;
        Ok(R::finish(output, nulls))
    }

    /// The string that `apply` writes for each row into an empty buffer.
    #[inline]
    pub fn write<A: Input<'a>, R: Outcome>(
        self,
        mut apply: impl FnMut(A, &mut Vec<u8>) -> R,
    ) -> Result<Flat> {
        let mut buffer = Vec::new();
        self.append(|input, out| {
            buffer.clear();
            let outcome = apply(input, &mut buffer);
            out.extend_from_slice(&buffer);
            outcome
        })
    }

    /// The string that `apply` adds for each row to those of earlier rows, which spares a copy.
    #[inline]
    pub fn append<A: Input<'a>, R: Outcome>(
        self,
        mut apply: impl FnMut(A, &mut Vec<u8>) -> R,
    ) -> Result<Flat> {
        const LARGEST_BLOCK: usize = 1 << 30;
        let (mut bytes, mut blocks) = (Vec::with_capacity(32 * self.rows), Vec::new());
        let mut lengths = Vec::with_capacity(self.rows);
        let nulls = self.for_each(|input| {
            let start = bytes.len();
            let valid = input.map_or(Ok(false), |input| apply(input, &mut bytes).validity())?;
            lengths.push(bytes.len() - start);
            crate::check_size(blocks.len() * LARGEST_BLOCK + bytes.len())?;
            if bytes.len() > LARGEST_BLOCK {
                check_length(bytes.len() - start)?;
                blocks.push(Strings::unpacked(std::mem::take(&mut bytes), lengths.drain(..)));
            }
            Ok(valid)
        })?;
        let last = Strings::unpacked(bytes, lengths.into_iter());
        if blocks.is_empty() {
            return Ok(Flat::new(last, nulls));
        }
        blocks.push(last);
        Ok(Flat::new(Strings::chain(&blocks), nulls))
    }

    /// The bytes of argument `index` that `apply` picks in each row, without copying them.
    #[inline]
    pub fn narrow<A: Input<'a>>(
        self,
        index: usize,
        mut apply: impl FnMut(A) -> Range<usize>,
    ) -> Result<Flat> {
        let (source, strings) = (&self.arguments[index], self.flat(index).strings()?);
        let mut views = Vec::with_capacity(self.rows);
        let nulls = self.for_each(|input| {
            let row = source.entry_of(views.len());
            views.push(input.map_or(0, |input| strings.narrow(row, apply(input))));
            Ok(true)
        })?;
        Ok(Flat::new(Strings::new(views.into(), strings.blocks().clone()), nulls))
    }

    /// Visits every row, as `None` if an argument is null. Gives the validity of the result, which
    /// is null there and also where `visit` says false.
    #[inline]
    pub fn for_each<A: Input<'a>>(
        self,
        mut visit: impl FnMut(Option<A>) -> Result<bool>,
    ) -> Result<Option<NullBuffer>> {
        let (reader, nulls) = (A::reader(self.arguments)?, self.nulls());
        let mut rejected = Vec::new();
        for row in 0..self.rows {
            if row % 512 == 511 {
                firesteel_types::check_cancelled()?;
            }
            let valid = nulls.as_ref().is_none_or(|nulls| nulls.is_valid(row));
            if !visit(valid.then(|| A::read(&reader, row)))? && valid {
                rejected.push(row);
            }
        }
        Ok(also_null(nulls, &rejected, self.rows))
    }

    /// `apply` of the one argument in a vectorised loop, which also sees what lies under nulls.
    #[inline]
    pub fn map_numbers<A: Native, R: Native>(self, apply: impl FnMut(A) -> R) -> Result<Flat> {
        let numbers = self.arguments[0].flatten();
        Ok(Flat::new(simd::map(numbers.numbers()?, apply), self.nulls()))
    }

    /// `values`, null wherever any argument is.
    pub fn result(self, values: impl Into<Values>) -> Result<Flat> {
        Ok(Flat::new(values, self.nulls()))
    }
}

fn also_null(nulls: Option<NullBuffer>, rejected: &[usize], rows: usize) -> Option<NullBuffer> {
    if rejected.is_empty() {
        return nulls;
    }
    let mut rejected = rejected.iter().peekable();
    let kept = BooleanBuffer::collect_bool(rows, |row| rejected.next_if_eq(&&row).is_none());
    NullBuffer::union(nulls.as_ref(), Some(&kept.into()))
}
