//! Variants to typed columns and back.
//!
//! The scalars of a batch are sorted into a column for each type among them, and each column goes
//! through the ordinary cast.

use std::sync::Arc;

use firesteel_codecs::text::{Zone, written};
use firesteel_codecs::variant::{Encoder, Members, Node, Variant, Variants};
use firesteel_types::DataType as T;
use firesteel_types::{Condition, DataType, DecimalType, Error, ErrorClass, Result, recurse};
use firesteel_vector::{Builder, Flat, NullBuffer, OffsetBuffer, Values};

use crate::CastMode;
use crate::adapters::List;
use crate::cast::{Cast, can_cast};

/// Makes a column of one type from variants.
#[derive(Clone, Copy)]
pub(crate) struct Extraction<'a> {
    pub zone: &'a Zone,
    /// Whether a value that does not convert is an error. Otherwise it is null.
    pub raises: bool,
}

/// The scalars of one type.
struct Bucket {
    data_type: DataType,
    values: Builder,
}

impl Extraction<'_> {
    pub(crate) fn cast(self, input: &Flat, to: &DataType) -> Result<Flat> {
        let variants = Variants::of(input)?;
        let rows = (0..input.len()).map(|row| (!input.is_null(row)).then(|| variants.get(row)));
        self.column(&Vec::from_iter(rows), to)
    }

    pub(super) fn column(self, rows: &[Option<Variant>], to: &DataType) -> Result<Flat> {
        let output = match to {
            T::Variant => return detached(rows),
            nested if nested.is_nested() => recurse(|| self.containers(rows, to))?,
            _ => self.scalars(rows, to)?,
        };
        let Some(nulls) = output.nulls().filter(|_| self.raises) else { return Ok(output) };
        let missed = !nulls.inner();
        let Some(failed) = missed.set_indices().find_map(|row| rows[row].filter(|v| !v.is_null()))
        else {
            return Ok(output);
        };
        let mut json = Vec::new();
        failed.write_json(self.zone, &mut json)?;
        let (value, to) = (String::from_utf8_lossy(&json), to.quoted());
        Err(Condition::new(ErrorClass::Runtime, "INVALID_VARIANT_CAST", "22023")
            .error(format!(
                "The variant `{value}` cannot be cast to {to}. Use `try_variant_get` to get NULL."
            ))
            .with("value", value)
            .with("dataType", to))
    }

    fn containers(self, rows: &[Option<Variant>], to: &DataType) -> Result<Flat> {
        let open = |row: &Option<_>| {
            Ok(match (row.map(Variant::node).transpose()?, to) {
                (Some(Node::Array(members)), T::Array { .. })
                | (Some(Node::Object(members)), T::Map { .. } | T::Struct(_)) => Some(members),
                _ => None,
            })
        };
        let opened: Vec<Option<Members>> = rows.iter().map(open).collect::<Result<_>>()?;
        let nulls = Some(NullBuffer::from_iter(opened.iter().map(Option::is_some)));
        if let T::Struct(fields) = to {
            let fields = fields.iter().map(|field| {
                let name = field.name.as_bytes();
                let found = opened.iter().map(|row| row.map_or(Ok(None), |own| own.find(name)));
                self.column(&found.collect::<Result<Vec<_>>>()?, &field.data_type)
            });
            let fields = fields.collect::<Result<_>>()?;
            return Ok(Flat::new(Values::Struct { fields, rows: rows.len() }, nulls));
        }
        let (mut names, mut values) = (Builder::new(&T::String), Vec::new());
        for member in opened.iter().flatten().flat_map(|members| members.iter()) {
            let (name, value) = member?;
            names.push_bytes(name)?;
            values.push(Some(value));
        }
        let items = match to {
            T::Map { value, .. } => {
                let fields = [names.finish(), self.column(&values, value)?].into();
                Flat::new(Values::Struct { fields, rows: values.len() }, None)
            }
            array => self.column(&values, &array.list_item().unwrap_or(T::Null))?,
        };
        let lengths = opened.iter().map(|row| row.map_or(0, Members::count));
        let offsets = OffsetBuffer::try_from_lengths(lengths).map_err(Error::internal)?;
        Ok(Flat::new(Values::List { offsets, items: Arc::new(items) }, nulls))
    }

    fn scalars(self, rows: &[Option<Variant>], to: &DataType) -> Result<Flat> {
        // The first bucket takes the nulls, and the values that need no cast.
        let mut buckets = vec![Bucket { data_type: to.clone(), values: Builder::new(to) }];
        let (mut places, mut text) = (Vec::with_capacity(rows.len()), Vec::new());
        for row in rows {
            let node = row.map_or(Ok(Node::Null), Variant::node)?;
            let node = match (node, row, to) {
                (Node::Object(_) | Node::Array(_), Some(variant), T::String) => {
                    text.clear();
                    variant.write_json(self.zone, &mut text)?;
                    Node::String(&text)
                }
                (Node::Uuid(_), _, T::String) => {
                    text = written(|out| node.write_scalar(self.zone, out)).into();
                    Node::String(&text)
                }
                (Node::Decimal(..), _, T::String) => node.trimmed(),
                (_, _, T::Timestamp) if overflows_timestamp(node) => Node::Null,
                _ => node,
            };
            let own = type_of(node);
            let own = own.as_ref().unwrap_or(to);
            let bucket = buckets.iter().position(|bucket| bucket.data_type == *own);
            let bucket = bucket.unwrap_or_else(|| {
                buckets.push(Bucket { data_type: own.clone(), values: Builder::new(own) });
                buckets.len() - 1
            });
            places.push((bucket, buckets[bucket].values.len()));
            push(node, &mut buckets[bucket].values)?;
        }
        let (mut all, mut starts) = (Builder::new(to), Vec::new());
        for Bucket { data_type, values } in buckets {
            let (count, mode) = (values.len(), CastMode::Try);
            starts.push(all.len());
            if !can_cast(&data_type, to, mode) {
                (0..count).for_each(|_| all.push_null());
                continue;
            }
            let cast = Cast { from: &data_type, to, mode, zone: self.zone };
            let converted = cast.apply(&values.finish())?;
            if count == rows.len() {
                return Ok(converted);
            }
            all.append_flat(&converted)?;
        }
        let order = places.iter().map(|&(bucket, row)| (starts[bucket] + row) as u32);
        Ok(all.finish().take(&Vec::from_iter(order)))
    }
}

