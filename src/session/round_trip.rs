//! Tests that plans are plain data: written out and read back, they give the same rows.

use std::collections::BTreeMap;

use firesteel_exec::Cancellation;
use firesteel_plan::logical::PlanRef;
use firesteel_plan::physical::PhysicalPlan;
use firesteel_types::Value;
use firesteel_vector::Batch;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Bindings, Frame, Session};

const QUERIES: &[&str] = &[
    "SELECT id * 1.5, CAST(id AS STRING), DATE '2024-02-29', X'00ff' FROM range(9) WHERE id > 2",
    "SELECT id % 3 AS k, sum(id), count(DISTINCT id) FROM range(50) GROUP BY ROLLUP (k) ORDER BY k",
    "SELECT * FROM range(5) a LEFT JOIN range(3) b ON a.id = b.id + 1 ORDER BY a.id LIMIT 4",
    "SELECT id, sum(id) OVER (PARTITION BY id % 2 ORDER BY id ROWS 1 PRECEDING) FROM range(6)",
    "SELECT explode(transform(array(1, NULL), x -> named_struct('a', x + id))) FROM range(2)",
    "WITH t AS (SELECT max(id) m FROM range(4)) SELECT m FROM t UNION ALL SELECT -m FROM t",
    "WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM t WHERE n < 4) SELECT * FROM t",
    "SELECT id FROM range(6) a WHERE EXISTS (SELECT 1 FROM range(3) b WHERE b.id * 2 = a.id)",
];

fn copy<T: Serialize + DeserializeOwned>(plan: &T) -> T {
    serde_json::from_str(&serde_json::to_string(plan).unwrap()).unwrap()
}

fn cells(frame: &Frame, batches: &[Batch]) -> Vec<Value> {
    let rows = batches.iter().flat_map(|batch| (0..batch.rows).map(move |row| (batch, row)));
    let cells = rows.flat_map(|(batch, row)| {
        let columns = batch.columns.iter().zip(frame.output());
        columns.map(move |(values, column)| values.value(row, column.data_type()))
    });
    cells.collect()
}

#[test]
fn logical_and_physical_plans_survive_serialization() {
    let session =
        Session::start(BTreeMap::from([("spark.master".into(), "local".into())])).unwrap();
    let runtime = session.application.runtime().unwrap();
    for query in QUERIES {
        let frame = session.sql(query, Bindings::default()).unwrap();
        let expected = cells(&frame, &frame.collect().unwrap());
        assert!(!expected.is_empty(), "{query}");

        let logical: PlanRef = copy(&frame.analyzed().plan);
        assert_eq!(
            cells(&frame, &session.frame_of(logical).collect().unwrap()),
            expected,
            "{query}"
        );

        let job = frame.job().unwrap();
        let physical: PhysicalPlan = copy(&*job.physical);
        let rows = runtime.collect(&physical, &job.settings, &Cancellation::default()).unwrap();
        assert_eq!(cells(&frame, &rows), expected, "{query}");
    }
}
