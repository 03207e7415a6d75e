//! Spark's types as Arrow's, and back.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_schema::{
    DataType as Arrow, Field as ArrowField, FieldRef, IntervalUnit, Schema, TimeUnit,
};
use firesteel_types::{Condition, DataType, ErrorClass, Field, Result, SpatialType, recurse};

const UNSUPPORTED_ARROWTYPE: Condition =
    Condition::new(ErrorClass::UnsupportedOperation, "UNSUPPORTED_ARROWTYPE", "0A000");

/// How strings and binaries are handed over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// With 32-bit offsets, as PySpark's `toArrow` gives them.
    Offsets,
    /// With 64-bit offsets, as pandas keeps them.
    LargeOffsets,
    /// As the engine's own views.
    Views,
}

pub fn arrow_schema(fields: &[Field], layout: Layout) -> Schema {
    Schema::new(arrow_fields(fields, layout))
}

fn arrow_fields(fields: &[Field], layout: Layout) -> arrow_schema::Fields {
    let convert =
        |field: &Field| arrow_field(&field.name, &field.data_type, field.nullable, layout);
    fields.iter().map(convert).collect()
}

fn arrow_field(name: &str, data_type: &DataType, nullable: bool, layout: Layout) -> FieldRef {
    let nullable = nullable || *data_type == DataType::Null;
    ArrowField::new(name, recurse(|| arrow_type(data_type, layout)), nullable).into()
}

pub fn arrow_type(data_type: &DataType, layout: Layout) -> Arrow {
    match (data_type, layout) {
        (DataType::Null, _) => Arrow::Null,
        (DataType::Boolean, _) => Arrow::Boolean,
        (DataType::Byte, _) => Arrow::Int8,
        (DataType::Short, _) => Arrow::Int16,
        (DataType::Integer, _) => Arrow::Int32,
        (DataType::Long, _) => Arrow::Int64,
        (DataType::Float, _) => Arrow::Float32,
        (DataType::Double, _) => Arrow::Float64,
        (DataType::Decimal(decimal), _) => {
            Arrow::Decimal128(decimal.precision, decimal.scale as i8)
        }
        (DataType::String, Layout::Offsets) => Arrow::Utf8,
        (DataType::String, Layout::LargeOffsets) => Arrow::LargeUtf8,
        (DataType::String, Layout::Views) => Arrow::Utf8View,
        (DataType::Binary, Layout::Offsets) => Arrow::Binary,
        (DataType::Binary, Layout::LargeOffsets) => Arrow::LargeBinary,
        (DataType::Binary, Layout::Views) => Arrow::BinaryView,
        (DataType::Date, _) => Arrow::Date32,
        (DataType::Time(_), _) => Arrow::Time64(TimeUnit::Nanosecond),
        (DataType::Timestamp, _) => Arrow::Timestamp(TimeUnit::Microsecond, Some("UTC".into())),
        (DataType::TimestampNtz, _) => Arrow::Timestamp(TimeUnit::Microsecond, None),
        (DataType::YearMonthInterval(..), _) => Arrow::Interval(IntervalUnit::YearMonth),
        (DataType::DayTimeInterval(..), _) => Arrow::Duration(TimeUnit::Microsecond),
        (DataType::CalendarInterval, _) => Arrow::Interval(IntervalUnit::MonthDayNano),
        (DataType::Array { element, contains_null }, _) => {
            Arrow::List(arrow_field("element", element, *contains_null, layout))
        }
        (DataType::Map { key, value, value_contains_null }, _) => {
            // Arrow allows no nullable key, not even the void one of an empty map.
            let key = ArrowField::new("key", arrow_type(key, layout), false);
            let pair = vec![key.into(), arrow_field("value", value, *value_contains_null, layout)];
            Arrow::Map(ArrowField::new_struct("entries", pair, false).into(), false)
        }
        (DataType::Struct(fields), _) => Arrow::Struct(arrow_fields(fields, layout)),
        (DataType::Variant, _) => tagged(data_type, layout, &[("variant", "true")]),
        (DataType::Spatial(spatial), _) => {
            let srid = spatial.srid.unwrap_or(-1).to_string();
            tagged(data_type, layout, &[(spatial.kind(), "true"), ("srid", &srid)])
        }
        (DataType::Collated(_), _) => arrow_type(&DataType::String, layout),
        (DataType::User(user), _) => arrow_type(&user.storage, layout),
    }
}

