//! A tree of joins as its relations and the predicates between them.

use firesteel_plan::logical::{JoinKind, Operator, PlanRef};
use firesteel_plan::{ColumnId, ColumnSet, Expr};
use firesteel_types::{Result, recurse};
use foldhash::HashMap;

use crate::optimizer::expressions::{
    Substitution, conjuncts, definitions, equated_columns, is_movable, predicate, references,
    substitute, substitute_all,
};
use crate::optimizer::operators::{filter, input, join, join_like, project, sides};

/// A set of relations, with a bit for each.
pub type Set = u64;

fn contains(set: Set, subset: Set) -> bool {
    subset & !set == 0
}

#[derive(Default)]
pub struct Graph {
    pub relations: Vec<Relation>,
    /// Sets of columns that must all be equal, each column with its relation.
    pub classes: Vec<Vec<(Set, Expr)>>,
    /// The other predicates, in the order written.
    predicates: Vec<Predicate>,
    owners: HashMap<ColumnId, Set>,
    /// The columns that projections between the joins renamed.
    renamed: Substitution,
    /// The relations that the predicates met so far tie together.
    linked: Vec<Set>,
    joins: u32,
}

pub struct Relation {
    pub plan: PlanRef,
    pub attachment: Option<Attachment>,
}

/// How the right side of a left, semi, anti, mark or single join is joined. It keeps its kind and
/// condition, and can be joined to any set that has the relations it requires.
pub struct Attachment {
    pub kind: JoinKind,
    requires: Set,
    original: PlanRef,
    condition: Vec<Expr>,
}

struct Predicate {
    expr: Expr,
    requires: Set,
}

/// Two expressions that a join can look up by hash, the left side's first.
pub struct Key<'a> {
    pub sides: [&'a Expr; 2],
    /// The relations whose scans a runtime filter on this key reaches.
    pub reaches: Set,
}

/// Whether `plan` is a join that can trade places with others.
pub fn is_reorderable(mut plan: &PlanRef) -> bool {
    while let (Operator::Filter(condition), [input]) = (&plan.operator, plan.inputs.as_slice())
        && condition.is_deterministic()
    {
        plan = input;
    }
    matches!(plan.operator, Operator::Join { kind, .. } if kind != JoinKind::Full)
}

/// Also gets the columns that are tested, if a join only asks whether the relation has a match.
type Prepare<'a> = dyn FnMut(&PlanRef, Option<&ColumnSet>) -> Result<PlanRef> + 'a;

impl Graph {
    /// `prepare` rewrites each relation.
    pub fn of(plan: &PlanRef, prepare: &mut Prepare) -> Result<Self> {
        let mut graph = Self::default();
        graph.add(plan, prepare)?;
        graph.filter_relations();
        Ok(graph)
    }

    fn add(&mut self, plan: &PlanRef, prepare: &mut Prepare) -> Result<Set> {
        let has_room = self.joins + 1 < Set::BITS;
        recurse(|| match &plan.operator {
            Operator::Project(exprs)
                if exprs.iter().all(|expr| expr.as_column().is_some())
                    && is_reorderable(input(plan)?) =>
            {
                let set = self.add(input(plan)?, prepare)?;
                let exprs = substitute_all(exprs, &self.renamed)?;
                self.renamed.extend(definitions(&exprs, &plan.output));
                Ok(set)
            }
            Operator::Filter(condition) if is_reorderable(plan) => {
                let set = self.add(input(plan)?, prepare)?;
                self.add_predicates(condition.conjuncts(), set)
            }
            Operator::Join { kind, condition } if has_room && is_reorderable(plan) => {
                self.joins += 1;
                let [left, right] = sides(plan)?;
                let left = self.add(left, prepare)?;
                if *kind != JoinKind::Inner {
                    let attachment = self.attachment(plan, *kind, condition, left)?;
                    let mut tested = ColumnSet::default();
                    condition.iter().for_each(|condition| condition.collect_columns(&mut tested));
                    let asks = matches!(kind, JoinKind::Semi | JoinKind::Anti | JoinKind::Mark);
                    let right = prepare(right, asks.then_some(&tested))?;
                    return Ok(left | self.add_relation(right, Some(attachment)));
                }
                let set = left | self.add(right, prepare)?;
                self.add_predicates(conjuncts(condition), set)
            }
            _ => Ok(self.add_relation(prepare(plan, None)?, None)),
        })
    }

