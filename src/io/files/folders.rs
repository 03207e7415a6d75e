//! Columns that are stored as `key=value` folders: how they are named, found and typed.

use std::path::{Path, PathBuf};

use firesteel_codecs::number_types::{whole_decimal, wider_number};
use firesteel_codecs::options::OptionReader;
use firesteel_codecs::spelling::hexadecimal;
use firesteel_codecs::text::{self, DecimalText};
use firesteel_functions::{CastMode, Rows, cast};
use firesteel_plan::DataFile;
use firesteel_types::{DataType, Field, Result, Settings, Value};
use firesteel_vector::Flat;

use super::listing::{Listed, Listing};
use crate::conditions::{
    CONFLICTING_DIRECTORY_STRUCTURES, CONFLICTING_PARTITION_COLUMN_NAMES,
    EMPTY_PARTITION_COLUMN_VALUE, INVALID_PARTITION_VALUE, check_distinct_names, url,
};

/// What a folder's name has for a null, and for an empty string.
pub(crate) const NULL_NAME: &str = "__HIVE_DEFAULT_PARTITION__";

pub(crate) fn folder_name(column: &str, value: &[u8]) -> String {
    let mut name = Vec::new();
    escape(column.as_bytes(), &mut name);
    // Readers would skip a folder whose name began with a dot.
    if name.starts_with(b".") {
        name.splice(..1, *b"%2E");
    }
    name.push(b'=');
    escape(if value.is_empty() { NULL_NAME.as_bytes() } else { value }, &mut name);
    String::from_utf8_lossy(&name).into_owned()
}

/// The folder of the rows that have this value, cast to a string, in this column.
pub fn partition_folder(column: &str, value: Option<&str>) -> String {
    folder_name(column, value.filter(|value| !value.is_empty()).unwrap_or(NULL_NAME).as_bytes())
}

/// The column and the value that a folder's name gives, if it is a partition's.
pub fn partition_key(folder: &str) -> Option<(String, Option<String>)> {
    let plain = |text: &str| String::from_utf8_lossy(&unescape(text.as_bytes())).into_owned();
    let (column, value) = folder.split_once('=').filter(|(_, value)| !value.is_empty())?;
    Some((plain(column), (value != NULL_NAME).then(|| plain(value))))
}

fn escape(text: &[u8], out: &mut Vec<u8>) {
    for chunk in text.utf8_chunks() {
        for byte in chunk.valid().bytes() {
            match byte.is_ascii_control() || b"\"#%'*/:=?\\{[]^".contains(&byte) {
                true => out.extend(b"%".iter().chain(&hexadecimal(byte))),
                false => out.push(byte),
            }
        }
        out.extend(chunk.invalid().iter().flat_map(|&byte| {
            let [high, low] = hexadecimal(byte);
            [b'%', high, low]
        }));
    }
}

fn unescape(mut text: &[u8]) -> Vec<u8> {
    let digit = |byte: u8| char::from(byte).to_digit(16);
    let mut plain = Vec::with_capacity(text.len());
    while let Some(&first) = text.first() {
        let code = match *text {
            [b'%', high, low, ..] => digit(high).zip(digit(low)),
            _ => None,
        };
        plain.push(code.map_or(first, |(high, low)| (high * 16 + low) as u8));
        text = &text[if code.is_some() { 3 } else { 1 }..];
    }
    plain
}

/// The `key=value` folders above a file, outermost first, and the folder that holds them.
struct Keys<'a> {
    table: &'a Path,
    names: Vec<String>,
    values: Vec<Option<Vec<u8>>>,
}

fn keys_of<'a>(file: &'a Path, bases: &[PathBuf]) -> Keys<'a> {
    let mut keys = Keys { table: file, names: Vec::new(), values: Vec::new() };
    for folder in file.ancestors().skip(1) {
        keys.table = folder;
        if bases.binary_search_by(|base| base.as_path().cmp(folder)).is_ok() {
            break;
        }
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        match name.split_once('=').filter(|(key, _)| !key.is_empty()) {
            Some((key, value)) => {
                keys.names.insert(0, String::from_utf8_lossy(&unescape(key.as_bytes())).into());
                keys.values.insert(0, (value != NULL_NAME).then(|| unescape(value.as_bytes())));
            }
            None if keys.names.is_empty() => {}
            None => break,
        }
    }
    keys
}

