//! Joins: by a condition, by USING columns, natural ones, and those of a frame with itself.

use std::sync::Arc;

use firesteel_plan::logical::{self, LogicalPlan, Operator, PlanRef};
use firesteel_plan::unresolved::{
    Analyzed, Derivation, Expression, JoinCriteria, JoinKind, Label, Name, Syntax,
};
use firesteel_plan::{Attribute, ColumnId, ColumnSet, Expr};
use firesteel_types::{DataType, Result};
use foldhash::HashSet;

use super::Context;
use super::conditions::{
    INVALID_NON_DETERMINISTIC_EXPRESSIONS, JOIN_CONDITION_IS_NOT_BOOLEAN_TYPE,
    UNRESOLVED_USING_COLUMN_FOR_JOIN, locate_mismatch, quote,
};
use super::lookup::{identity_in, lookup_identity};
use super::scope::{Clause, Scope};
use super::select::{Item, project};
use super::subquery::columns_read;
use crate::build;
use crate::optimizer::operators::select;

type Column = (Attribute, Label);

/// One input of a join.
#[derive(Clone)]
struct Side {
    /// Its output has only the hidden columns that the join reads, so it is mostly the relation's
    /// own plan, by which the cache knows it.
    plan: PlanRef,
    columns: Vec<Column>,
    hidden: Vec<Column>,
}

impl Side {
    fn of(relation: &Analyzed) -> Self {
        let columns = relation.columns().map(|(own, label)| (own.clone(), label.clone())).collect();
        Self { plan: relation.plan.clone(), columns, hidden: relation.hidden.clone() }
    }

    fn all_columns(&mut self) -> impl Iterator<Item = &mut Column> {
        self.columns.iter_mut().chain(&mut self.hidden)
    }

    /// Where a column is on both sides, the left one stays what `df["a"]` means.
    fn yield_identities(&mut self, left: &mut Side, relation: &Arc<Analyzed>) {
        let taken: ColumnSet =
            left.all_columns().map(|(own, label)| label.identity_of(own)).collect();
        for (attribute, label) in self.all_columns() {
            let identity = label.identity_of(attribute);
            if taken.contains(&identity) {
                (label.identity, label.copy_of) = (None, Some((identity, relation.clone())));
            }
        }
    }

    /// The columns as they are after the join: the plan's, and those that the user can name.
    fn joined(mut self, padded: bool) -> (Vec<Attribute>, Self) {
        let pad = |own: &Attribute| match padded && !own.nullable() {
            true => own.as_nullable(),
            false => own.clone(),
        };
        self.all_columns().for_each(|(attribute, _)| *attribute = pad(attribute));
        (self.plan.output.iter().map(pad).collect(), self)
    }

    fn take_keys(&mut self, keys: &[ColumnId]) -> Vec<Column> {
        let find = |key: &ColumnId| self.columns.iter().find(|(own, _)| own.id == *key).cloned();
        let taken = keys.iter().filter_map(find).collect();
        self.columns.retain(|(own, _)| !keys.contains(&own.id));
        taken
    }
}

/// The join's plan, and its sides as they show in the output.
fn join_sides(
    left: Side,
    right: Side,
    kind: JoinKind,
    condition: Option<Expr>,
) -> (PlanRef, Side, Side) {
    let inputs = vec![left.plan.clone(), right.plan.clone()];
    let (mut output, left) = left.joined(matches!(kind, JoinKind::Right | JoinKind::Full));
    let (mut added, mut right) = right.joined(matches!(kind, JoinKind::Left | JoinKind::Full));
    if matches!(kind, JoinKind::Semi | JoinKind::Anti) {
        (right.columns, right.hidden) = Default::default();
    } else {
        output.append(&mut added);
    }
    let kind = match kind {
        JoinKind::Inner => logical::JoinKind::Inner,
        JoinKind::Left => logical::JoinKind::Left,
        JoinKind::Right => logical::JoinKind::Right,
        JoinKind::Full => logical::JoinKind::Full,
        JoinKind::Semi => logical::JoinKind::Semi,
        JoinKind::Anti => logical::JoinKind::Anti,
    };
    (LogicalPlan::new(Operator::Join { kind, condition }, inputs, output), left, right)
}

