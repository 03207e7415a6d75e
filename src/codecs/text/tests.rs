//! Seeded properties: what is written reads back, and the calendar agrees with jiff's.

use fastrand::Rng;
use firesteel_types::DayTimeField::{Day, Hour, Minute, Second};
use firesteel_types::YearMonthField::{Month, Year};
use firesteel_types::{CalendarInterval, DecimalType};

use super::calendar::{self, Date, MICROS_PER_DAY};
use super::*;

fn check(property: impl Fn(&mut Rng)) {
    let mut random = Rng::with_seed(7);
    (0..2000).for_each(|_| property(&mut random));
}

/// As likely to be short as long.
fn any_integer(random: &mut Rng) -> i64 {
    random.i64(..) >> random.u32(..64)
}

#[test]
fn integers_read_back() {
    check(|random| {
        let value = any_integer(random);
        assert_eq!(parse_integer(written(|out| write_integer(value, out)).as_bytes()), Some(value));
    });
    assert_eq!(parse_integer(b"-9223372036854775808"), Some(i64::MIN));
    assert_eq!(parse_integer(b"9223372036854775808"), None);
}

#[test]
fn floats_read_back_to_the_bit() {
    check(|random| {
        let (double, float) = (f64::from_bits(random.u64(..)), f32::from_bits(random.u32(..)));
        let read = parse_double(written(|out| write_double(double, out)).as_bytes()).unwrap();
        assert!(read.to_bits() == double.to_bits() || (read.is_nan() && double.is_nan()));
        let read = parse_float(written(|out| write_float(float, out)).as_bytes()).unwrap();
        assert!(read.to_bits() == float.to_bits() || (read.is_nan() && float.is_nan()));
    });
}

#[test]
fn decimals_read_back_and_round_half_away_from_zero() {
    check(|random| {
        let decimal = DecimalType::new(38, random.u8(1..=38));
        let unscaled = (random.i128(..) >> random.u32(..128)) % decimal.max_unscaled();
        for write in [write_decimal, write_decimal_scientific] {
            let text = written(|out| write(unscaled, decimal.scale, out));
            assert_eq!(parse_decimal(text.as_bytes(), decimal), Some(unscaled));
            let coarser = parse_decimal(text.as_bytes(), DecimalType::new(38, decimal.scale - 1));
            assert_eq!(coarser, Some((unscaled + 5 * unscaled.signum()) / 10));
        }
    });
}

#[test]
fn a_double_rounds_to_a_decimal_as_its_digits_do() {
    check(|random| {
        let value = (any_integer(random) / 5 * 5) as f64 / 10_f64.powi(random.i32(0..12));
        let precision = random.u8(1..=38);
        let decimal = DecimalType::new(precision, random.u8(..=precision.min(21)));
        let digits = written(|out| write_double(value, out));
        assert_eq!(float_to_decimal(value, decimal), parse_decimal(digits.as_bytes(), decimal));
    });
}

#[test]
fn the_calendar_agrees_with_jiff() {
    check(|random| {
        let days = random.i32(-4_000_000..2_900_000);
        let expected = jiff::civil::date(1970, 1, 1) + jiff::Span::new().days(days);
        let (date, week) = (Date::of(days), expected.iso_week_date());
        let (year, month, day) = (expected.year(), expected.month(), expected.day());
        assert_eq!(date, Date { year: year.into(), month: month.into(), day: day.into() });
        assert_eq!(date.day_of_year(), i32::from(expected.day_of_year()));
        assert_eq!(date.month_length(), i32::from(expected.days_in_month()));
        assert_eq!(calendar::iso_week(days), (week.year().into(), week.week().into()));
    });
}

#[test]
fn dates_read_back_over_their_whole_range() {
    let reads_back =
        |days| parse_date(written(|out| write_date(days, out)).as_bytes()) == Some(days);
    check(|random| assert!(reads_back(random.i32(..) >> random.u32(..20))));
    assert!(reads_back(i32::MIN) && reads_back(i32::MAX));
}

#[test]
fn timestamps_read_back_in_any_zone() {
    let source = "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXXXX";
    let pattern = DatetimePattern::for_reading(source).unwrap();
    for id in ["UTC", "-09:30", "America/New_York", "Australia/Lord_Howe"] {
        let zone = Zone::parse(id).unwrap();
        check(|random| {
            let instant = random.i64(..) >> random.u32(..16);
            let text = written(|out| pattern.write_timestamp(instant, &zone, out));
            assert_eq!(pattern.parse_timestamp(text.as_bytes(), &Zone::UTC), Some(instant));
            assert_eq!(parse_timestamp(text.as_bytes(), &Zone::UTC), Some(instant));
            let (days, micros) = zone.wall_clock(instant);
            assert_eq!(zone.instant_preferring(days, micros, Some(instant)), Some(instant));
        });
    }
}

#[test]
fn intervals_read_back() {
    check(|random| {
        let (months, micros) = (any_integer(random) as i32, any_integer(random));
        let text = written(|out| write_year_month_interval(months, Year, Month, out));
        assert_eq!(parse_year_month_interval(text.as_bytes(), Year, Month).unwrap(), months);

        let mut fields = [(); 2].map(|()| [Day, Hour, Minute, Second][random.usize(..4)]);
        fields.sort();
        let [first, last] = fields;
        let kept = if last == Second { micros } else { micros - micros % micros_per(last) };
        let text = written(|out| write_day_time_interval(micros, first, last, out));
        assert_eq!(parse_day_time_interval(text.as_bytes(), first, last).unwrap(), kept);

        let days = (micros / MICROS_PER_DAY) as i32;
        let interval = CalendarInterval { months, days, microseconds: micros };
        let text = written(|out| write_calendar_interval(interval, out));
        assert_eq!(parse_calendar_interval(text.as_bytes()).unwrap(), interval);
    });
}

#[test]
fn damaged_text_is_read_or_refused_without_a_panic() {
    let samples =
        ["-12.5e+3", "2024-03-09 17:45:30.5+01:00", "1-2", "1 02:03:04.5", "1 day 2.5 seconds"];
    let patterns = ["yyyyDDD[HH[mm]]", "y-M-d H:m:s.SXXX", "G yy D h a z", "yyyy'-'MM O"];
    let damage = |random: &mut Rng, samples: &[&str]| {
        let mut text = samples[random.usize(..samples.len())].as_bytes().to_vec();
        let byte = random.choice(*b"09-+.:eT '[]\xff").unwrap();
        let position = random.usize(..text.len());
        text.splice(position..=position, vec![byte; random.usize(..24) >> random.u32(..4)]);
        text
    };
    check(|random| {
        let text = damage(random, &samples);
        if let Some(integer) = parse_integer(&text) {
            assert_eq!(parse_decimal(&text, DecimalType::new(38, 0)), Some(integer.into()));
        }
        let is_decimal = parse_decimal(&text, DecimalType::new(38, 10)).is_some();
        assert!(parse_double(&text).is_some() || !is_decimal);
        assert!(parse_date(&text).is_some() || parse_timestamp_ntz(&text).is_none());
        let _ = (parse_time(&text), parse_calendar_interval(&text));
        let _ = (
            parse_year_month_interval(&text, Year, Month),
            parse_day_time_interval(&text, Day, Second),
        );
        let pattern =
            DatetimePattern::for_reading(&String::from_utf8_lossy(&damage(random, &patterns)));
        let _ = pattern.map(|pattern| pattern.parse_timestamp(&text, &Zone::UTC));
    });
}
