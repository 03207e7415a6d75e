//! CREATE, ALTER and DROP VIEW, and CACHE TABLE.

use std::sync::Arc;

use firesteel_plan::metadata::{self, COMMENT};
use firesteel_plan::unresolved::Name;
use firesteel_plan::views::{NewView, ViewChange, ViewColumn, ViewCommand, ViewQuery};
use firesteel_types::ErrorClass::{Analysis, Parse};
use firesteel_types::{Condition, Error, Field, Fields, Result};

use crate::catalog::model::{CATALOG, ObjectName, Table, TableKind, ViewDefinition};
use crate::catalog::names::{check_new_name, table_exists, table_not_found};
use crate::catalog::{Lookup, StoredQuery, View, quoted, view_name};
use crate::conditions::{VIEW_HAS_TOO_FEW_COLUMNS, VIEW_HAS_TOO_MANY_COLUMNS};
use crate::configuration::{VIEW_GENERATED_NAMES, VIEW_SCHEMA_MODES};
use crate::keywords::storage_level;
use crate::{Bindings, Session};

const EXPECT_VIEW: Condition =
    Condition::new(Analysis, "EXPECT_VIEW_NOT_TABLE.NO_ALTERNATIVE", "42809");
const NOT_ENABLED: Condition = Condition::new(Parse, "FEATURE_NOT_ENABLED", "56038");
const TEMPORARY_WITH_SCHEMA_MODE: Condition = Condition::new(
    Analysis,
    "UNSUPPORTED_FEATURE.TEMPORARY_VIEW_WITH_SCHEMA_BINDING_MODE",
    "0A000",
);
const USE_ALTER_TABLE: Condition =
    Condition::new(Analysis, "EXPECT_VIEW_NOT_TABLE.USE_ALTER_TABLE", "42809");
const WRONG_COMMAND: Condition = Condition::new(Analysis, "WRONG_COMMAND_FOR_OBJECT_TYPE", "42809");

fn not_a_view(condition: Condition, table: &ObjectName, operation: &str) -> Error {
    let error = condition.error(format!("{operation} needs a view, and {table} is a table."));
    error.with("tableName", table).with("operation", operation)
}

/// A view whose columns have the query's names.
fn plain_view(name: &[Name], query: ViewQuery, replace: bool) -> NewView {
    let (columns, comment, properties, schema_mode) = Default::default();
    let (name, temporary, if_not_exists) = (name.into(), true, false);
    NewView {
        name,
        temporary,
        replace,
        if_not_exists,
        columns,
        comment,
        properties,
        schema_mode,
        query,
    }
}

impl Session {
    pub fn run_view_command(
        self: &Arc<Self>,
        command: ViewCommand,
        bindings: Bindings,
    ) -> Result<()> {
        match command {
            ViewCommand::Create(view) if view.temporary => {
                self.create_temporary_view(*view, bindings)
            }
            ViewCommand::Create(view) => self.create_stored_view(*view),
            ViewCommand::Alter(name, change) => self.alter_view(&name, change, bindings),
            ViewCommand::Drop { name, if_exists } => self.drop_any_view(&name, if_exists),
            ViewCommand::Cache { name, lazy, options, query } => {
                let level =
                    options.iter().find(|(key, _)| key.eq_ignore_ascii_case("storageLevel"));
                let level = level.map(|(_, name)| storage_level(name)).transpose()?;
                if let Some(query) = query {
                    self.create_temporary_view(plain_view(&name, query, false), bindings)?;
                }
                let frame = self.cache_table(&name, level)?;
                if lazy { Ok(()) } else { frame.job().map(drop) }
            }
            ViewCommand::Uncache { name, if_exists } => match self.find_entry(&name)? {
                None if if_exists => Ok(()),
                _ => self.uncache_table(&name),
            },
            ViewCommand::ClearCache => {
                self.clear_cache();
                Ok(())
            }
        }
    }

    /// The mode to store, for a WITH SCHEMA clause or without one.
    fn new_schema_mode(&self, written: Option<String>) -> Result<String> {
        let configuration = self.configuration();
        let has_modes = configuration.is_on(VIEW_SCHEMA_MODES);
        match written {
            Some(mode) if has_modes => Ok(mode),
            Some(_) => Err(NOT_ENABLED
                .error(format!("WITH SCHEMA needs {VIEW_SCHEMA_MODES} set to true."))
                .with("featureName", "VIEW ... WITH SCHEMA ...")
                .with("configKey", VIEW_SCHEMA_MODES)
                .with("configValue", "true")),
            None if has_modes => Ok(configuration.default_schema_mode().into()),
            None => Ok("BINDING".into()),
        }
    }

