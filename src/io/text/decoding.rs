//! From a file's bytes to UTF-8: the encoding, and the byte-order mark.

use std::path::Path;

use encoding_rs::{Decoder, Encoding, UTF_8};
use firesteel_codecs::options::OptionReader;
use firesteel_types::{Condition, Error, ErrorClass, Result, Settings};

use crate::conditions::unreadable;

const UNKNOWN_CHARSET: Condition =
    Condition::new(ErrorClass::IllegalArgument, "INVALID_PARAMETER_VALUE.CHARSET", "22023");

#[derive(Clone, Copy)]
pub(crate) struct Decoding {
    pub(super) encoding: &'static Encoding,
    /// Whether bytes that are not of the encoding become U+FFFD, as in Spark, and not an error.
    replaces: bool,
    /// Whether a byte-order mark may say that the file is not UTF-8.
    follows_mark: bool,
}

impl Decoding {
    pub fn new(options: OptionReader, settings: &Settings) -> Result<Self> {
        match options.text("encoding").or(options.text("charset")) {
            Some(label) => {
                Ok(Self { encoding: encoding_named(label)?, replaces: true, follows_mark: true })
            }
            None => Ok(Self::by_default(settings.read_like_spark)),
        }
    }

    pub fn by_default(read_like_spark: bool) -> Self {
        Self { encoding: UTF_8, replaces: read_like_spark, follows_mark: !read_like_spark }
    }

    pub fn replacing(self) -> Self {
        Self { replaces: true, ..self }
    }

    /// The decoding of a file that begins with `head`, and the length of its byte-order mark.
    pub(super) fn of_file(self, head: &[u8]) -> (Self, usize) {
        let marked = Encoding::for_bom(head).filter(|(it, _)| self.follows_mark || *it == UTF_8);
        let (encoding, length) = marked.unwrap_or((self.encoding, 0));
        (Self { encoding, ..self }, length)
    }

    pub(super) fn decoder(self) -> TextDecoder {
        let decoder = self.encoding.new_decoder_without_bom_handling();
        TextDecoder { decoder, replaces: self.replaces }
    }
}

pub(crate) fn encoding_named(label: &str) -> Result<&'static Encoding> {
    let is_utf_32 = label.to_lowercase().starts_with("utf-32");
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| match is_utf_32 {
        true => Error::not_implemented(format!("The encoding {label}")),
        false => UNKNOWN_CHARSET
            .error(format!("`encoding` is {label}, and must be a name such as UTF-8 or cp1252."))
            .with("charset", label),
    })
}

pub(super) struct TextDecoder {
    decoder: Decoder,
    replaces: bool,
}

impl TextDecoder {
    /// Appends the next bytes of a file to `text`.
    pub fn decode(
        &mut self,
        path: &Path,
        bytes: &[u8],
        last: bool,
        text: &mut Vec<u8>,
    ) -> Result<()> {
        let room = self.decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default();
        let mut decoded = String::with_capacity(room);
        let (_, _, replaced) = self.decoder.decode_to_string(bytes, &mut decoded, last);
        if replaced && !self.replaces {
            let line = decoded.lines().find(|line| line.contains('\u{FFFD}')).unwrap_or_default();
            let cause = format!(
                "The text is not {} in the line '{}'. Set the option `encoding` to the one that \
                 the file was saved in, such as \"windows-1252\".",
                self.decoder.encoding().name(),
                line.chars().take(200).collect::<String>().escape_debug(),
            );
            return Err(unreadable(path, cause));
        }
        match text.is_empty() {
            true => *text = decoded.into_bytes(),
            false => text.extend_from_slice(decoded.as_bytes()),
        }
        Ok(())
    }
}
