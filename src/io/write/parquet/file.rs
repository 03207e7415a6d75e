//! One Parquet file under construction: its columns are encoded side by side into row groups.

use std::io::Write;

use arrow_array::ArrayRef;
use firesteel_types::Result;
use firesteel_vector::arrow::to_record_batch;
use firesteel_vector::{Batch, Vector};
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_writer::{
    ArrowColumnWriter, ArrowRowGroupWriterFactory, ArrowWriterOptions, compute_leaves,
};
use parquet::errors::ParquetError;
use parquet::file::writer::SerializedFileWriter;

use super::flat::FlatColumn;
use super::{ParquetEncoding, external};
use crate::conditions::unwritable;
use crate::write::annotations::{annotated_schema, batch_without_srids};
use crate::write::encoder::{Encoder, Output, map_on_spare_threads};
use crate::write::timestamps;

const ROW_GROUP_BYTES: usize = 128 << 20;
const ROW_GROUP_ROWS: usize = 1 << 20;

type Encoded<T> = Result<T, ParquetError>;

pub(super) struct ParquetFile<'a> {
    encoding: &'a ParquetEncoding,
    file: SerializedFileWriter<Output>,
    arrow_writers: ArrowRowGroupWriterFactory,
    /// The columns of the open row group, if there is one.
    columns: Vec<Column>,
    rows: usize,
}

enum Column {
    Flat(Box<FlatColumn>),
    /// The `parquet` crate's writer of each leaf.
    Arrow(Vec<ArrowColumnWriter>),
}

impl<'a> ParquetFile<'a> {
    pub fn new(encoding: &'a ParquetEncoding, output: Output) -> Encoded<Self> {
        let options = ArrowWriterOptions::new()
            .with_properties(encoding.properties.clone())
            .with_parquet_schema(annotated_schema(&encoding.stored, &encoding.columns)?)
            .with_skip_arrow_metadata(true);
        let writer = ArrowWriter::try_new_with_options(output, encoding.stored.clone(), options)?;
        let (file, arrow_writers) = writer.into_serialized_writer()?;
        Ok(Self { encoding, file, arrow_writers, columns: Vec::new(), rows: 0 })
    }

    fn begin_row_group(&mut self) -> Encoded<()> {
        let (schema, compression) = (self.file.schema_descr(), self.encoding.compression);
        let writers =
            self.arrow_writers.create_column_writers(self.file.flushed_row_groups().len())?;
        for (leaf, writer) in writers.into_iter().enumerate() {
            let (position, descriptor) = (schema.get_column_root_idx(leaf), schema.column(leaf));
            let data_type = &self.encoding.columns[position].data_type;
            let stored = self.encoding.stored.field(position).data_type();
            if let Some(Column::Arrow(leaves)) = self.columns.get_mut(position) {
                leaves.push(writer);
            } else if FlatColumn::suits(data_type, stored, compression) {
                self.columns.push(Column::Flat(FlatColumn::new(descriptor, compression).into()));
            } else {
                self.columns.push(Column::Arrow(vec![writer]));
            }
        }
        Ok(())
    }

    fn add(&mut self, batch: &Batch) -> Encoded<()> {
        if self.columns.is_empty() {
            self.begin_row_group()?;
        }
        let encoding = self.encoding;
        let columns = Vec::from_iter(self.columns.iter_mut().zip(&batch.columns).enumerate());
        let written = map_on_spare_threads(columns, |(position, (column, values))| match column {
            Column::Flat(flat) => flat.write(values),
            Column::Arrow(writers) => {
                let array = encoding.stored_array(position, values)?;
                let leaves = compute_leaves(encoding.stored.field(position), &array)?;
                writers.iter_mut().zip(&leaves).try_for_each(|(writer, leaf)| writer.write(leaf))
            }
        });
        written.into_iter().collect::<Encoded<()>>()?;
        self.rows += batch.rows;
        let bytes =
            self.total(FlatColumn::encoded_bytes, ArrowColumnWriter::get_estimated_total_bytes);
        if self.rows >= ROW_GROUP_ROWS || bytes >= ROW_GROUP_BYTES {
            self.end_row_group()
        } else {
            Ok(())
        }
    }

    fn total(
        &self,
        flat: fn(&FlatColumn) -> usize,
        leaf: fn(&ArrowColumnWriter) -> usize,
    ) -> usize {
        let size = |column: &Column| match column {
            Column::Flat(column) => flat(column),
            Column::Arrow(leaves) => leaves.iter().map(leaf).sum(),
        };
        self.columns.iter().map(size).sum()
    }

    fn end_row_group(&mut self) -> Encoded<()> {
        if std::mem::take(&mut self.rows) == 0 {
            return Ok(());
        }
        let mut group = self.file.next_row_group()?;
        for column in self.columns.drain(..) {
            match column {
                Column::Flat(flat) => flat.append_to(&mut group)?,
                Column::Arrow(leaves) => {
                    for leaf in leaves {
                        leaf.close()?.append_to_row_group(&mut group)?;
                    }
                }
            }
        }
        group.close().map(drop)
    }
}

impl ParquetEncoding {
    fn stored_array(&self, position: usize, values: &Vector) -> Encoded<ArrayRef> {
        let batch = Batch::new(vec![values.clone()], values.len());
        let exported = to_record_batch(&batch, &self.exported.project(&[position])?.into());
        let stored = self.stored.field(position).data_type();
        Ok(timestamps::cast(exported.map_err(external)?.column(0), stored)?)
    }
}

impl Encoder for ParquetFile<'_> {
    fn write(&mut self, batch: &Batch) -> Result<()> {
        let ParquetEncoding { columns, rebase, .. } = self.encoding;
        let rebased =
            rebase.as_ref().map(|rebase| rebase.apply_to_all(batch, columns)).transpose()?;
        let batch = batch_without_srids(rebased.as_ref().unwrap_or(batch), columns);
        self.add(&batch).map_err(|cause| unwritable(&self.file.inner().path, cause))
    }

    fn held_bytes(&self) -> usize {
        self.total(FlatColumn::held_bytes, ArrowColumnWriter::memory_size)
            + self.file.inner().held_bytes()
    }

    fn release(&mut self) -> Result<()> {
        self.end_row_group().map_err(|cause| unwritable(&self.file.inner().path, cause))
    }

    fn close(mut self: Box<Self>) -> Result<()> {
        let (path, has_int96) = (self.file.inner().path.clone(), self.encoding.has_int96);
        let closed = self.end_row_group().and_then(|()| Ok(self.file.into_inner()?.flush()?));
        let declare = |()| if has_int96 { timestamps::declare_int96(&path) } else { Ok(()) };
        closed.and_then(declare).map_err(|cause| unwritable(&path, cause))
    }
}
