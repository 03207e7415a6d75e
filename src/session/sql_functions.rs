//! Creates, finds and drops functions that are written in SQL.

use std::collections::BTreeMap;
use std::sync::Arc;

use firesteel_plan::routines::{FunctionStatement, SqlFunction};
use firesteel_plan::unresolved::{Name, Statement};
use firesteel_planner::analyzer::{Routine, is_spark_function, session_object};
use firesteel_sql::parse_statement;
use firesteel_types::ErrorClass::{Analysis, Parse};
use firesteel_types::{Condition, Error, Result};
use parking_lot::RwLock;

use crate::Session;
use crate::catalog::model::{StoredFunction, now};
use crate::catalog::{Bindings, Lookup, quoted};

const ALREADY_EXISTS: Condition = Condition::new(Analysis, "ROUTINE_ALREADY_EXISTS", "42723");
const BUILT_IN: Condition = Condition::new(Analysis, "FORBIDDEN_OPERATION", "42809");
const IS_TEMPORARY: Condition =
    Condition::new(Analysis, "EXPECT_PERSISTENT_FUNCTION_NOT_TEMP", "42809");
const NOT_FOUND: Condition = Condition::new(Analysis, "ROUTINE_NOT_FOUND", "42883");
const NOT_SQL: Condition = Condition::new(
    Analysis,
    "USER_DEFINED_FUNCTIONS.CANNOT_REPLACE_NON_SQL_UDF_WITH_SQL_UDF",
    "42601",
);
const QUALIFIED: Condition = Condition::new(Parse, "INVALID_TEMP_OBJ_QUALIFIER", "42602");

/// The temporary ones, by their names in lower case.
pub type SqlFunctions = RwLock<BTreeMap<String, Arc<Routine>>>;

fn about(condition: Condition, name: &[Name], problem: &str) -> Error {
    let name = quoted(name);
    condition.error(format!("The function {name} {problem}.")).with("routineName", name)
}

fn temporary_name(name: &[Name]) -> Result<&Name> {
    session_object(name).ok_or_else(|| about(QUALIFIED, name, "is temporary, so it has no schema"))
}

impl Session {
    pub(crate) fn temporary_function(&self, name: &[Name]) -> Option<Arc<Routine>> {
        self.sql_functions.read().get(&session_object(name)?.to_lowercase()).cloned()
    }

    pub(crate) fn stored_function(&self, name: &[Name]) -> Result<Option<Arc<Routine>>> {
        let Ok(name) = self.object_name(name) else { return Ok(None) };
        let stored = self.store().read(|records| records.function(&name))?;
        stored.map(|stored| self.revive(&stored).map(Arc::new)).transpose()
    }

    fn revive(&self, stored: &StoredFunction) -> Result<Routine> {
        let Statement::Function(FunctionStatement::Create { function, .. }) =
            parse_statement(&stored.statement)?
        else {
            return Err(Error::internal("a stored function must be a CREATE FUNCTION"));
        };
        Ok(Routine {
            definition: SqlFunction { name: stored.name.parts().into(), ..*function },
            database: Some(stored.database.as_str().into()),
            settings: self.settings_with(&stored.settings)?,
        })
    }

    pub(crate) fn run_function_statement(&self, statement: FunctionStatement) -> Result<()> {
        match statement {
            FunctionStatement::Create { function, temporary: true, replace, .. } => {
                self.create_temporary_function(*function, replace)
            }
            FunctionStatement::Create { function, replace, if_not_exists, .. } => {
                self.create_stored_function(*function, replace, if_not_exists)
            }
            FunctionStatement::Drop { name, temporary, if_exists } => {
                let dropped = match temporary {
                    true => self.drop_temporary_function(temporary_name(&name)?),
                    false => {
                        let name = self.object_name(&name)?;
                        self.store().write(|records| records.remove_function(&name))?
                    }
                };
                match &name[..] {
                    _ if dropped => Ok(()),
                    [own] if is_spark_function(&own.to_lowercase()) => {
                        Err(about(BUILT_IN, &name, "is built in, and cannot be dropped"))
                    }
                    [own] if self.has_temporary_function(own) => {
                        Err(about(IS_TEMPORARY, &name, "is temporary: use DROP TEMPORARY FUNCTION"))
                    }
                    _ if if_exists => Ok(()),
                    _ => Err(about(NOT_FOUND, &name, "cannot be found")),
                }
            }
        }
    }

    fn checked(&self, definition: SqlFunction, database: Option<Name>) -> Result<Routine> {
        let routine = Routine { definition, database, settings: self.settings() };
        Lookup::new(self, &Bindings::default()).analyzer().check_function(routine)
    }

    fn has_python_function(&self, name: &str) -> bool {
        self.udf(name).is_some() || self.table_functions.get(name).is_some()
    }

    fn has_temporary_function(&self, name: &str) -> bool {
        self.has_python_function(name)
            || self.sql_functions.read().contains_key(&name.to_lowercase())
    }

    fn drop_temporary_function(&self, name: &str) -> bool {
        let key = name.to_lowercase();
        self.sql_functions.write().remove(&key).is_some() | self.udfs.write().remove(&key).is_some()
    }

    fn create_temporary_function(&self, mut function: SqlFunction, replace: bool) -> Result<()> {
        let own = temporary_name(&function.name)?.clone();
        let (key, name) = (own.to_lowercase(), vec![own]);
        function.name = name.clone();
        let routine = self.checked(function, None)?;
        let is_foreign = is_spark_function(&key) || self.has_python_function(&key);
        if !replace && (is_foreign || self.has_temporary_function(&key)) {
            return Err(about(ALREADY_EXISTS, &name, "already exists"));
        }
        if is_foreign {
            return Err(about(NOT_SQL, &name, "is not written in SQL, so SQL cannot replace it"));
        }
        self.sql_functions.write().insert(key, routine.into());
        Ok(())
    }

    fn create_stored_function(
        &self,
        function: SqlFunction,
        replace: bool,
        if_not_exists: bool,
    ) -> Result<()> {
        let (name, database) = (self.object_name(&function.name)?, self.current_database());
        let function = SqlFunction { name: name.parts().into(), ..function };
        let SqlFunction { name: parts, text: statement, .. } =
            self.checked(function, Some(database.as_str().into()))?.definition;
        let settings = self.configuration().kept();
        let (owner, created) = (whoami::username(), now());
        let stored = StoredFunction { name, statement, database, settings, owner, created };
        self.store().write(|records| {
            records.existing_database(&stored.name.database)?;
            match records.function(&stored.name)? {
                Some(_) if if_not_exists => Ok(()),
                Some(_) if !replace => Err(about(ALREADY_EXISTS, &parts, "already exists")),
                _ => records.put_function(&stored),
            }
        })
    }
}
