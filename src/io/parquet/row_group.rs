//! Row groups as morsels.

use std::ops::Range;
use std::sync::Arc;

use firesteel_codecs::options::OptionReader;
use firesteel_plan::FileSource;
use firesteel_types::{Condition, DataType, ErrorClass, Field, Result, Settings, Value};
use firesteel_vector::arrow::from_array;
use firesteel_vector::{BATCH_ROWS, Selection, Vector};
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder};
use parquet::basic::Type;
use parquet::file::metadata::RowGroupMetaData;
use parquet::schema::types::ColumnDescPtr;

use super::calendar::{Family, Rebase};
use super::column::{ColumnDecoder, can_decode};
use super::evolution::{Conversion, find};
use super::footer::Footer;
use super::plain::Plain;
use super::storage::Storage;
use super::{Decoded, corrupt, reading, statistics};
use crate::files::Split;
use crate::{Morsel, MorselReader};

const TYPE_MISMATCH: Condition = Condition::new(
    ErrorClass::Spark,
    "FAILED_READ_FILE.PARQUET_COLUMN_DATA_TYPE_MISMATCH",
    "KD001",
);

/// A larger row group is cut, so that one of them can keep several threads busy.
const MORSEL_ROWS: usize = 64 * BATCH_ROWS;

/// One file, and how it provides the columns of a scan.
struct Table {
    footer: Arc<Footer>,
    columns: Vec<Column>,
}

enum Column {
    Stored {
        root: usize,
        rebase: Option<Rebase>,
        conversion: Conversion,
    },
    /// The file lacks it, so it has this value.
    Absent(Value, DataType),
}

struct RowGroup {
    table: Arc<Table>,
    index: usize,
    rows: Range<usize>,
    partition: u32,
}

struct RowGroupReader<'a> {
    group: &'a RowGroup,
    storage: Storage,
    window: Range<usize>,
    /// Each is opened when its column is first read.
    decoders: Vec<Option<Decoder>>,
}

enum Decoder {
    Own(Box<ColumnDecoder>),
    Arrow { batches: ParquetRecordBatchReader, next_row: usize },
}

/// The row groups whose middle lies in `split`, which is how Spark assigns them.
pub(crate) fn morsels(
    source: &FileSource,
    split: &Split,
    columns: &[usize],
    settings: &Settings,
) -> Result<Vec<Box<dyn Morsel>>> {
    let footer = Footer::of(&source.files[split.file].path)?;
    let columns =
        columns.iter().map(|&column| locate(&footer, source, &source.schema[column], settings));
    let table = Arc::new(Table { columns: columns.collect::<Result<_>>()?, footer });
    let listed_bytes = source.files[split.file].bytes;
    let mut morsels: Vec<Box<dyn Morsel>> = Vec::new();
    for (index, group) in table.footer.metadata().row_groups().iter().enumerate() {
        // A file that has grown since it was listed keeps its last row groups in its last split.
        if !split.range.contains(&middle(group).min(listed_bytes.saturating_sub(1))) {
            continue;
        }
        let rows = group.num_rows().max(0) as usize;
        let size = rows.div_ceil(rows.div_ceil(MORSEL_ROWS).max(1)).max(1);
        for start in (0..rows).step_by(size) {
            let (table, rows) = (table.clone(), start..rows.min(start + size));
            morsels.push(Box::new(RowGroup { table, index, rows, partition: split.partition }));
        }
    }
    Ok(morsels)
}

fn middle(group: &RowGroupMetaData) -> u64 {
    let start = group.columns().first().map_or(0, |first| {
        let data = first.data_page_offset();
        first.dictionary_page_offset().filter(|&at| at > 0).map_or(data, |at| at.min(data))
    });
    start.saturating_add(group.compressed_size() / 2).max(0) as u64
}

fn locate(
    footer: &Footer,
    source: &FileSource,
    wanted: &Field,
    settings: &Settings,
) -> Result<Column> {
    let Some(root) = find(&footer.fields, &wanted.name, settings) else {
        let default = source.defaults.iter().find(|(name, _)| *name == wanted.name);
        let value = default.map_or(Value::Null, |(_, value)| value.clone());
        return Ok(Column::Absent(value, wanted.data_type.clone()));
    };
    let (name, stored, wanted) = (&wanted.name, &footer.fields[root].data_type, &wanted.data_type);
    let conversion = Conversion::between(stored, wanted, settings).ok_or_else(|| {
        let path = footer.path.display();
        let message = format!(
            "Encountered error while reading file {path}. Its column `{name}` is {stored}, which \
             cannot be read as {wanted}."
        );
        let error = TYPE_MISMATCH.error(message).with("path", path).with("column", name);
        error.with("expectedType", wanted).with("actualType", stored)
    })?;
    Ok(Column::Stored { root, rebase: rebase_of(footer, root, source, settings)?, conversion })
}

