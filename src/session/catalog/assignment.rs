//! Makes a query's values fit a table's columns: Spark's store assignment, and CHAR and VARCHAR.

use std::sync::Arc;

use firesteel_functions::coercion::common_type_without_strings;
use firesteel_plan::metadata::{self, DECLARED_TYPE};
use firesteel_plan::tables::StringLength;
use firesteel_plan::unresolved::{Analyzed, Expression, Name, Syntax};
use firesteel_sql::parse_string_lengths;
use firesteel_types::{
    Condition, DataType, Error, ErrorClass, Field, Result, Settings, Value, recurse,
};

use super::quoted;

/// `spark.sql.storeAssignmentPolicy`: which casts an INSERT makes by itself.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Policy {
    /// Any, with null for a value that does not fit.
    Legacy,
    /// Those within a kind of type, and to strings. A value that does not fit is an error.
    Ansi,
    /// Those that lose nothing.
    Strict,
}

pub struct Assignment<'a> {
    pub table: &'a str,
    pub settings: &'a Settings,
    pub policy: Policy,
    /// Whether a struct's fields are matched by name, and not by position.
    pub by_name: bool,
    /// Whether a string that is too long is an error. A reader lets it pass.
    pub limits_length: bool,
}

/// Where a value goes: a column, or something nested in one.
#[derive(Clone, Copy)]
struct Target<'a> {
    path: &'a [Name],
    data_type: &'a DataType,
    /// Of the strings in it, from left to right, and then of any after it.
    lengths: &'a [StringLength],
}

pub fn columns_of(frame: &Arc<Analyzed>) -> impl Iterator<Item = Expression> {
    let reference = |attribute| Syntax::Attribute { attribute, frame: frame.clone() }.into();
    frame.plan.output.iter().cloned().map(reference)
}

pub fn cast(input: Expression, target: &DataType) -> Expression {
    Syntax::Cast { input, target: target.clone(), try_cast: false }.into()
}

pub fn text(text: &str) -> Expression {
    Expression::literal(Value::string(text), DataType::String)
}

pub fn null(data_type: &DataType) -> Expression {
    Expression::literal(Value::Null, data_type.clone())
}

/// A column's value with each CHAR(n) in it at its full length.
pub fn padded(value: Expression, column: &Field) -> Result<Expression> {
    let (settings, policy) = (&Settings::default(), Policy::Ansi);
    Assignment { table: "", settings, policy, by_name: false, limits_length: false }.column(
        value,
        &column.data_type,
        column,
    )
}

/// Whether a cast keeps every value as it is.
pub fn loses_nothing(from: &DataType, to: &DataType) -> bool {
    let (from, to) = (&from.uncollated(), &to.uncollated());
    let wider = common_type_without_strings(&[from.clone(), to.clone()], false);
    wider.is_some_and(|wider| wider.as_nullable() == to.as_nullable())
        || *to == DataType::String && !from.is_nested() && *from != DataType::CalendarInterval
}

fn count_strings(data_type: &DataType) -> usize {
    recurse(|| match data_type {
        DataType::String => 1,
        DataType::Struct(fields) => fields.iter().map(|it| count_strings(&it.data_type)).sum(),
        DataType::Array { element, .. } => count_strings(element),
        DataType::Map { key, value, .. } => count_strings(key) + count_strings(value),
        _ => 0,
    })
}

