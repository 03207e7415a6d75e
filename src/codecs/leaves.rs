//! Vectors to Arrow arrays and back, for a format that stores some plain values in its own way.
//!
//! These walk through structs, arrays and maps, and hand everything else to the format.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, ListArray, MapArray, StructArray, new_null_array};
use arrow_buffer::OffsetBuffer;
use arrow_schema::{ArrowError, DataType as Arrow, Field as ArrowField};
use firesteel_types::{Condition, DataType, Error, ErrorClass, Field, Result, recurse};
use firesteel_vector::arrow::{Layout, arrow_type, from_array, to_array};
use firesteel_vector::{Flat, Values};

pub type ImportLeaf<'a> = &'a dyn Fn(&ArrayRef, &DataType) -> Result<Flat>;
pub type ExportLeaf<'a> = &'a dyn Fn(&Flat, &DataType, &ArrowField) -> Result<ArrayRef>;

pub fn incompatible(reason: impl std::fmt::Display) -> Error {
    Condition::new(ErrorClass::Spark, "INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST", "KD000")
        .error(format!("The values do not fit the schema that they are written with: {reason}"))
}

pub fn import(array: &ArrayRef, of: &DataType, leaf: ImportLeaf) -> Result<Flat> {
    let inner = |array: &ArrayRef, of: &DataType| recurse(|| import(array, of, leaf));
    // A slice of a list keeps all the items of the whole.
    let list = |offsets: &OffsetBuffer<i32>, items: &ArrayRef, of: &DataType| -> Result<Values> {
        let used =
            items.slice(offsets.first() as usize, (offsets.last() - offsets.first()) as usize);
        Ok(Values::List {
            offsets: offsets.clone().subtract(offsets.first()),
            items: inner(&used, of)?.into(),
        })
    };
    let values = match (array.data_type(), of, of.list_item()) {
        (Arrow::Struct(_), DataType::Struct(fields), _) => {
            let pairs = array.as_struct().columns().iter().zip(&**fields);
            let fields = pairs.map(|(column, field)| inner(column, &field.data_type));
            Values::Struct { fields: fields.collect::<Result<_>>()?, rows: array.len() }
        }
        (Arrow::List(_), _, Some(item)) => {
            list(array.as_list::<i32>().offsets(), array.as_list::<i32>().values(), &item)?
        }
        (Arrow::Map(..), _, Some(entry)) => {
            list(array.as_map().offsets(), &erased(array.as_map().entries().clone()), &entry)?
        }
        _ => return leaf(array, of),
    };
    Ok(Flat::new(values, array.logical_nulls()))
}

/// A leaf that is stored as Arrow stores it.
pub fn import_plain(array: &ArrayRef, of: &DataType) -> Result<Flat> {
    Ok(Arc::unwrap_or_clone(from_array(array, of)?.flatten()))
}

/// Fields match by name. One that only the target has is null.
pub fn export(
    flat: &Flat,
    of: &DataType,
    target: &ArrowField,
    leaf: ExportLeaf,
) -> Result<ArrayRef> {
    let inner = |flat: &Flat, of: &DataType, target: &ArrowField| {
        recurse(|| export(flat, of, target, leaf))
    };
    let (of, nulls) = (of.storage(), flat.nulls().cloned());
    let array: Result<ArrayRef, ArrowError> = match (flat.values(), of, target.data_type()) {
        (Values::Struct { fields, rows }, DataType::Struct(names), Arrow::Struct(targets)) => {
            let mut unused = vec![true; names.len()];
            let column = |(position, target): (usize, &Arc<ArrowField>)| {
                let in_place = names.get(position).filter(|it| *it.name == **target.name());
                let elsewhere =
                    || names.iter().position(|it| it.name.eq_ignore_ascii_case(target.name()));
                let Some(at) = in_place.map(|_| position).or_else(elsewhere) else {
                    return Ok(new_null_array(target.data_type(), *rows));
                };
                unused[at] = false;
                // What lies under a null struct is not a value, and need not fit.
                inner(
                    &fields[at].clone().with_more_nulls(flat.nulls()),
                    &names[at].data_type,
                    target,
                )
            };
            let columns: Vec<_> = targets.iter().enumerate().map(column).collect::<Result<_>>()?;
            let targets = targets.iter().zip(&columns).map(|(field, array)| fitted(field, array));
            if let Some(at) = unused.iter().position(|&unused| unused) {
                return Err(incompatible(format!("it has no field `{}`.", names[at].name)));
            }
            StructArray::try_new_with_length(targets.collect(), columns, nulls, *rows).map(erased)
        }
        (Values::List { offsets, items }, DataType::Array { .. }, Arrow::List(item))
        | (Values::List { offsets, items }, DataType::Map { .. }, Arrow::Map(item, _)) => {
            let (first, last) = (offsets.first(), offsets.last());
            let items = items.slice(first as usize, (last - first) as usize);
            let items = inner(&items, &of.list_item().unwrap_or(DataType::Null), item)?;
            let (item, offsets) = (fitted(item, &items), offsets.clone().subtract(first));
            match items.as_struct_opt().filter(|_| matches!(of, DataType::Map { .. })) {
                Some(entries) => {
                    MapArray::try_new(item, offsets, entries.clone(), nulls, false).map(erased)
                }
                None => ListArray::try_new(item, offsets, items, nulls).map(erased),
            }
        }
        _ => return leaf(flat, of, target),
    };
    array.map_err(incompatible)
}

