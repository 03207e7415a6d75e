"""Serves ``import pyspark`` from firesteel.

``pyspark.x.y`` is the very module ``firesteel.x.y``, so classes are the same under both names. Only
the top package is a module of its own, because its ``__version__`` is Spark's.
"""

import importlib
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType

import firesteel

_PRELOADED = frozenset(
    """
    accumulators broadcast cloudpickle conf context core errors files profiler rdd resultiterable
    serializers sql statcounter status storagelevel taskcontext util version
    """.split()  # noqa: SIM905
)
"""The modules that `import pyspark` alone makes available in PySpark."""

_NOT_STARRED = ("Row", "SPARK_VERSION", "SQLContext", "install")


class _Alias:
    """A loader that puts an existing module in the place of the one being imported."""

    def __init__(self, module: ModuleType) -> None:
        self._module = module

    def create_module(self, spec: ModuleSpec) -> None:
        """Asks for a throwaway module, since Python renames whatever is returned here."""

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = self._module


def _alias(name: str, module: ModuleType) -> ModuleSpec:
    # Deriving from `importlib.abc.Loader` would add its imports to every start-up.
    return ModuleSpec(name, _Alias(module), is_package=hasattr(module, "__path__"))  # type: ignore[arg-type]


def _top_package() -> ModuleType:
    def attribute(name: str) -> object:
        if name in _PRELOADED:
            return importlib.import_module(f"pyspark.{name}")
        if name not in firesteel.__all__:
            raise AttributeError(f"pyspark.{name} is not implemented in firesteel.")
        return getattr(firesteel, name)

    package = ModuleType("pyspark", "PySpark's API, served by firesteel.")
    vars(package).update(
        __all__=[name for name in firesteel.__all__ if name not in _NOT_STARRED],
        __file__=firesteel.__file__,
        __getattr__=attribute,
        __path__=[],
        __spec__=ModuleSpec("pyspark", None, is_package=True),
        __version__=firesteel.SPARK_VERSION,
    )
    return package


class _PySparkFinder:
    """Answers for every name under ``pyspark``, so that none reaches an installed PySpark."""

    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        top, dot, rest = name.partition(".")
        if top != "pyspark":
            return None
        if not dot:
            return _alias(name, _top_package())
        ours = f"firesteel.{rest}"
        try:
            return _alias(name, importlib.import_module(ours))
        except ModuleNotFoundError as error:
            if error.name != ours:
                raise
        message = f"No module named {name!r}: it is not implemented in firesteel."
        raise ModuleNotFoundError(message, name=name)


class _Py4JFinder:
    """Supplies ``py4j.protocol``, for its exception classes, where Py4J is not installed."""

    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name == "py4j":
            package = ModuleType(name)
            vars(package).update(__path__=[], __spec__=ModuleSpec(name, None, is_package=True))
            return _alias(name, package)
        if name == "py4j.protocol":
            return _alias(name, importlib.import_module("firesteel.errors._py4j"))
        return None


def install() -> None:
    """Makes ``import pyspark`` give firesteel, for the rest of this process.

    Calling it again does nothing. It raises ``RuntimeError`` if PySpark itself is already imported.
    """
    if _PySparkFinder in sys.meta_path:
        return
    if "pyspark" in sys.modules:
        raise RuntimeError(
            f"PySpark is already imported ({sys.modules['pyspark']!r}). "
            "Call firesteel.install() before anything imports pyspark."
        )
    sys.meta_path.insert(0, _PySparkFinder)
    sys.meta_path.append(_Py4JFinder)
