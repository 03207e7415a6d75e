"""The string functions. `make generate` writes this file from `src/functions`."""

from __future__ import annotations

from firesteel.sql.column import Column, call, column_expression, value_expression
from firesteel.sql.functions._arguments import column_or_value, optional

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firesteel.sql.column import ColumnOrName

__all__ = [
    "array_join",
    "ascii",
    "base64",
    "bin",
    "bit_length",
    "btrim",
    "char",
    "char_length",
    "character_length",
    "chr",
    "collate",
    "collation",
    "concat",
    "concat_ws",
    "contains",
    "decode",
    "elt",
    "encode",
    "endswith",
    "find_in_set",
    "format_number",
    "format_string",
    "from_base32",
    "hex",
    "ilike",
    "initcap",
    "is_valid_utf8",
    "jaro_winkler_similarity",
    "lcase",
    "left",
    "length",
    "levenshtein",
    "like",
    "locate",
    "lower",
    "lpad",
    "ltrim",
    "make_valid_utf8",
    "octet_length",
    "overlay",
    "parse_url",
    "position",
    "printf",
    "quote",
    "regexp",
    "regexp_count",
    "regexp_extract",
    "regexp_extract_all",
    "regexp_instr",
    "regexp_like",
    "regexp_replace",
    "regexp_substr",
    "repeat",
    "replace",
    "reverse",
    "right",
    "rlike",
    "rpad",
    "rtrim",
    "sentences",
    "soundex",
    "split",
    "split_part",
    "startswith",
    "substr",
    "substring",
    "substring_index",
    "to_base32",
    "to_binary",
    "to_char",
    "to_number",
    "to_varchar",
    "translate",
    "trim",
    "try_parse_url",
    "try_to_binary",
    "try_to_number",
    "try_url_decode",
    "try_validate_utf8",
    "ucase",
    "unbase64",
    "unhex",
    "upper",
    "url_decode",
    "url_encode",
    "validate_utf8",
]


def array_join(col: ColumnOrName, delimiter: str, null_replacement: str | None = None) -> Column:
    """An array's elements joined by a delimiter. Nulls are left out or replaced.

    In SQL, `array_join(array('a', NULL), ',', '?')` gives `a,?`.
    """
    return call(
        "array_join",
        column_expression(col),
        value_expression(delimiter),
        *optional(null_replacement=(value_expression, null_replacement)),
    )


def ascii(col: ColumnOrName) -> Column:
    """The code point of a string's first character, or 0 if it is empty.

    In SQL, `ascii('A')` gives `65`.
    """
    return call("ascii", column_expression(col))


def base64(col: ColumnOrName) -> Column:
    """Some bytes in Base64, in lines of 76 characters.

    In SQL, `base64('Hi')` gives `SGk=`.
    """
    return call("base64", column_expression(col))


def bin(col: ColumnOrName) -> Column:
    """The binary digits of a bigint.

    In SQL, `bin(5)` gives `101`.
    """
    return call("bin", column_expression(col))


def bit_length(col: ColumnOrName) -> Column:
    """How many bits a string or a binary has.

    In SQL, `bit_length('ab')` gives `16`.
    """
    return call("bit_length", column_expression(col))


def btrim(str: ColumnOrName, trim: ColumnOrName | None = None) -> Column:
    """As `trim`, with the string before the characters.

    In SQL, `btrim('0070', '0')` gives `7`.
    """
    return call("btrim", column_expression(str), *optional(trim=(column_expression, trim)))


def char(col: ColumnOrName) -> Column:
    """The character whose code point is a number's lowest byte.

    In SQL, `chr(65)` gives `A`.
    """
    return call("char", column_expression(col))


def char_length(str: ColumnOrName) -> Column:
    """How many characters a string has, or how many bytes a binary has.

    In SQL, `length('été')` gives `3`.
    """
    return call("char_length", column_expression(str))


