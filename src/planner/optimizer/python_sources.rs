//! Offers filters to each Python data source, and asks it for its partitions.
//!
//! ```text
//! Filter ((a = 1) AND (a + b > 2))        Filter (isnotnull(a) AND (a + b > 2))
//! +- ReadPython numbers [a, b]      =>    +- MapPython numbers [a, b]
//!                                            +- Scan [partition]
//! ```
//!
//! As in Spark, a filter that no null passes is offered together with a test for that.

use std::sync::Arc;

use firesteel_plan::logical::{LogicalPlan, Operator, PlanRef};
use firesteel_plan::python::{MapUnit, PythonOperator};
use firesteel_plan::python_tables::{SourceFilter, python_planner};
use firesteel_plan::unresolved::Name;
use firesteel_plan::{Attribute, Expr, MemorySource, Source};
use firesteel_types::{DataType, Field, Fields, Result, Settings, Value};
use firesteel_vector::arrow::{Layout, arrow_schema, to_record_batch};
use firesteel_vector::{Batch, Builder};

use super::expressions::{predicate, references};
use super::operators::{filter, map_inputs};

const FILTER_PUSHDOWN: &str = "spark.sql.python.filterPushdown.enabled";

pub fn rewrite(plan: &PlanRef, settings: &Settings) -> Result<PlanRef> {
    let (read, mut terms) = match (&plan.operator, plan.inputs.as_slice()) {
        (Operator::Filter(condition), [input]) => (input, condition.conjuncts()),
        _ => (plan, Vec::new()),
    };
    let Operator::Python(PythonOperator::Read(source)) = &read.operator else {
        return map_inputs(plan, |input| rewrite(input, settings));
    };
    let pushes = (settings.python_options.iter())
        .any(|(key, value)| key == FILTER_PUSHDOWN && value.trim().eq_ignore_ascii_case("true"));
    if pushes {
        terms = with_null_tests(terms, &read.output);
    }
    // What follows a random term must not change the rows that it sees.
    let movable = terms.iter().take_while(|term| pushes && term.is_deterministic()).enumerate();
    let offers: Vec<_> = movable
        .filter_map(|(position, term)| Some((position, translate(term, &read.output)?.0)))
        .collect();
    let filters: Vec<_> = offers.iter().map(|(_, filter)| filter).collect();
    let planned = python_planner()?.plan_read(source, pushes.then_some(&filters))?;
    for ((position, _), _) in offers.iter().zip(planned.applied).rev().filter(|offer| offer.1) {
        terms.remove(*position);
    }
    let partitions = one_row_each(&planned.partitions)?;
    let map = PythonOperator::Map {
        function: planned.function,
        arguments: references(&partitions.output),
        fields: partitions.schema(),
        unit: MapUnit::Partition,
    };
    let rows = LogicalPlan::new(Operator::Python(map), vec![partitions], read.output.clone());
    Ok(filter(rows, terms))
}

fn one_row_each(partitions: &[Vec<u8>]) -> Result<PlanRef> {
    let schema: Fields = Arc::new([Field::new("partition", DataType::Binary, false)]);
    let mut column = Builder::new(&DataType::Binary);
    partitions.iter().try_for_each(|pickled| column.push_bytes(pickled))?;
    let batch = Batch::new(vec![column.finish().into()], partitions.len());
    let batches = vec![to_record_batch(&batch, &Arc::new(arrow_schema(&schema, Layout::Views)))?];
    let source = MemorySource { schema, batches, partitions: partitions.len(), local: true };
    Ok(LogicalPlan::scan(Arc::new(Source::Memory(source))))
}

fn with_null_tests(terms: Vec<Expr>, columns: &[Attribute]) -> Vec<Expr> {
    let mut tests = Vec::new();
    for term in terms.iter().take_while(|term| term.is_deterministic()) {
        let Some((filter, subject)) = translate(term, columns) else { continue };
        let test = predicate("isnotnull", [subject.clone()]);
        let is_implied = !matches!(filter.kind, "EqualNullSafe" | "In" | "IsNull" | "IsNotNull");
        if is_implied && subject.nullable && !terms.contains(&test) && !tests.contains(&test) {
            tests.push(test);
        }
    }
    [tests, terms].concat()
}

/// `term` as a filter, with the expression that it tests.
fn translate<'a>(term: &'a Expr, columns: &[Attribute]) -> Option<(SourceFilter, &'a Expr)> {
    let (test, negated) = match term.as_call() {
        Some(("not", [test])) => (test, true),
        _ => (term, false),
    };
    if let Some(path) = path_of(test, columns) {
        let values = vec![(Value::Boolean(true), DataType::Boolean)];
        return Some((SourceFilter { kind: "EqualTo", path, values, negated }, test));
    }
    let (function, [subject, operands @ ..]) = test.as_call()? else { return None };
    let constant =
        |operand: &Expr| Some((operand.as_literal()?.clone(), operand.data_type.clone()));
    let mut values = operands.iter().map(constant).collect::<Option<Vec<_>>>()?;
    let is_text = subject.data_type == DataType::String;
    let kind = match function {
        "=" => "EqualTo",
        "<=>" => "EqualNullSafe",
        ">" => "GreaterThan",
        ">=" => "GreaterThanOrEqual",
        "<" => "LessThan",
        "<=" => "LessThanOrEqual",
        "in" => "In",
        "isnull" => "IsNull",
        "isnotnull" => "IsNotNull",
        "startswith" if is_text => "StringStartsWith",
        "endswith" if is_text => "StringEndsWith",
        "contains" if is_text => "StringContains",
        "like" => {
            let (kind, text) = plain_pattern(&values)?;
            values = vec![(Value::string(text), DataType::String)];
            kind
        }
        _ => return None,
    };
    let is_plain = |(_, data_type): &(Value, DataType)| {
        use DataType::{CalendarInterval, YearMonthInterval};
        !data_type.is_nested()
            && !data_type.is_opaque()
            && !matches!(data_type, CalendarInterval | YearMonthInterval(..))
    };
    let path = path_of(subject, columns).filter(|_| values.iter().all(is_plain))?;
    Some((SourceFilter { kind, path, values, negated }, subject))
}

/// The filter for a LIKE whose only wildcards are a `%` at either end, and its text.
fn plain_pattern(operands: &[(Value, DataType)]) -> Option<(&'static str, &str)> {
    let [(pattern, _), escape @ ..] = operands else { return None };
    let escape = escape.first().map_or(Some("\\"), |(escape, _)| escape.as_str())?;
    let pattern = pattern.as_str().filter(|pattern| !pattern.contains(escape))?;
    let text = pattern.trim_matches('%');
    let kind = match (pattern.starts_with('%'), pattern.ends_with('%')) {
        (true, true) => "StringContains",
        (true, false) => "StringEndsWith",
        (false, true) => "StringStartsWith",
        (false, false) => "EqualTo",
    };
    (!text.is_empty() && !text.contains(['%', '_'])).then_some((kind, text))
}

/// The names that lead to a column or to a field of a struct in one.
fn path_of(mut expr: &Expr, columns: &[Attribute]) -> Option<Vec<Name>> {
    let mut path = Vec::new();
    while let Some(("get_struct_field", [base, position])) = expr.as_call() {
        let DataType::Struct(fields) = &base.data_type else { return None };
        let position = usize::try_from(position.as_literal()?.as_integer()?).ok()?;
        path.push(fields.get(position)?.name.clone());
        expr = base;
    }
    let id = expr.as_column()?;
    path.push(columns.iter().find(|column| column.id == id)?.name().clone());
    path.reverse();
    Some(path)
}
