//! PIVOT and UNPIVOT as the user wrote them.

use serde::{Deserialize, Serialize};

use crate::unresolved::{Expression, Name};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Reshaping {
    Pivot(Pivot),
    Unpivot(Unpivot),
}

/// A column for each value and aggregate.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pivot {
    /// Without any, as in SQL, they are the columns that the other parts do not read.
    pub keys: Option<Vec<Expression>>,
    pub column: Expression,
    pub values: Vec<Expression>,
    pub aggregates: Vec<Expression>,
}

/// A row for each input row and group of columns. One of `kept` and `groups` may be left out, and
/// is then the columns that the other does not read.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Unpivot {
    pub kept: Option<Vec<Expression>>,
    /// Each has a column for each of `value_columns`, and may have an alias.
    pub groups: Option<Vec<(Vec<Expression>, Option<Name>)>>,
    pub name_column: Name,
    pub value_columns: Vec<Name>,
    pub include_nulls: bool,
}
