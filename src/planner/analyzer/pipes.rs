//! The pipe operators that no clause of SELECT stands for.

use std::sync::Arc;

use firesteel_plan::unresolved::{Analyzed, Derivation, Expression, Grouping, PipeStep, Syntax};
use firesteel_types::Result;

use super::Context;
use super::calls::has_aggregate;
use super::conditions::{
    GROUP_BY_POS_OUT_OF_RANGE, PIPE_OPERATOR_AGGREGATE_EXPRESSION_CONTAINS_NO_AGGREGATE_FUNCTION,
    PIPE_OPERATOR_CONTAINS_AGGREGATE_FUNCTION,
};
use super::scope::{Clause, Scope};
use super::select::pass_through;
use super::star::is_star;

impl Context<'_> {
    pub(super) fn pipe(self, input: &Arc<Analyzed>, step: &PipeStep) -> Result<Analyzed> {
        let mut scope = Scope::new(self, input, Clause::Select);
        match step {
            PipeStep::Boundary => {
                let (plan, labels) = (input.plan.clone(), input.labels.clone());
                let same = Analyzed::derived(plan, labels, Derivation::Opaque, vec![input.clone()]);
                Ok(same.with_hidden(input.hidden.clone()))
            }
            PipeStep::Extend(list) => {
                if let Some(star) = list.iter().find(|item| is_star(item)) {
                    scope.resolve(star)?;
                }
                let items = [pass_through(input), scope.items(list)?].concat();
                scope.forbid_piped_aggregates("EXTEND")?;
                scope.finish_select(input, items)
            }
            PipeStep::Set(name, value) => {
                scope.resolve(&Syntax::Name(vec![name.clone()]).into())?;
                scope.takes_windows.set(true);
                scope.resolve(value)?;
                scope.forbid_piped_aggregates("SET")?;
                self.with_columns(input, &[(name.clone(), value.clone())])
            }
            PipeStep::Drop(names) => {
                let star = Syntax::Star { qualifier: Vec::new(), except: names.clone() };
                self.select(input, &[star.into()])
            }
            PipeStep::Aggregate { keys, items } => self.piped_aggregate(input, keys, items),
        }
    }

    fn piped_aggregate(
        self,
        input: &Arc<Analyzed>,
        keys: &[Expression],
        items: &[Expression],
    ) -> Result<Analyzed> {
        let keys = keys.iter().map(|key| input_column(input, key)).collect::<Result<Vec<_>>>()?;
        let checked = Scope::new(self, input, Clause::Select).items(items)?;
        let reads_alias = |id| checked.iter().any(|item| item.attribute.id == id);
        for (item, written) in checked.iter().zip(items) {
            let is_derived = item.expr.any(&mut |node| {
                node.as_column()
                    .is_some_and(|id| input.position_of(id).is_none() && reads_alias(id))
            });
            if !has_aggregate(&item.expr) && !is_derived {
                let name = item.attribute.name();
                return Err(PIPE_OPERATOR_AGGREGATE_EXPRESSION_CONTAINS_NO_AGGREGATE_FUNCTION
                    .error(format!("|> AGGREGATE takes only aggregates, and {name} is not one."))
                    .with("expr", name)
                    .at(written.origin.as_ref()));
            }
        }
        let list = [&keys, items].concat();
        self.aggregate(input, &Grouping::Keys(keys), &list, None)
    }
}

/// After a pipe, a position in GROUP BY counts the input's columns.
fn input_column(input: &Arc<Analyzed>, key: &Expression) -> Result<Expression> {
    let Syntax::Ordinal(position) = *key.syntax else { return Ok(key.clone()) };
    let index = usize::try_from(position).ok().and_then(|position| position.checked_sub(1));
    let Some(attribute) = index.and_then(|index| input.plan.output.get(index)).cloned() else {
        return Err(GROUP_BY_POS_OUT_OF_RANGE
            .error(format!("The input has no column at GROUP BY position {position}."))
            .with("index", position)
            .with("size", input.plan.output.len()));
    };
    Ok(Syntax::Attribute { attribute, frame: input.clone() }.into())
}

impl Scope<'_> {
    fn forbid_piped_aggregates(&self, clause: &str) -> Result<()> {
        let Some(aggregate) = self.misplaced_aggregate() else { return Ok(()) };
        Err(PIPE_OPERATOR_CONTAINS_AGGREGATE_FUNCTION
            .error(format!("|> {clause} cannot hold the aggregate {aggregate}. Use |> AGGREGATE."))
            .with("expr", aggregate)
            .with("clause", clause))
    }
}
