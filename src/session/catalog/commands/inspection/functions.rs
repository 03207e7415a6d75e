//! Lists and describes functions: built-in, registered from Python, or written in SQL.

use std::collections::BTreeSet;

use firesteel_functions::lookup;
use firesteel_plan::inspection::Listing;
use firesteel_plan::routines::{FunctionBody, SqlFunction};
use firesteel_plan::unresolved::Name;
use firesteel_planner::analyzer::{session_object, spark_functions};
use firesteel_types::{Condition, Result};

use super::{condition, matcher};
use crate::Session;
use crate::catalog::model::CATALOG;
use crate::catalog::quoted;

const NOT_STORED: Condition = condition("_LEGACY_ERROR_TEMP_1256", "42000");
const ROUTINE_NOT_FOUND: Condition = condition("ROUTINE_NOT_FOUND", "42883");
const UNRESOLVED_ROUTINE: Condition = condition("UNRESOLVED_ROUTINE", "42883");

/// Those that Spark lists among its functions.
const OPERATORS: &str = "! != % & * + - / < << <= <=> <> = == > >= >> >>> ^ between case | || ~";

pub struct FunctionEntry {
    pub name: String,
    /// Only a stored function has one.
    pub database: Option<String>,
    pub is_built_in: bool,
}

impl FunctionEntry {
    pub(super) fn full_name(&self) -> String {
        match &self.database {
            Some(database) => format!("{CATALOG}.{database}.{}", self.name),
            None => self.name.clone(),
        }
    }

    pub fn description(&self) -> &'static str {
        lookup(&self.name).filter(|_| self.is_built_in).map_or("N/A.", |function| function.doc)
    }
}

fn built_in_names() -> impl Iterator<Item = &'static str> {
    spark_functions().chain(OPERATORS.split(' '))
}

impl Session {
    fn temporary_function_names(&self) -> BTreeSet<String> {
        let mut names = BTreeSet::from_iter(self.udfs.read().keys().cloned());
        names.extend(self.sql_functions.read().keys().cloned());
        names.extend(self.table_functions.names());
        names
    }

    /// The built-in and the temporary functions, and the database's, sorted by their full names.
    pub fn functions(&self, listing: &Listing) -> Result<Vec<FunctionEntry>> {
        let database = self.listed_database(listing.database.as_deref())?;
        let stored = self.store().read(|records| {
            records.existing_database(&database)?;
            records.functions(&database)
        })?;
        let entry = |name, database, is_built_in| FunctionEntry { name, database, is_built_in };
        let mut entries = Vec::from_iter(
            self.temporary_function_names().into_iter().map(|name| entry(name, None, false)),
        );
        entries.extend(built_in_names().map(|name| entry(name.into(), None, true)));
        entries.extend(
            stored.into_iter().map(|own| entry(own.name.name, Some(database.clone()), false)),
        );
        let matches = matcher(listing.pattern.as_deref());
        entries.retain(|entry| matches(&entry.name));
        entries.sort_by_cached_key(FunctionEntry::full_name);
        entries.dedup_by_key(|entry| entry.full_name());
        Ok(entries)
    }

    pub fn find_function(&self, name: &[Name]) -> Result<Option<FunctionEntry>> {
        let dotted = name.join(".").to_lowercase();
        if let Some(own) = dotted.trim_start_matches("system.").strip_prefix("builtin.") {
            let entry = FunctionEntry { name: own.into(), database: None, is_built_in: true };
            return Ok(built_in_names().any(|known| known == own).then_some(entry));
        }
        if let Some(own) = session_object(name).map(|own| own.to_lowercase()) {
            let is_built_in = !self.temporary_function_names().contains(&own);
            if !is_built_in || built_in_names().any(|known| known == own) {
                return Ok(Some(FunctionEntry { name: own, database: None, is_built_in }));
            }
        }
        let name = self.object_name(name)?;
        let found = self.store().read(|records| records.function(&name))?.map(|own| own.name);
        Ok(found.map(|own| FunctionEntry {
            name: own.name,
            database: Some(own.database),
            is_built_in: false,
        }))
    }

    pub fn function(&self, name: &[Name]) -> Result<FunctionEntry> {
        self.find_function(name)?.ok_or_else(|| {
            let message = format!("The function {} cannot be found.", quoted(name));
            UNRESOLVED_ROUTINE.error(message).with("routineName", quoted(name))
        })
    }

    /// Each use of a stored function reads its definition, so this only checks the name.
    pub(super) fn refresh_function(&self, name: &[Name]) -> Result<()> {
        let (found, quoted) = (self.find_function(name)?, quoted(name));
        match found {
            Some(FunctionEntry { database: Some(_), .. }) => Ok(()),
            Some(found) => Err(NOT_STORED
                .error(format!("The function {quoted} is not stored, and cannot be refreshed."))
                .with("functionName", found.name)),
            None => Err(ROUTINE_NOT_FOUND
                .error(format!("The function {quoted} cannot be found."))
                .with("routineName", quoted)),
        }
    }

    pub(super) fn describe_function(&self, name: &[Name], extended: bool) -> Result<Vec<String>> {
        let entry = self.function(name)?;
        let routine = match entry.database {
            Some(_) => self.stored_function(name)?,
            None => self.temporary_function(name),
        };
        if let Some(routine) = routine {
            return Ok(sql_function_lines(&entry, &routine.definition, extended));
        }
        let mut lines =
            vec![format!("Function: {}", entry.name), format!("Usage: {}", entry.description())];
        if let Some(function) = lookup(&entry.name).filter(|_| extended && entry.is_built_in) {
            let (call, result) = function.example;
            lines.push(format!(
                "Extended Usage:\n    Examples:\n      > SELECT {call};\n       {result}\n"
            ));
        }
        Ok(lines)
    }
}

/// Names and types in two columns.
fn aligned<'a>(pairs: impl Iterator<Item = (&'a str, String)> + Clone) -> Vec<String> {
    let widths = pairs.clone().map(|(name, type_name)| (name.len(), type_name.len()));
    let (left, right) = widths.fold((0, 0), |most, own| (own.0.max(most.0), own.1.max(most.1)));
    pairs.map(|(name, type_name)| format!("{name:left$} {type_name:right$}")).collect()
}

fn sql_function_lines(
    entry: &FunctionEntry,
    function: &SqlFunction,
    extended: bool,
) -> Vec<String> {
    let parameters = function.parameters.iter().map(|own| (&*own.name, own.data_type.sql()));
    let inputs =
        if function.parameters.is_empty() { vec!["()".into()] } else { aligned(parameters) };
    let (kind, returns) = match &function.body {
        FunctionBody::Scalar { returns, .. } => {
            ("SCALAR", returns.iter().map(|own| own.sql()).collect())
        }
        FunctionBody::Table { returns, .. } => (
            "TABLE",
            aligned(returns.iter().flatten().map(|own| (&*own.name, own.data_type.sql()))),
        ),
    };
    let mut facts = vec![
        ("Function:", vec![entry.full_name()]),
        ("Type:", vec![kind.into()]),
        ("Input:", inputs),
        ("Returns:", returns),
    ];
    if extended {
        facts.push(("Definition:", vec![function.text.clone()]));
    }
    let width = facts.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
    let lines = facts.into_iter().flat_map(|(label, values)| {
        let labels = std::iter::once(label).chain(std::iter::repeat(""));
        labels.zip(values).map(move |(label, value)| format!("{label:width$} {value}"))
    });
    lines.collect()
}
