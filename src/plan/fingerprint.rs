//! A hash of what a plan computes, to which the names and ids of its columns make no difference.
//!
//! An operator's hash is made from those of its inputs, and a column counts by its position among
//! theirs, so one pass gives the hash of every subplan.

use std::fmt::{self, Debug, Write};
use std::hash::{Hash, Hasher};
use std::mem::discriminant;
use std::sync::Arc;

use firesteel_functions::lookup;
use firesteel_types::recurse;
use foldhash::HashMap;
use siphasher::sip128::{Hasher128, SipHasher13};

use crate::logical::{LogicalPlan, Operator, PlanRef};
use crate::{ColumnId, Expr, ExprKind, Source};

/// Wide enough that plans with equal fingerprints can be taken to be equal.
pub type Fingerprint = u128;

pub fn fingerprint(plan: &PlanRef) -> Fingerprint {
    Fingerprints::default().of(plan)
}

#[derive(Default)]
pub struct Fingerprints {
    /// Holds on to each plan, so that no other gets its address.
    known: HashMap<*const LogicalPlan, (PlanRef, Fingerprint)>,
    /// The positions of the input's columns, for the operator at hand and those whose subquery it
    /// is in, outermost first.
    scopes: Vec<HashMap<ColumnId, usize>>,
    ignores_seeds: bool,
}

#[derive(Default)]
struct Digest(SipHasher13);

impl Digest {
    fn add(&mut self, part: impl Hash) {
        part.hash(&mut self.0);
    }

    /// For what has no `Hash`.
    fn add_text(&mut self, part: impl Debug) {
        let written = write!(self, "{part:?}");
        self.add(written.is_ok());
    }
}

impl Write for Digest {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.write(text.as_bytes());
        Ok(())
    }
}

impl Fingerprints {
    /// Fingerprints that two analyses of one query share, though each draws its own random seeds.
    pub fn ignoring_seeds() -> Self {
        Self { ignores_seeds: true, ..Self::default() }
    }

    /// Subplans that read an enclosing query's columns must be asked for after that query.
    pub fn of(&mut self, plan: &PlanRef) -> Fingerprint {
        if let Some((_, known)) = self.known.get(&Arc::as_ptr(plan)) {
            return *known;
        }
        let fingerprint =
            recurse(|| self.of_first_inputs(plan).pop().unwrap_or_else(|| self.operator(plan)));
        self.known.insert(Arc::as_ptr(plan), (plan.clone(), fingerprint));
        fingerprint
    }

    /// For a union, that of its first two inputs, of its first three, and so on. The analyzer makes
    /// one operator of a chain of unions, whose earlier links may be cached.
    pub fn of_first_inputs(&mut self, plan: &LogicalPlan) -> Vec<Fingerprint> {
        let (Operator::Union, [first, rest @ ..]) = (&plan.operator, &plan.inputs[..]) else {
            return Vec::new();
        };
        let mut so_far = self.of(first);
        let link = |input| {
            let mut digest = Digest::default();
            digest.add((discriminant(&plan.operator), so_far, self.of(input)));
            so_far = digest.0.finish128().as_u128();
            so_far
        };
        rest.iter().map(link).collect()
    }

    fn operator(&mut self, plan: &LogicalPlan) -> Fingerprint {
        let mut digest = Digest::default();
        digest.add((discriminant(&plan.operator), plan.inputs.len(), plan.output.len()));
        let mut positions = HashMap::default();
        for (position, column) in plan.inputs.iter().flat_map(|input| &*input.output).enumerate() {
            positions.entry(column.id).or_insert(position);
        }
        let is_lateral = matches!(plan.operator, Operator::LateralJoin { .. });
        let (plain, lateral) = plan.inputs.split_at(if is_lateral { 1 } else { plan.inputs.len() });
        plain.iter().for_each(|input| digest.add(self.of(input)));
        self.scopes.push(positions);
        lateral.iter().for_each(|input| digest.add(self.of(input)));
        match &plan.operator {
            Operator::Project(_) | Operator::Filter(_) | Operator::Shared { .. } => {}
            Operator::Values(rows) | Operator::Expand(rows) => digest.add(rows.len()),
            Operator::Scan { source, columns } => {
                digest.add(columns);
                add_source(source, &mut digest);
            }
            Operator::Replicate { times } => self.column(*times, &mut digest),
            operator => {
                let mut form = operator.clone();
                form.expressions_mut().into_iter().for_each(|expr| *expr = Expr::boolean(true));
                digest.add_text(form);
            }
        }
        plan.operator.expressions().into_iter().for_each(|expr| self.expr(expr, &mut digest));
        if !matches!(plan.operator, Operator::Project(_) | Operator::Filter(_)) {
            plan.output.iter().for_each(|column| digest.add(column.data_type()));
        }
        self.scopes.pop();
        digest.0.finish128().as_u128()
    }

    fn expr(&mut self, expr: &Expr, digest: &mut Digest) {
        digest.add((discriminant(&expr.kind), &expr.data_type, expr.arguments.len()));
        match &expr.kind {
            ExprKind::Column(id) => self.column(*id, digest),
            ExprKind::Subquery(subquery) => digest.add((subquery.kind, self.of(&subquery.plan))),
            ExprKind::Python(call) => digest.add((call, &call.udf.function.pickled)),
            ExprKind::Call { function, .. }
                if self.ignores_seeds && lookup(function).is_some_and(|it| !it.deterministic) =>
            {
                return digest.add(function);
            }
            kind => digest.add(kind),
        }
        recurse(|| expr.arguments.iter().for_each(|argument| self.expr(argument, digest)));
    }

    fn column(&self, id: ColumnId, digest: &mut Digest) {
        let mut scopes = self.scopes.iter().rev().enumerate();
        let place = scopes.find_map(|(depth, positions)| Some((depth, positions.get(&id)?)));
        digest.add(place.ok_or(id));
    }
}

/// As in Spark, files count by the paths or the table that was asked for, whatever that held.
fn add_source(source: &Arc<Source>, digest: &mut Digest) {
    match &**source {
        Source::Files(files) => {
            digest.add((discriminant(&files.format), &files.options, &files.provenance));
            files.schema.iter().for_each(|field| digest.add(&field.name));
        }
        Source::Range(range) => digest.add((range.start, range.end, range.step, range.partitions)),
        _ => digest.add(Arc::as_ptr(source)),
    }
}
