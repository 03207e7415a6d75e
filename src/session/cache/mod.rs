//! The plans that an application has asked to cache, and what makes it forget or renew them.
//!
//! An entry is found by its plan's fingerprint. The first query that needs it computes its rows
//! ([`substitution`]), which are kept in the block store that RDDs use ([`rows`]).

mod frames;
mod rows;
mod substitution;
mod summary;
mod tables;

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use firesteel_plan::fingerprint::{Fingerprint, Fingerprints, fingerprint};
use firesteel_plan::logical::{Operator, PlanRef};
use firesteel_plan::{FileSource, Source};
use firesteel_planner::visit;
use firesteel_rdd::StorageLevel;
use firesteel_types::Result;
use parking_lot::{Mutex, RwLock};

use self::rows::Rows;
pub use self::substitution::Substitution;

type Entries = HashMap<Fingerprint, Arc<Entry>>;

/// A query works from the entries as they were when it began, and holds no lock on them.
#[derive(Default)]
pub struct Cache(RwLock<Arc<Entries>>);

struct Entry {
    plan: PlanRef,
    level: StorageLevel,
    /// The table or view, if it was cached by name.
    name: Option<Arc<str>>,
    /// Whether files may have come or gone since the plan listed them.
    is_stale: bool,
    /// Locked while the rows are computed, so that happens once.
    state: Mutex<State>,
}

#[derive(Default)]
enum State {
    #[default]
    Uncomputed,
    Computed(Rows),
    /// The level keeps rows in memory only, and these did not fit.
    TooLarge,
}

impl Cache {
    fn entries(&self) -> Arc<Entries> {
        self.0.read().clone()
    }

    /// The former entries go after the lock is released, since their plans can hold Python objects.
    fn change(&self, change: impl FnOnce(&mut Entries)) {
        let mut entries = self.0.write();
        let former = entries.clone();
        change(Arc::make_mut(&mut entries));
        drop(entries);
        drop(former);
    }

    /// A plan that is cached already keeps its level, as in Spark.
    pub fn add(&self, plan: &PlanRef, level: StorageLevel, name: Option<Arc<str>>) {
        let entry =
            Entry { plan: plan.clone(), level, name, is_stale: false, state: Mutex::default() };
        let key = fingerprint(plan);
        Arc::make_mut(&mut self.0.write()).entry(key).or_insert(Arc::new(entry));
    }

    pub fn is_empty(&self) -> bool {
        self.0.read().is_empty()
    }

    pub fn level(&self, plan: &PlanRef) -> Option<StorageLevel> {
        let entries = Some(self.entries()).filter(|entries| !entries.is_empty())?;
        entries.get(&fingerprint(plan)).map(|entry| entry.level)
    }

    pub fn clear(&self) {
        self.change(Entries::clear);
    }

    /// Forgets `plan`. What was cached of queries over it stays.
    pub fn remove(&self, plan: &PlanRef) {
        let key = fingerprint(plan);
        self.change(|entries| drop(entries.remove(&key)));
    }

    /// Forgets `plan` and every query over it.
    pub fn remove_with_dependents(&self, plan: &PlanRef) {
        let mut is_plan = equal_to(plan);
        self.change(|entries| entries.retain(|_, entry| !holds(&entry.plan, &mut is_plan)));
    }

    /// Forgets every query that reads a table of the catalog.
    pub fn remove_table(&self, database: &str, table: &str) {
        let mut is_table = scan_of(|files| is_table(files, database, table));
        self.change(|entries| entries.retain(|_, entry| !holds(&entry.plan, &mut is_table)));
    }

    /// Has every query over `plan` computed again, from the files that there are by then.
    pub fn renew(&self, plan: &PlanRef) {
        self.renew_holding(equal_to(plan));
    }

    pub fn renew_table(&self, database: &str, table: &str) {
        self.renew_holding(scan_of(|files| is_table(files, database, table)));
    }

    /// Renews the queries that read something in `path`, or a folder that holds it.
    pub fn renew_path(&self, path: &str) -> Result<()> {
        for changed in firesteel_io::files::provenance(&[path.to_owned()])?.paths {
            let overlaps = |read: &Path| read.starts_with(&changed) || changed.starts_with(read);
            self.renew_holding(scan_of(|files| {
                files.provenance.paths.iter().any(|path| overlaps(before_patterns(path)))
                    || files.files.iter().any(|file| overlaps(&file.path))
            }));
        }
        Ok(())
    }

    fn renew_holding(&self, mut test: impl FnMut(&PlanRef) -> bool) {
        self.change(|entries| {
            for entry in entries.values_mut().filter(|entry| holds(&entry.plan, &mut test)) {
                let (plan, level, name) = (entry.plan.clone(), entry.level, entry.name.clone());
                *entry =
                    Arc::new(Entry { plan, level, name, is_stale: true, state: Mutex::default() });
            }
        });
    }

    /// The plan that was cached by this name.
    pub fn named(&self, name: &str) -> Option<PlanRef> {
        let entries = self.entries();
        let entry = entries.values().find(|entry| entry.name.as_deref() == Some(name))?;
        Some(entry.plan.clone())
    }

    /// The plan of a view that was analyzed anew or, if they differ only by the random seeds that
    /// they drew, the one that was cached by its name.
    pub fn settle_seeds(&self, name: &str, plan: PlanRef) -> PlanRef {
        let mut fingerprints = Fingerprints::ignoring_seeds();
        let is_same = |cached: &PlanRef| {
            fingerprints.of(cached) == fingerprints.of(&plan) && cached.schema() == plan.schema()
        };
        self.named(name).filter(is_same).unwrap_or(plan)
    }
}

/// Whether `plan` or any plan under it passes `test`.
fn holds(plan: &PlanRef, test: &mut impl FnMut(&PlanRef) -> bool) -> bool {
    let (mut found, mut seen) = (false, std::collections::HashSet::new());
    visit(plan, &mut |node| {
        found = found || test(node);
        !found && seen.insert(Arc::as_ptr(node))
    });
    found
}

fn equal_to(plan: &PlanRef) -> impl FnMut(&PlanRef) -> bool {
    let mut fingerprints = Fingerprints::default();
    let key = fingerprints.of(plan);
    move |other| fingerprints.of(other) == key || fingerprints.of_first_inputs(other).contains(&key)
}

fn files_of(plan: &PlanRef) -> Option<&FileSource> {
    let Operator::Scan { source, .. } = &plan.operator else { return None };
    if let Source::Files(files) = &**source { Some(files) } else { None }
}

fn scan_of(test: impl Fn(&FileSource) -> bool) -> impl FnMut(&PlanRef) -> bool {
    move |plan| files_of(plan).is_some_and(&test)
}

fn is_table(files: &FileSource, database: &str, table: &str) -> bool {
    let same = |left: &str, right| left.eq_ignore_ascii_case(right);
    (files.provenance.table.as_ref())
        .is_some_and(|own| same(&own[0], database) && same(&own[1], table))
}

/// The deepest folder that holds everything that `path` can match.
fn before_patterns(path: &Path) -> &Path {
    let is_plain = |path: &&Path| !path.to_string_lossy().contains(['*', '?', '[', '{', '\\']);
    path.ancestors().find(is_plain).unwrap_or(path)
}
