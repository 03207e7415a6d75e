//! The option `singleVariantColumn`, under which a reader makes one variant of each record.

use firesteel_types::{Condition, DataType, ErrorClass, Field, Result};

use crate::options::OptionReader;

/// The column that takes whole records, if the option names one.
pub fn record_column(options: OptionReader) -> Option<Field> {
    options.text("singleVariantColumn").map(|name| Field::new(name, DataType::Variant, true))
}

/// Beside that column, a schema may have only the one for corrupt records.
pub fn check_record_column(columns: &[Field], options: OptionReader) -> Result<()> {
    let Some(wanted) = record_column(options) else { return Ok(()) };
    let mut others = columns.iter().filter(|own| *own.name != *options.corrupt_record_column());
    let is_wanted = |own: &Field| own.name == wanted.name && own.data_type == wanted.data_type;
    if others.next().is_some_and(is_wanted) && others.next().is_none() {
        return Ok(());
    }
    let (name, schema) = (&wanted.name, DataType::Struct(columns.into()).quoted());
    Err(Condition::new(ErrorClass::Analysis, "INVALID_SINGLE_VARIANT_COLUMN", "42613")
        .error(format!("`singleVariantColumn` calls for one variant `{name}`, and not {schema}."))
        .with("schema", schema))
}
