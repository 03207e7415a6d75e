//! Properties of the tokenizer on random text.

use std::collections::BTreeMap;

use super::{Dialect, Tokenizer};
use crate::options::OptionReader;

fn dialect(options: &[(&str, &str)]) -> Dialect {
    let options: BTreeMap<_, _> = options.iter().map(|&(k, v)| (k.into(), v.into())).collect();
    Dialect::new(OptionReader::new(&options), false).unwrap()
}

fn rows(dialect: &Dialect, width: usize, text: &[u8]) -> Vec<Vec<String>> {
    let (mut window, mut rows) = (Tokenizer::new(dialect, width, text.to_vec(), 0), Vec::new());
    while let count @ 1.. = window.advance() {
        for row in 0..count {
            let field = |column| {
                let scratch = &mut Vec::new();
                let content = dialect.content(window.field(row, column), scratch);
                String::from_utf8_lossy(content.unwrap_or_default()).into_owned()
            };
            rows.push((0..width).map(field).collect());
        }
    }
    rows
}

fn random_text(random: &mut fastrand::Rng, pieces: &[&str], most: usize) -> String {
    (0..random.usize(..most)).map(|_| pieces[random.usize(..pieces.len())]).collect()
}

#[test]
fn any_text_gives_the_same_rows_wherever_it_is_cut() {
    let mut random = fastrand::Rng::with_seed(1);
    let dialects = [
        dialect(&[]),
        dialect(&[("multiline", "true")]),
        dialect(&[("multiline", "false")]),
        dialect(&[("escape", "\""), ("comment", "#"), ("ignoreleadingwhitespace", "true")]),
        dialect(&[("sep", ",#"), ("linesep", "\n")]),
    ];
    let pieces = ["a", "b", ",", ",", "\"", "\"", ",\"", "\"\n", "\\", "\n", "\r\n", " ", "#"];
    for round in 0..5000 {
        let (dialect, text) = (&dialects[round % 5], random_text(&mut random, &pieces, 30));
        let (cut, seen) = (random.usize(1..=text.len() + 1), random.usize(..=text.len()));
        let boundary = dialect.boundary(text.as_bytes(), cut, true).unwrap();
        let early = dialect.boundary(&text.as_bytes()[..seen], cut, false);
        assert!(early.is_none_or(|early| early == boundary), "{text:?} at {cut} of {seen}");
        let (before, after) = text.as_bytes().split_at(boundary);
        let parts = [rows(dialect, 4, before), rows(dialect, 4, after)].concat();
        assert_eq!(parts, rows(dialect, 4, text.as_bytes()), "{text:?} at {cut} in {dialect:?}");
    }
}

#[test]
fn regular_quoting_is_cut_as_the_careful_walk_cuts_it() {
    let mut random = fastrand::Rng::with_seed(3);
    let dialects = [dialect(&[]), dialect(&[("multiline", "false")]), dialect(&[("escape", "\\")])];
    for round in 0..3000 {
        let field = |_| match random.u32(..40) {
            0 => random_text(&mut random, &["\"", "\\", " ", ","], 3),
            1..10 => {
                format!("\"{}\"", random_text(&mut random, &["a", "a", "a", ",", "\"\"", "\n"], 4))
            }
            _ => random_text(&mut random, &["a", "bcdefghijk"], 4),
        };
        let (dialect, fields) = (&dialects[round % 3], Vec::from_iter((0..20).map(field)));
        let end = ["\n", "\r\n"][round % 2];
        let text: String = fields.chunks(3).map(|row| row.join(",") + end).collect();
        // A quote inside a field makes all the text go the careful way.
        let careful = rows(dialect, 3, format!("a\"b\n{text}").as_bytes());
        assert_eq!(rows(dialect, 3, text.as_bytes()), careful[1..], "{text:?} in {dialect:?}");
    }
}

#[test]
fn quotes_are_read_whether_doubled_or_escaped() {
    let mut random = fastrand::Rng::with_seed(2);
    for round in 0..2000 {
        let doubled = round % 2 == 0;
        let pieces = ["a", ",", "\"", "\n", " ", if doubled { "b" } else { "\\" }];
        let mut row = || (0..3).map(|_| random_text(&mut random, &pieces, 6)).collect();
        let table: Vec<Vec<String>> = vec![row(), row(), row()];
        let quoted = |field: &String| match doubled {
            true => format!("\"{}\"", field.replace('"', "\"\"")),
            false => format!("\"{}\"", field.replace('\\', "\\\\").replace('"', "\\\"")),
        };
        let line = |row: &Vec<String>| row.iter().map(quoted).collect::<Vec<_>>().join(",") + "\n";
        let text: String = table.iter().map(line).collect();
        assert_eq!(rows(&dialect(&[]), 3, text.as_bytes()), table, "{text:?}");
    }
}
