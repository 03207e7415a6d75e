//! Finds the cheapest tree for a graph of joins: exactly for a few relations, greedily for many.

use std::rc::Rc;

use firesteel_plan::logical::{JoinKind, Operator, PlanRef};
use firesteel_types::{Error, Result};
use foldhash::HashMap;

use super::cost::Cost;
use super::graph::{Graph, Set};
use crate::optimizer::estimate::{Estimate, Estimator};

/// The exact search looks at 3^n ways to split a set, and estimates up to 2^n sets.
const MOST_FOR_EXACT_SEARCH: usize = 10;

pub fn cheapest(graph: &mut Graph, estimator: &mut Estimator) -> Result<PlanRef> {
    share_value_counts(graph, estimator)?;
    let mut trees = Vec::new();
    for (index, relation) in graph.relations.iter().enumerate() {
        let (set, plan) = (1 << index, relation.plan.clone());
        let work = filterable_work(&plan, estimator)?;
        let cost = Cost::of_relation(set, &plan.output, estimator.of(&plan)?, work);
        trees.push(Tree { set, plan, cost });
    }
    let rows: Vec<_> = trees.iter().map(|tree| tree.cost.estimate.rows).collect();
    graph.prefer_columns_of_largest(&rows);
    let mut search = Search { graph, estimator, estimates: HashMap::default() };
    if trees.len() <= MOST_FOR_EXACT_SEARCH {
        for allow_products in [false, true] {
            if let Some(tree) = search.exact(&trees, allow_products)? {
                return Ok(tree.plan);
            }
        }
    }
    search.greedy(trees)
}

/// A column without statistics is taken to have no more values than any column that it equals.
/// Otherwise two large tables that refer to one small table would seem cheap to join directly.
fn share_value_counts(graph: &Graph, estimator: &mut Estimator) -> Result<()> {
    for class in &graph.classes {
        let plan_of = |owner: &Set| &graph.relations[owner.trailing_zeros() as usize].plan;
        let mut fewest = f64::MAX;
        for (owner, column) in class {
            fewest = fewest.min(estimator.of(plan_of(owner))?.column(column).values());
        }
        // A single value says nothing of the columns that are compared with it.
        for (owner, column) in class.iter().filter(|_| fewest > 1.0) {
            let estimate = estimator.of(plan_of(owner))?.assuming_values(column, fewest);
            estimator.remember(plan_of(owner), Rc::new(estimate));
        }
    }
    Ok(())
}

/// The rows that a relation gives, and those that it aggregates on the way.
fn filterable_work(mut plan: &PlanRef, estimator: &mut Estimator) -> Result<f64> {
    let mut work = estimator.of(plan)?.rows;
    while let [input] = plan.inputs.as_slice() {
        match plan.operator {
            Operator::Aggregate { .. } => work += estimator.of(input)?.rows,
            Operator::Project(_) | Operator::Filter(_) => {}
            _ => break,
        }
        plan = input;
    }
    Ok(work)
}

#[derive(Clone)]
struct Tree {
    set: Set,
    plan: PlanRef,
    cost: Cost,
}

struct Search<'a, 'b> {
    graph: &'a Graph,
    estimator: &'a mut Estimator<'b>,
    /// Each set is estimated once, so that all its trees are compared on equal terms.
    estimates: HashMap<Set, Rc<Estimate>>,
}

impl Search<'_, '_> {
    /// Dynamic programming over subsets, which finds bushy trees too.
    fn exact(&mut self, relations: &[Tree], allow_products: bool) -> Result<Option<Tree>> {
        let mut best: Vec<Option<Tree>> = vec![None; 1 << relations.len()];
        for relation in relations {
            best[relation.set as usize] = Some(relation.clone());
        }
        for set in 1..best.len() {
            let mut cheapest: Option<(&Tree, &Tree, Cost)> = None;
            let subsets =
                std::iter::successors(Some(set), |subset| subset.checked_sub(1).map(|s| s & set));
            // On a tie, the relation that was written later is the one to build on.
            for subset in subsets {
                if let (Some(left), Some(right)) = (&best[set ^ subset], &best[subset])
                    && self.graph.can_join(left.set, right.set)
                    && (allow_products || !self.graph.is_product(left.set, right.set))
                {
                    let cost = self.cost(left, right)?;
                    if cheapest.as_ref().is_none_or(|(_, _, lowest)| cost.total() < lowest.total())
                    {
                        cheapest = Some((left, right, cost));
                    }
                }
            }
            if let Some((left, right, cost)) = cheapest {
                best[set] = Some(self.tree(left, right, cost));
            }
        }
        Ok(best.pop().flatten())
    }

    /// Joins the pair with the smallest result, until one tree is left.
    fn greedy(&mut self, mut trees: Vec<Tree>) -> Result<PlanRef> {
        while trees.len() > 1 {
            let pairs = trees.iter().flat_map(|left| trees.iter().map(move |right| (left, right)));
            let mut pairs: Vec<_> =
                pairs.filter(|(a, b)| self.graph.can_join(a.set, b.set)).collect();
            let is_tied = |(a, b): &(&Tree, &Tree)| !self.graph.is_product(a.set, b.set);
            if pairs.iter().any(is_tied) {
                pairs.retain(is_tied);
            }
            let mut best: Option<(_, &Tree, &Tree, Cost)> = None;
            for (left, right) in pairs {
                let cost = self.cost(left, right)?;
                let rank = (cost.estimate.rows, cost.total());
                if best.as_ref().is_none_or(|(lowest, ..)| rank < *lowest) {
                    best = Some((rank, left, right, cost));
                }
            }
            let Some((_, left, right, cost)) = best else { break };
            let joined = self.tree(left, right, cost);
            trees.retain(|tree| tree.set & joined.set == 0);
            trees.push(joined);
        }
        match trees.as_slice() {
            [tree] => Ok(tree.plan.clone()),
            _ => Err(Error::internal("a graph of joins has no valid order")),
        }
    }

    fn cost(&mut self, left: &Tree, right: &Tree) -> Result<Cost> {
        let set = left.set | right.set;
        let estimate = match self.estimates.get(&set) {
            Some(estimate) => estimate.clone(),
            None => self.estimator.of(&self.plan(left, right))?,
        };
        self.estimates.insert(set, estimate.clone());
        let kind = self.graph.attachment_of(right.set).map_or(JoinKind::Inner, |join| join.kind);
        let keys = self.graph.keys(left.set, right.set);
        Ok(Cost::join(kind, &keys, [&left.cost, &right.cost], estimate))
    }

    fn plan(&self, left: &Tree, right: &Tree) -> PlanRef {
        self.graph.join([(left.set, &left.plan), (right.set, &right.plan)])
    }

    fn tree(&mut self, left: &Tree, right: &Tree, cost: Cost) -> Tree {
        let plan = self.plan(left, right);
        self.estimator.remember(&plan, cost.estimate.clone());
        Tree { set: left.set | right.set, plan, cost }
    }
}
