//! What `DataFrameWriter` and `DataFrameWriterV2` do to tables.

use std::collections::HashSet;

use firesteel_io::SaveMode;
use firesteel_plan::tables::{
    ColumnMatching, InsertTarget, Insertion, PartitionSpec, TableDefinition,
};
use firesteel_plan::unresolved::{Expression, Name, Relation, Syntax};
use firesteel_types::{Condition, DataType, Result, Value};

use super::conditions::{analysis, listed};
use super::definition::layout;
use super::partitions::PartitionChange;
use crate::Frame;
use crate::catalog::Bindings;
use crate::catalog::model::Table;
use crate::catalog::names::table_exists;
use crate::catalog::store::is_in_use;
use crate::keywords::{file_format, save_mode};

const UNKNOWN_PARTITION: Condition = analysis("PROTECTED_PATH", "42K03");

impl Frame {
    /// `saveAsTable`. With `must_exist`, it only replaces.
    pub fn save_as_table(
        &self,
        mut definition: TableDefinition,
        mode: &str,
        must_exist: bool,
    ) -> Result<()> {
        let (session, mode) = (self.session(), save_mode(mode)?);
        definition.location = definition.options.remove("path");
        if must_exist {
            session.stored_table(&definition.name)?;
        }
        if mode != SaveMode::Append {
            return self.create_table(definition, mode);
        }
        let table = match session.find_table(&definition.name)? {
            Some(table) => table,
            None => {
                definition.columns = self.resolved()?.schema().to_vec();
                let table = session.define(definition.clone())?;
                if table.is_managed() || !is_in_use(&table.files()?.location) {
                    return match self.create_table(definition.clone(), SaveMode::ErrorIfExists) {
                        // Another writer made it meanwhile.
                        Err(error) if error.condition() == table_exists("").condition() => {
                            self.append(session.stored_table(&definition.name)?, definition)
                        }
                        outcome => outcome,
                    };
                }
                // An append keeps the files that it finds, where Spark would delete them.
                session.create_table(definition.clone(), SaveMode::ErrorIfExists)?;
                let table = session.stored_table(&definition.name)?;
                let repair = PartitionChange::Repair { add: true, drop: false };
                session
                    .store()
                    .write(|records| session.change_partitions(records, &table, repair))?;
                table
            }
        };
        self.append(table, definition)
    }

    fn append(&self, table: Table, definition: TableDefinition) -> Result<()> {
        let session = self.session();
        self.check_appendable(&table, &definition)?;
        let options = definition.options;
        let insertion =
            Insertion { columns: ColumnMatching::Name, options, ..Insertion::default() };
        session.plan_insert(table, &insertion, *self.input(), &Bindings::default())?.run()
    }

    /// An append must describe the table as it is.
    fn check_appendable(&self, table: &Table, definition: &TableDefinition) -> Result<()> {
        let (session, storage, given) = (self.session(), table.files()?, self.schema());
        let differs = |condition, what: &str, own: String| {
            let message = format!("Cannot append to {} without its {what}: {own}.", table.name);
            Err(analysis(condition, "42000").error(message))
        };
        let same = |given: &[Name], own: &[String]| {
            given
                .iter()
                .map(|it| session.view_key(it))
                .eq(own.iter().map(|it| session.view_key(it)))
        };
        let asked = session.storage_at(storage.location.clone(), definition)?;
        let is_same_format = match storage.is_hive() {
            true => asked.is_hive(),
            false => {
                !asked.is_hive() && file_format(&asked.provider)? == file_format(&storage.provider)?
            }
        };
        if !is_same_format {
            return differs("_LEGACY_ERROR_TEMP_1159", "format", storage.provider.clone());
        }
        let columns = || listed(table.schema.iter().map(|column| &column.name));
        if given.len() != table.schema.len() {
            return differs("_LEGACY_ERROR_TEMP_1161", "number of columns", columns());
        }
        if table.schema.iter().any(|own| session.position_named(&given, &own.name).is_none()) {
            return differs("_LEGACY_ERROR_TEMP_1162", "columns", columns());
        }
        let (keys, buckets) = layout(definition)?;
        if !same(&keys, &storage.partition_columns) {
            return differs(
                "_LEGACY_ERROR_TEMP_1163",
                "partitioning",
                format!("[{}]", listed(&storage.partition_columns)),
            );
        }
        match (buckets, &storage.buckets) {
            (None, None) => Ok(()),
            (Some(asked), Some(own))
                if asked.count == i64::from(own.count)
                    && same(&asked.columns, &own.columns)
                    && same(&asked.sort_columns, &own.sort_columns) =>
            {
                Ok(())
            }
            (_, own) => {
                let own = own
                    .as_ref()
                    .map(|own| format!("{} buckets by {}", own.count, listed(&own.columns)));
                differs("_LEGACY_ERROR_TEMP_1164", "bucketing", own.unwrap_or("none".into()))
            }
        }
    }

