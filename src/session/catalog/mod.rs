//! Temporary views, and what the name of a table in a query refers to.

mod assignment;
mod commands;
mod expansion;
mod formats;
mod listing;
pub mod model;
pub mod names;
mod scan;
pub mod store;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use firesteel_plan::logical::LogicalPlan;
use firesteel_plan::python::{PythonFunction, Udf};
use firesteel_plan::recursion::RecursionLimits;
use firesteel_plan::unresolved::{Analyzed, Expression, Name, Relation};
use firesteel_plan::{Options, Source};
use firesteel_planner::analyzer::{Analyzer, Catalog, Routine, VariableValue};
use firesteel_types::{Result, Settings};
use parking_lot::RwLock;

pub use self::commands::{ColumnEntry, FunctionEntry, TableEntry};
pub(crate) use self::commands::{redacted, text_column};
pub use self::expansion::StoredQuery;
use self::expansion::{Enclosing, Notes};
use crate::Session;
use crate::conditions::VIEW_ALREADY_EXISTS;
use crate::keywords::known_format;
use crate::variables::Variables;

/// Who sees a temporary view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Session,
    /// Every session of the application, in the database `global_temp`.
    Global,
}

pub const GLOBAL_DATABASE: &str = "global_temp";

impl Scope {
    /// A name that no table can hide or have.
    fn name_of(self, view: &str) -> Vec<Name> {
        let scope: &[&str] =
            if self == Self::Global { &[GLOBAL_DATABASE] } else { &["system", "session"] };
        scope.iter().chain([&view]).map(|&part| part.into()).collect()
    }
}

/// What one statement is given besides its text.
#[derive(Clone, Default)]
pub struct Bindings {
    pub parameters: Vec<(Name, Expression)>,
    /// Tables that only this statement sees.
    pub tables: Vec<(Name, Arc<Analyzed>)>,
    /// The variables of the script that it is part of, with the innermost last.
    pub locals: Vec<Arc<Variables>>,
}

pub enum View {
    Frame(Arc<Analyzed>),
    /// A view made in SQL is analyzed at each use, so it follows the views that it names.
    Query(Box<StoredQuery>),
}

/// Views by the key that finds them, each with its name as the user wrote it.
type ViewMap = RwLock<BTreeMap<String, (Name, Arc<View>)>>;

#[derive(Default)]
pub struct Views(ViewMap);

impl Views {
    pub fn clear(&self) {
        self.0.write().clear();
    }
}

pub fn quoted(name: &[Name]) -> String {
    let parts: Vec<_> = name.iter().map(|part| format!("`{}`", part.replace('`', "``"))).collect();
    parts.join(".")
}

/// The temporary view that `name` would be.
pub fn view_name(name: &[Name]) -> Option<(Scope, &Name)> {
    let (last, qualifier) = name.split_last()?;
    match qualifier.join(".").to_lowercase().as_str() {
        "" | "session" | "system.session" => Some((Scope::Session, last)),
        GLOBAL_DATABASE => Some((Scope::Global, last)),
        _ => None,
    }
}

impl Session {
    fn views_of(&self, scope: Scope) -> &ViewMap {
        match scope {
            Scope::Session => &self.views.0,
            Scope::Global => &self.application.global_views.0,
        }
    }

    pub(crate) fn view_key(&self, name: &str) -> String {
        if self.settings().case_sensitive { name.into() } else { name.to_lowercase() }
    }

    pub(crate) fn view(&self, name: &[Name]) -> Option<Arc<View>> {
        let (scope, name) = view_name(name)?;
        self.views_of(scope).read().get(&self.view_key(name)).map(|(_, view)| view.clone())
    }

    pub(crate) fn temporary_views(&self, scope: Scope) -> Vec<(Name, Arc<View>)> {
        self.views_of(scope).read().values().cloned().collect()
    }

    /// Whether there was such a view.
    pub fn drop_view(&self, scope: Scope, name: &str) -> bool {
        let remove = || Ok(self.views_of(scope).write().remove(&self.view_key(name)));
        matches!(self.changing_view(&scope.name_of(name), remove), Ok(Some(_)))
    }

