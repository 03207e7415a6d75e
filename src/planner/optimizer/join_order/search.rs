//! Finds the cheapest tree for a graph of joins: exactly for a few relations, greedily for many.

use firesteel_plan::logical::{JoinKind, Operator, PlanRef};
use firesteel_types::{Error, Result};
use foldhash::HashMap;

use super::cost::Cost;
use super::graph::{Graph, Link, Set};
use crate::optimizer::estimate::Estimator;

/// The exact search looks at 3^n ways to split a set, and estimates up to 2^n sets.
const MOST_FOR_EXACT_SEARCH: usize = 10;

pub fn cheapest(graph: &Graph, estimator: &mut Estimator) -> Result<PlanRef> {
    let (mut trees, mut sizes) = (Vec::new(), Vec::new());
    for (index, relation) in graph.relations.iter().enumerate() {
        let (set, plan) = (1 << index, relation.plan.clone());
        let rows = estimator.of(&plan)?.rows;
        let cost = Cost::of_relation(set, rows, filterable_work(&plan, estimator)?);
        sizes.push(rows);
        trees.push(Tree { set, plan, cost });
    }
    let mut search = Search { graph, estimator, sizes, rows: HashMap::default() };
    if trees.len() <= MOST_FOR_EXACT_SEARCH {
        for allow_products in [false, true] {
            if let Some(tree) = search.exact(&trees, allow_products)? {
                return Ok(tree.plan);
            }
        }
    }
    search.greedy(trees)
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
    sizes: Vec<f64>,
    /// Each set is estimated once, so that all its trees are compared on equal terms.
    rows: HashMap<Set, f64>,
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
                    && let Some(link) = self.graph.link_between(left.set, right.set)
                    && (allow_products || !matches!(link, Link::Product))
                {
                    let cost = self.cost(left, right, link)?;
                    if cheapest.is_none_or(|(_, _, lowest)| cost.total() < lowest.total()) {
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
            let mut best: Option<(_, &Tree, &Tree, Cost)> = None;
            for (left, right) in trees.iter().flat_map(|a| trees.iter().map(move |b| (a, b))) {
                let link = self.graph.link_between(left.set, right.set);
                let Some(link) = link.filter(|_| left.set != right.set) else { continue };
                let cost = self.cost(left, right, link)?;
                let rank = (matches!(link, Link::Product), cost.rows, cost.total());
                if best.is_none_or(|(lowest, ..)| rank < lowest) {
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

    fn cost(&mut self, left: &Tree, right: &Tree, link: Link) -> Result<Cost> {
        let set = left.set | right.set;
        let rows = match self.rows.get(&set) {
            Some(rows) => *rows,
            None => self.estimator.of(&self.plan(left, right))?.rows,
        };
        self.rows.insert(set, rows);
        let kind = self.graph.attachment_of(right.set).map_or(JoinKind::Inner, |join| join.kind);
        Ok(Cost::join(kind, link, &left.cost, &right.cost, rows))
    }

    fn plan(&self, left: &Tree, right: &Tree) -> PlanRef {
        self.graph.join([(left.set, &left.plan), (right.set, &right.plan)], &self.sizes)
    }

    fn tree(&self, left: &Tree, right: &Tree, cost: Cost) -> Tree {
        Tree { set: left.set | right.set, plan: self.plan(left, right), cost }
    }
}
