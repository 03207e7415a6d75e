//! Building maps, and listing what is in them.

use std::sync::Arc;

use firesteel_types::ErrorClass::Runtime;
use firesteel_types::{Condition, DataType, Error, Result};
use firesteel_vector::{Flat, Values};

use super::has_map;
use super::positions::{Pool, field, lists, take, with_items};
use crate::adapters::{Call, Input, List, Outcome};
use crate::conditions::mismatch;
use crate::{BoundScalar, CallSite, Function, Template, cast, coercion};

const DUPLICATED_MAP_KEY: Condition = Condition::new(Runtime, "DUPLICATED_MAP_KEY", "23505");
const NULL_MAP_KEY: Condition = Condition::new(Runtime, "NULL_MAP_KEY", "2200E");
const MAP_KEY_VALUE_DIFF_SIZES: Condition =
    Condition::new(Runtime, "MAP_KEY_VALUE_DIFF_SIZES", "22023");

/// Marks an entry whose value has gone to an earlier one with its key.
const REPLACED: (usize, usize) = (usize::MAX, usize::MAX);

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["map"],
        python: &["create_map=map(*cols: ColumnsOrNames)"],
        doc: "A map from alternating keys and values.",
        example: ("map('a', 1, 'b', 2)", "{a -> 1, b -> 2}"),
        strict: false,
        ..Function::scalar(from_pairs)
    },
    Function {
        names: &["map_from_arrays"],
        python: &["map_from_arrays(col1: ColumnOrName, col2: ColumnOrName)"],
        doc: "A map from an array of keys and an array of values.",
        example: ("map_from_arrays(array(1), array('a'))", "{1 -> a}"),
        ..Function::scalar(from_arrays)
    },
    Function {
        names: &["map_keys"],
        python: &["map_keys(col: ColumnOrName)"],
        doc: "The keys of a map, as an array.",
        example: ("map_keys(map('a', 1))", "[a]"),
        ..Function::scalar(|site| part(site, 0))
    },
    Function {
        names: &["map_values"],
        python: &["map_values(col: ColumnOrName)"],
        doc: "The values of a map, as an array.",
        example: ("map_values(map('a', 1))", "[1]"),
        ..Function::scalar(|site| part(site, 1))
    },
    Function {
        names: &["map_entries"],
        python: &["map_entries(col: ColumnOrName)"],
        doc: "The keys and values of a map, as an array of structs.",
        example: ("map_entries(map('a', 1))", "[{a, 1}]"),
        ..Function::scalar(|site| {
            site.arity(1..=1)?;
            site.map(0)?;
            let entry = site.data_type(0).list_item().unwrap_or(DataType::Null);
            site.casting_to(site.data_types(), DataType::array(entry, false))
                .kernel(|call| Ok(call.flat(0).clone()))
        })
    },
    Function {
        names: &["map_contains_key"],
        python: &["map_contains_key(col: ColumnOrName, value: Any)"],
        doc: "Whether a map has a key.",
        example: ("map_contains_key(map('a', 1), 'b')", "false"),
        ..Function::rewrite(|site| {
            site.arity(2..=2)?;
            let types = [site.map(0)?.0, site.data_type(1).clone()];
            if coercion::common_type_without_strings(&types, site.semantics.ansi).is_none() {
                let (map, key) = (site.data_type(0).quoted(), types[1].quoted());
                return Err(mismatch("DATATYPE_MISMATCH.MAP_FUNCTION_DIFF_TYPES")
                    .error(format!("`map_contains_key` cannot look for {key} in {map}."))
                    .with("leftType", map)
                    .with("rightType", key));
            }
            let keys = Template::call_on("map_keys", [0]);
            Ok(Template::Call("array_contains", vec![keys, Template::Argument(1)]))
        })
    },
];

fn part(site: &CallSite, ordinal: usize) -> Result<BoundScalar> {
    site.arity(1..=1)?;
    let (key, value, _) = site.map(0)?;
    let returns = DataType::array(if ordinal == 0 { key } else { value }, true);
    site.casting_to(site.data_types(), returns)
        .kernel(move |call| with_items(call.flat(0), field(List::parts(call.flat(0))?.1, ordinal)?))
}

