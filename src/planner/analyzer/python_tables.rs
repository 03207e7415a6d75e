//! Resolves the relations that Python functions make: mapped partitions and groups, and UDTFs.

use std::sync::Arc;

use firesteel_plan::python_tables::PythonRelation;
use firesteel_plan::unresolved::{Analyzed, Expression, Relation};
use firesteel_types::{Error, Result, recurse};

use super::Context;
use super::aggregation::holds_map;
use super::conditions::{NOT_A_SCALAR_FUNCTION, quote};
use super::scope::{Clause, Scope};
use super::star::is_star;
use crate::build::python::{Grouped, map_groups, map_partitions};

impl Context<'_> {
    pub(super) fn python_relation(self, relation: &PythonRelation) -> Result<Analyzed> {
        let of = |input: &Relation| recurse(|| self.relation(input));
        let plan = match relation {
            PythonRelation::Partitions { input, function, output } => {
                let input = &of(input)?.plan;
                map_partitions(input.clone(), &input.output, function.clone(), output)
            }
            PythonRelation::Groups { inputs, function, output } => {
                let inputs = inputs.iter().map(|(input, keys)| self.grouped(&of(input)?, keys));
                let inputs = inputs.collect::<Result<Vec<_>>>()?;
                map_groups(&inputs, function.clone(), output, self.semantics())?
            }
            PythonRelation::Call { function, arguments } => {
                return self.python_table_function(function, arguments);
            }
        };
        Ok(Analyzed::new(plan))
    }

    fn grouped(self, input: &Arc<Analyzed>, written: &[Expression]) -> Result<Grouped> {
        let (scope, mut keys) = (Scope::new(self, input, Clause::Filter), Vec::new());
        for key in written {
            if is_star(key) {
                keys.extend(scope.expand_star(key)?.into_iter().map(|item| item.expr));
            } else {
                keys.push(scope.resolve(key)?);
            }
        }
        scope.forbid_aggregates("FlatMapGroups")?;
        if keys.iter().any(|key| holds_map(&key.data_type)) {
            return Err(Error::not_implemented("Grouping by a map"));
        }
        let plan = scope.supply_columns(&mut keys)?;
        Ok(Grouped { plan, keys, columns: input.plan.output.to_vec() })
    }

    /// Fails if an expression calls `name`, which is a table function.
    pub(super) fn refuse_table_function(self, name: &str) -> Result<()> {
        let Some(function) = self.analyzer.catalog.table_function(name) else { return Ok(()) };
        let name = quote([function.name]);
        let message = format!("{name} is a table function. Call it in the FROM clause.");
        Err(NOT_A_SCALAR_FUNCTION.error(message).with("functionName", name))
    }
}
