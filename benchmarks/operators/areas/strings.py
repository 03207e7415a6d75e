"""String functions and regular expressions."""

from benchmarks.operators.case import condition, expression

ADDRESS = "'-([0-9]+)@'"

CASES = [
    expression("upper", "upper(email)"),
    expression(
        "lower, as a DataFrame", "lower(sentence)", frame=lambda F: F.lower(F.col("sentence"))
    ),
    expression("upper, not ASCII", "upper(unicode)"),
    expression("length, not ASCII", "length(unicode)", by="sum"),
    expression("concat", "concat(email, ':', code)"),
    expression("concat_ws", "concat_ws(', ', category, code, digits)"),
    expression("substring", "substring(email, 3, 9)"),
    expression("substring, not ASCII", "substring(unicode, 3, 9)"),
    expression("trim", "trim(sentence)"),
    expression("replace", "replace(sentence, 'river', 'sea')"),
    expression("translate", "translate(email, 'aeiou', 'AEIOU')", polars=False),
    expression("reverse", "reverse(email)"),
    expression("lpad", "lpad(digits, 14, '0')", polars=lambda pl: pl.col("digits").str.zfill(14)),
    expression("instr", "instr(sentence, 'slate')", polars="strpos(sentence, 'slate')", by="sum"),
    expression(
        "split",
        "size(split(sentence, ' '))",
        "len(string_split(sentence, ' '))",
        lambda pl: pl.col("sentence").str.split(" ").list.len(),
        by="sum",
    ),
    expression("split_part", "split_part(email, '@', 2)"),
    condition("like, a prefix", "email like 'iron-1%'"),
    condition("like, two words", "sentence like '%river%slate%'"),
    condition("ilike", "sentence ilike '%north%'"),
    condition(
        "contains",
        "contains(sentence, 'quartz')",
        polars=lambda pl: pl.col("sentence").str.contains("quartz", literal=True),
    ),
    expression("levenshtein", "levenshtein(email, code)", polars=False, by="sum"),
    # DuckDB gives a common start its bonus only above 0.7, so only such scores agree.
    condition("Jaro-Winkler", "jaro_winkler_similarity(email, digits) > 0.95", polars=False),
    condition(
        "rlike",
        "email rlike '[a-f]+-[0-9]*7@'",
        "regexp_matches(email, '[a-f]+-[0-9]*7@')",
        "email ~ '[a-f]+-[0-9]*7@'",
    ),
    expression(
        "regexp_extract",
        f"regexp_extract(email, {ADDRESS}, 1)",
        polars=lambda pl: pl.col("email").str.extract(ADDRESS[1:-1], 1),
    ),
    expression(
        "regexp_replace",
        "regexp_replace(email, '[0-9]+', '#')",
        "regexp_replace(email, '[0-9]+', '#', 'g')",
        lambda pl: pl.col("email").str.replace_all("[0-9]+", "#"),
    ),
    expression(
        "regexp_replace with groups",
        "regexp_replace(email, '([a-z]+)@([a-z]+)|([0-9]+)@', '<$3>')",
        r"regexp_replace(email, '([a-z]+)@([a-z]+)|([0-9]+)@', '<\3>', 'g')",
        lambda pl: pl.col("email").str.replace_all("([a-z]+)@([a-z]+)|([0-9]+)@", "<${3}>"),
    ),
    expression("md5", "md5(email)", polars=False),
    expression("sha2", "sha2(email, 256)", "sha256(email)", False),
    condition(
        "xxhash64",
        "xxhash64(email, id) <> 0",
        "hash(email, id) <> 0",
        lambda pl: (pl.col("email").hash() ^ pl.col("id").hash()) != 0,
    ),
]