    fn view_definition(&self, text: String, schema: &Fields, schema_mode: &str) -> ViewDefinition {
        ViewDefinition {
            text,
            database: self.current_database(),
            settings: self.configuration().kept(),
            query_columns: schema.iter().map(|field| field.name.to_string()).collect(),
            schema_mode: schema_mode.into(),
        }
    }

    fn create_temporary_view(&self, view: NewView, bindings: Bindings) -> Result<()> {
        let NewView { name, replace, columns, comment, query, .. } = view;
        let (scope, own_name) = view_name(&name).ok_or_else(|| table_not_found(quoted(&name)))?;
        let replaced = self.view(&name).filter(|_| replace);
        let lookup = Lookup::new(self, &bindings).replacing(replaced);
        let schema = lookup.analyze(&query.relation)?.plan.schema();
        let view = StoredQuery {
            columns: self.view_columns(&quoted(&name), &columns, &schema)?,
            definition: self.view_definition(query.text, &schema, "BINDING"),
            query: query.relation,
            settings: self.settings(),
            bindings,
            comment,
        };
        self.add_view(scope, own_name, View::Query(Box::new(view)), replace)
    }

    /// The view that `query` would make.
    fn stored_view(
        &self,
        name: ObjectName,
        query: ViewQuery,
        columns: &[ViewColumn],
        mode: &str,
    ) -> Result<Table> {
        let bindings = Bindings::default();
        let lookup = Lookup::new(self, &bindings);
        let any_names = !columns.is_empty() || self.configuration().is_on(VIEW_GENERATED_NAMES);
        let schema = lookup.check_stored_view(&name, &query.relation, any_names)?;
        // Names that the user gave cannot follow the query's.
        let mode = if mode == "EVOLUTION" && !columns.is_empty() { "TYPE EVOLUTION" } else { mode };
        let definition = self.view_definition(query.text, &schema, mode);
        let columns = self.view_columns(&name.to_string(), columns, &schema)?;
        Ok(Table::new(name, TableKind::View(definition), columns))
    }

    fn create_stored_view(&self, view: NewView) -> Result<()> {
        let NewView { name, replace, if_not_exists, columns, comment, properties, .. } = view;
        let name = self.object_name(&name)?;
        check_new_name(&name.name)?;
        let mode = &self.new_schema_mode(view.schema_mode)?;
        let is_free = |existing: Option<Table>| match existing {
            None => Ok(true),
            Some(_) if if_not_exists => Ok(false),
            Some(_) if !replace => Err(table_exists(&name)),
            Some(old) if old.storage().is_some() => {
                Err(not_a_view(EXPECT_VIEW, &name, "CREATE OR REPLACE VIEW"))
            }
            Some(_) => Ok(true),
        };
        if !is_free(self.store().read(|records| records.table(&name))?)? {
            return Ok(());
        }
        let table = Table {
            comment,
            properties,
            ..self.stored_view(name.clone(), view.query, &columns, mode)?
        };
        self.changing_view(&name.parts(), || {
            self.store().write(|records| {
                records.existing_database(&name.database)?;
                if is_free(records.table(&name)?)? { records.put_table(&table) } else { Ok(()) }
            })
        })
    }

    /// The query's columns, under the names and comments that were `listed`, if any were.
    fn view_columns(&self, view: &str, listed: &[ViewColumn], schema: &Fields) -> Result<Fields> {
        if !listed.is_empty() && listed.len() != schema.len() {
            let too_few = schema.len() < listed.len();
            let condition =
                if too_few { VIEW_HAS_TOO_FEW_COLUMNS } else { VIEW_HAS_TOO_MANY_COLUMNS };
            let quote = |name: &Name| quoted(std::slice::from_ref(name));
            let names = Vec::from_iter(listed.iter().map(|own| quote(&own.name))).join(", ");
            let data = Vec::from_iter(schema.iter().map(|own| quote(&own.name))).join(", ");
            return Err(condition
                .error(format!(
                    "The view {view} has the columns {names}, but its query has {data}."
                ))
                .with("viewName", view)
                .with("viewColumns", names)
                .with("dataColumns", data));
        }
        let mut fields: Vec<Field> = schema.to_vec();
        for (field, ViewColumn { name, comment }) in fields.iter_mut().zip(listed) {
            field.name = name.clone();
            if comment.is_some() {
                metadata::set(field, COMMENT, comment.as_deref());
            }
        }
        self.check_distinct(fields.iter().map(|field| &field.name))?;
        Ok(fields.into())
    }

