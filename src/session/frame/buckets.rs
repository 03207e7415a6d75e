//! Preparing rows for bucketed files: each one's bucket, and their order.

use firesteel_plan::SortOrder;
use firesteel_plan::unresolved::{Expression, Relation, SortItem};
use firesteel_types::{DataType, Result, Value};

use super::Frame;

/// `bucketBy` and `sortBy`, or CLUSTERED BY and SORTED BY.
#[derive(Clone, Debug)]
pub struct Buckets {
    pub count: i32,
    pub columns: Vec<String>,
    pub sort_by: Vec<String>,
}

impl Frame {
    /// The rows in their files' order, with one more column: the bucket that Spark gives each.
    pub(crate) fn in_buckets(&self, buckets: &Buckets) -> Result<Self> {
        let column = |name: &String| self.column(&format!("`{}`", name.replace('`', "``")));
        let hash =
            Expression::call("hash", buckets.columns.iter().map(column).collect::<Result<_>>()?);
        let count = Expression::literal(Value::Integer(buckets.count.into()), DataType::Integer);
        let bucket = Expression::call("pmod", vec![hash, count]);
        let items = self.output().iter().map(|it| self.reference(it)).chain([bucket]).collect();
        let key = |name| Ok(SortItem { expression: column(name)?, order: SortOrder::ASCENDING });
        let keys: Vec<_> = buckets.sort_by.iter().map(key).collect::<Result<_>>()?;
        self.then(|input| {
            let input = match keys.is_empty() {
                true => input,
                false => Box::new(Relation::Sort { input, keys, global: false }),
            };
            Relation::Project { input, items }
        })
    }
}
