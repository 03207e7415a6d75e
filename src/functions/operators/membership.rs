//! `IN` with a list of values.

use std::cmp::Ordering;
use std::sync::{Arc, OnceLock};

use firesteel_types::{DataType, Result, Value};
use firesteel_vector::{BooleanBuffer, Flat, Native, NullBuffer, Values};
use foldhash::HashSet;

use super::comparison::compare;
use crate::adapters::{Call, nulls_of};
use crate::{BoundScalar, CallSite, Function, Notation};

/// Up to this many items, a vectorised comparison with each beats a hash set.
const SHORT_LIST: usize = 10;

pub(super) const FUNCTIONS: &[Function] = &[Function {
    names: &["in"],
    doc: "Whether a value equals any in a list, or null if that depends on a null.",
    example: ("2 IN (1, 2, NULL)", "true"),
    notation: Notation::Custom(|_, arguments| match arguments {
        [value, items @ ..] => format!("({value} IN ({}))", items.join(", ")),
        [] => "in()".to_owned(),
    }),
    strict: false,
    ..Function::scalar(bind)
}];

fn bind(site: &CallSite) -> Result<BoundScalar> {
    site.arity(1..)?;
    let types = site.data_types();
    let operand = site.common_type(&types)?;
    site.orderable(&operand)?;
    let items = &site.arguments[1..];
    let hashable = !operand.is_nested()
        && !operand.is_opaque()
        && !matches!(operand, DataType::Boolean | DataType::Null);
    let hashed =
        hashable && items.len() > SHORT_LIST && items.iter().all(|item| item.constant.is_some());
    let signature = site.casting_to(vec![operand.clone(); types.len()], DataType::Boolean);
    if !hashed {
        return signature.kernel(compare_with_each);
    }
    let set = OnceLock::new();
    signature.kernel(move |call| {
        if call.rows == 0 {
            return compare_with_each(call);
        }
        set.get_or_init(|| ItemSet::new(call, &operand)).find(&call.arguments[0].flatten())
    })
}

fn compare_with_each(call: Call) -> Result<Flat> {
    let (value, items) = (&call.arguments[0], &call.arguments[1..]);
    let (mut found, mut known) = (BooleanBuffer::new_unset(call.rows), None);
    for item in items {
        let nulls = NullBuffer::union(nulls_of(value).as_ref(), nulls_of(item).as_ref());
        let equal = Flat::new(compare(value, item, Ordering::Equal)?, nulls);
        found = &found | &equal.true_rows()?;
        known = NullBuffer::union(known.as_ref(), equal.nulls());
    }
    let nulls = known.map(|known| NullBuffer::new(known.inner() | &found));
    Ok(Flat::new(found, nulls))
}

#[derive(Default)]
struct ItemSet {
    numbers: HashSet<i128>,
    strings: HashSet<Arc<[u8]>>,
    has_null: bool,
}

impl ItemSet {
    fn new(call: Call, data_type: &DataType) -> Self {
        let mut set = Self::default();
        for item in &call.arguments[1..] {
            match item.entries().value(0, data_type) {
                Value::Integer(number) => set.numbers.extend([i128::from(number)]),
                Value::Decimal(number) => set.numbers.extend([number]),
                Value::Float(number) => set.numbers.extend([i128::from(number.word())]),
                Value::Bytes(bytes) => set.strings.extend([bytes]),
                _ => set.has_null = true,
            }
        }
        set
    }

    fn find(&self, values: &Flat) -> Result<Flat> {
        let rows = values.len();
        let has = |number: i128| self.numbers.contains(&number);
        let found = match (values.values(), values.integers()) {
            (_, Some(numbers)) => BooleanBuffer::collect_bool(rows, |row| has(numbers[row].into())),
            (Values::I128(numbers), _) => {
                BooleanBuffer::collect_bool(rows, |row| has(numbers[row]))
            }
            (Values::F32(numbers), _) => numbers.iter().map(|n| has(n.word().into())).collect(),
            (Values::F64(numbers), _) => numbers.iter().map(|n| has(n.word().into())).collect(),
            _ => values.strings()?.iter().map(|text| self.strings.contains(text)).collect(),
        };
        let unknown = self.has_null.then(|| NullBuffer::new(found.clone()));
        Ok(Flat::new(found, NullBuffer::union(values.nulls(), unknown.as_ref())))
    }
}
