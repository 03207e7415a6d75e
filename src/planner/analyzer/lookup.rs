//! Finds a column in one relation, by name or as a DataFrame's own.

use std::sync::Arc;

use firesteel_plan::unresolved::{Analyzed, Label, Name};
use firesteel_plan::{Attribute, ColumnId};
use firesteel_types::{Error, Result};
use foldhash::HashSet;

use super::Context;
use super::conditions::{
    AMBIGUOUS_REFERENCE, AMBIGUOUS_SELF_JOIN, RESOLVED_ATTRIBUTE_APPEAR_IN_OPERATION,
    RESOLVED_ATTRIBUTE_MISSING_FROM_INPUT, WITH_SUGGESTION, WITHOUT_SUGGESTION, most_similar,
    quote,
};

/// How an expression asks for a column.
#[derive(Clone, Copy)]
pub enum Reference<'a> {
    Name(&'a [Name]),
    Frame(&'a Attribute, &'a Arc<Analyzed>),
}

pub struct Match<'a> {
    pub attribute: &'a Attribute,
    pub label: &'a Label,
    /// How many parts of the name it took. The others are fields.
    pub parts: usize,
    pub hidden: bool,
}

impl<'a> Match<'a> {
    fn of((attribute, label): (&'a Attribute, &'a Label), parts: usize, hidden: bool) -> Self {
        Self { attribute, label, parts, hidden }
    }

    /// The parts of the name that come after the column's.
    pub fn fields<'r>(&self, reference: Reference<'r>) -> &'r [Name] {
        match reference {
            Reference::Name(parts) => &parts[self.parts..],
            Reference::Frame(..) => &[],
        }
    }
}

impl Context<'_> {
    pub(super) fn lookup<'a>(
        self,
        relation: &'a Analyzed,
        reference: Reference,
    ) -> Result<Option<Match<'a>>> {
        match reference {
            Reference::Name(parts) => self.lookup_name(relation, parts),
            Reference::Frame(attribute, frame) => {
                let identity = identity_in(frame, attribute);
                check_not_copied(relation, identity, attribute, frame)?;
                Ok(lookup_identity(relation, identity))
            }
        }
    }

    pub(super) fn positions_named(self, relation: &Analyzed, name: &str) -> Vec<usize> {
        relation.positions_named(name, |left, right| self.same_name(left, right))
    }

    pub(super) fn is_qualified_by(self, label: &Label, qualifier: &[Name]) -> bool {
        let mut own = full_qualifier(label).rev();
        let is_next = |part: &Name| own.next().is_some_and(|own| self.same_name(own, part));
        !qualifier.is_empty() && qualifier.iter().rev().all(is_next)
    }

    /// `t.a` is a column of `t` rather than a field of a column `t`, and a hidden column is last.
    fn lookup_name<'a>(self, relation: &'a Analyzed, parts: &[Name]) -> Result<Option<Match<'a>>> {
        let named =
            |name| self.positions_named(relation, name).into_iter().map(|at| relation.column(at));
        let [first, rest @ ..] = parts else { return Ok(None) };
        if rest.is_empty() {
            return Ok(only(named(first), parts)?.map(|column| Match::of(column, 1, false)));
        }
        // `catalog.db.t.a`, `db.t.a`, then `t.a`.
        for length in (1..parts.len().min(4)).rev() {
            let qualified =
                |(_, label): &(_, &Label)| self.is_qualified_by(label, &parts[..length]);
            if let Some(column) = only(named(&parts[length]).filter(qualified), parts)? {
                return Ok(Some(Match::of(column, length + 1, false)));
            }
        }
        if let Some(column) = only(named(first), parts)? {
            return Ok(Some(Match::of(column, 1, false)));
        }
        for length in (1..parts.len().min(4)).rev() {
            let hidden = relation.hidden_columns().filter(|(attribute, label)| {
                self.is_qualified_by(label, &parts[..length])
                    && self.same_name(attribute.name(), &parts[length])
            });
            if let Some(column) = only(hidden, parts)? {
                return Ok(Some(Match::of(column, length + 1, true)));
            }
        }
        Ok(None)
    }
}

/// The one column among `candidates`, which may list it more than once.
fn only<'a>(
    candidates: impl Iterator<Item = (&'a Attribute, &'a Label)> + Clone,
    name: &[Name],
) -> Result<Option<(&'a Attribute, &'a Label)>> {
    let mut others = candidates.clone();
    let Some(first) = others.next() else { return Ok(None) };
    if others.all(|(other, _)| other.id == first.0.id) {
        return Ok(Some(first));
    }
    let mut names: Vec<_> = candidates.map(qualified_name).collect();
    names.sort();
    let (name, names) = (quote(name), format!("[{}]", names.join(", ")));
    Err(AMBIGUOUS_REFERENCE
        .error(format!("Reference {name} is ambiguous, could be: {names}."))
        .with("name", name)
        .with("referenceNames", names))
}

