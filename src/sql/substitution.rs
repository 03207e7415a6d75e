//! Writes parameters and `IDENTIFIER(...)` into the text, so that they can stand wherever the
//! grammar has a literal or a name.
//!
//! A value becomes one quoted string or one number, and an identifier becomes quoted names, so
//! neither can change the structure of the statement.

use std::borrow::Cow;

use firesteel_plan::unresolved::{Expression, Name, Syntax};
use firesteel_types::{Condition, DataType, Error, ErrorClass, Result, Value};

use crate::conditions::{FAILED_TO_PARSE_TOO_COMPLEX, MIXED_QUERY_PARAMETERS};
use crate::parser::{Parser, parse_as_written};
use crate::tokens::Kind;

const fn not_a_string(name: &'static str) -> Condition {
    Condition::new(ErrorClass::Analysis, name, "42601")
}

const NOT_CONSTANT: Condition = not_a_string("NOT_A_CONSTANT_STRING.NOT_CONSTANT");
const NULL: Condition = not_a_string("NOT_A_CONSTANT_STRING.NULL");
const WRONG_TYPE: Condition = not_a_string("NOT_A_CONSTANT_STRING.WRONG_TYPE");

/// How deep IDENTIFIER may nest in its own argument, each level of which is read again.
const MAX_DEPTH: usize = 16;

/// Gives the value of an expression, or `None` if it is no constant.
pub type Evaluate<'a> = &'a dyn Fn(&Expression) -> Result<Option<(Value, DataType)>>;

/// `text` with its strings and whole numbers in the place of their parameters. Any other `?`
/// becomes a parameter that is named by its position.
pub fn with_parameters<'a>(text: &'a str, values: &[(Name, Expression)]) -> Result<Cow<'a, str>> {
    if values.is_empty() {
        return Ok(text.into());
    }
    let literal = |name: &str| {
        let (_, value) = values.iter().find(|(own, _)| **own == *name)?;
        match &*value.syntax {
            Syntax::Literal(Value::Integer(number), DataType::Integer) => Some(number.to_string()),
            Syntax::Literal(value, DataType::String) => value.as_str().map(quoted_string),
            _ => None,
        }
    };
    let (mut positional, mut has_named) = (0, false);
    rewrite(text, |parser| {
        let (start, mut replacement) = (parser.start(), None);
        if parser.eat("?") {
            let name = positional.to_string();
            replacement = literal(&name).or_else(|| Some(format!(":`{name}`")));
            positional += 1;
        } else if parser.at_named_parameter() {
            parser.advance(1);
            let name = parser.identifier()?;
            has_named = true;
            replacement = literal(&name);
        }
        if has_named && positional > 0 {
            let message = "A query takes either named or positional parameters, not both.";
            return Err(parser.error(MIXED_QUERY_PARAMETERS, start, message));
        }
        Ok(replacement)
    })
}

pub fn has_named_parameters(text: &str) -> bool {
    let mut found = false;
    let note = |parser: &mut Parser| {
        found |= parser.at_named_parameter();
        Ok(None)
    };
    rewrite(text, note).is_ok() && found
}

impl Parser<'_> {
    /// In `v:a` and `struct<a:int>`, the colon touches what it follows.
    fn at_named_parameter(&self) -> bool {
        let ends_operand = |end: char| end.is_alphanumeric() || "_`)]".contains(end);
        self.at(":")
            && self.is_name(1)
            && self.touches_next(0)
            && !self.text[..self.start()].ends_with(ends_operand)
    }
}

/// `text` with the name that each `IDENTIFIER(...)` stands for.
pub fn with_identifiers<'a>(text: &'a str, evaluate: Evaluate) -> Result<Cow<'a, str>> {
    identifiers_at_depth(text, evaluate, 0)
}

/// The evaluator for text that has no session at hand.
pub fn literal_value(expression: &Expression) -> Result<Option<(Value, DataType)>> {
    match &*expression.syntax {
        Syntax::Literal(value, data_type) => Ok(Some((value.clone(), data_type.clone()))),
        _ => Err(Error::not_implemented("IDENTIFIER of an expression, outside a statement")),
    }
}

fn identifiers_at_depth<'a>(
    text: &'a str,
    evaluate: Evaluate,
    depth: usize,
) -> Result<Cow<'a, str>> {
    if !mentions(text, "IDENTIFIER") {
        return Ok(text.into());
    }
    rewrite(text, |parser| {
        let (start, after) = (parser.start(), parser.past_parentheses(1));
        if !parser.at("IDENTIFIER (") || after == 2 {
            return Ok(None);
        }
        if depth == MAX_DEPTH {
            let message = format!("IDENTIFIER nests more than {MAX_DEPTH} levels deep.");
            return Err(parser.error(FAILED_TO_PARSE_TOO_COMPLEX, start, message));
        }
        let written = &text[parser.token(1).end..parser.token(after - 1).start];
        let argument = identifiers_at_depth(written, evaluate, depth + 1)?;
        parser.advance(after);
        // A table or a function may be called `identifier`.
        let Ok(argument) = parse_as_written(&argument, |inner| inner.expression()) else {
            return Ok(None);
        };
        let invalid = |condition, problem: &str| {
            let message = format!("The argument of IDENTIFIER, {written}, {problem}.");
            parser.error(condition, start, message).with("expr", written).with("name", "IDENTIFIER")
        };
        let (value, data_type) =
            evaluate(&argument)?.ok_or_else(|| invalid(NOT_CONSTANT, "must be a constant"))?;
        if data_type != DataType::String {
            let error = invalid(WRONG_TYPE, "must be a string");
            return Err(error.with("dataType", data_type.quoted()));
        }
        let name = value.as_str().ok_or_else(|| invalid(NULL, "must not be null"))?;
        let name = identifiers_at_depth(name, evaluate, depth + 1)?;
        let parts = parse_as_written(&name, |inner| inner.qualified_name())?;
        let quoted = parts.iter().map(|part| format!("`{}`", part.replace('`', "``")));
        Ok(Some(Vec::from_iter(quoted).join(".")))
    })
}

/// Offers `replace` each token. What it gives takes the place of the tokens that it has taken.
fn rewrite<'a>(
    text: &'a str,
    mut replace: impl FnMut(&mut Parser) -> Result<Option<String>>,
) -> Result<Cow<'a, str>> {
    parse_as_written(text, |parser| {
        let (mut rewritten, mut copied) = (String::new(), 0);
        while parser.kind(0) != Kind::End {
            let start = parser.start();
            if let Some(replacement) = replace(parser)? {
                rewritten.extend([&text[copied..start], " ", &replacement, " "]);
                copied = parser.origin(start).end;
            } else if parser.start() == start {
                parser.advance(1);
            }
        }
        Ok(if copied == 0 { text.into() } else { (rewritten + &text[copied..]).into() })
    })
}

/// A quick test that spares most statements a second reading.
pub fn mentions(text: &str, word: &str) -> bool {
    text.as_bytes().windows(word.len()).any(|own| own.eq_ignore_ascii_case(word.as_bytes()))
}

fn quoted_string(text: &str) -> String {
    format!("'{}'", text.replace('\\', "\\\\").replace('\'', "\\'"))
}
