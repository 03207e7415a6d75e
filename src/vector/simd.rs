//! Loops that are compiled for several instruction sets, of which one is chosen at run time.
//!
//! The closures must be small and free of branches that leave the loop. To detect overflow, fold a
//! flag into a captured variable and look at it afterwards.

use std::sync::LazyLock;

use arrow_buffer::{BooleanBuffer, Buffer};

/// Whether code may use instructions that it must first detect. Every such choice asks here, so
/// that `FIRESTEEL_SIMD=off` runs the portable code on any processor.
#[inline]
pub fn is_enabled() -> bool {
    static ENABLED: LazyLock<bool> =
        LazyLock::new(|| std::env::var_os("FIRESTEEL_SIMD").is_none_or(|value| value != "off"));
    *ENABLED
}

/// Defines a function that runs a kernel as compiled for the features, or hands it back.
#[cfg(target_arch = "x86_64")]
macro_rules! instruction_set {
    ($name:ident: $($feature:tt)*) => {
        #[inline(always)]
        fn $name<R, F: FnOnce() -> R>(kernel: F) -> Result<R, F> {
            $(#[target_feature(enable = $feature)])*
            fn run<R>(kernel: impl FnOnce() -> R) -> R {
                kernel()
            }
            static USABLE: LazyLock<bool> =
                LazyLock::new(|| is_enabled() $(&& is_x86_feature_detected!($feature))*);
            // SAFETY: the processor has the features.
            if *USABLE { Ok(unsafe { run(kernel) }) } else { Err(kernel) }
        }
    };
}

#[cfg(target_arch = "x86_64")]
instruction_set!(avx512: "avx512f" "avx512bw" "avx512dq" "avx512vl" "bmi1" "bmi2" "lzcnt" "popcnt");
#[cfg(target_arch = "x86_64")]
instruction_set!(avx2: "avx2" "bmi1" "bmi2" "lzcnt" "popcnt");

/// Runs `kernel` as compiled for this processor. Mark the closure `#[inline(always)]`.
#[inline]
pub fn dispatch<R, F: FnOnce() -> R>(kernel: F) -> R {
    #[cfg(target_arch = "x86_64")]
    let kernel = match avx512(kernel).or_else(avx2) {
        Ok(result) => return result,
        Err(kernel) => kernel,
    };
    kernel()
}

/// Appends one value for each item, without checking the capacity inside the loop.
#[inline(always)]
pub fn extend<T>(output: &mut Vec<T>, items: impl ExactSizeIterator<Item = T>) {
    output.reserve(items.len());
    let mut written = 0;
    for (slot, item) in output.spare_capacity_mut().iter_mut().zip(items) {
        slot.write(item);
        written += 1;
    }
    // SAFETY: the loop initialised exactly `written` slots past the old length.
    unsafe { output.set_len(output.len() + written) };
}

/// `apply` of each value.
#[inline]
pub fn map<A: Copy, T>(values: &[A], mut apply: impl FnMut(A) -> T) -> Vec<T> {
    dispatch(
        #[inline(always)]
        move || {
            let mut output = Vec::new();
            extend(&mut output, values.iter().map(|&value| apply(value)));
            output
        },
    )
}

/// `apply` of each pair of values.
#[inline]
pub fn zip<A: Copy, B: Copy, T>(
    left: &[A],
    right: &[B],
    mut apply: impl FnMut(A, B) -> T,
) -> Vec<T> {
    dispatch(
        #[inline(always)]
        move || {
            let mut output = Vec::new();
            extend(&mut output, left.iter().zip(right).map(|(&left, &right)| apply(left, right)));
            output
        },
    )
}

/// `values[index]` for each index.
#[inline]
pub fn gather<T: Copy>(values: &[T], indices: &[u32]) -> Vec<T> {
    indices.iter().map(|&index| values[index as usize]).collect()
}

/// A bit for each value: whether it passes `test`.
#[inline]
pub fn mask<A: Copy>(values: &[A], test: impl Fn(A) -> bool) -> BooleanBuffer {
    mask_pairs(values, values, move |value, _| test(value))
}

/// A bit for each pair of values: whether it passes `test`.
#[inline]
pub fn mask_pairs<A: Copy, B: Copy>(
    left: &[A],
    right: &[B],
    test: impl Fn(A, B) -> bool,
) -> BooleanBuffer {
    assert_eq!(left.len(), right.len());
    let words = dispatch(
        #[inline(always)]
        move || {
            let mut words = Vec::with_capacity(left.len().div_ceil(64));
            let ((left, left_rest), (right, right_rest)) =
                (left.as_chunks::<64>(), right.as_chunks::<64>());
            for (left, right) in left.iter().zip(right) {
                let mut word = 0_u64;
                for bit in 0..64 {
                    word |= u64::from(test(left[bit], right[bit])) << bit;
                }
                words.push(word.to_le());
            }
            let mut word = 0_u64;
            for (bit, (&left, &right)) in left_rest.iter().zip(right_rest).enumerate() {
                word |= u64::from(test(left, right)) << bit;
            }
            if !left_rest.is_empty() {
                words.push(word.to_le());
            }
            words
        },
    );
    BooleanBuffer::new(Buffer::from_vec(words), 0, left.len())
}

/// The least and the greatest value.
#[inline]
pub fn bounds<T: Copy + Ord>(values: &[T]) -> Option<(T, T)> {
    let first = *values.first()?;
    Some(dispatch(
        #[inline(always)]
        move || {
            let (mut least, mut greatest) = (first, first);
            for &value in values {
                (least, greatest) = (least.min(value), greatest.max(value));
            }
            (least, greatest)
        },
    ))
}

/// The positions of the set bits, in order.
pub fn set_positions(bits: &BooleanBuffer) -> Vec<u32> {
    #[cfg(target_arch = "x86_64")]
    if is_enabled()
        && is_x86_feature_detected!("avx512vbmi2")
        && is_x86_feature_detected!("avx512bw")
    {
        // SAFETY: the processor has the features, and AVX-512 implies POPCNT.
        return unsafe { set_positions_avx512(bits) };
    }
    let mut positions = Vec::with_capacity(bits.count_set_bits());
    positions.extend(bits.set_indices_u32());
    positions
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512bw,avx512vbmi2,popcnt")]
fn set_positions_avx512(bits: &BooleanBuffer) -> Vec<u32> {
    use std::arch::x86_64::*;

    let chunks = bits.bit_chunks();
    let words = || chunks.iter_padded();
    let count: usize = words().map(|word| word.count_ones() as usize).sum();
    let mut positions = Vec::<u32>::with_capacity(count + 64);
    let lanes: [u8; 64] = std::array::from_fn(|lane| lane as u8);
    // SAFETY: both types are 64 plain bytes.
    let lanes: __m512i = unsafe { std::mem::transmute(lanes) };
    let mut written = 0;
    for (index, word) in words().enumerate() {
        let base = _mm512_set1_epi32((index * 64) as i32);
        let mut packed = _mm512_maskz_compress_epi8(word, lanes);
        let found = word.count_ones() as usize;
        for quarter in 0..if found <= 16 { 1 } else { 4 } {
            let wide = _mm512_add_epi32(_mm512_cvtepu8_epi32(_mm512_castsi512_si128(packed)), base);
            // SAFETY: `written <= count`, and the capacity leaves 64 slots past `count`.
            unsafe {
                let target = positions.as_mut_ptr().add(written + quarter * 16);
                _mm512_storeu_si512(target.cast(), wide);
            }
            packed = _mm512_alignr_epi32::<4>(packed, packed);
        }
        written += found;
    }
    // SAFETY: each word stored its positions at `written`, leaving no gap.
    unsafe { positions.set_len(written) };
    positions
}

/// Asks for the cache line of `values[index]`, which need not exist.
#[inline(always)]
pub fn prefetch<T>(values: &[T], index: usize) {
    prefetch_address(values.as_ptr().wrapping_add(index));
}

/// Asks for the cache line at any address.
#[inline(always)]
pub fn prefetch_address<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is a hint that never faults, whatever its address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kernels_agree_with_plain_loops() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let values: Vec<i32> = (0..random.usize(..400)).map(|_| random.i32(0..100)).collect();
            let (limit, skip) = (random.i32(0..=100), random.usize(..=values.len()));
            let bits = mask(&values, |value| value < limit).slice(skip, values.len() - skip);
            let passing = (0..).zip(&values[skip..]).filter(|(_, value)| **value < limit);
            assert_eq!(set_positions(&bits), passing.map(|(row, _)| row).collect::<Vec<u32>>());
            let doubled: Vec<i32> = values.iter().map(|value| value * 2).collect();
            assert_eq!(map(&values, |value| value * 2), doubled);
            assert_eq!(zip(&values, &values, |left, right| left + right), doubled);
            let expected = values.iter().copied().min().zip(values.iter().copied().max());
            assert_eq!(bounds(&values), expected);
        }
    }
}
