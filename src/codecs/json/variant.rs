//! JSON text as variants.

use firesteel_types::{DecimalType, Error, Result};

use super::cursor::{Cursor, Fault, Scanned, Syntax, Token};
use crate::options::malformed_record;
use crate::text::digits::ShortNumber;
use crate::text::{self, DecimalText};
use crate::variant::{Encoder, Node};

/// Writes the first value of `text`, which must keep to the JSON standard.
pub fn parse_variant(text: &[u8], out: &mut Encoder) -> Result<()> {
    let mut cursor = Cursor::new(text, 0, Syntax::STANDARD);
    let read = cursor.token().and_then(|token| {
        cursor.variant(token, &mut Vec::new(), out)?;
        let ends = match (token, text.get(cursor.at)) {
            (Token::Integer(_) | Token::Float(_), Some(next)) => next.is_ascii_whitespace(),
            (Token::Null | Token::True | Token::False, Some(next)) => {
                !next.is_ascii_alphanumeric() && *next != b'_'
            }
            _ => true,
        };
        if ends { Ok(()) } else { Err(Fault::Invalid) }
    });
    read.map_err(|_| malformed_record(text))
}

/// The decimal with exactly these digits, if there is one.
pub(crate) fn exact_decimal(text: &[u8]) -> Option<Node<'static>> {
    let most = DecimalType::MAX_PRECISION;
    if let Some(short) = ShortNumber::whole_of(text) {
        let scale = short.scale as u8;
        return Some(Node::Decimal(short.decimal(DecimalType::new(most, scale))?.into(), scale));
    }
    let number = DecimalText::parse(text)?;
    let scale = u8::try_from(number.scale().max(0)).ok().filter(|scale| *scale <= most)?;
    Some(Node::Decimal(number.unscaled(DecimalType::new(most, scale))?, scale))
}

impl Cursor<'_> {
    /// Writes the value that began with `token`. An object that repeats a name is invalid.
    #[inline(always)]
    pub(super) fn variant(
        &mut self,
        token: Token,
        scratch: &mut Vec<u8>,
        out: &mut Encoder,
    ) -> Scanned<()> {
        let written = match token {
            Token::Null => out.push(Node::Null),
            Token::True | Token::False => out.push(Node::Boolean(matches!(token, Token::True))),
            Token::String(string) => out.push(Node::String(string.content(scratch))),
            Token::Integer(digits) if let Some(value) = text::parse_integer(digits) => {
                out.push(Node::Integer(value))
            }
            Token::Integer(number) | Token::Float(number) => {
                let has_exponent = number.iter().any(|byte| matches!(byte, b'e' | b'E'));
                let exact = if has_exponent { None } else { exact_decimal(number) };
                let node = exact.or_else(|| text::parse_double(number).map(Node::Double));
                out.push(node.ok_or(Fault::Invalid)?)
            }
            Token::Object => return self.variant_container(true, scratch, out),
            Token::Array => return self.variant_container(false, scratch, out),
        };
        written.map_err(|_| Fault::Invalid)
    }

    fn variant_container(
        &mut self,
        is_object: bool,
        scratch: &mut Vec<u8>,
        out: &mut Encoder,
    ) -> Scanned<()> {
        let mut fault = Fault::Invalid;
        let mut members = |out: &mut Encoder| loop {
            if is_object {
                let Some(name) = self.next_name()? else { return Ok(()) };
                out.member(Some(name.content(scratch)));
            } else if self.next_element()? {
                out.member(None);
            } else {
                return Ok(());
            }
            let token = self.token()?;
            self.variant(token, scratch, out)?;
        };
        let written = out.container(is_object, |out| {
            members(out).map_err(|met| {
                fault = met;
                Error::internal("The JSON is malformed.")
            })
        });
        written.map_err(|_| fault)
    }
}
