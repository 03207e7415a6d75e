//! What a Python `DataFrame` holds. Each transformation is one unresolved node over its plan.

use std::sync::Arc;

use firesteel_plan::fingerprint::fingerprint;
use firesteel_plan::grouping_sets::GroupingSets;
use firesteel_plan::logical::Operator;
use firesteel_plan::python_tables::TableArgument;
use firesteel_plan::reshaping::{Pivot, Reshaping, Unpivot};
use firesteel_plan::unresolved::{
    Expression, Grouping, JoinCriteria, Name, Relation, Sampling, SetOperator, Syntax,
};
use firesteel_plan::{Options, Source};
use firesteel_session::{Destination, Frame, Layout, explain_mode, join_kind, partition_count};
use firesteel_types::{DataType, Fields, Settings, Value};
use firesteel_vector::Batch;
use pyo3::prelude::*;

use crate::errors::{engine, guard};
use crate::expression::PyExpression;
use crate::interchange::type_to_python;
use crate::observation::PyMetrics;
use crate::session::scope;
use crate::watch::{engine_detached, engine_job};

#[pyclass(name = "Frame", module = "firesteel._native", frozen)]
pub struct PyFrame(pub Frame);

#[derive(FromPyObject)]
enum JoinOn {
    Condition(PyExpression),
    Columns(Vec<String>),
}

#[derive(FromPyObject)]
enum Sets {
    /// `Rollup` or `Cube`
    Named(String),
    Listed(Vec<Vec<usize>>),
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
        Ok((self.0.schema(), engine_job(py, self.0.session().id, || self.0.collect())?))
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
    fn names(&self) -> PyResult<Vec<&str>> {
        Ok(engine(|| self.0.resolved())?.output().iter().map(|column| &**column.name()).collect())
    }

    fn type_names(&self, py: Python<'_>) -> PyResult<Vec<(&str, String)>> {
        // A user-defined type has its own way of spelling itself.
        let name = |of: &DataType| match of.contains(&|part| matches!(part, DataType::User(_))) {
            true => type_to_python(py, of)?.call_method0("simpleString")?.extract(),
            false => Ok(of.to_string()),
        };
        let columns = engine(|| self.0.resolved())?.output().iter();
        columns.map(|column| Ok((&**column.name(), name(column.data_type())?))).collect()
    }

