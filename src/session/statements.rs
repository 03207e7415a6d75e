//! SQL statements. A query becomes a frame, and any other statement runs at once.

use std::sync::Arc;

use firesteel_plan::logical::{LogicalPlan, Operator};
use firesteel_plan::unresolved::{Name, Relation, Statement};
use firesteel_plan::{Attribute, Expr};
use firesteel_sql::parse_statement;
use firesteel_types::{DataType, Error, Field, Result, Settings, Value};

use crate::catalog::{Bindings, Lookup, StoredQuery, View, quoted, view_name};
use crate::conditions::{
    COLUMN_ALREADY_EXISTS, TABLE_OR_VIEW_NOT_FOUND, VIEW_HAS_TOO_FEW_COLUMNS,
    VIEW_HAS_TOO_MANY_COLUMNS,
};
use crate::{Frame, Session};

impl Session {
    pub fn sql(self: &Arc<Self>, text: &str, bindings: Bindings) -> Result<Frame> {
        match self.parse(text, &bindings)? {
            Statement::Variable(statement) => {
                if let Some(result) = self.run_variable_statement(statement, &bindings)? {
                    return Ok(result);
                }
            }
            Statement::Function(statement) => self.run_function_statement(statement)?,
            Statement::Query(query) => return self.analyze(query, &bindings),
            Statement::Explain { query, mode } => {
                let plan = self.analyze(query, &bindings)?.explain(mode)?;
                return Ok(self.row_of_text(&[("plan", &plan)], true));
            }
            Statement::Set { key, value } => {
                if value.is_some() {
                    self.check_not_variable(&key)?;
                    for key in [Some(&*key), key.strip_prefix("hivevar:")].into_iter().flatten() {
                        self.configure(key, value.as_deref())?;
                    }
                }
                let value = self.configuration().get(&key).unwrap_or_else(|_| "<undefined>".into());
                return Ok(self.row_of_text(&[("key", &key), ("value", &value)], false));
            }
            Statement::Reset { key } => self.reset(key.as_deref())?,
            Statement::CreateTemporaryView { name, columns, query, replace } => {
                self.define_view(&name, columns, query, bindings, replace)?;
            }
            Statement::DropView { name, if_exists } => {
                let dropped =
                    view_name(&name).is_some_and(|(scope, name)| self.drop_view(scope, name));
                if !dropped && !if_exists {
                    let message = format!("The view {} cannot be found.", quoted(&name));
                    return Err(TABLE_OR_VIEW_NOT_FOUND
                        .error(message)
                        .with("relationName", quoted(&name)));
                }
            }
        }
        Ok(self.frame_of(LogicalPlan::new(Operator::Values(Vec::new()), Vec::new(), [])))
    }

    /// The statement, with settings, parameters and identifiers written into its text.
    pub(crate) fn parse(&self, text: &str, bindings: &Bindings) -> Result<Statement> {
        let text = self.configuration().substitute(text)?;
        let text = firesteel_sql::with_parameters(&text, &bindings.parameters)?;
        let evaluate = |argument: &_| match self.constant(argument, bindings) {
            Err(error) if error.condition().name.starts_with("UNRESOLVED_COLUMN") => Ok(None),
            value => value,
        };
        parse_statement(&firesteel_sql::with_identifiers(&text, &evaluate)?)
    }

    /// One row of named strings.
    fn row_of_text(self: &Arc<Self>, cells: &[(&str, &str)], nullable: bool) -> Frame {
        let cell = |&(name, text): &(&str, &str)| {
            let column = Attribute::fresh(Field::new(name, DataType::String, nullable));
            (column, Expr::literal(Value::string(text), DataType::String))
        };
        let (output, row): (Vec<_>, Vec<_>) = cells.iter().map(cell).unzip();
        self.frame_of(LogicalPlan::new(Operator::Values(vec![row]), Vec::new(), output))
    }

    fn define_view(
        &self,
        name: &[Name],
        columns: Vec<Name>,
        query: Relation,
        bindings: Bindings,
        replace: bool,
    ) -> Result<()> {
        let elsewhere = || Error::not_implemented(format!("The lasting view {}", quoted(name)));
        let (scope, own_name) = view_name(name).ok_or_else(elsewhere)?;
        let replaced = self.view(name).filter(|_| replace);
        let schema =
            Lookup::new(self, &bindings).replacing(replaced).analyze(&query)?.plan.schema();
        let own_names: Vec<_> = schema.iter().map(|field| field.name.clone()).collect();
        let names = if columns.is_empty() { own_names.clone() } else { columns };
        let settings = self.settings();
        check_view_columns(name, &names, &own_names, &settings)?;
        let view = View::Query(Box::new(StoredQuery { query, bindings, settings, schema, names }));
        self.add_view(scope, own_name, view, replace)
    }
}

fn check_view_columns(
    view: &[Name],
    names: &[Name],
    data: &[Name],
    settings: &Settings,
) -> Result<()> {
    let list = |names: &[Name]| names.chunks(1).map(quoted).collect::<Vec<_>>().join(", ");
    if names.len() != data.len() {
        let too_few = data.len() < names.len();
        let condition = if too_few { VIEW_HAS_TOO_FEW_COLUMNS } else { VIEW_HAS_TOO_MANY_COLUMNS };
        let (view, names, data) = (quoted(view), list(names), list(data));
        return Err(condition
            .error(format!("The view {view} has the columns {names}, but its query has {data}."))
            .with("viewName", view)
            .with("viewColumns", names)
            .with("dataColumns", data));
    }
    for (position, name) in names.iter().enumerate() {
        if names[..position].iter().any(|earlier| settings.same_name(earlier, name)) {
            let name = quoted(std::slice::from_ref(name));
            let message = format!("The column {name} already exists. Give it another name.");
            return Err(COLUMN_ALREADY_EXISTS.error(message).with("columnName", name));
        }
    }
    Ok(())
}
