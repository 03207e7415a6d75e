//! Making variants, and taking values out of them.

use firesteel_codecs::json::parse_variant;
use firesteel_codecs::text::Zone;
use firesteel_codecs::variant::{Encoder, Node, Variant};
use firesteel_types::DataType::{self, Boolean, Integer, String};
use firesteel_types::{Condition, ErrorClass, Field, Result};
use firesteel_vector::{Builder, Flat};

use super::{Extraction, Paths, to_variants, write_variants};
use crate::adapters::Call;
use crate::cast::{can_cast, fits_variant, illegal};
use crate::{BoundGenerator, BoundScalar, CallSite, CastMode, Function, Notation, Part, Template};

const VARIANT: DataType = DataType::Variant;

/// A column's name does not show the type.
const WITHOUT_TYPE: Notation = Notation::Custom(|name, arguments| {
    Notation::call(name, arguments.get(..2).unwrap_or(arguments), &[])
});

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["parse_json"],
        python: &["parse_json(col: ColumnOrName)"],
        doc: "A JSON document as a variant.",
        example: ("parse_json('[1.50, null]')", "[1.5,null]"),
        ..Function::scalar(|site| parse_json(site, true))
    },
    Function {
        names: &["try_parse_json"],
        python: &["try_parse_json(col: ColumnOrName)"],
        doc: "As `parse_json`, but null for text that is not JSON.",
        example: ("try_parse_json('[1,')", "NULL"),
        ..Function::scalar(|site| parse_json(site, false))
    },
    Function {
        names: &["to_variant_object"],
        python: &["to_variant_object(col: ColumnOrName)"],
        doc: "A struct, an array or a map as a variant, in which structs and maps are objects.",
        example: ("to_variant_object(array(map('k', 1))):[0].k", "1"),
        ..Function::scalar(|site| {
            site.arity(1..=1)?;
            let from = site.data_type(0).clone();
            if !from.is_nested() || !fits_variant(&from, true) {
                return Err(illegal(&from, &VARIANT, CastMode::Try));
            }
            site.casting_to(site.data_types(), VARIANT)
                .fallible_kernel(true, move |call| to_variants(call.flat(0), &from))
        })
    },
    Function {
        names: &["variant_get"],
        python: &["variant_get(v: ColumnOrName, path: Column | str, targetType: str)"],
        doc: "What a path leads to in a variant, cast to a type, or null if that is nothing.",
        example: ("variant_get(parse_json('[3, 4]'), '$[1]', 'double')", "4.0"),
        notation: WITHOUT_TYPE,
        strict: false,
        ..Function::scalar(|site| variant_get(site, true))
    },
    Function {
        names: &["try_variant_get"],
        python: &["try_variant_get(v: ColumnOrName, path: Column | str, targetType: str)"],
        doc: "As `variant_get`, but null where the cast fails.",
        example: ("try_variant_get(parse_json('[3, 4]'), '$[1]', 'date')", "NULL"),
        notation: WITHOUT_TYPE,
        strict: false,
        ..Function::scalar(|site| variant_get(site, false))
    },
    Function {
        names: &["variant path"],
        doc: "What `v:path` stands for.",
        example: ("parse_json('[3, 4]'):[1]", "4"),
        notation: Notation::Custom(|_, arguments| Notation::call("variant_get", arguments, &[])),
        ..Function::rewrite(|site| match site.data_types()[..] {
            [DataType::Variant, _] => Ok(Template::call_on("variant_get", 0..2)),
            _ => Err(Condition::new(ErrorClass::Analysis, "COLUMN_IS_NOT_VARIANT_TYPE", "42K09")
                .error("Only a variant can be followed by `:` and a path.")),
        })
    },
    Function {
        names: &["is_variant_null"],
        python: &["is_variant_null(v: ColumnOrName)"],
        doc: "Whether a variant holds JSON's null, which SQL's NULL does not.",
        example: ("is_variant_null(parse_json('null'))", "true"),
        strict: false,
        ..Function::scalar(|site| {
            site.exact_signature(1, &[VARIANT], Boolean)?.with_nullable(false).kernel(|call| {
                let nulls = call.map(|variant: Variant| variant.is_null())?;
                Ok(Flat::new(nulls.true_rows()?, None))
            })
        })
    },
    Function {
        names: &["is_valid_variant"],
        python: &["is_valid_variant(v: ColumnOrName)"],
        doc: "Whether the bytes of a variant are well formed.",
        example: ("is_valid_variant(parse_json('[1]'))", "true"),
        ..Function::scalar(|site| {
            site.exact_signature(1, &[VARIANT], Boolean)?
                .kernel(|call| call.map(|variant: Variant| variant.is_valid()))
        })
    },
    Function {
        names: &["variant_explode"],
        doc: "A row for each member of an object or an array.",
        example: ("SELECT max(pos) FROM variant_explode(parse_json('[3, 4]'))", "1"),
        ..Function::generator(|site| explode(site, false))
    },
    Function {
        names: &["variant_explode_outer"],
        doc: "As `variant_explode`, with a row of nulls for a variant without members.",
        example: ("SELECT count(*) FROM variant_explode_outer(parse_json('3'))", "1"),
        ..Function::generator(|site| explode(site, true))
    },
    Function {
        names: &["variant members"],
        doc: "The array that `variant_explode` unnests.",
        example: ("SELECT value FROM variant_explode(parse_json('[3]'))", "3"),
        ..Function::scalar(|site| {
            let signature = site.exact_signature(1, &[VARIANT], member_list())?;
            signature.always_nullable().fallible_kernel(true, members)
        })
    },
];

