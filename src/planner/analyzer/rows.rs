//! Relations that choose, order or move rows and keep every column.

use std::sync::Arc;

use firesteel_functions::conditions::{INVALID_ORDERING_TYPE, UNEXPECTED_INPUT_TYPE};
use firesteel_functions::new_seed;
use firesteel_plan::logical::{LogicalPlan, Operator, Partitioning, PlanRef};
use firesteel_plan::unresolved::{
    Analyzed, Derivation, Expression, Name, Sampling, SortItem, Syntax,
};
use firesteel_plan::{Attribute, ColumnId, ColumnSet, Expr, SortKey};
use firesteel_types::{Condition, DataType, Error, Result, Value};

use super::Context;
use super::aggregation::{aggregation_under, holds_map};
use super::conditions::{
    DATA_TYPE, FILTER_NOT_BOOLEAN, INVALID_WHERE_CONDITION, IS_NEGATIVE, IS_NULL, IS_UNFOLDABLE,
    ORDER_BY_POS_OUT_OF_RANGE, PARTITION_BY_VARIANT, SET_OPERATION_ON_MAP_TYPE,
    SET_OPERATION_ON_VARIANT_TYPE, SUM_OF_LIMIT_AND_OFFSET_EXCEEDS_MAX_INT,
    UNRESOLVED_COLUMN_AMONG_FIELD_NAMES, UNSUPPORTED_EXPR_FOR_OPERATOR, quote,
};
use super::lookup::Reference;
use super::recursion::with_own_recursion;
use super::scope::{Clause, Scope};
use super::select::{Item, pass_through, project, read_all};
use super::spelling::spell;
use super::star::is_star;
use crate::build;
use crate::optimizer::expressions::{attribute_for, has_subquery, long};
use crate::optimizer::operators::{extend, select};

/// `operator` over `plan`, which is the plan of `input` with any missing columns added.
fn same_columns(input: &Arc<Analyzed>, plan: PlanRef, operator: Operator) -> Analyzed {
    let unchanged = Arc::ptr_eq(&plan, &input.plan);
    let plan = LogicalPlan::over(plan, operator);
    let plan = if unchanged { plan } else { select(plan, &input.plan.output) };
    Analyzed::derived(plan, input.labels.clone(), Derivation::Rows, vec![input.clone()])
        .with_hidden(input.hidden.clone())
}

pub fn coalesce(input: &Arc<Analyzed>, partitions: usize) -> Analyzed {
    let operator = Operator::Repartition(Partitioning::Coalesce(partitions));
    same_columns(input, input.plan.clone(), operator)
}