    fn add_relation(&mut self, plan: PlanRef, attachment: Option<Attachment>) -> Set {
        let set = 1 << self.relations.len();
        let mut columns = plan.output.to_vec();
        if let Some(attachment) = &attachment {
            self.link(set | attachment.requires);
            let is_mark = attachment.kind == JoinKind::Mark;
            columns.extend(attachment.original.output.last().filter(|_| is_mark).cloned());
        }
        self.owners.extend(columns.iter().map(|column| (column.id, set)));
        self.relations.push(Relation { plan, attachment });
        set
    }

    fn attachment(
        &self,
        plan: &PlanRef,
        kind: JoinKind,
        condition: &Option<Expr>,
        left: Set,
    ) -> Result<Attachment> {
        let condition = substitute_all(&conjuncts(condition), &self.renamed)?;
        let reads = condition.iter().fold(0, |set, term| set | self.read_by(term));
        let movable = kind != JoinKind::Single && condition.iter().all(is_movable);
        let requires = self.required(reads, movable, left);
        Ok(Attachment { kind, requires, original: plan.clone(), condition })
    }

    /// Adds predicates on the relations of `scope`, and gives that back.
    fn add_predicates(&mut self, terms: Vec<Expr>, scope: Set) -> Result<Set> {
        for term in terms {
            let expr = substitute(&term, &self.renamed)?;
            let reads = self.read_by(&expr);
            let requires = self.required(reads, is_movable(&expr), scope);
            self.link(requires);
            match equated_columns(&expr) {
                Some(columns) if self.attachments(reads).next().is_none() => self.equate(columns),
                _ => self.predicates.push(Predicate { expr, requires }),
            }
        }
        Ok(scope)
    }

    fn read_by(&self, expr: &Expr) -> Set {
        let mut set = 0;
        expr.any(&mut |node| {
            set |= node.as_column().and_then(|id| self.owners.get(&id)).unwrap_or(&0);
            false
        });
        set
    }

    /// What must be joined before an expression that `reads` some relations is evaluated. If it
    /// can fail, that is every relation whose join could have removed one of its rows.
    fn required(&self, reads: Set, movable: bool, scope: Set) -> Set {
        if reads == 0 {
            return scope;
        }
        let guards = self.linked.iter().copied().filter(|linked| !movable && linked & reads != 0);
        let anchors = self.attachments(reads).map(|attachment| attachment.requires);
        guards.chain(anchors).fold(reads, |all, set| all | set)
    }

    fn link(&mut self, set: Set) {
        let touched = self.linked.extract_if(.., |linked| *linked & set != 0);
        let merged = touched.fold(set, |all, linked| all | linked);
        self.linked.push(merged);
    }

    fn equate(&mut self, columns: [&Expr; 2]) {
        let is_member = |class: &[(Set, Expr)], column: &Expr| {
            class.iter().any(|(_, member)| member.as_column() == column.as_column())
        };
        let touched =
            self.classes.extract_if(.., |class| columns.iter().any(|c| is_member(class, c)));
        let mut merged: Vec<_> = touched.flatten().collect();
        for column in columns {
            if !is_member(&merged, column) {
                merged.push((self.read_by(column), column.clone()));
            }
        }
        self.classes.push(merged);
    }

    /// Gives each relation the predicates that read it alone.
    fn filter_relations(&mut self) {
        for (index, relation) in self.relations.iter_mut().enumerate() {
            let mut terms = Vec::new();
            for class in &self.classes {
                let own: Vec<_> = class.iter().filter(|(set, _)| *set == 1 << index).collect();
                terms.extend(own.windows(2).map(|pair| equal(&pair[0].1, &pair[1].1)));
            }
            let own = self.predicates.extract_if(.., |predicate| predicate.requires == 1 << index);
            terms.extend(own.map(|predicate| predicate.expr));
            relation.plan = filter(relation.plan.clone(), terms);
        }
    }

    fn attachments(&self, set: Set) -> impl Iterator<Item = &Attachment> {
        let members =
            self.relations.iter().enumerate().filter(move |(index, _)| set >> index & 1 == 1);
        members.filter_map(|(_, relation)| relation.attachment.as_ref())
    }

