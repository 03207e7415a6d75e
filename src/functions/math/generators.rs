//! The generators of random numbers that Spark uses, so that a seed gives Spark's values.

use super::logarithms::ln;
use crate::hashing::murmur3;

/// A xorshift generator, whose bits become numbers as in `java.util.Random`.
pub(super) struct XorShift {
    state: u64,
    /// Normal numbers come in pairs.
    spare_normal: Option<f64>,
}

/// WELL19937c, by Panneton, L'Ecuyer and Matsumoto.
pub(super) struct Well {
    words: [u32; Self::WORDS],
    index: usize,
}

impl XorShift {
    pub(super) fn new(seed: i64) -> Self {
        const SCALA_ARRAY_SEED: u32 = 0x3c07_4a61;
        let low = murmur3(&seed.to_be_bytes(), SCALA_ARRAY_SEED);
        let high = murmur3(&seed.to_be_bytes(), low);
        Self { state: u64::from(high) << 32 | u64::from(low), spare_normal: None }
    }

    pub(super) fn bits(&mut self, count: u32) -> u64 {
        self.state ^= self.state << 21;
        self.state ^= self.state >> 35;
        self.state ^= self.state << 4;
        self.state & ((1 << count) - 1)
    }

    /// From 0 up to 1.
    pub(super) fn uniform(&mut self) -> f64 {
        (self.bits(26) << 27 | self.bits(27)) as f64 / (1_u64 << 53) as f64
    }

    /// By Marsaglia's polar method.
    pub(super) fn normal(&mut self) -> f64 {
        if let Some(spare) = self.spare_normal.take() {
            return spare;
        }
        loop {
            let (x, y) = (2.0 * self.uniform() - 1.0, 2.0 * self.uniform() - 1.0);
            let square = x * x + y * y;
            if square > 0.0 && square < 1.0 {
                let scale = (-2.0 * ln(square) / square).sqrt();
                self.spare_normal = Some(y * scale);
                return x * scale;
            }
        }
    }
}

impl Well {
    const WORDS: usize = 624;

    pub(super) fn new(seed: i64) -> Self {
        let mut words = [0; Self::WORDS];
        words[..2].copy_from_slice(&halves(seed));
        for at in 2..Self::WORDS {
            let earlier = words[at - 2].cast_signed();
            let mixed = (earlier ^ earlier >> 30).cast_unsigned();
            words[at] = mixed.wrapping_mul(1_812_433_253).wrapping_add(at as u32);
        }
        Self { words, index: 0 }
    }

    fn word(&mut self) -> u32 {
        const TOP: u32 = 1 << 31;
        let places = [0, 70, 179, 449, Self::WORDS - 1, Self::WORDS - 2];
        let places = places.map(|ahead| (self.index + ahead) % Self::WORDS);
        let [own, first, second, third, last, before_last] = places.map(|at| self.words[at]);
        let left = own ^ own << 25 ^ first ^ first >> 27;
        let right = second >> 9 ^ third ^ third >> 1;
        let (both, oldest) = (left ^ right, last & TOP | before_last & !TOP);
        let word = oldest ^ left << 9 ^ right << 21 ^ both >> 21;
        self.words[self.index] = both;
        self.index = places[4];
        self.words[self.index] = word;
        let word = word ^ word << 7 & 0xe46e_1700;
        word ^ word << 15 & 0x9b86_8000
    }

    fn uniform(&mut self) -> f64 {
        (u64::from(self.word() >> 6) << 26 | u64::from(self.word() >> 6)) as f64
            / (1_u64 << 52) as f64
    }

    /// By Knuth's product of uniform numbers. A large mean is a sum of small ones, whose limits do
    /// not underflow.
    pub(super) fn poisson(&mut self, mean: f64) -> i64 {
        const LARGEST_MEAN: f64 = 40.0;
        let parts = (mean / LARGEST_MEAN).ceil();
        let limit = (-mean / parts).exp();
        let mut count = 0;
        for _ in 0..parts as u64 {
            let mut product = self.uniform();
            while product >= limit {
                count += 1;
                product *= self.uniform();
            }
        }
        count
    }
}

/// The bucket, of `count`, where Spark starts to deal the records of a partition.
pub fn first_bucket(partition: i64, count: usize) -> usize {
    let (mut generator, count) = (XorShift::new(partition), count as u64);
    ((below(count, || generator.bits(31)) + 1) % count) as usize
}

/// What Java's `nextInt(count)` gives, from a source of 31 bits at a time.
pub(crate) fn below(count: u64, mut draw: impl FnMut() -> u64) -> u64 {
    loop {
        let bits = draw();
        if count.is_power_of_two() {
            break (bits * count) >> 31;
        } else if bits - bits % count + count <= 1 << 31 {
            break bits % count;
        }
    }
}

/// The upper and the lower half of a seed.
pub(super) fn halves(seed: i64) -> [u32; 2] {
    [(seed >> 32) as u32, seed as u32]
}

/// `java.util.Random`.
pub(crate) struct JavaRandom(i64);

impl JavaRandom {
    const MULTIPLIER: i64 = 0x5_deec_e66d;

    pub fn new(seed: i64) -> Self {
        Self(seed ^ Self::MULTIPLIER)
    }

    pub fn bits(&mut self, count: u32) -> u64 {
        self.0 = self.0.wrapping_mul(Self::MULTIPLIER).wrapping_add(11);
        (self.0 as u64) << 16 >> (64 - count)
    }

    pub fn uniform(&mut self) -> f64 {
        ((self.bits(26) << 27) + self.bits(27)) as f64 / (1_u64 << 53) as f64
    }
}

/// What `java.util.Random` gives from `nextLong`, after it has given `skipped` of them.
pub(super) fn java_long(seed: i64, skipped: u32) -> i64 {
    let mut random = JavaRandom::new(seed);
    let mut next = || i64::from(random.bits(32) as i32);
    (0..=skipped).fold(0, |_, _| (next() << 32).wrapping_add(next()))
}
