//! Arrow arrays of many layouts, through vectors and back.

use std::sync::Arc;

use arrow_array::builder::{Int32Builder, MapBuilder, StringBuilder};
use arrow_array::cast::AsArray;
use arrow_array::types::{Int8Type, Int64Type, TimestampMicrosecondType};
use arrow_array::{
    Array, ArrayRef, BinaryArray, BooleanArray, Decimal128Array, DictionaryArray, Int64Array,
    LargeListArray, LargeStringArray, ListArray, NullArray, StringArray, StringViewArray,
    StructArray, TimestampNanosecondArray, UInt64Array,
};
use arrow_schema::DataType as Arrow;

use super::*;
use crate::{Flat, Selection, Strings};

const ROWS: usize = 40;

fn samples(random: &mut fastrand::Rng) -> Vec<ArrayRef> {
    let numbers: Vec<Option<i64>> =
        (0..ROWS).map(|_| (random.u8(..4) > 0).then(|| random.i64(0..30))).collect();
    let texts: Vec<_> = numbers.iter().map(|n| n.map(|n| "é".repeat(n as usize))).collect();
    let texts = || texts.iter().map(Option::as_deref);
    let lists =
        || numbers.iter().map(|n| n.map(|n| (0..n % 4).map(move |i| (i != 1).then_some(i + n))));
    let decimals: Decimal128Array = numbers.iter().map(|n| n.map(i128::from)).collect();
    let mut maps = MapBuilder::new(None, StringBuilder::new(), Int32Builder::new());
    for number in &numbers {
        for key in 0..number.unwrap_or(0) % 3 {
            maps.keys().append_value(key.to_string());
            maps.values().append_option((key > 0).then_some(7));
        }
        maps.append(number.is_some()).unwrap();
    }
    let mut arrays: Vec<ArrayRef> = vec![
        Arc::new(NullArray::new(ROWS)),
        Arc::new(numbers.iter().map(|n| n.map(|n| n % 2 == 0)).collect::<BooleanArray>()),
        Arc::new(Int64Array::from(numbers.clone())),
        Arc::new(numbers.iter().map(|n| n.map(|n| u64::MAX - n as u64)).collect::<UInt64Array>()),
        Arc::new(decimals.clone().with_precision_and_scale(9, 2).unwrap()),
        Arc::new(decimals.with_precision_and_scale(30, 2).unwrap()),
        Arc::new(texts().collect::<StringArray>()),
        Arc::new(texts().collect::<LargeStringArray>()),
        Arc::new(texts().collect::<StringViewArray>()),
        Arc::new(texts().collect::<BinaryArray>()),
        Arc::new(texts().collect::<DictionaryArray<Int8Type>>()),
        Arc::new(texts().map(Option::unwrap_or_default).collect::<DictionaryArray<Int8Type>>()),
        Arc::new(ListArray::from_iter_primitive::<Int64Type, _, _>(lists())),
        Arc::new(LargeListArray::from_iter_primitive::<Int64Type, _, _>(lists())),
        Arc::new(maps.finish()),
    ];
    let members = vec![("text", arrays[6].clone()), ("list", arrays[12].clone())];
    arrays.push(Arc::new(StructArray::try_from(members).unwrap()));
    arrays
}

#[test]
fn any_slice_and_selection_comes_back_as_arrow_would_cast_it() {
    let mut random = fastrand::Rng::with_seed(11);
    for _ in 0..10 {
        for array in samples(&mut random) {
            let start = random.usize(..ROWS / 2);
            let array = array.slice(start, random.usize(..=ROWS - start));
            let data_type = spark_type(array.data_type()).unwrap();
            let vector = from_array(&array, &data_type).unwrap();
            let half = array.len() / 2;
            let second_half =
                Selection::from((half as u32..array.len() as u32).collect::<Vec<_>>());
            for layout in [Layout::Offsets, Layout::LargeOffsets, Layout::Views] {
                let target = arrow_type(&data_type, layout);
                let expected = arrow_cast::cast(&array, &target).unwrap();
                assert_eq!(&to_array(&vector, &target).unwrap(), &expected);
                let tail = expected.slice(half, second_half.len());
                assert_eq!(&to_array(&vector.select(&second_half), &target).unwrap(), &tail);
                assert_eq!(&to_array(&vector.slice(half, tail.len()), &target).unwrap(), &tail);
            }
        }
    }
}

#[test]
fn string_bytes_are_shared_whatever_the_width_of_the_offsets() {
    let source = LargeStringArray::from(vec!["one", "a string too long for its view"]);
    let address = source.values().as_ptr();
    let array: ArrayRef = Arc::new(source);
    let vector = from_array(&array, &firesteel_types::DataType::String).unwrap();
    let narrow = to_array(&vector, &Arrow::Utf8).unwrap();
    assert_eq!(narrow.as_string::<i32>().values().as_ptr(), address);
}

#[test]
fn nanoseconds_round_down_before_the_epoch_too() {
    let array: ArrayRef = Arc::new(TimestampNanosecondArray::from(vec![-1, 1999]));
    let data_type = spark_type(array.data_type()).unwrap();
    let vector = from_array(&array, &data_type).unwrap();
    let micros = to_array(&vector, &arrow_type(&data_type, Layout::Views)).unwrap();
    assert_eq!(micros.as_primitive::<TimestampMicrosecondType>().values(), &[-1, 1]);
}

#[test]
fn bytes_that_are_not_utf8_are_replaced() {
    let strings: Strings = [b"a\xff"].into_iter().collect();
    let array = to_array(&Flat::new(strings, None).into(), &Arrow::Utf8).unwrap();
    assert_eq!(array.as_string::<i32>().value(0), "a\u{fffd}");
}
