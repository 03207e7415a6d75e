//! The Python table functions and data sources that a session's queries can use by name.

use std::collections::BTreeMap;
use std::sync::Arc;

use firesteel_plan::Attribute;
use firesteel_plan::logical::{LogicalPlan, Operator};
use firesteel_plan::python::{PythonFunction, PythonOperator};
use firesteel_plan::python_tables::PythonRelation;
use firesteel_plan::unresolved::{Expression, Relation};
use firesteel_types::{Condition, DataType, ErrorClass, Result};
use parking_lot::RwLock;

use crate::files::fields_of;
use crate::keywords::known_format;
use crate::{Bindings, Frame, Session};

const DATA_SOURCE_ALREADY_EXISTS: Condition =
    Condition::new(ErrorClass::Analysis, "DATA_SOURCE_ALREADY_EXISTS", "42710");

/// By their names in lower case.
#[derive(Default)]
pub struct PythonClasses(RwLock<BTreeMap<String, PythonFunction>>);

impl PythonClasses {
    fn add(&self, class: PythonFunction) {
        self.0.write().insert(class.name.to_lowercase(), class);
    }

    pub(crate) fn names(&self) -> Vec<String> {
        self.0.read().keys().cloned().collect()
    }

    pub(crate) fn get(&self, name: &str) -> Option<PythonFunction> {
        self.0.read().get(&name.to_lowercase()).cloned()
    }
}

impl Session {
    pub fn register_table_function(&self, function: PythonFunction) {
        self.table_functions.add(function);
    }

    pub fn call_table_function(
        self: &Arc<Self>,
        function: PythonFunction,
        arguments: Vec<Expression>,
    ) -> Result<Frame> {
        let call = PythonRelation::Call { function, arguments };
        self.analyze(Relation::Python(call), &Bindings::default())
    }

    /// It may take the name of a format that Spark has and we lack.
    pub fn register_data_source(&self, class: PythonFunction) -> Result<()> {
        if let Ok(Some(_)) = known_format(&class.name) {
            let message =
                format!("The data source '{}' is built in. Choose another name.", class.name);
            return Err(DATA_SOURCE_ALREADY_EXISTS.error(message).with("provider", class.name));
        }
        self.data_sources.add(class);
        Ok(())
    }

    pub fn data_source(&self, name: &str) -> Option<PythonFunction> {
        self.data_sources.get(name)
    }

    /// The rows of an instance of a data source, which is asked for a reader when a query runs.
    pub fn read_python(
        self: &Arc<Self>,
        source: PythonFunction,
        schema: DataType,
    ) -> Result<Frame> {
        let output: Vec<_> = fields_of(schema)?.iter().cloned().map(Attribute::fresh).collect();
        let read = Operator::Python(PythonOperator::Read(source));
        Ok(self.frame_of(LogicalPlan::new(read, Vec::new(), output)))
    }
}
