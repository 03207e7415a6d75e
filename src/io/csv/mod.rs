//! Reading CSV files.

mod reader;
mod schema;

use std::path::Path;

use firesteel_codecs::csv::{Conversion, Layout, LayoutRules};
use firesteel_codecs::options::OptionReader;
use firesteel_types::{Result, Settings};
pub(crate) use reader::{check, morsels};
pub(crate) use schema::infer_schema;

use crate::text::{Decoding, Framing, Lookahead, TextFormat};

/// The options of a read.
struct Csv {
    decoding: Decoding,
    rules: LayoutRules,
    conversion: Conversion,
    /// Whether the schema has one column, which a file's own separator must not then divide.
    is_one_column: bool,
}

impl Csv {
    fn new(options: OptionReader, settings: &Settings) -> Result<Self> {
        Ok(Self {
            decoding: Decoding::new(options, settings)?,
            rules: LayoutRules::new(options, settings.read_like_spark)?,
            conversion: Conversion::new(options, &settings.semantics.time_zone)?,
            is_one_column: false,
        })
    }
}

impl TextFormat for Csv {
    type Framing = Layout;

    fn decoding(&self) -> Decoding {
        self.decoding
    }

    fn framing(&self, path: &Path, head: &[u8], complete: bool) -> Result<Option<Layout>> {
        self.rules.settle(head, complete, !self.is_one_column && !is_named_by_spark(path))
    }
}

/// Whether a file is called `part-00000-…-c000.csv`. Spark writes no title and no padding, and a
/// header of its own such as `a;b` is one name.
fn is_named_by_spark(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut parts = name.splitn(3, '-');
    parts.next() == Some("part")
        && parts.next().is_some_and(|number| number.parse::<u32>().is_ok())
        && parts.next().is_some()
}

impl Framing for Layout {
    fn check(&self, records: &[u8]) -> Result<()> {
        self.dialect.check_quotes(records)
    }

    fn preamble(&self) -> usize {
        self.body
    }

    fn is_line_by_line(&self) -> bool {
        self.dialect.is_line_by_line()
    }

    fn cuts_raw_bytes(&self) -> bool {
        self.dialect.is_ascii()
    }

    fn lookahead(&self) -> Lookahead {
        if !self.dialect.doubts_open_quotes() {
            return Lookahead::LONGEST_RECORD;
        }
        let refusal = "A record or a quoted field does not end within 64 MB. Set the option \
                       `multiLine` to true if fields are that long, or to false if each line is a row.";
        Lookahead { bytes: 64 << 20, refusal }
    }

    fn boundary(&self, text: &[u8], cut: usize, complete: bool) -> Option<usize> {
        self.dialect.boundary(text, cut, complete)
    }
}
