//! `_metadata` and the `input_file_…` functions: columns that a scan gets only once they are used.
//!
//! ```text
//! Project [_metadata.file_name]          Project [file_name]
//! └ Project [a]                    =>    └ Project [a, file_name]
//!   └ Scan [a, b]                          └ Scan [a, b, file_name]
//! ```

use std::sync::Arc;

use firesteel_plan::file_facts::{FileColumn, FileFact};
use firesteel_plan::logical::{JoinKind, LogicalPlan, Operator, Partitioning, PlanRef};
use firesteel_plan::unresolved::{Analyzed, Expression, Label, Name, Syntax};
use firesteel_plan::{Attribute, ColumnId, Expr, FileSource, Source};
use firesteel_types::{Condition, DataType, Error, ErrorClass, Field, Result, Value, recurse};

use super::Context;
use super::conditions::{AMBIGUOUS_REFERENCE, quote};
use super::lookup::{Reference, not_found};
use super::scope::{Clause, Place, Scope};
use super::select::Item;
use crate::optimizer::expressions::{coalesce, long, references};
use crate::optimizer::operators::{copy, extend, project, select, twin, with_inputs};

const MULTI_SOURCES: Condition =
    Condition::new(ErrorClass::Analysis, "MULTI_SOURCES_UNSUPPORTED_FOR_EXPRESSION", "42K0E");

const METADATA: &str = "_metadata";
const MARKS: &str = r#"{"__file_source_metadata_col":true,"__metadata_col":"_metadata"}"#;
const FUNCTIONS: [(&str, FileFact); 3] = [
    ("input_file_name", FileFact::Uri),
    ("input_file_block_start", FileFact::BlockStart),
    ("input_file_block_length", FileFact::BlockLength),
];

fn files_of(source: &Source) -> Option<&FileSource> {
    if let Source::Files(files) = source { Some(files) } else { None }
}

/// The inputs whose rows are still this operator's rows. As in Spark, the functions lose track of a
/// row's file at a shuffle and follow it through a union, while `_metadata` does the opposite.
fn followed(plan: &LogicalPlan, by_function: bool) -> &[PlanRef] {
    let follows = match &plan.operator {
        Operator::Join { kind: JoinKind::Semi | JoinKind::Anti, .. } => return &plan.inputs[..1],
        Operator::LateralJoin { .. } => return &plan.inputs[..1],
        Operator::Project(_)
        | Operator::Filter(_)
        | Operator::Generate(_)
        | Operator::Observe(_)
        | Operator::Replicate { .. }
        | Operator::Join { .. }
        | Operator::Window(_)
        | Operator::Sort { global: false, .. }
        | Operator::Repartition(Partitioning::Coalesce(_)) => true,
        Operator::Sort { .. } | Operator::Limit { .. } | Operator::Repartition(_) => !by_function,
        Operator::Union | Operator::Shared { .. } => by_function,
        _ => false,
    };
    if follows { &plan.inputs } else { &[] }
}

/// The scans that rows come from, and whether a join may have padded each with nulls.
fn scans_under(plan: &PlanRef, by_function: bool) -> Vec<(&PlanRef, &Arc<Source>, bool)> {
    let (mut scans, mut pending) = (Vec::new(), vec![(plan, false)]);
    while let Some((plan, padded)) = pending.pop() {
        let pads = match &plan.operator {
            Operator::Scan { source, .. } if files_of(source).is_some() => {
                scans.push((plan, source, padded));
                continue;
            }
            Operator::Join { kind: JoinKind::Left, .. } => 1..2,
            Operator::Join { kind: JoinKind::Right, .. } => 0..1,
            Operator::Join { kind: JoinKind::Full, .. } => 0..2,
            _ => 0..0,
        };
        let inputs = followed(plan, by_function).iter().enumerate().rev();
        pending.extend(inputs.map(|(side, input)| (input, padded || pads.contains(&side))));
    }
    scans
}

