//! Powers, logarithms and trigonometry, all on doubles.
//!
//! `libm` descends from the same algorithms as Java's functions, and so mostly has their last digit.

use std::f64::consts::{E, LN_2, PI};

use firesteel_types::DataType::{DayTimeInterval, Double, Integer, Long, YearMonthInterval};
use firesteel_types::{Result, Value};
use firesteel_vector::{Flat, simd};

use super::exponentials::{self, mostly};
use super::logarithms;
use crate::adapters::Call;
use crate::{Body, BoundScalar, CallSite, Function, Notation, Template};

/// A function of one double that Python and SQL call by the same name.
macro_rules! unary {
    ($name:literal, $apply:expr, $doc:literal, $argument:literal => $result:literal) => {
        Function {
            names: &[$name],
            python: &[concat!($name, "(col: ColumnOrName)")],
            doc: $doc,
            example: (concat!($name, "(", $argument, ")"), $result),
            notation: Notation::CAPITALS,
            ..Function::scalar(|site| unary(site, |value| $apply(value).into()))
        }
    };
}

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["sqrt"],
        python: &["sqrt(col: ColumnOrName)"],
        doc: "The square root.",
        example: ("sqrt(16)", "4.0"),
        notation: Notation::CAPITALS,
        ..Function::scalar(|site| {
            site.signature(&[Double], Double)?
                .always_nullable()
                .kernel(|call| call.map_numbers(f64::sqrt))
        })
    },
    unary!("cbrt", libm::cbrt, "The cube root.", "27" => "3.0"),
    Function {
        body: Body::Scalar(|site| site.signature(&[Double], Double)?.always_nullable().kernel(exp)),
        ..unary!("exp", libm::exp, "e to the power of a number.", "0" => "1.0")
    },
    unary!("expm1", libm::expm1, "e to the power of a number, minus one.", "0" => "0.0"),
    unary!("log10", |x| positive(x).map(logarithms::log10), "The logarithm to base 10.", "100" => "2.0"),
    unary!("log2", |x| ln(x).map(|ln| ln / LN_2), "The logarithm to base 2.", "8" => "3.0"),
    unary!("log1p", ln_1p, "The natural logarithm of a number plus one.", "0" => "0.0"),
    Function {
        notation: Notation::Call,
        body: Body::Scalar(|site| {
            site.signature(&[Double], Double)?.always_nullable().kernel(natural_logarithms)
        }),
        ..unary!("ln", ln, "The natural logarithm, or null at zero and below.", "1" => "0.0")
    },
    Function {
        names: &["log"],
        doc: "The logarithm of the last number, to the base of the one before it or else to e.",
        example: ("log(2, 8)", "3.0"),
        notation: Notation::Custom(|_, arguments| match arguments {
            [value] => format!("LOG(E(), {value})"),
            _ => Notation::call("LOG", arguments, &[]),
        }),
        ..Function::scalar(|site| {
            site.signature_from(1, &[Double, Double], Double)?.always_nullable().kernel(|call| {
                match call.arguments.len() {
                    1 => natural_logarithms(call),
                    _ => call.map(|(base, value)| Some(ln(value)? / ln(base)?)),
                }
            })
        })
    },
    unary!("sin", f64::sin, "The sine of an angle in radians.", "0" => "0.0"),
    unary!("cos", f64::cos, "The cosine of an angle in radians.", "0" => "1.0"),
    unary!("tan", f64::tan, "The tangent of an angle in radians.", "0" => "0.0"),
    unary!("cot", |x: f64| x.tan().recip(), "The cotangent of an angle.", "0" => "Infinity"),
    unary!("sec", |x: f64| x.cos().recip(), "The secant of an angle.", "0" => "1.0"),
    unary!("csc", |x: f64| x.sin().recip(), "The cosecant of an angle.", "0" => "Infinity"),
    unary!("asin", libm::asin, "The angle in radians that has this sine.", "0" => "0.0"),
    unary!("acos", libm::acos, "The angle in radians that has this cosine.", "1" => "0.0"),
    unary!("atan", libm::atan, "The angle in radians that has this tangent.", "0" => "0.0"),
    unary!("sinh", libm::sinh, "The hyperbolic sine.", "0" => "0.0"),
    unary!("cosh", libm::cosh, "The hyperbolic cosine.", "0" => "1.0"),
    unary!("tanh", f64::tanh, "The hyperbolic tangent.", "0" => "0.0"),
    unary!("asinh", libm::asinh, "The inverse of the hyperbolic sine.", "0" => "0.0"),
    unary!("acosh", libm::acosh, "The inverse of the hyperbolic cosine.", "1" => "0.0"),
    unary!("atanh", atanh, "The inverse of the hyperbolic tangent.", "0" => "0.0"),
    Function {
        python: &["degrees(col: ColumnOrName)", "toDegrees=degrees(col: ColumnOrName)"],
        ..unary!("degrees", f64::to_degrees, "An angle in radians, as degrees.", "pi()" => "180.0")
    },
    Function {
        python: &["radians(col: ColumnOrName)", "toRadians=radians(col: ColumnOrName)"],
        ..unary!("radians", f64::to_radians, "An angle in degrees, as radians.", "0" => "0.0")
    },
    Function {
        notation: Notation::Call,
        ..unary!("rint", f64::round_ties_even, "The nearest whole double, or the even one.", "2.5" => "2.0")
    },
    Function {
        names: &["signum", "sign"],
        python: &["signum(col: ColumnOrName)", "sign(col: ColumnOrName)"],
        notation: Notation::Custom(|name, arguments| {
            Notation::call(if name == "sign" { name } else { "SIGNUM" }, arguments, &[])
        }),
        doc: "-1, 0 or 1, as a number or an interval is negative, zero or positive.",
        example: ("signum(-7)", "-1.0"),
        ..Function::scalar(|site| match &site.data_types()[..] {
            months @ [YearMonthInterval(..)] => site
                .signature(months, Double)?
                .always_nullable()
                .kernel(|call| call.map(|months: i32| f64::from(months.signum()))),
            micros @ [DayTimeInterval(..)] => site
                .signature(micros, Double)?
                .always_nullable()
                .kernel(|call| call.map(|micros: i64| micros.signum() as f64)),
            _ => unary(site, |value| sign(value).into()),
        })
    },
    Function {
        names: &["power", "pow"],
        python: &[
            "pow=power(col1: ColumnOrName | float, col2: ColumnOrName | float)",
            "power(col1: ColumnOrName | float, col2: ColumnOrName | float)",
        ],
        doc: "The first number to the power of the second.",
        example: ("pow(2, 10)", "1024.0"),
        notation: Notation::Custom(|name, arguments| {
            Notation::call(if name == "pow" { name } else { "POWER" }, arguments, &[])
        }),
        ..Function::scalar(|site| site.signature(&[Double, Double], Double)?.kernel(powers))
    },
    Function {
        names: &["atan2"],
        python: &["atan2(col1: ColumnOrName | float, col2: ColumnOrName | float)"],
        doc: "The angle in radians of the point at y and x.",
        example: ("atan2(0, 1)", "0.0"),
        notation: Notation::CAPITALS,
        // Adding zero makes -0.0 count as 0.0.
        ..Function::scalar(|site| binary(site, |y, x| libm::atan2(y + 0.0, x + 0.0)))
    },
    Function {
        names: &["hypot"],
        python: &["hypot(col1: ColumnOrName | float, col2: ColumnOrName | float)"],
        doc: "The length of the hypotenuse between two legs.",
        example: ("hypot(3, 4)", "5.0"),
        notation: Notation::CAPITALS,
        ..Function::scalar(|site| binary(site, libm::hypot))
    },
    Function {
        names: &["e"],
        python: &["e()"],
        doc: "The base of natural logarithms.",
        example: ("e()", "2.718281828459045"),
        notation: Notation::CAPITALS,
        ..Function::rewrite(|site| constant(site, E))
    },
    Function {
        names: &["pi"],
        python: &["pi()"],
        doc: "A circle's circumference over its diameter.",
        example: ("pi()", "3.141592653589793"),
        notation: Notation::CAPITALS,
        ..Function::rewrite(|site| constant(site, PI))
    },
    Function {
        names: &["factorial"],
        python: &["factorial(col: ColumnOrName)"],
        doc: "The product of the integers up to one from 0 to 20, and null for any other.",
        example: ("factorial(5)", "120"),
        ..Function::scalar(|site| {
            site.signature(&[Integer], Long)?.always_nullable().kernel(|call| {
                call.map(|n: i32| {
                    (0..=20).contains(&n).then(|| (1..=i64::from(n)).product::<i64>())
                })
            })
        })
    },
];

