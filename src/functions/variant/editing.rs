//! Functions that give a changed copy of a variant.

use firesteel_codecs::variant::{Encoder, Members, Node, Path, Step, Variant};
use firesteel_types::DataType::{self, Boolean, String};
use firesteel_types::{Condition, Error, ErrorClass, Result};
use firesteel_vector::{Flat, Vector};

use super::{Paths, write_variants};
use crate::adapters::{Call, Optional, Row};
use crate::cast::{can_cast, illegal};
use crate::{BoundScalar, CallSite, CastMode, Function, Notation};

const VARIANT: DataType = DataType::Variant;
const TYPE_MISMATCH: Condition =
    Condition::new(ErrorClass::Runtime, "VARIANT_PATH_TYPE_MISMATCH", "22023");

const CREATING: Notation =
    Notation::Custom(|name, arguments| Notation::call(name, arguments, &["", "", "", "true"]));

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["variant_set"],
        python: &["variant_set(v: ColumnOrName, path: Column | str, value: ColumnOrName, \
                   create_if_missing: bool = True)"],
        doc: "A variant with a value put at a path, in the place of whatever was there.",
        example: ("variant_set(parse_json('[1, 2]'), '$[0]', 7)", "[7,2]"),
        notation: CREATING,
        ..Function::scalar(|site| edit(site, Action::Set, true))
    },
    Function {
        names: &["try_variant_set"],
        python: &["try_variant_set(v: ColumnOrName, path: Column | str, value: ColumnOrName, \
                   create_if_missing: bool = True)"],
        doc: "As `variant_set`, but null where the path does not suit the variant.",
        example: ("try_variant_set(parse_json('[1, 2]'), '$.a', 7)", "NULL"),
        notation: CREATING,
        ..Function::scalar(|site| edit(site, Action::Set, false))
    },
    Function {
        names: &["variant_insert"],
        python: &["variant_insert(v: ColumnOrName, path: Column | str, value: ColumnOrName)"],
        doc: "A variant with a new member at a path. An array's later elements move up.",
        example: ("variant_insert(parse_json('[1, 2]'), '$[0]', 7)", "[7,1,2]"),
        ..Function::scalar(|site| edit(site, Action::Insert, true))
    },
    Function {
        names: &["try_variant_insert"],
        python: &["try_variant_insert(v: ColumnOrName, path: Column | str, value: ColumnOrName)"],
        doc: "As `variant_insert`, but null where the name is taken or the path does not suit.",
        example: ("try_variant_insert(parse_json('[1, 2]'), '$.a', 7)", "NULL"),
        ..Function::scalar(|site| edit(site, Action::Insert, false))
    },
    Function {
        names: &["variant_array_append"],
        python: &["variant_array_append(v: ColumnOrName, path: Column | str, value: ColumnOrName)"],
        doc: "A variant with a value added to the end of the array at a path.",
        example: ("variant_array_append(parse_json('[1, 2]'), '$', 7)", "[1,2,7]"),
        ..Function::scalar(|site| edit(site, Action::Append, true))
    },
    Function {
        names: &["try_variant_array_append"],
        python: &[
            "try_variant_array_append(v: ColumnOrName, path: Column | str, value: ColumnOrName)",
        ],
        doc: "As `variant_array_append`, but null where the path meets another type.",
        example: ("try_variant_array_append(parse_json('[1, 2]'), '$[0]', 7)", "NULL"),
        ..Function::scalar(|site| edit(site, Action::Append, false))
    },
    Function {
        names: &["variant_delete"],
        python: &["variant_delete(v: ColumnOrName, *paths: Column | str)"],
        doc: "A variant without what the paths lead to, removed one path after the other.",
        example: ("variant_delete(parse_json('[1, 2, 3]'), '$[0]', '$[0]')", "[3]"),
        strict: false,
        ..Function::scalar(delete)
    },
    Function {
        names: &["variant_strip_nulls"],
        python: &["variant_strip_nulls(v: ColumnOrName, include_arrays: bool = True)"],
        doc: "A variant without the nulls in its objects and, by default, in its arrays.",
        example: ("variant_strip_nulls(parse_json('[1, null, [null]]'))", "[1,[]]"),
        notation: Notation::Custom(|name, arguments| {
            Notation::call(name, arguments, &["", "true"])
        }),
        ..Function::scalar(|site| {
            let signature = site.exact_signature(1, &[VARIANT, Boolean], VARIANT)?;
            require_constant(site, 1, "include_arrays")?;
            signature.fallible_kernel(true, |call| {
                write_variants(call, |(variant, Optional(in_arrays)), out| {
                    strip_nulls(variant, in_arrays.unwrap_or(true), out).map(|()| true)
                })
            })
        })
    },
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Action {
    Set,
    Insert,
    Append,
    Delete,
}

