"""RDDs, and what their tasks share with the driver."""