impl Context<'_> {
    pub(super) fn filter(
        self,
        input: &Arc<Analyzed>,
        condition: &Expression,
        clause: Clause,
    ) -> Result<Analyzed> {
        let scope = Scope::new(self, input, clause);
        let mut resolved = [scope.resolve(condition)?];
        if clause == Clause::Having {
            let as_boolean = build::cast(resolved[0].clone(), &DataType::Boolean, self.semantics());
            resolved = [as_boolean.map_err(|error| scope.locate(error, condition))?];
        }
        if resolved[0].data_type != DataType::Boolean {
            let (spelled, actual) = (scope.quoted(condition), resolved[0].data_type.quoted());
            let error = FILTER_NOT_BOOLEAN
                .error(format!("A filter must be a boolean, but this is a {actual}."))
                .with("filter", spelled)
                .with("type", actual);
            return Err(scope.locate(error, condition));
        }
        if let Some(aggregate) = scope.misplaced_aggregate() {
            let spelled = scope.quoted(condition);
            return Err(INVALID_WHERE_CONDITION
                .error(format!(
                    "The WHERE condition {spelled} cannot hold the aggregate {aggregate}."
                ))
                .with("condition", spelled)
                .with("expressionList", aggregate)
                .at(condition.origin.as_ref()));
        }
        let plan =
            scope.supply_columns(&mut resolved).map_err(|own| scope.locate(own, condition))?;
        let [condition] = resolved;
        Ok(same_columns(input, plan, Operator::Filter(condition)))
    }

    pub(super) fn sort(
        self,
        input: &Arc<Analyzed>,
        items: &[SortItem],
        global: bool,
    ) -> Result<Analyzed> {
        let scope = Scope::new(self, input, Clause::Sort);
        let (mut exprs, mut orders) = (Vec::new(), Vec::new());
        for SortItem { expression, order } in items {
            let keys = scope.sort_keys(expression, items.len() == 1);
            exprs.extend(keys.map_err(|error| scope.locate(error, expression))?);
            orders.resize(exprs.len(), *order);
        }
        scope.forbid_aggregates("Sort")?;
        // Over groups, a subquery may repeat one of the keys.
        let groups = scope.ungrouped().and_then(|_| aggregation_under(&input.plan));
        if !groups.is_some_and(|groups| groups.operator.expressions().into_iter().any(has_subquery))
        {
            exprs.iter().try_for_each(|key| scope.check_plain_subqueries(key, "ORDER BY"))?;
        }
        let plan = scope.supply_columns(&mut exprs)?;
        let keys = exprs.into_iter().zip(orders).map(|(expr, order)| SortKey { expr, order });
        Ok(same_columns(input, plan, Operator::Sort { keys: keys.collect(), global }))
    }

    pub(super) fn limit(
        self,
        input: &Arc<Analyzed>,
        offset: Option<&Expression>,
        count: Option<&Expression>,
    ) -> Result<Analyzed> {
        let offset = offset.map(|offset| self.row_count("offset", offset)).transpose()?;
        let count = count.map(|count| self.row_count("limit", count)).transpose()?;
        if let Some((offset, count)) = offset.zip(count)
            && i32::try_from(offset + count).is_err()
        {
            return Err(SUM_OF_LIMIT_AND_OFFSET_EXCEEDS_MAX_INT
                .error("The sum of LIMIT and OFFSET must fit an \"INT\".")
                .with("limit", count)
                .with("offset", offset));
        }
        let operator = Operator::Limit { offset: offset.unwrap_or(0), count };
        Ok(same_columns(input, with_own_recursion(&input.plan)?, operator))
    }

    fn row_count(self, clause: &str, expression: &Expression) -> Result<u64> {
        let expr = self.standalone(expression)?;
        let invalid = |condition: Condition, problem: String| {
            let spelled = format!("\"{}\"", spell(expression));
            let error = condition.error(format!("The {clause} {spelled} {problem}."));
            error.with("name", clause).with("expr", spelled).at(expression.origin.as_ref())
        };
        if !build::is_constant(&expr) {
            return Err(invalid(IS_UNFOLDABLE, "must be a constant".into()));
        }
        if expr.data_type != DataType::Integer {
            let actual = expr.data_type.quoted();
            let error = invalid(DATA_TYPE, format!("must be an \"INT\", not a {actual}"));
            return Err(error.with("dataType", actual));
        }
        let count = build::evaluate(&expr)?.as_integer();
        let count = count.ok_or_else(|| invalid(IS_NULL, "must not be null".into()))?;
        u64::try_from(count)
            .map_err(|_| invalid(IS_NEGATIVE, "must not be negative".into()).with("v", count))
    }

    /// Puts the rows of equal `keys` in one partition, of however many.
    pub(super) fn cluster(self, input: &Arc<Analyzed>, keys: &[Expression]) -> Result<Analyzed> {
        let keys = Scope::new(self, input, Clause::Select).resolve_all(keys)?;
        let partitioning = Partitioning::Adaptive { hash: self.partition_hash(keys)? };
        let plan = self.with_hidden_columns(&input.plan, input)?;
        Ok(same_columns(input, plan, Operator::Repartition(partitioning)))
    }

    fn partition_hash(self, keys: Vec<Expr>) -> Result<Expr> {
        let Some(key) = keys.iter().find(|key| key.data_type.has_variant()) else {
            let keys = keys.into_iter().map(build::collations::key).collect::<Result<_>>()?;
            return build::call("hash", keys, self.semantics());
        };
        let data_type = key.data_type.quoted();
        let message = format!("Rows cannot be partitioned by a value of the type {data_type}.");
        Err(PARTITION_BY_VARIANT.error(message).with("dataType", data_type))
    }

    pub(super) fn repartition(
        self,
        input: &Arc<Analyzed>,
        partitions: Option<usize>,
        keys: &[Expression],
    ) -> Result<Analyzed> {
        let partitions = partitions.unwrap_or(self.analyzer.settings.shuffle_partitions);
        let partitions = build::limits::checked_partitions(partitions)?;
        let scope = Scope::new(self, input, Clause::Filter);
        let mut keys = scope.resolve_all(keys)?;
        scope.forbid_aggregates("RepartitionByExpression")?;
        let plan = scope.supply_columns(&mut keys)?;
        let partitioning = if keys.is_empty() {
            Partitioning::RoundRobin(partitions)
        } else {
            Partitioning::Hash { hash: self.partition_hash(keys)?, partitions }
        };
        Ok(same_columns(input, plan, Operator::Repartition(partitioning)))
    }

    pub(super) fn repartition_by_id(
        self,
        input: &Arc<Analyzed>,
        partitions: usize,
        id: &Expression,
    ) -> Result<Analyzed> {
        let scope = Scope::new(self, input, Clause::Select);
        let number = scope.resolve(id)?;
        scope.forbid_aggregates("RepartitionByExpression")?;
        if number.data_type != DataType::Integer {
            let actual = number.data_type.quoted();
            let error = UNEXPECTED_INPUT_TYPE
                .error(format!("A partition id must be an \"INT\", not {actual}."))
                .with("requiredType", "\"INT\"")
                .with("inputType", actual);
            return Err(scope.locate(error, id));
        }
        let first = Expr::literal(Value::Integer(0), DataType::Integer);
        let hash = build::coalesce(vec![number, first], self.semantics())?;
        let partitions = build::limits::checked_partitions(partitions)?;
        let operator = Operator::Repartition(Partitioning::Hash { hash, partitions });
        Ok(same_columns(input, scope.supply_columns(&mut [])?, operator))
    }

    pub(super) fn sample(
        self,
        input: &Arc<Analyzed>,
        method: Sampling,
        seed: Option<i64>,
    ) -> Result<Analyzed> {
        let seed = seed.unwrap_or_else(new_seed);
        let draw = |function, fractions: &[f64]| {
            let double = |&fraction| Expr::literal(Value::Float(fraction), DataType::Double);
            let arguments = [long(seed)].into_iter().chain(fractions.iter().map(double));
            build::call(function, arguments.collect(), self.semantics())
        };
        let (plan, operator) = match method {
            Sampling::Bernoulli { lower, upper } => {
                (input.plan.clone(), Operator::Filter(draw("bernoulli_sample", &[lower, upper])?))
            }
            Sampling::Poisson { mean } => {
                let count = draw("poisson_sample", &[mean])?;
                let times = attribute_for("times", &count);
                let operator = Operator::Replicate { times: times.id };
                (extend(input.plan.clone(), [(count, times)]), operator)
            }
        };
        Ok(same_columns(input, plan, operator))
    }

    /// One row for each value of the columns called `names`, or of all. Only a DataFrame's later
    /// steps can see through it: in SQL, a sort by what DISTINCT dropped would have no meaning.
    pub(super) fn distinct(
        self,
        input: &Arc<Analyzed>,
        names: Option<&[Name]>,
        of_frame: bool,
    ) -> Result<Analyzed> {
        let mut keys = match names {
            Some(names) => self.all_named(input, names)?,
            None => input.plan.output.to_vec(),
        };
        check_comparable(&keys)?;
        let mut is_key = ColumnSet::default();
        keys.retain(|key| is_key.insert(key.id));
        let derivation = if of_frame { Derivation::Deduplicated } else { Derivation::Opaque };
        if keys.is_empty() {
            let plan = LogicalPlan::over(
                input.plan.clone(),
                Operator::Limit { offset: 0, count: Some(1) },
            );
            return Ok(Analyzed::derived(
                plan,
                input.labels.clone(),
                derivation,
                vec![input.clone()],
            ));
        }
        let (mut items, mut aggregates, mut output) =
            (pass_through(input), Vec::new(), keys.clone());
        for item in items.iter_mut().filter(|item| !is_key.contains(&item.attribute.id)) {
            aggregates
                .push(build::aggregate("first", vec![item.expr.clone()], self.semantics())?.0);
            item.label.identity = Some(item.label.identity_of(&item.attribute));
            item.attribute.id = ColumnId::fresh();
            *item = Item::passed(&item.attribute, &item.label);
            output.push(item.attribute.clone());
        }
        let operator =
            Operator::Aggregate { keys: keys.iter().map(Expr::column).collect(), aggregates };
        let plan = LogicalPlan::new(operator, vec![input.plan.clone()], output);
        Ok(project(plan, items, derivation, vec![input.clone()]))
    }

    fn all_named(self, input: &Analyzed, names: &[Name]) -> Result<Vec<Attribute>> {
        let mut columns = Vec::new();
        for name in names {
            let positions = self.positions_named(input, name);
            if positions.is_empty() {
                return Err(not_among(name, &input.plan.output));
            }
            columns.extend(positions.iter().map(|position| input.plan.output[*position].clone()));
        }
        Ok(columns)
    }
}

