//! Databases, tables, partitions and functions as rows of the store.

use std::error::Error;

use firesteel_io::schema_json;
use firesteel_sql::parse_json_type;
use firesteel_types::Result;
use rusqlite::{Row, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Records, failed};
use crate::catalog::model::{
    Database, ObjectName, Partition, Storage, StoredFunction, Table, TableKind,
};
use crate::files::fields_of;

fn json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(failed)
}

fn parsed<T: DeserializeOwned>(row: &Row, column: &str) -> Result<T, Box<dyn Error>> {
    Ok(serde_json::from_str(row.get_ref(column)?.as_str()?)?)
}

fn name_of(row: &Row) -> Result<ObjectName, Box<dyn Error>> {
    Ok(ObjectName { database: row.get("database")?, name: row.get("name")? })
}

/// Lists are in order of name. A `put` adds or replaces, and a `remove` says if there was one.
impl Records<'_> {
    pub fn databases(&self) -> Result<Vec<Database>> {
        self.select("SELECT * FROM databases ORDER BY name", [], |row| self.database_of(row))
    }

    pub fn database(&self, name: &str) -> Result<Option<Database>> {
        let query = "SELECT * FROM databases WHERE name = ?";
        Ok(self.select(query, [name], |row| self.database_of(row))?.pop())
    }

    fn database_of(&self, row: &Row) -> Result<Database, Box<dyn Error>> {
        Ok(Database {
            name: row.get("name")?,
            location: self.path_of(row.get::<_, String>("location")?),
            comment: row.get("comment")?,
            owner: row.get("owner")?,
            properties: parsed(row, "properties")?,
        })
    }

    pub fn put_database(&self, database: &Database) -> Result<()> {
        let Database { name, location, comment, owner, properties } = database;
        let statement = "INSERT INTO databases VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE \
            SET (location, comment, owner, properties) = (?2, ?3, ?4, ?5)";
        let location = self.stored_path(location);
        self.change(statement, [name, &location, comment, owner, &json(properties)?]).map(drop)
    }

    /// Forgets all that it holds too.
    pub fn remove_database(&self, name: &str) -> Result<bool> {
        self.change("DELETE FROM databases WHERE name = ?", [name])
    }

    /// Of views too.
    pub fn tables(&self, database: &str) -> Result<Vec<Table>> {
        let query = "SELECT * FROM tables WHERE database = ? ORDER BY name";
        self.select(query, [database], |row| self.table_of(row))
    }

    pub fn table(&self, name: &ObjectName) -> Result<Option<Table>> {
        let query = "SELECT * FROM tables WHERE database = ? AND name = ?";
        Ok(self.select(query, [&name.database, &name.name], |row| self.table_of(row))?.pop())
    }

    fn table_of(&self, row: &Row) -> Result<Table, Box<dyn Error>> {
        let located = |own: Storage| Storage { location: self.path_of(&own.location), ..own };
        Ok(Table {
            name: name_of(row)?,
            kind: match row.get_ref("kind")?.as_str()? {
                "VIEW" => TableKind::View(parsed(row, "definition")?),
                "MANAGED" => TableKind::Managed(located(parsed(row, "definition")?)),
                _ => TableKind::External(located(parsed(row, "definition")?)),
            },
            schema: fields_of(parse_json_type(row.get_ref("schema")?.as_str()?)?)?,
            comment: row.get("comment")?,
            properties: parsed(row, "properties")?,
            owner: row.get("owner")?,
            created: row.get("created")?,
            statistics: parsed(row, "statistics")?,
        })
    }

    /// A table that is replaced keeps its partitions.
    pub fn put_table(&self, table: &Table) -> Result<()> {
        let stored = |own: &Storage| {
            json(&Storage { location: self.stored_path(&own.location).into(), ..own.clone() })
        };
        let (kind, definition) = match &table.kind {
            TableKind::Managed(storage) => ("MANAGED", stored(storage)?),
            TableKind::External(storage) => ("EXTERNAL", stored(storage)?),
            TableKind::View(view) => ("VIEW", json(view)?),
        };
        let schema = schema_json(&table.schema);
        // What could not be read again could not be dropped either.
        parse_json_type(&schema)?;
        let statement = "INSERT INTO tables VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10) \
            ON CONFLICT DO UPDATE \
            SET (kind, definition, schema, comment, properties, owner, created, statistics) \
            = (?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)";
        let values = params![
            table.name.database,
            table.name.name,
            kind,
            definition,
            schema,
            table.comment,
            json(&table.properties)?,
            table.owner,
            table.created,
            json(&table.statistics)?,
        ];
        self.change(statement, values).map(drop)
    }

    /// Its partitions go along, and its location stays.
    pub fn rename_table(&self, old: &ObjectName, new: &ObjectName) -> Result<()> {
        let statement = "UPDATE tables SET database = ?, name = ? WHERE database = ? AND name = ?";
        self.change(statement, [&new.database, &new.name, &old.database, &old.name]).map(drop)
    }

    /// Forgets its partitions too, and leaves its files.
    pub fn remove_table(&self, name: &ObjectName) -> Result<bool> {
        let statement = "DELETE FROM tables WHERE database = ? AND name = ?";
        self.change(statement, [&name.database, &name.name])
    }

    pub fn partitions(&self, table: &ObjectName) -> Result<Vec<Partition>> {
        let query =
            "SELECT * FROM partitions WHERE database = ? AND table_name = ? ORDER BY key_values";
        self.select(query, [&table.database, &table.name], |row| {
            Ok(Partition {
                values: parsed(row, "key_values")?,
                location: row.get::<_, Option<String>>("location")?.map(|own| self.path_of(own)),
                created: row.get("created")?,
                statistics: parsed(row, "statistics")?,
            })
        })
    }

    pub fn put_partition(&self, table: &ObjectName, partition: &Partition) -> Result<()> {
        let values = params![
            table.database,
            table.name,
            json(&partition.values)?,
            partition.location.as_ref().map(|own| self.stored_path(own)),
            partition.created,
            json(&partition.statistics)?,
        ];
        self.change("REPLACE INTO partitions VALUES (?, ?, ?, ?, ?, ?, NULL)", values).map(drop)
    }

    /// Has the partition forgotten at the end of this turn, or of this process, unless its folder
    /// exists by then.
    pub fn await_partition(&self, table: &Table, partition: &Partition) -> Result<()> {
        let statement = "UPDATE partitions SET awaits = ? \
            WHERE database = ? AND table_name = ? AND key_values = ?";
        let folder = self.stored_path(&table.partition_location(partition));
        let ObjectName { database, name } = &table.name;
        self.change(statement, [&folder, database, name, &json(&partition.values)?]).map(drop)
    }

    pub fn remove_partition(&self, table: &ObjectName, values: &[Option<String>]) -> Result<bool> {
        let statement =
            "DELETE FROM partitions WHERE database = ? AND table_name = ? AND key_values = ?";
        self.change(statement, [&table.database, &table.name, &json(&values)?])
    }

    pub fn functions(&self, database: &str) -> Result<Vec<StoredFunction>> {
        let query = "SELECT * FROM functions WHERE database = ? ORDER BY name";
        self.select(query, [database], function_of)
    }

    pub fn function(&self, name: &ObjectName) -> Result<Option<StoredFunction>> {
        let query = "SELECT * FROM functions WHERE database = ? AND name = ?";
        Ok(self.select(query, [&name.database, &name.name], function_of)?.pop())
    }

    pub fn put_function(&self, function: &StoredFunction) -> Result<()> {
        let StoredFunction { name, statement, database, settings, owner, created } = function;
        let values =
            params![name.database, name.name, statement, database, json(settings)?, owner, created];
        self.change("REPLACE INTO functions VALUES (?, ?, ?, ?, ?, ?, ?)", values).map(drop)
    }

    pub fn remove_function(&self, name: &ObjectName) -> Result<bool> {
        let statement = "DELETE FROM functions WHERE database = ? AND name = ?";
        self.change(statement, [&name.database, &name.name])
    }
}

fn function_of(row: &Row) -> Result<StoredFunction, Box<dyn Error>> {
    Ok(StoredFunction {
        name: name_of(row)?,
        statement: row.get("statement")?,
        database: row.get("current_database")?,
        settings: parsed(row, "settings")?,
        owner: row.get("owner")?,
        created: row.get("created")?,
    })
}