def character_length(str: ColumnOrName) -> Column:
    """How many characters a string has, or how many bytes a binary has.

    In SQL, `length('été')` gives `3`.
    """
    return call("character_length", column_expression(str))


def chr(n: ColumnOrName) -> Column:
    """The character whose code point is a number's lowest byte.

    In SQL, `chr(65)` gives `A`.
    """
    return call("chr", column_expression(n))


def collate(col: ColumnOrName, collation: str) -> Column:
    """A string under the collation of this name.

    In SQL, `collate('a', 'UTF8_LCASE') = 'A'` gives `true`.
    """
    return call("collate", column_expression(col), value_expression(collation))


def collation(col: ColumnOrName) -> Column:
    """The full name of a string's collation.

    In SQL, `collation('a')` gives `SYSTEM.BUILTIN.UTF8_BINARY`.
    """
    return call("collation", column_expression(col))


def concat(*cols: ColumnOrName) -> Column:
    """Strings, binaries or arrays joined end to end.

    In SQL, `concat('fire', 'steel')` gives `firesteel`.
    """
    return call("concat", *map(column_expression, cols))


def concat_ws(sep: str, *cols: ColumnOrName) -> Column:
    """Strings and arrays of strings joined by a separator, leaving out nulls.

    In SQL, `concat_ws('-', 'a', NULL, array('b', 'c'))` gives `a-b-c`.
    """
    return call("concat_ws", value_expression(sep), *map(column_expression, cols))


def contains(left: ColumnOrName, right: ColumnOrName) -> Column:
    """Whether the second string occurs in the first.

    In SQL, `contains('firesteel', 'rest')` gives `true`.
    """
    return call("contains", column_expression(left), column_expression(right))


def decode(col: ColumnOrName, charset: str) -> Column:
    """The string that bytes are in a character set, or the result after a matching value.

    In SQL, `decode(2, 1, 'one', 2, 'two', 'many')` gives `two`.
    """
    return call("decode", column_expression(col), value_expression(charset))


def elt(*inputs: ColumnOrName) -> Column:
    """The argument that the first one counts to, from 1.

    In SQL, `elt(2, 'a', 'b')` gives `b`.
    """
    return call("elt", *map(column_expression, inputs))


def encode(col: ColumnOrName, charset: str) -> Column:
    """The bytes of a string in a character set.

    In SQL, `hex(encode('a', 'UTF-16LE'))` gives `6100`.
    """
    return call("encode", column_expression(col), value_expression(charset))


def endswith(str: ColumnOrName, suffix: ColumnOrName) -> Column:
    """Whether the first string ends with the second.

    In SQL, `endswith('firesteel', 'fire')` gives `false`.
    """
    return call("endswith", column_expression(str), column_expression(suffix))


def find_in_set(str: ColumnOrName, str_array: ColumnOrName) -> Column:
    """Which item of a comma-separated list a string is, counted from 1, or else 0.

    In SQL, `find_in_set('b', 'a,b,c')` gives `2`.
    """
    return call("find_in_set", column_expression(str), column_expression(str_array))


def format_number(col: ColumnOrName, d: int) -> Column:
    """A number with commas between thousands, rounded half to even to some places.

    In SQL, `format_number(1234.567, 2)` gives `1,234.57`.
    """
    return call("format_number", column_expression(col), value_expression(d))


def format_string(format: str, *cols: ColumnOrName) -> Column:
    """Values put into a format with Java's `%s`, `%d`, `%f`, `%e`, `%x`, `%o` and `%b`.

    In SQL, `format_string('%s: %05.1f', 'a', 2.25D)` gives `a: 002.3`.
    """
    return call("format_string", value_expression(format), *map(column_expression, cols))


def from_base32(col: ColumnOrName) -> Column:
    """The bytes that Base32 stands for. Other characters are skipped.

    In SQL, `from_base32('JBUQ====')` gives `Hi`.
    """
    return call("from_base32", column_expression(col))


