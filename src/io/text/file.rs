//! Cuts a text file into pieces of whole records, which threads read side by side.
//!
//! A piece holds the records that start between two cuts. Where a record may span lines, a piece's
//! start is known only from the piece before it, so the starts form a chain:
//!
//! ```text
//! thread 1:  read piece 0 | find its end | parse .....
//! thread 2:  read piece 1 | wait         | find its end | parse .....
//! ```
//!
//! Finding an end usually looks at a few lines only. A piece whose predecessors nobody has read
//! follows the chain by itself, so pieces may be read in any order or not at all. A file that is
//! compressed, or in an encoding whose bytes cannot be searched, is streamed by its first piece.
//! Either way a thread holds a few megabytes, or one record if that is longer.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::iter::StepBy;
use std::ops;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use encoding_rs::UTF_8;
use firesteel_plan::DataFile;
use firesteel_types::Result;

use super::decoding::{Decoding, TextDecoder};
use super::{Chunk, Framing, Lookahead, TextFormat};
use crate::compression;
use crate::conditions::unreadable;
use crate::files::Split;

const PIECE_BYTES: u64 = 2 << 20;
const HEAD_BYTES: usize = 64 << 10;
/// How far past a cut the end of a record is looked for at first.
const OVERHANG_BYTES: usize = 8 << 10;

struct TextFile<F: TextFormat> {
    format: Arc<F>,
    path: Arc<Path>,
    bytes: u64,
    /// Where each piece begins, were it not for records.
    cuts: Vec<u64>,
    /// Where each piece ends, once that is known.
    ends: Vec<OnceLock<Result<u64>>>,
    head: OnceLock<Result<Head<F::Framing>>>,
}

pub(super) struct Head<R> {
    pub framing: R,
    decoding: Decoding,
    byte_order_mark: u64,
}

pub(super) struct Piece<F: TextFormat> {
    file: Arc<TextFile<F>>,
    index: usize,
}

/// The pieces of each split.
pub(super) fn pieces<F: TextFormat>(
    format: F,
    files: &[DataFile],
    splits: &[Split],
) -> Vec<Vec<Piece<F>>> {
    let cuts_of = |split: &Split| cuts_in(&files[split.file], split.range.clone());
    let mut cuts = vec![Vec::new(); files.len()];
    splits.iter().for_each(|split| cuts[split.file].extend(cuts_of(split)));
    let format = Arc::new(format);
    let text_file = |(file, cuts)| Arc::new(TextFile::new(format.clone(), file, cuts));
    let text_files: Vec<_> = files.iter().zip(cuts).map(text_file).collect();
    let pieces_of = |split: &Split| {
        let file = &text_files[split.file];
        let piece =
            |cut| Piece { file: file.clone(), index: file.cuts.partition_point(|&it| it < cut) };
        cuts_of(split).map(piece).collect()
    };
    splits.iter().map(pieces_of).collect()
}

fn cuts_in(file: &DataFile, range: ops::Range<u64>) -> StepBy<ops::Range<u64>> {
    let is_whole = compression::is_compressed(&file.path);
    range.step_by(if is_whole { usize::MAX } else { PIECE_BYTES as usize })
}

/// The text of one split, for a reader that is alone with it, in a format with no preamble.
pub(crate) struct SplitText<F: TextFormat> {
    file: TextFile<F>,
    pieces: ops::Range<usize>,
    source: ChunkSource,
}

impl<F: TextFormat> SplitText<F> {
    pub fn new(format: F, file: &DataFile, range: ops::Range<u64>) -> Self {
        let mut cuts = Vec::from_iter((range.start > 0).then_some(0));
        let first = cuts.len();
        cuts.extend(cuts_in(file, range.clone()));
        let pieces = first..cuts.len();
        cuts.extend((range.end < file.bytes).then_some(range.end));
        let file = TextFile::new(Arc::new(format), file, cuts);
        Self { file, pieces, source: ChunkSource::One(None) }
    }

