//! Spark's row hashes, and digests of bytes.

use firesteel_types::DataType::{self, Binary, Integer, Long, String};
use firesteel_types::{CalendarInterval, Result, recurse};
use firesteel_vector::{Flat, Native, Values};
use sha2::Digest;

use crate::adapters::Call;
use crate::conditions::mismatch;
use crate::{BoundScalar, CallSite, Function, Signature};

const SEED: u64 = 42;

pub(crate) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["hash"],
        python: &["hash(*cols: ColumnOrName)"],
        doc: "The 32-bit Murmur3 hash of some values, by which Spark partitions rows.",
        example: ("hash(1)", "-559580957"),
        strict: false,
        ..Function::scalar(|site| {
            let types = site.data_types();
            row_hash(site, Integer)?.kernel(move |call| {
                let hashes =
                    hash_rows(call, &types, |bytes, seed| murmur3(bytes, seed as u32).into());
                Ok(Flat::new(Vec::from_iter(hashes.into_iter().map(|hash| hash as i32)), None))
            })
        })
    },
    Function {
        names: &["xxhash64"],
        python: &["xxhash64(*cols: ColumnOrName)"],
        doc: "The 64-bit xxHash of some values.",
        example: ("xxhash64(1)", "-6698625589789238999"),
        strict: false,
        ..Function::scalar(|site| {
            let types = site.data_types();
            row_hash(site, Long)?.kernel(move |call| {
                let hashes = xxhash_rows(call, &types);
                Ok(Flat::new(Vec::from_iter(hashes.into_iter().map(u64::cast_signed)), None))
            })
        })
    },
    Function {
        names: &["md5"],
        python: &["md5(col: ColumnOrName)"],
        doc: "The MD5 digest of some bytes, in hexadecimal.",
        example: ("md5('a')", "0cc175b9c0f1b6a831c399e269772661"),
        ..Function::scalar(|site| digest(site, write_digest::<md5::Md5>))
    },
    Function {
        names: &["sha1", "sha"],
        python: &["sha1(col: ColumnOrName)", "sha(col: ColumnOrName)"],
        doc: "The SHA-1 digest of some bytes, in hexadecimal.",
        example: ("sha1('abc')", "a9993e364706816aba3e25717850c26c9cd0d89d"),
        ..Function::scalar(|site| digest(site, write_digest::<sha1::Sha1>))
    },
    Function {
        names: &["sha2"],
        python: &["sha2(col: ColumnOrName, numBits: int)"],
        doc: "The SHA-2 digest of some bytes with 224, 256, 384 or 512 bits, in hexadecimal.",
        example: ("left(sha2('a', 256), 16)", "ca978112ca1bbdca"),
        ..Function::scalar(|site| {
            site.signature(&[Binary, Integer], String)?.always_nullable().kernel(|call| {
                call.write(|(bytes, bits): (&[u8], i32), out| {
                    let write = match bits {
                        224 => write_digest::<sha2::Sha224>,
                        0 | 256 => write_digest::<sha2::Sha256>,
                        384 => write_digest::<sha2::Sha384>,
                        512 => write_digest::<sha2::Sha512>,
                        _ => return None,
                    };
                    write(bytes, out);
                    Some(())
                })
            })
        })
    },
    Function {
        names: &["crc32"],
        python: &["crc32(col: ColumnOrName)"],
        doc: "The CRC-32 checksum of some bytes.",
        example: ("crc32('a')", "3904355907"),
        ..Function::scalar(|site| {
            site.signature(&[Binary], Long)?
                .kernel(|call| call.map(|bytes: &[u8]| i64::from(crc32fast::hash(bytes))))
        })
    },
];

fn digest(site: &CallSite, write: fn(&[u8], &mut Vec<u8>)) -> Result<BoundScalar> {
    site.signature(&[Binary], String)?.kernel(move |call| call.write(write))
}

fn write_digest<D: Digest>(bytes: &[u8], out: &mut Vec<u8>) {
    crate::strings::write_hexadecimal(&D::digest(bytes), b"0123456789abcdef", out);
}

fn row_hash(site: &CallSite, returns: DataType) -> Result<Signature> {
    site.arity(1..)?;
    if site.data_types().iter().any(crate::nested::has_map) {
        return Err(mismatch("DATATYPE_MISMATCH.HASH_MAP_TYPE")
            .error(format!("{} cannot hash maps, whose order is arbitrary.", site.quoted_name()))
            .with("functionName", site.quoted_name()));
    }
    if site.data_types().iter().any(DataType::has_variant) {
        return Err(mismatch("DATATYPE_MISMATCH.HASH_VARIANT_TYPE")
            .error(format!("{} cannot hash variants.", site.quoted_name()))
            .with("functionName", site.quoted_name()));
    }
    Ok(site.casting_to(site.data_types(), returns).with_nullable(false))
}