/// One change to one variant.
struct Edit<'a> {
    function: &'a str,
    action: Action,
    path: &'a Path<'a>,
    value: Node<'a>,
    /// Whether to make the parts of the path that are missing.
    creates: bool,
}

fn require_constant(site: &CallSite, index: usize, parameter: &str) -> Result<()> {
    if index < site.arguments.len() { site.constant(index, parameter).map(drop) } else { Ok(()) }
}

fn paths(function: &str, action: Action) -> Paths<'_> {
    let fewest_steps = usize::from(action != Action::Append);
    Paths { function, condition: "INVALID_VARIANT_PATH", fewest_steps, latest: None }
}

fn edit(site: &CallSite, action: Action, raises: bool) -> Result<BoundScalar> {
    site.arity(3..=if action == Action::Set { 4 } else { 3 })?;
    let (of, function) = (site.data_type(2).clone(), site.quoted_name());
    let signature = site.exact_signature(3, &[VARIANT, String, of.clone(), Boolean], VARIANT)?;
    if !can_cast(&of, &VARIANT, CastMode::Try) {
        return Err(illegal(&of, &VARIANT, CastMode::Try));
    }
    require_constant(site, 3, "create_if_missing")?;
    signature.with_nullable(site.any_nullable() || !raises).fallible_kernel(true, move |call| {
        let (mut paths, mut encoder) = (paths(&function, action), Encoder::default());
        write_variants(call, |(variant, path, Row(row), Optional(creates)), out| {
            encoder.clear();
            super::encode_variant(call.flat(2), &of, row, &mut encoder)?;
            let (path, value) = (paths.parse(path)?, encoder.finish()?.node()?);
            let creates = creates.unwrap_or(action != Action::Append);
            let edit = Edit { function: &function, action, path, value, creates };
            let is_tolerated = |error: &Error| {
                !raises && [TYPE_MISMATCH, Encoder::DUPLICATE_KEY].contains(&error.condition())
            };
            match edit.rewrite(variant, 0, out) {
                Err(error) if is_tolerated(&error) => Ok(false),
                written => written.map(|()| true),
            }
        })
    })
}

fn delete(site: &CallSite) -> Result<BoundScalar> {
    site.arity(2..)?;
    let parameters = [vec![VARIANT], vec![String; site.arguments.len() - 1]].concat();
    let (signature, function) =
        (site.exact_signature(2, &parameters, VARIANT)?, site.quoted_name());
    signature.with_nullable(site.arguments[0].nullable).fallible_kernel(true, move |call| {
        let mut rest = call.arguments[1..].iter();
        rest.try_fold(Flat::clone(&call.arguments[0].flatten()), |variants, texts| {
            delete_path(Call { arguments: &[variants.into()], ..call }, texts, &function)
        })
    })
}

