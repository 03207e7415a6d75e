//! Resolves and types an expression.

use firesteel_codecs::text::{Zone, parse_special_date, parse_special_timestamp};
use firesteel_functions::coercion::can_cast_implicitly;
use firesteel_functions::conditions::{
    BINARY_OP_DIFF_TYPES, BINARY_OP_WRONG_TYPE, UNEXPECTED_INPUT_TYPE,
};
use firesteel_plan::unresolved::{Expression, Name, Syntax};
use firesteel_plan::{CastMode, Expr, ExprKind};
use firesteel_types::{DataType, Error, Result, Value, recurse};

use super::Analyzer;
use super::conditions::{
    INVALID_USAGE_OF_STAR_OR_REGEX, UNBOUND_SQL_PARAMETER, locate_mismatch, ordinal,
};
use super::lambdas::NON_HIGHER_ORDER_FUNCTION;
use super::lookup::{Match, Reference, not_found};
use super::scope::Scope;
use crate::build;

/// Functions that SQL calls without parentheses, unless a column has the name.
const BARE_FUNCTIONS: &[&str] = &[
    "current_date",
    "current_path",
    "current_time",
    "current_timestamp",
    "current_user",
    "localtime",
    "session_user",
    "user",
];

/// The function that a name which is no column stands for, if any.
pub fn bare_function(parts: &[Name]) -> Option<Expression> {
    let [name] = parts else { return None };
    let function = BARE_FUNCTIONS.iter().find(|function| function.eq_ignore_ascii_case(name))?;
    Some(Expression::call(function, Vec::new()))
}

/// How `expression` asks for a column, if that is all it does.
pub fn as_reference(expression: &Expression) -> Option<Reference<'_>> {
    match &*expression.syntax {
        Syntax::Name(parts) => Some(Reference::Name(parts)),
        Syntax::Attribute { attribute, frame } => Some(Reference::Frame(attribute, frame)),
        Syntax::Outer(column) => recurse(|| as_reference(column)),
        _ => None,
    }
}

