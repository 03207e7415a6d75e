//! Pipe syntax: `FROM t |> WHERE a > 0 |> AGGREGATE sum(b) GROUP BY c`.

use firesteel_plan::unresolved::{PipeStep, Relation};
use firesteel_types::{Error, Result};

use crate::conditions::PIPE_OPERATOR_AGGREGATE_UNSUPPORTED_CASE;
use crate::parser::Parser;
use crate::queries::ordinal_or_key;

const OPERATORS: &str = "AGGREGATE ANTI AS CLUSTER CROSS DISTRIBUTE DROP EXCEPT EXTEND FULL INNER \
    INTERSECT JOIN LIMIT MINUS NATURAL OFFSET ORDER PIVOT SELECT SEMI SET SORT TABLESAMPLE UNION \
    UNPIVOT WHERE";

fn piped(input: Relation, step: PipeStep) -> Relation {
    Relation::Pipe { input: input.into(), step }
}

impl Parser<'_> {
    /// A bare `|` is a pipe, and no bitwise OR, before the start of a pipe operator.
    pub fn is_pipe(&self, ahead: usize) -> bool {
        let following = self.key(ahead + 2);
        match (self.key(ahead), self.key(ahead + 1)) {
            ("|>", _) => true,
            ("|", "LEFT" | "RIGHT") => following != "(" && self.is_name(ahead + 2),
            ("|", word) if OPERATORS.split(' ').any(|own| own == word) => {
                !self.ends_item(ahead + 2) && !matches!(following, "FROM" | "AS" | "=" | "|")
            }
            _ => false,
        }
    }

    /// `query`, and the operators that follow it.
    pub fn pipes(&mut self, mut query: Relation) -> Result<Relation> {
        while self.is_pipe(0) {
            self.advance(1);
            self.lengthen_chain()?;
            query = self.pipe_operator(piped(query, PipeStep::Boundary))?;
            // The whole query's own clauses can follow its last operator.
            if !matches!(query, Relation::Sort { .. }) || !self.at("LIMIT") && !self.at("OFFSET") {
                query = self.ordering(query)?;
                query = self.limit(query)?;
            }
        }
        Ok(query)
    }

    fn pipe_operator(&mut self, input: Relation) -> Result<Relation> {
        match self.key(0) {
            "SELECT" => return self.piped_select(input),
            "PIVOT" | "UNPIVOT" => return self.reshaping(input),
            "TABLESAMPLE" => return self.sample(input.into()),
            "ORDER" | "SORT" | "CLUSTER" | "DISTRIBUTE" => return self.ordering(input),
            "LIMIT" | "OFFSET" => return self.limit(input),
            "UNION" | "EXCEPT" | "MINUS" | "INTERSECT" => return self.piped_set_operation(input),
            "JOIN" | "INNER" | "CROSS" | "LEFT" | "RIGHT" | "FULL" | "SEMI" | "ANTI"
            | "NATURAL" => {
                let joined = self.joins(input)?;
                // Each join takes a pipe of its own.
                return match &joined {
                    Relation::Join { left, .. } | Relation::LateralJoin { left, .. }
                        if !matches!(**left, Relation::Pipe { .. }) =>
                    {
                        Err(self.unexpected())
                    }
                    _ => Ok(joined),
                };
            }
            _ => {}
        }
        Ok(match self.eat_any(&["WHERE", "AS", "EXTEND", "SET", "DROP", "AGGREGATE"]) {
            Some("WHERE") => {
                Relation::Filter { input: input.into(), condition: self.expression()? }
            }
            Some("AS") => {
                let name = Some(self.whole_identifier()?);
                Relation::Alias { input: input.into(), name, columns: Vec::new() }
            }
            Some("EXTEND") => piped(input, PipeStep::Extend(self.list(Self::named_expression)?)),
            Some("SET") => {
                let assignment = |parser: &mut Self| {
                    let name = parser.whole_identifier()?;
                    parser.expect("=")?;
                    parser.lengthen_chain()?;
                    Ok(PipeStep::Set(name, parser.expression()?))
                };
                self.list(assignment)?.into_iter().fold(input, piped)
            }
            Some("DROP") => piped(input, PipeStep::Drop(self.list(Self::qualified_name)?)),
            Some(_) => piped(input, self.piped_aggregate()?),
            None => return Err(self.unexpected()),
        })
    }

    fn piped_aggregate(&mut self) -> Result<PipeStep> {
        let items =
            if self.at("GROUP BY") { Vec::new() } else { self.list(Self::named_expression)? };
        if !self.eat("GROUP BY") {
            return Ok(PipeStep::Aggregate { keys: Vec::new(), items });
        }
        if self.at("ALL") && self.ends_operand(1) {
            return Err(self.unsupported_grouping("GROUP BY ALL"));
        }
        let keys = self.list(|parser| match parser.at_grouping_sets() {
            true => Err(parser.unsupported_grouping(parser.key(0))),
            false => parser.named_expression().map(ordinal_or_key),
        })?;
        if self.at_grouping_sets() || self.at("WITH") {
            return Err(self.unsupported_grouping("GROUPING SETS"));
        }
        Ok(PipeStep::Aggregate { keys, items })
    }

    fn unsupported_grouping(&self, case: &str) -> Error {
        let message = format!("|> AGGREGATE does not take {case}.");
        self.error(PIPE_OPERATOR_AGGREGATE_UNSUPPORTED_CASE, self.start(), message)
            .with("case", case)
    }
}
