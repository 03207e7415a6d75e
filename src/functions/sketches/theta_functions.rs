//! The declarations of the `theta_*` functions, and of the `tuple_*` ones for each type of number.

use datasketches::tuple::CompactTupleSketch;

use super::theta::Operation::{Difference, Intersection, Sketch, Union};
use super::theta::{aggregate, pairwise, statistic, theta_estimate, total};
use super::theta_formats::{Measure, Nothing};
use crate::{Function, Notation};

/// A call that shows these defaults for the arguments that it leaves out.
macro_rules! defaults {
    ($($default:literal),*) => {
        Notation::Custom(|name, arguments| Notation::call(name, arguments, &[$($default),*]))
    };
}

pub(super) const THETA: &[Function] = &[
    Function {
        names: &["theta_sketch_agg"],
        python: &["theta_sketch_agg(col: ColumnOrName, lgNomEntries: int | Column | None = None)"],
        doc: "A theta sketch of the distinct values, which keeps `2^lgNomEntries` of their hashes.",
        example: ("theta_sketch_estimate(theta_sketch_agg('a', 10))", "1"),
        notation: defaults!("", "12"),
        ..Function::aggregate(|site| aggregate::<Nothing>(site, Sketch))
    },
    Function {
        names: &["theta_union_agg"],
        python: &["theta_union_agg(col: ColumnOrName, lgNomEntries: int | Column | None = None)"],
        doc: "The union of theta sketches.",
        example: ("theta_sketch_estimate(theta_union_agg((SELECT theta_sketch_agg(1))))", "1"),
        notation: defaults!("", "12"),
        ..Function::aggregate(|site| aggregate::<Nothing>(site, Union))
    },
    Function {
        names: &["theta_intersection_agg"],
        python: &["theta_intersection_agg(col: ColumnOrName)"],
        doc: "The intersection of theta sketches.",
        example: (
            "theta_sketch_estimate(theta_intersection_agg((SELECT theta_sketch_agg(1))))",
            "1",
        ),
        ..Function::aggregate(|site| aggregate::<Nothing>(site, Intersection))
    },
    Function {
        names: &["theta_union"],
        python: &["theta_union(col1: ColumnOrName, col2: ColumnOrName, \
                   lgNomEntries: int | Column | None = None)"],
        doc: "The union of two theta sketches.",
        example: (
            "theta_sketch_estimate(theta_union(theta_sketch_agg(1), theta_sketch_agg(2)))",
            "2",
        ),
        notation: defaults!("", "", "12"),
        ..Function::scalar(|site| pairwise::<Nothing>(site, Union, true))
    },
    Function {
        names: &["theta_intersection"],
        python: &["theta_intersection(col1: ColumnOrName, col2: ColumnOrName)"],
        doc: "The intersection of two theta sketches.",
        example: (
            "theta_sketch_estimate(theta_intersection(theta_sketch_agg(1), theta_sketch_agg(2)))",
            "0",
        ),
        ..Function::scalar(|site| pairwise::<Nothing>(site, Intersection, true))
    },
    Function {
        names: &["theta_difference"],
        python: &["theta_difference(col1: ColumnOrName, col2: ColumnOrName)"],
        doc: "A theta sketch without the values of another.",
        example: (
            "theta_sketch_estimate(theta_difference(theta_sketch_agg(1), theta_sketch_agg(2)))",
            "1",
        ),
        ..Function::scalar(|site| pairwise::<Nothing>(site, Difference, true))
    },
    Function {
        names: &["theta_sketch_estimate"],
        python: &["theta_sketch_estimate(col: ColumnOrName)"],
        doc: "About how many distinct values a theta sketch has seen.",
        example: ("theta_sketch_estimate(theta_sketch_agg(1))", "1"),
        ..Function::scalar(theta_estimate)
    },
];

/// The Python parameters for the optional arguments that an operation takes.
macro_rules! options {
    (Difference) => {
        ""
    };
    (Intersection) => {
        ", mode: str | Column | None = None"
    };
    ($sized:ident) => {
        ", lgNomEntries: int | Column | None = None or 12, mode: str | Column | None = None or \"sum\""
    };
}

/// A sketch for the examples, in which the key 1 has the number 5.
macro_rules! sample {
    ($kind:literal) => {
        concat!("tuple_sketch_agg_", $kind, "(1, 5)")
    };
}

/// The declaration of a function that gives a tuple sketch. Its example counts the keys.
macro_rules! sketching {
    ($stem:literal, $kind:literal, $python:literal, $operation:ident, $doc:literal,
     ($($example:expr),*) => $keys:literal, $notation:expr, $body:expr) => {
        Function {
            names: &[concat!($stem, $kind)],
            python: &[concat!($stem, $kind, "(", $python, options!($operation), ")")],
            doc: $doc,
            example: (
                concat!("tuple_sketch_estimate_", $kind, "(", $stem, $kind, "(", $($example,)* "))"),
                $keys,
            ),
            notation: $notation,
            ..$body
        }
    };
}

