//! The type of what a variant holds, and of what a column of them holds.

use std::collections::BTreeMap;

use firesteel_codecs::variant::{Encoder, Node, Variant, Variants};
use firesteel_types::{DataType, DecimalType, Result, quote_if_needed, recurse};
use firesteel_vector::{Builder, Flat, Vector};

use crate::{Accumulator, BoundAggregate, Function, Groups};

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["schema_of_variant"],
        python: &["schema_of_variant(v: ColumnOrName)"],
        doc: "The type of what a variant holds.",
        example: ("schema_of_variant(parse_json('[1, 2]'))", "ARRAY<BIGINT>"),
        ..Function::scalar(|site| {
            let signature = site.exact_signature(1, &[DataType::Variant], DataType::String)?;
            signature.fallible_kernel(true, |call| {
                call.write(|variant: Variant, out| {
                    let mut schema = Schema::VOID;
                    schema.observe(variant, Scalar::of).map(|()| schema.write(out))
                })
            })
        })
    },
    Function {
        names: &["schema_of_variant_agg"],
        python: &["schema_of_variant_agg(v: ColumnOrName)"],
        doc: "The type that holds what all the variants of a group hold.",
        example: ("schema_of_variant_agg(parse_json('1.5'))", "DECIMAL(2,1)"),
        ..Function::aggregate(|site| {
            let signature = site.exact_signature(1, &[DataType::Variant], DataType::String)?;
            Ok(BoundAggregate::new(signature.with_nullable(false), Schemas::default))
        })
    },
];

/// Numbers, and then points in time, are listed from the narrowest to the widest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Scalar {
    Void,
    Bigint,
    Decimal {
        whole: u8,
        scale: u8,
    },
    Float,
    Double,
    Date,
    TimestampNtz,
    Timestamp,
    Boolean,
    String,
    Binary,
    Uuid,
    /// Values that have no other type in common.
    Variant,
}

enum Schema {
    Scalar(Scalar),
    Array(Box<Schema>),
    Object(BTreeMap<Box<[u8]>, Schema>),
}

impl Scalar {
    const NAMES: [(Self, &str); 12] = [
        (Self::Void, "VOID"),
        (Self::Bigint, "BIGINT"),
        (Self::Float, "FLOAT"),
        (Self::Double, "DOUBLE"),
        (Self::Date, "DATE"),
        (Self::TimestampNtz, "TIMESTAMP_NTZ"),
        (Self::Timestamp, "TIMESTAMP"),
        (Self::Boolean, "BOOLEAN"),
        (Self::String, "STRING"),
        (Self::Binary, "BINARY"),
        (Self::Uuid, "UUID"),
        (Self::Variant, "VARIANT"),
    ];

    fn of(node: Node) -> Self {
        match node.trimmed() {
            Node::Null => Self::Void,
            Node::Boolean(_) => Self::Boolean,
            Node::Integer(_) => Self::Bigint,
            Node::Float(_) => Self::Float,
            Node::Double(_) => Self::Double,
            Node::Decimal(unscaled, scale) => {
                let digits = unscaled.unsigned_abs().checked_ilog10().unwrap_or(0) as u8 + 1;
                Self::Decimal { whole: digits.saturating_sub(scale), scale }
            }
            Node::Date(_) => Self::Date,
            Node::Timestamp(_) => Self::Timestamp,
            Node::TimestampNtz(_) => Self::TimestampNtz,
            Node::String(_) => Self::String,
            Node::Binary(_) => Self::Binary,
            Node::Uuid(_) => Self::Uuid,
            Node::Object(_) | Node::Array(_) => Self::Variant,
        }
    }

    fn name(self) -> &'static str {
        Self::NAMES.iter().find(|(own, _)| *own == self).map_or("DECIMAL", |(_, name)| name)
    }

    /// The value that stands for this type in exported state.
    fn description(self) -> Node<'static> {
        match self {
            Self::Decimal { whole, scale } => Node::Decimal(whole.into(), scale),
            other => Node::String(other.name().as_bytes()),
        }
    }

    fn described_by(node: Node) -> Self {
        if let Node::Decimal(whole, scale) = node {
            return Self::Decimal { whole: whole as u8, scale };
        }
        let is_it = |name: &str| matches!(node, Node::String(text) if text == name.as_bytes());
        Self::NAMES.iter().find(|(_, name)| is_it(name)).map_or(Self::Variant, |(own, _)| *own)
    }

    fn wider(self, other: Self) -> Self {
        use Scalar::*;
        match (self.min(other), self.max(other)) {
            (narrow, wide) if narrow == wide || narrow == Void => wide,
            (Bigint, decimal @ Decimal { .. }) => decimal.wider(Decimal { whole: 20, scale: 0 }),
            (Decimal { scale: left, .. }, Decimal { whole, scale: right }) => {
                let scale = left.max(right);
                let fits = whole + scale <= DecimalType::MAX_PRECISION;
                if fits { Decimal { whole, scale } } else { Double }
            }
            (Decimal { .. }, Float) => Double,
            (_, wide @ (Float | Double)) => wide,
            (Date | TimestampNtz, wide @ (TimestampNtz | Timestamp)) => wide,
            _ => Variant,
        }
    }
}

