//! XML files: rows inside one root element.

use firesteel_codecs::options::OptionReader;
use firesteel_codecs::variant::{check_record_column, record_column};
use firesteel_codecs::xml::{Writer, required_row_tag};
use firesteel_types::{DataType, Fields, Result};
use firesteel_vector::Batch;

use super::charset::Charset;
use super::encoder::{Encoder, FileEncoding, Output};
use crate::compression::{Codec, Compressor};
use crate::conditions::unwritable;

pub(super) struct XmlEncoding {
    writer: Writer,
    charset: Option<Charset>,
    codec: Codec,
}

impl XmlEncoding {
    pub fn new(columns: Fields, options: OptionReader, time_zone: &str) -> Result<Self> {
        required_row_tag(options)?;
        check_record_column(&columns, options)?;
        let is_variant = record_column(options).is_some() && columns.len() == 1;
        let row_type = if is_variant { DataType::Variant } else { DataType::Struct(columns) };
        Ok(Self {
            writer: Writer::new(row_type, options, time_zone)?,
            charset: Charset::of(options)?,
            codec: Codec::named(
                options.text("compression").or(options.text("codec")).unwrap_or("none"),
            )?,
        })
    }
}

impl FileEncoding for XmlEncoding {
    fn extension(&self) -> String {
        format!(".xml{}", self.codec.extension())
    }

    fn create(&self, output: Output) -> Result<Box<dyn Encoder + '_>> {
        let path = output.path.clone();
        let output = self.codec.compressor(output).map_err(|cause| unwritable(&path, cause))?;
        Ok(Box::new(XmlEncoder { encoding: self, output, text: Vec::new(), has_rows: false }))
    }
}

struct XmlEncoder<'a> {
    encoding: &'a XmlEncoding,
    output: Compressor<Output>,
    text: Vec<u8>,
    /// As in Spark, a file without rows is empty.
    has_rows: bool,
}

impl XmlEncoder<'_> {
    fn pass_on(&mut self) -> Result<()> {
        if let Some(charset) = self.encoding.charset {
            self.text = charset.encode(with_references(&self.text, charset).as_bytes());
        }
        let written = self.output.write_all(&self.text);
        self.text.clear();
        written.map_err(|cause| unwritable(&self.output.output().path, cause))
    }
}

impl Encoder for XmlEncoder<'_> {
    fn write(&mut self, batch: &Batch) -> Result<()> {
        if !std::mem::replace(&mut self.has_rows, true) {
            let marked = self.output.write_all(self.encoding.charset.map_or(&[], Charset::mark));
            marked.map_err(|cause| unwritable(&self.output.output().path, cause))?;
            self.text.extend(self.encoding.writer.header.bytes());
        }
        self.encoding.writer.write(batch, &mut self.text).and_then(|()| self.pass_on())
    }

    fn held_bytes(&self) -> usize {
        self.output.output().held_bytes() + self.text.capacity()
    }

    fn close(mut self: Box<Self>) -> Result<()> {
        if self.has_rows {
            self.text.extend(self.encoding.writer.footer.bytes());
            self.pass_on()?;
        }
        let path = self.output.output().path.clone();
        self.output.finish().map_err(|cause| unwritable(&path, cause))
    }
}

/// `text` with a reference such as `&#x3a9;` for each character that `charset` lacks.
fn with_references(text: &[u8], charset: Charset) -> String {
    let mut out = String::with_capacity(text.len());
    for character in String::from_utf8_lossy(text).chars() {
        if character.is_ascii()
            || charset.encode(character.encode_utf8(&mut [0; 4]).as_bytes()) != b"?"
        {
            out.push(character);
        } else {
            out.push_str(&format!("&#x{:x};", u32::from(character)));
        }
    }
    out
}
