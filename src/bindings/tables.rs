//! What `DataFrameWriter` and `DataFrameWriterV2` hand over to write a table.

use firesteel_plan::tables::{Bucketing, ColumnMatching, Insertion, Properties, TableDefinition};
use firesteel_plan::unresolved::Name;
use firesteel_sql::parse_table_name;
use pyo3::prelude::*;

use crate::expression::PyExpression;
use crate::frame::PyFrame;
use crate::watch::engine_job;

/// A writer's settings, as the attributes of a Python object.
#[derive(FromPyObject)]
struct Layout {
    partitioning: Vec<PyExpression>,
    buckets: Option<(i64, Vec<String>)>,
    sort_by: Vec<String>,
    cluster_by: Vec<String>,
    properties: Properties,
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(save_as_table, module)?)?;
    module.add_function(wrap_pyfunction!(insert_into, module)?)
}

fn names(names: Vec<String>) -> Vec<Name> {
    names.into_iter().map(Name::from).collect()
}

#[pyfunction]
fn save_as_table(
    frame: &Bound<'_, PyFrame>,
    name: &str,
    provider: Option<String>,
    options: Properties,
    layout: Layout,
    mode: &str,
    must_exist: bool,
) -> PyResult<()> {
    let Layout { partitioning, buckets, sort_by, cluster_by, properties } = layout;
    let (rows, partitioning) = (&frame.get().0, PyExpression::values(&partitioning)?);
    engine_job(frame.py(), rows.session().id, || {
        let definition = TableDefinition {
            name: parse_table_name(name)?,
            provider,
            options,
            partitioning,
            buckets: buckets.map(|(count, columns)| Bucketing {
                count,
                columns: names(columns),
                sort_columns: names(sort_by),
            }),
            clustering: cluster_by
                .iter()
                .map(|it| parse_table_name(it))
                .collect::<Result<_, _>>()?,
            properties,
            ..TableDefinition::default()
        };
        rows.save_as_table(definition, mode, must_exist)
    })
}

/// With a `condition`, an overwrite replaces only the rows that meet it.
#[pyfunction]
fn insert_into(
    frame: &Bound<'_, PyFrame>,
    name: &str,
    options: Properties,
    by_name: bool,
    overwrite: bool,
    condition: Option<PyExpression>,
) -> PyResult<()> {
    let columns = if by_name { ColumnMatching::Name } else { ColumnMatching::Position };
    let (rows, condition) = (&frame.get().0, condition.map(|it| it.value()).transpose()?);
    engine_job(frame.py(), rows.session().id, || {
        let table = parse_table_name(name)?;
        let insertion = Insertion { table, overwrite, columns, options, ..Insertion::default() };
        match condition {
            Some(condition) => rows.overwrite_where(insertion, condition),
            None => rows.insert_into(insertion),
        }
    })
}