fn from_pairs(site: &CallSite) -> Result<BoundScalar> {
    site.pairs()?;
    let side = |first: usize| site.arguments.iter().skip(first).step_by(2);
    let common = |first, condition| {
        let types = Vec::from_iter(side(first).map(|argument| argument.data_type.clone()));
        site.common_type(&types).map_err(|error| mismatch(condition).error(error.message()))
    };
    let key = common(0, "DATATYPE_MISMATCH.CREATE_MAP_KEY_DIFF_TYPES")?;
    let value = common(1, "DATATYPE_MISMATCH.CREATE_MAP_VALUE_DIFF_TYPES")?;
    let returns = map_type(&key, &value, side(1).any(|argument| argument.nullable))?;
    let parameters = [&key, &value].into_iter().cycle().take(site.arguments.len()).cloned();
    let signature = site.casting_to(parameters.collect(), returns).with_nullable(false);
    let last_wins = site.semantics.last_key_wins;
    signature.fallible_kernel(true, move |call| {
        let keys = Pool::of(call.arguments.iter().step_by(2), &key)?;
        let values = Pool::of(call.arguments.iter().skip(1).step_by(2), &value)?;
        maps(call.leading(0), (&keys.values, &key), &values.values, last_wins, |row, out| {
            out.extend(keys.positions(row).zip(values.positions(row)));
        })
    })
}

fn from_arrays(site: &CallSite) -> Result<BoundScalar> {
    site.arity(2..=2)?;
    let ((key, null_keys), (value, null_values)) = (site.array(0)?, site.array(1)?);
    let returns = map_type(&key, &value, null_values)?;
    let parameters =
        vec![DataType::array(key.clone(), null_keys), DataType::array(value, null_values)];
    let last_wins = site.semantics.last_key_wins;
    site.casting_to(parameters, returns).fallible_kernel(true, move |call| {
        let (keys, values) = (List::parts(call.flat(0))?.1, List::parts(call.flat(1))?.1);
        maps(call, (keys, &key), values, last_wins, |(List(keys), List(values)), out| {
            if keys.len() != values.len() {
                return Err(MAP_KEY_VALUE_DIFF_SIZES
                    .error("The arrays of a map's keys and values must have the same length."));
            }
            out.extend(keys.zip(values));
            Ok(())
        })
    })
}

pub(super) fn map_type(
    key: &DataType,
    value: &DataType,
    value_contains_null: bool,
) -> Result<DataType> {
    if has_map(key) || key.has_variant() {
        return Err(mismatch("DATATYPE_MISMATCH.INVALID_MAP_KEY_TYPE")
            .error(format!("The key of a map cannot be or contain {}.", key.quoted()))
            .with("keyType", key.quoted()));
    }
    Ok(DataType::map(key.clone(), value.clone(), value_contains_null))
}

/// A map for each row, from the positions of keys and values that `entries_of` appends. A repeated
/// key is an error, unless the last value wins.
pub(super) fn maps<'a, A: Input<'a>, R: Outcome>(
    call: Call<'a>,
    (keys, key_type): (&Flat, &DataType),
    values: &Flat,
    last_wins: bool,
    entries_of: impl Fn(A, &mut Vec<(usize, usize)>) -> R,
) -> Result<Flat> {
    let (cells, mut ranked, mut repeats) = (keys.cells(), Vec::new(), Vec::new());
    let fill = |input, all: &mut Vec<_>| {
        let start = all.len();
        if !entries_of(input, all).validity()? {
            return Ok(None);
        }
        if all[start..].iter().any(|entry| keys.is_null(entry.0)) {
            return Err(NULL_MAP_KEY.error("Cannot use null as map key."));
        }
        let order =
            |left: &usize, right: &usize| cells.compare(all[*left].0, &cells, all[*right].0);
        ranked.clear();
        ranked.extend(start..all.len());
        ranked.sort_by(order);
        for same in ranked.chunk_by(|left, right| order(left, right).is_eq()) {
            repeats.extend(same[1..].iter().map(|&repeat| (repeat, same[0])));
        }
        repeats.sort_unstable();
        if let Some(&(repeat, _)) = repeats.first() {
            if !last_wins {
                return Err(duplicated_key(keys.slice(all[repeat].0, 1), key_type)?);
            }
            for (repeat, first) in repeats.drain(..) {
                all[first].1 = std::mem::replace(&mut all[repeat], REPLACED).1;
            }
            all.extract_if(start.., |entry| *entry == REPLACED).for_each(drop);
        }
        Ok(Some(()))
    };
    lists(call, fill, |entries| {
        let (key_positions, value_positions): (Vec<_>, Vec<_>) = entries.into_iter().unzip();
        let fields = Arc::new([take(keys, &key_positions), take(values, &value_positions)]);
        Flat::new(Values::Struct { fields, rows: key_positions.len() }, None)
    })
}

fn duplicated_key(key: Flat, data_type: &DataType) -> Result<Error> {
    let shown = cast::display_strings(&key.into(), data_type, "UTC")?;
    let key = String::from_utf8_lossy(shown.strings()?.get(0));
    Ok(DUPLICATED_MAP_KEY.error(format!("Duplicate map key {key} was found.")).with("key", key))
}
