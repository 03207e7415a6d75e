//! `mode` and `listagg`, which keep every value and go through each group's in some order.
//!
//! The parser turns `WITHIN GROUP` into further arguments.

use std::cmp::Ordering;
use std::sync::Arc;

use firesteel_types::{DataType, Error, Field, Result, Value};
use firesteel_vector::{Builder, Flat, OffsetBuffer, Values, Vector};

use super::BoundAggregate;
use super::collection::{Arrangement, collect};
use super::prepared::zipped;
use crate::{CallSite, Function, Notation, Signature};

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["mode"],
        python: &["mode(col: ColumnOrName, deterministic: bool = False)"],
        doc: "The most frequent value, and the least of those that tie.",
        example: ("mode('a')", "a"),
        notation: Notation::Custom(|name, arguments| match arguments {
            [value, least] if least == "true" => {
                format!("mode() WITHIN GROUP (ORDER BY {value} DESC)")
            }
            _ => Notation::call(name, arguments.get(..1).unwrap_or_default(), &[]),
        }),
        ..Function::aggregate(|site| mode(site, Ordering::Less))
    },
    Function {
        names: &["mode descending"],
        doc: "The most frequent value, and the greatest of those that tie.",
        example: ("mode() WITHIN GROUP (ORDER BY 'a' DESC)", "a"),
        notation: Notation::Custom(|_, arguments| {
            format!("mode() WITHIN GROUP (ORDER BY {})", arguments.join(", "))
        }),
        ..Function::aggregate(|site| mode(site, Ordering::Greater))
    },
    Function {
        names: &["listagg", "string_agg"],
        python: &[
            "listagg(col: ColumnOrName, delimiter: Column | str | bytes | None = None)",
            "string_agg(col: ColumnOrName, delimiter: Column | str | bytes | None = None)",
        ],
        doc: "The values that are not null, joined by a delimiter.",
        example: ("listagg('a', ',')", "a"),
        notation: Notation::Custom(|name, arguments| {
            Notation::call(name, arguments, &["", "NULL"])
        }),
        ..Function::aggregate(|site| site.arity(1..=2).and_then(|()| listagg(site)))
    },
    Function {
        names: &["listagg ordered"],
        doc: "As `listagg`, with each sort key and its direction after the delimiter.",
        example: ("listagg('a') WITHIN GROUP (ORDER BY 'b')", "a"),
        notation: Notation::Custom(|_, arguments| {
            let (joined, keys) = arguments.split_at(arguments.len().min(2));
            let keys = Vec::from_iter(keys.chunks(2).map(|key| key.join(" "))).join(", ");
            format!("listagg({}) WITHIN GROUP (ORDER BY {keys})", joined.join(", "))
        }),
        ..Function::aggregate(|site| site.arity(4..).and_then(|()| listagg(site)))
    },
];

/// `preferred` is how the winner of a tie compares with the others.
fn mode(site: &CallSite, preferred: Ordering) -> Result<BoundAggregate> {
    site.arity(1..=2)?;
    let returns = site.data_type(0).clone();
    site.orderable(&returns)?;
    if site.arguments.len() == 2 && site.constant(1, "deterministic")?.as_boolean().is_none() {
        return Err(site.unexpected_type(1, "BOOLEAN"));
    }
    let signature = site.casting_to(site.data_types(), returns.clone()).always_nullable();
    let summary = move |offsets: OffsetBuffer<i32>, values: Flat| {
        let (cells, mut rows) = (values.cells(), Vec::new());
        let compare =
            |left: &u32, right: &u32| cells.compare(*left as usize, &cells, *right as usize);
        let mut modes = Builder::new(&returns);
        for span in offsets.windows(2) {
            rows.clear();
            rows.extend(span[0] as u32..span[1] as u32);
            rows.sort_unstable_by(compare);
            if preferred == Ordering::Less {
                rows.reverse();
            }
            match rows
                .chunk_by(|left, right| compare(left, right).is_eq())
                .max_by_key(|run| run.len())
            {
                Some(run) => modes.append_flat(&values.take(&run[..1]))?,
                None => modes.push_null(),
            }
        }
        Ok(modes.finish())
    };
    Ok(collect(signature, Arrangement::Any, Arc::new(summary)))
}

fn listagg(site: &CallSite) -> Result<BoundAggregate> {
    let mut parameters = site.data_types();
    let text = if parameters[0] == DataType::Binary { DataType::Binary } else { DataType::String };
    parameters[0] = site.implicit(0, &text)?;
    let mut delimiter = Vec::new();
    if parameters.len() > 1 {
        if parameters[1] != text && parameters[1] != DataType::Null {
            return Err(site.different_types(&parameters[..2]));
        }
        delimiter.extend(site.constant(1, "delimiter")?.as_bytes().unwrap_or_default());
    }
    // For each key, whether it descends and whether nulls come first.
    let mut directions = Vec::new();
    for key in (2..parameters.len() - 1).step_by(2) {
        site.orderable(&parameters[key])?;
        let words = Value::as_str(site.constant(key + 1, "direction")?).unwrap_or_default();
        directions.push((words.starts_with("DESC"), words.ends_with("FIRST")));
    }
    let fields = parameters.iter().step_by(2).map(|kept| Field::new("", kept.clone(), true));
    let signature = Signature {
        parameters: vec![DataType::Struct(fields.collect())],
        returns: text.clone(),
        nullable: true,
    };
    let summary = move |offsets: OffsetBuffer<i32>, kept: Flat| {
        let Values::Struct { fields, .. } = kept.values() else {
            return Err(Error::internal("`listagg` kept no structs."));
        };
        let (texts, keys) =
            (fields[0].strings()?, Vec::from_iter(fields[1..].iter().map(Flat::cells)));
        let compare = |&left: &usize, &right: &usize| {
            let mut orders = keys.iter().zip(&directions).map(|(key, &(descends, nulls_first))| {
                let (order, is_reversed) = match (key.is_valid(left), key.is_valid(right)) {
                    (true, true) => (key.compare(left, key, right), descends),
                    (left, right) => (left.cmp(&right), !nulls_first),
                };
                if is_reversed { order.reverse() } else { order }
            });
            orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
        };
        let mut joined = Builder::new(&text);
        for span in offsets.windows(2) {
            let mut rows = Vec::from_iter(span[0] as usize..span[1] as usize);
            rows.sort_by(compare);
            let parts = Vec::from_iter(rows.iter().map(|&row| texts.get(row)));
            crate::strings::check_length(
                parts.iter().map(|part| part.len() + delimiter.len()).sum(),
            )?;
            if parts.is_empty() {
                joined.push_null()
            } else {
                joined.push_bytes(&parts.join(&*delimiter))?
            }
        }
        Ok(joined.finish())
    };
    Ok(collect(signature, Arrangement::RowOrder, Arc::new(summary)).prepared(
        parameters,
        |arguments| {
            let kept = arguments.iter().step_by(2).map(Vector::flatten).map(Arc::unwrap_or_clone);
            Ok(zipped(kept.collect(), arguments[0].validity()))
        },
    ))
}
