//! The one function on user-defined types.

use firesteel_types::DataType;
use firesteel_vector::Vector;

use crate::{BoundScalar, Function};

pub(crate) const FUNCTIONS: &[Function] = &[Function {
    names: &["unwrap_udt"],
    python: &["unwrap_udt(col: ColumnOrName)"],
    doc: "A value of a user-defined type as the type that it is stored in.",
    example: ("unwrap_udt(NULL)", "NULL"),
    ..Function::scalar(|site| {
        site.arity(1..=1)?;
        let stored = match site.data_type(0) {
            DataType::User(user) => user.storage.clone(),
            DataType::Null => DataType::Null,
            _ => return Err(site.unexpected_type(0, "USERDEFINEDTYPE")),
        };
        let kernel = Box::new(|arguments: &[Vector], _| Ok(arguments[0].clone()));
        Ok(BoundScalar {
            signature: site.casting_to(site.data_types(), stored),
            can_fail: false,
            kernel,
        })
    })
}];
