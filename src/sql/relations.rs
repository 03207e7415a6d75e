//! What follows FROM: tables, subqueries, table functions, VALUES, and joins of them.

use std::str::FromStr;

use firesteel_plan::unresolved::{Expression, JoinCriteria, JoinKind, Relation, Sampling};
use firesteel_types::{Condition, ErrorClass, Result};

use crate::conditions::{INCOMPATIBLE_JOIN_TYPES, INVALID_TABLESAMPLE_FRACTION};
use crate::names::function_name;
use crate::parser::Parser;

const JOINS: [(&str, JoinKind); 13] = [
    ("JOIN", JoinKind::Inner),
    ("INNER JOIN", JoinKind::Inner),
    ("CROSS JOIN", JoinKind::Inner),
    ("LEFT JOIN", JoinKind::Left),
    ("LEFT OUTER JOIN", JoinKind::Left),
    ("RIGHT JOIN", JoinKind::Right),
    ("RIGHT OUTER JOIN", JoinKind::Right),
    ("FULL JOIN", JoinKind::Full),
    ("FULL OUTER JOIN", JoinKind::Full),
    ("SEMI JOIN", JoinKind::Semi),
    ("LEFT SEMI JOIN", JoinKind::Semi),
    ("ANTI JOIN", JoinKind::Anti),
    ("LEFT ANTI JOIN", JoinKind::Anti),
];

