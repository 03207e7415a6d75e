//! The function `window`, which gives a row for each window of time that holds a timestamp.
//!
//! ```text
//! SELECT window.start, count(*) FROM t GROUP BY window(at, '1 hour')
//!   => ... FROM (SELECT *, explode(`time windows`(at, '1 hour')) AS window FROM t) GROUP BY window
//! ```

use std::sync::Arc;

use firesteel_plan::unresolved::{Analyzed, Expression, Grouping, Syntax};
use firesteel_types::{Error, Result, recurse};

use super::Context;
use super::spelling::spell;

const COLUMN: &str = "window";

/// The generator that a call of `window` stands for, under its alias if it has one.
pub fn as_generator(item: &Expression) -> Option<Expression> {
    let (input, name, metadata) = match &*item.syntax {
        Syntax::Call { name, arguments, distinct: false, filter: None } if &**name == COLUMN => {
            let windows = Expression::call("time windows", arguments.clone());
            (Expression::call("explode", vec![windows]), name.clone(), None)
        }
        Syntax::Alias { input, name, metadata } => {
            (recurse(|| as_generator(input))?, name.clone(), metadata.clone())
        }
        _ => return None,
    };
    Some(Syntax::Alias { input, name, metadata }.into())
}

/// `item` with the window's column in the place of its call, which is added to `calls`.
fn reading_column(item: &Expression, calls: &mut Vec<Expression>) -> Expression {
    let mut inside = |part| recurse(|| reading_column(part, calls));
    let syntax = match &*item.syntax {
        Syntax::Alias { input, name, metadata } => {
            Syntax::Alias { input: inside(input), name: name.clone(), metadata: metadata.clone() }
        }
        Syntax::Extract { base, key } => Syntax::Extract { base: inside(base), key: key.clone() },
        Syntax::Call { name, .. } if &**name == COLUMN => {
            calls.push(item.clone());
            Syntax::Name(vec![COLUMN.into()])
        }
        _ => return item.clone(),
    };
    Expression { syntax: syntax.into(), origin: item.origin.clone() }
}

fn calls_window(mut key: &Expression) -> bool {
    while let Syntax::Alias { input, .. } | Syntax::Extract { base: input, .. } = &*key.syntax {
        key = input;
    }
    matches!(&*key.syntax, Syntax::Call { name, .. } if &**name == COLUMN)
}

impl Context<'_> {
    /// The aggregation, if a key is a call of `window`.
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
        if !keys.iter().any(calls_window) {
            return Ok(None);
        }
        let (mut calls, mut grouping) = (Vec::new(), grouping.clone());
        let list = Vec::from_iter(list.iter().map(|item| reading_column(item, &mut calls)));
        if let Grouping::Keys(keys) | Grouping::Sets { keys, .. } = &mut grouping {
            keys.iter_mut().for_each(|key| *key = reading_column(key, &mut calls));
        }
        let is_one = calls.iter().all(|call| spell(call) == spell(&calls[0]));
        let generator = calls.first().filter(|_| is_one).and_then(as_generator);
        let generator =
            generator.ok_or_else(|| Error::not_implemented("Grouping by two calls of `window`"))?;
        let star = Syntax::Star { qualifier: Vec::new(), except: Vec::new() }.into();
        let input = Arc::new(self.select(input, &[star, generator])?);
        self.aggregate(&input, &grouping, &list, having).map(Some)
    }
}