    /// Some whole records.
    pub fn next(&mut self) -> Result<Option<Vec<u8>>> {
        loop {
            if let Some(chunk) = self.source.next(&self.file.head()?.framing, 0)? {
                return Ok(Some(chunk.text));
            }
            let Some(index) = self.pieces.next() else { return Ok(None) };
            self.source = self.file.source(index)?;
        }
    }
}

pub(super) fn read_head<F: TextFormat>(format: &F, path: &Path) -> Result<Head<F::Framing>> {
    let mut stream = Stream::open(path, format.decoding())?;
    loop {
        if let Some(framing) = format.framing(path, &stream.text, stream.is_complete)? {
            let Stream { decoding, byte_order_mark, .. } = stream;
            return Ok(Head { framing, decoding, byte_order_mark });
        }
        stream.read_more(stream.text.len(), &Lookahead::LONGEST_RECORD)?;
    }
}

impl<F: TextFormat> Piece<F> {
    pub fn format(&self) -> &F {
        &self.file.format
    }

    pub fn path(&self) -> &Path {
        &self.file.path
    }

    pub fn bytes(&self) -> u64 {
        let file = &self.file;
        file.cuts.get(self.index + 1).unwrap_or(&file.bytes) - file.cuts[self.index]
    }

    pub fn chunks(&self) -> Result<Chunks<'_, F::Framing>> {
        let (framing, source) = (&self.file.head()?.framing, self.file.source(self.index)?);
        Ok(Chunks { framing, source, start: if self.index == 0 { framing.preamble() } else { 0 } })
    }
}

impl<F: TextFormat> TextFile<F> {
    fn new(format: Arc<F>, file: &DataFile, mut cuts: Vec<u64>) -> Self {
        cuts.sort_unstable();
        let (path, ends) = (file.path.clone(), cuts.iter().map(|_| OnceLock::new()).collect());
        Self { format, path, bytes: file.bytes, cuts, ends, head: OnceLock::new() }
    }

    fn head(&self) -> Result<&Head<F::Framing>> {
        let head = self.head.get_or_init(|| read_head(&*self.format, &self.path));
        head.as_ref().map_err(Clone::clone)
    }

    fn source(&self, index: usize) -> Result<ChunkSource> {
        let head = self.head()?;
        let encoding = head.decoding.encoding;
        let can_cut = !compression::is_compressed(&self.path)
            && (encoding == UTF_8 || encoding.is_single_byte())
            && head.framing.cuts_raw_bytes();
        Ok(match (can_cut, index) {
            (true, _) => ChunkSource::One(Some(self.text_of(head, index)?)),
            (false, 0) => ChunkSource::Stream(Stream::open(&self.path, head.decoding)?.into()),
            (false, _) => ChunkSource::One(None),
        })
    }

    /// The offset from which the piece at `index` may begin, which is never in the preamble. As in
    /// Hadoop, a record that starts right at a cut belongs to the piece before.
    fn cut(&self, head: &Head<F::Framing>, index: usize) -> u64 {
        let body = head.byte_order_mark + head.framing.preamble() as u64;
        match self.cuts.get(index) {
            Some(0) => head.byte_order_mark,
            Some(&cut) => self.bytes.min(cut.max(body) + 1),
            None => self.bytes,
        }
    }

    /// The text of a piece, and whether the file ends with it.
    fn text_of(&self, head: &Head<F::Framing>, index: usize) -> Result<(Vec<u8>, bool)> {
        // One byte early, to see whether a line ends just before the cut.
        let offset = self.cut(head, index) - u64::from(index > 0);
        let mut range = Range::open(&self.path, offset, self.bytes)?;
        let (start, end) = match head.framing.is_line_by_line() {
            true => self.span_of_lines(head, index, &mut range)?,
            false => {
                let end = self.end(head, index, &mut range)?;
                (self.start(head, index)?, end)
            }
        };
        if start >= end {
            return Ok((Vec::new(), false));
        }
        range.extend_to(end)?;
        let Range { mut bytes, offset, .. } = range;
        bytes.truncate((end - offset) as usize);
        bytes.drain(..(start - offset) as usize);
        if bytes.is_ascii() {
            return Ok((bytes, end == self.bytes));
        }
        let mut text = Vec::new();
        head.decoding.decoder().decode(&self.path, &bytes, true, &mut text)?;
        Ok((text, end == self.bytes))
    }

