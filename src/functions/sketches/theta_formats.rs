//! The bytes of theta and tuple sketches, and what a tuple sketch keeps beside each key.
//!
//! A theta sketch is handled as a tuple sketch that keeps nothing beside its keys.

use datasketches::codec::{BytesReader, BytesWriter, Value};
use datasketches::theta::CompactThetaSketch;
use datasketches::tuple::CompactTupleSketch;
use firesteel_types::{Condition, DataType, Error, Result};
use firesteel_vector::{Native, Vector};

use super::{Caller, runtime};

/// How the numbers of one key combine, in the order of their codes in a sketch.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Sum,
    Min,
    Max,
    AlwaysOne,
}

const MODES: [(Mode, &str); 4] =
    [(Mode::Sum, "sum"), (Mode::Min, "min"), (Mode::Max, "max"), (Mode::AlwaysOne, "alwaysone")];

impl Mode {
    pub fn parse(caller: &Caller, text: &[u8]) -> Result<Self> {
        let found = MODES.iter().find(|(_, name)| text.eq_ignore_ascii_case(name.as_bytes()));
        found.map(|(mode, _)| *mode).ok_or_else(|| {
            let (text, all) = (String::from_utf8_lossy(text), MODES.map(|own| own.1).join(", "));
            let problem = format!("the mode '{text}' is none of {all}");
            let error = caller.error(runtime("TUPLE_INVALID_SKETCH_MODE", "22023"), &problem);
            error.with("mode", text).with("validModes", all)
        })
    }
}

/// What a sketch keeps for each key.
pub(super) trait Summary: Value + Copy + Send + Sync + 'static {
    /// The type of its number, if it has one.
    const NUMBER: Option<DataType>;

    /// The summary of no numbers.
    fn new(mode: Mode) -> Self;

    /// A summary for each row of the arguments of a sketching aggregate.
    fn of_rows(arguments: &[Vector]) -> Result<Vec<Self>>;

    /// Takes in the other's number, in its own mode.
    fn absorb(&mut self, other: Self);

    fn read(caller: &Caller, bytes: &[u8]) -> Result<CompactTupleSketch<Self>>;

    fn write(sketch: &CompactTupleSketch<Self>) -> Result<Vec<u8>>;
}

#[derive(Clone, Copy)]
pub(super) struct Nothing;

#[derive(Clone, Copy)]
pub(super) struct Measure<N> {
    pub number: N,
    mode: Mode,
}

pub(super) trait Number: Native + Value {
    const TYPE: DataType;
    /// Where each mode starts.
    const STARTS: [Self; 4];

    fn plus(self, other: Self) -> Self;
}

macro_rules! number {
    ($number:ty, $data_type:ident, $starts:expr, $plus:expr) => {
        impl Number for $number {
            const TYPE: DataType = DataType::$data_type;
            const STARTS: [Self; 4] = $starts;

            fn plus(self, other: Self) -> Self {
                $plus(self, other)
            }
        }
    };
}

number!(i32, Integer, [0, i32::MAX, i32::MIN, 1], i32::wrapping_add);
number!(i64, Long, [0, i64::MAX, i64::MIN, 1], i64::wrapping_add);
number!(f64, Double, [0.0, f64::INFINITY, f64::NEG_INFINITY, 1.0], std::ops::Add::add);

type Decoded<T> = std::result::Result<T, datasketches::error::Error>;

impl Value for Nothing {
    fn encode(&self, _: &mut BytesWriter) {}

    fn decode(_: &mut BytesReader) -> Decoded<Self> {
        Ok(Self)
    }
}

impl<N: Number> Value for Measure<N> {
    fn encode(&self, writer: &mut BytesWriter) {
        self.number.encode(writer);
        writer.write_u8(self.mode as u8);
    }

    fn decode(reader: &mut BytesReader) -> Decoded<Self> {
        use datasketches::error::{Error, ErrorKind};
        let (number, mode) = (N::decode(reader)?, MODES.get(usize::from(reader.read_u8()?)));
        let (mode, _) = *mode.ok_or_else(|| Error::new(ErrorKind::InvalidData, "unknown mode"))?;
        Ok(Self { number, mode })
    }
}

/// A family of DataSketches, whose code is the third byte of each of its sketches.
struct Family {
    code: u8,
    source: &'static str,
    invalid: Condition,
    foreign: Condition,
}

const THETA: Family = Family {
    code: 3,
    source: "theta_sketch_agg",
    invalid: runtime("THETA_INVALID_INPUT_SKETCH_BUFFER", "22000"),
    foreign: runtime("THETA_INVALID_INPUT_SKETCH_BUFFER_FAMILY", "22000"),
};
const TUPLE: Family = Family {
    code: 9,
    source: "tuple_sketch_agg_*",
    invalid: runtime("TUPLE_INVALID_INPUT_SKETCH_BUFFER", "22000"),
    foreign: runtime("TUPLE_INVALID_INPUT_SKETCH_BUFFER_FAMILY", "22000"),
};

