//! The schema of Python rows, inferred from every value as PySpark infers it.
//!
//! One [`Shape`] is widened in place by each row, so a row that brings nothing new allocates nothing.

use std::collections::HashMap;
use std::sync::Arc;

use firesteel_types::{DataType, Field, Fields, recurse};
use pyo3::exceptions::PyRecursionError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyTuple, PyType};

use super::classes::{Class, members};
use super::types::class_name;
use super::{opaque, python_error};

/// Deeper than any real value, and what stops one that contains itself.
const DEEPEST: usize = 200;

enum Shape {
    /// `Null` until a value is seen.
    Atom(DataType),
    /// A variant, a spatial or a user-defined type, and the class that was last seen to have it.
    Opaque(DataType, Py<PyType>),
    Array {
        element: Box<Shape>,
        contains_null: bool,
    },
    Map(Box<[Shape; 2]>),
    Struct(Members),
}

#[derive(Default)]
struct Members {
    shapes: Vec<(Arc<str>, Shape)>,
    positions: HashMap<Arc<str>, usize>,
}

/// Why a value has no type.
enum Failure {
    /// No Spark type holds it. The enclosing field gets the blame.
    Unsupported,
    Python(PyErr),
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self::Python(error)
    }
}

pub fn infer_schema(rows: &Bound<'_, PyAny>) -> PyResult<Fields> {
    let py = rows.py();
    let mut rows = rows.try_iter()?.peekable();
    if rows.peek().is_none() {
        return Err(python_error(py, "PySparkValueError", "CANNOT_INFER_EMPTY_SCHEMA", &[]));
    }
    let mut columns = Members::default();
    for row in rows {
        let row = row?;
        match columns.observe(&row, 0) {
            Ok(()) => {}
            Err(Failure::Python(error)) => return Err(error),
            Err(Failure::Unsupported) => {
                let class = [("data_type", row.get_type().name()?.to_string())];
                let condition = "CANNOT_INFER_SCHEMA_FOR_TYPE";
                return Err(python_error(py, "PySparkTypeError", condition, &class));
            }
        }
    }
    let undetermined = || python_error(py, "PySparkValueError", "CANNOT_DETERMINE_TYPE", &[]);
    columns.finish().ok_or_else(undetermined)
}

impl Shape {
    const UNKNOWN: Self = Self::Atom(DataType::Null);

    fn observe(&mut self, value: &Bound<'_, PyAny>, depth: usize) -> Result<(), Failure> {
        let atom = match Class::of(value)? {
            Class::None => return Ok(()),
            Class::Bool => DataType::Boolean,
            Class::Int => DataType::Long,
            Class::Float => DataType::Double,
            Class::Str => DataType::String,
            Class::Bytes | Class::ByteArray => DataType::Binary,
            Class::Decimal => DataType::decimal(38, 18),
            Class::Date => DataType::Date,
            Class::Time => DataType::TIME,
            Class::DateTime => DataType::Timestamp,
            Class::Delta => DataType::DAY_TO_SECOND,
            _ if depth == DEEPEST => {
                let message = format!("A value is nested more than {DEEPEST} levels deep.");
                return Err(PyRecursionError::new_err(message).into());
            }
            nested => return recurse(|| self.observe_nested(value, nested, depth + 1)),
        };
        self.merge(value.py(), atom)
    }

    /// Text absorbs any other atom, and no other two types mix.
    fn merge(&mut self, py: Python<'_>, atom: DataType) -> Result<(), Failure> {
        match self {
            Self::Atom(known) if *known == atom || *known == DataType::String => {}
            Self::Atom(known) if *known == DataType::Null || atom == DataType::String => {
                *known = atom;
            }
            _ => return Err(self.conflict(py, class_name(&atom))),
        }
        Ok(())
    }

    fn observe_nested(
        &mut self,
        value: &Bound<'_, PyAny>,
        class: Class,
        depth: usize,
    ) -> Result<(), Failure> {
        let py = value.py();
        if matches!(self, Self::Opaque(_, seen) if value.get_type().is(&*seen)) {
            return Ok(());
        }
        if class == Class::Other
            && let Some(own) = opaque::type_of(value)?
        {
            return match self {
                Self::Atom(known) | Self::Opaque(known, _)
                    if [&DataType::Null, &own].contains(&&*known) =>
                {
                    *self = Self::Opaque(own, value.get_type().unbind());
                    Ok(())
                }
                _ => Err(self.conflict(py, class_name(&own))),
            };
        }
        if class == Class::Other && members(value)?.is_none() {
            return Err(Failure::Unsupported);
        }
        let blank = || match class {
            Class::List | Class::TypedArray => {
                Self::Array { element: Box::new(Self::UNKNOWN), contains_null: false }
            }
            Class::Dict => Self::Map(Box::new([Self::UNKNOWN; 2])),
            _ => Self::Struct(Members::default()),
        };
        let is_first = matches!(self, Self::Atom(DataType::Null));
        if is_first {
            *self = blank();
        }
        match (&mut *self, class) {
            (Self::Array { element, contains_null }, Class::List) => {
                *contains_null = true;
                value.try_iter()?.try_for_each(|item| element.observe(&item?, depth))
            }
            (Self::Array { element, contains_null }, Class::TypedArray) => {
                *contains_null = !is_first;
                element.merge(py, typed_array_element(value)?.ok_or(Failure::Unsupported)?)
            }
            (Self::Map(pair), Class::Dict) => {
                let entries = value.cast::<PyDict>().map_err(PyErr::from)?;
                entries.iter().try_for_each(|(key, value)| {
                    pair[0].observe(&key, depth)?;
                    pair[1].observe(&value, depth)
                })
            }
            (Self::Struct(members), Class::Tuple | Class::Other) => members.observe(value, depth),
            _ => Err(self.conflict(py, blank().class_name())),
        }
    }

