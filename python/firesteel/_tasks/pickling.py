"""Pickles functions and records so that any process of the application can load them."""

from __future__ import annotations

import builtins
import copyreg
import gc
import marshal
import os
import pickle
import sys
import threading
import weakref
from collections.abc import Callable
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import TYPE_CHECKING, Any

import cloudpickle

if TYPE_CHECKING:
    from firesteel.core.broadcast import Broadcast

LARGE_PICKLE = 1 << 16
"""From this many bytes, the collector's passes over the new objects cost more than loading them."""

_INSTALLED = tuple(
    os.path.join(folder, "")
    for folder in (os.path.dirname(os.__file__), os.path.dirname(os.path.dirname(__file__)))
)

_foreign_classes: weakref.WeakSet[type] = weakref.WeakSet()
_own_classes: weakref.WeakSet[type] = weakref.WeakSet()
_checked_modules: dict[str, ModuleType] = {}


class _Pickling(threading.local):
    broadcasts: list[Broadcast[Any]] | None = None
    """Those met so far, while this thread makes a closure."""


pickling = _Pickling()


def is_installed(path: str) -> bool:
    """Whether a source file is Python's, ours, or in `site-packages` or `dist-packages`."""
    return path.startswith(_INSTALLED) or f"-packages{os.sep}" in path


def _is_importable(module: ModuleType) -> bool:
    """Whether a process with our `sys.path` would find this module by its name."""
    path: str | None = getattr(module, "__file__", None)
    top = module.__name__.partition(".")[0]
    if not path or not path.endswith(".py") or is_installed(path):
        return True
    specs = (finder.find_spec(top, None) for finder in sys.meta_path)
    spec = next(filter(None, specs), None)
    if spec is None:
        return False
    folders = tuple(os.path.join(folder, "") for folder in spec.submodule_search_locations or ())
    return spec.origin == path or path.startswith(folders)


def _is_installed_class_method(method: MethodType) -> bool:
    """cloudpickle would copy such a method, with its module's private state."""
    owner, function = method.__self__, method.__func__
    return (
        isinstance(owner, type)
        and isinstance(function, FunctionType)
        and is_installed(function.__code__.co_filename)
        and getattr(owner, function.__name__, None) == method
    )


def _check_module(name: str) -> None:
    module = sys.modules.get(name)
    if module is None or _checked_modules.get(name) is module:
        return
    if name != "__main__" and module.__name__ == name and not _is_importable(module):
        cloudpickle.register_pickle_by_value(module)
    _checked_modules[name] = module


def _fill_class(cls: type, state: tuple[Callable[[type, object], None], object]) -> None:
    """Gives a class its members, unless it was defined here: copies must not replace those."""
    if cls not in _own_classes:
        _foreign_classes.add(cls)
        fill, members = state
        fill(cls, members)


def _same(value: object) -> object:
    return value


def _reduce_view(view: memoryview) -> tuple[object, ...]:
    return _same, (pickle.PickleBuffer(view),)


def _reduce_code(code: CodeType) -> tuple[object, ...]:
    """cloudpickle would drop the file's name, which tracebacks, debuggers and coverage need."""
    return marshal.loads, (marshal.dumps(code),)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    # cloudpickle's table is a ChainMap, which would run Python code for every object.
    dispatch_table: dict[type, Any] = {}  # noqa: RUF012
    _registered: dict[type, Any] | None = None

    @classmethod
    def follow_copyreg(cls) -> None:
        if cls._registered != copyreg.dispatch_table:
            cls.dispatch_table = {
                **cloudpickle.Pickler.dispatch_table,
                CodeType: _reduce_code,
                memoryview: _reduce_view,
            }
            cls._registered = dict(copyreg.dispatch_table)

    def reducer_override(self, value: Any) -> Any:
        if type(value) is FunctionType:
            _check_module(value.__module__)
            return super().reducer_override(value)
        if type(value) is MethodType and _is_installed_class_method(value):
            return getattr, (value.__self__, value.__name__)
        if not issubclass(type(value), type):
            return NotImplemented
        _check_module(value.__module__)
        reduced = super().reducer_override(value)
        if reduced is NotImplemented or len(reduced) < 6:
            return reduced
        if value not in _foreign_classes:
            _own_classes.add(value)
        make, arguments, members, _, _, fill = reduced
        return make, arguments, (fill, members), None, None, _fill_class


