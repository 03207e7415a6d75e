//! Every built-in function, by name.

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::Function;

/// Each family has a Python module of its name.
const FAMILIES: &[(&str, &[&[Function]])] = &[
    ("aggregate", crate::aggregate::FAMILIES),
    (
        "conditional",
        &[crate::conditional::FUNCTIONS, crate::conversion::FUNCTIONS, crate::counters::FUNCTIONS],
    ),
    ("datetime", crate::datetime::FAMILIES),
    ("encryption", &[crate::encryption::FUNCTIONS]),
    ("environment", &[crate::environment::FUNCTIONS]),
    ("generator", &[crate::generators::FUNCTIONS, crate::json_tuple::FUNCTIONS]),
    ("format", crate::formats::FAMILIES),
    ("hashing", &[crate::hashing::FUNCTIONS]),
    ("math", crate::math::FAMILIES),
    ("nested", crate::nested::FAMILIES),
    ("operator", crate::operators::FAMILIES),
    ("sketch", crate::sketches::FAMILIES),
    ("spatial", &[crate::spatial::FUNCTIONS]),
    ("string", crate::strings::FAMILIES),
    ("user_type", &[crate::user_types::FUNCTIONS]),
    ("variant", crate::variant::FAMILIES),
];

pub fn families() -> impl Iterator<Item = (&'static str, impl Iterator<Item = &'static Function>)> {
    FAMILIES.iter().map(|(name, files)| (*name, files.iter().copied().flatten()))
}

pub fn functions() -> impl Iterator<Item = &'static Function> {
    families().flat_map(|(_, functions)| functions)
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
