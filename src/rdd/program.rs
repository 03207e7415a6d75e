//! Plans a task: walks the lineage of one partition down to what is stored, and writes the way
//! back up as a program for a stack of record streams.

use std::ops::Range;
use std::sync::Arc;

use firesteel_types::Result;
use foldhash::{HashMap, HashSet};

use crate::job::Goal;
use crate::lineage::{MapOutput, Node, Origin, State};
use crate::stage::{Purpose, Task};
use crate::store::Block;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Instruction<W> {
    /// Pushes the records of one of the task's inputs.
    Read {
        input: usize,
    },
    /// Pushes a partition of a source.
    Source {
        work: W,
        partition: usize,
    },
    /// Replaces the top `streams` by what `work` makes of them.
    Apply {
        work: W,
        partition: usize,
        streams: usize,
    },
    Concatenate {
        streams: usize,
    },
    /// Hands a copy of the top stream to the stage, to be cached.
    Keep {
        slot: usize,
    },
}

/// Parts of blocks, to be read end to end.
#[derive(Clone, Default)]
pub struct Input {
    pieces: Vec<(Arc<Block>, Range<usize>)>,
}

impl Input {
    fn of(block: Arc<Block>) -> Self {
        let whole = 0..block.length();
        Self { pieces: vec![(block, whole)] }
    }

    pub fn length(&self) -> usize {
        self.pieces.iter().map(|(_, range)| range.len()).sum()
    }

    /// Fills `target`, which is as long as this. Buckets come in the order of their map tasks.
    pub fn read(&self, mut target: &mut [u8]) -> Result<()> {
        for (block, range) in &self.pieces {
            let (piece, rest) = target.split_at_mut(range.len());
            block.read(range.clone(), piece)?;
            target = rest;
        }
        Ok(())
    }

    /// The same bytes in at least one part. A part has about `bytes` at most, or just one piece.
    pub fn split(&self, bytes: usize) -> Vec<Self> {
        let (mut parts, mut part, mut length) = (Vec::new(), Self::default(), 0);
        for piece in &self.pieces {
            if length > 0 && length + piece.1.len() > bytes {
                parts.push(std::mem::take(&mut part));
                length = 0;
            }
            length += piece.1.len();
            part.pieces.push(piece.clone());
        }
        parts.push(part);
        parts
    }
}

/// What each partition of a shuffle reads.
fn by_bucket(outputs: &[Vec<MapOutput>], buckets: usize) -> Vec<Input> {
    let mut inputs = vec![Input::default(); buckets];
    for output in outputs.iter().flatten() {
        for (bucket, range) in &output.buckets {
            inputs[*bucket].pieces.push((output.block.clone(), range.clone()));
        }
    }
    inputs
}

enum Step<W> {
    Visit(Arc<Node<W>>, usize),
    Emit(Instruction<W>),
}

/// The members of a union, through any nested unions, each with its first partition.
type Members<W> = Vec<(usize, Arc<Node<W>>)>;

/// Plans the tasks of one stage.
pub(crate) struct Planner<'a, W> {
    goal: &'a Goal<W>,
    /// The partitions that the job has computed ahead, which it does once even if they did not fit.
    cached_ahead: &'a HashSet<(u64, usize)>,
    kept: HashSet<(u64, usize)>,
    unions: HashMap<u64, Members<W>>,
    shuffles: HashMap<u64, Vec<Input>>,
    /// What must run before the stage can, in order. If there is any, the tasks are incomplete.
    pub prerequisites: Vec<Goal<W>>,
    positions: HashMap<(u64, Purpose), usize>,
}

impl<'a, W: Clone> Planner<'a, W> {
    pub fn new(goal: &'a Goal<W>, cached_ahead: &'a HashSet<(u64, usize)>) -> Self {
        let (kept, unions, shuffles, prerequisites, positions) = Default::default();
        Self { goal, cached_ahead, kept, unions, shuffles, prerequisites, positions }
    }

    pub fn plan(&mut self, root: &Arc<Node<W>>, partition: usize) -> Task<W> {
        let (program, inputs, slots) = Default::default();
        let mut task = Task { partition, size: 0, program, inputs, slots };
        let mut steps = vec![Step::Visit(root.clone(), partition)];
        while let Some(step) = steps.pop() {
            match step {
                Step::Emit(instruction) => task.program.push(instruction),
                Step::Visit(node, partition) => self.visit(&node, partition, &mut task, &mut steps),
            }
        }
        task
    }