fn parse_json(site: &CallSite, raises: bool) -> Result<BoundScalar> {
    let signature = site.exact_signature(1, &[String], VARIANT)?;
    signature.with_nullable(site.any_nullable() || !raises).fallible_kernel(raises, move |call| {
        write_variants(call, |text: &[u8], out| match parse_variant(text, out) {
            Err(error) if raises => Err(error),
            parsed => Ok(parsed.is_ok()),
        })
    })
}

/// The analyzer parses the type's name, and passes a null of that type in its place.
fn variant_get(site: &CallSite, raises: bool) -> Result<BoundScalar> {
    let to = site.arguments.get(2).map_or(VARIANT, |argument| argument.data_type.clone());
    let signature = site.exact_signature(2, &[VARIANT, String, to.clone()], to.as_nullable())?;
    if !can_cast(&VARIANT, &to, CastMode::Try) {
        return Err(illegal(&VARIANT, &to, CastMode::Try));
    }
    let (function, zone) = (site.quoted_name(), Zone::parse(&site.semantics.time_zone)?);
    signature.always_nullable().fallible_kernel(true, move |call| {
        let condition = "INVALID_VARIANT_GET_PATH";
        let mut paths = Paths { function: &function, condition, fewest_steps: 0, latest: None };
        let mut found = Vec::with_capacity(call.rows);
        call.leading(2).for_each(|input| {
            found.push(match input {
                Some((variant, path)) => paths.parse(path)?.follow(variant)?,
                None => None,
            });
            Ok(true)
        })?;
        Extraction { zone: &zone, raises }.column(&found, &to)
    })
}

fn member_fields() -> [Field; 2] {
    [Field::new("key", String, true), Field::new("value", VARIANT, false)]
}

fn member_list() -> DataType {
    DataType::array(DataType::Struct(member_fields().into()), false)
}

fn explode(site: &CallSite, outer: bool) -> Result<BoundGenerator> {
    site.exact_signature(1, &[VARIANT], VARIANT)?;
    let mut columns = vec![(Part::Position, Field::new("pos", Integer, false))];
    columns.extend((0..).map(Part::Field).zip(member_fields()));
    let collection = Template::call_on("variant members", [0]);
    Ok(BoundGenerator { collection, columns, outer })
}

fn members(call: Call) -> Result<Flat> {
    let (mut lists, mut encoder) = (Builder::new(&member_list()), Encoder::default());
    call.for_each(|variant: Option<Variant>| {
        let node = variant.map_or(Ok(Node::Null), Variant::node)?;
        if let Node::Object(members) | Node::Array(members) = node {
            for member in members.iter() {
                let ((name, value), entries) = (member?, &mut lists.children()[0]);
                match node {
                    Node::Object(_) => entries.children()[0].push_bytes(name)?,
                    _ => entries.children()[0].push_null(),
                }
                encoder.row(&mut entries.children()[1], |out| out.push_variant(value))?;
                entries.end_nested()?;
            }
        }
        lists.end_nested().map(|()| true)
    })?;
    Ok(lists.finish())
}
