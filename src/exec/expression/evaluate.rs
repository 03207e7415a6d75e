//! Evaluating a program on a batch.
//!
//! Kernels see live rows only. The exception is an expression of one dictionary column, which is
//! computed once for each entry when that has become the cheaper way; if an entry makes it raise,
//! the attempt is dropped, since no row may use that entry. A numeric branch of a CASE is likewise
//! tried on the whole batch.

use std::sync::Arc;

use firesteel_functions::Rows;
use firesteel_types::{Result, recurse};
use firesteel_vector::{Batch, Flat, Selection, Vector};
use foldhash::HashMap;

use super::{NodeId, Operation, Program, Reads};

/// One thread's use of a program.
pub(crate) struct Evaluator<'a> {
    pub(super) program: &'a Program,
    dictionaries: HashMap<NodeId, OverDictionary>,
    /// The random values of this whole batch that several parents need.
    drawn: HashMap<NodeId, Vector>,
    batch_rows: usize,
    /// Whether a branch has raised when it was tried on more rows than it serves.
    pub(super) was_misled: bool,
}

/// A node's experience of the dictionary that it met last.
struct OverDictionary {
    entries: Arc<Flat>,
    rows_seen: usize,
    results: Option<Result<Arc<Flat>>>,
}

/// Some rows of a batch, and what is already known about them.
pub(super) struct Frame<'a> {
    columns: &'a [Vector],
    selection: Option<Selection>,
    pub rows: Rows,
    known: HashMap<NodeId, Vector>,
    flattened: HashMap<NodeId, Vector>,
}

impl<'a> Frame<'a> {
    fn new(columns: &'a [Vector], count: usize, partition: u32) -> Self {
        let (known, flattened) = Default::default();
        Self { columns, selection: None, rows: Rows { count, partition }, known, flattened }
    }

    /// The given rows of this frame.
    pub(super) fn narrow(&self, rows: &Selection) -> Self {
        let selection = self.selection.as_ref().map_or_else(|| rows.clone(), |own| own.take(rows));
        Self {
            selection: Some(selection),
            ..Self::new(self.columns, rows.len(), self.rows.partition)
        }
    }

    pub(super) fn column(&self, column: usize) -> Vector {
        self.narrowed(&self.columns[column])
    }

    fn narrowed(&self, vector: &Vector) -> Vector {
        self.selection.as_ref().map_or_else(|| vector.clone(), |rows| vector.select(rows))
    }
}

impl Program {
    pub(crate) fn evaluator(&self) -> Evaluator<'_> {
        let (dictionaries, drawn) = Default::default();
        Evaluator { program: self, dictionaries, drawn, batch_rows: 0, was_misled: false }
    }
}

