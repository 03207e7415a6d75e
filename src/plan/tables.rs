//! The statements that make, fill, change and drop databases and tables, as the user wrote them.

use std::collections::BTreeMap;

use firesteel_types::{DataType, Field, quote_if_needed, recurse};
use serde::{Deserialize, Serialize};

use crate::unresolved::{Expression, Name, Relation};

/// With keys as they were written.
pub type Properties = BTreeMap<String, String>;

/// `PARTITION (a = 1, b)`
pub type PartitionSpec = Vec<(Name, Option<Expression>)>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum TableCommand {
    CreateDatabase {
        name: Vec<Name>,
        if_not_exists: bool,
        comment: Option<String>,
        location: Option<String>,
        properties: Properties,
    },
    AlterDatabase(Vec<Name>, DatabaseChange),
    DropDatabase {
        name: Vec<Name>,
        if_exists: bool,
        cascade: bool,
    },
    Use(Vec<Name>),
    SetCatalog(Name),
    CreateTable {
        definition: TableDefinition,
        if_not_exists: bool,
        model: TableModel,
    },
    /// CREATE TEMPORARY VIEW ... USING
    CreateFileView {
        definition: TableDefinition,
        replace: bool,
    },
    /// `FROM t INSERT ... INSERT ...` has several.
    Insert(Vec<(InsertTarget, Relation)>),
    Load {
        path: String,
        /// Whether the files are copied, and not moved.
        local: bool,
        insertion: Insertion,
    },
    AlterTable(Vec<Name>, TableChange),
    DropTable {
        name: Vec<Name>,
        if_exists: bool,
    },
    RefreshTable(Vec<Name>),
    RefreshPath(String),
    /// What Spark's own catalog does not do even for a table that is yet to be made.
    Unsupported {
        table: Vec<Name>,
        operation: String,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum DatabaseChange {
    SetProperties(Properties),
    UnsetProperties(Vec<String>),
    Location(String),
    Comment(Option<String>),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct TableDefinition {
    pub name: Vec<Name>,
    /// A default is in its column's metadata, as text.
    pub columns: Vec<Field>,
    pub provider: Option<String>,
    /// Hive's STORED AS, in lower case. Its ROW FORMAT is among the options.
    pub stored_as: Option<String>,
    pub options: Properties,
    pub location: Option<String>,
    /// Columns, and calls such as `bucket(4, id)`.
    pub partitioning: Vec<Expression>,
    pub buckets: Option<Bucketing>,
    pub clustering: Vec<Vec<Name>>,
    pub comment: Option<String>,
    pub properties: Properties,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bucketing {
    pub count: i64,
    pub columns: Vec<Name>,
    pub sort_columns: Vec<Name>,
}

/// Where a new table's columns come from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum TableModel {
    /// From its definition or, if that has none, from its files.
    Columns,
    Query(Relation),
    Like(Vec<Name>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum InsertTarget {
    Table(Insertion),
    /// It has a location, a format and options.
    Directory(TableDefinition),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Insertion {
    pub table: Vec<Name>,
    pub overwrite: bool,
    pub partition: PartitionSpec,
    pub if_not_exists: bool,
    pub columns: ColumnMatching,
    pub options: Properties,
}

/// Which of a table's columns each of a query's goes to.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub enum ColumnMatching {
    #[default]
    Position,
    Listed(Vec<Name>),
    Name,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum TableChange {
    Rename(Vec<Name>),
    /// Each with the struct column that it is to be a field of, if any.
    AddColumns(Vec<(Vec<Name>, Field)>),
    AlterColumns(Vec<(Vec<Name>, ColumnChange)>),
    SetProperties(Properties),
    UnsetProperties(Vec<String>),
    SetOptions(Properties),
    Comment(Option<String>),
    ClusterBy(Vec<Vec<Name>>),
    Location(PartitionSpec, String),
    AddPartitions {
        partitions: Vec<(PartitionSpec, Option<String>)>,
        if_not_exists: bool,
    },
    DropPartitions {
        partitions: Vec<PartitionSpec>,
        if_exists: bool,
    },
    RenamePartition(PartitionSpec, PartitionSpec),
    /// Adds the partitions that have a folder, and drops those that have none.
    Repair {
        add: bool,
        drop: bool,
    },
    Truncate(PartitionSpec),
    /// An operation, by Spark's name for it, that no table of files has.
    Unsupported(String),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ColumnChange {
    /// The column as it is to be declared.
    Type(Field),
    Comment(String),
    Default(Option<String>),
}

impl TableCommand {
    pub fn partition_specs(&mut self) -> Vec<&mut PartitionSpec> {
        match self {
            Self::Insert(inserts) => (inserts.iter_mut())
                .filter_map(|(target, _)| match target {
                    InsertTarget::Table(insertion) => Some(&mut insertion.partition),
                    InsertTarget::Directory(_) => None,
                })
                .collect(),
            Self::Load { insertion, .. } => vec![&mut insertion.partition],
            Self::AlterTable(_, change) => match change {
                TableChange::Location(spec, _) | TableChange::Truncate(spec) => vec![spec],
                TableChange::RenamePartition(old, new) => vec![old, new],
                TableChange::DropPartitions { partitions, .. } => partitions.iter_mut().collect(),
                TableChange::AddPartitions { partitions, .. } => {
                    partitions.iter_mut().map(|(spec, _)| spec).collect()
                }
                _ => Vec::new(),
            },
            _ => Vec::new(),
        }
    }
}

/// What a declaration says of one string in a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StringLength {
    Any,
    /// CHAR(n)
    Exactly(u32),
    /// VARCHAR(n)
    AtMost(u32),
}

/// The name of a type whose strings, from left to right, have these lengths, if any is limited.
pub fn declared_name(data_type: &DataType, lengths: &[StringLength]) -> Option<String> {
    let is_limited = lengths.iter().any(|length| *length != StringLength::Any);
    is_limited.then(|| name_with_lengths(data_type, &mut lengths.iter()))
}

fn name_with_lengths(data_type: &DataType, lengths: &mut std::slice::Iter<StringLength>) -> String {
    let mut name = |inner: &DataType| recurse(|| name_with_lengths(inner, lengths));
    match data_type {
        DataType::Array { element, .. } => format!("array<{}>", name(element)),
        DataType::Map { key, value, .. } => format!("map<{},{}>", name(key), name(value)),
        DataType::Struct(fields) => {
            let member = |field: &Field| {
                format!("{}:{}", quote_if_needed(&field.name), name(&field.data_type))
            };
            format!("struct<{}>", fields.iter().map(member).collect::<Vec<_>>().join(","))
        }
        DataType::String => match lengths.next() {
            Some(StringLength::Exactly(length)) => format!("char({length})"),
            Some(StringLength::AtMost(length)) => format!("varchar({length})"),
            Some(StringLength::Any) | None => data_type.to_string(),
        },
        other => other.to_string(),
    }
}