    fn schema<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let schema = engine(|| self.0.resolved())?.schema();
        guard(|| type_to_python(py, &DataType::Struct(schema)))
    }

    fn column(&self, name: &str) -> PyResult<PyExpression> {
        engine(|| self.0.column(name)).map(Into::into)
    }

    fn metadata_column(&self, name: &str) -> PyResult<PyExpression> {
        engine(|| self.0.metadata_column(name)).map(Into::into)
    }

    fn input_files(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        engine_detached(py, || self.0.input_files())
    }

    fn contains(&self, value: &PyExpression) -> PyResult<PyExpression> {
        let value = value.value()?;
        let values = match &*value.syntax {
            Syntax::Call { name, arguments, .. } if &**name == "struct" => arguments.clone(),
            _ => vec![value],
        };
        Ok(Syntax::InSubquery { values, query: *self.0.input() }.into())
    }

    fn table_argument(
        &self,
        single: bool,
        keys: Vec<PyExpression>,
        order: Vec<PyExpression>,
    ) -> PyResult<PyExpression> {
        let arrangement = crate::python_tables::arrangement(single, keys, order)?;
        Ok(Syntax::Table(TableArgument { rows: *self.0.input(), arrangement }.into()).into())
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

    fn lateral_join(&self, other: &Self, how: &str, on: Option<PyExpression>) -> PyResult<Self> {
        let kind = engine(|| firesteel_session::lateral_join_kind(how))?;
        let condition = on.map(|condition| condition.value()).transpose()?;
        self.then(|left| Relation::LateralJoin { left, right: other.0.input(), kind, condition })
    }

    /// `words` are the kind, the mode and the direction.
    fn nearest_join(
        &self,
        other: &Self,
        words: [String; 3],
        ranking: PyExpression,
        results: i64,
    ) -> PyResult<Self> {
        let (words, ranking) = (words.each_ref().map(String::as_str), ranking.value()?);
        let (kind, nearest) = engine(|| firesteel_session::nearest_join(words, ranking, results))?;
        self.then(|left| Relation::NearestJoin { left, right: other.0.input(), kind, nearest })
    }

    fn zip(&self, other: &Self) -> PyResult<Self> {
        self.then(|left| Relation::Zip { left, right: other.0.input() })
    }

    fn observe(&self, items: Vec<PyExpression>) -> PyResult<(Self, PyMetrics)> {
        let items = PyExpression::values(&items)?;
        let (frame, metrics) = engine(|| self.0.observe(items))?;
        Ok((Self(frame), PyMetrics(metrics)))
    }

    /// The result has the keys, then `items`.
    fn aggregate(&self, keys: Vec<PyExpression>, items: Vec<PyExpression>) -> PyResult<Self> {
        let keys = PyExpression::values(&keys)?;
        let items = [keys.clone(), PyExpression::values(&items)?].concat();
        let grouping = Grouping::Keys(keys);
        self.then(|input| Relation::Aggregate { input, grouping, items, having: None })
    }

    /// As `aggregate`, for each of the `sets` of positions in `keys`. The result has the first
    /// `shown` keys.
    fn aggregate_sets(
        &self,
        keys: Vec<PyExpression>,
        shown: usize,
        sets: Sets,
        items: Vec<PyExpression>,
    ) -> PyResult<Self> {
        let keys = PyExpression::values(&keys)?;
        let items = keys.iter().take(shown).cloned().chain(PyExpression::values(&items)?).collect();
        let singles = (0..keys.len()).map(|position| vec![position]);
        let sets = engine(|| match sets {
            Sets::Named(name) if name == "Cube" => GroupingSets::cube(singles),
            Sets::Named(_) => GroupingSets::rollup(singles),
            Sets::Listed(sets) => Ok(GroupingSets(sets)),
        })?;
        let grouping = Grouping::Sets { keys, sets };
        self.then(|input| Relation::Aggregate { input, grouping, items, having: None })
    }

    fn pivot(
        &self,
        keys: Vec<PyExpression>,
        column: &PyExpression,
        values: Vec<PyExpression>,
        aggregates: Vec<PyExpression>,
    ) -> PyResult<Self> {
        let reshaping = Box::new(Reshaping::Pivot(Pivot {
            keys: Some(PyExpression::values(&keys)?),
            column: column.value()?,
            values: PyExpression::values(&values)?,
            aggregates: PyExpression::values(&aggregates)?,
        }));
        self.then(|input| Relation::Reshape { input, reshaping })
    }

    fn unpivot(
        &self,
        kept: Vec<PyExpression>,
        values: Option<Vec<PyExpression>>,
        name_column: &str,
        value_column: &str,
    ) -> PyResult<Self> {
        let values = values.as_deref().map(PyExpression::values).transpose()?;
        let reshaping = Box::new(Reshaping::Unpivot(Unpivot {
            kept: Some(PyExpression::values(&kept)?),
            groups: values.map(|values| values.into_iter().map(|own| (vec![own], None)).collect()),
            name_column: name_column.into(),
            value_columns: vec![value_column.into()],
            include_nulls: true,
        }));
        self.then(|input| Relation::Reshape { input, reshaping })
    }

    /// Runs the query, and gives each row as literals of the columns' types.
    fn literals(&self, py: Python<'_>) -> PyResult<Vec<Vec<PyExpression>>> {
        let (fields, batches) = self.batches(py)?;
        let literals = |batch: &Batch, row| {
            let cells = batch.columns.iter().zip(fields.iter().map(|field| &field.data_type));
            cells
                .map(|(own, to)| Expression::literal(own.value(row, to), to.clone()).into())
                .collect()
        };
        let rows = batches.iter().flat_map(|batch| (0..batch.rows).map(move |row| (batch, row)));
        Ok(rows.map(|(batch, row)| literals(batch, row)).collect())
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

    fn repartition_by_id(&self, partitions: i64, id: &PyExpression) -> PyResult<Self> {
        let (partitions, id) = (engine(|| partition_count(partitions))?, id.value()?);
        self.then(|input| Relation::RepartitionById { input, partitions, id })
    }

    fn fingerprint(&self) -> PyResult<u128> {
        engine(|| Ok(fingerprint(&self.0.resolved()?.analyzed().plan)))
    }

    fn is_local(&self) -> bool {
        match &self.0.analyzed().plan.operator {
            Operator::Scan { source, .. } => {
                matches!(&**source, Source::Memory(rows) if rows.local)
            }
            operator => matches!(operator, Operator::Values(_)),
        }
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
        engine_job(py, self.0.session().id, || self.0.count())
    }

    fn show(&self, py: Python<'_>, rows: i64, truncate: i64, vertical: bool) -> PyResult<String> {
        let layout = if vertical { Layout::Vertical } else { Layout::Table };
        engine_job(py, self.0.session().id, || self.0.show(rows, truncate, layout))
    }

    fn html(&self, py: Python<'_>, rows: i64, truncate: i64) -> PyResult<String> {
        engine_job(py, self.0.session().id, || self.0.show(rows, truncate, Layout::Html))
    }

    fn explain(&self, py: Python<'_>, mode: &str) -> PyResult<String> {
        engine_detached(py, || self.0.explain(explain_mode(mode)?))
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
        let destination =
            Destination { format, path, mode, partition_by, options, ..Default::default() };
        engine_job(py, self.0.session().id, || self.0.write(destination).map(drop))
    }
}