impl Schema {
    const VOID: Self = Self::Scalar(Scalar::Void);

    /// Widens to hold `variant`, whose scalars have the types that `scalar` gives.
    fn observe(&mut self, variant: Variant, scalar: fn(Node) -> Scalar) -> Result<()> {
        let node = variant.node()?;
        match (&self, node) {
            (Self::Scalar(Scalar::Void), Node::Array(_)) => *self = Self::Array(Self::VOID.into()),
            (Self::Scalar(Scalar::Void), Node::Object(_)) => *self = Self::Object(BTreeMap::new()),
            _ => {}
        }
        match (self, node) {
            (Self::Array(element), Node::Array(members)) => {
                recurse(|| members.iter().try_for_each(|own| element.observe(own?.1, scalar)))?;
            }
            (Self::Object(fields), Node::Object(members)) => {
                for member in members.iter() {
                    let (name, value) = member?;
                    recurse(|| match fields.get_mut(name) {
                        Some(field) => field.observe(value, scalar),
                        None => {
                            fields.entry(name.into()).or_insert(Self::VOID).observe(value, scalar)
                        }
                    })?;
                }
            }
            (Self::Scalar(known), _) => *known = known.wider(scalar(node)),
            (_, _) if scalar(node) == Scalar::Void => {}
            (container, _) => *container = Self::Scalar(Scalar::Variant),
        }
        Ok(())
    }

    fn write(&self, out: &mut Vec<u8>) {
        match self {
            Self::Scalar(Scalar::Decimal { whole, scale }) => {
                out.extend(DataType::decimal(whole + scale, *scale).sql().bytes());
            }
            Self::Scalar(scalar) => out.extend(scalar.name().bytes()),
            Self::Array(element) => {
                out.extend(b"ARRAY<");
                recurse(|| element.write(out));
                out.push(b'>');
            }
            Self::Object(fields) => {
                out.extend(b"OBJECT<");
                for (position, (name, field)) in fields.iter().enumerate() {
                    out.extend(if position == 0 { &b""[..] } else { b", " });
                    out.extend(quote_if_needed(&String::from_utf8_lossy(name)).bytes());
                    out.extend(b": ");
                    recurse(|| field.write(out));
                }
                out.push(b'>');
            }
        }
    }

    /// Writes a variant of this shape, with a description in the place of each scalar.
    fn describe(&self, out: &mut Encoder) -> Result<()> {
        match self {
            Self::Scalar(scalar) => out.push(scalar.description()),
            Self::Array(element) => out.container(false, |out| element.describe(out.member(None))),
            Self::Object(fields) => out.container(true, |out| {
                fields.iter().try_for_each(|(name, field)| field.describe(out.member(Some(name))))
            }),
        }
    }
}

#[derive(Default)]
struct Schemas(Vec<Schema>);

impl Schemas {
    fn add(&mut self, groups: Groups, flat: &Flat, scalar: fn(Node) -> Scalar) -> Result<()> {
        let (variants, mut outcome) = (Variants::of(flat)?, Ok(()));
        groups.visit(flat.nulls(), |group, row| {
            if outcome.is_ok() {
                outcome = self.0[group].observe(variants.get(row), scalar);
            }
        });
        outcome
    }
}

impl Accumulator for Schemas {
    fn resize(&mut self, groups: usize) {
        self.0.resize_with(groups, || Schema::VOID);
    }

    fn update(&mut self, groups: Groups, arguments: &[Vector], _position: u64) -> Result<()> {
        self.add(groups, &arguments[0].flatten(), Scalar::of)
    }

    fn merge(&mut self, groups: &[u32], state: &[Flat]) -> Result<()> {
        self.add(Groups::Each(groups), &state[0], Scalar::described_by)
    }

    fn export(&mut self) -> Result<Vec<Flat>> {
        let (mut column, mut encoder) = (Builder::new(&DataType::Variant), Encoder::default());
        self.0.drain(..).try_for_each(|own| encoder.row(&mut column, |out| own.describe(out)))?;
        Ok(vec![column.finish()])
    }

    fn finish(&mut self) -> Result<Flat> {
        let (mut column, mut text) = (Builder::new(&DataType::String), Vec::new());
        for schema in self.0.drain(..) {
            text.clear();
            schema.write(&mut text);
            column.push_bytes(&text)?;
        }
        Ok(column.finish())
    }

    fn bytes(&self) -> usize {
        self.0.capacity() * size_of::<Schema>()
    }
}
