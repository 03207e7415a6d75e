//! Python rows to columns, checking each value against its type on the way.

use std::cell::OnceCell;
use std::fmt;
use std::sync::Arc;

use firesteel_codecs::text::{DecimalText, Zone};
use firesteel_plan::MemorySource;
use firesteel_types::{
    Condition, DataType, DecimalType, ErrorClass, Field, Fields, Value, recurse,
};
use firesteel_vector::arrow::{Layout, arrow_schema, to_record_batch};
use firesteel_vector::{Batch, Builder, Native};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyDict, PyList, PyString, PyTuple};

use super::classes::{Class, members};
use super::clock::{self, NaiveZone};
use super::inference::infer_schema;
use super::results::is_plainly;
use super::types::{class_name, type_from_python, type_to_python};
use super::{not_implemented, opaque, python_error};
use crate::errors::{engine, guard, to_python};
use crate::frame::PyFrame;
use crate::session::PySession;

const DECIMAL_OUT_OF_RANGE: Condition = Condition::new(
    ErrorClass::Arithmetic,
    "NUMERIC_VALUE_OUT_OF_RANGE.WITHOUT_SUGGESTION",
    "22003",
);

/// A DataFrame of `rows`. Without a `schema` it is inferred, and `names` rename its first columns.
#[pyfunction]
#[pyo3(signature = (session, rows, schema, names, verify, in_session_zone = false))]
pub fn frame_from_rows(
    session: &Bound<'_, PySession>,
    rows: &Bound<'_, PyList>,
    schema: Option<&Bound<'_, PyAny>>,
    names: Vec<String>,
    verify: bool,
    in_session_zone: bool,
) -> PyResult<PyFrame> {
    guard(|| {
        let (py, session) = (rows.py(), session.get());
        let settings = session.settings();
        let zone = match in_session_zone {
            true => NaiveZone::Session(engine(|| Zone::parse(&settings.semantics.time_zone))?),
            false => NaiveZone::of_process(),
        };
        let mut loader = Loader { verify: verify || schema.is_none(), zone };
        let row_type = match schema {
            Some(schema) => type_from_python(schema)?,
            None => DataType::Struct(infer_schema(rows)?),
        };
        let (fields, batch) = loader.load(rows, &row_type)?;
        let schema = renamed(py, fields, names)?;
        let arrow = Arc::new(arrow_schema(&schema, Layout::Views));
        let batch = engine(|| to_record_batch(&batch, &arrow))?;
        let partitions = settings.parallelism;
        session.frame_of(MemorySource { schema, batches: vec![batch], partitions, local: false })
    })
}

pub(super) fn batch_of_rows(
    rows: &Bound<'_, PyList>,
    row_type: &DataType,
    verify: bool,
) -> PyResult<(Fields, Batch)> {
    Loader { verify, zone: NaiveZone::of_process() }.load(rows, row_type)
}

/// One value of a known type.
pub fn value_of(
    value: &Bound<'_, PyAny>,
    data_type: &DataType,
    zone: NaiveZone,
) -> PyResult<Value> {
    let column = Column::new(value.py(), data_type, true, Place::Row);
    let mut builder = Builder::new(data_type);
    Loader { verify: true, zone }.push(&mut builder, &column, value)?;
    Ok(builder.finish().value(0, data_type))
}

pub(super) fn renamed(py: Python<'_>, fields: Fields, names: Vec<String>) -> PyResult<Fields> {
    if names.len() > fields.len() {
        let lengths = [
            ("expected_length", fields.len().to_string()),
            ("actual_length", names.len().to_string()),
        ];
        return Err(python_error(py, "PySparkValueError", "AXIS_LENGTH_MISMATCH", &lengths));
    }
    let mut names = names.into_iter();
    let rename = |field: &Field| {
        let name = names.next().map_or_else(|| field.name.clone(), Into::into);
        Field { name, ..field.clone() }
    };
    Ok(fields.iter().map(rename).collect())
}

/// Where a value is, for messages.
#[derive(Clone, Copy)]
pub(super) enum Place<'a> {
    Row,
    Field(&'a str, &'a Place<'a>),
    Part(&'static str, &'a Place<'a>),
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Row => Ok(()),
            Self::Field(name, Self::Row) => write!(out, "field {name}"),
            Self::Field(name, parent) => write!(out, "field {name} in {parent}"),
            Self::Part(part, parent) => write!(out, "{part} {parent}"),
        }
    }
}