    /// The start and end of a piece in a file whose every line is a record.
    fn span_of_lines(
        &self,
        head: &Head<F::Framing>,
        index: usize,
        range: &mut Range,
    ) -> Result<(u64, u64)> {
        let cut = self.cut(head, index + 1);
        range.extend_to(cut + OVERHANG_BYTES as u64)?;
        let first =
            if index == 0 { Some(0) } else { head.framing.boundary(&range.bytes, 1, false) };
        match first.map_or(cut, |first| range.offset + first as u64) {
            start if start >= cut || cut == self.bytes => Ok((start, cut)),
            start => Ok((start, range.boundary(&head.framing, start, cut)?)),
        }
    }

    fn start(&self, head: &Head<F::Framing>, index: usize) -> Result<u64> {
        if index == 0 {
            return Ok(head.byte_order_mark);
        }
        if let Some(known) = self.ends[index - 1].get() {
            return known.clone();
        }
        let known = self.ends[..index].iter().rposition(|end| end.get().is_some());
        let mut end = 0;
        for earlier in known.unwrap_or(0)..index {
            let mut range = Range::open(&self.path, self.cut(head, earlier), self.bytes)?;
            end = self.end(head, earlier, &mut range)?;
        }
        Ok(end)
    }

    /// Where a piece ends. Whoever comes first reads it into `range`, and others wait for that.
    fn end(&self, head: &Head<F::Framing>, index: usize, range: &mut Range) -> Result<u64> {
        let find = || {
            let cut = self.cut(head, index + 1);
            range.extend_to(cut + OVERHANG_BYTES as u64)?;
            match self.start(head, index)? {
                _ if cut == self.bytes => Ok(cut),
                start if start >= cut => Ok(start),
                start => range.boundary(&head.framing, start, cut),
            }
        };
        self.ends[index].get_or_init(find).clone()
    }
}

/// The bytes of a file from `offset` on, as far as they were needed.
struct Range<'a> {
    path: &'a Path,
    file: File,
    file_bytes: u64,
    offset: u64,
    bytes: Vec<u8>,
}

impl<'a> Range<'a> {
    fn open(path: &'a Path, offset: u64, file_bytes: u64) -> Result<Self> {
        let opened = File::open(path).and_then(|mut file| {
            file.seek(SeekFrom::Start(offset))?;
            Ok(Self { path, file, file_bytes, offset, bytes: Vec::new() })
        });
        opened.map_err(|cause| unreadable(path, cause))
    }

    fn end(&self) -> u64 {
        self.offset + self.bytes.len() as u64
    }

    fn extend_to(&mut self, end: u64) -> Result<()> {
        let missing = end.min(self.file_bytes).saturating_sub(self.end()) as usize;
        if append(self.path, &mut self.file, missing, &mut self.bytes)? < missing {
            let cause = "It has shrunk since it was listed: read the path again.";
            return Err(unreadable(self.path, cause));
        }
        Ok(())
    }

    /// The first boundary of records from `cut` on, given that one is at `start`.
    fn boundary(&mut self, framing: &impl Framing, start: u64, cut: u64) -> Result<u64> {
        let (limit, mut overhang) = (framing.lookahead(), OVERHANG_BYTES);
        while overhang <= limit.bytes {
            self.extend_to(cut + overhang as u64)?;
            let (text, is_complete) =
                (&self.bytes[(start - self.offset) as usize..], self.end() >= self.file_bytes);
            if let Some(boundary) = framing.boundary(text, (cut - start) as usize, is_complete) {
                return Ok(start + boundary as u64);
            }
            overhang *= 2;
        }
        Err(unreadable(self.path, limit.refusal))
    }
}

