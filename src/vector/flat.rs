//! Values stored one for each row, in Arrow's buffers.

use std::borrow::Cow;
use std::sync::Arc;

use arrow_buffer::{BooleanBuffer, NullBuffer, OffsetBuffer, ScalarBuffer};
use firesteel_types::{CalendarInterval, DataType, Error, Result, Value};

use crate::bits::take_bits;
use crate::{Builder, Native, Strings, match_numbers, simd};

#[derive(Clone, Debug)]
pub enum Values {
    Boolean(BooleanBuffer),
    I8(ScalarBuffer<i8>),
    I16(ScalarBuffer<i16>),
    I32(ScalarBuffer<i32>),
    I64(ScalarBuffer<i64>),
    I128(ScalarBuffer<i128>),
    F32(ScalarBuffer<f32>),
    F64(ScalarBuffer<f64>),
    Strings(Strings),
    /// Row `i` holds `items[offsets[i]..offsets[i + 1]]`. The first offset need not be zero.
    List {
        offsets: OffsetBuffer<i32>,
        items: Arc<Flat>,
    },
    Struct {
        fields: Arc<[Flat]>,
        rows: usize,
    },
}

/// The value under a null is arbitrary, so a kernel that can fail must not fail on it.
#[derive(Clone, Debug)]
pub struct Flat {
    values: Values,
    nulls: Option<NullBuffer>,
}

impl<T: Native> From<Vec<T>> for Values {
    fn from(numbers: Vec<T>) -> Self {
        T::wrap(numbers.into())
    }
}

impl From<BooleanBuffer> for Values {
    fn from(bits: BooleanBuffer) -> Self {
        Self::Boolean(bits)
    }
}

impl From<Strings> for Values {
    fn from(strings: Strings) -> Self {
        Self::Strings(strings)
    }
}

impl Flat {
    pub fn new(values: impl Into<Values>, nulls: Option<NullBuffer>) -> Self {
        let flat = Self { values: values.into(), nulls: nulls.filter(|n| n.null_count() > 0) };
        debug_assert!(flat.nulls().is_none_or(|nulls| nulls.len() == flat.len()));
        flat
    }

