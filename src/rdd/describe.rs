//! A node and its lineage as text, laid out as Spark's `toDebugString` does.

use std::fmt;
use std::sync::Arc;

use foldhash::HashSet;

use crate::lineage::{Checkpoint, Node, Origin, State};

impl<W> fmt::Display for Node<W> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let state = self.state.lock();
        if let Some(name) = &state.name {
            write!(out, "{name} ")?;
        }
        let (class, site) =
            state.label.split_at(state.label.find(' ').unwrap_or(state.label.len()));
        write!(out, "{class}[{}]{site}", self.id())
    }
}

impl<W> Node<W> {
    /// A line for each ancestor, indented at each shuffle. An ancestor that is reached again has
    /// its line and no more, so that the text does not double with each self-join.
    pub fn describe(self: &Arc<Self>) -> String {
        let (mut lines, mut seen) = (Vec::new(), HashSet::default());
        // A node, the margin of its stage's lines, and what comes before it if it heads the stage.
        let head = format!("({}) ", self.partitions());
        let mut pending = vec![(self.clone(), " |  ".to_string(), Some(head))];
        while let Some((node, margin, head)) = pending.pop() {
            let title = node.to_string();
            let state = node.state.lock();
            let level = state.level.map(|level| level.to_string()).unwrap_or_default();
            lines.push(format!("{}{title} [{level}]", head.as_ref().unwrap_or(&margin)));
            if !seen.insert(node.id()) {
                continue;
            }
            lines.extend(notes(&state).map(|note| format!("{margin}{note}")));
            for parent in state.parents.iter().rev() {
                pending.push(if let Origin::Shuffle { .. } = *state.origin {
                    let indent = &margin[..margin.len() - "|  ".len()];
                    let head = format!("{indent}+-({}) ", parent.partitions());
                    (parent.clone(), format!("{indent}   |  "), Some(head))
                } else {
                    (parent.clone(), margin.clone(), None)
                });
            }
        }
        lines.join("\n")
    }
}

fn notes<W>(state: &State<W>) -> impl Iterator<Item = String> {
    let blocks: Vec<_> = state.cached.iter().flatten().filter_map(|block| block.pin()).collect();
    let size = |in_memory: bool| -> usize {
        let there = blocks.iter().filter(|block| block.is_in_memory() == in_memory);
        there.map(|block| block.length()).sum()
    };
    let cached = (!blocks.is_empty()).then(|| {
        let (count, memory, disk) = (blocks.len(), size(true), size(false));
        format!("    CachedPartitions: {count}; MemorySize: {memory} B; DiskSize: {disk} B")
    });
    let checkpoint = state.checkpointed.whole().map(|_| match &state.checkpoint {
        Some(Checkpoint::Reliable(folder)) => {
            format!("ReliableCheckpointRDD at {} []", folder.display())
        }
        _ => "LocalCheckpointRDD []".to_string(),
    });
    cached.into_iter().chain(checkpoint)
}
