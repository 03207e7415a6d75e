//! What a Python `DataFrame` holds. Each transformation is one unresolved node over its plan.

use std::sync::Arc;

use firesteel_plan::Options;
use firesteel_plan::unresolved::{
    Expression, Grouping, JoinCriteria, Name, Relation, Sampling, SetOperator, Syntax,
};
use firesteel_session::{Destination, Frame, Layout, explain_mode, join_kind, partition_count};
use firesteel_types::{DataType, Fields, Settings, Value};
use firesteel_vector::Batch;
use pyo3::prelude::*;

use crate::errors::{engine, engine_detached, guard};
use crate::expression::PyExpression;
use crate::interchange::type_to_python;
use crate::session::scope;

#[pyclass(name = "Frame", module = "firesteel._native", frozen)]
pub struct PyFrame(pub Frame);

#[derive(FromPyObject)]
enum JoinOn {
    Condition(PyExpression),
    Columns(Vec<String>),
}

fn names(names: Vec<String>) -> Vec<Name> {
    names.into_iter().map(Name::from).collect()
}

pub fn named(pairs: Vec<(String, PyExpression)>) -> PyResult<Vec<(Name, Expression)>> {
    pairs.into_iter().map(|(name, expression)| Ok((name.into(), expression.value()?))).collect()
}

impl PyFrame {
    /// Runs the query.
    pub fn batches(&self, py: Python<'_>) -> PyResult<(Fields, Vec<Batch>)> {
        Ok((self.0.schema(), engine_detached(py, |interrupted| self.0.collect(interrupted))?))
    }

    pub fn settings(&self) -> Arc<Settings> {
        self.0.session().settings()
    }

    fn then(&self, node: impl FnOnce(Box<Relation>) -> Relation) -> PyResult<Self> {
        engine(|| self.0.then(node)).map(Self)
    }

    fn set_operation(&self, other: &Self, operator: SetOperator, all: bool) -> PyResult<Self> {
        self.then(|left| Relation::SetOperation { left, right: other.0.input(), operator, all })
    }
}

#[pymethods]
impl PyFrame {
    fn names(&self) -> Vec<&str> {
        self.0.output().iter().map(|column| &**column.name()).collect()
    }

    fn type_names(&self) -> Vec<(&str, String)> {
        let columns = self.0.output().iter();
        columns.map(|column| (&**column.name(), column.data_type().to_string())).collect()
    }

