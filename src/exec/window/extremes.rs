//! The least or greatest number of each frame, in constant time for each.
//!
//! Frames only move forward. So a queue keeps the rows that no later row of the frame beats, and
//! its head is the answer.

use firesteel_plan::SortOrder;
use firesteel_types::DataType;
use firesteel_vector::{Values, Vector};

use super::frames::{Frame, Kept};
use super::picking::NO_ROW;
use crate::sort::words::leading_words;

/// The order whose first value `function` gives, if that is all it does.
pub(super) fn order(function: &str) -> Option<SortOrder> {
    let order = SortOrder { descending: function == "max", nulls_first: false };
    matches!(function, "min" | "max").then_some(order)
}

pub(super) fn are_single_words(values: &Vector) -> bool {
    use Values::{F32, F64, I8, I16, I32, I64};
    matches!(values.entries().values(), I8(_) | I16(_) | I32(_) | I64(_) | F32(_) | F64(_))
}

/// The row of the slab that comes first in each frame of `values`, which has no nulls.
pub(super) fn rows(
    values: &Vector,
    data_type: &DataType,
    order: SortOrder,
    frames: &[Frame],
    are_running: bool,
    kept: &Kept,
) -> Vec<u32> {
    let words = leading_words(values, order, data_type);
    let (mut queue, mut head, mut seen) = (Vec::<u32>::new(), 0, 0);
    let best = |frame: &Frame| {
        if frame.is_empty() {
            return NO_ROW;
        }
        while queue.get(head).is_some_and(|&first| first < frame.start) {
            head += 1;
        }
        for row in seen.max(frame.start)..frame.end {
            // The head of a running frame leaves only for a better row.
            let is_beaten = |&first: &u32| words[first as usize] <= words[row as usize];
            if are_running && queue.get(head).is_some_and(is_beaten) {
                continue;
            }
            while queue[head..]
                .last()
                .is_some_and(|&last| words[last as usize] > words[row as usize])
            {
                queue.pop();
            }
            queue.push(row);
        }
        seen = frame.end;
        kept.row(queue[head])
    };
    frames.iter().map(best).collect()
}
