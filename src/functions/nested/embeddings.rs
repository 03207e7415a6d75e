//! Arithmetic on arrays of floats, taken as vectors. A null element makes the result null.

use firesteel_types::DataType::{self, Float};
use firesteel_types::ErrorClass::Runtime;
use firesteel_types::{Condition, Error, Result};
use firesteel_vector::Flat;

use super::positions::lists;
use crate::adapters::{Call, List, Optional};
use crate::{BoundScalar, CallSite, Function, Notation, Signature};

const VECTOR_DIMENSION_MISMATCH: Condition =
    Condition::new(Runtime, "VECTOR_DIMENSION_MISMATCH", "22000");
const INVALID_VECTOR_NORM_DEGREE: Condition =
    Condition::new(Runtime, "INVALID_VECTOR_NORM_DEGREE", "22023");

const WITH_DEGREE: Notation =
    Notation::Custom(|name, arguments| Notation::call(name, arguments, &["", "2.0"]));

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["vector_inner_product"],
        python: &["vector_inner_product(left: ColumnOrName, right: ColumnOrName)"],
        doc: "The dot product of two arrays of floats.",
        example: ("vector_inner_product(array(1F, 2F), array(3F, 4F))", "11.0"),
        ..Function::scalar(|site| of_two(site, |left, right| Some(dot(left, right))))
    },
    Function {
        names: &["vector_l2_distance"],
        python: &["vector_l2_distance(left: ColumnOrName, right: ColumnOrName)"],
        doc: "The Euclidean distance between two arrays of floats.",
        example: ("vector_l2_distance(array(0F, 0F), array(3F, 4F))", "5.0"),
        ..Function::scalar(|site| {
            of_two(site, |left, right| Some(sum(left, right, |x, y| (x - y) * (x - y)).sqrt()))
        })
    },
    Function {
        names: &["vector_cosine_similarity"],
        python: &["vector_cosine_similarity(left: ColumnOrName, right: ColumnOrName)"],
        doc: "The cosine of the angle between two arrays of floats, or null if one has no length.",
        example: ("vector_cosine_similarity(array(1F, 0F), array(3F, 4F))", "0.6"),
        ..Function::scalar(|site| {
            of_two(site, |left, right| {
                let lengths = (dot(left, left) * dot(right, right)).sqrt();
                (lengths != 0.0).then(|| dot(left, right) / lengths)
            })
        })
    },
    Function {
        names: &["vector_norm"],
        python: &["vector_norm(vector: ColumnOrName, degree: ColumnOrName | None = None)"],
        doc: "The norm of an array of floats, of the degree 1, 2 or infinity.",
        example: ("vector_norm(array(3F, 4F))", "5.0"),
        notation: WITH_DEGREE,
        ..Function::scalar(|site| {
            with_degree(site, Float)?.fallible_kernel(true, |call| {
                let vectors = Vectors::of(call, 0)?;
                call.map(|(span, Optional(degree))| {
                    let vector = vectors.get(span);
                    let norm = norm(vector.unwrap_or_default(), degree, "vector_norm")?;
                    Ok(vector.map(|_| norm as f32))
                })
            })
        })
    },
    Function {
        names: &["vector_normalize"],
        python: &["vector_normalize(vector: ColumnOrName, degree: ColumnOrName | None = None)"],
        doc: "An array of floats divided by its norm, or null if that is zero.",
        example: ("vector_normalize(array(3F, 4F))", "[0.6, 0.8]"),
        notation: WITH_DEGREE,
        ..Function::scalar(|site| {
            with_degree(site, DataType::array(Float, true))?.fallible_kernel(true, normalize)
        })
    },
];

struct Vectors<'a> {
    items: &'a Flat,
    numbers: &'a [f32],
}

impl<'a> Vectors<'a> {
    fn of(call: Call<'a>, index: usize) -> Result<Self> {
        let items = List::parts(call.flat(index))?.1;
        Ok(Self { items, numbers: items.numbers()? })
    }

