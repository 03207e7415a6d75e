//! Calls with collated arguments: which collation applies, and what it does to the function.
//!
//! Kernels know only binary strings. A call either gets keys in the place of its strings, or gets
//! them plain and has the collation put back on its result. Any function not listed is refused.

use firesteel_functions::families;
use firesteel_plan::logical::{LogicalPlan, Operator, PlanRef};
use firesteel_plan::{Attribute, Expr, ExprKind};
use firesteel_types::{
    Collation, CollationRules, Condition, DataType, Error, ErrorClass, Field, Result, Semantics,
    Value, recurse,
};

use super::{bind, fold};

const EXPLICIT_MISMATCH: Condition =
    Condition::new(ErrorClass::Analysis, "COLLATION_MISMATCH.EXPLICIT", "42P21");
const INDETERMINATE: Condition =
    Condition::new(ErrorClass::Analysis, "INDETERMINATE_COLLATION_IN_EXPRESSION", "42P22");

const RETYPE: &str = "same strings";

/// Functions that only move values, and so take any type as it is.
const CARRYING: &str = "collate|collation|collation key|same strings|typeof|isnull|isnotnull|count|\
    first|last|collect_list|collect_list with nulls|size|array_size|shuffle|array_repeat|\
    arrays_zip|array_compact|slice|flatten|get_struct_field|get_array_item|get|get_map_value|\
    element_at|try_element_at|map_keys|map_values|map_entries|map_from_arrays|map_from_entries|\
    map_concat|named_struct|struct|edit_struct|coalesce|nvl|nvl2|if|between";
/// Functions that move values, which must have one collation.
const COMBINING: &str = "array|array_append|array_prepend|array_insert";
const COMPARING: &str = "=|<=>|<|<=|>|>=|in|array_contains|array_position|arrays_overlap|\
    approx_count_distinct";
/// Functions that pick or arrange by order, and so can do that to pairs of a key and a string.
const ORDERING: &str = "greatest|least|array_min|array_max|sort_array|array_sort";
/// Functions that search for text, and are right under UTF8_LCASE if both sides are lowercased.
const SEARCHING: &str = "contains|startswith|endswith|instr|locate|find_in_set|like|ilike";
/// Functions whose second argument is a regular expression.
const MATCHING: &str = "rlike|regexp_count|regexp_substr|regexp_instr|regexp_extract|\
    regexp_extract_all|regexp_replace|split";
/// Functions that make strings of the same collation without comparing any.
const PASSING: &str = "concat|concat_ws|array_join|lpad|rpad|repeat|reverse|overlay|substring|\
    left|right|elt|mask|format_string|hex|listagg|make_valid_utf8|validate_utf8|try_validate_utf8";
const TRIMMING: &str = "trim|ltrim|rtrim|btrim";
/// Functions whose result has nothing to do with collation, and whole families of them.
const IGNORING: &str = "length|octet_length|bit_length|ascii|base64|unbase64|unhex|encode|soundex|\
    quote|luhn_check|levenshtein|is_valid_utf8|url_encode|url_decode|try_url_decode|parse_url|\
    try_parse_url|to_number|try_to_number|to_binary|try_to_binary|raise_error|assert_true|sum|avg|\
    try_sum|try_avg|json_members";
const IGNORING_FAMILIES: &[&str] =
    &["datetime", "format", "hashing", "math", "operator", "variant"];

/// How firmly an expression has its collation.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Strength {
    /// A literal's, which gives way to any other.
    Default,
    /// A column's.
    Implicit,
    /// Of a COLLATE clause.
    Explicit,
}

