//! Finding the order of rows.
//!
//! ```text
//! │ key 1 is null │ key 1 │ key 2 │ the top of key 3 │ row │     one 64-bit entry
//! ```
//!
//! A key is a sequence of [words](super::words), and each word takes only the bits that tell the
//! rows at hand apart. As many as fit are packed above the row number, and the entries are radix
//! sorted. Only runs that tie are packed again, from where that left off. Nested keys are compared
//! directly.

use std::cmp::Ordering;
use std::sync::Arc;

use firesteel_plan::SortOrder;
use firesteel_types::{Result, recurse};
use firesteel_vector::{BATCH_ROWS, Cells, Flat, Native, Values, match_numbers, simd};

use super::radix;
use super::words::{CONTINUES, STRING_STEP, Spread, common_prefix, flip, load, prefetch};
use crate::team::Team;

/// An entry, room to move it, and the result.
pub(crate) const BYTES_PER_ROW: usize = 8 + 8 + 4;

/// How many entries a thread takes at a time.
const PIECE: usize = 4 * BATCH_ROWS;
/// How many rows' values are asked for at a time.
const AHEAD: usize = 256;
const SHORT_RUN: usize = AHEAD / 4;

/// A column's position, and its order.
pub(crate) type Key = (usize, SortOrder);

struct Sorter<'a> {
    columns: &'a [Arc<Flat>],
    keys: &'a [Key],
    /// The column of each key.
    cells: Vec<Cells<'a>>,
    row_bits: u32,
    team: Team<'a>,
    /// Whether to leave in the spare words how many keys each row shares with the one before.
    marks: bool,
}

/// The next word to sort by. Without a `depth`, it is whether the key is null.
#[derive(Clone, Copy)]
struct Level {
    key: usize,
    depth: Option<usize>,
}

/// What some entries hold.
struct Packed {
    /// The key of each bit, from the highest.
    keys: [u32; 64],
    bits: u32,
    next: Level,
}

/// The rows in order, where those that tie keep theirs, and the `mark` of how many leading keys each
/// shares with the one before it.
pub(super) fn sorted_and_marked<Mark: Copy + Send>(
    columns: &[Arc<Flat>],
    keys: &[Key],
    rows: usize,
    team: Team,
    mark: impl Fn(usize) -> Mark + Sync,
) -> Result<(Vec<u32>, Vec<Mark>)> {
    let (row_bits, marks) = (rows.max(1).ilog2() + 1, size_of::<Mark>() > 0);
    // A last key that the input is already in order of changes nothing, as with a log's times.
    let keys = match keys {
        [rest @ .., (last, order)] if ascends(&columns[*last], *order, marks) => rest,
        _ => keys,
    };
    let cells = keys.iter().map(|&(column, _)| columns[column].cells()).collect();
    let sorter = Sorter { columns, keys, cells, row_bits, team, marks };
    let (mut entries, mut spare) = (team.fill(rows, |row| row as u64)?, team.fill(rows, |_| 0)?);
    sorter.sort(&mut entries, &mut spare, Level { key: 0, depth: None })?;
    spare.iter_mut().take(1).for_each(|first| *first = 0);
    let (entries, shared, mark) = (&entries[..], &spare[..], &mark);
    let order = team.fill(rows, move |at| (entries[at] % (1 << row_bits)) as u32)?;
    let marked = team.fill(rows, move |at| mark(shared[at] as usize))?;
    Ok((order, marked))
}

/// Whether `column` has only numbers, in `order`, and if `strictly` no two alike.
fn ascends(column: &Flat, order: SortOrder, strictly: bool) -> bool {
    let step = if order.descending { Ordering::Greater } else { Ordering::Less };
    let follows = |found: Ordering| found == step || found.is_eq() && !strictly;
    column.nulls().is_none()
        && match_numbers!(Values, column.values(),
            numbers => numbers.is_sorted_by(|&left, &right| follows(left.order(right))),
            _ => false,
        )
}

/// Orders a row of one column against a row of another.
pub(crate) fn compare(
    order: SortOrder,
    (left, left_row): (&Cells, usize),
    (right, right_row): (&Cells, usize),
) -> Ordering {
    let has_null = !left.is_valid(left_row) || !right.is_valid(right_row);
    let reversed = if has_null { !order.nulls_first } else { order.descending };
    let ascending = left.compare(left_row, right, right_row);
    if reversed { ascending.reverse() } else { ascending }
}

