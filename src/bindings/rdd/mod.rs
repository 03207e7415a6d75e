//! RDDs for Python: the lineage graph and its jobs, and the loops that tasks run over records.

mod codec;
mod combining;
mod grouping;
mod hashing;
mod jobs;
mod keys;
mod lineage;
mod partitioning;
mod portions;
mod records;
mod sampling;
mod sorting;

use pyo3::prelude::*;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<jobs::PyBlockStore>()?;
    module.add_class::<lineage::PyLineage>()?;
    module.add_class::<portions::Portions>()?;
    module.add_class::<portions::Disk>()?;
    module.add_function(wrap_pyfunction!(codec::encode_records, module)?)?;
    module.add_function(wrap_pyfunction!(codec::decode_records, module)?)?;
    module.add_function(wrap_pyfunction!(combining::combine_by_key, module)?)?;
    module.add_function(wrap_pyfunction!(grouping::group_by_key, module)?)?;
    module.add_function(wrap_pyfunction!(grouping::join_by_key, module)?)?;
    module.add_function(wrap_pyfunction!(hashing::portable_hash, module)?)?;
    module.add_function(wrap_pyfunction!(partitioning::partition_by_key, module)?)?;
    module.add_function(wrap_pyfunction!(partitioning::partition_in_turn, module)?)?;
    module.add_function(wrap_pyfunction!(records::count_records, module)?)?;
    module.add_function(wrap_pyfunction!(records::append_records, module)?)?;
    module.add_function(wrap_pyfunction!(sampling::sample_records, module)?)?;
    module.add_function(wrap_pyfunction!(sorting::sort_by_key, module)?)
}
