//! Generators, such as `explode`: in a select list, in LATERAL VIEW, and as tables.
//!
//! ```text
//!                                     Project k, col
//! SELECT k, explode(a) FROM t    =>   └ Generate col of a
//!                                       └ t
//! ```

use std::sync::Arc;

use firesteel_functions::conditions::UNEXPECTED_INPUT_TYPE;
use firesteel_functions::lookup;
use firesteel_plan::logical::PlanRef;
use firesteel_plan::unresolved::{Analyzed, Expression, Label, Name, Syntax};
use firesteel_plan::{Attribute, Expr};
use firesteel_types::{Condition, Error, ErrorClass, Field, Result};

use super::Context;
use super::aggregation::Aggregation;
use super::conditions::quote;
use super::named_arguments::positional;
use super::scope::{Clause, Scope};
use super::select::{Item, pass_through, project_rows};
use super::subquery::columns_read;
use super::tables::one_row;
use super::time_windows::all_windows;
use crate::build::generators::{self, Generated, is_generator};

const fn condition(name: &'static str, state: &'static str) -> Condition {
    Condition::new(ErrorClass::Analysis, name, state)
}

const ALIAS_NUMBER_MISMATCH: Condition = condition("UDTF_ALIAS_NUMBER_MISMATCH", "42802");
const MULTI_ALIAS_WITHOUT_GENERATOR: Condition =
    condition("MULTI_ALIAS_WITHOUT_GENERATOR", "42K0E");
const NESTED_IN_EXPRESSIONS: Condition =
    condition("UNSUPPORTED_GENERATOR.NESTED_IN_EXPRESSIONS", "42K0E");
const NOT_GENERATOR: Condition = condition("UNSUPPORTED_GENERATOR.NOT_GENERATOR", "42K0E");
const OUTSIDE_SELECT: Condition = condition("UNSUPPORTED_GENERATOR.OUTSIDE_SELECT", "42K0E");
const ROUTINE_NOT_FOUND: Condition = condition("ROUTINE_NOT_FOUND", "42883");
const TABLE_ALIASES_MISMATCH: Condition = condition("NUM_TABLE_VALUE_ALIASES_MISMATCH", "42826");

impl Generated {
    fn named(mut self, names: &[Name]) -> Result<Self> {
        let (expected, given) = (self.columns.len(), names.join(","));
        if !names.is_empty() && names.len() != expected {
            return Err(ALIAS_NUMBER_MISMATCH
                .error(format!("The generator has {expected} columns, but the aliases {given}."))
                .with("aliasesSize", expected)
                .with("aliasesNames", given));
        }
        for (column, name) in self.columns.iter_mut().zip(names) {
            column.field = Arc::new(Field { name: name.clone(), ..Field::clone(&column.field) });
        }
        Ok(self)
    }

    fn items(&self, qualifier: Option<&Name>) -> Vec<Item> {
        let label = Label { qualifier: qualifier.cloned(), ..Label::default() };
        self.columns.iter().map(|column| Item::passed(column, &label)).collect()
    }

    fn over(self, input: PlanRef) -> PlanRef {
        self.generator.over(input, &self.columns)
    }
}

impl Context<'_> {
    /// `FROM explode(...)`
    pub(super) fn generator_table(self, name: &str, arguments: &[Expression]) -> Result<Analyzed> {
        let nothing = one_row();
        let scope = Scope::new(self, &nothing, Clause::Select);
        let generated = scope.generator(name, arguments, false)?;
        scope.forbid_aggregates("Generate")?;
        Ok(Analyzed::new(generated.over(nothing.plan.clone())))
    }

    pub(super) fn lateral_view(
        self,
        input: &Arc<Analyzed>,
        (name, arguments): (&str, &[Expression]),
        outer: bool,
        (qualifier, names): (&Name, &[Name]),
    ) -> Result<Analyzed> {
        if !is_generator(name) {
            return Err(self.not_a_generator(name));
        }
        let scope = Scope::new(self, input, Clause::Select);
        let generated = scope.generator(name, arguments, outer)?.named(names)?;
        scope.forbid_aggregates("Generate")?;
        let items = [pass_through(input), generated.items(Some(qualifier))].concat();
        Ok(project_rows(input, generated.over(scope.supply_columns(&mut [])?), items))
    }

    fn not_a_generator(self, name: &str) -> Error {
        let quoted = quote([name]);
        if lookup(name).is_some() {
            let error = NOT_GENERATOR.error(format!("{quoted} is not a generator."));
            return error.with("functionName", quoted).with("classCanonicalName", name);
        }
        if super::is_spark_function(name) || self.analyzer.catalog.table_function(name).is_some() {
            return Error::not_implemented(format!("{quoted} in LATERAL VIEW"));
        }
        let error = ROUTINE_NOT_FOUND.error(format!("The routine {quoted} cannot be found."));
        error.with("routineName", quoted)
    }
}

/// Checks the `names` that a table function's alias gives its `columns`.
pub fn check_table_aliases(function: &str, columns: &[Attribute], names: &[Name]) -> Result<()> {
    let (function, expected, given) = (quote([function]), columns.len(), names.len());
    if given == 0 || given == expected {
        return Ok(());
    }
    Err(TABLE_ALIASES_MISMATCH
        .error(format!("{function} has {expected} columns, but {given} names for them."))
        .with("funcName", function)
        .with("aliasesNum", given)
        .with("outColsNum", expected))
}

