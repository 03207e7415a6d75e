//! Resolves higher-order functions, and the variables of their lambdas.
//!
//! Each function becomes one of the executor's few [`Iteration`]s, with plain calls around it:
//!
//! ```text
//! zip_with(a, b, f)       =>    Transform the fields of arrays_zip(a, b) by f
//! forall(a, x -> p)       =>    not(Exists in a: x -> not(p))
//! transform_keys(m, f)    =>    map_from_arrays(Transform the fields of m by f, map_values(m))
//! ```

use std::ops::RangeInclusive;
use std::sync::Arc;

use firesteel_functions::conditions::mismatch;
use firesteel_functions::{Argument, CallSite};
use firesteel_plan::unresolved::{Expression, Name, Syntax};
use firesteel_plan::{Expr, ExprKind, Iteration};
use firesteel_types::ErrorClass::Analysis;
use firesteel_types::{Condition, DataType, Error, Field, Result, Value, recurse};
use foldhash::HashMap;

use super::conditions::quote;
use super::scope::Scope;
use crate::build;

const DUPLICATE_ARG_NAMES: Condition =
    Condition::new(Analysis, "INVALID_LAMBDA_FUNCTION_CALL.DUPLICATE_ARG_NAMES", "42K0D");
const NUM_ARGS_MISMATCH: Condition =
    Condition::new(Analysis, "INVALID_LAMBDA_FUNCTION_CALL.NUM_ARGS_MISMATCH", "42K0D");
pub const NON_HIGHER_ORDER_FUNCTION: Condition =
    Condition::new(Analysis, "INVALID_LAMBDA_FUNCTION_CALL.NON_HIGHER_ORDER_FUNCTION", "42K0D");
const UDF_IN_LAMBDA: Condition =
    Condition::new(Analysis, "UNSUPPORTED_FEATURE.LAMBDA_FUNCTION_WITH_PYTHON_UDF", "0A000");
const SUBQUERY_IN_LAMBDA: Condition = Condition::new(
    Analysis,
    "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.HIGHER_ORDER_FUNCTION",
    "0A000",
);

/// How every variable is spelled in a column's name.
pub const VARIABLE: &str = "namedlambdavariable()";

/// What a scope knows of lambdas.
#[derive(Default)]
pub struct Lambdas {
    /// The parameters of the lambdas around the expression at hand, with the innermost last.
    bound: Vec<Field>,
    /// The parameters of each lambda so far, since their types show in how its body is spelled.
    resolved: HashMap<*const Syntax, Vec<Field>>,
}

/// For a higher-order function: how many arguments precede its lambdas, and how many there are.
pub fn higher_order_arity(name: &str) -> Option<(usize, RangeInclusive<usize>)> {
    Some(match name {
        "transform" | "filter" | "exists" | "forall" => (1, 2..=2),
        "map_filter" | "transform_keys" | "transform_values" => (1, 2..=2),
        "array_sort" => (1, 1..=2),
        "zip_with" | "map_zip_with" => (2, 3..=3),
        "aggregate" | "reduce" => (2, 3..=4),
        _ => return None,
    })
}

/// One call of a higher-order function.
struct Call<'a> {
    scope: &'a Scope<'a>,
    name: &'a str,
    written: &'a [Expression],
    /// The arguments resolved so far.
    arguments: Vec<Expr>,
}