/// A cast would give the last timestamp for so many seconds, where a variant's fails.
fn overflows_timestamp(node: Node) -> bool {
    let seconds = match node {
        Node::Integer(seconds) => seconds.into(),
        Node::Decimal(unscaled, scale) => unscaled / 10_i128.pow(scale.into()),
        _ => 0,
    };
    seconds.abs() > i128::from(i64::MAX / 1_000_000)
}

#[inline]
fn type_of(node: Node) -> Option<DataType> {
    Some(match node {
        Node::Boolean(_) => T::Boolean,
        Node::Integer(_) => T::Long,
        Node::Float(_) => T::Float,
        Node::Double(_) => T::Double,
        Node::Decimal(_, scale) => T::decimal(DecimalType::MAX_PRECISION, scale),
        Node::Date(_) => T::Date,
        Node::Timestamp(_) => T::Timestamp,
        Node::TimestampNtz(_) => T::TimestampNtz,
        Node::String(_) => T::String,
        Node::Binary(_) => T::Binary,
        Node::Null | Node::Uuid(_) | Node::Object(_) | Node::Array(_) => return None,
    })
}

#[inline]
fn push(node: Node, column: &mut Builder) -> Result<()> {
    match node {
        Node::Boolean(value) => column.push_boolean(value),
        Node::Integer(value) | Node::Timestamp(value) | Node::TimestampNtz(value) => {
            column.push(value)
        }
        Node::Float(value) => column.push(value),
        Node::Double(value) => column.push(value),
        Node::Decimal(unscaled, _) => column.push_decimal(unscaled),
        Node::Date(days) => column.push(days),
        Node::String(bytes) | Node::Binary(bytes) => column.push_bytes(bytes),
        Node::Null | Node::Uuid(_) | Node::Object(_) | Node::Array(_) => {
            column.push_null();
            Ok(())
        }
    }
}

