//! The format `binaryFile`: a row for each file, whose content is read only if a query uses it.

use std::fs;
use std::sync::Arc;

use firesteel_codecs::options::{OptionReader, invalid_option};
use firesteel_plan::{DataFile, FileSource};
use firesteel_types::{DataType, Field, Fields, Result};
use firesteel_vector::{Flat, Selection, Strings, Vector, View};

use crate::conditions::{unreadable, url};
use crate::files::Split;
use crate::files::known::modified_micros;
use crate::{Morsel, MorselReader};

const LONGEST_CONTENT: u64 = i32::MAX as u64;
/// About how many bytes cost as much to read as a row of another format.
const BYTES_PER_ROW: u64 = 256;

pub(crate) fn schema() -> Fields {
    let columns = [
        ("path", DataType::String),
        ("modificationTime", DataType::Timestamp),
        ("length", DataType::Long),
        ("content", DataType::Binary),
    ];
    columns.map(|(name, data_type)| Field::new(name, data_type, true)).into()
}

pub(crate) fn check(stored: &[Field]) -> Result<()> {
    let is_same =
        |(given, own): (&Field, &Field)| given.name == own.name && given.data_type == own.data_type;
    if stored.len() == schema().len() && stored.iter().zip(&*schema()).all(is_same) {
        return Ok(());
    }
    let (given, own) = (DataType::Struct(stored.into()), DataType::Struct(schema()));
    Err(invalid_option("schema", &given.to_string(), &format!("{own} for binary files")))
}

pub(crate) fn morsels(
    source: &FileSource,
    splits: &[Split],
    columns: &[usize],
) -> Result<Vec<Vec<Box<dyn Morsel>>>> {
    let limit =
        OptionReader::new(&source.options).number("spark.sql.sources.binaryFile.maxLength")?;
    let (limit, columns) =
        (limit.unwrap_or(u64::MAX).min(LONGEST_CONTENT), Arc::<[usize]>::from(columns));
    let morsel = |split: &Split| {
        let (file, partition) = (source.files[split.file].clone(), split.partition);
        vec![Box::new(BinaryFile { file, partition, columns: columns.clone(), limit }) as _]
    };
    Ok(splits.iter().map(morsel).collect())
}

struct BinaryFile {
    file: DataFile,
    partition: u32,
    columns: Arc<[usize]>,
    limit: u64,
}

struct Reader<'a> {
    morsel: &'a BinaryFile,
    is_done: bool,
}

impl Morsel for BinaryFile {
    fn partition(&self) -> u32 {
        self.partition
    }

    fn rows(&self) -> usize {
        self.file.bytes.div_ceil(BYTES_PER_ROW) as usize
    }

    fn open(&self) -> Result<Box<dyn MorselReader + '_>> {
        Ok(Box::new(Reader { morsel: self, is_done: false }))
    }
}

impl BinaryFile {
    fn metadata(&self) -> Result<fs::Metadata> {
        fs::metadata(&self.file.path).map_err(|cause| unreadable(&self.file.path, cause))
    }

    fn content(&self) -> Result<Strings> {
        let (path, limit) = (&self.file.path, self.limit);
        let length = self.metadata()?.len();
        if length > limit {
            return Err(unreadable(
                path,
                format!(
                    "Its length, {length}, exceeds the max length allowed: {limit}. That is set by \
                     spark.sql.sources.binaryFile.maxLength, up to 2 GB."
                ),
            ));
        }
        let bytes = fs::read(path).map_err(|cause| unreadable(path, cause))?;
        Ok(Strings::new(vec![View::of(&bytes, 0, 0)].into(), Arc::new([bytes.into()])))
    }
}

impl MorselReader for Reader<'_> {
    fn advance(&mut self) -> Result<Option<usize>> {
        Ok((!std::mem::replace(&mut self.is_done, true)).then_some(1))
    }

    fn read(&mut self, column: usize, rows: Option<&Selection>) -> Result<Vector> {
        let (file, column) = (&self.morsel.file, self.morsel.columns[column]);
        Ok(match column {
            _ if rows.is_some_and(|rows| rows.is_empty()) => {
                return Ok(Vector::nulls(&schema()[column].data_type, 0));
            }
            0 => Flat::new(Strings::from_iter([url(&file.path).as_bytes()]), None),
            1 => Flat::new(vec![modified_micros(&self.morsel.metadata()?)], None),
            2 => Flat::new(vec![file.bytes as i64], None),
            _ => Flat::new(self.morsel.content()?, None),
        }
        .into())
    }
}
