//! Runs SQL scripts. A script's result is that of its last query.

use std::sync::Arc;

use firesteel_plan::scripts::{Block, Catch, Handler, Step};
use firesteel_plan::unresolved::Name;
use firesteel_types::{
    Condition, DataType, Error, ErrorClass, Result, Value, check_cancelled, recurse,
};

use crate::catalog::Bindings;
use crate::variables::Variables;
use crate::{Frame, Session};

const NOT_BOOLEAN: Condition =
    Condition::new(ErrorClass::Analysis, "INVALID_BOOLEAN_STATEMENT", "22546");

/// How a step has ended.
enum Flow {
    Next,
    Leave(Name),
    Iterate(Name),
}

struct Script<'a> {
    session: &'a Arc<Session>,
    bindings: Bindings,
    result: Option<Frame>,
}

impl Session {
    pub(crate) fn run_script(
        self: &Arc<Self>,
        block: &Block,
        bindings: Bindings,
    ) -> Result<Option<Frame>> {
        let mut script = Script { session: self, bindings, result: None };
        script.block(block).map(|_| script.result)
    }
}

/// The handler that names `error` most closely. None hides a gap or a bug of ours.
fn handler_of<'a>(block: &'a Block, error: &Error) -> Option<&'a Handler> {
    let condition = error.condition();
    if [Condition::NOT_IMPLEMENTED, Condition::INTERNAL_ERROR].contains(&condition) {
        return None;
    }
    let family = condition.name.split('.').next().unwrap_or_default();
    let catches = [
        Catch::Condition(condition.name.into()),
        Catch::Condition(family.into()),
        Catch::State(condition.sql_state.into()),
        if condition.sql_state.starts_with("02") { Catch::NotFound } else { Catch::Any },
    ];
    catches.iter().find_map(|catch| block.handlers.iter().find(|own| own.catches.contains(catch)))
}

impl Script<'_> {
    fn frame(&mut self, text: &str) -> Result<Frame> {
        let (session, bindings) = (self.session, self.bindings.clone());
        let statement = session.parse_substituted(text, &bindings)?;
        session.run(statement, bindings)
    }

    fn holds(&mut self, condition: &str) -> Result<bool> {
        let frame = self.frame(&format!("SELECT ({condition})"))?;
        if !matches!(frame.output(), [column] if *column.data_type() == DataType::Boolean) {
            let message = format!("The condition {condition} must be a boolean.");
            return Err(NOT_BOOLEAN.error(message).with("invalidStatement", condition));
        }
        let batches = frame.collect()?;
        let row = batches.iter().find(|batch| batch.rows > 0);
        Ok(row
            .is_some_and(|row| row.columns[0].value(0, &DataType::Boolean) == Value::Boolean(true)))
    }

    fn within(
        &mut self,
        locals: Variables,
        run: impl FnOnce(&mut Self) -> Result<Flow>,
    ) -> Result<Flow> {
        self.bindings.locals.push(locals.into());
        let flow = run(self);
        self.bindings.locals.pop();
        flow
    }

    fn block(&mut self, block: &Block) -> Result<Flow> {
        self.within(Variables::labelled(block.label.clone()), |script| {
            match script.steps(&block.steps) {
                Ok(Flow::Leave(label)) if block.label.as_ref() == Some(&label) => Ok(Flow::Next),
                Err(error) if check_cancelled().is_ok() => match handler_of(block, &error) {
                    Some(handler) => script.step(&handler.step),
                    None => Err(error),
                },
                flow => flow,
            }
        })
    }

    fn steps(&mut self, steps: &[Step]) -> Result<Flow> {
        for step in steps {
            check_cancelled()?;
            match recurse(|| self.step(step))? {
                Flow::Next => {}
                jump => return Ok(jump),
            }
        }
        Ok(Flow::Next)
    }

    fn step(&mut self, step: &Step) -> Result<Flow> {
        match step {
            Step::Statement(text) => {
                let frame = self.frame(text)?;
                if !frame.output().is_empty() {
                    // Later statements must not change these rows, and its errors belong here.
                    let rows = frame.checkpoint(None, None);
                    self.result = Some(rows?);
                }
                Ok(Flow::Next)
            }
            Step::Block(block) => self.block(block),
            Step::Choice { branches, otherwise } => {
                for (condition, steps) in branches {
                    if self.holds(condition)? {
                        return self.steps(steps);
                    }
                }
                self.steps(otherwise)
            }
            Step::Loop { label, as_long_as, body, until } => loop {
                check_cancelled()?;
                if !as_long_as.as_ref().map_or(Ok(true), |condition| self.holds(condition))? {
                    return Ok(Flow::Next);
                }
                if let Some(end) = end_of_loop(self.steps(body)?, label.as_ref()) {
                    return Ok(end);
                }
                if until.as_ref().map_or(Ok(false), |condition| self.holds(condition))? {
                    return Ok(Flow::Next);
                }
            },
            Step::For { label, row, query, body } => {
                let frame = self.frame(query)?;
                for batch in frame.collect()? {
                    for position in 0..batch.rows {
                        let locals = self.session.row_variables(
                            row.clone(),
                            frame.output(),
                            &batch,
                            position,
                        );
                        let flow = self.within(locals, |script| script.steps(body))?;
                        if let Some(end) = end_of_loop(flow, label.as_ref()) {
                            return Ok(end);
                        }
                    }
                }
                Ok(Flow::Next)
            }
            Step::Leave(label) => Ok(Flow::Leave(label.clone())),
            Step::Iterate(label) => Ok(Flow::Iterate(label.clone())),
        }
    }
}

/// How the loop of this `label` ends after a turn that ended so, unless it goes on.
fn end_of_loop(turn: Flow, label: Option<&Name>) -> Option<Flow> {
    match turn {
        Flow::Next => None,
        Flow::Iterate(target) if label == Some(&target) => None,
        Flow::Leave(target) if label == Some(&target) => Some(Flow::Next),
        jump => Some(jump),
    }
}