/// Parts of variants as variants of their own, whose metadata has no other names.
fn detached(rows: &[Option<Variant>]) -> Result<Flat> {
    let (mut column, mut encoder) = (Builder::new(&T::Variant), Encoder::default());
    for row in rows {
        match row {
            Some(variant) => encoder.row(&mut column, |out| out.push_variant(*variant))?,
            None => column.push_null(),
        }
    }
    Ok(column.finish())
}

/// Each value of `input` as a variant.
pub(crate) fn to_variants(input: &Flat, of: &DataType) -> Result<Flat> {
    let (mut column, mut encoder) = (Builder::new(&T::Variant), Encoder::default());
    for row in 0..input.len() {
        match input.is_null(row) {
            true => column.push_null(),
            false => encoder.row(&mut column, |out| encode_variant(input, of, row, out))?,
        }
    }
    Ok(column.finish())
}

/// Writes one row of a typed column. A null inside it becomes a variant's null.
pub fn encode_variant(input: &Flat, of: &DataType, row: usize, out: &mut Encoder) -> Result<()> {
    let node = match (input.values(), of) {
        _ if input.is_null(row) => Node::Null,
        (_, T::Variant) => Variants::of(input)?.get(row).node()?,
        (_, T::Time(_)) => return Err(Error::not_implemented("A TIME in a variant")),
        (Values::I64(narrow), T::Decimal(of)) => Node::Decimal(narrow[row].into(), of.scale),
        (Values::I128(wide), T::Decimal(of)) => Node::Decimal(wide[row], of.scale),
        (Values::I32(days), T::Date) => Node::Date(days[row]),
        (Values::I64(instants), T::Timestamp) => Node::Timestamp(instants[row]),
        (Values::I64(clocks), T::TimestampNtz) => Node::TimestampNtz(clocks[row]),
        (Values::Boolean(bits), _) => Node::Boolean(bits.value(row)),
        (Values::I8(numbers), _) => Node::Integer(numbers[row].into()),
        (Values::I16(numbers), _) => Node::Integer(numbers[row].into()),
        (Values::I32(numbers), _) => Node::Integer(numbers[row].into()),
        (Values::I64(numbers), _) => Node::Integer(numbers[row]),
        (Values::F32(numbers), _) => Node::Float(numbers[row]),
        (Values::F64(numbers), _) => Node::Double(numbers[row]),
        (Values::Strings(bytes), T::Binary) => Node::Binary(bytes.get(row)),
        (Values::Strings(text), _) => Node::String(text.get(row)),
        _ => {
            let is_object = !matches!(of, T::Array { .. });
            return out.container(is_object, |out| encode_members(input, of, row, out));
        }
    };
    out.push(node)
}

fn encode_members(input: &Flat, of: &DataType, row: usize, out: &mut Encoder) -> Result<()> {
    if let (Values::Struct { fields: columns, .. }, T::Struct(fields)) = (input.values(), of) {
        return columns.iter().zip(fields.iter()).try_for_each(|(column, field)| {
            encode_variant(column, &field.data_type, row, out.member(Some(field.name.as_bytes())))
        });
    }
    let (offsets, items) = List::parts(input)?;
    (offsets[row] as usize..offsets[row + 1] as usize).try_for_each(|item| {
        match (items.values(), of) {
            (Values::Struct { fields, .. }, T::Map { value, .. }) => encode_variant(
                &fields[1],
                value,
                item,
                out.member(Some(fields[0].strings()?.get(item))),
            ),
            (_, T::Array { element, .. }) => encode_variant(items, element, item, out.member(None)),
            _ => Err(Error::internal("A list is neither an array nor a map.")),
        }
    })
}
