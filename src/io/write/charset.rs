//! The option `encoding` of a writer: from UTF-8 to another character set.

use encoding_rs::{EncoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};
use firesteel_codecs::options::OptionReader;
use firesteel_types::Result;

use crate::text::encoding_named;

/// As in Java, a character that the set lacks is written as `?`.
#[derive(Clone, Copy)]
pub(super) enum Charset {
    /// The first characters of Unicode, up to this one.
    UpTo(u8),
    Utf16 {
        big_endian: bool,
        marked: bool,
    },
    Other(&'static Encoding),
}

impl Charset {
    /// `None` for UTF-8.
    pub fn of(options: OptionReader) -> Result<Option<Self>> {
        let Some(label) = options.text("encoding").or(options.text("charset")) else {
            return Ok(None);
        };
        Ok(Some(match (&*label.to_lowercase(), encoding_named(label)?) {
            ("us-ascii" | "ascii", _) => Self::UpTo(0x7F),
            ("iso-8859-1" | "latin1", _) => Self::UpTo(0xFF),
            ("utf-16", _) => Self::Utf16 { big_endian: true, marked: true },
            (_, set) if set == UTF_16BE || set == UTF_16LE => {
                Self::Utf16 { big_endian: set == UTF_16BE, marked: false }
            }
            (_, set) if set == UTF_8 => return Ok(None),
            (_, set) => Self::Other(set),
        }))
    }

    /// What a file begins with.
    pub fn mark(self) -> &'static [u8] {
        if let Self::Utf16 { marked: true, .. } = self { &[0xFE, 0xFF] } else { &[] }
    }

    pub fn encode(self, text: &[u8]) -> Vec<u8> {
        let text = String::from_utf8_lossy(text);
        match self {
            Self::UpTo(last) => {
                let byte = |character| u8::try_from(character).ok().filter(|&byte| byte <= last);
                text.chars().map(|character| byte(character).unwrap_or(b'?')).collect()
            }
            Self::Utf16 { big_endian, .. } => {
                let bytes = if big_endian { u16::to_be_bytes } else { u16::to_le_bytes };
                text.encode_utf16().flat_map(bytes).collect()
            }
            Self::Other(set) => {
                let (mut encoder, mut rest, mut out) = (set.new_encoder(), &*text, Vec::new());
                let mut buffer = [0; 4096];
                loop {
                    let (result, read, written) =
                        encoder.encode_from_utf8_without_replacement(rest, &mut buffer, true);
                    rest = &rest[read..];
                    out.extend_from_slice(&buffer[..written]);
                    match result {
                        EncoderResult::InputEmpty => return out,
                        EncoderResult::OutputFull => {}
                        EncoderResult::Unmappable(_) => out.push(b'?'),
                    }
                }
            }
        }
    }
}
