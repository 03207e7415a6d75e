//! Puts together variants that a file holds in pieces.
//!
//! A shredded variant is a group of `value` and `typed_value`. What had the expected type is in
//! `typed_value`: a scalar, or a list or a struct of further groups. Anything else is in `value`,
//! in the binary encoding, as are the members of an object that have no field of their own.

use firesteel_codecs::variant::{Encoder, Node, Variant};
use firesteel_functions::adapters::List;
use firesteel_functions::encode_variant;
use firesteel_types::{DataType, Error, Fields, Result, recurse};
use firesteel_vector::{Builder, Flat, Values};

/// Where the parts of a variant column are.
pub(crate) struct Shredding {
    metadata: usize,
    root: Group,
}

struct Group {
    value: Option<usize>,
    typed: Option<(usize, Box<Typed>)>,
}

enum Typed {
    Scalar(DataType),
    Array(Group),
    Object(Fields, Vec<Group>),
}

fn binary_field(of: &DataType, name: &str) -> Option<usize> {
    let DataType::Struct(fields) = of else { return None };
    fields.iter().position(|field| *field.name == *name && field.data_type == DataType::Binary)
}

fn columns(group: &Flat) -> Result<&[Flat]> {
    match group.values() {
        Values::Struct { fields, .. } => Ok(fields),
        _ => Err(Error::internal("A part of a shredded variant is no group.")),
    }
}

impl Shredding {
    /// `None` if no variant is stored this way.
    pub(super) fn of(stored: &DataType) -> Option<Self> {
        Some(Self { metadata: binary_field(stored, "metadata")?, root: Group::of(stored)? })
    }

    pub(super) fn assemble(&self, stored: &Flat) -> Result<Flat> {
        let parts = columns(stored)?;
        let metadata = &parts[self.metadata];
        let null_count = |flat: &Flat| flat.nulls().map_or(0, |nulls| nulls.null_count());
        if let (Some(value), None) = (self.root.value, &self.root.typed)
            && null_count(&parts[value]) <= null_count(stored)
        {
            let fields = [parts[value].clone(), metadata.clone()].into();
            let values = Values::Struct { fields, rows: stored.len() };
            return Ok(Flat::new(values, stored.nulls().cloned()));
        }
        let (mut variants, mut encoder) = (Builder::new(&DataType::Variant), Encoder::default());
        for (row, metadata) in metadata.strings()?.iter().enumerate() {
            match stored.is_null(row) {
                true => variants.push_null(),
                false => {
                    encoder.row(&mut variants, |out| self.root.write(stored, row, metadata, out))?
                }
            }
        }
        Ok(variants.finish())
    }
}

impl Group {
    fn of(stored: &DataType) -> Option<Self> {
        let DataType::Struct(fields) = stored else { return None };
        let typed = |at: usize| {
            Some(match &fields[at].data_type {
                DataType::Map { .. } => return None,
                DataType::Array { element, .. } => Typed::Array(Self::of(element)?),
                DataType::Struct(members) => {
                    let groups = members.iter().map(|member| Self::of(&member.data_type));
                    Typed::Object(members.clone(), groups.collect::<Option<_>>()?)
                }
                scalar => Typed::Scalar(scalar.clone()),
            })
        };
        let typed = match fields.iter().position(|field| &*field.name == "typed_value") {
            Some(at) => Some((at, Box::new(recurse(|| typed(at))?))),
            None => None,
        };
        let value = binary_field(stored, "value");
        (value.is_some() || typed.is_some()).then_some(Self { value, typed })
    }

    fn write(&self, group: &Flat, row: usize, metadata: &[u8], out: &mut Encoder) -> Result<()> {
        let parts = columns(group)?;
        let rest = match self.value.filter(|&at| !parts[at].is_null(row)) {
            Some(at) => Variant { value: parts[at].strings()?.get(row), metadata }.node()?,
            None => Node::Null,
        };
        let Some((at, typed)) = self.typed.as_ref().filter(|(at, _)| !parts[*at].is_null(row))
        else {
            return out.push(rest);
        };
        match &**typed {
            Typed::Scalar(of) => encode_variant(&parts[*at], of, row, out),
            Typed::Array(element) => out.container(false, |out| {
                let (offsets, items) = List::parts(&parts[*at])?;
                let mut span = offsets[row] as usize..offsets[row + 1] as usize;
                span.try_for_each(|item| element.write(items, item, metadata, out.member(None)))
            }),
            Typed::Object(fields, groups) => out.container(true, |out| {
                for ((field, group), stored) in fields.iter().zip(groups).zip(columns(&parts[*at])?)
                {
                    if columns(stored)?.iter().any(|part| !part.is_null(row)) {
                        group.write(
                            stored,
                            row,
                            metadata,
                            out.member(Some(field.name.as_bytes())),
                        )?;
                    }
                }
                let Node::Object(others) = rest else { return Ok(()) };
                others.iter().try_for_each(|member| {
                    let (name, value) = member?;
                    out.member(Some(name)).push_variant(value)
                })
            }),
        }
    }
}