pub(crate) fn xxhash_rows(call: Call, types: &[DataType]) -> Vec<u64> {
    hash_rows(call, types, |bytes, seed| twox_hash::XxHash64::oneshot(seed, bytes))
}

/// Each value's hash is the seed of the next. A null leaves the hash as it is.
fn hash_rows(call: Call, types: &[DataType], hash: impl Fn(&[u8], u64) -> u64 + Copy) -> Vec<u64> {
    let mut hashes = vec![SEED; call.rows];
    for (column, data_type) in call.arguments.iter().zip(types) {
        let (flat, seeds) = (column.entries(), hashes.iter_mut().enumerate());
        let entries = seeds.map(|(row, seed)| (column.entry_of(row), seed));
        let entries = entries.filter(|(entry, _)| !flat.is_null(*entry));
        match (flat.values(), data_type) {
            (Values::I32(numbers), _) => {
                entries.for_each(|(at, seed)| *seed = hash(&numbers[at].to_le_bytes(), *seed))
            }
            (Values::I64(numbers), Long) => {
                entries.for_each(|(at, seed)| *seed = hash(&numbers[at].to_le_bytes(), *seed))
            }
            (Values::Strings(text), _) => {
                entries.for_each(|(at, seed)| *seed = hash(text.get(at), *seed))
            }
            _ => {
                entries.for_each(|(at, seed)| *seed = hash_value(flat, data_type, at, *seed, hash))
            }
        }
    }
    hashes
}

fn hash_value(
    flat: &Flat,
    data_type: &DataType,
    row: usize,
    seed: u64,
    hash: impl Fn(&[u8], u64) -> u64 + Copy,
) -> u64 {
    if flat.is_null(row) {
        return seed;
    }
    let integer = |value: i32| hash(&value.to_le_bytes(), seed);
    let long = |value: i64| hash(&value.to_le_bytes(), seed);
    let decimal = |unscaled: i128, precision: u8| {
        if precision <= 18 {
            return long(unscaled as i64);
        }
        // The shortest big-endian two's complement, as Java's `BigInteger` gives it.
        let sign_bits = (unscaled ^ unscaled >> 127).leading_zeros() as usize;
        hash(&unscaled.to_be_bytes()[(sign_bits - 1) / 8..], seed)
    };
    match (flat.values(), data_type.storage()) {
        (Values::Boolean(bits), _) => integer(bits.value(row).into()),
        (Values::I8(numbers), _) => integer(numbers[row].into()),
        (Values::I16(numbers), _) => integer(numbers[row].into()),
        (Values::I32(numbers), _) => integer(numbers[row]),
        (Values::I64(numbers), DataType::Decimal(own)) => {
            decimal(numbers[row].into(), own.precision)
        }
        (Values::I64(numbers), _) => long(numbers[row]),
        (Values::I128(numbers), DataType::Decimal(own)) => decimal(numbers[row], own.precision),
        (Values::I128(numbers), _) => {
            let interval = CalendarInterval::unpack(numbers[row]);
            hash(&interval.months.to_le_bytes(), long(interval.microseconds))
        }
        (Values::F32(numbers), _) => {
            let normal = if numbers[row].is_nan() { f32::NAN } else { numbers[row] + 0.0 };
            integer(normal.to_bits().cast_signed())
        }
        (Values::F64(numbers), _) => long(numbers[row].word().cast_signed()),
        (Values::Strings(text), _) => hash(text.get(row), seed),
        (Values::List { offsets, items }, DataType::Array { element, .. }) => recurse(|| {
            let span = offsets[row] as usize..offsets[row + 1] as usize;
            span.fold(seed, |seed, item| hash_value(items, element, item, seed, hash))
        }),
        (Values::Struct { fields, .. }, DataType::Struct(members)) => recurse(|| {
            fields.iter().zip(members.iter()).fold(seed, |seed, (field, member)| {
                hash_value(field, &member.data_type, row, seed, hash)
            })
        }),
        (Values::List { .. } | Values::Struct { .. }, _) => seed,
    }
}

/// Spark's variant, which mixes each byte after the last whole word as a signed word of its own.
#[inline]
pub(crate) fn murmur3(bytes: &[u8], seed: u32) -> u32 {
    let mix = |hash: u32, word: u32| {
        let word = word.wrapping_mul(0xcc9e_2d51).rotate_left(15).wrapping_mul(0x1b87_3593);
        (hash ^ word).rotate_left(13).wrapping_mul(5).wrapping_add(0xe654_6b64)
    };
    let (words, tail) = bytes.as_chunks();
    let hash = words.iter().map(|word| u32::from_le_bytes(*word)).fold(seed, mix);
    let hash = tail.iter().map(|&byte| byte as i8 as u32).fold(hash, mix) ^ bytes.len() as u32;
    let hash = (hash ^ hash >> 16).wrapping_mul(0x85eb_ca6b);
    let hash = (hash ^ hash >> 13).wrapping_mul(0xc2b2_ae35);
    hash ^ hash >> 16
}
