//! Refuses a query that does something which a setting changes in a way that is not implemented.
//!
//! Programs set such things out of habit, so setting them is no error.

use firesteel_plan::{Expr, FileFormat};
use firesteel_types::{DataType, Error, Field, Result};

use super::entries::{ENTRIES, Kind};
use super::{Configuration, Direction};

/// Something that a query does.
#[derive(Clone, Copy)]
pub enum Use {
    /// It calls one of these functions, with arguments that pass the test.
    Call(&'static [&'static str], fn(&[Expr]) -> bool),
    /// It reads files that have, at any depth, a type that passes the test.
    Read(FileFormat, fn(&DataType) -> bool),
    Write(FileFormat, fn(&DataType) -> bool),
}

/// A setting that is not at its default, with what it affects.
#[derive(Clone)]
pub struct Unmet {
    setting: String,
    uses: &'static [Use],
}

impl Configuration {
    pub(super) fn unmet_settings(&self) -> Vec<Unmet> {
        let unmet = |&(key, default, kind): &(&str, &str, Kind)| {
            let Kind::Affects(uses) = kind else { return None };
            let value = self.get_if_set(key).filter(|v| !v.trim().eq_ignore_ascii_case(default))?;
            Some(Unmet { setting: format!("{key} set to '{value}'"), uses })
        };
        ENTRIES.iter().filter_map(unmet).collect()
    }

    pub(crate) fn check_call(&self, function: &str, arguments: &[Expr]) -> Result<()> {
        self.check(|used| match used {
            Use::Call(names, test) if names.contains(&function) && test(arguments) => {
                Some(format!("The function `{function}`"))
            }
            _ => None,
        })
    }

    pub(crate) fn check_files(
        &self,
        format: FileFormat,
        direction: Direction,
        columns: &[Field],
    ) -> Result<()> {
        self.check(|used| {
            let (verb, test) = match (used, direction) {
                (Use::Read(own, test), Direction::Read) if own == format => ("Reading", test),
                (Use::Write(own, test), Direction::Write) if own == format => ("Writing", test),
                _ => return None,
            };
            let column = columns.iter().find(|column| column.data_type.contains(&test))?;
            Some(format!("{verb} the column `{}`", column.name))
        })
    }

    /// `describe` says what the query does, if it is this use.
    fn check(&self, describe: impl Fn(Use) -> Option<String>) -> Result<()> {
        for Unmet { setting, uses } in &self.unmet {
            if let Some(what) = uses.iter().copied().find_map(&describe) {
                return Err(Error::not_implemented(format!("{what} with {setting}")));
            }
        }
        Ok(())
    }
}
