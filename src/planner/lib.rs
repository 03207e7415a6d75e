//! The analyzer, the optimizer and physical planning.
