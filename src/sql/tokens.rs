//! Cuts SQL text into Spark's tokens, by regrouping those of sqlparser's tokenizer.

use std::any::TypeId;
use std::ops::Range;

use sqlparser::dialect::{BigQueryDialect, Dialect};
use sqlparser::tokenizer::{self, Location, TokenWithSpan, Tokenizer, Whitespace};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A keyword or an unquoted name.
    Word,
    QuotedName,
    /// With its suffix, without its sign.
    Number,
    /// With its quotes, and the `r` of a raw string.
    String,
    Symbol,
    /// A whole `/*+ ... */`.
    Hint,
    /// All that follows a quote or a comment that is never closed.
    Unclosed,
    End,
}

/// A stretch of the text, in bytes.
#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub start: usize,
    pub end: usize,
}

/// Other symbols are single characters. That includes `>`, since two of them may close two types.
const LONG_SYMBOLS: [&str; 12] =
    ["<=>", "<=", ">=", "<>", "!=", "==", "<<", "||", "|>", "::", "->", "=>"];

/// The lexical rules that a dialect can state.
#[derive(Debug)]
struct Lexicon;

impl Dialect for Lexicon {
    // The tokenizer has no switch for raw strings: it reads them for this dialect.
    fn dialect(&self) -> TypeId {
        TypeId::of::<BigQueryDialect>()
    }

    fn is_identifier_start(&self, letter: char) -> bool {
        letter.is_alphabetic() || letter == '_'
    }

    fn is_identifier_part(&self, letter: char) -> bool {
        letter.is_alphanumeric() || letter == '_'
    }

    fn is_delimited_identifier_start(&self, letter: char) -> bool {
        letter == '`'
    }

    fn supports_national_string_literal(&self) -> bool {
        false
    }

    fn supports_string_literal_backslash_escape(&self) -> bool {
        true
    }

    fn supports_nested_comments(&self) -> bool {
        true
    }

    fn supports_pipe_operator(&self) -> bool {
        true
    }
}

/// The tokens of `text[range]`, without spaces and comments. The last one is [`Kind::End`].
pub fn tokenize(text: &str, range: Range<usize>) -> Vec<Token> {
    let mut tokens = Tokens { text, list: Vec::new(), comment_end: 0 };
    let mut reached = Position { location: Location::new(1, 1), offset: range.start };
    let outcome = Tokenizer::new(&Lexicon, &text[range.clone()])
        .with_unescape(false)
        .tokenize_with_location_into_buf_with_mapper(&mut Vec::new(), |found| {
            let start = reached.offset;
            reached.advance(text, found.span.end);
            tokens.add(&found.token, start, reached.offset);
            // The tokenizer takes `._1` only after a word, and Spark after `)` and `]` too.
            let word = tokenizer::Token::make_word("", None);
            TokenWithSpan::new(word, found.span)
        });
    if outcome.is_err() {
        tokens.push(Kind::Unclosed, reached.offset, range.end);
    }
    tokens.push(Kind::End, range.end, range.end);
    tokens.list
}

/// One place, both as the tokenizer counts it and in bytes.
struct Position {
    location: Location,
    offset: usize,
}

impl Position {
    fn advance(&mut self, text: &str, target: Location) {
        for letter in text[self.offset..].chars() {
            if self.location >= target {
                break;
            }
            self.offset += letter.len_utf8();
            self.location = match letter {
                '\n' => Location::new(self.location.line + 1, 1),
                _ => Location::new(self.location.line, self.location.column + 1),
            };
        }
    }
}

struct Tokens<'a> {
    text: &'a str,
    list: Vec<Token>,
    comment_end: usize,
}

impl Tokens<'_> {
    fn push(&mut self, kind: Kind, start: usize, end: usize) {
        self.list.push(Token { kind, start, end });
    }

    fn add(&mut self, token: &tokenizer::Token, start: usize, end: usize) {
        use tokenizer::Token::{self as Found, Whitespace as Space};
        let source = &self.text[start..end];
        match token {
            _ if start < self.comment_end => {}
            Space(Whitespace::MultiLineComment(_)) if source.starts_with("/*+") => {
                self.push(Kind::Hint, start, end);
            }
            Space(Whitespace::SingleLineComment { .. }) => {
                // A backslash at the end of its line makes the next line a comment too.
                let rest = &self.text[start..];
                let mut breaks = rest.match_indices('\n').map(|(at, _)| at);
                let length = breaks.find(|at| !rest[..*at].ends_with('\\'));
                self.comment_end = start + length.unwrap_or(rest.len());
            }
            Space(_) => {}
            Found::Word(word) if word.quote_style.is_some() => {
                self.push(Kind::QuotedName, start, end);
            }
            Found::Number(..) if is_number(source) => self.push(Kind::Number, start, end),
            Found::Word(_) | Found::Number(..) => self.add_word(start, end),
            Found::HexStringLiteral(_) if source.starts_with('0') => self.add_word(start, end),
            _ if source.ends_with(['\'', '"']) && source.starts_with(['x', 'X', 'b', 'B']) => {
                self.add_word(start, start + 1);
                self.push(Kind::String, start + 1, end);
            }
            _ if source.ends_with(['\'', '"']) => self.push(Kind::String, start, end),
            _ if LONG_SYMBOLS.contains(&source) => self.push(Kind::Symbol, start, end),
            _ => {
                for (offset, letter) in source.char_indices() {
                    self.push(Kind::Symbol, start + offset, start + offset + letter.len_utf8());
                }
            }
        }
    }

    /// Joins a word to the digits before it: `1BD` is a number, and `t.1st` ends in a name.
    fn add_word(&mut self, mut start: usize, end: usize) {
        let touches =
            |last: &mut Token| last.end == start && matches!(last.kind, Kind::Number | Kind::Word);
        if !self.text[start..].starts_with('.') {
            start = self.list.pop_if(touches).map_or(start, |last| last.start);
        }
        let source = &self.text[start..end];
        if is_number(source) {
            return self.push(Kind::Number, start, end);
        }
        if let Some(dot) = source.find('.') {
            if dot > 0 {
                self.push(Kind::Number, start, start + dot);
            }
            self.push(Kind::Symbol, start + dot, start + dot + 1);
            start += dot + 1;
        }
        self.push(Kind::Word, start, end);
    }
}

/// A number's digits, and the letters that name its type.
pub fn split_suffix(number: &str) -> (&str, &str) {
    number.split_at(number.trim_end_matches(|letter: char| letter.is_ascii_alphabetic()).len())
}

fn is_number(source: &str) -> bool {
    let (digits, suffix) = split_suffix(source);
    let among = |suffixes: &[&str]| suffixes.iter().any(|known| known.eq_ignore_ascii_case(suffix));
    if digits.bytes().all(|byte| byte.is_ascii_digit()) {
        !digits.is_empty() && among(&["", "Y", "S", "L", "F", "D", "BD"])
    } else {
        digits.parse::<f64>().is_ok() && among(&["", "F", "D", "BD"])
    }
}

/// The tokens of `text`, so that spaces, comments and the case of words make no difference.
pub fn normalized(text: &str) -> Vec<String> {
    let spell = |token: Token| match token.kind {
        Kind::Word => text[token.start..token.end].to_ascii_uppercase(),
        _ => text[token.start..token.end].to_owned(),
    };
    tokenize(text, 0..text.len()).into_iter().map(spell).collect()
}