def hex(col: ColumnOrName) -> Column:
    """The hexadecimal digits of a bigint, or of a string's or a binary's bytes.

    In SQL, `hex(255)` gives `FF`.
    """
    return call("hex", column_expression(col))


def ilike(str: ColumnOrName, pattern: ColumnOrName, escapeChar: Column | None = None) -> Column:
    """As `like`, ignoring case.

    In SQL, `'Fire' ILIKE 'fI%'` gives `true`.
    """
    return call(
        "ilike",
        column_expression(str),
        column_expression(pattern),
        *optional(escapeChar=(value_expression, escapeChar)),
    )


def initcap(col: ColumnOrName) -> Column:
    """A string in lower case, with a capital at the start and after each space.

    In SQL, `initcap('new YORK')` gives `New York`.
    """
    return call("initcap", column_expression(col))


def is_valid_utf8(str: ColumnOrName) -> Column:
    """Whether a string's bytes are UTF-8.

    In SQL, `is_valid_utf8(X'80')` gives `false`.
    """
    return call("is_valid_utf8", column_expression(str))


def jaro_winkler_similarity(left: ColumnOrName, right: ColumnOrName) -> Column:
    """How alike two strings are, from 0 to 1, with a bonus for a common start.

    In SQL, `jaro_winkler_similarity('ab', 'ac')` gives `0.7`.
    """
    return call("jaro_winkler_similarity", column_expression(left), column_expression(right))


def lcase(str: ColumnOrName) -> Column:
    """A string in lower case.

    In SQL, `lower('ÉTÉ')` gives `été`.
    """
    return call("lcase", column_expression(str))


def left(str: ColumnOrName, len: ColumnOrName) -> Column:
    """The first characters of a string.

    In SQL, `left('firesteel', 4)` gives `fire`.
    """
    return call("left", column_expression(str), column_expression(len))


def length(col: ColumnOrName) -> Column:
    """How many characters a string has, or how many bytes a binary has.

    In SQL, `length('été')` gives `3`.
    """
    return call("length", column_expression(col))


def levenshtein(left: ColumnOrName, right: ColumnOrName, threshold: int | None = None) -> Column:
    """How many edits turn one string into another, or -1 if more than a threshold.

    In SQL, `levenshtein('kitten', 'sitting')` gives `3`.
    """
    return call(
        "levenshtein",
        column_expression(left),
        column_expression(right),
        *optional(threshold=(value_expression, threshold)),
    )


def like(str: ColumnOrName, pattern: ColumnOrName, escapeChar: Column | None = None) -> Column:
    """Whether a string fits a pattern, where `_` is any character and `%` any run of them.

    In SQL, `'firesteel' LIKE 'f_re%'` gives `true`.
    """
    return call(
        "like",
        column_expression(str),
        column_expression(pattern),
        *optional(escapeChar=(value_expression, escapeChar)),
    )


def locate(substr: str, str: ColumnOrName, pos: int = 1) -> Column:
    """Where the first string next occurs in the second, counted from 1, or else 0.

    In SQL, `locate('e', 'firesteel', 5)` gives `7`.
    """
    return call("locate", value_expression(substr), column_expression(str), value_expression(pos))


def lower(col: ColumnOrName) -> Column:
    """A string in lower case.

    In SQL, `lower('ÉTÉ')` gives `été`.
    """
    return call("lower", column_expression(col))


def lpad(col: ColumnOrName, len: Column | int, pad: Column | str) -> Column:
    """A string padded at its start to a length, or cut to it.

    In SQL, `lpad('7', 3, '0')` gives `007`.
    """
    return call("lpad", column_expression(col), value_expression(len), value_expression(pad))