/// What the values at one place must be.
pub(super) struct Column<'a, 'py> {
    pub data_type: &'a DataType,
    nullable: bool,
    place: String,
    /// A struct's fields, an array's element, or a map's key and value.
    pub children: Vec<Column<'a, 'py>>,
    /// A struct's field names, to look up in dicts.
    keys: Vec<Bound<'py, PyString>>,
    /// What converts a value that is not plainly of the type.
    pub adapter: Option<Bound<'py, PyAny>>,
    /// A user-defined type, as Python has it.
    user_type: OnceCell<Py<PyAny>>,
}

impl<'a, 'py> Column<'a, 'py> {
    pub fn new(py: Python<'py>, data_type: &'a DataType, nullable: bool, place: Place<'_>) -> Self {
        let child =
            |data_type, nullable, place| recurse(|| Self::new(py, data_type, nullable, place));
        let mut keys = Vec::new();
        let children = match data_type {
            DataType::Array { element, contains_null } => {
                vec![child(element, *contains_null, Place::Part("element in array", &place))]
            }
            DataType::Map { key, value, value_contains_null } => vec![
                child(key, false, Place::Part("key of map", &place)),
                child(value, *value_contains_null, Place::Part("value of map", &place)),
            ],
            DataType::Struct(fields) => {
                keys.extend(fields.iter().map(|field| PyString::new(py, &field.name)));
                let member = |field: &'a Field| {
                    child(&field.data_type, field.nullable, Place::Field(&field.name, &place))
                };
                fields.iter().map(member).collect()
            }
            DataType::User(user) => vec![child(&user.storage, nullable, place)],
            _ => Vec::new(),
        };
        Self {
            data_type,
            nullable,
            place: place.to_string(),
            children,
            keys,
            adapter: None,
            user_type: OnceCell::new(),
        }
    }

    /// PySpark has each condition twice: for a whole row, and for a value with a place.
    fn error(
        &self,
        py: Python<'_>,
        class: &str,
        condition: &str,
        rest: &[(&str, String)],
    ) -> PyErr {
        if self.place.is_empty() {
            return python_error(py, class, condition, rest);
        }
        let parameters = [&[("field_name", self.place.clone())], rest].concat();
        python_error(py, class, &format!("{condition}_WITH_NAME"), &parameters)
    }

    fn unacceptable(&self, value: &Bound<'_, PyAny>) -> PyErr {
        let py = value.py();
        let expected = type_to_python(py, self.data_type).map(|expected| expected.to_string());
        let parameters = [
            ("data_type", expected.unwrap_or_default()),
            ("obj", format!("{value:?}")),
            ("obj_type", value.get_type().to_string()),
        ];
        self.error(py, "PySparkTypeError", "FIELD_DATA_TYPE_UNACCEPTABLE", &parameters)
    }

    fn not_nullable(&self, py: Python<'_>) -> PyErr {
        self.error(py, "PySparkValueError", "FIELD_NOT_NULLABLE", &[])
    }

    fn push_null(&self, py: Python<'_>, builder: &mut Builder) -> PyResult<()> {
        if !self.nullable {
            return Err(self.not_nullable(py));
        }
        builder.push_null();
        Ok(())
    }
}

pub(super) struct Loader {
    /// Whether a value of the wrong class is an error. Otherwise it is null.
    pub verify: bool,
    pub zone: NaiveZone,
}

impl Loader {
    /// Rows of any type but a struct are the values of one column.
    fn load(&mut self, rows: &Bound<'_, PyList>, row_type: &DataType) -> PyResult<(Fields, Batch)> {
        let py = rows.py();
        let (fields, builders) = match row_type {
            DataType::Struct(fields) => {
                let column = Column::new(py, row_type, false, Place::Row);
                (fields.clone(), self.load_rows(rows, &column, fields)?)
            }
            atom => {
                let column = Column::new(py, atom, true, Place::Field("value", &Place::Row));
                let mut builder = Builder::new(atom);
                rows.iter().try_for_each(|row| self.push(&mut builder, &column, &row))?;
                (Arc::from([Field::new("value", atom.clone(), true)]), vec![builder])
            }
        };
        let columns = builders.into_iter().map(|builder| builder.finish().into()).collect();
        Ok((fields, Batch::new(columns, rows.len())))
    }

