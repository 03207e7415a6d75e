//! What several statements share: lists of properties, and partition specifications.

use std::collections::HashSet;

use firesteel_plan::tables::{PartitionSpec, Properties};
use firesteel_plan::unresolved::Syntax;
use firesteel_types::{Condition, Error, Result};

use super::condition;
use crate::parser::Parser;
use crate::tokens::Kind;

const DEFAULT_IN_PARTITION: Condition =
    condition("REF_DEFAULT_VALUE_IS_NOT_ALLOWED_IN_PARTITION", "42601");
const DUPLICATE_CLAUSES: Condition = condition("DUPLICATE_CLAUSES", "42614");
const DUPLICATE_KEY: Condition = condition("DUPLICATE_KEY", "23505");
const EMPTY_PARTITION_VALUE: Condition =
    condition("INVALID_SQL_SYNTAX.EMPTY_PARTITION_VALUE", "42000");
const SET_NAMESPACE_PROPERTY: Condition =
    condition("UNSUPPORTED_FEATURE.SET_NAMESPACE_PROPERTY", "0A000");
const SET_TABLE_PROPERTY: Condition = condition("UNSUPPORTED_FEATURE.SET_TABLE_PROPERTY", "0A000");

/// The properties that have clauses of their own, or that only the catalog sets.
pub struct Reserved(Condition, &'static [&'static str]);

pub const OF_DATABASES: Reserved = Reserved(SET_NAMESPACE_PROPERTY, &["location", "owner"]);
pub const OF_TABLES: Reserved = Reserved(
    SET_TABLE_PROPERTY,
    &["external", "is_managed_location", "location", "owner", "provider"],
);
pub const NONE: Reserved = Reserved(SET_TABLE_PROPERTY, &[]);

impl Parser<'_> {
    /// Takes whichever of these clauses comes next, and refuses one that has been `seen`.
    pub(super) fn clause_among(
        &mut self,
        clauses: &[&'static str],
        seen: &mut Vec<&'static str>,
    ) -> Result<Option<&'static str>> {
        let start = self.start();
        let Some(clause) = self.eat_any(clauses) else { return Ok(None) };
        if seen.contains(&clause) {
            let message = format!("The clause {clause} is given twice.");
            return Err(self.error(DUPLICATE_CLAUSES, start, message).with("clauseName", clause));
        }
        seen.push(clause);
        Ok(Some(clause))
    }

    /// `('key' = 'value', other.key 1)`
    pub(super) fn key_values(&mut self, reserved: &Reserved) -> Result<Properties> {
        let start = self.start();
        let pair = |(key, value): (String, Option<String>)| match value {
            Some(value) => Ok((key, value)),
            None => Err(format!("Values must be specified for key(s): [{key}]")),
        };
        let pairs: Result<_, String> = self.entries(reserved)?.into_iter().map(pair).collect();
        pairs.map_err(|message| self.not_allowed(start, &message))
    }

    pub(super) fn bare_keys(&mut self, reserved: &Reserved) -> Result<Vec<String>> {
        let (start, entries) = (self.start(), self.entries(reserved)?);
        if let Some((key, _)) = entries.iter().find(|(_, value)| value.is_some()) {
            let message = format!("Values should not be specified for key(s): [{key}]");
            return Err(self.not_allowed(start, &message));
        }
        Ok(entries.into_iter().map(|(key, _)| key).collect())
    }

    fn entries(&mut self, reserved: &Reserved) -> Result<Vec<(String, Option<String>)>> {
        let mut seen = HashSet::new();
        let entry = |parser: &mut Self| {
            let start = parser.start();
            let key = match parser.kind(0) {
                // One string only, since the next may be the value.
                Kind::String => parser
                    .within(start..parser.token(0).end, Self::string)
                    .inspect(|_| parser.advance(1))?,
                _ => parser.qualified_name()?.join("."),
            };
            if reserved.1.contains(&&*key) {
                let message = format!("The property {key} is reserved, and cannot be set here.");
                return Err(parser.error(reserved.0, start, message).with("property", key));
            }
            if !seen.insert(key.clone()) {
                return Err(parser.duplicate_key(start, &key));
            }
            let has_value = parser.eat("=") || !parser.ends_item(0);
            let value = has_value.then(|| parser.entry_value()).transpose()?;
            if parser.is_operator(0) {
                return Err(parser.lacks("An expression as the value of an option"));
            }
            Ok((key, value))
        };
        self.parenthesized(|parser| parser.list(entry))
    }

    fn entry_value(&mut self) -> Result<String> {
        if self.kind(0) == Kind::String {
            return self.string();
        }
        let sign = if self.eat("-") { "-" } else { "" };
        if self.kind(0) != Kind::Number && !matches!(self.key(0), "TRUE" | "FALSE") {
            return Err(self.unexpected());
        }
        let value = format!("{sign}{}", self.source(0).to_lowercase());
        self.advance(1);
        Ok(value)
    }

    fn duplicate_key(&self, start: usize, key: &str) -> Error {
        self.error(DUPLICATE_KEY, start, format!("Found duplicate keys `{key}`."))
            .with("keyColumn", format!("`{key}`"))
    }

    /// `PARTITION (a = 1, b)`, or nothing.
    pub(super) fn partly_dynamic_partition(&mut self) -> Result<PartitionSpec> {
        if !(self.key(1) == "(" && self.eat("PARTITION")) {
            return Ok(PartitionSpec::new());
        }
        let mut seen = HashSet::new();
        let key = |parser: &mut Self| {
            let (start, name) = (parser.start(), parser.identifier()?);
            if !seen.insert(name.to_lowercase()) {
                return Err(parser.duplicate_key(start, &name));
            }
            if !parser.eat("=") {
                return Ok((name, None));
            }
            if parser.at("DEFAULT") {
                let message = "A PARTITION clause cannot have DEFAULT as a value.";
                return Err(parser.error(DEFAULT_IN_PARTITION, start, message));
            }
            let unexpected = parser.unexpected();
            let value = parser.value()?;
            match *value.syntax {
                Syntax::Literal(..) | Syntax::ZonedLiteral(..) | Syntax::Parameter(_) => {
                    Ok((name, Some(value)))
                }
                _ => Err(unexpected),
            }
        };
        self.parenthesized(|parser| parser.list(key))
    }

    /// `PARTITION (a = 1, b = 2)`, or nothing.
    pub(super) fn partition_if_any(&mut self) -> Result<PartitionSpec> {
        let (start, partition) = (self.start(), self.partly_dynamic_partition()?);
        let Some((name, _)) = partition.iter().find(|(_, value)| value.is_none()) else {
            return Ok(partition);
        };
        let message = format!("The partition key `{name}` needs a value.");
        Err(self.error(EMPTY_PARTITION_VALUE, start, message).with("partKey", format!("`{name}`")))
    }

    pub(super) fn named_partition(&mut self) -> Result<PartitionSpec> {
        if self.at("PARTITION (") { self.partition_if_any() } else { Err(self.unexpected()) }
    }
}