/// The columns of the functions, if any file is in reach; then each scan's struct and its fields.
fn list_columns(relation: &Analyzed) -> Vec<FileColumn> {
    let mut columns = Vec::new();
    if !scans_under(&relation.plan, true).is_empty() {
        columns.extend(FUNCTIONS.map(|(name, fact)| FileColumn {
            attribute: Attribute::fresh(Field::new(
                format!("{name}()"),
                fact.field().data_type,
                true,
            )),
            label: Label::default(),
            fact: Some(fact),
            scan: None,
        }));
    }
    let scans = scans_under(&relation.plan, false);
    for &(scan, source, nullable) in &scans {
        let (Some(files), Some(first)) = (files_of(source), scan.output.first()) else { continue };
        let is_from_scan = |(own, _): &(&Attribute, _)| {
            scans.len() == 1 || scan.output.iter().any(|other| other.id == own.id)
        };
        let mut labels = relation.columns().chain(relation.hidden_columns()).filter(is_from_scan);
        let named = labels.find(|(_, label)| label.qualifier.is_some()).map(|(_, label)| label);
        let label = Label { identity: None, copy_of: None, ..named.cloned().unwrap_or_default() };
        let column = |field, fact| FileColumn {
            attribute: Attribute::fresh(Field { nullable, ..field }),
            label: label.clone(),
            fact,
            scan: Some((source.clone(), first.id)),
        };
        let mut name = METADATA.to_owned();
        while files.schema.iter().any(|field| field.name.eq_ignore_ascii_case(&name)) {
            name.insert(0, '_');
        }
        let facts = files.metadata_facts();
        let whole = DataType::Struct(facts.iter().map(|fact| fact.field()).collect());
        let whole = Field { metadata: Some(MARKS.into()), ..Field::new(name, whole, false) };
        columns.push(column(whole, None));
        columns.extend(facts.iter().map(|&fact| column(fact.field(), Some(fact))));
    }
    columns
}

fn columns_of(relation: &Analyzed) -> &[FileColumn] {
    relation.file_columns.get_or_init(|| list_columns(relation))
}

/// For each scan, its struct and then its fields.
fn metadata_of(relation: &Analyzed) -> impl Iterator<Item = &[FileColumn]> {
    let by_scan = columns_of(relation).chunk_by(|_, next| next.fact.is_some());
    by_scan.filter(|columns| columns[0].scan.is_some())
}

