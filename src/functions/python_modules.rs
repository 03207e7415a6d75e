//! Writes the modules of `firesteel.sql.functions` from the functions' declarations.
//!
//! Run it with `make generate`. It lays the code out as `ruff format` would.

use std::fmt::Write;
use std::path::PathBuf;

use firesteel_functions::{Function, families};

const WIDTH: usize = 100;

/// The names that generated code may use, each with the module that it comes from.
const IMPORTS: &[(&str, &[&str])] = &[
    ("firesteel.sql.arguments", &["unpacked"]),
    ("firesteel.sql.column", &["Column", "call", "column_expression", "value_expression"]),
    ("firesteel.sql.functions._arguments", &["column_or_value", "optional", "value_or_array"]),
];
const TYPE_IMPORTS: &[(&str, &[&str])] = &[
    ("collections.abc", &["Sequence"]),
    ("typing", &["Any"]),
    ("firesteel.sql.column", &["ColumnOrName"]),
    ("firesteel.sql.functions._arguments", &["ColumnsOrNames"]),
];

fn main() -> std::io::Result<()> {
    modules().try_for_each(|(path, text)| std::fs::write(path, text))
}

fn modules() -> impl Iterator<Item = (PathBuf, String)> {
    let root = PathBuf::from(env!("CARGO_MANIFEST_DIR"));
    let package = root.join("../../python/firesteel/sql/functions");
    families().map(move |(family, functions)| {
        (package.join(format!("_{family}.py")), module(family, functions))
    })
}

/// One entry of [`Function::python`].
struct Definition {
    name: &'static str,
    sql_name: &'static str,
    parameters: Vec<Parameter>,
    /// The parameters' names in the order of the SQL function's arguments, if that differs.
    order: Option<&'static str>,
    function: &'static Function,
}

struct Parameter {
    text: &'static str,
    name: &'static str,
    annotation: &'static str,
    optional: bool,
    /// The literal that is passed for `None`.
    fallback: Option<&'static str>,
}

impl Definition {
    fn parse(text: &'static str, function: &'static Function) -> Self {
        let (text, order) = text.split_once(" => ").map_or((text, None), |(a, b)| (a, Some(b)));
        let (names, parameters) = text.split_once('(').unwrap_or((text, ""));
        let (name, sql_name) = names.split_once('=').unwrap_or((names, names));
        let parameters = parameters.trim_end_matches(')').split(", ").filter(|p| !p.is_empty());
        Self {
            name,
            sql_name,
            parameters: parameters.map(Parameter::parse).collect(),
            order,
            function,
        }
    }

    fn python(&self) -> String {
        let parameters = Vec::from_iter(self.parameters.iter().map(|p| p.text.to_owned()));
        let header = bracketed("", &format!("def {}(", self.name), &parameters, ") -> Column:");
        let body = bracketed("    ", "return call(", &self.arguments(), ")");
        format!("{header}{}{body}", self.docstring())
    }

    fn docstring(&self) -> String {
        let escaped = |text: &str| text.replace('\\', r"\\");
        let (call, result) = self.function.example;
        let summary = wrapped(&format!("\"\"\"{}", escaped(self.function.doc)));
        let example = wrapped(&escaped(&format!("In SQL, `{call}` gives `{result}`.")));
        format!("{summary}\n{example}    \"\"\"\n")
    }

    fn arguments(&self) -> Vec<String> {
        let mut parameters = Vec::from_iter(&self.parameters);
        if let Some(order) = self.order {
            parameters.sort_by_key(|p| order.split(", ").position(|name| name == p.name));
        }
        let mut arguments = vec![format!("\"{}\"", self.sql_name)];
        for run in parameters.chunk_by(|left, right| left.optional && right.optional) {
            if run[0].optional {
                let each = run.iter().map(|p| format!("{0}=({1}, {0})", p.name, p.converter()));
                let each = Vec::from_iter(each);
                let lines = bracketed("        ", "*optional(", &each, "),");
                arguments.push(lines.trim().trim_end_matches(',').to_owned());
            } else {
                arguments.push(run[0].argument());
            }
        }
        arguments
    }
}

impl Parameter {
    fn parse(text: &'static str) -> Self {
        let (text, fallback) = text.split_once(" or ").map_or((text, None), |(a, b)| (a, Some(b)));
        let (name, rest) = text.split_once(": ").unwrap_or((text, ""));
        let (annotation, default) = rest.split_once(" = ").unwrap_or((rest, ""));
        Self { text, name, annotation, optional: default == "None" && fallback.is_none(), fallback }
    }

