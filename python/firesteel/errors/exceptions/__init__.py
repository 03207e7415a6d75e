"""The modules in which PySpark defines its exceptions, which programs also import from."""
