//! The keys of GROUP BY, with ROLLUP, CUBE and GROUPING SETS.

use firesteel_plan::grouping_sets::GroupingSets;
use firesteel_plan::unresolved::{Expression, Grouping};
use firesteel_types::Result;

use crate::conditions::EMPTY_GROUPING_SET;
use crate::parser::Parser;
use crate::queries::ordinal_or_key;

impl Parser<'_> {
    pub fn grouping_keys(&mut self) -> Result<Grouping> {
        let (mut keys, mut is_plain) = (Vec::new(), true);
        let factors = self.list(|parser| {
            if parser.at_grouping_sets() {
                is_plain = false;
                return parser.grouping_sets(&mut keys);
            }
            keys.push(ordinal_or_key(parser.expression()?));
            Ok(GroupingSets::one(vec![keys.len() - 1]))
        })?;
        let singles = (0..keys.len()).map(|position| vec![position]);
        let sets = if !is_plain {
            GroupingSets::product(factors)?
        } else if self.eat("WITH ROLLUP") {
            GroupingSets::rollup(singles)?
        } else if self.eat("WITH CUBE") {
            GroupingSets::cube(singles)?
        } else if self.at("GROUPING SETS") {
            self.grouping_sets(&mut keys)?
        } else {
            return Ok(Grouping::Keys(keys));
        };
        Ok(Grouping::Sets { keys, sets })
    }

    pub fn at_grouping_sets(&self) -> bool {
        self.at("ROLLUP (") || self.at("CUBE (") || self.at("GROUPING SETS")
    }

    /// ROLLUP, CUBE or GROUPING SETS, whose keys are added to `keys`.
    fn grouping_sets(&mut self, keys: &mut Vec<Expression>) -> Result<GroupingSets> {
        let start = self.start();
        let Some(word) = self.eat_any(&["ROLLUP", "CUBE"]) else {
            self.expect("GROUPING SETS")?;
            let mut term = |parser: &mut Self| match parser.at_grouping_sets() {
                true => parser.nested(|parser| parser.grouping_sets(keys)),
                false => parser.grouping_set(keys).map(GroupingSets::one),
            };
            return GroupingSets::sum(self.parenthesized(|parser| parser.list(&mut term))?);
        };
        let parts = self.parenthesized(|parser| parser.list(|parser| parser.grouping_set(keys)))?;
        if parts.iter().any(Vec::is_empty) {
            let error = self.error(EMPTY_GROUPING_SET, start, format!("{word} cannot hold ()."));
            return Err(error.with("element", word));
        }
        if word == "CUBE" { GroupingSets::cube(parts) } else { GroupingSets::rollup(parts) }
    }

    /// `a`, `(a, b)` or `()`, as positions in `keys`.
    fn grouping_set(&mut self, keys: &mut Vec<Expression>) -> Result<Vec<usize>> {
        let is_list =
            self.at("(") && !self.at_subquery() && self.ends_item(self.past_parentheses(0));
        let set =
            if is_list { self.arguments(Self::expression)? } else { vec![self.expression()?] };
        let first = keys.len();
        keys.extend(set.into_iter().map(ordinal_or_key));
        Ok((first..keys.len()).collect())
    }
}