    fn converter(&self) -> &'static str {
        match self.annotation.trim_end_matches(" | None") {
            "ColumnOrName" | "ColumnsOrNames" => "column_expression",
            mixed if mixed.contains("ColumnOrName") => "column_or_value",
            several if several.contains("Sequence") => "value_or_array",
            _ => "value_expression",
        }
    }

    fn argument(&self) -> String {
        let convert = self.converter();
        if let Some(fallback) = self.fallback {
            return format!(
                "value_expression({fallback}) if {0} is None else {convert}({0})",
                self.name
            );
        }
        match (self.name.strip_prefix('*'), self.annotation) {
            (Some(name), "ColumnsOrNames") => format!("*map({convert}, unpacked({name}))"),
            (Some(name), _) => format!("*map({convert}, {name})"),
            (None, _) => format!("{convert}({})", self.name),
        }
    }
}

fn module(family: &str, functions: impl Iterator<Item = &'static Function>) -> String {
    let declared = |function: &'static Function| {
        function.python.iter().map(move |text| Definition::parse(text, function))
    };
    let mut definitions = Vec::from_iter(functions.flat_map(declared));
    // In ruff's order, where `log2` comes before `log10`.
    definitions.sort_by_key(|Definition { name, .. }| {
        let mut runs = name.split(|letter: char| !letter.is_ascii_digit());
        let number = runs.find_map(|digits| digits.parse::<u32>().ok());
        (name.split(char::is_numeric).next(), number, *name)
    });
    let names = Vec::from_iter(definitions.iter().map(|each| format!("\"{}\"", each.name)));
    let used = String::from_iter(definitions.iter().flat_map(|each| {
        let annotations = each.parameters.iter().map(|p| format!(" {} ", p.annotation));
        annotations.chain(each.arguments())
    }));
    let uses = |name: &&&str| {
        ["Column", "ColumnOrName", "call"].contains(name)
            || used.split(|c: char| !c.is_alphanumeric() && c != '_').any(|w| w == **name)
    };
    let imports = |indent: &str, modules: &[(&str, &[&str])]| {
        let mut lines = String::new();
        for (module, names) in modules {
            let names = Vec::from_iter(names.iter().filter(uses).copied()).join(", ");
            if !names.is_empty() {
                let first_of_ours = module.starts_with("firesteel") && !lines.contains("firesteel");
                let gap = if first_of_ours && !lines.is_empty() { "\n" } else { "" };
                let _ = writeln!(lines, "{gap}{indent}from {module} import {names}");
            }
        }
        lines
    };
    format!(
        "\"\"\"The {family} functions. `make generate` writes this file from `src/functions`.\"\"\"\n\n\
         from __future__ import annotations\n\n{}\n\
         TYPE_CHECKING = False\nif TYPE_CHECKING:\n{}\n{}\n\n{}",
        imports("", IMPORTS),
        imports("    ", TYPE_IMPORTS),
        bracketed("", "__all__ = [", &names, "]"),
        Vec::from_iter(definitions.iter().map(Definition::python)).join("\n\n"),
    )
}

/// `items` between `open` and `close`, on one line if they fit and otherwise one to a line.
fn bracketed(indent: &str, open: &str, items: &[String], close: &str) -> String {
    let line = format!("{indent}{open}{}{close}", items.join(", "));
    if line.chars().count() <= WIDTH {
        return line + "\n";
    }
    let lines = String::from_iter(items.iter().map(|item| format!("{indent}    {item},\n")));
    format!("{indent}{open}\n{lines}{indent}{close}\n")
}

/// A paragraph of a docstring.
fn wrapped(text: &str) -> String {
    let mut lines = vec!["   ".to_owned()];
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.len() + 1 + word.len() <= WIDTH => *line += &format!(" {word}"),
            _ => lines.push(format!("    {word}")),
        }
    }
    lines.join("\n") + "\n"
}

#[test]
fn the_generated_modules_are_current() {
    for (path, text) in modules() {
        let current = std::fs::read_to_string(&path).is_ok_and(|stored| stored == text);
        assert!(current, "{} is out of date: run `make generate`", path.display());
    }
}
