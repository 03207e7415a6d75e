//! Checks a window's frame, and says where its edges are.

use std::cmp::Ordering;

use firesteel_plan::window::{Bound, Edge, WrittenFrame};
use firesteel_plan::{Expr, SortKey};
use firesteel_types::{DataType, Result, Value};

use super::super::scope::Scope;
use super::conditions::{
    INVALID_BOUND, RANGE_INVALID_TYPE, RANGE_MULTI_ORDER, RANGE_WITHOUT_ORDER, UNACCEPTED_TYPE,
    VARYING_BOUND, WRONG_COMPARISON,
};
use crate::build;

/// The frame of a window that states none.
pub fn default_frame(function: &str, ordered: bool) -> WrittenFrame {
    let end = if ordered { Bound::CurrentRow } else { Bound::UnboundedFollowing };
    let counts_rows = matches!(
        function,
        "row_number" | "rank" | "dense_rank" | "percent_rank" | "ntile" | "counter_diff"
    );
    WrittenFrame { range: ordered && !counts_rows, bounds: [Bound::UnboundedPreceding, end] }
}

/// Whether a RANGE offset takes the type of the sort key.
pub fn is_cast_to(key: &DataType) -> bool {
    !matches!(key, DataType::Date | DataType::Timestamp | DataType::TimestampNtz)
}

impl Scope<'_> {
    pub(super) fn frame(&self, frame: &WrittenFrame, order: &[SortKey]) -> Result<[Edge; 2]> {
        let [start, end] = &frame.bounds;
        let offsets = [self.offset(start)?, self.offset(end)?];
        if matches!(start, Bound::UnboundedFollowing) || matches!(end, Bound::UnboundedPreceding) {
            return Err(INVALID_BOUND.error("The frame's upper bound does not follow its lower."));
        }
        let edge = |bound: &Bound, offset: Option<Expr>| match (bound, offset, order) {
            (Bound::UnboundedPreceding | Bound::UnboundedFollowing, ..) => {
                Ok((Edge::Partition, None))
            }
            (_, None, _) if !frame.range => Ok((Edge::Row(0), None)),
            (_, Some(offset), _) if !frame.range => row_edge(&offset),
            (_, _, []) => Err(RANGE_WITHOUT_ORDER.error("A RANGE frame needs an ORDER BY.")),
            (_, None, _) => Ok((Edge::Peers, None)),
            (_, Some(offset), [key]) => self.value_edge(offset, key),
            _ => Err(RANGE_MULTI_ORDER.error("A RANGE frame with offsets needs one sort key.")),
        };
        let [lower, upper] = offsets;
        let ((start, lower), (end, upper)) = (edge(start, lower)?, edge(end, upper)?);
        if lower.zip(upper).and_then(|(low, up)| low.compare(&up)) == Some(Ordering::Greater) {
            return Err(WRONG_COMPARISON
                .error("The frame's lower bound must be less than or equal to its upper bound.")
                .with("comparison", "less than or equal"));
        }
        Ok([start, end])
    }

    /// How far on the bound is, if it states that.
    fn offset(&self, bound: &Bound) -> Result<Option<Expr>> {
        let (Bound::Preceding(written) | Bound::Following(written)) = bound else {
            return Ok(None);
        };
        let offset = self.resolve(written).ok().filter(build::is_constant).ok_or_else(|| {
            VARYING_BOUND.error("A frame's bound must be a constant.").at(written.origin.as_ref())
        })?;
        match bound {
            Bound::Preceding(_) => {
                build::call("negative", vec![offset], self.context.semantics()).map(Some)
            }
            _ => Ok(Some(offset)),
        }
    }

    /// The edge, and the offset's value.
    fn value_edge(&self, mut offset: Expr, key: &SortKey) -> Result<(Edge, Option<Value>)> {
        let (semantics, key_type) = (self.context.semantics(), &key.expr.data_type);
        if is_cast_to(key_type) {
            offset = build::cast(offset.clone(), key_type, semantics).unwrap_or(offset);
        }
        let offset_type = offset.data_type.clone();
        if !offset_type.is_numeric() && !offset_type.is_interval() {
            return Err(UNACCEPTED_TYPE
                .error(format!("A RANGE offset cannot be a {}.", offset_type.quoted()))
                .with("exprType", offset_type.quoted()));
        }
        let value = build::evaluate(&offset)?;
        let descending = key.order.descending;
        if let (&Value::Decimal(units), true) = (&value, offset_type == *key_type) {
            return Ok((Edge::Units(if descending { -units } else { units }), Some(value)));
        }
        let fits = match key_type {
            DataType::Date => offset_type == DataType::Integer || offset_type.is_interval(),
            _ if !is_cast_to(key_type) => offset_type.is_interval(),
            _ => offset_type == *key_type,
        };
        let operator = if descending { "-" } else { "+" };
        let sum = fits.then(|| build::call(operator, vec![key.expr.clone(), offset], semantics));
        match sum.transpose()?.filter(|sum| sum.data_type == *key_type || value.is_null()) {
            Some(sum) => Ok((Edge::Value(sum), Some(value))),
            None => {
                let (key, offset) = (key_type.quoted(), offset_type.quoted());
                Err(RANGE_INVALID_TYPE
                    .error(format!("A sort key of the type {key} takes no {offset} offset."))
                    .with("orderSpecType", key)
                    .with("valueBoundaryType", offset))
            }
        }
    }
}

fn row_edge(offset: &Expr) -> Result<(Edge, Option<Value>)> {
    match build::evaluate(offset)? {
        Value::Integer(rows) if offset.data_type == DataType::Integer => {
            Ok((Edge::Row(rows), Some(Value::Integer(rows))))
        }
        _ => Err(UNACCEPTED_TYPE
            .error("A ROWS offset must be an \"INT\" that is not null.")
            .with("exprType", offset.data_type.quoted())
            .with("expectedType", "\"INT\"")),
    }
}
