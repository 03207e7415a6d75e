"""The messages and SQLSTATEs of the conditions that are raised from Python."""

from collections.abc import Mapping

_MESSAGES = {
    "ARGUMENT_REQUIRED": "`{arg_name}` is needed when {condition}.",
    "ATTRIBUTE_NOT_SUPPORTED": "There is no attribute `{attr_name}`.",
    "AXIS_LENGTH_MISMATCH": "{actual_length} names were given for {expected_length} columns.",
    "BROADCAST_ONLY_VALID_ON_DRIVER": "Only the driver can {operation} a broadcast.",
    "CANNOT_ACCESS_TO_DUNDER": "A Column has no special attribute of this name.",
    "CANNOT_APPLY_IN_FOR_COLUMN": "`in` cannot test a Column. Use `contains` or `isin`.",
    "CANNOT_BE_EMPTY": "At least one {item} is needed.",
    "CANNOT_BE_NONE": "`{arg_name}` cannot be None.",
    "CANNOT_CONVERT_COLUMN_INTO_BOOL": "{column} is no bool. Use &, | and ~ for and, or and not.",
    "CANNOT_CONVERT_TYPE": "A {from_type} cannot become a {to_type}.",
    "CANNOT_DETERMINE_TYPE": "A column has only nulls to infer its type from. Pass a schema.",
    "CANNOT_INFER_EMPTY_SCHEMA": "There are no rows to infer a schema from. Pass a schema.",
    "CANNOT_INFER_SCHEMA_FOR_TYPE": "A row cannot be a `{data_type}`. Use tuples or pass a type.",
    "CANNOT_INFER_TYPE_FOR_FIELD": "No Spark type fits the values of the field `{field_name}`.",
    "CANNOT_MERGE_TYPE": "One column holds both `{data_type1}` and `{data_type2}`.",
    "CANNOT_PARSE_DATATYPE": "`{msg}` is not a data type.",
    "CANNOT_REGISTER_UDTF": "`{name}` cannot be registered: make it with `udtf` or `arrow_udtf`.",
    "CANNOT_SET_TOGETHER": "{arg_list} cannot be given together.",
    "CANNOT_SPECIFY_RETURN_TYPE_FOR_UDF": "`{arg_name}` is a UDF and cannot become {return_type}.",
    "CONTEXT_ONLY_VALID_ON_DRIVER": (
        "SparkContext can only be used on the driver, and not in a task's code or a broadcast."
    ),
    "DATA_SOURCE_EXTRANEOUS_FILTERS": "{type}.pushFilters returned {extraneous}, not of {input}.",
    "DATA_SOURCE_INVALID_RETURN_TYPE": "`read` of '{name}' gave a {type}, not {supported_types}.",
    "DATA_SOURCE_PUSHDOWN_DISABLED": "{type} has pushFilters. Set `{conf}` to true to use it.",
    "DATA_SOURCE_RETURN_SCHEMA_MISMATCH": "`read` gave the columns {actual}, not {expected}.",
    "DATA_SOURCE_TYPE_MISMATCH": "Expected {expected}, but got {actual}.",
    "DIFFERENT_ROWS": "{error_msg}",
    "DIFFERENT_SCHEMA": "The schemas differ (- actual, + expected):\n{error_msg}",
    "DUPLICATED_FIELD_NAME_IN_ARROW_STRUCT": "A struct repeats a field name: {field_names}.",
    "FIELD_DATA_TYPE_UNACCEPTABLE": "{data_type} can not accept object {obj} in type {obj_type}.",
    "FIELD_DATA_TYPE_UNACCEPTABLE_WITH_NAME": (
        "{field_name}: {data_type} can not accept object {obj} in type {obj_type}."
    ),
    "FIELD_TYPE_MISMATCH": "{obj} is not an instance of type {data_type}.",
    "FIELD_TYPE_MISMATCH_WITH_NAME": "{field_name}: {obj} is not an instance of type {data_type}.",
    "MALFORMED_VARIANT": "The bytes of a variant are malformed.",
    "FIELD_NOT_NULLABLE": "A row cannot be None.",
    "FIELD_NOT_NULLABLE_WITH_NAME": "{field_name}: the field is not nullable, and holds None.",
    "FIELD_STRUCT_LENGTH_MISMATCH": "A row has {object_length} values for {field_length} fields.",
    "FIELD_STRUCT_LENGTH_MISMATCH_WITH_NAME": (
        "{field_name}: there are {object_length} values for {field_length} fields."
    ),
    "INDEX_NOT_POSITIVE": "Positions count from one, and this is {index}.",
    "INDEX_OUT_OF_RANGE": "{arg_name} has no position {index}.",
    "INPUT_NOT_FULLY_CONSUMED": "An iterator UDF must read all of its input.",
    "INVALID_ARROW_UDTF_WITH_ANALYZE": "The Arrow UDTF '{name}' cannot have `analyze`.",
    "INVALID_INTERVAL_CASTING": "No interval runs from field {start_field} to field {end_field}.",
    "INVALID_NDARRAY_DIMENSION": "A NumPy array needs {dimensions} dimensions here.",
    "INVALID_PANDAS_UDF": "Invalid function: {detail}",
    "INVALID_PANDAS_UDF_TYPE": "`{arg_name}` is {arg_type}, which is no kind of this UDF.",
    "INVALID_RETURN_TYPE_FOR_ARROW_UDF": "{eval_type} needs a StructType, not {return_type}.",
    "INVALID_RETURN_TYPE_FOR_PANDAS_UDF": "{eval_type} gives a struct, not {return_type}.",
    "INVALID_TYPE": "`{arg_name}` cannot be a {arg_type}.",
    "INVALID_TYPENAME_CALL": "A StructField has no type name. Ask its `dataType`.",
    "INVALID_TYPE_DF_EQUALITY_ARG": "`{arg_name}` must be {expected_type}, not {actual_type}.",
    "INVALID_UDF_EVAL_TYPE": "The function must be {eval_type}.",
    "INVALID_UDTF_BOTH_RETURN_TYPE_AND_ANALYZE": "'{name}' has both a return type and `analyze`.",
    "INVALID_UDTF_HANDLER_TYPE": "A UDTF is made of a class, not of a {type}.",
    "INVALID_UDTF_NO_EVAL": "The UDTF '{name}' has no `eval` method.",
    "INVALID_UDTF_RETURN_TYPE": "The UDTF '{name}' needs a return type or a static `analyze`.",
    "KEY_NOT_EXISTS": "There is no key `{key}`.",
    "KEY_VALUE_PAIR_REQUIRED": "Give either a key and a value, or a list of pairs.",
    "LENGTH_SHOULD_BE_THE_SAME": "`{arg1}` has {arg1_length} items and `{arg2}` has {arg2_length}.",
    "MIXED_TYPE_REPLACEMENT": "The old and new values must be all strings, numbers or booleans.",
    "NEGATIVE_VALUE": "`{arg_name}` cannot be negative, and is {arg_value}.",
    "HIGHER_ORDER_FUNCTION_SHOULD_RETURN_COLUMN": (
        "The function `{func_name}` must return a Column, not {return_type}."
    ),
    "NO_OBSERVE_BEFORE_GET": "Pass the Observation to `DataFrame.observe` before reading it.",
    "REUSE_OBSERVATION": "An Observation can watch only one DataFrame.",
    "UNSUPPORTED_PARAM_TYPE_FOR_HIGHER_ORDER_FUNCTION": (
        "The function `{func_name}` can have only plain positional parameters."
    ),
    "WRONG_NUM_ARGS_FOR_HIGHER_ORDER_FUNCTION": (
        "The function `{func_name}` must have 1 to 3 parameters, not {num_args}."
    ),
    "NOT_EXPECTED_TYPE": "`{arg_name}` should be {expected_type}, not {arg_type}.",
    "NOT_IMPLEMENTED": "{feature} is not implemented in firesteel.",
    "NOT_IN_BARRIER_STAGE": "This code is not running in a barrier stage.",
    "NOT_ITERABLE": "{objectName} is not iterable.",
    "NOT_SAME_TYPE": "`{arg_name1}` is a {arg_type1}, but `{arg_name2}` is a {arg_type2}.",
    "NO_ACTIVE_OR_DEFAULT_SESSION": "No SparkSession is running. Get one from its builder.",
    "ONLY_ALLOWED_FOR_SINGLE_COLUMN": "`{arg_name}` can only be given for a single column.",
    "OUTPUT_EXCEEDS_INPUT_ROWS": "An iterator UDF gave more rows than it had read.",
    "RDD_TRANSFORM_ONLY_VALID_ON_DRIVER": (
        "An RDD can be used only by the driver, and not inside another's transformation or action. "
        "Collect or broadcast its records, or join it. See SPARK-5063."
    ),
    "READ_ONLY": "A {object} cannot be changed.",
    "RESULT_COLUMN_NAMES_MISMATCH": "The result's columns are not the schema's.{missing}{extra}",
    "RESULT_COLUMN_SCHEMA_MISMATCH": "The result has {actual} columns, and the schema {expected}.",
    "RESULT_COLUMN_TYPES_MISMATCH": "The result's types are not the schema's: {mismatch}.",
    "RESULT_ROWS_MISMATCH": "The function gave {output_length} rows for {input_length}.",
    "SLICE_WITH_STEP": "A slice of a Column cannot have a step.",
    "TOO_MANY_VALUES": "{actual} values were given for {expected} {item}.",
    "TYPE_HINT_SHOULD_BE_SPECIFIED": "{sig} needs type hints for {target}.",
    "UDF_RETURN_TYPE": "The function should return {expected}, and returned {actual}.",
    "UDTF_ARROW_DATA_CONVERSION_ERROR": "The UDTF's rows do not fit {schema}: {error}",
    "UDTF_ARROW_TYPE_CONVERSION_ERROR": "An Arrow UDTF must yield pyarrow tables or batches.",
    "UDTF_CONSTRUCTOR_INVALID_IMPLEMENTS_ANALYZE_METHOD": (
        "The constructor of '{name}' can take the result of `analyze`, and nothing else."
    ),
    "UDTF_CONSTRUCTOR_INVALID_NO_ANALYZE_METHOD": (
        "'{name}' has no `analyze`, so its constructor can take no arguments."
    ),
    "UDTF_EVAL_METHOD_ARGUMENTS_DO_NOT_MATCH_SIGNATURE": (
        "The `eval` method of '{name}' does not take the call's arguments: {reason}."
    ),
    "UDTF_EXEC_ERROR": "The table function failed in its '{method_name}' method: {error}",
    "UDTF_INVALID_OUTPUT_ROW_TYPE": "`{func}` yielded a {type}. A row is a tuple, list or dict.",
    "UDTF_RETURN_NOT_ITERABLE": "`{func}` returned a {type}, which is not iterable.",
    "UDTF_RETURN_SCHEMA_MISMATCH": "`{func}` gave {actual} columns, and the schema has {expected}.",
    "UDTF_RETURN_TYPE_MISMATCH": "The UDTF '{name}' needs a StructType, not {return_type}.",
    "UDTF_SERIALIZATION_ERROR": "The UDTF '{name}' cannot be pickled: {message}",
    "UNSUPPORTED_DATA_TYPE": "`{data_type}` is not a supported data type.",
    "UNSUPPORTED_SIGNATURE": "No kind of UDF has the signature {signature}.",
    "VALUE_NOT_ACCESSIBLE": "`{value}` cannot be accessed inside tasks.",
    "VALUE_NOT_ALLOWED": "`{arg_name}` should be one of {allowed_values}.",
    "VALUE_NOT_PLAIN_COLUMN_REFERENCE": "`{field_name}` must name a column, and is {val}.",
    "VALUE_OUT_OF_BOUNDS": "`{arg_name}` is {actual}, outside {lower_bound} to {upper_bound}.",
    "ZERO_INDEX": "Positions count from one, or from minus one to descend.",
}

SQL_STATES = {
    "ATTRIBUTE_NOT_SUPPORTED": "0A000",
    "CANNOT_INFER_EMPTY_SCHEMA": "42K09",
    "CANNOT_INFER_SCHEMA_FOR_TYPE": "42K09",
    "CANNOT_INFER_TYPE_FOR_FIELD": "42K09",
    "CANNOT_MERGE_TYPE": "42K09",
    "JVM_ATTRIBUTE_NOT_SUPPORTED": "0A000",
    "PYTHON_EXCEPTION": "38000",
    "NO_ACTIVE_OR_DEFAULT_SESSION": "08003",
    "NOT_EXPECTED_TYPE": "42K09",
    "NOT_IMPLEMENTED": "0A000",
    "NOT_ITERABLE": "42K09",
    "NOT_NUMERIC_COLUMNS": "42K09",
}


def describe(condition: str | None, parameters: Mapping[str, str]) -> str:
    """The condition's message, or a list of its parameters if it has none."""
    if condition in _MESSAGES:
        return _MESSAGES[condition].format_map(parameters)
    return ", ".join(f"{name}: {value}" for name, value in parameters.items())
