//! One task for each partition, which reads and writes lazily.
//!
//! A second thread pushes the input into a channel, from which the task pulls. So the operator
//! holds two batches, and the passed columns of the rows that the function has read ahead.

use std::sync::mpsc::{Receiver, sync_channel};
use std::thread::{self, Scope};

use firesteel_types::{Error, Result};
use firesteel_vector::Batch;

use super::batches::{Piece, Waiting};
use super::{Operator, Port, Span};
use crate::pipeline::{Emit, Flow, Reader, Source};
use crate::scheduler::INLINE_ROWS;

pub(super) struct Partitions {
    pub operator: Operator,
    pub spans: Vec<Span>,
}

struct Feed<'scope, 'env> {
    scope: &'scope Scope<'scope, 'env>,
    operator: &'env Operator,
    span: &'env Span,
    /// Started when the function first asks for input.
    input: Option<Receiver<Result<Piece>>>,
    /// The pieces that any attempt has read, and those that this one has.
    read: (usize, usize),
    waiting: Waiting,
    emit: Emit<'env>,
    flow: Flow,
}

impl Source for Partitions {
    fn start(&self) -> Reader<'_> {
        let operator = &self.operator;
        let large = operator.input.rows() >= INLINE_ROWS;
        Box::new(move |morsel, place, emit| {
            thread::scope(|scope| {
                let (span, waiting) = (&self.spans[morsel], operator.waiting());
                let (input, read, flow) = (None, (0, 0), Flow::Continue);
                let mut feed = Feed { scope, operator, span, input, read, waiting, emit, flow };
                operator.run(place.partition, large, &mut feed).map(|()| feed.flow)
            })
        })
    }

    fn calls_python(&self) -> bool {
        true
    }
}

impl Port for Feed<'_, '_> {
    fn read(&mut self) -> Result<Option<Batch>> {
        let (scope, operator, span) = (self.scope, self.operator, self.span);
        let input = self.input.get_or_insert_with(|| {
            let (sender, receiver) = sync_channel(0);
            scope.spawn(move || {
                let mut send =
                    |piece| Ok(sender.send(Ok(piece)).map_or(Flow::Enough, |()| Flow::Continue));
                operator.read(span, &mut send).map_err(|error| sender.send(Err(error))).ok();
            });
            receiver
        });
        let Some(piece) = operator.cancellation.wait(input)?.transpose()? else { return Ok(None) };
        self.read.1 += 1;
        if self.read.1 > self.read.0 {
            self.read.0 += 1;
            self.waiting.add(piece.passed);
        }
        Ok(Some(piece.arguments))
    }

    fn write(&mut self, batch: Batch) -> Result<bool> {
        self.flow = self.waiting.emit_with(&batch, self.emit)?;
        Ok(self.flow == Flow::Continue)
    }

    fn rewind(&mut self) -> Result<()> {
        if self.operator.is_sequential() {
            let what = "Retrying a Python task over a large partition of random or numbered rows";
            return Err(Error::not_implemented(what));
        }
        (self.input, self.read.1) = (None, 0);
        Ok(())
    }
}
