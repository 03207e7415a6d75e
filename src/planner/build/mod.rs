//! Builds typed expressions: binds each call, casts its arguments and expands rewrites.

pub mod collations;
mod constants;
pub mod generators;
pub mod limits;
pub mod python;
pub mod sharing;

use constants::fold;
pub use constants::{evaluate, is_constant, is_random};
use firesteel_functions::{Body, CallSite, Function, Signature, Template, coercion, lookup};
use firesteel_plan::{AggregateCall, CastMode, Expr, ExprKind};
use firesteel_types::{DataType, Error, Field, Result, Semantics, Value, recurse};

const ARITHMETIC: &[&str] = &[
    "+",
    "-",
    "*",
    "/",
    "%",
    "div",
    "pmod",
    "try_add",
    "try_subtract",
    "try_multiply",
    "try_divide",
    "try_mod",
];
pub(crate) const COMPARISONS: &[&str] = &["=", "<=>", "<", "<=", ">", ">="];

/// A call of a built-in function. An aggregate function gives an [`ExprKind::Aggregate`].
pub fn call(name: &str, arguments: Vec<Expr>, semantics: &Semantics) -> Result<Expr> {
    if arguments.iter().any(|argument| argument.data_type.is_collated()) {
        let canonical = find(name)?.names.first().copied().unwrap_or(name);
        return collations::call(canonical, arguments, semantics);
    }
    bind(name, arguments, semantics)
}

fn bind(name: &str, mut arguments: Vec<Expr>, semantics: &Semantics) -> Result<Expr> {
    let function = find(name)?;
    let canonical = function.names.first().copied().unwrap_or(name);
    if ARITHMETIC.contains(&canonical) || COMPARISONS.contains(&canonical) {
        narrow_integer_literals(&mut arguments);
    }
    if matches!(canonical, "in" | "nullif") || COMPARISONS.contains(&canonical) {
        match_field_names(&mut arguments, semantics)?;
    }
    let folded: Vec<_> = arguments.iter().map(fold).collect();
    let described: Vec<_> = folded.iter().map(Expr::as_argument).collect();
    let site = CallSite { name, arguments: &described, semantics };
    let (function_name, owned) = (canonical.into(), semantics.clone());
    let (kind, signature) = match function.body {
        Body::Rewrite(rewrite) => {
            let template = rewrite(&site)?;
            let expand = |arguments: &[Expr]| expand(&template, arguments, semantics);
            return sharing::with_shared(&arguments, semantics, expand);
        }
        Body::Generator(_) => return Err(Error::internal("a generator has no one value")),
        Body::Scalar(bind) => {
            (ExprKind::Call { function: function_name, semantics: owned }, bind(&site)?.signature)
        }
        Body::Aggregate(bind) => {
            let (function, semantics) = (function_name, owned);
            let kind =
                ExprKind::Aggregate { function, semantics, distinct: false, filtered: false };
            (kind, bind(&site)?.signature)
        }
    };
    let Signature { parameters, returns, nullable } = signature;
    limits::check_type(&returns)?;
    // In `try_add` and its like, a string that is no number gives null too.
    let tries = semantics.ansi && canonical.starts_with("try_") && ARITHMETIC.contains(&canonical);
    let (arguments, casts_make_nulls) = cast_arguments(folded, &parameters, tries, semantics)?;
    if casts_make_nulls {
        // The function's null rule has to see that its arguments may now be null.
        let described: Vec<_> = arguments.iter().map(Expr::as_argument).collect();
        let signature = signature_of(function, &CallSite { arguments: &described, ..site })?;
        return Ok(Expr::new(kind, arguments, signature.returns, signature.nullable));
    }
    Ok(Expr::new(kind, arguments, returns, nullable))
}

/// A call of an aggregate function, with the type of its result and whether that may be null.
pub fn aggregate(
    name: &str,
    arguments: Vec<Expr>,
    semantics: &Semantics,
) -> Result<(AggregateCall, DataType, bool)> {
    let expr = call(name, arguments, semantics)?;
    let call = as_aggregate(&expr)
        .ok_or_else(|| Error::internal(format!("`{name}` is not an aggregate function")))?;
    Ok((call, expr.data_type.clone(), expr.nullable))
}

/// The call as an `Aggregate` operator holds it, if `expr` is an aggregate function.
pub fn as_aggregate(expr: &Expr) -> Option<AggregateCall> {
    let ExprKind::Aggregate { function, semantics, distinct, filtered } = &expr.kind else {
        return None;
    };
    let mut arguments = expr.arguments.clone();
    let filter = if *filtered { arguments.pop() } else { None };
    let (function, semantics) = (function.clone(), semantics.clone());
    Some(AggregateCall { function, semantics, arguments, distinct: *distinct, filter })
}

