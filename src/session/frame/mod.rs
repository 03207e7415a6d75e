//! A frame: an analyzed query, with the session that it belongs to.

mod buckets;
mod cursor;
mod explain;
mod job;
mod missing;
mod observe;
mod partitions;
mod show;

use std::collections::BTreeSet;
use std::sync::Arc;

use firesteel_plan::file_facts::uri_path;
use firesteel_plan::logical::{LogicalPlan, Operator};
use firesteel_plan::unresolved::{Analyzed, Expression, Relation, SortItem, Syntax};
use firesteel_plan::{Attribute, SortOrder, Source};
use firesteel_sql::parse_table_name;
use firesteel_types::{Error, Fields, Result};

pub use self::buckets::Buckets;
pub use self::cursor::FrameCursor;
pub(crate) use self::job::Job;
pub(crate) use self::job::lock_unless_cancelled;
pub use self::observe::Metrics;
pub use self::partitions::FramePartitions;
pub use self::show::Layout;
use crate::Session;
use crate::catalog::{Bindings, Lookup, Scope, View};
use crate::conditions::{INVALID_VIEW_NAME, NOT_NUMERIC_COLUMN, VIEW_NAME_HAS_PARTS};

#[derive(Clone)]
pub struct Frame {
    session: Arc<Session>,
    /// The query as it was written, for `explain`.
    parsed: Relation,
    analyzed: Arc<Analyzed>,
    /// Why the query could not be analyzed, if it reads the columns of one that is yet to enclose
    /// it. It then has no columns, and can only be built on.
    awaiting: Option<Error>,
}

/// Frees a deep query without overflowing the stack.
impl Drop for Frame {
    fn drop(&mut self) {
        firesteel_types::recurse(|| self.parsed = Relation::Analyzed(self.analyzed.clone()));
    }
}

impl Frame {
    pub(crate) fn new(session: Arc<Session>, parsed: Relation, analyzed: Arc<Analyzed>) -> Self {
        Self { session, parsed, analyzed, awaiting: None }
    }

    pub(crate) fn deferred(session: Arc<Session>, parsed: Relation, error: Error) -> Self {
        let nothing = LogicalPlan::new(Operator::Values(Vec::new()), Vec::new(), []);
        Self { session, parsed, analyzed: Analyzed::new(nothing).into(), awaiting: Some(error) }
    }

    /// This frame, unless it still waits for an enclosing query.
    pub fn resolved(&self) -> Result<&Self> {
        self.awaiting.clone().map_or(Ok(self), Err)
    }

    pub fn session(&self) -> &Arc<Session> {
        &self.session
    }

    pub fn analyzed(&self) -> Arc<Analyzed> {
        self.analyzed.clone()
    }

    pub fn output(&self) -> &[Attribute] {
        &self.analyzed.plan.output
    }

    pub fn schema(&self) -> Fields {
        self.analyzed.plan.schema()
    }

    /// This frame as the input of another node.
    pub fn input(&self) -> Box<Relation> {
        Box::new(match self.awaiting {
            Some(_) => self.parsed.clone(),
            None => Relation::Analyzed(self.analyzed()),
        })
    }

    /// The frame of one more node over this one. Only that node is analyzed.
    pub fn then(&self, node: impl FnOnce(Box<Relation>) -> Relation) -> Result<Self> {
        self.session.analyze(node(self.input()), &Bindings::default())
    }

    /// `df[name]`
    pub fn column(&self, name: &str) -> Result<Expression> {
        let bindings = Bindings::default();
        Lookup::new(&self.session, &bindings)
            .analyzer()
            .resolve_column(&self.resolved()?.analyzed, name)
    }

    pub fn metadata_column(&self, name: &str) -> Result<Expression> {
        let bindings = Bindings::default();
        Lookup::new(&self.session, &bindings)
            .analyzer()
            .metadata_column(&self.resolved()?.analyzed, name)
    }

    /// A reference to one of the output's columns, whatever others have its name.
    fn reference(&self, attribute: &Attribute) -> Expression {
        Syntax::Attribute { attribute: attribute.clone(), frame: self.analyzed() }.into()
    }

    /// The columns or nested fields of these names, or all columns, each with what it yields.
    fn resolve(&self, names: Option<&[String]>) -> Result<Vec<(Expression, Attribute)>> {
        let Some(names) = names.filter(|names| *names != ["*"]) else {
            let columns = self.resolved()?.output().iter();
            return Ok(columns.map(|column| (self.reference(column), column.clone())).collect());
        };
        let items = names.iter().map(|name| self.column(name)).collect::<Result<Vec<_>>>()?;
        let selected = self.then(|input| Relation::Project { input, items: items.clone() })?;
        Ok(items.into_iter().zip(selected.output().iter().cloned()).collect())
    }

    /// The named columns, which must be numeric, or without names every numeric one.
    pub fn numeric_columns(&self, names: &[String]) -> Result<Vec<Expression>> {
        let columns = self.resolve(Some(names).filter(|names| !names.is_empty()))?;
        let (numeric, others): (Vec<_>, Vec<_>) =
            columns.into_iter().partition(|(_, column)| column.data_type().is_numeric());
        if let Some((_, column)) = others.first().filter(|_| !names.is_empty()) {
            let message = format!("\"{}\" is not a numeric column.", column.name());
            return Err(NOT_NUMERIC_COLUMN.error(message).with("colName", column.name()));
        }
        Ok(numeric.into_iter().map(|(expression, _)| expression).collect())
    }

    /// Each partition's rows in the order of all the columns that have one.
    pub fn sorted_within_partitions(&self) -> Result<Self> {
        let orderable = self.output().iter().filter(|column| column.data_type().is_orderable());
        let order = SortOrder::ASCENDING;
        let keys = orderable.map(|column| SortItem { expression: self.reference(column), order });
        self.then(|input| Relation::Sort { input, keys: keys.collect(), global: false })
    }

    /// The files that the query reads, outside its subqueries.
    pub fn input_files(&self) -> Result<Vec<String>> {
        let plan = self.session.list_tables_of(&self.analyzed.plan)?;
        let (mut pending, mut paths) = (vec![&plan], BTreeSet::new());
        while let Some(plan) = pending.pop() {
            pending.extend(&plan.inputs);
            if let Operator::Scan { source, .. } = &plan.operator
                && let Source::Files(source) = &**source
            {
                paths.extend(
                    source.files.iter().map(|file| format!("file://{}", uri_path(&file.path))),
                );
            }
        }
        Ok(paths.into_iter().collect())
    }

    pub fn create_view(&self, scope: Scope, name: &str, replace: bool) -> Result<()> {
        let parts = parse_table_name(name).map_err(|_| {
            INVALID_VIEW_NAME.error(format!("Invalid view name: {name}.")).with("viewName", name)
        })?;
        let [name] = parts.as_slice() else {
            let message = format!("The name of a temporary view has one part, unlike {name}.");
            return Err(VIEW_NAME_HAS_PARTS.error(message).with("actualName", name));
        };
        self.session.add_view(scope, name, View::Frame(self.resolved()?.analyzed()), replace)
    }
}
