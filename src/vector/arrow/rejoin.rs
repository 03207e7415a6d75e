//! Puts slices of one buffer back together, without a copy.

use std::ptr::NonNull;
use std::sync::Arc;

use arrow_buffer::Buffer;

use crate::{Values, Vector, match_numbers};

/// The bytes of `parts` as one buffer, if they are numbers without nulls that follow each other in
/// an allocation which something else, such as their source, also keeps alive.
pub fn rejoin(parts: &[Vector]) -> Option<Buffer> {
    let first = numbers(parts.first()?)?;
    let mut length = 0;
    for part in parts {
        let buffer = numbers(part)?;
        let follows = buffer.data_ptr() == first.data_ptr()
            && buffer.ptr_offset() == first.ptr_offset() + length;
        length += follows.then_some(buffer.len())?;
    }
    if first.strong_count() <= parts.len() {
        return None;
    }
    let start = NonNull::new(first.as_ptr().cast_mut())?;
    let owners: Vec<Buffer> = parts.iter().filter_map(numbers).cloned().collect();
    // SAFETY: the parts cover `start..start + length` of one allocation with no gap. `owners` keeps
    // each of them alive, and a buffer is never written to while it is shared.
    Some(unsafe { Buffer::from_custom_allocation(start, length, Arc::new(owners)) })
}

fn numbers(part: &Vector) -> Option<&Buffer> {
    let Vector::Flat(flat) = part else { return None };
    let buffer =
        match_numbers!(Values, flat.values(), numbers => numbers.inner(), _ => return None);
    flat.nulls().is_none().then_some(buffer)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Flat;

    #[test]
    fn exactly_the_adjacent_slices_are_rejoined() {
        let mut random = fastrand::Rng::with_seed(7);
        let source = Flat::new((0..100_i64).collect::<Vec<_>>(), None);
        for _ in 0..500 {
            let (mut parts, mut expected, mut start) = (vec![], vec![], random.usize(..20));
            for _ in 0..random.usize(1..6) {
                let length = random.usize(1..10);
                parts.push(Vector::from(source.slice(start, length)));
                expected.extend(start as i64..(start + length) as i64);
                start += length + usize::from(random.u8(..5) == 0);
            }
            let adjacent = expected.windows(2).all(|pair| pair[1] == pair[0] + 1);
            let joined = rejoin(&parts).map(|buffer| buffer.typed_data::<i64>().to_vec());
            assert_eq!(joined, adjacent.then_some(expected));
        }
    }

    #[test]
    fn a_buffer_that_nothing_else_holds_is_left_to_be_copied() {
        assert!(rejoin(&[Flat::new(vec![1_i32, 2], None).into()]).is_none());
    }
}
