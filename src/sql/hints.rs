//! The `/*+ ... */` after SELECT. Hints that set the partitions are kept, and advice is dropped.

use firesteel_plan::unresolved::{Expression, Relation, Syntax};
use firesteel_types::{Result, Value};

use crate::parser::Parser;
use crate::tokens::Kind;

pub enum Hint {
    Coalesce { partitions: usize },
    Repartition { partitions: Option<usize>, keys: Vec<Expression> },
}

impl Hint {
    pub fn apply(self, query: Relation) -> Relation {
        let input = query.into();
        match self {
            Self::Coalesce { partitions } => Relation::Coalesce { input, partitions },
            Self::Repartition { partitions, keys } => {
                Relation::Repartition { input, partitions, keys }
            }
        }
    }
}

impl Parser<'_> {
    pub fn hints(&mut self) -> Result<Vec<Hint>> {
        let mut hints = Vec::new();
        while self.kind(0) == Kind::Hint {
            let comment = self.token(0);
            let inside = comment.start + "/*+".len()..comment.end - "*/".len();
            self.within(inside, |parser| {
                while parser.kind(0) != Kind::End {
                    hints.extend(parser.hint()?);
                    parser.eat(",");
                }
                Ok(())
            })?;
            self.advance(1);
        }
        hints.iter().try_for_each(|_| self.lengthen_chain())?;
        Ok(hints)
    }

    fn hint(&mut self) -> Result<Option<Hint>> {
        self.refuse(&["REPARTITION_BY_RANGE"])?;
        if self.eat("COALESCE") {
            let partitions = self.parenthesized(Self::size)? as usize;
            return Ok(Some(Hint::Coalesce { partitions }));
        }
        let name = self.identifier()?;
        let mut keys = if self.at("(") { self.arguments(Self::expression)? } else { Vec::new() };
        if !name.eq_ignore_ascii_case("repartition") {
            return Ok(None);
        }
        let partitions = match keys.first().map(|first| &*first.syntax) {
            Some(Syntax::Literal(Value::Integer(count), _)) => Some((*count).max(0) as usize),
            _ => None,
        };
        if partitions.is_some() {
            keys.remove(0);
        }
        Ok(Some(Hint::Repartition { partitions, keys }))
    }
}
