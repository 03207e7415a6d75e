//! ORC files, with Spark's types stored as Spark stores them.

use std::path::PathBuf;
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::{Schema, SchemaRef};
use firesteel_codecs::options::OptionReader;
use firesteel_codecs::text::Zone;
use firesteel_types::{Error, Fields, Result};
use firesteel_vector::Batch;

use super::encoder::{Encoder, FileEncoding, Output};
use crate::conditions::{unknown_codec, unwritable};
use crate::orc::library::{OrcFile, library};
use crate::orc::values;

/// Rows are handed over in lots of this size, so that a small file is open only for a moment.
const LOT_BYTES: usize = 8 << 20;
/// The library's own buffers, at their fullest.
const STRIPE_BYTES: usize = 64 << 20;

pub(super) struct OrcEncoding {
    columns: Fields,
    stored: SchemaRef,
    compression: String,
    zone: Zone,
}

impl OrcEncoding {
    pub fn new(columns: Fields, options: OptionReader) -> Result<Self> {
        options.refuse(&["orc.encrypt", "orc.mask"])?;
        let name = options.text("compression").or(options.text("orc.compress")).unwrap_or("zstd");
        let compression = match &*name.to_lowercase() {
            "none" | "uncompressed" => "uncompressed".into(),
            name @ ("snappy" | "zlib" | "zstd" | "lz4") => name.into(),
            "lzo" | "brotli" => {
                return Err(Error::not_implemented(format!("Compressing ORC with {name}")));
            }
            _ => return Err(unknown_codec(name, "none, uncompressed, snappy, zlib, zstd, lz4")),
        };
        let stored =
            columns.iter().map(|column| values::stored_field(&column.name, &column.data_type));
        let stored = Arc::new(Schema::new(Vec::from_iter(stored)));
        Ok(Self { columns, stored, compression, zone: values::machine_zone() })
    }
}

impl FileEncoding for OrcEncoding {
    fn extension(&self) -> String {
        match &*self.compression {
            "uncompressed" => ".orc".into(),
            name => format!(".{name}.orc"),
        }
    }

    fn create(&self, output: Output) -> Result<Box<dyn Encoder + '_>> {
        let path = output.path.clone();
        Ok(Box::new(OrcEncoder { encoding: self, path, file: None, lot: Vec::new(), lot_bytes: 0 }))
    }
}

struct OrcEncoder<'a> {
    encoding: &'a OrcEncoding,
    path: PathBuf,
    file: Option<Box<dyn OrcFile>>,
    lot: Vec<RecordBatch>,
    lot_bytes: usize,
}

impl OrcEncoder<'_> {
    fn hand_over(&mut self) -> Result<Box<dyn OrcFile>> {
        let failed = |cause| unwritable(&self.path, cause);
        let create = || library()?.create(&self.path, &self.encoding.compression).map_err(failed);
        let mut file = self.file.take().map_or_else(create, Ok)?;
        self.lot_bytes = 0;
        file.write(self.encoding.stored.clone(), std::mem::take(&mut self.lot)).map_err(failed)?;
        Ok(file)
    }
}

impl Encoder for OrcEncoder<'_> {
    fn write(&mut self, batch: &Batch) -> Result<()> {
        let OrcEncoding { columns, stored, zone, .. } = self.encoding;
        let arrays = (0..columns.len()).map(|at| {
            values::export(
                &batch.columns[at].flatten(),
                &columns[at].data_type,
                stored.field(at),
                zone,
            )
        });
        let rows = RecordBatch::try_new(stored.clone(), arrays.collect::<Result<_>>()?);
        let rows = rows.map_err(|cause| unwritable(&self.path, cause))?;
        self.lot_bytes += rows.get_array_memory_size();
        self.lot.push(rows);
        if self.lot_bytes >= LOT_BYTES {
            self.file = Some(self.hand_over()?);
        }
        Ok(())
    }

    fn held_bytes(&self) -> usize {
        self.lot_bytes + if self.file.is_some() { STRIPE_BYTES } else { 0 }
    }

    fn close(mut self: Box<Self>) -> Result<()> {
        self.hand_over()?.close().map_err(|cause| unwritable(&self.path, cause))
    }
}
