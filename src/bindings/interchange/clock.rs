//! Python's dates, times and durations as Spark's numbers, and back.
//!
//! PySpark reads a naive `datetime` in the zone of the process, whatever the session's. That zone
//! is the C library's, which `time.tzset()` may change at any moment, so it is asked through
//! Python. To keep that off the path of each value, its answers are remembered by day.

use std::collections::HashMap;

use firesteel_codecs::text::Zone;
use firesteel_codecs::text::calendar::{MICROS_PER_DAY, MICROS_PER_SECOND};
use pyo3::exceptions::PyOverflowError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDate, PyDateTime, PyDelta, PyTime};

use super::zones::instant_of;

const SECONDS_PER_DAY: i64 = 86_400;
/// `date(1970, 1, 1).toordinal()`
const EPOCH_ORDINAL: i64 = 719_163;

pub fn days_of(date: &Bound<'_, PyAny>) -> PyResult<i32> {
    let ordinal: i32 = date.call_method0(intern!(date.py(), "toordinal"))?.extract()?;
    Ok(ordinal - EPOCH_ORDINAL as i32)
}

pub fn date(py: Python<'_>, days: i32) -> PyResult<Bound<'_, PyAny>> {
    static FROM_ORDINAL: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let find = || py.get_type::<PyDate>().getattr("fromordinal").map(Bound::unbind);
    FROM_ORDINAL.get_or_try_init(py, find)?.bind(py).call1((i64::from(days) + EPOCH_ORDINAL,))
}

/// The time of day of a `time` or a `datetime`.
pub fn micros_of_day(time: &Bound<'_, PyAny>) -> PyResult<i64> {
    let py = time.py();
    let part = |name| time.getattr(name)?.extract::<i64>();
    let minutes = part(intern!(py, "hour"))? * 60 + part(intern!(py, "minute"))?;
    let seconds = minutes * 60 + part(intern!(py, "second"))?;
    Ok(seconds * MICROS_PER_SECOND + part(intern!(py, "microsecond"))?)
}

pub fn time(py: Python<'_>, nanos: i64) -> PyResult<Bound<'_, PyAny>> {
    let (seconds, micros) = (nanos / 1_000_000_000, nanos / 1000 % MICROS_PER_SECOND);
    let [hour, minute, second] = [seconds / 3600, seconds / 60 % 60, seconds % 60].map(|n| n as u8);
    Ok(PyTime::new(py, hour, minute, second, micros as u32, None)?.into_any())
}

pub fn micros_of_delta(delta: &Bound<'_, PyAny>) -> PyResult<i64> {
    let py = delta.py();
    let part = |name| delta.getattr(name)?.extract::<i64>();
    let seconds = part(intern!(py, "days"))? * SECONDS_PER_DAY + part(intern!(py, "seconds"))?;
    let whole = i128::from(seconds) * i128::from(MICROS_PER_SECOND);
    i64::try_from(whole + i128::from(part(intern!(py, "microseconds"))?))
        .map_err(|_| PyOverflowError::new_err(format!("{delta} is too long for an interval")))
}

pub fn delta(py: Python<'_>, micros: i64) -> PyResult<Bound<'_, PyAny>> {
    let (days, rest) = (micros.div_euclid(MICROS_PER_DAY), micros.rem_euclid(MICROS_PER_DAY));
    let (seconds, micros) = (rest / MICROS_PER_SECOND, rest % MICROS_PER_SECOND);
    Ok(PyDelta::new(py, days as i32, seconds as i32, micros as i32, false)?.into_any())
}

/// What a `datetime` shows, whatever its zone.
pub fn wall_clock_of(datetime: &Bound<'_, PyAny>) -> PyResult<i64> {
    Ok(i64::from(days_of(datetime)?) * MICROS_PER_DAY + micros_of_day(datetime)?)
}

pub fn naive_datetime(py: Python<'_>, wall_clock: i64) -> PyResult<Bound<'_, PyAny>> {
    static EPOCH: PyOnceLock<Py<PyDateTime>> = PyOnceLock::new();
    let make = || PyDateTime::new(py, 1970, 1, 1, 0, 0, 0, 0, None).map(Bound::unbind);
    EPOCH.get_or_try_init(py, make)?.bind(py).add(delta(py, wall_clock)?)
}

/// The zone in which naive datetimes are read.
pub enum NaiveZone {
    Process(DailyOffsets),
    Session(Zone),
}

impl NaiveZone {
    pub fn of_process() -> Self {
        Self::Process(DailyOffsets::default())
    }

    pub fn instant_of(&mut self, datetime: &Bound<'_, PyAny>) -> PyResult<i64> {
        let (py, wall_clock) = (datetime.py(), wall_clock_of(datetime)?);
        let own_offset = datetime.call_method0(intern!(py, "utcoffset"))?;
        if !own_offset.is_none() {
            return Ok(wall_clock - micros_of_delta(&own_offset)?);
        }
        let offsets = match self {
            Self::Session(zone) => return Ok(instant_of(zone, wall_clock)),
            Self::Process(offsets) => offsets,
        };
        let offset = offsets.at(wall_clock, |second| {
            let parts =
                naive_datetime(py, second * MICROS_PER_SECOND)?.call_method0("timetuple")?;
            let instant: f64 = py.import("time")?.call_method1("mktime", (parts,))?.extract()?;
            Ok(second - instant as i64)
        })?;
        Ok(wall_clock - offset)
    }
}

/// The process zone's offset on each day seen so far, or `None` if it changes on that day.
#[derive(Default)]
pub struct DailyOffsets(HashMap<i64, Option<i64>>);

impl DailyOffsets {
    /// An instant as a naive `datetime` in the zone of the process.
    pub fn datetime<'py>(&mut self, py: Python<'py>, instant: i64) -> PyResult<Bound<'py, PyAny>> {
        let offset = self.at(instant, |second| {
            py.import("time")?.call_method1("localtime", (second,))?.getattr("tm_gmtoff")?.extract()
        })?;
        naive_datetime(py, instant.saturating_add(offset))
    }

    /// The offset in microseconds. `ask` gives it in seconds, for a count of seconds.
    fn at(&mut self, micros: i64, ask: impl Fn(i64) -> PyResult<i64>) -> PyResult<i64> {
        let day = micros.div_euclid(MICROS_PER_DAY);
        let all_day = match self.0.get(&day) {
            Some(known) => *known,
            None => {
                let first = ask(day * SECONDS_PER_DAY)?;
                let last = ask((day + 1) * SECONDS_PER_DAY - 1)?;
                *self.0.entry(day).or_insert((first == last).then_some(first))
            }
        };
        let seconds = all_day.map_or_else(|| ask(micros.div_euclid(MICROS_PER_SECOND)), Ok)?;
        Ok(seconds * MICROS_PER_SECOND)
    }
}
