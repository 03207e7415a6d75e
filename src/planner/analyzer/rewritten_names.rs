//! Spells the calls that Spark names after what it rewrites them to.

use firesteel_plan::Expr;
use firesteel_types::DataType;

/// The name of a call, if it is not the usual one. `resolve` gives the argument at a position.
pub fn spell_rewritten(
    name: &str,
    spelled: &[String],
    resolve: &dyn Fn(usize) -> Option<Expr>,
) -> Option<String> {
    let all = || spelled.join(", ");
    Some(match (name, spelled) {
        ("lpad" | "rpad", [_, _]) if resolve(0)?.data_type == DataType::Binary => {
            format!("{name}({}, X'00')", all())
        }
        ("make_timestamp_ltz" | "try_make_timestamp_ltz", [_, _] | [_, _, _]) => {
            format!("make_timestamp({})", all())
        }
        ("try_make_timestamp_ntz", [_, _]) => format!("{name}(make_timestamp_ntz({}))", all()),
        ("try_make_timestamp", [fields @ .., _]) if fields.len() == 6 => {
            format!("{name}({})", fields.join(", "))
        }
        ("to_char" | "to_varchar", [value, format]) => match resolve(0)?.data_type {
            DataType::Date | DataType::Time(_) | DataType::Timestamp | DataType::TimestampNtz => {
                format!("date_format({})", all())
            }
            DataType::Binary => match (name, format.as_str()) {
                ("to_char", "base64" | "hex") => format!("{format}({value})"),
                ("to_char", _) => format!("decode({})", all()),
                (_, "base64" | "hex") => format!("{name}({value})"),
                _ => format!("{name}({})", all()),
            },
            _ => return None,
        },
        // An integer is compared with the whole number next to a decimal literal.
        ("<" | "<=" | ">" | ">=", [left, right]) => {
            let is_number = |text: &str| text.contains('.') && text.parse::<f64>().is_ok();
            let side = [right, left].iter().position(|own| is_number(own)).map(|at| 1 - at)?;
            let (literal, other) = (resolve(side)?, resolve(1 - side)?);
            let (DataType::Decimal(decimal), firesteel_types::Value::Decimal(unscaled), true) =
                (&literal.data_type, literal.as_literal()?, other.data_type.is_integral())
            else {
                return None;
            };
            let unit = 10_i128.pow(decimal.scale.into());
            let rounds_down = matches!(name, ">" | "<=") == (side == 1);
            let whole =
                if rounds_down { unscaled.div_euclid(unit) } else { -(-unscaled).div_euclid(unit) };
            let whole = i64::try_from(whole).ok()?;
            match side {
                0 => format!("({whole} {name} {right})"),
                _ => format!("({left} {name} {whole})"),
            }
        }
        _ => return None,
    })
}
