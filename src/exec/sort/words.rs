//! Values as 64-bit words that order as they do.
//!
//! Most values are one word. A wide decimal is two, and a string one for each seven bytes.

use firesteel_plan::SortOrder;
use firesteel_types::DataType;
use firesteel_vector::{Flat, Native, Strings, Values, Vector, View, match_numbers, simd};

/// A string's word holds this many of its bytes, and then how many it has left.
pub(super) const STRING_STEP: usize = 7;
/// What a string's word says is left if another word follows.
pub(super) const CONTINUES: u64 = 8;
const SIGN: u64 = 1 << 63;

/// Orders as Spark orders floats: the two zeros are one, and NaN is above all else.
#[inline(always)]
pub fn float_word(value: f64) -> u64 {
    let bits = value.word();
    bits ^ ((bits as i64 >> 63) as u64 | SIGN)
}

/// What to XOR words with, to have them ascend in `order`.
pub(super) fn flip(order: SortOrder) -> u64 {
    if order.descending { u64::MAX } else { 0 }
}

/// A word for each row such that a row with a greater word surely comes later.
pub(crate) fn leading_words(column: &Vector, order: SortOrder, data_type: &DataType) -> Vec<u64> {
    match column {
        Vector::Dictionary { indices, entries } if entries.len() < indices.len() => {
            simd::gather(&leading_words_of(entries, order, data_type), indices)
        }
        _ => leading_words_of(&column.flatten(), order, data_type),
    }
}

fn leading_words_of(column: &Flat, order: SortOrder, data_type: &DataType) -> Vec<u64> {
    let flip = flip(order);
    let mut words = match (column.values(), data_type) {
        // Other batches of the column may be stored narrow.
        (Values::I128(wide), DataType::Decimal(_)) => simd::map(wide, |value| {
            value.clamp(i64::MIN.into(), i64::MAX.into()) as u64 ^ SIGN ^ flip
        }),
        (Values::F64(numbers), _) => simd::map(numbers, move |value| float_word(value) ^ flip),
        (Values::I64(numbers), _) => simd::map(numbers, move |value| value.word() ^ SIGN ^ flip),
        (values, _) => {
            let mut words = vec![0; column.len()];
            load(values, 0, flip, 0..column.len(), &mut words);
            words
        }
    };
    if let Some(nulls) = column.nulls() {
        let extreme = if order.nulls_first { 0 } else { u64::MAX };
        (!nulls.inner()).set_indices().for_each(|row| words[row] = extreme);
    }
    words
}

/// The words of `rows`. `depth` counts a wide decimal's words, or a string's bytes.
pub(super) fn load(
    values: &Values,
    depth: usize,
    flip: u64,
    rows: impl Iterator<Item = usize>,
    words: &mut [u64],
) {
    macro_rules! fill {
        (|$row:ident| $word:expr) => {
            words.iter_mut().zip(rows).for_each(|(word, $row)| *word = $word ^ flip)
        };
    }
    match values {
        Values::F32(numbers) => fill!(|row| float_word(numbers[row].into())),
        Values::F64(numbers) => fill!(|row| float_word(numbers[row])),
        Values::I128(numbers) if depth == 0 => fill!(|row| (numbers[row] >> 64) as u64 ^ SIGN),
        Values::I128(numbers) => fill!(|row| numbers[row] as u64),
        other => match_numbers!(Values, other, numbers => fill!(|row| numbers[row].word() ^ SIGN),
            Values::Boolean(bits) => fill!(|row| u64::from(bits.value(row))),
            Values::Strings(strings) => fill!(|row| string_word(strings, row, depth)),
            Values::List { .. } | Values::Struct { .. } => words.fill(0),
        ),
    }
}

#[inline(always)]
fn string_word(strings: &Strings, row: usize, depth: usize) -> u64 {
    let view = strings.views()[row];
    let length = View::length(view);
    let bytes = if depth >= length {
        return 0;
    } else if length <= View::INLINE {
        (view >> (32 + 8 * depth)) as u64
    } else {
        // The last eight bytes stand in for a load that would run past the end.
        let start = depth.min(length - 8);
        let bytes = strings.get(row)[start..].first_chunk();
        bytes.map_or(0, |bytes| u64::from_le_bytes(*bytes)) >> (8 * (depth - start))
    };
    bytes.swap_bytes() & !0xff | CONTINUES.min((length - depth) as u64)
}

