//! Making maps out of entries, text or other maps.

use std::sync::Arc;

use firesteel_types::{DataType, Error, Field, Result, Value, recurse};
use firesteel_vector::{Flat, Selection, Values, Vector};

use super::maps::{map_type, maps};
use super::positions::{Pool, field, lists, lists_of, take, take_or_null};
use crate::adapters::{Call, List};
use crate::conditions::mismatch;
use crate::{Argument, Body, BoundScalar, CallSite, Function, Kernel, Notation, Rows, coercion};

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["map_concat"],
        python: &["map_concat(*cols: ColumnsOrNames)"],
        doc: "One map with the entries of several.",
        example: ("map_concat(map(1, 'a'), map(2, 'b'))", "{1 -> a, 2 -> b}"),
        ..Function::scalar(concatenate)
    },
    Function {
        names: &["map_from_entries"],
        python: &["map_from_entries(col: ColumnOrName)"],
        doc: "A map from an array of structs of a key and a value, or null if one of those is.",
        example: ("map_from_entries(array(struct(1, 'a')))", "{1 -> a}"),
        ..Function::scalar(from_entries)
    },
    Function {
        names: &["str_to_map"],
        python: &[
            "str_to_map(text: ColumnOrName, pairDelim: ColumnOrName | None = None, keyValueDelim: ColumnOrName | None = None)",
        ],
        doc: "A map from text, split by two regular expressions that default to `,` and `:`.",
        example: ("str_to_map('a:1,b')", "{a -> 1, b -> null}"),
        notation: Notation::Custom(|name, arguments| {
            Notation::call(name, arguments, &["", ",", ":"])
        }),
        ..Function::scalar(from_text)
    },
    Function {
        names: &["align_map_entries"],
        doc: "A struct for each key of either of two maps, with its value in each.",
        example: ("align_map_entries(map(1, 'a'), map(2, 'b'))", "[{1, a, null}, {2, null, b}]"),
        ..Function::scalar(align)
    },
    Function {
        names: &["sort_map_entries"],
        doc: "A value with every map in it ordered by key, so that equal maps are stored alike.",
        example: ("sort_map_entries(map(2, 'b', 1, 'a'))", "{1 -> a, 2 -> b}"),
        ..Function::scalar(|site| {
            site.arity(1..=1)?;
            let data_type = site.data_type(0).clone();
            site.casting_to(site.data_types(), data_type.clone())
                .kernel(move |call| sorted(call.flat(0), &data_type))
        })
    },
];

fn concatenate(site: &CallSite) -> Result<BoundScalar> {
    let types = site.data_types();
    if !types.iter().all(|own| matches!(own, DataType::Map { .. })) {
        let listed = Vec::from_iter(types.iter().map(DataType::quoted)).join(", ");
        return Err(mismatch("DATATYPE_MISMATCH.MAP_CONCAT_DIFF_TYPES")
            .error(format!("`map_concat` takes only maps, but was given [{listed}]."))
            .with("functionName", "`map_concat`")
            .with("dataType", format!("[{listed}]")));
    }
    let map = if types.is_empty() { text_map() } else { site.common_type(&types)? };
    let key = if let DataType::Map { key, .. } = &map { (**key).clone() } else { DataType::Null };
    let last_wins = site.semantics.last_key_wins;
    site.casting_to(vec![map.clone(); types.len()], map.clone()).fallible_kernel(
        true,
        move |call| {
            let pool = Pool::of(call.arguments.iter(), &map)?;
            let (offsets, entries) = List::parts(&pool.values)?;
            maps(call, (&field(entries, 0)?, &key), &field(entries, 1)?, last_wins, |row, out| {
                let spans =
                    pool.positions(row).map(|at| offsets[at] as usize..offsets[at + 1] as usize);
                out.extend(spans.flatten().map(|entry| (entry, entry)));
            })
        },
    )
}

fn from_entries(site: &CallSite) -> Result<BoundScalar> {
    site.arity(1..=1)?;
    let (pair, contains_null) = match site.array(0) {
        Ok((DataType::Struct(pair), contains_null)) if pair.len() == 2 => (pair, contains_null),
        _ => return Err(site.unexpected_type(0, "ARRAY\" of pair \"STRUCT")),
    };
    let (key, last_wins) = (pair[0].data_type.clone(), site.semantics.last_key_wins);
    let returns = map_type(&key, &pair[1].data_type, pair[1].nullable)?;
    let signature = site.casting_to(site.data_types(), returns);
    signature.with_nullable(site.any_nullable() || contains_null).fallible_kernel(
        true,
        move |call| {
            let entries = List::parts(call.flat(0))?.1;
            maps(
                call,
                (&field(entries, 0)?, &key),
                &field(entries, 1)?,
                last_wins,
                |List(span), out| {
                    let complete = span.clone().all(|entry| !entries.is_null(entry));
                    complete.then(|| out.extend(span.map(|entry| (entry, entry))))
                },
            )
        },
    )
}

fn text_map() -> DataType {
    DataType::map(DataType::String, DataType::String, true)
}