/// As [`super::call`], for the function whose first name is `function`.
pub(super) fn call(
    function: &str,
    mut arguments: Vec<Expr>,
    semantics: &Semantics,
) -> Result<Expr> {
    let is_in = |list: &str| list.split('|').any(|listed| listed == function);
    let bind = |arguments| bind(function, arguments, semantics);
    let plain = |arguments: &[Expr]| {
        Vec::from_iter(arguments.iter().map(|own| retyped(own, own.data_type.uncollated())))
    };
    let collated = arguments.iter().find(|argument| argument.data_type.is_collated());
    let refusal = Error::not_implemented(format!(
        "`{function}` of {}",
        collated.map_or(String::new(), |argument| argument.data_type.quoted())
    ));
    match (function, &mut arguments[..]) {
        ("min" | "max", [value]) => {
            return super::call(&format!("{function}_by"), vec![value.clone(); 2], semantics);
        }
        ("min_by" | "max_by", [_, order, ..]) => {
            *order = key(order.clone())?;
            return bind(arguments);
        }
        ("from_json" | "from_csv" | "from_xml", [_, schema, ..])
        | ("variant_get" | "try_variant_get", [_, _, schema])
            if schema.data_type.is_collated() =>
        {
            let data_type = schema.data_type.as_nullable();
            return Ok(retyped(&bind(plain(&arguments))?, data_type));
        }
        ("nullif", [value, _]) => {
            let (value, null) = (value.clone(), Expr::literal(Value::Null, DataType::Null));
            return super::case(
                vec![super::call("=", arguments, semantics)?, null, value],
                semantics,
            );
        }
        _ if is_in(ORDERING) => {
            unify(&mut arguments)?;
            let pair = |own: Expr| match own.data_type.is_collated() {
                true => super::bind("with collation key", vec![own], semantics),
                false => Ok(own),
            };
            let arguments = arguments.into_iter().map(pair).collect::<Result<_>>()?;
            let second = Expr::literal(Value::Integer(1), DataType::Integer);
            return super::bind("get_struct_field", vec![bind(arguments)?, second], semantics);
        }
        ("map", entries) => {
            unify(entries.iter_mut().skip(1).step_by(2))?;
            return bind(arguments).and_then(without_collated_keys);
        }
        _ if is_in(CARRYING) => return bind(arguments).and_then(without_collated_keys),
        _ if is_in(COMBINING) => return unify(&mut arguments).and_then(|_| bind(arguments)),
        _ if is_in(COMPARING) => {
            // Beside a number or a date, a string is read as one.
            let is_other = |own: &Expr| {
                !own.data_type.is_nested()
                    && own.data_type.collation().is_none()
                    && own.data_type != DataType::Null
            };
            if function != "approx_count_distinct" && arguments.iter().any(is_other) {
                return bind(plain(&arguments));
            }
            unify(&mut arguments)?;
            // Structs are not unified, so this is what refuses those of different collations.
            let checked = bind(arguments.clone());
            if arguments
                .iter()
                .any(|own| own.data_type.is_collated() && own.data_type.collation().is_none())
            {
                checked?;
            }
            return bind(arguments.into_iter().map(key).collect::<Result<_>>()?);
        }
        _ => {}
    }
    let is_of_family = |(name, mut members): (&str, _)| {
        IGNORING_FAMILIES.contains(&name)
            && Iterator::any(&mut members, |own: &firesteel_functions::Function| {
                own.names.contains(&function)
            })
    };
    if is_in(IGNORING) || families().any(is_of_family) {
        return bind(plain(&arguments));
    }
    if function == "concat" && arguments.iter().any(|own| own.data_type.is_nested()) {
        return unify(&mut arguments).and_then(|_| bind(arguments));
    }
    let collation = match is_in(MATCHING) || matches!(function, "like" | "ilike") {
        true => arguments[0].data_type.collation(),
        false => agreed(arguments.iter())?,
    };
    let (Some(collation), mut arguments) = (collation, plain(&arguments)) else {
        return Err(refusal);
    };
    let is_lowercase =
        collation.rules == CollationRules::CodePoints && !collation.ignores_trailing_spaces;
    let has_own_cases =
        ["az", "el", "lt", "tr"].contains(&collation.locale().map_or("", |it| it.tag));
    match &mut arguments[..] {
        _ if collation == Collation::BINARY || is_in(PASSING) => {}
        [_] if is_in(TRIMMING) || matches!(function, "upper" | "lower") && !has_own_cases => {}
        all if is_lowercase && is_in(SEARCHING) => {
            for text in all.iter_mut().filter(|own| own.data_type == DataType::String) {
                *text = super::call("lowercase letters", vec![text.clone()], semantics)?;
            }
        }
        [_, pattern, ..] if is_lowercase && is_in(MATCHING) && function != "split" => {
            let flags = Expr::literal(Value::string("(?ui)"), DataType::String);
            *pattern = super::call("concat", vec![flags, pattern.clone()], semantics)?;
        }
        _ => return Err(refusal),
    }
    let result = bind(arguments)?;
    let data_type = result.data_type.with_strings(&|_| collation.string_type());
    Ok(match result.kind {
        // An aggregate must stay at the top of its expression.
        ExprKind::Aggregate { .. } => {
            Expr::new(result.kind.clone(), result.arguments.clone(), data_type, result.nullable)
        }
        _ => retyped(&result, data_type),
    })
}

/// A map finds its keys by their bytes.
fn without_collated_keys(call: Expr) -> Result<Expr> {
    let is_keyed =
        |own: &Expr| matches!(&own.data_type, DataType::Map { key, .. } if key.is_collated());
    let reads_keys = call
        .as_call()
        .is_some_and(|(name, _)| name.contains("element_at") || name == "get_map_value");
    if is_keyed(&call) && call.as_call().is_some_and(|(name, _)| name.starts_with("map"))
        || reads_keys && call.arguments.iter().any(is_keyed)
    {
        return Err(Error::not_implemented("Making or searching a map with collated keys"));
    }
    Ok(call)
}

