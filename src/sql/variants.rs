//! Paths into variants, as in `v:a.b[0]`, and the spatial types.

use firesteel_plan::unresolved::{Expression, Syntax};
use firesteel_types::{DataType, Result, SpatialType};

use crate::parser::Parser;
use crate::tokens::Kind;

/// The function that a path becomes a call of.
const PATH: &str = "variant path";

/// Whether this is a path, whose alias the user did not write.
pub fn is_path(expression: &Expression) -> bool {
    matches!(&*expression.syntax, Syntax::Call { name, .. } if &**name == PATH)
}

impl Parser<'_> {
    /// The path that follows `base:`. Its last name becomes the name of the column.
    pub fn variant_path(&mut self, start: usize, base: Expression) -> Result<Syntax> {
        let (path_start, mut path, mut last) = (self.start(), String::from("$"), None);
        loop {
            if self.eat("[") {
                if self.kind(0) == Kind::String {
                    let name = self.string()?;
                    let quote = if name.contains('\'') { '"' } else { '\'' };
                    path += &format!("[{quote}{name}{quote}]");
                    last = Some(name);
                } else {
                    path += &format!("[{}]", self.size()?);
                }
                self.expect("]")?;
            } else if path == "$" || self.eat(".") {
                let name = self.identifier()?;
                path += &format!(".{name}");
                last = name.rsplit('.').next().map(String::from);
            } else {
                break;
            }
        }
        let input = self.call(start, PATH, vec![base, self.text_literal(path_start, &path)]);
        Ok(match last {
            Some(name) => Syntax::Alias { input, name: name.into(), metadata: None },
            None => Syntax::clone(&input.syntax),
        })
    }

    /// The SRID that follows `GEOMETRY` or `GEOGRAPHY`.
    pub fn spatial_type(&mut self, is_geography: bool) -> Result<DataType> {
        let srid = self.parenthesized(|parser| match parser.eat("ANY") {
            true => Ok(None),
            false => parser.size().map(|srid| Some(i32::try_from(srid).unwrap_or(i32::MAX))),
        })?;
        SpatialType::new(is_geography, srid).map(DataType::Spatial)
    }
}