    fn load_rows(
        &mut self,
        rows: &Bound<'_, PyList>,
        row: &Column<'_, '_>,
        fields: &[Field],
    ) -> PyResult<Vec<Builder>> {
        let mut builders: Vec<_> = fields.iter().map(|f| Builder::new(&f.data_type)).collect();
        builders.iter_mut().for_each(|builder| builder.reserve(rows.len()));
        for value in rows {
            if value.is_none() {
                return Err(row.not_nullable(rows.py()));
            }
            self.push_members(&mut builders, row, &value)?;
        }
        Ok(builders)
    }

    pub fn push(
        &mut self,
        builder: &mut Builder,
        column: &Column<'_, '_>,
        value: &Bound<'_, PyAny>,
    ) -> PyResult<()> {
        use DataType as T;
        let py = value.py();
        let (mut value, mut class, adapted) = (value, Class::of(value)?, &mut None);
        if let Some(adapter) = &column.adapter
            && !is_plainly(column.data_type, class, value)
        {
            value = adapted.insert(adapter.as_unbound().bind(py).call1((value,))?);
            class = Class::of(value)?;
        }
        let pushed = match (column.data_type, class) {
            (_, Class::None) => return column.push_null(py, builder),
            (T::User(_), _) => return self.push_serialized(builder, column, value),
            (of @ (T::Variant | T::Spatial(_)), _)
                if value.is_instance(&opaque::value_class(py, of)?)? =>
            {
                return opaque::push(value, of, builder);
            }
            (T::Long, Class::Int) => builder.push(integer(value, i64::MIN, i64::MAX)?),
            (T::Integer, Class::Int) => builder.push(integer(value, i32::MIN, i32::MAX)?),
            (T::Short, Class::Int) => builder.push(integer(value, i16::MIN, i16::MAX)?),
            (T::Byte, Class::Int) => builder.push(integer(value, i8::MIN, i8::MAX)?),
            (T::Double, Class::Float) => builder.push(value.extract::<f64>()?),
            (T::Float, Class::Float) => builder.push(value.extract::<f64>()? as f32),
            (T::Boolean, Class::Bool) => builder.push_boolean(value.extract()?),
            (T::String | T::Collated(_), Class::Bool) => {
                builder.push_bytes(if value.extract()? { b"true" } else { b"false" })
            }
            (T::String | T::Collated(_), _) => {
                builder.push_bytes(value.str()?.to_str()?.as_bytes())
            }
            (T::Binary, Class::Bytes) => builder.push_bytes(value.cast::<PyBytes>()?.as_bytes()),
            (T::Binary, Class::ByteArray) => {
                builder.push_bytes(&value.cast::<PyByteArray>()?.to_vec())
            }
            (T::Decimal(target), Class::Decimal) => match unscaled(value, *target)? {
                Some(unscaled) => builder.push_decimal(unscaled),
                None => return column.push_null(py, builder),
            },
            (T::Date, Class::Date | Class::DateTime) => builder.push(clock::days_of(value)?),
            (T::Time(_), Class::Time) => builder.push(clock::micros_of_day(value)? * 1000),
            (T::Timestamp, Class::DateTime) => builder.push(self.zone.instant_of(value)?),
            (T::TimestampNtz, Class::DateTime) => builder.push(clock::wall_clock_of(value)?),
            (T::DayTimeInterval(..), Class::Delta) => builder.push(clock::micros_of_delta(value)?),
            (T::YearMonthInterval(..) | T::CalendarInterval, _) => {
                let feature = format!("Making a {} from Python", class_name(column.data_type));
                return Err(not_implemented(py, feature));
            }
            (T::Array { .. }, Class::List | Class::Tuple | Class::TypedArray)
            | (T::Map { .. }, Class::Dict)
            | (T::Struct(_), _) => {
                recurse(|| self.push_parts(builder.children(), column, value))?;
                builder.end_nested()
            }
            _ if self.verify => return Err(column.unacceptable(value)),
            _ => return column.push_null(py, builder),
        };
        pushed.map_err(to_python)
    }

