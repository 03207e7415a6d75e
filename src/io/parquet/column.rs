//! Decoding the wanted rows of a flat column chunk.
//!
//! Reads move forward only. A page that holds no wanted row is never read or decompressed, nor is
//! the dictionary until some page is. Dictionary indices are unpacked only where they are wanted.

use std::ops::Range;
use std::sync::Arc;

use firesteel_types::DataType;
use firesteel_vector::{BooleanBuffer, Builder, Flat, Selection, Strings, Values, Vector, simd};
use parquet::basic::Encoding;
use parquet::file::metadata::ColumnChunkMetaData;

use super::hybrid::Hybrid;
use super::indices::Indices;
use super::nulls::{Validity, spread};
use super::pages::{Page, Pages, split_prefixed};
use super::plain::Plain;
use super::storage::Storage;
use super::{Decoded, corrupt};

pub(super) struct ColumnDecoder {
    pages: Pages,
    plain: Plain,
    data_type: DataType,
    optional: bool,
    /// It gains a last entry, for null, when a page first needs one.
    dictionary: Option<Arc<Flat>>,
    /// The rows of the chunk that `content` holds.
    page_rows: Range<usize>,
    content: Content,
}

enum Content {
    Skipped,
    Indices(Indices),
    Values(Flat),
}

/// What a read has found so far: values, then indices that came after them.
#[derive(Default)]
struct Found {
    values: Vec<Vector>,
    indices: Vec<u32>,
}

impl Found {
    fn add(&mut self, values: Flat, dictionary: Option<&Arc<Flat>>) -> Decoded<()> {
        self.settle_indices(dictionary)?;
        self.values.push(values.into());
        Ok(())
    }

    fn settle_indices(&mut self, dictionary: Option<&Arc<Flat>>) -> Decoded<()> {
        let Some((_, greatest)) = simd::bounds(&self.indices) else { return Ok(()) };
        let entries = dictionary.filter(|entries| (greatest as usize) < entries.len()).cloned();
        let entries = entries.ok_or_else(|| corrupt("a page points outside its dictionary"))?;
        let indices = Selection::from(std::mem::take(&mut self.indices));
        self.values.push(Vector::Dictionary { indices, entries });
        Ok(())
    }
}

/// Whether every page of the chunk is in an encoding that [`ColumnDecoder`] knows.
pub(super) fn can_decode(chunk: &ColumnChunkMetaData) -> bool {
    let optional = chunk.column_descr().max_def_level() > 0;
    chunk.encodings().all(|encoding| match encoding {
        Encoding::PLAIN | Encoding::PLAIN_DICTIONARY | Encoding::RLE_DICTIONARY | Encoding::RLE => {
            true
        }
        // Writers list this for levels that the column does not have.
        #[expect(deprecated)]
        Encoding::BIT_PACKED => !optional || chunk.encodings_mask().is_set(Encoding::RLE),
        _ => false,
    })
}

impl ColumnDecoder {
    pub(super) fn new(
        storage: Storage,
        chunk: &ColumnChunkMetaData,
        plain: Plain,
        data_type: DataType,
    ) -> Decoded<Self> {
        Ok(Self {
            pages: Pages::new(storage, chunk)?,
            plain,
            data_type,
            optional: chunk.column_descr().max_def_level() > 0,
            dictionary: None,
            page_rows: 0..0,
            content: Content::Skipped,
        })
    }

    /// The chunk's rows in `window`, or those at the ascending offsets `rows` within it.
    pub(super) fn read(&mut self, window: Range<usize>, rows: Option<&[u32]>) -> Decoded<Vector> {
        let mut found = Found::default();
        if let Some(mut rows) = rows {
            while let Some(&first) = rows.first() {
                self.seek(window.start + first as usize)?;
                let end = self.page_rows.end - window.start;
                let here;
                (here, rows) = rows.split_at(rows.partition_point(|&row| (row as usize) < end));
                self.pick(window.start.wrapping_sub(self.page_rows.start), here, &mut found)?;
            }
        } else {
            let mut row = window.start;
            while row < window.end {
                self.seek(row)?;
                let (start, end) = (self.page_rows.start, self.page_rows.end.min(window.end));
                self.copy(row - start..end - start, &mut found)?;
                row = end;
            }
        }
        found.settle_indices(self.dictionary.as_ref())?;
        match <[Vector; 1]>::try_from(found.values) {
            Ok([vector]) => Ok(vector),
            Err(parts) => self.join(&parts),
        }
    }

