//! Nearest-by joins. Every pair is ranked, and only the best few of each left row are held.
//!
//! ```text
//! Generate inline(best)
//! +- Aggregate [first(left columns), min_by(struct(right columns), ranking, k) AS best] by [row]
//!    +- Join
//!       :- left, with a number for each row
//!       +- right
//! ```

use std::sync::Arc;

use firesteel_plan::Expr;
use firesteel_plan::nearest::Nearest;
use firesteel_plan::unresolved::{Analyzed, Derivation, JoinCriteria, JoinKind};
use firesteel_types::{Condition, DataType, ErrorClass, Result, Value};

use super::Context;
use super::renumber::keeping_identity;
use super::scope::{Clause, Scope};
use super::select::{Item, pass_through, project, project_rows};
use crate::build;
use crate::optimizer::expressions::{aggregate_call, references};
use crate::optimizer::operators::{aggregate, passed_on};

const NON_ORDERABLE_RANKING: Condition = Condition::new(
    ErrorClass::Analysis,
    "NEAREST_BY_JOIN.NON_ORDERABLE_RANKING_EXPRESSION",
    "42604",
);

impl Context<'_> {
    pub(super) fn nearest_join(
        self,
        left: &Arc<Analyzed>,
        right: &Arc<Analyzed>,
        kind: JoinKind,
        nearest: &Nearest,
    ) -> Result<Analyzed> {
        let (semantics, width) = (self.semantics(), left.plan.output.len());
        let number = build::call("monotonically_increasing_id", Vec::new(), semantics)?;
        let mut numbered = pass_through(left);
        numbered.push(Item::computed(number, "".into(), None));
        let numbered = Arc::new(project_rows(left, left.plan.clone(), numbered));
        let pairs = self.join(&numbered, right, kind, &JoinCriteria::None)?;
        let (own, rest) = pairs.plan.output.split_at(width);
        let (number, others) = rest.split_at(1);

        let results = Expr::literal(Value::Integer(nearest.results), DataType::Integer);
        let candidate = build::call("struct", references(others), semantics)?;
        let best = vec![candidate, self.ranking(&pairs, nearest)?, results];
        let best = aggregate_call(if nearest.greatest_first { "max_by" } else { "min_by" }, best)?;
        let matches = [Expr::column(&best.1)];
        let matches =
            build::generators::call("inline", &matches, kind == JoinKind::Left, semantics)?;
        let firsts = own.iter().map(|column| aggregate_call("first", vec![Expr::column(column)]));
        let firsts: Vec<_> = firsts.collect::<Result<_>>()?;
        let columns = firsts.iter().map(|(_, column)| column).chain(&matches.columns);
        let named = pairs.columns().take(width).chain(pairs.columns().skip(width + 1));
        let items = columns.zip(named).map(|(column, (attribute, label))| {
            let field = &attribute.field;
            let mut item =
                Item::computed(Expr::column(column), field.name.clone(), field.metadata.clone());
            item.attribute = item.attribute.as_nullable();
            Item { label: keeping_identity((attribute, label)), ..item }
        });
        let items = items.collect();
        let calls = firsts.into_iter().chain([best]);
        let groups = aggregate(pairs.plan.clone(), passed_on(number), calls);
        let rows = matches.generator.over(groups, &matches.columns);
        Ok(project(rows, items, Derivation::Opaque, vec![left.clone(), right.clone()]))
    }

    fn ranking(self, pairs: &Analyzed, nearest: &Nearest) -> Result<Expr> {
        let scope = Scope::new(self, pairs, Clause::Join);
        let ranking = scope.resolve(&nearest.ranking)?;
        scope.forbid_aggregates("NearestByJoin")?;
        if ranking.data_type.is_orderable() {
            return Ok(ranking);
        }
        let (spelled, actual) = (scope.quoted(&nearest.ranking), ranking.data_type.quoted());
        let message = format!("Rows cannot be ranked by {spelled}: a {actual} has no order.");
        Err(NON_ORDERABLE_RANKING.error(message).with("expression", spelled).with("type", actual))
    }
}
