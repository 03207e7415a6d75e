//! The errors of the statements on databases and tables.

use std::path::Path;

use firesteel_types::{Condition, Error, ErrorClass};

use crate::catalog::model::ObjectName;

pub const fn analysis(name: &'static str, sql_state: &'static str) -> Condition {
    Condition::new(ErrorClass::Analysis, name, sql_state)
}

pub const CATALOG_NOT_FOUND: Condition =
    Condition::new(ErrorClass::Spark, "CATALOG_NOT_FOUND", "42P08");
pub const HOLDS_WAREHOUSE: Condition = analysis("PROTECTED_PATH", "42K03");
const LOCATION_ALREADY_EXISTS: Condition =
    Condition::new(ErrorClass::Runtime, "LOCATION_ALREADY_EXISTS", "42710");
const UNABLE_TO_CHANGE_FOLDER: Condition =
    Condition::new(ErrorClass::Spark, "UNABLE_TO_CHANGE_DIRECTORY", "58030");
const UNRESOLVED_COLUMN: Condition = analysis("UNRESOLVED_COLUMN.WITH_SUGGESTION", "42703");

pub fn unsupported(table: &ObjectName, operation: &str) -> Error {
    let class = match operation {
        "UPDATE TABLE" | "MERGE INTO TABLE" => ErrorClass::UnsupportedOperation,
        _ => ErrorClass::Analysis,
    };
    let name = match operation {
        "SET SERDE" => "UNSUPPORTED_FEATURE.ALTER_TABLE_SERDE_FOR_DATASOURCE_TABLE",
        _ => "UNSUPPORTED_FEATURE.TABLE_OPERATION",
    };
    Condition::new(class, name, "0A000")
        .error(format!("The table {table} does not support {operation}."))
        .with("tableName", table)
        .with("operation", operation)
}

pub fn location_in_use(table: &ObjectName, folder: &Path) -> Error {
    let location = format!("'file:{}'", folder.display());
    LOCATION_ALREADY_EXISTS
        .error(format!(
            "Cannot give {table} the folder {location}, which holds files. Remove it, or create \
             an external table with that LOCATION."
        ))
        .with("location", location)
        .with("identifier", table)
}

pub fn folder_failed(folder: &Path, cause: std::io::Error) -> Error {
    let path = folder.display();
    UNABLE_TO_CHANGE_FOLDER.error(format!("Cannot change {path}: {cause}.")).with("path", path)
}

pub fn no_such_column(name: &str, columns: &[firesteel_types::Field]) -> Error {
    let proposal = listed(columns.iter().take(5).map(|column| &column.name));
    UNRESOLVED_COLUMN
        .error(format!("The table has no column {name}. Did you mean one of [{proposal}]?"))
        .with("objectName", name)
        .with("proposal", proposal)
}

/// `` `a`, `b` ``
pub fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let quoted = names.into_iter().map(|name| crate::catalog::quoted(&[name.as_ref().into()]));
    quoted.collect::<Vec<_>>().join(", ")
}
