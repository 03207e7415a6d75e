//! Binds a call of a generator.

use firesteel_functions::{Body, CallSite, lookup};
use firesteel_plan::generator::Generator;
use firesteel_plan::{Attribute, Expr};
use firesteel_types::{Error, Field, Result, Semantics};

use super::{expand, find, fold};

/// A generator, and the columns that it makes.
pub struct Generated {
    pub generator: Generator,
    pub columns: Vec<Attribute>,
}

pub fn is_generator(name: &str) -> bool {
    lookup(name).is_some_and(|function| matches!(function.body, Body::Generator(_)))
}

/// With `outer`, any generator keeps the rows that it makes nothing of.
pub fn call(
    name: &str,
    arguments: &[Expr],
    outer: bool,
    semantics: &Semantics,
) -> Result<Generated> {
    let Body::Generator(bind) = find(name)?.body else {
        return Err(Error::internal(format!("`{name}` is not a generator")));
    };
    let described: Vec<_> = arguments.iter().map(|own| fold(own).as_argument()).collect();
    let bound = bind(&CallSite { name, arguments: &described, semantics })?;
    let (collection, outer) =
        (expand(&bound.collection, arguments, semantics)?, outer || bound.outer);
    let column =
        |field: Field| Attribute::fresh(Field { nullable: field.nullable || outer, ..field });
    let (parts, columns) = bound.columns.into_iter().map(|(part, own)| (part, column(own))).unzip();
    Ok(Generated { generator: Generator { collection, parts, outer }, columns })
}
