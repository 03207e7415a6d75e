//! Looks into a JSON document without a schema: by a path, or for the size and names of its top.

use firesteel_types::recurse;

use super::cursor::{Cursor, Scanned, Token, nest};
use super::{Syntax, write_string};
use crate::text;

/// A path such as `$.a['b'][0][*]`.
pub struct Path(Vec<Step>);

enum Step {
    Name(Box<[u8]>),
    Index(usize),
    Each,
}

/// How what a path selects is written.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    /// A string has no quotes.
    Bare,
    Quoted,
    /// An array gives its elements to the array around it.
    Flattened,
}

struct Search<'a> {
    cursor: Cursor<'a>,
    scratch: Vec<u8>,
    out: &'a mut Vec<u8>,
    /// Whether numbers keep their digits, rather than becoming doubles.
    is_exact: bool,
}

impl Path {
    /// `None` for a path that can select nothing.
    pub fn parse(text: &str) -> Option<Self> {
        let (mut rest, mut steps) = (text.strip_prefix('$')?, Vec::new());
        let named =
            |name: &str| (!matches!(name, "" | "*")).then(|| Step::Name(name.as_bytes().into()));
        while !rest.is_empty() {
            let (step, after) = if let Some(after) = rest.strip_prefix('.') {
                let (name, after) = after.split_at(after.find(['.', '[']).unwrap_or(after.len()));
                (named(name)?, after)
            } else if let Some(after) = rest.strip_prefix("['") {
                let (name, after) = after.split_once('\'')?;
                (named(name)?, after.strip_prefix(']')?)
            } else {
                match rest.strip_prefix('[')?.split_once(']')? {
                    ("*", after) => (Step::Each, after),
                    (digits, after) => (Step::Index(digits.parse().ok()?), after),
                }
            };
            steps.push(step);
            rest = after;
        }
        Some(Self(steps))
    }

    /// Writes what the path selects into an empty buffer, if it selects anything in valid JSON.
    pub fn select(&self, document: &[u8], out: &mut Vec<u8>) -> Option<()> {
        let cursor = Cursor::new(document, 0, Syntax::WITHOUT_OPTIONS);
        Search { cursor, scratch: Vec::new(), out, is_exact: false }
            .next(&self.0, Style::Bare)
            .ok()?
            .then_some(())
    }

    /// In JSON_TABLE, only the last step to the rows may be `[*]`.
    pub fn fits_table(&self, is_cell: bool) -> bool {
        let single = &self.0[..self.0.len().saturating_sub(usize::from(!is_cell))];
        !single.iter().any(|step| matches!(step, Step::Each))
    }

    /// Visits the value at the path or, after `[*]`, each of its elements. A `bare` string has no
    /// quotes and a bare null is `None`. Gives `None` for invalid JSON, or `[*]` of no array.
    pub fn items(
        &self,
        document: &[u8],
        bare: bool,
        out: &mut Vec<u8>,
        mut visit: impl FnMut(Option<&[u8]>) -> Option<()>,
    ) -> Option<()> {
        let cursor = Cursor::new(document, 0, Syntax::WITHOUT_OPTIONS);
        let mut search = Search { cursor, scratch: Vec::new(), out, is_exact: true };
        search.items(&self.0, &mut |search| {
            let is_null = bare && search.cursor.peek().ok()? == b'n';
            search.out.clear();
            search.next(&[], if bare { Style::Bare } else { Style::Quoted }).ok()?;
            visit((!is_null).then_some(search.out))
        })?;
        search.cursor.peek().is_err().then_some(())
    }
}

