//! Saving an RDD: a folder with a file for each partition, which tasks fill from any process.

use std::fs::File;
use std::path::{Path, PathBuf};

use firesteel_types::Result;

use super::commit::{Existing, Staging};
use crate::compression::{Codec, Compressor};
use crate::conditions::{output_exists, unwritable};
use crate::files::paths;

/// Nothing of it is visible until [`Self::commit`], or left if it is dropped.
pub struct PartFolder(Staging);

impl PartFolder {
    pub fn begin(path: &str) -> Result<Self> {
        let target = paths::local(path)?;
        if target.exists() {
            return Err(output_exists(&target));
        }
        Staging::create(&target).map(Self)
    }

    /// Where the tasks write.
    pub fn staged(&self) -> &Path {
        &self.0.folder
    }

    pub fn commit(self) -> Result<()> {
        self.0.publish(&Existing::Refuse)
    }
}

pub struct PartFile {
    path: PathBuf,
    out: Compressor<File>,
}

impl PartFile {
    /// Replaces what an earlier attempt of the task has left.
    pub fn create(staged: &Path, partition: u32, codec: Codec) -> Result<Self> {
        let path = staged.join(format!("part-{partition:05}{}", codec.extension()));
        let out = File::create(&path).and_then(|file| codec.compressor(file));
        Ok(Self { out: out.map_err(|cause| unwritable(&path, cause))?, path })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.out.write_all(bytes).map_err(|cause| unwritable(&self.path, cause))
    }

    pub fn close(self) -> Result<()> {
        self.out.finish().map_err(|cause| unwritable(&self.path, cause))
    }
}
