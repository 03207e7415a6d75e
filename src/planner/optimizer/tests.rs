//! Compares the plans of the queries in `plans/*.txt` with those written under them.
//!
//! A case is a query on one line and then its physical plan. Cases are separated by blank lines,
//! and lines that start with `--` are comments.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use firesteel_plan::logical::{LogicalPlan, Operator, PlanRef};
use firesteel_plan::unresolved::{Analyzed, Expression, Name, Relation, Statement};
use firesteel_plan::{
    ColumnStatistics, DataFile, FileFormat, FileSource, Options, Source, Statistics,
    TableStatistics,
};
use firesteel_sql::{parse_expression, parse_schema, parse_statement};
use firesteel_types::{DataType, Result, Settings, Value};

use super::operators::visit;
use crate::analyzer::{Analyzer, Catalog};
use crate::{optimize, plan_physically};

/// Each table's name, schema and rows, and how many values each column has, counting from one.
const TABLES: &[(&str, &str, i64, &[i64])] = &[
    ("l", "a int, b int, s string", 10, &[]),
    ("r", "c int, d int", 10, &[]),
    (
        "sales",
        "sale int, shop int, item int, amount int",
        10_000_000,
        &[10_000_000, 1000, 50_000, 100],
    ),
    ("stock", "shop int, item int, units int", 2_000_000, &[1000, 50_000, 100]),
    ("items", "item int, brand int", 50_000, &[50_000, 200]),
    ("shops", "shop int, city int", 1000, &[1000, 50]),
    ("cities", "city int, size int", 50, &[50, 50]),
    ("visits", "city int, visitor int", 100_000, &[]),
    ("events", "city int, visitor int", 900_000, &[]),
];

struct Tables;

/// One source for each table, as a view has.
static SOURCES: LazyLock<Vec<Arc<Source>>> = LazyLock::new(|| {
    let source = |&(name, schema, ..): &(&str, &str, _, _)| {
        let Ok(DataType::Struct(schema)) = parse_schema(schema) else { panic!("not a schema") };
        let file = DataFile {
            path: Path::new(name).into(),
            bytes: 0,
            modified: None,
            partition_values: vec![],
        };
        Arc::new(Source::Files(FileSource {
            provenance: Default::default(),
            defaults: Vec::new(),
            format: FileFormat::Parquet,
            options: Options::new(),
            schema,
            partition_columns: 0,
            folder_columns: Default::default(),
            files: vec![file],
        }))
    };
    TABLES.iter().map(source).collect()
});

impl Catalog for Tables {
    fn table(&self, name: &[Name]) -> Result<Option<Arc<Analyzed>>> {
        let index = TABLES.iter().position(|table| table.0 == &*name[0]);
        Ok(index.map(|index| Analyzed::new(LogicalPlan::scan(SOURCES[index].clone())).into()))
    }

    fn table_names(&self) -> Vec<String> {
        Vec::new()
    }
}

impl Statistics for Tables {
    fn of(&self, source: &Source) -> Result<Arc<TableStatistics>> {
        let Source::Files(source) = source else { return Ok(Arc::default()) };
        let is_source = |table: &&(&str, _, _, _)| Path::new(table.0) == &*source.files[0].path;
        let (_, _, rows, values) = TABLES.iter().find(is_source).unwrap();
        let column = |&values: &i64| ColumnStatistics {
            bounds: Some((Value::Integer(1), Value::Integer(values))),
            distinct: Some(values as f64),
            nulls: Some(0.0),
        };
        let columns = values.iter().map(column).collect();
        Ok(Arc::new(TableStatistics { rows: *rows as f64, columns }))
    }
}

struct NoStatistics;

impl Statistics for NoStatistics {
    fn of(&self, _: &Source) -> Result<Arc<TableStatistics>> {
        panic!("statistics were asked for")
    }
}

