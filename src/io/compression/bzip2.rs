//! Decompresses the blocks of one bzip2 file side by side.
//!
//! Blocks begin at any bit, with a 48-bit marker. Each is cut out, wrapped as a stream of its own
//! and handed to a thread. The marker can also occur by chance, so if anything does not add up the
//! file is read again by one thread, which either gets past it or says what is wrong.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufRead, Cursor, Read, Seek};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use ::bzip2::read::{BzDecoder, MultiBzDecoder};
use memchr::memmem;

const BLOCK: u64 = 0x3141_5926_5359;
const END: u64 = 0x1772_4538_5090;
const MARKER_BITS: usize = 48;
const CHECKSUM_BITS: usize = 32;
const HEADER: &[u8; 4] = b"BZh9";
/// More than any block takes.
const WINDOW_BYTES: usize = 2 << 20;

/// The threads that decompress in all files together, so that many files start no more of them.
static BUSY: AtomicUsize = AtomicUsize::new(0);

pub(super) enum Reader {
    Parallel(Box<Blocks>),
    Serial(MultiBzDecoder<File>),
}

pub(super) struct Blocks {
    file: File,
    window: Vec<u8>,
    /// Where in `window` each marker that is not dealt with yet begins, in bits.
    markers: VecDeque<usize>,
    /// The bit at which the next stream's header or the next marker is due.
    position: usize,
    /// That of the current stream's blocks so far, or none between streams.
    checksum: Option<u32>,
    /// How many blocks to take at once. It grows, since many readers want only a file's start.
    round: usize,
    plain: VecDeque<Cursor<Vec<u8>>>,
    delivered: u64,
}

impl Reader {
    pub fn new(file: File) -> Self {
        let (window, markers, plain) = Default::default();
        let (position, checksum, round, delivered) = (0, None, 1, 0);
        let blocks = Blocks { file, window, markers, position, checksum, round, plain, delivered };
        Self::Parallel(blocks.into())
    }
}

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let blocks = match self {
            Self::Serial(decoder) => return decoder.read(buffer),
            Self::Parallel(blocks) => blocks,
        };
        if let Ok(count) = blocks.read(buffer) {
            return Ok(count);
        }
        blocks.file.rewind()?;
        let mut decoder = MultiBzDecoder::new(blocks.file.try_clone()?);
        io::copy(&mut decoder.by_ref().take(blocks.delivered), &mut io::sink())?;
        *self = Self::Serial(decoder);
        self.read(buffer)
    }
}

impl Blocks {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let Some(front) = self.plain.front_mut() else {
                let blocks = (0..self.round).map_while(|_| self.next_block().transpose());
                let blocks = blocks.collect::<io::Result<Vec<_>>>()?;
                if blocks.is_empty() {
                    return Ok(0);
                }
                self.plain = decompress_all(&blocks)?.into_iter().map(Cursor::new).collect();
                self.round = (self.round * 2).min(4 * rayon::current_num_threads());
                continue;
            };
            if !front.fill_buf()?.is_empty() {
                return front.read(buffer).inspect(|&count| self.delivered += count as u64);
            }
            self.plain.pop_front();
        }
    }

    /// The next block as a whole stream.
    fn next_block(&mut self) -> io::Result<Option<Vec<u8>>> {
        let irregular = || io::Error::from(io::ErrorKind::InvalidData);
        loop {
            if self.markers.len() < 3 {
                self.slide()?;
            }
            let Some(checksum) = self.checksum else {
                match self.window.get(self.position / 8..).ok_or_else(irregular)? {
                    [] => return Ok(None),
                    [b'B', b'Z', b'h', b'1'..=b'9', ..] => {
                        (self.position, self.checksum) = (self.position + 32, Some(0));
                    }
                    _ => return Err(irregular()),
                }
                continue;
            };
            let start = self.markers.pop_front().filter(|&it| it == self.position);
            let start = start.ok_or_else(irregular)?;
            let own = bits(&self.window, start + MARKER_BITS, CHECKSUM_BITS) as u32;
            if bits(&self.window, start, MARKER_BITS) == BLOCK {
                self.position = *self.markers.front().ok_or_else(irregular)?;
                self.checksum = Some(checksum.rotate_left(1) ^ own);
                return Ok(Some(as_stream(&self.window, start, self.position, own)));
            }
            self.checksum.take().filter(|&all| all == own).ok_or_else(irregular)?;
            self.position = (start + MARKER_BITS + CHECKSUM_BITS).next_multiple_of(8);
        }
    }

    /// Drops what is dealt with, and reads on.
    fn slide(&mut self) -> io::Result<()> {
        let done = self.window.len().min(self.position / 8);
        self.window.drain(..done);
        self.position -= done * 8;
        let room = WINDOW_BYTES.saturating_sub(self.window.len());
        self.file.by_ref().take(room as u64).read_to_end(&mut self.window)?;
        self.markers = markers(&self.window).into();
        Ok(())
    }
}

