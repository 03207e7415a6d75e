"""Functions of pandas and Arrow values."""