fn qualified_name((attribute, label): (&Attribute, &Label)) -> String {
    quote(full_qualifier(label).chain([&**attribute.name()]))
}

pub fn full_qualifier(label: &Label) -> impl DoubleEndedIterator<Item = &str> {
    let database = label.database.as_deref();
    let catalog = database.filter(|name| *name != "global_temp").map(|_| "spark_catalog");
    [catalog, database, label.qualifier.as_deref()].into_iter().flatten()
}

/// What later relations know the column `attribute` of `frame` by.
pub fn identity_in(frame: &Analyzed, attribute: &Attribute) -> ColumnId {
    let label = match frame.position_of(attribute.id) {
        Some(position) => Some(frame.label(position)),
        None => frame.hidden_columns().find(|(own, _)| own.id == attribute.id).map(|own| own.1),
    };
    label.map_or(attribute.id, |label| label.identity_of(attribute))
}

pub fn lookup_identity(relation: &Analyzed, identity: ColumnId) -> Option<Match<'_>> {
    let is_it =
        |(attribute, label): &(&Attribute, &Label)| label.identity_of(attribute) == identity;
    let by_id = relation.position_of(identity).map(|position| relation.column(position));
    match by_id.filter(is_it).or_else(|| relation.columns().find(is_it)) {
        Some(column) => Some(Match::of(column, 1, false)),
        None => relation.hidden_columns().find(is_it).map(|column| Match::of(column, 1, true)),
    }
}

/// After a self-join, `frame[name]` means the left side's column. That is refused where `frame`
/// also went into the right side, and the right side's copy is in sight.
fn check_not_copied(
    relation: &Analyzed,
    identity: ColumnId,
    attribute: &Attribute,
    frame: &Arc<Analyzed>,
) -> Result<()> {
    let mut copies = relation.labels.iter().filter_map(|label| label.copy_of.as_ref());
    if !copies.any(|(original, side)| *original == identity && is_made_from(side, frame)) {
        return Ok(());
    }
    let column = format!("{}{identity}", attribute.name());
    Err(AMBIGUOUS_SELF_JOIN
        .error(format!(
            "Column {column} is ambiguous: both sides of a join come from its DataFrame. Name the \
             sides with `alias` before joining them, and use qualified names, as in \
             `df.alias(\"a\").join(df.alias(\"b\"), col(\"a.id\") > col(\"b.id\"))`."
        ))
        .with("ambiguousAttrs", column)
        .with("config", "spark.sql.analyzer.failAmbiguousSelfJoin"))
}

fn is_made_from(relation: &Arc<Analyzed>, ancestor: &Arc<Analyzed>) -> bool {
    let (mut pending, mut seen) = (vec![relation], HashSet::default());
    while let Some(relation) = pending.pop() {
        if Arc::ptr_eq(relation, ancestor) {
            return true;
        }
        pending.extend(relation.inputs.iter().filter(|input| seen.insert(Arc::as_ptr(input))));
    }
    false
}

/// The error for a `reference` that nothing in sight of `relation` answers to.
pub fn not_found(relation: &Analyzed, reference: Reference) -> Error {
    match reference {
        Reference::Name(parts) => unresolved_name(relation, parts),
        Reference::Frame(attribute, _) => missing_attribute(relation, attribute),
    }
}

fn unresolved_name(relation: &Analyzed, parts: &[Name]) -> Error {
    let name = quote(parts);
    let message = format!("A column with name {name} cannot be resolved.");
    if relation.plan.output.is_empty() {
        return WITHOUT_SUGGESTION.error(message).with("objectName", name);
    }
    let one_table = relation.columns().all(|(_, own)| own.qualifier == relation.label(0).qualifier);
    let candidates = relation.columns().map(|column| match one_table && parts.len() == 1 {
        true => quote([column.0.name()]),
        false => qualified_name(column),
    });
    let proposal = most_similar(&name, candidates.collect()).join(", ");
    WITH_SUGGESTION
        .error(format!("{message} Did you mean one of the following? [{proposal}]."))
        .with("objectName", name)
        .with("proposal", proposal)
}

fn missing_attribute(relation: &Analyzed, attribute: &Attribute) -> Error {
    let output = &relation.plan.output;
    let quoted = |attribute: &Attribute| format!("\"{}\"", attribute.name());
    let (missing, input) =
        (quoted(attribute), Vec::from_iter(output.iter().map(quoted)).join(", "));
    let message = format!("The column {missing} of another DataFrame is missing from {input}.");
    let error = if output.iter().any(|own| own.name() == attribute.name()) {
        RESOLVED_ATTRIBUTE_APPEAR_IN_OPERATION
            .error(format!("{message} A different column has that name: use `col({missing})`."))
            .with("operation", &missing)
    } else {
        RESOLVED_ATTRIBUTE_MISSING_FROM_INPUT.error(message)
    };
    error.with("missingAttributes", missing).with("input", input)
}
