//! Analyzes the query of a view at each use, and fits its columns to those that the view promised.

use std::cell::RefCell;
use std::sync::Arc;

use firesteel_functions::cast::is_widening;
use firesteel_plan::logical::{LogicalPlan, Operator, PlanRef};
use firesteel_plan::unresolved::{Analyzed, Name, Relation, Statement};
use firesteel_plan::{Attribute, CastMode, ColumnId, Expr};
use firesteel_planner::build;
use firesteel_sql::parse_statement;
use firesteel_types::ErrorClass::Analysis;
use firesteel_types::{Condition, Error, Field, Fields, Result, Settings, recurse};

use super::model::{ObjectName, Table, TableKind, ViewDefinition};
use super::{Bindings, Lookup, View, quoted};
use crate::conditions::{RECURSIVE_VIEW, VIEW_SCHEMA_CHANGED};
use crate::configuration::VIEW_SCHEMA_MODES;

const CANNOT_UP_CAST: Condition = Condition::new(Analysis, "CANNOT_UP_CAST_DATATYPE", "42846");
const TEMPORARY_REFERENCE: Condition =
    Condition::new(Analysis, "INVALID_TEMP_OBJ_REFERENCE", "42K0F");
const WITHOUT_ALIAS: Condition =
    Condition::new(Analysis, "CREATE_PERMANENT_VIEW_WITHOUT_ALIAS", "0A000");

#[derive(Clone)]
pub struct StoredQuery {
    pub query: Relation,
    pub bindings: Bindings,
    pub settings: Arc<Settings>,
    pub definition: ViewDefinition,
    /// Under the view's names for them.
    pub columns: Fields,
    pub comment: Option<String>,
}

/// The views whose definitions a query is part of, and which it must not name.
#[derive(Clone, Default)]
pub struct Enclosing {
    temporary: Vec<Arc<View>>,
    stored: Vec<ObjectName>,
    /// The database that was current when the innermost was made.
    database: Option<Name>,
    /// Inside a stored view, nothing that ends with the session can be seen.
    hides_temporary: bool,
}

/// What a query does that the query of a stored view must not.
#[derive(Default)]
pub struct Notes {
    /// The first temporary object that it uses, with its kind.
    temporary: Option<(&'static str, String)>,
    generated_names: Vec<Name>,
}

fn recursive(name: impl std::fmt::Display) -> Error {
    let message = format!("The view {name} would be defined by itself.");
    RECURSIVE_VIEW.error(message).with("viewIdent", name)
}

impl Lookup<'_> {
    /// For the query that is to take the place of `view`.
    pub fn replacing(mut self, view: Option<Arc<View>>) -> Self {
        self.enclosing.temporary.extend(view);
        self
    }

    /// Analyzes what is to be the query of a stored view, whose columns need names of their
    /// own unless `any_names` will do.
    pub fn check_stored_view(
        mut self,
        view: &ObjectName,
        query: &Relation,
        any_names: bool,
    ) -> Result<Fields> {
        self.enclosing.stored.push(view.clone());
        self.notes = Some(RefCell::default());
        let schema = self.analyze(query)?.plan.schema();
        let notes = self.notes.unwrap_or_default().into_inner();
        if let Some((kind, name)) = notes.temporary {
            return Err(TEMPORARY_REFERENCE
                .error(format!("The stored view {view} cannot use the temporary {kind} {name}."))
                .with("obj", "VIEW")
                .with("objName", view)
                .with("tempObj", kind)
                .with("tempObjName", name));
        }
        let is_generated =
            |field: &&Field| notes.generated_names.iter().any(|own| Arc::ptr_eq(own, &field.name));
        let Some(Field { name, .. }) = schema.iter().find(is_generated).filter(|_| !any_names)
        else {
            return Ok(schema);
        };
        Err(WITHOUT_ALIAS
            .error(format!("The stored view {view} needs a name for its column \"{name}\"."))
            .with("name", view)
            .with("attr", format!("\"{name}\"")))
    }

    pub(super) fn note_name(&self, name: &Name) {
        self.notes.iter().for_each(|notes| notes.borrow_mut().generated_names.push(name.clone()));
    }

    /// What was `found` of the session's own, if that can be seen from here.
    pub(super) fn temporary<T>(
        &self,
        kind: &'static str,
        name: &[Name],
        found: Option<T>,
    ) -> Option<T> {
        let found = found.filter(|_| !self.enclosing.hides_temporary)?;
        if let Some(notes) = &self.notes {
            notes.borrow_mut().temporary.get_or_insert((kind, quoted(name)));
        }
        Some(found)
    }

    /// Inside a view, a plain name is of the database that was current at its creation.
    pub(super) fn in_own_database(&self, name: &[Name]) -> Vec<Name> {
        let database = self.enclosing.database.iter().filter(|_| name.len() == 1);
        database.chain(name).cloned().collect()
    }

