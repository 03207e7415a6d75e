//! What the catalog knows of databases, tables, partitions and functions.
//!
//! The structs that derive serde's traits are stored as JSON, so their fields' names are part of
//! the store's format. A column's comment, default and declared type are in its metadata: see
//! [`firesteel_plan::metadata`].

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use firesteel_types::{Field, Fields, Result};
use serde::{Deserialize, Serialize};

use super::names::expected_table;
use super::quoted;

pub const CATALOG: &str = "spark_catalog";
pub const DEFAULT_DATABASE: &str = "default";

pub type Properties = BTreeMap<String, String>;

#[derive(Clone, Debug, PartialEq)]
pub struct Database {
    pub name: String,
    pub location: PathBuf,
    pub comment: String,
    pub owner: String,
    pub properties: Properties,
}

/// The full name of a table, a view or a function, as the store spells it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ObjectName {
    pub database: String,
    pub name: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub name: ObjectName,
    pub kind: TableKind,
    /// The columns that the files hold, then the partition columns.
    pub schema: Fields,
    pub comment: Option<String>,
    pub properties: Properties,
    pub owner: String,
    /// Milliseconds since 1970.
    pub created: i64,
    pub statistics: Option<Statistics>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TableKind {
    /// The catalog owns the files, and deletes them with the table.
    Managed(Storage),
    External(Storage),
    View(ViewDefinition),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Storage {
    /// The format as the user named it, or `hive`.
    pub provider: String,
    pub location: PathBuf,
    /// The reader's and the writer's options, with keys as the user wrote them.
    pub options: Properties,
    /// The format behind the provider `hive`: `textfile`, `parquet`, `orc` or `avro`.
    pub stored_as: Option<String>,
    pub partition_columns: Vec<String>,
    pub buckets: Option<Buckets>,
    /// Each is a column, or a path to a nested field.
    pub clustering_columns: Vec<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Buckets {
    pub count: u32,
    pub columns: Vec<String>,
    pub sort_columns: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ViewDefinition {
    pub text: String,
    /// The current database and the settings when the view was made.
    pub database: String,
    pub settings: Properties,
    /// What the query calls the view's columns.
    pub query_columns: Vec<String>,
    /// `BINDING`, `COMPENSATION`, `TYPE EVOLUTION` or `EVOLUTION`.
    pub schema_mode: String,
}

/// What ANALYZE found.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Statistics {
    pub bytes: u64,
    pub rows: Option<u64>,
    /// By column: `min`, `max`, `num_nulls` and the like, as DESCRIBE shows them.
    pub columns: BTreeMap<String, Properties>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Partition {
    /// For each partition column, its value cast to a string.
    pub values: Vec<Option<String>>,
    /// Only for one that is not in its `key=value` folder under the table.
    pub location: Option<PathBuf>,
    /// Milliseconds since 1970.
    pub created: i64,
    pub statistics: Option<Statistics>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct StoredFunction {
    pub name: ObjectName,
    /// The text of its CREATE FUNCTION statement.
    pub statement: String,
    /// The current database and the settings when the function was made.
    pub database: String,
    pub settings: Properties,
    pub owner: String,
    /// Milliseconds since 1970.
    pub created: i64,
}

pub fn now() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}

impl ObjectName {
    pub fn parts(&self) -> [firesteel_plan::unresolved::Name; 3] {
        [CATALOG, &self.database, &self.name].map(Into::into)
    }
}

/// As errors have it: `` `spark_catalog`.`default`.`t` ``.
impl fmt::Display for ObjectName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&quoted(&self.parts()))
    }
}

impl Table {
    /// A table that this user makes now, without a comment or properties.
    pub fn new(name: ObjectName, kind: TableKind, schema: Fields) -> Self {
        let (comment, properties, statistics) = Default::default();
        let (owner, created) = (whoami::username(), now());
        Self { name, kind, schema, comment, properties, owner, created, statistics }
    }

    /// A view has none.
    pub fn storage(&self) -> Option<&Storage> {
        match &self.kind {
            TableKind::Managed(storage) | TableKind::External(storage) => Some(storage),
            TableKind::View(_) => None,
        }
    }

    pub fn storage_mut(&mut self) -> Option<&mut Storage> {
        match &mut self.kind {
            TableKind::Managed(storage) | TableKind::External(storage) => Some(storage),
            TableKind::View(_) => None,
        }
    }

    /// The storage of what a statement needs to be a table, and not a view.
    pub fn files(&self) -> Result<&Storage> {
        self.storage().ok_or_else(|| expected_table(&self.name))
    }

    pub fn is_managed(&self) -> bool {
        matches!(self.kind, TableKind::Managed(_))
    }

    /// Whether the catalog deletes and moves this folder along with the table.
    pub fn owns(&self, folder: &Path) -> bool {
        let is_inside = |own: &Storage| folder.starts_with(&own.location) && folder != own.location;
        self.is_managed() && self.storage().is_some_and(is_inside)
    }

    pub fn data_columns(&self) -> &[Field] {
        let keys = self.storage().map_or(0, |storage| storage.partition_columns.len());
        &self.schema[..self.schema.len().saturating_sub(keys)]
    }

    pub fn partition_columns(&self) -> &[Field] {
        &self.schema[self.data_columns().len()..]
    }

    /// `year=2024/month=1`: the partition's name, and its usual folder under the table's.
    pub fn partition_name(&self, values: &[Option<String>]) -> String {
        let folder = |(column, value): (&Field, &Option<String>)| {
            firesteel_io::files::partition_folder(&column.name, value.as_deref())
        };
        self.partition_columns().iter().zip(values).map(folder).collect::<Vec<_>>().join("/")
    }

    pub fn partition_location(&self, partition: &Partition) -> PathBuf {
        let folder = self.storage().map(|storage| storage.location.clone()).unwrap_or_default();
        let usual = || folder.join(self.partition_name(&partition.values));
        partition.location.clone().unwrap_or_else(usual)
    }
}

impl Partition {
    pub fn new(values: Vec<Option<String>>) -> Self {
        Self { values, location: None, created: now(), statistics: None }
    }
}
