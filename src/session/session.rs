//! A session: a configuration and temporary views, on an application's threads.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use firesteel_plan::logical::{LogicalPlan, PlanRef};
use firesteel_plan::unresolved::{Analyzed, Expression, Name, Relation};
use firesteel_plan::{RangeSource, Source};
use firesteel_planner::analyzer::awaits_outer_query;
use firesteel_sql::parse_table_name;
use firesteel_types::{Result, Settings};
use parking_lot::RwLock;

use crate::application::Application;
use crate::catalog::model::DEFAULT_DATABASE;
use crate::catalog::{Bindings, Lookup, Views};
use crate::conditions::illegal_argument;
use crate::python_tables::PythonClasses;
use crate::sql_functions::SqlFunctions;
use crate::udfs::Udfs;
use crate::variables::Variables;
use crate::{Configuration, Frame, partition_count};

static SESSIONS: AtomicU64 = AtomicU64::new(0);

pub struct Session {
    /// Tells it from the other sessions of this process.
    pub id: u64,
    pub(crate) application: Arc<Application>,
    pub(crate) views: Views,
    pub(crate) current_database: RwLock<String>,
    pub(crate) udfs: Udfs,
    pub(crate) sql_functions: SqlFunctions,
    pub(crate) variables: Variables,
    pub(crate) table_functions: PythonClasses,
    pub(crate) data_sources: PythonClasses,
    configuration: RwLock<Configuration>,
}

impl Session {
    /// The first session of a new application. No thread starts until a query needs one.
    pub fn start(options: BTreeMap<String, String>) -> Result<Arc<Self>> {
        Ok(Self::within(Arc::new(Application::new(Configuration::new(options)?))))
    }

    /// Another session of the same application.
    pub fn sibling(&self) -> Arc<Self> {
        Self::within(self.application.clone())
    }

    fn within(application: Arc<Application>) -> Arc<Self> {
        let configuration = RwLock::new(application.configuration.clone());
        Arc::new(Self {
            id: SESSIONS.fetch_add(1, Ordering::Relaxed),
            application,
            views: Views::default(),
            current_database: RwLock::new(DEFAULT_DATABASE.into()),
            udfs: Udfs::default(),
            sql_functions: SqlFunctions::default(),
            variables: Variables::default(),
            table_functions: PythonClasses::default(),
            data_sources: PythonClasses::default(),
            configuration,
        })
    }

    /// Ends the application. Its sessions run no more queries.
    pub fn stop(&self) {
        self.application.stop();
        self.views.clear();
    }

    /// The store that RDDs share with cached rows.
    pub fn blocks(&self) -> Result<Arc<firesteel_rdd::Store>> {
        self.application.blocks()
    }

    /// How many bytes of objects an RDD's task may hold, and the folder to which it spills.
    pub fn task_room(&self) -> Result<(usize, std::path::PathBuf)> {
        self.application.task_room()
    }

    pub fn configuration(&self) -> impl Deref<Target = Configuration> {
        self.configuration.read()
    }

    pub fn settings(&self) -> Arc<Settings> {
        self.configuration().settings().clone()
    }

    /// The settings that there would be with these values.
    pub(crate) fn settings_with(&self, values: &BTreeMap<String, String>) -> Result<Arc<Settings>> {
        let mut configuration = self.configuration().clone();
        for (key, value) in values {
            if configuration.get(key)? != *value {
                configuration.set(key, Some(value))?;
            }
        }
        Ok(configuration.settings().clone())
    }

    /// Sets `key` or, without a value, gives it Spark's default again.
    pub fn configure(&self, key: &str, value: Option<&str>) -> Result<()> {
        self.configuration.write().set(key, value)
    }

    /// Gives `key`, or every setting, the value that the application started with.
    pub(crate) fn reset(&self, key: Option<&str>) -> Result<()> {
        let initial = &self.application.configuration;
        match key {
            Some(key) => self.configure(key, initial.get_if_set(key))?,
            None => *self.configuration.write() = initial.clone(),
        }
        Ok(())
    }

    pub fn range(
        self: &Arc<Self>,
        start: i64,
        end: i64,
        step: i64,
        partitions: Option<i64>,
    ) -> Result<Frame> {
        if step == 0 {
            return Err(illegal_argument("The step of a range cannot be 0."));
        }
        let partitions = partitions.map_or(Ok(self.settings().parallelism), partition_count)?;
        let partitions = firesteel_planner::build::limits::checked_partitions(partitions)?;
        Ok(self.scan(Source::Range(RangeSource { start, end, step, partitions })))
    }

    pub fn table_function(
        self: &Arc<Self>,
        name: &str,
        arguments: Vec<Expression>,
    ) -> Result<Frame> {
        let call = Relation::TableFunction { name: name.into(), arguments, origin: None };
        self.analyze(call, &Bindings::default())
    }

    pub fn scan(self: &Arc<Self>, source: Source) -> Frame {
        self.frame_of(LogicalPlan::scan(Arc::new(source)))
    }

    pub fn table(self: &Arc<Self>, name: &str) -> Result<Frame> {
        self.named_frame(&parse_table_name(name)?)
    }

    pub(crate) fn named_frame(self: &Arc<Self>, name: &[Name]) -> Result<Frame> {
        self.analyze(Relation::Table { name: name.into(), origin: None }, &Bindings::default())
    }

    pub(crate) fn frame_of(self: &Arc<Self>, plan: PlanRef) -> Frame {
        let analyzed = Arc::new(Analyzed::new(plan));
        Frame::new(self.clone(), Relation::Analyzed(analyzed.clone()), analyzed)
    }

    pub(crate) fn analyze(self: &Arc<Self>, query: Relation, bindings: &Bindings) -> Result<Frame> {
        match Lookup::new(self, bindings).analyze(&query) {
            Err(error) if awaits_outer_query(&error) => {
                Ok(Frame::deferred(self.clone(), query, error))
            }
            analyzed => Ok(Frame::new(self.clone(), query, analyzed?)),
        }
    }
}
