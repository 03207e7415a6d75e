//! What the names in one clause can refer to, and in which order they are tried.
//!
//! First come the input's columns; then, in a select list, the aliases to the left; in a filter or
//! a sort, the columns that earlier steps dropped; and last the query right around this one.

use std::cell::{Cell, RefCell};
use std::iter::successors;
use std::sync::Arc;

use firesteel_plan::file_facts::FileColumn;
use firesteel_plan::unresolved::{Analyzed, Derivation, Expression, Name, Syntax};
use firesteel_plan::{Attribute, ColumnId, Expr};
use firesteel_types::{Field, Result};

use super::Context;
use super::aggregation::is_key;
use super::conditions::{AMBIGUOUS_LATERAL_COLUMN_ALIAS, quote};
use super::lambdas::Lambdas;
use super::lookup::{Match, Reference, not_found};
use super::select::Item;
use super::windows::Pending;
use crate::build::generators::Generated;

pub struct Scope<'a> {
    pub(super) context: Context<'a>,
    pub input: &'a Analyzed,
    pub clause: Clause,
    /// The items so far that the user gave a name, which later items can use.
    pub aliases: Vec<Item>,
    pub in_aggregate: Cell<bool>,
    /// Whether a window function may stand in what is being resolved.
    pub takes_windows: Cell<bool>,
    pub notes: RefCell<Notes>,
    pub lambdas: RefCell<Lambdas>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Clause {
    Select,
    Join,
    /// A filter or a repartitioning, which can reach columns that its input dropped.
    Filter,
    /// As `Filter`, but it also looks there for a name that is ambiguous or has no such field.
    Sort,
    /// As `Sort`, but a grouping column hides an alias of the same name.
    Having,
}

/// What resolving the clause's expressions has come across.
#[derive(Default)]
pub struct Notes {
    /// Columns that the input has to pass up from below its output.
    pub missing: Vec<ColumnId>,
    /// Those that its scans have to add, such as `_metadata`.
    pub file_columns: Vec<FileColumn>,
    /// Whether a column from before the input's aggregation was used.
    pub ungrouped: bool,
    /// The first aggregate function.
    pub aggregate: Option<Expression>,
    /// The generators of a select list, in order.
    pub generators: Vec<Generated>,
    /// The calls over windows, each after those that it reads.
    pub windows: Vec<Pending>,
    pub local_uses: usize,
    pub outer_uses: usize,
    pub used_aliases: Vec<Attribute>,
    /// The names by which the subquery being analyzed has reached into this scope.
    pub correlated: Vec<(ColumnId, Name)>,
    pub correlated_scalars: Vec<Expr>,
    /// Those names for each finished subquery, since they are part of how it is spelled.
    pub correlations: Vec<(*const Syntax, Vec<Name>)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Output,
    /// Dropped by an earlier step.
    Below,
    /// In the rows that an earlier step grouped.
    Ungrouped,
    /// Not in the plan until its scan is asked for it.
    File,
    Alias,
}

pub struct Found<'a> {
    pub column: Match<'a>,
    pub place: Place,
    /// How many queries out it is.
    pub depth: usize,
}

impl Found<'_> {
    /// The column under the name that `reference` spells it with.
    pub fn as_written(&self, reference: Reference) -> Attribute {
        let attribute = self.column.attribute;
        let name = match reference {
            Reference::Name(parts) => &parts[self.column.parts - 1],
            Reference::Frame(written, _) => written.name(),
        };
        if name == attribute.name() {
            return attribute.clone();
        }
        let field = Field { name: name.clone(), ..Field::clone(&attribute.field) };
        Attribute { id: attribute.id, field: Arc::new(field) }
    }

    /// Whether the input can pass the column on under its id.
    pub fn is_local(&self) -> bool {
        self.depth == 0 && self.place != Place::Alias
    }
}

impl<'a> Scope<'a> {
    pub(super) fn new(context: Context<'a>, input: &'a Analyzed, clause: Clause) -> Self {
        let (in_aggregate, takes_windows, lambdas, notes) = Default::default();
        let aliases = Vec::new();
        Self { context, input, clause, aliases, in_aggregate, takes_windows, lambdas, notes }
    }

