//! LATERAL VIEW, and joins with a LATERAL relation.

use firesteel_plan::unresolved::{JoinCriteria, JoinKind, Relation};
use firesteel_types::{Condition, ErrorClass, Result};

use crate::conditions::INCOMPATIBLE_JOIN_TYPES;
use crate::parser::Parser;

const INVALID_LATERAL_JOIN_TYPE: Condition =
    Condition::new(ErrorClass::Parse, "INVALID_LATERAL_JOIN_TYPE", "42613");
const LATERAL_WITHOUT_SUBQUERY: Condition = Condition::new(
    ErrorClass::Parse,
    "INVALID_SQL_SYNTAX.LATERAL_WITHOUT_SUBQUERY_OR_TABLE_VALUED_FUNC",
    "42000",
);
const LATERAL_JOIN_USING: Condition =
    Condition::new(ErrorClass::Parse, "UNSUPPORTED_FEATURE.LATERAL_JOIN_USING", "0A000");

impl Parser<'_> {
    /// `LATERAL VIEW OUTER explode(a) t AS x, y`
    pub fn lateral_view(&mut self, input: Relation) -> Result<Relation> {
        self.expect("LATERAL VIEW")?;
        let outer = self.eat("OUTER");
        let function = self.qualified_name()?.join(".").to_lowercase().into();
        let arguments = self.arguments(Self::argument)?;
        let name = self.whole_identifier()?;
        let is_listed = self.eat("AS")
            || self.is_name(0) && !self.opens_clause(0) && !self.at_join() && !self.at_reshaping();
        let columns = if is_listed { self.list(Self::whole_identifier)? } else { Vec::new() };
        self.lengthen_chain()?;
        Ok(Relation::LateralView { input: input.into(), function, arguments, outer, name, columns })
    }

    /// Takes the word LATERAL, if it comes next.
    pub fn lateral(&mut self) -> Result<bool> {
        let start = self.start();
        let is_lateral = self.eat("LATERAL");
        if is_lateral && (self.at("VALUES") || !self.at("(") && self.key(1) != "(") {
            let message = "LATERAL must come before a subquery or a table function.";
            return Err(self.error(LATERAL_WITHOUT_SUBQUERY, start, message));
        }
        Ok(is_lateral)
    }

    /// The join of `left` with a `right` side that can read its columns.
    pub fn lateral_join(
        &self,
        start: usize,
        [left, right]: [Relation; 2],
        kind: JoinKind,
        criteria: JoinCriteria,
    ) -> Result<Relation> {
        let condition = match criteria {
            JoinCriteria::None => None,
            JoinCriteria::On(condition) => Some(condition),
            JoinCriteria::Using(_) => {
                return Err(self.error(LATERAL_JOIN_USING, start, "LATERAL cannot have USING."));
            }
            JoinCriteria::Natural => {
                let message = "A join cannot be both LATERAL and NATURAL.";
                let error = self.error(INCOMPATIBLE_JOIN_TYPES, start, message);
                return Err(error.with("joinType1", "LATERAL").with("joinType2", "NATURAL"));
            }
        };
        if !matches!(kind, JoinKind::Inner | JoinKind::Left) {
            let message = "A LATERAL join must be an inner, a cross or a left join.";
            let error = self.error(INVALID_LATERAL_JOIN_TYPE, start, message);
            return Err(error.with("joinType", format!("{kind:?}").to_uppercase()));
        }
        Ok(Relation::LateralJoin { left: left.into(), right: right.into(), kind, condition })
    }
}
