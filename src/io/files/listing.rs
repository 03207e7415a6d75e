//! Finds the data files under the paths that a user names.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use firesteel_codecs::options::{OptionReader, invalid_option};
use firesteel_plan::Options;
use firesteel_types::Result;

use super::paths;
use crate::conditions::{path_not_found, unreadable};
use crate::write::finish_interrupted_commit;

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
    /// Whether it lies deeper than directly in a folder that was named.
    pub nested: bool,
}

pub(super) fn list(texts: &[String], options: &Options) -> Result<Listing> {
    let options = OptionReader::new(options);
    options.refuse(&["modifiedBefore", "modifiedAfter"])?;
    options.refuse_true(&["ignoreCorruptFiles", "ignoreMissingFiles"])?;
    let recursive = options.flag("recursiveFileLookup")?.unwrap_or(false);
    let mut listing = Listing { files: Vec::new(), bases: Vec::new(), recursive };
    for text in texts {
        for root in roots(text)? {
            let metadata = fs::metadata(&root).map_err(|cause| unreadable(&root, cause))?;
            if metadata.is_dir() {
                walk(&root, false, &mut listing.files)?;
                listing.bases.push(root);
            } else {
                listing.bases.extend(root.parent().map(Path::to_owned));
                listing.files.push(Listed { path: root, bytes: metadata.len(), nested: false });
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
    Ok(listing)
}

/// The files and folders that one path stands for.
pub(super) fn roots(text: &str) -> Result<Vec<PathBuf>> {
    let path = paths::local(text)?;
    if paths::is_pattern(text) {
        let mut found = paths::matches(text)?;
        if !found.is_empty() {
            found.retain(|path| !is_hidden(path.file_name().unwrap_or_default()));
            return Ok(found);
        }
    }
    let exists = || match path.try_exists() {
        Err(cause) if cause.kind() == ErrorKind::NotADirectory => Ok(false),
        other => other.map_err(|cause| unreadable(&path, cause)),
    };
    if !exists()? {
        finish_interrupted_commit(&path)?;
        if !exists()? {
            return Err(path_not_found(&path));
        }
    }
    Ok(vec![path])
}

/// What a folder holds, in order.
pub(super) fn names_in(folder: &Path) -> Result<Vec<OsString>> {
    let entries = fs::read_dir(folder).and_then(|entries| {
        entries.map(|entry| Ok(entry?.file_name())).collect::<std::io::Result<Vec<_>>>()
    });
    let mut names = entries.map_err(|cause| unreadable(folder, cause))?;
    names.sort_unstable();
    Ok(names)
}

/// The system ends a cycle of links with an error, which bounds the depth.
fn walk(folder: &Path, nested: bool, files: &mut Vec<Listed>) -> Result<()> {
    for name in names_in(folder)?.iter().filter(|name| !is_hidden(name)) {
        let path = folder.join(name);
        let metadata = fs::metadata(&path).map_err(|cause| unreadable(&path, cause))?;
        if metadata.is_dir() {
            walk(&path, true, files)?;
        } else {
            files.push(Listed { path, bytes: metadata.len(), nested });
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