    /// How `set` is joined, if it is one attached relation.
    pub fn attachment_of(&self, set: Set) -> Option<&Attachment> {
        let relation = self.relations.get(set.trailing_zeros() as usize)?;
        relation.attachment.as_ref().filter(|_| set.is_power_of_two())
    }

    /// The predicates that joining the two sets makes it possible to test.
    fn completed(&self, left: Set, right: Set) -> impl Iterator<Item = &Predicate> {
        self.predicates.iter().filter(move |Predicate { requires, .. }| {
            contains(left | right, *requires) && requires & left != 0 && requires & right != 0
        })
    }

    /// Whether the two can be joined this way round.
    pub fn can_join(&self, left: Set, right: Set) -> bool {
        left & right == 0
            && self.attachment_of(left).is_none()
            && self
                .attachment_of(right)
                .is_none_or(|attachment| contains(left, attachment.requires))
    }

    /// Whether nothing ties the two together.
    pub fn is_product(&self, left: Set, right: Set) -> bool {
        self.attachment_of(right).is_none()
            && self.equal_columns(left, right).next().is_none()
            && self.completed(left, right).next().is_none()
    }

    fn equal_columns(&self, left: Set, right: Set) -> impl Iterator<Item = Key<'_>> {
        self.classes.iter().filter_map(move |class| {
            let member = |set: Set| Some(&class.iter().find(|(owner, _)| owner & set != 0)?.1);
            let sides = [member(left)?, member(right)?];
            Some(Key { sides, reaches: class.iter().fold(0, |all, (owner, _)| all | owner) })
        })
    }

    pub fn keys(&self, left: Set, right: Set) -> Vec<Key<'_>> {
        let as_key = |term| {
            let ("=" | "<=>", [a, b]) = Expr::as_call(term)? else { return None };
            let (in_a, in_b) = (self.read_by(a), self.read_by(b));
            let separates = |first, second| contains(left, first) && contains(right, second);
            let sides = match (separates(in_a, in_b), separates(in_b, in_a)) {
                _ if in_a == 0 || in_b == 0 => return None,
                (true, _) => [a, b],
                (_, true) => [b, a],
                _ => return None,
            };
            Some(Key { sides, reaches: in_a | in_b })
        };
        if let Some(attachment) = self.attachment_of(right) {
            return attachment.condition.iter().filter_map(as_key).collect();
        }
        let others = self.completed(left, right).filter_map(|predicate| as_key(&predicate.expr));
        self.equal_columns(left, right).chain(others).collect()
    }

    /// Of equal columns, joins use the first. That of the largest relation is likeliest to stream,
    /// and so to need no gathering.
    pub fn prefer_columns_of_largest(&mut self, rows: &[f64]) {
        let rows_of = |owner: &Set| rows[owner.trailing_zeros() as usize];
        for class in &mut self.classes {
            class.sort_by(|(a, _), (b, _)| rows_of(b).total_cmp(&rows_of(a)));
        }
    }

    /// Joins two plans, each given with its set of relations.
    pub fn join(&self, sides: [(Set, &PlanRef); 2]) -> PlanRef {
        let [(left_set, left), (right_set, right)] = sides.map(|(set, plan)| (set, plan.clone()));
        let completed = self.completed(left_set, right_set).map(|predicate| predicate.expr.clone());
        if let Some(Attachment { original, condition, .. }) = self.attachment_of(right_set) {
            let joined = join_like(original, left, right, condition.clone());
            return filter(joined, completed.collect());
        }
        let keys =
            self.equal_columns(left_set, right_set).map(|key| equal(key.sides[0], key.sides[1]));
        join(JoinKind::Inner, left, right, keys.chain(completed).collect())
    }

    /// `joined` under the names that the projections within `original` gave.
    pub fn restore_names(&self, joined: PlanRef, original: &PlanRef) -> Result<PlanRef> {
        if self.renamed.is_empty() {
            return Ok(joined);
        }
        let exprs = substitute_all(&references(&original.output), &self.renamed)?;
        Ok(project(joined, exprs, original.output.clone()))
    }
}

fn equal(left: &Expr, right: &Expr) -> Expr {
    predicate("=", [left.clone(), right.clone()])
}
