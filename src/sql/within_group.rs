//! `WITHIN GROUP (ORDER BY ...)`, whose keys become further arguments of the aggregate.

use firesteel_plan::unresolved::{Expression, SortItem, Syntax};
use firesteel_types::{Condition, DataType, Error, ErrorClass, Result, Value};

use crate::parser::Parser;

const fn misuse(name: &'static str) -> Condition {
    Condition::new(ErrorClass::Analysis, name, "42K0K")
}

const MISSING: Condition = misuse("INVALID_WITHIN_GROUP_EXPRESSION.WITHIN_GROUP_MISSING");
const DISTINCT: Condition = misuse("INVALID_WITHIN_GROUP_EXPRESSION.DISTINCT_UNSUPPORTED");
const WRONG_KEYS: Condition = misuse("INVALID_WITHIN_GROUP_EXPRESSION.WRONG_NUM_ORDERINGS");
const UNSUPPORTED: Condition = Condition::new(
    ErrorClass::Analysis,
    "INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX",
    "42000",
);

fn invalid(condition: Condition, name: &str, problem: &str) -> Error {
    condition
        .error(format!("The function `{name}` {problem}."))
        .with("funcName", format!("`{name}`"))
}

impl Parser<'_> {
    /// Reads the clause if it is there, and gives the function that takes the changed arguments.
    pub fn within_group<'a>(
        &mut self,
        name: &'a str,
        distinct: bool,
        arguments: &mut Vec<Expression>,
    ) -> Result<&'a str> {
        let (start, is_percentile) =
            (self.start(), matches!(name, "percentile_cont" | "percentile_disc"));
        if !self.eat("WITHIN GROUP") {
            if name == "mode" && distinct {
                return Err(invalid(DISTINCT, name, "takes no DISTINCT"));
            }
            let needs_clause = is_percentile || name == "mode" && arguments.is_empty();
            return if needs_clause {
                Err(invalid(MISSING, name, "needs WITHIN GROUP"))
            } else {
                Ok(name)
            };
        }
        let keys = self.parenthesized(|parser| {
            parser.expect("ORDER BY")?;
            parser.list(Self::plain_sort_item)
        })?;
        let literal = |value, data_type| self.node(start, Syntax::Literal(value, data_type));
        match (name, &keys[..], arguments.len()) {
            ("listagg" | "string_agg", _, given @ (1 | 2)) => {
                arguments.extend((given == 1).then(|| literal(Value::Null, DataType::Null)));
                for SortItem { expression, order } in keys {
                    let direction = if order.descending { "DESC" } else { "ASC" };
                    let nulls = if order.nulls_first { "FIRST" } else { "LAST" };
                    let words = Value::string(&format!("{direction} NULLS {nulls}"));
                    arguments.extend([expression, literal(words, DataType::String)]);
                }
                Ok("listagg ordered")
            }
            ("listagg" | "string_agg", ..) => Ok(name),
            _ if !is_percentile && name != "mode" => Err(UNSUPPORTED
                .error(format!("The function `{name}` does not support WITHIN GROUP."))
                .with("prettyName", format!("`{name}`"))
                .with("syntax", "WITHIN GROUP (ORDER BY ...)")),
            _ if distinct => Err(invalid(DISTINCT, name, "takes no DISTINCT with WITHIN GROUP")),
            ("mode", [key], 0) if key.order.descending => {
                arguments.push(key.expression.clone());
                Ok("mode descending")
            }
            ("mode", [key], 0) => {
                arguments.extend([
                    key.expression.clone(),
                    literal(Value::Boolean(true), DataType::Boolean),
                ]);
                Ok(name)
            }
            (_, [key], _) if is_percentile => {
                arguments.insert(0, key.expression.clone());
                arguments.push(literal(Value::Boolean(key.order.descending), DataType::Boolean));
                Ok(name)
            }
            _ => {
                let expected = usize::from(is_percentile || arguments.is_empty());
                Err(invalid(WRONG_KEYS, name, &format!("takes {expected} keys in WITHIN GROUP"))
                    .with("expectedNum", expected)
                    .with("actualNum", keys.len()))
            }
        }
    }
}
