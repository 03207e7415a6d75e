//! Checks that random queries over earlier results keep the rules of column ids.

use std::sync::Arc;

use firesteel_plan::logical::{Operator, PlanRef};
use firesteel_plan::unresolved::{Analyzed, Name, Statement};
use firesteel_plan::{ColumnSet, ExprKind};
use firesteel_types::{Result, Settings};
use foldhash::HashSet;

use super::subquery::outer_columns;
use super::{Analyzer, Catalog};

/// Each reads the views `l` and `r`, which may be one, and has their columns `k` and `v`.
const STEPS: &[&str] = &[
    "SELECT k, v + 1 AS v FROM l",
    "SELECT k, r.v FROM l FULL JOIN r USING (k) WHERE l.k > 0 ORDER BY r.k",
    "SELECT a.k, b.v FROM l a JOIN l b USING (k) JOIN r ON b.k < r.v",
    "SELECT * FROM l UNION ALL SELECT * FROM r UNION SELECT * FROM l",
    "SELECT k, max(v) AS v FROM l GROUP BY k HAVING min(v) > 0 ORDER BY count(v)",
    "SELECT k, (SELECT max(v) + l.v FROM r WHERE k = l.k) AS v FROM l",
    "SELECT * FROM l WHERE EXISTS (SELECT l.k FROM r WHERE v IN (SELECT r.k FROM r b))",
    "WITH c AS (SELECT * FROM l) SELECT a.k, l.v FROM c a, c b, l",
    "SELECT * FROM l WHERE v IN (WITH c AS (SELECT l.k FROM r) SELECT a.k FROM c a, c b)",
];

struct Views([Arc<Analyzed>; 2]);

impl Catalog for Views {
    fn limits_subqueries(&self) -> bool {
        false
    }

    fn table(&self, name: &[Name]) -> Result<Option<Arc<Analyzed>>> {
        Ok(Some(self.0[usize::from(&*name[0] == "r")].clone()))
    }

    fn table_names(&self) -> Vec<String> {
        Vec::new()
    }
}

fn analyze(sql: &str, catalog: &Views) -> Arc<Analyzed> {
    let Statement::Query(query) = firesteel_sql::parse_statement(sql).unwrap() else {
        panic!("{sql} is no query");
    };
    Analyzer { catalog, settings: &Settings::default(), parameters: &[] }.analyze(&query).unwrap()
}

fn assert_defined_once(plan: &PlanRef, defined: &mut ColumnSet, shared: &mut HashSet<u64>) {
    let inputs = plan.inputs.iter().flat_map(|input| input.output.iter());
    let passed: ColumnSet = inputs.map(|column| column.id).collect();
    for column in plan.output.iter().filter(|column| !passed.contains(&column.id)) {
        assert!(defined.insert(column.id), "{} is defined twice", column.id);
    }
    if matches!(plan.operator, Operator::Shared { id } if !shared.insert(id)) {
        return;
    }
    plan.inputs.iter().for_each(|input| assert_defined_once(input, defined, shared));
    for expr in plan.operator.expressions() {
        expr.any(&mut |node| {
            if let ExprKind::Subquery(subquery) = &node.kind {
                assert_defined_once(&subquery.plan, defined, shared);
            }
            false
        });
    }
}

#[test]
fn every_column_is_defined_once_and_where_it_is_read() {
    let nothing = Arc::new(super::tables::one_row());
    let source = analyze("VALUES (1, 2) AS t(k, v)", &Views([nothing.clone(), nothing]));
    for seed in 0..100 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut results = vec![source.clone()];
        for _ in 0..4 {
            let views = Views([(); 2].map(|()| random.choice(&results).unwrap().clone()));
            let result = analyze(random.choice(STEPS).unwrap(), &views);
            assert_defined_once(&result.plan, &mut ColumnSet::default(), &mut HashSet::default());
            assert!(outer_columns(&result.plan).is_empty(), "seed {seed} reads an unknown column");
            results.push(result);
        }
    }
}