def ltrim(col: ColumnOrName, trim: ColumnOrName | None = None) -> Column:
    """A string without spaces, or other given characters, at its start.

    In SQL, `ltrim('0', '0070')` gives `70`.
    """
    return call("ltrim", *optional(trim=(column_expression, trim)), column_expression(col))


def make_valid_utf8(str: ColumnOrName) -> Column:
    """A string with U+FFFD in the place of bytes that are not UTF-8.

    In SQL, `hex(make_valid_utf8(X'80'))` gives `EFBFBD`.
    """
    return call("make_valid_utf8", column_expression(str))


def octet_length(col: ColumnOrName) -> Column:
    """How many bytes a string or a binary has.

    In SQL, `octet_length('été')` gives `5`.
    """
    return call("octet_length", column_expression(col))


def overlay(
    src: ColumnOrName,
    replace: ColumnOrName,
    pos: ColumnOrName | int,
    len: ColumnOrName | int = -1,
) -> Column:
    """A string with the characters at a position replaced.

    In SQL, `overlay('abcd', 'X', 2, 2)` gives `aXd`.
    """
    return call(
        "overlay",
        column_expression(src),
        column_expression(replace),
        column_or_value(pos),
        column_or_value(len),
    )


def parse_url(
    url: ColumnOrName,
    partToExtract: ColumnOrName,
    key: ColumnOrName | None = None,
) -> Column:
    """A URL's PROTOCOL, AUTHORITY, USERINFO, HOST, PATH, FILE, REF, QUERY or a parameter.

    In SQL, `parse_url('/find?a=1&b=2', 'QUERY', 'b')` gives `2`.
    """
    return call(
        "parse_url",
        column_expression(url),
        column_expression(partToExtract),
        *optional(key=(column_expression, key)),
    )


def position(substr: ColumnOrName, str: ColumnOrName, start: ColumnOrName | None = None) -> Column:
    """Where the first string next occurs in the second, counted from 1, or else 0.

    In SQL, `locate('e', 'firesteel', 5)` gives `7`.
    """
    return call(
        "position",
        column_expression(substr),
        column_expression(str),
        *optional(start=(column_expression, start)),
    )


def printf(format: ColumnOrName, *cols: ColumnOrName) -> Column:
    """Values put into a format with Java's `%s`, `%d`, `%f`, `%e`, `%x`, `%o` and `%b`.

    In SQL, `format_string('%s: %05.1f', 'a', 2.25D)` gives `a: 002.3`.
    """
    return call("printf", column_expression(format), *map(column_expression, cols))


def quote(col: ColumnOrName) -> Column:
    """A string in single quotes, with a backslash before each of its own.

    In SQL, `quote('a')` gives `'a'`.
    """
    return call("quote", column_expression(col))


def regexp(str: ColumnOrName, regexp: ColumnOrName) -> Column:
    """Whether a regular expression matches anywhere in a string.

    In SQL, `'room 12' RLIKE '[0-9]+$'` gives `true`.
    """
    return call("regexp", column_expression(str), column_expression(regexp))


def regexp_count(str: ColumnOrName, regexp: ColumnOrName) -> Column:
    """How many times a regular expression matches in a string.

    In SQL, `regexp_count('a1b22', '[0-9]+')` gives `2`.
    """
    return call("regexp_count", column_expression(str), column_expression(regexp))


def regexp_extract(str: ColumnOrName, pattern: str, idx: int) -> Column:
    """A group of a regular expression's first match, or an empty string.

    In SQL, `regexp_extract('id=42', '([a-z]+)=([0-9]+)', 2)` gives `42`.
    """
    return call(
        "regexp_extract",
        column_expression(str),
        value_expression(pattern),
        value_expression(idx),
    )


def regexp_extract_all(
    str: ColumnOrName,
    regexp: ColumnOrName,
    idx: Column | int | None = None,
) -> Column:
    """A group of each match of a regular expression, as an array.

    In SQL, `regexp_extract_all('a1b22', '([0-9]+)')` gives `[1, 22]`.
    """
    return call(
        "regexp_extract_all",
        column_expression(str),
        column_expression(regexp),
        *optional(idx=(value_expression, idx)),
    )


