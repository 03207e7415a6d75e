//! Arrow streams in and out, over the PyCapsule interface.

use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch, RecordBatchOptions};
use firesteel_codecs::text::Zone;
use firesteel_plan::MemorySource;
use firesteel_types::{DataType, Error, Field, Fields, Result};
use firesteel_vector::arrow::{
    Layout, arrow_schema, arrow_type, from_array, spark_field, spark_type, to_array,
    to_record_batch,
};
use pyo3::prelude::*;
use pyo3_arrow::{PyArray, PyField, PySchema, PyTable};

use super::python_error;
use super::types::{fields_from_python, type_from_python};
use super::zones::{field_with_timestamps, shift, with_timestamps};
use crate::errors::engine;
use crate::frame::PyFrame;
use crate::session::PySession;
use crate::watch::{engine_detached, engine_job};

/// A DataFrame over the buffers of `table`, which nothing may change. Timestamps without a zone
/// are read in the session's.
#[pyfunction]
pub fn frame_from_arrow(
    session: &Bound<'_, PySession>,
    table: PyTable,
    schema: Option<&Bound<'_, PyAny>>,
) -> PyResult<PyFrame> {
    let (py, session) = (session.py(), session.get());
    let (batches, arrow) = table.into_inner();
    let infer = |field: &Arc<arrow_schema::Field>| {
        Ok(field_with_timestamps(&spark_field(field)?, &DataType::Timestamp))
    };
    let schema: Fields = match schema {
        Some(schema) => fields_from_python(schema)?,
        None => engine(|| arrow.fields().iter().map(infer).collect())?,
    };
    for (column, field) in schema.iter().enumerate() {
        let mut arrays = batches.iter().filter_map(|batch| batch.columns().get(column));
        if !field.nullable && arrays.any(|array| array.logical_null_count() > 0) {
            let name = [("field_name", format!("field {}", field.name))];
            return Err(python_error(
                py,
                "PySparkValueError",
                "FIELD_NOT_NULLABLE_WITH_NAME",
                &name,
            ));
        }
    }
    let settings = session.settings();
    let batches: Vec<_> = engine_detached(py, || {
        let zone = Zone::parse(&settings.semantics.time_zone)?;
        batches.iter().map(|batch| conform_batch(batch, &schema, &zone)).collect()
    })?;
    let rows: usize = batches.iter().map(RecordBatch::num_rows).sum();
    let partitions = rows.clamp(1, settings.parallelism.max(1));
    session.frame_of(MemorySource { schema, batches, partitions, local: true })
}

fn conform_batch(batch: &RecordBatch, fields: &[Field], zone: &Zone) -> Result<RecordBatch> {
    let pairs = batch.columns().iter().zip(fields);
    let arrays = pairs.map(|(array, field)| conform(array, &field.data_type, zone));
    let arrays = arrays.collect::<Result<Vec<_>>>()?;
    let describe = |(array, field): (&ArrayRef, &Field)| {
        arrow_schema::Field::new(&*field.name, array.data_type().clone(), true)
    };
    let schema =
        arrow_schema::Schema::new(arrays.iter().zip(fields).map(describe).collect::<Vec<_>>());
    let options = RecordBatchOptions::new().with_row_count(Some(batch.num_rows()));
    RecordBatch::try_new_with_options(schema.into(), arrays, &options).map_err(Error::internal)
}

/// The array itself if scans can read it as `wanted`. Otherwise it is converted now, once.
fn conform(array: &ArrayRef, wanted: &DataType, zone: &Zone) -> Result<ArrayRef> {
    let natural = spark_type(array.data_type())?;
    let is_utc = matches!(zone, Zone::Fixed(0));
    if natural == *wanted || is_utc && with_timestamps(&natural, &DataType::Timestamp) == *wanted {
        return Ok(array.clone());
    }
    let values = from_array(array, wanted)?.flatten();
    // Spark keeps the number of an instant that is read as a wall clock.
    let as_instants = *wanted != with_timestamps(wanted, &DataType::TimestampNtz);
    let zone = if as_instants { zone } else { &Zone::UTC };
    to_array(&shift(&values, &natural, wanted, zone).into(), &arrow_type(wanted, Layout::Views))
}

/// The Arrow types for a `StructType`, with every timestamp `zoned` or not.
#[pyfunction]
pub fn arrow_schema_of(schema: &Bound<'_, PyAny>, zoned: bool) -> PyResult<PySchema> {
    let kind = if zoned { DataType::Timestamp } else { DataType::TimestampNtz };
    let fields = fields_from_python(schema)?;
    let fields: Vec<_> =
        fields.iter().map(|f| field_with_timestamps(&f.as_nullable(), &kind)).collect();
    Ok(PySchema::new(Arc::new(arrow_schema(&fields, Layout::LargeOffsets))))
}

/// A field of the Arrow type that PySpark has for a `DataType`.
#[pyfunction]
pub fn arrow_field_of(data_type: &Bound<'_, PyAny>) -> PyResult<PyField> {
    let data_type = arrow_type(&type_from_python(data_type)?, Layout::Offsets);
    Ok(PyField::new(Arc::new(arrow_schema::Field::new("", data_type, true))))
}

/// `array` as `wanted` or else with no instants, where naive timestamps are the clock of `zone`.
#[pyfunction]
pub fn retimed(array: PyArray, wanted: Option<&Bound<'_, PyAny>>, zone: &str) -> PyResult<PyArray> {
    let wanted = wanted.map(type_from_python).transpose()?;
    engine(|| {
        let natural = spark_type(array.array().data_type())?;
        let wanted = wanted.unwrap_or_else(|| with_timestamps(&natural, &DataType::TimestampNtz));
        let values = from_array(array.array(), &wanted)?.flatten();
        let shifted = shift(&values, &natural, &wanted, &Zone::parse(zone)?).into();
        to_array(&shifted, &arrow_type(&wanted, Layout::Offsets)).map(PyArray::from_array_ref)
    })
}

/// Runs the query. Strings are the engine's own `views`, or else have offsets as in PySpark.
#[pyfunction]
pub fn arrow_table(frame: &Bound<'_, PyFrame>, views: bool) -> PyResult<PyTable> {
    let (py, frame) = (frame.py(), &frame.get().0);
    let layout = if views { Layout::Views } else { Layout::Offsets };
    let schema = Arc::new(arrow_schema(&frame.schema(), layout));
    let convert = |batch| {
        // Views would keep whole pages alive for the few values that a filter left.
        let batch = if views { firesteel_exec::compact(batch) } else { batch };
        let converted = to_record_batch(&batch, &schema)?;
        let bytes = converted.columns().iter().map(bytes_of).sum();
        Ok((converted, bytes))
    };
    let batches = engine_job(py, frame.session().id, || frame.collect_as(&convert))?;
    PyTable::try_new(batches, schema)
}

/// The memory of an array's own rows, whatever it was sliced from.
pub(super) fn bytes_of(array: &ArrayRef) -> usize {
    array.to_data().get_slice_memory_size().unwrap_or_else(|_| array.get_buffer_memory_size())
}
