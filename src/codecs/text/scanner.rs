//! A cursor over bytes, which the parsers share.

/// Drops spaces and control characters from both ends, as Spark's casts do.
#[inline]
pub fn trim(mut text: &[u8]) -> &[u8] {
    while let [..=b' ' | 0x7f, rest @ ..] = text {
        text = rest;
    }
    while let [rest @ .., ..=b' ' | 0x7f] = text {
        text = rest;
    }
    text
}

/// The bytes that are left. A method that finds nothing leaves them as they were.
#[derive(Clone, Copy)]
pub(super) struct Scanner<'a>(pub &'a [u8]);

impl<'a> Scanner<'a> {
    #[inline]
    pub fn is_done(self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn eat(&mut self, byte: u8) -> bool {
        self.0.strip_prefix(&[byte]).map(|rest| self.0 = rest).is_some()
    }

    #[inline]
    pub fn require(&mut self, byte: u8) -> Option<()> {
        self.eat(byte).then_some(())
    }

    /// Takes `word` in either case.
    pub fn eat_word(&mut self, word: impl AsRef<[u8]>) -> bool {
        let word = word.as_ref();
        let parts = self.0.split_at_checked(word.len());
        let found = parts.filter(|(head, _)| head.eq_ignore_ascii_case(word));
        found.map(|(_, rest)| self.0 = rest).is_some()
    }

    #[inline]
    pub fn take_while(&mut self, test: impl Fn(&u8) -> bool) -> &'a [u8] {
        let length = self.0.iter().take_while(|byte| test(byte)).count();
        let (taken, rest) = self.0.split_at(length);
        self.0 = rest;
        taken
    }

    pub fn eat_spaces(&mut self) -> bool {
        !self.take_while(|&byte| byte <= b' ').is_empty()
    }

    /// Takes a sign if there is one, and says whether it is a minus.
    #[inline]
    pub fn eat_sign(&mut self) -> bool {
        !self.eat(b'+') && self.eat(b'-')
    }

    #[inline]
    pub fn digits(&mut self) -> &'a [u8] {
        self.take_while(u8::is_ascii_digit)
    }

    /// Takes at least `least` digits and at most `most`, which is below 19.
    #[inline]
    pub fn number(&mut self, least: usize, most: usize) -> Option<i64> {
        let (mut value, mut length) = (0, 0);
        for digit in self.0.iter().take(most).take_while(|byte| byte.is_ascii_digit()) {
            value = value * 10 + i64::from(digit - b'0');
            length += 1;
        }
        self.0 = self.0.get(length..).filter(|_| length >= least)?;
        Some(value)
    }
}

/// The digits after the point of a number of seconds, as nanoseconds.
#[inline]
pub(super) fn nanos_of(fraction: &[u8]) -> i64 {
    (0..9).fold(0, |nanos, place| {
        nanos * 10 + fraction.get(place).map_or(0, |digit| i64::from(digit - b'0'))
    })
}
