//! SQL text to unresolved plans.
//!
//! Spark's grammar as a recursive descent over the tokens of `sqlparser`, a file for each part of
//! the language. Syntax that Spark takes and the engine lacks is `NOT_IMPLEMENTED`, by name.
//! Text may nest [`MAX_NESTING`] levels deep and chain [`MAX_HEIGHT`] operators. Lists, and chains
//! of AND or OR, may be of any length.

mod calls;
mod conditions;
mod data_types;
mod functions;
mod grouping_sets;
mod hints;
mod intervals;
mod json_types;
mod lateral;
mod literals;
mod names;
mod nearest;
mod operands;
mod operators;
mod parser;
mod pipes;
mod queries;
mod relations;
mod reshaping;
mod scripts;
mod standard_tables;
mod statements;
mod substitution;
mod table_arguments;
mod tables;
#[cfg(test)]
mod tests;
mod time_zones;
mod tokens;
mod variables;
mod variants;
mod windows;
mod within_group;

use firesteel_plan::tables::StringLength;
use firesteel_plan::unresolved::{Expression, Name, Statement};
use firesteel_types::{DataType, Result};

pub use json_types::parse_json_type;
use parser::parse;
pub use parser::{MAX_HEIGHT, MAX_NESTING};
pub use scripts::parse_script;
pub use substitution::{has_named_parameters, with_identifiers, with_parameters};
pub use tokens::normalized;

/// One statement, which semicolons may follow.
pub fn parse_statement(text: &str) -> Result<Statement> {
    parse(text, |parser| parser.statement())
}

/// One item of a select list: an expression, `x AS y` or `*`.
pub fn parse_expression(text: &str) -> Result<Expression> {
    parse(text, |parser| parser.named_expression())
}

/// A type, such as `array<decimal(10, 2)>`.
pub fn parse_data_type(text: &str) -> Result<DataType> {
    parse(text, |parser| parser.data_type())
}

/// What a type, such as `map<char(2), string>`, says of each of its strings, from left to right.
pub fn parse_string_lengths(text: &str) -> Result<Vec<StringLength>> {
    parse(text, |parser| parser.data_type().map(|_| std::mem::take(&mut parser.string_lengths)))
}

/// The struct of `a int, b string`, or a bare type.
pub fn parse_schema(text: &str) -> Result<DataType> {
    parse(text, |parser| parser.schema())
}

/// A column's name as `col` takes it: `a b`, `t.a`, `` `a.b` ``, `*` or `t.*`.
pub fn parse_column_name(text: &str) -> Result<Expression> {
    names::column_name(text)
}

/// The parts of `a.b.c`.
pub fn parse_table_name(text: &str) -> Result<Vec<Name>> {
    parse(text, |parser| parser.qualified_name())
}
