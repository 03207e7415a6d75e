//! An aggregate of the elements of arrays.

use firesteel_types::{DataType, Result};
use firesteel_vector::{Flat, Vector};

use super::{Accumulator, BoundAggregate, Groups};
use crate::Signature;
use crate::adapters::List;

struct Unnested(Box<dyn Accumulator>);

impl BoundAggregate {
    /// The same aggregate, which must not depend on positions, of all elements of `arrays`.
    pub(super) fn unnested(self, arrays: DataType) -> Self {
        let signature = Signature { parameters: vec![arrays], ..self.signature };
        Self::new(signature, move || Unnested((self.accumulator)()))
    }
}

impl Accumulator for Unnested {
    fn update(&mut self, groups: Groups, arguments: &[Vector], position: u64) -> Result<()> {
        let (arrays, mut owners, mut elements) = (arguments[0].flatten(), Vec::new(), Vec::new());
        let (offsets, items) = List::parts(&arrays)?;
        groups.visit(arrays.nulls(), |group, row| {
            elements.extend(offsets[row] as u32..offsets[row + 1] as u32);
            owners.resize(elements.len(), group as u32);
        });
        self.0.update(Groups::Each(&owners), &[items.take(&elements).into()], position)
    }

    super::prepared::delegate!(0);
}