impl Evaluator<'_> {
    /// A column for each expression.
    pub(crate) fn evaluate(&mut self, batch: &Batch, partition: u32) -> Result<Batch> {
        let mut frame = self.begin(batch, partition);
        let columns = self.program.roots.iter().map(|&root| {
            frame.flattened.get(&root).cloned().map_or_else(|| self.value(root, &mut frame), Ok)
        });
        Ok(Batch::new(columns.collect::<Result<_>>()?, batch.rows))
    }

    /// The rows for which every expression is true, or `None` if that is all of them. Each
    /// expression sees only the rows that passed the earlier ones.
    pub(crate) fn select(&mut self, batch: &Batch, partition: u32) -> Result<Option<Selection>> {
        let mut frame = self.begin(batch, partition);
        for &root in &self.program.roots {
            let passing = self.value(root, &mut frame)?.true_rows()?;
            if passing.count_set_bits() < frame.rows.count {
                frame = frame.narrow(&Selection::from_mask(&passing));
            }
            if frame.rows.count == 0 {
                break;
            }
        }
        Ok(frame.selection)
    }

    fn begin<'b>(&mut self, batch: &'b Batch, partition: u32) -> Frame<'b> {
        self.drawn.clear();
        self.batch_rows = batch.rows;
        Frame::new(&batch.columns, batch.rows, partition)
    }

    pub(super) fn value(&mut self, id: NodeId, frame: &mut Frame) -> Result<Vector> {
        let node = &self.program.nodes[id];
        match &node.operation {
            Operation::Literal(value) => {
                return Ok(Vector::Constant { value: value.clone(), rows: frame.rows.count });
            }
            Operation::Column(column) if frame.selection.is_none() => {
                return Ok(frame.column(*column));
            }
            _ => {}
        }
        if let Some(known) = frame.known.get(&id) {
            return Ok(known.clone());
        }
        let vector = match self.over_dictionary(id, frame) {
            Some(vector) => vector,
            None => recurse(|| self.compute(id, frame))?,
        };
        if node.shared {
            frame.known.insert(id, vector.clone());
        }
        Ok(vector)
    }

    /// The node's value as a kernel takes it: flat or constant.
    fn operand(&mut self, id: NodeId, frame: &mut Frame) -> Result<Vector> {
        if let Some(flat) = frame.flattened.get(&id) {
            return Ok(flat.clone());
        }
        let vector = self.value(id, frame)?;
        if !matches!(vector, Vector::Dictionary { .. }) {
            return Ok(vector);
        }
        firesteel_functions::check_copies(&vector)?;
        let flat = Vector::Flat(vector.flatten());
        if self.program.nodes[id].shared {
            frame.flattened.insert(id, flat.clone());
        }
        Ok(flat)
    }

    fn operands(
        &mut self,
        ids: &[NodeId],
        in_place: bool,
        frame: &mut Frame,
    ) -> Result<Vec<Vector>> {
        let operand = |(position, &id)| match position {
            0 if in_place => self.value(id, frame),
            _ => self.operand(id, frame),
        };
        ids.iter().enumerate().map(operand).collect()
    }

    fn compute(&mut self, id: NodeId, frame: &mut Frame) -> Result<Vector> {
        let node = &self.program.nodes[id];
        let rows = frame.rows;
        firesteel_types::check_cancelled()?;
        match &node.operation {
            Operation::Column(column) => Ok(frame.column(*column)),
            Operation::Literal(_) => self.value(id, frame),
            Operation::Call { kernel, in_place } => {
                let operands = self.operands(&node.arguments, *in_place, frame)?;
                let constant = operands.iter().all(|each| matches!(each, Vector::Constant { .. }));
                if !constant {
                    return kernel(&operands, rows);
                }
                let one: Vec<_> = operands.iter().map(|each| each.slice(0, 1)).collect();
                let value = kernel(&one, Rows { count: 1, ..rows })?.flatten();
                Ok(Vector::Constant { value, rows: rows.count })
            }
            Operation::Draw(kernel) if !node.shared => {
                kernel(&self.operands(&node.arguments, false, frame)?, rows)
            }
            Operation::Draw(kernel) => {
                let mut whole = Frame::new(frame.columns, self.batch_rows, rows.partition);
                let drawn = match self.drawn.remove(&id) {
                    Some(drawn) => drawn,
                    None => {
                        kernel(&self.operands(&node.arguments, false, &mut whole)?, whole.rows)?
                    }
                };
                Ok(frame.narrowed(self.drawn.entry(id).or_insert(drawn)))
            }
            Operation::Logic { decisive } => self.logic(&node.arguments, *decisive, frame),
            Operation::Loop(how) => self.iterate(node, how, frame),
            Operation::Case => self.case(node, frame),
            Operation::Coalesce => self.coalesce(node, frame),
        }
    }

    fn over_dictionary(&mut self, id: NodeId, frame: &Frame) -> Option<Vector> {
        let node = &self.program.nodes[id];
        let Reads::OneColumn(column) = node.reads else { return None };
        let Vector::Dictionary { indices, entries } = &frame.columns[column] else { return None };
        if node.arguments.is_empty() {
            return None;
        }
        let known = self.dictionaries.remove(&id).filter(|old| Arc::ptr_eq(&old.entries, entries));
        let mut state = known.unwrap_or_else(|| OverDictionary {
            entries: entries.clone(),
            rows_seen: 0,
            results: None,
        });
        state.rows_seen += frame.rows.count;
        // Waiting until rows have cost more than the entries would bounds what can be wasted.
        let worthwhile = entries.len() <= frame.rows.count || 2 * entries.len() <= state.rows_seen;
        if state.results.is_none() && worthwhile {
            let columns = vec![Vector::Flat(entries.clone()); column + 1];
            let mut whole = Frame::new(&columns, entries.len(), frame.rows.partition);
            state.results = Some(self.compute(id, &mut whole).map(|results| results.flatten()));
        }
        let results = state.results.as_ref().and_then(|results| results.as_ref().ok()).cloned();
        self.dictionaries.insert(id, state);
        let entries = results?;
        let indices =
            frame.selection.as_ref().map_or_else(|| indices.clone(), |rows| indices.take(rows));
        Some(Vector::Dictionary { indices, entries })
    }
}
