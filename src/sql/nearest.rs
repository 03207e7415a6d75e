//! `EXACT NEAREST 3 BY DISTANCE expression`, in the place of a join's ON.

use firesteel_plan::nearest::Nearest;
use firesteel_plan::unresolved::{JoinKind, Relation};
use firesteel_types::{Condition, ErrorClass, Result};

use crate::parser::Parser;

const LATERAL_JOIN_NEAREST_BY: Condition =
    Condition::new(ErrorClass::Parse, "UNSUPPORTED_FEATURE.LATERAL_JOIN_NEAREST_BY", "0A000");

impl Parser<'_> {
    pub fn at_nearest(&self) -> bool {
        self.at("APPROX NEAREST") || self.at("EXACT NEAREST")
    }

    /// `phrase` is the words that began the join, at `start`.
    pub fn nearest_join(
        &mut self,
        start: usize,
        [left, right]: [Relation; 2],
        (phrase, kind): (&str, JoinKind),
        is_lateral: bool,
    ) -> Result<Relation> {
        self.advance(2);
        let results = if self.at("BY") { 1 } else { self.unsigned()? };
        self.expect("BY")?;
        let direction = self.eat_any(&["DISTANCE", "SIMILARITY"]);
        let greatest_first = direction.ok_or_else(|| self.unexpected())? == "SIMILARITY";
        let nearest = Nearest { ranking: self.expression()?, results, greatest_first };
        if is_lateral {
            let message = "A join cannot be both LATERAL and NEAREST BY.";
            return Err(self.error(LATERAL_JOIN_NEAREST_BY, start, message));
        }
        let written = phrase.trim_end_matches(" JOIN");
        let checked =
            nearest.check((written != "CROSS").then_some(kind), written, ErrorClass::Parse);
        checked.map_err(|error| error.at(Some(&self.origin(start))))?;
        self.lengthen_chain()?;
        Ok(Relation::NearestJoin { left: left.into(), right: right.into(), kind, nearest })
    }
}
