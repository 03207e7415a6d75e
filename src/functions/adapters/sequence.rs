//! Kernels whose value depends on how many rows of the partition came before.

use std::sync::Arc;

use firesteel_types::Result;
use firesteel_vector::{Flat, Values};
use foldhash::HashMap;
use parking_lot::Mutex;

use super::Call;
use crate::{BoundScalar, Kernel, Signature};

impl Signature {
    /// Binds a kernel that `start`s a state for each partition, and takes the `next` values from
    /// it. The executor gives a function that is not deterministic each partition's rows in order.
    pub fn sequence<State: Send + 'static>(
        self,
        start: impl Fn(u32) -> State + Send + Sync + 'static,
        next: impl Fn(&mut State, usize) -> Values + Send + Sync + 'static,
    ) -> Result<BoundScalar> {
        self.stateful(start, move |state, call| Ok(Flat::new(next(state, call.rows), None)))
    }

    /// Like [`Self::sequence`], for a kernel that also reads its arguments.
    pub fn stateful<State: Send + 'static>(
        self,
        start: impl Fn(u32) -> State + Send + Sync + 'static,
        next: impl Fn(&mut State, Call) -> Result<Flat> + Send + Sync + 'static,
    ) -> Result<BoundScalar> {
        let states = Mutex::new(HashMap::<u32, Arc<Mutex<State>>>::default());
        let kernel: Kernel = Box::new(move |arguments, rows| {
            let first = || Arc::new(Mutex::new(start(rows.partition)));
            let state = states.lock().entry(rows.partition).or_insert_with(first).clone();
            next(&mut state.lock(), Call { arguments, rows: rows.count }).map(Into::into)
        });
        Ok(BoundScalar { signature: self, can_fail: false, kernel })
    }
}