    pub(super) fn expand(&self, name: &[Name], view: &Arc<View>) -> Result<Arc<Analyzed>> {
        if self.enclosing.temporary.iter().any(|outer| Arc::ptr_eq(outer, view)) {
            return Err(recursive(quoted(name)));
        }
        let stored = match &**view {
            View::Frame(analyzed) => return Ok(analyzed.clone()),
            View::Query(stored) => stored,
        };
        let mut enclosing = self.enclosing.clone();
        enclosing.temporary.push(view.clone());
        let plan = stored.fit(self.analyze_within(enclosing, stored)?, &quoted(name))?;
        Ok(Analyzed::new(self.session.with_cached_seeds(name, plan)).into())
    }

    pub(super) fn expand_stored(
        &self,
        table: &Table,
        view: &ViewDefinition,
    ) -> Result<Arc<Analyzed>> {
        if self.enclosing.stored.contains(&table.name) {
            return Err(recursive(&table.name));
        }
        let Statement::Query(query) = parse_statement(&view.text)? else {
            return Err(Error::internal("The text of a stored view must be a query."));
        };
        let mut view = view.clone();
        if !self.session.configuration().is_on(VIEW_SCHEMA_MODES) {
            view.schema_mode = self.session.configuration().default_schema_mode().into();
        }
        let stored = StoredQuery {
            query,
            bindings: Bindings::default(),
            settings: self.session.settings_with(&view.settings)?,
            definition: view.clone(),
            columns: table.schema.clone(),
            comment: None,
        };
        let mut enclosing = Enclosing { hides_temporary: true, ..self.enclosing.clone() };
        enclosing.stored.push(table.name.clone());
        let plan = stored.fit(self.analyze_within(enclosing, &stored)?, &table.name.to_string())?;
        if view.schema_mode.ends_with("EVOLUTION") && plan.schema() != table.schema {
            self.session.check_distinct(plan.output.iter().map(Attribute::name))?;
            self.session.update_table(&table.name, |table| {
                table.schema = plan.schema();
                if let TableKind::View(view) = &mut table.kind
                    && view.schema_mode == "EVOLUTION"
                {
                    view.query_columns =
                        table.schema.iter().map(|own| own.name.to_string()).collect();
                }
                Ok(())
            })?;
        }
        Ok(Analyzed::new(self.session.with_cached_seeds(&table.name.parts(), plan)).into())
    }

    fn analyze_within(&self, mut enclosing: Enclosing, view: &StoredQuery) -> Result<PlanRef> {
        enclosing.database = Some(view.definition.database.as_str().into());
        let (bindings, settings) = (&view.bindings, view.settings.clone());
        let inner = Lookup { session: self.session, bindings, settings, enclosing, notes: None };
        Ok(recurse(|| inner.analyze(&view.query))?.plan.clone())
    }
}

impl StoredQuery {
    /// The view's columns, found by name among those that its query has now.
    fn fit(&self, plan: PlanRef, view: &str) -> Result<PlanRef> {
        let names = &self.definition.query_columns;
        let column = |(position, (name, promised)): (usize, (&String, &Field))| {
            let same = |other: &str| self.settings.same_name(other, name);
            let namesakes = names[..position].iter().filter(|other| same(other)).count();
            let found = plan.output.iter().filter(|column| same(column.name())).nth(namesakes);
            let expr = self.convert(found.ok_or_else(|| schema_changed(view, name))?, promised)?;
            let (data_type, nullable) = (expr.data_type.clone(), expr.nullable);
            let field = Arc::new(Field { data_type, nullable, ..promised.clone() });
            let id = expr.as_column().unwrap_or_else(ColumnId::fresh);
            Ok((expr, Attribute { id, field }))
        };
        let (exprs, output): (Vec<_>, Vec<_>) = if self.definition.schema_mode == "EVOLUTION" {
            plan.output.iter().map(|own| (Expr::column(own), own.clone())).unzip()
        } else {
            names.iter().zip(&*self.columns).enumerate().map(column).collect::<Result<_>>()?
        };
        Ok(LogicalPlan::new(Operator::Project(exprs), vec![plan], output))
    }

    fn convert(&self, found: &Attribute, promised: &Field) -> Result<Expr> {
        let (from, to) = (found.data_type(), &promised.data_type);
        match &*self.definition.schema_mode {
            mode if from == to || mode == "TYPE EVOLUTION" => Ok(Expr::column(found)),
            "BINDING" if !is_widening(from, to) => {
                let (name, from, to) = (found.name(), from.quoted(), to.quoted());
                Err(CANNOT_UP_CAST
                    .error(format!("The view's column {name} was {to}, and is now {from}."))
                    .with("expression", name)
                    .with("sourceType", from)
                    .with("targetType", to))
            }
            _ => build::cast_with_mode(
                Expr::column(found),
                to,
                CastMode::Ansi,
                &self.settings.semantics,
            ),
        }
    }
}

fn schema_changed(view: &str, column: &str) -> Error {
    VIEW_SCHEMA_CHANGED
        .error(format!("The query of the view {view} has lost its column {column}."))
        .with("viewName", view)
        .with("colName", column)
}
