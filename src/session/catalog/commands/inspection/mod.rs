//! SHOW, DESCRIBE and ANALYZE, and what `spark.catalog` lists.

mod create_text;
mod describe;
mod details;
mod functions;
mod json;
mod relations;
mod show;
mod statistics;

use std::sync::Arc;

use fancy_regex::Regex;
use firesteel_plan::inspection::Inspection;
use firesteel_plan::logical::{LogicalPlan, Operator};
use firesteel_plan::{Attribute, Expr};
use firesteel_types::{DataType, Field, Result, Value};

pub use self::functions::FunctionEntry;
pub use self::relations::{ColumnEntry, TableEntry};
use super::conditions::analysis as condition;
use crate::{Bindings, Frame, Session};

impl Session {
    pub fn inspect(self: &Arc<Self>, inspection: Inspection, bindings: &Bindings) -> Result<Frame> {
        match inspection {
            Inspection::Show(show) => return self.show(show),
            Inspection::Describe(describe) => return self.describe(describe, bindings),
            Inspection::Analyze { name, partition, depth } => {
                self.analyze_table(&name, &partition, &depth)?;
            }
            Inspection::AnalyzeTables { database, depth } => {
                self.analyze_tables(database.as_deref(), &depth)?;
            }
            Inspection::RefreshFunction(name) => self.refresh_function(&name)?,
        }
        Ok(self.report([], []))
    }

    /// A command's result.
    pub(crate) fn report<const WIDTH: usize>(
        self: &Arc<Self>,
        columns: [Field; WIDTH],
        rows: impl IntoIterator<Item = [Value; WIDTH]>,
    ) -> Frame {
        let cell =
            |(value, column): (Value, &Field)| Expr::literal(value, column.data_type.clone());
        let rows = rows.into_iter().map(|row| row.into_iter().zip(&columns).map(cell).collect());
        let values = Operator::Values(rows.collect());
        self.frame_of(LogicalPlan::new(values, Vec::new(), columns.map(Attribute::fresh)))
    }

    /// A result of strings, none of which is null.
    pub(crate) fn text_report<const WIDTH: usize>(
        self: &Arc<Self>,
        names: [&str; WIDTH],
        rows: impl IntoIterator<Item = [impl AsRef<str>; WIDTH]>,
    ) -> Frame {
        let rows = rows.into_iter().map(|row| row.map(|cell| Value::string(cell.as_ref())));
        self.report(names.map(|name| text_column(name, false)), rows)
    }
}

pub(crate) fn text_column(name: &str, nullable: bool) -> Field {
    Field::new(name, DataType::String, nullable)
}

/// A pattern is regular expressions between `|`, in which `*` is any text. As in Spark, one that
/// is not valid matches nothing.
fn choices(pattern: &str) -> Vec<Regex> {
    let compile =
        |choice: &str| Regex::new(&format!("(?i:^(?:{})$)", choice.replace('*', ".*"))).ok();
    pattern.trim().split('|').filter_map(compile).collect()
}

fn matcher(pattern: Option<&str>) -> impl Fn(&str) -> bool + use<> {
    let choices = pattern.map(choices);
    move |name| {
        let matches = |choice: &Regex| choice.is_match(name).unwrap_or(false);
        choices.as_ref().is_none_or(|choices| choices.iter().any(matches))
    }
}

/// The value or, if it or its key looks like a credential, what Spark shows in its place.
pub(crate) fn redacted<'a>(key: &str, value: &'a str) -> &'a str {
    const TELLING: [&str; 7] =
        ["secret", "password", "token", "accesskey", "access.key", "access_key", "url"];
    let tells = |text: &str| TELLING.iter().any(|word| text.to_lowercase().contains(word));
    if tells(key) || tells(value) { "*********(redacted)" } else { value }
}