    pub fn from_values<'a>(
        data_type: &DataType,
        values: impl IntoIterator<Item = &'a Value>,
    ) -> Result<Self> {
        let mut builder = Builder::new(data_type);
        values.into_iter().try_for_each(|value| builder.push_value(value))?;
        Ok(builder.finish())
    }

    #[inline]
    pub fn len(&self) -> usize {
        match_numbers!(Values, &self.values, numbers => numbers.len(),
            Values::Boolean(bits) => bits.len(),
            Values::Strings(strings) => strings.views().len(),
            Values::List { offsets, .. } => offsets.len() - 1,
            Values::Struct { rows, .. } => *rows,
        )
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn values(&self) -> &Values {
        &self.values
    }

    /// The validity bits, which are present only if some row is null.
    #[inline]
    pub fn nulls(&self) -> Option<&NullBuffer> {
        self.nulls.as_ref()
    }

    #[inline]
    pub fn is_null(&self, row: usize) -> bool {
        self.nulls.as_ref().is_some_and(|nulls| nulls.is_null(row))
    }

    pub fn into_parts(self) -> (Values, Option<NullBuffer>) {
        (self.values, self.nulls)
    }

    /// The same values, null also wherever `nulls` says so.
    pub fn with_more_nulls(self, nulls: Option<&NullBuffer>) -> Self {
        Self::new(self.values, NullBuffer::union(self.nulls.as_ref(), nulls))
    }

    #[inline]
    pub fn numbers<T: Native>(&self) -> Result<&[T]> {
        T::slice_of(&self.values).ok_or_else(|| stored_otherwise(std::any::type_name::<T>()))
    }

    pub fn booleans(&self) -> Result<&BooleanBuffer> {
        let Values::Boolean(bits) = &self.values else { return Err(stored_otherwise("booleans")) };
        Ok(bits)
    }

    pub fn strings(&self) -> Result<&Strings> {
        let Values::Strings(text) = &self.values else { return Err(stored_otherwise("strings")) };
        Ok(text)
    }

    /// The rows that are true, and so not null.
    pub fn true_rows(&self) -> Result<BooleanBuffer> {
        let bits = self.booleans()?;
        Ok(self.nulls().map_or_else(|| bits.clone(), |nulls| bits & nulls.inner()))
    }

    /// Integers of up to 64 bits as `i64`, or `None` for anything else.
    pub fn integers(&self) -> Option<Cow<'_, [i64]>> {
        Some(match &self.values {
            Values::I8(numbers) => simd::map(numbers, i64::from).into(),
            Values::I16(numbers) => simd::map(numbers, i64::from).into(),
            Values::I32(numbers) => simd::map(numbers, i64::from).into(),
            Values::I64(numbers) => Cow::Borrowed(numbers),
            _ => return None,
        })
    }

    /// Decimals at full width, however this vector stores them.
    pub fn wide_decimals(&self) -> Result<Cow<'_, [i128]>> {
        match &self.values {
            Values::I64(narrow) => Ok(simd::map(narrow, i128::from).into()),
            _ => self.numbers().map(Cow::Borrowed),
        }
    }

    /// Decimals, stored in 64 bits if they all fit.
    pub fn decimals(unscaled: Vec<i128>, nulls: Option<NullBuffer>) -> Self {
        if unscaled.iter().all(|&value| i64::try_from(value).is_ok()) {
            Self::new(simd::map(&unscaled, |value| value as i64), nulls)
        } else {
            Self::new(unscaled, nulls)
        }
    }

    pub fn take(&self, rows: &[u32]) -> Self {
        let values = match_numbers!(Values, &self.values,
            numbers => simd::gather(numbers, rows).into(),
            Values::Boolean(bits) => take_bits(bits, rows).into(),
            Values::Strings(strings) => strings.take(rows).into(),
            Values::List { offsets, items } => {
                let span = |&row: &u32| {
                    offsets[row as usize] as u32..offsets[row as usize + 1] as u32
                };
                let taken: Vec<u32> = rows.iter().flat_map(span).collect();
                let offsets = OffsetBuffer::from_lengths(rows.iter().map(|row| span(row).len()));
                Values::List { offsets, items: Arc::new(items.take(&taken)) }
            }
            Values::Struct { fields, .. } => {
                let fields = fields.iter().map(|field| field.take(rows)).collect();
                Values::Struct { fields, rows: rows.len() }
            }
        );
        Self::new(values, self.nulls().map(|nulls| take_bits(nulls.inner(), rows).into()))
    }

    pub fn slice(&self, offset: usize, length: usize) -> Self {
        let values = match_numbers!(Values, &self.values,
            numbers => Native::wrap(numbers.slice(offset, length)),
            Values::Boolean(bits) => bits.slice(offset, length).into(),
            Values::Strings(strings) => strings.slice(offset, length).into(),
            Values::List { offsets, items } => {
                Values::List { offsets: offsets.slice(offset, length), items: items.clone() }
            }
            Values::Struct { fields, .. } => {
                let fields = fields.iter().map(|field| field.slice(offset, length)).collect();
                Values::Struct { fields, rows: length }
            }
        );
        Self::new(values, self.nulls().map(|nulls| nulls.slice(offset, length)))
    }

    /// One row, boxed: for literals, bounds and tests, never for a loop over data.
    pub fn value(&self, row: usize, data_type: &DataType) -> Value {
        if self.is_null(row) {
            return Value::Null;
        }
        let data_type = data_type.storage();
        match (&self.values, data_type) {
            (Values::Boolean(bits), _) => Value::Boolean(bits.value(row)),
            (Values::I8(numbers), _) => Value::Integer(numbers[row].into()),
            (Values::I16(numbers), _) => Value::Integer(numbers[row].into()),
            (Values::I32(numbers), _) => Value::Integer(numbers[row].into()),
            (Values::I64(numbers), DataType::Decimal(_)) => Value::Decimal(numbers[row].into()),
            (Values::I64(numbers), _) => Value::Integer(numbers[row]),
            (Values::I128(numbers), DataType::CalendarInterval) => {
                Value::Interval(CalendarInterval::unpack(numbers[row]))
            }
            (Values::I128(numbers), _) => Value::Decimal(numbers[row]),
            (Values::F32(numbers), _) => Value::Float(numbers[row].into()),
            (Values::F64(numbers), _) => Value::Float(numbers[row]),
            (Values::Strings(strings), _) => Value::Bytes(strings.get(row).into()),
            (Values::List { offsets, items }, _) => {
                let item_type = data_type.list_item().unwrap_or(DataType::Null);
                let span = offsets[row] as usize..offsets[row + 1] as usize;
                Value::List(span.map(|item| items.value(item, &item_type)).collect())
            }
            (Values::Struct { fields, .. }, _) => {
                let members =
                    if let DataType::Struct(members) = data_type { &**members } else { &[] };
                let pairs = fields.iter().zip(members);
                Value::Struct(
                    pairs.map(|(flat, field)| flat.value(row, &field.data_type)).collect(),
                )
            }
        }
    }

    /// The memory that this keeps alive, counting shared blocks in full.
    pub fn bytes(&self) -> usize {
        let values = match_numbers!(Values, &self.values, numbers => numbers.inner().len(),
            Values::Boolean(bits) => bits.len() / 8,
            Values::Strings(strings) => {
                let blocks: usize = strings.blocks().iter().map(|block| block.len()).sum();
                strings.views().inner().len() + blocks
            }
            Values::List { offsets, items } => offsets.len() * 4 + items.bytes(),
            Values::Struct { fields, .. } => fields.iter().map(Self::bytes).sum(),
        );
        values + self.nulls().map_or(0, |nulls| nulls.len() / 8)
    }
}

pub(crate) fn stored_otherwise(expected: &str) -> Error {
    Error::internal(format!("A vector does not hold the {expected} that its type calls for."))
}
