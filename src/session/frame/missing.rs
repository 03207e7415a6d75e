//! Dropping, filling and replacing missing values, which are nulls and NaNs.

use firesteel_plan::unresolved::{Expression, Name, Relation, Syntax};
use firesteel_plan::{Attribute, ColumnId, ColumnSet};
use firesteel_types::{DataType, Result, Value};

use super::Frame;
use crate::conditions::REPLACE_NESTED_COLUMN;

impl Frame {
    /// Keeps the rows that have at least `least` values among `subset`, or among all columns.
    pub fn drop_missing(&self, least: i64, subset: Option<&[String]>) -> Result<Self> {
        let columns = self.resolve(subset)?.into_iter();
        let present = columns.map(|(value, column)| {
            Expression::call("isnotnull", vec![without_nan(value, column.data_type())])
        });
        let condition = match least {
            1 => present.reduce(|left, right| Syntax::Or(left, right).into()),
            all if all == present.len() as i64 => {
                present.reduce(|left, right| Syntax::And(left, right).into())
            }
            _ => present
                .map(|test| cast(test, &DataType::Long))
                .reduce(|left, right| Expression::call("+", vec![left, right]))
                .map(|count| {
                    let least = Expression::literal(Value::Integer(least), DataType::Long);
                    Expression::call(">=", vec![count, least])
                }),
        };
        let of_no_columns = || Expression::literal(Value::Boolean(least <= 0), DataType::Boolean);
        let condition = condition.unwrap_or_else(of_no_columns);
        self.then(|input| Relation::Filter { input, condition })
    }

    /// Fills the columns of `subset`, or all, that are of the same kind as the literal `value`.
    pub fn fill_missing(&self, value: &Expression, subset: Option<&[String]>) -> Result<Self> {
        let targets = self.columns_like(value, subset)?;
        self.rewrite(|column| targets.contains(&column.id).then(|| self.filled(column, value)))
    }

    /// Fills each named column with a value of its own, cast to the column's type.
    pub fn fill_columns(&self, values: &[(Name, Expression)]) -> Result<Self> {
        let names: Vec<_> = values.iter().map(|(name, _)| name.to_string()).collect();
        let targets = self.whole_columns(&names)?;
        self.rewrite(|column| {
            let position = targets.iter().position(|target| *target == column.id)?;
            Some(self.filled(column, &values.get(position)?.1))
        })
    }

    /// Replaces each pair's first literal by its second, in columns of the literals' kind.
    pub fn replace(
        &self,
        pairs: &[(Expression, Expression)],
        subset: Option<&[String]>,
    ) -> Result<Self> {
        subset.map(|names| self.whole_columns(names)).transpose()?;
        let targets = pairs.first().map(|(old, _)| self.columns_like(old, subset)).transpose()?;
        let targets = targets.unwrap_or_default();
        self.rewrite(|column| {
            targets.contains(&column.id).then(|| {
                let branch = |(old, new): &(Expression, Expression)| {
                    let found = Expression::call("=", vec![self.reference(column), old.clone()]);
                    (found, cast(new.clone(), column.data_type()))
                };
                let branches = pairs.iter().map(branch).collect();
                Syntax::Case { branches, otherwise: Some(self.reference(column)) }.into()
            })
        })
    }

    /// The named columns, none of which may be a field inside another.
    fn whole_columns(&self, names: &[String]) -> Result<Vec<ColumnId>> {
        let whole = |(_, column): (Expression, Attribute)| {
            self.analyzed.position_of(column.id).map(|_| column.id).ok_or_else(|| {
                let message =
                    format!("Cannot replace values in the nested field {}.", column.name());
                REPLACE_NESTED_COLUMN.error(message).with("colName", column.name())
            })
        };
        self.resolve(Some(names))?.into_iter().map(whole).collect()
    }

    /// The columns that hold numbers, strings or booleans, as the literal does.
    fn columns_like(&self, literal: &Expression, subset: Option<&[String]>) -> Result<ColumnSet> {
        let alike = |column: &DataType| match &*literal.syntax {
            Syntax::Literal(_, own) => {
                own == column.storage() || (own.is_numeric() && column.is_numeric())
            }
            _ => false,
        };
        let columns = self.resolve(subset)?.into_iter().map(|(_, column)| column);
        Ok(columns.filter(|column| alike(column.data_type())).map(|column| column.id).collect())
    }

    fn filled(&self, column: &Attribute, value: &Expression) -> Expression {
        let present = without_nan(self.reference(column), column.data_type());
        Expression::call("coalesce", vec![present, cast(value.clone(), column.data_type())])
    }

    /// Every column, with `change`'s expression in the place of those for which it gives one.
    fn rewrite(&self, change: impl Fn(&Attribute) -> Option<Expression>) -> Result<Self> {
        let item = |column: &Attribute| match change(column) {
            Some(input) => {
                Syntax::Alias { input, name: column.name().clone(), metadata: None }.into()
            }
            None => self.reference(column),
        };
        let items = self.output().iter().map(item).collect();
        self.then(|input| Relation::Project { input, items })
    }
}

fn cast(input: Expression, target: &DataType) -> Expression {
    Syntax::Cast { input, target: target.clone(), try_cast: false }.into()
}

fn without_nan(value: Expression, data_type: &DataType) -> Expression {
    if !data_type.is_floating() {
        return value;
    }
    Expression::call("nanvl", vec![value, Expression::literal(Value::Null, data_type.clone())])
}
