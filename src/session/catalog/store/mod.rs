//! The catalog's SQLite database, in memory or in a file that processes share.
//!
//! Each use takes a turn, by a lock on the store's folder that ends with its process. So whoever
//! has the turn may settle the intents that it finds: their owner is dead.

mod intents;
mod records;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use firesteel_types::{Condition, Error, ErrorClass, Result};
use parking_lot::Mutex;
use rusqlite::Connection;

pub use self::intents::{FolderChanges, is_in_use};
use super::model::{DEFAULT_DATABASE, Database, Properties};

const FORMAT_VERSION: i64 = 1;
/// No table or database can have this name.
const FOLDER: &str = ".catalog";
const FILE: &str = "catalog.sqlite";
/// How long to wait for another program, such as a backup, that has the file open.
const BUSY_TIMEOUT: Duration = Duration::from_secs(60);

const CATALOG_STORE_FAILED: Condition =
    Condition::new(ErrorClass::Analysis, "CATALOG_STORE_FAILED", "58030");
const CATALOG_STORE_TOO_NEW: Condition =
    Condition::new(ErrorClass::Analysis, "CATALOG_STORE_TOO_NEW", "0A000");

pub struct Store {
    warehouse: PathBuf,
    lasting: bool,
    /// Made by the first use. For a lasting store, it stands in until something is written.
    in_memory: Mutex<Option<Connection>>,
}

/// The store, for the length of one turn.
pub struct Records<'a> {
    connection: &'a Connection,
    warehouse: &'a Path,
}

fn failed(cause: impl std::fmt::Display) -> Error {
    CATALOG_STORE_FAILED.error(format!("The catalog cannot be used: {cause}")).with("cause", cause)
}

impl Store {
    pub fn new(warehouse: PathBuf, lasting: bool) -> Self {
        Self { warehouse, lasting, in_memory: Mutex::default() }
    }

    pub fn warehouse(&self) -> &Path {
        &self.warehouse
    }

    pub fn is_lasting(&self) -> bool {
        self.lasting
    }

    /// `look` must not use the store again, as a query on a table would.
    pub fn read<T>(&self, look: impl FnOnce(&Records) -> Result<T>) -> Result<T> {
        self.take_turn(false, look)
    }

    /// All that `edit` does takes effect, or none of it. It must not use the store again.
    pub fn write<T>(&self, edit: impl FnOnce(&Records) -> Result<T>) -> Result<T> {
        self.take_turn(true, |records| {
            records.run("BEGIN IMMEDIATE")?;
            let outcome = edit(records).and_then(|done| records.run("COMMIT").map(|()| done));
            if !records.connection.is_autocommit() {
                records.run("ROLLBACK")?;
            }
            // The next turn settles what this one cannot, or says why.
            let _ = records.settle();
            outcome
        })
    }

    fn take_turn<T>(&self, creates: bool, work: impl FnOnce(&Records) -> Result<T>) -> Result<T> {
        let (warehouse, folder) = (&*self.warehouse, self.warehouse.join(FOLDER));
        let inaccessible = |cause| failed(format!("{}: {cause}", folder.display()));
        if !(self.lasting && (creates || folder.join(FILE).try_exists().map_err(inaccessible)?)) {
            let mut kept = self.in_memory.lock();
            let connection = match kept.take() {
                Some(connection) => connection,
                None => self.prepared(Connection::open_in_memory().map_err(failed)?)?,
            };
            let records = Records { connection: kept.insert(connection), warehouse };
            return records.settle().and_then(|()| work(&records));
        }
        fs::create_dir_all(&folder).map_err(inaccessible)?;
        let turn = File::open(&folder).map_err(inaccessible)?;
        turn.lock().map_err(inaccessible)?;
        // A connection must not cross a fork, so none outlives its turn.
        let opened = Connection::open(folder.join(FILE)).map_err(failed);
        let outcome = opened.and_then(|connection| {
            let records = Records { connection: &self.prepared(connection)?, warehouse };
            records.settle().and_then(|()| work(&records))
        });
        // Closing is not enough, since a child that was forked meanwhile has the folder open too.
        let _ = turn.unlock();
        outcome
    }

    fn prepared(&self, connection: Connection) -> Result<Connection> {
        connection.busy_timeout(BUSY_TIMEOUT).map_err(failed)?;
        let records = Records { connection: &connection, warehouse: &self.warehouse };
        records.run("PRAGMA foreign_keys = ON")?;
        let version = connection.pragma_query_value(None, "user_version", |row| row.get(0));
        match version.map_err(failed)? {
            FORMAT_VERSION => {}
            0 => {
                records.run(concat!("BEGIN IMMEDIATE;", include_str!("format.sql")))?;
                records.put_database(&Database {
                    name: DEFAULT_DATABASE.into(),
                    location: self.warehouse.clone(),
                    comment: "default database".into(),
                    owner: whoami::username(),
                    properties: Properties::new(),
                })?;
                records.run(&format!("PRAGMA user_version = {FORMAT_VERSION}; COMMIT"))?;
            }
            version => {
                let path = self.warehouse.join(FOLDER).join(FILE);
                let message = format!(
                    "The catalog {} has format {version}, and this firesteel knows only format \
                     {FORMAT_VERSION}. Upgrade firesteel.",
                    path.display()
                );
                return Err(CATALOG_STORE_TOO_NEW.error(message).with("version", version));
            }
        }
        Ok(connection)
    }
}

impl Records<'_> {
    fn run(&self, statements: &str) -> Result<()> {
        self.connection.execute_batch(statements).map_err(failed)
    }

    /// Whether it changed any row.
    fn change(&self, statement: &str, values: impl rusqlite::Params) -> Result<bool> {
        let mut statement = self.connection.prepare_cached(statement).map_err(failed)?;
        Ok(statement.execute(values).map_err(failed)? > 0)
    }

    fn select<T>(
        &self,
        query: &str,
        values: impl rusqlite::Params,
        read: impl Fn(&rusqlite::Row) -> Result<T, Box<dyn std::error::Error>>,
    ) -> Result<Vec<T>> {
        let mut statement = self.connection.prepare_cached(query).map_err(failed)?;
        let rows = statement.query_and_then(values, read).map_err(failed)?;
        rows.collect::<Result<_, _>>().map_err(failed)
    }

    /// A path inside the warehouse is stored relative to it, so that a copy of the warehouse never
    /// reads or deletes the original's files.
    fn stored_path(&self, path: &Path) -> String {
        path.strip_prefix(self.warehouse).unwrap_or(path).to_string_lossy().into_owned()
    }

    fn path_of(&self, stored: impl AsRef<Path>) -> PathBuf {
        self.warehouse.join(stored).components().collect()
    }
}
