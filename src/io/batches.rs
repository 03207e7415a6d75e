//! Reading formats that decode whole batches, under a schema that may not be the file's own.

use std::ops::Range;

use firesteel_types::{Condition, DataType, Error, ErrorClass, Field, Result, Settings};
use firesteel_vector::{BATCH_ROWS, Batch, Flat, Selection, Vector};

use crate::MorselReader;
use crate::parquet::evolution::{Conversion, find};

/// Gives the batches that `next` makes, which may be of any size, a window at a time.
pub(crate) fn reader<'a>(
    next: impl FnMut() -> Result<Option<Batch>> + 'a,
) -> Box<dyn MorselReader + 'a> {
    Box::new(Windows { next, batch: Batch::default(), window: 0..0 })
}

/// A batch of these columns, unless it has no rows.
pub(crate) fn of(rows: usize, columns: Vec<Flat>) -> Option<Batch> {
    (rows > 0).then(|| Batch::new(columns.into_iter().map(Vector::from).collect(), rows))
}

struct Windows<F> {
    next: F,
    batch: Batch,
    window: Range<usize>,
}

impl<F: FnMut() -> Result<Option<Batch>>> MorselReader for Windows<F> {
    fn advance(&mut self) -> Result<Option<usize>> {
        while self.window.end == self.batch.rows {
            let Some(batch) = (self.next)()? else { return Ok(None) };
            (self.batch, self.window) = (batch, 0..0);
        }
        self.window = self.window.end..self.batch.rows.min(self.window.end + BATCH_ROWS);
        Ok(Some(self.window.len()))
    }

    fn read(&mut self, column: usize, rows: Option<&Selection>) -> Result<Vector> {
        let column = self.batch.columns[column].slice(self.window.start, self.window.len());
        Ok(rows.map(|rows| column.select(rows)).unwrap_or(column))
    }
}

/// How the columns that a scan wants come from those of one file.
pub(crate) struct Projection {
    /// The file's columns that are needed, in the file's order.
    pub stored: Vec<usize>,
    /// For each wanted column, its type and, unless the file lacks it, its place in `stored`.
    wanted: Vec<(DataType, Option<(usize, Conversion)>)>,
}

impl Projection {
    /// `may_cast` allows conversions beyond those that lose nothing.
    pub fn new(
        (file, wanted): (&[Field], &[Field]),
        may_cast: fn(&DataType, &DataType) -> bool,
        settings: &Settings,
    ) -> Result<Self> {
        let found = Vec::from_iter(wanted.iter().map(|it| find(file, &it.name, settings)));
        let mut stored = Vec::from_iter(found.iter().flatten().copied());
        stored.sort_unstable();
        stored.dedup();
        let source = |at: usize, field: &Field| {
            let (from, to) = (&file[at].data_type, &field.data_type);
            let cast = || Conversion::Cast { from: from.clone(), to: to.clone() };
            let conversion =
                Conversion::between(from, to, settings).or_else(|| may_cast(from, to).then(cast));
            let conversion = conversion.ok_or_else(|| mismatch(&file[at], to))?;
            Ok((stored.partition_point(|&it| it < at), conversion))
        };
        let column = |(at, field): (Option<usize>, &Field)| -> Result<_> {
            let source: Option<Result<_>> = at.map(|at| source(at, field));
            Ok((field.data_type.clone(), source.transpose()?))
        };
        let wanted = found.into_iter().zip(wanted).map(column).collect::<Result<_>>()?;
        Ok(Self { stored, wanted })
    }

    pub fn apply(&self, stored: &Batch) -> Result<Batch> {
        let columns = self.wanted.iter().map(|(data_type, source)| match source {
            Some((at, conversion)) => conversion.apply(stored.columns[*at].clone()),
            None => Ok(Vector::nulls(data_type, stored.rows)),
        });
        Ok(Batch::new(columns.collect::<Result<_>>()?, stored.rows))
    }
}

fn mismatch(stored: &Field, wanted: &DataType) -> Error {
    let (name, from, to) = (&stored.name, stored.data_type.quoted(), wanted.quoted());
    Condition::new(ErrorClass::Spark, "CANNOT_UP_CAST_DATATYPE", "42846")
        .error(format!("The column `{name}` is {from}, and cannot be read as {to}."))
}
