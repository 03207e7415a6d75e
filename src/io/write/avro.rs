//! Avro files, of the schema that Spark derives or of the one in `avroSchema`.

use std::io::Write;
use std::sync::Arc;

use firesteel_codecs::avro::{Schema, Writer, check_options};
use firesteel_codecs::options::OptionReader;
use firesteel_types::{DataType, Field, Fields, Result};
use firesteel_vector::Batch;

use super::encoder::{Encoder, FileEncoding, Output};
use crate::avro::container::{Compression, Header};
use crate::conditions::{unknown_codec, unwritable};

/// A block ends with the record that takes it to this size.
const BLOCK_BYTES: usize = 256 << 10;

pub(super) struct AvroEncoding {
    writer: Writer,
    schema: String,
    compression: Compression,
}

impl AvroEncoding {
    pub fn new(columns: Fields, options: OptionReader) -> Result<Self> {
        check_options(options)?;
        let name = options.text("recordName").unwrap_or("topLevelRecord");
        let record = Field::new(name, DataType::Struct(columns.clone()), false);
        let implied = || Schema::of(&record, options.text("recordNamespace").unwrap_or_default());
        let schema = Schema::given(options)?.map_or_else(implied, Ok)?;
        let compression = match &*options.text("compression").unwrap_or("snappy").to_lowercase() {
            "uncompressed" | "none" => Compression::None,
            name => Compression::named(name.as_bytes()).ok_or_else(|| {
                unknown_codec(name, "uncompressed, snappy, deflate, bzip2, xz, zstandard")
            })?,
        };
        Ok(Self { writer: Writer::new(columns, &schema)?, schema: schema.text(), compression })
    }
}

impl FileEncoding for AvroEncoding {
    fn extension(&self) -> String {
        match self.compression {
            Compression::None => ".avro".into(),
            compression => format!(".{}.avro", compression.name()),
        }
    }

    fn create(&self, mut output: Output) -> Result<Box<dyn Encoder + '_>> {
        let sync = uuid::Uuid::new_v4().into_bytes();
        let header =
            Header { schema: self.schema.clone().into(), compression: self.compression, sync };
        header.write(&mut output).map_err(|cause| unwritable(&output.path, cause))?;
        Ok(Box::new(AvroEncoder {
            writer: &self.writer,
            header,
            output,
            block: Vec::new(),
            rows: 0,
        }))
    }
}

struct AvroEncoder<'a> {
    writer: &'a Writer,
    header: Header,
    output: Output,
    block: Vec<u8>,
    rows: usize,
}

impl AvroEncoder<'_> {
    fn end_block(&mut self) -> Result<()> {
        let written =
            self.header.write_block(std::mem::take(&mut self.rows), &self.block, &mut self.output);
        self.block.clear();
        written.map_err(|cause| unwritable(&self.output.path, cause))
    }
}

impl Encoder for AvroEncoder<'_> {
    fn write(&mut self, batch: &Batch) -> Result<()> {
        let columns = batch.columns.iter().map(|column| Arc::unwrap_or_clone(column.flatten()));
        let encoded = self.writer.encode(columns.collect(), batch.rows)?;
        for span in encoded.offsets().windows(2) {
            self.block.extend_from_slice(&encoded.bytes()[span[0]..span[1]]);
            self.rows += 1;
            if self.block.len() >= BLOCK_BYTES {
                self.end_block()?;
            }
        }
        Ok(())
    }

    fn held_bytes(&self) -> usize {
        self.block.capacity() + self.output.held_bytes()
    }

    fn close(mut self: Box<Self>) -> Result<()> {
        if self.rows > 0 {
            self.end_block()?;
        }
        self.output.flush().map_err(|cause| unwritable(&self.output.path, cause))
    }
}
