//! Functions that make, read, describe and change variants.

mod casts;
mod editing;
mod reading;
mod schemas;

pub use casts::encode_variant;
pub(crate) use casts::{Extraction, to_variants};
use firesteel_codecs::variant::{Encoder, Path, Variant, Variants};
use firesteel_types::{Condition, DataType, ErrorClass, Result};
use firesteel_vector::{Builder, Flat, Vector};

use crate::Function;
use crate::adapters::{Call, Input, Row};

pub(crate) const FAMILIES: &[&[Function]] =
    &[reading::FUNCTIONS, editing::FUNCTIONS, schemas::FUNCTIONS];

impl<'a> Input<'a> for Variant<'a> {
    type Reader = (Variants<'a>, <Row as Input<'a>>::Reader);

    fn reader(arguments: &'a [Vector]) -> Result<Self::Reader> {
        let rows = Row::reader(arguments)?;
        Ok((Variants::of(arguments[0].entries())?, rows))
    }

    #[inline(always)]
    fn read((variants, rows): &Self::Reader, row: usize) -> Self {
        variants.get(Row::read(rows, row).0)
    }
}

/// The variant that `write` gives for each row, or null where it says false.
fn write_variants<'a, A: Input<'a>>(
    call: Call<'a>,
    mut write: impl FnMut(A, &mut Encoder) -> Result<bool>,
) -> Result<Flat> {
    let (mut column, mut encoder) = (Builder::new(&DataType::Variant), Encoder::default());
    column.reserve(call.rows);
    call.for_each(|input| {
        encoder.clear();
        match input.map_or(Ok(false), |input| write(input, &mut encoder))? {
            true => encoder.finish()?.push_to(&mut column)?,
            false => column.push_null(),
        }
        Ok(true)
    })?;
    Ok(column.finish())
}

/// Parses an argument's paths, once for each run of rows that have the same.
struct Paths<'a> {
    function: &'a str,
    condition: &'static str,
    /// One for a function that cannot act on the whole variant.
    fewest_steps: usize,
    latest: Option<Path<'a>>,
}

impl<'a> Paths<'a> {
    #[inline]
    fn parse(&mut self, text: &'a [u8]) -> Result<&Path<'a>> {
        if self.latest.as_ref().is_none_or(|latest| latest.text != text) {
            self.latest = Path::parse(text).filter(|path| path.steps.len() >= self.fewest_steps);
        }
        self.latest.as_ref().ok_or_else(|| {
            let (path, function) = (String::from_utf8_lossy(text), self.function);
            let steps = if self.fewest_steps == 0 { "any" } else { "one or more" };
            Condition::new(ErrorClass::Runtime, self.condition, "22023")
                .error(format!(
                    "`{path}` is no path for {function}, which takes `$` and then {steps} steps \
                     such as `[1]`, `.name` and `['name']`."
                ))
                .with("path", path)
                .with("functionName", function)
        })
    }
}
