//! Plans as the trees of text that `explain` prints.

mod operators;
mod spelling;
mod syntax;
mod windows;

use std::fmt;

use firesteel_types::recurse;

use crate::SortOrder;

pub use syntax::relation;

/// One line, and the lines under it.
struct Node {
    label: String,
    children: Vec<Node>,
}

impl Node {
    fn write(&self, indent: &mut String, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}", self.label)?;
        for (position, child) in self.children.iter().enumerate() {
            let last = position + 1 == self.children.len();
            write!(out, "{indent}{}", if last { "+- " } else { ":- " })?;
            let depth = indent.len();
            indent.push_str(if last { "   " } else { ":  " });
            recurse(|| child.write(indent, out))?;
            indent.truncate(depth);
        }
        Ok(())
    }
}

impl fmt::Display for Node {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(&mut String::new(), out)
    }
}

/// `[a, b, c]`
fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", commas(items))
}

fn commas(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

/// What follows a sort key, which is nothing for the default order.
fn direction(order: SortOrder) -> &'static str {
    match (order.descending, order.nulls_first) {
        (false, true) => "",
        (false, false) => " NULLS LAST",
        (true, false) => " DESC",
        (true, true) => " DESC NULLS FIRST",
    }
}

/// `parts` are laid out as in [`ExprKind::Case`](crate::ExprKind::Case).
fn case(parts: &[String]) -> String {
    let branch = |part: &[String]| match part {
        [condition, result] => format!(" WHEN {condition} THEN {result}"),
        otherwise => format!(" ELSE {}", otherwise.concat()),
    };
    format!("CASE{} END", parts.chunks(2).map(branch).collect::<String>())
}

/// `(a + b)` for an operator, and `name(a, b)` for any other function.
fn call(name: &str, arguments: &[String]) -> String {
    match arguments {
        [left, right] if !name.starts_with(char::is_alphabetic) => {
            format!("({left} {name} {right})")
        }
        _ => format!("{name}({})", arguments.join(", ")),
    }
}

fn aggregate(name: &str, arguments: &[String], distinct: bool, filter: Option<String>) -> String {
    let distinct = if distinct { "DISTINCT " } else { "" };
    let arguments = if arguments.is_empty() { "*".into() } else { arguments.join(", ") };
    let filter = filter.map(|filter| format!(" FILTER {filter}")).unwrap_or_default();
    format!("{name}({distinct}{arguments}){filter}")
}
