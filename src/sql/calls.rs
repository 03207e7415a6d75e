//! Function calls, and the forms that have keywords between their arguments.

use firesteel_plan::unresolved::{Expression, Syntax};
use firesteel_types::{DataType, Result, Value};

use crate::conditions::{DATETIME_UNIT, FUNCTION_WITH_UNSUPPORTED_SYNTAX};
use crate::parser::Parser;
use crate::tokens::Kind;
use crate::windows::prepare_for_null_treatment;

const DATETIME_UNITS: [&str; 11] = [
    "YEAR",
    "QUARTER",
    "MONTH",
    "WEEK",
    "DAY",
    "DAYOFYEAR",
    "HOUR",
    "MINUTE",
    "SECOND",
    "MILLISECOND",
    "MICROSECOND",
];

/// Functions whose second argument says whether they skip nulls.
const PICKING_FUNCTIONS: [&str; 5] = ["first", "first_value", "last", "last_value", "any_value"];
const COLLECTING_FUNCTIONS: [&str; 4] =
    ["collect_list", "collect_set", "collect_union", "array_agg"];

fn plain_call(name: &str, arguments: Vec<Expression>) -> Syntax {
    Syntax::Call { name: name.into(), arguments, distinct: false, filter: None }
}

impl Parser<'_> {
    /// The parentheses after a function's name, and the clauses after them.
    pub fn function_call(&mut self, start: usize, name: &str) -> Result<Syntax> {
        match name {
            "exists" if self.at_subquery() => Ok(Syntax::Exists(self.subquery()?)),
            "cast" | "try_cast" => self.parenthesized(|parser| {
                let input = parser.expression()?;
                parser.expect("AS")?;
                Ok(Syntax::Cast { input, target: parser.data_type()?, try_cast: name != "cast" })
            }),
            "struct" => Ok(plain_call(name, self.arguments(Self::named_expression)?)),
            "extract" if self.key(2) == "FROM" => self.parenthesized(|parser| {
                let field = parser.word_as_text()?;
                parser.expect("FROM")?;
                Ok(plain_call(name, vec![field, parser.expression()?]))
            }),
            "trim" => self.parenthesized(Self::trim),
            "position" | "substring" | "substr" | "overlay" => {
                self.parenthesized(|parser| parser.keyword_arguments(name))
            }
            "timestampadd" | "dateadd" | "date_add" => self.with_unit(start, name, "timestampadd"),
            "timestampdiff" | "datediff" | "date_diff" | "timediff" => {
                self.with_unit(start, name, "timestampdiff")
            }
            _ if COLLECTING_FUNCTIONS.contains(&name) => self.collecting_call(start, name),
            _ => self.ordinary_call(name).and_then(|call| self.over(start, call)),
        }
    }

    fn collecting_call(&mut self, start: usize, name: &str) -> Result<Syntax> {
        let mut call = self.ordinary_call(name)?;
        let treatment = self.eat_any(&["IGNORE NULLS", "RESPECT NULLS"]);
        if let (Syntax::Call { name, .. }, Some("RESPECT NULLS")) = (&mut call, treatment) {
            *name = format!("{} with nulls", name.replace("array_agg", "collect_list")).into();
        }
        self.over(start, call)
    }

    fn ordinary_call(&mut self, name: &str) -> Result<Syntax> {
        self.expect("(")?;
        let distinct = self.distinct();
        let mut arguments = if self.at(")") { Vec::new() } else { self.list(Self::argument)? };
        self.null_treatment(name, &mut arguments)?;
        self.expect(")")?;
        let name = self.within_group(name, distinct, &mut arguments)?;
        let mut filter = None;
        if self.eat("FILTER (") {
            self.expect("WHERE")?;
            filter = Some(self.expression()?);
            self.expect(")")?;
        }
        let given = arguments.len();
        if !COLLECTING_FUNCTIONS.contains(&name) {
            self.null_treatment(name, &mut arguments)?;
        }
        let name = match name {
            "first_value" | "last_value" if arguments.len() > given => {
                name.trim_end_matches("_value")
            }
            _ => name,
        };
        Ok(Syntax::Call { name: name.into(), arguments, distinct, filter })
    }

    pub fn argument(&mut self) -> Result<Expression> {
        if self.key(1) == "=>" {
            let (start, name) = (self.start(), self.identifier()?);
            self.expect("=>")?;
            let value = self.argument_value()?;
            return Ok(self.node(start, Syntax::Named { name, value }));
        }
        self.argument_value()
    }

    fn null_treatment(&mut self, name: &str, arguments: &mut Vec<Expression>) -> Result<()> {
        let start = self.start();
        let Some(phrase) = self.eat_any(&["IGNORE NULLS", "RESPECT NULLS"]) else { return Ok(()) };
        let picks = PICKING_FUNCTIONS.contains(&name) && arguments.len() == 1;
        if !picks && !prepare_for_null_treatment(name, arguments) {
            if PICKING_FUNCTIONS.contains(&name) {
                return Err(self.lacks(&format!("{phrase} on this call of {name}")));
            }
            let message = format!("This call of `{name}` does not support {phrase}.");
            let error = self.error(FUNCTION_WITH_UNSUPPORTED_SYNTAX, start, message);
            return Err(error.with("prettyName", format!("`{name}`")).with("syntax", phrase));
        }
        let ignore = Value::Boolean(phrase == "IGNORE NULLS");
        arguments.push(self.node(start, Syntax::Literal(ignore, DataType::Boolean)));
        Ok(())
    }

    /// A bare word that stands for a string, as the name of a field or a unit does.
    fn word_as_text(&mut self) -> Result<Expression> {
        let start = self.start();
        let word =
            if self.kind(0) == Kind::String { self.string()?.into() } else { self.identifier()? };
        Ok(self.text_literal(start, &word))
    }

    /// `dateadd(DAY, 1, t)` is `function`, while `dateadd(d, 1)` is an ordinary call.
    fn with_unit(&mut self, start: usize, name: &str, function: &str) -> Result<Syntax> {
        let (unit, is_unit) = (self.source(1), DATETIME_UNITS.contains(&self.key(1)));
        if self.key(2) != "," {
            return self.ordinary_call(name);
        }
        let unit_start = self.token(1).start;
        let mut arguments = self.arguments(Self::argument)?;
        if arguments.len() != 3 {
            return Ok(plain_call(name, arguments));
        }
        if !is_unit {
            let message = format!(
                "The unit of `{name}` is one of these words, without quotes: {}. It is not {unit}.",
                DATETIME_UNITS.join(", ")
            );
            let error = self.error(DATETIME_UNIT, start, message).with("parameter", "`unit`");
            return Err(error.with("functionName", format!("`{name}`")).with("invalidValue", unit));
        }
        arguments[0] = self.text_literal(unit_start, unit);
        Ok(plain_call(function, arguments))
    }

    /// `[BOTH | LEADING | TRAILING] [characters] FROM text`, or ordinary arguments.
    fn trim(&mut self) -> Result<Syntax> {
        let is_column = self.ends_item(1) || self.is_operator(1);
        let side = if is_column { None } else { self.eat_any(&["BOTH", "LEADING", "TRAILING"]) };
        let mut arguments = Vec::new();
        if !self.at(")") && (is_column || !self.at("FROM")) {
            arguments = self.list(Self::argument)?;
        }
        if side.is_some() || self.at("FROM") {
            self.expect("FROM")?;
            arguments.push(self.expression()?);
        }
        let function = match side {
            Some("LEADING") => "ltrim",
            Some("TRAILING") => "rtrim",
            _ => "trim",
        };
        Ok(plain_call(function, arguments))
    }

    /// `part IN text`, `text [PLACING part] FROM position [FOR length]`, or ordinary arguments.
    fn keyword_arguments(&mut self, name: &str) -> Result<Syntax> {
        if self.at(")") {
            return Ok(plain_call(name, Vec::new()));
        }
        let mut arguments = vec![self.nested(Self::value)?];
        let (function, keywords): (&str, &[&str]) = match (name, self.key(0)) {
            ("position", "IN") => ("locate", &["IN"]),
            ("substring" | "substr", "FROM") => ("substring", &["FROM", "FOR"]),
            ("overlay", "PLACING") => (name, &["PLACING", "FROM", "FOR"]),
            _ => (name, &[]),
        };
        for keyword in keywords {
            if *keyword != "FOR" || self.at("FOR") {
                self.expect(keyword)?;
                arguments.push(self.nested(Self::value)?);
            }
        }
        if keywords.is_empty() && self.eat(",") {
            arguments.extend(self.list(Self::argument)?);
            if name.starts_with("substr") && self.eat("FOR") {
                arguments.push(self.nested(Self::value)?);
            }
        }
        Ok(plain_call(function, arguments))
    }
}
