//! `ignoreMissingFiles` and `ignoreCorruptFiles`: reading on where a file has gone or is damaged.

use std::io;
use std::path::Path;
use std::sync::Arc;

use firesteel_codecs::options::OptionReader;
use firesteel_plan::{DataFile, FileFormat, Options};
use firesteel_types::{Error, Result, Value};
use firesteel_vector::{Selection, Vector};
use rayon::prelude::*;

use super::Split;
use crate::{Morsel, MorselReader, compression};

type Morsels = Vec<Box<dyn Morsel>>;

#[derive(Clone, Copy)]
pub(crate) struct Tolerance {
    missing: bool,
    corrupt: bool,
    format: FileFormat,
}

impl Tolerance {
    /// `None` if every failure is to be reported.
    pub fn of(format: FileFormat, options: &Options) -> Result<Option<Self>> {
        let flag = |name| OptionReader::new(options).flag(name).map(|flag| flag == Some(true));
        let (missing, corrupt) = (flag("ignoreMissingFiles")?, flag("ignoreCorruptFiles")?);
        Ok((missing || corrupt).then_some(Self { missing, corrupt, format }))
    }

    /// `None` in place of an error about `path` that the user asked to have ignored.
    fn forgive<T>(self, path: &Path, result: Result<T>) -> Result<Option<T>> {
        match result {
            Err(error) if self.ignores(path, &error) => Ok(None),
            result => result.map(Some),
        }
    }

    fn ignores(self, path: &Path, error: &Error) -> bool {
        use FileFormat::{Csv, Json, Text, Xml};
        // A bad record in text that can be read is a matter for `mode`.
        let is_unreadable = || match compression::open(path) {
            Ok(mut text) if compression::is_compressed(path) => {
                io::copy(&mut text, &mut io::sink()).is_err()
            }
            opened => opened.is_err(),
        };
        match error.condition().name.strip_prefix("FAILED_READ_FILE.") {
            None | Some("PARQUET_COLUMN_DATA_TYPE_MISMATCH") => false,
            Some("FILE_NOT_EXIST") => self.missing,
            Some(_) if matches!(self.format, Csv | Json | Text | Xml) => {
                self.corrupt && is_unreadable()
            }
            Some(_) => self.corrupt,
        }
    }

    /// Those of `files` on which `read` does not fail in a way that is ignored.
    pub fn sound_files<T>(
        self,
        files: &[DataFile],
        read: impl Fn(&[DataFile]) -> Result<T> + Sync,
    ) -> Vec<DataFile> {
        let is_sound = |file: &&DataFile| {
            !matches!(self.forgive(&file.path, read(std::slice::from_ref(file))), Ok(None))
        };
        files.par_iter().filter(is_sound).cloned().collect()
    }

    /// What `list` gives for each split, as morsels of `width` columns that end at such a failure.
    pub fn morsels(
        self,
        files: &[DataFile],
        splits: &[Split],
        width: usize,
        list: impl Fn(&[Split]) -> Result<Vec<Morsels>> + Sync,
    ) -> Result<Vec<Morsels>> {
        let alone = |split: &Split| {
            let listed =
                self.forgive(&files[split.file].path, list(std::slice::from_ref(split)))?;
            Ok(listed.into_iter().flatten().flatten().collect())
        };
        let by_split =
            list(splits).or_else(|_| splits.par_iter().map(alone).collect::<Result<_>>())?;
        let shield = |(split, morsels): (&Split, Morsels)| {
            let path = &files[split.file].path;
            let shielded = |inner| Shielded { inner, path: path.clone(), width, tolerance: self };
            morsels.into_iter().map(|inner| Box::new(shielded(inner)) as _).collect()
        };
        Ok(splits.iter().zip(by_split).map(shield).collect())
    }
}

struct Shielded {
    inner: Box<dyn Morsel>,
    path: Arc<Path>,
    width: usize,
    tolerance: Tolerance,
}

/// Reads every column ahead, since a window cannot be taken back once it has been announced.
struct ShieldedReader<'a> {
    morsel: &'a Shielded,
    inner: Option<Box<dyn MorselReader + 'a>>,
    columns: Vec<Vector>,
}

impl Morsel for Shielded {
    fn partition(&self) -> u32 {
        self.inner.partition()
    }

    fn rows(&self) -> usize {
        self.inner.rows()
    }

    fn bounds(&self, column: usize) -> Option<(Value, Value)> {
        self.inner.bounds(column)
    }

    fn open(&self) -> Result<Box<dyn MorselReader + '_>> {
        let inner = self.tolerance.forgive(&self.path, self.inner.open())?;
        Ok(Box::new(ShieldedReader { morsel: self, inner, columns: Vec::new() }))
    }
}

impl MorselReader for ShieldedReader<'_> {
    fn advance(&mut self) -> Result<Option<usize>> {
        let (Shielded { path, width, tolerance, .. }, Some(inner)) = (self.morsel, &mut self.inner)
        else {
            return Ok(None);
        };
        let mut window = || {
            let Some(rows) = inner.advance()? else { return Ok(None) };
            self.columns =
                (0..*width).map(|column| inner.read(column, None)).collect::<Result<_>>()?;
            Ok(Some(rows))
        };
        Ok(tolerance.forgive(path, window())?.flatten())
    }

    fn read(&mut self, column: usize, rows: Option<&Selection>) -> Result<Vector> {
        let column = &self.columns[column];
        Ok(rows.map_or_else(|| column.clone(), |rows| column.select(rows)))
    }
}
