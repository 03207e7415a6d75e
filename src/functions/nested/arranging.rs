//! Sorting, shuffling, repeating, padding and zipping the elements of arrays.

use std::iter::repeat_n;

use firesteel_types::DataType::{self, Integer, Long, Null};
use firesteel_types::{Error, Field, Result};
use firesteel_vector::{Builder, Flat, Values};

use super::arrays::{array_type, items, ordered_array, search};
use super::positions::{lists, lists_of, take_or_null};
use super::ranges::checked_length;
use crate::adapters::{Call, List};
use crate::conditions::index_of_zero;
use crate::math::{below, twister};
use crate::{BoundScalar, CallSite, Function, Notation};

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["array_sort"],
        doc: "An array in ascending order, with nulls last.",
        example: ("array_sort(array(2, NULL, 1))", "[1, 2, null]"),
        notation: Notation::Custom(|name, arguments| {
            let comparator = "lambdafunction((IF(((@ IS NULL) AND (@ IS NULL)), 0, \
                (IF((@ IS NULL), 1, (IF((@ IS NULL), -1, \
                (IF((@ < @), -1, (IF((@ > @), 1, 0)))))))))), @, @)";
            Notation::call(
                name,
                arguments,
                &["", &comparator.replace('@', "namedlambdavariable()")],
            )
        }),
        ..Function::scalar(sort)
    },
    Function {
        names: &["shuffle"],
        python: &["shuffle(col: ColumnOrName, seed: Column | int | None = None)"],
        doc: "The elements of an array in a random order.",
        example: ("shuffle(array(1, 2, 3, 4, 5), 1)", "[2, 1, 5, 4, 3]"),
        notation: Notation::Custom(|name, arguments| {
            Notation::call(name, arguments.get(..1).unwrap_or_default(), &[])
        }),
        deterministic: false,
        strict: false,
        ..Function::scalar(shuffle)
    },
    Function {
        names: &["array_repeat"],
        python: &["array_repeat(col: ColumnOrName, count: ColumnOrName | int)"],
        doc: "An array of a value some number of times.",
        example: ("array_repeat('a', 2)", "[a, a]"),
        strict: false,
        ..Function::scalar(repeat)
    },
    Function {
        names: &["array_insert"],
        python: &["array_insert(arr: ColumnOrName, pos: ColumnOrName | int, value: Any)"],
        doc: "An array with a value at a position from 1 or back from -1. Nulls fill any gap.",
        example: ("array_insert(array(1), 3, 2)", "[1, null, 2]"),
        strict: false,
        ..Function::scalar(insert)
    },
    Function {
        names: &["arrays_zip"],
        python: &["arrays_zip(*cols: ColumnsOrNames)"],
        doc: "An array with a struct of the elements that some arrays have at each position.",
        example: ("arrays_zip(array(1, 2), array('a'))", "[{1, a}, {2, null}]"),
        ..Function::scalar(zip)
    },
];

fn sort(site: &CallSite) -> Result<BoundScalar> {
    site.arity(1..=1)?;
    let array = ordered_array(site)?;
    site.casting_to(vec![array.clone()], array).kernel(|call| {
        let cells = items(call)?.cells();
        lists_of(call, items(call)?, |List(span), out| {
            let start = out.len();
            out.extend(span.clone().filter(|&item| cells.is_valid(item)));
            out[start..].sort_by(|&left, &right| cells.compare(left, &cells, right));
            out.extend(span.filter(|&item| !cells.is_valid(item)));
        })
    })
}

fn shuffle(site: &CallSite) -> Result<BoundScalar> {
    site.arity(2..=2)?;
    if !matches!(site.data_type(1), Integer | Long | Null) {
        return Err(site.unexpected_type(1, "INT or BIGINT"));
    }
    let seed = site.constant(1, "seed")?.as_integer().unwrap_or(0);
    let signature = site.casting_to(vec![array_type(site)?, Long], array_type(site)?);
    let signature = signature.with_nullable(site.arguments[0].nullable);
    signature.stateful(twister(seed), |twister, call| {
        lists_of(call.leading(1), items(call)?, |List(span), out| {
            let start = out.len();
            for (count, item) in (1..).zip(span) {
                out.push(item);
                let other = below(count as u64, || u64::from(twister.next_u32() >> 1)) as usize;
                out.swap(start + count - 1, start + other);
            }
        })
    })
}

