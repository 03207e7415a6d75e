//! Merges the sessions that rows open, by three passes of window functions in the order of time.
//!
//! A row starts a session unless an earlier one reaches it. Each row then takes the latest start so
//! far, and the greatest end among the rows with that start.

use std::sync::Arc;

use firesteel_plan::SortOrder;
use firesteel_plan::unresolved::{Analyzed, Expression, SortItem, Syntax};
use firesteel_plan::window::{Bound, Over, Specification, WrittenFrame};
use firesteel_types::{DataType, Result, Value};

use super::Context;
use super::time_windows::{SESSION, all_except};

const REACHED: &str = "session reached";
const START: &str = "session start";

impl Context<'_> {
    /// Gives one session to the rows with the same `keys` whose own sessions touch.
    pub(super) fn with_merged_sessions(
        self,
        mut input: Arc<Analyzed>,
        keys: Vec<Expression>,
    ) -> Result<Arc<Analyzed>> {
        let text = |text| Expression::literal(Value::string(text), DataType::String);
        let column = |name: &str| Expression::from(Syntax::Name(vec![name.into()]));
        let field =
            |name| Expression::from(Syntax::Extract { base: column(SESSION), key: text(name) });
        let greatest = |value, window| {
            let function = Expression::call("max", vec![value]);
            Expression::from(Syntax::Over { function, window: Over::Inline(Arc::new(window)) })
        };
        let order = SortOrder { descending: false, nulls_first: true };
        let order = vec![SortItem { expression: field("start"), order }];
        let so_far = Specification { partition: keys.clone(), order, frame: None };

        let one = Expression::literal(Value::Integer(1), DataType::Integer);
        let bounds = [Bound::UnboundedPreceding, Bound::Preceding(one)];
        let frame = Some(WrittenFrame { range: false, bounds });
        let reached = greatest(field("end"), Specification { frame, ..so_far.clone() });

        let continues = Expression::call("<=", vec![field("start"), column(REACHED)]);
        let null = Expression::literal(Value::Null, DataType::Null);
        let start = greatest(Expression::call("if", vec![continues, null, field("start")]), so_far);

        let partition = [keys, vec![column(START)]].concat();
        let end = greatest(field("end"), Specification { partition, ..Specification::default() });
        let session =
            Expression::call("named_struct", vec![text("start"), column(START), text("end"), end]);

        let passes: [(&[&str], _, _); 3] = [
            (&[], reached, REACHED),
            (&[REACHED], start, START),
            (&[START, SESSION], session, SESSION),
        ];
        for (spent, value, name) in passes {
            let item = Syntax::Alias { input: value, name: name.into(), metadata: None };
            input = Arc::new(self.select(&input, &[all_except(spent), item.into()])?);
        }
        Ok(input)
    }
}
