//! Random values. Each partition draws from a generator of its own, made from the seed.

use firesteel_types::DataType::{self, Boolean, Double, Integer, Long, Null};
use firesteel_types::{Condition, ErrorClass, Result, Value};
use firesteel_vector::{BooleanBuffer, Strings};
use rand_mt::Mt;

use super::generators::{Well, XorShift, halves, java_long};
use crate::conditions::invalid_parameter;
use crate::{BoundScalar, CallSite, Function, Notation, Signature, Template};

const NEGATIVE_LENGTH: Condition =
    Condition::new(ErrorClass::Runtime, "INVALID_PARAMETER_VALUE.LENGTH", "22023");
const SEED_EXPRESSION_IS_UNFOLDABLE: Condition =
    Condition::new(ErrorClass::Analysis, "SEED_EXPRESSION_IS_UNFOLDABLE", "42K08");

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["rand", "random"],
        doc: "A random number from 0 up to 1, all equally likely.",
        example: ("rand(1)", "0.6363787615254752"),
        notation: Notation::Custom(|_, arguments| Notation::call("rand", arguments, &[])),
        ..drawing(|site| numbers(site, XorShift::uniform))
    },
    Function {
        names: &["randn"],
        doc: "A random number from the standard normal distribution.",
        example: ("randn(1)", "1.6845611254444919"),
        ..drawing(|site| numbers(site, XorShift::normal))
    },
    Function {
        names: &["uuid"],
        doc: "A random identifier in the form of a version 4 UUID, which is not fit for secrets.",
        example: ("uuid(5)", "99b370cd-2be6-4419-b53a-bf23bbe7c58b"),
        notation: Notation::Custom(|_, _| "uuid()".into()),
        ..drawing(|site| {
            let (signature, seed) = seeded(site, 0, DataType::String)?;
            signature.sequence(twister(seed), |twister, rows| {
                Strings::from_iter((0..rows).map(|_| uuid(twister))).into()
            })
        })
    },
    Function {
        names: &["uniform"],
        doc: "A random number from one constant up to another, which is whole if both are.",
        example: ("uniform(0, 10, 1)", "6"),
        ..Function::rewrite(uniform)
    },
    Function {
        names: &["randstr"],
        doc: "A random string of some letters and digits, which is not fit for secrets.",
        example: ("randstr(5, 1)", "fYxVf"),
        ..Function::rewrite(|site| {
            site.arity(1..=2)?;
            Ok(Template::Call("randstr seeded", vec![seed_at(site, 1), Template::Argument(0)]))
        })
    },
    Function {
        names: &["randstr seeded"],
        doc: "As `randstr`, with the seed first.",
        example: ("randstr(2, 1)", "fY"),
        ..drawing(random_string)
    },
    Function {
        names: &["bernoulli_sample"],
        doc: "Whether a row's random number is at least one bound and less than another.",
        example: ("bernoulli_sample(1, 0.6D, 0.7D)", "true"),
        ..drawing(|site| {
            let (signature, seed) = seeded(site, 2, Boolean)?;
            let kept = fraction(site, 1)?..fraction(site, 2)?;
            signature.sequence(xorshift(seed), move |generator, rows| {
                BooleanBuffer::collect_bool(rows, |_| kept.contains(&generator.uniform())).into()
            })
        })
    },
    Function {
        names: &["poisson_sample"],
        doc: "How many times a row is in a sample with replacement.",
        example: ("poisson_sample(7, 2.5D)", "2"),
        ..drawing(|site| {
            let ((signature, seed), mean) = (seeded(site, 1, Long)?, fraction(site, 1)?);
            signature.sequence(
                move |partition| Well::new(java_long(seed, partition)),
                move |well, rows| Vec::from_iter((0..rows).map(|_| well.poisson(mean))).into(),
            )
        })
    },
];

/// The analyzer gives one to a call that has none, so that every run draws the same values.
pub fn new_seed() -> i64 {
    fastrand::i64(..)
}

impl Function {
    pub fn takes_seed(&self) -> bool {
        matches!(self.names, ["rand" | "randn" | "uuid", ..])
    }
}

const fn drawing(bind: fn(&CallSite) -> Result<BoundScalar>) -> Function {
    Function { deterministic: false, strict: false, ..Function::scalar(bind) }
}

