//! Types the functions that exist only over windows.

use firesteel_functions::coercion::can_cast_implicitly;
use firesteel_functions::conditions::{NON_FOLDABLE_INPUT, UNEXPECTED_INPUT_TYPE, WRONG_NUM_ARGS};
use firesteel_plan::Expr;
use firesteel_plan::window::{Ranking, WindowFunction};
use firesteel_types::{DataType, Error, Field, Result, Semantics, Value};

use super::super::conditions::ordinal;
use super::conditions::{OUT_OF_RANGE, WITHOUT_OVER};
use crate::build;
use crate::optimizer::expressions::null;

/// How few and how many arguments `name` takes, if it is a window function.
pub fn arity(name: &str) -> Option<(usize, usize)> {
    Some(match name {
        "row_number" | "cume_dist" => (0, 0),
        "rank" | "dense_rank" | "percent_rank" => (0, usize::MAX),
        "counter_diff" => (1, 2),
        "ntile" => (0, 1),
        "lag" | "lead" => (1, 4),
        "nth_value" => (2, 3),
        _ => return None,
    })
}

/// The error for a call of `name` without OVER, if it is a window function.
pub fn without_over(name: &str) -> Option<Error> {
    arity(name)?;
    let error = WITHOUT_OVER.error(format!("The window function `{name}` needs an OVER clause."));
    Some(error.with("funcName", format!("\"{name}\"")))
}

/// A call of a window function.
pub struct Call<'a> {
    pub name: &'a str,
    pub arguments: Vec<Expr>,
    pub semantics: &'a Semantics,
}

impl Call<'_> {
    /// The function, the arguments that vary by row, and the result.
    pub fn bind(&self) -> Result<(WindowFunction, Vec<Expr>, Field)> {
        let (name, given) = (self.name, self.arguments.len());
        let (fewest, most) = arity(name).unwrap_or_default();
        if !(fewest..=most).contains(&given) {
            let expected = Vec::from_iter((fewest..=most).map(|count| count.to_string()));
            let expected = expected.join(" or ");
            return Err(WRONG_NUM_ARGS
                .error(format!("`{name}` takes {expected} arguments, not {given}."))
                .with("functionName", format!("`{name}`"))
                .with("expectedNum", expected)
                .with("actualNum", given));
        }
        let (ranking, returns) = match name {
            // `counter_diff` takes the windows that `row_number` does.
            "row_number" | "counter_diff" => (Ranking::RowNumber, DataType::Integer),
            "rank" => (Ranking::Rank, DataType::Integer),
            "dense_rank" => (Ranking::DenseRank, DataType::Integer),
            "percent_rank" => (Ranking::PercentRank, DataType::Double),
            "cume_dist" => (Ranking::CumulativeDistribution, DataType::Double),
            "ntile" => (Ranking::Tiles(self.positive(0, "buckets")? as u32), DataType::Integer),
            "nth_value" => {
                let (position, value) = (self.positive(1, "offset")?, self.arguments[0].clone());
                let result = Field::new(name, value.data_type.clone(), true);
                let function = WindowFunction::Nth { position, ignore_nulls: self.flag(2)? };
                return Ok((function, vec![value], result));
            }
            _ => return self.shift(),
        };
        Ok((WindowFunction::Ranking(ranking), Vec::new(), Field::new(name, returns, false)))
    }

    fn shift(&self) -> Result<(WindowFunction, Vec<Expr>, Field)> {
        let value = self.arguments[0].clone();
        let (rows, data_type) = (self.integer(1, "offset")?, &value.data_type);
        let default = match self.arguments.get(2) {
            Some(default) if default.data_type != DataType::Null => {
                let fits = default.data_type == *data_type
                    || default.data_type.is_nested()
                    || can_cast_implicitly(
                        &default.data_type.uncollated(),
                        &data_type.uncollated(),
                        self.semantics.ansi,
                    );
                let cast = build::cast(default.clone(), data_type, self.semantics).ok();
                cast.filter(|_| fits).ok_or_else(|| self.unexpected_type(2, data_type))?
            }
            _ => null(data_type),
        };
        let offset = if self.name == "lag" { -rows } else { rows };
        let result = Field::new(self.name, data_type.clone(), value.nullable || default.nullable);
        let function = WindowFunction::Shift { offset, ignore_nulls: self.flag(3)? };
        Ok((function, vec![value, default], result))
    }

    fn constant(&self, position: usize, name: &str, required: &DataType) -> Result<Option<Value>> {
        let Some(argument) = self.arguments.get(position) else { return Ok(None) };
        if argument.data_type != *required {
            return Err(self.unexpected_type(position, required));
        }
        if !build::is_constant(argument) {
            return Err(NON_FOLDABLE_INPUT
                .error(format!("`{name}` must be a constant."))
                .with("inputName", format!("`{name}`"))
                .with("inputType", required.quoted()));
        }
        build::evaluate(argument).map(Some)
    }

    fn integer(&self, position: usize, name: &str) -> Result<i64> {
        let value = self.constant(position, name, &DataType::Integer)?;
        let number = value.map_or(Some(1), |value| value.as_integer());
        number.ok_or_else(|| self.unexpected_type(position, &DataType::Integer))
    }

    fn positive(&self, position: usize, name: &str) -> Result<i64> {
        match self.integer(position, name)? {
            number @ 1.. => Ok(number),
            number => Err(OUT_OF_RANGE
                .error(format!("The {name} must be positive, not {number}."))
                .with("exprName", name)
                .with("currentValue", number)),
        }
    }

    fn flag(&self, position: usize) -> Result<bool> {
        let value = self.constant(position, "ignoreNulls", &DataType::Boolean)?;
        Ok(value == Some(Value::Boolean(true)))
    }

    fn unexpected_type(&self, position: usize, required: &DataType) -> Error {
        let (index, required) = (ordinal(position), required.quoted());
        let actual = self.arguments[position].data_type.quoted();
        UNEXPECTED_INPUT_TYPE
            .error(format!("The {index} argument must be a {required} value, not {actual}."))
            .with("paramIndex", index)
            .with("requiredType", required)
            .with("inputType", actual)
    }
}