/// A format's null type may call itself not nullable, which Arrow's arrays refuse.
fn fitted(field: &ArrowField, array: &ArrayRef) -> Arc<ArrowField> {
    let nullable = field.is_nullable() || *array.data_type() == Arrow::Null;
    field.clone().with_data_type(array.data_type().clone()).with_nullable(nullable).into()
}

/// A leaf as Arrow stores it, cast to `target`.
pub fn export_plain(flat: &Flat, of: &DataType, target: &Arrow) -> Result<ArrayRef> {
    let array = to_array(&flat.clone().into(), &arrow_type(of, Layout::Offsets))?;
    let strict = arrow_cast::CastOptions { safe: false, ..Default::default() };
    arrow_cast::cast_with_options(&array, target, &strict).map_err(incompatible)
}

/// The type that Spark recorded for an integer that stands for something else.
fn recorded_type(field: &ArrowField) -> Option<DataType> {
    use firesteel_types::DayTimeField::{Day, Hour, Minute, Second};
    use firesteel_types::YearMonthField::{Month, Year};
    let name = field.metadata().get(RECORDED_TYPE)?.trim_matches('"');
    let months = [(Year, Year), (Year, Month), (Month, Month)];
    let units = [Day, Hour, Minute, Second];
    let micros = units.map(|first| units.map(|last| DataType::DayTimeInterval(first, last)));
    let candidates: Vec<_> = match field.data_type() {
        Arrow::Int32 => months.map(|(first, last)| DataType::YearMonthInterval(first, last)).into(),
        Arrow::Int64 | Arrow::Time64(_) => {
            let others = (0..=9).map(DataType::Time).chain([DataType::TimestampNtz]);
            micros.into_iter().flatten().chain(others).collect()
        }
        _ => return None,
    };
    candidates.into_iter().find(|candidate| candidate.to_string() == name)
}

/// The property under which ORC and Avro schemas name a Spark type.
pub const RECORDED_TYPE: &str = "spark.sql.catalyst.type";

/// The Spark field of an Arrow one, where `leaf` gives the types that are not nested.
pub fn spark_field(
    field: &ArrowField,
    leaf: &dyn Fn(&ArrowField) -> Result<DataType>,
) -> Result<Field> {
    let inner = |field: &Arc<ArrowField>| recurse(|| spark_field(field, leaf));
    let data_type = match field.data_type() {
        Arrow::Struct(fields) => DataType::Struct(fields.iter().map(inner).collect::<Result<_>>()?),
        Arrow::List(item) => {
            inner(item).map(|item| DataType::array(item.data_type, item.nullable))?
        }
        Arrow::Map(entries, _) => match inner(entries)?.data_type {
            DataType::Struct(pair) if pair.len() == 2 => DataType::map(
                pair[0].data_type.clone(),
                pair[1].data_type.clone(),
                pair[1].nullable,
            ),
            _ => return Err(Error::internal("The entries of a map are not pairs.")),
        },
        _ => recorded_type(field).map_or_else(|| leaf(field), Ok)?,
    };
    let nullable = field.is_nullable() || data_type == DataType::Null;
    Ok(Field::new(field.name().as_str(), data_type, nullable))
}

pub(crate) fn erased(array: impl Array + 'static) -> ArrayRef {
    Arc::new(array)
}
