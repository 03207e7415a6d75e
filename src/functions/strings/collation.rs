//! Giving strings a collation, and the keys by which they are then compared.

use std::sync::Arc;

use firesteel_types::{
    Collation, CollationRules, Condition, DataType, Error, ErrorClass, Field, Result, Value,
    recurse,
};
use firesteel_vector::{Flat, OffsetBuffer, StringsBuilder, Values, Vector};
use icu_collator::options::{CaseLevel, CollatorOptions, Strength};
use icu_collator::{CollatorBorrowed, CollatorPreferences};

use crate::{BoundScalar, CallSite, Function, Notation, Template};

const NON_FOLDABLE_ARGUMENT: Condition =
    Condition::new(ErrorClass::Analysis, "NON_FOLDABLE_ARGUMENT", "42K08");

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["collate"],
        python: &["collate(col: ColumnOrName, collation: str)"],
        doc: "A string under the collation of this name.",
        example: ("collate('a', 'UTF8_LCASE') = 'A'", "true"),
        notation: Notation::Custom(|name, arguments| {
            let mut arguments = arguments.to_vec();
            if let [_, collation] = &mut arguments[..] {
                *collation = collation.rsplit('.').next().unwrap_or_default().into();
            }
            Notation::call(name, &arguments, &[])
        }),
        ..Function::scalar(|site| {
            site.arity(2..=2)?;
            let parameters = vec![string(site, 0)?, string(site, 1)?];
            let name = site.arguments[1].constant.as_ref().and_then(Value::as_bytes);
            let name = name.ok_or_else(|| {
                NON_FOLDABLE_ARGUMENT
                    .error("The collation of `collate` must be a constant string.")
                    .with("funcName", "`collate`")
                    .with("paramName", "`collationName`")
                    .with("paramType", "\"STRING\"")
            })?;
            let returns = Collation::named(&String::from_utf8_lossy(name))?.string_type();
            Ok(unchanged(site, parameters, returns))
        })
    },
    Function {
        names: &["collation"],
        python: &["collation(col: ColumnOrName)"],
        doc: "The full name of a string's collation.",
        example: ("collation('a')", "SYSTEM.BUILTIN.UTF8_BINARY"),
        ..Function::rewrite(|site| {
            site.arity(1..=1)?;
            let collation = string(site, 0)?.collation().unwrap_or(Collation::BINARY);
            let name = Value::string(&format!("SYSTEM.BUILTIN.{collation}"));
            Ok(Template::Literal(name, DataType::String))
        })
    },
    Function {
        names: &["same strings"],
        doc: "Its argument, to which the planner gives a type with other collations.",
        example: ("`same strings`('a')", "a"),
        ..Function::scalar(|site| {
            site.arity(1..=1)?;
            Ok(unchanged(site, site.data_types(), site.data_type(0).clone()))
        })
    },
    Function {
        names: &["collation key"],
        doc: "A value whose collated strings are replaced by bytes that compare as they do.",
        example: ("`collation key`('A' COLLATE UTF8_LCASE)", "a"),
        ..Function::scalar(|site| {
            site.arity(1..=1)?;
            let keys = Keys::of(site.data_type(0))?;
            let returns = site.data_type(0).with_strings(&|_| DataType::Binary);
            site.casting_to(site.data_types(), returns).kernel(move |call| keys.make(call.flat(0)))
        })
    },
    Function {
        names: &["with collation key"],
        doc: "A string, or each of an array, as a struct of its key and itself.",
        example: ("`with collation key`('a')", "{a, a}"),
        ..Function::scalar(with_key)
    },
    Function {
        names: &["lowercase letters"],
        doc: "A string with each letter as UTF8_LCASE searches for it, and as many letters.",
        example: ("`lowercase letters`('İAς')", "İaσ"),
        ..Function::scalar(|site| {
            site.signature(&[DataType::String], DataType::String)?
                .kernel(|call| call.write(|text: &[u8], out| lowercase(text, "İ", out)))
        })
    },
];

/// The type of an argument that must be a string as it is.
fn string(site: &CallSite, index: usize) -> Result<DataType> {
    match site.data_type(index) {
        DataType::Null => Ok(DataType::String),
        own @ (DataType::String | DataType::Collated(_)) => Ok(own.clone()),
        _ => Err(site.unexpected_type(index, "STRING")),
    }
}

fn unchanged(site: &CallSite, parameters: Vec<DataType>, returns: DataType) -> BoundScalar {
    let kernel = Box::new(|arguments: &[Vector], _| Ok(arguments[0].clone()));
    BoundScalar { signature: site.casting_to(parameters, returns), can_fail: false, kernel }
}