/// Asks for the values of `rows` all at once, which a loop that branches on them would not.
pub(super) fn prefetch(values: &Values, depth: usize, rows: impl Iterator<Item = usize> + Clone) {
    match_numbers!(Values, values, numbers => rows.for_each(|row| simd::prefetch(numbers, row)),
        Values::Strings(strings) => {
            rows.clone().for_each(|row| simd::prefetch(strings.views(), row));
            if !strings.blocks().is_empty() {
                rows.for_each(|row| simd::prefetch(strings.get(row), depth));
            }
        }
        _ => {}
    );
}

/// How many bytes from `depth` on all of `rows` share with the row `model`.
pub(super) fn common_prefix(
    strings: &Strings,
    depth: usize,
    model: usize,
    rows: impl Iterator<Item = usize>,
) -> usize {
    let rest = |row| strings.get(row).get(depth..).unwrap_or_default();
    let mut prefix = rest(model);
    for other in rows.map(rest) {
        if !other.starts_with(prefix) {
            prefix = &prefix[..prefix.iter().zip(other).take_while(|(a, b)| a == b).count()];
        }
        // The words will find that so few bytes do not vary.
        if prefix.len() < STRING_STEP {
            return 0;
        }
    }
    prefix.len()
}

/// What some words have in common.
#[derive(Clone, Copy)]
pub(super) struct Spread {
    least: u64,
    greatest: u64,
    /// The bits that are set in any word, and those set in all.
    pub any: u64,
    pub all: u64,
}

/// A way to shorten words that keeps their order.
#[derive(Clone, Copy)]
pub(super) enum Code {
    DistanceFrom(u64),
    /// Drops the bits that never vary. Step `i` moves the bits of `moves[i]` down by `2^i`.
    Squeezed {
        varying: u64,
        moves: [u64; 6],
    },
}

impl Spread {
    pub(super) const EMPTY: Self = Self { least: u64::MAX, greatest: 0, any: 0, all: u64::MAX };

    #[inline(always)]
    pub(super) fn of(words: &[u64]) -> Self {
        let single = |&word| Self { least: word, greatest: word, any: word, all: word };
        words.iter().map(single).fold(Self::EMPTY, Self::join)
    }

    #[inline(always)]
    pub(super) fn join(self, other: Self) -> Self {
        Self {
            least: self.least.min(other.least),
            greatest: self.greatest.max(other.greatest),
            any: self.any | other.any,
            all: self.all & other.all,
        }
    }

    /// The shortest code that pays for `rows` words, and its width in bits.
    pub(super) fn code(self, rows: usize) -> (Code, u32) {
        const WORTH_SQUEEZING: usize = 512;
        let (width, varying) =
            (64 - (self.greatest - self.least).leading_zeros(), self.any ^ self.all);
        if rows < WORTH_SQUEEZING || varying.count_ones() >= width {
            return (Code::DistanceFrom(self.least), width);
        }
        let mut moves = [0; 6];
        for (target, bit) in (0..64).filter(|bit| varying >> bit & 1 == 1).enumerate() {
            let distance = bit - target;
            for (step, moved) in moves.iter_mut().enumerate() {
                *moved |= (distance as u64 >> step & 1) << (bit - distance % (1 << step));
            }
        }
        (Code::Squeezed { varying, moves }, varying.count_ones())
    }
}

impl Code {
    /// Adds to each entry its word's code without the `dropped` low bits, from bit `at` up.
    #[inline(always)]
    pub(super) fn insert(self, words: &[u64], dropped: u32, at: u32, entries: &mut [u64]) {
        let pairs = entries.iter_mut().zip(words);
        match self {
            Self::DistanceFrom(least) => {
                pairs.for_each(|(entry, word)| *entry |= (word - least) >> dropped << at);
            }
            Self::Squeezed { varying, moves } => {
                for (entry, word) in pairs {
                    let mut code = word & varying;
                    for (step, moved) in moves.into_iter().enumerate() {
                        code = code & !moved | (code & moved) >> (1 << step);
                    }
                    *entry |= code >> dropped << at;
                }
            }
        }
    }
}
