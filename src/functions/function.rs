//! What a function declares, and how the planner and the executor call it.

use firesteel_types::{DataType, Result, Semantics, Value};
use firesteel_vector::Vector;
use serde::{Deserialize, Serialize};

use crate::BoundAggregate;

/// A built-in function. Write one as `Function { .., ..Function::scalar(bind) }`.
pub struct Function {
    /// In lower case. Plans use the first; the rest are synonyms.
    pub names: &'static [&'static str],
    /// The definitions in `firesteel.sql.functions`, such as `upper(col: ColumnOrName)`.
    ///
    /// A string names a column where the annotation has `ColumnOrName`, and is a literal elsewhere.
    /// An argument whose default is `None` is left out when it is `None`, and with
    /// `= None or 12` it is then that literal. Write
    /// `python_name=sql_name(...)` where the names differ, and end with `=> b, a` where the order of
    /// the arguments does.
    pub python: &'static [&'static str],
    /// One sentence.
    pub doc: &'static str,
    /// A call in SQL and its result cast to a string, which the tests check.
    pub example: (&'static str, &'static str),
    pub notation: Notation,
    /// Whether any null argument makes the result null.
    pub strict: bool,
    /// Whether equal arguments always give equal results.
    pub deterministic: bool,
    /// Whether its kernel takes a dictionary as its first argument, which it reads as a `List`. So
    /// `a[i]` in a lambda does not copy `a` for each item.
    pub reads_in_place: bool,
    pub body: Body,
}

/// How a call is spelled in a generated column name.
pub enum Notation {
    /// `name(a, b)`, under the name that the user wrote.
    Call,
    /// `(a name b)`
    Infix,
    /// From the name that the user wrote and the spelled arguments.
    Custom(fn(&str, &[String]) -> String),
}

/// Binding checks the arguments' types and picks a kernel. The analyzer binds a call to learn its
/// signature; the executor binds it again with the arguments cast, and must get the same result.
pub enum Body {
    Scalar(fn(&CallSite) -> Result<BoundScalar>),
    Aggregate(fn(&CallSite) -> Result<BoundAggregate>),
    Generator(fn(&CallSite) -> Result<crate::BoundGenerator>),
    /// The call stands for other expressions, which the analyzer resolves in its place.
    Rewrite(fn(&CallSite) -> Result<Template>),
}

/// One call of a function.
pub struct CallSite<'a> {
    pub name: &'a str,
    pub arguments: &'a [Argument],
    pub semantics: &'a Semantics,
}

#[derive(Clone, Debug)]
pub struct Argument {
    pub data_type: DataType,
    pub nullable: bool,
    /// The value, if it is the same for every row and known while planning.
    pub constant: Option<Value>,
}

pub struct Signature {
    /// The type that each argument must be cast to.
    pub parameters: Vec<DataType>,
    pub returns: DataType,
    pub nullable: bool,
}

pub struct BoundScalar {
    pub signature: Signature,
    /// Whether some value makes it raise, so that it must not see rows that it would not have.
    pub can_fail: bool,
    pub kernel: Kernel,
}

/// Computes one batch. Each argument is flat or constant; the evaluator deals with dictionaries.
pub type Kernel = Box<dyn Fn(&[Vector], Rows) -> Result<Vector> + Send + Sync>;

/// The rows that a kernel is called for.
#[derive(Clone, Copy, Debug)]
pub struct Rows {
    pub count: usize,
    /// Their Spark partition.
    pub partition: u32,
}

/// What a cast does with a value that the target cannot hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum CastMode {
    /// Raises.
    Ansi,
    /// Gives null or wraps around, as with ANSI mode off.
    Legacy,
    /// Gives null where `Ansi` raises.
    Try,
}

/// An expression over a call's arguments.
#[derive(Clone, Debug)]
pub enum Template {
    Argument(usize),
    Literal(Value, DataType),
    Call(&'static str, Vec<Template>),
    Cast(Box<Template>, DataType, CastMode),
    And(Vec<Template>),
    Or(Vec<Template>),
    /// Condition, result, condition, result, ..., and last the result for all other rows.
    Case(Vec<Template>),
    /// The first that is not null. The later ones are evaluated only where they are needed.
    Coalesce(Vec<Template>),
}

impl Notation {
    /// `NAME(a, b)`
    pub const CAPITALS: Self =
        Self::Custom(|name, arguments| Self::call(&name.to_uppercase(), arguments, &[]));

    /// `Infix` for a symbol, and `Call` for a word.
    pub const SYMBOL_OR_CALL: Self = Self::Custom(|name, arguments| {
        let word = name.starts_with(char::is_alphabetic);
        if word { Self::Call } else { Self::Infix }.spell(name, arguments)
    });

    /// `name(a, b)`, where a missing argument shows as what `defaults` has at its position.
    pub fn call(name: &str, arguments: &[String], defaults: &[&str]) -> String {
        let missing = defaults.iter().skip(arguments.len()).copied();
        let all = Vec::from_iter(arguments.iter().map(String::as_str).chain(missing));
        format!("{name}({})", all.join(", "))
    }

    fn spell(&self, name: &str, arguments: &[String]) -> String {
        match self {
            Self::Call => Self::call(name, arguments, &[]),
            Self::Infix => format!("({})", arguments.join(&format!(" {name} "))),
            Self::Custom(spell) => spell(name, arguments),
        }
    }
}

impl Template {
    /// A call of `function` on the arguments at these positions.
    pub fn call_on(function: &'static str, positions: impl IntoIterator<Item = usize>) -> Self {
        Self::Call(function, positions.into_iter().map(Self::Argument).collect())
    }
}

impl Function {
    const fn with_body(body: Body, strict: bool) -> Self {
        Self {
            names: &[],
            python: &[],
            doc: "",
            example: ("", ""),
            notation: Notation::Call,
            strict,
            deterministic: true,
            reads_in_place: false,
            body,
        }
    }

    pub const fn scalar(bind: fn(&CallSite) -> Result<BoundScalar>) -> Self {
        Self::with_body(Body::Scalar(bind), true)
    }

    pub const fn aggregate(bind: fn(&CallSite) -> Result<BoundAggregate>) -> Self {
        Self::with_body(Body::Aggregate(bind), false)
    }

    pub const fn generator(bind: fn(&CallSite) -> Result<crate::BoundGenerator>) -> Self {
        Self::with_body(Body::Generator(bind), false)
    }

    pub const fn rewrite(expand: fn(&CallSite) -> Result<Template>) -> Self {
        Self::with_body(Body::Rewrite(expand), false)
    }

    /// How Spark names a column that is this call.
    pub fn spell(&self, name: &str, arguments: &[String]) -> String {
        self.notation.spell(name, arguments)
    }
}
