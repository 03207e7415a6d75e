//! Steps through JSON text a token at a time, without copying it.

use firesteel_types::{Result, recurse};

use super::names::KnownName;
use crate::options::OptionReader;
use crate::text::digits::{ONES, ShortNumber, leading_digits, word_at};

/// How deep values may nest, as in Spark.
const MOST_DEPTH: usize = 1000;

/// The liberties that the text may take.
#[derive(Clone, Copy, Debug)]
pub struct Syntax {
    single_quotes: bool,
    comments: bool,
    bare_names: bool,
    leading_zeros: bool,
    pub(super) non_numeric_numbers: bool,
    any_escape: bool,
    control_characters: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u64)]
pub(super) enum Fault {
    Invalid,
    /// The text ends inside a value.
    Truncated,
}

pub(super) type Scanned<T> = Result<T, Fault>;

/// A whole scalar, or the opening of an object or an array.
///
/// It and [`Fault`] hold only whole words. Single bytes that overlap a pointer would have it copied
/// in pieces, which stalls the processor.
#[derive(Clone, Copy)]
pub(super) enum Token<'a> {
    Null,
    True,
    False,
    Integer(&'a [u8]),
    Float(&'a [u8]),
    String(Escaped<'a>),
    Object,
    Array,
}

/// What stands between a string's quotes.
#[derive(Clone, Copy)]
pub(super) struct Escaped<'a> {
    raw: &'a [u8],
    escapes: usize,
}

#[derive(Clone)]
pub(super) struct Cursor<'a> {
    pub text: &'a [u8],
    pub at: usize,
    syntax: Syntax,
    pub depth: usize,
    /// Whether the last token opened an object or an array, so that no comma is due.
    just_opened: bool,
}

impl Syntax {
    /// What the functions that take no options accept.
    pub(super) const WITHOUT_OPTIONS: Self = Self {
        single_quotes: true,
        comments: false,
        bare_names: false,
        leading_zeros: false,
        non_numeric_numbers: false,
        any_escape: false,
        control_characters: true,
    };

    pub(super) const STANDARD: Self =
        Self { single_quotes: false, control_characters: false, ..Self::WITHOUT_OPTIONS };