    fn push_serialized(
        &mut self,
        builder: &mut Builder,
        column: &Column<'_, '_>,
        value: &Bound<'_, PyAny>,
    ) -> PyResult<()> {
        let py = value.py();
        let user_type = match column.user_type.get() {
            Some(known) => known.bind(py),
            None => {
                let found = type_to_python(py, column.data_type)?.unbind();
                column.user_type.get_or_init(|| found).bind(py)
            }
        };
        // PySpark checks the rows that it is given, but not what a UDF returns.
        if self.verify && column.adapter.is_none() {
            let own = value.getattr_opt(intern!(py, "__UDT__"))?;
            if !own.map_or(Ok(false), |own| own.eq(user_type))? {
                let parts = [("obj", value.to_string()), ("data_type", user_type.to_string())];
                return Err(column.error(py, "PySparkValueError", "FIELD_TYPE_MISMATCH", &parts));
            }
        }
        let stored = user_type.call_method1(intern!(py, "serialize"), (value,))?;
        recurse(|| self.push(builder, &column.children[0], &stored))
    }

    fn push_parts(
        &mut self,
        builders: &mut [Builder],
        column: &Column<'_, '_>,
        value: &Bound<'_, PyAny>,
    ) -> PyResult<()> {
        match (column.data_type, builders, &column.children[..]) {
            (DataType::Array { .. }, [items], [element]) => {
                value.try_iter()?.try_for_each(|item| self.push(items, element, &item?))
            }
            (DataType::Map { .. }, [entries], parts) => {
                value.cast::<PyDict>()?.iter().try_for_each(|(key, value)| {
                    self.push_each(entries.children(), parts, [key, value].into_iter())?;
                    entries.end_nested().map_err(to_python)
                })
            }
            (_, builders, _) => self.push_members(builders, column, value),
        }
    }

    /// A tuple or a list fills a struct by position, and a dict or an object by name.
    fn push_members(
        &mut self,
        builders: &mut [Builder],
        column: &Column<'_, '_>,
        value: &Bound<'_, PyAny>,
    ) -> PyResult<()> {
        let (py, fields) = (value.py(), &column.children);
        let check_length = |length: usize| {
            if length == fields.len() {
                return Ok(());
            }
            let lengths =
                [("object_length", length.to_string()), ("field_length", fields.len().to_string())];
            Err(column.error(py, "PySparkValueError", "FIELD_STRUCT_LENGTH_MISMATCH", &lengths))
        };
        if let Ok(tuple) = value.cast::<PyTuple>() {
            check_length(tuple.len())?;
            return self.push_each(builders, fields, tuple.iter());
        }
        if let Ok(list) = value.cast::<PyList>() {
            check_length(list.len())?;
            return self.push_each(builders, fields, list.iter());
        }
        let members = members(value)?.ok_or_else(|| column.unacceptable(value))?;
        for ((builder, field), key) in builders.iter_mut().zip(fields).zip(&column.keys) {
            match members.get_item(key)? {
                Some(member) => self.push(builder, field, &member)?,
                None => field.push_null(py, builder)?,
            }
        }
        Ok(())
    }

    fn push_each<'py>(
        &mut self,
        builders: &mut [Builder],
        columns: &[Column<'_, '_>],
        values: impl Iterator<Item = Bound<'py, PyAny>>,
    ) -> PyResult<()> {
        let mut parts = builders.iter_mut().zip(columns).zip(values);
        parts.try_for_each(|((builder, column), value)| self.push(builder, column, &value))
    }
}

#[inline]
fn integer<T>(value: &Bound<'_, PyAny>, lowest: T, highest: T) -> PyResult<T>
where
    T: Native + TryFrom<i64> + ToString,
{
    value.extract::<i64>().ok().and_then(|wide| wide.try_into().ok()).ok_or_else(|| {
        let parameters = [
            ("arg_name", "obj".into()),
            ("lower_bound", lowest.to_string()),
            ("upper_bound", highest.to_string()),
            ("actual", value.to_string()),
        ];
        python_error(value.py(), "PySparkValueError", "VALUE_OUT_OF_BOUNDS", &parameters)
    })
}

/// A `Decimal` rounded half up, or `None` for NaN.
fn unscaled(value: &Bound<'_, PyAny>, target: DecimalType) -> PyResult<Option<i128>> {
    let text = value.str()?;
    match DecimalText::parse(text.to_str()?.as_bytes()).and_then(|text| text.unscaled(target)) {
        Some(unscaled) => Ok(Some(unscaled)),
        None if value.call_method0("is_nan")?.is_truthy()? => Ok(None),
        None => {
            let DecimalType { precision, scale } = target;
            let error = DECIMAL_OUT_OF_RANGE
                .error(format!("{text} cannot be represented as Decimal({precision}, {scale})."));
            let error = error.with("originalValue", text).with("precision", precision);
            Err(to_python(error.with("scale", scale)))
        }
    }
}
