//! The format and the options with which a table's files are read and written.

use firesteel_plan::Options;
use firesteel_types::{Error, Result};

use super::model::Storage;

pub const HIVE: &str = "hive";

impl Storage {
    pub fn is_hive(&self) -> bool {
        self.provider.eq_ignore_ascii_case(HIVE)
    }

    /// A reader's or a writer's format, and its options.
    pub fn format(&self) -> Result<(String, Options)> {
        let own = self.options.iter().map(|(key, value)| (key.to_lowercase(), value.clone()));
        let mut options: Options = own.collect();
        if !self.is_hive() {
            return Ok((self.provider.clone(), options));
        }
        // Hive replaces only the partitions that an INSERT OVERWRITE has rows for.
        options.entry("partitionoverwritemode".into()).or_insert("dynamic".into());
        match self.stored_as.as_deref().unwrap_or("textfile") {
            "textfile" => Ok(("csv".into(), delimited(options)?)),
            format @ ("parquet" | "orc" | "avro") => Ok((format.into(), options)),
            other => Err(Error::not_implemented(format!("A table STORED AS {other}"))),
        }
    }
}

/// The CSV options that amount to Hive's properties of text.
fn delimited(hive: Options) -> Result<Options> {
    let get = |key: &str, default| hive.get(key).map_or(default, String::as_str);
    let lacks =
        |key: &str| Err(Error::not_implemented(format!("A text table with {key} '{}'", hive[key])));
    let (separator, quote, escape, null) = match get("serde", "").rsplit('.').next() {
        Some("" | "LazySimpleSerDe") if hive.contains_key("escape.delim") => {
            return lacks("escape.delim");
        }
        Some("" | "LazySimpleSerDe") => {
            (get("field.delim", "\u{1}"), "", "", get("serialization.null.format", "\\N"))
        }
        Some("OpenCSVSerde") => {
            (get("separatorchar", ","), get("quotechar", "\""), get("escapechar", "\\"), "")
        }
        _ => return lacks("serde"),
    };
    if get("line.delim", "\n") != "\n" {
        return lacks("line.delim");
    }
    let options = [
        ("sep", separator),
        ("quote", quote),
        ("escape", escape),
        ("nullvalue", null),
        ("emptyvalue", ""),
        ("timestampformat", "yyyy-MM-dd HH:mm:ss[.SSSSSS]"),
        ("ignoreleadingwhitespace", "false"),
        ("ignoretrailingwhitespace", "false"),
        ("partitionoverwritemode", get("partitionoverwritemode", "")),
    ];
    Ok(options.into_iter().map(|(key, value)| (key.into(), value.into())).collect())
}
