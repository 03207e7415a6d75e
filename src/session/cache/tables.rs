//! Caching tables and views by name.

use std::sync::Arc;

use firesteel_plan::fingerprint::fingerprint;
use firesteel_plan::logical::PlanRef;
use firesteel_plan::unresolved::{Name, Relation};
use firesteel_rdd::StorageLevel;
use firesteel_types::Result;

use crate::catalog::model::ObjectName;
use crate::catalog::{Lookup, View, view_name};
use crate::{Bindings, Frame, Scope, Session};

impl Session {
    pub fn cache_table(
        self: &Arc<Self>,
        name: &[Name],
        level: Option<StorageLevel>,
    ) -> Result<Frame> {
        let (frame, level) =
            (self.named_frame(name)?, level.map_or_else(|| self.default_storage_level(), Ok)?);
        self.application.cache.add(
            &frame.analyzed().plan,
            level,
            Some(self.cache_name(name).into()),
        );
        Ok(frame)
    }

    pub fn is_cached(&self, name: &[Name]) -> Result<bool> {
        Ok(self.application.cache.level(&self.named_plan(name)?).is_some())
    }

    /// As in Spark, what was cached of queries over it goes too, unless it is a temporary view.
    pub fn uncache_table(&self, name: &[Name]) -> Result<()> {
        let (plan, cache) = (self.named_plan(name)?, &self.application.cache);
        if self.view(name).is_some() {
            cache.remove(&plan)
        } else {
            cache.remove_with_dependents(&plan)
        }
        Ok(())
    }

    /// Runs `change`, which drops or redefines the view `name`, and forgets what was cached of it.
    pub(crate) fn changing_view<T>(
        &self,
        name: &[Name],
        change: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let cache = &self.application.cache;
        let Some(before) = (!cache.is_empty()).then(|| self.named_plan(name).ok()).flatten() else {
            return change();
        };
        let is_frame = self.view(name).is_some_and(|view| matches!(*view, View::Frame(_)));
        let outcome = change()?;
        match self.named_plan(name) {
            Ok(after) if fingerprint(&after) == fingerprint(&before) => {}
            _ if !is_frame => cache.remove_with_dependents(&before),
            // A DataFrame that was cached by itself outlasts a name that passes to another.
            Ok(_) if cache.named(&self.cache_name(name)).is_none() => {}
            _ => cache.remove(&before),
        }
        Ok(outcome)
    }

    pub(crate) fn with_cached_seeds(&self, name: &[Name], plan: PlanRef) -> PlanRef {
        let cache = &self.application.cache;
        if cache.is_empty() { plan } else { cache.settle_seeds(&self.cache_name(name), plan) }
    }

    fn named_plan(&self, name: &[Name]) -> Result<PlanRef> {
        let table = Relation::Table { name: name.into(), origin: None };
        Ok(Lookup::new(self, &Bindings::default()).analyze(&table)?.plan.clone())
    }

    /// One spelling for all of an object's names.
    fn cache_name(&self, name: &[Name]) -> String {
        match (view_name(name).filter(|_| self.view(name).is_some()), self.object_name(name)) {
            (Some((Scope::Session, own)), _) => self.view_key(own),
            (_, Ok(ObjectName { database, name })) => format!("{database}.{name}"),
            _ => name.join("."),
        }
    }
}
