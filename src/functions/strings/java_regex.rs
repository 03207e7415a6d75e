//! Java's regular expressions, translated for `fancy-regex`.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use fancy_regex::{Captures, Regex, RegexBuilder};
use firesteel_types::{Condition, Error, ErrorClass, Result, check_cancelled};

use super::short_regex::{Groups, ShortRegex};
use crate::conditions::invalid_parameter;

const PATTERN: Condition =
    Condition::new(ErrorClass::Runtime, "INVALID_PARAMETER_VALUE.PATTERN", "22023");

const MOST_SETBACKS: usize = 4096;

const LINE_ENDS: [char; 5] = ['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}'];
const BEFORE_LAST_LINE_END: &str = r"(?=(?:\r\n|(?<!\r)\n|[\r\x{85}\x{2028}\x{2029}])?\z)";

pub struct JavaRegex {
    pub source: String,
    function: &'static str,
    regex: Regex,
    /// Whether even a short text can take long, as with look-around or a back-reference.
    may_backtrack: bool,
    /// Made for the first search.
    short: OnceLock<Option<ShortRegex>>,
    /// How often that gave up. A pattern that backtracks much is left to the library.
    setbacks: AtomicUsize,
    /// Java's `$` also matches before a final line break. That takes look-ahead, which is slow, so
    /// only text that ends in one pays for it.
    for_final_line_end: OnceLock<Result<Regex>>,
}

/// A match, with its groups if they were asked for.
pub enum Found<'a> {
    Short(Groups),
    Whole(Range<usize>),
    Captures(Captures<'a, str>),
}

impl Found<'_> {
    #[inline]
    pub fn group(&self, index: usize) -> Option<Range<usize>> {
        match self {
            Self::Short(groups) => groups.get(index),
            Self::Whole(range) => (index == 0).then(|| range.clone()),
            Self::Captures(captures) => captures.get(index).map(|group| group.range()),
        }
    }

    #[inline]
    pub fn range(&self) -> Range<usize> {
        self.group(0).unwrap_or_default()
    }
}

impl JavaRegex {
    pub fn new(source: &str, function: &'static str) -> Result<Self> {
        let regex = compile(source, r"\z", function)?;
        let may_backtrack = source.as_bytes().windows(2).any(|pair| {
            matches!(pair, b"(?" | [b'\\', b'1'..=b'9' | b'k'] | [b'+' | b'*' | b'?', b'+'])
        });
        let (short, setbacks, for_final_line_end) = Default::default();
        Ok(Self {
            source: source.to_owned(),
            function,
            regex,
            may_backtrack,
            short,
            setbacks,
            for_final_line_end,
        })
    }

    /// Not counting the whole match.
    pub fn groups(&self) -> usize {
        self.regex.captures_len() - 1
    }

    pub fn group_named(&self, name: &str) -> Option<usize> {
        self.regex.capture_names().position(|own| own == Some(name))
    }

    fn for_text(&self, text: &str) -> Result<&Regex> {
        if self.may_backtrack || text.len() > 256 {
            check_cancelled()?;
        }
        if matches!(text.as_bytes(), [.., b' '..=b'~']) || !text.ends_with(LINE_ENDS) {
            return Ok(&self.regex);
        }
        let compile = || compile(&self.source, BEFORE_LAST_LINE_END, self.function);
        self.for_final_line_end.get_or_init(compile).as_ref().map_err(Error::clone)
    }

    pub fn is_match(&self, text: &str) -> Result<bool> {
        self.for_text(text)?.is_match(text).map_err(gave_up)
    }

    pub fn matches<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Result<Range<usize>>> {
        self.search(text, false).map(|found| found.map(|found| found.range()))
    }

