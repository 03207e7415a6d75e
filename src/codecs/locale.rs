//! Numbers whose decimal mark may be a comma, and whose digits may be grouped.

use firesteel_types::{Error, Result};

use crate::options::OptionReader;

const POINT_LANGUAGES: &str = "en ja zh ko hi th he ms ga mt fil sw ta te";
const POINT_REGIONS: &str = "de-ch de-li it-ch es-mx es-us es-pr es-do es-gt es-hn es-ni es-pa \
                             es-pe es-sv es-419";
const COMMA_LANGUAGES: &str = "de fr es it pt nl ru pl sv da nb nn no fi cs sk hu ro tr el uk bg \
                               hr sl sr lt lv et id vi ca is";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    /// The mark of the `locale` option, if that is set.
    pub fn of(options: OptionReader) -> Result<Option<Self>> {
        let Some(locale) = options.text("locale") else { return Ok(None) };
        let tag = locale.to_lowercase().replace('_', "-");
        let language = tag.split('-').next().unwrap_or_default();
        let lists = |list: &str, name: &str| list.split(' ').any(|entry| entry == name);
        if lists(POINT_LANGUAGES, language) || lists(POINT_REGIONS, &tag) {
            Ok(Some(Self::Point))
        } else if lists(COMMA_LANGUAGES, language) {
            Ok(Some(Self::Comma))
        } else {
            Err(Error::not_implemented(format!("The locale `{locale}`")))
        }
    }

    /// The decimal mark and the mark between groups of digits.
    fn marks(self) -> (u8, u8) {
        if self == Self::Point { (b'.', b',') } else { (b',', b'.') }
    }

    /// `text` with a decimal point and no group marks, wherever those are, as Spark reads decimals.
    pub fn plain<'a>(self, text: &'a [u8], scratch: &'a mut Vec<u8>) -> &'a [u8] {
        let (decimal, group) = self.marks();
        if self == Self::Point && !text.contains(&group) {
            return text;
        }
        scratch.clear();
        let kept = text.iter().filter(|&&byte| byte != group);
        scratch.extend(kept.map(|&byte| if byte == decimal { b'.' } else { byte }));
        scratch
    }

    /// Whether `text` is digits, maybe in groups of three, and maybe a fraction after this mark.
    pub fn spells(self, text: &[u8]) -> bool {
        let (decimal, group) = self.marks();
        let is_digits = |part: &[u8]| !part.is_empty() && part.iter().all(u8::is_ascii_digit);
        let unsigned = text.strip_prefix(b"-").or(text.strip_prefix(b"+")).unwrap_or(text);
        let mut parts = unsigned.splitn(2, |&byte| byte == decimal);
        let whole = parts.next().unwrap_or_default();
        let mut groups = whole.split(|&byte| byte == group);
        let first = groups.next().unwrap_or_default();
        is_digits(first)
            && (first.len() == whole.len() || first.len() <= 3 && first[0] != b'0')
            && groups.all(|digits| digits.len() == 3 && is_digits(digits))
            && parts.all(is_digits)
    }
}