fn from_text(site: &CallSite) -> Result<BoundScalar> {
    use DataType::{Integer, String};
    let signature = site.signature_from(1, &[String, String, String], text_map())?;
    let (into_pairs, into_halves) = (splitter(site)?, splitter(site)?);
    let last_wins = site.semantics.last_key_wins;
    signature.fallible_kernel(true, move |call| {
        let delimiter = |index: usize, default| match call.arguments.get(index) {
            Some(given) => Ok(given.clone()),
            None => Vector::constant(&Value::string(default), &String, call.rows),
        };
        let split = |kernel: &Kernel, text: Vector, delimiter: Vector, limit| {
            let count = text.len();
            let limit = Vector::constant(&Value::Integer(limit), &Integer, count)?;
            kernel(&[text, delimiter, limit], Rows { count, partition: 0 }).map(|all| all.flatten())
        };
        let pairs = split(&into_pairs, call.arguments[0].clone(), delimiter(1, ",")?, -1)?;
        let (bounds, pairs) = List::parts(&pairs)?;
        let span = |row: usize| bounds[row] as usize..bounds[row + 1] as usize;
        let owners = (0..call.rows).flat_map(|row| span(row).map(move |_| row as u32));
        let inner = match delimiter(2, ":")?.select(&Selection::from_iter(owners)) {
            constant @ Vector::Constant { .. } => constant,
            varying => Vector::Flat(varying.flatten()),
        };
        let halves = split(&into_halves, pairs.clone().into(), inner, 2)?;
        let (starts, halves) = List::parts(&halves)?;
        let seconds = starts.windows(2).map(|own| (own[0] as usize..own[1] as usize).nth(1));
        let values = take_or_null(halves, seconds, &String);
        maps(call, (halves, &String), &values, last_wins, |row, out| {
            out.extend(span(row).map(|pair| (starts[pair] as usize, pair)));
        })
    })
}

/// The kernel of `split` with a limit.
fn splitter(site: &CallSite) -> Result<Kernel> {
    let Some(Body::Scalar(bind)) = crate::lookup("split").map(|function| &function.body) else {
        return Err(Error::internal("`split` must be a scalar function."));
    };
    let arguments = &[DataType::String, DataType::String, DataType::Integer]
        .map(|data_type| Argument { data_type, nullable: true, constant: None });
    Ok(bind(&CallSite { name: "split", arguments, ..*site })?.kernel)
}

fn align(site: &CallSite) -> Result<BoundScalar> {
    site.arity(2..=2)?;
    let ((left_key, left, left_nulls), (right_key, right, right_nulls)) =
        (site.map(0)?, site.map(1)?);
    let keys = [left_key, right_key];
    let key =
        coercion::common_type_without_strings(&keys, site.semantics.ansi).ok_or_else(|| {
            let [left, right] = keys.each_ref().map(DataType::quoted);
            mismatch("DATATYPE_MISMATCH.MAP_ZIP_WITH_DIFF_TYPES")
                .error(format!("`map_zip_with` cannot match keys of {left} with keys of {right}."))
                .with("functionName", "`map_zip_with`")
                .with("leftType", left)
                .with("rightType", right)
        })?;
    let parameters = vec![
        DataType::map(key.clone(), left.clone(), left_nulls),
        DataType::map(key.clone(), right.clone(), right_nulls),
    ];
    let fields = [("key", &key, false), ("left", &left, true), ("right", &right, true)];
    let fields = fields.map(|(name, own, nullable)| Field::new(name, own.clone(), nullable));
    let returns = DataType::array(DataType::Struct(fields.into_iter().collect()), false);
    site.casting_to(parameters, returns).kernel(move |call| {
        let (lefts, rights) = (List::parts(call.flat(0))?.1, List::parts(call.flat(1))?.1);
        let keys = [field(lefts, 0)?.into(), field(rights, 0)?.into()];
        let (keys, shift) = (Pool::of(keys.iter(), &key)?.values, lefts.len());
        let (cells, mut ranked) = (keys.cells(), Vec::new());
        let fill = |(List(firsts), List(seconds)), out: &mut Vec<(usize, Option<usize>)>| {
            let start = out.len();
            ranked.clear();
            ranked.extend(firsts.clone());
            ranked.sort_unstable_by(|&one, &other| cells.compare(one, &cells, other));
            out.extend(firsts.clone().map(|first| (first, None)));
            for second in seconds {
                match ranked.binary_search_by(|&first| cells.compare(first, &cells, shift + second))
                {
                    Ok(rank) => out[start + ranked[rank] - firsts.start].1 = Some(second),
                    Err(_) => out.push((shift + second, Some(second))),
                }
            }
        };
        let (left_values, right_values) = (field(lefts, 1)?, field(rights, 1)?);
        lists(call, fill, |entries| {
            let (places, seconds): (Vec<_>, Vec<_>) = entries.into_iter().unzip();
            let firsts = places.iter().map(|&place| (place < shift).then_some(place));
            let fields = Arc::new([
                take(&keys, &places),
                take_or_null(&left_values, firsts, &left),
                take_or_null(&right_values, seconds.into_iter(), &right),
            ]);
            Flat::new(Values::Struct { fields, rows: places.len() }, None)
        })
    })
}

fn sorted(values: &Flat, data_type: &DataType) -> Result<Flat> {
    recurse(|| match (values.values(), data_type, data_type.list_item()) {
        (Values::Struct { fields, rows }, DataType::Struct(members), _) => {
            let fields = fields.iter().zip(members.iter());
            let fields = fields.map(|(own, member)| sorted(own, &member.data_type));
            let structs = Values::Struct { fields: fields.collect::<Result<_>>()?, rows: *rows };
            Ok(Flat::new(structs, values.nulls().cloned()))
        }
        (Values::List { items, .. }, _, Some(item)) => {
            let items = sorted(items, &item)?;
            let (cells, is_map) = (items.cells(), matches!(data_type, DataType::Map { .. }));
            let call = Call { arguments: &[values.clone().into()], rows: values.len() };
            lists_of(call, &items, |List(span), out| {
                let start = out.len();
                out.extend(span);
                if is_map {
                    out[start..].sort_unstable_by(|&one, &other| cells.compare(one, &cells, other));
                }
            })
        }
        _ => Ok(values.clone()),
    })
}
