//! `window` and `session_window`, which give a row for each window that holds a timestamp.
//!
//! ```text
//! SELECT window.start, count(*) FROM t GROUP BY window(at, '1 hour')
//!   => ... FROM (SELECT *, explode(`time windows`(at, '1 hour')) AS window FROM t) GROUP BY window
//! ```

use std::sync::Arc;

use firesteel_plan::unresolved::{Analyzed, Expression, Grouping, Name, Syntax};
use firesteel_types::{Error, Result, recurse};

use super::Context;
use super::spelling::spell;

pub const SESSION: &str = "session_window";

/// Each such function gives a column of its own name.
fn is_time_window(function: &str) -> bool {
    matches!(function, "window" | SESSION)
}

/// The array of the windows that hold the time, if `call` is of `window` or `session_window`.
pub fn all_windows(call: &Expression) -> Option<Expression> {
    match &*call.syntax {
        Syntax::Call { name, arguments, distinct: false, filter: None } if is_time_window(name) => {
            let mut arguments = arguments.clone();
            if let Some(time) = arguments.first_mut() {
                *time = Expression::call("time of", vec![time.clone()]);
            }
            let function = if &**name == SESSION { "time sessions" } else { "time windows" };
            Some(Expression::call(function, arguments))
        }
        _ => None,
    }
}

pub fn all_except(names: &[&str]) -> Expression {
    let except = names.iter().map(|&name| vec![name.into()]).collect();
    Syntax::Star { qualifier: Vec::new(), except }.into()
}

/// `item` with the window's column in the place of its call, which is added to `calls`.
fn reading_column(item: &Expression, calls: &mut Vec<Expression>) -> Expression {
    let mut inside = |part| recurse(|| reading_column(part, calls));
    let syntax = match &*item.syntax {
        Syntax::Alias { input, name, metadata } => {
            Syntax::Alias { input: inside(input), name: name.clone(), metadata: metadata.clone() }
        }
        Syntax::Extract { base, key } => Syntax::Extract { base: inside(base), key: key.clone() },
        Syntax::Call { name, .. } if is_time_window(name) => {
            calls.push(item.clone());
            Syntax::Name(vec![name.clone()])
        }
        Syntax::Call { name, arguments, distinct, filter } => {
            let arguments = arguments.iter().map(inside).collect();
            Syntax::Call {
                name: name.clone(),
                arguments,
                distinct: *distinct,
                filter: filter.clone(),
            }
        }
        Syntax::Cast { input, target, try_cast } => {
            Syntax::Cast { input: inside(input), target: target.clone(), try_cast: *try_cast }
        }
        _ => return item.clone(),
    };
    Expression { syntax: syntax.into(), origin: item.origin.clone() }
}

/// The function of time windows that a key calls, if any.
fn called(key: &Expression) -> Option<&Name> {
    recurse(|| match &*key.syntax {
        Syntax::Alias { input, .. } | Syntax::Cast { input, .. } => called(input),
        Syntax::Extract { base, .. } => called(base),
        Syntax::Call { name, .. } if is_time_window(name) => Some(name),
        _ => None,
    })
}

/// What a key stands for, without aliases. It may be the position of an item of `list`.
fn unaliased<'a>(mut key: &'a Expression, list: &'a [Expression]) -> &'a Expression {
    if let Syntax::Ordinal(position) = *key.syntax {
        key = list.get((position as usize).wrapping_sub(1)).unwrap_or(key);
    }
    while let Syntax::Alias { input, .. } = &*key.syntax {
        key = input;
    }
    key
}

impl Context<'_> {
    /// The aggregation, if a key is a call of `window` or `session_window`.
    pub(super) fn aggregate_by_time_window(
        self,
        input: &Arc<Analyzed>,
        grouping: &Grouping,
        list: &[Expression],
        having: Option<&Expression>,
    ) -> Result<Option<Analyzed>> {
        let (Grouping::Keys(keys) | Grouping::Sets { keys, .. }) = grouping else {
            return Ok(None);
        };
        let keys = Vec::from_iter(keys.iter().map(|key| unaliased(key, list)));
        let Some(column) = keys.iter().copied().find_map(called) else { return Ok(None) };
        let (mut calls, mut grouping) = (Vec::new(), grouping.clone());
        let list = Vec::from_iter(list.iter().map(|item| reading_column(item, &mut calls)));
        if let Grouping::Keys(keys) | Grouping::Sets { keys, .. } = &mut grouping {
            keys.iter_mut().for_each(|key| *key = reading_column(key, &mut calls));
        }
        let is_one = calls.iter().all(|call| spell(call) == spell(&calls[0]));
        let generator = calls.first().filter(|_| is_one).cloned();
        let generator =
            generator.ok_or_else(|| Error::not_implemented("Grouping by two calls of `window`"))?;
        // The new column hides an earlier one, as in a window of windows.
        let hides = !self.positions_named(input, column).is_empty();
        let others = all_except(hides.then_some(&**column).as_slice());
        let mut input = Arc::new(self.select(input, &[others, generator])?);
        if &**column == SESSION {
            if matches!(grouping, Grouping::Sets { .. }) {
                return Err(Error::not_implemented("`session_window` in grouping sets"));
            }
            let others = keys.into_iter().filter(|key| called(key).is_none());
            input = self.with_merged_sessions(input, others.cloned().collect())?;
        }
        self.aggregate(&input, &grouping, &list, having).map(Some)
    }
}