class _Parts(list[Any]):
    """A file that keeps what is written to it. Pickle writes a large buffer as it is."""

    write = list.append


def dump_parts(value: object, what: str = "object") -> list[Any]:
    """The pickle of `value`, as buffers. An error calls the value `what`."""
    parts = _Parts()
    _Pickler.follow_copyreg()
    try:
        _Pickler(parts, 5).dump(value)
    except Exception as error:
        message = f"Could not serialize {what}: {type(error).__name__}: {error}"
        raise pickle.PicklingError(message) from None
    return parts


def dumps(value: object) -> bytes:
    """Pickles records. Classes and functions that cannot be imported go with them."""
    return b"".join(dump_parts(value))


def loads(data: bytes | bytearray | memoryview) -> Any:
    """Loads a pickle. Instances of a class that this process defined get that very class."""
    if len(data) < LARGE_PICKLE:
        return pickle.loads(data)
    return without_collector(pickle.loads, data)


def without_collector(load: Callable[[Any], Any], source: object) -> Any:
    """Loads a large pickle, which makes many objects and no garbage."""
    if not gc.isenabled():
        return load(source)
    gc.disable()
    try:
        return load(source)
    finally:
        gc.enable()


def _can_pickle(value: object) -> bool:
    try:
        dump_parts(value)
    except pickle.PicklingError:
        return False
    return True


def _referents(value: Any) -> list[tuple[str | None, object]]:
    """What is pickled with a value, each with the words for it if the user would know it."""
    if isinstance(value, FunctionType):
        code = value.__code__
        cells = zip(code.co_freevars, value.__closure__ or (), strict=True)
        used = {name: held for name, cell in cells for held in gc.get_referents(cell)}
        codes = [code]
        for inner in codes:
            codes.extend(each for each in inner.co_consts if isinstance(each, CodeType))
            names = value.__globals__.keys() & inner.co_names
            used.update((name, value.__globals__[name]) for name in sorted(names))
        ours = (value.__module__ or "").startswith("firesteel.")
        place = f"{value.__qualname__} ({code.co_filename}, line {code.co_firstlineno})"
        return [(None if ours else f"`{name}` in {place}", held) for name, held in used.items()]
    attributes = getattr(value, "__dict__", None)
    if attributes and not type(value).__module__.startswith(("firesteel.", "functools")):
        return [(f"its attribute `{name}`", held) for name, held in attributes.items()]
    return [(None, held) for held in gc.get_referents(value)[:100]]


def _culprit(value: object) -> str:
    """The chain of variables that leads from a value to the part that cannot be pickled."""
    steps, seen = [], {id(value)}
    for _ in range(30):
        for words, held in _referents(value):
            if id(held) not in seen and not _can_pickle(held):
                steps.append(words)
                seen.add(id(held))
                value = held
                break
        else:
            break
    return ", then ".join(filter(None, steps))


class Closure:
    """A function, with all that it refers to as it is now."""

    __slots__ = ("_broadcasts", "pickled")

    def __init__(self, function: object) -> None:
        # A broadcast lasts as long as something could still load it.
        self._broadcasts: list[Broadcast[Any]] = []
        outer, pickling.broadcasts = pickling.broadcasts, self._broadcasts
        try:
            self.pickled = dumps(function)
        except pickle.PicklingError as error:
            path = _culprit(function)
            if not path:
                raise
            raise pickle.PicklingError(f"{error}\nIt is reached through {path}.") from None
        finally:
            pickling.broadcasts = outer

    @classmethod
    def from_bytes(cls, pickled: builtins.bytes) -> Closure:
        """The closure whose `bytes` these are."""
        closure = cls.__new__(cls)
        closure.pickled = pickled
        closure._broadcasts = []
        return closure

    @property
    def bytes(self) -> builtins.bytes:
        """The pickle. It may outlive the closure, so its broadcasts are kept until destroyed."""
        for broadcast in self._broadcasts:
            broadcast._keep()
        return self.pickled

    def load(self) -> Any:
        """A fresh copy of the function."""
        return loads(self.pickled)

    def __reduce__(self) -> tuple[object, ...]:
        if pickling.broadcasts is None:
            return Closure.from_bytes, (self.bytes,)
        pickling.broadcasts.extend(self._broadcasts)
        return Closure.from_bytes, (self.pickled,)
