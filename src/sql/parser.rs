//! The cursor over tokens that every grammar rule is a method of.
//!
//! Rules never backtrack, so parsing takes linear time. Where Spark's grammar is ambiguous they
//! look a few tokens ahead, or past a pair of parentheses.

use std::ops::Range;
use std::sync::Arc;

use firesteel_plan::tables::StringLength;
use firesteel_plan::unresolved::{Expression, Syntax};
use firesteel_types::{Condition, Error, Origin, Result, recurse};

use crate::conditions::{
    FAILED_TO_PARSE_TOO_COMPLEX, PARSE_EMPTY_STATEMENT, PARSE_SYNTAX_ERROR,
    UNCLOSED_BRACKETED_COMMENT,
};
use crate::substitution::{literal_value, with_identifiers};
use crate::tokens::{Kind, Token, tokenize};

/// How deep parentheses, calls, subqueries and types may nest.
pub const MAX_NESTING: usize = 1000;

/// How tall the tree may grow through chains such as `a + b + c`, joins and unions.
pub const MAX_HEIGHT: usize = 5000;

pub struct Parser<'a> {
    pub text: &'a Arc<str>,
    /// The text with ASCII letters in upper case, to match keywords in.
    capitals: &'a str,
    tokens: Vec<Token>,
    /// For each `(`, how many tokens later it closes; zero if it never does.
    closes_after: Vec<usize>,
    next: usize,
    nesting: usize,
    /// An upper bound on the height of what the innermost [`Parser::branch`] has built.
    height: usize,
    pub positional_parameters: usize,
    pub has_named_parameters: bool,
    /// What the types so far have said of their strings.
    pub string_lengths: Vec<StringLength>,
}