    /// The matches in order. As in Java, an empty match may directly follow one that is not.
    #[inline]
    pub fn search<'a>(
        &'a self,
        text: &'a str,
        with_groups: bool,
    ) -> impl Iterator<Item = Result<Found<'a>>> {
        let compile = || ShortRegex::new(&translate(&self.source, r"\z"));
        let suits = ShortRegex::suits(text)
            && !matches!(text.as_bytes(), [.., b'\n' | b'\r'])
            && self.setbacks.load(Relaxed) < MOST_SETBACKS;
        let mut short = suits.then(|| self.short.get_or_init(compile).as_ref()).flatten();
        let mut next = Some(0);
        std::iter::from_fn(move || {
            let from = next.take()?;
            let found = match short.map(|short| short.find(text.as_bytes(), from)) {
                Some(Ok(groups)) => Ok(Found::Short(groups?)),
                _ => {
                    if short.take().is_some() {
                        self.setbacks.fetch_add(1, Relaxed);
                    }
                    self.find(text, from, with_groups).transpose()?
                }
            };
            next = match found.as_ref().map(Found::range) {
                Ok(empty) if empty.is_empty() => {
                    text[empty.end..].chars().next().map(|letter| empty.end + letter.len_utf8())
                }
                Ok(found) => Some(found.end),
                Err(_) => None,
            };
            Some(found)
        })
    }

    fn find<'a>(&self, text: &'a str, from: usize, with_groups: bool) -> Result<Option<Found<'a>>> {
        let regex = self.for_text(text)?;
        Ok(match with_groups {
            true => regex.captures_from_pos(text, from).map_err(gave_up)?.map(Found::Captures),
            false => {
                let found = regex.find_from_pos(text, from).map_err(gave_up)?;
                found.map(|found| Found::Whole(found.range()))
            }
        })
    }
}

fn gave_up(error: fancy_regex::Error) -> Error {
    Error::not_implemented(format!("A regular expression that backtracks this much ({error})"))
}

fn compile(source: &str, end_of_text: &str, function: &str) -> Result<Regex> {
    // Its rewrites change what some lazy patterns match, such as `a+b*?a*`.
    RegexBuilder::new(&translate(source, end_of_text)).optimize(false).build().map_err(|error| {
        invalid_parameter(PATTERN, function, "regexp", &format!("'{source}' ({error})"))
            .with("value", format!("'{source}'"))
    })
}

/// The flags that change what a construct translates to.
#[derive(Clone, Copy, Default)]
struct Flags {
    dot_all: bool,
    multiline: bool,
    unicode_classes: bool,
}

fn translate(source: &str, end_of_text: &str) -> String {
    let (mut out, mut rest) = (String::new(), source);
    let (mut flags, mut outer_flags, mut class_depth) = (Flags::default(), Vec::new(), 0);
    while let Some(letter) = take_letter(&mut rest) {
        match (letter, class_depth) {
            ('\\', _) => translate_escape(&mut rest, flags, end_of_text, &mut out),
            ('[', _) => {
                class_depth += 1;
                out.push('[');
                out.extend(take_prefix(&mut rest, "^").then_some('^'));
                // Java takes a leading `]` as itself, and has no `[:name:]` classes.
                out.extend(take_prefix(&mut rest, "]").then_some(r"\]"));
                out.extend(take_prefix(&mut rest, ":").then_some(r"\x3a"));
            }
            (']', 1..) => {
                class_depth -= 1;
                out.push(']');
            }
            // The library would take `--` and `~~` for operations on sets.
            ('-', 1..) if out.ends_with('-') => out.push_str(r"\x2d"),
            ('~', 1..) => out.push_str(r"\x7e"),
            ('.', 0) if !flags.dot_all => out.push_str(r"[^\n\r\x{85}\x{2028}\x{2029}]"),
            ('$', 0) if !flags.multiline => out.push_str(end_of_text),
            ('(', 0) => {
                let before = flags;
                match translate_flags(&mut rest, &mut flags) {
                    Some((kept, ')')) if kept.is_empty() => {}
                    Some((kept, ')')) => out.push_str(&format!("(?{kept})")),
                    group => {
                        outer_flags.push(before);
                        out.push('(');
                        out.extend(group.map(|(kept, _)| format!("?{kept}:")));
                    }
                }
            }
            (')', 0) => {
                flags = outer_flags.pop().unwrap_or(flags);
                out.push(')');
            }
            _ => out.push(letter),
        }
    }
    out
}