/// `input` as `target`, under the session's ANSI setting. A constant is cast at once.
pub fn cast(input: Expr, target: &DataType, semantics: &Semantics) -> Result<Expr> {
    if input.data_type == *target {
        return Ok(input);
    }
    Ok(fold(&cast_with_mode(input, target, cast_mode(semantics), semantics)?))
}

pub fn cast_mode(semantics: &Semantics) -> CastMode {
    if semantics.ansi { CastMode::Ansi } else { CastMode::Legacy }
}

pub fn cast_with_mode(
    input: Expr,
    target: &DataType,
    mode: CastMode,
    semantics: &Semantics,
) -> Result<Expr> {
    let time_zone = semantics.time_zone.clone();
    let bound = firesteel_functions::cast::bind(&input.data_type, target, mode, &time_zone)?;
    let nullable = input.nullable || bound.signature.nullable;
    Ok(Expr::new(ExprKind::Cast { mode, time_zone }, vec![fold(&input)], target.clone(), nullable))
}

/// `key` in a form whose equal values are stored alike, which a map's entries need an order for.
pub fn grouping_key(key: Expr) -> Result<Expr> {
    match firesteel_functions::has_map(&key.data_type) {
        true => call("sort_map_entries", vec![key], &Semantics::default()),
        false => Ok(key),
    }
}

/// AND or OR of boolean `terms`.
pub fn connective(kind: ExprKind, terms: &[Expr]) -> Expr {
    let nullable = terms.iter().any(|term| term.nullable);
    Expr::new(kind, terms.iter().map(fold).collect(), DataType::Boolean, nullable)
}

/// CASE over `parts`, laid out as in [`ExprKind::Case`]. The conditions must be boolean.
pub fn case(mut parts: Vec<Expr>, semantics: &Semantics) -> Result<Expr> {
    let last = parts.len().saturating_sub(1);
    let is_result = |position: usize| position % 2 == 1 || position == last;
    let results = parts.iter_mut().enumerate().filter(|(position, _)| is_result(*position));
    collations::unify(results.map(|(_, result)| result))?;
    let results = parts.iter().enumerate().filter(|(position, _)| is_result(*position));
    let data_type = one_type("casewhen", results.map(|(_, result)| result), semantics)?;
    let mut nullable = false;
    let mut arguments = Vec::with_capacity(parts.len());
    for (position, part) in parts.iter().enumerate() {
        let target = if is_result(position) { &data_type } else { &DataType::Boolean };
        let part = cast(fold(part), target, semantics)?;
        nullable |= is_result(position) && part.nullable;
        arguments.push(part);
    }
    Ok(Expr::new(ExprKind::Case, arguments, data_type, nullable))
}

/// The first of `candidates` that is not null.
pub fn coalesce(mut candidates: Vec<Expr>, semantics: &Semantics) -> Result<Expr> {
    collations::unify(&mut candidates)?;
    let data_type = one_type("coalesce", candidates.iter(), semantics)?;
    let unify = |candidate| cast(fold(candidate), &data_type, semantics);
    let candidates = candidates.iter().map(unify).collect::<Result<Vec<_>>>()?;
    let nullable = candidates.iter().all(|candidate| candidate.nullable);
    Ok(Expr::new(ExprKind::Coalesce, candidates, data_type, nullable))
}

fn find(name: &str) -> Result<&'static Function> {
    lookup(name).ok_or_else(|| Error::not_implemented(format!("The function `{name}`")))
}

fn signature_of(function: &Function, site: &CallSite) -> Result<Signature> {
    match function.body {
        Body::Scalar(bind) => Ok(bind(site)?.signature),
        Body::Aggregate(bind) => Ok(bind(site)?.signature),
        Body::Generator(_) => Err(Error::internal("a generator has no signature")),
        Body::Rewrite(_) => Err(Error::internal("a rewrite has no signature")),
    }
}

