//! A Snappy decoder that finds 64 bytes' worth of elements at once.
//!
//! An element is a literal or a copy of earlier output, and its first byte, the tag, says how long
//! it is. A plain decoder waits for each tag to learn where the next one is, and a page of numbers
//! has two tiny elements for each. Here every byte of a window is read as if it were a tag, and
//! doubling the jumps between them leads from the first true tag to all the others:
//!
//! ```text
//! byte      0  1  2  3  4  5  6  7
//! 1 jump    3  ·  ·  5  ·  7  ·  …
//! 2 jumps   5  ·  ·  7  ·  …
//! ```
//!
//! The elements of some windows are listed, and then each is one load and one store.

use std::arch::x86_64::*;
use std::hint::select_unpredictable;
use std::{array, mem, ptr};

/// No element that is listed is longer, and no load or store is wider.
const WINDOW: usize = 64;
/// The most elements that start in one window.
const LANES: usize = WINDOW / 2;
const LISTED: usize = 16 * LANES;

/// For each period, the source of each byte of a copy that overlaps itself.
static PATTERNS: [[u8; WINDOW]; WINDOW] = {
    let (mut patterns, mut at) = ([[0; WINDOW]; WINDOW], WINDOW);
    while at < WINDOW * WINDOW {
        patterns[at / WINDOW][at % WINDOW] = (at % WINDOW % (at / WINDOW)) as u8;
        at += 1;
    }
    patterns
};

struct Elements {
    count: usize,
    lengths: [u16; LISTED],
    /// How far back a copy starts, or zero for a literal.
    offsets: [u16; LISTED],
    /// Where the byte after the tag is.
    positions: [u16; LISTED],
}

pub(super) fn is_available() -> bool {
    firesteel_vector::simd::is_enabled()
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512vbmi")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("popcnt")
}

/// The `length` bytes, unless the input is damaged or the processor lacks the instructions.
pub(super) fn decompress(compressed: &[u8], length: usize) -> Option<Vec<u8>> {
    let preamble = compressed.iter().position(|&byte| byte < 0x80).filter(|_| is_available())?;
    // SAFETY: the processor has the features.
    unsafe { decode(&compressed[preamble + 1..], length) }
}

#[target_feature(enable = "avx512bw,avx512vbmi,bmi1,popcnt")]
fn decode(mut input: &[u8], length: usize) -> Option<Vec<u8>> {
    let mut output = Vec::with_capacity(length + WINDOW);
    let none = [0; LISTED];
    let mut elements = Elements { count: 0, lengths: none, offsets: none, positions: none };
    while !input.is_empty() {
        let consumed = elements.list(input);
        let (mut total, mut longest, mut farthest, mut overlap) = (0, 0, 0, 0);
        for (&length, &offset) in elements.lengths[..elements.count].iter().zip(&elements.offsets) {
            (total, longest, farthest) =
                (total + length, length.max(longest), offset.max(farthest));
            overlap |= (length - 1).saturating_sub(offset.wrapping_sub(1));
        }
        if usize::from(total) > length - output.len() {
            return None;
        }
        let is_plain = overlap == 0 && usize::from(farthest) <= output.len();
        // SAFETY: the elements were listed from `input`, and the rest was just checked.
        unsafe {
            match (longest, is_plain) {
                (..=16, true) => elements.write::<16, true>(input, &mut output)?,
                (..=32, true) => elements.write::<32, true>(input, &mut output)?,
                (..=16, false) => elements.write::<16, false>(input, &mut output)?,
                _ => elements.write::<WINDOW, false>(input, &mut output)?,
            }
        }
        input = decode_one(&input[consumed..], &mut output, length)?;
    }
    (output.len() == length).then_some(output)
}

/// Decodes an element of any kind, and gives the rest of the input.
fn decode_one<'a>(input: &'a [u8], output: &mut Vec<u8>, most: usize) -> Option<&'a [u8]> {
    let (&tag, rest) = input.split_first()?;
    let (kind, high) = (tag & 3, usize::from(tag >> 2));
    let (number, rest) =
        rest.split_at_checked([high.saturating_sub(59), 1, 2, 4][kind as usize])?;
    let number = number.iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte));
    let (length, offset) = match kind {
        0 => (1 + if high < 60 { high } else { number }, 0),
        1 => (4 + high % 8, (high / 8) << 8 | number),
        _ => (1 + high, number),
    };
    let end = Some(output.len() + length).filter(|&end| end <= most)?;
    if kind == 0 {
        output.extend_from_slice(rest.get(..length)?);
        return rest.get(length..);
    }
    let start = output.len().checked_sub(offset).filter(|_| offset > 0)?;
    while output.len() < end {
        output.extend_from_within(start..output.len().min(start + end - output.len()));
    }
    Some(rest)
}