    fn visit(
        &mut self,
        node: &Arc<Node<W>>,
        partition: usize,
        task: &mut Task<W>,
        steps: &mut Vec<Step<W>>,
    ) {
        let state = node.state.lock();
        let is_checkpointing =
            self.goal.purpose == Purpose::Checkpoint && Arc::ptr_eq(node, &self.goal.node);
        if state.awaits_checkpoint() && !is_checkpointing {
            self.require(node, Purpose::Checkpoint);
            return;
        }
        if let Some(block) = state.cached.get(partition).and_then(|slot| slot.as_ref()?.pin()) {
            return task.read(Input::of(block));
        }
        if state.level.is_some() {
            // Two readers of a persisted partition must see one computation of it.
            let key = (node.id(), partition);
            if !self.kept.insert(key) && !self.cached_ahead.contains(&key) {
                return self.require(node, Purpose::Cache).partitions.push(partition);
            }
            steps.push(Step::Emit(Instruction::Keep { slot: task.slots.len() }));
            task.slots.push((node.clone(), partition));
        }
        let parents = &state.parents;
        match &*state.origin {
            Origin::Blocks(blocks) => task.read(Input::of(blocks[partition].clone())),
            Origin::Source { work, sizes } => {
                task.size = task.size.saturating_add(sizes[partition]);
                task.program.push(Instruction::Source { work: work.clone(), partition });
            }
            Origin::Narrow(work) => {
                let work = work.clone();
                steps.push(Step::Emit(Instruction::Apply { work, partition, streams: 1 }));
                steps.push(Step::Visit(parents[0].clone(), partition));
            }
            Origin::Union => {
                let members = self.unions.entry(node.id()).or_insert_with(|| members(&state));
                let after = members.partition_point(|(first, _)| *first <= partition);
                let (first, member) = &members[after - 1];
                steps.push(Step::Visit(member.clone(), partition - first));
            }
            Origin::Reads { reads, work } => {
                let streams = reads[partition].len();
                steps.push(Step::Emit(match work.clone() {
                    Some(work) => Instruction::Apply { work, partition, streams },
                    None => Instruction::Concatenate { streams },
                }));
                let reads = reads[partition].iter().rev();
                steps.extend(reads.map(|&(of, index)| Step::Visit(parents[of].clone(), index)));
            }
            Origin::Shuffle { buckets } => match state.map_outputs.whole() {
                Some(outputs) => {
                    let inputs = self.shuffles.entry(node.id());
                    let inputs = inputs.or_insert_with(|| by_bucket(outputs, *buckets));
                    task.read(inputs[partition].clone());
                }
                None => _ = self.require(node, Purpose::Shuffle),
            },
        }
    }

    fn require(&mut self, node: &Arc<Node<W>>, purpose: Purpose) -> &mut Goal<W> {
        let position = *self.positions.entry((node.id(), purpose)).or_insert_with(|| {
            self.prerequisites.push(Goal { node: node.clone(), purpose, partitions: Vec::new() });
            self.prerequisites.len() - 1
        });
        &mut self.prerequisites[position]
    }
}

/// Without this, each partition of a union built up in a loop would walk the whole chain.
fn members<W>(union: &State<W>) -> Members<W> {
    let (mut members, mut first) = (Vec::new(), 0);
    let mut pending: Vec<_> = union.parents.iter().rev().cloned().collect();
    while let Some(node) = pending.pop() {
        if node.partitions() == 0 {
            continue;
        }
        let state = node.state.lock();
        let is_kept = state.level.is_some() || state.checkpoint.is_some();
        if matches!(*state.origin, Origin::Union) && !is_kept {
            pending.extend(state.parents.iter().rev().cloned());
        } else {
            members.push((first, node.clone()));
            first += node.partitions();
        }
    }
    members
}

impl<W> Task<W> {
    fn read(&mut self, input: Input) {
        self.size = self.size.saturating_add(input.length());
        self.program.push(Instruction::Read { input: self.inputs.len() });
        self.inputs.push(input);
    }
}