impl Context<'_> {
    /// `frame.metadataColumn(name)`, which is the same column whatever it had to be renamed to.
    pub(super) fn metadata_column(self, frame: &Arc<Analyzed>, name: &str) -> Result<Expression> {
        let found = metadata_of(frame).next().filter(|_| self.same_name(name, METADATA));
        let found = found.ok_or_else(|| not_found(frame, Reference::Name(&[name.into()])))?;
        Ok(Syntax::Attribute { attribute: found[0].attribute.clone(), frame: frame.clone() }.into())
    }

    /// The metadata that `reference` means, and how many parts of its name that took.
    fn lookup_metadata<'a>(
        self,
        relation: &'a Analyzed,
        reference: Reference,
    ) -> Result<Option<(&'a FileColumn, usize)>> {
        let parts = match reference {
            Reference::Name(parts) => parts,
            Reference::Frame(attribute, frame) => {
                let mut known = frame.file_columns.get().into_iter().flatten();
                let wanted = known.find(|column| column.attribute.id == attribute.id);
                let Some(FileColumn { fact, scan: Some((source, _)), .. }) = wanted else {
                    return Ok(None);
                };
                let is_it = |column: &&FileColumn| {
                    column.fact == *fact
                        && column.scan.as_ref().is_some_and(|own| Arc::ptr_eq(&own.0, source))
                };
                return Ok(columns_of(relation).iter().find(is_it).map(|column| (column, 1)));
            }
        };
        let is_like = |part: &Name| part.trim_start_matches('_').eq_ignore_ascii_case("metadata");
        let Some(at) = parts.iter().position(is_like) else { return Ok(None) };
        let is_named =
            |column: &FileColumn, name: &str| self.same_name(column.attribute.name(), name);
        let mut found = metadata_of(relation).filter(|columns| {
            is_named(&columns[0], &parts[at])
                && (at == 0 || self.is_qualified_by(&columns[0].label, &parts[..at]))
        });
        let Some([whole, fields @ ..]) = found.next() else { return Ok(None) };
        if found.next().is_some() {
            let (name, own) = (quote(parts), quote([&parts[at]]));
            return Err(AMBIGUOUS_REFERENCE
                .error(format!("Reference {name} is ambiguous: several sources have {own}."))
                .with("name", name)
                .with("referenceNames", format!("[{own}, {own}]")));
        }
        let field = parts.get(at + 1).and_then(|name| fields.iter().find(|it| is_named(it, name)));
        Ok(Some(field.map_or((whole, at + 1), |field| (field, at + 2))))
    }

    /// `plan` with these columns in its output.
    pub(super) fn with_file_columns<'c>(
        self,
        plan: &PlanRef,
        columns: impl IntoIterator<Item = &'c FileColumn>,
    ) -> Result<PlanRef> {
        columns.into_iter().try_fold(plan.clone(), |plan, column| {
            let supplied = self.supply(&plan, column, &column.attribute)?;
            supplied.ok_or_else(|| Error::internal("the files of a resolved column are not below"))
        })
    }

    /// `plan` with `column` in its output as `added`, or `None` if its files are not under it.
    fn supply(
        self,
        plan: &PlanRef,
        column: &FileColumn,
        added: &Attribute,
    ) -> Result<Option<PlanRef>> {
        if plan.output.iter().any(|own| own.id == added.id) {
            return Ok(Some(plan.clone()));
        }
        let below = |input, added| recurse(|| self.supply(input, column, added));
        let output = || plan.output.iter().chain([added]).cloned().collect::<Vec<_>>();
        let inputs = followed(plan, column.scan.is_none());
        match (&plan.operator, inputs) {
            (Operator::Scan { .. }, _) => self.supply_at_scan(plan, column, added),
            (Operator::Project(exprs), [input]) => Ok(below(input, added)?.map(|input| {
                project(
                    input,
                    exprs.iter().cloned().chain([Expr::column(added)]).collect(),
                    output(),
                )
            })),
            (Operator::LateralJoin { .. }, [left]) => Ok(below(left, added)?.map(|wider| {
                let output = [&wider.output[..], &plan.output[left.output.len()..]].concat();
                LogicalPlan::new(
                    plan.operator.clone(),
                    [&[wider], &plan.inputs[1..]].concat(),
                    output,
                )
            })),
            // The other uses of a common table go on sharing it as it was.
            (Operator::Shared { .. }, [input]) => {
                let own = copy(input)?;
                let renamed = project(own.clone(), references(&own.output), plan.output.clone());
                recurse(|| self.supply(&renamed, column, added))
            }
            (Operator::Union, [_, ..]) if !scans_under(plan, true).is_empty() => {
                let branch = |input: &PlanRef| {
                    let added = twin(added);
                    let supplied = recurse(|| self.supply(input, column, &added))?;
                    let unknown = Expr::literal(Value::Null, added.data_type().clone());
                    let supplied = supplied
                        .unwrap_or_else(|| extend(input.clone(), [(unknown, added.clone())]));
                    Ok(select(supplied, &[&input.output[..], &[added]].concat()))
                };
                let inputs = inputs.iter().map(branch).collect::<Result<_>>()?;
                Ok(Some(LogicalPlan::new(Operator::Union, inputs, output())))
            }
            _ => {
                let mut supplied = None;
                for (side, input) in inputs.iter().enumerate() {
                    let Some(input) = below(input, added)? else { continue };
                    let mut inputs = plan.inputs.clone();
                    inputs[side] = input;
                    if supplied.replace(with_inputs(plan, inputs)).is_some() {
                        let call = format!("\"{}\"", column.attribute.name());
                        let message = format!("{call} does not support more than one source.");
                        return Err(MULTI_SOURCES.error(message).with("expr", call));
                    }
                }
                Ok(supplied)
            }
        }
    }

    fn supply_at_scan(
        self,
        plan: &PlanRef,
        column: &FileColumn,
        added: &Attribute,
    ) -> Result<Option<PlanRef>> {
        let Operator::Scan { source, columns } = &plan.operator else { return Ok(None) };
        let first: Option<ColumnId> = plan.output.first().map(|first| first.id);
        let is_meant = column.scan.as_ref().is_none_or(|(_, own)| first == Some(*own));
        let Some(files) = files_of(source).filter(|_| is_meant) else { return Ok(None) };
        let widened = |facts: &[FileFact], attributes: &[Attribute]| {
            let facts = facts.iter().map(|&fact| files.column_of(fact));
            let (source, columns) =
                (source.clone(), columns.iter().copied().chain(facts).collect());
            let output = [&plan.output[..], attributes].concat();
            LogicalPlan::new(Operator::Scan { source, columns }, Vec::new(), output)
        };
        if let Some(fact) = column.fact {
            return Ok(Some(widened(&[fact], std::slice::from_ref(added))));
        }
        let facts = files.metadata_facts();
        let fields: Vec<_> = facts.iter().map(|fact| Attribute::fresh(fact.field())).collect();
        let items = fields.iter().map(|field| Item::passed(field, &Label::default()));
        let whole = self.named_struct(items.collect())?;
        Ok(Some(extend(widened(facts, &fields), [(whole, added.clone())])))
    }
}

