//! SQL text to unresolved plans.