    pub(crate) fn add_view(
        &self,
        scope: Scope,
        name: &Name,
        view: View,
        replace: bool,
    ) -> Result<()> {
        let key = self.view_key(name);
        let add = || {
            let mut views = self.views_of(scope).write();
            if !replace && views.contains_key(&key) {
                let name = quoted(std::slice::from_ref(name));
                let message =
                    format!("Cannot create the temporary view {name}: it already exists.");
                return Err(VIEW_ALREADY_EXISTS.error(message).with("relationName", name));
            }
            Ok(views.insert(key, (name.clone(), Arc::new(view))))
        };
        self.changing_view(&scope.name_of(name), add).map(drop)
    }
}

/// The catalog as one statement sees it.
pub struct Lookup<'a> {
    session: &'a Session,
    bindings: &'a Bindings,
    settings: Arc<Settings>,
    enclosing: Enclosing,
    /// Only for the query of a new stored view.
    notes: Option<RefCell<Notes>>,
}

impl<'a> Lookup<'a> {
    pub fn new(session: &'a Session, bindings: &'a Bindings) -> Self {
        let (settings, enclosing) = (session.settings(), Enclosing::default());
        Self { session, bindings, settings, enclosing, notes: None }
    }

    pub fn analyzer(&self) -> Analyzer<'_> {
        Analyzer { catalog: self, settings: &self.settings, parameters: &self.bindings.parameters }
    }

    pub fn analyze(&self, query: &Relation) -> Result<Arc<Analyzed>> {
        self.analyzer().analyze(query)
    }
}

impl Catalog for Lookup<'_> {
    fn table(&self, name: &[Name]) -> Result<Option<Arc<Analyzed>>> {
        let bound = self.bindings.tables.iter().find(|(own, _)| name == std::slice::from_ref(own));
        if let Some((_, table)) = bound {
            return Ok(Some(table.clone()));
        }
        if let Some(view) = self.temporary("VIEW", name, self.session.view(name)) {
            return self.expand(name, &view).map(Some);
        }
        if let Some(table) = self.session.find_table(&self.in_own_database(name))? {
            return match &table.kind {
                model::TableKind::View(view) => self.expand_stored(&table, view).map(Some),
                _ => self.session.scan_table(&table, Default::default()).map(Some),
            };
        }
        let [format, path] = name else { return Ok(None) };
        let Some(format) = known_format(format)? else { return Ok(None) };
        let files = self.session.open(format, &[path.to_string()], None, Options::new())?;
        Ok(Some(Analyzed::new(LogicalPlan::scan(Arc::new(Source::Files(files)))).into()))
    }

    fn database_of(&self, table: &[Name]) -> Option<Name> {
        let temporary = self.temporary("VIEW", table, self.session.view(table));
        match temporary.and(view_name(table)) {
            Some((Scope::Session, _)) => None,
            _ => Some(self.session.object_name(&self.in_own_database(table)).ok()?.database.into()),
        }
    }

    fn current_database(&self) -> String {
        self.session.current_database()
    }

    fn check_call(&self, function: &str, arguments: &[firesteel_plan::Expr]) -> Result<()> {
        self.session.configuration().check_call(function, arguments)
    }

    fn table_function(&self, name: &str) -> Option<PythonFunction> {
        self.temporary("FUNCTION", &[name.into()], self.session.table_functions.get(name))
    }

    fn udf(&self, name: &str) -> Option<Arc<Udf>> {
        let udf = self.session.udf(name)?;
        self.temporary("FUNCTION", &[name.into()], Some(udf))
    }

    fn sql_function(&self, name: &[Name]) -> Result<Option<Arc<Routine>>> {
        let temporary = self.session.temporary_function(name);
        match self.temporary("FUNCTION", name, temporary) {
            None => self.session.stored_function(&self.in_own_database(name)),
            found => Ok(found),
        }
    }

    fn variable(&self, name: &[Name]) -> Option<VariableValue> {
        self.temporary("VARIABLE", name, self.session.variable(name, self.bindings))
    }

    fn note_generated_name(&self, name: &Name) {
        self.note_name(name);
    }

    fn limits_subqueries(&self) -> bool {
        !self.session.configuration().is_on(crate::configuration::ANY_SUBQUERY)
    }

    fn recursion_limits(&self) -> Result<RecursionLimits> {
        self.session.configuration().recursion_limits()
    }

    fn table_names(&self) -> Vec<String> {
        let entries = self.session.entries(&Default::default()).unwrap_or_default();
        entries.iter().map(|entry| entry.name().into()).collect()
    }
}