    /// `insertInto` and, by name, `append` and `overwritePartitions`.
    pub fn insert_into(&self, insertion: Insertion) -> Result<()> {
        let insert = (InsertTarget::Table(insertion), *self.resolved()?.input());
        self.session().insert_all(vec![insert], &Bindings::default())
    }

    /// Puts these rows in the place of those that meet `condition`. Unless that names partitions,
    /// the table is written anew.
    pub fn overwrite_where(&self, mut insertion: Insertion, condition: Expression) -> Result<()> {
        insertion.options.insert("partitionoverwritemode".into(), "static".into());
        let (session, bindings) = (self.session(), &Bindings::default());
        let table = session.table_to_change(&insertion.table)?;
        let mut write = session.plan_insert(table, &insertion, *self.input(), bindings)?;
        let truth = Expression::literal(Value::Boolean(true), DataType::Boolean);
        let is_met = Expression::call("<=>", vec![condition.clone(), truth]);
        let input = Relation::Table { name: insertion.table, origin: None }.into();
        let kept = Relation::Filter { input, condition: Expression::call("not", vec![is_met]) };
        let left = session.analyze(kept, bindings)?.input();
        let known = session.partitions(&write.table)?;
        if let Some(fixed) = self.named_partitions(&write.table, &condition)
            && known.iter().all(|partition| partition.location.is_none())
        {
            write.fixed = fixed;
            return write.run();
        }
        let known: HashSet<_> = known.iter().map(|partition| &partition.values).collect();
        let on_disk = session.partitions_on_disk(&write.table)?;
        if let Some(stray) = on_disk.iter().find(|partition| !known.contains(&partition.values)) {
            let folder = write.table.partition_location(stray);
            return Err(UNKNOWN_PARTITION.error(format!(
                "Writing the table anew would delete {}, which is not one of its partitions. \
                 Run REPAIR TABLE, or move the folder.",
                folder.display()
            )));
        }
        write.rows =
            write.rows.then(|right| Relation::UnionByName { left, right, allow_missing: false })?;
        write.run()
    }

    /// The values of the first partition columns, if `condition` only says that they equal these.
    fn named_partitions(&self, table: &Table, condition: &Expression) -> Option<Vec<Value>> {
        let (keys, mut pending) = (table.partition_columns(), vec![condition]);
        let mut spec = PartitionSpec::new();
        while let Some(term) = pending.pop() {
            match &*term.syntax {
                Syntax::And(left, right) => pending.extend([left, right]),
                Syntax::Call { name, arguments, .. } if &**name == "=" => {
                    let [column, value] = &arguments[..] else { return None };
                    let (Syntax::Name(name), Syntax::Literal(literal, given)) =
                        (&*column.syntax, &*value.syntax)
                    else {
                        return None;
                    };
                    let key = &keys[self.session().position_named(keys, &name.join("."))?];
                    let own = &key.data_type;
                    let is_exact = given == own
                        || given.is_integral() && own.is_integral()
                        || (given, own) == (&DataType::String, &DataType::Date);
                    spec.push((key.name.clone(), Some(value.clone())));
                    (is_exact && *literal != Value::Null).then_some(())?;
                }
                _ => return None,
            }
        }
        let mut values = self.session().spec_values(table, &spec).ok()?;
        values.sort_by_key(|(position, _)| *position);
        let is_next =
            |(at, (position, value))| (at == position && value != Value::Null).then_some(value);
        values.into_iter().enumerate().map(is_next).collect()
    }
}