fn with_key(site: &CallSite) -> Result<BoundScalar> {
    site.arity(1..=1)?;
    let (text, array) = match site.data_type(0) {
        DataType::Array { element, contains_null } => (&**element, Some(*contains_null)),
        text => (text, None),
    };
    if text.is_nested() {
        return Err(Error::not_implemented(format!("Ordering {} in a function", text.quoted())));
    }
    let fields = [("key", DataType::Binary), ("value", text.clone())];
    let pair = DataType::Struct(fields.map(|(name, of)| Field::new(name, of, false)).into());
    let returns = array.map_or(pair.clone(), |contains_null| DataType::array(pair, contains_null));
    let keys = Keys::of(site.data_type(0))?;
    let pairs = |keys: &Flat, texts: &Flat| {
        let fields = [keys.clone(), texts.clone()].into();
        Flat::new(Values::Struct { fields, rows: texts.len() }, texts.nulls().cloned())
    };
    site.casting_to(site.data_types(), returns).kernel(move |call| {
        let (texts, keys) = (call.flat(0), keys.make(call.flat(0))?);
        Ok(match (keys.values(), texts.values()) {
            (Values::List { offsets, items: keys }, Values::List { offsets: spans, items }) => {
                let items = pairs(keys, &items.slice(spans.first() as usize, keys.len())).into();
                Flat::new(Values::List { offsets: offsets.clone(), items }, texts.nulls().cloned())
            }
            _ => pairs(&keys, texts),
        })
    })
}

/// How the keys of one type are made.
enum Keys {
    Same,
    Text(Collation, Option<Box<CollatorBorrowed<'static>>>),
    /// Of an array's elements, or of each field of a struct.
    Parts(Vec<Keys>),
}

impl Keys {
    fn of(data_type: &DataType) -> Result<Self> {
        recurse(|| match data_type {
            _ if !data_type.is_collated() => Ok(Self::Same),
            DataType::Collated(collation) => Ok(Self::Text(*collation, collator(*collation)?)),
            DataType::Array { element, .. } => Ok(Self::Parts(vec![Self::of(element)?])),
            DataType::Struct(fields) => {
                let parts = fields.iter().map(|field| Self::of(&field.data_type));
                parts.collect::<Result<_>>().map(Self::Parts)
            }
            _ => Err(Error::not_implemented(format!("Comparing {}", data_type.quoted()))),
        })
    }

    fn make(&self, flat: &Flat) -> Result<Flat> {
        let values = recurse(|| match (self, flat.values()) {
            (Self::Text(collation, collator), Values::Strings(strings)) => {
                let (mut keys, mut key) = (StringsBuilder::with_capacity(flat.len()), Vec::new());
                for mut text in strings.iter() {
                    while collation.ignores_trailing_spaces
                        && let [rest @ .., b' '] = text
                    {
                        text = rest;
                    }
                    key.clear();
                    match collator {
                        Some(collator) => {
                            let Ok(()) = collator.write_sort_key_utf8_to(text, &mut key);
                        }
                        None if collation.ignores_case => lowercase(text, "i\u{307}", &mut key),
                        None => key.extend_from_slice(text),
                    }
                    keys.push(&key);
                }
                Ok(keys.finish().into())
            }
            (Self::Parts(parts), Values::List { offsets, items }) => {
                let (first, last) = (offsets.first(), offsets.last());
                let used = items.slice(first as usize, (last - first) as usize);
                let offsets = OffsetBuffer::from_lengths(offsets.lengths());
                Ok(Values::List { offsets, items: Arc::new(parts[0].make(&used)?) })
            }
            (Self::Parts(parts), Values::Struct { fields, rows }) => {
                let fields = parts.iter().zip(fields.iter()).map(|(part, field)| part.make(field));
                Ok(Values::Struct { fields: fields.collect::<Result<_>>()?, rows: *rows })
            }
            (_, same) => Ok::<_, Error>(same.clone()),
        })?;
        Ok(Flat::new(values, flat.nulls().cloned()))
    }
}

fn collator(collation: Collation) -> Result<Option<Box<CollatorBorrowed<'static>>>> {
    if collation.rules == CollationRules::CodePoints {
        return Ok(None);
    }
    let tag = collation.locale().map_or("und", |locale| locale.tag);
    let locale = icu_locale_core::Locale::try_from_str(tag).map_err(Error::internal)?;
    let mut options = CollatorOptions::default();
    options.strength = Some(match (collation.ignores_accents, collation.ignores_case) {
        (true, _) => Strength::Primary,
        (false, true) => Strength::Secondary,
        (false, false) => Strength::Tertiary,
    });
    if collation.ignores_accents && !collation.ignores_case {
        options.case_level = Some(CaseLevel::On);
    }
    let collator = CollatorBorrowed::try_new(CollatorPreferences::from(&locale), options);
    Ok(Some(Box::new(collator.map_err(Error::internal)?)))
}

/// Lowercases each letter by itself. `dotted` stands for `İ`, the one whose lower case is two.
fn lowercase(text: &[u8], dotted: &str, out: &mut Vec<u8>) {
    if text.is_ascii() {
        return out.extend(text.iter().map(u8::to_ascii_lowercase));
    }
    for letter in String::from_utf8_lossy(text).chars() {
        let lower = match letter {
            'İ' => {
                out.extend_from_slice(dotted.as_bytes());
                continue;
            }
            'ς' => 'σ',
            _ => letter.to_lowercase().next().unwrap_or(letter),
        };
        out.extend_from_slice(lower.encode_utf8(&mut [0; 4]).as_bytes());
    }
}
