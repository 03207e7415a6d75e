//! Turns an unresolved plan into a logical one: finds names, checks types and names the results.
//!
//! Analysis is one bottom-up pass. A DataFrame call arrives as one new node over a
//! [`Relation::Analyzed`], which is taken as it is, so a call costs the same at any depth.

mod aggregation;
mod calls;
mod collations;
mod columns;
mod conditions;
mod correlation;
mod expression;
mod file_columns;
mod fixed_width;
mod generators;
mod grouping;
mod grouping_sets;
mod join;
mod lambdas;
mod lateral;
mod lookup;
mod missing;
mod named_arguments;
mod nearest;
mod nested;
mod pipes;
mod pivot;
mod python_tables;
mod recursion;
mod renumber;
mod rewritten_names;
mod rows;
mod schemas;
mod scope;
mod select;
mod session_objects;
mod session_windows;
mod set_operation;
mod spelling;
mod sql_functions;
mod star;
mod subquery;
mod summary;
mod table_calls;
mod tables;
#[cfg(test)]
mod tests;
mod time_windows;
mod udf_calls;
mod unpivot;
mod windows;
mod zip;

use std::cell::{Cell, RefCell};
use std::sync::Arc;

pub use calls::{is_spark_function, spark_functions};
pub use conditions::ASSIGNMENT_ARITY_MISMATCH;
use firesteel_plan::python::{PythonFunction, Udf};
use firesteel_plan::recursion::RecursionLimits;
use firesteel_plan::reshaping::Reshaping;
use firesteel_plan::unresolved::{Analyzed, Expression, Name, Relation, Syntax};
use firesteel_plan::window::Specification;
use firesteel_plan::{Attribute, Expr};
use firesteel_types::{Result, Semantics, Settings, recurse};
pub use lateral::awaits_outer_query;
pub(crate) use renumber::Renumbering;
use scope::{Clause, Scope};
pub use session_objects::{VariableValue, session_object};
pub use spelling::spell;
pub use sql_functions::Routine;
pub(crate) use subquery::outer_columns;
use tables::CommonTable;

/// Where the analyzer finds views.
pub trait Catalog {
    fn table(&self, name: &[Name]) -> Result<Option<Arc<Analyzed>>>;

    /// The table function that was registered under `name`, which hides any built-in one.
    fn table_function(&self, _name: &str) -> Option<PythonFunction> {
        None
    }

    /// The function that was registered under `name`, which hides any built-in one.
    fn udf(&self, _name: &str) -> Option<Arc<Udf>> {
        None
    }

    /// The function in SQL that has this name, which a built-in one hides.
    fn sql_function(&self, _name: &[Name]) -> Result<Option<Arc<Routine>>> {
        Ok(None)
    }

    fn variable(&self, _name: &[Name]) -> Option<VariableValue> {
        None
    }

    /// Hears of each name that is made up for a column of a select list.
    fn note_generated_name(&self, _name: &Name) {}

    /// Whether to refuse the correlated subqueries that Spark cannot run.
    fn limits_subqueries(&self) -> bool {
        true
    }

    fn recursion_limits(&self) -> Result<RecursionLimits> {
        Ok(RecursionLimits::default())
    }

    /// The database that holds the table of this name. A temporary view is in none.
    fn database_of(&self, _table: &[Name]) -> Option<Name> {
        None
    }

    fn current_database(&self) -> String {
        "default".into()
    }

    /// What to suggest for a name that is not found.
    fn table_names(&self) -> Vec<String>;

    /// Refuses a call of a built-in function that a setting changes in a way that we lack.
    fn check_call(&self, _function: &str, _arguments: &[Expr]) -> Result<()> {
        Ok(())
    }
}

pub struct Analyzer<'a> {
    pub catalog: &'a dyn Catalog,
    pub settings: &'a Settings,
    /// The values of `:name` and, under their numbers from zero, of `?`.
    pub parameters: &'a [(Name, Expression)],
}

