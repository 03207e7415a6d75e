//! What a user's path means: a local file, or a pattern of them in Hadoop's glob syntax.

use std::path::{Component, Path, PathBuf};

use firesteel_codecs::options::invalid_option;
use firesteel_types::{Error, Result};
use glob::Pattern;

use crate::conditions::unreadable;

/// The most patterns that `{a,b}` groups may multiply to.
const MOST_ALTERNATIVES: usize = 100_000;

/// The absolute path that a plain path or a `file:` URL names.
pub fn local(text: &str) -> Result<PathBuf> {
    let path = without_scheme(text)?;
    let absolute = std::path::absolute(path).map_err(|cause| unreadable(path.as_ref(), cause))?;
    // As in Hadoop, `..` is resolved by the text and not through links.
    let mut resolved = PathBuf::new();
    for component in absolute.components() {
        match component {
            Component::ParentDir => drop(resolved.pop()),
            other => resolved.push(other),
        }
    }
    Ok(resolved)
}

fn without_scheme(text: &str) -> Result<&str> {
    let is_scheme = |name: &str| {
        name.len() > 1 && name.bytes().all(|c| c.is_ascii_alphanumeric() || b"+-.".contains(&c))
    };
    let path = match text.split_once(':') {
        Some(("file", path)) => match path.strip_prefix("//") {
            None => path,
            Some(path) if path.starts_with('/') => path,
            Some(path) if path.starts_with("localhost/") => &path["localhost".len()..],
            Some(_) => return Err(invalid_option("path", text, "a file: URL with no host")),
        },
        Some((scheme, rest)) if is_scheme(scheme) && rest.starts_with('/') => {
            return Err(Error::not_implemented(format!("The file system `{scheme}:`")));
        }
        _ => text,
    };
    if path.is_empty() {
        return Err(invalid_option("path", text, "the path of a file or a folder"));
    }
    Ok(path)
}

pub(crate) fn is_pattern(text: &str) -> bool {
    text.contains(['*', '?', '[', '{', '\\'])
}

/// The existing paths that match a pattern, in order of name.
pub(crate) fn matches(text: &str) -> Result<Vec<PathBuf>> {
    let path = without_scheme(text)?;
    let mut found = Vec::new();
    for pattern in patterns(path)? {
        let invalid = |_| invalid_option("path", text, "a path or a glob pattern");
        for entry in glob::glob(pattern.as_str()).map_err(invalid)? {
            let entry = entry.map_err(|cause| unreadable(cause.path(), cause.error()))?;
            found.push(local(&Path::new(".").join(entry).to_string_lossy())?);
        }
    }
    found.sort();
    found.dedup();
    Ok(found)
}

/// A Hadoop glob as patterns of the `glob` crate, which has no `{a,b}`, `[^a]` or backslash.
pub(crate) fn patterns(text: &str) -> Result<Vec<Pattern>> {
    let invalid = || invalid_option("path", text, "a well-formed glob pattern");
    // For each open group: the prefixes before it, and its finished alternatives.
    let mut groups: Vec<(Vec<String>, Vec<String>)> = Vec::new();
    let mut current = vec![String::new()];
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        let piece = match (character, groups.last_mut()) {
            ('{', _) => {
                groups.push((current.clone(), Vec::new()));
                continue;
            }
            (',', Some((prefixes, finished))) => {
                finished.extend(std::mem::replace(&mut current, prefixes.clone()));
                if finished.len() > MOST_ALTERNATIVES {
                    return Err(invalid_option("path", text, "at most 100,000 alternatives"));
                }
                continue;
            }
            ('}', Some((_, finished))) => {
                current.append(finished);
                groups.pop();
                continue;
            }
            ('\\', _) => Pattern::escape(&characters.next().ok_or_else(invalid)?.to_string()),
            ('[', _) if characters.next_if_eq(&'^').is_some() => "[!".to_owned(),
            // Hadoop has no recursive wildcard.
            ('*', _) if characters.peek() == Some(&'*') => continue,
            _ => character.to_string(),
        };
        current.iter_mut().for_each(|pattern| pattern.push_str(&piece));
    }
    if !groups.is_empty() {
        return Err(invalid());
    }
    current.iter().map(|pattern| Pattern::new(pattern).map_err(|_| invalid())).collect()
}
