//! Building, searching and rearranging arrays.

use std::cmp::Ordering;

use firesteel_types::DataType::{self, Boolean, Integer, Long};
use firesteel_types::{Condition, ErrorClass, Result};
use firesteel_vector::{BooleanBuffer, Flat, Native, Values, Vector, match_numbers, simd};

use super::positions::{Pool, distinct, extreme, lists_of, pick};
use crate::adapters::{Call, Input, List, Optional, Output, Row};
use crate::conditions::{invalid_parameter, mismatch};
use crate::operators::compare;
use crate::{BoundScalar, CallSite, Function, Notation, Signature, coercion};

const START: Condition =
    Condition::new(ErrorClass::Runtime, "INVALID_PARAMETER_VALUE.START", "22023");
const LENGTH: Condition =
    Condition::new(ErrorClass::Runtime, "INVALID_PARAMETER_VALUE.LENGTH", "22023");

/// Up to this many elements, comparing each pair beats sorting them.
const FEW_ELEMENTS: usize = 12;

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["array"],
        python: &["array(*cols: ColumnsOrNames)"],
        doc: "An array of some values.",
        example: ("array(1, NULL, 2.5)", "[1.0, null, 2.5]"),
        strict: false,
        ..Function::scalar(|site| {
            let element = site.common_type(&site.data_types())?;
            let returns = DataType::array(element.clone(), site.any_nullable());
            let signature = site.casting_to(vec![element.clone(); site.arguments.len()], returns);
            signature.with_nullable(false).kernel(move |call| {
                let pool = Pool::of(call.arguments.iter(), &element)?;
                lists_of(call.leading(0), &pool.values, |row, out| out.extend(pool.positions(row)))
            })
        })
    },
    Function {
        names: &["size", "cardinality"],
        python: &["size(col: ColumnOrName)", "cardinality(col: ColumnOrName)"],
        doc: "How many elements an array or a map has. With ANSI mode off, null has -1.",
        example: ("size(array(7, 8))", "2"),
        strict: false,
        ..Function::scalar(|site| size(site, !site.semantics.ansi))
    },
    Function {
        names: &["array_size"],
        python: &["array_size(col: ColumnOrName)"],
        doc: "How many elements an array has.",
        example: ("array_size(array())", "0"),
        ..Function::scalar(|site| same_array(site).and_then(|_| size(site, false)))
    },
    Function {
        names: &["array_contains"],
        python: &["array_contains(col: ColumnOrName, value: Any)"],
        doc: "Whether an array has a value, or null if that depends on a null element.",
        example: ("array_contains(array(1, 2), 2)", "true"),
        reads_in_place: true,
        ..Function::scalar(|site| {
            let signature = search(site, Boolean)?;
            signature.with_nullable(site.any_nullable() || site.array(0)?.1).kernel(|call| {
                if let (Vector::Flat(lists), Some(_), None) =
                    (&call.arguments[0], call.constant(1), items(call)?.nulls())
                {
                    return call.result(lists_containing(lists, &call.arguments[1])?);
                }
                let (items, wanted) = (items(call)?.cells(), call.flat(1).cells());
                call.map(|(List(mut span), Row(row))| {
                    let found = span.clone().any(|item| items.compare(item, &wanted, row).is_eq());
                    (found || span.all(|item| items.is_valid(item))).then_some(found)
                })
            })
        })
    },
    Function {
        names: &["array_position"],
        python: &["array_position(col: ColumnOrName, value: Any)"],
        doc: "Where a value first occurs in an array, counted from 1, or 0 if it does not.",
        example: ("array_position(array('a', 'b'), 'b')", "2"),
        reads_in_place: true,
        ..Function::scalar(|site| {
            search(site, Long)?.kernel(|call| {
                let (items, wanted) = (items(call)?.cells(), call.flat(1).cells());
                call.map(|(List(mut span), Row(row))| {
                    let found = span.position(|item| items.compare(item, &wanted, row).is_eq());
                    found.map_or(0, |position| position as i64 + 1)
                })
            })
        })
    },
    Function {
        names: &["array_remove"],
        python: &["array_remove(col: ColumnOrName, element: Any)"],
        doc: "An array without the elements that equal a value.",
        example: ("array_remove(array(1, 2, 1), 1)", "[2]"),
        ..Function::scalar(|site| {
            let signature = search(site, DataType::Null)?;
            Signature { returns: signature.parameters[0].clone(), ..signature }.kernel(|call| {
                let (cells, unwanted) = (items(call)?.cells(), call.flat(1).cells());
                lists_of(call, items(call)?, |(List(span), Row(row)), out| {
                    out.extend(span.filter(|&item| cells.compare(item, &unwanted, row).is_ne()));
                })
            })
        })
    },
    Function {
        names: &["array_min"],
        python: &["array_min(col: ColumnOrName)"],
        doc: "The least element of an array that is not null.",
        example: ("array_min(array(2, NULL, 1))", "1"),
        ..Function::scalar(|site| extreme_element(site, Ordering::Less))
    },
    Function {
        names: &["array_max"],
        python: &["array_max(col: ColumnOrName)"],
        doc: "The greatest element of an array that is not null.",
        example: ("array_max(array(2, NULL, 1))", "2"),
        ..Function::scalar(|site| extreme_element(site, Ordering::Greater))
    },
    Function {
        names: &["sort_array"],
        python: &["sort_array(col: ColumnOrName, asc: bool = True)"],
        doc: "An array in ascending or descending order, where null is the least.",
        example: ("sort_array(array(2, NULL, 1))", "[null, 1, 2]"),
        notation: Notation::Custom(|name, arguments| {
            Notation::call(name, arguments, &["", "true"])
        }),
        ..Function::scalar(|site| {
            site.arity(1..=2)?;
            let array = ordered_array(site)?;
            if site.arguments.get(1).is_some_and(|own| own.data_type == DataType::String) {
                return Err(site.unexpected_type(1, "BOOLEAN"));
            }
            site.signature_from(1, &[array.clone(), Boolean], array)?.kernel(|call| {
                let cells = items(call)?.cells();
                lists_of(call, items(call)?, |(List(span), Optional(ascending)), out| {
                    let start = out.len();
                    out.extend(span);
                    out[start..].sort_by(|&left, &right| {
                        let order = cells.compare(left, &cells, right);
                        if ascending == Some(false) { order.reverse() } else { order }
                    });
                })
            })
        })
    },
    Function {
        names: &["array_distinct"],
        python: &["array_distinct(col: ColumnOrName)"],
        doc: "An array without the elements that equal an earlier one.",
        example: ("array_distinct(array(2, 1, 2))", "[2, 1]"),
        ..Function::scalar(|site| {
            let signature = same_array(site)?;
            ordered_array(site)?;
            signature.kernel(|call| {
                let cells = items(call)?.cells();
                lists_of(call, items(call)?, |List(span), out| {
                    if span.len() > FEW_ELEMENTS {
                        return out.extend(distinct(&cells, span));
                    }
                    let is_new = |&item: &usize| {
                        (span.start..item)
                            .all(|earlier| cells.compare(earlier, &cells, item).is_ne())
                    };
                    out.extend(span.clone().filter(is_new));
                })
            })
        })
    },
    Function {
        names: &["array_compact"],
        python: &["array_compact(col: ColumnOrName)"],
        doc: "An array without its nulls.",
        example: ("array_compact(array(1, NULL))", "[1]"),
        ..Function::scalar(|site| {
            let signature = same_array(site)?;
            let returns = DataType::array(site.array(0)?.0, false);
            Signature { returns, ..signature }.kernel(|call| {
                let items = items(call)?;
                lists_of(call, items, |List(span), out| {
                    out.extend(span.filter(|&item| !items.is_null(item)));
                })
            })
        })
    },
    Function {
        names: &["slice"],
        python: &["slice(x: ColumnOrName, start: ColumnOrName | int, length: ColumnOrName | int)"],
        doc: "Some elements of an array, from a start counted from 1 or back from -1.",
        example: ("slice(array(1, 2, 3, 4), 2, 2)", "[2, 3]"),
        reads_in_place: true,
        ..Function::scalar(slice)
    },
    Function {
        names: &["flatten"],
        python: &["flatten(col: ColumnOrName)"],
        doc: "The elements of an array of arrays as one array, or null if one of those is null.",
        example: ("flatten(array(array(1), array(2, 3)))", "[1, 2, 3]"),
        ..Function::scalar(|site| {
            site.arity(1..=1)?;
            let (inner @ DataType::Array { .. }, contains_null) = site.array(0)? else {
                return Err(site.unexpected_type(0, "ARRAY<ARRAY>"));
            };
            site.casting_to(site.data_types(), inner)
                .with_nullable(site.any_nullable() || contains_null)
                .kernel(|call| join_lists(call, items(call)?, |List(span)| span))
        })
    },
];