impl<'a> Scope<'a> {
    /// The relation whose rows this clause may ask about their files.
    fn file_rows(&self) -> (&'a Analyzed, Place) {
        self.ungrouped().map_or((self.input, Place::File), |rows| (rows, Place::Ungrouped))
    }

    /// `_metadata` or a field of it, and how many parts of the name that took.
    pub fn find_metadata(
        &self,
        reference: Reference,
    ) -> Result<Option<(&'a FileColumn, usize, Place)>> {
        let (rows, place) = self.file_rows();
        let found = self.context.lookup_metadata(rows, reference)?;
        if found.is_some() && self.clause == Clause::Join {
            return Err(Error::not_implemented("`_metadata` in a join's condition"));
        }
        Ok(found.map(|(column, parts)| (column, parts, place)))
    }

    /// Notes that the input has to supply the column with this id, if it is one of a file's.
    pub fn note_file_column(&self, id: ColumnId) {
        let (rows, place) = self.file_rows();
        let mut known = rows.file_columns.get().into_iter().flatten();
        let Some(column) = known.find(|column| column.attribute.id == id) else { return };
        let mut notes = self.notes.borrow_mut();
        notes.ungrouped |= place == Place::Ungrouped;
        notes.file_columns.push(column.clone());
    }

    /// A call such as `input_file_name()`, if it is one and the rows come from files.
    pub fn input_file(&self, function: &str) -> Result<Option<Expr>> {
        let Some((_, fact)) = FUNCTIONS.iter().find(|(name, _)| *name == function) else {
            return Ok(None);
        };
        let is_it = |column: &&FileColumn| column.scan.is_none() && column.fact == Some(*fact);
        let Some(column) = columns_of(self.file_rows().0).iter().find(is_it) else {
            return Ok(None);
        };
        if self.clause == Clause::Join {
            return Err(Error::not_implemented(format!("`{function}` in a join's condition")));
        }
        self.note_file_column(column.attribute.id);
        let unknown = match fact {
            FileFact::Uri => Expr::literal(Value::string(""), DataType::String),
            _ => long(-1),
        };
        Ok(Some(coalesce(Expr::column(&column.attribute), unknown)))
    }
}
