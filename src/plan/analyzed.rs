//! A logical plan together with what later queries need to find its columns by name.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::file_facts::FileColumn;
use crate::logical::PlanRef;
use crate::unresolved::Name;
use crate::{Attribute, ColumnId};

/// An analyzed relation: what a DataFrame or a view holds, and what later calls build on.
#[derive(Debug, Serialize, Deserialize)]
pub struct Analyzed {
    pub plan: PlanRef,
    /// For the first columns of the output. The others have the default label.
    pub labels: Arc<[Label]>,
    /// Columns under the plan's top projections that only a qualified name reaches: each side's
    /// copy of the keys of a USING join.
    pub hidden: Vec<(Attribute, Label)>,
    pub derivation: Derivation,
    /// The relations that this one was made from.
    pub inputs: Vec<Arc<Analyzed>>,
    /// Listed when a query first asks about the files under the plan.
    #[serde(skip)]
    pub file_columns: OnceLock<Vec<FileColumn>>,
    #[serde(skip)]
    index: LazyIndex,
}

/// What identifies a column to the user, beside its name.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Label {
    /// The `t` of `t.a`.
    pub qualifier: Option<Name>,
    /// The `db` of `db.t.a`.
    pub database: Option<Name>,
    /// What `df["a"]` looks for, where that is not the column's id: it outlasts the new ids that a
    /// union gives its output and that a join gives its right side.
    pub identity: Option<ColumnId>,
    /// For a column that a self-join has on both sides: the identity that the left side kept, and
    /// the right side, from which this one came.
    pub copy_of: Option<(ColumnId, Arc<Analyzed>)>,
}

/// How a relation's plan stands on its first input's, which decides whether a filter or a sort can
/// reach a column that the relation has dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Derivation {
    /// Only the output can be used.
    Opaque,
    /// Each row is a row of the input, so any of the input's columns can be passed on.
    Rows,
    /// Each row is the first of a set of duplicates.
    Deduplicated,
    /// Each row is a group, so keys and aggregates of the input's columns can be passed on.
    Groups,
}

/// An index is built only once a wide relation has been searched a few times, so that neither a
/// long chain of calls nor a wide select list takes quadratic time hashing names.
#[derive(Debug, Default)]
struct LazyIndex {
    searches: AtomicU32,
    index: OnceLock<Index>,
}

#[derive(Debug, Default)]
struct Index {
    by_lowercase_name: HashMap<String, Vec<usize>>,
    by_id: HashMap<ColumnId, usize>,
}

const NARROW_COLUMNS: usize = 32;
const SEARCHES_BEFORE_INDEXING: u32 = 32;

static NO_LABEL: Label = Label { qualifier: None, database: None, identity: None, copy_of: None };

impl Label {
    pub fn is_default(&self) -> bool {
        self.qualifier.is_none() && self.identity.is_none() && self.copy_of.is_none()
    }

    pub fn identity_of(&self, attribute: &Attribute) -> ColumnId {
        self.identity.unwrap_or(attribute.id)
    }
}

impl Analyzed {
    /// A relation whose columns go by their plain names, such as a source.
    pub fn new(plan: PlanRef) -> Self {
        Self::derived(plan, Arc::default(), Derivation::Opaque, Vec::new())
    }

    pub fn derived(
        plan: PlanRef,
        labels: Arc<[Label]>,
        derivation: Derivation,
        inputs: Vec<Arc<Analyzed>>,
    ) -> Self {
        let (hidden, file_columns, index) = Default::default();
        Self { plan, labels, hidden, derivation, inputs, file_columns, index }
    }

    pub fn with_hidden(mut self, hidden: Vec<(Attribute, Label)>) -> Self {
        self.hidden = hidden;
        self
    }

    pub fn label(&self, position: usize) -> &Label {
        self.labels.get(position).unwrap_or(&NO_LABEL)
    }

    pub fn column(&self, position: usize) -> (&Attribute, &Label) {
        (&self.plan.output[position], self.label(position))
    }

    pub fn columns(&self) -> impl Iterator<Item = (&Attribute, &Label)> + Clone {
        (0..self.plan.output.len()).map(|position| self.column(position))
    }

    pub fn hidden_columns(&self) -> impl Iterator<Item = (&Attribute, &Label)> + Clone {
        self.hidden.iter().map(|(attribute, label)| (attribute, label))
    }

    /// The positions of the columns whose names are the `same` as `name`. Names that are the same
    /// may differ only in letter case.
    pub fn positions_named(&self, name: &str, same: impl Fn(&str, &str) -> bool) -> Vec<usize> {
        let matches = |position: &usize| same(self.plan.output[*position].name(), name);
        match self.index() {
            Some(index) => {
                let candidates = index.by_lowercase_name.get(&name.to_lowercase());
                candidates.into_iter().flatten().copied().filter(matches).collect()
            }
            None => (0..self.plan.output.len()).filter(matches).collect(),
        }
    }

    pub fn position_of(&self, id: ColumnId) -> Option<usize> {
        match self.index() {
            Some(index) => index.by_id.get(&id).copied(),
            None => self.plan.output.iter().position(|attribute| attribute.id == id),
        }
    }

    fn index(&self) -> Option<&Index> {
        let LazyIndex { searches, index } = &self.index;
        let pays_off = self.plan.output.len() > NARROW_COLUMNS
            && searches.fetch_add(1, Ordering::Relaxed) >= SEARCHES_BEFORE_INDEXING;
        pays_off.then(|| index.get_or_init(|| Index::of(&self.plan.output)))
    }
}

impl Index {
    fn of(columns: &[Attribute]) -> Self {
        let mut index = Self::default();
        for (position, column) in columns.iter().enumerate() {
            index.by_lowercase_name.entry(column.name().to_lowercase()).or_default().push(position);
            index.by_id.entry(column.id).or_insert(position);
        }
        index
    }
}

/// Frees a long chain of DataFrames in a loop, so that the stack stays shallow.
impl Drop for Analyzed {
    fn drop(&mut self) {
        let mut pending = std::mem::take(&mut self.inputs);
        while let Some(input) = pending.pop() {
            if let Some(mut input) = Arc::into_inner(input) {
                pending.append(&mut input.inputs);
            }
        }
    }
}
