//! ANALYZE: measures a table's files, rows and columns, and stores that for DESCRIBE to show.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;

use firesteel_plan::inspection::{Analysis, Listing};
use firesteel_plan::tables::PartitionSpec;
use firesteel_plan::unresolved::{Expression, Grouping, Name, Relation, Syntax};
use firesteel_types::{Condition, DataType, Error, Field, Result, Value};

use super::super::partitions::not_found;
use super::condition;
use crate::catalog::model::{Properties, Statistics, Table};
use crate::catalog::quoted;
use crate::{Frame, Session};

const OF_VIEW: Condition = condition("UNSUPPORTED_FEATURE.ANALYZE_VIEW", "0A000");
const OF_UNCACHED_VIEW: Condition =
    condition("UNSUPPORTED_FEATURE.ANALYZE_UNCACHED_TEMP_VIEW", "0A000");
const UNSUPPORTED_COLUMN: Condition =
    condition("UNSUPPORTED_FEATURE.ANALYZE_UNSUPPORTED_COLUMN_TYPE", "0A000");
const VALUE_AFTER_GAP: Condition = condition("_LEGACY_ERROR_TEMP_1237", "42000");

pub const COLUMN_STATISTICS: [&str; 6] =
    ["min", "max", "num_nulls", "distinct_count", "avg_col_len", "max_col_len"];

impl Session {
    pub(super) fn analyze_tables(
        self: &Arc<Self>,
        database: Option<&[Name]>,
        depth: &Analysis,
    ) -> Result<()> {
        let listing = Listing { database: database.map(Vec::from), pattern: None };
        let mut tables = self.entries(&listing)?.into_iter().filter(|entry| !entry.is_view());
        tables.try_for_each(|entry| self.measure_table(&entry.table, depth))
    }

    pub(super) fn analyze_table(
        self: &Arc<Self>,
        name: &[Name],
        partition: &PartitionSpec,
        depth: &Analysis,
    ) -> Result<()> {
        let (entry, of_columns) = (self.entry(name)?, matches!(depth, Analysis::Columns(_)));
        // Cached rows come with their statistics.
        if entry.is_view() && (of_columns || !entry.is_temporary) && self.is_cached(name)? {
            let Analysis::Columns(names) = depth else { return Ok(()) };
            return names.iter().try_for_each(|name| self.column_of(&entry.table, name).map(drop));
        }
        if entry.is_temporary && of_columns {
            let message = format!("The temporary view {} is not cached.", quoted(name));
            return Err(OF_UNCACHED_VIEW.error(message).with("viewName", quoted(name)));
        }
        let table = entry.into_stored("ANALYZE TABLE")?;
        if table.storage().is_none() {
            return Err(OF_VIEW.error("A view cannot be analyzed."));
        }
        if partition.is_empty() || of_columns {
            return self.measure_table(&table, depth);
        }
        self.measure_partitions(&table, partition, depth)
    }

    fn measure_table(self: &Arc<Self>, table: &Table, depth: &Analysis) -> Result<()> {
        let frame = self.named_frame(&table.name.parts())?;
        let bytes = self.table_source(&table.name)?.files.iter().map(|file| file.bytes).sum();
        let mut statistics =
            table.statistics.clone().filter(|own| own.bytes == bytes).unwrap_or_default();
        statistics.bytes = bytes;
        if let Analysis::Columns(names) = depth {
            statistics.columns.extend(self.measure_columns(table, &frame, names)?);
        }
        if *depth != Analysis::Size {
            statistics.rows = Some(frame.count()? as u64);
        }
        self.update_table(&table.name, |table| {
            table.statistics = Some(statistics);
            Ok(())
        })
    }

    fn measure_columns(
        &self,
        table: &Table,
        frame: &Frame,
        names: &[Name],
    ) -> Result<BTreeMap<String, Properties>> {
        let fields: Vec<_> = match names {
            [] => table.schema.iter().collect(),
            _ => names.iter().map(|name| self.column_of(table, name)).collect::<Result<_>>()?,
        };
        let measures = |field: &&Field| measures(field).ok_or_else(|| unsupported(table, field));
        let items = fields.iter().map(measures).collect::<Result<Vec<_>>>()?.concat();
        let rows = text_rows(frame, Vec::new(), items)?;
        let named = |(field, values): (&&Field, &[Option<String>])| {
            let pairs = COLUMN_STATISTICS.into_iter().zip(values);
            let known = pairs.filter_map(|(key, value)| Some((key.to_owned(), value.clone()?)));
            (field.name.to_string(), known.collect())
        };
        Ok(fields.iter().zip(rows.concat().chunks(COLUMN_STATISTICS.len())).map(named).collect())
    }

