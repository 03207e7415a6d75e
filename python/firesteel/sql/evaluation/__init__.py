"""What runs inside the tasks of a query's Python operators, inline or in a worker.

The pickled function of a mapping operator is called once in each task::

    function(batches: Iterator[pyarrow.RecordBatch], operator: Operator) -> Iterable[RecordBatch]

Its results have the columns of `operator.output`, by position. A grouped map gets one row for each
group: the keys, then for each input a list of structs (see `groups`). It must yield all results of
a batch before it asks for the next. `arrow_columns` and `pandas_columns` convert columns as PySpark
does, and `coercion` single values. Row UDFs import neither pyarrow nor pandas.
"""
