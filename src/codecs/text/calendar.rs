//! The proleptic Gregorian calendar, as arithmetic on days since 1970-01-01.
//!
//! Spark's dates span millions of years, far more than date libraries take. The conversions count
//! years from March, which puts the leap day last and leaves no branches.

pub const MICROS_PER_SECOND: i64 = 1_000_000;
pub const MICROS_PER_MINUTE: i64 = 60 * MICROS_PER_SECOND;
pub const MICROS_PER_HOUR: i64 = 60 * MICROS_PER_MINUTE;
pub const MICROS_PER_DAY: i64 = 24 * MICROS_PER_HOUR;
pub const NANOS_PER_MICRO: i64 = 1_000;
pub const NANOS_PER_SECOND: i64 = MICROS_PER_SECOND * NANOS_PER_MICRO;
pub const NANOS_PER_DAY: i64 = MICROS_PER_DAY * NANOS_PER_MICRO;

pub const MONTHS: &[&str] = &[
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
pub const MONTH_ABBREVIATIONS: &[&str] =
    &["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
pub const WEEKDAYS: &[&str] =
    &["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
pub const WEEKDAY_ABBREVIATIONS: &[&str] = &["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

/// The calendar repeats after an era of 400 years.
pub(super) const DAYS_PER_ERA: i64 = 146_097;
/// Enough eras to make every day number positive.
const ERAS_BEFORE_ZERO: i64 = 15_000;
const EPOCH: i64 = 719_468 + ERAS_BEFORE_ZERO * DAYS_PER_ERA;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Date {
    pub year: i32,
    pub month: i32,
    pub day: i32,
}

impl Date {
    #[inline(always)]
    pub fn of(days: i32) -> Self {
        let quarter_days = 4 * (i64::from(days) + EPOCH) as u64 + 3;
        let century = (quarter_days / DAYS_PER_ERA as u64) as i32;
        let in_century = (quarter_days % DAYS_PER_ERA as u64) as u32 | 3;
        let (year, in_year) = (in_century / 1461, in_century % 1461 / 4);
        let from_march = (5 * in_year + 2) / 153;
        let next_year = i32::from(in_year >= 306);
        Self {
            year: century * 100 - ERAS_BEFORE_ZERO as i32 * 400 + year as i32 + next_year,
            month: from_march as i32 + 3 - 12 * next_year,
            day: (in_year - (153 * from_march + 2) / 5 + 1) as i32,
        }
    }

    /// The day number, or `None` if there is no such date or it is out of range.
    #[inline(always)]
    pub fn days(self) -> Option<i32> {
        let exists =
            (1..=12).contains(&self.month) && (1..=self.month_length()).contains(&self.day);
        if !exists {
            return None;
        }
        let early = self.month <= 2;
        let year = i64::from(self.year) - i64::from(early) + ERAS_BEFORE_ZERO * 400;
        let from_march = i64::from(self.month) + if early { 9 } else { -3 };
        let in_year = (153 * from_march + 2) / 5 + i64::from(self.day) - 1;
        (year * 365 + year / 4 - year / 100 + year / 400 + in_year - EPOCH).try_into().ok()
    }

    #[inline]
    pub fn is_leap(self) -> bool {
        self.year & if self.year % 25 == 0 { 15 } else { 3 } == 0
    }

    #[inline]
    pub fn month_length(self) -> i32 {
        // Odd months are long until July, and even ones after it.
        let alternating = 30 + ((self.month ^ self.month >> 3) & 1);
        alternating - i32::from(self.month == 2) * (2 - i32::from(self.is_leap()))
    }

    /// Counted from one.
    #[inline]
    pub fn day_of_year(self) -> i32 {
        let short_february = if self.month > 2 { 2 - i32::from(self.is_leap()) } else { 0 };
        (367 * self.month - 362) / 12 - short_february + self.day
    }

    #[inline]
    pub fn quarter(self) -> i32 {
        (self.month + 2) / 3
    }
}

/// Monday is zero.
#[inline]
pub fn weekday(days: i32) -> i32 {
    (i64::from(days) + 3).rem_euclid(7) as i32
}

/// The ISO 8601 year and week: those of the week's Thursday.
#[inline]
pub fn iso_week(days: i32) -> (i32, i32) {
    let thursday = Date::of(days.saturating_add(3 - weekday(days)));
    (thursday.year, (thursday.day_of_year() + 6) / 7)
}

/// The same day of another month, or that month's last day if it is shorter.
#[inline]
pub fn add_months(days: i32, months: i32) -> Option<i32> {
    let date = Date::of(days);
    let total = i64::from(date.year) * 12 + i64::from(date.month - 1) + i64::from(months);
    let (year, month) = (total.div_euclid(12) as i32, total.rem_euclid(12) as i32 + 1);
    let moved = Date { year, month, ..date };
    Date { day: date.day.min(moved.month_length()), ..moved }.days()
}

/// The nanoseconds since midnight, if a clock can show this time.
#[inline]
pub fn time_of_day(hour: i64, minute: i64, second: i64, nanos: i64) -> Option<i64> {
    let valid = (0..24).contains(&hour) && (0..60).contains(&minute) && (0..60).contains(&second);
    valid.then(|| ((hour * 60 + minute) * 60 + second) * NANOS_PER_SECOND + nanos)
}

/// The present instant, in microseconds.
pub fn now() -> i64 {
    jiff::Timestamp::now().as_microsecond()
}