fn rebase_of(
    footer: &Footer,
    root: usize,
    source: &FileSource,
    settings: &Settings,
) -> Result<Option<Rebase>> {
    let file = footer.metadata().file_metadata();
    let family = || {
        let (schema, is_int96) =
            (file.schema_descr(), |it: &ColumnDescPtr| it.physical_type() == Type::INT96);
        let mut leaves = schema.columns().iter().enumerate();
        match leaves.any(|(at, leaf)| is_int96(leaf) && schema.get_column_root_idx(at) == root) {
            true => Family::Int96,
            false => Family::Datetime,
        }
    };
    let pairs = file.key_value_metadata().map_or(&[][..], |pairs| pairs);
    let options = OptionReader::new(&source.options);
    Rebase::for_reading(pairs, family, options, &settings.semantics.time_zone)
}

impl Morsel for RowGroup {
    fn partition(&self) -> u32 {
        self.partition
    }

    fn rows(&self) -> usize {
        self.rows.len()
    }

    fn bounds(&self, column: usize) -> Option<(Value, Value)> {
        let Column::Stored { root, ref rebase, conversion: Conversion::None } =
            self.table.columns[column]
        else {
            return None;
        };
        let stored = &self.table.footer.fields[root].data_type;
        statistics::bounds(&self.table.footer, self.index, root)
            .filter(|(least, _)| rebase.is_none() || Rebase::spares(least, stored))
    }

    fn open(&self) -> Result<Box<dyn MorselReader + '_>> {
        let Table { footer, columns } = &*self.table;
        Ok(Box::new(RowGroupReader {
            group: self,
            storage: reading(&footer.path, || footer.storage())?,
            window: self.rows.start..self.rows.start,
            decoders: columns.iter().map(|_| None).collect(),
        }))
    }
}

impl MorselReader for RowGroupReader<'_> {
    fn advance(&mut self) -> Result<Option<usize>> {
        self.window = self.window.end..self.group.rows.end.min(self.window.end + BATCH_ROWS);
        Ok(Some(self.window.len()).filter(|&rows| rows > 0))
    }

    fn read(&mut self, column: usize, rows: Option<&Selection>) -> Result<Vector> {
        let table = &*self.group.table;
        match &table.columns[column] {
            Column::Absent(value, data_type) => {
                Vector::constant(value, data_type, rows.map_or(self.window.len(), |it| it.len()))
            }
            Column::Stored { root, rebase, conversion } => {
                let values = reading(&table.footer.path, || self.decode(column, *root, rows))?;
                conversion.apply(match rebase {
                    Some(rebase) => rebase.apply(values, &table.footer.fields[*root].data_type)?,
                    None => values,
                })
            }
        }
    }
}

impl RowGroupReader<'_> {
    fn decode(&mut self, column: usize, root: usize, rows: Option<&Selection>) -> Decoded<Vector> {
        let decoder = match self.decoders[column].take() {
            Some(decoder) => decoder,
            None => self.open_decoder(root)?,
        };
        match self.decoders[column].insert(decoder) {
            Decoder::Own(decoder) => decoder.read(self.window.clone(), rows.map(|rows| &**rows)),
            Decoder::Arrow { batches, next_row } => {
                let batch =
                    batches.nth((self.window.start - *next_row) / BATCH_ROWS).transpose()?;
                let batch = batch.filter(|batch| batch.num_rows() == self.window.len());
                let batch =
                    batch.ok_or_else(|| corrupt("a column is shorter than its row group"))?;
                *next_row = self.window.end;
                let stored = &self.group.table.footer.fields[root].data_type;
                let vector = from_array(batch.column(0), stored).map_err(corrupt)?;
                Ok(rows.map(|rows| vector.select(rows)).unwrap_or(vector))
            }
        }
    }

    fn open_decoder(&self, root: usize) -> Decoded<Decoder> {
        let (footer, storage) = (&self.group.table.footer, self.storage.clone());
        let stored = &footer.fields[root].data_type;
        if let Some(leaf) = footer.leaves[root]
            && let chunk = footer.metadata().row_group(self.group.index).column(leaf)
            && let Some(plain) = Plain::of(chunk.column_descr(), stored)
            && can_decode(chunk)
        {
            return Ok(Decoder::Own(
                ColumnDecoder::new(storage, chunk, plain, stored.clone())?.into(),
            ));
        }
        let batches =
            ParquetRecordBatchReaderBuilder::new_with_metadata(storage, footer.arrow.clone())
                .with_row_groups(vec![self.group.index])
                .with_projection(ProjectionMask::roots(footer.arrow.parquet_schema(), [root]))
                .with_offset(self.window.start)
                .with_limit(self.group.rows.end - self.window.start)
                .with_batch_size(BATCH_ROWS)
                .build()?;
        Ok(Decoder::Arrow { batches, next_row: self.window.start })
    }
}
