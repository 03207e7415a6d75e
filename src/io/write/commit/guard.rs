//! The folders that no write may replace, and no statement remove.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::{env, fs};

use firesteel_types::{Condition, ErrorClass, Result};

use crate::conditions::url;

const PROTECTED_PATH: Condition = Condition::new(ErrorClass::Analysis, "PROTECTED_PATH", "42K03");

/// Refuses the root, the home folder, the working folder and any above them, by whatever name.
pub fn check_removable(path: &Path) -> Result<()> {
    let Some(wanted) = identity(path) else { return Ok(()) };
    let protected = [
        (Some(PathBuf::from("/")), "is the root folder"),
        (env::home_dir(), "is or holds the home folder"),
        (env::current_dir().ok(), "is or holds the working folder"),
    ];
    for (folder, reason) in protected {
        let Some(folder) = folder.and_then(|folder| fs::canonicalize(folder).ok()) else {
            continue;
        };
        if folder.ancestors().any(|above| identity(above) == Some(wanted)) {
            let path = url(path);
            return Err(PROTECTED_PATH
                .error(format!(
                    "Refusing to replace or remove {path}, which {reason}. \
                     Give the data a folder of its own."
                ))
                .with("path", path));
        }
    }
    Ok(())
}

fn identity(path: &Path) -> Option<(u64, u64)> {
    fs::metadata(path).ok().map(|metadata| (metadata.dev(), metadata.ino()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_root_is_refused_by_any_name() {
        let scratch = tempfile::tempdir().unwrap();
        assert!(check_removable(scratch.path()).is_ok());
        let link = scratch.path().join("link");
        std::os::unix::fs::symlink("/", &link).unwrap();
        for path in [Path::new("/"), Path::new("/.."), &link] {
            assert!(check_removable(path).unwrap_err().to_string().contains("the root folder"));
        }
        fs::remove_file(link).unwrap();
    }
}
