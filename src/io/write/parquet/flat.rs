//! Encodes a flat column of one row group, straight from its vectors.
//!
//! As in Spark's files, pages hold indices into a dictionary until that grows too large or proves
//! useless, and plain values from then on. Each page has its bounds in the page index.

use std::io::Write;

use arrow_buffer::BooleanBufferBuilder;
use arrow_schema::{DataType as Arrow, TimeUnit};
use bytes::Bytes;
use firesteel_types::DataType;
use firesteel_vector::{BATCH_ROWS, Selection, Values, Vector, View, simd};
use parquet::basic::{Compression, Encoding, PageType, Type};
use parquet::column::page::{CompressedPage, Page, PageWriter};
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::{
    ColumnChunkMetaData, ColumnIndexBuilder, OffsetIndexBuilder, PageEncodingStats,
};
use parquet::file::writer::{SerializedPageWriter, SerializedRowGroupWriter, TrackedWrite};
use parquet::schema::types::ColumnDescPtr;

use super::dictionary::Dictionary;
use super::external;
use super::runs::{write_indices, write_validity};
use super::values::{Stored, Summary};

const PAGE_ROWS: usize = 2 * BATCH_ROWS;
const PAGE_BYTES: usize = 1 << 20;
/// So many values tell whether a dictionary is of use.
const TRIAL_VALUES: usize = BATCH_ROWS / 2;

pub(super) struct FlatColumn {
    descriptor: ColumnDescPtr,
    compression: Compression,
    /// `None` once values are written plainly.
    dictionary: Option<Dictionary>,
    values_in_dictionary: usize,
    dictionary_page: Option<CompressedPage>,
    open: OpenPage,
    pages: Vec<(CompressedPage, Summary)>,
    page_bytes: usize,
}

/// Has either `ids` or `plain` values.
struct OpenPage {
    validity: BooleanBufferBuilder,
    ids: Vec<u32>,
    plain: Vec<u8>,
    summary: Summary,
}

impl FlatColumn {
    pub fn suits(data_type: &DataType, stored: &Arrow, compression: Compression) -> bool {
        use DataType as T;
        let is_stored_alike = match data_type {
            T::Decimal(decimal) => decimal.precision <= 18,
            T::Timestamp => matches!(stored, Arrow::Timestamp(TimeUnit::Microsecond, _)),
            T::Byte | T::Short | T::Integer | T::Long | T::Float | T::Double | T::Date => true,
            T::TimestampNtz | T::String | T::Collated(_) | T::Binary => true,
            _ => false,
        };
        is_stored_alike
            && matches!(
                compression,
                Compression::UNCOMPRESSED | Compression::SNAPPY | Compression::ZSTD(_)
            )
    }

    pub fn new(descriptor: ColumnDescPtr, compression: Compression) -> Self {
        let (ids, plain, summary) = Default::default();
        Self {
            descriptor,
            compression,
            dictionary: Some(Dictionary::default()),
            values_in_dictionary: 0,
            dictionary_page: None,
            open: OpenPage { validity: BooleanBufferBuilder::new(0), ids, plain, summary },
            pages: Vec::new(),
            page_bytes: 0,
        }
    }

    pub fn held_bytes(&self) -> usize {
        let open = self.open.plain.capacity() + 4 * self.open.ids.capacity();
        self.page_bytes + open + self.dictionary.as_ref().map_or(0, Dictionary::held_bytes)
    }

    /// About how much of the file this takes so far.
    pub fn encoded_bytes(&self) -> usize {
        let dictionary = self.dictionary.as_ref().map_or(0, Dictionary::plain_bytes);
        self.page_bytes + self.open.plain.len() + dictionary
    }

