//! Booleans as text.

/// Reads the words that a cast accepts, in either case.
pub fn parse_boolean(text: &[u8]) -> Option<bool> {
    let is = |word: &&str| text.eq_ignore_ascii_case(word.as_bytes());
    if ["true", "t", "yes", "y", "1"].iter().any(is) {
        Some(true)
    } else {
        ["false", "f", "no", "n", "0"].iter().any(is).then_some(false)
    }
}

pub fn write_boolean(value: bool, out: &mut Vec<u8>) {
    out.extend_from_slice(if value { b"true" } else { b"false" });
}
