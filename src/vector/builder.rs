//! A growing column that owns its values: for readers, and for operators that keep rows.

use std::sync::Arc;

use arrow_buffer::{BooleanBufferBuilder, NullBufferBuilder, OffsetBuffer};
use firesteel_types::{DataType, Error, Result, Value};

use crate::bits::take_bits;
use crate::flat::stored_otherwise;
use crate::{Flat, Native, StringsBuilder, Values, Vector, match_numbers, simd};

#[derive(Debug)]
pub enum Store {
    Boolean(BooleanBufferBuilder),
    I8(Vec<i8>),
    I16(Vec<i16>),
    I32(Vec<i32>),
    I64(Vec<i64>),
    I128(Vec<i128>),
    F32(Vec<f32>),
    F64(Vec<f64>),
    Strings(StringsBuilder),
    List { offsets: Vec<i32>, items: Box<Builder> },
    Struct(Vec<Builder>),
}

/// Decimals start narrow, and widen when a value needs it.
#[derive(Debug)]
pub struct Builder {
    pub(crate) store: Store,
    pub(crate) nulls: NullBufferBuilder,
}

impl Builder {
    pub fn new(data_type: &DataType) -> Self {
        use DataType as T;
        Self::around(match data_type {
            T::Null | T::Boolean => Store::Boolean(BooleanBufferBuilder::new(0)),
            T::Byte => Store::I8(Vec::new()),
            T::Short => Store::I16(Vec::new()),
            T::Integer | T::Date | T::YearMonthInterval(..) => Store::I32(Vec::new()),
            T::Long | T::Decimal(_) | T::DayTimeInterval(..) => Store::I64(Vec::new()),
            T::Time(_) | T::Timestamp | T::TimestampNtz => Store::I64(Vec::new()),
            T::CalendarInterval => Store::I128(Vec::new()),
            T::Float => Store::F32(Vec::new()),
            T::Double => Store::F64(Vec::new()),
            T::String | T::Collated(_) | T::Binary => Store::Strings(StringsBuilder::default()),
            T::Variant | T::Spatial(_) | T::User(_) => return Self::new(data_type.storage()),
            T::Array { .. } | T::Map { .. } => {
                let items = Self::new(&data_type.list_item().unwrap_or(T::Null));
                Store::List { offsets: vec![0], items: Box::new(items) }
            }
            T::Struct(fields) => {
                Store::Struct(fields.iter().map(|field| Self::new(&field.data_type)).collect())
            }
        })
    }

    /// An empty builder of values like those of `flat`.
    pub fn like(flat: &Flat) -> Self {
        Self::around(match flat.values() {
            Values::Boolean(_) => Store::Boolean(BooleanBufferBuilder::new(0)),
            Values::I8(_) => Store::I8(Vec::new()),
            Values::I16(_) => Store::I16(Vec::new()),
            Values::I32(_) => Store::I32(Vec::new()),
            Values::I64(_) => Store::I64(Vec::new()),
            Values::I128(_) => Store::I128(Vec::new()),
            Values::F32(_) => Store::F32(Vec::new()),
            Values::F64(_) => Store::F64(Vec::new()),
            Values::Strings(_) => Store::Strings(StringsBuilder::default()),
            Values::List { items, .. } => {
                Store::List { offsets: vec![0], items: Box::new(Self::like(items)) }
            }
            Values::Struct { fields, .. } => Store::Struct(fields.iter().map(Self::like).collect()),
        })
    }

    fn around(store: Store) -> Self {
        Self { store, nulls: NullBufferBuilder::new(0) }
    }