/// The files that a read takes, with their values of the columns that folders give. A column that
/// is among `given` has the type that it has there.
pub(super) fn discover(
    mut listing: Listing,
    given: &[Field],
    options: OptionReader,
    settings: &Settings,
) -> Result<(Vec<DataFile>, Vec<Field>)> {
    let data_file = |file: &Listed| DataFile {
        path: file.path.as_path().into(),
        bytes: file.bytes,
        modified: file.time,
        partition_values: Vec::new(),
    };
    listing.bases.sort_unstable();
    let Listing { files, bases, recursive } = &listing;
    let keyed = files.iter().filter(|_| !recursive).map(|file| (file, keys_of(&file.path, bases)));
    let mut keyed: Vec<_> = keyed.filter(|(_, keys)| !keys.names.is_empty()).collect();
    if options.flag("ignoreInvalidPartitionPaths")? == Some(true) {
        keyed.retain(|(_, keys)| bases.binary_search_by(|it| it.as_path().cmp(keys.table)).is_ok());
    }
    let Some((_, first)) = keyed.first() else {
        let taken = files.iter().filter(|file| *recursive || !file.nested);
        return Ok((taken.map(data_file).collect(), Vec::new()));
    };
    keyed.iter().try_for_each(|(file, keys)| check_alike(first, keys, &file.path, settings))?;
    let mut files: Vec<_> = keyed.iter().map(|(file, _)| data_file(file)).collect();
    let mut columns = Vec::new();
    let infers = options.flag("partitionColumnTypeInference")?.unwrap_or(true);
    for (position, name) in first.names.iter().enumerate() {
        let texts: Vec<_> =
            keyed.iter().map(|(_, keys)| keys.values[position].as_deref()).collect();
        if texts.contains(&Some(&[])) {
            let message = format!("The folder `{name}=` has no value for its partition column.");
            return Err(EMPTY_PARTITION_COLUMN_VALUE
                .error(message)
                .with("columnSpec", format!("{name}=")));
        }
        let declared = given.iter().find(|field| settings.same_name(&field.name, name));
        let inferred = || if infers { infer(&texts) } else { DataType::String };
        let column = declared.cloned().unwrap_or_else(|| Field::new(&**name, inferred(), true));
        for (file, value) in files.iter_mut().zip(convert(&texts, &column, settings)?) {
            file.partition_values.push(value);
        }
        columns.push(column);
    }
    check_distinct_names(&columns, settings)?;
    Ok((files, columns))
}

fn check_alike(first: &Keys, other: &Keys, file: &Path, settings: &Settings) -> Result<()> {
    if first.table != other.table {
        let tables = format!("{}, {}", url(first.table), url(other.table));
        return Err(CONFLICTING_DIRECTORY_STRUCTURES
            .error(format!(
                "Partition folders were found under different folders: {tables}. If these are \
                 parts of one table, set the option `basePath`. Otherwise read each by itself."
            ))
            .with("discoveredBasePaths", tables));
    }
    let mut pairs = first.names.iter().zip(&other.names);
    if first.names.len() == other.names.len() && pairs.all(|(a, b)| settings.same_name(a, b)) {
        return Ok(());
    }
    let lists = format!("({}) and ({})", first.names.join(", "), other.names.join(", "));
    Err(CONFLICTING_PARTITION_COLUMN_NAMES
        .error(format!("Folders name different partition columns, {lists}, as at {}.", url(file)))
        .with("distinctPartColLists", lists)
        .with("suspiciousPaths", url(file)))
}

/// The narrowest type that loses no value's digits.
fn infer(texts: &[Option<&[u8]>]) -> DataType {
    use DataType::{Date, Decimal, Double, Long, Null, Timestamp};
    let wider = |known: DataType, seen: DataType| match (&known, &seen) {
        (Null, _) => seen,
        _ if known == seen => known,
        (Date, Timestamp) | (Timestamp, Date) => Timestamp,
        (Double, Long | Decimal(_)) | (Long | Decimal(_), Double) => DataType::String,
        _ => wider_number(&known, &seen).unwrap_or(DataType::String),
    };
    texts.iter().flatten().map(|text| type_of(text)).fold(Null, wider)
}

fn type_of(value: &[u8]) -> DataType {
    if let Some(number) = text::parse_integer(value) {
        return if i32::try_from(number).is_ok() { DataType::Integer } else { DataType::Long };
    }
    if DecimalText::parse(value).is_some() {
        return whole_decimal(value).unwrap_or(DataType::Double);
    }
    let shape: Vec<u8> = value.iter().map(|&c| if c.is_ascii_digit() { b'0' } else { c }).collect();
    match &*shape {
        b"NaN" | b"Infinity" | b"-Infinity" => DataType::Double,
        b"0000-00-00" if text::parse_date(value).is_some() => DataType::Date,
        b"0000-00-00 00:00:00" | b"0000-00-00 00:00:00.0"
            if text::parse_timestamp_ntz(value).is_some() =>
        {
            DataType::Timestamp
        }
        [b'0', b'0', b':', b'0', b'0', b':', b'0', .., b'0']
            if text::parse_time(value).is_some() =>
        {
            DataType::TIME
        }
        _ => DataType::String,
    }
}

/// The values of a partition column, from their texts.
pub fn convert(texts: &[Option<&[u8]>], column: &Field, settings: &Settings) -> Result<Vec<Value>> {
    let values = texts.iter().map(|text| text.map_or(Value::Null, |it| Value::Bytes(it.into())));
    let (values, data_type): (Vec<_>, _) = (values.collect(), &column.data_type);
    if matches!(data_type, DataType::String | DataType::Null) {
        return Ok(values);
    }
    let strings = Flat::from_values(&DataType::String, &values)?;
    let cast =
        cast::bind(&DataType::String, data_type, CastMode::Try, &settings.semantics.time_zone)?;
    let converted = (cast.kernel)(&[strings.into()], Rows { count: texts.len(), partition: 0 })?;
    let value = |(row, text): (usize, &Option<&[u8]>)| match (converted.value(row, data_type), text)
    {
        (Value::Null, Some(text)) => {
            let (text, name) = (String::from_utf8_lossy(text), format!("`{}`", column.name));
            let data_type = data_type.quoted();
            Err(INVALID_PARTITION_VALUE
                .error(format!("The value '{text}' of partition column {name} is no {data_type}."))
                .with("value", format!("'{text}'"))
                .with("dataType", data_type)
                .with("columnName", name))
        }
        (value, _) => Ok(value),
    };
    texts.iter().enumerate().map(value).collect()
}