pub(super) fn items(call: Call<'_>) -> Result<&Flat> {
    Ok(List::parts(call.flat(0))?.1)
}

/// Which lists have a constant, from one vectorised comparison of all their elements.
fn lists_containing(lists: &Flat, wanted: &Vector) -> Result<BooleanBuffer> {
    let (offsets, items) = List::parts(lists)?;
    let (first, count) = (offsets[0] as usize, (offsets[lists.len()] - offsets[0]) as usize);
    let wanted = Vector::Constant { value: wanted.entries().clone(), rows: count };
    let equal = compare(&items.slice(first, count).into(), &wanted, Ordering::Equal)?;
    let before = List::kept_offsets(offsets, &equal);
    Ok(simd::mask_pairs(&before[..lists.len()], &before[1..], |start, end| start < end))
}

pub(super) fn array_type(site: &CallSite) -> Result<DataType> {
    site.array(0).map(|(element, contains_null)| DataType::array(element, contains_null))
}

pub(super) fn ordered_array(site: &CallSite) -> Result<DataType> {
    site.orderable(site.data_type(0)).and_then(|()| array_type(site))
}

/// The signature of a function from one array to another of its type.
fn same_array(site: &CallSite) -> Result<Signature> {
    site.arity(1..=1)?;
    Ok(site.casting_to(vec![array_type(site)?], array_type(site)?))
}