impl Elements {
    /// Lists the first elements of `input` and says where they end, which is before its end. It
    /// stops at a long literal and at a far or impossible offset. Each listed literal has a whole
    /// window of input from its start.
    #[target_feature(enable = "avx512bw,avx512vbmi,bmi1,popcnt")]
    fn list(&mut self, input: &[u8]) -> usize {
        let (bytes, words) = (|byte| _mm512_set1_epi8(byte), |word| _mm512_set1_epi16(word));
        let (mut start, mut first_tag) = (0, bytes(0));
        self.count = 0;
        while self.count + LANES <= LISTED
            && let Some(ahead) = input[start..].first_chunk::<{ 2 * WINDOW }>()
        {
            let [tags, second, third] = [0, 1, 2].map(|at| vector(&ahead[at..at + WINDOW]));
            let (places, next) = tag_positions(tags, first_tag);
            let places = _mm512_cvtepu8_epi16(_mm512_castsi512_si256(places));
            let live = _mm512_cmplt_epu16_mask(places, words(WINDOW as i16));
            let tags = _mm512_maskz_permutexvar_epi8(0x5555_5555_5555_5555, places, tags);
            let pairs = _mm512_or_si512(_mm512_mullo_epi16(places, words(0x0101)), words(0x4000));
            let operands = _mm512_permutex2var_epi8(second, pairs, third);

            let copies = _mm512_test_epi16_mask(tags, words(3));
            let short = _mm512_test_epi16_mask(tags, words(1));
            let high = _mm512_srli_epi16::<2>(tags);
            let few = _mm512_add_epi16(_mm512_and_si512(high, words(7)), words(4));
            let lengths = _mm512_mask_mov_epi16(_mm512_add_epi16(high, words(1)), short, few);
            let near = _mm512_slli_epi16::<8>(_mm512_srli_epi16::<5>(tags));
            let near = _mm512_or_si512(near, _mm512_and_si512(operands, words(0xff)));
            let offsets = _mm512_maskz_mov_epi16(copies, operands);
            let offsets = _mm512_mask_mov_epi16(offsets, short, near);
            let unusual = live
                & (short & _mm512_test_epi16_mask(tags, words(2))
                    | copies & _mm512_testn_epi16_mask(offsets, offsets)
                    | !copies & _mm512_cmpgt_epu16_mask(lengths, words(60)));

            let lanes = self.count..self.count + LANES;
            let positions = _mm512_add_epi16(places, words(start as i16 + 1));
            self.lengths[lanes.clone()].copy_from_slice(&numbers(lengths));
            self.offsets[lanes.clone()].copy_from_slice(&numbers(unchained(offsets, lengths)));
            self.positions[lanes].copy_from_slice(&numbers(positions));
            if unusual != 0 {
                self.count += unusual.trailing_zeros() as usize;
                return usize::from(self.positions[self.count]) - 1;
            }
            self.count += live.trailing_ones() as usize;
            (start, first_tag) = (start + WINDOW, next);
        }
        start + (_mm512_cvtsi512_si32(first_tag) & 0xff) as usize
    }