impl Assignment<'_> {
    pub fn column(&self, value: Expression, from: &DataType, column: &Field) -> Result<Expression> {
        let declared = metadata::get(column, DECLARED_TYPE);
        let lengths = &declared.map_or(Ok(Vec::new()), |name| parse_string_lengths(&name))?;
        let (path, data_type) = (std::slice::from_ref(&column.name), &column.data_type);
        self.value(value, from, Target { path, data_type, lengths })
    }

    /// The error of this subclass, which says what the `problem` is.
    pub fn incompatible(&self, condition: &'static str, problem: String) -> Error {
        Condition::new(ErrorClass::Analysis, condition, "KD000")
            .error(format!("Cannot write to the table {}: {problem}.", self.table))
            .with("tableName", self.table)
    }

    /// The position of the one among `sources` that has the name at the end of `path`.
    pub fn find(&self, sources: &[Field], path: &[Name]) -> Result<Option<usize>> {
        let is_named = |at: &usize| {
            path.last().is_some_and(|own| self.settings.same_name(&sources[*at].name, own))
        };
        let mut found = (0..sources.len()).filter(is_named);
        let (first, None) = (found.next(), found.next()) else {
            let (condition, name) =
                ("INCOMPATIBLE_DATA_FOR_TABLE.AMBIGUOUS_COLUMN_NAME", quoted(path));
            return Err(self
                .incompatible(condition, format!("the data has {name} twice"))
                .with("colName", name));
        };
        Ok(first)
    }

    fn value(&self, value: Expression, from: &DataType, target: Target) -> Result<Expression> {
        let to = target.data_type;
        let mut own_lengths = target.lengths.iter().take(count_strings(to));
        if own_lengths.all(|it| *it == StringLength::Any) && from.as_nullable() == to.as_nullable()
        {
            return Ok(value);
        }
        match (from, to) {
            (DataType::Null, _) => Ok(cast(value, to)),
            (DataType::Struct(sources), DataType::Struct(fields)) => {
                self.fields(value, sources, fields, target)
            }
            (DataType::Array { element: source, .. }, DataType::Array { element, .. }) => {
                self.items(value, source, "element", Target { data_type: element, ..target })
            }
            (
                DataType::Map { key: from_key, value: from_value, .. },
                DataType::Map { key, value: item, .. },
            ) => {
                let part = |function| Expression::call(function, vec![value.clone()]);
                let keys = self.items(
                    part("map_keys"),
                    from_key,
                    "key",
                    Target { data_type: key, ..target },
                )?;
                let lengths = target.lengths.get(count_strings(key)..).unwrap_or_default();
                let target = Target { data_type: item, lengths, ..target };
                let values = self.items(part("map_values"), from_value, "value", target)?;
                Ok(Expression::call("map_from_arrays", vec![keys, values]))
            }
            _ => self.scalar(value, from, target),
        }
    }

    fn items(
        &self,
        array: Expression,
        from: &DataType,
        role: &str,
        item: Target,
    ) -> Result<Expression> {
        let path = &[item.path, &[role.into()]].concat();
        let variable: Name = format!("item{}", path.len()).into();
        let read = Syntax::Name(vec![variable.clone()]).into();
        let body = recurse(|| self.value(read, from, Target { path, ..item }))?;
        let lambda = Syntax::Lambda { parameters: vec![variable], body };
        Ok(Expression::call("transform", vec![array, lambda.into()]))
    }

    fn fields(
        &self,
        value: Expression,
        sources: &[Field],
        fields: &[Field],
        target: Target,
    ) -> Result<Expression> {
        let (name, mut lengths) = (quoted(target.path), target.lengths);
        let (mut arguments, mut unused) = (Vec::new(), vec![true; sources.len()]);
        // Fields may share a name, so they are taken by number.
        let numbered =
            |(at, field): (usize, &Field)| Field { name: at.to_string().into(), ..field.clone() };
        let base = cast(
            value.clone(),
            &DataType::Struct(sources.iter().enumerate().map(numbered).collect()),
        );
        for (position, field) in fields.iter().enumerate() {
            let path = &[target.path, std::slice::from_ref(&field.name)].concat();
            let found = if self.by_name { self.find(sources, path)? } else { Some(position) };
            let Some(at) = found.filter(|&at| at < sources.len()) else {
                let condition = match self.by_name {
                    true => "INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_FIND_DATA",
                    false => "INCOMPATIBLE_DATA_FOR_TABLE.STRUCT_MISSING_FIELDS",
                };
                let problem = format!("the data has nothing for {}", quoted(path));
                return Err(self.incompatible(condition, problem).with("colName", name));
            };
            unused[at] = false;
            let source = Syntax::Extract { base: base.clone(), key: text(&at.to_string()) }.into();
            let target = Target { path, data_type: &field.data_type, lengths };
            arguments.extend([
                text(&field.name),
                recurse(|| self.value(source, &sources[at].data_type, target))?,
            ]);
            lengths = lengths.get(count_strings(&field.data_type)..).unwrap_or_default();
        }
        if let Some(at) = unused.iter().position(|unused| *unused) {
            let extra = quoted(std::slice::from_ref(&sources[at].name));
            let problem = format!("the struct {name} has no field {extra}");
            let error =
                self.incompatible("INCOMPATIBLE_DATA_FOR_TABLE.EXTRA_STRUCT_FIELDS", problem);
            return Err(error.with("colName", name).with("extraFields", extra));
        }
        let branch = (
            Expression::call("isnotnull", vec![value]),
            Expression::call("named_struct", arguments),
        );
        Ok(Syntax::Case { branches: vec![branch], otherwise: None }.into())
    }

    fn scalar(&self, value: Expression, from: &DataType, target: Target) -> Result<Expression> {
        let (to, name) = (target.data_type, quoted(target.path));
        let is_instant = |own: &DataType| {
            matches!(own, DataType::Date | DataType::Timestamp | DataType::TimestampNtz)
        };
        let are_numbers = from.is_numeric() && to.is_numeric();
        let is_allowed = match self.policy {
            Policy::Legacy => true,
            Policy::Ansi if are_numbers || is_instant(from) && is_instant(to) => true,
            Policy::Ansi if from.is_interval() && to.is_interval() => from == to,
            Policy::Ansi | Policy::Strict => loses_nothing(from, to),
        };
        if !is_allowed {
            let (from, to) = (from.quoted(), to.quoted());
            let problem = format!("{name} is a {to}, to which a {from} cannot be cast safely");
            let error =
                self.incompatible("INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST", problem);
            return Err(error.with("colName", name).with("srcType", from).with("targetType", to));
        }
        if are_numbers && self.policy == Policy::Ansi && !loses_nothing(from, to) {
            return Ok(Expression::call("stored number", vec![value, null(to), text(&name)]));
        }
        let apply = |function, value, length: u32| {
            let length = Expression::literal(Value::Integer(length.into()), DataType::Integer);
            Expression::call(function, vec![value, length])
        };
        let limited = |value, length| {
            if self.limits_length { apply("stored varchar", value, length) } else { value }
        };
        let value = cast(value, to);
        Ok(match target.lengths.first().filter(|_| *to == DataType::String) {
            Some(&StringLength::Exactly(length)) => {
                apply("padded char", limited(value, length), length)
            }
            Some(&StringLength::AtMost(length)) => limited(value, length),
            Some(StringLength::Any) | None => value,
        })
    }
}