/// Reads the `?i-s:` or `?i)` after a parenthesis. Gives the flags that the library knows, and the
/// character after them.
fn translate_flags(rest: &mut &str, flags: &mut Flags) -> Option<(String, char)> {
    let listed = rest.strip_prefix('?')?;
    let (letters, after) = listed.split_at(listed.find(|letter| !"imsuxU-".contains(letter))?);
    let closing = after.chars().next().filter(|closing| matches!(closing, ':' | ')'))?;
    let (on, off) = letters.split_once('-').unwrap_or((letters, ""));
    let each =
        [(&mut flags.dot_all, 's'), (&mut flags.multiline, 'm'), (&mut flags.unicode_classes, 'U')];
    for (flag, letter) in each {
        *flag = (*flag || on.contains(letter)) && !off.contains(letter);
    }
    *rest = &after[1..];
    Some((letters.replace(['u', 'U'], "").trim_end_matches('-').to_owned(), closing))
}

fn translate_escape(rest: &mut &str, flags: Flags, end_of_text: &str, out: &mut String) {
    let literal = |code: u32| format!(r"\x{{{code:x}}}");
    let Some(letter) = take_letter(rest) else { return out.push('\\') };
    let class = match letter.to_ascii_lowercase() {
        'd' if !flags.unicode_classes => Some("0-9"),
        'w' if !flags.unicode_classes => Some("0-9A-Za-z_"),
        's' if !flags.unicode_classes => Some(r"\x20\t-\r"),
        'h' => Some(r"\t\p{Zs}\x{180e}"),
        'v' => Some(r"\n-\r\x{85}\x{2028}\x{2029}"),
        'p' => take_posix_class(rest),
        _ => None,
    };
    out.push_str(&match (letter, class) {
        (_, Some(class)) => format!("[{}{class}]", if letter.is_uppercase() { "^" } else { "" }),
        ('Q', _) => {
            let (quoted, after) = rest.split_once(r"\E").unwrap_or((rest, ""));
            *rest = after;
            quoted.chars().map(|letter| literal(letter.into())).collect()
        }
        ('Z', _) => end_of_text.to_owned(),
        ('0', _) => {
            let digits = rest.bytes().take(3).take_while(|digit| (b'0'..b'8').contains(digit));
            let (octal, after) = rest.split_at(digits.count());
            *rest = after;
            u32::from_str_radix(octal, 8).map_or_else(|_| r"\0".to_owned(), literal)
        }
        ('p' | 'P', _) if take_prefix(rest, "{Is") => format!(r"\{letter}{{"),
        _ if letter.is_ascii_alphanumeric() => format!(r"\{letter}"),
        _ => literal(letter.into()),
    });
}

/// Reads `{Alpha}` and its kin, which are ASCII only.
fn take_posix_class(rest: &mut &str) -> Option<&'static str> {
    const CLASSES: [(&str, &str); 13] = [
        ("{Lower}", "a-z"),
        ("{Upper}", "A-Z"),
        ("{ASCII}", r"\x00-\x7f"),
        ("{Alpha}", "A-Za-z"),
        ("{Digit}", "0-9"),
        ("{Alnum}", "0-9A-Za-z"),
        ("{Punct}", r"\x21-\x2f\x3a-\x40\x5b-\x60\x7b-\x7e"),
        ("{Graph}", r"\x21-\x7e"),
        ("{Print}", r"\x20-\x7e"),
        ("{Blank}", r"\x20\t"),
        ("{Cntrl}", r"\x00-\x1f\x7f"),
        ("{XDigit}", "0-9A-Fa-f"),
        ("{Space}", r"\x20\t-\r"),
    ];
    CLASSES.iter().find(|(name, _)| take_prefix(rest, name)).map(|(_, class)| *class)
}

fn take_letter(rest: &mut &str) -> Option<char> {
    let letter = rest.chars().next()?;
    *rest = &rest[letter.len_utf8()..];
    Some(letter)
}

fn take_prefix(rest: &mut &str, prefix: &str) -> bool {
    rest.strip_prefix(prefix).map(|after| *rest = after).is_some()
}
