//! Spells the `Window` operator.

use super::spelling::Spelling;
use super::{aggregate, list};
use crate::Attribute;
use crate::window::{Edge, Window, WindowCall, WindowFunction};

impl Spelling {
    pub fn window(&self, window: &Window, output: &[Attribute]) -> String {
        let call = |(call, result): (_, &Attribute)| {
            format!("{} AS {}", self.window_call(call), self.column(result.id))
        };
        let calls = list(window.calls.iter().zip(window.results(output)).map(call));
        let (partition, order) = (list(self.all(&window.partition)), self.sort_keys(&window.order));
        format!("Window {calls} by {partition} in order {order}")
    }

    fn window_call(&self, call: &WindowCall) -> String {
        let skipping = |ignore_nulls: bool| if ignore_nulls { "_not_null" } else { "" };
        let (name, framed) = match &call.function {
            WindowFunction::Ranking(ranking) => return format!("{ranking:?}"),
            WindowFunction::Shift { offset, ignore_nulls } => {
                (format!("shift{}[{offset}]", skipping(*ignore_nulls)), false)
            }
            WindowFunction::Nth { position, ignore_nulls } => {
                (format!("nth{}[{position}]", skipping(*ignore_nulls)), true)
            }
            WindowFunction::Aggregate { function, .. } => (function.to_string(), true),
        };
        let filter = call.filter.as_ref().map(|filter| self.expr(filter));
        let text = aggregate(&name, &self.all(&call.arguments), false, filter);
        let [start, end] = call.frame.each_ref().map(|edge| match edge {
            Edge::Value(value) => self.expr(value),
            edge => format!("{edge:?}"),
        });
        if framed { format!("{text} from {start} to {end}") } else { text }
    }
}
