//! Finds the data files under the paths that a user names.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use firesteel_codecs::options::{OptionReader, invalid_option};
use firesteel_codecs::text::{Zone, parse_timestamp};
use firesteel_plan::Options;
use firesteel_types::{Result, Settings, check_cancelled};

use super::known::modified_micros;
use super::paths;
use crate::conditions::{invalid_time, path_not_found, unreadable};
use crate::write::{RECORD, Turn, is_staging};

pub(super) struct Listing {
    pub files: Vec<Listed>,
    /// The folders at which the search for `key=value` names stops.
    pub bases: Vec<PathBuf>,
    /// Whether `recursiveFileLookup` takes every file, and no folder as a partition.
    pub recursive: bool,
}

pub(super) struct Listed {
    pub path: PathBuf,
    pub bytes: u64,
    pub time: Option<SystemTime>,
    /// As Spark has it.
    modified: i64,
    /// Whether it lies deeper than directly in a folder that was named.
    pub nested: bool,
}

impl Listed {
    fn new(path: PathBuf, metadata: &fs::Metadata, nested: bool) -> Self {
        Self {
            path,
            bytes: metadata.len(),
            time: metadata.modified().ok(),
            modified: modified_micros(metadata),
            nested,
        }
    }
}

pub(super) fn list(texts: &[String], options: &Options, settings: &Settings) -> Result<Listing> {
    let options = OptionReader::new(options);
    let after = time_option(options, "modifiedAfter", settings)?.unwrap_or(i64::MIN);
    let before = time_option(options, "modifiedBefore", settings)?.unwrap_or(i64::MAX);
    let recursive = options.flag("recursiveFileLookup")?.unwrap_or(false);
    let mut listing = Listing { files: Vec::new(), bases: Vec::new(), recursive };
    for text in texts {
        let (roots, _turn) = roots(text)?;
        for root in roots {
            let metadata = fs::metadata(&root).map_err(|cause| unreadable(&root, cause))?;
            if metadata.is_dir() {
                walk(&root, false, &mut listing.files)?;
                listing.bases.push(root);
            } else {
                listing.bases.extend(root.parent().map(Path::to_owned));
                listing.files.push(Listed::new(root, &metadata, false));
            }
        }
    }
    if let Some(text) = options.text("basePath") {
        let base = paths::local(text)?;
        if !listing.bases.iter().all(|root| root.starts_with(&base)) {
            return Err(invalid_option("basePath", text, "a folder above every path that is read"));
        }
        listing.bases = vec![base];
    }
    if let Some(filter) = options.text("pathGlobFilter") {
        let patterns = paths::patterns(filter)?;
        listing.files.retain(|file| {
            let name = file.path.file_name().unwrap_or_default().to_string_lossy();
            patterns.iter().any(|pattern| pattern.matches(&name))
        });
    }
    listing.files.retain(|file| after < file.modified && file.modified < before);
    Ok(listing)
}

fn time_option(options: OptionReader, name: &str, settings: &Settings) -> Result<Option<i64>> {
    let parse = |text: &str| {
        let zone = Zone::parse(options.text("timeZone").unwrap_or(&settings.semantics.time_zone))?;
        parse_timestamp(text.as_bytes(), &zone).ok_or_else(|| invalid_time(name, text))
    };
    options.text(name).map(parse).transpose()
}

/// The files and folders that one path stands for. No commit changes them while the turn is held.
pub(super) fn roots(text: &str) -> Result<(Vec<PathBuf>, Option<Turn>)> {
    let path = paths::local(text)?;
    let turn = table_of(&path).map(list_in_turn).transpose()?;
    if paths::is_pattern(text) {
        let mut found = paths::matches(text)?;
        if !found.is_empty() {
            let is_uncommitted = |name: &OsStr| is_staging(name) || name == RECORD;
            found.retain(|path| {
                !is_hidden(path.file_name().unwrap_or_default()) && !path.iter().any(is_uncommitted)
            });
            return Ok((found, turn));
        }
    }
    match path.try_exists() {
        Ok(true) => Ok((vec![path], turn)),
        Err(cause) if cause.kind() != ErrorKind::NotADirectory => Err(unreadable(&path, cause)),
        _ => Err(path_not_found(&path)),
    }
}

/// Whether a table's or a partition's folder is there, once any commit to the table is finished.
pub fn exists(folder: &Path) -> Result<bool> {
    let _turn = table_of(folder).map(list_in_turn).transpose()?;
    folder.try_exists().map_err(|cause| unreadable(folder, cause))
}

/// The folder that a path or a pattern reads all of, or some partitions or files of.
fn table_of(path: &Path) -> Option<&Path> {
    let is_part = |path: &Path| {
        let is_partition = path.file_name().is_some_and(|it| it.as_encoded_bytes().contains(&b'='));
        is_partition || paths::is_pattern(&path.to_string_lossy()) && !path.exists()
    };
    path.ancestors().find(|path| !is_part(path)).filter(|table| table.is_dir())
}

fn list_in_turn(folder: &Path) -> Result<Turn> {
    Turn::to_list(folder).map_err(|cause| unreadable(folder, cause))
}

/// What a folder holds, in order, once any commit to it is finished.
pub(super) fn names_in(folder: &Path) -> Result<Vec<OsString>> {
    check_cancelled()?;
    let read = || {
        let entries = fs::read_dir(folder).and_then(|entries| {
            entries.map(|entry| Ok(entry?.file_name())).collect::<std::io::Result<Vec<_>>>()
        });
        entries.map_err(|cause| unreadable(folder, cause))
    };
    let mut names = read()?;
    if names.iter().any(|name| name == RECORD) {
        names = list_in_turn(folder).and_then(|_turn| read())?;
    }
    names.sort_unstable();
    Ok(names)
}

/// The system ends a cycle of links with an error, which bounds the depth.
fn walk(folder: &Path, nested: bool, files: &mut Vec<Listed>) -> Result<()> {
    for name in names_in(folder)?.iter().filter(|name| !is_hidden(name)) {
        check_cancelled()?;
        let path = folder.join(name);
        let metadata = match fs::metadata(&path) {
            // Another program has just removed it. A link to nothing is still an error.
            Err(cause) if cause.kind() == ErrorKind::NotFound && !path.is_symlink() => continue,
            found => found.map_err(|cause| unreadable(&path, cause))?,
        };
        if metadata.is_dir() {
            walk(&path, true, files)?;
        } else {
            files.push(Listed::new(path, &metadata, nested));
        }
    }
    Ok(())
}

fn is_hidden(name: &OsStr) -> bool {
    let name = name.as_encoded_bytes();
    name.starts_with(b".")
        || name.starts_with(b"_") && !name.contains(&b'=')
        || name.ends_with(b"._COPYING_")
}
