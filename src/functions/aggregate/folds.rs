//! The product of numbers, and the AND, OR and XOR of their bits.

use std::ops::{BitAnd, BitOr, BitXor, Mul};

use firesteel_types::DataType;
use firesteel_vector::Native;

use super::BoundAggregate;
use super::extreme::{Combine, Fold};
use crate::Function;

macro_rules! bitwise {
    ($name:literal, $combine:ident, $start:literal, $doc:literal) => {
        Function {
            names: &[$name],
            python: &[concat!($name, "(col: ColumnOrName)")],
            doc: $doc,
            example: (concat!($name, "(5)"), "5"),
            ..Function::aggregate(|site| {
                site.arity(1..=1)?;
                let operand = match site.data_type(0) {
                    DataType::Null => DataType::Integer,
                    whole if whole.is_integral() => whole.clone(),
                    _ => return Err(site.unexpected_type(0, "INTEGRAL")),
                };
                let signature = site.casting_to(vec![operand.clone()], operand).always_nullable();
                Ok(match signature.returns {
                    DataType::Byte => {
                        BoundAggregate::new(signature, || Fold::<i8, $combine>::new($start))
                    }
                    DataType::Short => {
                        BoundAggregate::new(signature, || Fold::<i16, $combine>::new($start))
                    }
                    DataType::Integer => {
                        BoundAggregate::new(signature, || Fold::<i32, $combine>::new($start))
                    }
                    _ => BoundAggregate::new(signature, || Fold::<i64, $combine>::new($start)),
                })
            })
        }
    };
}

pub(super) const FUNCTIONS: &[Function] = &[
    bitwise!("bit_and", And, -1, "The bits that are set in every value."),
    bitwise!("bit_or", Or, 0, "The bits that are set in some value."),
    bitwise!("bit_xor", Xor, 0, "The bits that are set in an odd number of values."),
    Function {
        names: &["product"],
        python: &["product(col: ColumnOrName)"],
        doc: "The product of the values, as a double.",
        example: ("product(3)", "3.0"),
        ..Function::aggregate(|site| {
            let signature = site.signature(&[DataType::Double], DataType::Double)?;
            Ok(BoundAggregate::new(signature.always_nullable(), || Fold::<f64, Times>::new(1.0)))
        })
    },
];

macro_rules! operator {
    ($name:ident, $bound:ident, $method:ident) => {
        struct $name;

        impl<T: Native + $bound<Output = T>> Combine<T> for $name {
            #[inline(always)]
            fn combine(held: T, new: T) -> T {
                held.$method(new)
            }
        }
    };
}

operator!(And, BitAnd, bitand);
operator!(Or, BitOr, bitor);
operator!(Xor, BitXor, bitxor);
operator!(Times, Mul, mul);
