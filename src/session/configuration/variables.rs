//! Replaces `${name}` in SQL text with the value of the setting of that name.

use std::borrow::Cow;

use firesteel_types::{Error, Result};

use super::entries::SUBSTITUTE;
use super::{Configuration, values};
use crate::conditions::illegal_argument;

/// Values may hold references in turn. This many in one chain is taken to be a circle.
const MOST_LEVELS: usize = 16;

impl Configuration {
    /// As in Spark, quotes do not protect a reference, and a setting that has no value is empty.
    pub fn substitute<'a>(&self, text: &'a str) -> Result<Cow<'a, str>> {
        if !text.contains("${") || !values::boolean(SUBSTITUTE, &self.get(SUBSTITUTE)?)? {
            return Ok(text.into());
        }
        self.expand(text, 0).map(Cow::Owned)
    }

    fn expand(&self, text: &str, level: usize) -> Result<String> {
        if level > MOST_LEVELS {
            return Err(illegal_argument(format!("Circular reference in {text}")));
        }
        let mut pieces = text.split("${");
        let mut expanded = String::from(pieces.next().unwrap_or_default());
        for piece in pieces {
            let reference = piece.split_once('}');
            if let Some((name, rest)) = reference
                && let Some(value) = self.variable(name)?
            {
                expanded.extend([&self.expand(&value, level + 1)?, rest]);
            } else {
                expanded.extend(["${", piece]);
            }
        }
        Ok(expanded)
    }

    fn variable(&self, name: &str) -> Result<Option<String>> {
        if name.is_empty() || name.contains(char::is_whitespace) {
            return Ok(None);
        }
        Ok(match name.split_once(':').unwrap_or(("spark", name)) {
            ("spark" | "sparkconf" | "hivevar" | "hiveconf", key) => {
                Some(self.get_if_set(key).unwrap_or_default().into())
            }
            ("env", key) => std::env::var(key).ok(),
            ("system", _) => {
                return Err(Error::not_implemented(format!("The Java property ${{{name}}}")));
            }
            _ => None,
        })
    }
}
