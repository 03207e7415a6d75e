//! Session variables and functions written in SQL, and the statements about them.

use firesteel_types::{DataType, Field};
use serde::{Deserialize, Serialize};

use crate::unresolved::{Expression, Name, Relation};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum VariableStatement {
    /// It has a type, a default, or both.
    Declare {
        names: Vec<Vec<Name>>,
        data_type: Option<DataType>,
        default: Option<Expression>,
        replace: bool,
    },
    /// `SET VAR (a, b) = (query)`. Separate values arrive as one row of a query.
    Set {
        names: Vec<Vec<Name>>,
        query: Relation,
    },
    Drop {
        name: Vec<Name>,
        if_exists: bool,
    },
    Execute(Execution),
}

/// `EXECUTE IMMEDIATE text INTO variables USING arguments`
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Execution {
    pub text: Expression,
    pub into: Vec<Vec<Name>>,
    pub arguments: Vec<Expression>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum FunctionStatement {
    Create { function: Box<SqlFunction>, temporary: bool, replace: bool, if_not_exists: bool },
    Drop { name: Vec<Name>, temporary: bool, if_exists: bool },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SqlFunction {
    pub name: Vec<Name>,
    pub parameters: Vec<Parameter>,
    pub body: FunctionBody,
    /// False under CONTAINS SQL, which promises that it reads no table.
    pub may_read_tables: bool,
    /// The statement that defines it.
    pub text: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Parameter {
    pub name: Name,
    pub data_type: DataType,
    pub default: Option<Expression>,
}

/// What follows RETURN. Without `returns`, the result has the body's own types.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum FunctionBody {
    Scalar { value: Expression, returns: Option<DataType> },
    Table { query: Relation, returns: Option<Vec<Field>> },
}
