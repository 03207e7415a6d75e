//! SHOW CREATE TABLE: the statement that would make a table or a view again.

use firesteel_plan::metadata::{self, COMMENT, CURRENT_DEFAULT, DECLARED_TYPE};
use firesteel_plan::tables::StringLength;
use firesteel_plan::unresolved::Name;
use firesteel_sql::parse_string_lengths;
use firesteel_types::{Condition, DataType, Field, Result, quote_if_needed, recurse};

use super::details::{location, properties};
use super::{condition, redacted};
use crate::Session;
use crate::catalog::model::{CATALOG, Properties, Storage, Table, TableKind, ViewDefinition};
use crate::configuration::VIEW_SCHEMA_MODES;

const NOT_A_HIVE_TABLE: Condition =
    condition("UNSUPPORTED_SHOW_CREATE_TABLE.ON_DATA_SOURCE_TABLE_WITH_AS_SERDE", "0A000");

/// What a column's declaration says of its strings, from left to right.
type Lengths = std::vec::IntoIter<StringLength>;

impl Session {
    pub fn create_statement(&self, name: &[Name], as_serde: bool) -> Result<String> {
        let table = self.entry(name)?.into_stored("SHOW CREATE TABLE")?;
        let lines = match &table.kind {
            TableKind::View(view) => {
                view_lines(&table, view, self.configuration().is_on(VIEW_SCHEMA_MODES))
            }
            TableKind::Managed(storage) | TableKind::External(storage) => {
                if as_serde && storage.stored_as.is_none() {
                    let message = format!("{} is no Hive table. Leave out AS SERDE.", table.name);
                    return Err(NOT_A_HIVE_TABLE.error(message).with("tableName", &table.name));
                }
                table_lines(&table, storage)
            }
        };
        Ok(lines.join("\n") + "\n")
    }
}

fn literal(text: &str) -> String {
    format!("'{}'", text.replace('\\', "\\\\").replace('\'', "\\'"))
}

fn block(opening: &str, items: impl Iterator<Item = String>) -> String {
    format!("{opening} (\n  {})", Vec::from_iter(items).join(",\n  "))
}

fn property_block(opening: &str, properties: &Properties) -> Option<String> {
    let pair = |(key, value): (&String, &String)| {
        format!("{} = {}", literal(key), literal(redacted(key, value)))
    };
    (!properties.is_empty()).then(|| block(opening, properties.iter().map(pair)))
}

fn comment_of(field: &Field) -> String {
    metadata::get(field, COMMENT)
        .map(|own| format!(" COMMENT {}", literal(&own)))
        .unwrap_or_default()
}

fn name_list(names: &[String], separator: &str) -> String {
    Vec::from_iter(names.iter().map(|name| quote_if_needed(name))).join(separator)
}

fn full_name(table: &Table) -> String {
    name_list(&[table.name.database.clone(), table.name.name.clone()], ".")
}

fn view_lines(table: &Table, view: &ViewDefinition, has_mode: bool) -> Vec<String> {
    let column = |field: &Field| format!("{}{}", quote_if_needed(&field.name), comment_of(field));
    let opening = format!("CREATE VIEW {}", full_name(table));
    let mut lines = vec![block(&opening, table.schema.iter().map(column))];
    lines.extend(table.comment.as_deref().map(|own| format!("COMMENT {}", literal(own))));
    lines.extend(property_block("TBLPROPERTIES", &table.properties));
    lines.extend(has_mode.then(|| format!("WITH SCHEMA {}", view.schema_mode)));
    lines.push(format!("AS {}", view.text));
    lines
}

fn table_lines(table: &Table, storage: &Storage) -> Vec<String> {
    let opening = format!("CREATE TABLE {CATALOG}.{}", full_name(table));
    let column = |field: &Field| {
        let declared = metadata::get(field, DECLARED_TYPE);
        let lengths = declared.and_then(|own| parse_string_lengths(&own).ok());
        declaration(field, "", &mut lengths.unwrap_or_default().into_iter())
    };
    let mut lines = vec![block(&opening, table.schema.iter().map(column))];
    lines.push(match &storage.stored_as {
        Some(format) => format!("STORED AS {}", format.to_uppercase()),
        None => format!("USING {}", storage.provider),
    });
    lines.extend(property_block("OPTIONS", &storage.options));
    if !storage.partition_columns.is_empty() {
        lines.push(format!("PARTITIONED BY ({})", name_list(&storage.partition_columns, ", ")));
    }
    if !storage.clustering_columns.is_empty() {
        let paths =
            Vec::from_iter(storage.clustering_columns.iter().map(|own| name_list(own, ".")));
        lines.push(format!("PARTITIONED BY (cluster_by({}))", paths.join(", ")));
    }
    if let Some(buckets) = &storage.buckets {
        lines.push(format!("CLUSTERED BY ({})", name_list(&buckets.columns, ", ")));
        if !buckets.sort_columns.is_empty() {
            lines.push(format!("SORTED BY ({})", name_list(&buckets.sort_columns, ", ")));
        }
        lines.push(format!("INTO {} BUCKETS", buckets.count));
    }
    lines.extend(table.comment.as_deref().map(|own| format!("COMMENT {}", literal(own))));
    if matches!(table.kind, TableKind::External(_)) {
        lines.push(format!("LOCATION {}", literal(&location(&storage.location))));
    }
    lines.extend(property_block("TBLPROPERTIES", &properties(table)));
    lines
}

/// A column or, with a `colon`, a struct's field.
fn declaration(field: &Field, colon: &str, lengths: &mut Lengths) -> String {
    let type_name = recurse(|| type_text(&field.data_type, lengths));
    let constraint = if field.nullable { "" } else { " NOT NULL" };
    let default = metadata::get(field, CURRENT_DEFAULT).map(|own| format!(" DEFAULT {own}"));
    let (name, default) = (quote_if_needed(&field.name), default.unwrap_or_default());
    format!("{name}{colon} {type_name}{constraint}{default}{}", comment_of(field))
}

fn type_text(data_type: &DataType, lengths: &mut Lengths) -> String {
    let mut inner = |part| recurse(|| type_text(part, lengths));
    match data_type {
        DataType::String => match lengths.next() {
            Some(StringLength::Exactly(length)) => format!("CHAR({length}) COLLATE UTF8_BINARY"),
            Some(StringLength::AtMost(length)) => format!("VARCHAR({length}) COLLATE UTF8_BINARY"),
            Some(StringLength::Any) | None => "STRING COLLATE UTF8_BINARY".into(),
        },
        DataType::Array { element, .. } => format!("ARRAY<{}>", inner(element)),
        DataType::Map { key, value, .. } => format!("MAP<{}, {}>", inner(key), inner(value)),
        DataType::Struct(fields) => {
            let members =
                Vec::from_iter(fields.iter().map(|field| declaration(field, ":", lengths)));
            format!("STRUCT<{}>", members.join(", "))
        }
        other => other.sql(),
    }
}