def regexp_instr(
    str: ColumnOrName,
    regexp: ColumnOrName,
    idx: Column | int | None = None,
) -> Column:
    """Where a regular expression first matches in a string, counted from 1, or else 0.

    In SQL, `regexp_instr('a1b22', '[0-9]{2}')` gives `4`.
    """
    return call(
        "regexp_instr",
        column_expression(str),
        column_expression(regexp),
        *optional(idx=(value_expression, idx)),
    )


def regexp_like(str: ColumnOrName, regexp: ColumnOrName) -> Column:
    """Whether a regular expression matches anywhere in a string.

    In SQL, `'room 12' RLIKE '[0-9]+$'` gives `true`.
    """
    return call("regexp_like", column_expression(str), column_expression(regexp))


def regexp_replace(
    string: ColumnOrName,
    pattern: Column | str,
    replacement: Column | str,
    position: Column | int | None = None,
) -> Column:
    """A string with each match of a regular expression replaced. `$1` is the first group.

    In SQL, `regexp_replace('a1b22', '([0-9]+)', '<$1>')` gives `a<1>b<22>`.
    """
    return call(
        "regexp_replace",
        column_expression(string),
        value_expression(pattern),
        value_expression(replacement),
        *optional(position=(value_expression, position)),
    )


def regexp_substr(str: ColumnOrName, regexp: ColumnOrName) -> Column:
    """The first match of a regular expression in a string, or null.

    In SQL, `regexp_substr('a1b22', '[0-9]{2}')` gives `22`.
    """
    return call("regexp_substr", column_expression(str), column_expression(regexp))


def repeat(col: ColumnOrName, n: ColumnOrName | int) -> Column:
    """A string several times over.

    In SQL, `repeat('ab', 2)` gives `abab`.
    """
    return call("repeat", column_expression(col), column_or_value(n))


def replace(src: ColumnOrName, search: ColumnOrName, replace: ColumnOrName | None = None) -> Column:
    """A string with each occurrence of another replaced or removed.

    In SQL, `replace('a-b-c', '-', '+')` gives `a+b+c`.
    """
    return call(
        "replace",
        column_expression(src),
        column_expression(search),
        *optional(replace=(column_expression, replace)),
    )


def reverse(col: ColumnOrName) -> Column:
    """A string or an array, back to front.

    In SQL, `reverse('stressed')` gives `desserts`.
    """
    return call("reverse", column_expression(col))


def right(str: ColumnOrName, len: ColumnOrName) -> Column:
    """The last characters of a string.

    In SQL, `right('firesteel', 5)` gives `steel`.
    """
    return call("right", column_expression(str), column_expression(len))


def rlike(str: ColumnOrName, regexp: ColumnOrName) -> Column:
    """Whether a regular expression matches anywhere in a string.

    In SQL, `'room 12' RLIKE '[0-9]+$'` gives `true`.
    """
    return call("rlike", column_expression(str), column_expression(regexp))


def rpad(col: ColumnOrName, len: Column | int, pad: Column | str) -> Column:
    """A string padded at its end to a length, or cut to it.

    In SQL, `rpad('a', 4, 'xy')` gives `axyx`.
    """
    return call("rpad", column_expression(col), value_expression(len), value_expression(pad))


def rtrim(col: ColumnOrName, trim: ColumnOrName | None = None) -> Column:
    """A string without spaces, or other given characters, at its end.

    In SQL, `rtrim('0', '0070')` gives `007`.
    """
    return call("rtrim", *optional(trim=(column_expression, trim)), column_expression(col))