/// What stands for `value` wherever it is compared, sorted or grouped.
pub fn key(value: Expr) -> Result<Expr> {
    match value.data_type.is_collated() {
        true => bind("collation key", vec![value], &Semantics::default()),
        false => Ok(value),
    }
}

/// The two sides of `values IN (plan)`, with keys in the place of collated strings.
pub fn membership_keys(mut values: Vec<Expr>, plan: PlanRef) -> Result<(Vec<Expr>, PlanRef)> {
    let mut columns = Vec::from_iter(plan.output.iter().map(Expr::column));
    if !values.iter().chain(&columns).any(|own| own.data_type.is_collated()) {
        return Ok((values, plan));
    }
    for (value, column) in values.iter_mut().zip(&mut columns) {
        unify([&mut *value, &mut *column])?;
        if value.data_type.as_nullable() == column.data_type.as_nullable() {
            (*value, *column) = (key(value.clone())?, key(column.clone())?);
        }
    }
    let field = |own: &Expr| Field::new("key", own.data_type.clone(), own.nullable);
    let output = Vec::from_iter(columns.iter().map(field).map(Attribute::fresh));
    Ok((values, LogicalPlan::new(Operator::Project(columns), vec![plan], output)))
}

/// Gives one collation to the strings, and arrays of strings, among `values`.
pub fn unify<'a>(values: impl IntoIterator<Item = &'a mut Expr>) -> Result<()> {
    let mut values = Vec::from_iter(values);
    if values.iter().any(|value| value.data_type.is_collated())
        && let Some(collation) = agreed(values.iter().map(|value| &**value))?
    {
        for value in values.iter_mut().filter(|value| value.data_type.collation().is_some()) {
            **value = retyped(value, value.data_type.with_strings(&|_| collation.string_type()));
        }
    }
    Ok(())
}

fn retyped(value: &Expr, data_type: DataType) -> Expr {
    if value.data_type == data_type {
        return value.clone();
    }
    let kind = ExprKind::Call { function: RETYPE.into(), semantics: Semantics::default() };
    fold(&Expr::new(kind, vec![fold(value)], data_type, value.nullable))
}

/// The collation of the firmest of `values`, on which all that are as firm must agree.
fn agreed<'a>(values: impl Iterator<Item = &'a Expr>) -> Result<Option<Collation>> {
    let claims =
        Vec::from_iter(values.filter_map(|own| Some((strength(own), own.data_type.collation()?))));
    let Some(firmest) = claims.iter().map(|(strength, _)| *strength).max() else { return Ok(None) };
    let mut rivals =
        claims.iter().filter(|(strength, _)| *strength == firmest).map(|(_, own)| *own);
    let first = rivals.next();
    let (Some(first), Some(other)) = (first, rivals.find(|own| Some(*own) != first)) else {
        return Ok(first);
    };
    let both = format!("\"STRING COLLATE {first}\", \"STRING COLLATE {other}\"");
    Err(match firmest {
        Strength::Explicit => EXPLICIT_MISMATCH
            .error(format!("The collations [{both}] were both asked for. Keep one."))
            .with("explicitTypes", both),
        _ => INDETERMINATE.error(format!("An expression mixes [{both}]. Choose one with COLLATE.")),
    })
}

fn strength(value: &Expr) -> Strength {
    let has_strings = |own: &&Expr| own.data_type.contains(&|part| part.collation().is_some());
    match (&value.kind, value.as_call()) {
        (_, Some(("collate", _))) => Strength::Explicit,
        // Only a COLLATE clause that was folded makes such a literal.
        (ExprKind::Literal(_), _) if value.data_type.is_collated() => Strength::Explicit,
        (ExprKind::Literal(_), _) => Strength::Default,
        (ExprKind::Cast { .. }, _) if value.arguments[0].data_type.collation().is_none() => {
            Strength::Default
        }
        (
            ExprKind::Call { .. }
            | ExprKind::Case
            | ExprKind::Coalesce
            | ExprKind::Aggregate { .. },
            _,
        ) => {
            // A literal beside other strings has been given their collation.
            let parts = || value.arguments.iter().filter(has_strings);
            let is_constant = parts().all(|own| own.as_literal().is_some());
            let deciding = parts().filter(|own| is_constant || own.as_literal().is_none());
            let least =
                if value.data_type.is_collated() { Strength::Implicit } else { Strength::Default };
            recurse(|| deciding.map(strength).fold(least, Strength::max))
        }
        _ => Strength::Implicit,
    }
}