/// The join with the left side's columns, then the right side's.
fn side_by_side(
    (plan, left, right): (PlanRef, Side, Side),
    inputs: Vec<Arc<Analyzed>>,
) -> Analyzed {
    let (output, labels): (Vec<_>, Vec<_>) = left.columns.into_iter().chain(right.columns).unzip();
    let plan = select(plan, &output);
    Analyzed::derived(plan, labels.into(), Derivation::Opaque, inputs)
        .with_hidden([left.hidden, right.hidden].concat())
}

impl Context<'_> {
    pub(super) fn join(
        self,
        left: &Arc<Analyzed>,
        right: &Arc<Analyzed>,
        kind: JoinKind,
        criteria: &JoinCriteria,
    ) -> Result<Analyzed> {
        let (mut left_side, mut right_side) = (Side::of(left), Side::of(right));
        right_side.yield_identities(&mut left_side, right);
        let inputs = vec![left.clone(), right.clone()];
        let condition = match criteria {
            JoinCriteria::None => None,
            JoinCriteria::On(condition) => {
                let pairs =
                    join_sides(left_side.clone(), right_side.clone(), JoinKind::Inner, None);
                let pairs = side_by_side(pairs, Vec::new());
                let resolved =
                    self.join_condition(&pairs, [&mut left_side, &mut right_side], condition)?;
                if build::is_random(&resolved) {
                    let spelled = format!("\"{}\"", super::spell(condition));
                    let message =
                        format!("A join's condition must be deterministic, unlike {spelled}.");
                    return Err(INVALID_NON_DETERMINISTIC_EXPRESSIONS
                        .error(message)
                        .with("sqlExprs", spelled));
                }
                Some(resolved)
            }
            JoinCriteria::Using(names) => {
                return self.join_using([left_side, right_side], kind, names, inputs);
            }
            JoinCriteria::Natural => {
                let names = left.plan.output.iter().map(|column| column.name().clone());
                let shared = names.filter(|name| !self.positions_named(right, name).is_empty());
                let mut seen = HashSet::default();
                let shared: Vec<_> =
                    shared.filter(|name| seen.insert(self.name_key(name))).collect();
                return self.join_using([left_side, right_side], kind, &shared, inputs);
            }
        };
        Ok(side_by_side(join_sides(left_side, right_side, kind, condition), inputs))
    }

    /// Brings the hidden columns that are `read` into the side's plan.
    fn reveal(self, side: &mut Side, read: &ColumnSet) -> Result<()> {
        let hidden = side.hidden.iter().map(|(own, _)| own.id).filter(|id| read.contains(id));
        side.plan = self.pass_up(&side.plan, &Vec::from_iter(hidden))?.0;
        Ok(())
    }

    fn join_condition(
        self,
        pairs: &Analyzed,
        [left, right]: [&mut Side; 2],
        condition: &Expression,
    ) -> Result<Expr> {
        let scope = Scope::new(self, pairs, Clause::Join);
        let resolved = scope.resolve(condition)?;
        scope.forbid_aggregates("Join")?;
        if !pairs.hidden.is_empty() {
            let read = columns_read(&resolved);
            self.reveal(left, &read)?;
            self.reveal(right, &read)?;
        }
        scope.check_join_subqueries(&resolved, &left.plan)?;
        if resolved.data_type == DataType::Boolean {
            return Ok(resolved);
        }
        let (spelled, actual) = (scope.quoted(condition), resolved.data_type.quoted());
        Err(JOIN_CONDITION_IS_NOT_BOOLEAN_TYPE
            .error(format!("The join condition {spelled} must be a boolean, not a {actual}."))
            .with("joinCondition", spelled)
            .with("conditionType", actual)
            .at(condition.origin.as_ref()))
    }

    /// The output is each key once, then the other columns of the left side and of the right.
    fn join_using(
        self,
        [left, right]: [Side; 2],
        kind: JoinKind,
        names: &[Name],
        inputs: Vec<Arc<Analyzed>>,
    ) -> Result<Analyzed> {
        let (mut left_keys, mut right_keys, mut terms) = (Vec::new(), Vec::new(), Vec::new());
        for name in names {
            let left = self.using_column(&inputs[0], name, "left")?;
            let right = self.using_column(&inputs[1], name, "right")?;
            let equal = build::call("=", [left, right].map(Expr::column).into(), self.semantics());
            let spelled = || format!("({} = {})", left.name(), right.name());
            terms.push(equal.map_err(|error| locate_mismatch(error, spelled, |_| None))?);
            left_keys.push(left.id);
            right_keys.push(right.id);
        }
        let (plan, mut left, mut right) = join_sides(left, right, kind, Expr::all(terms));
        let (left_keys, right_keys) = (left.take_keys(&left_keys), right.take_keys(&right_keys));
        let passed = |(attribute, label): &Column| Item::passed(attribute, label);
        let (keys, hidden): (Vec<_>, _) = match kind {
            JoinKind::Right => (right_keys.iter().map(passed).collect(), left_keys),
            JoinKind::Full => {
                let either = |((left, _), (right, _)): (&Column, &Column)| {
                    let key =
                        build::coalesce([left, right].map(Expr::column).into(), self.semantics());
                    Ok(Item::computed(key?, left.name().clone(), None))
                };
                let keys = left_keys.iter().zip(&right_keys).map(either).collect::<Result<_>>()?;
                (keys, [left_keys, right_keys].concat())
            }
            _ => (left_keys.iter().map(passed).collect(), right_keys),
        };
        let others = left.columns.iter().chain(&right.columns).map(passed);
        let items = keys.into_iter().chain(others).collect();
        let hidden = [hidden, left.hidden, right.hidden].concat();
        Ok(project(plan, items, Derivation::Opaque, inputs).with_hidden(hidden))
    }

    fn using_column<'r>(
        self,
        relation: &'r Analyzed,
        name: &str,
        side: &str,
    ) -> Result<&'r Attribute> {
        let output = &relation.plan.output;
        let first = self.positions_named(relation, name).first().map(|position| &output[*position]);
        first.ok_or_else(|| {
            let mut columns: Vec<_> = output.iter().map(|column| quote([column.name()])).collect();
            columns.sort();
            let (name, columns) = (quote([name]), columns.join(", "));
            UNRESOLVED_USING_COLUMN_FOR_JOIN
                .error(format!(
                    "USING column {name} is not on the {side} side, which has [{columns}]."
                ))
                .with("colName", name)
                .with("side", side)
                .with("suggestion", columns)
        })
    }
}

