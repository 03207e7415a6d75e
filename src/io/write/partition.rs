//! Writes one partition's rows, each to the folder that its keys name and the file of its bucket.
//!
//! A folder's rows wait in compact builders until there is a batch of them, so that thousands of
//! folders need neither an encoder nor an open file each. When all that is held passes a limit,
//! the folders that hold most finish their files, and later rows begin new ones.

use std::path::PathBuf;

use firesteel_functions::cast;
use firesteel_types::{DataType, Result};
use firesteel_vector::{BATCH_ROWS, Batch, Builder, Flat, Selection, Vector};
use foldhash::HashMap;

use super::Write;
use super::encoder::Encoder;
use crate::PartitionWriter;
use crate::files::folders::{NULL_NAME, folder_name};

const LEAST_HELD_BYTES: usize = 4 << 20;
const MOST_HELD_BYTES: usize = 256 << 20;

pub(super) struct Task<'a> {
    write: &'a Write,
    partition: u32,
    folders: Vec<Folder<'a>>,
    /// The position of a folder, by its bucket and the text of its keys with their lengths.
    positions: HashMap<Vec<u8>, usize>,
    held_bytes: usize,
    most_held_bytes: usize,
}

/// The rows of one folder, or of one bucket in it.
struct Folder<'a> {
    write: &'a Write,
    partition: u32,
    bucket: Option<i32>,
    path: PathBuf,
    /// One for each stored column, or none while no row waits.
    waiting: Vec<Builder>,
    file: Option<Box<dyn Encoder + 'a>>,
    rows_in_file: usize,
    finished_files: usize,
    held_bytes: usize,
}

/// A partition column's values as the names of folders have them, before escaping.
pub(super) fn key_texts(column: &Vector, data_type: &DataType, time_zone: &str) -> Result<Flat> {
    match data_type {
        DataType::String | DataType::Binary => Ok(Flat::clone(&column.flatten())),
        _ => cast::display_strings(column, data_type, time_zone)
            .map(|texts| texts.with_more_nulls(column.flatten().nulls())),
    }
}

impl<'a> Task<'a> {
    pub fn new(write: &'a Write, partition: u32, share: usize) -> Self {
        let (folders, positions, held_bytes) = Default::default();
        let most_held_bytes = (share / 2).clamp(LEAST_HELD_BYTES, MOST_HELD_BYTES);
        Self { write, partition, folders, positions, held_bytes, most_held_bytes }
    }

    /// Each row's folder, which is made if it is new.
    fn folders_of(&mut self, batch: &Batch) -> Result<Vec<usize>> {
        let write = self.write;
        let as_text = |&key: &usize| {
            key_texts(&batch.columns[key], &write.schema[key].data_type, &write.time_zone)
        };
        let keys = write.keys.iter().map(as_text).collect::<Result<Vec<_>>>()?;
        let texts = keys.iter().map(Flat::strings).collect::<Result<Vec<_>>>()?;
        let buckets = batch.columns.last().filter(|_| write.bucketed).map(Vector::flatten);
        let buckets = buckets.as_ref().map(|buckets| buckets.numbers::<i32>()).transpose()?;
        let (mut identity, mut folders) = (Vec::new(), Vec::with_capacity(batch.rows));
        for row in 0..batch.rows {
            let values = keys.iter().zip(&texts).map(|(key, text)| match text.get(row) {
                value if key.is_null(row) || value == NULL_NAME.as_bytes() => &[],
                value => value,
            });
            let bucket = buckets.map(|buckets| buckets[row]);
            identity.clear();
            identity.extend(bucket.unwrap_or(0).to_le_bytes());
            for value in values.clone() {
                identity.extend((value.len() as u32).to_le_bytes());
                identity.extend_from_slice(value);
            }
            folders.push(match self.positions.get(&identity) {
                Some(&known) => known,
                None => {
                    let name =
                        |(&key, value): (&usize, _)| folder_name(&write.schema[key].name, value);
                    let relative = write.keys.iter().zip(values).map(name).collect();
                    let position = self.folder_at(relative, bucket)?;
                    self.positions.insert(identity.clone(), position);
                    position
                }
            });
        }
        Ok(folders)
    }

    fn folder_at(&mut self, relative: PathBuf, bucket: Option<i32>) -> Result<usize> {
        self.folders.push(Folder {
            write: self.write,
            partition: self.partition,
            bucket,
            path: self.write.make_folder(relative)?,
            waiting: Vec::new(),
            file: None,
            rows_in_file: 0,
            finished_files: 0,
            held_bytes: 0,
        });
        Ok(self.folders.len() - 1)
    }

