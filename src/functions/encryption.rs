//! AES encryption and keyed hashes.

use aes_gcm::aead::consts::{U12, U16};
use aes_gcm::aead::{Aead, Payload};
use aes_gcm::aes::cipher::block_padding::Pkcs7;
use aes_gcm::aes::cipher::{
    BlockCipherDecrypt, BlockCipherEncrypt, BlockModeDecrypt, BlockModeEncrypt, BlockSizeUser,
    KeyIvInit,
};
use aes_gcm::aes::{Aes128, Aes192, Aes256};
use aes_gcm::{AesGcm, KeyInit};
use firesteel_types::DataType::{Binary, String as Text};
use firesteel_types::{Condition, Error, ErrorClass, Result};
use hmac::{Hmac, Mac};

use crate::adapters::Optional;
use crate::conditions::invalid_parameter;
use crate::{BoundScalar, CallSite, Function, Notation, Signature, Template};

const fn invalid(name: &'static str) -> Condition {
    Condition::new(ErrorClass::Runtime, name, "22023")
}

const CRYPTO_ERROR: Condition = invalid("INVALID_PARAMETER_VALUE.AES_CRYPTO_ERROR");
const IV_LENGTH: Condition = invalid("INVALID_PARAMETER_VALUE.AES_IV_LENGTH");
const KEY_LENGTH: Condition = invalid("INVALID_PARAMETER_VALUE.AES_KEY_LENGTH");
const HMAC_ALGORITHM: Condition = invalid("INVALID_PARAMETER_VALUE.HMAC_ALGORITHM");
const HMAC_ERROR: Condition = invalid("INVALID_PARAMETER_VALUE.HMAC_CRYPTO_ERROR");
const AES: &str = "aes_encrypt`/`aes_decrypt";
const BLOCK: usize = 16;

const DECRYPTION: Notation =
    Notation::Custom(|name, given| Notation::call(name, given, &["", "", "GCM", "DEFAULT", ""]));

pub(crate) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["aes_encrypt"],
        python: &["aes_encrypt(input: ColumnOrName, key: ColumnOrName, \
                   mode: ColumnOrName | None = None or \"GCM\", \
                   padding: ColumnOrName | None = None or \"DEFAULT\", \
                   iv: ColumnOrName | None = None or \"\", aad: ColumnOrName | None = None or \"\")"],
        doc: "Some bytes encrypted by AES in the mode GCM, CBC or ECB, after their vector if any.",
        example: ("length(aes_encrypt('Hi', '0123456789abcdef'))", "30"),
        notation: Notation::Custom(|name, given| {
            Notation::call(name, given, &["", "", "GCM", "DEFAULT", "", ""])
        }),
        ..Function::rewrite(|site| {
            encryption_signature(site)?;
            let constant = |index: usize| site.arguments.get(index)?.constant.as_ref()?.as_bytes();
            let repeatable = constant(2).is_some_and(|mode| mode.eq_ignore_ascii_case(b"ECB"))
                || constant(4).is_some_and(|vector: &[u8]| !vector.is_empty());
            let function = if repeatable { "aes repeatably" } else { "aes randomly" };
            Ok(Template::call_on(function, 0..site.arguments.len()))
        })
    },
    Function {
        names: &["aes repeatably"],
        doc: "`aes_encrypt` where it draws no random vector.",
        example: ("length(`aes repeatably`('Hi', '0123456789abcdef', 'ECB'))", "16"),
        ..Function::scalar(bind_encrypt)
    },
    Function {
        names: &["aes randomly"],
        doc: "`aes_encrypt` where equal rows must not share a result, which would show them equal.",
        example: ("length(`aes randomly`('Hi', '0123456789abcdef', 'CBC'))", "32"),
        deterministic: false,
        ..Function::scalar(bind_encrypt)
    },
    Function {
        names: &["aes_decrypt"],
        python: &["aes_decrypt(input: ColumnOrName, key: ColumnOrName, \
                   mode: ColumnOrName | None = None or \"GCM\", \
                   padding: ColumnOrName | None = None or \"DEFAULT\", \
                   aad: ColumnOrName | None = None or \"\")"],
        doc: "The bytes that `aes_encrypt` encrypted.",
        example: ("aes_decrypt(aes_encrypt('Hi', '0123456789abcdef'), '0123456789abcdef')", "Hi"),
        notation: DECRYPTION,
        ..Function::scalar(|site| bind_decrypt(site, true))
    },
    Function {
        names: &["try_aes_decrypt"],
        python: &["try_aes_decrypt(input: ColumnOrName, key: ColumnOrName, \
                   mode: ColumnOrName | None = None or \"GCM\", \
                   padding: ColumnOrName | None = None or \"DEFAULT\", \
                   aad: ColumnOrName | None = None or \"\")"],
        doc: "As `aes_decrypt`, but null where that fails.",
        example: ("try_aes_decrypt('Hi', '0123456789abcdef')", "NULL"),
        notation: DECRYPTION,
        ..Function::scalar(|site| bind_decrypt(site, false))
    },
    Function {
        names: &["hmac"],
        python: &["hmac(key: ColumnOrName, message: ColumnOrName, \
                   algorithm: ColumnOrName | None = None)"],
        doc: "The keyed hash of a message, by SHA-256 or another SHA or MD5.",
        example: (
            "hex(hmac('Jefe', 'what do ya want for nothing?', 'MD5'))",
            "750C783E6AB0B503EAA86E310A5DB738",
        ),
        notation: Notation::Custom(|name, given| Notation::call(name, given, &["", "", "SHA-256"])),
        ..Function::scalar(|site| {
            let signature = site.signature_from(2, &[Binary, Binary, Text], Binary)?;
            signature.always_nullable().fallible_kernel(true, |call| call.write(keyed_hash))
        })
    },
];

