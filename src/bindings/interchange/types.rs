//! The classes of `firesteel.sql.types` as the engine's types, and back.

use firesteel_sql::parse_schema;
use firesteel_types::{
    Collation, DataType, DayTimeField, DecimalType, Error, Field, Fields, SpatialType,
    YearMonthField, quote_if_needed, recurse,
};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

use super::opaque::{user_type_from_python, user_type_to_python};
use super::python_error;
use crate::errors::{engine, to_python};

const YEAR_MONTH: [YearMonthField; 2] = [YearMonthField::Year, YearMonthField::Month];
const DAY_TIME: [DayTimeField; 4] =
    [DayTimeField::Day, DayTimeField::Hour, DayTimeField::Minute, DayTimeField::Second];

pub fn types_module(py: Python<'_>) -> PyResult<&Bound<'_, PyModule>> {
    static TYPES: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    Ok(TYPES.get_or_try_init(py, || py.import("firesteel.sql.types").map(Bound::unbind))?.bind(py))
}

#[pyfunction]
pub fn parse_ddl<'py>(py: Python<'py>, text: &str) -> PyResult<Bound<'py, PyAny>> {
    type_to_python(py, &engine(|| parse_schema(text))?)
}

/// A `StructField` as SQL declares it.
#[pyfunction]
pub fn column_ddl(field: &Bound<'_, PyAny>, comment: Option<&str>) -> PyResult<String> {
    let Field { name, data_type, nullable, .. } = field_from_python(field)?;
    let constraint = if nullable { "" } else { " NOT NULL" };
    let escaped = comment.map(|text| text.replace('\\', "\\\\").replace('\'', "\\'"));
    let comment = escaped.map(|text| format!(" COMMENT '{text}'")).unwrap_or_default();
    Ok(format!("{} {}{constraint}{comment}", quote_if_needed(&name), data_type.sql()))
}

pub fn class_name(data_type: &DataType) -> &'static str {
    match data_type {
        DataType::Null => "NullType",
        DataType::Boolean => "BooleanType",
        DataType::Byte => "ByteType",
        DataType::Short => "ShortType",
        DataType::Integer => "IntegerType",
        DataType::Long => "LongType",
        DataType::Float => "FloatType",
        DataType::Double => "DoubleType",
        DataType::Decimal(_) => "DecimalType",
        DataType::String | DataType::Collated(_) => "StringType",
        DataType::Binary => "BinaryType",
        DataType::Date => "DateType",
        DataType::Time(_) => "TimeType",
        DataType::Timestamp => "TimestampType",
        DataType::TimestampNtz => "TimestampNTZType",
        DataType::YearMonthInterval(..) => "YearMonthIntervalType",
        DataType::DayTimeInterval(..) => "DayTimeIntervalType",
        DataType::CalendarInterval => "CalendarIntervalType",
        DataType::Array { .. } => "ArrayType",
        DataType::Map { .. } => "MapType",
        DataType::Struct(_) => "StructType",
        DataType::Variant => "VariantType",
        DataType::Spatial(spatial) if spatial.is_geography => "GeographyType",
        DataType::Spatial(_) => "GeometryType",
        DataType::User(_) => "UserDefinedType",
    }
}

pub fn type_to_python<'py>(py: Python<'py>, data_type: &DataType) -> PyResult<Bound<'py, PyAny>> {
    let class = types_module(py)?.getattr(class_name(data_type))?;
    let inner = |data_type: &DataType| recurse(|| type_to_python(py, data_type));
    match data_type {
        DataType::Decimal(decimal) => class.call1((decimal.precision, decimal.scale)),
        DataType::Spatial(SpatialType { srid: Some(srid), .. }) => class.call1((srid,)),
        DataType::Spatial(_) => class.call1(("ANY",)),
        DataType::Collated(collation) => class.call1((collation.to_string(),)),
        DataType::User(user) => user_type_to_python(&class, user),
        DataType::Time(digits) => class.call1((digits,)),
        DataType::YearMonthInterval(first, last) => class.call1((*first as u8, *last as u8)),
        DataType::DayTimeInterval(first, last) => class.call1((*first as u8, *last as u8)),
        DataType::Array { element, contains_null } => class.call1((inner(element)?, contains_null)),
        DataType::Map { key, value, value_contains_null } => {
            class.call1((inner(key)?, inner(value)?, value_contains_null))
        }
        DataType::Struct(fields) => {
            let convert = |field: &Field| {
                let load = |json| py.import("json")?.call_method1("loads", (json,));
                let metadata = field.metadata.as_deref().map(load).transpose()?;
                let parts = (&*field.name, inner(&field.data_type)?, field.nullable, metadata);
                types_module(py)?.call_method1(intern!(py, "StructField"), parts)
            };
            class.call1((fields.iter().map(convert).collect::<PyResult<Vec<_>>>()?,))
        }
        _ => class.call0(),
    }
}

pub fn type_from_python(object: &Bound<'_, PyAny>) -> PyResult<DataType> {
    let data_type = any_type_from_python(object)?;
    firesteel_session::check_type(&data_type).map_err(to_python)?;
    Ok(data_type)
}

