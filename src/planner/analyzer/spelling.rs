//! Spells an expression as Spark does in the name of a column that has no alias.
//!
//! Names lose their qualifiers and keep the user's letter case, strings lose their quotes, and
//! casts that the analyzer added do not show.

use std::sync::Arc;

use firesteel_functions::datetime::spell_arithmetic;
use firesteel_functions::lookup;
use firesteel_plan::python::Udf;
use firesteel_plan::unresolved::{Expression, Name, ROW_VALUE, SPELLED_AS, Syntax};
use firesteel_plan::{CastMode, Expr};
use firesteel_types::{DataType, Semantics, Value, quote_if_needed, recurse};

use super::calls::counts_rows;
use super::expression::bare_function;
use super::lambdas::{VARIABLE, higher_order_arity};
use super::lookup::{Reference, full_qualifier};
use super::named_arguments::{has_names, positional};
use super::nested::{named_fields, spell_edit};
use super::rewritten_names::spell_rewritten;
use super::scope::{Place, Scope};
use super::star::is_star;
use super::windows::spell_over;
use crate::build;

/// Only arguments this short are resolved again for their types, so that a long sum stays linear.
const LONGEST_RESOLVED: usize = 200;

/// Spells an expression by itself, where nothing is known of its columns.
pub fn spell(expression: &Expression) -> String {
    Speller { scope: None, in_udf: false }.spell(expression)
}

impl Scope<'_> {
    pub fn spell(&self, expression: &Expression) -> String {
        self.unnoted(|| Speller { scope: Some(self), in_udf: false }.spell(expression))
    }

    /// The spelling in double quotes, as errors show it.
    pub fn quoted(&self, expression: &Expression) -> String {
        format!("\"{}\"", self.spell(expression))
    }
}

#[derive(Clone, Copy)]
struct Speller<'a> {
    scope: Option<&'a Scope<'a>>,
    /// Spark has another way with casts and structs among a UDF's arguments.
    in_udf: bool,
}

