//! What operators apply to: names, stars, parameters, CASE, parentheses, and their suffixes.

use firesteel_plan::unresolved::{Expression, Name, ROW_VALUE, Syntax};
use firesteel_types::{DataType, Result, Value};

use crate::conditions::MIXED_QUERY_PARAMETERS;
use crate::names::function_name;
use crate::parser::Parser;
use crate::tokens::Kind;
use crate::variants::is_path;

impl Parser<'_> {
    /// A primary expression with any `[key]`, `.field` and `::type` after it.
    pub fn operand(&mut self) -> Result<Expression> {
        let start = self.start();
        let mut base = self.primary()?;
        loop {
            let syntax = if self.eat("[") {
                let key = self.nested(Self::value)?;
                self.expect("]")?;
                Syntax::Extract { base, key }
            } else if self.eat(".") {
                let field_start = self.start();
                let field = self.identifier()?;
                match &*base.syntax {
                    Syntax::Name(parts) => Syntax::Name([parts, &[field][..]].concat()),
                    _ => Syntax::Extract { base, key: self.text_literal(field_start, &field) },
                }
            } else if self.eat("::") {
                Syntax::Cast { input: base, target: self.data_type()?, try_cast: false }
            } else if self.at("COLLATE") && !self.ends_operand(1) {
                self.advance(1);
                let (name_start, name) = (self.start(), self.qualified_name()?.join("."));
                let arguments = vec![base, self.text_literal(name_start, &name)];
                self.lengthen_chain()?;
                base = self.call(start, "collate", arguments);
                continue;
            } else if self.at(":") && (self.is_name(1) || self.key(1) == "[") {
                self.advance(1);
                self.variant_path(start, base)?
            } else {
                return Ok(base);
            };
            self.lengthen_chain()?;
            base = self.node(start, syntax);
        }
    }

    fn primary(&mut self) -> Result<Expression> {
        let start = self.start();
        let syntax = match (self.kind(0), self.key(0)) {
            (_, "(") if self.key(self.past_parentheses(0)) == "->" => self.lambda()?,
            _ if self.key(1) == "->" => self.lambda()?,
            (Kind::Number, _) | (_, "-") => self.number()?,
            (Kind::String, _) => Syntax::Literal(Value::string(&self.string()?), DataType::String),
            (_, "(") if self.at_subquery() => Syntax::ScalarSubquery(self.subquery()?),
            (_, "(") => {
                let mut items = self.parenthesized(Self::row_items)?;
                if items.len() > 1 {
                    return Ok(self.call(start, ROW_VALUE, items));
                }
                return items.pop().ok_or_else(|| self.unexpected());
            }
            (_, "*") => self.star(Vec::new())?,
            (_, "?" | ":") => self.parameter()?,
            (_, "CASE") if self.at_case() => self.case()?,
            (_, "INTERVAL") if self.at_interval() => self.interval()?,
            (Kind::Word, _) if self.kind(1) == Kind::String => self.typed_literal()?,
            _ if self.eat("NULL") => Syntax::Literal(Value::Null, DataType::Null),
            _ if self.eat("TRUE") => Syntax::Literal(Value::Boolean(true), DataType::Boolean),
            _ if self.eat("FALSE") => Syntax::Literal(Value::Boolean(false), DataType::Boolean),
            _ => self.name_or_call()?,
        };
        Ok(self.node(start, syntax))
    }

    fn lambda(&mut self) -> Result<Syntax> {
        let parameters = match self.at("(") {
            true => self.parenthesized(|parser| parser.list(Self::identifier))?,
            false => vec![self.identifier()?],
        };
        self.expect("->")?;
        Ok(Syntax::Lambda { parameters, body: self.expression()? })
    }

    /// One expression, or the several of a row, which may have aliases.
    fn row_items(&mut self) -> Result<Vec<Expression>> {
        let items = self.list(Self::named_expression)?;
        match &items[..] {
            [only] if matches!(&*only.syntax, Syntax::Alias { input, .. } if !is_path(input)) => {
                Err(self.unexpected())
            }
            _ => Ok(items),
        }
    }

    fn name_or_call(&mut self) -> Result<Syntax> {
        let start = self.start();
        let mut parts = vec![self.identifier()?];
        while self.eat(".") {
            if self.at("*") {
                return self.star(parts);
            }
            parts.push(self.identifier()?);
        }
        if self.at("(") {
            return self.function_call(start, &function_name(&parts));
        }
        Ok(Syntax::Name(parts))
    }

    fn star(&mut self, qualifier: Vec<Name>) -> Result<Syntax> {
        self.expect("*")?;
        let mut except = Vec::new();
        if self.key(1) == "(" && self.eat("EXCEPT") {
            except = self.parenthesized(|parser| parser.list(Self::qualified_name))?;
        }
        Ok(Syntax::Star { qualifier, except })
    }

    fn parameter(&mut self) -> Result<Syntax> {
        let start = self.start();
        let name = if self.eat("?") {
            self.positional_parameters += 1;
            (self.positional_parameters - 1).to_string().into()
        } else {
            self.expect(":")?;
            self.has_named_parameters = true;
            self.identifier()?
        };
        if self.has_named_parameters && self.positional_parameters > 0 {
            let message = "A query takes either named or positional parameters, not both.";
            return Err(self.error(MIXED_QUERY_PARAMETERS, start, message));
        }
        Ok(Syntax::Parameter(name))
    }

    /// Whether the word CASE, which comes next, is not the name of a column.
    fn at_case(&self) -> bool {
        let before_subject = self.key(2) == "WHEN";
        before_subject || !(self.ends_operand(1) || self.is_operator(1) || self.key(1) == "AS")
    }

    fn case(&mut self) -> Result<Syntax> {
        self.expect("CASE")?;
        let subject = if self.at("WHEN") { None } else { Some(self.expression()?) };
        let mut branches = Vec::new();
        while branches.is_empty() || self.at("WHEN") {
            self.expect("WHEN")?;
            let start = self.start();
            let mut condition = self.expression()?;
            if let Some(subject) = &subject {
                condition = self.call(start, "=", vec![subject.clone(), condition]);
            }
            self.expect("THEN")?;
            branches.push((condition, self.expression()?));
        }
        let otherwise = if self.eat("ELSE") { Some(self.expression()?) } else { None };
        self.expect("END")?;
        Ok(Syntax::Case { branches, otherwise })
    }
}