/// The families' names, by code from one.
const FAMILY_NAMES: &str = "ALPHA QUICKSELECT COMPACT UNION INTERSECTION A_NOT_B HLL QUANTILES \
    TUPLE FREQUENCY RESERVOIR RESERVOIR_UNION VAROPT VAROPT_UNION KLL CPC REQ COUNTMIN EBPPS \
    TDIGEST BLOOMFILTER";

impl Family {
    #[cold]
    fn refusal(&self, caller: &Caller, bytes: &[u8]) -> Error {
        let name = |code: u8| FAMILY_NAMES.split(' ').nth(usize::from(code).checked_sub(1)?);
        let actual = bytes.get(2).filter(|&&code| code != self.code).and_then(|&code| name(code));
        match name(self.code).zip(actual) {
            Some((expected, actual)) => caller
                .invalid_sketch(self.foreign, self.source)
                .with("expectedFamily", expected)
                .with("actualFamily", actual),
            None => caller.invalid_sketch(self.invalid, self.source),
        }
    }

    /// Makes the bytes of a compact, uncompressed sketch those of this family. The two differ in
    /// their code, and in a byte that is one for tuple sketches.
    fn relabel(&self, mut bytes: Vec<u8>) -> Vec<u8> {
        bytes[2..4].copy_from_slice(&[self.code, u8::from(self.code == TUPLE.code)]);
        bytes
    }
}

/// Reads a theta sketch as a tuple sketch with one summary for all its keys.
pub(super) fn read_theta<S: Summary>(
    caller: &Caller,
    bytes: &[u8],
    summary: S,
) -> Result<CompactTupleSketch<S>> {
    let refusal = |_| THETA.refusal(caller, bytes);
    let sketch = CompactThetaSketch::deserialize(bytes).map_err(refusal)?;
    let (plain, mut tuple) = (TUPLE.relabel(sketch.serialize()), BytesWriter::new());
    let (preamble, hashes) = plain.split_at(plain.len() - 8 * sketch.num_retained());
    tuple.write_slice(preamble);
    for hash in hashes.chunks(8) {
        tuple.write_slice(hash);
        summary.encode(&mut tuple);
    }
    CompactTupleSketch::deserialize(tuple.as_slice()).map_err(refusal)
}

impl Summary for Nothing {
    const NUMBER: Option<DataType> = None;

    fn new(_: Mode) -> Self {
        Self
    }

    fn of_rows(arguments: &[Vector]) -> Result<Vec<Self>> {
        Ok(vec![Self; arguments[0].len()])
    }

    fn absorb(&mut self, _: Self) {}

    fn read(caller: &Caller, bytes: &[u8]) -> Result<CompactTupleSketch<Self>> {
        read_theta(caller, bytes, Self)
    }

    fn write(sketch: &CompactTupleSketch<Self>) -> Result<Vec<u8>> {
        const SINGLE_ITEM: u8 = 0x20;
        let theta = CompactThetaSketch::deserialize(&THETA.relabel(sketch.serialize()));
        let mut bytes = theta.map_err(Error::internal)?.serialize_compressed();
        // Spark leaves the seed's hash out of an empty sketch, and flags one of a single key.
        if sketch.is_empty() {
            bytes[6..].fill(0);
        } else if sketch.num_retained() == 1 && !sketch.is_estimation_mode() {
            bytes[5] |= SINGLE_ITEM;
        }
        Ok(bytes)
    }
}

impl<N: Number> Summary for Measure<N> {
    const NUMBER: Option<DataType> = Some(N::TYPE);

    fn new(mode: Mode) -> Self {
        Self { number: N::STARTS[mode as usize], mode }
    }

    fn of_rows(arguments: &[Vector]) -> Result<Vec<Self>> {
        let column = arguments[1].flatten();
        Ok(column.numbers()?.iter().map(|&number| Self { number, mode: Mode::Sum }).collect())
    }

    fn absorb(&mut self, Self { number, .. }: Self) {
        self.number = match self.mode {
            Mode::Sum => self.number.plus(number),
            Mode::Min if number < self.number => number,
            Mode::Max if number > self.number => number,
            Mode::Min | Mode::Max => self.number,
            Mode::AlwaysOne => Self::new(self.mode).number,
        };
    }

    fn read(caller: &Caller, bytes: &[u8]) -> Result<CompactTupleSketch<Self>> {
        CompactTupleSketch::deserialize(bytes).map_err(|_| TUPLE.refusal(caller, bytes))
    }

    fn write(sketch: &CompactTupleSketch<Self>) -> Result<Vec<u8>> {
        // Spark does not flag a tuple sketch as ordered, and gives even an empty one the seed's hash.
        const ORDERED: u8 = 0x10;
        const SEED_HASH: [u8; 2] = [0xcc, 0x93];
        let mut bytes = sketch.serialize();
        bytes[5] &= !ORDERED;
        bytes[6..8].copy_from_slice(&SEED_HASH);
        Ok(bytes)
    }
}
