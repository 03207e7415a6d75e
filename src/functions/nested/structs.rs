//! Building structs.

use firesteel_types::{DataType, Field, Result, Value};
use firesteel_vector::{Flat, Values};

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
];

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