    /// The rows of `parts`, one after the other.
    pub fn concatenate<'a>(
        data_type: &DataType,
        parts: impl IntoIterator<Item = &'a Vector, IntoIter: Clone>,
    ) -> Result<Flat> {
        let (mut builder, mut parts) = (Self::new(data_type), parts.into_iter());
        builder.reserve(parts.clone().map(Vector::len).sum());
        parts.try_for_each(|part| builder.append(part))?;
        Ok(builder.finish())
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.nulls.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Makes room for exactly `rows` more rows.
    pub fn reserve(&mut self, rows: usize) {
        match_numbers!(Store, &mut self.store, numbers => numbers.reserve_exact(rows),
            Store::Boolean(bits) => bits.reserve(rows),
            Store::Strings(strings) => strings.views.reserve_exact(rows),
            Store::List { offsets, .. } => offsets.reserve_exact(rows),
            Store::Struct(fields) => fields.iter_mut().for_each(|field| field.reserve(rows)),
        )
    }

    pub fn push_null(&mut self) {
        match_numbers!(Store, &mut self.store, numbers => numbers.push(Default::default()),
            Store::Boolean(bits) => bits.append(false),
            Store::Strings(strings) => strings.push(&[]),
            Store::List { offsets, items } => offsets.push(items.len() as i32),
            Store::Struct(fields) => fields.iter_mut().for_each(Self::push_null),
        );
        self.nulls.append_null();
    }

    /// Adds a number of exactly the stored width. Decimals go through [`Self::push_decimal`].
    #[inline]
    pub fn push<T: Native>(&mut self, number: T) -> Result<()> {
        T::vec_of(&mut self.store).ok_or_else(|| stored_otherwise("numbers"))?.push(number);
        self.end_row()
    }

    #[inline]
    pub fn push_decimal(&mut self, unscaled: i128) -> Result<()> {
        if let (Store::I64(_), Ok(narrow)) = (&self.store, i64::try_from(unscaled)) {
            return self.push(narrow);
        }
        self.widen();
        self.push(unscaled)
    }

    #[inline]
    pub fn push_boolean(&mut self, value: bool) -> Result<()> {
        let Store::Boolean(bits) = &mut self.store else {
            return Err(stored_otherwise("booleans"));
        };
        bits.append(value);
        self.end_row()
    }

    #[inline]
    pub fn push_bytes(&mut self, bytes: &[u8]) -> Result<()> {
        let Store::Strings(text) = &mut self.store else { return Err(stored_otherwise("strings")) };
        text.push(bytes);
        self.end_row()
    }

    /// The builders of a struct's fields, or the one builder of a list's items. Push to them, then
    /// call [`Self::end_nested`].
    pub fn children(&mut self) -> &mut [Builder] {
        match &mut self.store {
            Store::List { items, .. } => std::slice::from_mut(items),
            Store::Struct(fields) => fields,
            _ => &mut [],
        }
    }

    /// Makes a row of what was pushed to [`Self::children`] since the last row.
    pub fn end_nested(&mut self) -> Result<()> {
        if let Store::List { offsets, items } = &mut self.store {
            offsets.push(list_offset(items.len())?);
        }
        self.end_row()
    }

    #[inline]
    fn end_row(&mut self) -> Result<()> {
        self.nulls.append_non_null();
        Ok(())
    }

    /// Keeps the first `rows` rows, dropping a row that was begun and not ended too.
    pub fn truncate(&mut self, rows: usize) {
        match_numbers!(Store, &mut self.store, numbers => numbers.truncate(rows),
            Store::Boolean(bits) => bits.truncate(rows),
            Store::Strings(strings) => strings.views.truncate(rows),
            Store::List { offsets, items } => {
                offsets.truncate(rows + 1);
                items.truncate(offsets[offsets.len() - 1] as usize);
            }
            Store::Struct(fields) => fields.iter_mut().for_each(|field| field.truncate(rows)),
        );
        self.nulls.truncate(rows);
    }

    pub fn push_value(&mut self, value: &Value) -> Result<()> {
        match (value, &self.store) {
            (Value::Null, _) => {
                self.push_null();
                Ok(())
            }
            (Value::Boolean(value), _) => self.push_boolean(*value),
            (Value::Integer(value), Store::I8(_)) => self.push(*value as i8),
            (Value::Integer(value), Store::I16(_)) => self.push(*value as i16),
            (Value::Integer(value), Store::I32(_)) => self.push(*value as i32),
            (Value::Integer(value), _) => self.push(*value),
            (Value::Float(value), Store::F32(_)) => self.push(*value as f32),
            (Value::Float(value), _) => self.push(*value),
            (Value::Decimal(value), _) => self.push_decimal(*value),
            (Value::Bytes(bytes), _) => self.push_bytes(bytes),
            (Value::Interval(interval), _) => self.push(interval.pack()),
            (Value::List(values), Store::List { .. }) => {
                values.iter().try_for_each(|value| self.children()[0].push_value(value))?;
                self.end_nested()
            }
            (Value::Struct(values), Store::Struct(fields)) if values.len() == fields.len() => {
                let mut pairs = self.children().iter_mut().zip(values.iter());
                pairs.try_for_each(|(field, value)| field.push_value(value))?;
                self.end_nested()
            }
            (Value::List(_) | Value::Struct(_), _) => Err(stored_otherwise("nested values")),
        }
    }

    pub fn append(&mut self, vector: &Vector) -> Result<()> {
        match vector {
            Vector::Dictionary { indices, entries } => self.append_rows(entries, indices),
            _ => self.append_flat(&vector.flatten()),
        }
    }

    /// Adds the given rows of `flat`, copying each value once.
    pub fn append_rows(&mut self, flat: &Flat, rows: &[u32]) -> Result<()> {
        fn gather<T: Copy>(target: &mut Vec<T>, source: &[T], rows: &[u32]) {
            simd::extend(target, rows.iter().map(|&row| source[row as usize]));
        }
        match (&mut self.store, flat.values()) {
            (Store::I32(target), Values::I32(source)) => gather(target, source, rows),
            (Store::I64(target), Values::I64(source)) => gather(target, source, rows),
            (Store::I128(target), Values::I128(source)) => gather(target, source, rows),
            (Store::F32(target), Values::F32(source)) => gather(target, source, rows),
            (Store::F64(target), Values::F64(source)) => gather(target, source, rows),
            (Store::Strings(target), Values::Strings(source)) => {
                let start = target.views.len();
                gather(&mut target.views, source.views(), rows);
                target.adopt(start, source.blocks());
            }
            (Store::List { offsets, items }, Values::List { offsets: spans, items: source }) => {
                let mut taken = Vec::with_capacity(rows.len());
                for &row in rows {
                    taken.extend(spans[row as usize] as u32..spans[row as usize + 1] as u32);
                    offsets.push(list_offset(items.len() + taken.len())?);
                }
                items.append_rows(source, &taken)?;
            }
            (Store::Struct(builders), Values::Struct { fields, .. }) => {
                let mut pairs = builders.iter_mut().zip(fields.iter());
                pairs.try_for_each(|(builder, field)| builder.append_rows(field, rows))?;
            }
            _ => return self.append_flat(&flat.take(rows)),
        }
        match flat.nulls() {
            Some(nulls) => self.nulls.append_buffer(&take_bits(nulls.inner(), rows).into()),
            None => self.nulls.append_n_non_nulls(rows.len()),
        }
        Ok(())
    }

    pub fn append_flat(&mut self, flat: &Flat) -> Result<()> {
        if matches!(flat.values(), Values::I128(_)) {
            self.widen();
        }
        match_numbers!(Store, &mut self.store,
            numbers => append_numbers(numbers, flat)?,
            Store::Boolean(bits) => bits.append_buffer(flat.booleans()?),
            Store::Strings(strings) => strings.append(flat.strings()?),
            Store::List { offsets, items } => {
                let Values::List { offsets: spans, items: source } = flat.values() else {
                    return Err(stored_otherwise("lists"));
                };
                let (first, count) = (spans.first(), (spans.last() - spans.first()) as usize);
                let base = list_offset(items.len() + count)? - count as i32;
                offsets.extend(spans[1..].iter().map(|end| end - first + base));
                items.append_flat(&source.slice(first as usize, count))?;
            }
            Store::Struct(builders) => {
                let Values::Struct { fields, .. } = flat.values() else {
                    return Err(stored_otherwise("structs"));
                };
                let mut pairs = builders.iter_mut().zip(fields.iter());
                pairs.try_for_each(|(builder, field)| builder.append_flat(field))?;
            }
        );
        match flat.nulls() {
            Some(nulls) => self.nulls.append_buffer(nulls),
            None => self.nulls.append_n_non_nulls(flat.len()),
        }
        Ok(())
    }

    fn widen(&mut self) {
        if let Store::I64(narrow) = &self.store {
            let mut wide = Vec::with_capacity(narrow.capacity());
            wide.extend(narrow.iter().map(|&value| i128::from(value)));
            self.store = Store::I128(wide);
        }
    }

    /// The memory that this has allocated.
    pub fn bytes(&self) -> usize {
        fn allocated<T>(values: &Vec<T>) -> usize {
            values.capacity() * size_of::<T>()
        }
        let values = match_numbers!(Store, &self.store, numbers => allocated(numbers),
            Store::Boolean(bits) => bits.capacity() / 8,
            Store::Strings(strings) => strings.bytes(),
            Store::List { offsets, items } => allocated(offsets) + items.bytes(),
            Store::Struct(fields) => fields.iter().map(Self::bytes).sum(),
        );
        values + self.nulls.allocated_size()
    }

    pub fn finish(self) -> Flat {
        let rows = self.len();
        let values = match_numbers!(Store, self.store, numbers => numbers.into(),
            Store::Boolean(mut bits) => bits.finish().into(),
            Store::Strings(strings) => strings.finish().into(),
            Store::List { offsets, items } => {
                let offsets = OffsetBuffer::new(offsets.into());
                Values::List { offsets, items: Arc::new(items.finish()) }
            }
            Store::Struct(fields) => {
                Values::Struct { fields: fields.into_iter().map(Self::finish).collect(), rows }
            }
        );
        Flat::new(values, self.nulls.build())
    }
}

fn append_numbers<T: Native>(numbers: &mut Vec<T>, flat: &Flat) -> Result<()> {
    match flat.values() {
        Values::I64(narrow) if size_of::<T>() == size_of::<i128>() => {
            numbers.extend_from_slice(bytemuck::cast_slice(&simd::map(narrow, i128::from)));
        }
        _ => numbers.extend_from_slice(flat.numbers()?),
    }
    Ok(())
}

fn list_offset(items: usize) -> Result<i32> {
    i32::try_from(items).map_err(|_| {
        Error::not_implemented("Holding over 2,147,483,647 array elements of one column at once")
    })
}