impl Scope<'_> {
    /// The call, if `name` is a higher-order function.
    pub fn higher_order(&self, name: &str, written: &[Expression]) -> Result<Option<Expr>> {
        let Some((values, arity)) = higher_order_arity(name) else { return Ok(None) };
        let unknown = Argument { data_type: DataType::Null, nullable: true, constant: None };
        let (arguments, semantics) = (&vec![unknown; written.len()], self.context.semantics());
        CallSite { name, arguments, semantics }.arity(arity)?;
        let arguments = self.resolve_all(&written[..values])?;
        Call { scope: self, name, written, arguments }.resolve().map(Some)
    }

    pub fn is_in_lambda(&self) -> bool {
        !self.lambdas.borrow().bound.is_empty()
    }

    /// The variable that a name starts with, if any.
    pub fn variable(&self, parts: &[Name]) -> Option<Expr> {
        let (name, lambdas) = (parts.first()?, self.lambdas.borrow());
        let mut outwards = lambdas.bound.iter().rev().enumerate();
        let (distance, field) =
            outwards.find(|(_, own)| self.context.same_name(&own.name, name))?;
        Some(variable(distance, field))
    }

    /// The field of `variable` that the names after its own pick.
    pub fn variable_field(&self, variable: Expr, fields: &[Name]) -> Result<Expr> {
        fields.iter().try_fold(variable, |base, field| {
            let key = Expr::literal(Value::string(field), DataType::String);
            self.extract(base, key, || VARIABLE.into())
        })
    }

    /// Runs `look` with the parameters that `lambda` was resolved with, and gives it their number.
    pub fn inside<T>(&self, lambda: &Expression, look: impl FnOnce(usize) -> T) -> Option<T> {
        let parameters = self.lambdas.borrow().resolved.get(&Arc::as_ptr(&lambda.syntax))?.clone();
        Some(self.binding(&parameters, || look(parameters.len())))
    }

    fn binding<T>(&self, parameters: &[Field], look: impl FnOnce() -> T) -> T {
        let outside = self.lambdas.borrow().bound.len();
        self.lambdas.borrow_mut().bound.extend_from_slice(parameters);
        let result = look();
        self.lambdas.borrow_mut().bound.truncate(outside);
        result
    }

    /// Resolves a lambda whose parameters have the types of `given`. Any other expression counts
    /// as a lambda that ignores them.
    fn lambda(&self, written: &Expression, given: &[Field]) -> Result<Expr> {
        let (parameters, body) = match &*written.syntax {
            Syntax::Lambda { parameters, body } => {
                (self.named_parameters(parameters, given)?, body)
            }
            _ => (given.to_vec(), written),
        };
        let resolved = self.binding(&parameters, || self.resolve(body))?;
        check_body(&resolved)?;
        self.lambdas.borrow_mut().resolved.insert(Arc::as_ptr(&written.syntax), parameters);
        Ok(lambda(given.len(), resolved))
    }

    fn named_parameters(&self, names: &[Name], given: &[Field]) -> Result<Vec<Field>> {
        let (written, passed) = (names.len(), given.len());
        if written != passed {
            return Err(NUM_ARGS_MISMATCH
                .error(format!("The lambda has {written} parameters, but is given {passed}."))
                .with("expectedNumArgs", written)
                .with("actualNumArgs", passed));
        }
        let repeats = |at: usize| names[..at].iter().any(|n| self.context.same_name(n, &names[at]));
        if (0..written).any(repeats) {
            let listed = Vec::from_iter(names.iter().map(|name| quote([name]))).join(", ");
            return Err(DUPLICATE_ARG_NAMES
                .error(format!("The lambda's parameters {listed} repeat a name."))
                .with("args", listed)
                .with("caseSensitiveConfig", "\"spark.sql.caseSensitive\""));
        }
        let named = |(name, field): (&Name, &Field)| Field { name: name.clone(), ..field.clone() };
        Ok(names.iter().zip(given).map(named).collect())
    }
}

