//! An aggregate of one column that is worked out from a call's arguments.

use std::sync::Arc;

use firesteel_types::{DataType, Result};
use firesteel_vector::{Flat, NullBuffer, Values, Vector};

use super::{Accumulator, BoundAggregate, Groups};
use crate::Signature;

struct Prepared<P> {
    prepare: Arc<P>,
    inner: Box<dyn Accumulator>,
}

impl BoundAggregate {
    /// The same aggregate of what `prepare` makes of arguments of these types.
    pub(super) fn prepared<P>(self, parameters: Vec<DataType>, prepare: P) -> Self
    where
        P: Fn(&[Vector]) -> Result<Flat> + Send + Sync + 'static,
    {
        let (prepare, create) = (Arc::new(prepare), self.accumulator);
        let signature = Signature { parameters, ..self.signature };
        Self::new(signature, move || Prepared { prepare: prepare.clone(), inner: create() })
    }
}

/// Several columns as one of structs. There must be at least one.
pub(crate) fn zipped(columns: Vec<Flat>, nulls: Option<NullBuffer>) -> Flat {
    Flat::new(Values::Struct { rows: columns[0].len(), fields: columns.into() }, nulls)
}

/// The methods but `update` of an accumulator that wraps another in this field.
macro_rules! delegate {
    ($inner:tt) => {
        fn resize(&mut self, groups: usize) {
            self.$inner.resize(groups);
        }

        fn merge(&mut self, groups: &[u32], state: &[Flat]) -> Result<()> {
            self.$inner.merge(groups, state)
        }

        fn export(&mut self) -> Result<Vec<Flat>> {
            self.$inner.export()
        }

        fn finish(&mut self) -> Result<Flat> {
            self.$inner.finish()
        }

        fn bytes(&self) -> usize {
            self.$inner.bytes()
        }

        fn ignores_order(&self) -> bool {
            self.$inner.ignores_order()
        }

        fn keeps_values(&self) -> bool {
            self.$inner.keeps_values()
        }
    };
}
pub(super) use delegate;

impl<P: Fn(&[Vector]) -> Result<Flat> + Send + Sync> Accumulator for Prepared<P> {
    fn update(&mut self, groups: Groups, arguments: &[Vector], position: u64) -> Result<()> {
        self.inner.update(groups, &[(self.prepare)(arguments)?.into()], position)
    }

    delegate!(inner);
}
