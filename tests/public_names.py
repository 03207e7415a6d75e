"""Prints, as JSON, the public names and signatures that `import pyspark` gives.

With the argument `firesteel`, that is firesteel. A name that only raises NOT_IMPLEMENTED is
described as "refused".
"""

import enum
import importlib
import inspect
import json
import sys

MODULES = """
    pyspark pyspark.errors pyspark.sql pyspark.sql.avro.functions pyspark.sql.catalog
    pyspark.sql.conf pyspark.sql.datasource pyspark.sql.functions pyspark.sql.functions.partitioning
    pyspark.sql.group pyspark.sql.readwriter pyspark.sql.table_arg pyspark.sql.tvf pyspark.sql.types
    pyspark.sql.udf pyspark.sql.udtf pyspark.sql.window pyspark.testing
""".split()  # noqa: SIM905


def default_of(parameter):
    value = parameter.default
    if value is parameter.empty:
        return ""
    plain = value is None or (isinstance(value, int | float | str) and type(value) is not enum.Enum)
    return f"={value!r}" if plain else "=..."


def signature_of(function):
    """The parameters as a caller sees them: the name of `*args` is no part of that."""
    stars = {inspect.Parameter.VAR_POSITIONAL: "*", inspect.Parameter.VAR_KEYWORD: "**"}
    return ", ".join(
        stars.get(parameter.kind)
        or ("*" if parameter.kind is parameter.KEYWORD_ONLY else "")
        + parameter.name
        + default_of(parameter)
        for parameter in inspect.signature(function).parameters.values()
    )


def describe(member):
    is_property = isinstance(member, property)
    function = member.fget if is_property else getattr(member, "__func__", member)
    if type(member).__name__ == "_Lacking" or getattr(function, "__name__", "") == "refuse":
        return "refused"
    if (inspect.isfunction(function) or inspect.ismethod(function)) and not is_property:
        return f"({signature_of(function)})"
    return "attribute"


def exported(module):
    own = (
        name
        for name, member in vars(module).items()
        if getattr(member, "__module__", None) == module.__name__
    )
    return getattr(module, "__all__", None) or [name for name in own if name[0] != "_"]


def names_in(module, wanted):
    for name in wanted:
        if not hasattr(module, name):
            continue
        member = getattr(module, name)
        yield f"{module.__name__}.{name}".replace("firesteel", "pyspark"), describe(member)
        if inspect.isclass(member) and describe(member) != "refused":
            yield from members_of(member, name)


def members_of(cls, title):
    inherited = {
        name for base in cls.__mro__ if base.__module__ == "builtins" for name in dir(base)
    }
    for name in sorted(set(dir(cls)) - inherited):
        if name[0] != "_":
            member = inspect.getattr_static(cls, name)
            yield f"{title}.{name}", describe(member)
            if inspect.isclass(member):
                yield from members_of(member, f"{title}.{name}")


def main():
    ours = sys.argv[1:] == ["firesteel"]
    if ours:
        importlib.import_module("firesteel").install()
    found = {}
    for name in MODULES:
        module = importlib.import_module(name)
        found.update(names_in(module, [*exported(module), *(dir(module) if ours else [])]))
    json.dump(found, sys.stdout)


if __name__ == "__main__":
    main()
