//! Casts written as functions, such as `double(x)`.

use firesteel_types::DataType;

use crate::{Function, Notation, Template};

macro_rules! conversion {
    ($name:literal, $target:expr, $argument:literal => $result:literal) => {
        Function {
            names: &[$name],
            doc: concat!("A value cast to ", $name, "."),
            example: (concat!($name, "(", $argument, ")"), $result),
            notation: Notation::Custom(|_, arguments| arguments.join(", ")),
            ..Function::rewrite(|site| {
                site.arity(1..=1)?;
                Ok(Template::Cast(Box::new(Template::Argument(0)), $target, site.mode()))
            })
        }
    };
}

pub(crate) const FUNCTIONS: &[Function] = &[
    conversion!("boolean", DataType::Boolean, "'yes'" => "true"),
    conversion!("tinyint", DataType::Byte, "'7'" => "7"),
    conversion!("smallint", DataType::Short, "'7'" => "7"),
    conversion!("int", DataType::Integer, "7.9" => "7"),
    conversion!("bigint", DataType::Long, "7.9" => "7"),
    conversion!("float", DataType::Float, "7" => "7.0"),
    conversion!("double", DataType::Double, "7" => "7.0"),
    conversion!("decimal", DataType::decimal(10, 0), "7.5" => "8"),
    conversion!("string", DataType::String, "7" => "7"),
    conversion!("binary", DataType::Binary, "'a'" => "a"),
    conversion!("date", DataType::Date, "'2024-2-9'" => "2024-02-09"),
    conversion!("time", DataType::TIME, "'9:30'" => "09:30:00"),
    conversion!("timestamp", DataType::Timestamp, "'2024-2-9'" => "2024-02-09 00:00:00"),
];
