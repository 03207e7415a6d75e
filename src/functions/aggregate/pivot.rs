//! The second step of a pivot, which puts each of a group's results in the place of its value.

use std::sync::Arc;

use firesteel_types::{DataType, Error, Result};
use firesteel_vector::{Builder, Flat, OffsetBuffer, Values, Vector};

use super::BoundAggregate;
use super::collection::{Arrangement, collect, list};
use crate::{CallSite, Function, Signature};

pub(super) const FUNCTIONS: &[Function] = &[Function {
    names: &["pivot_cells"],
    doc: "For pairs of a value and a result, the result of each of a constant array of values.",
    example: ("pivot_cells(struct('b', 7), array('a', 'b'))", "[null, 7]"),
    ..Function::aggregate(bind)
}];

fn misused() -> Error {
    Error::not_implemented("`pivot_cells` of anything but pairs and a constant array of values")
}

fn bind(site: &CallSite) -> Result<BoundAggregate> {
    site.arity(2..=2)?;
    let (DataType::Struct(pair), Some(wanted)) = (site.data_type(0), &site.arguments[1].constant)
    else {
        return Err(misused());
    };
    let ([value, result], DataType::Array { element, .. }) = (&pair[..], site.data_type(1)) else {
        return Err(misused());
    };
    if value.data_type.as_nullable() != element.as_nullable() {
        return Err(misused());
    }
    let wanted = Vector::constant(wanted, site.data_type(1), 1)?.flatten();
    let Values::List { items: wanted, .. } = wanted.values().clone() else { return Err(misused()) };
    let types = [value.data_type.clone(), result.data_type.clone()];
    let returns = DataType::array(result.data_type.clone(), true);
    let signature = Signature { parameters: site.data_types(), returns, nullable: false };
    let summary = move |offsets, pairs: Flat| place(&offsets, &pairs, &wanted, &types);
    Ok(collect(signature, Arrangement::Any, Arc::new(summary)))
}

fn place(
    offsets: &OffsetBuffer<i32>,
    pairs: &Flat,
    wanted: &Flat,
    [value_type, result_type]: &[DataType; 2],
) -> Result<Flat> {
    let Values::Struct { fields, .. } = pairs.values() else { return Err(misused()) };
    let (width, groups) = (wanted.len(), offsets.len() - 1);
    if width.saturating_mul(groups) > i32::MAX as usize {
        return Err(Error::not_implemented("A pivot of over 2,147,483,647 cells"));
    }
    // The wanted values, then those of the pairs.
    let mut values = Builder::new(value_type);
    values.append_flat(wanted)?;
    values.append_flat(&fields[0])?;
    let values = values.finish();
    let cells = values.cells();
    let compare = |left, right| match (values.is_null(left), values.is_null(right)) {
        (false, false) => cells.compare(left, &cells, right),
        (left, right) => left.cmp(&right),
    };
    let mut sorted = Vec::from_iter(0..width);
    sorted.sort_by(|left, right| compare(*left, *right));

    let mut results = Builder::new(result_type);
    results.append_flat(&fields[1])?;
    results.push_null();
    let mut rows = vec![pairs.len() as u32; width * groups];
    for (group, span) in offsets.windows(2).enumerate() {
        for pair in span[0] as usize..span[1] as usize {
            let first = sorted.partition_point(|own| compare(*own, width + pair).is_lt());
            let places =
                sorted[first..].iter().take_while(|own| compare(**own, width + pair).is_eq());
            places.for_each(|place| rows[group * width + place] = pair as u32);
        }
    }
    Ok(list(OffsetBuffer::from_lengths(vec![width; groups]), results.finish().take(&rows)))
}