/// What one analysis has learned so far.
#[derive(Default)]
struct Progress {
    /// Whether the plan holds the ids of an earlier analysis, so that any other must get new ones.
    ids_taken: Cell<bool>,
    /// Aggregates that a subquery takes over its enclosing query's rows, each with the column that
    /// stands for it until that query lifts it.
    outer_aggregates: RefCell<Vec<(Attribute, Expr)>>,
    /// The SQL functions whose bodies are being analyzed, each with its database if it is stored.
    calling: RefCell<Vec<(String, Option<Name>)>>,
    reads_table: Cell<bool>,
}

/// What surrounds a relation.
#[derive(Clone, Copy)]
struct Context<'a> {
    analyzer: &'a Analyzer<'a>,
    progress: &'a Progress,
    /// The expression that this relation is a subquery of.
    outer: Option<&'a Scope<'a>>,
    /// Later ones hide earlier ones.
    common_tables: &'a [CommonTable],
    /// What the WINDOW clauses around it define.
    windows: &'a [(Name, Arc<Specification>)],
}

impl Analyzer<'_> {
    pub fn analyze(&self, relation: &Relation) -> Result<Arc<Analyzed>> {
        self.context(&Progress::default()).relation(relation)
    }

    /// Resolves an expression of the statement `operator`, which has no rows to read.
    pub fn value(&self, expression: &Expression, operator: &str) -> Result<Expr> {
        let (progress, nothing) = (Progress::default(), tables::one_row());
        let scope = Scope::new(self.context(&progress), &nothing, Clause::Select);
        let value = scope.resolve(expression)?;
        scope.forbid_aggregates(operator).map(|()| value)
    }

    /// `frame[name]`: a reference that keeps to that frame's column through later joins.
    pub fn resolve_column(&self, frame: &Arc<Analyzed>, name: &str) -> Result<Expression> {
        let written = firesteel_sql::parse_column_name(name)?;
        let progress = Progress::default();
        let scope = Scope::new(self.context(&progress), frame, Clause::Select);
        match &*written.syntax {
            Syntax::Star { qualifier, .. } if qualifier.is_empty() => {
                Ok(Syntax::FrameStar(frame.clone()).into())
            }
            Syntax::Name(parts) => scope.frame_column(frame, parts),
            _ => Ok(written),
        }
    }

    /// `frame.metadataColumn(name)`
    pub fn metadata_column(&self, frame: &Arc<Analyzed>, name: &str) -> Result<Expression> {
        self.context(&Progress::default()).metadata_column(frame, name)
    }

    fn context<'a>(&'a self, progress: &'a Progress) -> Context<'a> {
        Context { analyzer: self, progress, outer: None, common_tables: &[], windows: &[] }
    }
}