fn keyed_hash(
    (key, message, Optional(algorithm)): (&[u8], &[u8], Optional<&[u8]>),
    out: &mut Vec<u8>,
) -> Result<()> {
    fn write<M: Mac + hmac::KeyInit>(key: &[u8], message: &[u8], out: &mut Vec<u8>) -> Result<()> {
        let mac = M::new_from_slice(key).ok().filter(|_| !key.is_empty()).ok_or_else(|| {
            let error = invalid_parameter(HMAC_ERROR, "hmac", "key", "it is empty");
            error.with("detailMessage", "Empty key")
        })?;
        out.extend_from_slice(&mac.chain_update(message).finalize().into_bytes());
        Ok(())
    }
    let algorithm = algorithm.unwrap_or(b"SHA-256");
    let write = match &algorithm.to_ascii_uppercase()[..] {
        b"SHA-224" | b"SHA224" => write::<Hmac<sha2::Sha224>>,
        b"SHA-256" | b"SHA256" => write::<Hmac<sha2::Sha256>>,
        b"SHA-384" | b"SHA384" => write::<Hmac<sha2::Sha384>>,
        b"SHA-512" | b"SHA512" => write::<Hmac<sha2::Sha512>>,
        b"SHA-1" | b"SHA1" => write::<Hmac<sha1::Sha1>>,
        b"MD5" => write::<Hmac<md5::Md5>>,
        _ => {
            let given = format!("'{}'", String::from_utf8_lossy(algorithm));
            let problem =
                format!("{given} is not SHA-224, SHA-256, SHA-384, SHA-512, SHA-1 or MD5");
            let error = invalid_parameter(HMAC_ALGORITHM, "hmac", "algorithm", &problem);
            return Err(error.with("algorithm", given));
        }
    };
    write(key, message, out)
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Ecb,
    Cbc,
    Gcm,
}

/// One encryption or decryption.
struct Job<'a> {
    encrypts: bool,
    mode: Mode,
    key: &'a [u8],
    vector: &'a [u8],
    /// The additional authenticated data.
    associated: &'a [u8],
}

type Trailing<'a> = Optional<&'a [u8]>;

#[cold]
fn unsupported(name: &'static str, mode: &[u8], feature: &str) -> Error {
    let mode = String::from_utf8_lossy(mode);
    Condition::new(ErrorClass::Runtime, name, "0A000")
        .error(format!("AES in the mode {mode} does not support {feature}."))
        .with("mode", mode)
        .with("functionName", format!("`{AES}`"))
}

impl<'a> Job<'a> {
    fn new(
        key: &'a [u8],
        mode: Trailing,
        padding: Trailing,
        associated: Trailing<'a>,
    ) -> Result<Self> {
        if ![16, 24, 32].contains(&key.len()) {
            let problem = format!("it has {} bytes, not 16, 24 or 32", key.len());
            let error = invalid_parameter(KEY_LENGTH, AES, "key", &problem);
            return Err(error.with("actualLength", key.len()));
        }
        let (name, padding) = (mode.0.unwrap_or(b"GCM"), padding.0.unwrap_or(b"DEFAULT"));
        let modes =
            [(Mode::Gcm, "GCM", "NONE"), (Mode::Cbc, "CBC", "PKCS"), (Mode::Ecb, "ECB", "PKCS")];
        let is = |given: &[u8], word: &str| given.eq_ignore_ascii_case(word.as_bytes());
        let found = modes.into_iter().find(|(_, mode, usual)| {
            is(name, mode) && (is(padding, "DEFAULT") || is(padding, usual))
        });
        let (mode, ..) = found.ok_or_else(|| {
            let padding = String::from_utf8_lossy(padding);
            unsupported("UNSUPPORTED_FEATURE.AES_MODE", name, &format!("the padding {padding}"))
                .with("padding", padding)
        })?;
        let associated = associated.0.unwrap_or_default();
        if mode != Mode::Gcm && !associated.is_empty() {
            return Err(unsupported("UNSUPPORTED_FEATURE.AES_MODE_AAD", name, "additional data"));
        }
        Ok(Self { encrypts: false, mode, key, vector: &[], associated })
    }