    fn measure_partitions(
        self: &Arc<Self>,
        table: &Table,
        wanted: &PartitionSpec,
        depth: &Analysis,
    ) -> Result<()> {
        let (given, keys) = (self.spec_values(table, wanted)?, table.partition_columns());
        let mut partitions = self.matching(table, self.partitions(table)?, &given)?;
        if given.iter().any(|(position, _)| *position >= given.len()) {
            let message = "The partition columns that are given a value must be the first ones.";
            return Err(VALUE_AFTER_GAP.error(message).with("table", &table.name.name));
        }
        if partitions.is_empty() && !given.is_empty() {
            return Err(not_found(table, &given));
        }
        let frame = self.named_frame(&table.name.parts())?;
        let (files, mut bytes) =
            (self.table_source(&table.name)?.files, HashMap::<&Path, u64>::new());
        for file in &files {
            file.path
                .ancestors()
                .for_each(|folder| *bytes.entry(folder).or_default() += file.bytes);
        }
        let mut counts = HashMap::new();
        if *depth == Analysis::Rows {
            let keys = Vec::from_iter(keys.iter().map(column));
            let items = [&keys[..], &[Expression::call("count", vec![number(1)])]].concat();
            for mut row in text_rows(&frame, keys, items)? {
                let count = row.pop().flatten().and_then(|count| count.parse::<u64>().ok());
                counts.insert(row, count.unwrap_or(0));
            }
        }
        self.store().write(|records| {
            partitions.iter_mut().try_for_each(|partition| {
                let bytes = bytes.get(&*table.partition_location(partition)).copied().unwrap_or(0);
                let rows = match depth {
                    Analysis::Rows => Some(counts.get(&partition.values).copied().unwrap_or(0)),
                    _ => partition
                        .statistics
                        .take()
                        .filter(|own| own.bytes == bytes)
                        .and_then(|own| own.rows),
                };
                partition.statistics = Some(Statistics { bytes, rows, columns: BTreeMap::new() });
                records.put_partition(&table.name, partition)
            })
        })
    }
}

fn unsupported(table: &Table, field: &Field) -> Error {
    let (name, type_name) = (quoted(std::slice::from_ref(&field.name)), field.data_type.quoted());
    UNSUPPORTED_COLUMN
        .error(format!("The column {name} is of the type {type_name}, which cannot be analyzed."))
        .with("columnType", type_name)
        .with("columnName", name)
        .with("tableName", &table.name)
}

fn column(field: &Field) -> Expression {
    Syntax::Name(vec![field.name.clone()]).into()
}

fn number(value: i64) -> Expression {
    Expression::literal(Value::Integer(value), DataType::Long)
}

/// An aggregate for each of [`COLUMN_STATISTICS`], if the column's type has them.
fn measures(field: &Field) -> Option<Vec<Expression>> {
    let call = |name, arguments: &[Expression]| Expression::call(name, arguments.to_vec());
    let of_column = |name| call(name, &[column(field)]);
    // For strings and binaries, what Spark assumes of a column of nulls.
    let width = number(match &field.data_type {
        DataType::Boolean | DataType::Byte => 1,
        DataType::Short => 2,
        DataType::Integer | DataType::Float | DataType::Date => 4,
        DataType::Long | DataType::Double | DataType::Timestamp | DataType::TimestampNtz => 8,
        DataType::Decimal(decimal) if decimal.precision <= 18 => 8,
        DataType::Decimal(_) => 16,
        DataType::String | DataType::Collated(_) => 20,
        DataType::Binary => 100,
        _ => return None,
    });
    let nulls = call("count_if", &[of_column("isnull")]);
    let distinct = call("least", &[of_column("approx_count_distinct"), of_column("count")]);
    if matches!(field.data_type, DataType::String | DataType::Collated(_) | DataType::Binary) {
        let null = Expression::literal(Value::Null, DataType::Null);
        let mean = call("ceil", &[call("avg", &[of_column("length")])]);
        let [mean, most] = [mean, call("max", &[of_column("length")])]
            .map(|own| call("coalesce", &[own, width.clone()]));
        return Some(vec![null.clone(), null, nulls, distinct, mean, most]);
    }
    let pattern = match field.data_type {
        DataType::Timestamp => Some("yyyy-MM-dd HH:mm:ss.SSSSSS Z"),
        DataType::TimestampNtz => Some("yyyy-MM-dd HH:mm:ss.SSSSSS"),
        _ => None,
    };
    let pattern = pattern.map(|own| Expression::literal(Value::string(own), DataType::String));
    let [least, greatest] = ["min", "max"].map(|name| match &pattern {
        Some(pattern) => call("date_format", &[of_column(name), pattern.clone()]),
        None => of_column(name),
    });
    Some(vec![least, greatest, nulls, distinct, width.clone(), width])
}

/// The `items` of each group, cast to strings.
fn text_rows(
    frame: &Frame,
    keys: Vec<Expression>,
    items: Vec<Expression>,
) -> Result<Vec<Vec<Option<String>>>> {
    let text = |input| Syntax::Cast { input, target: DataType::String, try_cast: false }.into();
    let (grouping, items) = (Grouping::Keys(keys), items.into_iter().map(text).collect());
    let groups =
        frame.then(|input| Relation::Aggregate { input, grouping, items, having: None })?;
    let mut rows = Vec::new();
    for batch in groups.collect()? {
        rows.extend((0..batch.rows).map(|row| {
            let cells = batch.columns.iter().map(|column| column.value(row, &DataType::String));
            cells.map(|cell| cell.as_str().map(String::from)).collect()
        }));
    }
    Ok(rows)
}