/// Orders two rows by their key columns, for as long as there are `keys`.
pub(super) fn compare_rows(
    keys: &[Key],
    (left, left_row): (&[Cells], usize),
    (right, right_row): (&[Cells], usize),
) -> Ordering {
    (keys.iter().zip(left.iter().zip(right)))
        .map(|(&(_, order), (left, right))| compare(order, (left, left_row), (right, right_row)))
        .find(|ordering| ordering.is_ne())
        .unwrap_or(Ordering::Equal)
}

impl Level {
    fn next_key(self) -> Self {
        Self { key: self.key + 1, depth: None }
    }

    fn at(self, depth: usize) -> Self {
        Self { depth: Some(depth), ..self }
    }
}

impl Sorter<'_> {
    fn rows<'e>(&self, entries: &'e [u64]) -> impl Iterator<Item = usize> + Clone + use<'e> {
        let mask = (1 << self.row_bits) - 1;
        entries.iter().map(move |entry| (entry & mask) as usize)
    }

    /// Sorts entries that are in row order and tie on everything before `level`.
    fn sort(&self, entries: &mut [u64], spare: &mut [u64], level: Level) -> Result<()> {
        if entries.len() < 2 || level.key == self.keys.len() {
            spare.fill(self.keys.len() as u64);
            return Ok(());
        }
        if let [first, second] = entries {
            spare[1] = self.sort_pair(first, second, level.key) as u64;
            return Ok(());
        }
        let packed = self.pack(entries, spare, level)?;
        if packed.bits == 0 {
            return match packed.next.key < self.keys.len() {
                true => recurse(|| self.sort_nested(entries, spare, packed.next)),
                false => self.sort(entries, spare, packed.next),
            };
        }
        radix::sort(entries, spare, 64 - packed.bits, self.team)?;
        if self.marks || packed.next.key < self.keys.len() {
            recurse(|| self.refine(entries, spare, &packed))?;
        }
        Ok(())
    }

    /// Gives the number of keys that the two share, which is at least `known`.
    fn sort_pair(&self, first: &mut u64, second: &mut u64, known: usize) -> usize {
        let [left, right] = [*first, *second].map(|own| (own % (1 << self.row_bits)) as usize);
        for (key, cells) in self.cells.iter().enumerate().skip(known) {
            let ordering = compare(self.keys[key].1, (cells, left), (cells, right));
            if ordering.is_gt() {
                std::mem::swap(first, second);
            }
            if ordering.is_ne() {
                return key;
            }
        }
        self.keys.len()
    }

    /// Fills the entries with words from `level` on, up to a nested key.
    fn pack(&self, entries: &mut [u64], words: &mut [u64], level: Level) -> Result<Packed> {
        let (mut packed, room) =
            (Packed { keys: [0; 64], bits: 0, next: level }, 64 - self.row_bits);
        let is_used = entries[0] >> self.row_bits != 0;
        if is_used {
            entries.iter_mut().for_each(|entry| *entry &= u64::MAX >> room);
        }
        while packed.bits < room && packed.next.key < self.keys.len() {
            let Some((spread, after)) = self.load(entries, words, &mut packed.next)? else { break };
            let (code, width) = spread.code(entries.len());
            let taken = width.min(room - packed.bits);
            packed.keys[packed.bits as usize..][..taken as usize].fill(packed.next.key as u32);
            packed.bits += taken;
            if taken > 0 {
                let (dropped, at) = (width - taken, 64 - packed.bits);
                _ = self.in_pieces(entries, words, |entries, words| {
                    simd::dispatch(
                        #[inline(always)]
                        || code.insert(words, dropped, at, entries),
                    );
                })?;
            }
            if taken == width {
                packed.next = after;
            }
        }
        Ok(packed)
    }

    /// Loads the words of `level`, which first skips what all rows share. Gives their spread and the
    /// level after them, or `None` if the key is nested.
    fn load(
        &self,
        entries: &mut [u64],
        words: &mut [u64],
        level: &mut Level,
    ) -> Result<Option<(Spread, Level)>> {
        let (column, order) = self.keys[level.key];
        let (column, flip) = (&*self.columns[column], flip(order));
        let Some(model) = self.rows(entries).find(|&row| !column.is_null(row)) else {
            return Ok(Some((Spread::of(&[0]), level.next_key())));
        };
        let valid = |row| if column.is_null(row) { model } else { row };
        let is_flag = level.depth.is_none() && column.nulls().is_some();
        let mut depth = level.depth.unwrap_or(0);
        if !is_flag {
            if let Values::Strings(strings) = column.values() {
                let shared = self.in_pieces(entries, words, |entries, _| {
                    common_prefix(strings, depth, model, self.rows(entries).map(valid))
                })?;
                depth += shared.min().unwrap_or(0);
            }
            *level = level.at(depth);
            if matches!(column.values(), Values::List { .. } | Values::Struct { .. }) {
                return Ok(None);
            }
        }
        // Short runs of ties were asked for together.
        let is_scattered = (SHORT_RUN..column.len()).contains(&entries.len());
        let spreads = self.in_pieces(entries, words, |entries, words| {
            for (entries, words) in entries.chunks(AHEAD).zip(words.chunks_mut(AHEAD)) {
                let rows = self.rows(entries);
                if is_scattered && !is_flag {
                    prefetch(column.values(), depth, rows.clone());
                }
                match column.nulls() {
                    None => load(column.values(), depth, flip, rows, words),
                    Some(_) if !is_flag => {
                        load(column.values(), depth, flip, rows.map(valid), words)
                    }
                    Some(nulls) => words.iter_mut().zip(rows).for_each(|(word, row)| {
                        *word = u64::from(nulls.is_null(row) != order.nulls_first);
                    }),
                }
            }
            simd::dispatch(
                #[inline(always)]
                || Spread::of(words),
            )
        })?;
        let spread = spreads.fold(Spread::EMPTY, Spread::join);
        let any = if order.descending { !spread.all } else { spread.any };
        let after = match column.values() {
            _ if is_flag => level.at(0),
            Values::I128(_) if depth == 0 => level.at(1),
            Values::Strings(_) if any & CONTINUES != 0 => level.at(depth + STRING_STEP),
            _ => level.next_key(),
        };
        Ok(Some((spread, after)))
    }

    /// The results of `work` on each piece. Most runs of ties are one piece, and allocate nothing.
    fn in_pieces<R: Send>(
        &self,
        entries: &mut [u64],
        words: &mut [u64],
        work: impl Fn(&mut [u64], &mut [u64]) -> R + Sync,
    ) -> Result<impl Iterator<Item = R>> {
        let (only, several) = match entries.len() {
            ..=PIECE => (Some(work(entries, words)), Vec::new()),
            _ => {
                let pieces = entries.chunks_mut(PIECE).zip(words.chunks_mut(PIECE));
                (None, self.team.map(pieces, |(entries, words)| Ok(work(entries, words)))?)
            }
        };
        Ok(only.into_iter().chain(several))
    }

    /// Sorts each run of sorted entries that tie. The caller marks the first entry.
    fn refine(&self, entries: &mut [u64], spare: &mut [u64], packed: &Packed) -> Result<()> {
        let (low, length) = (self.row_bits, entries.len());
        let shared =
            |left: u64, right: u64| u64::from(packed.keys[(left ^ right).leading_zeros() as usize]);
        if length > PIECE && entries[0] >> low != entries[length - 1] >> low {
            let middle = (entries[length / 2] >> low).max((entries[0] >> low) + 1);
            let split = entries.partition_point(|entry| entry >> low < middle);
            let mark = shared(entries[split - 1], entries[split]);
            let (entries, spares) = (entries.split_at_mut(split), spare.split_at_mut(split));
            let halves = [(entries.0, spares.0), (entries.1, spares.1)];
            self.team.map(halves, |(half, spare)| recurse(|| self.refine(half, spare, packed)))?;
            spare[split] = mark;
            return Ok(());
        }
        let (mut start, mut mark, mut asked) = (0, 0, 0);
        for end in 1..=length {
            if end < length && (entries[end - 1] ^ entries[end]) >> low == 0 {
                continue;
            }
            let next_mark = entries.get(end).map_or(0, |&next| shared(entries[end - 1], next));
            if end - start > 1 {
                if end > asked && end - start < SHORT_RUN && packed.next.key < self.keys.len() {
                    asked = length.min(start + AHEAD);
                    self.prefetch_ties(&entries[start..asked], packed.next);
                }
                self.sort(&mut entries[start..end], &mut spare[start..end], packed.next)?;
            }
            spare[start] = mark;
            (start, mark) = (end, next_mark);
        }
        Ok(())
    }

    /// Asks for what the entries that tie will be sorted by. Those that are equal in the key of
    /// `level`, as most are, need the next one too.
    fn prefetch_ties(&self, entries: &[u64], level: Level) {
        let (mut tied, mut count, mut ties_before) = ([0; AHEAD], 0, false);
        for (at, &entry) in entries.iter().enumerate() {
            let ties = entries.get(at + 1).is_some_and(|next| (entry ^ next) >> self.row_bits == 0);
            tied[count] = entry;
            count += usize::from(ties | ties_before);
            ties_before = ties;
        }
        let depths = [level.depth.unwrap_or(0), 0];
        for (&(column, _), depth) in self.keys[level.key..].iter().zip(depths) {
            prefetch(self.columns[column].values(), depth, self.rows(&tied[..count]));
        }
    }

    fn sort_nested(&self, entries: &mut [u64], spare: &mut [u64], level: Level) -> Result<()> {
        let (order, cells) = (self.keys[level.key].1, &self.cells[level.key]);
        let by_value = |&left: &u64, &right: &u64| {
            compare(order, (cells, left as usize), (cells, right as usize))
        };
        // Pieces can be shared out and cancelled, and each later sort only merges two of them.
        let mut width = PIECE;
        while width < entries.len() {
            self.team.map(entries.chunks_mut(width), |piece| {
                piece.sort_by(by_value);
                Ok(())
            })?;
            width *= 2;
        }
        entries.sort_by(by_value);
        let mut start = 0;
        for tie in entries.chunk_by_mut(|left, right| by_value(left, right).is_eq()) {
            if start % 1024 == 1023 {
                firesteel_types::check_cancelled()?;
            }
            self.sort(tie, &mut spare[start..][..tie.len()], level.next_key())?;
            spare[start] = level.key as u64;
            start += tie.len();
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use firesteel_types::{DataType, Value};

    use super::*;
    use crate::runtime::Cancellation;

    #[test]
    fn words_order_rows_as_comparing_them_does() {
        use DataType as T;
        let mut random = fastrand::Rng::with_seed(5);
        let types = [
            T::Boolean,
            T::Integer,
            T::Double,
            T::decimal(38, 0),
            T::String,
            T::array(T::Long, true),
        ];
        let cancellation = Cancellation::default();
        for round in 0..300 {
            let most = if round % 5 == 0 { 3000 } else { 120 };
            let (rows, mut columns, mut keys) = (random.usize(..most), Vec::new(), Vec::new());
            for key in 0..3 {
                let prefix = 9 * random.usize(..3);
                let data_type = &types[random.usize(..types.len())];
                let mut value = |_| match (data_type, random.i64(-4..5)) {
                    (_, 4) => Value::Null,
                    (T::Boolean, number) => Value::Boolean(number > 0),
                    (T::Double, number) => Value::Float(
                        [f64::NAN, -0.0, 0.0, -1.5, 2.0][number.unsigned_abs() as usize],
                    ),
                    (T::Decimal(_), number) => {
                        Value::Decimal(i128::from(number) << (62 * random.u32(..3).min(1)))
                    }
                    (T::String, _) => Value::Bytes(
                        (0..prefix + random.usize(..18))
                            .map(|at| 9 * u8::from(at < prefix || random.u8(..9) == 0))
                            .collect(),
                    ),
                    (T::Array { .. }, number) => {
                        Value::List((0..number).map(Value::Integer).collect())
                    }
                    (_, number) => Value::Integer(number),
                };
                let mut values: Vec<Value> = (0..rows).map(&mut value).collect();
                if *data_type == T::Integer && random.bool() {
                    let repeats = random.i64(1..3);
                    values = (0..rows as i64).map(|row| Value::Integer(row / repeats)).collect();
                }
                columns.push(Arc::new(Flat::from_values(data_type, &values).unwrap()));
                keys.push((
                    key,
                    SortOrder { descending: random.bool(), nulls_first: random.bool() },
                ));
            }
            let cells: Vec<_> = columns.iter().map(|column| column.cells()).collect();
            let by_first = |count: usize, left: u32, right: u32| {
                compare_rows(&keys[..count], (&cells, left as usize), (&cells, right as usize))
            };
            let mut expected: Vec<u32> = (0..rows as u32).collect();
            expected.sort_by(|&left, &right| by_first(3, left, right));
            let shared = expected.windows(2).map(|pair| {
                (1..=3).filter(|&count| by_first(count, pair[0], pair[1]).is_eq()).count()
            });
            let shared: Vec<usize> = [0].into_iter().chain(shared).take(rows).collect();
            let team = Team::alone(&cancellation);
            let found = sorted_and_marked(&columns, &keys, rows, team, |keys| keys).unwrap();
            assert_eq!(found, (expected, shared));
        }
    }
}