impl Call<'_> {
    fn resolve(mut self) -> Result<Expr> {
        let input = self.arguments[0].clone();
        match self.name {
            "transform" => Ok(transform(input, false, self.lambda(&self.element_and_index()?)?)),
            "filter" => {
                let predicate = self.predicate(&self.element_and_index()?)?;
                Ok(rearrange(Iteration::Filter, input, false, predicate))
            }
            "exists" => Ok(exists(input, self.predicate(&[self.element(0)?])?)),
            "forall" => {
                let body = self.predicate(&[self.element(0)?])?.arguments.clone();
                self.build("not", vec![exists(input, lambda(1, self.build("not", body)?))])
            }
            "aggregate" | "reduce" => self.fold(input),
            "array_sort" if self.written.len() == 1 => {
                self.element(0).and_then(|_| self.build("array_sort", vec![input]))
            }
            "array_sort" => self.sort(input),
            "zip_with" => {
                let pair = [self.element(0)?.as_nullable(), self.element(1)?.as_nullable()];
                let zipped = self.build("arrays_zip", self.arguments.clone())?;
                Ok(transform(zipped, true, self.lambda(&pair)?))
            }
            "map_filter" => {
                let predicate = self.predicate(&self.entry(0)?)?;
                Ok(rearrange(Iteration::Filter, input, true, predicate))
            }
            "transform_keys" => {
                let entry = self.entry(0)?;
                let keys = transform(input.clone(), true, self.lambda(&entry)?);
                let values = self.build("map_values", vec![input])?;
                let values = retyped(&values, array_of(&entry[1].data_type, entry[1].nullable));
                self.build("map_from_arrays", vec![keys, values])
            }
            "transform_values" => {
                let entry = self.entry(0)?;
                Ok(transform_values(input, &entry[0], self.lambda(&entry)?))
            }
            _ => {
                let ([_, left], [_, right]) = (self.entry(0)?, self.entry(1)?);
                let zipped = self.build("align_map_entries", self.arguments.clone())?;
                let Some(DataType::Struct(fields)) = zipped.data_type.list_item() else {
                    return Err(Error::internal("aligned entries must be structs"));
                };
                let key = parameter(&fields[0].data_type, false);
                let merge = self.lambda(&[key.clone(), left.as_nullable(), right.as_nullable()])?;
                Ok(transform_values(zipped, &key, merge))
            }
        }
    }

    fn fold(&mut self, input: Expr) -> Result<Expr> {
        let (element, start) = (self.element(0)?, self.arguments[1].clone());
        // A step may put nulls where the start has none.
        let state = parameter(&start.data_type.as_nullable(), true);
        let merge = self.lambda(&[state.clone(), element])?;
        if !same_shape(&merge.data_type, &state.data_type) {
            return Err(self.unexpected(2, &start.data_type.sql()));
        }
        let finish = match self.written.len() {
            3 => lambda(1, variable(0, &state)),
            _ => self.lambda(std::slice::from_ref(&state))?,
        };
        let (returns, nullable) = (finish.data_type.clone(), input.nullable || finish.nullable);
        let merge = lambda(2, self.cast(&merge.arguments[0], &state.data_type)?);
        let arguments = vec![input, self.cast(&start, &state.data_type)?, merge, finish];
        let kind = ExprKind::HigherOrder { iteration: Iteration::Fold, by_fields: false };
        Ok(Expr::new(kind, arguments, returns, nullable))
    }

    fn sort(&mut self, input: Expr) -> Result<Expr> {
        let comparator = self.lambda(&[self.element(0)?, self.element(0)?])?;
        if comparator.data_type == DataType::Integer {
            return Ok(rearrange(Iteration::Sort, input, false, comparator));
        }
        let actual = comparator.data_type.quoted();
        Err(mismatch("DATATYPE_MISMATCH.UNEXPECTED_RETURN_TYPE")
            .error(format!("A comparator must return \"INT\", not {actual}."))
            .with("functionName", "`lambdafunction`")
            .with("expectedType", "\"INT\"")
            .with("actualType", actual))
    }

    /// Resolves the next argument as a lambda.
    fn lambda(&mut self, given: &[Field]) -> Result<Expr> {
        let resolved = self.scope.lambda(&self.written[self.arguments.len()], given)?;
        self.arguments.push(resolved.clone());
        Ok(resolved)
    }

    fn predicate(&mut self, given: &[Field]) -> Result<Expr> {
        let body = self.lambda(given)?.arguments[0].clone();
        self.checking(|site| site.implicit(1, &DataType::Boolean))?;
        Ok(lambda(given.len(), self.cast(&body, &DataType::Boolean)?))
    }

    fn element(&self, position: usize) -> Result<Field> {
        match &self.arguments[position].data_type {
            DataType::Array { element, contains_null } => Ok(parameter(element, *contains_null)),
            _ => Err(self.unexpected(position, "ARRAY")),
        }
    }

    /// The element, and its index too if the lambda has a parameter for that.
    fn element_and_index(&self) -> Result<Vec<Field>> {
        let mut given = vec![self.element(0)?];
        if let Syntax::Lambda { parameters, .. } = &*self.written[1].syntax
            && parameters.len() == 2
        {
            given.push(parameter(&DataType::Integer, false));
        }
        Ok(given)
    }

    fn entry(&self, position: usize) -> Result<[Field; 2]> {
        match &self.arguments[position].data_type {
            DataType::Map { key, value, value_contains_null } => {
                Ok([parameter(key, false), parameter(value, *value_contains_null)])
            }
            _ => Err(self.unexpected(position, "MAP")),
        }
    }

    fn unexpected(&self, position: usize, required: &str) -> Error {
        self.checking(|site| site.unexpected_type(position, required))
    }

    fn checking<T>(&self, check: impl FnOnce(&CallSite) -> T) -> T {
        let arguments = &Vec::from_iter(self.arguments.iter().map(Expr::as_argument));
        check(&CallSite { name: self.name, arguments, semantics: self.scope.context.semantics() })
    }

    fn build(&self, function: &str, arguments: Vec<Expr>) -> Result<Expr> {
        build::call(function, arguments, self.scope.context.semantics())
    }

    fn cast(&self, input: &Expr, target: &DataType) -> Result<Expr> {
        build::cast(input.clone(), target, self.scope.context.semantics())
    }
}

