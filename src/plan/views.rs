//! The statements about views and about what is cached, as the user wrote them.

use serde::{Deserialize, Serialize};

use crate::tables::Properties;
use crate::unresolved::{Name, Relation};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ViewCommand {
    Create(Box<NewView>),
    Alter(Vec<Name>, ViewChange),
    Drop {
        name: Vec<Name>,
        if_exists: bool,
    },
    /// With a `query`, it first makes a temporary view.
    Cache {
        name: Vec<Name>,
        lazy: bool,
        options: Properties,
        query: Option<ViewQuery>,
    },
    Uncache {
        name: Vec<Name>,
        if_exists: bool,
    },
    ClearCache,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ViewQuery {
    pub relation: Relation,
    pub text: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NewView {
    /// That of a global temporary view starts with `global_temp`.
    pub name: Vec<Name>,
    pub temporary: bool,
    pub replace: bool,
    pub if_not_exists: bool,
    pub columns: Vec<ViewColumn>,
    pub comment: Option<String>,
    pub properties: Properties,
    pub schema_mode: Option<String>,
    pub query: ViewQuery,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ViewColumn {
    pub name: Name,
    pub comment: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ViewChange {
    Query(ViewQuery),
    Rename(Vec<Name>),
    SetProperties(Properties),
    UnsetProperties(Vec<String>),
    SchemaMode(String),
}