/// Also says whether an argument that could not be null now can.
fn cast_arguments(
    arguments: Vec<Expr>,
    parameters: &[DataType],
    tries: bool,
    semantics: &Semantics,
) -> Result<(Vec<Expr>, bool)> {
    if arguments.len() != parameters.len() {
        return Err(Error::internal("a signature must have a parameter for each argument"));
    }
    let mut makes_nulls = false;
    let convert = |(argument, parameter): (Expr, _)| {
        let was_nullable = argument.nullable;
        match tries && argument.data_type == DataType::String {
            true => cast_with_mode(argument, parameter, CastMode::Try, semantics),
            false => cast(argument, parameter, semantics),
        }
        .inspect(|converted| makes_nulls |= converted.nullable && !was_nullable)
    };
    let arguments = arguments.into_iter().zip(parameters).map(convert).collect::<Result<_>>()?;
    Ok((arguments, makes_nulls))
}

/// Structs are compared by position, so the other operands take the first one's field names.
fn match_field_names(operands: &mut [Expr], semantics: &Semantics) -> Result<()> {
    let [first, others @ ..] = operands else { return Ok(()) };
    for other in others.iter_mut().filter(|other| other.data_type.is_nested()) {
        *other = cast(other.clone(), &named_like(&other.data_type, &first.data_type), semantics)?;
    }
    Ok(())
}

/// `data_type` with the field names of `model`.
pub(crate) fn named_like(data_type: &DataType, model: &DataType) -> DataType {
    match (data_type, model) {
        (DataType::Struct(fields), DataType::Struct(models)) if fields.len() == models.len() => {
            let rename = |(field, model): (&Field, &Field)| {
                let data_type = recurse(|| named_like(&field.data_type, &model.data_type));
                Field::new(model.name.clone(), data_type, field.nullable)
            };
            DataType::Struct(fields.iter().zip(models.iter()).map(rename).collect())
        }
        (DataType::Array { element, contains_null }, DataType::Array { element: model, .. }) => {
            DataType::array(named_like(element, model), *contains_null)
        }
        _ => data_type.clone(),
    }
}

/// Beside a decimal, an integer literal is the narrowest decimal that holds it.
fn narrow_integer_literals(arguments: &mut [Expr]) {
    if !arguments.iter().any(|argument| matches!(argument.data_type, DataType::Decimal(_))) {
        return;
    }
    for argument in arguments {
        if let Some(&Value::Integer(value)) = argument.as_literal()
            && matches!(argument.data_type, DataType::Short | DataType::Integer | DataType::Long)
        {
            let digits = value.unsigned_abs().checked_ilog10().unwrap_or(0) as u8 + 1;
            let literal = ExprKind::Literal(Value::Decimal(value.into()));
            // Spark gets there by a narrowing cast, which makes the result nullable.
            *argument = Expr::new(literal, Vec::new(), DataType::decimal(digits, 0), true);
        }
    }
}

fn one_type<'a>(
    function: &str,
    values: impl Iterator<Item = &'a Expr>,
    semantics: &Semantics,
) -> Result<DataType> {
    let types: Vec<_> = values.map(|value| value.data_type.clone()).collect();
    coercion::common_type(&types, semantics.ansi).ok_or_else(|| {
        let listed = types.iter().map(DataType::quoted).collect::<Vec<_>>().join(", ");
        firesteel_functions::conditions::DATA_DIFF_TYPES
            .error(format!("The values of `{function}` have no common type: [{listed}]."))
            .with("functionName", format!("`{function}`"))
            .with("dataType", format!("[{listed}]"))
    })
}

fn expand(template: &Template, arguments: &[Expr], semantics: &Semantics) -> Result<Expr> {
    let all = |templates: &[Template]| -> Result<Vec<Expr>> {
        templates.iter().map(|template| expand(template, arguments, semantics)).collect()
    };
    let connect = |kind, templates| {
        let as_boolean = |term| cast(term, &DataType::Boolean, semantics);
        let terms = all(templates)?.into_iter().map(as_boolean).collect::<Result<Vec<_>>>()?;
        Ok(connective(kind, &terms))
    };
    match template {
        Template::Argument(position) => (arguments.get(*position).cloned())
            .ok_or_else(|| Error::internal("a rewrite uses an argument that the call lacks")),
        Template::Literal(value, data_type) => Ok(Expr::literal(value.clone(), data_type.clone())),
        Template::Call(name, templates) => call(name, all(templates)?, semantics),
        Template::Cast(input, target, mode) => {
            cast_with_mode(expand(input, arguments, semantics)?, target, *mode, semantics)
        }
        Template::And(terms) => connect(ExprKind::And, terms),
        Template::Or(terms) => connect(ExprKind::Or, terms),
        Template::Case(parts) => case(all(parts)?, semantics),
        Template::Coalesce(candidates) => coalesce(all(candidates)?, semantics),
    }
}
