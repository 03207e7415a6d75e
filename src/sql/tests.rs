//! What the .sql files cannot show: positions, limits, refusals, and the smaller entry points.

use firesteel_plan::unresolved::{Relation, Syntax};

use super::*;

fn condition<T>(outcome: Result<T>) -> &'static str {
    outcome.err().map_or("none", |error| error.condition().name)
}

fn repeated(item: &str, separator: &str, count: usize) -> String {
    vec![item; count].join(separator)
}

#[test]
fn a_syntax_error_points_at_its_token() {
    let error = parse_statement("SELECT 'é😀',\r\n  'ü' + * FROM t WHERE a = = 1").unwrap_err();
    assert_eq!(error.message(), "Syntax error at or near '='.");
    assert_eq!(error.origin().unwrap().line_and_position(), (2, 27));
}

#[test]
fn an_expression_knows_its_text() {
    let text = |expression: &Expression| {
        let origin = expression.origin.as_ref().unwrap();
        origin.text[origin.start..origin.end].to_owned()
    };
    let either = parse_expression(" f('é') / (b + 1) > 2 OR t.c[0] ").unwrap();
    let Syntax::Or(left, right) = &*either.syntax else { panic!("{either:?}") };
    assert_eq!(text(&either), "f('é') / (b + 1) > 2 OR t.c[0]");
    assert_eq!([text(left), text(right)], ["f('é') / (b + 1) > 2", "t.c[0]"]);
}

#[test]
fn missing_syntax_is_named() {
    let cases = [
        ("SELECT * FROM t VERSION AS OF 1", "AS OF"),
        ("SELECT /*+ REPARTITION_BY_RANGE(2, a) */ a FROM t", "REPARTITION_BY_RANGE"),
        ("SHOW PROCEDURES", "SHOW PROCEDURES"),
    ];
    for (text, feature) in cases {
        let error = parse_statement(text).unwrap_err();
        assert_eq!(error.condition().name, "NOT_IMPLEMENTED", "{text}");
        assert!(error.message().contains(feature), "{text}: {error}");
    }
}

#[test]
fn long_flat_statements_parse() {
    for text in [
        format!("SELECT a IN ({})", repeated("-1", ", ", 100_000)),
        format!("SELECT {}", repeated("a + 1 = 2", " OR ", 2 * MAX_HEIGHT)),
        format!("SELECT {}", repeated("a + 1", ", ", 2 * MAX_HEIGHT)),
        format!("SELECT {}", repeated("a * 2", " + ", 2000)),
        repeated("SELECT a + 1 FROM t, u", " UNION ALL ", 2000),
    ] {
        assert_eq!(condition(parse_statement(&text)), "none");
    }
}

#[test]
fn nesting_is_limited() {
    let wrappers = [
        ("SELECT ", "(", "1", ")"),
        ("SELECT ", "f(", "1", ")"),
        ("SELECT ", "NOT ", "a", ""),
        ("SELECT ", "- ", "a", ""),
        ("SELECT ", "a[", "1", "]"),
        ("SELECT ", "substr(", "a", ")"),
        ("SELECT ", "CASE WHEN a THEN ", "1", " END"),
        ("SELECT a::", "array<", "int", ">"),
        ("", "SELECT * FROM (", "SELECT 1", ")"),
        ("", "(", "SELECT 1", ")"),
        ("SELECT * FROM ", "(", "t", ")"),
    ];
    for (head, open, core, close) in wrappers {
        let nest = |depth| format!("{head}{}{core}{}", open.repeat(depth), close.repeat(depth));
        assert_eq!(condition(parse_statement(&nest(MAX_NESTING - 5))), "none", "{open}");
        let too_deep = parse_statement(&nest(3 * MAX_NESTING));
        assert_eq!(condition(too_deep), "FAILED_TO_PARSE_TOO_COMPLEX", "{open}");
    }
}

#[test]
fn chains_are_limited_even_across_parentheses() {
    let links = " + 1".repeat(MAX_HEIGHT / 2);
    for text in [format!("1{links}{links}{links}"), format!("((1{links}){links}){links}")] {
        assert_eq!(condition(parse_expression(&text)), "FAILED_TO_PARSE_TOO_COMPLEX");
    }
}

