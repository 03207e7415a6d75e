//! The parts of a URL by the grammar of RFC 2396, as in Java, and the escapes of HTML forms.

use std::borrow::Cow;
use std::net::{Ipv4Addr, Ipv6Addr};

use firesteel_codecs::spelling::hexadecimal;
use firesteel_types::{Condition, DataType, ErrorClass, Result};

use super::encoding::read_hexadecimal;
use crate::adapters::Optional;
use crate::{BoundScalar, CallSite, Function};

const CANNOT_DECODE_URL: Condition =
    Condition::new(ErrorClass::IllegalArgument, "CANNOT_DECODE_URL", "22546");
const INVALID_URL: Condition = Condition::new(ErrorClass::IllegalArgument, "INVALID_URL", "22P02");
const STRINGS: [DataType; 3] = [DataType::String, DataType::String, DataType::String];

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["url_encode"],
        python: &["url_encode(str: ColumnOrName)"],
        doc: "A string with the escapes of an HTML form.",
        example: ("url_encode('a b/c')", "a+b%2Fc"),
        ..Function::scalar(|site| {
            site.signature(&STRINGS[..1], DataType::String)?.always_nullable().kernel(|call| {
                call.write(|text: Cow<str>, out| {
                    text.bytes().for_each(|byte| match byte {
                        b' ' => out.push(b'+'),
                        _ if byte.is_ascii_alphanumeric() || b".-*_".contains(&byte) => {
                            out.push(byte)
                        }
                        _ => out.extend(b"%".iter().chain(&hexadecimal(byte))),
                    })
                })
            })
        })
    },
    Function {
        names: &["url_decode"],
        python: &["url_decode(str: ColumnOrName)"],
        doc: "A string without the escapes of an HTML form.",
        example: ("url_decode('a+b%2Fc')", "a b/c"),
        ..Function::scalar(|site| url_decode(site, true))
    },
    Function {
        names: &["try_url_decode"],
        python: &["try_url_decode(str: ColumnOrName)"],
        doc: "As `url_decode`, but null for a malformed escape.",
        example: ("try_url_decode('%')", "NULL"),
        ..Function::scalar(|site| url_decode(site, false))
    },
    Function {
        names: &["parse_url"],
        python: &["parse_url(url: ColumnOrName, partToExtract: ColumnOrName, \
             key: ColumnOrName | None = None)"],
        doc: "A URL's PROTOCOL, AUTHORITY, USERINFO, HOST, PATH, FILE, REF, QUERY or a parameter.",
        example: ("parse_url('/find?a=1&b=2', 'QUERY', 'b')", "2"),
        ..Function::scalar(|site| parse_url(site, site.semantics.ansi))
    },
    Function {
        names: &["try_parse_url"],
        python: &["try_parse_url(url: ColumnOrName, partToExtract: ColumnOrName, \
             key: ColumnOrName | None = None)"],
        doc: "As `parse_url`, but null for a malformed URL.",
        example: ("try_parse_url('a b', 'PATH')", "NULL"),
        ..Function::scalar(|site| parse_url(site, false))
    },
];

fn unescape(mut text: &[u8]) -> Option<String> {
    let mut bytes = Vec::with_capacity(text.len());
    while let Some((&first, rest)) = text.split_first() {
        text = rest;
        match first {
            b'%' => read_hexadecimal(text.split_off(..2)?, &mut bytes)?,
            b'+' => bytes.push(b' '),
            _ => bytes.push(first),
        }
    }
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

fn url_decode(site: &CallSite, raises: bool) -> Result<BoundScalar> {
    site.signature(&STRINGS[..1], DataType::String)?.always_nullable().fallible_kernel(
        raises,
        move |call| {
            call.map(|url: Cow<str>| match unescape(url.as_bytes()) {
                None if raises => Err(CANNOT_DECODE_URL
                    .error(format!("The URL {url} has a malformed escape."))
                    .with("url", url)),
                text => Ok(text),
            })
        },
    )
}

fn parse_url(site: &CallSite, raises: bool) -> Result<BoundScalar> {
    site.signature_from(2, &STRINGS, DataType::String)?.always_nullable().fallible_kernel(
        raises,
        move |call| {
            call.map(
                |(text, part, Optional(key)): (Cow<str>, Cow<str>, Optional<Cow<str>>)| match (
                    Url::parse(&text),
                    key,
                ) {
                    (_, Some(_)) if part != "QUERY" => Ok(None),
                    (None, _) if raises => Err(INVALID_URL
                        .error(format!(
                            "The URL {text} is invalid. Use `try_parse_url` to get NULL."
                        ))
                        .with("url", &text)),
                    (None, _) => Ok(None),
                    (Some(url), None) => Ok(url.part(&part).map(Cow::into_owned)),
                    (Some(url), Some(key)) => {
                        let mut pairs = url.query.unwrap_or_default().split('&');
                        Ok(pairs
                            .find_map(|pair| pair.strip_prefix(&*key)?.strip_prefix('='))
                            .map(str::to_owned))
                    }
                },
            )
        },
    )
}

#[derive(Default)]
struct Url<'a> {
    scheme: Option<&'a str>,
    authority: Option<&'a str>,
    path: Option<&'a str>,
    query: Option<&'a str>,
    fragment: Option<&'a str>,
}

