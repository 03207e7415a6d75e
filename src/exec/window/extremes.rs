//! The least or greatest number of each frame, in constant time for each.
//!
//! Frames only move forward. So a queue keeps the rows that no later row of the frame beats, and
//! its head is the answer.

use firesteel_plan::SortOrder;
use firesteel_types::DataType;
use firesteel_vector::Vector;

use super::frames::{Frame, Kept};
use super::picking::NO_ROW;
use crate::keys::is_integer;
use crate::sort::words::leading_words;

/// The order whose first value `function` gives, if a word decides it for `data_type`.
pub(super) fn order(function: &str, data_type: &DataType) -> Option<SortOrder> {
    let is_one_word = match data_type {
        DataType::Float | DataType::Double => true,
        DataType::Decimal(decimal) => decimal.precision <= 18,
        other => is_integer(other),
    };
    let order = SortOrder { descending: function == "max", nulls_first: false };
    (is_one_word && matches!(function, "min" | "max")).then_some(order)
}

/// The row of the slab that comes first in each frame of `values`, which has no nulls.
pub(super) fn rows(
    values: &Vector,
    data_type: &DataType,
    order: SortOrder,
    frames: &[Frame],
    kept: &Kept,
) -> Vec<u32> {
    let words = leading_words(values, order, data_type);
    let (mut queue, mut head, mut seen) = (Vec::<u32>::new(), 0, 0);
    let best = |frame: &Frame| {
        if frame.is_empty() {
            return NO_ROW;
        }
        for row in seen..frame.end {
            while queue[head..]
                .last()
                .is_some_and(|&last| words[last as usize] > words[row as usize])
            {
                queue.pop();
            }
            queue.push(row);
        }
        seen = frame.end;
        while queue[head] < frame.start {
            head += 1;
        }
        kept.row(queue[head])
    };
    frames.iter().map(best).collect()
}