/// `count` bits from bit `start` on, with zeros past the end.
fn bits(bytes: &[u8], start: usize, count: usize) -> u64 {
    let word = std::array::from_fn(|at| bytes.get(start / 8 + at).copied().unwrap_or(0));
    u64::from_be_bytes(word) << (start % 8) >> (64 - count)
}

fn markers(window: &[u8]) -> Vec<usize> {
    let mut found = Vec::new();
    for (marker, shift) in (0..8).flat_map(|shift| [(BLOCK, shift), (END, shift)]) {
        // Wherever in a byte it begins, a marker fills the next five.
        let spread = (marker << (16 - shift)).to_be_bytes();
        let starts = memmem::find_iter(window.get(1..).unwrap_or_default(), &spread[1..6]);
        let starts = starts.map(|byte| byte * 8 + shift);
        found.extend(starts.filter(|&start| bits(window, start, MARKER_BITS) == marker));
    }
    found.sort_unstable();
    found
}

fn as_stream(window: &[u8], start: usize, end: usize, checksum: u32) -> Vec<u8> {
    let (whole, spare) = ((end - start) / 8, (end - start) % 8);
    let pairs = window[start / 8..].windows(2).take(whole);
    let shifted = pairs.map(|it| (u16::from_be_bytes([it[0], it[1]]) >> (8 - start % 8)) as u8);
    let last = u128::from(bits(window, end - spare, 8)) >> (8 - spare);
    let tail = (last << MARKER_BITS | u128::from(END)) << CHECKSUM_BITS | u128::from(checksum);
    let tail = (tail << (128 - spare - MARKER_BITS - CHECKSUM_BITS)).to_be_bytes();
    HEADER.iter().copied().chain(shifted).chain(tail).collect()
}

fn decompress_all(streams: &[Vec<u8>]) -> io::Result<Vec<Vec<u8>>> {
    let next = AtomicUsize::new(0);
    let work = || {
        let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let decompress = |turn: usize| {
            let mut plain = Vec::new();
            BzDecoder::new(&streams[turn][..]).read_to_end(&mut plain).map(|_| (turn, plain))
        };
        turns
            .take_while(|&turn| turn < streams.len())
            .map(decompress)
            .collect::<io::Result<Vec<_>>>()
    };
    let idle = rayon::current_num_threads().saturating_sub(BUSY.load(Ordering::Relaxed));
    let threads = idle.clamp(1, streams.len());
    BUSY.fetch_add(threads, Ordering::Relaxed);
    // Not rayon's threads: one of those would take up other work while its caller holds a lock.
    let done = thread::scope(|scope| {
        let start = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
        let others: Vec<_> = (1..threads).filter_map(start).collect();
        others.into_iter().fold(work(), |done, other| {
            let (mut done, more) = (done?, other.join().map_err(|_| io::ErrorKind::Other)?);
            done.extend(more?);
            Ok(done)
        })
    });
    BUSY.fetch_sub(threads, Ordering::Relaxed);
    let mut done = done?;
    done.sort_unstable_by_key(|(turn, _)| *turn);
    Ok(done.into_iter().map(|(_, plain)| plain).collect())
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use ::bzip2::Compression;
    use ::bzip2::write::BzEncoder;

    use super::*;

    fn compressed(plain: &[u8]) -> Vec<u8> {
        let mut encoder = BzEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(plain).unwrap();
        encoder.finish().unwrap()
    }

    /// What is read, and whether that was done by blocks.
    fn read(bytes: &[u8]) -> (io::Result<Vec<u8>>, bool) {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(bytes).and_then(|()| file.rewind()).unwrap();
        let (mut reader, mut plain) = (Reader::new(file), Vec::new());
        let result = reader.read_to_end(&mut plain).map(|_| plain);
        (result, matches!(reader, Reader::Parallel(_)))
    }

    #[test]
    fn blocks_and_streams_of_any_size_come_out_in_order() {
        let mut random = fastrand::Rng::with_seed(7);
        let sizes = [450_000, 0, 1, 20].into_iter().chain((1..40).map(|size| size * 13));
        let parts: Vec<Vec<u8>> =
            sizes.map(|size| (0..size).map(|_| random.u8(..20)).collect()).collect();
        let (plain, by_blocks) =
            read(&parts.iter().flat_map(|it| compressed(it)).collect::<Vec<_>>());
        assert!(by_blocks && plain.unwrap() == parts.concat());
    }

    #[test]
    fn a_damaged_or_shortened_file_never_gives_other_text() {
        let text: Vec<u8> =
            (0..300_u32).flat_map(|number| number.to_string().into_bytes()).collect();
        let whole = compressed(&text);
        for at in (1..whole.len()).step_by(3) {
            let mut damaged = whole.clone();
            damaged[at] ^= 0x80;
            assert!(read(&damaged).0.ok().is_none_or(|plain| plain == text));
            assert!(read(&whole[..at]).0.is_err());
        }
    }
}