    /// Finds a column, and notes what using it will take.
    pub fn use_column(&self, reference: Reference) -> Result<Option<Found<'_>>> {
        let Some(found) = self.find(reference)? else { return Ok(None) };
        for (depth, scope) in self.outwards().enumerate().take(found.depth + 1) {
            if depth == found.depth && found.place != Place::Output {
                scope.note_file_column(found.column.attribute.id);
            }
            let mut notes = scope.notes.borrow_mut();
            if depth < found.depth {
                notes.outer_uses += 1;
                continue;
            }
            notes.local_uses += 1;
            match found.place {
                Place::Output | Place::File => {}
                Place::Below => notes.missing.push(found.column.attribute.id),
                Place::Ungrouped => notes.ungrouped = true,
                Place::Alias => notes.used_aliases.push(found.column.attribute.clone()),
            }
            if depth > 0 {
                let written = found.as_written(reference);
                notes.correlated.push((written.id, written.name().clone()));
            }
        }
        Ok(Some(found))
    }

    pub fn find(&self, reference: Reference) -> Result<Option<Found<'_>>> {
        let is_in_reach = |(depth, _): &(usize, _)| *depth < 2 || !self.limits_subqueries();
        for (depth, scope) in self.outwards().enumerate().take_while(is_in_reach) {
            match scope.find_locally(reference, self.in_aggregate.get())? {
                Some((_, Place::Alias)) if depth > 0 => {}
                Some((column, place)) => return Ok(Some(Found { column, place, depth })),
                None => {}
            }
            if let Some((FileColumn { attribute, label, .. }, parts, place)) =
                scope.find_metadata(reference)?
            {
                let column = Match { attribute, label, parts, hidden: true };
                return Ok(Some(Found { column, place, depth }));
            }
        }
        Ok(None)
    }

    /// The rows that the input is groups of, if this clause can take aggregates over them.
    pub fn ungrouped(&self) -> Option<&'a Analyzed> {
        self.levels().find(|(_, place)| *place == Place::Ungrouped).map(|(rows, _)| rows)
    }

    /// `frame[name]`, where the frame is this scope's input.
    pub fn frame_column(&self, frame: &Arc<Analyzed>, parts: &[Name]) -> Result<Expression> {
        let reference = Reference::Name(parts);
        let found = self.find(reference)?.ok_or_else(|| not_found(frame, reference))?;
        let attribute = found.as_written(reference);
        let mut input = Expression::from(Syntax::Attribute { attribute, frame: frame.clone() });
        let fields = found.column.fields(reference);
        let Some(name) = fields.last().cloned() else { return Ok(input) };
        for field in fields {
            input = Syntax::Extract { base: input, key: super::nested::key(field) }.into();
        }
        self.resolve(&input)?;
        Ok(Syntax::Alias { input, name, metadata: None }.into())
    }

    /// Runs `look`, which goes over expressions again, without noting what they use a second time.
    pub fn unnoted<T>(&self, look: impl FnOnce() -> T) -> T {
        let set_aside = |scope: &Scope| {
            let correlations = scope.notes.borrow().correlations.clone();
            scope.notes.replace(Notes { correlations, ..Notes::default() })
        };
        let notes: Vec<_> = self.outwards().map(set_aside).collect();
        let result = look();
        self.outwards().zip(notes).for_each(|(scope, notes)| *scope.notes.borrow_mut() = notes);
        result
    }

    fn outwards(&self) -> impl Iterator<Item = &Scope<'a>> {
        successors(Some(self), |scope| scope.context.outer)
    }

    /// The input, then each earlier relation whose columns can be passed up to it.
    fn levels(&self) -> impl Iterator<Item = (&'a Analyzed, Place)> {
        let reaches_below = matches!(self.clause, Clause::Filter | Clause::Sort | Clause::Having);
        let mut deduplicated = false;
        successors(Some((self.input, Place::Output)), move |&(relation, place)| {
            deduplicated |= relation.derivation == Derivation::Deduplicated;
            let next = match relation.derivation {
                _ if !reaches_below || place == Place::Ungrouped => return None,
                Derivation::Rows | Derivation::Deduplicated => Place::Below,
                Derivation::Groups if !deduplicated => Place::Ungrouped,
                Derivation::Groups | Derivation::Opaque => return None,
            };
            Some((&**relation.inputs.first()?, next))
        })
    }

    fn find_locally(
        &self,
        reference: Reference,
        in_aggregate: bool,
    ) -> Result<Option<(Match<'_>, Place)>> {
        if (in_aggregate || self.clause == Clause::Having)
            && let Some(rows) = self.ungrouped()
        {
            let found = self.context.lookup(rows, reference);
            if in_aggregate {
                return Ok(found?.map(|column| (column, Place::Ungrouped)));
            }
            if let Ok(Some(column)) = found
                && is_key(&self.input.plan, column.attribute.id)
            {
                return Ok(Some((column, Place::Ungrouped)));
            }
        }
        let persists =
            matches!((self.clause, reference), (Clause::Sort | Clause::Having, Reference::Name(_)));
        let mut first_error = None;
        for (relation, place) in self.levels() {
            let found = self.context.lookup(relation, reference).and_then(|column| match column {
                Some(column) if persists => self.read(&column, reference).map(|_| Some(column)),
                column => Ok(column),
            });
            match found {
                Ok(Some(column)) if column.hidden && place == Place::Output => {
                    return Ok(Some((column, Place::Below)));
                }
                Ok(Some(column)) => return Ok(Some((column, place))),
                Ok(None) => {}
                Err(error) if persists => first_error = first_error.or(Some(error)),
                Err(error) => return Err(error),
            }
        }
        first_error.map_or(Ok(()), Err)?;
        let Reference::Name([name, ..]) = reference else { return Ok(None) };
        Ok(self.alias(name)?.map(|Item { attribute, label, .. }| {
            (Match { attribute, label, parts: 1, hidden: false }, Place::Alias)
        }))
    }

    fn alias(&self, name: &str) -> Result<Option<&Item>> {
        let is_named = |item: &&Item| self.context.same_name(item.attribute.name(), name);
        let mut named = self.aliases.iter().filter(is_named);
        let first = named.next();
        let (name, matches) = match named.count() {
            0 => return Ok(first),
            others => (quote([name]), others + 1),
        };
        Err(AMBIGUOUS_LATERAL_COLUMN_ALIAS
            .error(format!("Lateral column alias {name} is ambiguous and has {matches} matches."))
            .with("name", name)
            .with("n", matches))
    }
}
