//! A query's plans as text.

use std::fmt::Display;

use firesteel_plan::explain;
use firesteel_plan::unresolved::ExplainMode;
use firesteel_planner::estimated_rows;
use firesteel_types::Result;

use super::Frame;
use super::job::SourceStatistics;

impl Frame {
    pub fn explain(&self, mode: ExplainMode) -> Result<String> {
        let (job, _) = self.draft_job()?;
        let optimized = section("Optimized Logical Plan", &job.optimized);
        let physical = section("Physical Plan", &job.physical);
        let sections = match mode {
            ExplainMode::Simple | ExplainMode::Formatted => vec![physical],
            ExplainMode::Cost => {
                let rows = estimated_rows(&job.optimized, &SourceStatistics)?;
                let optimized = format!("{optimized}Statistics(rowCount={rows:.0})\n");
                vec![optimized, section("Physical Plan", format!("{:#}", job.physical))]
            }
            ExplainMode::Extended => {
                let columns = self.output().iter();
                let columns: Vec<_> = columns
                    .map(|column| format!("{}: {}", column.name(), column.data_type()))
                    .collect();
                let analyzed = format!("{}\n{}", columns.join(", "), self.analyzed.plan);
                let parsed = section("Parsed Logical Plan", explain::relation(&self.parsed));
                vec![parsed, section("Analyzed Logical Plan", analyzed), optimized, physical]
            }
        };
        Ok(sections.join("\n"))
    }
}

fn section(title: &str, plan: impl Display) -> String {
    format!("== {title} ==\n{}\n", plan.to_string().trim_end())
}