impl Scope<'_> {
    /// In a self-join, `left["a"] == right["a"]` names one column twice. As nobody means that, it
    /// compares the left side's column with the right side's copy.
    pub fn self_join_operands(&self, operator: &str, operands: &[Expression]) -> Option<Vec<Expr>> {
        let ([left, right], Clause::Join, "=" | "==" | "<=>") = (operands, self.clause, operator)
        else {
            return None;
        };
        let identity = |operand: &Expression| match &*operand.syntax {
            Syntax::Attribute { attribute, frame } => Some(identity_in(frame, attribute)),
            _ => None,
        };
        for (position, [column, value]) in [[left, right], [right, left]].into_iter().enumerate() {
            // Where both sides are the one frame, it is all the same which is compared with a value.
            if let (Syntax::Attribute { frame, .. }, Syntax::Literal(..)) =
                (&*column.syntax, &*value.syntax)
                && self.input.plan.output.len() == 2 * frame.plan.output.len()
                && self
                    .input
                    .labels
                    .iter()
                    .filter_map(|label| label.copy_of.as_ref())
                    .any(|(_, side)| side.inputs.first().is_some_and(|own| Arc::ptr_eq(own, frame)))
            {
                let column = lookup_identity(self.input, identity(column)?)?.attribute;
                let mut operands = vec![Expr::column(column), self.resolve(value).ok()?];
                operands.rotate_left(position);
                return Some(operands);
            }
        }
        let identity = identity(left).filter(|own| Some(*own) == identity(right))?;
        let is_copy = |label: &Label| label.copy_of.as_ref().is_some_and(|own| own.0 == identity);
        let (copy, _) = self.input.columns().filter(|(_, label)| is_copy(label)).last()?;
        let original = lookup_identity(self.input, identity)?.attribute;
        Some([original, copy].map(Expr::column).into())
    }
}