    fn add(&mut self, folder: usize, rows: &Batch) -> Result<()> {
        let folder = &mut self.folders[folder];
        self.held_bytes -= folder.held_bytes;
        folder.add(rows)?;
        self.held_bytes += folder.held_bytes;
        Ok(())
    }

    fn release_memory(&mut self) -> Result<()> {
        let mut largest_last: Vec<_> = self.folders.iter_mut().collect();
        largest_last.sort_by_key(|folder| folder.held_bytes);
        while self.held_bytes > self.most_held_bytes / 2
            && let Some(folder) = largest_last.pop()
        {
            self.held_bytes -= folder.held_bytes;
            folder.finish()?;
        }
        Ok(())
    }
}

impl PartitionWriter for Task<'_> {
    fn write(&mut self, batch: &Batch) -> Result<()> {
        if self.write.is_plain() {
            if self.folders.is_empty() {
                self.folder_at(PathBuf::new(), None)?;
            }
            self.add(0, batch)?;
            let file = self.folders[0].file.as_mut();
            let full = file.filter(|_| self.held_bytes > self.most_held_bytes);
            return full.map_or(Ok(()), |file| file.release());
        }
        let folders = self.folders_of(batch)?;
        let mut rows: Vec<u32> = (0..batch.rows as u32).collect();
        rows.sort_by_key(|&row| folders[row as usize]);
        for run in rows.chunk_by(|&left, &right| folders[left as usize] == folders[right as usize])
        {
            let stored = self.write.stored.iter().map(|&column| &batch.columns[column]);
            let selected = Batch::select_columns(stored, &Selection::from(run.to_vec()));
            self.add(folders[run[0] as usize], &selected)?;
        }
        if self.held_bytes > self.most_held_bytes { self.release_memory() } else { Ok(()) }
    }

    fn close(mut self: Box<Self>) -> Result<()> {
        self.folders.iter_mut().try_for_each(Folder::finish)
    }
}

impl Folder<'_> {
    fn add(&mut self, rows: &Batch) -> Result<()> {
        if self.waiting.is_empty() && rows.rows >= BATCH_ROWS / 4 {
            self.encode(rows)?;
        } else {
            if self.waiting.is_empty() {
                let builder = |&column: &usize| Builder::new(&self.write.schema[column].data_type);
                self.waiting = self.write.stored.iter().map(builder).collect();
            }
            self.waiting
                .iter_mut()
                .zip(&rows.columns)
                .try_for_each(|(to, from)| to.append(from))?;
            if self.waiting[0].len() >= BATCH_ROWS {
                self.encode_waiting()?;
            }
        }
        let encoding = self.file.as_ref().map_or(0, |file| file.held_bytes());
        self.held_bytes = encoding + self.waiting.iter().map(Builder::bytes).sum::<usize>();
        Ok(())
    }

    fn encode_waiting(&mut self) -> Result<()> {
        let rows = self.waiting.first().map_or(0, Builder::len);
        let columns = self.waiting.drain(..).map(|builder| Vector::from(builder.finish()));
        let batch = Batch::new(columns.collect(), rows);
        self.encode(&batch)
    }

    fn encode(&mut self, batch: &Batch) -> Result<()> {
        let (write, mut done) = (self.write, 0);
        while done < batch.rows {
            let file = match &mut self.file {
                Some(file) => file,
                none => {
                    let name = write.file_name(self.partition, self.bucket, self.finished_files);
                    none.insert(write.encoding.create(self.path.join(name))?)
                }
            };
            let count = (batch.rows - done).min(write.rows_per_file - self.rows_in_file);
            file.write(&batch.slice(done, count))?;
            (done, self.rows_in_file) = (done + count, self.rows_in_file + count);
            if self.rows_in_file == write.rows_per_file {
                self.close_file()?;
            }
        }
        Ok(())
    }

    fn close_file(&mut self) -> Result<()> {
        let Some(file) = self.file.take() else { return Ok(()) };
        (self.rows_in_file, self.finished_files) = (0, self.finished_files + 1);
        file.close()
    }

    fn finish(&mut self) -> Result<()> {
        self.held_bytes = 0;
        self.encode_waiting()?;
        self.close_file()
    }
}