    fn get(&self, List(span): List) -> Option<&'a [f32]> {
        let has_null =
            self.items.nulls().is_some() && span.clone().any(|at| self.items.is_null(at));
        (!has_null).then(|| &self.numbers[span])
    }
}

impl CallSite<'_> {
    pub(crate) fn float_vector(&self, index: usize) -> Result<()> {
        match self.data_type(index) {
            DataType::Array { element, .. } if **element == Float => Ok(()),
            _ => Err(self.unexpected_type(index, "ARRAY<FLOAT>")),
        }
    }
}

pub(crate) fn dimension_mismatch(function: &str, left: usize, right: usize) -> Error {
    VECTOR_DIMENSION_MISMATCH
        .error(format!("The vectors of {function} differ in dimension: {left} and {right}."))
        .with("functionName", function)
        .with("leftDim", left)
        .with("rightDim", right)
}

fn of_two(site: &CallSite, measure: fn(&[f32], &[f32]) -> Option<f64>) -> Result<BoundScalar> {
    site.arity(2..=2)?;
    site.float_vector(0).and(site.float_vector(1))?;
    let name = site.quoted_name();
    site.casting_to(site.data_types(), Float).always_nullable().fallible_kernel(true, move |call| {
        let (lefts, rights) = (Vectors::of(call, 0)?, Vectors::of(call, 1)?);
        call.map(|(left, right): (List, List)| {
            if left.0.len() != right.0.len() {
                return Err(dimension_mismatch(&name, left.0.len(), right.0.len()));
            }
            let pair = lefts.get(left).zip(rights.get(right));
            Ok(pair.and_then(|(left, right)| measure(left, right)).map(|value| value as f32))
        })
    })
}

fn with_degree(site: &CallSite, returns: DataType) -> Result<Signature> {
    site.arity(1..=2)?;
    site.float_vector(0)?;
    if site.arguments.get(1).is_some_and(|degree| degree.data_type != Float) {
        return Err(site.unexpected_type(1, "FLOAT"));
    }
    Ok(site.casting_to(site.data_types(), returns).always_nullable())
}

fn normalize(call: Call) -> Result<Flat> {
    let vectors = Vectors::of(call, 0)?;
    let fill = |(span, Optional(degree)), out: &mut Vec<f32>| {
        let vector = vectors.get(span);
        let norm = norm(vector.unwrap_or_default(), degree, "vector_normalize")?;
        let vector = vector.filter(|vector| norm != 0.0 || vector.is_empty());
        Ok::<_, Error>(
            vector.map(|all| out.extend(all.iter().map(|&x| (f64::from(x) / norm) as f32))),
        )
    };
    lists(call, fill, |values| Flat::new(values, None))
}

fn norm(vector: &[f32], degree: Option<f32>, function: &str) -> Result<f64> {
    match degree.unwrap_or(2.0) {
        1.0 => Ok(sum(vector, vector, |x, _| x.abs())),
        2.0 => Ok(dot(vector, vector).sqrt()),
        f32::INFINITY => Ok(vector.iter().fold(0.0, |most, x| x.abs().max(most)).into()),
        degree => Err(INVALID_VECTOR_NORM_DEGREE
            .error(format!("The degree of `{function}` must be 1, 2 or infinity, not {degree:?}."))
            .with("functionName", format!("`{function}`"))
            .with("degree", format!("{degree:?}"))),
    }
}

fn dot(left: &[f32], right: &[f32]) -> f64 {
    sum(left, right, |x, y| x * y)
}

/// Adds the terms eight at a time, as Spark does, since the order shows in the last digit.
fn sum(left: &[f32], right: &[f32], term: impl Fn(f64, f64) -> f64) -> f64 {
    let term = |(&x, &y): (&f32, &f32)| term(x.into(), y.into());
    let ((lefts, left_rest), (rights, right_rest)) =
        (left.as_chunks::<8>(), right.as_chunks::<8>());
    let blocks = lefts.iter().zip(rights).map(|(xs, ys)| xs.iter().zip(ys).map(term).sum::<f64>());
    blocks.chain(left_rest.iter().zip(right_rest).map(term)).fold(0.0, |all, next| all + next)
}
