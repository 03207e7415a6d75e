//! The pages of a flat column chunk, one after the other.

use bytes::Bytes;
use parquet::basic::{Compression, Encoding};
use parquet::column::page::{Page as Stored, PageReader};
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::serialized_reader::SerializedPageReader;

use super::storage::Storage;
use super::{Decoded, corrupt, snappy};

pub(super) struct Pages {
    reader: SerializedPageReader<Storage>,
    optional: bool,
    /// The reader is told that such pages are not compressed, since our decoder is faster.
    is_snappy: bool,
}

pub(super) struct Page {
    pub rows: usize,
    pub encoding: Encoding,
    /// Which rows are not null. A dictionary has no levels.
    pub levels: Option<Bytes>,
    pub values: Bytes,
}

impl Pages {
    pub(super) fn new(storage: Storage, chunk: &ColumnChunkMetaData) -> Decoded<Self> {
        let is_snappy = chunk.compression() == Compression::SNAPPY;
        let raw =
            || chunk.clone().into_builder().set_compression(Compression::UNCOMPRESSED).build();
        let raw = is_snappy.then(raw).transpose()?;
        let (chunk, rows) = (raw.as_ref().unwrap_or(chunk), chunk.num_values() as usize);
        let reader = SerializedPageReader::new(storage.into(), chunk, rows, None)?;
        Ok(Self { reader, optional: chunk.column_descr().max_def_level() > 0, is_snappy })
    }

    /// `None` if the next page is the dictionary.
    pub(super) fn rows_of_next(&mut self) -> Decoded<Option<usize>> {
        let header = self.reader.peek_next_page()?.ok_or_else(missing)?;
        Ok((!header.is_dict).then(|| header.num_levels.unwrap_or_default()))
    }

    pub(super) fn skip(&mut self) -> Decoded<()> {
        self.reader.skip_next_page()
    }

    pub(super) fn read(&mut self) -> Decoded<Page> {
        let page = self.reader.get_next_page()?.ok_or_else(missing)?;
        let (rows, encoding) = (page.num_values() as usize, page.encoding());
        let (levels, values) = match page {
            Stored::DictionaryPage { buf, .. } => (None, self.expand(buf)?),
            Stored::DataPage { buf, .. } if !self.optional => {
                (Some(Bytes::new()), self.expand(buf)?)
            }
            Stored::DataPage { buf, .. } => {
                let (levels, values) = split_prefixed(self.expand(buf)?)?;
                (Some(levels), values)
            }
            Stored::DataPageV2 {
                buf,
                rep_levels_byte_len,
                def_levels_byte_len,
                is_compressed,
                ..
            } => {
                let (start, length) = (rep_levels_byte_len as usize, def_levels_byte_len as usize);
                let (levels, values) = split(split(buf, start)?.1, length)?;
                (Some(levels), if is_compressed { self.expand(values)? } else { values })
            }
        };
        Ok(Page { rows, encoding, levels, values })
    }

    fn expand(&self, bytes: Bytes) -> Decoded<Bytes> {
        if self.is_snappy && !bytes.is_empty() { snappy::decompress(&bytes) } else { Ok(bytes) }
    }
}

fn missing() -> parquet::errors::ParquetError {
    corrupt("a column holds fewer rows than its row group")
}

fn split(mut bytes: Bytes, length: usize) -> Decoded<(Bytes, Bytes)> {
    if length > bytes.len() {
        return Err(corrupt("a page is shorter than its header says"));
    }
    Ok((bytes.split_to(length), bytes))
}

/// Splits off a part that starts with its own length.
pub(super) fn split_prefixed(bytes: Bytes) -> Decoded<(Bytes, Bytes)> {
    let (length, rest) = split(bytes, 4)?;
    split(rest, bytemuck::pod_read_unaligned::<u32>(&length) as usize)
}
