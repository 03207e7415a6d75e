//! SQL scripts: `BEGIN ... END`.
//!
//! Statements and conditions stay text until they run, since `IDENTIFIER` of a variable can make
//! them different each time.

use serde::{Deserialize, Serialize};

use crate::unresolved::Name;

/// A scope of variables and handlers. Labels are in lower case.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Block {
    pub label: Option<Name>,
    pub handlers: Vec<Handler>,
    pub steps: Vec<Step>,
}

/// What runs, in the place of the rest of its block, after one of these errors.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Handler {
    pub catches: Vec<Catch>,
    pub step: Step,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Catch {
    Condition(String),
    State(String),
    NotFound,
    Any,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Step {
    Statement(String),
    Block(Box<Block>),
    /// IF and CASE
    Choice {
        branches: Vec<(String, Vec<Step>)>,
        otherwise: Vec<Step>,
    },
    /// WHILE, REPEAT and LOOP
    Loop {
        label: Option<Name>,
        as_long_as: Option<String>,
        body: Vec<Step>,
        until: Option<String>,
    },
    /// The columns of each row are variables, which `row` qualifies.
    For {
        label: Option<Name>,
        row: Option<Name>,
        query: String,
        body: Vec<Step>,
    },
    Leave(Name),
    Iterate(Name),
}