/// What comes before `mark`, and what comes after it if it is there.
fn cut(text: &str, mark: char) -> (&str, Option<&str>) {
    text.split_once(mark).map_or((text, None), |(before, after)| (before, Some(after)))
}

impl<'a> Url<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let is_illegal = |c: char| c.is_whitespace() || c.is_control() || "\"<>\\^`{|}".contains(c);
        let is_escape = |after: &str| {
            after.get(..2).is_some_and(|pair| pair.bytes().all(|digit| digit.is_ascii_hexdigit()))
        };
        let (mut rest, fragment) = cut(text, '#');
        if text.contains(is_illegal)
            || !text.split('%').skip(1).all(is_escape)
            || fragment.is_some_and(|after| after.contains('#'))
        {
            return None;
        }
        let mut url = Self { fragment, ..Self::default() };
        if let Some((scheme, after)) =
            rest.split_once(':').filter(|(scheme, _)| !scheme.contains(['/', '?']))
        {
            let is_name = scheme.starts_with(|first: char| first.is_ascii_alphabetic())
                && scheme
                    .bytes()
                    .all(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte));
            (url.scheme, rest) = (Some(is_name.then_some(scheme)?), after);
            if !rest.starts_with('/') {
                return (!rest.is_empty()).then_some(url);
            }
        }
        (rest, url.query) = cut(rest, '?');
        if let Some(after) = rest.strip_prefix("//") {
            let (authority, path) = after.split_at(after.find('/').unwrap_or(after.len()));
            (url.authority, rest) = (Some(authority).filter(|name| !name.is_empty()), path);
            let is_bare = after.is_empty() && url.query.or(fragment).is_none();
            if is_bare || authority.contains(['[', ']']) && url.server().is_none() {
                return None;
            }
        }
        (!rest.contains(['[', ']'])).then_some(Self { path: Some(rest), ..url })
    }

    /// The user and the host, if the authority has the form of a server's.
    fn server(&self) -> Option<(Option<&'a str>, &'a str)> {
        let (user, address) = match cut(self.authority?, '@') {
            (user, Some(address)) => (Some(user), address),
            (address, None) => (None, address),
        };
        let is_port = |(_, port): &(&str, &str)| port.bytes().all(|digit| digit.is_ascii_digit());
        let host = address.rsplit_once(':').filter(is_port).map_or(address, |(host, _)| host);
        let name = host.strip_suffix('.').unwrap_or(host);
        let is_label = |label: &str| {
            !label.is_empty()
                && label.trim_matches('-') == label
                && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
        };
        let is_name = name.split('.').all(is_label)
            && name.rsplit_once('.').is_none_or(|(_, last)| last.starts_with(char::is_alphabetic));
        let bracketed = host.strip_prefix('[').and_then(|inside| inside.strip_suffix(']'));
        let is_address = host.parse::<Ipv4Addr>().is_ok()
            || bracketed.is_some_and(|inside| inside.parse::<Ipv6Addr>().is_ok());
        (is_name || is_address).then_some((user, host))
    }

    fn part(&self, name: &str) -> Option<Cow<'a, str>> {
        let part = match (name, self.query) {
            ("FILE", Some(query)) => return Some(format!("{}?{query}", self.path?).into()),
            ("FILE" | "PATH", _) => self.path,
            ("QUERY", query) => query,
            ("PROTOCOL", _) => self.scheme,
            ("AUTHORITY", _) => self.authority,
            ("USERINFO", _) => self.server()?.0,
            ("HOST", _) => Some(self.server()?.1),
            ("REF", _) => self.fragment,
            _ => None,
        };
        part.map(Cow::Borrowed)
    }
}
