//! What a Python `Column` holds: an unresolved expression.

use firesteel_plan::SortOrder;
use firesteel_plan::unresolved::{Expression, SortItem, Syntax};
use firesteel_plan::window::{Bound as Limit, Over, Specification, WrittenFrame};
use firesteel_session::{illegal_argument, too_complex};
use firesteel_sql::{parse_column_name, parse_data_type, parse_expression};
use firesteel_types::{DataType, Error, Value, quote_if_needed};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::errors::{engine, guard, to_python};
use crate::interchange::{literal_from_python, type_from_python};
use crate::notation::notation;

/// A loop that uses a column twice in each turn doubles it each time.
const MOST_PARTS: usize = 2_000_000;

#[pyclass(name = "Expression", module = "firesteel._native", frozen, from_py_object)]
#[derive(Clone)]
pub struct PyExpression {
    expression: Expression,
    /// Set by `asc` and `desc`, after which the expression serves only as a sort key.
    order: Option<SortOrder>,
    /// Its parts, with each that it uses twice counted twice.
    size: usize,
}

impl<T: Into<Expression>> From<T> for PyExpression {
    fn from(expression: T) -> Self {
        Self { expression: expression.into(), order: None, size: 1 }
    }
}

impl PyExpression {
    fn made_of<'a>(syntax: Syntax, parts: impl IntoIterator<Item = &'a Self>) -> PyResult<Self> {
        let size = parts.into_iter().fold(1, |size, part| size + part.size);
        if size > MOST_PARTS {
            return Err(to_python(too_complex(format!(
                "A Column may have {MOST_PARTS} parts. Give one that it repeats a name with \
                 `withColumn`, or join a long list of values."
            ))));
        }
        Ok(Self { size, ..syntax.into() })
    }

    /// The expression, for use anywhere but as a sort key.
    pub fn value(&self) -> PyResult<Expression> {
        match self.order {
            None => Ok(self.expression.clone()),
            Some(_) => Err(to_python(Error::not_implemented(format!(
                "Using the sort key {} as a value",
                self.__str__()?
            )))),
        }
    }

    pub fn values(expressions: &[Self]) -> PyResult<Vec<Expression>> {
        expressions.iter().map(Self::value).collect()
    }

    pub fn sort_item(self) -> SortItem {
        let expression = match *self.expression.syntax {
            // Spark reads `sort(lit(2))` as `ORDER BY 2`.
            Syntax::Literal(Value::Integer(position), DataType::Integer) => {
                Syntax::Ordinal(position).into()
            }
            _ => self.expression,
        };
        SortItem { expression, order: self.order.unwrap_or(SortOrder::ASCENDING) }
    }

    /// The branches of a CASE that `method` may still add to.
    fn open_branches(&self, method: &str) -> PyResult<Vec<(Expression, Expression)>> {
        let problem = match &*self.value()?.syntax {
            Syntax::Case { branches, otherwise: None } => return Ok(branches.clone()),
            Syntax::Case { .. } => "cannot follow otherwise()",
            _ => "can only follow when()",
        };
        Err(to_python(illegal_argument(format!("{method}() {problem}."))))
    }
}

#[pymethods]
impl PyExpression {
    #[staticmethod]
    fn column(name: &str) -> PyResult<Self> {
        engine(|| parse_column_name(name)).map(Self::from)
    }

    #[staticmethod]
    fn literal(value: &Bound<'_, PyAny>) -> PyResult<Self> {
        let (value, data_type) = guard(|| literal_from_python(value))?;
        Ok(Syntax::Literal(value, data_type).into())
    }

    #[staticmethod]
    fn parse(text: &str) -> PyResult<Self> {
        engine(|| parse_expression(text)).map(Self::from)
    }

    #[staticmethod]
    #[pyo3(signature = (name, arguments, distinct = false))]
    fn call(name: &str, arguments: Vec<Self>, distinct: bool) -> PyResult<Self> {
        let (parts, arguments) = (&arguments, Self::values(&arguments)?);
        Self::made_of(Syntax::Call { name: name.into(), arguments, distinct, filter: None }, parts)
    }

    #[staticmethod]
    fn case(condition: &Self, value: &Self) -> PyResult<Self> {
        let branches = vec![(condition.value()?, value.value()?)];
        Self::made_of(Syntax::Case { branches, otherwise: None }, [condition, value])
    }

    fn when(&self, condition: &Self, value: &Self) -> PyResult<Self> {
        let mut branches = self.open_branches("when")?;
        branches.push((condition.value()?, value.value()?));
        Self::made_of(Syntax::Case { branches, otherwise: None }, [self, condition, value])
    }