    pub fn write(&mut self, column: &Vector) -> Result<()> {
        let (rows, validity) = (column.len(), column.validity());
        if rows > PAGE_ROWS || rows > 1 && string_bytes(column) > PAGE_BYTES {
            self.write(&column.slice(0, rows / 2))?;
            return self.write(&column.slice(rows / 2, rows - rows / 2));
        }
        match &validity {
            None => self.add_values(column)?,
            Some(_) if self.descriptor.max_def_level() == 0 => {
                let name = self.descriptor.name();
                return Err(ParquetError::General(format!("`{name}` cannot hold a null")));
            }
            Some(valid) => {
                self.add_values(
                    &column.select(&Selection::from(simd::set_positions(valid.inner()))),
                )?;
            }
        }
        match &validity {
            None => self.open.validity.append_n(rows, true),
            Some(valid) => self.open.validity.append_buffer(valid.inner()),
        }
        self.open.summary.nulls += validity.map_or(0, |valid| valid.null_count() as u64);
        if self.open.validity.len() >= PAGE_ROWS || self.open.plain.len() >= PAGE_BYTES {
            self.end_page()?;
        }
        Ok(())
    }

    fn add_values(&mut self, values: &Vector) -> Result<()> {
        if let Some(dictionary) = &mut self.dictionary {
            let ids = dictionary.ids(values).map_err(external)?;
            let seen = self.values_in_dictionary + ids.len();
            let is_useless = seen >= TRIAL_VALUES && dictionary.len() > seen - seen / 10;
            if !is_useless && dictionary.plain_bytes() <= PAGE_BYTES {
                self.values_in_dictionary = seen;
                self.open.ids.extend(ids);
                return Ok(());
            }
            self.end_dictionary()?;
        }
        let physical = self.descriptor.physical_type();
        let values = Stored::of(&values.flatten()).map_err(external)?;
        values.write_plain(physical, &mut self.open.plain);
        self.open.summary.merge(values.summary(physical));
        Ok(())
    }

    fn end_dictionary(&mut self) -> Result<()> {
        if !self.open.ids.is_empty() {
            self.end_page()?;
        }
        if let Some(dictionary) = self.dictionary.take().filter(|_| self.values_in_dictionary > 0) {
            let num_values = dictionary.len() as u32;
            let plain = dictionary.into_plain(self.descriptor.physical_type());
            let (buf, encoding) = (self.compress(&plain)?, Encoding::PLAIN);
            let page = Page::DictionaryPage { buf, num_values, encoding, is_sorted: false };
            self.dictionary_page = Some(CompressedPage::new(page, plain.len()));
        }
        Ok(())
    }

    fn end_page(&mut self) -> Result<()> {
        let OpenPage { validity, ids, plain, summary } = &mut self.open;
        let (rows, mut summary) = (validity.len(), std::mem::take(summary));
        let mut content = Vec::with_capacity(plain.len() + rows / 8 + 16);
        if self.descriptor.max_def_level() > 0 {
            write_validity(validity.as_slice(), rows, summary.nulls as usize, &mut content);
        }
        let encoding = match &self.dictionary {
            Some(dictionary) if !ids.is_empty() => {
                write_indices(ids, dictionary.len(), &mut content);
                summary.merge(dictionary.summary(ids, self.descriptor.physical_type()));
                Encoding::RLE_DICTIONARY
            }
            _ => Encoding::PLAIN,
        };
        content.append(plain);
        ids.clear();
        validity.truncate(0);
        let page = Page::DataPage {
            buf: self.compress(&content)?,
            num_values: rows as u32,
            encoding,
            def_level_encoding: Encoding::RLE,
            rep_level_encoding: Encoding::RLE,
            statistics: None,
        };
        self.pages.push((CompressedPage::new(page, content.len()), summary));
        Ok(())
    }

    fn compress(&mut self, content: &[u8]) -> Result<Bytes> {
        let compressed = match self.compression {
            Compression::SNAPPY => snap::raw::Encoder::new().compress_vec(content)?,
            Compression::ZSTD(level) => zstd::bulk::compress(content, level.compression_level())?,
            _ => content.to_vec(),
        };
        self.page_bytes += compressed.len();
        // The compressors leave room for the worst case.
        Ok(Bytes::copy_from_slice(&compressed))
    }