impl Search<'_> {
    /// Follows `steps` into the next value, moves past it, and says whether they led anywhere.
    fn next(&mut self, steps: &[Step], style: Style) -> Scanned<bool> {
        let token = self.cursor.token()?;
        nest(self.cursor.depth, || self.follow(token, steps, style))
    }

    fn follow(&mut self, token: Token, steps: &[Step], style: Style) -> Scanned<bool> {
        let mut found = false;
        match (token, steps) {
            (Token::String(string), []) if style == Style::Bare => {
                self.out.extend_from_slice(string.content(&mut self.scratch));
                found = true;
            }
            (Token::Array, []) if style == Style::Flattened => found = self.each(steps, style)? > 0,
            (_, []) => {
                self.separate();
                self.copy(token)?;
                found = true;
            }
            (Token::Object, [Step::Name(wanted), rest @ ..]) => {
                while let Some(name) = self.cursor.next_name()? {
                    let is_wanted = !found && *name.content(&mut self.scratch) == **wanted;
                    if is_wanted && self.cursor.peek()? != b'n' {
                        found = self.next(rest, style)?;
                    } else {
                        self.cursor.skip()?;
                    }
                }
            }
            (Token::Array, [Step::Each, Step::Each, rest @ ..]) => {
                found = self.listed(rest, Style::Flattened)?.1 > 0;
            }
            (Token::Array, [Step::Each, rest @ ..]) if style == Style::Quoted => {
                found = self.listed(rest, style)?.1 > 0;
            }
            (Token::Array, [Step::Each, rest @ ..]) => {
                let before = self.out.len();
                let inner = if style == Style::Bare { Style::Quoted } else { style };
                let (bracket, matches) = self.listed(rest, inner)?;
                match matches {
                    0 => self.out.truncate(before),
                    1 => {
                        self.out.pop();
                        self.out.remove(bracket);
                    }
                    _ => {}
                }
                found = matches > 0;
            }
            (Token::Array, [Step::Index(wanted), rest @ ..]) => {
                let style = if let [Step::Each, ..] = rest { Style::Quoted } else { style };
                let mut index = 0;
                while self.cursor.next_element()? {
                    if index == *wanted {
                        found = self.next(rest, style)?;
                    } else {
                        self.cursor.skip()?;
                    }
                    index += 1;
                }
            }
            _ => self.cursor.finish(token)?,
        }
        Ok(found)
    }

    /// Moves past the next value, and has `take` read each part of it that `steps` lead to.
    fn items(
        &mut self,
        steps: &[Step],
        take: &mut dyn FnMut(&mut Self) -> Option<()>,
    ) -> Option<()> {
        let Some((step, rest)) = steps.split_first() else { return take(self) };
        let mut part = |search: &mut Self, is_wanted: bool| match is_wanted {
            true => recurse(|| search.items(rest, take)),
            false => search.cursor.skip().ok(),
        };
        match (self.cursor.token().ok()?, step) {
            (Token::Object, Step::Name(wanted)) => {
                let mut found = false;
                while let Some(name) = self.cursor.next_name().ok()? {
                    let is_wanted = !found && *name.content(&mut self.scratch) == **wanted;
                    found |= is_wanted;
                    part(self, is_wanted)?;
                }
            }
            (Token::Array, Step::Each | Step::Index(_)) => {
                let mut index = 0;
                while self.cursor.next_element().ok()? {
                    part(self, !matches!(step, Step::Index(wanted) if *wanted != index))?;
                    index += 1;
                }
            }
            (_, Step::Each) => return None,
            (token, _) => self.cursor.finish(token).ok()?,
        }
        Some(())
    }

    /// In how many elements of the open array `steps` lead somewhere.
    fn each(&mut self, steps: &[Step], style: Style) -> Scanned<usize> {
        let mut matches = 0;
        while self.cursor.next_element()? {
            matches += usize::from(self.next(steps, style)?);
        }
        Ok(matches)
    }

    /// As [`Self::each`], in brackets. Also gives the place of the opening one.
    fn listed(&mut self, steps: &[Step], style: Style) -> Scanned<(usize, usize)> {
        self.separate();
        let bracket = self.out.len();
        self.out.push(b'[');
        let matches = self.each(steps, style)?;
        self.out.push(b']');
        Ok((bracket, matches))
    }

    fn separate(&mut self) {
        if !matches!(self.out.last(), None | Some(b'[' | b'{' | b':')) {
            self.out.push(b',');
        }
    }

    /// Writes the value that begins with `token` in standard JSON without spaces.
    fn copy(&mut self, token: Token) -> Scanned<()> {
        match token {
            Token::Null => self.out.extend_from_slice(b"null"),
            Token::True | Token::False => {
                text::write_boolean(matches!(token, Token::True), self.out)
            }
            Token::Integer(b"-0") => self.out.push(b'0'),
            Token::Integer(digits) => self.out.extend_from_slice(digits),
            Token::Float(number) if self.is_exact => self.out.extend_from_slice(number),
            Token::Float(number) => match text::parse_double(number).unwrap_or(f64::NAN) {
                finite if finite.is_finite() => text::write_double(finite, self.out),
                other => write_string(
                    text::written(|out| text::write_double(other, out)).as_bytes(),
                    self.out,
                ),
            },
            Token::String(string) => write_string(string.content(&mut self.scratch), self.out),
            Token::Array => {
                self.out.push(b'[');
                self.each(&[], Style::Quoted)?;
                self.out.push(b']');
            }
            Token::Object => {
                self.out.push(b'{');
                while let Some(name) = self.cursor.next_name()? {
                    self.separate();
                    write_string(name.content(&mut self.scratch), self.out);
                    self.out.push(b':');
                    self.next(&[], Style::Quoted)?;
                }
                self.out.push(b'}');
            }
        }
        Ok(())
    }
}

/// The number of elements, if the document is a valid array.
pub fn array_length(document: &[u8]) -> Option<i32> {
    let (mut cursor, mut length) = (Cursor::new(document, 0, Syntax::WITHOUT_OPTIONS), 0);
    let Ok(Token::Array) = cursor.token() else { return None };
    while cursor.next_element().ok()? {
        cursor.skip().ok()?;
        length += 1;
    }
    Some(length)
}

/// Visits the names at the top of a document, and gives `None` unless it is a valid object.
pub fn object_names(document: &[u8], mut visit: impl FnMut(&[u8]) -> Option<()>) -> Option<()> {
    let (mut cursor, mut scratch) = (Cursor::new(document, 0, Syntax::WITHOUT_OPTIONS), Vec::new());
    let Ok(Token::Object) = cursor.token() else { return None };
    while let Some(name) = cursor.next_name().ok()? {
        visit(name.content(&mut scratch))?;
        cursor.skip().ok()?;
    }
    Some(())
}

/// Visits the name and the text of each member of a document that is `wanted` and not null. Gives
/// `None` unless the document is a valid object.
pub fn object_members(
    document: &[u8],
    wanted: impl Fn(&[u8]) -> bool,
    mut visit: impl FnMut(&[u8], &[u8]),
) -> Option<()> {
    let (cursor, mut unescaped) = (Cursor::new(document, 0, Syntax::WITHOUT_OPTIONS), Vec::new());
    let mut search = Search { cursor, scratch: Vec::new(), out: &mut Vec::new(), is_exact: false };
    let Ok(Token::Object) = search.cursor.token() else { return None };
    while let Some(name) = search.cursor.next_name().ok()? {
        let name = name.content(&mut unescaped);
        if wanted(name) && search.cursor.peek().ok()? != b'n' {
            search.out.clear();
            search.next(&[], Style::Bare).ok()?;
            visit(name, search.out);
        } else {
            search.cursor.skip().ok()?;
        }
    }
    Some(())
}