impl Scope<'_> {
    /// The columns of an item of a select list, if it is a generator. Later items can use them.
    pub fn generated_items(&mut self, item: &Expression) -> Result<Option<Vec<Item>>> {
        let (mut call, mut names) = (item, None);
        loop {
            let (input, own) = match &*call.syntax {
                Syntax::Alias { input, name, .. } => (input, std::slice::from_ref(name)),
                Syntax::Aliases { input, names } => (input, names.as_slice()),
                _ => break,
            };
            (call, names) = (input, names.or(Some(own)));
        }
        let Syntax::Call { name, arguments, distinct: false, filter: None } = &*call.syntax else {
            return Ok(None);
        };
        if !is_generator(name) || self.context.analyzer.catalog.udf(name).is_some() {
            return Ok(None);
        }
        let generated = self.generator(name, arguments, false);
        let generated = generated.map_err(|error| self.locate(error, call))?;
        let generated = generated.named(names.unwrap_or_default())?;
        let read = columns_read(&generated.generator.collection);
        if self.aliases.iter().any(|own| own.is_computed() && read.contains(&own.attribute.id)) {
            return Err(Error::not_implemented("A lateral column alias in a generator"));
        }
        let items = generated.items(None);
        self.aliases.extend(items.iter().cloned());
        self.notes.borrow_mut().generators.push(generated);
        Ok(Some(items))
    }

    /// The column of a call of `window` in a select list. Equal calls share one generator.
    pub fn time_window(&self, call: &Expression) -> Result<Option<Expr>> {
        let Some(windows) = all_windows(call) else { return Ok(None) };
        if self.clause != Clause::Select || self.in_aggregate.get() || self.is_in_lambda() {
            return Err(Error::not_implemented("`window` outside a select list and GROUP BY"));
        }
        let generated = self.generator("explode", &[windows], false)?;
        let generators = &mut self.notes.borrow_mut().generators;
        let collection = generated.generator.collection.clone();
        let is_same = |own: &Generated| own.generator.collection == collection;
        let position = generators.iter().position(is_same).unwrap_or_else(|| {
            generators.push(generated);
            generators.len() - 1
        });
        Ok(generators[position].columns.first().map(Expr::column))
    }

    /// Makes the select list's generators read the groups of `aggregation`.
    pub fn lift_generators(&self, aggregation: &mut Aggregation) -> Result<()> {
        for Generated { generator, .. } in &mut self.notes.borrow_mut().generators {
            generator.collection = aggregation.lift(&generator.collection)?;
        }
        Ok(())
    }

    /// What a select list computes before its generators run.
    pub fn before_generators(&self, items: &[Item]) -> Vec<Expr> {
        let notes = self.notes.borrow();
        let collections = notes.generators.iter().map(|own| &own.generator.collection);
        let all = items.iter().map(|item| &item.expr).chain(collections);
        all.filter(|expr| !self.reads_generated(expr)).cloned().collect()
    }

    /// Fails if `keys` read a column of the select list's generators, which come after grouping.
    pub fn forbid_generated_keys(&self, keys: &[Expr]) -> Result<()> {
        if keys.iter().any(|key| self.reads_generated(key)) {
            return Err(Error::not_implemented("Grouping by a generator of the same select list"));
        }
        Ok(())
    }

    fn reads_generated(&self, expr: &Expr) -> bool {
        let notes = self.notes.borrow();
        let mut columns = notes.generators.iter().flat_map(|own| &own.columns);
        columns.any(|column| columns_read(expr).contains(&column.id))
    }

    /// `plan` under the select list's generators.
    pub fn generate(&self, plan: PlanRef) -> PlanRef {
        let generators = std::mem::take(&mut self.notes.borrow_mut().generators);
        generators.into_iter().fold(plan, |plan, generated| generated.over(plan))
    }

    /// The error for a generator that is not a whole item of a select list.
    pub fn misplaced_generator(&self, call: &Expression) -> Error {
        let spelled = self.quoted(call);
        if self.clause == Clause::Select {
            let message = format!("The generator {spelled} cannot be part of an expression.");
            return NESTED_IN_EXPRESSIONS.error(message).with("expression", spelled);
        }
        let message = format!("The generator {spelled} can only be in a select list.");
        OUTSIDE_SELECT.error(message).with("plan", spelled)
    }

    /// The error for several aliases of anything but a generator.
    pub fn misplaced_aliases(&self, input: &Expression, names: &[Name]) -> Error {
        let (spelled, names) = (self.quoted(input), names.join(", "));
        MULTI_ALIAS_WITHOUT_GENERATOR
            .error(format!("{spelled} is not a generator, so it cannot have the aliases {names}."))
            .with("expr", spelled)
            .with("names", names)
    }

    fn generator(&self, name: &str, arguments: &[Expression], outer: bool) -> Result<Generated> {
        let values = positional(name, arguments)?;
        if values.iter().any(|value| matches!(*value.syntax, Syntax::Table(_))) {
            return Err(UNEXPECTED_INPUT_TYPE.error(format!("`{name}` takes values, not a TABLE.")));
        }
        let resolved = self.arguments(&values)?;
        resolved.iter().try_for_each(|own| self.check_plain_subqueries(own, "a generator"))?;
        generators::call(name, &resolved, outer, self.context.semantics())
            .map_err(|error| self.locate(error, &Expression::call(name, values.into())))
    }
}
