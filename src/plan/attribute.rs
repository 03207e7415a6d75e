//! Columns as plans know them.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use firesteel_types::{DataType, Field};
use serde::{Deserialize, Serialize};

/// The identity of a column. Within a plan, one operator defines it and others pass it on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ColumnId(u64);

pub type ColumnSet = foldhash::HashSet<ColumnId>;

impl ColumnId {
    pub fn fresh() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

impl fmt::Display for ColumnId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "#{}", self.0)
    }
}

/// A column of an operator's output. Its name is for display and may repeat.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Attribute {
    pub id: ColumnId,
    /// Shared, since a long chain of projections repeats each attribute at every step.
    pub field: Arc<Field>,
}

impl Attribute {
    /// A new column.
    pub fn fresh(field: Field) -> Self {
        Self { id: ColumnId::fresh(), field: Arc::new(field) }
    }

    pub fn name(&self) -> &Arc<str> {
        &self.field.name
    }

    pub fn data_type(&self) -> &DataType {
        &self.field.data_type
    }

    pub fn nullable(&self) -> bool {
        self.field.nullable
    }

    /// The same column, as seen from the padded side of an outer join.
    pub fn as_nullable(&self) -> Self {
        Self { id: self.id, field: Arc::new(Field { nullable: true, ..Field::clone(&self.field) }) }
    }
}
