//! Random columns, written here and read back by the `parquet` crate.

use std::fs::File;
use std::sync::Arc;

use arrow_array::RecordBatchReader;
use fastrand::Rng;
use firesteel_codecs::options::OptionReader;
use firesteel_plan::{FileFormat, Options};
use firesteel_types::{DataType, Field, Fields, Settings, Value};
use firesteel_vector::arrow::{Layout, arrow_schema, to_record_batch};
use firesteel_vector::{Batch, Builder, Flat, Vector};
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_reader::{ArrowReaderOptions, ParquetRecordBatchReaderBuilder};
use parquet::file::metadata::PageIndexPolicy;

use crate::write::encoder::Encoding;

fn value(random: &mut Rng, data_type: &DataType, spread: i64, padding: usize) -> Value {
    let number = random.i64(-spread..=spread);
    match data_type {
        DataType::Boolean => Value::Boolean(number > 0),
        DataType::Float | DataType::Double if number == 7 => Value::Float(f64::NAN),
        DataType::Float | DataType::Double => Value::Float(number as f64 / 4.0),
        DataType::Decimal(_) => Value::Decimal(number.into()),
        DataType::String | DataType::Binary => {
            Value::Bytes(format!("{number}{}", "é".repeat(padding)).into_bytes().into())
        }
        DataType::Short => Value::Integer(number % 30_000),
        _ => Value::Integer(number),
    }
}

/// Vectors of every form, some of which share their entries.
fn vectors(random: &mut Rng, data_type: &DataType) -> Vec<Vector> {
    let (nulls, padding) = ([0, 0, 3, 10][random.usize(..4)], [0, 6, 100][random.usize(..3)]);
    let (mut entries, mut spread) = (None, 1);
    let mut vector = |_| {
        if entries.is_none() || random.bool() {
            spread = [spread, spread, 0, 10, 3000, 900_000_000][random.usize(..6)];
            let values = Vec::from_iter((0..4500).map(|_| match random.u32(..10) < nulls {
                true => Value::Null,
                false => value(random, data_type, spread, padding),
            }));
            entries = Some(Arc::new(Flat::from_values(data_type, &values).unwrap()));
        }
        let (flat, rows) = (Vector::Flat(entries.clone().unwrap()), random.usize(1..=4500));
        match random.u32(..6) {
            0 => Vector::Constant { value: flat.entries().slice(0, 1).into(), rows },
            1 | 2 => flat.select(&Vec::from_iter((0..2 * rows).map(|_| random.u32(..4500))).into()),
            3 => flat.slice(4500 - rows, rows),
            _ => flat,
        }
    };
    (0..6).map(&mut vector).collect()
}

#[test]
fn the_parquet_crate_reads_the_values_and_finds_the_same_bounds() {
    use DataType as T;
    let (mut random, folder) = (Rng::with_seed(1), tempfile::tempdir().unwrap());
    let numbers = [T::Short, T::Integer, T::Long, T::Float, T::Double, T::Date, T::Timestamp];
    let others = [T::decimal(9, 2), T::decimal(18, 2), T::decimal(30, 2), T::Boolean, T::Binary];
    let types = [&numbers[..], &others, &[T::String, T::String, T::String]].concat();
    for (round, data_type) in types.iter().cycle().take(60).enumerate() {
        let vectors = vectors(&mut random, data_type);
        let all = Builder::concatenate(data_type, &vectors).unwrap();
        let nullable = all.nulls().is_some() || random.bool();
        let fields: Fields = [Field::new("column", data_type.clone(), nullable)].into();
        let codec = ["snappy", "none", "zstd", "snappy"][round % 4];
        let options = Options::from([("compression".into(), codec.into())]);
        let options = OptionReader::new(&options);
        let encoding =
            Encoding::new(FileFormat::Parquet, fields.clone(), options, &Settings::default());
        let (encoding, path) = (encoding.unwrap(), folder.path().join(round.to_string()));
        let mut file = encoding.create(path.clone()).unwrap();
        for vector in vectors {
            file.write(&Batch::new(vec![vector.clone()], vector.len())).unwrap();
        }
        file.close().unwrap();

        let (rows, schema) = (all.len(), Arc::new(arrow_schema(&fields, Layout::Offsets)));
        let expected = to_record_batch(&Batch::new(vec![all.into()], rows), &schema).unwrap();
        let indexed = ArrowReaderOptions::new().with_page_index_policy(PageIndexPolicy::Required);
        let reader = ParquetRecordBatchReaderBuilder::try_new_with_options(
            File::open(path).unwrap(),
            indexed,
        );
        let reader = reader.unwrap().with_batch_size(rows);
        let ours = reader.metadata().row_group(0).column(0).statistics().cloned().unwrap();
        let mut reader = reader.build().unwrap();
        assert!(reader.next().unwrap().unwrap().columns() == expected.columns(), "round {round}");

        let mut writer = ArrowWriter::try_new(Vec::new(), reader.schema(), None).unwrap();
        writer.write(&expected).unwrap();
        let footer = writer.close().unwrap();
        let theirs = footer.row_group(0).column(0).statistics().unwrap();
        assert_eq!(ours.null_count_opt(), theirs.null_count_opt(), "round {round}");
        assert_eq!(ours.nan_count_opt().unwrap_or(0), theirs.nan_count_opt().unwrap_or(0));
        if *data_type != T::Binary {
            assert_eq!(ours.min_bytes_opt(), theirs.min_bytes_opt(), "round {round}");
            assert_eq!(ours.max_bytes_opt(), theirs.max_bytes_opt(), "round {round}");
        }
    }
}