fn any_type_from_python(object: &Bound<'_, PyAny>) -> PyResult<DataType> {
    let py = object.py();
    if !object.is_instance(&types_module(py)?.getattr(intern!(py, "DataType"))?)? {
        let parameters = [
            ("arg_name", "dataType".into()),
            ("expected_type", "DataType".into()),
            ("arg_type", object.get_type().name()?.to_string()),
        ];
        return Err(python_error(py, "PySparkTypeError", "NOT_EXPECTED_TYPE", &parameters));
    }
    if object.is_instance(&types_module(py)?.getattr(intern!(py, "UserDefinedType"))?)? {
        return user_type_from_python(object);
    }
    let inner = |name: &str| recurse(|| type_from_python(&object.getattr(name)?));
    let flag = |name: &str| object.getattr(name)?.is_truthy();
    let number = |name: &str| object.getattr(name)?.extract::<i64>();
    let name = object.call_method0(intern!(py, "typeName"))?;
    let known = match name.extract::<&str>()? {
        "void" => Some(DataType::Null),
        "boolean" => Some(DataType::Boolean),
        "byte" => Some(DataType::Byte),
        "short" => Some(DataType::Short),
        "integer" => Some(DataType::Integer),
        "long" => Some(DataType::Long),
        "float" => Some(DataType::Float),
        "double" => Some(DataType::Double),
        "binary" => Some(DataType::Binary),
        "date" => Some(DataType::Date),
        "timestamp" => Some(DataType::Timestamp),
        "timestamp_ntz" => Some(DataType::TimestampNtz),
        "interval" => Some(DataType::CalendarInterval),
        "string" => {
            let collation: String = object.getattr("collation")?.extract()?;
            Some(match &*collation {
                "UTF8_BINARY" => DataType::String,
                name => engine(|| Collation::named(name))?.string_type(),
            })
        }
        "variant" => Some(DataType::Variant),
        kind @ ("geometry" | "geography") => {
            let srid = i32::try_from(number("srid")?).ok().filter(|srid| *srid >= 0);
            Some(DataType::Spatial(engine(|| SpatialType::new(kind == "geography", srid))?))
        }
        "decimal" => decimal(number("precision")?, number("scale")?),
        "time" => u8::try_from(number("precision")?).ok().filter(|n| *n <= 6).map(DataType::Time),
        "yearmonthinterval" => span(&YEAR_MONTH, number("startField")?, number("endField")?)
            .map(|(first, last)| DataType::YearMonthInterval(first, last)),
        "daytimeinterval" => span(&DAY_TIME, number("startField")?, number("endField")?)
            .map(|(first, last)| DataType::DayTimeInterval(first, last)),
        "array" => Some(DataType::array(inner("elementType")?, flag("containsNull")?)),
        "map" => {
            Some(DataType::map(inner("keyType")?, inner("valueType")?, flag("valueContainsNull")?))
        }
        "struct" => Some(DataType::Struct(fields_from_python(object)?)),
        _ => None,
    };
    // The parser has Spark's errors for a precision or a range of units that is not allowed.
    known.map(Ok).unwrap_or_else(|| {
        let spelled: String = object.call_method0("simpleString")?.extract()?;
        let lacking = Error::not_implemented(format!("The type {spelled}"));
        let has_limits = matches!(name.extract()?, "decimal" | "time" | "daytimeinterval");
        Err(to_python(parse_schema(&spelled).err().filter(|_| has_limits).unwrap_or(lacking)))
    })
}

/// The fields of a `StructType`.
pub fn fields_from_python(schema: &Bound<'_, PyAny>) -> PyResult<Fields> {
    schema.try_iter()?.map(|field| recurse(|| field_from_python(&field?))).collect()
}

fn field_from_python(field: &Bound<'_, PyAny>) -> PyResult<Field> {
    let py = field.py();
    let metadata = field.getattr(intern!(py, "metadata"))?;
    let dump = || py.import("json")?.call_method1("dumps", (&metadata,))?.extract::<String>();
    Ok(Field {
        name: field.getattr(intern!(py, "name"))?.extract::<&str>()?.into(),
        data_type: type_from_python(&field.getattr(intern!(py, "dataType"))?)?,
        nullable: field.getattr(intern!(py, "nullable"))?.is_truthy()?,
        metadata: metadata.is_truthy()?.then(dump).transpose()?.map(Into::into),
    })
}

pub fn decimal(precision: i64, scale: i64) -> Option<DataType> {
    let allowed = (1..=DecimalType::MAX_PRECISION.into()).contains(&precision)
        && (0..=precision).contains(&scale);
    allowed.then(|| DataType::decimal(precision as u8, scale as u8))
}

fn span<Unit: Copy>(units: &[Unit], first: i64, last: i64) -> Option<(Unit, Unit)> {
    let units = units.get(usize::try_from(first).ok()?..=usize::try_from(last).ok()?)?;
    Some((*units.first()?, *units.last()?))
}
