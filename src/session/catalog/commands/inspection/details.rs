//! The facts that DESCRIBE EXTENDED and SHOW TABLE EXTENDED list, each as text and as JSON.

use std::path::Path;

use firesteel_types::{DataType, Field, recurse};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::{TableEntry, json, redacted};
use crate::catalog::model::{
    CATALOG, Partition, Properties, Statistics, Storage, Table, TableKind,
};
use crate::catalog::quoted;

pub struct Detail {
    pub label: &'static str,
    pub text: String,
    pub json: String,
}

#[derive(Default)]
pub struct Details(pub Vec<Detail>);

pub fn location(path: &Path) -> String {
    format!("file:{}", path.display())
}

/// With the one that Spark adds for CLUSTER BY.
pub fn properties(table: &Table) -> Properties {
    let mut properties = table.properties.clone();
    if let Some(storage) = table.storage().filter(|own| !own.clustering_columns.is_empty()) {
        let paths = storage.clustering_columns.iter();
        let paths = json::array(paths.map(|path| json::array(path.iter().map(json::string))));
        properties.insert("clusteringColumns".into(), paths);
    }
    properties
}

impl Details {
    pub fn add(&mut self, label: &'static str, text: impl Into<String>) {
        let text = text.into();
        self.0.push(Detail { label, json: json::string(&text), text });
    }

    pub fn names(&mut self, label: &'static str, names: &[String]) {
        let text = Vec::from_iter(names.iter().map(|name| quoted(&[name.as_str().into()])));
        let json = json::array(names.iter().map(json::string));
        self.0.push(Detail { label, text: format!("[{}]", text.join(", ")), json });
    }

