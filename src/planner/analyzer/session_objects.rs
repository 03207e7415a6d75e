//! Finds the variables and the SQL functions of the session, and keeps stored functions from
//! depending on anything that ends with it.

use std::sync::Arc;

use firesteel_plan::unresolved::{Analyzed, Name};
use firesteel_types::{Condition, DataType, ErrorClass, Result, Value};

use super::Context;
use super::conditions::quote;
use super::sql_functions::Routine;

const TEMPORARY_REFERENCE: Condition =
    Condition::new(ErrorClass::Analysis, "INVALID_TEMP_OBJ_REFERENCE", "42K0F");

/// The `x` of `x`, `session.x` or `system.session.x`.
pub fn session_object(name: &[Name]) -> Option<&Name> {
    let (own, qualifier) = name.split_last()?;
    matches!(&*qualifier.join(".").to_lowercase(), "" | "session" | "system.session").then_some(own)
}

pub struct VariableValue {
    /// With the scope that it is in.
    pub name: String,
    pub value: Value,
    pub data_type: DataType,
}

impl Context<'_> {
    /// The variable that `parts` start with, and the parts after its name.
    pub(super) fn session_variable(
        self,
        parts: &[Name],
    ) -> Result<Option<(VariableValue, &[Name])>> {
        let in_function = !self.progress.calling.borrow().is_empty();
        let found = (1..=parts.len().min(3)).rev().find_map(|length| {
            let (name, fields) = parts.split_at(length);
            let catalog = self.analyzer.catalog;
            // A function does not see the variables of the script that calls it.
            let variable = match in_function {
                true => catalog.variable(&["session".into(), session_object(name)?.clone()]),
                false => catalog.variable(name),
            };
            Some((variable?, fields))
        });
        self.refuse_temporary(found, "VARIABLE", parts)
    }

    pub(super) fn routine(self, dotted: &str) -> Result<Option<Arc<Routine>>> {
        let name = Vec::from_iter(dotted.split('.').map(Name::from));
        self.find(&name, "FUNCTION", |name| self.analyzer.catalog.sql_function(name))
    }

    pub(super) fn catalog_table(self, name: &[Name]) -> Result<Option<Arc<Analyzed>>> {
        self.progress.reads_table.set(true);
        self.find(name, "VIEW", |name| self.analyzer.catalog.table(name))
    }

    /// In a stored function, a plain name is of the database that was current at its creation.
    fn find<T>(
        self,
        name: &[Name],
        kind: &str,
        look: impl Fn(&[Name]) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let database = self.progress.calling.borrow().last().and_then(|own| own.1.clone());
        let (Some(database), [own]) = (database, name) else { return look(name) };
        match look(&[database, own.clone()])? {
            None => self.refuse_temporary(look(&["session".into(), own.clone()])?, kind, name),
            found => Ok(found),
        }
    }

    fn refuse_temporary<T>(self, found: Option<T>, kind: &str, name: &[Name]) -> Result<Option<T>> {
        let calling = self.progress.calling.borrow();
        let Some((function, Some(_))) = calling.last().filter(|_| found.is_some()) else {
            return Ok(found);
        };
        let (function, name) = (quote(function.split('.')), quote(name));
        Err(TEMPORARY_REFERENCE
            .error(format!(
                "The stored function {function} cannot use the temporary {kind} {name}."
            ))
            .with("obj", "FUNCTION")
            .with("objName", function)
            .with("tempObj", kind)
            .with("tempObjName", name))
    }
}
