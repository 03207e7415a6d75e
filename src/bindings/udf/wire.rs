//! Batches between the engine and a task, as Arrow IPC streams in the types that PySpark uses.

use std::sync::Arc;

use arrow_ipc::reader::StreamReader;
use arrow_ipc::writer::StreamWriter;
use firesteel_types::{Condition, Error, ErrorClass, Field, Result};
use firesteel_vector::Batch;
use firesteel_vector::arrow::{Layout, arrow_schema, from_array, to_record_batch};

const NOT_NULL_ASSERT_VIOLATION: Condition =
    Condition::new(ErrorClass::Runtime, "NOT_NULL_ASSERT_VIOLATION", "42000");

pub fn encode(batch: &Batch, fields: &[Field]) -> Result<Vec<u8>> {
    let schema = Arc::new(arrow_schema(fields, Layout::Offsets));
    let records = to_record_batch(batch, &schema)?;
    let write = || {
        let bytes = Vec::with_capacity(batch.rows * 8 * fields.len() + 4096);
        let mut writer = StreamWriter::try_new(bytes, &schema)?;
        writer.write(&records)?;
        writer.into_inner()
    };
    write().map_err(Error::internal)
}

pub fn decode(bytes: &[u8], fields: &[Field]) -> Result<Batch> {
    let records = StreamReader::try_new(bytes, None).and_then(|mut read| read.next().transpose());
    let records = records.map_err(Error::internal)?.filter(|r| r.num_columns() == fields.len());
    let records = records.ok_or_else(|| Error::internal("A task's batch has other columns."))?;
    let column = |(array, field): (&arrow_array::ArrayRef, &Field)| {
        if !field.nullable && array.logical_null_count() > 0 {
            let message =
                format!("A Python function gave NULL for `{}`, which is NOT NULL.", field.name);
            return Err(NOT_NULL_ASSERT_VIOLATION
                .error(message)
                .with("walkedTypePath", &field.name));
        }
        from_array(array, &field.data_type)
    };
    let columns = records.columns().iter().zip(fields).map(column).collect::<Result<_>>()?;
    Ok(Batch::new(columns, records.num_rows()))
}