/// A parameter that no name refers to yet.
fn parameter(data_type: &DataType, nullable: bool) -> Field {
    Field::new("", data_type.clone(), nullable)
}

fn variable(distance: usize, field: &Field) -> Expr {
    Expr::new(ExprKind::Variable(distance), Vec::new(), field.data_type.clone(), field.nullable)
}

fn lambda(parameters: usize, body: Expr) -> Expr {
    let (data_type, nullable) = (body.data_type.clone(), body.nullable);
    Expr::new(ExprKind::Lambda { parameters }, vec![body], data_type, nullable)
}

fn array_of(element: &DataType, contains_null: bool) -> DataType {
    DataType::array(element.clone(), contains_null)
}

fn retyped(expr: &Expr, data_type: DataType) -> Expr {
    Expr::new(expr.kind.clone(), expr.arguments.clone(), data_type, expr.nullable)
}

/// A loop whose result has its input's type.
fn rearrange(iteration: Iteration, input: Expr, by_fields: bool, lambda: Expr) -> Expr {
    let (data_type, nullable) = (input.data_type.clone(), input.nullable);
    let kind = ExprKind::HigherOrder { iteration, by_fields };
    Expr::new(kind, vec![input, lambda], data_type, nullable)
}

fn transform(input: Expr, by_fields: bool, lambda: Expr) -> Expr {
    let returns = array_of(&lambda.data_type, lambda.nullable);
    retyped(&rearrange(Iteration::Transform, input, by_fields, lambda), returns)
}

fn transform_values(entries: Expr, key: &Field, lambda: Expr) -> Expr {
    let returns = DataType::map(key.data_type.clone(), lambda.data_type.clone(), lambda.nullable);
    retyped(&rearrange(Iteration::TransformValues, entries, true, lambda), returns)
}

fn exists(input: Expr, predicate: Expr) -> Expr {
    let nullable = input.nullable || predicate.nullable;
    let kind = ExprKind::HigherOrder { iteration: Iteration::Exists, by_fields: false };
    Expr::new(kind, vec![input, predicate], DataType::Boolean, nullable)
}

/// Whether two types differ at most in their fields' names and in where they allow nulls.
fn same_shape(left: &DataType, right: &DataType) -> bool {
    use DataType::{Array, Map, Struct};
    recurse(|| match (left, right) {
        (Struct(left), Struct(right)) => {
            let mut pairs = left.iter().zip(right.iter());
            left.len() == right.len() && pairs.all(|(a, b)| same_shape(&a.data_type, &b.data_type))
        }
        (Array { .. }, Array { .. }) | (Map { .. }, Map { .. }) => {
            left.list_item().zip(right.list_item()).is_some_and(|(a, b)| same_shape(&a, &b))
        }
        _ => left == right,
    })
}

/// Refuses what another operator would have to compute for each item.
fn check_body(body: &Expr) -> Result<()> {
    use ExprKind::{And, Call, Case, Cast, Coalesce, HigherOrder, Lambda, Or, Subquery, Variable};
    if body.any(&mut |node| matches!(node.kind, Subquery(_))) {
        return Err(SUBQUERY_IN_LAMBDA.error("A lambda function cannot hold a subquery."));
    }
    if body.any(&mut |node| matches!(node.kind, ExprKind::Python(_))) {
        return Err(UDF_IN_LAMBDA.error("A lambda function cannot call a Python UDF."));
    }
    let needs_operator = body.any(&mut |node| match node.kind {
        Call { .. } | Cast { .. } | And | Or | Case | Coalesce => false,
        HigherOrder { .. } | Lambda { .. } | Variable(_) => false,
        _ => reads_variable(node, 0),
    });
    match needs_operator {
        true => {
            Err(Error::not_implemented("An aggregate or a window function of a lambda's variable"))
        }
        false => Ok(()),
    }
}

/// Whether `expr` reads a variable other than the `bound` innermost ones.
fn reads_variable(expr: &Expr, bound: usize) -> bool {
    let bound = match expr.kind {
        ExprKind::Variable(distance) => return distance >= bound,
        ExprKind::Lambda { parameters } => bound + parameters,
        _ => bound,
    };
    recurse(|| expr.arguments.iter().any(|argument| reads_variable(argument, bound)))
}
