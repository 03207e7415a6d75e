//! Identifiers and aliases. No keyword is reserved: what follows a word says if it is a name.

use firesteel_plan::unresolved::{Expression, Name, Syntax};
use firesteel_types::{Error, Result};

use crate::conditions::{INVALID_ATTRIBUTE_NAME_SYNTAX, INVALID_IDENTIFIER};
use crate::parser::Parser;
use crate::tokens::Kind;

/// Words that can name a column, but not a table's alias.
const JOINING_WORDS: [&str; 16] = [
    "ANTI",
    "CROSS",
    "EXCEPT",
    "FULL",
    "INNER",
    "INTERSECT",
    "JOIN",
    "LATERAL",
    "LEFT",
    "MINUS",
    "NATURAL",
    "ON",
    "RIGHT",
    "SEMI",
    "UNION",
    "USING",
];

impl Parser<'_> {
    pub fn is_name(&self, ahead: usize) -> bool {
        matches!(self.kind(ahead), Kind::Word | Kind::QuotedName)
    }

    pub fn identifier(&mut self) -> Result<Name> {
        let source = self.source(0);
        let name = match self.kind(0) {
            Kind::QuotedName => source[1..source.len() - 1].replace("``", "`").into(),
            Kind::Word if source.is_ascii() => source.into(),
            Kind::Word => return Err(self.needs_backticks(self.start(), source)),
            _ => return Err(self.unexpected()),
        };
        self.advance(1);
        Ok(name)
    }

    /// An identifier in a place where a hyphen after it cannot be a subtraction.
    pub fn whole_identifier(&mut self) -> Result<Name> {
        let start = self.start();
        let name = self.identifier()?;
        if !(self.at("-") && self.is_name(1)) {
            return Ok(name);
        }
        while self.at("-") && self.is_name(1) {
            self.advance(2);
        }
        Err(self.needs_backticks(start, &self.text[start..self.origin(start).end]))
    }

    fn needs_backticks(&self, start: usize, name: &str) -> Error {
        let message = format!(
            "The name {name} holds more than ASCII letters, digits and underscores: write `{name}`."
        );
        self.error(INVALID_IDENTIFIER, start, message).with("ident", name)
    }

    /// `a.b.c`
    pub fn qualified_name(&mut self) -> Result<Vec<Name>> {
        let mut parts = vec![self.whole_identifier()?];
        while self.eat(".") {
            parts.push(self.whole_identifier()?);
        }
        Ok(parts)
    }

    /// `(a, b, c)`
    pub fn identifier_list(&mut self) -> Result<Vec<Name>> {
        self.parenthesized(|parser| parser.list(Self::whole_identifier))
    }

    /// Whether a list item has to end at this token.
    pub fn ends_item(&self, ahead: usize) -> bool {
        matches!(self.key(ahead), "" | "," | ")" | ";")
    }

    /// Whether the word at `ahead` opens a clause of a query, rather than being a name.
    pub fn opens_clause(&self, ahead: usize) -> bool {
        let following = self.key(ahead + 1);
        match self.key(ahead) {
            "BIN" | "ORDER" | "GROUP" | "SORT" | "CLUSTER" | "DISTRIBUTE" => following == "BY",
            "|>" | "|" => self.is_pipe(ahead),
            "INSERT" => self.opens_insert(ahead),
            "APPROX" | "EXACT" => following == "NEAREST",
            "ASOF" => following == "JOIN",
            "LATERAL" => following == "VIEW",
            "WINDOW" => self.key(ahead + 2) == "AS",
            "FROM" | "WHERE" | "HAVING" | "QUALIFY" | "LIMIT" | "OFFSET" | "UNION" | "EXCEPT"
            | "MINUS" | "INTERSECT" | "SELECT" => !self.ends_item(ahead + 1),
            _ => false,
        }
    }

    /// Whether an operand has to end at this token.
    pub fn ends_operand(&self, ahead: usize) -> bool {
        let names_a_column = self.key(ahead) == "FROM" && self.key(ahead + 1) == "FROM";
        self.ends_item(ahead) || (self.opens_clause(ahead) && !names_a_column)
    }

    /// The name after a select item, with or without AS.
    pub fn column_alias(&mut self) -> Result<Option<Name>> {
        if self.eat("AS") {
            return self.whole_identifier().map(Some);
        }
        // In `SELECT count(*) offset FROM t`, the clause that follows shows `offset` to be a name.
        let before_from = self.key(1) == "FROM" && self.opens_clause(1);
        if self.is_name(0) && (before_from || !self.opens_clause(0)) {
            return self.whole_identifier().map(Some);
        }
        Ok(None)
    }

    /// The name after a relation, with or without AS.
    pub fn table_alias(&mut self) -> Result<Option<Name>> {
        let explicit = self.eat("AS");
        if self.is_name(0) && !JOINING_WORDS.contains(&self.key(0)) {
            let reshapes = self.at_reshaping();
            if explicit || !(self.opens_clause(0) || reshapes) {
                return self.whole_identifier().map(Some);
            }
        }
        if explicit { Err(self.unexpected()) } else { Ok(None) }
    }
}

/// The name in lower case and with dots, where `builtin.abs` is plain `abs`.
pub fn function_name(parts: &[Name]) -> String {
    let name = parts.join(".").to_lowercase();
    let built_in = name.strip_prefix("system.").unwrap_or(&name).strip_prefix("builtin.");
    built_in.map(str::to_owned).unwrap_or(name)
}

/// A column as `col` takes it: any characters, where dots separate and backticks quote.
pub fn column_name(text: &str) -> Result<Expression> {
    let star = |qualifier| Syntax::Star { qualifier, except: Vec::new() };
    let syntax = match text.strip_suffix(".*") {
        None if text == "*" => Some(star(Vec::new())),
        None => name_parts(text).map(Syntax::Name),
        Some(qualifier) => name_parts(qualifier).map(star),
    };
    syntax.map(Expression::from).ok_or_else(|| {
        let message = format!(
            "Syntax error in the column name {text}. Put backticks around a whole part, \
             and double a backtick inside one."
        );
        INVALID_ATTRIBUTE_NAME_SYNTAX.error(message).with("name", text)
    })
}

fn name_parts(text: &str) -> Option<Vec<Name>> {
    let mut parts = Vec::new();
    let mut rest = text;
    loop {
        let length = if let Some(quoted) = rest.strip_prefix('`') {
            let mut closing = quoted.find('`')?;
            while quoted[closing..].starts_with("``") {
                closing += 2 + quoted[closing + 2..].find('`')?;
            }
            parts.push(quoted[..closing].replace("``", "`").into());
            closing + 2
        } else {
            let length = rest.find(['.', '`']).unwrap_or(rest.len());
            if length == 0 && !text.is_empty() {
                return None;
            }
            parts.push(rest[..length].into());
            length
        };
        if length == rest.len() {
            return Some(parts);
        }
        rest = rest[length..].strip_prefix('.')?;
    }
}
