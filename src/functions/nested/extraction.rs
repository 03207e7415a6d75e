//! Taking one field, element or value out of a struct, an array or a map.

use firesteel_types::DataType::{self, Integer};
use firesteel_types::ErrorClass::ArrayIndexOutOfBounds;
use firesteel_types::{Condition, Error, Result};

use super::positions::{field, pick, with_items};
use crate::adapters::{List, Row};
use crate::conditions::{ANSI_SETTING, INVALID_ARRAY_INDEX, index_of_zero};
use crate::{BoundScalar, CallSite, Function, Notation, coercion};

const INVALID_ARRAY_INDEX_IN_ELEMENT_AT: Condition =
    Condition::new(ArrayIndexOutOfBounds, "INVALID_ARRAY_INDEX_IN_ELEMENT_AT", "22003");

const SUBSCRIPT: Notation = Notation::Custom(|_, arguments| format!("{}]", arguments.join("[")));

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["get_struct_field"],
        doc: "A field of a struct by its position, or that field of each struct in an array.",
        example: ("struct(1, 2).col2", "2"),
        notation: Notation::Custom(|_, arguments| arguments.join(".")),
        ..Function::scalar(struct_field)
    },
    Function {
        names: &["get_array_item"],
        doc: "An element of an array, counted from zero.",
        example: ("array(7, 8)[1]", "8"),
        notation: SUBSCRIPT,
        reads_in_place: true,
        ..Function::scalar(|site| element(site, Counting::FromZero, site.semantics.ansi))
    },
    Function {
        names: &["get"],
        python: &["get(col: ColumnOrName, index: ColumnOrName | int)"],
        doc: "An element of an array, counted from zero, or null past either end.",
        example: ("get(array(7, 8), 2)", "NULL"),
        reads_in_place: true,
        ..Function::scalar(|site| match site.arguments {
            [array, _] if array.data_type == DataType::Null => {
                Err(site.unexpected_type(0, "ARRAY"))
            }
            _ => element(site, Counting::FromZero, false),
        })
    },
    Function {
        names: &["get_map_value"],
        doc: "The value of a key in a map, or null if it has none.",
        example: ("map('a', 1)['a']", "1"),
        notation: SUBSCRIPT,
        reads_in_place: true,
        ..Function::scalar(map_value)
    },
    Function {
        names: &["element_at"],
        python: &["element_at(col: ColumnOrName, extraction: Any)"],
        doc: "The value of a key in a map, or an array's element counted from 1 or back from -1.",
        example: ("element_at(array(7, 8), -1)", "8"),
        reads_in_place: true,
        ..Function::scalar(|site| element_at(site, site.semantics.ansi))
    },
    Function {
        names: &["try_element_at"],
        python: &["try_element_at(col: ColumnOrName, extraction: ColumnOrName)"],
        doc: "As `element_at`, but null past either end of an array.",
        example: ("try_element_at(array(7, 8), 3)", "NULL"),
        reads_in_place: true,
        ..Function::scalar(|site| element_at(site, false))
    },
];

