//! Gives a plan's scans of tables their files.
//!
//! Each table is listed once, so that all of a query sees one state of it. A partition that the
//! filter right above each of its scans rejects is not listed at all.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use firesteel_plan::logical::{LogicalPlan, Operator, PlanRef};
use firesteel_plan::{FileSource, Options, Source};
use firesteel_planner::{PartitionTest, map_children};
use firesteel_types::{Field, Result, Value};

use super::model::ObjectName;
use super::scan::table_changed;
use crate::Session;

/// A table, and the options that its reader adds.
type Reading = (ObjectName, Options);

impl Session {
    pub(crate) fn list_tables_of(&self, plan: &PlanRef) -> Result<PlanRef> {
        if !self.application.has_read_table.load(Ordering::Relaxed) {
            return Ok(plan.clone());
        }
        let mut needs = Needs::default();
        needs.find(plan)?;
        let list = |((name, options), scans): (Reading, Vec<Need>)| {
            let is_needed =
                |keys: &[Field], values: &[Value]| scans.iter().any(|it| it.includes(keys, values));
            let files = self.needed_files(&name, &options, &is_needed)?;
            Ok(((name, options), Arc::new(Source::Files(files))))
        };
        let sources: HashMap<_, _> = needs.scans.into_iter().map(list).collect::<Result<_>>()?;
        match sources.is_empty() {
            true => Ok(plan.clone()),
            false => Listed { sources, plans: HashMap::new() }.rewrite(plan),
        }
    }
}

fn table_scan(plan: &LogicalPlan) -> Option<(Reading, &FileSource, &[usize])> {
    let Operator::Scan { source, columns } = &plan.operator else { return None };
    let Source::Files(files) = &**source else { return None };
    let [database, name] = files.provenance.table.as_ref()?;
    let name = ObjectName { database: database.to_string(), name: name.to_string() };
    Some(((name, files.provenance.options.clone()), files, columns))
}

/// The partitions that one scan may read.
struct Need {
    /// The partition columns when it was analyzed.
    keys: Vec<Field>,
    test: Option<PartitionTest>,
}

impl Need {
    fn includes(&self, keys: &[Field], values: &[Value]) -> bool {
        self.test.as_ref().is_none_or(|test| self.keys != keys || test.may_pass(values))
    }
}

#[derive(Default)]
struct Needs {
    scans: HashMap<Reading, Vec<Need>>,
    seen: HashSet<*const LogicalPlan>,
}

impl Needs {
    fn find(&mut self, plan: &PlanRef) -> Result<PlanRef> {
        if !self.seen.insert(Arc::as_ptr(plan)) {
            return Ok(plan.clone());
        }
        let test = PartitionTest::of(plan);
        let mut scan = Some(plan.inputs.first().filter(|_| test.is_some()).unwrap_or(plan));
        if let Some((reading, files, _)) = scan.and_then(|scan| table_scan(scan)) {
            let keys = files.schema[files.schema.len() - files.partition_columns..].into();
            self.scans.entry(reading).or_default().push(Need { keys, test });
        }
        map_children(plan, &mut |child| match scan.take_if(|scan| Arc::ptr_eq(scan, child)) {
            Some(_) => Ok(child.clone()),
            None => self.find(child),
        })
    }
}

struct Listed {
    sources: HashMap<Reading, Arc<Source>>,
    /// By the address of the original, which outlives this.
    plans: HashMap<*const LogicalPlan, PlanRef>,
}

impl Listed {
    fn rewrite(&mut self, plan: &PlanRef) -> Result<PlanRef> {
        if let Some(known) = self.plans.get(&Arc::as_ptr(plan)) {
            return Ok(known.clone());
        }
        let listed = match table_scan(plan) {
            Some((reading, analyzed, columns)) => {
                let scan =
                    self.sources.get(&reading).and_then(|now| rescan(analyzed, columns, now));
                let scan = scan.ok_or_else(|| table_changed(&reading.0))?;
                LogicalPlan::new(scan, Vec::new(), plan.output.clone())
            }
            None => map_children(plan, &mut |child| self.rewrite(child))?,
        };
        self.plans.insert(Arc::as_ptr(plan), listed.clone());
        Ok(listed)
    }
}

/// A scan of what were these `columns` when the table was `analyzed`, if it still has them.
fn rescan(analyzed: &FileSource, columns: &[usize], now: &Arc<Source>) -> Option<Operator> {
    let schema = now.schema();
    let named = schema.iter().enumerate().map(|(position, column)| (&column.name, position));
    let positions: HashMap<_, _> = named.collect();
    let position = |&position: &usize| {
        // Facts about the file are numbered on from the table's columns.
        let Some(column) = analyzed.schema.get(position) else {
            return Some(schema.len() + position - analyzed.schema.len());
        };
        let found = positions.get(&column.name).copied();
        found.filter(|&at| schema[at].data_type == column.data_type)
    };
    let columns = columns.iter().map(position).collect::<Option<_>>()?;
    Some(Operator::Scan { columns, source: now.clone() })
}
