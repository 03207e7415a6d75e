//! Variants and spatial values in a Parquet file: a group of two binaries, and bare WKB.

use std::sync::Arc;

use arrow_schema::Schema;
use firesteel_types::{DataType, Field, Result, recurse};
use firesteel_vector::{Batch, Flat, Values, Vector};
use parquet::arrow::ArrowSchemaConverter;
use parquet::basic::{LogicalType, Type as Physical};
use parquet::errors::ParquetError;
use parquet::schema::types::{SchemaDescriptor, Type, TypePtr};

fn has_spatial(data_type: &DataType) -> bool {
    data_type.contains(&|part| matches!(part, DataType::Spatial(_)))
}

/// `field` with a binary in the place of each spatial value, whose SRID the annotation gives.
pub(super) fn field_without_srids(field: &Field) -> Field {
    Field { data_type: type_without_srids(&field.data_type), ..field.clone() }
}

fn type_without_srids(data_type: &DataType) -> DataType {
    let inner = |data_type: &DataType| recurse(|| type_without_srids(data_type));
    match data_type {
        _ if !has_spatial(data_type) => data_type.clone(),
        DataType::User(user) => inner(&user.storage),
        DataType::Array { element, contains_null } => {
            DataType::array(inner(element), *contains_null)
        }
        DataType::Map { key, value, value_contains_null } => {
            DataType::map(inner(key), inner(value), *value_contains_null)
        }
        DataType::Struct(fields) => {
            DataType::Struct(recurse(|| fields.iter().map(field_without_srids).collect()))
        }
        _ => DataType::Binary,
    }
}

pub(super) fn batch_without_srids(batch: &Batch, fields: &[Field]) -> Batch {
    let column = |(column, field): (&Vector, &Field)| match has_spatial(&field.data_type) {
        true => without_srids(&column.flatten(), &field.data_type).into(),
        false => column.clone(),
    };
    Batch::new(batch.columns.iter().zip(fields).map(column).collect(), batch.rows)
}

fn without_srids(flat: &Flat, data_type: &DataType) -> Flat {
    let values = recurse(|| match (flat.values(), data_type) {
        (_, DataType::User(user)) => without_srids(flat, &user.storage).into_parts().0,
        (Values::Struct { fields, .. }, DataType::Spatial(_)) => fields[1].values().clone(),
        (Values::Struct { fields, rows }, DataType::Struct(members)) => {
            let pairs = fields.iter().zip(members.iter());
            let fields = pairs.map(|(field, member)| without_srids(field, &member.data_type));
            Values::Struct { fields: fields.collect(), rows: *rows }
        }
        (Values::List { offsets, items }, _) if let Some(item) = data_type.list_item() => {
            Values::List { offsets: offsets.clone(), items: Arc::new(without_srids(items, &item)) }
        }
        (other, _) => other.clone(),
    });
    Flat::new(values, flat.nulls().cloned())
}

/// The file's schema, with the annotations that Arrow's types have no way to ask for.
pub(super) fn annotated_schema(
    stored: &Schema,
    columns: &[Field],
) -> Result<SchemaDescriptor, ParquetError> {
    let converter = ArrowSchemaConverter::new().with_coerce_types(true).schema_root("spark_schema");
    let root = converter.convert(stored)?.root_schema_ptr();
    annotate(&root, &DataType::Struct(columns.into())).map(SchemaDescriptor::new)
}

fn annotate(node: &TypePtr, data_type: &DataType) -> Result<TypePtr, ParquetError> {
    let info = node.get_basic_info();
    let group = |children, annotation| {
        let group = Type::group_type_builder(node.name()).with_fields(children);
        let group =
            if info.has_repetition() { group.with_repetition(info.repetition()) } else { group };
        group.with_logical_type(annotation).build()
    };
    let members = match data_type {
        _ if !data_type.contains(&DataType::is_opaque) => return Ok(node.clone()),
        DataType::User(user) => return annotate(node, &user.storage),
        DataType::Variant => {
            let annotation = Some(LogicalType::variant(Some(1)));
            return group(node.get_fields().to_vec(), annotation).map(Arc::new);
        }
        DataType::Spatial(spatial) => {
            let system = Some(spatial.system().into());
            let annotation = match spatial.is_geography {
                true => LogicalType::geography(system, None),
                false => LogicalType::geometry(system),
            };
            let leaf = Type::primitive_type_builder(node.name(), Physical::BYTE_ARRAY);
            let leaf = leaf.with_repetition(info.repetition()).with_logical_type(Some(annotation));
            return leaf.build().map(Arc::new);
        }
        DataType::Struct(fields) => fields.iter().map(|field| field.data_type.clone()).collect(),
        // A list or a map is a group around one repeated group.
        DataType::Array { element, .. } => {
            vec![DataType::Struct([Field::new("", DataType::clone(element), true)].into())]
        }
        map => Vec::from_iter(map.list_item()),
    };
    let pairs = node.get_fields().iter().zip(&members);
    let children = pairs.map(|(child, member)| recurse(|| annotate(child, member)));
    group(children.collect::<Result<_, _>>()?, info.logical_type_ref().cloned()).map(Arc::new)
}