impl Scope<'_> {
    pub fn resolve(&self, expression: &Expression) -> Result<Expr> {
        recurse(|| self.resolve_syntax(expression)).map_err(|error| self.locate(error, expression))
    }

    pub fn resolve_all(&self, expressions: &[Expression]) -> Result<Vec<Expr>> {
        expressions.iter().map(|expression| self.resolve(expression)).collect()
    }

    /// The found column, or the field of it that the rest of the name picks.
    pub fn read(&self, column: &Match, reference: Reference) -> Result<Expr> {
        let mut expr = Expr::column(column.attribute);
        for field in column.fields(reference) {
            let key = Expr::literal(Value::string(field), DataType::String);
            expr = self.extract(expr, key, || column.attribute.name().to_string())?;
        }
        Ok(expr)
    }

    pub fn parameter(&self, name: &str) -> Result<&Expression> {
        let mut parameters = self.context.analyzer.parameters.iter();
        let bound = parameters.find(|(own, _)| **own == *name).map(|(_, value)| value);
        bound.ok_or_else(|| {
            UNBOUND_SQL_PARAMETER
                .error(format!("The parameter {name} has no value. Give it one in `args`."))
                .with("name", name)
        })
    }

    /// Points an error at the innermost expression that it passes through.
    pub fn locate(&self, error: Error, expression: &Expression) -> Error {
        let argument = |position: usize| match &*expression.syntax {
            Syntax::Call { arguments, .. } => arguments.get(position).map(|own| self.spell(own)),
            Syntax::Case { branches, .. } => branches.get(position).map(|own| self.spell(&own.0)),
            Syntax::Extract { base, key } => [base, key].get(position).map(|own| self.spell(own)),
            _ => None,
        };
        locate_mismatch(error, || self.spell(expression), argument).at(expression.origin.as_ref())
    }

    fn resolve_syntax(&self, expression: &Expression) -> Result<Expr> {
        match &*expression.syntax {
            Syntax::Literal(value, data_type) => {
                Ok(Expr::literal(value.clone(), data_type.clone()))
            }
            Syntax::ZonedLiteral(text, data_type) => self.zoned_literal(text, data_type),
            Syntax::Name(parts) => match self.variable(parts) {
                Some(variable) => self.variable_field(variable, &parts[1..]),
                None => self.column(Reference::Name(parts)),
            },
            Syntax::Lambda { .. } => Err(NON_HIGHER_ORDER_FUNCTION
                .error("A lambda can only be an argument of a higher-order function.")),
            Syntax::Attribute { attribute, frame } => {
                self.column(Reference::Frame(attribute, frame))
            }
            Syntax::Star { .. } | Syntax::FrameStar(_) => Err(INVALID_USAGE_OF_STAR_OR_REGEX
                .error("'*' can only be an item of a select list or an argument of a function.")
                .with("elem", "'*'")
                .with("prettyName", "expression")),
            Syntax::Ordinal(position) => {
                Ok(Expr::literal(Value::Integer(*position), DataType::Long))
            }
            Syntax::Parameter(name) => {
                // A value is not part of the query, so it sees none of its columns or parameters.
                let analyzer = Analyzer { parameters: &[], ..*self.context.analyzer };
                analyzer.context(self.context.progress).standalone(self.parameter(name)?)
            }
            Syntax::Call { name, arguments, distinct, filter } => {
                self.call(expression, name, arguments, *distinct, filter.as_ref())
            }
            Syntax::Over { function, window } => self.over(expression, function, window),
            Syntax::Python { udf, arguments } => self.udf_call(expression, udf, arguments),
            Syntax::Named { .. } => {
                Err(Error::not_implemented("A named argument of a built-in function"))
            }
            Syntax::Cast { input, target, try_cast } => {
                let mode = build::cast_mode(self.context.semantics());
                self.cast(
                    self.resolve(input)?,
                    target,
                    if *try_cast { CastMode::Try } else { mode },
                )
            }
            Syntax::And(left, right) => self.connective(ExprKind::And, left, right),
            Syntax::Or(left, right) => self.connective(ExprKind::Or, left, right),
            Syntax::Case { branches, otherwise } => self.case(branches, otherwise.as_ref()),
            Syntax::Extract { base, key } => {
                self.extract(self.resolve(base)?, self.resolve(key)?, || self.spell(base))
            }
            Syntax::Alias { input, .. } => self.resolve(input),
            Syntax::Aliases { input, names } => Err(self.misplaced_aliases(input, names)),
            Syntax::Table(_) => {
                Err(Error::not_implemented("A TABLE argument of a built-in function"))
            }
            Syntax::Outer(column) => self.outer_reference(column),
            Syntax::ScalarSubquery(query) => self.scalar_subquery(expression, query),
            Syntax::Exists(query) => self.exists(expression, query),
            Syntax::InSubquery { values, query } => self.in_subquery(expression, values, query),
        }
    }

    fn column(&self, reference: Reference) -> Result<Expr> {
        if let Some(found) = self.use_column(reference)? {
            return self.read(&found.column, reference);
        }
        if let Reference::Name(parts) = reference
            && let Some(call) = bare_function(parts)
        {
            return self.resolve(&call);
        }
        if matches!(reference, Reference::Name([name]) if name.eq_ignore_ascii_case("grouping__id"))
        {
            return self.resolve(&Expression::call("grouping_id", Vec::new()));
        }
        if let Reference::Name(parts) = reference
            && let Some((variable, fields)) = self.context.session_variable(parts)?
        {
            let value = self.variable_value(variable.value, &variable.data_type)?;
            return self.variable_field(value, fields);
        }
        let rows = self.ungrouped().filter(|_| self.in_aggregate.get());
        Err(not_found(rows.unwrap_or(self.input), reference))
    }

    /// A variable may be null, and unlike a bare literal it does not narrow beside a decimal.
    fn variable_value(&self, value: Value, data_type: &DataType) -> Result<Expr> {
        let literal = Expr::new(ExprKind::Literal(value), Vec::new(), data_type.clone(), true);
        build::cast_with_mode(literal, data_type, CastMode::Ansi, self.context.semantics())
    }

    fn zoned_literal(&self, text: &str, data_type: &DataType) -> Result<Expr> {
        let string = Expr::literal(Value::string(text), DataType::String);
        let cast = self.cast(string, data_type, CastMode::Ansi)?;
        Ok(Expr::literal(build::evaluate(&cast)?, data_type.clone()))
    }

    /// The value of a constant such as `'today'` or `'epoch'` as a date or a timestamp.
    fn special_datetime(&self, input: &Expr, target: &DataType) -> Option<i64> {
        let text =
            input.as_literal().filter(|_| input.data_type == DataType::String)?.as_bytes()?;
        let zone = || Zone::parse(&self.context.semantics().time_zone).ok();
        match target {
            DataType::Date => parse_special_date(text, &zone()?).map(i64::from),
            DataType::Timestamp => parse_special_timestamp(text, &zone()?),
            DataType::TimestampNtz if text.trim_ascii().eq_ignore_ascii_case(b"epoch") => Some(0),
            DataType::TimestampNtz => zone()?.to_local(parse_special_timestamp(text, &zone()?)?),
            _ => None,
        }
    }

    fn cast(&self, input: Expr, target: &DataType, mode: CastMode) -> Result<Expr> {
        if let Some(value) = self.special_datetime(&input, target) {
            let literal = ExprKind::Literal(Value::Integer(value));
            return Ok(Expr::new(literal, Vec::new(), target.clone(), true));
        }
        // A literal keeps its cast, since only a bare literal narrows beside a decimal.
        if input.data_type == *target && mode != CastMode::Try && input.as_literal().is_none() {
            return Ok(input);
        }
        build::cast_with_mode(input, target, mode, self.context.semantics())
    }

    fn connective(&self, kind: ExprKind, left: &Expression, right: &Expression) -> Result<Expr> {
        let (left, right) = (self.resolve(left)?, self.resolve(right)?);
        let semantics = self.context.semantics();
        let fits = |term: &Expr| {
            term.data_type == DataType::Boolean
                || can_cast_implicitly(&term.data_type, &DataType::Boolean, semantics.ansi)
        };
        if fits(&left) && fits(&right) {
            let left = build::cast(left, &DataType::Boolean, semantics)?;
            let right = build::cast(right, &DataType::Boolean, semantics)?;
            return Ok(build::connective(kind, &[left, right]));
        }
        let (left, right) = (left.data_type.quoted(), right.data_type.quoted());
        let message =
            format!("Both operands must be \"BOOLEAN\", but they are {left} and {right}.");
        Err(if left == right {
            let error = BINARY_OP_WRONG_TYPE.error(message);
            error.with("inputType", "\"BOOLEAN\"").with("actualDataType", left)
        } else {
            BINARY_OP_DIFF_TYPES.error(message).with("left", left).with("right", right)
        })
    }

    fn case(
        &self,
        branches: &[(Expression, Expression)],
        otherwise: Option<&Expression>,
    ) -> Result<Expr> {
        let mut parts = Vec::with_capacity(2 * branches.len() + 1);
        for (position, (condition, result)) in branches.iter().enumerate() {
            let condition = self.resolve(condition)?;
            if condition.data_type != DataType::Boolean {
                let (index, actual) = (ordinal(position), condition.data_type.quoted());
                return Err(UNEXPECTED_INPUT_TYPE
                    .error(format!("The {index} condition must be \"BOOLEAN\", not {actual}."))
                    .with("paramIndex", index)
                    .with("requiredType", "\"BOOLEAN\"")
                    .with("inputType", actual));
            }
            parts.extend([condition, self.resolve(result)?]);
        }
        parts.push(match otherwise {
            Some(result) => self.resolve(result)?,
            None => Expr::literal(Value::Null, DataType::Null),
        });
        build::case(parts, self.context.semantics())
    }
}
