//! Select lists: their items, the names that those get, and the projection that computes them.

use std::sync::Arc;

use firesteel_plan::logical::{LogicalPlan, Operator, PlanRef};
use firesteel_plan::unresolved::{Analyzed, Derivation, Expression, Label, Name, Syntax};
use firesteel_plan::{Attribute, ColumnSet, Expr};
use firesteel_types::{Field, Result};

use super::Context;
use super::expression::as_reference;
use super::nested::named_fields;
use super::scope::{Clause, Scope};
use super::star::is_star;
use super::subquery::columns_read;

/// One column of a projection.
#[derive(Clone)]
pub struct Item {
    pub expr: Expr,
    pub attribute: Attribute,
    pub label: Label,
}

impl Item {
    /// An input's column, under its own id.
    pub fn passed(attribute: &Attribute, label: &Label) -> Self {
        Self { expr: Expr::column(attribute), attribute: attribute.clone(), label: label.clone() }
    }

    /// A new column.
    pub fn computed(expr: Expr, name: Name, metadata: Option<Arc<str>>) -> Self {
        let (data_type, nullable) = (expr.data_type.clone(), expr.nullable);
        let attribute = Attribute::fresh(Field { name, data_type, nullable, metadata });
        Self { expr, attribute, label: Label::default() }
    }

    pub fn is_computed(&self) -> bool {
        self.expr.as_column() != Some(self.attribute.id)
    }

    pub fn renamed(self, name: Name) -> Self {
        Self::computed(self.expr, name, self.attribute.field.metadata.clone())
    }
}

/// An item for each of the input's columns.
pub fn pass_through(input: &Analyzed) -> Vec<Item> {
    let item = |(expr, (attribute, label)): (Expr, (&Attribute, &Label))| Item {
        expr,
        attribute: attribute.clone(),
        label: label.clone(),
    };
    read_all(&input.plan).zip(input.columns()).map(item).collect()
}

/// An expression for each of the plan's columns. Those of a projection are shared with it, so that
/// a chain of projections does not allocate each column at each step.
pub fn read_all(plan: &LogicalPlan) -> impl Iterator<Item = Expr> {
    let known = if let Operator::Project(exprs) = &plan.operator { &exprs[..] } else { &[] };
    plan.output.iter().enumerate().map(|(position, attribute)| match known.get(position) {
        Some(expr) if expr.as_column() == Some(attribute.id) => expr.clone(),
        _ => Expr::column(attribute),
    })
}

/// The relation that computes `items` from `plan`, which stands on `inputs` as `derivation` says.
pub fn project(
    plan: PlanRef,
    items: Vec<Item>,
    derivation: Derivation,
    inputs: Vec<Arc<Analyzed>>,
) -> Analyzed {
    let labelled = items.iter().rposition(|item| !item.label.is_default()).map_or(0, |at| at + 1);
    let labels = items[..labelled].iter().map(|item| item.label.clone()).collect();
    let (exprs, output): (_, Vec<_>) =
        items.into_iter().map(|item| (item.expr, item.attribute)).unzip();
    let plan = LogicalPlan::new(Operator::Project(exprs), vec![plan], output);
    Analyzed::derived(plan, labels, derivation, inputs)
}

/// The relation that computes `items` from each row of `input`, whose plan has become `plan`.
pub fn project_rows(input: &Arc<Analyzed>, plan: PlanRef, items: Vec<Item>) -> Analyzed {
    project(plan, items, Derivation::Rows, vec![input.clone()]).with_hidden(input.hidden.clone())
}

impl Context<'_> {
    pub(super) fn select(self, input: &Arc<Analyzed>, list: &[Expression]) -> Result<Analyzed> {
        let mut scope = Scope::new(self, input, Clause::Select);
        let items = scope.items(list)?;
        scope.finish_select(input, items)
    }
}

