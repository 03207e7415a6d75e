//! What a scan can tell about the file that a row came from.

use std::path::Path;
use std::sync::Arc;

use firesteel_types::{DataType, Field};

use crate::unresolved::Label;
use crate::{Attribute, ColumnId, FileFormat, FileSource, Source};

/// Each is a column of every file source, numbered after those of its schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileFact {
    Path,
    Name,
    Size,
    BlockStart,
    BlockLength,
    Modified,
    RowIndex,
    /// The path as `input_file_name` spells it.
    Uri,
}

use FileFact::{BlockLength, BlockStart, Modified, Name, Path as FilePath, RowIndex, Size, Uri};

const FACTS: [FileFact; 8] =
    [FilePath, Name, Size, BlockStart, BlockLength, Modified, RowIndex, Uri];

impl FileFact {
    pub fn field(self) -> Field {
        let (name, data_type) = match self {
            FilePath | Uri => ("file_path", DataType::String),
            Name => ("file_name", DataType::String),
            Size => ("file_size", DataType::Long),
            BlockStart => ("file_block_start", DataType::Long),
            BlockLength => ("file_block_length", DataType::Long),
            Modified => ("file_modification_time", DataType::Timestamp),
            RowIndex => ("row_index", DataType::Long),
        };
        Field::new(name, data_type, false)
    }
}

impl FileSource {
    /// The fields of `_metadata`.
    pub fn metadata_facts(&self) -> &'static [FileFact] {
        &FACTS[..RowIndex as usize + usize::from(self.format == FileFormat::Parquet)]
    }

    pub fn column_of(&self, fact: FileFact) -> usize {
        self.schema.len() + fact as usize
    }

    pub fn fact_at(&self, column: usize) -> Option<FileFact> {
        FACTS.get(column.checked_sub(self.schema.len())?).copied()
    }
}

/// A column of facts that a relation's plan does not have until a query asks for it.
#[derive(Clone, Debug)]
pub struct FileColumn {
    pub attribute: Attribute,
    pub label: Label,
    /// One fact, or else the whole struct `_metadata`.
    pub fact: Option<FileFact>,
    /// The source, and the first column of its scan. Without them, whichever scan a row came from.
    pub scan: Option<(Arc<Source>, ColumnId)>,
}

/// A path with the escapes that Java's `URI` gives it.
pub fn uri_path(path: &Path) -> String {
    let mut text = String::new();
    for character in path.to_string_lossy().chars() {
        let is_plain = match character.is_ascii() {
            true => character.is_ascii_alphanumeric() || "_-!.~'()*,;:$&+=/@".contains(character),
            false => !character.is_control() && !character.is_whitespace(),
        };
        match is_plain {
            true => text.push(character),
            false => text.extend(character.to_string().bytes().map(|byte| format!("%{byte:02X}"))),
        }
    }
    text
}