/// The signature of a function that looks for its second argument in its first.
pub(super) fn search(site: &CallSite, returns: DataType) -> Result<Signature> {
    site.arity(2..=2)?;
    let name = site.quoted_name();
    if site.data_types().contains(&DataType::Null) {
        return Err(mismatch("DATATYPE_MISMATCH.NULL_TYPE")
            .error(format!("The arguments of {name} cannot be untyped nulls."))
            .with("functionName", name));
    }
    let (element, contains_null) = site.array(0)?;
    let types = [element, site.data_type(1).clone()];
    let common = coercion::common_type_without_strings(&types, site.semantics.ansi);
    let common = common.ok_or_else(|| {
        let (array, value) = (site.data_type(0).quoted(), types[1].quoted());
        mismatch("DATATYPE_MISMATCH.ARRAY_FUNCTION_DIFF_TYPES")
            .error(format!("{name} cannot look for {value} in {array}."))
            .with("functionName", name)
            .with("leftType", array)
            .with("rightType", value)
    })?;
    site.orderable(&common)?;
    Ok(site.casting_to(vec![DataType::array(common.clone(), contains_null), common], returns))
}

fn size(site: &CallSite, counts_null: bool) -> Result<BoundScalar> {
    site.arity(1..=1)?;
    let collection = match site.data_type(0) {
        map @ DataType::Map { .. } => map.clone(),
        _ => array_type(site)?,
    };
    let signature = site.casting_to(vec![collection], Integer);
    signature.with_nullable(site.any_nullable() && !counts_null).kernel(move |call| {
        let (lists, offsets) = (call.flat(0), List::parts(call.flat(0))?.0);
        let size = |row| if lists.is_null(row) { -1 } else { offsets[row + 1] - offsets[row] };
        let sizes = Vec::from_iter((0..call.rows).map(size));
        Ok(Flat::new(sizes, call.nulls().filter(|_| !counts_null)))
    })
}