macro_rules! pair {
    ($stem:literal, $kind:literal, $number:ty, $operation:ident, $with_theta:literal, $doc:literal,
     $second:expr => $keys:literal, $notation:expr) => {
        sketching!($stem, $kind, "col1: ColumnOrName, col2: ColumnOrName", $operation, $doc,
            (sample!($kind), ", ", $second) => $keys, $notation,
            Function::scalar(|site| pairwise::<Measure<$number>>(site, $operation, $with_theta)))
    };
}

macro_rules! tuple_functions {
    ($kind:literal, $number:ty, $total:ty, $five:literal) => {
        &[
            sketching!("tuple_sketch_agg_", $kind, "key: ColumnOrName, summary: ColumnOrName", Sketch,
                "A tuple sketch of the distinct keys, each with its numbers combined by `mode`.",
                ("'a', 5") => "1.0", defaults!("", "", "12", "sum"),
                Function::aggregate(|site| aggregate::<Measure<$number>>(site, Sketch))),
            sketching!("tuple_union_agg_", $kind, "col: ColumnOrName", Union,
                "The union of tuple sketches.",
                ("(SELECT ", sample!($kind), ")") => "1.0", defaults!("", "12", "sum"),
                Function::aggregate(|site| aggregate::<Measure<$number>>(site, Union))),
            sketching!("tuple_intersection_agg_", $kind, "col: ColumnOrName", Intersection,
                "The intersection of tuple sketches.",
                ("(SELECT ", sample!($kind), ")") => "1.0", defaults!("", "sum"),
                Function::aggregate(|site| aggregate::<Measure<$number>>(site, Intersection))),
            pair!("tuple_union_", $kind, $number, Union, false,
                "The union of two tuple sketches.",
                sample!($kind) => "1.0", defaults!("", "", "12", "sum")),
            pair!("tuple_union_theta_", $kind, $number, Union, true,
                "The union of a tuple sketch and a theta sketch.",
                "theta_sketch_agg(2)" => "2.0", defaults!("", "", "12", "sum")),
            pair!("tuple_intersection_", $kind, $number, Intersection, false,
                "The intersection of two tuple sketches.",
                sample!($kind) => "1.0", defaults!("", "", "sum")),
            pair!("tuple_intersection_theta_", $kind, $number, Intersection, true,
                "The intersection of a tuple sketch and a theta sketch.",
                "theta_sketch_agg(2)" => "0.0", defaults!("", "", "sum")),
            pair!("tuple_difference_", $kind, $number, Difference, false,
                "A tuple sketch without the keys of another.",
                sample!($kind) => "0.0", Notation::Call),
            pair!("tuple_difference_theta_", $kind, $number, Difference, true,
                "A tuple sketch without the keys of a theta sketch.",
                "theta_sketch_agg(2)" => "1.0", Notation::Call),
            Function {
                names: &[concat!("tuple_sketch_estimate_", $kind)],
                python: &[concat!("tuple_sketch_estimate_", $kind, "(col: ColumnOrName)")],
                doc: "About how many distinct keys a tuple sketch has seen.",
                example: (concat!("tuple_sketch_estimate_", $kind, "(", sample!($kind), ")"), "1.0"),
                ..Function::scalar(|site| {
                    statistic::<Measure<$number>>(site, CompactTupleSketch::estimate)
                })
            },
            Function {
                names: &[concat!("tuple_sketch_theta_", $kind)],
                python: &[concat!("tuple_sketch_theta_", $kind, "(col: ColumnOrName)")],
                doc: "The fraction of all keys that a tuple sketch keeps.",
                example: (concat!("tuple_sketch_theta_", $kind, "(", sample!($kind), ")"), "1.0"),
                ..Function::scalar(|site| {
                    statistic::<Measure<$number>>(site, CompactTupleSketch::theta)
                })
            },
            Function {
                names: &[concat!("tuple_sketch_summary_", $kind)],
                python: &[concat!(
                    "tuple_sketch_summary_", $kind, "(col: ColumnOrName", options!(Intersection), ")"
                )],
                doc: "The numbers of the keys that a tuple sketch keeps, combined by `mode`.",
                example: (concat!("tuple_sketch_summary_", $kind, "(", sample!($kind), ")"), $five),
                notation: defaults!("", "sum"),
                ..Function::scalar(total::<$number, $total>)
            },
        ]
    };
}

pub(super) const TUPLE_DOUBLE: &[Function] = tuple_functions!("double", f64, f64, "5.0");
pub(super) const TUPLE_INTEGER: &[Function] = tuple_functions!("integer", i32, i64, "5");
