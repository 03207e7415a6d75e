//! Temporary views, and what the name of a table in a query refers to.

pub mod model;
pub mod names;
pub mod store;

use std::collections::BTreeMap;
use std::sync::Arc;

use firesteel_plan::logical::{LogicalPlan, Operator};
use firesteel_plan::python::{PythonFunction, Udf};
use firesteel_plan::recursion::RecursionLimits;
use firesteel_plan::unresolved::{Analyzed, Expression, Name, Relation};
use firesteel_plan::{Attribute, ColumnId, Expr, Options, Source};
use firesteel_planner::analyzer::{Analyzer, Catalog, Routine};
use firesteel_planner::build;
use firesteel_sql::parse_table_name;
use firesteel_types::{Error, Field, Fields, Result, Settings, recurse};
use parking_lot::RwLock;

use crate::Session;
use crate::conditions::{RECURSIVE_VIEW, VIEW_ALREADY_EXISTS, VIEW_SCHEMA_CHANGED};
use crate::keywords::known_format;

/// Who sees a temporary view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Session,
    /// Every session of the application, in the database `global_temp`.
    Global,
}

/// What one statement is given besides its text.
#[derive(Clone, Default)]
pub struct Bindings {
    pub parameters: Vec<(Name, Expression)>,
    /// Tables that only this statement sees.
    pub tables: Vec<(Name, Arc<Analyzed>)>,
}

pub enum View {
    Frame(Arc<Analyzed>),
    /// A view made in SQL is analyzed at each use, so it follows the views that it names.
    Query(Box<StoredQuery>),
}

pub struct StoredQuery {
    pub query: Relation,
    pub bindings: Bindings,
    pub settings: Arc<Settings>,
    /// The query's columns when the view was made.
    pub schema: Fields,
    /// What the view calls them.
    pub names: Vec<Name>,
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
        "global_temp" => Some((Scope::Global, last)),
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

    pub fn has_view(&self, name: &str) -> Result<bool> {
        Ok(self.view(&parse_table_name(name)?).is_some())
    }

    pub fn view_names(&self, scope: Scope) -> Vec<String> {
        self.views_of(scope).read().values().map(|(name, _)| name.to_string()).collect()
    }

    /// Whether there was such a view.
    pub fn drop_view(&self, scope: Scope, name: &str) -> bool {
        self.views_of(scope).write().remove(&self.view_key(name)).is_some()
    }

    pub(crate) fn add_view(
        &self,
        scope: Scope,
        name: &Name,
        view: View,
        replace: bool,
    ) -> Result<()> {
        let key = self.view_key(name);
        let mut views = self.views_of(scope).write();
        if !replace && views.contains_key(&key) {
            let name = quoted(std::slice::from_ref(name));
            let message = format!("Cannot create the temporary view {name}: it already exists.");
            return Err(VIEW_ALREADY_EXISTS.error(message).with("relationName", name));
        }
        views.insert(key, (name.clone(), Arc::new(view)));
        Ok(())
    }
}

/// The catalog as one statement sees it.
pub struct Lookup<'a> {
    session: &'a Session,
    bindings: &'a Bindings,
    settings: Arc<Settings>,
    /// The views whose definitions this statement is part of, and which it must not name.
    enclosing: Vec<Arc<View>>,
}

impl<'a> Lookup<'a> {
    pub fn new(session: &'a Session, bindings: &'a Bindings) -> Self {
        Self { session, bindings, settings: session.settings(), enclosing: Vec::new() }
    }

    /// For the query that is to take the place of `view`.
    pub fn replacing(self, view: Option<Arc<View>>) -> Self {
        Self { enclosing: view.into_iter().collect(), ..self }
    }