impl Scope<'_> {
    pub fn items(&mut self, list: &[Expression]) -> Result<Vec<Item>> {
        let mut items = Vec::with_capacity(list.len());
        self.takes_windows.set(true);
        for expression in list {
            if is_star(expression) {
                items.extend(self.expand_star(expression)?);
                continue;
            }
            if let Some(generated) = self.generated_items(expression)? {
                items.extend(generated);
                continue;
            }
            let item = self.item(expression)?;
            if matches!(*expression.syntax, Syntax::Alias { .. }) {
                self.aliases.push(item.clone());
            }
            items.push(item);
        }
        self.takes_windows.set(false);
        Ok(items)
    }

    /// The projection of `items`, or their aggregation as one group if they hold an aggregate.
    pub fn finish_select(self, input: &Arc<Analyzed>, items: Vec<Item>) -> Result<Analyzed> {
        self.with_windows(items, &[], |scope, items| scope.finish_without_windows(input, items))
    }

    fn finish_without_windows(
        self,
        input: &Arc<Analyzed>,
        mut items: Vec<Item>,
    ) -> Result<Analyzed> {
        if self.notes.borrow().aggregate.is_some() {
            return self.group(input, Vec::new(), None, items);
        }
        let plan = self.generate(self.supply_columns(&mut [])?);
        let plan = self.compute_used_aliases(plan, &mut items);
        Ok(project_rows(input, plan, items))
    }

    /// Computes the aliases that later items use in projections of their own, as few as will do,
    /// and leaves their items to pass them on.
    pub fn compute_used_aliases(&self, mut plan: PlanRef, items: &mut [Item]) -> PlanRef {
        let used: ColumnSet = self.notes.borrow().used_aliases.iter().map(|own| own.id).collect();
        let mut pending: Vec<_> = match used.is_empty() {
            true => return plan,
            false => items
                .iter_mut()
                .filter(|item| item.is_computed() && used.contains(&item.attribute.id))
                .collect(),
        };
        while !pending.is_empty() {
            let waiting: ColumnSet = pending.iter().map(|item| item.attribute.id).collect();
            let (mut exprs, mut output) = (Vec::from_iter(read_all(&plan)), plan.output.to_vec());
            pending.retain_mut(|item| {
                let waits = columns_read(&item.expr).iter().any(|id| waiting.contains(id));
                if !waits {
                    exprs.push(std::mem::replace(&mut item.expr, Expr::column(&item.attribute)));
                    output.push(item.attribute.clone());
                }
                waits
            });
            plan = LogicalPlan::new(Operator::Project(exprs), vec![plan], output);
        }
        plan
    }

    fn item(&self, expression: &Expression) -> Result<Item> {
        if let Some(item) = self.column_item(expression)? {
            return Ok(item);
        }
        let Syntax::Alias { input, name, metadata } = &*expression.syntax else {
            let expr = self.resolve(expression)?;
            let name = self.name_under_casts(expression);
            let name = name.unwrap_or_else(|| self.generated_name(expression));
            return Ok(Item::computed(expr, name, None));
        };
        Ok(match self.column_item(input)? {
            Some(column) if metadata.is_none() => column.renamed(name.clone()),
            _ => Item::computed(self.resolve(input)?, name.clone(), metadata.clone()),
        })
    }

    fn generated_name(&self, expression: &Expression) -> Name {
        use Syntax::{Extract, Literal, ZonedLiteral};
        let name = self.spell(expression).into();
        // Spark takes these as the expression's own names.
        if !matches!(
            *expression.syntax,
            Literal(..) | ZonedLiteral(..) | Extract { .. } | Syntax::Name(_)
        ) {
            self.context.analyzer.catalog.note_generated_name(&name);
        }
        name
    }

    /// The item for an expression that only names a column or a field of one.
    fn column_item(&self, expression: &Expression) -> Result<Option<Item>> {
        let Some(reference) = as_reference(expression) else { return Ok(None) };
        let item = || {
            let Some(found) = self.use_column(reference)? else {
                return self.variable_item(expression);
            };
            let (expr, attribute) =
                (self.read(&found.column, reference)?, found.as_written(reference));
            Ok(Some(match found.column.fields(reference) {
                [] if found.is_local() => {
                    Item { expr, attribute, label: found.column.label.clone() }
                }
                [] => Item::computed(expr, attribute.name().clone(), None),
                path @ [.., last] => {
                    let field = self.field_at(&attribute.field, path);
                    Item::computed(expr, last.clone(), field.and_then(|own| own.metadata.clone()))
                }
            }))
        };
        item().map_err(|error| self.locate(error, expression))
    }

    fn variable_item(&self, expression: &Expression) -> Result<Option<Item>> {
        let Syntax::Name(parts) = &*expression.syntax else { return Ok(None) };
        let name = self.context.session_variable(parts)?.and(parts.last());
        name.map(|name| Ok(Item::computed(self.resolve(expression)?, name.clone(), None)))
            .transpose()
    }

    fn field_at<'f>(&self, column: &'f Field, path: &[Name]) -> Option<&'f Field> {
        path.iter().try_fold(column, |parent, name| {
            let mut fields = named_fields(&parent.data_type)?.iter();
            fields.find(|field| self.context.same_name(&field.name, name))
        })
    }

    /// A cast of a column or of an alias keeps its name.
    fn name_under_casts(&self, mut expression: &Expression) -> Option<Name> {
        while let Syntax::Cast { input, .. } = &*expression.syntax {
            expression = input;
        }
        if let Syntax::Alias { name, .. } = &*expression.syntax {
            return Some(name.clone());
        }
        let reference = as_reference(expression)?;
        let found = self.find(reference).ok()??;
        let is_column = found.column.fields(reference).is_empty();
        is_column.then(|| found.as_written(reference).name().clone())
    }
}
