//! Choosing each row from one of two vectors of numbers, with no branch.

use firesteel_vector::{BooleanBuffer, Flat, Native, Values, Vector, match_numbers, simd};

/// The rows of `chosen` where `mask` is set, and of `other` elsewhere. Gives `None` unless both
/// are numbers of one width.
pub fn blend(mask: &BooleanBuffer, chosen: &Vector, other: &Vector) -> Option<Flat> {
    let (chosen, other) = (Side::of(chosen)?, Side::of(other)?);
    let values: Values = match_numbers!(Values, other.flat.values(),
        others => choose(mask, chosen.flat.numbers().ok()?, others).into(),
        _ => return None,
    );
    let valid = match (chosen.valid, other.valid) {
        (None, None) => None,
        (Some(chosen), None) => Some(&chosen | &!mask),
        (None, Some(other)) => Some(&other | mask),
        (Some(chosen), Some(other)) => Some(&(&chosen & mask) | &(&other & &!mask)),
    };
    Some(Flat::new(values, valid.map(Into::into)))
}

struct Side {
    /// A value for each row, or one for all.
    flat: std::sync::Arc<Flat>,
    valid: Option<BooleanBuffer>,
}

impl Side {
    fn of(vector: &Vector) -> Option<Self> {
        match_numbers!(Values, vector.entries().values(), _numbers => {}, _ => return None);
        let (flat, valid) = match vector {
            Vector::Constant { value, .. } => (value.clone(), vector.validity()),
            _ => {
                let flat = vector.flatten();
                (flat.clone(), flat.nulls().cloned())
            }
        };
        Some(Self { flat, valid: valid.map(|valid| valid.into_inner()) })
    }
}

fn choose<T: Native>(mask: &BooleanBuffer, chosen: &[T], other: &[T]) -> Vec<T> {
    let rows = mask.len();
    let mut output = if let [one] = other { vec![*one; rows] } else { other.to_vec() };
    let repeated = [chosen.first().copied().unwrap_or_default(); 64];
    simd::dispatch(
        #[inline(always)]
        || {
            let words = mask.bit_chunks();
            for ((block, word), index) in output.chunks_mut(64).zip(words.iter_padded()).zip(0..) {
                let source = if chosen.len() == 1 { &repeated } else { &chosen[64 * index..] };
                for ((slot, &value), bit) in block.iter_mut().zip(source).zip(0..64_u64) {
                    *slot = std::hint::select_unpredictable(word >> bit & 1 != 0, value, *slot);
                }
            }
        },
    );
    output
}
