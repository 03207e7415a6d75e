//! Making one array out of two, or out of an array and a value.

use firesteel_types::{DataType, Result};

use super::positions::{distinct, lists_of};
use crate::Template::{self, Argument, Call};
use crate::adapters::List;
use crate::conditions::mismatch;
use crate::{BoundScalar, CallSite, Function, coercion};

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["array_union"],
        python: &["array_union(col1: ColumnOrName, col2: ColumnOrName)"],
        doc: "The different elements that are in either of two arrays.",
        example: ("array_union(array(1, 2), array(2, 3))", "[1, 2, 3]"),
        ..Function::rewrite(|site| {
            common_element(site)?;
            Ok(Call("array_distinct", vec![Template::call_on("concat", [0, 1])]))
        })
    },
    Function {
        names: &["array_intersect"],
        python: &["array_intersect(col1: ColumnOrName, col2: ColumnOrName)"],
        doc: "The different elements of one array that are also in another.",
        example: ("array_intersect(array(1, 2), array(2, 3))", "[2]"),
        ..Function::scalar(|site| sift(site, true))
    },
    Function {
        names: &["array_except"],
        python: &["array_except(col1: ColumnOrName, col2: ColumnOrName)"],
        doc: "The different elements of one array that are not in another.",
        example: ("array_except(array(1, 2), array(2, 3))", "[1]"),
        ..Function::scalar(|site| sift(site, false))
    },
    Function {
        names: &["arrays_overlap"],
        python: &["arrays_overlap(a1: ColumnOrName, a2: ColumnOrName)"],
        doc: "Whether two arrays share an element, or null if that depends on a null element.",
        example: ("arrays_overlap(array(1, 2), array(2, 3))", "true"),
        ..Function::scalar(overlap)
    },
    Function {
        names: &["array_append"],
        python: &["array_append(col: ColumnOrName, value: Any)"],
        doc: "An array with a value added at its end.",
        example: ("array_append(array(1), 2)", "[1, 2]"),
        ..Function::rewrite(|site| extended(site, [Argument(0), Template::call_on("array", [1])]))
    },
    Function {
        names: &["array_prepend"],
        python: &["array_prepend(col: ColumnOrName, value: Any)"],
        doc: "An array with a value added at its start.",
        example: ("array_prepend(array(1), 2)", "[2, 1]"),
        ..Function::rewrite(|site| extended(site, [Template::call_on("array", [1]), Argument(0)]))
    },
];

/// The type that the first array's elements and `other` widen to. None is no array.
fn wider(site: &CallSite, other: Option<DataType>, condition: &'static str) -> Result<DataType> {
    let types = site.array(0).ok().zip(other).map(|((own, _), other)| [own, other]);
    let common = |types: [_; 2]| coercion::common_type_without_strings(&types, site.semantics.ansi);
    types.and_then(common).ok_or_else(|| {
        let (left, right) = (site.data_type(0).quoted(), site.data_type(1).quoted());
        mismatch(condition)
            .error(format!("{} cannot combine {left} and {right}.", site.quoted_name()))
    })
}

fn common_element(site: &CallSite) -> Result<DataType> {
    site.arity(2..=2)?;
    let other = site.array(1).ok().map(|(element, _)| element);
    let element = wider(site, other, "DATATYPE_MISMATCH.BINARY_ARRAY_DIFF_TYPES")?;
    site.orderable(&element).and(Ok(element))
}

fn extended(site: &CallSite, parts: [Template; 2]) -> Result<Template> {
    site.arity(2..=2)?;
    site.array(0)?;
    let other = Some(site.data_type(1).clone());
    let element = wider(site, other, "DATATYPE_MISMATCH.ARRAY_FUNCTION_DIFF_TYPES")?;
    let joined = Box::new(Call("concat", parts.into()));
    Ok(Template::Cast(joined, DataType::array(element, true), site.mode()))
}

fn overlap(site: &CallSite) -> Result<BoundScalar> {
    let element = common_element(site)?;
    let nulls = [site.array(0)?.1, site.array(1)?.1];
    let parameters = nulls.map(|contains_null| DataType::array(element.clone(), contains_null));
    let signature = site.casting_to(parameters.into(), DataType::Boolean);
    signature.with_nullable(site.any_nullable() || nulls.contains(&true)).kernel(|call| {
        let (items, others) = (List::parts(call.flat(0))?.1, List::parts(call.flat(1))?.1);
        let (cells, others, mut sorted) = (items.cells(), others.cells(), Vec::new());
        call.map(|(List(span), List(other_span))| {
            sorted.clear();
            sorted.extend(other_span.clone().filter(|&other| others.is_valid(other)));
            sorted.sort_unstable_by(|&left, &right| others.compare(left, &others, right));
            let find = |item| sorted.binary_search_by(|&other| others.compare(other, &cells, item));
            let found = span.clone().any(|item| find(item).is_ok());
            let no_nulls =
                sorted.len() == other_span.len() && span.clone().all(|item| cells.is_valid(item));
            (found || no_nulls || span.is_empty() || other_span.is_empty()).then_some(found)
        })
    })
}

/// Keeps the elements of the first array whose presence in the second is as `wanted`.
fn sift(site: &CallSite, wanted: bool) -> Result<BoundScalar> {
    let element = common_element(site)?;
    let nulls = [site.array(0)?.1, site.array(1)?.1];
    let parameters = nulls.map(|contains_null| DataType::array(element.clone(), contains_null));
    let returns = DataType::array(element, nulls[0] && (nulls[1] || !wanted));
    site.casting_to(parameters.into(), returns).kernel(move |call| {
        let (items, others) = (List::parts(call.flat(0))?.1, List::parts(call.flat(1))?.1);
        let (cells, others) = (items.cells(), others.cells());
        lists_of(call, items, |(List(span), List(other_span)), out| {
            let mut sorted = Vec::from_iter(other_span);
            sorted.sort_unstable_by(|&left, &right| others.compare(left, &others, right));
            let present =
                |item| sorted.binary_search_by(|&other| others.compare(other, &cells, item));
            out.extend(
                distinct(&cells, span).into_iter().filter(|&item| present(item).is_ok() == wanted),
            );
        })
    })
}