    pub fn new(options: OptionReader) -> Result<Self> {
        let allows = |name, default| options.flag(name).map(|flag| flag.unwrap_or(default));
        Ok(Self {
            single_quotes: allows("allowSingleQuotes", true)?,
            comments: allows("allowComments", false)?,
            bare_names: allows("allowUnquotedFieldNames", false)?,
            // PySpark's keyword lacks the option's last letter.
            leading_zeros: allows("allowNumericLeadingZeros", false)?
                || allows("allowNumericLeadingZero", false)?,
            non_numeric_numbers: allows("allowNonNumericNumbers", true)?,
            any_escape: allows("allowBackslashEscapingAnyCharacter", false)?,
            control_characters: allows("allowUnquotedControlChars", false)?,
        })
    }
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a [u8], at: usize, syntax: Syntax) -> Self {
        Self { text, at, syntax, depth: 0, just_opened: false }
    }

    /// The next byte that is not white space or a comment.
    #[inline(always)]
    pub fn peek(&mut self) -> Scanned<u8> {
        loop {
            match *self.text.get(self.at).ok_or(Fault::Truncated)? {
                b' ' | b'\n' | b'\r' | b'\t' => self.at += 1,
                b'/' if self.syntax.comments => self.skip_comment()?,
                byte => return Ok(byte),
            }
        }
    }

    #[cold]
    fn skip_comment(&mut self) -> Scanned<()> {
        self.at += match &self.text[self.at..] {
            [_, b'/', rest @ ..] => 2 + memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()),
            [_, b'*', rest @ ..] => {
                4 + memchr::memmem::find(rest, b"*/").ok_or(Fault::Truncated)?
            }
            [_] => return Err(Fault::Truncated),
            _ => return Err(Fault::Invalid),
        };
        Ok(())
    }

    #[inline(always)]
    pub fn token(&mut self) -> Scanned<Token<'a>> {
        match self.peek()? {
            b'"' => self.string(b'"').map(Token::String),
            b'0'..=b'9' | b'-' => self.number(),
            b'{' => self.open(Token::Object),
            b'[' => self.open(Token::Array),
            b'n' => self.word(b"null", Token::Null),
            b't' => self.word(b"true", Token::True),
            b'f' => self.word(b"false", Token::False),
            b'\'' if self.syntax.single_quotes => self.string(b'\'').map(Token::String),
            _ => self.non_numeric_number(),
        }
    }

    #[inline]
    fn open(&mut self, token: Token<'a>) -> Scanned<Token<'a>> {
        (self.at, self.depth, self.just_opened) = (self.at + 1, self.depth + 1, true);
        if self.depth > MOST_DEPTH { Err(Fault::Invalid) } else { Ok(token) }
    }

    /// Moves past a comma to the next member of an open container, or past `closer`.
    #[inline(always)]
    fn has_more(&mut self, closer: u8) -> Scanned<bool> {
        let (byte, is_first) = (self.peek()?, std::mem::take(&mut self.just_opened));
        if byte == closer {
            (self.at, self.depth) = (self.at + 1, self.depth - 1);
            return Ok(false);
        }
        self.at += usize::from(!is_first);
        if is_first || byte == b',' { Ok(true) } else { Err(Fault::Invalid) }
    }

    /// Whether the open array has another element, which is then the next token.
    #[inline]
    pub fn next_element(&mut self) -> Scanned<bool> {
        self.has_more(b']')
    }

    /// The next name of the open object, whose value is then the next token.
    #[inline(always)]
    pub fn next_name(&mut self) -> Scanned<Option<Escaped<'a>>> {
        if self.next_member()? { self.name().map(Some) } else { Ok(None) }
    }

    /// Whether the open object has another member, whose name is then next.
    #[inline(always)]
    pub fn next_member(&mut self) -> Scanned<bool> {
        self.has_more(b'}')
    }

    /// Moves past the next name and its colon, if they are spelled just as expected.
    #[inline(always)]
    pub fn eat_name(&mut self, expected: &KnownName) -> bool {
        self.peek().is_ok()
            && expected.end_in(self.text, self.at).map(|end| self.at = end).is_some()
    }

    /// What `convert` makes of the next value, if that is a short number. Only then is it passed.
    #[inline(always)]
    pub fn short_number<T>(&mut self, convert: impl FnOnce(ShortNumber) -> Option<T>) -> Option<T> {
        let number = ShortNumber::at(self.text, self.at)?;
        let first = self.at + usize::from(self.text[self.at] == b'-');
        let has_leading_zero = (self.text[first] == b'0') & (number.whole_digits > 1);
        if has_leading_zero || matches!(self.text.get(number.end), Some(b'e' | b'E')) {
            return None;
        }
        let value = convert(number)?;
        self.at = number.end;
        Some(value)
    }

    #[inline(always)]
    pub fn name(&mut self) -> Scanned<Escaped<'a>> {
        let name = match self.peek()? {
            b'"' => self.string(b'"')?,
            b'\'' if self.syntax.single_quotes => self.string(b'\'')?,
            _ => self.bare_name()?,
        };
        if self.peek()? != b':' {
            return Err(Fault::Invalid);
        }
        self.at += 1;
        Ok(name)
    }

    #[cold]
    fn bare_name(&mut self) -> Scanned<Escaped<'a>> {
        let rest = &self.text[self.at..];
        let is_part = |byte: &&u8| {
            byte.is_ascii_alphanumeric() || !byte.is_ascii() || b"_$@#*+-".contains(byte)
        };
        let raw = &rest[..rest.iter().take_while(is_part).count()];
        self.at += raw.len();
        let is_valid = self.syntax.bare_names && !raw.is_empty();
        if is_valid { Ok(Escaped { raw, escapes: 0 }) } else { Err(Fault::Invalid) }
    }

    /// Moves past the next value.
    #[inline(always)]
    pub fn skip(&mut self) -> Scanned<()> {
        let token = self.token()?;
        self.finish(token)
    }

    /// Moves past the rest of the value that began with `token`.
    #[inline(always)]
    pub fn finish(&mut self, token: Token) -> Scanned<()> {
        match token {
            Token::Object | Token::Array => self.skip_members(matches!(token, Token::Object)),
            _ => Ok(()),
        }
    }

    fn skip_members(&mut self, is_object: bool) -> Scanned<()> {
        nest(self.depth, || {
            while if is_object { self.next_name()?.is_some() } else { self.next_element()? } {
                self.skip()?;
            }
            Ok(())
        })
    }

    #[inline(always)]
    fn word(&mut self, word: &[u8], token: Token<'a>) -> Scanned<Token<'a>> {
        let rest = &self.text[self.at..];
        if !rest.starts_with(word) {
            return Err(if word.starts_with(rest) { Fault::Truncated } else { Fault::Invalid });
        }
        self.at += word.len();
        Ok(token)
    }

    #[cold]
    fn non_numeric_number(&mut self) -> Scanned<Token<'a>> {
        let rest = &self.text[self.at..];
        let mut words = NON_NUMERIC_NUMBERS.iter().filter(|_| self.syntax.non_numeric_numbers);
        let word = words.find(|word| rest.starts_with(word) || word.starts_with(rest));
        let word = *word.ok_or(Fault::Invalid)?;
        self.word(word, Token::Float(word))
    }

    #[inline(always)]
    fn number(&mut self) -> Scanned<Token<'a>> {
        let start = self.at;
        let first = start + usize::from(self.text[start] == b'-');
        if self.text.get(first) == Some(&b'I') {
            return self.non_numeric_number();
        }
        self.digits(first)?;
        if (self.text[first] == b'0') & (self.at > first + 1) && !self.syntax.leading_zeros {
            return Err(Fault::Invalid);
        }
        let whole_end = self.at;
        if self.text.get(self.at) == Some(&b'.') {
            self.digits(self.at + 1)?;
        }
        if let Some(b'e' | b'E') = self.text.get(self.at) {
            let is_signed = matches!(self.text.get(self.at + 1), Some(b'+' | b'-'));
            self.digits(self.at + 1 + usize::from(is_signed))?;
        }
        let number = &self.text[start..self.at];
        Ok(if self.at == whole_end { Token::Integer(number) } else { Token::Float(number) })
    }

    /// Moves past one or more digits that begin at `from`.
    #[inline(always)]
    fn digits(&mut self, from: usize) -> Scanned<()> {
        self.at = from;
        loop {
            let count = leading_digits(word_at(self.text, self.at));
            self.at += count;
            if count < 8 {
                break;
            }
        }
        match self.at > from {
            true => Ok(()),
            false if from == self.text.len() => Err(Fault::Truncated),
            false => Err(Fault::Invalid),
        }
    }

    #[inline(always)]
    pub fn string(&mut self, quote: u8) -> Scanned<Escaped<'a>> {
        let (start, mut escapes) = (self.at + 1, 0);
        let mut at = start;
        loop {
            at = skip_ordinary(self.text, at, quote);
            at += match self.text[at..] {
                [byte, ..] if byte == quote => break,
                [] => return Err(Fault::Truncated),
                [b'\\', ..] => {
                    escapes += 1;
                    self.escape_length(&self.text[at + 1..])?
                }
                [..b' ', ..] if !self.syntax.control_characters => return Err(Fault::Invalid),
                _ => 1,
            };
        }
        self.at = at + 1;
        Ok(Escaped { raw: &self.text[start..at], escapes })
    }

    fn escape_length(&self, after: &[u8]) -> Scanned<usize> {
        match after {
            [b'u', rest @ ..] if rest.len() >= 4 => {
                code_unit(rest).map(|_| 6).ok_or(Fault::Invalid)
            }
            [] | [b'u', ..] => Err(Fault::Truncated),
            [b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => Ok(2),
            [b'\'', ..] if self.syntax.single_quotes => Ok(2),
            _ if self.syntax.any_escape => Ok(2),
            _ => Err(Fault::Invalid),
        }
    }
}

