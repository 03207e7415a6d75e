//! Dates and times in files, under the options `dateFormat`, `timestampFormat` and their like.

use firesteel_types::{Error, Result};

use crate::options::OptionReader;
use crate::text::{self, DatetimePattern, TimestampText, Zone};

const OPTIONS: [&str; 4] = ["dateFormat", "timeFormat", "timestampFormat", "timestampNTZFormat"];

/// The option that carries `spark.sql.legacy.timeParserPolicy` to a reader or a writer.
pub const POLICY: &str = "timeparserpolicy";

fn has_policy(options: OptionReader, policy: &str) -> bool {
    options.text(POLICY).is_some_and(|own| own.trim().eq_ignore_ascii_case(policy))
}

type Compile = fn(&str) -> Result<DatetimePattern>;

/// Without a pattern, a value is read as a cast reads it.
pub struct TemporalFormats {
    date: Option<DatetimePattern>,
    time: Option<DatetimePattern>,
    timestamp: Option<DatetimePattern>,
    timestamp_ntz: Option<DatetimePattern>,
    pub(crate) dates_are_iso: bool,
    /// `enableDateTimeParsingFallback`: whether what a pattern refuses is tried as a cast.
    falls_back: bool,
    infers_dates: bool,
    zone: Zone,
}

pub(crate) struct TemporalPatterns {
    pub date: DatetimePattern,
    pub time: Option<DatetimePattern>,
    pub timestamp: DatetimePattern,
    pub timestamp_ntz: DatetimePattern,
    pub zone: Zone,
}

fn patterns(
    options: OptionReader,
    modern: Compile,
    legacy: Compile,
) -> Result<[Option<DatetimePattern>; 4]> {
    let locale = options.text("locale").filter(|tag| !tag.to_lowercase().starts_with("en"));
    let [date, time, timestamp, ntz] = OPTIONS.map(|name| {
        let Some(pattern) = options.text(name) else { return Ok(None) };
        let has_words = ["MMM", "LLL", "E", "a", "G"].iter().any(|word| pattern.contains(word));
        if let Some(locale) = locale.filter(|_| has_words) {
            return Err(Error::not_implemented(format!("`{name}` with words of locale {locale}")));
        }
        let is_legacy =
            has_policy(options, "LEGACY") && matches!(name, "dateFormat" | "timestampFormat");
        if is_legacy { legacy(pattern) } else { modern(pattern) }.map(Some)
    });
    Ok([date?, time?, timestamp?, ntz?])
}

impl TemporalPatterns {
    pub fn for_writing(options: OptionReader, time_zone: &str) -> Result<Self> {
        let [date, time, timestamp, ntz] = patterns(
            options,
            DatetimePattern::for_writing,
            DatetimePattern::legacy_for_writing::<true>,
        )?;
        let or = |set: Option<_>, text| set.map_or_else(|| DatetimePattern::for_writing(text), Ok);
        Ok(Self {
            date: or(date, "yyyy-MM-dd")?,
            time,
            timestamp: or(timestamp, "yyyy-MM-dd'T'HH:mm:ss[.SSS][XXX]")?,
            timestamp_ntz: or(ntz, "yyyy-MM-dd'T'HH:mm:ss[.SSS]")?,
            zone: Zone::parse(options.text("timeZone").unwrap_or(time_zone))?,
        })
    }
}

impl TemporalFormats {
    pub fn for_reading(options: OptionReader, time_zone: &str) -> Result<Self> {
        let legacy: Compile = DatetimePattern::legacy_for_reading::<true>;
        let [mut date, time, mut timestamp, timestamp_ntz] =
            patterns(options, DatetimePattern::for_reading, legacy)?;
        let is_legacy = has_policy(options, "LEGACY");
        if is_legacy {
            date = date.or(Some(legacy("yyyy-MM-dd")?));
            timestamp = timestamp.or(Some(legacy("yyyy-MM-dd'T'HH:mm:ss.SSSXXX")?));
        } else if has_policy(options, "EXCEPTION") && (date.is_some() || timestamp.is_some()) {
            let feature =
                "Reading by `dateFormat` or `timestampFormat` under the timeParserPolicy EXCEPTION";
            return Err(Error::not_implemented(feature));
        }
        Ok(Self {
            date,
            time,
            timestamp,
            timestamp_ntz,
            dates_are_iso: options.text("dateFormat").is_none_or(|format| format == "yyyy-MM-dd"),
            falls_back: options.flag("enableDateTimeParsingFallback")?.unwrap_or(is_legacy),
            infers_dates: !is_legacy,
            zone: Zone::parse(options.text("timeZone").unwrap_or(time_zone))?,
        })
    }

    /// Whether any date would be read as a timestamp too.
    pub(crate) fn dates_are_timestamps(&self) -> bool {
        self.dates_are_iso && self.timestamp.is_none()
    }

    #[inline]
    pub fn date(&self, text: &[u8]) -> Option<i32> {
        let Some(pattern) = &self.date else { return text::parse_date(text) };
        pattern.parse_date(text).or_else(|| text::parse_date(text).filter(|_| self.falls_back))
    }

    pub fn time(&self, text: &[u8], digits: u8) -> Option<i64> {
        let nanos = match &self.time {
            Some(pattern) => pattern.parse(text)?.nanos,
            None => text::parse_time(text)?,
        };
        Some(nanos - nanos % 10_i64.pow(9 - u32::from(digits.min(9))))
    }

    #[inline]
    pub fn timestamp(&self, text: &[u8]) -> Option<i64> {
        let cast = || text::parse_timestamp(text, &self.zone);
        let Some(pattern) = &self.timestamp else { return cast() };
        pattern.parse_timestamp(text, &self.zone).or_else(|| cast().filter(|_| self.falls_back))
    }

    #[inline]
    pub fn timestamp_ntz(&self, text: &[u8]) -> Option<i64> {
        match &self.timestamp_ntz {
            Some(pattern) => pattern.parse_timestamp_ntz(text),
            None => TimestampText::parse(text).filter(|parts| parts.zone.is_none())?.local(),
        }
    }

    /// Whether inference takes `text` as a date, which by default takes all of `yyyy-MM-dd`.
    #[inline]
    pub fn is_date(&self, text: &[u8]) -> bool {
        match (&self.date, text) {
            _ if !self.infers_dates => false,
            (Some(pattern), _) => pattern.parse_date(text).is_some(),
            (None, [b'0'..=b'9', _, _, _, b'-', _, _, b'-', _, b'0'..=b'9']) => {
                text::parse_date(text).is_some()
            }
            _ => false,
        }
    }

    #[inline]
    pub fn is_timestamp(&self, text: &[u8]) -> bool {
        match &self.timestamp {
            Some(pattern) => pattern.parse(text).is_some(),
            None => TimestampText::parse(text).is_some(),
        }
    }
}
