"""Structured Streaming. Only the classes that a Python data source builds on are here."""
