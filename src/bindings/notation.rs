//! An expression as a `Column`'s `repr` shows it, where operators are calls: `+(a, 1)`.

use firesteel_plan::unresolved::{Expression, Syntax};
use firesteel_session::spell;
use firesteel_types::{DataType, Value, recurse};

pub fn notation(expression: &Expression) -> String {
    let written = expression.origin.as_ref().and_then(|at| at.text.get(at.start..at.end));
    if let Some(text) = written {
        return text.into();
    }
    let of = |part| recurse(|| notation(part));
    match &*expression.syntax {
        Syntax::Literal(Value::Bytes(text), DataType::String) => {
            let text = String::from_utf8_lossy(text);
            format!("'{}'", text.replace('\\', "\\\\").replace('\'', "\\'"))
        }
        Syntax::Literal(Value::Integer(number), DataType::Long) => format!("{number}L"),
        Syntax::Call { name, arguments, .. } => {
            let name = match &**name {
                "not" => "!",
                "isnull" => "isNull",
                "isnotnull" => "isNotNull",
                "isnan" => "isNaN",
                name => name,
            };
            format!("{name}({})", arguments.iter().map(of).collect::<Vec<_>>().join(", "))
        }
        Syntax::Cast { input, target, try_cast } => {
            let keyword = if *try_cast { "TRY_CAST" } else { "CAST" };
            format!("{keyword}({} AS {})", of(input), target.sql())
        }
        Syntax::Lambda { parameters, body } => match &parameters[..] {
            [only] => format!("{only} -> {}", of(body)),
            _ => format!("({}) -> {}", parameters.join(", "), of(body)),
        },
        Syntax::And(left, right) => format!("and({}, {})", of(left), of(right)),
        Syntax::Or(left, right) => format!("or({}, {})", of(left), of(right)),
        Syntax::Case { branches, otherwise } => {
            let branches =
                branches.iter().map(|(test, then)| format!(" WHEN {} THEN {}", of(test), of(then)));
            let otherwise = otherwise.iter().map(|value| format!(" ELSE {}", of(value)));
            format!("CASE{} END", branches.chain(otherwise).collect::<String>())
        }
        Syntax::Extract { base, key } => format!("{}[{}]", of(base), of(key)),
        Syntax::Alias { input, name, .. } => format!("{} AS {name}", of(input)),
        _ => spell(expression),
    }
}