fn unary(site: &CallSite, apply: fn(f64) -> Option<f64>) -> Result<BoundScalar> {
    site.signature(&[Double], Double)?.always_nullable().kernel(move |call| call.map(apply))
}

fn binary(site: &CallSite, apply: fn(f64, f64) -> f64) -> Result<BoundScalar> {
    site.signature(&[Double, Double], Double)?
        .kernel(move |call| call.map(|(left, right)| apply(left, right)))
}

fn exp(call: Call) -> Result<Flat> {
    let values = call.flat(0).numbers()?;
    call.result(mostly(
        values,
        values,
        #[inline(always)]
        |value, _| exponentials::exp(value),
        |value, _| libm::exp(value),
    ))
}

fn natural_logarithms(call: Call) -> Result<Flat> {
    let values = call.flat(0).numbers()?;
    let results = mostly(
        values,
        values,
        #[inline(always)]
        |value, _| logarithms::ordinary_ln(value),
        |value, _| value,
    );
    let defined = simd::mask(values, |value| positive(value).is_some());
    Ok(call.result(results)?.with_more_nulls(Some(&defined.into())))
}

#[allow(clippy::redundant_closure, reason = "only a closure can be made to inline")]
fn powers(call: Call) -> Result<Flat> {
    if let Some([2.0]) = call.constant(1).map(Flat::numbers::<f64>).transpose()? {
        return call.map_numbers(|base: f64| base * base);
    }
    let [bases, exponents] = [0, 1].map(|side| call.arguments[side].flatten());
    call.result(mostly(
        bases.numbers()?,
        exponents.numbers()?,
        #[inline(always)]
        |base, exponent| exponentials::power(base, exponent),
        power,
    ))
}

fn constant(site: &CallSite, value: f64) -> Result<Template> {
    site.arity(0..=0).map(|()| Template::Literal(Value::Float(value), Double))
}

/// NaN passes, as in Spark.
fn positive(value: f64) -> Option<f64> {
    if value <= 0.0 { None } else { Some(value) }
}

fn ln(value: f64) -> Option<f64> {
    positive(value).map(logarithms::ln)
}

fn atanh(value: f64) -> f64 {
    0.5 * (libm::log1p(value) - libm::log1p(-value))
}

fn ln_1p(value: f64) -> Option<f64> {
    positive(value + 1.0).map(|_| libm::log1p(value))
}

fn sign(value: f64) -> f64 {
    if value == 0.0 { value } else { value.signum() }
}

/// Java's `pow` differs from C's only where one is raised to NaN or to an infinity.
fn power(base: f64, exponent: f64) -> f64 {
    match exponent {
        2.0 => base * base,
        _ if base.abs() == 1.0 && !exponent.is_finite() => f64::NAN,
        _ => libm::pow(base, exponent),
    }
}
