//! Converting a result batch by batch as it is made, while each is still in the cache.
//!
//! The memory is that of the converted rows.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use firesteel_plan::physical::PhysicalPlan;
use firesteel_types::{Condition, ErrorClass, Result, Settings};
use firesteel_vector::{Batch, Reservation};

use crate::pipeline::{Flow, Place};
use crate::scheduler::{Sink, Task};
use crate::{Cancellation, Runtime};

const RESULT_TOO_LARGE: Condition = Condition::new(ErrorClass::Spark, "RESULT_TOO_LARGE", "54000");

const OWNER: &str = "a result to collect (toLocalIterator and writes need none)";

/// Makes a part of a result from a batch, and tells how many bytes that part holds.
pub type Conversion<'a, T> = &'a (dyn Fn(Batch) -> Result<(T, usize)> + Sync);

struct Convert<'a, T> {
    convert: Conversion<'a, T>,
    parts: Vec<(Place, T)>,
    reservation: Reservation,
}

impl<T> Sink for Convert<'_, T> {
    fn push(&mut self, batch: Batch, place: Place) -> Result<Flow> {
        let (part, bytes) = (self.convert)(batch)?;
        self.reservation.grow(bytes)?;
        self.parts.push((place, part));
        Ok(Flow::Continue)
    }
}

impl Runtime {
    /// What `convert` makes of each batch of `plan`, in order.
    pub fn collect_as<T: Send>(
        &self,
        plan: &PhysicalPlan,
        settings: &Settings,
        cancellation: &Cancellation,
        convert: Conversion<T>,
    ) -> Result<Vec<T>> {
        let query = self.query(settings, cancellation);
        let total = AtomicUsize::new(0);
        let convert: Conversion<T> = &|batch| {
            let (part, bytes) = convert(batch)?;
            if total.fetch_add(bytes, Relaxed) + bytes > self.largest_result {
                return Err(RESULT_TOO_LARGE.error(format!(
                    "The result is bigger than spark.driver.maxResultSize ({} bytes). Raise that, \
                     or use toLocalIterator or a write.",
                    self.largest_result
                )));
            }
            Ok((part, bytes))
        };
        let sink = || Convert { convert, parts: Vec::new(), reservation: query.reserve(OWNER) };
        let sinks = query.run(&query.lower(plan)?, Task::Morsel, sink)?;
        query.publish_observations()?;
        let mut parts = Vec::from_iter(sinks.into_iter().flat_map(|sink| sink.parts));
        parts.sort_by_key(|(place, _)| (place.partition, place.sequence));
        Ok(parts.into_iter().map(|(_, part)| part).collect())
    }
}
