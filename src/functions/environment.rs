//! Functions that tell about a query, or stop it.

use std::borrow::Cow;

use firesteel_types::DataType::{Boolean, Integer, Long, Null, String};
use firesteel_types::{Condition, ErrorClass, Result, Value};
use firesteel_vector::Vector;

use crate::Template::{Argument, Call, Case, Literal};
use crate::{BoundScalar, CallSite, Function, Notation, Template};

const USER_RAISED_EXCEPTION: Condition =
    Condition::new(ErrorClass::Runtime, "USER_RAISED_EXCEPTION", "P0001");

pub(crate) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["spark_partition_id"],
        python: &["spark_partition_id()"],
        doc: "The number of the partition that a row is in.",
        example: ("spark_partition_id()", "0"),
        notation: Notation::CAPITALS,
        deterministic: false,
        ..Function::scalar(|site| {
            Ok(BoundScalar {
                signature: site.signature(&[], Integer)?,
                can_fail: false,
                kernel: Box::new(|_, rows| {
                    Vector::constant(&Value::Integer(rows.partition.into()), &Integer, rows.count)
                }),
            })
        })
    },
    Function {
        names: &["monotonically_increasing_id"],
        python: &["monotonically_increasing_id()"],
        doc: "A unique, rising number: the row's partition times 2^33, plus its position there.",
        example: ("monotonically_increasing_id()", "0"),
        deterministic: false,
        ..Function::scalar(|site| {
            site.signature(&[], Long)?.sequence(
                |partition| i64::from(partition) << 33..,
                |numbers, rows| Vec::from_iter(numbers.take(rows)).into(),
            )
        })
    },
    Function {
        names: &["current_user", "session_user", "user"],
        python: &["current_user()", "session_user()", "user()"],
        doc: "The name of the user that the process runs as.",
        example: ("current_user() = user()", "true"),
        ..Function::rewrite(|site| text(site, &whoami::username()))
    },
    Function {
        names: &["current_schema", "current_database"],
        python: &["current_schema()", "current_database()"],
        doc: "The name of the current database.",
        example: ("current_schema()", "default"),
        notation: Notation::Custom(|_, _| "current_schema()".into()),
        ..Function::rewrite(|site| text(site, "default"))
    },
    Function {
        names: &["current_path"],
        python: &["current_path()"],
        doc: "The schemas in which a function's name is looked up, in order.",
        example: ("current_path()", "system.builtin,system.session,spark_catalog.default"),
        ..Function::rewrite(|site| {
            text(site, "system.builtin,system.session,spark_catalog.default")
        })
    },
    Function {
        names: &["current_catalog"],
        python: &["current_catalog()"],
        doc: "The name of the session's one catalog.",
        example: ("current_catalog()", "spark_catalog"),
        ..Function::rewrite(|site| text(site, "spark_catalog"))
    },
    // The analyzer makes columns of these three where the rows do come from files.
    Function {
        names: &["input_file_name"],
        python: &["input_file_name()"],
        doc: "The URI of the file that a row was read from, or an empty string.",
        example: ("length(input_file_name())", "0"),
        ..Function::rewrite(|site| text(site, ""))
    },
    Function {
        names: &["input_file_block_start"],
        python: &["input_file_block_start()"],
        doc: "The offset in its file of the split that a row was read from, or -1.",
        example: ("input_file_block_start()", "-1"),
        ..Function::rewrite(|site| site.arity(0..=0).map(|()| Literal(Value::Integer(-1), Long)))
    },
    Function {
        names: &["input_file_block_length"],
        python: &["input_file_block_length()"],
        doc: "The length in bytes of the split that a row was read from, or -1.",
        example: ("input_file_block_length()", "-1"),
        ..Function::rewrite(|site| site.arity(0..=0).map(|()| Literal(Value::Integer(-1), Long)))
    },
    Function {
        names: &["version"],
        python: &["version()"],
        doc: "The release of Spark that firesteel follows, and then its own.",
        example: ("left(version(), 15)", "4.3.0 firesteel"),
        ..Function::rewrite(|site| {
            text(site, concat!("4.3.0 firesteel-", env!("CARGO_PKG_VERSION")))
        })
    },
    Function {
        names: &["typeof"],
        python: &["typeof(col: ColumnOrName)"],
        doc: "The name of a value's type.",
        example: ("typeof(array(1L))", "array<bigint>"),
        strict: false,
        ..Function::scalar(|site| {
            site.arity(1..=1)?;
            let name = site.data_type(0).to_string();
            site.casting_to(site.data_types(), String)
                .with_nullable(false)
                .kernel(move |call| call.leading(0).map(|_: usize| name.as_bytes()))
        })
    },
    Function {
        names: &["raise_error"],
        python: &["raise_error(errMsg: Column | str)"],
        doc: "Fails the query with a message.",
        example: ("if(true, 1, raise_error('never'))", "1"),
        notation: Notation::Custom(|name, arguments| {
            format!("{name}(USER_RAISED_EXCEPTION, map(errorMessage, {}))", arguments.join(", "))
        }),
        strict: false,
        ..Function::scalar(|site| {
            site.signature(&[String], Null)?.always_nullable().fallible_kernel(true, |call| {
                let raise = |message: &str| {
                    USER_RAISED_EXCEPTION.error(message).with("errorMessage", message)
                };
                let nulls =
                    call.map(|message: Cow<str>| -> Result<bool> { Err(raise(&message)) })?;
                if nulls.is_empty() { Ok(nulls) } else { Err(raise("null")) }
            })
        })
    },
    Function {
        names: &["assert_true"],
        python: &["assert_true(col: ColumnOrName, errMsg: Column | str | None = None)"],
        doc: "Null if a condition is true, and otherwise fails the query.",
        example: ("assert_true(1 < 2)", "NULL"),
        notation: Notation::Custom(|name, arguments| {
            let condition = arguments.first().map_or("", |condition| condition);
            Notation::call(name, arguments, &["", &format!("'{condition}' is not true!")])
        }),
        ..Function::rewrite(|site| {
            site.signature_from(1, &[Boolean, String], Null)?;
            let message = match site.arguments.len() {
                1 => Literal(Value::string("The asserted condition is not true!"), String),
                _ => Argument(1),
            };
            Ok(Case(vec![
                Argument(0),
                Literal(Value::Null, Null),
                Call("raise_error", vec![message]),
            ]))
        })
    },
];

fn text(site: &CallSite, value: &str) -> Result<Template> {
    site.arity(0..=0).map(|()| Literal(Value::string(value), String))
}
