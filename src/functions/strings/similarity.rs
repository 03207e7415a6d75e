//! The Jaro-Winkler similarity, as Spark has it: of UTF-16 units, and with half transpositions.

/// Buffers that are reused from row to row.
#[derive(Default)]
pub(super) struct JaroWinkler {
    units: [Vec<u16>; 2],
    /// The shorter string's units that have a match.
    matches: Vec<u16>,
    /// For each unit of the longer string, whether it is a match.
    taken: Vec<bool>,
}

impl JaroWinkler {
    pub fn of(&mut self, left: &str, right: &str) -> f64 {
        if left == right {
            return 1.0;
        }
        let Self { units, matches, taken } = self;
        for (units, text) in units.iter_mut().zip([left, right]) {
            units.clear();
            units.extend(text.encode_utf16());
        }
        let [left, right] = &*units;
        let (short, long) = if left.len() > right.len() { (right, left) } else { (left, right) };
        matches.clear();
        taken.clear();
        taken.resize(long.len(), false);
        let reach = (long.len() / 2).saturating_sub(1);
        for (position, &unit) in short.iter().enumerate() {
            let mut near = position.saturating_sub(reach)..long.len().min(position + reach + 1);
            if let Some(found) = near.find(|&other| !taken[other] && long[other] == unit) {
                taken[found] = true;
                matches.push(unit);
            }
        }
        if matches.is_empty() {
            return 0.0;
        }
        let counterparts = long.iter().zip(&*taken).filter(|(_, taken)| **taken);
        let moved = counterparts.zip(&*matches).filter(|((other, _), own)| other != own).count();
        let prefix = short.iter().zip(long).take(4).take_while(|(own, other)| own == other).count();
        let [count, left, right] = [matches.len(), left.len(), right.len()].map(|n| n as f64);
        let jaro = (count / left + count / right + (count - moved as f64 / 2.0) / count) / 3.0;
        jaro + 0.1 * prefix as f64 * (1.0 - jaro)
    }
}