    fn pairs<'a>(&mut self, label: &'static str, pairs: impl Iterator<Item = (&'a str, &'a str)>) {
        let pairs = Vec::from_iter(pairs);
        if !pairs.is_empty() {
            let text = Vec::from_iter(pairs.iter().map(|(key, value)| format!("{key}={value}")));
            let json = json::object(pairs.iter().map(|(key, value)| (key, json::string(value))));
            self.0.push(Detail { label, text: format!("[{}]", text.join(", ")), json });
        }
    }

    pub fn properties(&mut self, label: &'static str, properties: &Properties) {
        self.pairs(label, properties.iter().map(|(key, value)| (&**key, redacted(key, value))));
    }

    pub fn created(&mut self, label: &'static str, milliseconds: i64) {
        let instant = Timestamp::from_millisecond(milliseconds).unwrap_or_default();
        let text =
            instant.to_zoned_datetime(TimeZone::system()).strftime("%a %b %d %H:%M:%S %Z %Y");
        let json = json::string(format!("{instant:.0}"));
        self.0.push(Detail { label, text: text.to_string(), json });
    }

    fn statistics(&mut self, label: &'static str, statistics: Option<&Statistics>) {
        let Some(Statistics { bytes, rows, .. }) = statistics else { return };
        let text =
            format!("{bytes} bytes{}", rows.map(|n| format!(", {n} rows")).unwrap_or_default());
        let members = [("size_in_bytes", Some(*bytes)), ("num_rows", *rows)].into_iter();
        let json = json::object(members.filter_map(|(key, n)| Some((key, n?.to_string()))));
        self.0.push(Detail { label, text, json });
    }

    pub fn buckets(&mut self, storage: &Storage) {
        let Some(buckets) = &storage.buckets else { return };
        let count = buckets.count.to_string();
        self.0.push(Detail { label: "Num Buckets", text: count.clone(), json: count });
        self.names("Bucket Columns", &buckets.columns);
        self.names("Sort Columns", &buckets.sort_columns);
    }

    pub fn storage(&mut self, storage: &Storage, folder: &Path) {
        self.add("Location", location(folder));
        self.properties("Storage Properties", &storage.options);
    }

    pub fn partition(&mut self, table: &Table, partition: &Partition) {
        let values = partition
            .values
            .iter()
            .map(|own| own.as_deref().unwrap_or("__HIVE_DEFAULT_PARTITION__"));
        self.pairs(
            "Partition Values",
            table.partition_columns().iter().map(|own| &*own.name).zip(values),
        );
        if let Some(storage) = table.storage() {
            self.storage(storage, &table.partition_location(partition));
        }
        self.created("Created Time", partition.created);
        self.add("Last Access", "UNKNOWN");
        self.statistics("Partition Statistics", partition.statistics.as_ref());
    }

    pub fn name(&mut self, entry: &TableEntry) {
        if !entry.is_temporary {
            self.add("Catalog", CATALOG);
        }
        if !entry.database().is_empty() {
            self.add("Database", entry.database());
        }
        self.add("Table", entry.name());
    }

    /// Spark's catalog in memory knows no owners, so one is given only if it `is_lasting`.
    pub fn table(&mut self, entry: &TableEntry, is_lasting: bool) {
        let table = &entry.table;
        if !entry.is_temporary {
            if is_lasting {
                self.add("Owner", &table.owner);
            }
            self.created("Created Time", table.created);
        }
        self.add("Last Access", "UNKNOWN");
        self.add("Created By", "firesteel");
        self.add("Type", entry.kind());
        if let Some(storage) = table.storage() {
            self.add("Provider", &storage.provider);
            self.buckets(storage);
        }
        if let Some(comment) = table.comment.as_ref().filter(|_| !entry.is_temporary) {
            self.add("Comment", comment);
        }
        if let TableKind::View(view) = &table.kind {
            let is_sql = !view.text.is_empty();
            if is_sql {
                self.add("View Text", &view.text);
            }
            if !entry.is_temporary {
                self.add("View Original Text", &view.text);
            }
            self.add("View Schema Mode", &view.schema_mode);
            if is_sql {
                self.add("View Catalog and Namespace", format!("{CATALOG}.{}", view.database));
                self.names("View Query Output Columns", &view.query_columns);
            }
        }
        self.properties("Table Properties", &properties(table));
        self.statistics("Statistics", table.statistics.as_ref());
        if let Some(storage) = table.storage() {
            self.storage(storage, &storage.location);
            if !storage.partition_columns.is_empty() {
                self.add("Partition Provider", "Catalog");
            }
        }
    }

    pub fn partition_columns(&mut self, table: &Table) {
        if let Some(storage) = table.storage().filter(|own| !own.partition_columns.is_empty()) {
            self.names("Partition Columns", &storage.partition_columns);
        }
    }

    pub fn lines(&self) -> String {
        self.0.iter().map(|detail| format!("{}: {}\n", detail.label, detail.text)).collect()
    }
}

/// What `printSchema` prints.
pub fn schema_tree(fields: &[Field]) -> String {
    let mut text = String::from("root\n");
    branches(&DataType::Struct(fields.into()), " |", &mut text);
    text
}

fn branches(parent: &DataType, indent: &str, text: &mut String) {
    let mut branch = |label: &str, child: &DataType, remark: Option<(&str, bool)>| {
        let name = match child {
            DataType::Byte => "byte".into(),
            DataType::Short => "short".into(),
            DataType::Integer => "integer".into(),
            DataType::Long => "long".into(),
            DataType::Array { .. } => "array".into(),
            DataType::Map { .. } => "map".into(),
            DataType::Struct(_) => "struct".into(),
            other => other.to_string(),
        };
        let remark = remark.map(|(key, value)| format!(" ({key} = {value})")).unwrap_or_default();
        *text += &format!("{indent}-- {label}: {name}{remark}\n");
        recurse(|| branches(child, &format!("{indent}    |"), text));
    };
    match parent {
        DataType::Array { element, contains_null } => {
            branch("element", element, Some(("containsNull", *contains_null)));
        }
        DataType::Map { key, value, value_contains_null } => {
            branch("key", key, None);
            branch("value", value, Some(("valueContainsNull", *value_contains_null)));
        }
        DataType::Struct(fields) => {
            for field in fields.iter() {
                branch(&field.name, &field.data_type, Some(("nullable", field.nullable)));
            }
        }
        _ => {}
    }
}
