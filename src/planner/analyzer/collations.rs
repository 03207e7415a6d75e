//! The table function `collations`.

use firesteel_plan::logical::{LogicalPlan, Operator};
use firesteel_plan::unresolved::Analyzed;
use firesteel_plan::{Attribute, Expr};
use firesteel_types::{Collation, CollationRules, DataType, Field, Value};

/// Stands where Spark has its release of ICU.
const ICU_VERSION: &str = "ICU4X 2";

/// Each column's name, and whether it may be null.
const COLUMNS: [(&str, bool); 9] = [
    ("CATALOG", false),
    ("SCHEMA", false),
    ("NAME", false),
    ("LANGUAGE", true),
    ("COUNTRY", true),
    ("ACCENT_SENSITIVITY", false),
    ("CASE_SENSITIVITY", false),
    ("PAD_ATTRIBUTE", false),
    ("ICU_VERSION", true),
];

pub(super) fn table() -> Analyzed {
    let row = |collation: Collation| {
        let locale = collation.locale();
        let (language, country) = locale.map_or(("", ""), |own| (own.language, own.country));
        let cells = [
            "SYSTEM",
            "BUILTIN",
            &collation.to_string(),
            language,
            country,
            if collation.ignores_accents { "ACCENT_INSENSITIVE" } else { "ACCENT_SENSITIVE" },
            if collation.ignores_case { "CASE_INSENSITIVE" } else { "CASE_SENSITIVE" },
            if collation.ignores_trailing_spaces { "RTRIM" } else { "NO_PAD" },
            if collation.rules == CollationRules::CodePoints { "" } else { ICU_VERSION },
        ];
        let value = |text: &str| if text.is_empty() { Value::Null } else { Value::string(text) };
        cells.map(|text| Expr::literal(value(text), DataType::String)).into()
    };
    let column = |(name, nullable)| Attribute::fresh(Field::new(name, DataType::String, nullable));
    let mut all = Vec::from_iter(Collation::all());
    all.sort_by_cached_key(|own| own.locale().map(|_| own.to_string()));
    let rows = Operator::Values(all.into_iter().map(row).collect());
    Analyzed::new(LogicalPlan::new(rows, Vec::new(), COLUMNS.map(column)))
}
