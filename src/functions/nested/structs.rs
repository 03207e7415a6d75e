//! Building structs, and replacing or dropping their fields.

use firesteel_types::{DataType, Error, Field, Result, Value, recurse};
use firesteel_vector::{Flat, Values};

use super::positions::field;
use crate::conditions::mismatch;
use crate::{Argument, BoundScalar, CallSite, Function, Template};

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["named_struct"],
        python: &["named_struct(*cols: ColumnOrName)"],
        doc: "A struct from alternating field names and values.",
        example: ("named_struct('x', 1, 'y', 'up').y", "up"),
        strict: false,
        ..Function::scalar(named_struct)
    },
    Function {
        names: &["struct"],
        python: &["struct(*cols: ColumnsOrNames)"],
        doc: "A struct of some values, with fields named after their columns.",
        example: ("struct(1, 'up')", "{1, up}"),
        ..Function::rewrite(|site| {
            let member = |index: usize| {
                let name = Value::string(&format!("col{}", index + 1));
                [Template::Literal(name, DataType::String), Template::Argument(index)]
            };
            Ok(Template::Call("named_struct", (0..site.arguments.len()).flat_map(member).collect()))
        })
    },
    Function {
        names: &["edit_struct"],
        doc: "A struct whose fields at some positions, below a route of positions, are dropped or \
              replaced by a name and a value. With no positions, the value is appended.",
        example: ("edit_struct(struct(1, 2), array(), array(0), 'a', 3)", "{3, 2}"),
        strict: false,
        ..Function::scalar(edit_struct)
    },
];

/// A change to the fields at `positions` of the struct that a route of positions leads to.
struct Edit {
    positions: Vec<usize>,
}

impl Edit {
    fn apply<T: Clone>(&self, fields: &[T], new: Option<&T>) -> Vec<T> {
        let edited = |(at, own)| if self.positions.contains(&at) { new } else { Some(own) };
        let appended = new.filter(|_| self.positions.is_empty());
        fields.iter().enumerate().filter_map(edited).chain(appended).cloned().collect()
    }

    fn retype(
        &self,
        site: &CallSite,
        own: &DataType,
        route: &[usize],
        new: Option<&Field>,
    ) -> Result<DataType> {
        let DataType::Struct(fields) = own else { return Err(site.unexpected_type(0, "STRUCT")) };
        let mut fields = fields.to_vec();
        match route.split_first() {
            None => fields = self.apply(&fields, new),
            Some((&next, rest)) => {
                let parent =
                    fields.get_mut(next).ok_or_else(|| site.unexpected_type(1, "route"))?;
                parent.data_type = recurse(|| self.retype(site, &parent.data_type, rest, new))?;
            }
        }
        if fields.is_empty() {
            return Err(mismatch("DATATYPE_MISMATCH.CANNOT_DROP_ALL_FIELDS")
                .error("Cannot drop all the fields of a struct."));
        }
        Ok(DataType::Struct(fields.into()))
    }

    fn rebuild(&self, structs: &Flat, route: &[usize], new: Option<&Flat>) -> Result<Flat> {
        let Values::Struct { fields, rows } = structs.values() else {
            return Err(Error::internal("Only a struct has fields to edit."));
        };
        let mut fields = fields.to_vec();
        match route.split_first() {
            None => fields = self.apply(&fields, new),
            Some((&next, rest)) => {
                fields[next] = recurse(|| self.rebuild(&field(structs, next)?, rest, new))?;
            }
        }
        Ok(Flat::new(
            Values::Struct { fields: fields.into(), rows: *rows },
            structs.nulls().cloned(),
        ))
    }
}

fn edit_struct(site: &CallSite) -> Result<BoundScalar> {
    site.arity(3..=5)?;
    let positions = |index| match site.constant(index, "positions")? {
        Value::List(all) => {
            Ok(all.iter().filter_map(Value::as_integer).map(|at| at as usize).collect())
        }
        _ => Err(site.unexpected_type(index, "ARRAY<INT>")),
    };
    let (route, edit): (Vec<_>, _) = (positions(1)?, Edit { positions: positions(2)? });
    let new = match site.arguments.get(4) {
        Some(value) => {
            let name = site.constant(3, "name")?.as_str().unwrap_or_default();
            Some(Field::new(name, value.data_type.clone(), value.nullable))
        }
        None => None,
    };
    let returns = edit.retype(site, site.data_type(0), &route, new.as_ref())?;
    let signature = site.casting_to(site.data_types(), returns);
    signature.with_nullable(site.arguments[0].nullable).kernel(move |call| {
        let new = call.arguments.get(4).map(|value| value.flatten());
        edit.rebuild(&call.arguments[0].flatten(), &route, new.as_deref())
    })
}

fn named_struct(site: &CallSite) -> Result<BoundScalar> {
    site.pairs()?;
    let field = |[name, value]: &[Argument; 2]| {
        let text = name.constant.as_ref().filter(|_| name.data_type == DataType::String);
        let name = text.and_then(Value::as_str).ok_or_else(|| {
            mismatch("DATATYPE_MISMATCH.CREATE_NAMED_STRUCT_WITHOUT_FOLDABLE_STRING")
                .error("The field names of `named_struct` must be constant strings.")
        })?;
        Ok(Field::new(name, value.data_type.clone(), value.nullable))
    };
    let fields = site.arguments.as_chunks().0.iter().map(field).collect::<Result<_>>()?;
    site.casting_to(site.data_types(), DataType::Struct(fields)).with_nullable(false).kernel(
        |call| {
            let values = call.arguments.iter().skip(1).step_by(2);
            let fields = values.map(|value| Flat::clone(&value.flatten())).collect();
            Ok(Flat::new(Values::Struct { fields, rows: call.rows }, None))
        },
    )
}