    pub fn analyzer(&self) -> Analyzer<'_> {
        Analyzer { catalog: self, settings: &self.settings, parameters: &self.bindings.parameters }
    }

    pub fn analyze(&self, query: &Relation) -> Result<Arc<Analyzed>> {
        self.analyzer().analyze(query)
    }

    fn expand(&self, name: &[Name], view: &Arc<View>) -> Result<Arc<Analyzed>> {
        if self.enclosing.iter().any(|outer| Arc::ptr_eq(outer, view)) {
            let message = format!("The view {} would be defined by itself.", quoted(name));
            return Err(RECURSIVE_VIEW.error(message).with("viewIdent", quoted(name)));
        }
        let stored = match &**view {
            View::Frame(analyzed) => return Ok(analyzed.clone()),
            View::Query(stored) => stored,
        };
        let inner = Lookup {
            session: self.session,
            bindings: &stored.bindings,
            settings: stored.settings.clone(),
            enclosing: self.enclosing.iter().chain([view]).cloned().collect(),
        };
        let plan = recurse(|| inner.analyze(&stored.query))?.plan.clone();
        let (exprs, output) = stored.columns_of(&plan.output, name)?;
        Ok(Analyzed::new(LogicalPlan::new(Operator::Project(exprs), vec![plan], output)).into())
    }
}

impl StoredQuery {
    /// The view's columns, found by name among those that its query has now.
    fn columns_of(&self, now: &[Attribute], view: &[Name]) -> Result<(Vec<Expr>, Vec<Attribute>)> {
        let column = |(position, (field, name)): (usize, (&Field, &Name))| {
            let same = |other: &str| self.settings.same_name(other, &field.name);
            let namesakes =
                self.schema[..position].iter().filter(|other| same(&other.name)).count();
            let found = now.iter().filter(|column| same(column.name())).nth(namesakes);
            let found = found.ok_or_else(|| schema_changed(view, &field.name))?;
            let expr =
                build::cast(Expr::column(found), &field.data_type, &self.settings.semantics)?;
            let field = Field { name: name.clone(), nullable: expr.nullable, ..field.clone() };
            let id = expr.as_column().unwrap_or_else(ColumnId::fresh);
            Ok((expr, Attribute { id, field: Arc::new(field) }))
        };
        self.schema.iter().zip(&self.names).enumerate().map(column).collect()
    }
}

fn schema_changed(view: &[Name], column: &str) -> Error {
    let view = quoted(view);
    VIEW_SCHEMA_CHANGED
        .error(format!("The query of the view {view} has lost its column {column}."))
        .with("viewName", view)
        .with("colName", column)
}

impl Catalog for Lookup<'_> {
    fn table(&self, name: &[Name]) -> Result<Option<Arc<Analyzed>>> {
        let bound = self.bindings.tables.iter().find(|(own, _)| name == std::slice::from_ref(own));
        if let Some((_, table)) = bound {
            return Ok(Some(table.clone()));
        }
        if let Some(view) = self.session.view(name) {
            return self.expand(name, &view).map(Some);
        }
        let [format, path] = name else { return Ok(None) };
        let Some(format) = known_format(format)? else { return Ok(None) };
        let files = self.session.open(format, &[path.to_string()], None, Options::new())?;
        Ok(Some(Analyzed::new(LogicalPlan::scan(Arc::new(Source::Files(files)))).into()))
    }

    fn check_call(&self, function: &str, arguments: &[firesteel_plan::Expr]) -> Result<()> {
        self.session.configuration().check_call(function, arguments)
    }

    fn table_function(&self, name: &str) -> Option<PythonFunction> {
        self.session.table_functions.get(name)
    }

    fn udf(&self, name: &str) -> Option<Arc<Udf>> {
        self.session.udf(name)
    }

    fn sql_function(&self, name: &[Name]) -> Result<Option<Arc<Routine>>> {
        self.session.sql_function(name)
    }

    fn variable(&self, name: &str) -> Option<(firesteel_types::Value, firesteel_types::DataType)> {
        self.session.variable(name)
    }

    fn recursion_limits(&self) -> Result<RecursionLimits> {
        self.session.configuration().recursion_limits()
    }

    fn table_names(&self) -> Vec<String> {
        self.session.view_names(Scope::Session)
    }
}