    fn vector_length(&self) -> usize {
        match self.mode {
            Mode::Ecb => 0,
            Mode::Cbc => BLOCK,
            Mode::Gcm => 12,
        }
    }

    fn run(&self, input: &[u8]) -> Option<Vec<u8>> {
        match self.key.len() {
            16 => self.run_with::<Aes128>(input),
            24 => self.run_with::<Aes192>(input),
            _ => self.run_with::<Aes256>(input),
        }
    }

    fn run_with<Cipher>(&self, input: &[u8]) -> Option<Vec<u8>>
    where
        Cipher: BlockSizeUser<BlockSize = U16> + BlockCipherEncrypt + BlockCipherDecrypt + KeyInit,
    {
        let (key, vector) = (self.key, self.vector);
        match (self.mode, self.encrypts) {
            (Mode::Gcm, encrypts) => {
                let cipher = AesGcm::<Cipher, U12>::new_from_slice(key).ok()?;
                let (nonce, payload) =
                    (vector.try_into().ok()?, Payload { msg: input, aad: self.associated });
                if encrypts {
                    cipher.encrypt(nonce, payload)
                } else {
                    cipher.decrypt(nonce, payload)
                }
                .ok()
            }
            (_, false) if input.is_empty() => Some(Vec::new()),
            (Mode::Cbc, true) => {
                let cipher = cbc::Encryptor::<Cipher>::new_from_slices(key, vector).ok()?;
                Some(cipher.encrypt_padded_vec::<Pkcs7>(input))
            }
            (Mode::Cbc, false) => {
                let cipher = cbc::Decryptor::<Cipher>::new_from_slices(key, vector).ok()?;
                cipher.decrypt_padded_vec::<Pkcs7>(input).ok()
            }
            (Mode::Ecb, true) => {
                let cipher = ecb::Encryptor::<Cipher>::new_from_slice(key).ok()?;
                Some(cipher.encrypt_padded_vec::<Pkcs7>(input))
            }
            (Mode::Ecb, false) => {
                let cipher = ecb::Decryptor::<Cipher>::new_from_slice(key).ok()?;
                cipher.decrypt_padded_vec::<Pkcs7>(input).ok()
            }
        }
    }
}

#[cold]
fn crypto_error() -> Error {
    let problem = "the input is damaged, or was encrypted otherwise";
    invalid_parameter(CRYPTO_ERROR, AES, "expr`, `key", problem).with("detailMessage", problem)
}

fn encryption_signature(site: &CallSite) -> Result<Signature> {
    site.signature_from(2, &[Binary, Binary, Text, Text, Binary, Binary], Binary)
}

fn bind_encrypt(site: &CallSite) -> Result<BoundScalar> {
    encryption_signature(site)?.always_nullable().fallible_kernel(true, |call| {
        let mut random = vec![0; call.rows * BLOCK];
        getrandom::fill(&mut random).map_err(Error::internal)?;
        let mut fresh = random.chunks(BLOCK);
        call.write(|(input, key, mode, padding, given, associated), out| {
            let (Optional(name), Optional(given)): (Trailing, Trailing) = (mode, given);
            let job = Job::new(key, Optional(name), padding, associated)?;
            let (name, length) = (name.unwrap_or_default(), job.vector_length());
            let vector = match given.filter(|given| !given.is_empty()) {
                None => {
                    fresh.next().and_then(|bytes| bytes.get(..length)).ok_or_else(crypto_error)?
                }
                Some(given) if given.len() == length => given,
                Some(_) if length == 0 => {
                    return Err(unsupported("UNSUPPORTED_FEATURE.AES_MODE_IV", name, "a vector"));
                }
                Some(given) => {
                    let problem = format!("it has {} bytes, not {length}", given.len());
                    let error = invalid_parameter(IV_LENGTH, AES, "iv", &problem);
                    let error = error.with("mode", String::from_utf8_lossy(name));
                    return Err(error.with("actualLength", given.len()));
                }
            };
            out.extend_from_slice(vector);
            out.extend(Job { encrypts: true, vector, ..job }.run(input).ok_or_else(crypto_error)?);
            Ok(())
        })
    })
}

fn bind_decrypt(site: &CallSite, raises: bool) -> Result<BoundScalar> {
    let signature = site.signature_from(2, &[Binary, Binary, Text, Text, Binary], Binary)?;
    signature.always_nullable().fallible_kernel(raises, move |call| {
        call.write(|(input, key, mode, padding, associated): (&[u8], _, _, _, _), out| {
            let plain = Job::new(key, mode, padding, associated).and_then(|job| {
                let parts = input.split_at_checked(job.vector_length());
                let plain = parts.and_then(|(vector, rest)| Job { vector, ..job }.run(rest));
                plain.ok_or_else(crypto_error)
            });
            let written = plain.map(|plain| *out = plain);
            if raises { written.map(Some) } else { Ok(written.ok()) }
        })
    })
}