impl Parser<'_> {
    /// Relations joined from the left. A comma binds as tightly as JOIN does.
    pub fn relations(&mut self) -> Result<Relation> {
        let first = self.branch(Self::relation)?;
        self.joins(first)
    }

    pub fn joins(&mut self, mut left: Relation) -> Result<Relation> {
        loop {
            if self.at("LATERAL VIEW") {
                left = self.lateral_view(left)?;
                continue;
            }
            if self.at_reshaping() {
                left = self.reshaping(left)?;
                continue;
            }
            self.refuse_switched_off()?;
            let start = self.start();
            let is_lateral;
            let (kind, right, criteria) = if self.eat(",") {
                is_lateral = self.lateral()?;
                (JoinKind::Inner, self.branch(Self::relation)?, JoinCriteria::None)
            } else {
                let natural = self.eat("NATURAL");
                let Some((phrase, kind)) = JOINS.into_iter().find(|join| self.eat(join.0)) else {
                    return if natural { Err(self.unexpected()) } else { Ok(left) };
                };
                if natural
                    && (phrase == "CROSS JOIN" || matches!(kind, JoinKind::Semi | JoinKind::Anti))
                {
                    let other = phrase.trim_end_matches(" JOIN");
                    let message = format!("A join cannot be both NATURAL and {other}.");
                    let error = self.error(INCOMPATIBLE_JOIN_TYPES, start, message);
                    return Err(error.with("joinType1", "NATURAL").with("joinType2", other));
                }
                is_lateral = self.lateral()?;
                let right = self.branch(Self::relation)?;
                if !natural && self.at_nearest() {
                    left = self.nearest_join(start, [left, right], (phrase, kind), is_lateral)?;
                    continue;
                }
                (kind, right, if natural { JoinCriteria::Natural } else { self.join_criteria()? })
            };
            self.lengthen_chain()?;
            left = match is_lateral {
                true => self.lateral_join(start, [left, right], kind, criteria)?,
                false => Relation::Join { left: left.into(), right: right.into(), kind, criteria },
            };
        }
    }

    /// Refuses the operators that Spark parses and, by default, refuses too.
    fn refuse_switched_off(&self) -> Result<()> {
        let (name, operator) = match self.at("BIN BY") {
            true => ("UNSUPPORTED_FEATURE.BIN_BY", "BIN BY"),
            false if self.at("ASOF JOIN") || self.at("LEFT ASOF JOIN") => {
                ("UNSUPPORTED_FEATURE.ASOF_JOIN", "ASOF JOIN")
            }
            false => return Ok(()),
        };
        let condition = Condition::new(ErrorClass::Analysis, name, "0A000");
        Err(self.error(condition, self.start(), format!("{operator} is not supported.")))
    }

    pub fn at_join(&self) -> bool {
        self.at("NATURAL") || JOINS.iter().any(|(phrase, _)| self.at(phrase))
    }

    fn join_criteria(&mut self) -> Result<JoinCriteria> {
        Ok(match self.eat_any(&["ON", "USING"]) {
            Some("ON") => JoinCriteria::On(self.expression()?),
            Some(_) => JoinCriteria::Using(self.identifier_list()?),
            None => JoinCriteria::None,
        })
    }

    fn relation(&mut self) -> Result<Relation> {
        // With nothing to its left, LATERAL changes nothing.
        self.lateral()?;
        if self.at("VALUES") && !self.ends_operand(1) && self.key(1) != "AS" {
            return self.inline_table();
        }
        let is_subquery = self.at_subquery();
        let mut relation = if is_subquery {
            self.subquery()?
        } else if self.at("(") {
            self.parenthesized(|parser| parser.nested(Self::relations))?
        } else if let Some(table) = self.standard_table()? {
            table
        } else {
            self.table()?
        };
        if self.at("TABLESAMPLE (") || self.at("TABLESAMPLE BERNOULLI (") {
            relation = self.sample(relation.into())?;
        }
        // A subquery hides the names of the tables inside it, with an alias or without.
        self.aliased(relation, is_subquery.then_some("__auto_generated_subquery_name"))
    }

    /// `TABLESAMPLE (10 PERCENT) REPEATABLE (7)`, `(5 ROWS)` or `(BUCKET 1 OUT OF 4)`
    pub fn sample(&mut self, input: Box<Relation>) -> Result<Relation> {
        let start = self.start();
        self.expect("TABLESAMPLE")?;
        self.eat("BERNOULLI");
        self.expect("(")?;
        let upper = if self.eat("BUCKET") {
            let buckets = self.unsigned::<f64>()?;
            self.expect("OUT OF")?;
            buckets / self.unsigned::<f64>()?
        } else if self.key(1) == "PERCENT" || self.at("-") && self.key(2) == "PERCENT" {
            let percent = if self.eat("-") { -1.0 } else { 1.0 } * self.unsigned::<f64>()?;
            self.advance(1);
            percent / 100.0
        } else {
            let count = Some(self.expression()?);
            self.expect("ROWS )")?;
            return Ok(Relation::Limit { input, offset: None, count });
        };
        self.expect(")")?;
        if !(0.0..=1.0).contains(&upper) {
            let message = format!("The fraction to sample, {upper}, must be from 0 to 1.");
            let error = self.error(INVALID_TABLESAMPLE_FRACTION, start, message);
            return Err(error.with("fraction", upper));
        }
        let seed =
            self.eat("REPEATABLE").then(|| self.parenthesized(Self::unsigned)).transpose()?;
        Ok(Relation::Sample { input, method: Sampling::Bernoulli { lower: 0.0, upper }, seed })
    }

    pub fn unsigned<Number: FromStr>(&mut self) -> Result<Number> {
        let number = self.source(0).parse().map_err(|_| self.unexpected())?;
        self.advance(1);
        Ok(number)
    }

    fn table(&mut self) -> Result<Relation> {
        let start = self.start();
        let name = self.qualified_name()?;
        if !self.at("(") {
            if self.at("WITH (") {
                return Err(self.lacks("WITH options on a table"));
            }
            if (1..3).any(|ahead| self.key(ahead) == "AS" && self.key(ahead + 1) == "OF") {
                return Err(self.lacks("Time travel (AS OF)"));
            }
            return Ok(Relation::Table { name, origin: Some(self.origin(start)) });
        }
        let arguments = self.arguments(Self::argument)?;
        let name = function_name(&name).into();
        Ok(Relation::TableFunction { name, arguments, origin: Some(self.origin(start)) })
    }

    /// `VALUES (1, 'a'), (2, 'b') AS t(id, name)`
    pub fn inline_table(&mut self) -> Result<Relation> {
        self.expect("VALUES")?;
        let rows = self.list(Self::row)?;
        self.aliased(Relation::Values(rows), None)
    }

    fn row(&mut self) -> Result<Vec<Expression>> {
        let after = self.past_parentheses(0);
        let is_operand = self.is_operator(after) || matches!(self.key(after), "+" | "-");
        if self.eat("STRUCT (") {
            let cells = self.list(Self::named_expression)?;
            self.expect(")")?;
            Ok(cells)
        } else if self.at("(") && !self.at_subquery() && !is_operand {
            self.parenthesized(|parser| parser.list(Self::named_expression))
        } else {
            Ok(vec![self.expression()?])
        }
    }

    pub fn aliased(&mut self, relation: Relation, default: Option<&str>) -> Result<Relation> {
        let Some(name) = self.table_alias()?.or_else(|| default.map(Into::into)) else {
            return Ok(relation);
        };
        let columns = if self.at("(") { self.identifier_list()? } else { Vec::new() };
        Ok(Relation::Alias { input: relation.into(), name: Some(name), columns })
    }
}
