"""Seeded searches for wrong answers, panics and hangs. docs/testing.md says how to run them."""
