//! The decoder against the `parquet` crate's Arrow reader, on random files and selections.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use fastrand::Rng;
use firesteel_plan::{DataFile, FileFormat, FileSource, Options};
use firesteel_types::{DataType, Field, Result, Settings, Value};
use firesteel_vector::arrow::{Layout, arrow_schema, from_array, to_record_batch};
use firesteel_vector::{Batch, Flat, Selection};
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_reader::ParquetRecordBatchReader;
use parquet::basic::Compression;
use parquet::file::properties::{WriterProperties, WriterVersion};

use crate::files::Split;

fn random_value(random: &mut Rng, data_type: &DataType, variety: i64) -> Value {
    let number = random.i64(-variety..=variety);
    match data_type {
        DataType::Boolean => Value::Boolean(number > 0),
        DataType::Short => Value::Integer(number % 1000),
        DataType::Float | DataType::Double => Value::Float(number as f64 / 4.0),
        DataType::Decimal(decimal) => {
            Value::Decimal(i128::from(number) * 10_i128.pow(u32::from(decimal.precision) - 7))
        }
        DataType::String => {
            Value::string(&number.to_string().repeat(number.rem_euclid(6) as usize))
        }
        DataType::Array { element, .. } => Value::List(
            (0..number.rem_euclid(3)).map(|_| random_value(random, element, variety)).collect(),
        ),
        _ => Value::Integer(number),
    }
}

fn write_random_file(random: &mut Rng, path: &Path, rows: usize) {
    use DataType as T;
    let plain =
        [T::Boolean, T::Short, T::Integer, T::Long, T::Float, T::Double, T::String, T::Date];
    let decimals = [T::decimal(8, 2), T::decimal(15, 2), T::decimal(20, 0), T::decimal(38, 4)];
    let types = plain.into_iter().chain(decimals).chain([T::Timestamp, T::array(T::Long, true)]);
    let (mut fields, mut columns) = (Vec::new(), Vec::new());
    for (position, data_type) in types.enumerate() {
        let variety = [0, 3, 300, 900_000][random.usize(..4)];
        let null_share = [0.0, 0.0, 0.0002, 0.3, 1.0][random.usize(..5)];
        let value = |_| match random.f64() < null_share {
            true => Value::Null,
            false => random_value(random, &data_type, variety),
        };
        let values: Vec<Value> = (0..rows).map(value).collect();
        columns.push(Flat::from_values(&data_type, &values).unwrap().into());
        fields.push(Field::new(
            format!("c{position}"),
            data_type,
            null_share > 0.0 || random.bool(),
        ));
    }
    let properties = WriterProperties::builder()
        .set_writer_version(
            [WriterVersion::PARQUET_1_0, WriterVersion::PARQUET_2_0][random.usize(..2)],
        )
        .set_compression([Compression::SNAPPY, Compression::UNCOMPRESSED][random.usize(..2)])
        .set_dictionary_enabled(random.u8(..4) > 0)
        .set_dictionary_page_size_limit(random.usize(100..40_000))
        .set_data_page_row_count_limit(random.usize(50..12_000))
        .set_write_batch_size(random.usize(30..1000))
        .set_max_row_group_row_count(Some(random.usize(9000..30_000)))
        .build();
    let schema = Arc::new(arrow_schema(&fields, Layout::Offsets));
    let batch = to_record_batch(&Batch::new(columns, rows), &schema).unwrap();
    let mut writer =
        ArrowWriter::try_new(File::create(path).unwrap(), schema, Some(properties)).unwrap();
    writer.write(&batch).unwrap();
    writer.close().unwrap();
}

/// Reads random rows of random windows, and hands over each value with its column, row and type.
fn sample(
    random: &mut Rng,
    path: &Path,
    mut visit: impl FnMut(usize, usize, &DataType, Value),
) -> Result<()> {
    let (bytes, settings) = (path.metadata().unwrap().len(), Settings::default());
    let files =
        vec![DataFile { path: path.into(), bytes, modified: None, partition_values: Vec::new() }];
    let (format, options) = (FileFormat::Parquet, Options::new());
    let schema = super::infer_schema(&files, &options, &settings)?;
    let (partition_columns, folder_columns) = (0, Vec::new());
    let source = FileSource {
        provenance: Default::default(),
        defaults: Vec::new(),
        format,
        options,
        schema: schema.clone(),
        partition_columns,
        folder_columns,
        files,
    };
    let columns: Vec<usize> = (0..schema.len()).collect();
    let mut start = 0;
    for morsel in super::morsels(
        &source,
        &Split { file: 0, range: 0..bytes, partition: 0 },
        &columns,
        &settings,
    )? {
        let mut reader = morsel.open()?;
        while let Some(window) = reader.advance()? {
            for (column, field) in schema.iter().enumerate() {
                let share = [0.0, 0.0005, 0.03, 0.6, 1.0][random.usize(..5)];
                let rows: Selection = (0..window as u32).filter(|_| random.f64() < share).collect();
                if rows.is_empty() {
                    continue;
                }
                let vector = reader.read(column, (share < 1.0).then_some(&rows))?;
                assert_eq!(vector.len(), rows.len());
                for (position, &row) in rows.iter().enumerate() {
                    visit(
                        column,
                        start + row as usize,
                        &field.data_type,
                        vector.value(position, &field.data_type),
                    );
                }
            }
            start += window;
        }
    }
    Ok(())
}

#[test]
fn selected_rows_match_the_arrow_reader() {
    let (mut random, folder) = (Rng::with_seed(3), tempfile::tempdir().unwrap());
    for round in 0..10 {
        let (path, rows) =
            (folder.path().join(format!("{round}.parquet")), random.usize(1..25_000));
        write_random_file(&mut random, &path, rows);
        let mut batches =
            ParquetRecordBatchReader::try_new(File::open(&path).unwrap(), rows).unwrap();
        let whole = batches.next().unwrap().unwrap();
        let mut expected = vec![None; whole.num_columns()];
        let check = |column: usize, row: usize, data_type: &DataType, value: Value| {
            let convert = || from_array(whole.column(column), data_type).unwrap();
            let expected = expected[column].get_or_insert_with(convert).value(row, data_type);
            assert_eq!(value, expected, "round {round}, column {column}, row {row}");
        };
        sample(&mut random, &path, check).unwrap();
    }
}

#[test]
fn damaged_files_are_named_and_never_panic() {
    let (mut random, folder) = (Rng::with_seed(4), tempfile::tempdir().unwrap());
    let (original, mut refused) = (folder.path().join("original.parquet"), 0);
    write_random_file(&mut random, &original, 300);
    for round in 0..200 {
        let mut bytes = std::fs::read(&original).unwrap();
        for _ in 0..8 {
            let at = random.usize(..bytes.len());
            bytes[at] = random.u8(..);
        }
        let path = folder.path().join(format!("damaged-{round}.parquet"));
        std::fs::write(&path, bytes).unwrap();
        if let Err(error) = sample(&mut random, &path, |_, _, _, _| {}) {
            assert!(error.message().contains(&format!("damaged-{round}.parquet")), "{error}");
            refused += 1;
        }
    }
    assert!(refused > 20);
}
