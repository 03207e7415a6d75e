//! How alike two strings are: their edit distance, and their Jaro-Winkler similarity.
//!
//! Short ASCII strings are compared a word of positions at a time.

use super::characters::characters;

/// For each ASCII byte, where one string of up to 64 has it.
pub(super) struct Positions([u64; 128]);

impl Default for Positions {
    fn default() -> Self {
        Self([0; 128])
    }
}

impl Positions {
    #[inline]
    fn with<R>(&mut self, text: &[u8], work: impl FnOnce(&Self) -> R) -> R {
        text.iter().zip(0..).for_each(|(byte, at)| self.0[usize::from(byte & 127)] |= 1 << at);
        let result = work(self);
        text.iter().for_each(|byte| self.0[usize::from(byte & 127)] = 0);
        result
    }

    #[inline]
    fn of(&self, byte: u8) -> u64 {
        self.0[usize::from(byte & 127)]
    }

    /// In characters.
    pub fn edit_distance(&mut self, left: &[u8], right: &[u8]) -> usize {
        let (short, long) = if left.len() > right.len() { (right, left) } else { (left, right) };
        let (word, other) = if long.len() <= 64 { (long, short) } else { (short, long) };
        if !(1..=64).contains(&word.len()) || !left.is_ascii() || !right.is_ascii() {
            return any_edit_distance(left, right);
        }
        // Myers's method: the bits say where a column of the table of distances rises and falls.
        self.with(word, |positions| {
            let (mut rises, mut falls) = (u64::MAX, 0);
            for &byte in other {
                let equal = positions.of(byte) | falls;
                let level = ((equal & rises).wrapping_add(rises) ^ rises) | equal;
                let (up, down) = ((falls | !(level | rises)) << 1 | 1, (rises & level) << 1);
                (rises, falls) = (down | !(level | up), up & level);
            }
            let count = |bits: u64| (bits << (64 - word.len())).count_ones() as usize;
            other.len() + count(rises) - count(falls)
        })
    }

    /// As Spark has it: of UTF-16 units, and with half transpositions.
    pub fn jaro_winkler(&mut self, left: &str, right: &str) -> f64 {
        if left.len().max(right.len()) > 64 || !left.is_ascii() || !right.is_ascii() {
            return any_jaro_winkler(left, right);
        }
        jaro_winkler(left.as_bytes(), right.as_bytes(), |short, long, reach| {
            let (mut taken, mut matches, mut count) = (0_u64, [0; 64], 0);
            self.with(long, |positions| {
                for (at, &byte) in short.iter().enumerate() {
                    let near = u64::MAX << at.saturating_sub(reach)
                        & u64::MAX >> 63_usize.saturating_sub(at + reach);
                    let free = positions.of(byte) & near & !taken;
                    (taken, matches[count]) = (taken | free & free.wrapping_neg(), byte);
                    count += usize::from(free != 0);
                }
            });
            let moved = matches[..count].iter().filter(|&&own| {
                let other = long[taken.trailing_zeros() as usize];
                taken &= taken - 1;
                own != other
            });
            (count, moved.count())
        })
    }
}

fn any_edit_distance(left: &[u8], right: &[u8]) -> usize {
    let number = |bytes: &[u8]| bytes.iter().fold(0, |code, &byte| code << 8 | u32::from(byte));
    let [left, right] = [left, right].map(|text| Vec::from_iter(characters(text).map(number)));
    strsim::generic_levenshtein(&left, &right)
}

fn any_jaro_winkler(left: &str, right: &str) -> f64 {
    let [left, right] = [left, right].map(|text| Vec::from_iter(text.encode_utf16()));
    jaro_winkler(&left, &right, |short, long, reach| {
        let (mut taken, mut matches) = (vec![false; long.len()], Vec::with_capacity(short.len()));
        for (position, &unit) in short.iter().enumerate() {
            let mut near = position.saturating_sub(reach)..long.len().min(position + reach + 1);
            if let Some(found) = near.find(|&other| !taken[other] && long[other] == unit) {
                taken[found] = true;
                matches.push(unit);
            }
        }
        let counterparts = long.iter().zip(&taken).filter(|(_, taken)| **taken);
        let moved = counterparts.zip(&matches).filter(|((other, _), own)| other != own);
        (matches.len(), moved.count())
    })
}

/// `pair` counts the shorter string's units that the longer has within a reach, and those of them
/// that are out of order.
#[inline]
fn jaro_winkler<T: Eq>(
    left: &[T],
    right: &[T],
    pair: impl FnOnce(&[T], &[T], usize) -> (usize, usize),
) -> f64 {
    if left == right {
        return 1.0;
    }
    let (short, long) = if left.len() > right.len() { (right, left) } else { (left, right) };
    let (count, moved) = pair(short, long, (long.len() / 2).saturating_sub(1));
    if count == 0 {
        return 0.0;
    }
    let prefix = short.iter().zip(long).take(4).take_while(|(own, other)| own == other).count();
    let [count, left, right] = [count, left.len(), right.len()].map(|n| n as f64);
    let jaro = (count / left + count / right + (count - moved as f64 / 2.0) / count) / 3.0;
    jaro + 0.1 * prefix as f64 * (1.0 - jaro)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_of_positions_agree_with_the_plain_methods() {
        let (mut random, mut positions) = (fastrand::Rng::with_seed(9), Positions::default());
        for round in 0..2000 {
            let [left, right] = [(); 2].map(|()| {
                let length = random.usize(..[5, 20, 70][round % 3]);
                String::from_iter((0..length).map(|_| random.char('a'..'f')))
            });
            assert_eq!(positions.jaro_winkler(&left, &right), any_jaro_winkler(&left, &right));
            let distance = positions.edit_distance(left.as_bytes(), right.as_bytes());
            assert_eq!(distance, strsim::levenshtein(&left, &right));
        }
    }
}
