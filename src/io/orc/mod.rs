//! Reading ORC files, a stripe for each thread at a time.

pub(crate) mod library;
pub(crate) mod values;

use std::path::Path;
use std::sync::Arc;

use firesteel_codecs::options::OptionReader;
use firesteel_codecs::text::Zone;
use firesteel_plan::{DataFile, FileFormat, FileSource, Options};
use firesteel_types::{Condition, DataType, ErrorClass, Field, Fields, Result, Settings};
use firesteel_vector::{BATCH_ROWS, Batch, Vector};
use library::{OrcFooter, library};

use crate::batches::{self, Projection};
use crate::conditions::{unable_to_infer_schema, unreadable};
use crate::files::{Split, stored_columns};
use crate::parquet::evolution::merge_fields;
use crate::{Morsel, MorselReader};

const UNREADABLE_FOOTER: Condition =
    Condition::new(ErrorClass::Spark, "FAILED_READ_FILE.CANNOT_READ_FILE_FOOTER", "KD001");

fn footer(path: &Path) -> Result<(OrcFooter, Vec<Field>)> {
    firesteel_types::check_cancelled()?;
    let footer = library()?.footer(path).map_err(|cause| {
        let error = unreadable(path, format!("It is not an ORC file, or is cut short. {cause}"));
        if path.exists() {
            UNREADABLE_FOOTER.error(error.message()).with("path", path.display())
        } else {
            error
        }
    })?;
    let fields: Result<_> =
        footer.schema.fields().iter().map(|it| values::spark_field(it)).collect();
    Ok((footer, fields.map_err(|cause| unreadable(path, cause))?))
}

/// The columns of the first file that has any or, with `mergeSchema`, those of all files.
pub(crate) fn infer_schema(
    files: &[DataFile],
    options: &Options,
    settings: &Settings,
) -> Result<Fields> {
    let merges = OptionReader::new(options).flag("mergeSchema")?.unwrap_or(false);
    let mut fields = Fields::default();
    for file in files.iter().filter(|file| file.bytes > 0) {
        if merges || fields.is_empty() {
            fields = merge_fields(&fields, &footer(&file.path)?.1, settings)?;
        }
    }
    if fields.is_empty() { Err(unable_to_infer_schema(FileFormat::Orc)) } else { Ok(fields) }
}

/// The conversions that ORC makes beyond those that lose nothing.
fn may_cast(from: &DataType, to: &DataType) -> bool {
    let is_dated = |it: &DataType| matches!(it, DataType::Date | DataType::Timestamp);
    let is_number = |it: &DataType| it.is_numeric() || *it == DataType::Boolean;
    let is_both = |kind: &dyn Fn(&DataType) -> bool| {
        [from, to].iter().all(|it| kind(it) || **it == DataType::String)
    };
    is_both(&is_number) || is_both(&is_dated)
}

pub(crate) fn morsels(
    source: &FileSource,
    splits: &[Split],
    columns: &[usize],
    settings: &Settings,
) -> Result<Vec<Vec<Box<dyn Morsel>>>> {
    let wanted =
        Vec::from_iter(columns.iter().map(|&column| stored_columns(source)[column].clone()));
    let zone = values::machine_zone();
    let morsels = |split: &Split| {
        let DataFile { path, bytes, .. } = &source.files[split.file];
        let (footer, mut fields) = footer(path)?;
        // Hive numbers its columns, which then match by position.
        let given = stored_columns(source);
        let is_numbered = fields.iter().all(|it| it.name.starts_with("_col"));
        if is_numbered && !given.iter().any(|it| it.name.starts_with("_col")) {
            fields.iter_mut().zip(given).for_each(|(field, given)| field.name = given.name.clone());
        }
        let projection = Projection::new((&fields, &wanted), may_cast, settings);
        let projection = projection.map_err(|cause| unreadable(path, cause))?;
        // Rows without columns are only counted. Stripes are taken to be of one size.
        let parts = if projection.stored.is_empty() { 1 } else { footer.stripes };
        let is_here = |&part: &usize| split.range.contains(&(bytes / parts as u64 * part as u64));
        let file = Arc::new(StoredFile {
            path: path.clone(),
            footer,
            fields,
            projection,
            zone: zone.clone(),
        });
        let stripe =
            |index| Box::new(Stripe { file: file.clone(), index, partition: split.partition }) as _;
        Ok((0..parts).filter(is_here).map(stripe).collect())
    };
    splits.iter().map(morsels).collect()
}

struct StoredFile {
    path: Arc<Path>,
    footer: OrcFooter,
    fields: Vec<Field>,
    projection: Projection,
    zone: Zone,
}

struct Stripe {
    file: Arc<StoredFile>,
    index: usize,
    partition: u32,
}

impl Morsel for Stripe {
    fn partition(&self) -> u32 {
        self.partition
    }

    fn rows(&self) -> usize {
        self.file.footer.rows / self.file.footer.stripes.max(1)
    }

    fn open(&self) -> Result<Box<dyn MorselReader + '_>> {
        let StoredFile { path, footer, fields, projection, zone } = &*self.file;
        if projection.stored.is_empty() {
            let mut rows = Some(projection.apply(&Batch::new(Vec::new(), footer.rows))?);
            return Ok(batches::reader(move || Ok(rows.take())));
        }
        let names =
            Vec::from_iter(projection.stored.iter().map(|&it| &**footer.schema.field(it).name()));
        // The library takes a dot in a name for a step into a struct.
        let is_pruned = footer.schema.fields().iter().all(|field| !field.name().contains('.'));
        let stripe = library()?.stripe(path, self.index, is_pruned.then_some(&names));
        let stripe = stripe.map_err(|cause| unreadable(path, cause))?;
        let mut starts = (0..stripe.num_rows()).step_by(BATCH_ROWS);
        Ok(batches::reader(move || {
            let Some(start) = starts.next() else { return Ok(None) };
            let rows = BATCH_ROWS.min(stripe.num_rows() - start);
            let column = |(name, &at): (&&str, &usize)| {
                let array = stripe
                    .column_by_name(name)
                    .ok_or_else(|| unreadable(path, "It has changed."))?;
                values::import(&array.slice(start, rows), &fields[at].data_type, zone)
                    .map(Vector::from)
            };
            let columns =
                names.iter().zip(&projection.stored).map(column).collect::<Result<_>>()?;
            projection
                .apply(&Batch::new(columns, rows))
                .map(Some)
                .map_err(|cause| unreadable(path, cause))
        }))
    }
}
