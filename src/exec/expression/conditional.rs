//! AND, OR, CASE and COALESCE, whose later arguments see only the rows that still need them.

use std::sync::Arc;

use arrow_buffer::BooleanBufferBuilder;
use firesteel_functions::blend;
use firesteel_types::Result;
use firesteel_vector::{BooleanBuffer, Builder, Flat, Selection, Vector};

use super::evaluate::{Evaluator, Frame};
use super::{Node, NodeId, Operation, Reads};

/// The rows that a branch serves, and a value for every row, which is arbitrary in the others.
type Branch = (BooleanBuffer, Vector);

/// Puts together branches that serve each row once.
fn patch_together(node: &Node, branches: &[Branch], rows: usize) -> Result<Vector> {
    let [(_, first), others @ ..] = branches else {
        return Ok(Vector::nulls(&node.data_type, rows));
    };
    let overlay =
        |below: Vector, (served, values): &Branch| blend(served, values, &below).map(Vector::from);
    if let Some(blended) = others.iter().try_fold(first.clone(), overlay) {
        return Ok(blended);
    }
    let (mut entries, mut indices) = (Builder::new(&node.data_type), vec![0; rows]);
    for (served, values) in branches {
        let (rows, first) = (Selection::from_mask(served), entries.len() as u32);
        if let Vector::Constant { value, .. } = values {
            entries.append_flat(value)?;
            rows.iter().for_each(|&row| indices[row as usize] = first);
        } else {
            entries.append(&values.select(&rows))?;
            rows.iter().zip(first..).for_each(|(&row, entry)| indices[row as usize] = entry);
        }
    }
    Ok(Vector::Dictionary { indices: indices.into(), entries: Arc::new(entries.finish()) })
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

    /// A value for every row of `frame`, which is the node's in the `wanted` ones, at least one.
    fn value_where(
        &mut self,
        id: NodeId,
        frame: &mut Frame,
        wanted: &BooleanBuffer,
    ) -> Result<Vector> {
        let (node, count) = (&self.program.nodes[id], wanted.count_set_bits());
        if count == wanted.len()
            || matches!(node.operation, Operation::Column(_) | Operation::Literal(_))
        {
            return self.value(id, frame);
        }
        // An error may have come from a row that is not wanted. Nested attempts would multiply.
        if node.is_light
            && node.reads != Reads::Circumstances
            && count >= wanted.len() / 4
            && !self.was_misled
        {
            match self.value(id, frame) {
                Ok(values) => return Ok(values),
                Err(_) => self.was_misled = true,
            }
        }
        let rows = Selection::from_mask(wanted);
        let mut ranks = vec![0; wanted.len()];
        rows.iter().zip(0..).for_each(|(&row, rank)| ranks[row as usize] = rank);
        Ok(self.value(id, &mut frame.narrow(&rows))?.select(&ranks.into()))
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
        let (mut open, mut branches) = (BooleanBuffer::new_set(frame.rows.count), Vec::new());
        for branch in node.arguments.chunks(2) {
            let served = match branch {
                _ if open.count_set_bits() == 0 => break,
                [condition, _] => &self.value_where(*condition, frame, &open)?.true_rows()? & &open,
                _ => open.clone(),
            };
            if served.count_set_bits() > 0 {
                open = &open ^ &served;
                let values = self.value_where(branch[branch.len() - 1], frame, &served)?;
                branches.push((served, values));
            }
        }
        patch_together(node, &branches, frame.rows.count)
    }

    pub(super) fn coalesce(&mut self, node: &Node, frame: &mut Frame) -> Result<Vector> {
        let (mut open, mut branches) = (BooleanBuffer::new_set(frame.rows.count), Vec::new());
        for (position, &argument) in node.arguments.iter().enumerate() {
            if open.count_set_bits() == 0 {
                break;
            }
            let values = self.value_where(argument, frame, &open)?;
            let valid = values.validity().filter(|_| position + 1 < node.arguments.len());
            let served = valid.map_or_else(|| open.clone(), |valid| valid.inner() & &open);
            if served.count_set_bits() > 0 {
                open = &open ^ &served;
                branches.push((served, values));
            }
        }
        patch_together(node, &branches, frame.rows.count)
    }
}

/// `length` bits, of which bit `rows[i]` is `bits[i]` and the others are unset.
fn scatter(bits: &BooleanBuffer, rows: &[u32], length: usize) -> BooleanBuffer {
    let mut output = BooleanBufferBuilder::new(length);
    output.append_n(length, false);
    bits.set_indices().for_each(|position| output.set_bit(rows[position] as usize, true));
    output.finish()
}