    fn copy(&mut self, rows: Range<usize>, found: &mut Found) -> Decoded<()> {
        match &mut self.content {
            Content::Indices(indices) => indices.decode(rows, &mut found.indices),
            Content::Values(flat) => {
                found.add(flat.slice(rows.start, rows.len()), self.dictionary.as_ref())
            }
            Content::Skipped => Err(corrupt("a page was read out of order")),
        }
    }

    /// `shift` turns one of `rows`, of which there is at least one, into a row of the page.
    fn pick(&mut self, shift: usize, rows: &[u32], found: &mut Found) -> Decoded<()> {
        match &mut self.content {
            Content::Indices(indices) => indices.pick(shift, rows, &mut found.indices),
            Content::Values(flat) => {
                let rows = simd::map(rows, |row| (shift as u32).wrapping_add(row));
                found.add(flat.take(&rows), self.dictionary.as_ref())
            }
            Content::Skipped => Err(corrupt("a page was read out of order")),
        }
    }

    /// Joins what came from several pages, leaving the bytes of strings where they are.
    fn join(&self, parts: &[Vector]) -> Decoded<Vector> {
        if self.plain != Plain::Strings {
            return Ok(Builder::concatenate(&self.data_type, parts).map_err(corrupt)?.into());
        }
        let (mut strings, mut nulls) = (Vec::new(), arrow_buffer::NullBufferBuilder::new(0));
        for part in parts.iter().map(Vector::flatten) {
            match part.nulls() {
                Some(bits) => nulls.append_buffer(bits),
                None => nulls.append_n_non_nulls(part.len()),
            }
            strings.push(part.strings().map_err(corrupt)?.clone());
        }
        Ok(Flat::new(Strings::chain(&strings), nulls.build()).into())
    }

    /// Makes the page that holds `row` the current one.
    fn seek(&mut self, row: usize) -> Decoded<()> {
        while self.page_rows.end <= row {
            let rows = self.pages.rows_of_next()?;
            self.page_rows = self.page_rows.end..self.page_rows.end + rows.unwrap_or_default();
            self.content = Content::Skipped;
            if rows.is_some() && self.page_rows.end <= row {
                self.pages.skip()?;
            } else {
                let page = self.pages.read()?;
                self.load(page)?;
            }
        }
        Ok(())
    }

    fn load(&mut self, page: Page) -> Decoded<()> {
        let Page { rows, encoding, levels, values } = page;
        let Some(levels) = levels else {
            self.dictionary = Some(Arc::new(self.plain.decode(values, rows)?));
            return Ok(());
        };
        let validity = if self.optional { Hybrid::new(levels, 1, rows)?.validity()? } else { None };
        let count = validity.as_ref().map_or(rows, BooleanBuffer::count_set_bits);
        let flat = match encoding {
            Encoding::PLAIN => self.plain.decode(values, count)?,
            Encoding::RLE if self.plain == Plain::Boolean => {
                let bits = Hybrid::new(split_prefixed(values)?.0, 1, count)?.validity()?;
                Flat::new(bits.unwrap_or_else(|| BooleanBuffer::new_set(count)), None)
            }
            Encoding::PLAIN_DICTIONARY | Encoding::RLE_DICTIONARY => {
                let width = values.first().copied().unwrap_or_default();
                let packed = Hybrid::new(values.slice(values.len().min(1)..), width.into(), count)?;
                let nulls =
                    validity.map(|bits| self.null_entry().map(|at| (Validity::new(bits), at)));
                self.content = Content::Indices(Indices { packed, nulls: nulls.transpose()? });
                return Ok(());
            }
            other => return Err(corrupt(format!("a page is in the unlisted encoding {other}"))),
        };
        self.content = Content::Values(match validity {
            None => flat,
            Some(validity) => {
                let values: Values = firesteel_vector::match_numbers!(Values, flat.values(),
                    numbers => spread(numbers, &validity, Default::default()).into(),
                    Values::Strings(text) => {
                        let views = spread(text.views(), &validity, 0).into();
                        Strings::new(views, text.blocks().clone()).into()
                    }
                    _ => {
                        let bits: Vec<bool> = flat.booleans().map_err(corrupt)?.iter().collect();
                        BooleanBuffer::from(spread(&bits, &validity, false)).into()
                    }
                );
                Flat::new(values, Some(validity.into()))
            }
        });
        Ok(())
    }

    fn null_entry(&mut self) -> Decoded<u32> {
        let entries = match self.dictionary.take() {
            Some(entries) if entries.nulls().is_some() => entries,
            entries => {
                let mut builder = Builder::new(&self.data_type);
                entries.iter().try_for_each(|flat| builder.append_flat(flat)).map_err(corrupt)?;
                builder.push_null();
                Arc::new(builder.finish())
            }
        };
        Ok(self.dictionary.insert(entries).len() as u32 - 1)
    }
}