/// A null path removes nothing.
fn delete_path(call: Call, texts: &Vector, function: &str) -> Result<Flat> {
    let (action, texts) = (Action::Delete, texts.flatten());
    let (mut paths, strings) = (paths(function, action), texts.strings()?);
    write_variants(call, |(variant, row): (_, usize), out| {
        if texts.is_null(row) {
            return out.push_variant(variant).map(|()| true);
        }
        let path = paths.parse(strings.get(row))?;
        let edit = Edit { function, action, path, value: Node::Null, creates: false };
        edit.rewrite(variant, 0, out).map(|()| true)
    })
}

impl Edit<'_> {
    /// Writes the changed `variant`, which `depth` steps have led to.
    fn rewrite(&self, variant: Variant, depth: usize, out: &mut Encoder) -> Result<()> {
        match (variant.node()?, self.path.steps.get(depth)) {
            (Node::Array(members), None) => out.container(false, |out| {
                members.iter().try_for_each(|member| out.member(None).push_variant(member?.1))?;
                out.member(None).push(self.value)
            }),
            (Node::Object(members), Some((Step::Key(_), _))) => {
                out.container(true, |out| self.rewrite_members(members, depth, out))
            }
            (Node::Array(members), Some((Step::Index(_), _))) => {
                out.container(false, |out| self.rewrite_members(members, depth, out))
            }
            (node, _) if self.action == Action::Delete => out.push(node),
            (_, step) => {
                let (text, function) = (self.path.text, self.function);
                let [path, reached] = [text, &text[..step.map_or(text.len(), |step| step.1)]]
                    .map(std::string::String::from_utf8_lossy);
                Err(TYPE_MISMATCH
                    .error(format!("The value at `{reached}` does not suit the path `{path}`."))
                    .with("path", path)
                    .with("failedAt", reached)
                    .with("functionName", function))
            }
        }
    }

    fn rewrite_members(&self, members: Members, depth: usize, out: &mut Encoder) -> Result<()> {
        let (step, is_last) = (self.path.steps[depth].0, depth + 1 == self.path.steps.len());
        let mut is_found = false;
        for (position, member) in members.iter().enumerate() {
            let (name, value) = member?;
            let is_target = step == Step::Key(name) || step == Step::Index(position);
            let name = matches!(step, Step::Key(_)).then_some(name);
            is_found |= is_target;
            match self.action {
                _ if !is_target => out.member(name).push_variant(value)?,
                Action::Delete if is_last => {}
                Action::Set if is_last => out.member(name).push(self.value)?,
                // In an object this repeats the name, which the encoder refuses.
                Action::Insert if is_last => {
                    out.member(name).push(self.value)?;
                    out.member(name).push_variant(value)?;
                }
                _ => self.rewrite(value, depth + 1, out.member(name))?,
            }
        }
        if self.creates && !is_found { self.create(depth, members.count(), out) } else { Ok(()) }
    }

    /// Adds the member that a step names to a container of `count` members.
    fn create(&self, depth: usize, count: usize, out: &mut Encoder) -> Result<()> {
        match self.path.steps[depth].0 {
            Step::Key(name) => out.member(Some(name)),
            Step::Index(index) => out.pad(index - count).map(|()| out.member(None))?,
        };
        match self.path.steps.get(depth + 1) {
            Some((step, _)) => {
                out.container(matches!(step, Step::Key(_)), |out| self.create(depth + 1, 0, out))
            }
            None => out.push(self.value),
        }
    }
}

fn strip_nulls(variant: Variant, in_arrays: bool, out: &mut Encoder) -> Result<()> {
    let node = variant.node()?;
    let (Node::Object(members) | Node::Array(members)) = node else { return out.push(node) };
    let is_object = matches!(node, Node::Object(_));
    out.container(is_object, |out| {
        members.iter().try_for_each(|member| match member? {
            (_, value) if value.is_null() && (is_object || in_arrays) => Ok(()),
            (name, value) => strip_nulls(value, in_arrays, out.member(is_object.then_some(name))),
        })
    })
}
