//! `json_tuple`: several members of a JSON object as columns, in one pass over its text.

use firesteel_codecs::json::object_members;
use firesteel_types::{DataType, Field, Result};
use firesteel_vector::{Flat, NullBuffer, StringsBuilder, Values};

use crate::adapters::Call;
use crate::conditions::mismatch;
use crate::{BoundGenerator, BoundScalar, CallSite, Function, Template};

pub(crate) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["json_tuple"],
        python: &["json_tuple(col: ColumnOrName, *fields: str)"],
        doc: "One row, with the text of each of the named members of a JSON object.",
        example: ("SELECT c1 FROM json_tuple(to_json(struct(1, 2)), 'col1', 'col2')", "2"),
        ..Function::generator(json_tuple)
    },
    Function {
        names: &["json_members"],
        doc: "The row of `json_tuple`, as a struct.",
        example: ("json_members('{\"a\": 1}', 'b', 'a')", "{null, 1}"),
        strict: false,
        ..Function::scalar(json_members)
    },
];

fn columns(site: &CallSite) -> Result<Vec<(String, DataType)>> {
    site.arity(2..)?;
    if site.arguments.iter().any(|argument| argument.data_type != DataType::String) {
        let name = site.quoted_name();
        return Err(mismatch("DATATYPE_MISMATCH.NON_STRING_TYPE")
            .error(format!("All arguments of {name} must be strings."))
            .with("funcName", name));
    }
    Ok((0..site.arguments.len() - 1).map(|at| (format!("c{at}"), DataType::String)).collect())
}

fn json_tuple(site: &CallSite) -> Result<BoundGenerator> {
    let row = Template::call_on("json_members", 0..site.arguments.len());
    Ok(BoundGenerator::of_rows(vec![row], columns(site)?))
}

fn json_members(site: &CallSite) -> Result<BoundScalar> {
    let fields = columns(site)?.into_iter().map(|(name, text)| Field::new(name, text, true));
    let returns = DataType::Struct(fields.collect());
    site.casting_to(site.data_types(), returns).with_nullable(false).kernel(members)
}

/// One column of the result in the making.
struct Member {
    texts: StringsBuilder,
    found: Vec<bool>,
    /// Of a name that is repeated, the last value counts.
    latest: Vec<u8>,
}

fn members(call: Call) -> Result<Flat> {
    let strings = call.arguments.iter().map(|argument| argument.entries().strings());
    let strings = strings.collect::<Result<Vec<_>>>()?;
    let start = |_| Member {
        texts: StringsBuilder::with_capacity(call.rows),
        found: vec![false; call.rows],
        latest: Vec::new(),
    };
    let mut members = Vec::from_iter((1..strings.len()).map(start));
    for row in 0..call.rows {
        let text = |index: usize| {
            let entry = call.arguments[index].entry_of(row);
            (!call.flat(index).is_null(entry)).then(|| strings[index].get(entry))
        };
        let wanted = |name: &[u8]| (1..strings.len()).any(|index| text(index) == Some(name));
        let keep = |name: &[u8], value: &[u8]| {
            for (member, _) in members.iter_mut().zip(1..).filter(|own| text(own.1) == Some(name)) {
                member.found[row] = true;
                value.clone_into(&mut member.latest);
            }
        };
        let valid = text(0).and_then(|document| object_members(document, wanted, keep)).is_some();
        for member in &mut members {
            member.found[row] &= valid;
            member.texts.push(if member.found[row] { &member.latest } else { &[] });
        }
    }
    let finish = |own: Member| Flat::new(own.texts.finish(), Some(NullBuffer::from(own.found)));
    let fields = members.into_iter().map(finish).collect();
    Ok(Flat::new(Values::Struct { fields, rows: call.rows }, None))
}
