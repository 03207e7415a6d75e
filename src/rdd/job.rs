//! Cuts a job into stages.
//!
//! A stage is planned just before it runs, from what is stored at that moment. If it turns out to
//! need a shuffle or a checkpoint that is not there, that is stacked on top and runs first.

use std::sync::Arc;

use firesteel_types::{Condition, ErrorClass, Result};
use foldhash::HashSet;

use crate::lineage::Node;
use crate::program::Planner;
use crate::stage::{Purpose, Stage};
use crate::store::Store;

const PARTITION_NOT_FOUND: Condition =
    Condition::new(ErrorClass::IllegalArgument, "PARTITION_NOT_FOUND", "42K03");

/// A stage that has yet to be planned.
pub(crate) struct Goal<W> {
    pub node: Arc<Node<W>>,
    pub purpose: Purpose,
    /// Those wanted for a result or the cache. Other purposes need all.
    pub partitions: Vec<usize>,
}

/// The stages that give some partitions of an RDD. Each must finish before the next is asked for.
pub struct Job<W> {
    store: Arc<Store>,
    goals: Vec<Goal<W>>,
    cached_ahead: HashSet<(u64, usize)>,
}

impl<W: Clone> Job<W> {
    pub fn new(store: Arc<Store>, node: Arc<Node<W>>, partitions: &[i64]) -> Result<Self> {
        let count = node.partitions();
        let existing = |&partition: &i64| {
            usize::try_from(partition).ok().filter(|&index| index < count).ok_or_else(|| {
                let message = format!("There is no partition {partition} in an RDD of {count}.");
                PARTITION_NOT_FOUND.error(message)
            })
        };
        let partitions = partitions.iter().map(existing).collect::<Result<_>>()?;
        let mut goals = vec![Goal { node: node.clone(), purpose: Purpose::Result, partitions }];
        // An RDD without partitions has no task that would come upon its checkpoint.
        goals.push(Goal { node, purpose: Purpose::Checkpoint, partitions: Vec::new() });
        Ok(Self { store, goals, cached_ahead: HashSet::default() })
    }
}

impl<W> Goal<W> {
    /// The node whose partitions are still to be computed, and which, unless the goal is met.
    fn remaining(&self) -> Option<(Arc<Node<W>>, Vec<usize>)> {
        let node = self.node.clone();
        let mut state = self.node.state.lock();
        let (node, partitions) = match self.purpose {
            Purpose::Result => return Some((node, self.partitions.clone())),
            Purpose::Cache => {
                let mut partitions = self.partitions.clone();
                partitions.sort_unstable();
                partitions.dedup();
                (node, partitions)
            }
            Purpose::Shuffle => {
                let parent = state.parents.first()?.clone();
                state.map_outputs.add(None, parent.partitions());
                let partitions = state.map_outputs.missing(parent.partitions());
                (parent, partitions)
            }
            Purpose::Checkpoint if state.awaits_checkpoint() => {
                let partitions = state.checkpointed.missing(node.partitions());
                drop(state);
                node.add_checkpointed(None);
                (node, partitions)
            }
            Purpose::Checkpoint => return None,
        };
        (!partitions.is_empty()).then_some((node, partitions))
    }
}

impl<W: Clone> Iterator for Job<W> {
    type Item = Stage<W>;

    fn next(&mut self) -> Option<Stage<W>> {
        loop {
            let goal = self.goals.pop()?;
            let Some((root, partitions)) = goal.remaining() else { continue };
            let mut planner = Planner::new(&goal, &self.cached_ahead);
            let tasks = partitions.iter().map(|&index| planner.plan(&root, index)).collect();
            let prerequisites = planner.prerequisites;
            if prerequisites.is_empty() {
                if goal.purpose == Purpose::Cache {
                    self.cached_ahead.extend(partitions.iter().map(|&index| (root.id(), index)));
                }
                let Goal { node, purpose, .. } = goal;
                let store = self.store.clone();
                return Some(Stage { purpose, tasks, node, width: root.partitions(), store });
            }
            self.goals.push(goal);
            self.goals.extend(prerequisites.into_iter().rev());
        }
    }
}
