//! Collations: their names, and the string types that have one.
//!
//! A collated string is stored as any other. The planner compares such strings by their keys, so
//! operators and kernels need no cases for them.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Condition, DataType, ErrorClass, Field, Result, recurse};

const INVALID_NAME: Condition =
    Condition::new(ErrorClass::Spark, "COLLATION_INVALID_NAME", "42704");

/// For each locale: Spark's name, the BCP 47 tag, the language and the country.
const LOCALES: &str = include_str!("collation_locales.txt");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Collation {
    pub rules: CollationRules,
    pub ignores_case: bool,
    pub ignores_accents: bool,
    pub ignores_trailing_spaces: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum CollationRules {
    CodePoints,
    /// Unicode's order, as tailored by the locale of this number if there is one.
    Unicode(Option<u8>),
}

pub struct Locale {
    name: &'static str,
    pub tag: &'static str,
    pub language: &'static str,
    pub country: &'static str,
}

fn locales() -> impl Iterator<Item = Locale> {
    LOCALES.lines().map(|line| {
        let mut parts = line.split('|');
        let [name, tag, language, country] = [(); 4].map(|()| parts.next().unwrap_or_default());
        Locale { name, tag, language, country }
    })
}

impl Collation {
    pub const BINARY: Self = Self {
        rules: CollationRules::CodePoints,
        ignores_case: false,
        ignores_accents: false,
        ignores_trailing_spaces: false,
    };

    /// In any case, and with or without the schema `SYSTEM.BUILTIN`.
    pub fn named(name: &str) -> Result<Self> {
        let capitals = name.to_ascii_uppercase();
        Self::parse(capitals.strip_prefix("SYSTEM.BUILTIN.").unwrap_or(&capitals)).ok_or_else(
            || {
                let message =
                    format!("{name} is no collation. The function `collations` lists them.");
                INVALID_NAME.error(message).with("collationName", name)
            },
        )
    }

    fn parse(mut name: &str) -> Option<Self> {
        let (mut case, mut accents, mut trims) = (None, None, None);
        while let Some((rest, specifier)) = name.rsplit_once('_') {
            let (setting, value) = match specifier {
                "CS" | "CI" => (&mut case, specifier == "CI"),
                "AS" | "AI" => (&mut accents, specifier == "AI"),
                "RTRIM" => (&mut trims, true),
                _ => break,
            };
            if setting.replace(value).is_some_and(|earlier| earlier != value) {
                return None;
            }
            name = rest;
        }
        let rules = match name {
            "UTF8_BINARY" | "UTF8_LCASE" if case.or(accents).is_none() => {
                CollationRules::CodePoints
            }
            "UNICODE" => CollationRules::Unicode(None),
            _ => {
                let number = locales().position(|locale| locale.name.eq_ignore_ascii_case(name))?;
                CollationRules::Unicode(Some(number as u8))
            }
        };
        Some(Self {
            rules,
            ignores_case: case == Some(true) || name == "UTF8_LCASE",
            ignores_accents: accents == Some(true),
            ignores_trailing_spaces: trims.is_some(),
        })
    }

    /// Every collation, those without a locale first.
    pub fn all() -> impl Iterator<Item = Self> {
        let variant = |rules, flags: u8| Self {
            rules,
            ignores_case: flags & 4 != 0,
            ignores_accents: flags & 2 != 0,
            ignores_trailing_spaces: flags & 1 != 0,
        };
        let numbers = [None].into_iter().chain((0..locales().count() as u8).map(Some));
        let tailored = numbers.map(CollationRules::Unicode);
        let plain = [0, 4, 1, 5].map(|flags| variant(CollationRules::CodePoints, flags));
        let variants = move |rules| [0, 2, 3, 4, 6, 7, 5, 1].map(|flags| variant(rules, flags));
        plain.into_iter().chain(tailored.flat_map(variants))
    }

    pub fn locale(self) -> Option<Locale> {
        let CollationRules::Unicode(number) = self.rules else { return None };
        locales().nth(number?.into())
    }

    pub fn string_type(self) -> DataType {
        if self == Self::BINARY { DataType::String } else { DataType::Collated(self) }
    }
}

impl fmt::Display for Collation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let suffix = |applies: bool, suffix| if applies { suffix } else { "" };
        match self.rules {
            CollationRules::CodePoints if self.ignores_case => out.write_str("UTF8_LCASE")?,
            CollationRules::CodePoints => out.write_str("UTF8_BINARY")?,
            CollationRules::Unicode(_) => {
                out.write_str(self.locale().map_or("UNICODE", |locale| locale.name))?;
                out.write_str(suffix(self.ignores_case, "_CI"))?;
                out.write_str(suffix(self.ignores_accents, "_AI"))?;
            }
        }
        out.write_str(suffix(self.ignores_trailing_spaces, "_RTRIM"))
    }
}

impl DataType {
    /// The collation of a string, or of the strings that an array holds.
    pub fn collation(&self) -> Option<Collation> {
        let mut part = self;
        while let Self::Array { element, .. } = part {
            part = element;
        }
        match part {
            Self::String => Some(Collation::BINARY),
            Self::Collated(collation) => Some(*collation),
            _ => None,
        }
    }

    /// Whether a string at any depth has another collation than the binary one.
    #[inline]
    pub fn is_collated(&self) -> bool {
        let is_it = |part: &Self| matches!(part, Self::Collated(_));
        is_it(self) || self.is_nested() && self.contains(&is_it)
    }

    pub fn uncollated(&self) -> Self {
        if self.is_collated() { self.with_strings(&|_| Self::String) } else { self.clone() }
    }

    /// This type with each string in it replaced, given its collation.
    pub fn with_strings(&self, replace: &impl Fn(Collation) -> Self) -> Self {
        recurse(|| match self {
            Self::String => replace(Collation::BINARY),
            Self::Collated(collation) => replace(*collation),
            Self::Array { element, contains_null } => {
                Self::array(element.with_strings(replace), *contains_null)
            }
            Self::Map { key, value, value_contains_null } => Self::map(
                key.with_strings(replace),
                value.with_strings(replace),
                *value_contains_null,
            ),
            Self::Struct(fields) => {
                let field = |own: &Field| Field {
                    data_type: own.data_type.with_strings(replace),
                    ..own.clone()
                };
                Self::Struct(fields.iter().map(field).collect())
            }
            other => other.clone(),
        })
    }
}

impl Field {
    pub fn uncollated(&self) -> Self {
        Self { data_type: self.data_type.uncollated(), ..self.clone() }
    }
}
