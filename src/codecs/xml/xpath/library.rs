//! The core functions of XPath 1.0.

use std::iter::successors;
use std::ops::RangeInclusive;

use super::evaluation::Outcome::{self, Boolean, Nodes, Number, Text};
use super::evaluation::{Context, Evaluated, number_of};
use crate::xml::tree::{Kind, NodeId, local_name};

type Body = for<'a> fn(Context<'a>, &[Outcome<'a>]) -> Evaluated<Outcome<'a>>;

#[derive(Clone, Copy)]
pub(super) struct Builtin {
    body: Body,
    /// Whether a call without an argument is about the context node.
    takes_context: bool,
}

const FUNCTIONS: &[(&str, RangeInclusive<usize>, Body)] = &[
    ("last", 0..=0, |context, _| Ok(Number(context.size as f64))),
    ("position", 0..=0, |context, _| Ok(Number(context.position as f64))),
    ("count", 1..=1, |_, of| Ok(Number(nodes(of)?.len() as f64))),
    // Only a DTD makes an attribute an ID.
    ("id", 1..=1, |context, _| Ok(Nodes(context.tree, Vec::new()))),
    ("name", 0..=1, |context, of| Ok(Text(name(context, of)?.into()))),
    ("local-name", 0..=1, |context, of| Ok(Text(local_name(name(context, of)?).into()))),
    ("namespace-uri", 0..=1, |_, of| nodes(of).map(|_| Text("".into()))),
    ("string", 0..=1, |_, of| Ok(Text(of[0].text()))),
    ("concat", 2..=usize::MAX, |_, of| {
        Ok(Text(String::from_iter(of.iter().map(Outcome::text)).into()))
    }),
    ("starts-with", 2..=2, |_, of| Ok(Boolean(of[0].text().starts_with(&*of[1].text())))),
    ("contains", 2..=2, |_, of| Ok(Boolean(of[0].text().contains(&*of[1].text())))),
    ("substring-before", 2..=2, |_, of| Ok(Text(split(of).0.into()))),
    ("substring-after", 2..=2, |_, of| Ok(Text(split(of).1.into()))),
    ("substring", 2..=3, |_, of| Ok(Text(substring(of).into()))),
    ("string-length", 0..=1, |_, of| Ok(Number(of[0].text().chars().count() as f64))),
    ("normalize-space", 0..=1, |_, of| {
        Ok(Text(Vec::from_iter(of[0].text().split_ascii_whitespace()).join(" ").into()))
    }),
    ("translate", 3..=3, |_, of| {
        let (from, to) = (of[1].text(), of[2].text());
        let translate =
            |it| from.chars().position(|old| old == it).map_or(Some(it), |at| to.chars().nth(at));
        Ok(Text(of[0].text().chars().filter_map(translate).collect()))
    }),
    ("boolean", 1..=1, |_, of| Ok(Boolean(of[0].boolean()))),
    ("not", 1..=1, |_, of| Ok(Boolean(!of[0].boolean()))),
    ("true", 0..=0, |_, _| Ok(Boolean(true))),
    ("false", 0..=0, |_, _| Ok(Boolean(false))),
    ("lang", 1..=1, |context, of| Ok(Boolean(is_in_language(context, &of[0].text())))),
    ("number", 0..=1, |_, of| Ok(Number(of[0].number()))),
    ("sum", 1..=1, |context, of| {
        let numbers = nodes(of)?.iter().map(|&node| number_of(&context.tree.string(node)));
        Ok(Number(numbers.fold(0.0, |sum, number| sum + number)))
    }),
    ("floor", 1..=1, |_, of| Ok(Number(of[0].number().floor()))),
    ("ceiling", 1..=1, |_, of| Ok(Number(of[0].number().ceil()))),
    ("round", 1..=1, |_, of| Ok(Number(round(&of[0])))),
];

impl Builtin {
    pub fn named(name: &str, arguments: usize) -> Result<Self, String> {
        match FUNCTIONS.iter().find(|(known, ..)| *known == name) {
            Some((_, arity, body)) if arity.contains(&arguments) => {
                Ok(Self { body: *body, takes_context: arguments == 0 && *arity.end() == 1 })
            }
            Some(_) => Err(format!("{name}() does not take {arguments} arguments")),
            None => Err(format!("there is no function {name}()")),
        }
    }

    pub fn call<'a>(
        self,
        context: Context<'a>,
        mut arguments: Vec<Outcome<'a>>,
    ) -> Evaluated<Outcome<'a>> {
        arguments.extend(self.takes_context.then(|| Nodes(context.tree, vec![context.node])));
        (self.body)(context, &arguments)
    }
}

fn nodes<'a>(arguments: &'a [Outcome]) -> Evaluated<&'a [NodeId]> {
    match arguments {
        [Nodes(_, nodes)] => Ok(nodes),
        _ => Err("a function of nodes is given something else"),
    }
}

fn name<'a>(context: Context<'a>, arguments: &[Outcome]) -> Evaluated<&'a str> {
    Ok(nodes(arguments)?.first().map_or("", |&node| context.tree.name(node)))
}

fn split(arguments: &[Outcome]) -> (String, String) {
    let (text, separator) = (arguments[0].text(), arguments[1].text());
    let (before, after) = text.split_once(&*separator).unwrap_or_default();
    (before.into(), after.into())
}

fn round(value: &Outcome) -> f64 {
    let number = value.number();
    (number + 0.5).floor().copysign(number)
}

fn substring(arguments: &[Outcome]) -> String {
    let first = round(&arguments[1]);
    let wanted = first..arguments.get(2).map_or(f64::INFINITY, |length| first + round(length));
    let text = arguments[0].text();
    let kept = text.chars().zip(1_u32..).filter(|&(_, at)| wanted.contains(&f64::from(at)));
    kept.map(|(character, _)| character).collect()
}

fn is_in_language(Context { tree, node, .. }: Context, wanted: &str) -> bool {
    let is_language =
        |&it: &NodeId| tree.kind(it) == Kind::Attribute && tree.name(it) == "xml:lang";
    let mut upwards = successors(Some(node), |&node| tree.parent(node));
    upwards.find_map(|node| tree.members(node).find(is_language)).is_some_and(|attribute| {
        let language = tree.value(attribute).to_lowercase();
        let rest = language.strip_prefix(&wanted.to_lowercase());
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
    })
}