/// The signature of a function of a seed and some `fractions`, and the seed.
fn seeded(site: &CallSite, fractions: usize, returns: DataType) -> Result<(Signature, i64)> {
    site.arity(1 + fractions..=1 + fractions)?;
    if !matches!(site.data_type(0), Integer | Long | Null) {
        return Err(site.unexpected_type(0, "INT or BIGINT"));
    }
    let seed = site.arguments[0].constant.as_ref().ok_or_else(|| {
        let message = format!("The seed of {} must be a constant.", site.quoted_name());
        SEED_EXPRESSION_IS_UNFOLDABLE.error(message)
    })?;
    let parameters = [vec![site.data_type(0).clone()], vec![Double; fractions]].concat();
    Ok((site.signature(&parameters, returns)?.with_nullable(false), seed.as_integer().unwrap_or(0)))
}

fn fraction(site: &CallSite, index: usize) -> Result<f64> {
    match site.constant(index, "fraction")? {
        Value::Float(fraction) if fraction.is_finite() => Ok(*fraction),
        _ => Err(site.unexpected_type(index, "finite DOUBLE")),
    }
}

pub(crate) fn twister(seed: i64) -> impl Fn(u32) -> Mt {
    move |partition| Mt::new_with_key(halves(seed.wrapping_add(partition.into())))
}

fn xorshift(seed: i64) -> impl Fn(u32) -> XorShift {
    move |partition| XorShift::new(seed.wrapping_add(partition.into()))
}

fn numbers(
    site: &CallSite,
    draw: impl Fn(&mut XorShift) -> f64 + Send + Sync + 'static,
) -> Result<BoundScalar> {
    let (signature, seed) = seeded(site, 0, Double)?;
    signature.sequence(xorshift(seed), move |generator, rows| {
        Vec::from_iter((0..rows).map(|_| draw(generator))).into()
    })
}

/// The seed that a call has at `index`, or a new one.
fn seed_at(site: &CallSite, index: usize) -> Template {
    match site.arguments.get(index) {
        Some(_) => Template::Argument(index),
        None => Template::Literal(Value::Integer(new_seed()), Long),
    }
}

fn uniform(site: &CallSite) -> Result<Template> {
    site.arity(2..=3)?;
    let (least, most) = (site.constant(0, "min")?, site.constant(1, "max")?);
    let returns = match [site.numeric(0)?, site.numeric(1)?] {
        [whole, other] | [other, whole] if whole.is_integral() && !other.is_integral() => other,
        both => site.common_type(&both)?,
    };
    if least.is_null() || most.is_null() {
        return Ok(Template::Literal(Value::Null, returns));
    }
    let cast = |input: Template, to| Template::Cast(input.into(), to, site.mode());
    let bound = |index| cast(Template::Argument(index), Double);
    let width = Template::Call("-", vec![bound(1), bound(0)]);
    let offset = Template::Call("*", vec![width, Template::Call("rand", vec![seed_at(site, 2)])]);
    Ok(cast(Template::Call("+", vec![bound(0), offset]), returns))
}

fn random_string(site: &CallSite) -> Result<BoundScalar> {
    const ALPHABET: &[u8; 62] = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    let (mut signature, seed) = seeded(site, 1, DataType::String)?;
    signature.parameters[1] = site.implicit(1, &Integer)?;
    let length = site.constant(1, "length")?.as_integer().unwrap_or(0);
    if length < 0 {
        return Err(invalid_parameter(NEGATIVE_LENGTH, "randstr", "length", "it is negative")
            .with("length", length));
    }
    signature.stateful(xorshift(seed), move |generator, call| {
        crate::check_size(call.rows * length as usize)?;
        let mut letter = |_| ALPHABET[(generator.bits(32) as i32 % 62).unsigned_abs() as usize];
        let texts = (0..call.rows).map(|_| Vec::from_iter((0..length).map(&mut letter)));
        Ok(firesteel_vector::Flat::new(Strings::from_iter(texts), None))
    })
}

fn uuid(twister: &mut Mt) -> String {
    let bits = (0..4).fold(0, |bits, _| bits << 32 | u128::from(twister.next_u32()));
    let (fixed, version_and_variant) = (0xf << 76 | 0x3 << 62, 0x4 << 76 | 0x2 << 62);
    let mut text = format!("{:032x}", bits & !fixed | version_and_variant);
    [8, 13, 18, 23].into_iter().for_each(|position| text.insert(position, '-'));
    text
}