    fn class_name(&self) -> &'static str {
        match self {
            Self::Atom(atom) | Self::Opaque(atom, _) => class_name(atom),
            Self::Array { .. } => "ArrayType",
            Self::Map(_) => "MapType",
            Self::Struct(_) => "StructType",
        }
    }

    fn conflict(&self, py: Python<'_>, other: &str) -> Failure {
        let types = [("data_type1", self.class_name().into()), ("data_type2", other.into())];
        python_error(py, "PySparkTypeError", "CANNOT_MERGE_TYPE", &types).into()
    }

    /// `None` if some part has only ever been null.
    fn finish(&self) -> Option<DataType> {
        Some(match self {
            Self::Atom(DataType::Null) => return None,
            Self::Atom(atom) | Self::Opaque(atom, _) => atom.clone(),
            Self::Array { element, contains_null } => {
                DataType::array(element.finish()?, *contains_null)
            }
            Self::Map(pair) => DataType::map(pair[0].finish()?, pair[1].finish()?, true),
            Self::Struct(members) => DataType::Struct(members.finish()?),
        })
    }
}

impl Members {
    fn observe(&mut self, row: &Bound<'_, PyAny>, depth: usize) -> Result<(), Failure> {
        if let Ok(tuple) = row.cast::<PyTuple>() {
            return match field_names(row)? {
                Some(names) => self.observe_named(names.try_iter()?.zip(tuple), depth),
                None => self.observe_unnamed(tuple.iter(), depth),
            };
        }
        if let Ok(list) = row.cast::<PyList>() {
            return self.observe_unnamed(list.iter(), depth);
        }
        let members = members(row)?.ok_or(Failure::Unsupported)?;
        let known = self.shapes.len();
        self.observe_named(members.iter().map(|(name, value)| (Ok(name), value)), depth)?;
        // The keys that a dict brings are added in alphabetical order.
        self.shapes[known..].sort_by(|left, right| left.0.cmp(&right.0));
        let added = self.shapes.iter().enumerate().skip(known);
        self.positions.extend(added.map(|(position, (name, _))| (name.clone(), position)));
        Ok(())
    }

    fn observe_named<'py>(
        &mut self,
        values: impl Iterator<Item = (PyResult<Bound<'py, PyAny>>, Bound<'py, PyAny>)>,
        depth: usize,
    ) -> Result<(), Failure> {
        // A Row may repeat a name, as after a join.
        let is_first = self.shapes.is_empty();
        for (guess, (name, value)) in values.enumerate() {
            let name = name?;
            let name: &str = name.extract()?;
            let position = match self.shapes.get(guess) {
                Some((known, _)) if **known == *name => guess,
                _ if is_first => self.add(name),
                _ => self.positions.get(name).copied().unwrap_or_else(|| self.add(name)),
            };
            self.observe_member(position, &value, depth)?;
        }
        Ok(())
    }

    fn observe_unnamed<'py>(
        &mut self,
        values: impl Iterator<Item = Bound<'py, PyAny>>,
        depth: usize,
    ) -> Result<(), Failure> {
        for (position, value) in values.enumerate() {
            if position == self.shapes.len() {
                self.add(&format!("_{}", position + 1));
            }
            self.observe_member(position, &value, depth)?;
        }
        Ok(())
    }

    fn observe_member(
        &mut self,
        position: usize,
        value: &Bound<'_, PyAny>,
        depth: usize,
    ) -> PyResult<()> {
        let (name, shape) = &mut self.shapes[position];
        shape.observe(value, depth).map_err(|failure| match failure {
            Failure::Python(error) => error,
            Failure::Unsupported => {
                let field = [("field_name", name.to_string())];
                python_error(value.py(), "PySparkTypeError", "CANNOT_INFER_TYPE_FOR_FIELD", &field)
            }
        })
    }

    fn add(&mut self, name: &str) -> usize {
        let name: Arc<str> = name.into();
        self.positions.insert(name.clone(), self.shapes.len());
        self.shapes.push((name, Shape::UNKNOWN));
        self.shapes.len() - 1
    }

    fn finish(&self) -> Option<Fields> {
        let shapes = self.shapes.iter();
        shapes.map(|(name, shape)| Some(Field::new(name.clone(), shape.finish()?, true))).collect()
    }
}

/// The names of a Row or of a named tuple.
fn field_names<'py>(row: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyAny>>> {
    if row.is_exact_instance_of::<PyTuple>() {
        return Ok(None);
    }
    match row.getattr_opt(intern!(row.py(), "__fields__"))? {
        Some(names) => Ok(Some(names)),
        None => row.getattr_opt(intern!(row.py(), "_fields")),
    }
}

/// The narrowest type that holds the items of an `array.array`.
fn typed_array_element(array: &Bound<'_, PyAny>) -> PyResult<Option<DataType>> {
    let code: char = array.getattr("typecode")?.extract()?;
    let bytes: usize = array.getattr("itemsize")?.extract()?;
    let signed_bytes = if code.is_ascii_uppercase() { bytes * 2 } else { bytes };
    Ok(match (code, signed_bytes) {
        ('f', _) => Some(DataType::Float),
        ('d', _) => Some(DataType::Double),
        ('u' | 'w', _) => Some(DataType::String),
        (_, 1) => Some(DataType::Byte),
        (_, 2) => Some(DataType::Short),
        (_, 4) => Some(DataType::Integer),
        (_, 8) => Some(DataType::Long),
        _ => None,
    })
}