    /// Appends the elements, or fails at a copy from before the start.
    ///
    /// # Safety
    /// They were listed from `input`, none is longer than `WIDTH`, and `output` has the capacity
    /// for them and a window more. If `PLAIN`, no copy overlaps itself or starts too early.
    #[target_feature(enable = "avx512bw,avx512vbmi,bmi1,popcnt")]
    unsafe fn write<const WIDTH: usize, const PLAIN: bool>(
        &self,
        input: &[u8],
        output: &mut Vec<u8>,
    ) -> Option<()> {
        let base = output.as_mut_ptr();
        let mut target = base.wrapping_add(output.len());
        let listed = self.lengths[..self.count].iter().zip(&self.offsets).zip(&self.positions);
        for ((&length, &offset), &position) in listed {
            let (length, offset) = (usize::from(length), usize::from(offset));
            if !PLAIN && offset > target.addr() - base.addr() {
                return None;
            }
            // SAFETY: each access starts within what is written or at a literal, and spans at most
            // a window. The first `length` bytes that it stores are initialized ones.
            unsafe {
                let earlier = target.sub(offset).cast_const();
                if !PLAIN && offset.wrapping_sub(1) < length - 1 {
                    let period = _mm512_maskz_loadu_epi8((1 << offset) - 1, earlier.cast());
                    let repeated = _mm512_permutexvar_epi8(vector(&PATTERNS[offset]), period);
                    _mm512_storeu_epi8(target.cast(), repeated);
                } else {
                    let literal = input.as_ptr().add(position.into());
                    ptr::copy(select_unpredictable(offset == 0, literal, earlier), target, WIDTH);
                }
                target = target.add(length);
            }
        }
        // SAFETY: the elements have filled these bytes.
        unsafe { output.set_len(target.addr() - base.addr()) };
        Some(())
    }
}

/// Where the window's elements start, in its first 32 bytes, and where the next window's first one
/// does. Each byte of `first` says where this one's does. A position past the window is no element.
#[target_feature(enable = "avx512bw,avx512vbmi,bmi1,popcnt")]
fn tag_positions(window: __m512i, first: __m512i) -> (__m512i, __m512i) {
    let bytes = |byte| _mm512_set1_epi8(byte);
    let own = vector(&array::from_fn::<u8, WINDOW, _>(|at| at as u8));
    let beyond = _mm512_add_epi8(own, bytes(WINDOW as i8));
    let (kind, high) = (_mm512_and_si512(window, bytes(3)), _mm512_srli_epi16::<2>(window));
    let literals = _mm512_testn_epi8_mask(kind, kind);
    let rest = _mm512_mask_add_epi8(kind, literals, _mm512_and_si512(high, bytes(63)), bytes(1));
    let mut jumps = _mm512_add_epi8(_mm512_add_epi8(own, bytes(1)), rest);
    let mut positions = first;
    // Lane `n` takes the jumps of each power of two in `n`.
    for lanes in [0xaaaa_aaaa, 0xcccc_cccc, 0xf0f0_f0f0, 0xff00_ff00, 0xffff_0000] {
        positions = _mm512_mask2_permutex2var_epi8(jumps, positions, lanes, beyond);
        jumps = _mm512_permutex2var_epi8(jumps, jumps, beyond);
    }
    (positions, _mm512_sub_epi8(_mm512_permutexvar_epi8(first, jumps), bytes(WINDOW as i8)))
}

/// In ascending numbers, each copy repeats the copy two elements before it, and would wait for that
/// store. These offsets go back to the first of such a chain.
#[target_feature(enable = "avx512bw,avx512vbmi,bmi1,popcnt")]
fn unchained(mut offsets: __m512i, lengths: __m512i) -> __m512i {
    let earlier = |values, by: u16| {
        let lanes = array::from_fn::<u16, LANES, _>(|lane| (lane as u16).wrapping_sub(by));
        _mm512_permutexvar_epi16(vector(bytemuck::bytes_of(&lanes)), values)
    };
    let span = _mm512_add_epi16(earlier(lengths, 1), earlier(lengths, 2));
    let mut chained = _mm512_cmpeq_epi16_mask(offsets, span);
    if chained.count_ones() < 4 {
        return offsets;
    }
    // An offset below 32,768 cannot overflow here.
    let sources = _mm512_cmpge_epi16_mask(offsets, lengths);
    chained &= sources << 2 & _mm512_cmple_epu16_mask(lengths, earlier(lengths, 2));
    for by in [2, 4, 8, 16] {
        offsets = _mm512_mask_add_epi16(offsets, chained, offsets, earlier(offsets, by));
        chained &= chained << by;
    }
    offsets
}

#[inline]
#[target_feature(enable = "avx512bw,avx512vbmi,bmi1,popcnt")]
fn vector(window: &[u8]) -> __m512i {
    // SAFETY: the slice is as long as the load.
    unsafe { _mm512_loadu_epi8(window[..WINDOW].as_ptr().cast()) }
}

#[inline]
fn numbers(vector: __m512i) -> [u16; LANES] {
    // SAFETY: both are 64 bytes, of any values.
    unsafe { mem::transmute(vector) }
}
