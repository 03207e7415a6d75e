//! Pipelines and operators.
