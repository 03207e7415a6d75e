//! `counter_diff`, which compares each reading of a counter with the last that is not null.

use std::sync::Arc;

use firesteel_plan::unresolved::{Expression, Syntax};
use firesteel_plan::window::{Over, Specification};
use firesteel_types::{DataType, Value};

/// What a call with a value, and perhaps a start, stands for.
pub fn counter_step(
    value: &Expression,
    start: Option<&Expression>,
    window: &Specification,
) -> Expression {
    let (call, null) = (Expression::call, Expression::literal(Value::Null, DataType::Null));
    let window = Over::Inline(Arc::new(Specification { frame: None, ..window.clone() }));
    let earlier = |reading: Expression| {
        let one = Expression::literal(Value::Integer(1), DataType::Integer);
        let ignoring_nulls = Expression::literal(Value::Boolean(true), DataType::Boolean);
        let function = call("lag", vec![reading, one, null.clone(), ignoring_nulls]);
        Expression::from(Syntax::Over { function, window: window.clone() })
    };
    // In a struct, a null start is not skipped.
    let earlier_start = start.map(|start| {
        let key = Expression::literal(Value::string("start"), DataType::String);
        let wrapped = call("named_struct", vec![key.clone(), start.clone()]);
        let base = earlier(call("nvl2", vec![value.clone(), wrapped, null.clone()]));
        Syntax::Extract { base, key }.into()
    });
    let [start, earlier_start] =
        [start.cloned(), earlier_start].map(|own| own.unwrap_or(null.clone()));
    call("counter step", vec![value.clone(), start, earlier(value.clone()), earlier_start])
}