/// Runs a level of recursion. The first few, which are all that most documents have, surely fit
/// the stack.
#[inline(always)]
pub(super) fn nest<R>(depth: usize, level: impl FnOnce() -> R) -> R {
    if depth < 4 { level() } else { recurse(level) }
}

pub(super) const NON_NUMERIC_NUMBERS: [&[u8]; 6] =
    [b"NaN", b"Infinity", b"+Infinity", b"-Infinity", b"+INF", b"-INF"];

/// Moves on, eight bytes at a time, to a quote, a backslash, a control character or the end.
#[inline(always)]
fn skip_ordinary(text: &[u8], mut at: usize, quote: u8) -> usize {
    let below = |word: u64, limit: u64| word.wrapping_sub(ONES * limit) & !word & (ONES << 7);
    loop {
        let word = word_at(text, at);
        let equal = |byte: u8| below(word ^ (ONES * u64::from(byte)), 1);
        let found = equal(quote) | equal(b'\\') | below(word, 0x20);
        if found != 0 {
            return at + found.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
}

fn code_unit(text: &[u8]) -> Option<u16> {
    let digit = |unit: u16, &byte: &u8| Some(unit << 4 | char::from(byte).to_digit(16)? as u16);
    text.get(..4)?.iter().try_fold(0, digit)
}

impl<'a> Escaped<'a> {
    #[inline(always)]
    pub fn content<'b>(self, scratch: &'b mut Vec<u8>) -> &'b [u8]
    where
        'a: 'b,
    {
        if self.escapes > 0 { self.unescape(scratch) } else { self.raw }
    }

    fn unescape(self, out: &mut Vec<u8>) -> &[u8] {
        out.clear();
        let mut rest = self.raw;
        while let Some(offset) = memchr::memchr(b'\\', rest) {
            out.extend_from_slice(&rest[..offset]);
            rest = &rest[offset..];
            if rest[1] == b'u' {
                let units = std::iter::from_fn(|| {
                    let unit = code_unit(rest.strip_prefix(b"\\u")?)?;
                    rest = &rest[6..];
                    Some(unit)
                });
                // Java encodes half of a surrogate pair as a question mark.
                for character in char::decode_utf16(units).map(|unit| unit.unwrap_or('?')) {
                    out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
                }
                continue;
            }
            out.push(match rest[1] {
                b'b' => 0x08,
                b'f' => 0x0c,
                b'n' => b'\n',
                b'r' => b'\r',
                b't' => b'\t',
                other => other,
            });
            rest = &rest[2..];
        }
        out.extend_from_slice(rest);
        out
    }
}
