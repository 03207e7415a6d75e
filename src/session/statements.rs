//! SQL statements. A query becomes a frame, and any other statement runs at once.

use std::sync::Arc;

use firesteel_plan::unresolved::Statement;
use firesteel_sql::parse_statement;
use firesteel_types::{Result, Value};

use crate::catalog::{Bindings, redacted, text_column};
use crate::{Frame, Session};

impl Session {
    pub fn sql(self: &Arc<Self>, text: &str, bindings: Bindings) -> Result<Frame> {
        self.run(self.parse(text, &bindings)?, bindings)
    }

    pub(crate) fn run(self: &Arc<Self>, statement: Statement, bindings: Bindings) -> Result<Frame> {
        match statement {
            Statement::Script(block) => {
                if let Some(result) = self.run_script(&block, bindings)? {
                    return Ok(result);
                }
            }
            Statement::Variable(statement) => {
                if let Some(result) = self.run_variable_statement(statement, &bindings)? {
                    return Ok(result);
                }
            }
            Statement::Function(statement) => self.run_function_statement(statement)?,
            Statement::Table(command) => self.run_table_command(*command, &bindings)?,
            Statement::Query(query) => return self.analyze(query, &bindings),
            Statement::Explain { query, mode } => {
                let plan = self.analyze(query, &bindings)?.explain(mode)?;
                return Ok(self.report([text_column("plan", true)], [[Value::string(&plan)]]));
            }
            Statement::Set { key, value } => {
                let is_set = value.is_some();
                if is_set {
                    self.check_not_variable(&key)?;
                    for key in [Some(&*key), key.strip_prefix("hivevar:")].into_iter().flatten() {
                        self.configure(key, value.as_deref())?;
                    }
                }
                let value = self.configuration().get(&key).unwrap_or_else(|_| "<undefined>".into());
                let shown = if is_set { &value } else { redacted(&key, &value) };
                return Ok(self.text_report(["key", "value"], [[&key, shown]]));
            }
            Statement::SetTimeZone(zone) => {
                const KEY: &str = "spark.sql.session.timeZone";
                self.configure(KEY, zone.as_deref())?;
                let zone = self.configuration().get(KEY)?;
                return Ok(self.text_report(["key", "value"], [[KEY, &zone]]));
            }
            Statement::Reset { key } => self.reset(key.as_deref())?,
            Statement::View(command) => self.run_view_command(command, bindings)?,
            Statement::Inspection(command) => return self.inspect(command, &bindings),
        }
        Ok(self.report([], []))
    }

    /// The statement, with settings, parameters and identifiers written into its text.
    pub(crate) fn parse(&self, text: &str, bindings: &Bindings) -> Result<Statement> {
        let text = self.configuration().substitute(text)?;
        let text = firesteel_sql::with_parameters(&text, &bindings.parameters)?;
        match firesteel_sql::parse_script(&text)? {
            Some(script) => Ok(Statement::Script(script.into())),
            None => self.parse_substituted(&text, bindings),
        }
    }

    /// The same for text that lacks only its identifiers.
    pub(crate) fn parse_substituted(&self, text: &str, bindings: &Bindings) -> Result<Statement> {
        let evaluate = |argument: &_| match self.constant(argument, bindings) {
            Err(error) if error.condition().name.starts_with("UNRESOLVED_COLUMN") => Ok(None),
            value => value,
        };
        parse_statement(&firesteel_sql::with_identifiers(text, &evaluate)?)
    }
}
