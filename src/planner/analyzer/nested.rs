//! Takes structs, arrays and maps apart, and puts structs together.

use firesteel_plan::Expr;
use firesteel_plan::unresolved::{Expression, Name, Syntax};
use firesteel_types::{DataType, Error, Field, Result, Value, recurse};

use super::Context;
use super::conditions::{
    AMBIGUOUS_REFERENCE_TO_FIELDS, FIELD_NOT_FOUND, INVALID_EXTRACT_BASE_FIELD_TYPE,
    INVALID_EXTRACT_FIELD_TYPE, quote,
};
use super::scope::Scope;
use super::select::Item;
use super::star::is_star;
use crate::build;

/// A field's name as the key of a [`Syntax::Extract`].
pub fn key(name: &str) -> Expression {
    Expression::literal(Value::string(name), DataType::String)
}

/// The fields that a name picks among: a struct's, or those of each struct in an array.
pub fn named_fields(data_type: &DataType) -> Option<&[Field]> {
    let holder = if let DataType::Array { element, .. } = data_type { element } else { data_type };
    if let DataType::Struct(fields) = holder { Some(fields) } else { None }
}

/// The name of a column that makes a `change` to the struct `base` at `path`. Spark lists a struct's
/// successive changes in one call.
pub fn spell_edit(base: &str, path: &[Name], change: &str) -> String {
    let change = match path {
        [parent, rest @ ..] if !rest.is_empty() => {
            format!(
                "WithField({})",
                recurse(|| spell_edit(&format!("{base}.{parent}"), rest, change))
            )
        }
        _ => change.into(),
    };
    match base.strip_suffix(')').filter(|_| base.starts_with("update_fields(")) {
        Some(earlier) => format!("{earlier}, {change})"),
        None => format!("update_fields({base}, {change})"),
    }
}

impl Scope<'_> {
    /// `base[key]`, where `spelled` gives the base's name for an error.
    pub fn extract(&self, base: Expr, key: Expr, spelled: impl Fn() -> String) -> Result<Expr> {
        let context = self.context;
        let name = key.as_literal().filter(|_| key.data_type == DataType::String);
        if let Some(name) = name.and_then(Value::as_str)
            && let Some(fields) = named_fields(&base.data_type)
        {
            return context.field(&base, context.field_position(fields, name)?);
        }
        let function = match &base.data_type {
            DataType::Array { .. } => "get_array_item",
            DataType::Map { .. } => "get_map_value",
            DataType::Null => return Ok(base),
            DataType::Struct(_) => {
                let actual = key.data_type.quoted();
                return Err(INVALID_EXTRACT_FIELD_TYPE
                    .error(format!("A field's name must be a string literal, not a {actual}."))
                    .with("extraction", actual));
            }
            other => {
                let (base, other) = (format!("\"{}\"", spelled()), other.quoted());
                return Err(INVALID_EXTRACT_BASE_FIELD_TYPE
                    .error(format!("{base} is a {other}, not a struct, an array or a map."))
                    .with("base", base)
                    .with("other", other));
            }
        };
        build::call(function, vec![base, key], context.semantics())
    }

    /// `struct(a, b + 1)`, whose fields are named after its arguments or else numbered.
    pub fn make_struct(&self, arguments: &[Expression]) -> Result<Expr> {
        let mut fields = Vec::with_capacity(arguments.len());
        for (argument, position) in arguments.iter().zip(1..) {
            if is_star(argument) {
                fields.extend(self.expand_star(argument)?);
                continue;
            }
            let name = self.unnoted(|| self.field_name(argument));
            let name = name.unwrap_or_else(|| format!("col{position}").into());
            fields.push(Item::computed(self.resolve(argument)?, name, None));
        }
        self.context.named_struct(fields)
    }

    /// The call, if it is of a function whose result depends on the names in its arguments.
    pub fn reshaping(&self, name: &str, written: &[Expression]) -> Result<Option<Expr>> {
        match (name, written) {
            ("arrays_zip", _) => self.zip_arrays(written).map(Some),
            ("update_field", [base, path, value]) => self.edit(base, path, Some(value)).map(Some),
            ("drop_field", [base, path]) => self.edit(base, path, None).map(Some),
            _ => Ok(None),
        }
    }

    /// `arrays_zip`, whose fields are named after its arguments or else numbered.
    fn zip_arrays(&self, written: &[Expression]) -> Result<Expr> {
        let mut names = Vec::new();
        for argument in written {
            if is_star(argument) {
                let items = self.unnoted(|| self.expand_star(argument))?;
                names.extend(items.iter().map(|item| Some(item.attribute.name().clone())));
            } else {
                names.push(self.unnoted(|| self.field_name(argument)));
            }
        }
        let zipped = build::call("arrays_zip", self.arguments(written)?, self.context.semantics())?;
        let named = |(field, name): (&Field, Option<Name>)| Field {
            name: name.unwrap_or_else(|| field.name.clone()),
            ..field.clone()
        };
        let fields = named_fields(&zipped.data_type).unwrap_or_default().iter().zip(names);
        let returns = DataType::array(DataType::Struct(fields.map(named).collect()), false);
        Ok(Expr::new(zipped.kind.clone(), zipped.arguments.clone(), returns, zipped.nullable))
    }

    /// The struct `base` with `value` as its field at `path`, or without that field.
    fn edit(
        &self,
        base: &Expression,
        path: &Expression,
        value: Option<&Expression>,
    ) -> Result<Expr> {
        let Syntax::Name(parts) = &*path.syntax else {
            return Err(Error::not_implemented("Editing a struct at a path that is not a name"));
        };
        let Some((name, parents)) = parts.split_last() else { return self.resolve(base) };
        let fields_of = |data_type: &DataType| match data_type {
            DataType::Struct(fields) => fields.clone(),
            _ => Default::default(),
        };
        let base = self.resolve(base)?;
        let (mut fields, mut route) = (fields_of(&base.data_type), Vec::new());
        for parent in parents {
            let position = self.context.field_position(&fields, parent)?;
            fields = fields_of(&fields[position].data_type);
            route.push(position);
        }
        let matches =
            (0..fields.len()).filter(|&at| self.context.same_name(&fields[at].name, name));
        let list = |positions: Vec<usize>| {
            let positions = positions.into_iter().map(|at| Value::Integer(at as i64)).collect();
            Expr::literal(Value::List(positions), DataType::array(DataType::Integer, false))
        };
        let mut arguments = vec![base, list(route), list(matches.collect())];
        if let Some(value) = value {
            let name = Expr::literal(Value::string(name), DataType::String);
            arguments.extend([name, self.resolve(value)?]);
        }
        build::call("edit_struct", arguments, self.context.semantics())
    }

    pub fn field_name(&self, argument: &Expression) -> Option<Name> {
        match &*argument.syntax {
            Syntax::Alias { name, .. } => Some(name.clone()),
            Syntax::Name(parts) => parts.last().cloned(),
            Syntax::Attribute { attribute, .. } => Some(attribute.name().clone()),
            Syntax::Extract { base, key } => self.picked_field(base, key).map(Name::from),
            _ => None,
        }
    }

    /// The field that `base[key]` picks, unless it picks an element or a map's value.
    pub fn picked_field<'k>(&self, base: &Expression, key: &'k Expression) -> Option<&'k str> {
        let Syntax::Literal(name, DataType::String) = &*key.syntax else { return None };
        named_fields(&self.resolve(base).ok()?.data_type).and(name.as_str())
    }
}

