//! Choosing among values: by a condition, by being null, or by order.

use std::cmp::Ordering;
use std::sync::Arc;

use firesteel_types::{DataType, Result, Value};
use firesteel_vector::{Flat, NullBuffer, Vector};

use crate::Template::{self, Argument, Call, Case, Coalesce, Literal};
use crate::adapters::nulls_of;
use crate::nested::{Pool, take_or_null};
use crate::operators::{bind_equality, compare};
use crate::{BoundScalar, CallSite, Function, Notation, blend, cast, coercion};

pub(crate) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["coalesce"],
        python: &["coalesce(*cols: ColumnOrName)"],
        doc: "The first value that is not null.",
        example: ("coalesce(NULL, 2, 3)", "2"),
        ..Function::rewrite(|site| {
            site.arity(1..)?;
            Ok(Coalesce((0..site.arguments.len()).map(Argument).collect()))
        })
    },
    Function {
        names: &["nvl", "ifnull"],
        python: &[
            "nvl(col1: ColumnOrName, col2: ColumnOrName)",
            "ifnull(col1: ColumnOrName, col2: ColumnOrName)",
        ],
        doc: "The first value, or the second if the first is null.",
        example: ("nvl(NULL, 'none')", "none"),
        ..Function::rewrite(|site| {
            site.arity(2..=2)?;
            Ok(Coalesce(vec![Argument(0), Argument(1)]))
        })
    },
    Function {
        names: &["nvl2"],
        python: &["nvl2(col1: ColumnOrName, col2: ColumnOrName, col3: ColumnOrName)"],
        doc: "The second value if the first is not null, and otherwise the third.",
        example: ("nvl2(NULL, 1, 2)", "2"),
        ..Function::rewrite(|site| {
            site.arity(3..=3)?;
            Ok(Case(vec![Template::call_on("isnotnull", [0]), Argument(1), Argument(2)]))
        })
    },
    Function {
        names: &["nullif"],
        python: &["nullif(col1: ColumnOrName, col2: ColumnOrName)"],
        doc: "The first value, or null if it equals the second.",
        example: ("nullif(3, 3)", "NULL"),
        strict: false,
        ..Function::scalar(null_if_equal)
    },
    Function {
        names: &["nullifzero"],
        python: &["nullifzero(col: ColumnOrName)"],
        doc: "The value, or null if it is zero.",
        example: ("nullifzero(0)", "NULL"),
        ..Function::rewrite(|site| {
            site.arity(1..=1).map(|()| Call("nullif", vec![Argument(0), ZERO]))
        })
    },
    Function {
        names: &["zeroifnull"],
        python: &["zeroifnull(col: ColumnOrName)"],
        doc: "The value, or zero if it is null.",
        example: ("zeroifnull(NULL)", "0"),
        ..Function::rewrite(|site| site.arity(1..=1).map(|()| Coalesce(vec![Argument(0), ZERO])))
    },
    Function {
        names: &["if"],
        doc: "The second value if the condition is true, and otherwise the third.",
        example: ("if(1 < 2, 'yes', 'no')", "yes"),
        notation: Notation::Custom(|_, arguments| format!("(IF({}))", arguments.join(", "))),
        ..Function::rewrite(|site| {
            site.arity(3..=3)?;
            if !matches!(site.data_type(0), DataType::Boolean | DataType::Null) {
                return Err(site.unexpected_type(0, "BOOLEAN"));
            }
            Ok(Case((0..3).map(Argument).collect()))
        })
    },
    Function {
        names: &["nanvl"],
        python: &["nanvl(col1: ColumnOrName, col2: ColumnOrName)"],
        doc: "The first number, or the second if the first is NaN.",
        example: ("nanvl(sqrt(-1), 0)", "0.0"),
        ..Function::rewrite(|site| {
            let floats = site.data_types().starts_with(&[DataType::Float])
                && matches!(site.data_types().last(), Some(DataType::Float | DataType::Null));
            let number = if floats { DataType::Float } else { DataType::Double };
            site.signature(&[number.clone(), number.clone()], number.clone())?;
            let cast =
                |index| Template::Cast(Box::new(Argument(index)), number.clone(), site.mode());
            Ok(Case(vec![Template::call_on("isnan", [0]), cast(1), cast(0)]))
        })
    },
    Function {
        names: &["greatest"],
        python: &["greatest(*cols: ColumnOrName)"],
        doc: "The greatest of the values that are not null.",
        example: ("greatest(1, NULL, 3)", "3"),
        strict: false,
        ..Function::scalar(|site| extreme(site, Ordering::Greater))
    },
    Function {
        names: &["least"],
        python: &["least(*cols: ColumnOrName)"],
        doc: "The least of the values that are not null.",
        example: ("least('pear', 'fig')", "fig"),
        strict: false,
        ..Function::scalar(|site| extreme(site, Ordering::Less))
    },
];

const ZERO: Template = Literal(Value::Integer(0), DataType::Integer);

/// A CASE would hold the first argument twice, and so double in size with each level of nesting.
fn null_if_equal(site: &CallSite) -> Result<BoundScalar> {
    let BoundScalar { signature: compared, kernel: equal, .. } = bind_equality(site)?;
    let (own, operand) = (site.data_type(0).clone(), compared.parameters[1].clone());
    let widen = cast::bind(&own, &operand, site.mode(), &site.semantics.time_zone)?;
    Ok(BoundScalar {
        signature: site.casting_to(vec![own.clone(), operand], own).always_nullable(),
        can_fail: widen.can_fail,
        kernel: Box::new(move |arguments, rows| {
            let operands = [(widen.kernel)(&arguments[..1], rows)?, arguments[1].clone()];
            let differing = NullBuffer::new(!&equal(&operands, rows)?.true_rows()?);
            let values = Arc::unwrap_or_clone(arguments[0].flatten());
            Ok(values.with_more_nulls(Some(&differing)).into())
        }),
    })
}

fn extreme(site: &CallSite, wanted: Ordering) -> Result<BoundScalar> {
    site.arity(2..)?;
    let types = site.data_types();
    let common = coercion::common_type_without_strings(&types, site.semantics.ansi)
        .ok_or_else(|| site.different_types(&types))?;
    site.orderable(&common)?;
    site.casting_to(vec![common.clone(); types.len()], common.clone())
        .with_nullable(site.arguments.iter().all(|argument| argument.nullable))
        .kernel(move |call| {
            if let Some(best) =
                common.is_numeric().then(|| best_numbers(call.arguments, wanted)).flatten()
            {
                return Ok(Arc::unwrap_or_clone(best.flatten()));
            }
            let pool = Pool::of(call.arguments.iter(), &common)?;
            let cells = pool.values.cells();
            let best = |row| crate::nested::extreme(&cells, pool.positions(row), wanted);
            Ok(take_or_null(&pool.values, (0..call.rows).map(best), &common))
        })
}

/// `None` unless the numbers are all of one width.
fn best_numbers(arguments: &[Vector], wanted: Ordering) -> Option<Vector> {
    arguments[1..].iter().try_fold(arguments[0].clone(), |best, next| {
        let better =
            Flat::new(compare(next, &best, wanted).ok()?, nulls_of(next)).true_rows().ok()?;
        let taken = nulls_of(&best).map_or(better.clone(), |valid| &better | &!valid.inner());
        blend(&taken, next, &best).map(Vector::from)
    })
}