/// Reads up to `count` bytes to the end of `bytes`, and gives how many there were.
fn append(path: &Path, from: impl Read, count: usize, bytes: &mut Vec<u8>) -> Result<usize> {
    bytes.reserve_exact(count);
    from.take(count as u64).read_to_end(bytes).map_err(|cause| unreadable(path, cause))
}

/// A file's text, decoded from the start.
struct Stream {
    path: PathBuf,
    bytes: Box<dyn Read + Send>,
    decoding: Decoding,
    byte_order_mark: u64,
    decoder: TextDecoder,
    /// What was decoded and not yet taken.
    text: Vec<u8>,
    is_complete: bool,
}

impl Stream {
    fn open(path: &Path, decoding: Decoding) -> Result<Self> {
        let (mut bytes, mut head) = (compression::open(path)?, Vec::new());
        let is_complete = append(path, &mut bytes, HEAD_BYTES, &mut head)? < HEAD_BYTES;
        let (decoding, mark) = decoding.of_file(&head);
        let (mut decoder, mut text) = (decoding.decoder(), Vec::new());
        decoder.decode(path, &head[mark..], is_complete, &mut text)?;
        let path = path.to_owned();
        Ok(Self { path, bytes, decoding, byte_order_mark: mark as u64, decoder, text, is_complete })
    }

    fn read_more(&mut self, count: usize, limit: &Lookahead) -> Result<()> {
        if self.text.len() > limit.bytes {
            return Err(unreadable(&self.path, limit.refusal));
        }
        let (count, mut bytes) = (count.clamp(HEAD_BYTES, 256 << 20), Vec::new());
        self.is_complete = append(&self.path, &mut self.bytes, count, &mut bytes)? < count;
        self.decoder.decode(&self.path, &bytes, self.is_complete, &mut self.text)
    }

    /// Takes whole records that reach at least to `least`.
    fn take(&mut self, framing: &impl Framing, least: usize) -> Result<Option<Vec<u8>>> {
        let cut = least.max(PIECE_BYTES as usize);
        while !self.is_complete {
            let is_long = self.text.len() > cut;
            if let Some(end) = is_long.then(|| framing.boundary(&self.text, cut, false)).flatten() {
                let rest = self.text.split_off(end);
                return Ok(Some(std::mem::replace(&mut self.text, rest)));
            }
            self.read_more(self.text.len().abs_diff(cut) + OVERHANG_BYTES, &framing.lookahead())?;
        }
        Ok(Some(std::mem::take(&mut self.text)).filter(|text| !text.is_empty()))
    }
}

pub(super) struct Chunks<'a, R> {
    pub framing: &'a R,
    source: ChunkSource,
    /// Where the records of the next chunk begin.
    start: usize,
}

enum ChunkSource {
    One(Option<(Vec<u8>, bool)>),
    Stream(Box<Stream>),
}

impl ChunkSource {
    fn next(&mut self, framing: &impl Framing, start: usize) -> Result<Option<Chunk>> {
        let text = match self {
            Self::One(text) => text.take(),
            Self::Stream(stream) => {
                stream.take(framing, start)?.map(|text| (text, stream.is_complete))
            }
        };
        let chunk = text.map(|(text, ends_file)| Chunk { text, start, ends_file });
        Ok(chunk.filter(|chunk| chunk.text.len() > start))
    }
}

impl<R: Framing> Chunks<'_, R> {
    pub fn next(&mut self) -> Result<Option<Chunk>> {
        let chunk = self.source.next(self.framing, std::mem::take(&mut self.start))?;
        chunk.iter().try_for_each(|chunk| self.framing.check(&chunk.text[chunk.start..]))?;
        Ok(chunk)
    }
}