impl<'a> Context<'a> {
    fn semantics(self) -> &'a Semantics {
        &self.analyzer.settings.semantics
    }

    fn same_name(self, left: &str, right: &str) -> bool {
        self.analyzer.settings.same_name(left, right)
    }

    fn relation(self, relation: &Relation) -> Result<Arc<Analyzed>> {
        let of = |input: &Relation| recurse(|| self.relation(input));
        let analyzed = match relation {
            Relation::Analyzed(analyzed) => return self.adopt(analyzed),
            Relation::With { definitions, body } => return self.with(definitions, body),
            Relation::Table { name, origin } => {
                self.table(name).map_err(|error| error.at(origin.as_ref()))
            }
            Relation::TableFunction { name, arguments, origin } => {
                self.table_function(name, arguments).map_err(|error| error.at(origin.as_ref()))
            }
            Relation::Recursive { name, columns, query, levels } => {
                return self.recursive(name, columns, query, *levels);
            }
            Relation::Pipe { input, step } => {
                // A WINDOW clause reaches no further back than its own pipe operator.
                let rows = recurse(|| Context { windows: &[], ..self }.relation(input))?;
                self.pipe(&rows, step)
            }
            Relation::Reshape { input, reshaping } => match &**reshaping {
                Reshaping::Pivot(pivot) => self.pivot(&of(input)?, pivot),
                Reshaping::Unpivot(unpivot) => self.unpivot(&of(input)?, unpivot),
            },
            Relation::Python(relation) => self.python_relation(relation),
            Relation::Windows { input, definitions, qualify } => {
                return self.window_clauses(input, definitions, qualify.as_ref());
            }
            Relation::OneRow => Ok(tables::one_row()),
            Relation::Values(rows) => self.values(rows),
            Relation::Alias { input, name, columns } => {
                let rows = of(input)?;
                if let Relation::TableFunction { name, .. } = &**input {
                    generators::check_table_aliases(name, &rows.plan.output, columns)?;
                }
                columns::alias(&rows, name.as_ref(), columns)
            }
            Relation::Project { input, items } => self.select(&of(input)?, items),
            Relation::Filter { input, condition } => {
                self.filter(&of(input)?, condition, Clause::Filter)
            }
            Relation::Aggregate { input, grouping, items, having } => {
                self.aggregate(&of(input)?, grouping, items, having.as_ref())
            }
            Relation::Join { left, right, kind, criteria } => {
                self.join(&of(left)?, &of(right)?, *kind, criteria)
            }
            Relation::LateralJoin { left, right, kind, condition } => {
                self.lateral_join(&of(left)?, right, *kind, condition.as_ref())
            }
            Relation::NearestJoin { left, right, kind, nearest } => {
                self.nearest_join(&of(left)?, &of(right)?, *kind, nearest)
            }
            Relation::Zip { left, right } => zip::zip(&of(left)?, &of(right)?),
            Relation::LateralView { input, function, arguments, outer, name, columns } => {
                self.lateral_view(&of(input)?, (function, arguments), *outer, (name, columns))
            }
            Relation::Sort { input, keys, global } => self.sort(&of(input)?, keys, *global),
            Relation::Limit { input, offset, count } => {
                self.limit(&of(input)?, offset.as_ref(), count.as_ref())
            }
            Relation::Distinct { input, columns } => {
                let of_frame = matches!(**input, Relation::Analyzed(_));
                self.distinct(&of(input)?, columns.as_deref(), of_frame)
            }
            Relation::SetOperation { left, right, operator, all } => {
                self.set_operation(&of(left)?, &of(right)?, *operator, *all)
            }
            Relation::UnionByName { left, right, allow_missing } => {
                self.union_by_name(&of(left)?, &of(right)?, *allow_missing)
            }
            Relation::WithColumns { input, columns } => self.with_columns(&of(input)?, columns),
            Relation::RenameColumns { input, renames } => Ok(self.rename(&of(input)?, renames)),
            Relation::DropColumns { input, names, columns } => {
                self.drop_columns(&of(input)?, names, columns)
            }
            Relation::Repartition { input, partitions, keys } => {
                self.repartition(&of(input)?, *partitions, keys)
            }
            Relation::RepartitionById { input, partitions, id } => {
                self.repartition_by_id(&of(input)?, *partitions, id)
            }
            Relation::Coalesce { input, partitions } => {
                Ok(rows::coalesce(&of(input)?, *partitions))
            }
            Relation::Sample { input, method, seed } => self.sample(&of(input)?, *method, *seed),
            Relation::Summary { input, statistics, columns } => {
                self.summary(&of(input)?, statistics, columns)
            }
        };
        analyzed.map(Arc::new)
    }

    /// A DataFrame or a view as part of this plan. The first keeps its ids and the others get new
    /// ones, which spares a search of both for the ids that they share.
    fn adopt(self, analyzed: &Arc<Analyzed>) -> Result<Arc<Analyzed>> {
        if self.progress.ids_taken.replace(true) {
            renumber::renumbered(analyzed).map(Arc::new)
        } else {
            Ok(analyzed.clone())
        }
    }
}