    fn schema<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        guard(|| type_to_python(py, &DataType::Struct(self.0.schema())))
    }

    fn column(&self, name: &str) -> PyResult<PyExpression> {
        engine(|| self.0.column(name)).map(Into::into)
    }

    fn input_files(&self) -> Vec<String> {
        self.0.input_files()
    }

    fn contains(&self, value: &PyExpression) -> PyResult<PyExpression> {
        let value = value.value()?;
        let values = match &*value.syntax {
            Syntax::Call { name, arguments, .. } if &**name == "struct" => arguments.clone(),
            _ => vec![value],
        };
        Ok(Syntax::InSubquery { values, query: *self.0.input() }.into())
    }

    fn subquery(&self, exists: bool) -> PyExpression {
        let query = *self.0.input();
        if exists { Syntax::Exists(query) } else { Syntax::ScalarSubquery(query) }.into()
    }

    fn select(&self, items: Vec<PyExpression>) -> PyResult<Self> {
        let items = PyExpression::values(&items)?;
        self.then(|input| Relation::Project { input, items })
    }

    fn filter(&self, condition: &PyExpression) -> PyResult<Self> {
        let condition = condition.value()?;
        self.then(|input| Relation::Filter { input, condition })
    }

    fn with_columns(&self, columns: Vec<(String, PyExpression)>) -> PyResult<Self> {
        let columns = named(columns)?;
        self.then(|input| Relation::WithColumns { input, columns })
    }

    fn rename(&self, renames: Vec<(String, String)>) -> PyResult<Self> {
        let renames = renames.into_iter().map(|(old, new)| (old.into(), new.into())).collect();
        self.then(|input| Relation::RenameColumns { input, renames })
    }

    fn drop(&self, names: Vec<String>, columns: Vec<PyExpression>) -> PyResult<Self> {
        let (names, columns) = (self::names(names), PyExpression::values(&columns)?);
        self.then(|input| Relation::DropColumns { input, names, columns })
    }

    fn alias(&self, name: Option<&str>, columns: Vec<String>) -> PyResult<Self> {
        let (name, columns) = (name.map(Name::from), names(columns));
        self.then(|input| Relation::Alias { input, name, columns })
    }

    fn join(&self, other: &Self, how: &str, on: JoinOn) -> PyResult<Self> {
        let kind = engine(|| join_kind(how))?;
        let criteria = match on {
            JoinOn::Condition(condition) => JoinCriteria::On(condition.value()?),
            JoinOn::Columns(columns) if columns.is_empty() => JoinCriteria::None,
            JoinOn::Columns(columns) => JoinCriteria::Using(names(columns)),
        };
        self.then(|left| Relation::Join { left, right: other.0.input(), kind, criteria })
    }

    /// The result has the keys, then `items`.
    fn aggregate(&self, keys: Vec<PyExpression>, items: Vec<PyExpression>) -> PyResult<Self> {
        let keys = PyExpression::values(&keys)?;
        let items = [keys.clone(), PyExpression::values(&items)?].concat();
        let grouping = Grouping::Keys(keys);
        self.then(|input| Relation::Aggregate { input, grouping, items, having: None })
    }

    fn numeric_columns(&self, names: Vec<String>) -> PyResult<Vec<PyExpression>> {
        Ok(engine(|| self.0.numeric_columns(&names))?.into_iter().map(Into::into).collect())
    }

    fn sort(&self, keys: Vec<PyExpression>, is_global: bool) -> PyResult<Self> {
        let keys = keys.into_iter().map(PyExpression::sort_item).collect();
        self.then(|input| Relation::Sort { input, keys, global: is_global })
    }

    fn limit(&self, offset: Option<i64>, count: Option<i64>) -> PyResult<Self> {
        let literal = |rows: i64| {
            let data_type = i32::try_from(rows).map_or(DataType::Long, |_| DataType::Integer);
            Expression::literal(Value::Integer(rows), data_type)
        };
        let (offset, count) = (offset.map(literal), count.map(literal));
        self.then(|input| Relation::Limit { input, offset, count })
    }

    fn distinct(&self, columns: Option<Vec<String>>) -> PyResult<Self> {
        self.then(|input| Relation::Distinct { input, columns: columns.map(names) })
    }

    fn union(&self, other: &Self) -> PyResult<Self> {
        self.set_operation(other, SetOperator::Union, true)
    }

    fn intersect(&self, other: &Self, all: bool) -> PyResult<Self> {
        self.set_operation(other, SetOperator::Intersect, all)
    }

    fn subtract(&self, other: &Self, all: bool) -> PyResult<Self> {
        self.set_operation(other, SetOperator::Except, all)
    }

    fn union_by_name(&self, other: &Self, allow_missing: bool) -> PyResult<Self> {
        self.then(|left| Relation::UnionByName { left, right: other.0.input(), allow_missing })
    }

    fn repartition(&self, partitions: Option<i64>, keys: Vec<PyExpression>) -> PyResult<Self> {
        let partitions = engine(|| partitions.map(partition_count).transpose())?;
        let keys = PyExpression::values(&keys)?;
        self.then(|input| Relation::Repartition { input, partitions, keys })
    }

    fn coalesce(&self, partitions: i64) -> PyResult<Self> {
        let partitions = engine(|| partition_count(partitions))?;
        self.then(|input| Relation::Coalesce { input, partitions })
    }

    fn sorted_within_partitions(&self) -> PyResult<Self> {
        engine(|| self.0.sorted_within_partitions()).map(Self)
    }

    fn sample(&self, lower: f64, upper: f64, replace: bool, seed: i64) -> PyResult<Self> {
        let method = match replace {
            true => Sampling::Poisson { mean: upper - lower },
            false => Sampling::Bernoulli { lower, upper },
        };
        self.then(|input| Relation::Sample { input, method, seed: Some(seed) })
    }

    fn summary(&self, statistics: Vec<String>, columns: Vec<String>) -> PyResult<Self> {
        let (statistics, columns) = (names(statistics), names(columns));
        self.then(|input| Relation::Summary { input, statistics, columns })
    }

    fn drop_missing(&self, least: i64, subset: Option<Vec<String>>) -> PyResult<Self> {
        engine(|| self.0.drop_missing(least, subset.as_deref())).map(Self)
    }

    fn fill_missing(&self, value: &PyExpression, subset: Option<Vec<String>>) -> PyResult<Self> {
        let value = value.value()?;
        engine(|| self.0.fill_missing(&value, subset.as_deref())).map(Self)
    }

    fn fill_columns(&self, values: Vec<(String, PyExpression)>) -> PyResult<Self> {
        let values = named(values)?;
        engine(|| self.0.fill_columns(&values)).map(Self)
    }

    fn replace(
        &self,
        pairs: Vec<(PyExpression, PyExpression)>,
        subset: Option<Vec<String>>,
    ) -> PyResult<Self> {
        let pairs = pairs.iter().map(|(old, new)| Ok((old.value()?, new.value()?)));
        let pairs = pairs.collect::<PyResult<Vec<_>>>()?;
        engine(|| self.0.replace(&pairs, subset.as_deref())).map(Self)
    }

    fn create_view(&self, name: &str, is_global: bool, replace: bool) -> PyResult<()> {
        engine(|| self.0.create_view(scope(is_global), name, replace))
    }

    fn count(&self, py: Python<'_>) -> PyResult<i64> {
        engine_detached(py, |interrupted| self.0.count(interrupted))
    }

    fn show(&self, py: Python<'_>, rows: i64, truncate: i64, vertical: bool) -> PyResult<String> {
        let layout = if vertical { Layout::Vertical } else { Layout::Table };
        engine_detached(py, |interrupted| self.0.show(rows, truncate, layout, interrupted))
    }

    fn html(&self, py: Python<'_>, rows: i64, truncate: i64) -> PyResult<String> {
        engine_detached(py, |interrupted| self.0.show(rows, truncate, Layout::Html, interrupted))
    }

    fn explain(&self, py: Python<'_>, mode: &str) -> PyResult<String> {
        engine_detached(py, |_| self.0.explain(explain_mode(mode)?))
    }

    fn write(
        &self,
        py: Python<'_>,
        format: Option<String>,
        path: Option<String>,
        mode: String,
        partition_by: Vec<String>,
        options: Options,
    ) -> PyResult<()> {
        let destination = Destination { format, path, mode, partition_by, options };
        engine_detached(py, |interrupted| self.0.write(destination, interrupted))
    }
}
