//! Spark's inference of a schema from XML records.
//!
//! An element with attributes or children is a struct, and one that repeats in its parent an array.

use firesteel_types::{DataType, Field, Fields, Result, recurse};
use foldhash::HashMap;

use super::Records;
use super::dialect::{Dialect, trim};
use super::scalars::Scalars;
use super::tree::{Kind, NodeId, Tree};
use crate::number_types::wider_number;
use crate::options::{OptionReader, ParseMode, malformed_record};

pub struct InferenceRules {
    infers_types: bool,
    prefers_decimal: bool,
    prefers_date: bool,
    case_sensitive: bool,
    mode: ParseMode,
    corrupt_record_column: String,
    dialect: Dialect,
    scalars: Scalars,
}

/// What is known of the records seen so far.
#[derive(Default)]
pub struct Inference {
    root: Members,
    saw_malformed: bool,
}

struct Guess {
    name: String,
    /// The type of its plain values, and the fields of those that were structs.
    scalar: DataType,
    members: Members,
    repeats: bool,
    /// The visit of the parent in which it was last seen.
    seen_in: u64,
}

#[derive(Default)]
struct Members {
    fields: Vec<Guess>,
    /// Each spelling that was seen and, unless case matters, its lower case.
    positions: HashMap<String, usize>,
    visits: u64,
}

impl InferenceRules {
    pub fn new(options: OptionReader, time_zone: &str, case_sensitive: bool) -> Result<Self> {
        Ok(Self {
            infers_types: options.flag("inferSchema")?.unwrap_or(true),
            prefers_decimal: options.flag("prefersDecimal")?.unwrap_or(false),
            prefers_date: options.flag("preferDate")?.unwrap_or(true),
            case_sensitive,
            mode: options.mode(),
            corrupt_record_column: options.corrupt_record_column().to_owned(),
            dialect: Dialect::new(options)?,
            scalars: Scalars::new(options, time_zone)?,
        })
    }

    pub fn type_of(&self, document: &[u8]) -> Result<DataType> {
        let mut seen = Inference::default();
        seen.record(self, document, (&mut Tree::default(), &mut String::new()))?;
        Ok(DataType::Struct(self.fields_of([seen])))
    }

    /// The columns of the records that `parts` have seen.
    pub fn fields_of(&self, parts: impl IntoIterator<Item = Inference>) -> Fields {
        let mut root = Members::default();
        for part in parts {
            root.merge(part.root, self.case_sensitive);
            if part.saw_malformed && self.mode == ParseMode::Permissive {
                let position = root.position(&self.corrupt_record_column, self.case_sensitive);
                root.fields[position].widen(DataType::String);
            }
        }
        self.fields(root)
    }

    fn element(&self, tree: &Tree, element: NodeId, of: &mut Members, scratch: &mut String) {
        of.visits += 1;
        for member in tree.members(element) {
            let Some(name) = self.dialect.field_name(tree, member, scratch) else { continue };
            let position = of.position(name, self.case_sensitive);
            let guess = &mut of.fields[position];
            guess.repeats |= std::mem::replace(&mut guess.seen_in, of.visits) == of.visits;
            if tree.has(member, Kind::Element)
                || !self.dialect.excludes_attributes && tree.has(member, Kind::Attribute)
            {
                recurse(|| self.element(tree, member, &mut guess.members, scratch));
            } else if guess.scalar != DataType::String
                && let Some(text) = self.dialect.content(&tree.string(member))
                && (!trim(text).is_empty() || tree.kind(member) == Kind::Attribute)
            {
                guess.widen(match self.infers_types {
                    true => self.scalars.type_of(
                        text.as_bytes(),
                        self.prefers_decimal,
                        self.prefers_date,
                    ),
                    false => DataType::String,
                });
            }
        }
    }

    fn fields(&self, members: Members) -> Fields {
        let field = |Guess { name, scalar, mut members, repeats, .. }| {
            let value = members.fields.iter_mut().find(|it| it.name == self.dialect.value_tag);
            let data_type = match (value, scalar) {
                (Some(value), scalar) => {
                    value.widen(scalar);
                    DataType::Struct(recurse(|| self.fields(members)))
                }
                (None, DataType::Null) if members.visits > 0 => {
                    DataType::Struct(recurse(|| self.fields(members)))
                }
                (None, scalar) if scalar != DataType::Null && members.visits == 0 => scalar,
                _ => DataType::String,
            };
            Field::new(
                name,
                if repeats { DataType::array(data_type, true) } else { data_type },
                true,
            )
        };
        let mut fields: Vec<_> = members.fields.into_iter().map(field).collect();
        fields.sort_by(|left, right| left.name.encode_utf16().cmp(right.name.encode_utf16()));
        fields.into()
    }
}

impl Inference {
    pub fn observe(&mut self, rules: &InferenceRules, mut records: Records) -> Result<()> {
        let (mut tree, mut name) = (Tree::default(), String::new());
        while let Some(record) = records.next() {
            self.record(rules, record, (&mut tree, &mut name))?;
        }
        Ok(())
    }

    fn record(
        &mut self,
        rules: &InferenceRules,
        record: &[u8],
        (tree, scratch): (&mut Tree, &mut String),
    ) -> Result<()> {
        match tree.parse(record) {
            Ok(root) => rules.element(tree, root, &mut self.root, scratch),
            Err(_) if rules.mode == ParseMode::FailFast => return Err(malformed_record(record)),
            Err(_) => self.saw_malformed = true,
        }
        Ok(())
    }
}

impl Guess {
    fn widen(&mut self, seen: DataType) {
        use DataType::{Date, Null, Timestamp};
        self.scalar = match (&self.scalar, &seen) {
            (known, seen) if known == seen || *seen == Null => return,
            (Null, _) => seen,
            (Date, Timestamp) | (Timestamp, Date) => Timestamp,
            (known, seen) => wider_number(known, seen).unwrap_or(DataType::String),
        };
    }
}

impl Members {
    /// The position of a field, which is added if it is new.
    #[inline]
    fn position(&mut self, name: &str, case_sensitive: bool) -> usize {
        if let Some(&position) = self.positions.get(name) {
            return position;
        }
        let key = if case_sensitive { name.to_owned() } else { name.to_lowercase() };
        let position = *self.positions.entry(key).or_insert(self.fields.len());
        self.positions.insert(name.into(), position);
        if position == self.fields.len() {
            let (name, scalar, members) = (name.into(), DataType::Null, Self::default());
            self.fields.push(Guess { name, scalar, members, repeats: false, seen_in: 0 });
        }
        position
    }

    fn merge(&mut self, other: Self, case_sensitive: bool) {
        self.visits += other.visits;
        for seen in other.fields {
            let position = self.position(&seen.name, case_sensitive);
            let known = &mut self.fields[position];
            known.repeats |= seen.repeats;
            known.widen(seen.scalar);
            recurse(|| known.members.merge(seen.members, case_sensitive));
        }
    }
}
