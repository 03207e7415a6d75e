//! Splitting text into sentences and words, for languages that put spaces between words.

use std::borrow::Cow;

use firesteel_types::{DataType, Error};
use firesteel_vector::Builder;

use crate::{Function, Notation};

pub(super) const FUNCTIONS: &[Function] = &[Function {
    names: &["sentences"],
    python: &["sentences(string: ColumnOrName, language: ColumnOrName | None = None, \
         country: ColumnOrName | None = None)"],
    doc: "The sentences of a text, each as an array of its words.",
    example: ("sentences('Hi there! Bye.')", "[[Hi, there], [Bye]]"),
    notation: Notation::Custom(|name, given| Notation::call(name, given, &["", "", ""])),
    strict: false,
    ..Function::scalar(|site| {
        let returns = DataType::array(DataType::array(DataType::String, false), false);
        let signature =
            site.signature_from(1, &[const { DataType::String }; 3], returns.clone())?;
        signature.always_nullable().fallible_kernel(true, move |call| {
            let mut texts = Builder::new(&returns);
            call.leading(1).for_each(|text: Option<Cow<str>>| {
                let Some(text) = text else {
                    texts.push_null();
                    return Ok(true);
                };
                // From Thai on come scripts whose words only a dictionary can tell apart.
                if text.contains(|letter: char| {
                    letter >= '\u{e00}'
                        && letter.is_alphabetic()
                        && !letter.is_lowercase()
                        && !letter.is_uppercase()
                }) {
                    return Err(Error::not_implemented("`sentences` of an East Asian script"));
                }
                let (characters, sentences) =
                    (Vec::from_iter(text.chars()), &mut texts.children()[0]);
                let mut rest = &characters[..];
                while let Some(sentence) =
                    rest.split_off(..sentence_length(rest)).filter(|it| !it.is_empty())
                {
                    for word in words(sentence) {
                        sentences.children()[0].push_bytes(word.as_bytes())?;
                    }
                    sentences.end_nested()?;
                }
                texts.end_nested().map(|()| true)
            })?;
            Ok(texts.finish())
        })
    })
}];

/// A sentence ends at `!` or `?`, or at a period before a space and no small letter or digit.
fn sentence_length(text: &[char]) -> usize {
    let mut at = 0;
    while let Some(offset) = text[at..].iter().position(|mark| ".!?".contains(*mark)) {
        let marks = text[at + offset..].iter().take_while(|mark| ".!?\"')]}".contains(**mark));
        let (is_sure, end) =
            (marks.clone().any(|mark| "!?".contains(*mark)), at + offset + marks.count());
        at = end + text[end..].iter().take_while(|gap| gap.is_whitespace()).count();
        let goes_on =
            text.get(at).is_some_and(|next| at == end || next.is_lowercase() || next.is_numeric());
        if is_sure || !goes_on {
            return at;
        }
    }
    text.len()
}

/// Runs of letters and digits, with the marks that may stand between two letters or two digits.
fn words(sentence: &[char]) -> Vec<String> {
    let joins = |at: usize| match sentence.get(at.wrapping_sub(1)..at + 2) {
        Some(&[before, '-' | '_' | '\'' | '"' | '.', after])
            if before.is_alphabetic() && after.is_alphabetic() =>
        {
            true
        }
        Some(&[before, '\'' | '"' | ',' | '.', after]) => before.is_numeric() && after.is_numeric(),
        _ => false,
    };
    let spaced = sentence
        .iter()
        .enumerate()
        .map(|(at, &own)| if own.is_alphanumeric() || joins(at) { own } else { ' ' });
    String::from_iter(spaced).split_whitespace().map(str::to_owned).collect()
}