fn struct_field(site: &CallSite) -> Result<BoundScalar> {
    site.arity(2..=2)?;
    let ordinal = site.constant(1, "ordinal")?.as_integer().map_or(usize::MAX, |n| n as usize);
    let member = |data_type: &DataType| match data_type {
        DataType::Struct(fields) if ordinal < fields.len() => Ok(fields[ordinal].clone()),
        _ => Err(site.unexpected_type(0, "STRUCT")),
    };
    if let DataType::Array { element, contains_null } = site.data_type(0) {
        let member = member(element)?;
        let returns = DataType::array(member.data_type, *contains_null || member.nullable);
        return site.casting_to(site.data_types(), returns).kernel(move |call| {
            with_items(call.flat(0), field(List::parts(call.flat(0))?.1, ordinal)?)
        });
    }
    let member = member(site.data_type(0))?;
    site.casting_to(site.data_types(), member.data_type)
        .with_nullable(site.any_nullable() || member.nullable)
        .kernel(move |call| field(call.flat(0), ordinal))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Counting {
    FromZero,
    /// From 1 at the start, or from -1 at the end.
    FromOne,
}

fn element_at(site: &CallSite, raises: bool) -> Result<BoundScalar> {
    site.arity(2..=2)?;
    match site.data_type(0) {
        DataType::Map { key, .. } => {
            let types = [DataType::clone(key), site.data_type(1).clone()];
            if coercion::common_type_without_strings(&types, site.semantics.ansi).is_some() {
                return map_value(site);
            }
            let (map, key) = (site.data_type(0).quoted(), types[1].quoted());
            Err(crate::conditions::mismatch("DATATYPE_MISMATCH.MAP_FUNCTION_DIFF_TYPES")
                .error(format!("{} cannot look for {key} in {map}.", site.quoted_name()))
                .with("functionName", site.quoted_name())
                .with("leftType", map)
                .with("rightType", key))
        }
        _ => element(site, Counting::FromOne, raises),
    }
}

fn element(site: &CallSite, counting: Counting, raises: bool) -> Result<BoundScalar> {
    site.arity(2..=2)?;
    let (element, contains_null) = site.array(0)?;
    if !site.data_type(1).is_integral()
        && !matches!(site.data_type(1), DataType::Null | DataType::String)
    {
        return Err(site.unexpected_type(1, "INT"));
    }
    let array = DataType::array(element.clone(), contains_null);
    site.casting_to(vec![array, Integer], element.clone())
        .with_nullable(site.any_nullable() || contains_null || !raises)
        .fallible_kernel(raises || counting == Counting::FromOne, move |call| {
            pick(
                call,
                List::parts(call.flat(0))?.1,
                &element,
                |(List(mut items), index): (_, i32)| {
                    let (length, distance) = (items.len(), index.unsigned_abs() as usize);
                    let found = match (counting, index) {
                        (Counting::FromZero, 0..) => items.nth(distance),
                        (Counting::FromZero, _) => None,
                        (Counting::FromOne, 0) => return Err(index_of_zero()),
                        (Counting::FromOne, 1..) => items.nth(distance - 1),
                        (Counting::FromOne, _) => items.nth_back(distance - 1),
                    };
                    match found {
                        None if raises => Err(out_of_bounds(counting, index, length)),
                        found => Ok(found),
                    }
                },
            )
        })
}

#[cold]
fn out_of_bounds(counting: Counting, index: i32, length: usize) -> Error {
    let (condition, alternative) = match counting {
        Counting::FromZero => (INVALID_ARRAY_INDEX, "get"),
        Counting::FromOne => (INVALID_ARRAY_INDEX_IN_ELEMENT_AT, "try_element_at"),
    };
    condition
        .error(format!(
            "The index {index} is out of bounds. The array has {length} elements. \
             Use `{alternative}` to get NULL instead, or set {ANSI_SETTING} to \"false\"."
        ))
        .with("indexValue", index)
        .with("arraySize", length)
}

fn map_value(site: &CallSite) -> Result<BoundScalar> {
    site.arity(2..=2)?;
    let (key, value, value_contains_null) = site.map(0)?;
    let types = [key.clone(), site.data_type(1).clone()];
    let key = match coercion::common_type_without_strings(&types, site.semantics.ansi) {
        Some(wider) => wider,
        None => site.implicit(1, &key)?,
    };
    let map = DataType::map(key.clone(), value.clone(), value_contains_null);
    site.casting_to(vec![map, key], value.clone()).always_nullable().kernel(move |call| {
        let entries = List::parts(call.flat(0))?.1;
        let keys = field(entries, 0)?;
        let (keys, wanted) = (keys.cells(), call.flat(1).cells());
        pick(call, &field(entries, 1)?, &value, |(List(mut entries), Row(row))| {
            Ok(entries.find(|&entry| keys.compare(entry, &wanted, row).is_eq()))
        })
    })
}
