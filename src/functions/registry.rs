//! Every built-in function, by name.

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::Function;

const FAMILIES: &[&[&[Function]]] = &[crate::aggregate::FAMILIES, crate::operators::FAMILIES];

pub fn functions() -> impl Iterator<Item = &'static Function> {
    FAMILIES.iter().copied().flatten().copied().flatten()
}

/// Finds a function by any of its names, in lower case.
pub fn lookup(name: &str) -> Option<&'static Function> {
    static BY_NAME: LazyLock<HashMap<&str, &Function>> = LazyLock::new(|| {
        let named =
            |function: &'static Function| function.names.iter().map(move |&n| (n, function));
        functions().flat_map(named).collect()
    });
    BY_NAME.get(name).copied()
}