def sentences(
    string: ColumnOrName,
    language: ColumnOrName | None = None,
    country: ColumnOrName | None = None,
) -> Column:
    """The sentences of a text, each as an array of its words.

    In SQL, `sentences('Hi there! Bye.')` gives `[[Hi, there], [Bye]]`.
    """
    return call(
        "sentences",
        column_expression(string),
        *optional(language=(column_expression, language), country=(column_expression, country)),
    )


def soundex(col: ColumnOrName) -> Column:
    """The Soundex code of a name, or the string itself if it starts with no letter.

    In SQL, `soundex('Robert')` gives `R163`.
    """
    return call("soundex", column_expression(col))


def split(str: ColumnOrName, pattern: Column | str, limit: ColumnOrName | int = -1) -> Column:
    """The parts of a string between the matches of a regular expression, up to a limit.

    In SQL, `split('a, b,c', ', *')` gives `[a, b, c]`.
    """
    return call("split", column_expression(str), value_expression(pattern), column_or_value(limit))


def split_part(src: ColumnOrName, delimiter: ColumnOrName, partNum: ColumnOrName) -> Column:
    """One of the parts between delimiters, counted from 1 or back from -1.

    In SQL, `split_part('a,b,c', ',', 2)` gives `b`.
    """
    return call(
        "split_part",
        column_expression(src),
        column_expression(delimiter),
        column_expression(partNum),
    )


def startswith(str: ColumnOrName, prefix: ColumnOrName) -> Column:
    """Whether the first string starts with the second.

    In SQL, `startswith('firesteel', 'fire')` gives `true`.
    """
    return call("startswith", column_expression(str), column_expression(prefix))


def substr(str: ColumnOrName, pos: ColumnOrName, len: ColumnOrName | None = None) -> Column:
    """Some characters of a string, from a position counted from 1 or back from -1.

    In SQL, `substring('firesteel', 5, 3)` gives `ste`.
    """
    return call(
        "substr",
        column_expression(str),
        column_expression(pos),
        *optional(len=(column_expression, len)),
    )


def substring(str: ColumnOrName, pos: ColumnOrName | int, len: ColumnOrName | int) -> Column:
    """Some characters of a string, from a position counted from 1 or back from -1.

    In SQL, `substring('firesteel', 5, 3)` gives `ste`.
    """
    return call("substring", column_expression(str), column_or_value(pos), column_or_value(len))


def substring_index(str: ColumnOrName, delim: str, count: int) -> Column:
    """A string up to a delimiter's nth occurrence, or after it when counting from the end.

    In SQL, `substring_index('a.b.c', '.', -2)` gives `b.c`.
    """
    return call(
        "substring_index",
        column_expression(str),
        value_expression(delim),
        value_expression(count),
    )


def to_base32(col: ColumnOrName) -> Column:
    """Some bytes in Base32.

    In SQL, `to_base32('Hi')` gives `JBUQ====`.
    """
    return call("to_base32", column_expression(col))


def to_binary(col: ColumnOrName, format: ColumnOrName | None = None) -> Column:
    """The bytes that a string stands for as 'hex', 'base64' or 'utf-8'.

    In SQL, `to_binary('4869')` gives `Hi`.
    """
    return call("to_binary", column_expression(col), *optional(format=(column_expression, format)))


def to_char(col: ColumnOrName, format: ColumnOrName) -> Column:
    """A number by a picture, a datetime by a pattern, or bytes as hex, base64 or utf-8.

    In SQL, `to_char(7.5, '00.00')` gives `07.50`.
    """
    return call("to_char", column_expression(col), column_expression(format))


def to_number(col: ColumnOrName, format: ColumnOrName) -> Column:
    """The decimal that a string spells by a picture.

    In SQL, `to_number('1,234.5-', '9,999.99S')` gives `-1234.50`.
    """
    return call("to_number", column_expression(col), column_expression(format))


def to_varchar(col: ColumnOrName, format: ColumnOrName) -> Column:
    """A number by a picture, a datetime by a pattern, or bytes as hex, base64 or utf-8.

    In SQL, `to_char(7.5, '00.00')` gives `07.50`.
    """
    return call("to_varchar", column_expression(col), column_expression(format))