impl Context<'_> {
    pub(super) fn field_position(self, fields: &[Field], name: &str) -> Result<usize> {
        let named = |position: &usize| self.same_name(&fields[*position].name, name);
        match (0..fields.len()).filter(named).collect::<Vec<_>>()[..] {
            [position] => Ok(position),
            [] => {
                let known = Vec::from_iter(fields.iter().map(|field| quote([&field.name])));
                let (name, known) = (quote([name]), known.join(", "));
                Err(FIELD_NOT_FOUND
                    .error(format!("No such struct field {name} in {known}."))
                    .with("fieldName", name)
                    .with("fields", known))
            }
            ref several => Err(AMBIGUOUS_REFERENCE_TO_FIELDS
                .error(format!("The struct has {} fields named `{name}`.", several.len()))
                .with("field", quote([name]))
                .with("count", several.len())),
        }
    }

    /// A field of a struct, or of each struct in an array.
    pub(super) fn field(self, base: &Expr, position: usize) -> Result<Expr> {
        let position = Expr::literal(Value::Integer(position as i64), DataType::Integer);
        build::call("get_struct_field", vec![base.clone(), position], self.semantics())
    }

    /// An item for each field of a struct.
    pub(super) fn field_items(self, parent: &Expr) -> Result<Vec<Item>> {
        let DataType::Struct(fields) = &parent.data_type else { return Ok(Vec::new()) };
        let item = |(position, field): (usize, &Field)| {
            let expr = self.field(parent, position)?;
            Ok(Item::computed(expr, field.name.clone(), field.metadata.clone()))
        };
        fields.iter().enumerate().map(item).collect()
    }

    /// In place of `original`, a struct of `fields` that is null wherever that one is.
    pub(super) fn rebuilt_struct(self, original: &Item, fields: Vec<Item>) -> Result<Item> {
        let mut rebuilt = self.named_struct(fields)?;
        if original.expr.nullable {
            let is_null = build::call("isnull", vec![original.expr.clone()], self.semantics())?;
            let null = Expr::literal(Value::Null, rebuilt.data_type.clone());
            rebuilt = build::case(vec![is_null, null, rebuilt], self.semantics())?;
        }
        Ok(Item::computed(rebuilt, original.attribute.name().clone(), None))
    }

    pub(super) fn named_struct(self, fields: Vec<Item>) -> Result<Expr> {
        let pair = |Item { attribute, expr, .. }| {
            [Expr::literal(Value::string(attribute.name()), DataType::String), expr]
        };
        build::call("named_struct", fields.into_iter().flat_map(pair).collect(), self.semantics())
    }
}