#[test]
fn positional_parameters_are_numbered_in_order() {
    let Statement::Query(Relation::Values(rows)) = parse_statement("VALUES (?, '?', ?)").unwrap()
    else {
        panic!("not VALUES");
    };
    assert!(matches!(&*rows[0][2].syntax, Syntax::Parameter(name) if &**name == "1"));
    assert_eq!(condition(parse_statement("SELECT ?, :a")), "INVALID_QUERY_MIXED_QUERY_PARAMETERS");
}

#[test]
fn a_schema_is_fields_or_a_bare_type() {
    for (text, sql) in [
        ("a int, `b c`: array<string> not null", "STRUCT<a: INT, `b c`: ARRAY<STRING> NOT NULL>"),
        ("date date, interval int", "STRUCT<date: DATE, interval: INT>"),
        ("struct<a:int>", "STRUCT<a: INT>"),
        ("decimal(5, 2)", "DECIMAL(5,2)"),
        ("interval day", "INTERVAL DAY"),
        ("timestamp without time zone", "TIMESTAMP_NTZ"),
        ("", "STRUCT<>"),
    ] {
        assert_eq!(parse_schema(text).unwrap().sql(), sql);
    }
    assert_eq!(condition(parse_schema("a int,")), "PARSE_SYNTAX_ERROR");
    let DataType::Struct(fields) = parse_schema(r#"a int comment 'say "hi"'"#).unwrap() else {
        panic!("not a struct");
    };
    assert_eq!(fields[0].metadata.as_deref(), Some(r#"{"comment":"say \"hi\""}"#));
}

#[test]
fn a_column_name_splits_at_dots_outside_backticks() {
    let parts = |text| match &*parse_column_name(text).unwrap().syntax {
        Syntax::Name(parts) => parts.join("|"),
        Syntax::Star { qualifier, .. } => format!("all of {}", qualifier.join("|")),
        other => panic!("{other:?}"),
    };
    assert_eq!(parts("unit price.é-1"), "unit price|é-1");
    assert_eq!(parts("`a.b`.```c``d`"), "a.b|`c`d");
    assert_eq!([parts("*"), parts("t.s.*"), parts("`*`")], ["all of ", "all of t|s", "*"]);
    for text in ["a..b", ".a", "a.", "`a", "a`b", "`a`b"] {
        assert_eq!(condition(parse_column_name(text)), "INVALID_ATTRIBUTE_NAME_SYNTAX", "{text}");
    }
}

#[test]
fn mutated_statements_never_panic() {
    let files = [
        include_str!("../../tests/sql/literals.sql"),
        include_str!("../../tests/sql/precedence.sql"),
        include_str!("../../tests/sql/syntax.sql"),
    ];
    let lines = files.iter().flat_map(|file| file.lines());
    let statements: Vec<Vec<char>> =
        lines.filter(|line| line.ends_with(';')).map(|line| line.chars().collect()).collect();
    let troublemakers: Vec<char> = "'\"`\\().,-+*/<>:$_0e9rxé😀\n\r\0".chars().collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..10_000 {
        let mut letters = random.choice(&statements).unwrap().clone();
        for _ in 0..random.usize(1..4) {
            let start = random.usize(..=letters.len());
            let end = letters.len().min(start + random.usize(..8));
            let donor = random.choice(&statements).unwrap();
            let patch = match random.u8(..3) {
                0 => Vec::new(),
                1 => vec![*random.choice(&troublemakers).unwrap()],
                _ => donor.iter().skip(random.usize(..donor.len())).take(12).copied().collect(),
            };
            letters.splice(start..end, patch);
        }
        let text = String::from_iter(letters);
        let tail = text.split_once(' ').map_or("", |(_, tail)| tail);
        let errors =
            [parse_statement(&text).err(), parse_schema(tail).err(), parse_column_name(tail).err()];
        for error in errors.into_iter().flatten() {
            assert!(error.to_string().starts_with('['), "{text}");
            let origin = error.origin();
            assert!(origin.is_none_or(|at| at.text.get(at.start..at.end).is_some()), "{text}");
        }
    }
}