    fn otherwise(&self, value: &Self) -> PyResult<Self> {
        let branches = self.open_branches("otherwise")?;
        Self::made_of(Syntax::Case { branches, otherwise: Some(value.value()?) }, [self, value])
    }

    fn both(&self, other: &Self) -> PyResult<Self> {
        Self::made_of(Syntax::And(self.value()?, other.value()?), [self, other])
    }

    fn either(&self, other: &Self) -> PyResult<Self> {
        Self::made_of(Syntax::Or(self.value()?, other.value()?), [self, other])
    }

    fn cast(&self, target: &Bound<'_, PyAny>, try_cast: bool) -> PyResult<Self> {
        let target = guard(|| match target.cast::<PyString>() {
            Ok(text) => parse_data_type(text.to_str()?).map_err(to_python),
            Err(_) => type_from_python(target),
        })?;
        Self::made_of(Syntax::Cast { input: self.value()?, target, try_cast }, [self])
    }

    fn extract(&self, key: &Self) -> PyResult<Self> {
        Self::made_of(Syntax::Extract { base: self.value()?, key: key.value()? }, [self, key])
    }

    fn alias(&self, name: &str, metadata: Option<&str>) -> PyResult<Self> {
        let (name, metadata) = (name.into(), metadata.map(Into::into));
        Self::made_of(Syntax::Alias { input: self.value()?, name, metadata }, [self])
    }

    /// This as the body of a lambda.
    fn function_of(&self, parameters: Vec<String>) -> PyResult<Self> {
        let parameters = parameters.into_iter().map(Into::into).collect();
        Self::made_of(Syntax::Lambda { parameters, body: self.value()? }, [self])
    }

    fn aliases(&self, names: Vec<String>) -> PyResult<Self> {
        let names = names.into_iter().map(Into::into).collect();
        Ok(Syntax::Aliases { input: self.value()?, names }.into())
    }

    fn outer(&self) -> PyResult<Self> {
        Ok(Syntax::Outer(self.value()?).into())
    }

    /// This as the argument `name => value`.
    fn named(&self, name: &str) -> PyResult<Self> {
        Ok(Syntax::Named { name: name.into(), value: self.value()? }.into())
    }

    /// `frame` says whether it is a RANGE, and gives the offsets, which are `None` if unbounded.
    fn over(
        &self,
        partition: Vec<Self>,
        order: Vec<Self>,
        frame: Option<(bool, Option<i64>, Option<i64>)>,
    ) -> PyResult<Self> {
        let bound = |offset: Option<i64>, unbounded| match offset {
            None => unbounded,
            Some(0) => Limit::CurrentRow,
            Some(rows) => {
                let fits = i32::try_from(rows).is_ok();
                let data_type = if fits { DataType::Integer } else { DataType::Long };
                Limit::Following(Expression::literal(Value::Integer(rows), data_type))
            }
        };
        let frame = frame.map(|(range, start, end)| {
            let (before, after) = (Limit::UnboundedPreceding, Limit::UnboundedFollowing);
            WrittenFrame { range, bounds: [bound(start, before), bound(end, after)] }
        });
        let item = |Self { expression, order, .. }| SortItem {
            expression,
            order: order.unwrap_or(SortOrder::ASCENDING),
        };
        let (partition, order) = (Self::values(&partition)?, order.into_iter().map(item).collect());
        let window = Over::Inline(Specification { partition, order, frame }.into());
        Self::made_of(Syntax::Over { function: self.value()?, window }, [self])
    }

    fn ordered(&self, descending: bool, nulls_first: bool) -> Self {
        Self { order: Some(SortOrder { descending, nulls_first }), ..self.clone() }
    }

    /// The name as SQL text, if this is a plain reference to a column.
    fn quoted_name(&self) -> PyResult<Option<String>> {
        let value = self.value()?;
        let parts = match &*value.syntax {
            Syntax::Name(parts) => parts.as_slice(),
            Syntax::Attribute { attribute, .. } => std::slice::from_ref(attribute.name()),
            _ => return Ok(None),
        };
        Ok(Some(parts.iter().map(|part| quote_if_needed(part)).collect::<Vec<_>>().join(".")))
    }

    fn __str__(&self) -> PyResult<String> {
        let text = guard(|| Ok(notation(&self.expression)))?;
        let Some(order) = self.order else { return Ok(text) };
        let direction = if order.descending { "DESC" } else { "ASC" };
        Ok(format!("{text} {direction} NULLS {}", if order.nulls_first { "FIRST" } else { "LAST" }))
    }

    /// An expression never changes, so a copy is the same one.
    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Self {
        self.clone()
    }
}
