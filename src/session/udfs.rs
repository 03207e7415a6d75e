//! The Python functions that a session's queries can call by name.

use std::collections::BTreeMap;
use std::sync::Arc;

use firesteel_plan::python::Udf;
use parking_lot::RwLock;

use crate::Session;

/// By their names in lower case.
pub type Udfs = RwLock<BTreeMap<String, Arc<Udf>>>;

impl Session {
    pub fn register_udf(&self, udf: Arc<Udf>) {
        self.udfs.write().insert(udf.function.name.to_lowercase(), udf);
    }

    pub fn udf(&self, name: &str) -> Option<Arc<Udf>> {
        let udfs = self.udfs.read();
        if udfs.is_empty() { None } else { udfs.get(&name.to_lowercase()).cloned() }
    }
}