fn repeat(site: &CallSite) -> Result<BoundScalar> {
    site.arity(2..=2)?;
    let (value, count) = (&site.arguments[0], &site.arguments[1]);
    let returns = DataType::array(value.data_type.clone(), value.nullable);
    let signature = site.signature(&[value.data_type.clone(), Integer], returns)?;
    let is_nested = value.data_type.is_nested();
    signature.with_nullable(count.nullable).kernel(move |call| {
        let counts = Call { arguments: &call.arguments[1..], ..call };
        // Only nested values are copied whole.
        let values = call.flat(0);
        let width = if is_nested { values.bytes() / values.len().max(1) } else { 16 };
        let fill = |(count, row): (i32, usize), out: &mut Vec<u32>| {
            let entry = call.arguments[0].entry_of(row) as u32;
            let count = checked_length(count.into(), "array_repeat")?;
            crate::check_size((out.len() + count).saturating_mul(width))?;
            out.extend(repeat_n(entry, count));
            Ok::<_, Error>(())
        };
        lists(counts, fill, |entries| call.flat(0).take(&entries))
    })
}

fn insert(site: &CallSite) -> Result<BoundScalar> {
    site.arity(3..=3)?;
    let (own, _) = site.array(0)?;
    if !matches!(site.data_type(1), DataType::Byte | DataType::Short | Integer | Null) {
        return Err(site.unexpected_type(1, "INT"));
    }
    let (array, mut value) = (site.arguments[0].clone(), site.arguments[2].clone());
    if value.data_type == Null {
        value.data_type = if own == Null { Integer } else { own };
    }
    let element =
        search(&CallSite { arguments: &[array, value], ..*site }, Null)?.parameters.remove(1);
    let returns = DataType::array(element.clone(), true);
    let signature = site.casting_to(vec![returns.clone(), Integer, element.clone()], returns);
    let nullable = site.arguments[..2].iter().any(|argument| argument.nullable);
    signature.with_nullable(nullable).fallible_kernel(true, move |call| {
        let (mut pool, values) = (Builder::new(&element), items(call)?.len());
        pool.append_flat(items(call)?)?;
        pool.append_flat(call.flat(2))?;
        let null = pool.len();
        pool.push_null();
        let pool = pool.finish();
        lists_of(call.leading(2), &pool, |(List(span), position, row): (_, i32, usize), out| {
            let (value, start) = (values + call.arguments[2].entry_of(row), out.len());
            let distance = checked_length(position.unsigned_abs().into(), "array_insert")?;
            let others = distance.checked_sub(1).ok_or_else(index_of_zero)?;
            let gap = repeat_n(null, others.saturating_sub(span.len()));
            if position > 0 {
                out.extend(span.chain(gap));
                out.insert(start + others, value);
            } else {
                out.extend(gap.chain(span));
                out.insert(out.len() - others, value);
            }
            Ok::<_, Error>(())
        })
    })
}

fn zip(site: &CallSite) -> Result<BoundScalar> {
    let arrays = (0..site.arguments.len()).map(|index| site.array(index));
    let (elements, nulls): (Vec<_>, Vec<_>) = arrays.collect::<Result<_>>()?;
    let array = |(element, nulls): (&DataType, bool)| DataType::array(element.clone(), nulls);
    let field =
        |(at, element): (usize, &DataType)| Field::new(at.to_string(), element.clone(), true);
    let item = DataType::Struct(elements.iter().enumerate().map(field).collect());
    let parameters = elements.iter().zip(nulls).map(array).collect();
    site.casting_to(parameters, DataType::array(item, false)).kernel(move |call| {
        let parts = call.arguments.iter().map(|array| List::parts(array.entries()));
        let parts = parts.collect::<Result<Vec<_>>>()?;
        let span = |array: usize, row: usize| {
            let (offsets, entry) = (parts[array].0, call.arguments[array].entry_of(row));
            offsets[entry] as usize..offsets[entry + 1] as usize
        };
        let fill = |row: usize, out: &mut Vec<(u32, u32)>| {
            let longest = (0..parts.len()).map(|array| span(array, row).len()).max().unwrap_or(0);
            out.extend((0..longest as u32).map(|index| (row as u32, index)));
        };
        lists(call, fill, |places| {
            let column = |array: usize| {
                let item = |&(row, at): &(u32, u32)| span(array, row as usize).nth(at as usize);
                take_or_null(parts[array].1, places.iter().map(item), &elements[array])
            };
            let fields = (0..parts.len()).map(column).collect();
            Flat::new(Values::Struct { fields, rows: places.len() }, None)
        })
    })
}