/// Applies a rule to the whole of a text.
pub fn parse<T>(text: &str, rule: impl FnOnce(&mut Parser<'_>) -> Result<T>) -> Result<T> {
    parse_as_written(&with_identifiers(text, &literal_value)?, rule)
}

/// The same, where `IDENTIFIER` is a word like any other.
pub fn parse_as_written<T>(
    text: &str,
    rule: impl FnOnce(&mut Parser<'_>) -> Result<T>,
) -> Result<T> {
    let (text, capitals) = (Arc::from(text), text.to_ascii_uppercase());
    Parser::new(&text, &capitals, 0..text.len()).complete(rule)
}

impl<'a> Parser<'a> {
    fn new(text: &'a Arc<str>, capitals: &'a str, range: Range<usize>) -> Self {
        let tokens = tokenize(text, range);
        let mut closes_after = vec![0; tokens.len()];
        let mut open = Vec::new();
        for (index, token) in tokens.iter().enumerate() {
            let source = &text[token.start..token.end];
            if source == "(" {
                open.push(index);
            } else if let Some(opening) = open.pop_if(|_| source == ")") {
                closes_after[opening] = index - opening;
            }
        }
        Self {
            text,
            capitals,
            tokens,
            closes_after,
            next: 0,
            nesting: 0,
            height: 0,
            positional_parameters: 0,
            has_named_parameters: false,
            string_lengths: Vec::new(),
        }
    }

    fn complete<T>(mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let parsed = rule(&mut self)?;
        if self.kind(0) == Kind::End { Ok(parsed) } else { Err(self.unexpected()) }
    }

    /// Applies a rule to the whole of a stretch that was one token, as a hint is.
    pub fn within<T>(
        &self,
        range: Range<usize>,
        rule: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let inner = Self::new(self.text, self.capitals, range);
        Self { nesting: self.nesting, ..inner }.complete(rule)
    }

    pub fn token(&self, ahead: usize) -> Token {
        self.tokens[(self.next + ahead).min(self.tokens.len() - 1)]
    }

    pub fn kind(&self, ahead: usize) -> Kind {
        self.token(ahead).kind
    }

    /// A token as written.
    pub fn source(&self, ahead: usize) -> &'a str {
        let token = self.token(ahead);
        &self.text[token.start..token.end]
    }

    /// A token in upper case. Quotes are part of it, so only a keyword equals a keyword.
    pub fn key(&self, ahead: usize) -> &'a str {
        let token = self.token(ahead);
        &self.capitals[token.start..token.end]
    }

    /// Whether no space separates a token from the one after it.
    pub fn touches_next(&self, ahead: usize) -> bool {
        self.token(ahead).end == self.token(ahead + 1).start
    }

    /// How far ahead the token is after the one at `ahead`, or after all that it opens.
    pub fn past_parentheses(&self, ahead: usize) -> usize {
        ahead + self.closes_after.get(self.next + ahead).unwrap_or(&0) + 1
    }

    pub fn advance(&mut self, tokens: usize) {
        self.next = (self.next + tokens).min(self.tokens.len() - 1);
    }

    pub fn skip_to_end(&mut self) {
        self.advance(self.tokens.len());
    }

    /// Whether these keywords and symbols, separated by spaces, come next.
    pub fn at(&self, phrase: &str) -> bool {
        phrase.starts_with(self.key(0))
            && phrase.split(' ').enumerate().all(|(ahead, word)| self.key(ahead) == word)
    }

    pub fn eat(&mut self, phrase: &str) -> bool {
        let found = self.at(phrase);
        if found {
            self.advance(phrase.split(' ').count());
        }
        found
    }

    /// Takes whichever of these words comes next.
    pub fn eat_any(&mut self, words: &[&'static str]) -> Option<&'static str> {
        words.iter().copied().find(|word| self.eat(word))
    }

    pub fn expect(&mut self, phrase: &str) -> Result<()> {
        match phrase.split(' ').find(|word| !self.eat(word)) {
            Some(word) => Err(self.syntax_error(&format!(": missing '{word}'"))),
            None => Ok(()),
        }
    }

    /// One or more items, separated by commas.
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub fn parenthesized<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect("(")?;
        let parsed = rule(self)?;
        self.expect(")")?;
        Ok(parsed)
    }

    /// Items in parentheses, of which there may be none.
    pub fn arguments<T>(&mut self, item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.parenthesized(|parser| if parser.at(")") { Ok(Vec::new()) } else { parser.list(item) })
    }

    /// Applies a rule that may lead back to its caller.
    pub fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting == MAX_NESTING {
            return Err(self.too_complex(format!("nests more than {MAX_NESTING} levels deep")));
        }
        self.nesting += 1;
        let parsed = recurse(|| self.branch(rule));
        self.nesting -= 1;
        parsed
    }

    /// Applies a rule for a subtree, whose height does not add to that of its siblings.
    pub fn branch<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let tallest_sibling = std::mem::take(&mut self.height);
        let parsed = rule(self);
        self.height = tallest_sibling.max(self.height + 1);
        parsed
    }

    /// Counts a node that a loop puts on top of what it has built so far.
    pub fn lengthen_chain(&mut self) -> Result<()> {
        self.height += 1;
        if self.height > MAX_HEIGHT {
            return Err(self.too_complex(format!("chains more than {MAX_HEIGHT} operators")));
        }
        Ok(())
    }

    fn too_complex(&self, reason: String) -> Error {
        let message = format!("The statement {reason}. Split it into views or simpler steps.");
        self.error(FAILED_TO_PARSE_TOO_COMPLEX, self.start(), message)
    }

    /// Where the next token starts.
    pub fn start(&self) -> usize {
        self.token(0).start
    }

    /// The text from `start` through the last token taken.
    pub fn origin(&self, start: usize) -> Origin {
        let end = self.tokens[self.next.saturating_sub(1)].end.max(start);
        Origin { text: self.text.clone(), start, end }
    }

    pub fn node(&self, start: usize, syntax: Syntax) -> Expression {
        Expression { syntax: Arc::new(syntax), origin: Some(self.origin(start)) }
    }

    pub fn call(&self, start: usize, name: &str, arguments: Vec<Expression>) -> Expression {
        Expression { origin: Some(self.origin(start)), ..Expression::call(name, arguments) }
    }

    pub fn error(&self, condition: Condition, start: usize, message: impl Into<String>) -> Error {
        condition.error(message).at(Some(&self.origin(start)))
    }

    /// Valid syntax, starting at the next token, that the engine lacks.
    pub fn lacks(&self, feature: &str) -> Error {
        Error::not_implemented(feature).at(Some(&self.origin(self.start())))
    }

    /// Refuses whichever of these phrases comes next.
    pub fn refuse(&self, phrases: &[&str]) -> Result<()> {
        phrases.iter().find(|phrase| self.at(phrase)).map_or(Ok(()), |found| Err(self.lacks(found)))
    }

    pub fn unexpected(&self) -> Error {
        self.syntax_error("")
    }

    fn syntax_error(&self, hint: &str) -> Error {
        let start = self.start();
        let near = match self.kind(0) {
            _ if self.next == 0 && matches!(self.key(0), "" | ";") => {
                let message = "Syntax error, unexpected empty statement.";
                return self.error(PARSE_EMPTY_STATEMENT, start, message);
            }
            Kind::Unclosed if self.source(0).starts_with("/*") => {
                let message = "A comment is never closed: end it with */.";
                return self.error(UNCLOSED_BRACKETED_COMMENT, start, message);
            }
            Kind::Symbol if self.at("$ {") => return self.lacks("Variable substitution"),
            Kind::End => "end of input".to_owned(),
            Kind::Unclosed => format!("'{}'", self.source(0).chars().take(1).collect::<String>()),
            _ => format!("'{}'", self.source(0)),
        };
        self.error(PARSE_SYNTAX_ERROR, start, format!("Syntax error at or near {near}{hint}."))
            .with("error", near)
            .with("hint", hint)
    }
}
