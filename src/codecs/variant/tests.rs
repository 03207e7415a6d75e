//! Variants survive their encoding, and damaged bytes are refused.

use super::{Encoder, Node, Path, Variant};
use crate::json::parse_variant;
use crate::text::{Zone, written};

/// JSON as a variant prints it: compact, with names in order.
fn document(random: &mut fastrand::Rng, depth: u32) -> String {
    let most = if depth == 0 { 400 } else { 4 };
    let members = |random: &mut fastrand::Rng| {
        Vec::from_iter((0..random.usize(..most)).map(|_| document(random, depth + 1)))
    };
    match random.u8(if depth < 3 { 0..7 } else { 0..5 }) {
        0 => "null".into(),
        1 => random.bool().to_string(),
        2 => (random.i64(..) >> random.u32(..64)).to_string(),
        3 => format!("{}.{}1", random.u64(..) >> random.u32(..64), random.u16(..)),
        4 => format!("\"{}\"", "é\\n".repeat(random.usize(..40))),
        5 => format!("[{}]", members(random).join(",")),
        _ => {
            let named = members(random).into_iter().enumerate();
            let named = named.map(|(at, value)| format!("\"long name {at:03}\":{value}"));
            format!("{{{}}}", Vec::from_iter(named).join(","))
        }
    }
}

fn json(variant: Variant) -> String {
    written(|out| variant.write_json(&Zone::UTC, out).unwrap())
}

#[test]
fn documents_print_as_they_were_written() {
    let (mut random, mut encoder) = (fastrand::Rng::with_seed(1), Encoder::default());
    for _ in 0..200 {
        let text = document(&mut random, 0);
        encoder.clear();
        parse_variant(text.as_bytes(), &mut encoder).unwrap();
        let variant = encoder.finish().unwrap();
        assert!(variant.is_valid());
        assert_eq!(json(variant), text);
        let Node::Object(members) = variant.node().unwrap() else { continue };
        for (name, value) in members.iter().map(Result::unwrap) {
            let path = [b"$.", name].concat();
            let found = Path::parse(&path).unwrap().follow(variant).unwrap().unwrap();
            assert_eq!(found.value.as_ptr(), value.value.as_ptr());
        }
    }
}

#[test]
fn damaged_bytes_are_read_or_refused() {
    let (mut random, mut encoder) = (fastrand::Rng::with_seed(2), Encoder::default());
    for _ in 0..5000 {
        encoder.clear();
        parse_variant(document(&mut random, 1).as_bytes(), &mut encoder).unwrap();
        let sound = encoder.finish().unwrap();
        let mut parts = [sound.value.to_vec(), sound.metadata.to_vec()];
        let part = &mut parts[random.usize(..2)];
        let position = random.usize(..part.len());
        part[position] = random.u8(..);
        let variant = Variant { value: &parts[0], metadata: &parts[1] };
        let printed = variant.write_json(&Zone::UTC, &mut Vec::new());
        assert!(printed.is_ok() || !variant.is_valid());
    }
}
