//! The operator that turns each element of an array or a map into a row.

pub use firesteel_functions::Part;
use serde::{Deserialize, Serialize};

use crate::logical::{LogicalPlan, Operator, PlanRef};
use crate::{Attribute, Expr};

/// Its output is the input's columns, then one for each of `parts`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Generator {
    pub collection: Expr,
    pub parts: Vec<Part>,
    /// Whether a row whose collection is empty or null is kept, with nulls for the parts.
    pub outer: bool,
}

impl Generator {
    /// The columns that it passes on, and those that it makes.
    pub fn split<'a>(&self, output: &'a [Attribute]) -> (&'a [Attribute], &'a [Attribute]) {
        output.split_at(output.len().saturating_sub(self.parts.len()))
    }

    /// The operator over `input`. The last of `columns` are those that it makes.
    pub fn over(self, input: PlanRef, columns: &[Attribute]) -> PlanRef {
        let output = [&input.output, self.split(columns).1].concat();
        LogicalPlan::new(Operator::Generate(self), vec![input], output)
    }
}