def translate(srcCol: ColumnOrName, matching: str, replace: str) -> Column:
    """A string with characters of one list swapped for those of another, or removed.

    In SQL, `translate('abc', 'ab', 'x')` gives `xc`.
    """
    return call(
        "translate",
        column_expression(srcCol),
        value_expression(matching),
        value_expression(replace),
    )


def trim(col: ColumnOrName, trim: ColumnOrName | None = None) -> Column:
    """A string without spaces, or other given characters, at either end.

    In SQL, `trim('  a b ')` gives `a b`.
    """
    return call("trim", *optional(trim=(column_expression, trim)), column_expression(col))


def try_parse_url(
    url: ColumnOrName,
    partToExtract: ColumnOrName,
    key: ColumnOrName | None = None,
) -> Column:
    """As `parse_url`, but null for a malformed URL.

    In SQL, `try_parse_url('a b', 'PATH')` gives `NULL`.
    """
    return call(
        "try_parse_url",
        column_expression(url),
        column_expression(partToExtract),
        *optional(key=(column_expression, key)),
    )


def try_to_binary(col: ColumnOrName, format: ColumnOrName | None = None) -> Column:
    """As `to_binary`, but null for a malformed string.

    In SQL, `try_to_binary('x')` gives `NULL`.
    """
    return call(
        "try_to_binary",
        column_expression(col),
        *optional(format=(column_expression, format)),
    )


def try_to_number(col: ColumnOrName, format: ColumnOrName) -> Column:
    """As `to_number`, but null for a string that does not fit the picture.

    In SQL, `try_to_number('123', '99')` gives `NULL`.
    """
    return call("try_to_number", column_expression(col), column_expression(format))


def try_url_decode(str: ColumnOrName) -> Column:
    """As `url_decode`, but null for a malformed escape.

    In SQL, `try_url_decode('%')` gives `NULL`.
    """
    return call("try_url_decode", column_expression(str))


def try_validate_utf8(str: ColumnOrName) -> Column:
    """A string if its bytes are UTF-8, and otherwise null.

    In SQL, `try_validate_utf8(X'80')` gives `NULL`.
    """
    return call("try_validate_utf8", column_expression(str))


def ucase(str: ColumnOrName) -> Column:
    """A string in upper case.

    In SQL, `upper('straße')` gives `STRASSE`.
    """
    return call("ucase", column_expression(str))


def unbase64(col: ColumnOrName) -> Column:
    """The bytes that Base64 stands for, passing over characters outside its alphabet.

    In SQL, `unbase64('SGk=')` gives `Hi`.
    """
    return call("unbase64", column_expression(col))


def unhex(col: ColumnOrName) -> Column:
    """The bytes that hexadecimal digits stand for, or null if they are not such digits.

    In SQL, `unhex('4869')` gives `Hi`.
    """
    return call("unhex", column_expression(col))


def upper(col: ColumnOrName) -> Column:
    """A string in upper case.

    In SQL, `upper('straße')` gives `STRASSE`.
    """
    return call("upper", column_expression(col))


def url_decode(str: ColumnOrName) -> Column:
    """A string without the escapes of an HTML form.

    In SQL, `url_decode('a+b%2Fc')` gives `a b/c`.
    """
    return call("url_decode", column_expression(str))


def url_encode(str: ColumnOrName) -> Column:
    """A string with the escapes of an HTML form.

    In SQL, `url_encode('a b/c')` gives `a+b%2Fc`.
    """
    return call("url_encode", column_expression(str))


def validate_utf8(str: ColumnOrName) -> Column:
    """A string, whose bytes must be UTF-8.

    In SQL, `validate_utf8('a')` gives `a`.
    """
    return call("validate_utf8", column_expression(str))
