//! Reading files into a frame, and writing a frame to files.

use std::path::PathBuf;
use std::sync::Arc;

use firesteel_io::{Arrangement, Write, open_files};
use firesteel_plan::{FileFormat, FileSource, Options, Source};
use firesteel_types::{DataType, Fields, Result, Value};

use crate::conditions::{NON_STRUCT_SCHEMA, illegal_argument};
use crate::configuration::{DEFAULT_FORMAT, Direction};
use crate::keywords::{file_format, save_mode};
use crate::{Buckets, Frame, Session};

/// Where and how to write, in a `DataFrameWriter`'s words.
#[derive(Default)]
pub struct Destination {
    pub format: Option<String>,
    pub path: Option<String>,
    pub mode: String,
    pub partition_by: Vec<String>,
    /// What every row has in the first partition columns, as values of those columns' types. An
    /// overwrite replaces only that partition.
    pub static_partition: Vec<Value>,
    pub buckets: Option<Buckets>,
    pub options: Options,
}

impl Session {
    pub fn read(
        self: &Arc<Self>,
        format: Option<&str>,
        mut paths: Vec<String>,
        schema: Option<DataType>,
        mut options: Options,
    ) -> Result<Frame> {
        let format = self.format_or_default(format)?;
        paths.extend(path_option(&mut options, !paths.is_empty())?);
        let schema = schema.map(fields_of).transpose()?;
        Ok(self.scan(Source::Files(self.open(format, &paths, schema, options)?)))
    }

    pub(crate) fn open(
        &self,
        format: FileFormat,
        paths: &[String],
        schema: Option<Fields>,
        mut options: Options,
    ) -> Result<FileSource> {
        self.configuration().complete(&mut options, format, Direction::Read);
        let settings = self.settings();
        let runtime = self.application.runtime()?;
        let open = || open_files(format, paths, schema, options, &settings);
        let files = firesteel_io::without_python_lock(|| runtime.install(open))?;
        self.configuration().check_files(format, Direction::Read, &files.schema)?;
        Ok(files)
    }

    fn format_or_default(&self, format: Option<&str>) -> Result<FileFormat> {
        file_format(format.unwrap_or(&self.configuration().get(DEFAULT_FORMAT)?))
    }
}

impl Frame {
    /// Writes all of the rows or, if it fails, none. Gives the partition folders that it wrote,
    /// such as `a=1/b=x`.
    pub fn write(&self, destination: Destination) -> Result<Vec<PathBuf>> {
        let path = destination.path.as_ref().or(destination.options.get("path")).cloned();
        let Some(write) = self.stage(destination)? else { return Ok(Vec::new()) };
        let folders = write.commit();
        self.session().refresh_path(&path.unwrap_or_default())?;
        folders
    }

    /// Writes the rows where no reader sees them until the commit. `None` if the mode is to ignore.
    pub(crate) fn stage(&self, destination: Destination) -> Result<Option<Write>> {
        let Destination {
            format,
            path,
            mode,
            partition_by,
            static_partition,
            buckets,
            mut options,
        } = destination;
        let format = self.session().format_or_default(format.as_deref())?;
        let path = path_option(&mut options, path.is_some())?.or(path);
        let path = path.ok_or_else(|| illegal_argument("'path' is not specified."))?;
        self.session().configuration().complete(&mut options, format, Direction::Write);
        self.session().configuration().check_files(format, Direction::Write, &self.schema())?;
        let bucketed = buckets.map(|buckets| self.in_buckets(&buckets)).transpose()?;
        let (mode, job) = (save_mode(&mode)?, bucketed.as_ref().unwrap_or(self).job()?);
        let arrangement = Arrangement {
            partition_by: &partition_by,
            static_partition: &static_partition,
            bucketed: bucketed.is_some(),
        };
        let write =
            Write::begin(format, &path, mode, self.schema(), arrangement, options, &job.settings)?;
        write.map(|write| job.write(&write).map(|()| write)).transpose()
    }
}

fn path_option(options: &mut Options, has_path: bool) -> Result<Option<String>> {
    match options.remove("path") {
        Some(_) if has_path => Err(illegal_argument("Give a path or the option 'path', not both.")),
        path => Ok(path),
    }
}

pub(crate) fn fields_of(schema: DataType) -> Result<Fields> {
    let DataType::Struct(fields) = schema else {
        let message = format!("A schema must be a struct, and this is {}.", schema.quoted());
        return Err(NON_STRUCT_SCHEMA.error(message).with("dataType", schema.quoted()));
    };
    Ok(fields)
}
