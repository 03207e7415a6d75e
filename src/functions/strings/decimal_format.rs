//! Numbers by the patterns of Java's `DecimalFormat`, such as `$#,##0.00;(#)`, in US English.

use std::cmp::Ordering;

use firesteel_types::Result;

use crate::conditions::ILLEGAL_ARGUMENT;

#[derive(Default)]
pub(super) struct DecimalFormat {
    /// The text before and after a number that is positive, and one that is negative.
    affixes: [[String; 2]; 2],
    /// The power of ten that `%` or `‰` multiplies by.
    shift: i32,
    least_whole: usize,
    /// Counts only beside an exponent.
    most_whole: usize,
    least_fraction: usize,
    most_fraction: usize,
    shows_point: bool,
    group: Option<usize>,
    /// The least digits of the exponent, if there is one.
    exponent: Option<usize>,
}

/// The number `0.digits * 10^point`, without zeros at either end of its digits.
struct Digits {
    digits: Vec<u8>,
    point: i32,
}

impl Digits {
    /// Of a double, as `{:e}` writes it.
    fn of_scientific(text: &str) -> Self {
        let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
        Self::new(mantissa.replace('.', ""), exponent.parse().unwrap_or(0) + 1)
    }

    fn new(digits: String, point: i32) -> Self {
        let digits = digits.trim_end_matches('0').as_bytes().to_vec();
        Self { point: if digits.is_empty() { 0 } else { point }, digits }
    }

    /// Rounds half to even. `excess` compares the true number with these digits, to settle a tie.
    fn round(&mut self, kept: i32, excess: impl FnOnce() -> Ordering) {
        let Ok(kept) = usize::try_from(kept) else { return self.digits.clear() };
        let dropped = self.digits.split_off(kept.min(self.digits.len()));
        let is_odd = self.digits.last().is_some_and(|digit| digit % 2 == 1);
        let rises = dropped[..].cmp(b"5").then_with(excess).then(is_odd.cmp(&false)).is_gt();
        while self.digits.pop_if(|last| *last == if rises { b'9' } else { b'0' }).is_some() {}
        match self.digits.last_mut() {
            Some(last) => *last += u8::from(rises),
            None if rises => (self.digits, self.point) = (vec![b'1'], self.point + 1),
            None => {}
        }
    }
}

/// Splits off the text up to an unquoted character of `stops`.
fn affix<'a>(pattern: &'a str, stops: &str, shift: &mut i32) -> Option<(String, &'a str)> {
    let (mut text, mut quoted, mut rest) = (String::new(), false, pattern.chars());
    while let Some(next) = rest.clone().next().filter(|&next| quoted || !stops.contains(next)) {
        rest.next();
        match next {
            '\'' if rest.as_str().starts_with('\'') => text.extend(rest.next()),
            '\'' => quoted = !quoted,
            '¤' if !quoted && rest.as_str().starts_with('¤') => {
                text.extend(rest.next().and(Some("USD")))
            }
            '¤' if !quoted => text.push('$'),
            '%' | '‰' if !quoted => {
                (std::mem::replace(shift, if next == '%' { 2 } else { 3 }) == 0).then_some(())?;
                text.push(next);
            }
            _ => text.push(next),
        }
    }
    (!quoted).then_some((text, rest.as_str()))
}

impl DecimalFormat {
    pub fn compile(pattern: &str) -> Result<Self> {
        Self::parse(if pattern.is_empty() { "#,##0" } else { pattern }).ok_or_else(|| {
            ILLEGAL_ARGUMENT.error(format!("The number pattern '{pattern}' is malformed."))
        })
    }

    fn parse(pattern: &str) -> Option<Self> {
        let (mut format, rest) = Self::parse_one(pattern)?;
        let [before, after] = format.affixes[0].clone();
        let negative = if rest.is_empty() { None } else { Some(Self::parse_one(rest)?.0.affixes) };
        format.affixes[1] = match negative {
            Some([own, _]) if own != format.affixes[0] => own,
            _ => [format!("-{before}"), after],
        };
        Some(format)
    }

