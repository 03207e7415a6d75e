"""The built-in functions, under PySpark's names.

Those that firesteel lacks can be imported, and raise an error that names them when called.
"""

# ruff: noqa: F403
from firesteel.sql.column import Column as Column
from firesteel.sql.functions import _missing
from firesteel.sql.functions import partitioning as partitioning
from firesteel.sql.functions._aggregate import *
from firesteel.sql.functions._columns import *
from firesteel.sql.functions._conditional import *
from firesteel.sql.functions._datetime import *
from firesteel.sql.functions._datetime_parts import *
from firesteel.sql.functions._defaults import *
from firesteel.sql.functions._documents import *
from firesteel.sql.functions._encryption import *
from firesteel.sql.functions._environment import *
from firesteel.sql.functions._format import *
from firesteel.sql.functions._generator import *
from firesteel.sql.functions._hashing import *
from firesteel.sql.functions._lambdas import *
from firesteel.sql.functions._math import *
from firesteel.sql.functions._nested import *
from firesteel.sql.functions._operator import *
from firesteel.sql.functions._random import *
from firesteel.sql.functions._sketch import *
from firesteel.sql.functions._spatial import *
from firesteel.sql.functions._string import *
from firesteel.sql.functions._tables import *
from firesteel.sql.functions._udfs import *
from firesteel.sql.functions._user_type import *
from firesteel.sql.functions._variant import *
from firesteel.sql.functions._window import *
from firesteel.sql.functions.partitioning import *

globals().update(_missing.refusals(globals()))

_UDTF_CLASSES = """
    AnalyzeArgument AnalyzeResult OrderingColumn PartitioningColumn SelectedColumn
    SkipRestOfInputTableException UserDefinedTableFunction
"""


def __getattr__(name: str) -> object:
    """The classes of table functions are slow to import, so they wait until they are asked for."""
    if name == "__all__":
        return [each for each in globals() if not each.startswith("_")] + _UDTF_CLASSES.split()
    if name not in _UDTF_CLASSES.split():
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    import firesteel.sql.udtf

    return getattr(firesteel.sql.udtf, name)