    fn rename_stored_view(&self, old: &[Name], new: &[Name]) -> Result<()> {
        let old = self.object_name(old)?;
        let new = self.new_name(&old, new)?;
        self.store().write(|records| match records.table(&new)? {
            Some(_) => Err(table_exists(&new)),
            None => records.rename_table(&old, &new),
        })
    }

    fn alter_view(&self, name: &[Name], change: ViewChange, bindings: Bindings) -> Result<()> {
        let (entry, (condition, operation)) = (
            self.entry(name)?,
            match &change {
                ViewChange::Query(_) => (EXPECT_VIEW, "ALTER VIEW ... AS"),
                ViewChange::Rename(_) => (USE_ALTER_TABLE, "ALTER VIEW"),
                ViewChange::SetProperties(_) => {
                    (USE_ALTER_TABLE, "ALTER VIEW ... SET TBLPROPERTIES")
                }
                ViewChange::UnsetProperties(_) => {
                    (USE_ALTER_TABLE, "ALTER VIEW ... UNSET TBLPROPERTIES")
                }
                ViewChange::SchemaMode(_) => (EXPECT_VIEW, "ALTER VIEW ... WITH SCHEMA"),
            },
        );
        if !entry.is_view() {
            return Err(not_a_view(condition, &self.object_name(name)?, operation));
        }
        let change = match change {
            ViewChange::Rename(new) if entry.is_temporary => {
                return self.rename_temporary(name, &new);
            }
            ViewChange::Rename(new) => return self.rename_stored_view(name, &new),
            ViewChange::Query(query) if entry.is_temporary => {
                return self.create_temporary_view(plain_view(name, query, true), bindings);
            }
            ViewChange::SchemaMode(_) if entry.is_temporary => {
                let message = "A temporary view cannot have a WITH SCHEMA clause.";
                return Err(TEMPORARY_WITH_SCHEMA_MODE.error(message));
            }
            change => change,
        };
        let old = entry.into_stored(operation)?;
        let edit = |edit: &mut dyn FnMut(&mut Table)| {
            self.changing_view(name, || {
                self.update_table(&old.name, |view| {
                    edit(view);
                    Ok(())
                })
            })
        };
        match (change, &old.kind) {
            (ViewChange::Query(query), TableKind::View(view)) => {
                let new = self.stored_view(old.name.clone(), query, &[], &view.schema_mode)?;
                edit(&mut |view| (view.kind, view.schema) = (new.kind.clone(), new.schema.clone()))
            }
            (ViewChange::SchemaMode(mode), TableKind::View(view)) => {
                let schema_mode = self.new_schema_mode(Some(mode))?;
                let kind = TableKind::View(ViewDefinition { schema_mode, ..view.clone() });
                edit(&mut |view| view.kind = kind.clone())
            }
            (ViewChange::SetProperties(mut properties), _) => edit(&mut |view| {
                view.comment = properties.remove(COMMENT).or(view.comment.take());
                view.properties.append(&mut properties);
            }),
            (ViewChange::UnsetProperties(keys), _) => edit(&mut |view| {
                view.comment.take_if(|_| keys.iter().any(|key| key == COMMENT));
                view.properties.retain(|key, _| !keys.contains(key));
            }),
            _ => Err(Error::internal("ALTER VIEW has found something that is no view.")),
        }
    }

    /// A temporary view hides a stored one.
    pub fn drop_any_view(&self, name: &[Name], if_exists: bool) -> Result<()> {
        if let Some((scope, own)) = view_name(name)
            && self.drop_view(scope, own)
        {
            return Ok(());
        }
        let full = self.object_name(name)?;
        let drop = |records: &crate::catalog::store::Records| match records.table(&full)? {
            None if if_exists => Ok(()),
            None => Err(table_not_found(&full)),
            Some(Table { kind: TableKind::View(_), .. }) => records.remove_table(&full).map(drop),
            Some(table) => Err(WRONG_COMMAND
                .error(format!("{full} is a table. Use DROP TABLE."))
                .with("alternative", "DROP TABLE")
                .with("operation", "DROP VIEW")
                .with(
                    "foundType",
                    if matches!(table.kind, TableKind::Managed(_)) {
                        "MANAGED"
                    } else {
                        "EXTERNAL"
                    },
                )
                .with("requiredType", "VIEW or METRIC_VIEW")
                .with("objectName", format!("{CATALOG}.{}.{}", full.database, full.name))),
        };
        self.changing_view(name, || self.store().write(drop))
    }
}