impl Scope<'_> {
    /// The first aggregate function, spelled, if there are no groups here for it to be over.
    pub fn misplaced_aggregate(&self) -> Option<String> {
        let aggregate = self.notes.borrow().aggregate.clone()?;
        self.ungrouped().is_none().then(|| self.spell(&aggregate))
    }

    pub fn forbid_aggregates(&self, operator: &str) -> Result<()> {
        let Some(aggregate) = self.misplaced_aggregate() else { return Ok(()) };
        Err(UNSUPPORTED_EXPR_FOR_OPERATOR
            .error(format!("The operator {operator} cannot hold the aggregate \"{aggregate}\"."))
            .with("operator", operator)
            .with("invalidExprSqls", format!("\"{aggregate}\"")))
    }

    /// What one item of ORDER BY sorts by. `ALL` is every column, if it is `alone` and no column.
    fn sort_keys(&self, expression: &Expression, alone: bool) -> Result<Vec<Expr>> {
        let output = &self.input.plan.output;
        let keys = match &*expression.syntax {
            Syntax::Ordinal(position) => {
                let index = usize::try_from(*position).ok().and_then(|own| own.checked_sub(1));
                let column = index.and_then(|index| output.get(index)).ok_or_else(|| {
                    let size = output.len();
                    ORDER_BY_POS_OUT_OF_RANGE
                        .error(format!(
                            "ORDER BY position {position} is not in the select list of {size}."
                        ))
                        .with("index", position)
                        .with("size", size)
                })?;
                vec![Expr::column(column)]
            }
            Syntax::Name(parts)
                if alone
                    && matches!(&parts[..], [name] if name.eq_ignore_ascii_case("all"))
                    && self.find(Reference::Name(parts))?.is_none_or(|found| found.depth > 0) =>
            {
                read_all(&self.input.plan).collect()
            }
            _ if is_star(expression) => {
                self.expand_star(expression)?.into_iter().map(|item| item.expr).collect()
            }
            _ => vec![self.resolve(expression)?],
        };
        let Some(key) = keys.iter().find(|key| !key.data_type.is_orderable()) else {
            return Ok(keys);
        };
        let data_type = key.data_type.quoted();
        Err(INVALID_ORDERING_TYPE
            .error(format!("Values of the type {data_type} cannot be sorted."))
            .with("functionName", "`sortorder`")
            .with("dataType", data_type))
    }
}

pub fn not_among(name: &str, columns: &[Attribute]) -> Error {
    let names = columns.iter().map(|column| &**column.name()).collect::<Vec<_>>().join(", ");
    UNRESOLVED_COLUMN_AMONG_FIELD_NAMES
        .error(format!("Cannot resolve column name \"{name}\" among ({names})."))
        .with("colName", name)
        .with("fieldNames", names)
}

pub fn check_comparable(columns: &[Attribute]) -> Result<()> {
    let is_refused = |of: &DataType| holds_map(of) || of.has_variant();
    let Some(column) = columns.iter().find(|column| is_refused(column.data_type())) else {
        return Ok(());
    };
    let condition = match holds_map(column.data_type()) {
        true => SET_OPERATION_ON_MAP_TYPE,
        false => SET_OPERATION_ON_VARIANT_TYPE,
    };
    let (name, data_type) = (quote([column.name()]), column.data_type().quoted());
    Err(condition
        .error(format!("DISTINCT and set operations cannot compare {name}, a {data_type}."))
        .with("colName", name)
        .with("dataType", data_type))
}
