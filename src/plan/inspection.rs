//! SHOW, DESCRIBE and ANALYZE, as the user wrote them.

use serde::{Deserialize, Serialize};

use crate::tables::PartitionSpec;
use crate::unresolved::{Name, Relation};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Inspection {
    Show(Show),
    Describe(Describe),
    Analyze { name: Vec<Name>, partition: PartitionSpec, depth: Analysis },
    AnalyzeTables { database: Option<Vec<Name>>, depth: Analysis },
    RefreshFunction(Vec<Name>),
}

/// `IN database LIKE pattern`
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Listing {
    pub database: Option<Vec<Name>>,
    pub pattern: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Show {
    Catalogs(Option<String>),
    Collations(Option<String>),
    Current,
    Databases(Listing),
    Tables {
        listing: Listing,
        extended: bool,
        partition: PartitionSpec,
        json: bool,
    },
    Views(Listing),
    Functions {
        listing: Listing,
        system: bool,
        user: bool,
    },
    Columns {
        table: Vec<Name>,
        database: Option<Vec<Name>>,
    },
    Partitions {
        table: Vec<Name>,
        partition: PartitionSpec,
        json: bool,
    },
    Properties {
        table: Vec<Name>,
        key: Option<String>,
    },
    CreateTable {
        table: Vec<Name>,
        as_serde: bool,
    },
    /// `SET`, or `SET -v`.
    Settings {
        verbose: bool,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Describe {
    Table { name: Vec<Name>, extended: bool, partition: PartitionSpec, json: bool },
    Column { table: Vec<Name>, column: Vec<Name>, extended: bool },
    Query(Relation),
    Database { name: Vec<Name>, extended: bool },
    Function { name: Vec<Name>, extended: bool },
}

/// How much ANALYZE finds out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Analysis {
    /// NOSCAN
    Size,
    Rows,
    /// Of these columns or, with none, of all.
    Columns(Vec<Name>),
}
