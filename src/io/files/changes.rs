//! Fails a scan whose file is no longer the one that was listed, so that it never mixes the two.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use firesteel_plan::DataFile;
use firesteel_types::{Result, Value};
use firesteel_vector::{Selection, Vector};

use crate::conditions::changed;
use crate::{Morsel, MorselReader};

/// A file as it was listed.
#[derive(Clone)]
pub(crate) struct Version {
    path: Arc<Path>,
    bytes: u64,
    modified: Option<SystemTime>,
}

/// A morsel or its reader, whose file is checked before and after it is read.
struct Checked<T> {
    inner: T,
    version: Version,
}

impl Version {
    pub(crate) fn of(file: &DataFile) -> Self {
        Self { path: file.path.clone(), bytes: file.bytes, modified: file.modified }
    }

    /// A file that has gone is left to its reader, which may have been told to ignore that.
    pub(crate) fn check(&self) -> Result<()> {
        match (fs::metadata(&self.path), self.modified) {
            (Ok(now), Some(then))
                if now.is_file()
                    && (now.len(), now.modified().ok()) != (self.bytes, Some(then)) =>
            {
                Err(changed(&self.path))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn guard(&self, inner: Box<dyn Morsel>) -> Box<dyn Morsel> {
        Box::new(Checked { inner, version: self.clone() })
    }
}

impl Morsel for Checked<Box<dyn Morsel>> {
    fn partition(&self) -> u32 {
        self.inner.partition()
    }

    fn rows(&self) -> usize {
        self.inner.rows()
    }

    fn bounds(&self, column: usize) -> Option<(Value, Value)> {
        self.inner.bounds(column)
    }

    fn open(&self) -> Result<Box<dyn MorselReader + '_>> {
        let opened = self.inner.open();
        self.version.check()?;
        Ok(Box::new(Checked { inner: opened?, version: self.version.clone() }))
    }
}

impl MorselReader for Checked<Box<dyn MorselReader + '_>> {
    fn advance(&mut self) -> Result<Option<usize>> {
        match self.inner.advance() {
            Ok(Some(rows)) => Ok(Some(rows)),
            end => self.version.check().and(end),
        }
    }

    fn read(&mut self, column: usize, rows: Option<&Selection>) -> Result<Vector> {
        self.inner.read(column, rows).or_else(|error| self.version.check().and(Err(error)))
    }
}