fn extreme_element(site: &CallSite, wanted: Ordering) -> Result<BoundScalar> {
    site.arity(1..=1)?;
    let element = site.array(0)?.0;
    let signature = site.casting_to(vec![ordered_array(site)?], element.clone());
    signature.always_nullable().kernel(move |call| {
        if let (values, None) = (items(call)?.values(), items(call)?.nulls()) {
            match_numbers!(Values, values, numbers => return extreme_numbers(call, numbers, wanted), _ => {});
        }
        let cells = items(call)?.cells();
        pick(call, items(call)?, &element, |List(span)| Ok(extreme(&cells, span, wanted)))
    })
}

fn extreme_numbers<T: Native + Output>(
    call: Call,
    numbers: &[T],
    wanted: Ordering,
) -> Result<Flat> {
    let greater = |best: T, next: T| if next.order(best).is_gt() { next } else { best };
    let lesser = |best: T, next: T| if next.order(best).is_lt() { next } else { best };
    match wanted {
        Ordering::Greater => call.map(|List(span)| fold_padded(&numbers[span], greater)),
        _ => call.map(|List(span)| fold_padded(&numbers[span], lesser)),
    }
}

/// Folds a short array as if its last element were repeated, so that no branch depends on its length.
#[inline(always)]
fn fold_padded<T: Copy>(numbers: &[T], keep: impl Fn(T, T) -> T) -> Option<T> {
    const PADDED: usize = 8;
    let (first, last) = (*numbers.first()?, numbers.len() - 1);
    let head = (1..PADDED).map(|at| numbers[at.min(last)]).fold(first, &keep);
    Some(numbers.iter().skip(PADDED).copied().fold(head, keep))
}

fn slice(site: &CallSite) -> Result<BoundScalar> {
    site.arity(3..=3)?;
    let array = array_type(site)?;
    site.signature(&[array.clone(), Integer, Integer], array)?.fallible_kernel(true, |call| {
        lists_of(call, items(call)?, |(List(span), start, length): (_, i32, i32), out| {
            let skipped = match start {
                0 => return Err(invalid_parameter(START, "slice", "start", "it is 0")),
                1.. => start as usize - 1,
                _ => span.len().checked_sub(start.unsigned_abs() as usize).unwrap_or(span.len()),
            };
            let length = usize::try_from(length)
                .map_err(|_| invalid_parameter(LENGTH, "slice", "length", "it is negative"))?;
            out.extend(span.skip(skipped).take(length));
            Ok(())
        })
    })
}

/// For each row, the elements of the `arrays` that `choose` gives, or null if one of those is.
fn join_lists<'a, A: Input<'a>, I: Iterator<Item = usize>>(
    call: Call<'a>,
    arrays: &Flat,
    choose: impl Fn(A) -> I,
) -> Result<Flat> {
    let (offsets, elements) = List::parts(arrays)?;
    lists_of(call, elements, |input, out| {
        choose(input).try_for_each(|array| {
            let span = offsets[array] as usize..offsets[array + 1] as usize;
            (!arrays.is_null(array)).then(|| out.extend(span))
        })
    })
}

/// `concat` of arrays.
pub(crate) fn concatenate(site: &CallSite) -> Result<BoundScalar> {
    let array = site.common_type(&site.data_types())?;
    site.casting_to(vec![array.clone(); site.arguments.len()], array.clone()).kernel(move |call| {
        let pool = Pool::of(call.arguments.iter(), &array)?;
        join_lists(call, &pool.values, |row| pool.positions(row))
    })
}

/// `reverse` of an array.
pub(crate) fn reverse(site: &CallSite) -> Result<BoundScalar> {
    same_array(site)?
        .kernel(|call| lists_of(call, items(call)?, |List(span), out| out.extend(span.rev())))
}
