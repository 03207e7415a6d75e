//! Time zones under Spark's names, which turn instants into wall clocks and back.

use firesteel_types::{Condition, ErrorClass, Result};
use jiff::Timestamp;
use jiff::tz::{AmbiguousOffset, Offset, TimeZone, TimeZoneDatabase};

use super::calendar::{DAYS_PER_ERA, MICROS_PER_DAY, MICROS_PER_SECOND};
use super::scanner::Scanner;

const INVALID_TIMEZONE: Condition =
    Condition::new(ErrorClass::DateTime, "INVALID_TIMEZONE", "22009");

/// The three-letter ids that Java keeps.
const SHORT_IDS: &[(&str, &str)] = &[
    ("ACT", "Australia/Darwin"),
    ("AET", "Australia/Sydney"),
    ("AGT", "America/Argentina/Buenos_Aires"),
    ("ART", "Africa/Cairo"),
    ("AST", "America/Anchorage"),
    ("BET", "America/Sao_Paulo"),
    ("BST", "Asia/Dhaka"),
    ("CAT", "Africa/Harare"),
    ("CNT", "America/St_Johns"),
    ("CST", "America/Chicago"),
    ("CTT", "Asia/Shanghai"),
    ("EAT", "Africa/Addis_Ababa"),
    ("ECT", "Europe/Paris"),
    ("EST", "-05:00"),
    ("HST", "-10:00"),
    ("IET", "America/Indiana/Indianapolis"),
    ("IST", "Asia/Kolkata"),
    ("JST", "Asia/Tokyo"),
    ("MIT", "Pacific/Apia"),
    ("MST", "-07:00"),
    ("NET", "Asia/Yerevan"),
    ("NST", "Pacific/Auckland"),
    ("PLT", "Asia/Karachi"),
    ("PNT", "America/Phoenix"),
    ("PRT", "America/Puerto_Rico"),
    ("PST", "America/Los_Angeles"),
    ("SST", "Pacific/Guadalcanal"),
    ("VST", "Asia/Ho_Chi_Minh"),
];

/// A wall clock is a day number and the microseconds since that day's midnight.
#[derive(Clone, Debug)]
pub enum Zone {
    /// Seconds east of Greenwich.
    Fixed(i32),
    Region(TimeZone),
}

impl Zone {
    pub const UTC: Self = Self::Fixed(0);

    /// Takes a region such as `Europe/Paris`, a short id such as `PST`, or an offset such as
    /// `+02:00` or `GMT-8`.
    pub fn parse(id: &str) -> Result<Self> {
        Self::find(id.as_bytes()).ok_or_else(|| {
            let message = format!(
                "The timezone: {id} is invalid. Give a region such as 'America/Los_Angeles', or an \
                 offset from '-18:00' to '+18:00'."
            );
            INVALID_TIMEZONE.error(message).with("timeZone", id)
        })
    }

    /// As [`Self::parse`], for an id in the data.
    pub fn find(id: &[u8]) -> Option<Self> {
        if matches!(id, b"Z" | b"UTC" | b"GMT" | b"UT" | b"Etc/UTC") {
            return Some(Self::UTC);
        }
        let prefixes: [&[u8]; 3] = [b"UTC", b"GMT", b"UT"];
        let offset = prefixes.iter().find_map(|prefix| id.strip_prefix(*prefix)).unwrap_or(id);
        if let [b'+' | b'-', ..] = offset {
            return parse_offset(offset).map(Self::Fixed);
        }
        let id = std::str::from_utf8(id).ok()?;
        if let Some((_, full)) = SHORT_IDS.iter().find(|(short, _)| *short == id) {
            return Self::find(full.as_bytes());
        }
        // The rules are bundled, as Java's are, since systems may lack them or names such as
        // `US/Eastern`. jiff ignores case, and Java does not.
        TimeZoneDatabase::bundled()
            .get(id)
            .ok()
            .filter(|zone| zone.iana_name() == Some(id))
            .map(Self::Region)
    }

    /// The seconds that clocks are ahead of UTC at an instant.
    #[inline]
    pub fn offset_at(&self, instant: i64) -> i32 {
        match self {
            Self::Fixed(offset) => *offset,
            Self::Region(zone) => {
                zone.to_offset(within_rules(instant.div_euclid(MICROS_PER_SECOND))).seconds()
            }
        }
    }

