//! UNNEST and JSON_TABLE, each of which is a select list over `posexplode`.

use std::collections::HashSet;

use firesteel_plan::unresolved::{Expression, Name, Relation, Syntax};
use firesteel_types::{Condition, DataType, ErrorClass, Result, Value};

use crate::parser::Parser;

const REPEATED_COLUMN: Condition =
    Condition::new(ErrorClass::Parse, "INVALID_SQL_SYNTAX.DUPLICATE_JSON_TABLE_COLUMN", "42000");

fn item() -> Expression {
    Syntax::Name(vec!["col".into()]).into()
}

fn text(text: &str) -> Expression {
    Expression::literal(Value::string(text), DataType::String)
}

fn integer(value: i64, data_type: DataType) -> Expression {
    Expression::literal(Value::Integer(value), data_type)
}

/// The item's position, from one.
fn ordinality() -> Expression {
    let position = Syntax::Name(vec!["pos".into()]).into();
    Expression::call("+", vec![position, integer(1, DataType::Long)])
}

fn json_items(function: &str, document: Expression, path: &str, raises: bool) -> Expression {
    let raises = Expression::literal(Value::Boolean(raises), DataType::Boolean);
    Expression::call(function, vec![document, text(path), raises])
}

impl Parser<'_> {
    /// The relation, if it is one of the two.
    pub fn standard_table(&mut self) -> Result<Option<Relation>> {
        let start = self.start();
        let (array, columns) = match self.key(1) == "(" && self.key(2) != ")" {
            true if self.eat("UNNEST") => self.unnest()?,
            true if self.eat("JSON_TABLE") => self.parenthesized(Self::json_table)?,
            _ => return Ok(None),
        };
        let (name, origin) = ("posexplode".into(), Some(self.origin(start)));
        let input = Relation::TableFunction { name, arguments: vec![array], origin }.into();
        let named = |(name, input)| Syntax::Alias { input, name, metadata: None }.into();
        Ok(Some(Relation::Project { input, items: columns.into_iter().map(named).collect() }))
    }

    /// `(a, b) WITH ORDINALITY`, where the shorter array is padded with nulls.
    fn unnest(&mut self) -> Result<(Expression, Vec<(Name, Expression)>)> {
        let or_empty =
            |own| Expression::call("coalesce", vec![own, Expression::call("array", vec![])]);
        let mut arrays =
            Vec::from_iter(self.arguments(Self::expression)?.into_iter().map(or_empty));
        let column = |at: usize| {
            let field = Syntax::Extract { base: item(), key: text(&at.to_string()) };
            (format!("col{at}").into(), field.into())
        };
        let (array, mut columns) = match arrays.len() {
            1 => (arrays.swap_remove(0), vec![("col".into(), item())]),
            count => (Expression::call("arrays_zip", arrays), (0..count).map(column).collect()),
        };
        columns.extend(self.eat("WITH ORDINALITY").then(|| ("ordinality".into(), ordinality())));
        Ok((array, columns))
    }

    /// `document, path COLUMNS (...) ERROR ON ERROR`
    fn json_table(&mut self) -> Result<(Expression, Vec<(Name, Expression)>)> {
        let (start, document) = (self.start(), self.expression()?);
        self.expect(",")?;
        let path = self.string()?;
        self.expect("COLUMNS")?;
        let columns = self.parenthesized(|parser| parser.list(Self::json_column))?;
        let mut seen = HashSet::new();
        if let Some((name, _)) = columns.iter().find(|(name, _)| !seen.insert(name.to_lowercase()))
        {
            let message = format!("JSON_TABLE has two columns called `{name}`.");
            return Err(self.error(REPEATED_COLUMN, start, message).with("columnName", name));
        }
        let raises = self.eat_any(&["ERROR ON ERROR", "NULL ON ERROR"]) == Some("ERROR ON ERROR");
        Ok((json_items("json table rows", document, &path, raises), columns))
    }

    /// `n FOR ORDINALITY` or `a INT EXISTS PATH '$.a'`
    fn json_column(&mut self) -> Result<(Name, Expression)> {
        let name = self.whole_identifier()?;
        if self.eat("FOR ORDINALITY") {
            return Ok((name, ordinality()));
        }
        let (target, exists) = (self.data_type()?, self.eat("EXISTS"));
        let path = if self.eat("PATH") { self.string()? } else { format!("$['{name}']") };
        let found = json_items("json table cell", item(), &path, false);
        let zero = integer(0, DataType::Integer);
        let input = match exists {
            true => Expression::call(">", vec![Expression::call("size", vec![found]), zero]),
            false => Expression::call("get", vec![found, zero]),
        };
        Ok((name, Syntax::Cast { input, target, try_cast: false }.into()))
    }
}
