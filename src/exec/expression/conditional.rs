//! AND, OR, CASE and COALESCE, whose later arguments see only the rows that still need them.

use std::sync::Arc;

use arrow_buffer::BooleanBufferBuilder;
use firesteel_types::Result;
use firesteel_vector::{BooleanBuffer, Builder, Flat, Selection, Vector};

use super::evaluate::{Evaluator, Frame};
use super::{Node, NodeId, Reads};

/// Puts together the results of branches that each served some of the rows.
struct Patchwork {
    entries: Builder,
    indices: Vec<u32>,
    /// The rows that no branch has served yet.
    open: Selection,
}

impl Patchwork {
    fn new(node: &Node, rows: usize) -> Self {
        let open = (0..rows as u32).collect();
        Self { entries: Builder::new(&node.data_type), indices: vec![0; rows], open }
    }

    /// Gives `values` to the open rows that `served` marks.
    fn serve(&mut self, served: &BooleanBuffer, values: &Vector) -> Result<()> {
        let rows = self.open.take(&Selection::from_mask(served));
        let first = self.entries.len() as u32;
        if let Vector::Constant { value, .. } = values {
            self.entries.append_flat(value)?;
            rows.iter().for_each(|&row| self.indices[row as usize] = first);
        } else {
            self.entries.append(values)?;
            rows.iter().zip(first..).for_each(|(&row, entry)| self.indices[row as usize] = entry);
        }
        self.open = self.open.take(&Selection::from_mask(&!served));
        Ok(())
    }

    fn finish(self) -> Vector {
        Vector::Dictionary {
            indices: self.indices.into(),
            entries: Arc::new(self.entries.finish()),
        }
    }
}

impl Evaluator<'_> {
    /// The node's value at the ascending `rows` of `frame`, of which there is at least one.
    fn value_at(&mut self, id: NodeId, frame: &mut Frame, rows: &Selection) -> Result<Vector> {
        if rows.len() == frame.rows.count {
            self.value(id, frame)
        } else {
            self.value(id, &mut frame.narrow(rows))
        }
    }

    pub(super) fn logic(
        &mut self,
        terms: &[NodeId],
        decisive: bool,
        frame: &mut Frame,
    ) -> Result<Vector> {
        let rows = frame.rows.count;
        let (mut open, mut unknown) =
            (BooleanBuffer::new_set(rows), BooleanBuffer::new_unset(rows));
        for &term in terms {
            let remaining = open.count_set_bits();
            if remaining == 0 {
                break;
            }
            // Narrowing costs more than a harmless term does on a few rows too many.
            let node = &self.program.nodes[term];
            let harmless = !node.can_fail && node.reads != Reads::Circumstances;
            let narrow = remaining < rows && (!harmless || remaining < rows / 8);
            let narrowed = narrow.then(|| Selection::from_mask(&open));
            let value = match &narrowed {
                Some(open) => self.value_at(term, frame, open)?,
                None => self.value(term, frame)?,
            };
            let value = value.flatten();
            let widen = |bits: BooleanBuffer| match &narrowed {
                Some(open) => scatter(&bits, open, rows),
                None => bits,
            };
            let mut deciding =
                if decisive { value.booleans()?.clone() } else { !value.booleans()? };
            if let Some(nulls) = value.nulls() {
                deciding = &deciding & nulls.inner();
                unknown = &unknown | &widen(!nulls.inner());
            }
            open = &open & &!&widen(deciding);
        }
        let valid = !&(&open & &unknown);
        Ok(Flat::new(if decisive { !&open } else { open }, Some(valid.into())).into())
    }

    pub(super) fn case(&mut self, node: &Node, frame: &mut Frame) -> Result<Vector> {
        let mut patchwork = Patchwork::new(node, frame.rows.count);
        for branch in node.arguments.chunks(2) {
            let chosen = match branch {
                [condition, _] => self.value_at(*condition, frame, &patchwork.open)?.true_rows()?,
                _ => BooleanBuffer::new_set(patchwork.open.len()),
            };
            let rows = patchwork.open.take(&Selection::from_mask(&chosen));
            if rows.is_empty() {
                continue;
            }
            let values = self.value_at(branch[branch.len() - 1], frame, &rows)?;
            if rows.len() == frame.rows.count {
                return Ok(values);
            }
            patchwork.serve(&chosen, &values)?;
            if patchwork.open.is_empty() {
                break;
            }
        }
        Ok(patchwork.finish())
    }

    pub(super) fn coalesce(&mut self, node: &Node, frame: &mut Frame) -> Result<Vector> {
        let mut patchwork = Patchwork::new(node, frame.rows.count);
        for (position, &argument) in node.arguments.iter().enumerate() {
            let values = self.value_at(argument, frame, &patchwork.open)?;
            let last = position + 1 == node.arguments.len();
            let Some(valid) = values.validity().filter(|_| !last) else {
                if patchwork.open.len() == frame.rows.count {
                    return Ok(values);
                }
                patchwork.serve(&BooleanBuffer::new_set(values.len()), &values)?;
                break;
            };
            patchwork.serve(valid.inner(), &values.select(&Selection::from_mask(valid.inner())))?;
        }
        Ok(patchwork.finish())
    }
}

/// `length` bits, of which bit `rows[i]` is `bits[i]` and the others are unset.
fn scatter(bits: &BooleanBuffer, rows: &[u32], length: usize) -> BooleanBuffer {
    let mut output = BooleanBufferBuilder::new(length);
    output.append_n(length, false);
    bits.set_indices().for_each(|position| output.set_bit(rows[position] as usize, true));
    output.finish()
}