    /// The pattern up to a semicolon, and what follows that.
    fn parse_one(pattern: &str) -> Option<(Self, &str)> {
        let mut format = Self::default();
        let (before, rest) = affix(pattern, "#0,.", &mut format.shift)?;
        let (number, mut rest) =
            rest.split_at(rest.find(|c| !"#0,.".contains(c)).unwrap_or(rest.len()));
        if let Some(exponent) = rest.strip_prefix('E') {
            rest = exponent.trim_start_matches('0');
            format.exponent = Some(Some(exponent.len() - rest.len()).filter(|&zeros| zeros > 0)?);
        }
        let (after, rest) = affix(rest, ";", &mut format.shift)?;
        format.affixes[0] = [before, after];

        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        format.group = whole.rsplit_once(',').map(|(_, last)| last.len());
        let whole = whole.replace(',', "");
        let (zeros, optional) = (whole.trim_start_matches('#'), fraction.trim_start_matches('0'));
        if zeros.contains('#') || optional.contains(['0', '.', ',']) || format.group == Some(0) {
            return None;
        }
        (format.least_whole, format.most_whole) = (zeros.len(), whole.len());
        (format.least_fraction, format.most_fraction) =
            (fraction.len() - optional.len(), fraction.len());
        format.shows_point = number.starts_with('.') || number.ends_with('.');
        // Beside a point, one digit is always shown.
        if number.contains('.') && !number.contains('0') && number.contains('#') {
            *if whole.is_empty() { &mut format.least_fraction } else { &mut format.least_whole } =
                1;
        }
        Some((format, rest.strip_prefix(';').unwrap_or(rest)))
    }

    pub fn write_double(&self, value: f64, out: &mut Vec<u8>) {
        let (size, [before, after]) = (
            value.abs() * 10_f64.powi(self.shift),
            &self.affixes[usize::from(value.is_sign_negative())],
        );
        if !size.is_finite() {
            let parts = if size.is_nan() { ["", "NaN", ""] } else { [before, "∞", after] };
            return out.extend(parts.concat().bytes());
        }
        let shortest = || Digits::of_scientific(&format!("{size:e}"));
        let excess =
            || Digits::of_scientific(&format!("{size:.60e}")).digits.cmp(&shortest().digits);
        self.write(value.is_sign_negative(), shortest(), excess, out);
    }

    pub fn write_decimal(&self, unscaled: i128, scale: u8, out: &mut Vec<u8>) {
        let digits = unscaled.unsigned_abs().to_string();
        let point = digits.len() as i32 - i32::from(scale) + self.shift;
        self.write(unscaled < 0, Digits::new(digits, point), || Ordering::Equal, out);
    }

    fn write(
        &self,
        negative: bool,
        mut number: Digits,
        excess: impl FnOnce() -> Ordering,
        out: &mut Vec<u8>,
    ) {
        let (mut least_whole, mut least_fraction, mut exponent) =
            (self.least_whole, self.least_fraction, 0);
        let whole = if self.exponent.is_some() { self.most_whole as i32 } else { number.point };
        number.round(whole + self.most_fraction as i32, excess);
        if self.exponent.is_some() {
            // With optional digits before the point, the exponent is a multiple of their number.
            let is_engineering = self.most_whole > self.least_whole.max(1);
            least_whole = if is_engineering { 1 } else { least_whole };
            exponent = match () {
                () if number.digits.is_empty() => 0,
                () if is_engineering => (number.point - 1).div_euclid(whole) * whole,
                () => number.point - least_whole as i32,
            };
            number.point -= exponent;
            let shown = least_whole.max(number.point.max(0) as usize);
            least_fraction = (self.least_whole + least_fraction).saturating_sub(shown);
        }
        let Digits { digits, point } = number;
        let point = if digits.is_empty() { 0 } else { point };
        let digit =
            |place: i32| usize::try_from(place).ok().and_then(|at| digits.get(at)).unwrap_or(&b'0');
        let fraction = (digits.len() as i32 - point).max(least_fraction as i32);
        let whole = point.max(least_whole as i32).max((fraction == 0).into());

        let [before, after] = &self.affixes[usize::from(negative)];
        out.extend(before.bytes());
        for left in (0..whole).rev() {
            out.push(*digit(point - 1 - left));
            let ends_group =
                self.group.is_some_and(|size| left > 0 && (left as usize).is_multiple_of(size));
            out.extend((ends_group && self.exponent.is_none()).then_some(b','));
        }
        out.extend((fraction > 0 || self.shows_point).then_some(b'.'));
        out.extend((0..fraction).map(|place| digit(point + place)));
        if let Some(width) = self.exponent {
            let (sign, size) = (if exponent < 0 { "-" } else { "" }, exponent.abs().to_string());
            let zeros = "0".repeat(width.saturating_sub(size.len()));
            out.extend(format!("E{sign}{zeros}{size}").bytes());
        }
        out.extend(after.bytes());
    }
}
