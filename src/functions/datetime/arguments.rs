//! What the datetime functions share in reading their arguments.

use firesteel_codecs::text::Zone;
use firesteel_types::{DataType, Result};

use crate::CallSite;

impl CallSite<'_> {
    pub(super) fn zone(&self) -> Result<Zone> {
        Zone::parse(&self.semantics.time_zone)
    }

    /// The kind of timestamp that an argument is taken as, and the zone of its wall clock.
    pub(super) fn timestamp(&self, index: usize) -> Result<(DataType, Zone)> {
        match self.arguments.get(index).map(|argument| &argument.data_type) {
            Some(DataType::TimestampNtz) => Ok((DataType::TimestampNtz, Zone::UTC)),
            _ => Ok((DataType::Timestamp, self.zone()?)),
        }
    }

    /// Whether an argument is left out, or is a constant that `compile` takes.
    pub(super) fn always_compiles<T>(&self, index: usize, compile: fn(&str) -> Result<T>) -> bool {
        self.arguments.get(index).is_none_or(|argument| {
            let text = argument.constant.as_ref().and_then(|value| value.as_str());
            text.is_some_and(|text| compile(text).is_ok())
        })
    }
}

/// A pattern, unit or zone compiled from a string argument, and kept while rows repeat the string.
pub(crate) struct Compiled<'a, T> {
    compile: fn(&str) -> Result<T>,
    last: Option<(&'a [u8], T)>,
}

impl<'a, T> Compiled<'a, T> {
    pub fn new(compile: fn(&str) -> Result<T>) -> Self {
        Self { compile, last: None }
    }

    #[inline]
    pub fn get(&mut self, text: &'a [u8]) -> Result<&T> {
        self.last.take_if(|(last, _)| !std::ptr::eq(*last, text) && *last != text);
        match &mut self.last {
            Some((_, compiled)) => Ok(compiled),
            empty => Ok(&empty.insert((text, (self.compile)(&String::from_utf8_lossy(text))?)).1),
        }
    }
}