impl Speller<'_> {
    fn spell(self, expression: &Expression) -> String {
        let spell = |part| recurse(|| self.spell(part));
        match &*expression.syntax {
            Syntax::Literal(value, data_type) => self.literal(value, data_type),
            Syntax::ZonedLiteral(text, data_type) => {
                let literal = self.scope.and_then(|scope| scope.resolve(expression).ok());
                match literal.as_ref().and_then(Expr::as_literal) {
                    Some(value) => self.literal(value, data_type),
                    None => format!("{} '{text}'", data_type.sql()),
                }
            }
            Syntax::Name(parts) => self.name(parts).unwrap_or_else(|| parts.join(".")),
            Syntax::Attribute { attribute, .. } => attribute.name().to_string(),
            Syntax::Star { qualifier, .. } => {
                qualifier.iter().map(|part| format!("{part}.")).chain(["*".into()]).collect()
            }
            Syntax::FrameStar(_) => "*".into(),
            Syntax::Ordinal(position) => position.to_string(),
            Syntax::Parameter(name) => match self.scope.map(|scope| scope.parameter(name)) {
                Some(Ok(value)) => self::spell(value),
                _ => format!(":{name}"),
            },
            Syntax::Call { name, arguments, distinct, filter } => {
                let call = recurse(|| self.call(name, arguments, *distinct));
                let filter = filter.as_ref().map(|own| format!(" FILTER (WHERE {})", spell(own)));
                call + &filter.unwrap_or_default()
            }
            Syntax::Over { function, window } => {
                spell_over(self.scope, function, window, &|part| recurse(|| self.spell(part)))
            }
            Syntax::Python { udf, arguments } => recurse(|| self.udf(udf, arguments)),
            Syntax::Lambda { .. } => self.lambda(expression),
            Syntax::Named { name, value } => format!("{name} => {}", spell(value)),
            Syntax::Cast { input, target, try_cast: false } if self.in_udf => {
                format!("cast({} as {target})", spell(input))
            }
            Syntax::Cast { input, target, .. } if target.is_nested() => spell(input),
            Syntax::Cast { input, target, try_cast } => {
                let keyword = if *try_cast { "TRY_CAST" } else { "CAST" };
                format!("{keyword}({} AS {})", spell(input), target.sql())
            }
            Syntax::And(left, right) => format!("({} AND {})", spell(left), spell(right)),
            Syntax::Or(left, right) => format!("({} OR {})", spell(left), spell(right)),
            Syntax::Case { branches, otherwise } => {
                let branches = branches.iter().map(|(condition, result)| {
                    format!(" WHEN {} THEN {}", spell(condition), spell(result))
                });
                let otherwise = otherwise.iter().map(|result| format!(" ELSE {}", spell(result)));
                format!("CASE{} END", branches.chain(otherwise).collect::<String>())
            }
            Syntax::Extract { base, key } => {
                match self.scope.and_then(|scope| scope.picked_field(base, key)) {
                    Some(field) => format!("{}.{field}", spell(base)),
                    None => format!("{}[{}]", spell(base), spell(key)),
                }
            }
            Syntax::Alias { input, name, .. } => {
                format!("{} AS {}", spell(input), quote_if_needed(name))
            }
            Syntax::Aliases { input, names } => {
                format!("{} AS ({})", spell(input), names.join(", "))
            }
            Syntax::Table(_) => "functiontablesubqueryargumentexpression()".into(),
            Syntax::Outer(column) => recurse(|| self::spell(column)),
            Syntax::ScalarSubquery(_) => {
                format!("scalarsubquery({})", self.correlation(expression))
            }
            Syntax::Exists(_) => format!("exists({})", self.correlation(expression)),
            Syntax::InSubquery { values, .. } => {
                let value = match &values[..] {
                    [value] => spell(value),
                    _ => {
                        let pairs = values.iter().map(spell).map(|own| format!("'{own}', {own}"));
                        format!("named_struct({})", pairs.collect::<Vec<_>>().join(", "))
                    }
                };
                format!("({value} IN (listquery({})))", self.correlation(expression))
            }
        }
    }

    fn name(self, parts: &[Name]) -> Option<String> {
        let (scope, reference) = (self.scope?, Reference::Name(parts));
        if let Some(variable) = scope.variable(parts) {
            return Self::fields(scope, variable, VARIABLE.into(), &parts[1..]);
        }
        let Some(found) = scope.find(reference).ok()? else {
            return bare_function(parts).map(|call| self.spell(&call)).or_else(|| {
                let (variable, fields) = scope.context.session_variable(parts).ok()??;
                let value = self.sql_literal(&variable.value, &variable.data_type);
                let spelled = format!("variablereference({}={value})", variable.name);
                let value = Expr::literal(variable.value, variable.data_type);
                Self::fields(scope, value, spelled, fields)
            });
        };
        let mut spelled = found.as_written(reference).name().to_string();
        if found.depth > 0 {
            let qualifier = full_qualifier(found.column.label).map(|own| format!("{own}."));
            spelled = format!("outer({}{spelled})", qualifier.collect::<String>());
        } else if found.place == Place::Alias {
            spelled = format!("lateralAliasReference({spelled})");
        }
        let column = Expr::column(found.column.attribute);
        Self::fields(scope, column, spelled, found.column.fields(reference))
    }

    /// `spelled`, which stands for `expr`, followed by the fields that are picked from it.
    fn fields(scope: &Scope, mut expr: Expr, mut spelled: String, path: &[Name]) -> Option<String> {
        for field in path {
            spelled = match named_fields(&expr.data_type) {
                Some(_) => format!("{spelled}.{field}"),
                None => format!("{spelled}[{field}]"),
            };
            let key = Expr::literal(Value::string(field), DataType::String);
            expr = scope.extract(expr, key, String::new).ok()?;
        }
        Some(spelled)
    }

    fn call(self, name: &str, arguments: &[Expression], distinct: bool) -> String {
        match (name, arguments) {
            (SPELLED_AS, [_, model]) => return self.spell(model),
            ("window" | "session_window", [_, _, ..]) if self.scope.is_some() => {
                return name.into();
            }
            (ROW_VALUE, _) => return self.row_value(arguments),
            _ => {}
        }
        if let Some(udf) = self.scope.and_then(|scope| scope.context.analyzer.catalog.udf(name)) {
            return self.udf(&udf, arguments);
        }
        if has_names(arguments)
            && let Ok(arguments) = positional(name, arguments)
        {
            return self.call(name, &arguments, distinct);
        }
        if let Some((values, _)) = higher_order_arity(name).filter(|_| arguments.len() > 1) {
            return self.higher_order(name, arguments, values);
        }
        if let ("update_field" | "drop_field", [base, path, value @ ..]) = (name, arguments)
            && let Syntax::Name(path) = &*path.syntax
        {
            let value = value.first().map(|value| format!("WithField({})", self.spell(value)));
            let change = value.unwrap_or_else(|| "dropfield()".into());
            return spell_edit(&self.spell(base), path, &change);
        }
        if counts_rows(name, arguments, distinct) {
            return "count(1)".into();
        }
        if let Some(spelled) = self.sql_function(name, arguments) {
            return spelled;
        }
        let mut spelled: Vec<_> = arguments.iter().flat_map(|own| self.argument(own)).collect();
        if self.in_udf && name == "struct" {
            spelled.iter_mut().for_each(|member| *member = format!("{member}, {member}"));
        }
        if let (true, Some(first)) = (distinct, spelled.first_mut()) {
            first.insert_str(0, "DISTINCT ");
        }
        if let Some(arithmetic) = self.datetime_arithmetic(name, arguments, &spelled) {
            return arithmetic;
        }
        let resolve = |at: usize| self.scope?.resolve(arguments.get(at)?).ok();
        let is_short = spelled.iter().map(String::len).sum::<usize>() <= LONGEST_RESOLVED;
        if let Some(rewritten) =
            is_short.then(|| spell_rewritten(name, &spelled, &resolve)).flatten()
        {
            return rewritten;
        }
        match lookup(name) {
            Some(function) => function.spell(name, &spelled),
            None => format!("{name}({})", spelled.join(", ")),
        }
    }

    fn sql_function(self, name: &str, arguments: &[Expression]) -> Option<String> {
        let scope =
            self.scope.filter(|_| lookup(name).is_none() && !super::is_spark_function(name))?;
        let function = scope.context.routine(name).ok()??;
        let arranged = has_names(arguments).then(|| function.arguments(arguments).ok()).flatten();
        let spelled = arranged.as_deref().unwrap_or(arguments).iter().map(|own| self.spell(own));
        Some(format!("{}({})", function.name(), Vec::from_iter(spelled).join(", ")))
    }

    fn row_value(self, members: &[Expression]) -> String {
        let pairs = members.iter().zip(1..).map(|(member, position)| {
            let name = self.scope.and_then(|scope| scope.field_name(member));
            let name = name.unwrap_or_else(|| format!("col{position}").into());
            format!("{name}, {}", self.spell(member))
        });
        format!("named_struct({})", Vec::from_iter(pairs).join(", "))
    }

    fn higher_order(self, name: &str, arguments: &[Expression], values: usize) -> String {
        let mut spelled = Vec::from_iter(arguments[..values].iter().map(|own| self.spell(own)));
        spelled.extend(arguments[values..].iter().map(|own| self.lambda(own)));
        if matches!(name, "aggregate" | "reduce") && arguments.len() == 3 {
            spelled.push(format!("lambdafunction({VARIABLE}, {VARIABLE})"));
        }
        format!("{name}({})", spelled.join(", "))
    }

    fn lambda(self, lambda: &Expression) -> String {
        let (names, body) = match &*lambda.syntax {
            Syntax::Lambda { parameters, body } => (&parameters[..], body),
            _ => (&[][..], lambda),
        };
        let spell = |parameters: String| {
            format!("lambdafunction({}, {parameters})", recurse(|| self.spell(body)))
        };
        let typed = |count| spell(vec![VARIABLE; count].join(", "));
        let resolved = self.scope.and_then(|scope| scope.inside(lambda, typed));
        resolved.unwrap_or_else(|| spell(names.join(", ")))
    }

    fn udf(self, udf: &Udf, arguments: &[Expression]) -> String {
        let inside = Self { in_udf: true, ..self };
        let spelled: Vec<_> = arguments.iter().flat_map(|own| inside.argument(own)).collect();
        format!("{}({})", udf.function.name, spelled.join(", "))
    }

    /// The name depends on the operands' types.
    fn datetime_arithmetic(
        self,
        name: &str,
        operands: &[Expression],
        spelled: &[String],
    ) -> Option<String> {
        let ("+" | "-" | "*" | "/", [left, right]) = (name, spelled) else { return None };
        let scope = self.scope.filter(|_| left.len() + right.len() <= LONGEST_RESOLVED)?;
        let resolve = |side: usize| scope.resolve(operands.get(side)?).ok();
        spell_arithmetic(name, (left, &resolve(0)?.data_type), (right, &resolve(1)?.data_type))
    }

    /// The spelling of an argument, or of each column that a star stands for.
    fn argument(self, argument: &Expression) -> Vec<String> {
        let scope = self.scope.filter(|_| is_star(argument));
        let Some((scope, Ok(items))) = scope.map(|own| (own, own.expand_star(argument))) else {
            return vec![self.spell(argument)];
        };
        let parent = match &*argument.syntax {
            Syntax::Star { qualifier, .. } if !scope.names_table(qualifier) => self.name(qualifier),
            _ => None,
        };
        let names = items.iter().map(|item| item.attribute.name());
        let spell = |name: &Name| match &parent {
            Some(parent) => format!("{parent}.{name} AS {}", quote_if_needed(name)),
            None => name.to_string(),
        };
        names.map(spell).collect()
    }

    /// The outer columns that a subquery reads.
    fn correlation(self, subquery: &Expression) -> String {
        let Some(scope) = self.scope else { return String::new() };
        let notes = scope.notes.borrow();
        let found = notes.correlations.iter().find(|own| own.0 == Arc::as_ptr(&subquery.syntax));
        found.map(|(_, names)| names.join(", ")).unwrap_or_default()
    }

    fn literal(self, value: &Value, data_type: &DataType) -> String {
        let text = || self.as_string(value, data_type).unwrap_or_default();
        match (value, data_type) {
            (Value::Null, _) => "NULL".into(),
            (Value::Integer(number), _) if data_type.is_integral() => number.to_string(),
            (Value::Bytes(bytes), DataType::Binary) => {
                format!("X'{}'", bytes.iter().map(|byte| format!("{byte:02X}")).collect::<String>())
            }
            (Value::Bytes(bytes), _) => String::from_utf8_lossy(bytes).into_owned(),
            (Value::List(items), DataType::Array { element, .. }) => {
                let items: Vec<_> = items.iter().map(|item| self.literal(item, element)).collect();
                format!("ARRAY({})", items.join(", "))
            }
            (_, DataType::Date | DataType::Timestamp | DataType::TimestampNtz) => {
                format!("{} '{}'", data_type.sql(), text())
            }
            (_, DataType::Time(_)) => format!("TIME '{}'", text()),
            (_, DataType::CalendarInterval) => format!("INTERVAL '{}'", text()),
            _ => text(),
        }
    }

    /// A value as SQL that would give it, with its quotes or its suffix.
    fn sql_literal(self, value: &Value, data_type: &DataType) -> String {
        let plain = || self.literal(value, data_type);
        match (value, data_type) {
            (Value::Null, DataType::Null) => plain(),
            (Value::Null, _) => format!("CAST(NULL AS {})", data_type.sql()),
            (_, DataType::String) => {
                format!("'{}'", plain().replace('\\', "\\\\").replace('\'', "\\'"))
            }
            (_, DataType::Byte) => plain() + "Y",
            (_, DataType::Short) => plain() + "S",
            (_, DataType::Long) => plain() + "L",
            (_, DataType::Float) => format!("CAST('{}' AS FLOAT)", plain()),
            (_, DataType::Double) => plain() + "D",
            (_, DataType::Decimal(_)) => plain() + "BD",
            (Value::List(items), DataType::Array { element, .. }) => {
                let items = items.iter().map(|item| self.sql_literal(item, element));
                format!("ARRAY({})", Vec::from_iter(items).join(", "))
            }
            (Value::List(entries), DataType::Map { key, value, .. }) => {
                let parts = entries.iter().flat_map(|entry| match entry {
                    Value::Struct(pair) => &pair[..],
                    _ => &[],
                });
                let parts = parts.zip([key, value].into_iter().cycle());
                let parts = parts.map(|(part, data_type)| self.sql_literal(part, data_type));
                format!("MAP({})", Vec::from_iter(parts).join(", "))
            }
            (Value::Struct(members), DataType::Struct(fields)) => {
                let pairs = fields.iter().zip(members.iter()).map(|(field, member)| {
                    format!("'{}', {}", field.name, self.sql_literal(member, &field.data_type))
                });
                format!("NAMED_STRUCT({})", Vec::from_iter(pairs).join(", "))
            }
            _ => plain(),
        }
    }

    fn as_string(self, value: &Value, data_type: &DataType) -> Option<String> {
        let semantics =
            self.scope.map_or_else(Semantics::default, |own| own.context.semantics().clone());
        let literal = Expr::literal(value.clone(), data_type.clone());
        let cast = build::cast_with_mode(literal, &DataType::String, CastMode::Legacy, &semantics);
        Some(build::evaluate(&cast.ok()?).ok()?.as_str()?.to_string())
    }
}
