//! Batches and bytes come back from disk as they went.

use firesteel_types::{DataType, Value};
use firesteel_vector::{Flat, MemoryPool, Selection, Vector};

use super::*;

fn disk() -> Disk {
    Disk::new(std::env::temp_dir().into())
}

fn random_value(random: &mut fastrand::Rng, data_type: &DataType) -> Value {
    match data_type {
        _ if random.u8(..5) == 0 => Value::Null,
        DataType::Boolean => Value::Boolean(random.bool()),
        DataType::Float | DataType::Double => Value::Float(random.i8(..).into()),
        DataType::String => Value::Bytes(vec![random.u8(..); random.usize(..40)].into()),
        DataType::Array { .. } | DataType::Map { .. } => {
            let item = data_type.list_item().unwrap();
            Value::List((0..random.u8(..4)).map(|_| random_value(random, &item)).collect())
        }
        DataType::Struct(fields) => {
            Value::Struct(fields.iter().map(|it| random_value(random, &it.data_type)).collect())
        }
        _ => Value::Integer(random.i8(..).into()),
    }
}

#[test]
fn batches_of_any_form_come_back() {
    use DataType::*;
    let (mut random, disk) = (fastrand::Rng::with_seed(7), disk());
    let mut types = vec![Boolean, Byte, Short, Integer, Long, Float, Double, String];
    types.push(DataType::array(DataType::array(String, true), true));
    types.push(DataType::map(String, Double, true));
    for _ in 0..100 {
        let (entries, rows) = (random.usize(1..100), random.usize(..400));
        let column = |data_type| {
            let values: Vec<_> =
                (0..entries + rows).map(|_| random_value(&mut random, data_type)).collect();
            let all = Vector::from(Flat::from_values(data_type, &values).unwrap());
            let picked: Selection = (0..rows).map(|_| random.u32(..entries as u32)).collect();
            match random.u8(..4) {
                0 => all.slice(entries, rows),
                1 => all.select(&picked),
                2 => all.slice(1, entries.min(entries + rows - 1)).select(&picked),
                _ => Vector::constant(&values[0], data_type, rows).unwrap(),
            }
        };
        let batch = Batch::new(types.iter().map(column).collect(), rows);
        let back = disk.spill(&batch).unwrap().read().unwrap();
        assert_eq!(back.rows, rows);
        for ((old, new), data_type) in batch.columns.iter().zip(&back.columns).zip(&types) {
            (0..rows)
                .for_each(|row| assert_eq!(old.value(row, data_type), new.value(row, data_type)));
        }
    }
}

#[test]
fn a_selection_is_written_without_what_it_left_out() {
    let text = Flat::new(
        (0..10_000).map(|row| format!("{row:100}")).collect::<firesteel_vector::Strings>(),
        None,
    );
    let batch = Batch::new(vec![text.into()], 10_000).select(&vec![5, 70].into());
    assert!(disk().spill(&batch).unwrap().bytes() < 400);
}

#[test]
fn extents_keep_their_bytes_while_others_come_and_go() {
    let (mut random, disk) = (fastrand::Rng::with_seed(8), disk());
    let mut kept: Vec<(Extent, Vec<u8>)> = Vec::new();
    for _ in 0..3000 {
        if random.bool() && !kept.is_empty() {
            let (extent, bytes) = kept.swap_remove(random.usize(..kept.len()));
            assert_eq!(*extent.share(0..bytes.len()).unwrap(), bytes[..]);
        } else {
            let bytes = vec![random.u8(..); random.usize(..50)];
            kept.push((disk.write(&[&bytes]).unwrap(), bytes));
        }
    }
}

#[test]
fn each_operator_leaves_room_for_the_next() {
    let pool = MemoryPool::shared_by(1000, 2, usize::MAX);
    let fill = || {
        let mut threads = [pool.reservation("one"), pool.reservation("another")];
        while threads[0].try_grow(1) | threads[1].try_grow(1) {}
        threads
    };
    let first = fill();
    assert_eq!(first[0].bytes() + first[1].bytes(), 500);
    let others: Vec<_> = (0..10).map(|_| fill()).collect();
    assert_eq!(others[0][0].bytes() + others[0][1].bytes(), 250);
    assert!(pool.reservation("reading back").grow(125).is_ok());
}
