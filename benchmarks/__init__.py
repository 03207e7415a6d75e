"""Times firesteel beside other engines, and checks every answer: python -m benchmarks --help."""
