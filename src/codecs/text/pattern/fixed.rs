//! Patterns such as `dd/MM/yyyy HH:mm`, whose every digit has a fixed place.

use super::{Field, Token};
use crate::text::TimestampText;
use crate::text::calendar::{Date, NANOS_PER_SECOND, time_of_day};

const WIDEST: usize = 24;

#[derive(Clone, Debug)]
pub(super) struct FixedPattern {
    /// The literals, with zeros for digits.
    template: [u8; WIDEST],
    width: usize,
    /// The place of the two digits of the century, year, month, day, hour, minute and second.
    places: [Option<u8>; 7],
}

impl FixedPattern {
    pub fn of(tokens: &[Token]) -> Option<Self> {
        let (mut text, mut places) = (Vec::new(), [None; 7]);
        for token in tokens {
            let pairs = match *token {
                Token::Literal(byte) if !byte.is_ascii_digit() => {
                    text.push(byte);
                    continue;
                }
                Token::Number(number) => match (number.field, number.least_digits) {
                    (Field::Year | Field::YearOfEra, 4) => 0..2,
                    (Field::Month, 2) => 2..3,
                    (Field::Day, 2) => 3..4,
                    (Field::Hour, 2) => 4..5,
                    (Field::Minute, 2) => 5..6,
                    (Field::Second, 2) => 6..7,
                    _ => return None,
                },
                _ => return None,
            };
            for place in &mut places[pairs] {
                place.replace(text.len() as u8).is_none().then_some(())?;
                text.extend(b"00");
            }
        }
        let mut template = [0; WIDEST];
        template.get_mut(..text.len())?.copy_from_slice(&text);
        Some(Self { template, width: text.len(), places })
    }

    /// `None` also for text that is valid in a less regular way.
    #[inline]
    pub fn read(&self, text: &[u8]) -> Option<TimestampText> {
        let differs = |differs, (&own, &wanted): (&u8, &u8)| {
            differs | (own.wrapping_sub(wanted) > 9 * u8::from(wanted == b'0'))
        };
        if text.len() != self.width || text.iter().zip(&self.template).fold(false, differs) {
            return None;
        }
        let mut pairs = [19, 70, 1, 1, 0, 0, 0];
        for (pair, place) in pairs.iter_mut().zip(self.places) {
            if let Some(at) = place.map(usize::from) {
                *pair = i32::from(text[at] & 15) * 10 + i32::from(text[at + 1] & 15);
            }
        }
        let [century, year, month, day, hour, minute, second] = pairs;
        let year = Some(century * 100 + year).filter(|&year| year > 0)?;
        let nanos = time_of_day(hour.into(), minute.into(), second.into(), 0)?;
        Some(TimestampText { days: Some(Date { year, month, day }.days()?), nanos, zone: None })
    }

    /// For the years 1 to 9999.
    #[inline]
    pub fn write(&self, date: Date, nanos: i64, out: &mut Vec<u8>) {
        let (Date { year, month, day }, seconds) = (date, (nanos / NANOS_PER_SECOND) as i32);
        let pairs =
            [year / 100, year % 100, month, day, seconds / 3600, seconds / 60 % 60, seconds % 60];
        let start = out.len();
        out.extend_from_slice(&self.template);
        let text = &mut out[start..];
        for (pair, place) in pairs.into_iter().zip(self.places) {
            if let Some(at) = place.map(usize::from) {
                text[at..at + 2].copy_from_slice(&[b'0' + pair as u8 / 10, b'0' + pair as u8 % 10]);
            }
        }
        out.truncate(start + self.width);
    }
}

#[cfg(test)]
mod tests {
    use crate::text::{DatetimePattern, written};

    #[test]
    fn fixed_places_agree_with_stepping_through_the_pattern() {
        let mut random = fastrand::Rng::with_seed(3);
        for source in ["dd/MM/yyyy HH:mm", "yyyyMMddHHmmss", "MMyyyy", "HH'h'mm", "yyyy-MM-dd"] {
            let fixed = DatetimePattern::for_reading(source).unwrap();
            let plain = DatetimePattern { fixed: None, ..fixed.clone() };
            assert!(fixed.fixed.is_some());
            for _ in 0..5000 {
                let local = random.i64(-70_000_000_000_000_000..260_000_000_000_000_000);
                let text = written(|out| fixed.write_timestamp_ntz(local, out));
                assert_eq!(text, written(|out| plain.write_timestamp_ntz(local, out)));
                let mut text = text.into_bytes();
                let at = random.usize(..text.len());
                text[at] = b"00123456789 +-/:H"[random.usize(..17)];
                assert_eq!(fixed.parse_timestamp_ntz(&text), plain.parse_timestamp_ntz(&text));
            }
        }
    }
}