    pub fn append_to<W: Write + Send>(
        mut self,
        group: &mut SerializedRowGroupWriter<W>,
    ) -> Result<()> {
        self.end_dictionary()?;
        if !self.open.validity.is_empty() {
            self.end_page()?;
        }
        let physical = self.descriptor.physical_type();
        let mut chunk =
            TrackedWrite::new(Vec::with_capacity(self.page_bytes + 64 * self.pages.len()));
        let mut writer = SerializedPageWriter::new(&mut chunk);
        let (mut counts, mut uncompressed) = (Vec::<PageEncodingStats>::new(), 0);
        let mut write = |page: CompressedPage| {
            let (page_type, encoding) = (page.page_type(), page.encoding());
            match counts.iter_mut().find(|it| (it.page_type, it.encoding) == (page_type, encoding))
            {
                Some(known) => known.count += 1,
                None => counts.push(PageEncodingStats { page_type, encoding, count: 1 }),
            }
            writer.write_page(page).inspect(|spec| uncompressed += spec.uncompressed_size as i64)
        };
        let dictionary = self.dictionary_page.map(&mut write).transpose()?;
        let (mut offsets, mut index) = (OffsetIndexBuilder::new(), PageBounds::new(physical));
        let mut rows = 0;
        for (page, summary) in self.pages {
            let written = write(page)?;
            offsets.append_offset_and_size(written.offset as i64, written.compressed_size as i32);
            offsets.append_row_count(written.num_values.into());
            index.add(summary, written.num_values.into());
            rows += i64::from(written.num_values);
        }
        let chunk = Bytes::from(chunk.into_inner()?);
        let data = counts.iter().filter(|count| count.page_type == PageType::DATA_PAGE);
        let encodings = data.map(|count| count.encoding).chain([Encoding::PLAIN, Encoding::RLE]);
        let metadata = ColumnChunkMetaData::builder(self.descriptor)
            .set_compression(self.compression)
            .set_encodings(encodings.collect())
            .set_page_encoding_stats(counts)
            .set_num_values(rows)
            .set_total_compressed_size(chunk.len() as i64)
            .set_total_uncompressed_size(uncompressed)
            .set_dictionary_page_offset(dictionary.as_ref().map(|_| 0))
            .set_data_page_offset(dictionary.map_or(0, |page| page.bytes_written as i64))
            .set_statistics(index.whole.statistics(physical));
        let closed = ColumnCloseResult {
            bytes_written: chunk.len() as u64,
            rows_written: rows as u64,
            metadata: metadata.build()?,
            bloom_filter: None,
            column_index: index.pages.valid().then(|| index.pages.build()).transpose()?,
            offset_index: Some(offsets.build()),
        };
        group.append_column(&chunk, closed)
    }
}

/// The bounds of each page, and of them all.
struct PageBounds {
    physical: Type,
    pages: ColumnIndexBuilder,
    whole: Summary,
}

impl PageBounds {
    fn new(physical: Type) -> Self {
        Self { physical, pages: ColumnIndexBuilder::new(physical), whole: Summary::default() }
    }

    fn add(&mut self, page: Summary, rows: u64) {
        let (statistics, is_null) = (page.statistics(self.physical), page.nulls == rows);
        let (least, greatest) = (statistics.min_bytes_opt(), statistics.max_bytes_opt());
        // A reader that knows nothing of NaN counts would skip a page with a NaN by its bounds.
        if !is_null && greatest.is_none() || page.nans > 0 {
            self.pages.to_invalid();
        }
        let [least, greatest] = [least, greatest].map(|bound| bound.unwrap_or_default().to_vec());
        let nans = statistics.nan_count_opt().map(u64::cast_signed);
        self.pages.append(is_null, least, greatest, page.nulls as i64, nans);
        self.whole.merge(page);
    }
}

fn string_bytes(column: &Vector) -> usize {
    let Values::Strings(strings) = column.entries().values() else { return 0 };
    let length = |row| View::length(strings.views()[column.entry_of(row)]);
    if strings.blocks().is_empty() { 0 } else { (0..column.len()).map(length).sum() }
}
