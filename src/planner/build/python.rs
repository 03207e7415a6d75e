//! Builds the plans that map partitions or groups through a Python function.
//!
//! A group is an aggregation's row, so the engine's own operators do the grouping:
//!
//! ```text
//! MapPython f [k, rows]
//! +- Sort [k] within partitions
//!    +- Aggregate [collect_list(struct(a, b)) AS rows] by [k]
//! ```

use firesteel_plan::logical::{LogicalPlan, Operator, PlanRef};
use firesteel_plan::python::{MapUnit, PythonFunction, PythonOperator};
use firesteel_plan::{Attribute, Expr, SortKey, SortOrder};
use firesteel_types::{DataType, Error, Field, Result, Semantics, Value};

use crate::optimizer::expressions::{aggregate_call, attribute_for, null, references};
use crate::optimizer::operators::{aggregate, passed_on, project, twin};

/// One input of a grouped map.
pub struct Grouped {
    pub plan: PlanRef,
    /// As many on each input.
    pub keys: Vec<Expr>,
    /// The columns of `plan` that the function gets.
    pub columns: Vec<Attribute>,
}

/// `function` gets the `columns` of each partition of `input`, and gives rows of `output`.
pub fn map_partitions(
    input: PlanRef,
    columns: &[Attribute],
    function: PythonFunction,
    output: &[Field],
) -> PlanRef {
    map(input, columns, function, MapUnit::Partition, output)
}

/// `function` is called with the `arguments` of each row of `input`, and yields rows of `output`.
pub fn map_calls(
    input: PlanRef,
    arguments: Vec<Expr>,
    function: PythonFunction,
    output: &[Field],
) -> PlanRef {
    let columns =
        arguments.iter().enumerate().map(|(at, own)| attribute_for(&format!("_{at}"), own));
    let columns: Vec<_> = columns.collect();
    let rows = project(input, arguments, columns.clone());
    map(rows, &columns, function, MapUnit::Call { passed: 0 }, output)
}

/// The table function's `calls` over `input`, repeating the columns that `choose` makes of those
/// that it repeats now. `None` for any other operator.
pub(crate) fn passing(
    calls: &LogicalPlan,
    input: PlanRef,
    choose: impl FnOnce(&[Attribute]) -> Vec<Attribute>,
) -> Option<PlanRef> {
    let Operator::Python(PythonOperator::Map {
        function,
        arguments,
        fields,
        unit: MapUnit::Call { passed },
    }) = &calls.operator
    else {
        return None;
    };
    let (yielded, before) = calls.output.split_at(calls.output.len() - passed);
    let (columns, own) = (choose(before), arguments.len() - passed);
    let added = columns.iter().map(|column| Field::clone(&column.field));
    let operator = PythonOperator::Map {
        function: function.clone(),
        arguments: [&arguments[..own], &references(&columns)].concat(),
        fields: fields[..own].iter().cloned().chain(added).collect(),
        unit: MapUnit::Call { passed: columns.len() },
    };
    Some(LogicalPlan::new(Operator::Python(operator), vec![input], [yielded, &columns].concat()))
}

/// `function` gets the groups of the `inputs`, matched by their keys, and gives rows of `output`.
pub fn map_groups(
    inputs: &[Grouped],
    function: PythonFunction,
    output: &[Field],
    semantics: &Semantics,
) -> Result<PlanRef> {
    let width = inputs.first().map_or(0, |input| input.keys.len());
    if inputs.iter().any(|input| input.keys.len() != width) {
        return Err(Error::internal("cogrouped inputs must have equally many keys"));
    }
    let key_type = |key| super::one_type("cogroup", inputs.iter().map(|i| &i.keys[key]), semantics);
    let key_types = (0..width).map(key_type).collect::<Result<Vec<_>>>()?;
    let rows = inputs.iter().map(|input| row_of(&input.columns, semantics));
    let rows = rows.collect::<Result<Vec<_>>>()?;

    // Each side has nulls in the place of the other's rows, and `collect_list` skips those.
    let mut sides = Vec::new();
    for (side, input) in inputs.iter().enumerate() {
        let keys = input.keys.iter().zip(&key_types);
        let keys = keys.map(|(key, common)| super::cast(key.clone(), common, semantics));
        let mut exprs = keys.collect::<Result<Vec<_>>>()?;
        // An aggregation without keys would give a group even for no rows.
        exprs.extend((width == 0).then(|| Expr::boolean(true)));
        exprs.extend(rows.iter().enumerate().map(|(owner, row)| match owner == side {
            true => row.clone(),
            false => null(&row.data_type),
        }));
        let columns = exprs.iter().map(|expr| attribute_for("group", expr).as_nullable());
        let columns: Vec<_> = columns.collect();
        sides.push(project(input.plan.clone(), exprs, columns));
    }
    let all = match sides.as_slice() {
        [] => return Err(Error::internal("a grouped map needs an input")),
        [only] => only.clone(),
        [first, ..] => {
            let columns: Vec<_> = first.output.iter().map(twin).collect();
            LogicalPlan::new(Operator::Union, sides, columns)
        }
    };
    let (keys, rows) = all.output.split_at(width.max(1));
    let lists = rows.iter().map(|rows| aggregate_call("collect_list", vec![Expr::column(rows)]));
    let groups = aggregate(all.clone(), passed_on(keys), lists.collect::<Result<Vec<_>>>()?);
    let sorted = in_order_of(keys, groups);
    let columns = sorted.output[usize::from(width == 0)..].to_vec();
    Ok(map(sorted, &columns, function, MapUnit::Group { inputs: inputs.len() }, output))
}

/// Each partition of `groups` sorted by its `keys`, as Spark has them for Python.
pub(crate) fn in_order_of(keys: &[Attribute], groups: PlanRef) -> PlanRef {
    let ascending = |expr| SortKey { expr, order: SortOrder::ASCENDING };
    let keys = references(keys).into_iter().map(ascending).collect();
    LogicalPlan::over(groups, Operator::Sort { keys, global: false })
}

fn row_of(columns: &[Attribute], semantics: &Semantics) -> Result<Expr> {
    let member = |column: &Attribute| {
        [Expr::literal(Value::string(column.name()), DataType::String), Expr::column(column)]
    };
    super::call("named_struct", columns.iter().flat_map(member).collect(), semantics)
}

fn map(
    input: PlanRef,
    columns: &[Attribute],
    function: PythonFunction,
    unit: MapUnit,
    output: &[Field],
) -> PlanRef {
    let fields = columns.iter().map(|column| Field::clone(&column.field)).collect();
    let operator = PythonOperator::Map { function, arguments: references(columns), fields, unit };
    let output: Vec<_> = output.iter().cloned().map(Attribute::fresh).collect();
    LogicalPlan::new(Operator::Python(operator), vec![input], output)
}
