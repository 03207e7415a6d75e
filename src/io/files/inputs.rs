//! The files that an RDD reads, found by Hadoop's rules, which are not those of a table.

use std::fs;
use std::path::{Path, PathBuf};

use firesteel_plan::DataFile;
use firesteel_types::Result;

use super::listing::{names_in, roots};
use crate::compression::compression;
use crate::conditions::{input_not_found, nested_input, unreadable};

/// The files of a list of files, folders and patterns that commas divide. A folder inside a folder
/// is an error, unless it `skips_folders`.
pub fn list_inputs(list: &str, skips_folders: bool) -> Result<Vec<DataFile>> {
    let mut files = Vec::new();
    for text in divide(list) {
        let (roots, _turn) = roots(text).map_err(|cause| match cause.condition().name {
            "PATH_NOT_FOUND" => input_not_found(text),
            _ => cause,
        })?;
        for root in roots {
            for path in if root.is_dir() { visible_children(&root)? } else { vec![root] } {
                let metadata = fs::metadata(&path).map_err(|cause| unreadable(&path, cause))?;
                if !metadata.is_dir() {
                    let (path, bytes) = (path.into(), metadata.len());
                    files.push(DataFile {
                        path,
                        bytes,
                        modified: None,
                        partition_values: Vec::new(),
                    });
                } else if !skips_folders {
                    return Err(nested_input(&path));
                }
            }
        }
    }
    Ok(files)
}

/// Whether Hadoop would cut this file into several splits.
pub fn is_splittable(path: &Path) -> bool {
    matches!(compression(path), None | Some("bz2"))
}

fn visible_children(folder: &Path) -> Result<Vec<PathBuf>> {
    let names = names_in(folder)?.into_iter();
    let visible = names.filter(|name| !matches!(name.as_encoded_bytes(), [b'.' | b'_', ..]));
    Ok(visible.map(|name| folder.join(name)).collect())
}

/// A comma between braces belongs to the pattern.
fn divide(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    list.split_terminator(move |character| {
        match character {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        character == ',' && depth == 0
    })
    .chain(list.is_empty().then_some(list))
}