fn analyze(relation: &Relation) -> Arc<Analyzed> {
    let analyzer = Analyzer { catalog: &Tables, settings: &Settings::default(), parameters: &[] };
    analyzer.analyze(relation).unwrap()
}

fn analyze_sql(query: &str) -> Arc<Analyzed> {
    let Statement::Query(relation) = parse_statement(query).unwrap() else { panic!("not a query") };
    analyze(&relation)
}

fn explain(query: &str, statistics: &dyn Statistics) -> String {
    let settings = Settings::default();
    let optimized = optimize(&analyze_sql(query).plan, statistics, &settings).unwrap();
    plan_physically(&optimized, statistics, &settings).unwrap().to_string()
}

fn count(plan: &PlanRef, test: impl Fn(&Operator) -> bool) -> usize {
    let mut found = 0;
    visit(plan, &mut |plan| {
        found += usize::from(test(&plan.operator));
        true
    });
    found
}

/// `l` with its column `a` replaced by `value`, so many times over.
fn chain(value: &Expression, steps: usize) -> PlanRef {
    let mut frame = analyze_sql("SELECT * FROM l");
    for _ in 0..steps {
        let input = Box::new(Relation::Analyzed(frame));
        frame =
            analyze(&Relation::WithColumns { input, columns: vec![("a".into(), value.clone())] });
    }
    optimize(&frame.plan, &NoStatistics, &Settings::default()).unwrap()
}

#[test]
fn queries_get_the_plans_written_under_them() {
    let mut mismatches = Vec::new();
    for file in Path::new(env!("CARGO_MANIFEST_DIR")).join("optimizer/plans").read_dir().unwrap() {
        for case in std::fs::read_to_string(file.unwrap().path()).unwrap().split("\n\n") {
            let lines: Vec<_> = case.lines().filter(|line| !line.starts_with("--")).collect();
            let plan = explain(lines[0], &Tables);
            if !plan.lines().eq(lines[1..].iter().copied()) {
                mismatches.push(format!("{}\n{plan}", lines[0]));
            }
        }
    }
    assert!(mismatches.is_empty(), "these plans differ:\n\n{}", mismatches.join("\n"));
}

#[test]
fn a_query_without_joins_asks_for_no_statistics() {
    let query = "SELECT a, count(DISTINCT b) FROM l WHERE b > 1 GROUP BY a ORDER BY a LIMIT 3";
    assert!(explain(query, &NoStatistics).starts_with("Sort [a] top 3"));
}

#[test]
fn a_long_chain_of_projections_becomes_a_short_one() {
    let plan = chain(&parse_expression("a + 1").unwrap(), 2000);
    assert!(count(&plan, |operator| matches!(operator, Operator::Project(_))) < 100);
}

#[test]
fn a_column_that_is_read_twice_is_computed_once() {
    let plan = chain(&parse_expression("a + a").unwrap(), 100);
    assert_eq!(count(&plan, |operator| matches!(operator, Operator::Project(_))), 100);
}

#[test]
fn more_relations_than_one_search_can_hold_are_joined_by_keys() {
    let tables: String = (1..80).map(|n| format!(", items t{n}")).collect();
    let keys: String = (1..80).map(|n| format!(" AND t{}.item = t{n}.item", n - 1)).collect();
    let plan = explain(&format!("SELECT t0.brand FROM items t0{tables} WHERE true{keys}"), &Tables);
    assert_eq!(plan.matches("HashJoin").count(), 79);
}

#[test]
fn common_tables_that_each_use_the_last_twice_are_planned_once() {
    let step = |n| format!(", t{n} AS (SELECT x.a FROM t{0} x JOIN t{0} y ON x.a = y.a)", n - 1);
    let steps: String = (1..40).map(step).collect();
    let plan = explain(&format!("WITH t0 AS (SELECT a FROM l){steps} SELECT * FROM t39"), &Tables);
    assert_eq!(plan.matches("HashJoin").count(), 39);
}