/// A struct whose last field says what it stands for, as PySpark marks it.
fn tagged(data_type: &DataType, layout: Layout, tags: &[(&str, &str)]) -> Arrow {
    let stored = arrow_type(data_type.storage(), layout);
    let Arrow::Struct(fields) = &stored else { return stored };
    let tags = tags.iter().map(|(name, value)| (name.to_string(), value.to_string()));
    let last = ArrowField::clone(&fields[1]).with_metadata(HashMap::<_, _>::from_iter(tags));
    Arrow::Struct([fields[0].clone(), last.into()].into())
}

fn tagged_type(fields: &arrow_schema::Fields) -> Option<DataType> {
    let [_, last] = &fields[..] else { return None };
    let tag = |name| last.metadata().get(name).map(String::as_str);
    if last.name() == "metadata" && tag("variant") == Some("true") {
        return Some(DataType::Variant);
    }
    let is_geography = tag("geography") == Some("true");
    let srid = tag("srid").filter(|_| is_geography || tag("geometry") == Some("true"))?;
    let srid = Some(srid.parse().ok()?).filter(|srid| *srid != -1);
    SpatialType::new(is_geography, srid).ok().map(DataType::Spatial)
}

pub fn spark_field(field: &ArrowField) -> Result<Field> {
    Ok(Field::new(field.name().as_str(), spark_type(field.data_type())?, field.is_nullable()))
}

/// The Spark type that holds every value of an Arrow type. Unsigned integers take the next width.
pub fn spark_type(arrow: &Arrow) -> Result<DataType> {
    let unsupported = || {
        let error = UNSUPPORTED_ARROWTYPE.error(format!("Unsupported arrow type {arrow}."));
        error.with("typeName", arrow)
    };
    Ok(match arrow {
        Arrow::Null => DataType::Null,
        Arrow::Boolean => DataType::Boolean,
        Arrow::Int8 => DataType::Byte,
        Arrow::Int16 | Arrow::UInt8 => DataType::Short,
        Arrow::Int32 | Arrow::UInt16 => DataType::Integer,
        Arrow::Int64 | Arrow::UInt32 => DataType::Long,
        Arrow::UInt64 => DataType::decimal(20, 0),
        Arrow::Float16 | Arrow::Float32 => DataType::Float,
        Arrow::Float64 => DataType::Double,
        Arrow::Decimal32(precision, scale)
        | Arrow::Decimal64(precision, scale)
        | Arrow::Decimal128(precision, scale)
        | Arrow::Decimal256(precision @ ..=38, scale) => {
            DataType::decimal(*precision, u8::try_from(*scale).map_err(|_| unsupported())?)
        }
        Arrow::Utf8 | Arrow::LargeUtf8 | Arrow::Utf8View => DataType::String,
        Arrow::Binary | Arrow::LargeBinary | Arrow::BinaryView | Arrow::FixedSizeBinary(_) => {
            DataType::Binary
        }
        Arrow::Date32 | Arrow::Date64 => DataType::Date,
        Arrow::Time32(_) | Arrow::Time64(_) => DataType::TIME,
        Arrow::Timestamp(_, Some(_)) => DataType::Timestamp,
        Arrow::Timestamp(_, None) => DataType::TimestampNtz,
        Arrow::Duration(_) => DataType::DAY_TO_SECOND,
        Arrow::Interval(IntervalUnit::YearMonth) => DataType::YEAR_TO_MONTH,
        Arrow::Interval(_) => DataType::CalendarInterval,
        Arrow::List(item)
        | Arrow::LargeList(item)
        | Arrow::FixedSizeList(item, _)
        | Arrow::ListView(item)
        | Arrow::LargeListView(item) => {
            DataType::array(spark_type(item.data_type())?, item.is_nullable())
        }
        Arrow::Map(entries, _) => match spark_type(entries.data_type())? {
            DataType::Struct(pair) if pair.len() == 2 => {
                let (key, value) = (pair[0].data_type.clone(), pair[1].data_type.clone());
                DataType::map(key, value, pair[1].nullable)
            }
            _ => return Err(unsupported()),
        },
        Arrow::Struct(fields) if let Some(tagged) = tagged_type(fields) => tagged,
        Arrow::Struct(fields) => DataType::Struct(
            fields.iter().map(|field| spark_field(field)).collect::<Result<Arc<[Field]>>>()?,
        ),
        Arrow::Dictionary(_, values) => spark_type(values)?,
        Arrow::RunEndEncoded(_, values) => spark_type(values.data_type())?,
        _ => return Err(unsupported()),
    })
}
