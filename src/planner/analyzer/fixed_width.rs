//! Compares a CHAR(n) column with a constant or with another such column as if both were as long.

use std::iter::successors;

use firesteel_plan::{Expr, metadata};
use firesteel_types::{DataType, Result, Value};

use super::scope::Scope;
use crate::build;

impl Scope<'_> {
    pub fn pad_comparands(&self, function: &str, operands: &mut [Expr]) -> Result<()> {
        let compares =
            matches!(function, "in" | "==" | "!=" | "<>") || build::COMPARISONS.contains(&function);
        let candidates = if function == "in" { 1 } else { 2 };
        if !compares || operands.iter().take(candidates).all(|it| self.char_length(it).is_none()) {
            return Ok(());
        }
        let length_of = |operand: &Expr| {
            let is_text = operand.data_type == DataType::String;
            let constant =
                (is_text && build::is_constant(operand)).then(|| build::evaluate(operand));
            match constant {
                Some(Ok(value)) => Some(value.as_str().map_or(0, |text| text.chars().count())),
                _ => self.char_length(operand),
            }
        };
        let Some(lengths) = operands.iter().map(length_of).collect::<Option<Vec<_>>>() else {
            return Ok(());
        };
        let longest = lengths.iter().copied().max().unwrap_or(0);
        for (operand, _) in operands.iter_mut().zip(lengths).filter(|(_, own)| *own < longest) {
            let length = Expr::literal(Value::Integer(longest as i64), DataType::Integer);
            let arguments = vec![operand.clone(), length];
            *operand = build::call("padded char", arguments, self.context.semantics())?;
        }
        Ok(())
    }

    fn char_length(&self, operand: &Expr) -> Option<usize> {
        let id = operand.as_column().filter(|_| operand.data_type == DataType::String)?;
        let scopes = successors(Some(self), |scope| scope.context.outer);
        // A filter or a sort also sees the columns that the step before it dropped.
        let mut inputs = scopes
            .flat_map(|scope| [Some(scope.input), scope.input.inputs.first().map(|it| &**it)])
            .flatten();
        let column = inputs.find_map(|input| Some(&input.plan.output[input.position_of(id)?]))?;
        let declared = metadata::get(&column.field, metadata::DECLARED_TYPE)?;
        declared.strip_prefix("char(")?.strip_suffix(')')?.parse().ok()
    }
}