    /// What clocks show at an instant.
    #[inline]
    pub fn wall_clock(&self, instant: i64) -> (i32, i64) {
        let offset = i64::from(self.offset_at(instant)) * MICROS_PER_SECOND;
        let micros = instant.rem_euclid(MICROS_PER_DAY) + offset;
        let carry = i64::from(micros >= MICROS_PER_DAY) - i64::from(micros < 0);
        ((instant.div_euclid(MICROS_PER_DAY) + carry) as i32, micros - carry * MICROS_PER_DAY)
    }

    /// When clocks show this, or `None` if a timestamp cannot hold it. A time that they skip moves
    /// forward by the gap, and a time that they show twice is the earlier one.
    #[inline]
    pub fn instant(&self, days: i32, micros: i64) -> Option<i64> {
        self.instant_preferring(days, micros, None)
    }

    /// As [`Self::instant`], but a time that clocks show twice keeps the offset that `near` has.
    #[inline]
    pub fn instant_preferring(&self, days: i32, micros: i64, near: Option<i64>) -> Option<i64> {
        let seconds = i64::from(days) * 86_400 + micros.div_euclid(MICROS_PER_SECOND);
        let offset = match self {
            Self::Fixed(offset) => *offset,
            Self::Region(zone) => {
                let clock = Offset::UTC.to_datetime(within_rules(seconds));
                match zone.to_ambiguous_timestamp(clock).offset() {
                    AmbiguousOffset::Fold { after, .. }
                        if near.is_some_and(|near| self.offset_at(near) == after.seconds()) =>
                    {
                        after.seconds()
                    }
                    AmbiguousOffset::Unambiguous { offset }
                    | AmbiguousOffset::Gap { before: offset, .. }
                    | AmbiguousOffset::Fold { before: offset, .. } => offset.seconds(),
                }
            }
        };
        let whole = i128::from(seconds - i64::from(offset)) * i128::from(MICROS_PER_SECOND);
        (whole + i128::from(micros.rem_euclid(MICROS_PER_SECOND))).try_into().ok()
    }

    /// An instant's wall clock, as a timestamp without a time zone.
    #[inline]
    pub fn to_local(&self, instant: i64) -> Option<i64> {
        instant.checked_add(i64::from(self.offset_at(instant)) * MICROS_PER_SECOND)
    }

    /// The instant of a timestamp without a time zone.
    #[inline]
    pub fn to_instant(&self, local: i64) -> Option<i64> {
        let (days, micros) = Self::UTC.wall_clock(local);
        self.instant(days, micros)
    }
}

/// Writes a name such as `PDT`.
pub(super) fn write_abbreviation(region: &TimeZone, instant: i64, out: &mut Vec<u8>) {
    let moment = within_rules(instant.div_euclid(MICROS_PER_SECOND));
    out.extend_from_slice(region.to_offset_info(moment).abbreviation().as_bytes());
}

/// A moment within jiff's years at which the same rules hold: before the first rule nothing
/// changes, and the last rule repeats with the calendar.
fn within_rules(seconds: i64) -> Timestamp {
    const ERA: i64 = DAYS_PER_ERA * 86_400;
    let seconds = if seconds < 2 * ERA { seconds.max(-ERA) } else { ERA + seconds % ERA };
    Timestamp::from_second(seconds).unwrap_or(Timestamp::UNIX_EPOCH)
}

/// Reads a sign and `h`, `hh`, `hhmm`, `hhmmss`, `h:m`, or `h:mm:ss`.
fn parse_offset(text: &[u8]) -> Option<i32> {
    let mut scanner = Scanner(text);
    let negative = scanner.eat_sign();
    let mut seconds = scanner.number(1, 2)? * 3600;
    let colons = scanner.0.starts_with(b":");
    for unit in [60, 1] {
        if !scanner.is_done() && scanner.eat(b':') == colons {
            let least = if colons && unit == 60 { 1 } else { 2 };
            seconds += scanner.number(least, 2).filter(|&count| count < 60)? * unit;
        }
    }
    let valid = scanner.is_done() && seconds <= 18 * 3600;
    valid.then_some(if negative { -seconds } else { seconds } as i32)
}
