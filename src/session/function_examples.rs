//! Checks the example that each function declares, which its documentation shows.

use crate::{Bindings, Session};

#[test]
fn every_example_gives_its_result() {
    let zone = ("spark.sql.session.timeZone".to_owned(), "UTC".to_owned());
    let session = Session::start([zone].into()).unwrap();
    let run = |call: &str| {
        let query = format!("SELECT coalesce(CAST(({call}) AS STRING), 'NULL')");
        let batches = session.sql(&query, Bindings::default())?.collect()?;
        let cell = batches[0].columns[0].value(0, &firesteel_types::DataType::String);
        Ok::<_, firesteel_types::Error>(cell.as_str().unwrap().to_owned())
    };
    let mut wrong = Vec::new();
    for (call, expected) in firesteel_functions::functions().map(|function| function.example) {
        let result = run(call).unwrap_or_else(|error| error.to_string());
        if result != expected {
            wrong.push(format!("{call} gives {result}, not {expected}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
