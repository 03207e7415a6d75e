//! Lists the separators and line ends of CSV text, 64 bytes at a time.
//!
//! Where quoting is regular, every other quote opens a field, so a running parity of the quotes
//! tells which marks are inside them:
//!
//! ```text
//! text     1,"a,b",2
//! inside   001111000
//! marks    010000010
//! ```

use firesteel_vector::{BooleanBuffer, Buffer, simd};

use super::Dialect;
use super::dialect::LineBreaks;
use super::quoting::Escaping;

pub(super) struct Marks {
    /// The offsets of separators and line ends, and then the length of the text.
    pub all: Vec<u32>,
    /// The line ends alone, if each of `all` is sure to end a field. Otherwise none.
    pub line_ends: Vec<u32>,
    pub quoting: Quoting,
}

/// What the quotes of a text are used for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Quoting {
    Absent,
    /// Each pair encloses a field whose text means just what it says.
    Enclosing,
    Any,
}

impl Marks {
    pub fn of(dialect: &Dialect, text: &[u8]) -> Self {
        let positions = |words: Vec<u64>| {
            simd::set_positions(&BooleanBuffer::new(Buffer::from_vec(words), 0, text.len()))
        };
        let (separator, ends) = (dialect.separator[0], dialect.line_ends);
        let (mut all, line_ends, quoting) = match outside_quotes(dialect, text) {
            Some((all, line_ends, quoting)) => (positions(all), positions(line_ends), quoting),
            None => {
                let mask = simd::mask(text, move |byte| (byte == separator) | ends.holds(byte));
                (simd::set_positions(&mask), Vec::new(), Quoting::Any)
            }
        };
        all.push(text.len() as u32);
        Self { all, line_ends, quoting }
    }
}

/// The bits of all marks, of line ends and of quotes.
fn classify(text: &[u8], separator: u8, dialect: &Dialect) -> [Vec<u64>; 3] {
    let ([newline, carriage_return], quote) = (dialect.line_ends.bytes(), dialect.quote);
    let (blocks, rest) = text.as_chunks::<64>();
    let mut last = [0; 64];
    last[..rest.len()].copy_from_slice(rest);
    let mut bits = [(); 3].map(|()| vec![0; blocks.len() + 1]);
    let [all, line_ends, quotes] = &mut bits;
    simd::dispatch(
        #[inline(always)]
        || {
            for (at, block) in blocks.iter().chain([&last]).enumerate() {
                line_ends[at] = places_of(newline, block) | places_of(carriage_return, block);
                all[at] = line_ends[at] | places_of(separator, block);
                quotes[at] = places_of(quote.unwrap_or(0), block);
            }
        },
    );
    // The padding may look like a mark.
    bits.iter_mut().for_each(|words| words[blocks.len()] &= (1 << rest.len()) - 1);
    bits
}

#[inline(always)]
fn places_of(wanted: u8, block: &[u8; 64]) -> u64 {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE2, and both types are 64 plain bytes.
    return unsafe {
        use std::arch::x86_64::{__m128i, _mm_cmpeq_epi8, _mm_movemask_epi8, _mm_set1_epi8};
        let quarters: [__m128i; 4] = std::mem::transmute(*block);
        quarters.iter().rfold(0, |bits, &quarter| {
            let equal = _mm_cmpeq_epi8(quarter, _mm_set1_epi8(wanted.cast_signed()));
            bits << 16 | _mm_movemask_epi8(equal) as u64
        })
    };
    #[cfg(not(target_arch = "x86_64"))]
    block.iter().rfold(0, |bits, &byte| bits << 1 | u64::from(byte == wanted))
}

/// The bits of all marks and of line ends, or `None` if some field needs a closer look.
fn outside_quotes(dialect: &Dialect, text: &[u8]) -> Option<(Vec<u64>, Vec<u64>, Quoting)> {
    let [separator] = *dialect.separator else { return None };
    let [mut all, mut line_ends, quotes] = classify(text, separator, dialect);
    let quote = dialect.quote.filter(|_| quotes.iter().any(|&word| word != 0));
    let mut quoting = Quoting::Absent;
    if let Some(quote) = quote {
        // A quote in a comment opens nothing.
        if dialect.comment.is_some() || quote == separator || quote <= b' ' {
            return None;
        }
        if let Escaping::With(escape) = dialect.escaping
            && memchr::memchr_iter(escape, text).any(|at| text.get(at + 1) == Some(&quote))
        {
            return None;
        }
        let doubles = dialect.or_doubled || dialect.escaping == Escaping::Doubled;
        let spans_lines = dialect.line_breaks != LineBreaks::Never;
        let (mut parity, mut may_open, mut just_closed, mut irregular) = (0_u64, 1, 0, 0);
        let mut needs_rewriting = 0;
        for ((all, line_ends), quotes) in all.iter_mut().zip(&mut line_ends).zip(quotes) {
            let inside = [1, 2, 4, 8, 16, 32].iter().fold(quotes, |bits, by| bits ^ bits << by);
            let inside = inside ^ parity;
            let (opening, closing) = (quotes & inside, quotes & !inside);
            // What may stand before an opening quote, and after a closing one.
            let borders = *all | if doubles { quotes } else { 0 };
            irregular |= opening & !(borders << 1 | may_open)
                | (closing << 1 | just_closed) & !borders
                | if spans_lines { 0 } else { *line_ends & inside };
            needs_rewriting |= (closing << 1 | just_closed) & quotes | *line_ends & inside;
            (may_open, just_closed) = (borders >> 63, closing >> 63);
            parity = (inside.cast_signed() >> 63).cast_unsigned();
            (*all, *line_ends) = (*all & !inside, *line_ends & !inside);
        }
        if irregular | parity != 0 {
            return None;
        }
        let has_escapes = matches!(dialect.escaping, Escaping::With(escape) if memchr::memchr(escape, text).is_some());
        quoting =
            if needs_rewriting != 0 || has_escapes { Quoting::Any } else { Quoting::Enclosing };
    }
    all.iter_mut().chain(&mut line_ends).for_each(|word| *word = word.to_le());
    Some((all, line_ends, quoting))
}
