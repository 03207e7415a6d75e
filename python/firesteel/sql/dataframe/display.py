"""The methods of `DataFrame` that print its rows, its schema and its plans."""

from __future__ import annotations

from firesteel.errors import PySparkValueError
from firesteel.sql.arguments import checked, wrong_type
from firesteel.sql.dataframe.base import Base

_EAGER = "spark.sql.repl.eagerEval."


class Display(Base):
    # Set once a notebook has asked for HTML, so that `repr` does not run the query again.
    _shown_as_html = False

    def show(self, n: int = 20, truncate: bool | int = True, vertical: bool = False) -> None:
        """Prints the first `n` rows, with cells cut to `truncate` characters, or 20 if true."""
        print(self._show_string(n, truncate, vertical))

    def _show_string(self, n: int = 20, truncate: bool | int = True, vertical: bool = False) -> str:
        try:
            length = 20 if truncate is True else int(truncate)
        except ValueError:
            raise wrong_type("truncate", "bool", truncate) from None
        return self._frame.show(checked("n", n, int), length, checked("vertical", vertical, bool))

    def printSchema(self, level: int | None = None) -> None:
        """Prints the schema as a tree, at most `level` deep."""
        print(self.schema.treeString(level) if level else self.schema.treeString())

    def explain(self, extended: bool | str | None = None, mode: str | None = None) -> None:
        """Prints the physical plan or, if `extended`, the logical ones too.

        `mode` is `simple`, `extended`, `cost` or `formatted`.
        """
        if extended is not None and mode is not None:
            raise PySparkValueError(
                errorClass="CANNOT_SET_TOGETHER",
                messageParameters={"arg_list": "extended and mode"},
            )
        if isinstance(extended, str):
            mode = extended
        elif not isinstance(extended, (bool, type(None))):
            raise wrong_type("extended", "bool or str", extended)
        elif mode is None:
            mode = "extended" if extended else "simple"
        print(self._frame.explain(checked("mode", mode, str)))

    def _eager_limits(self) -> tuple[int, int] | None:
        """How many rows and characters a notebook shows, if it is set to show any."""
        setting = self.sparkSession._engine.get
        if setting(_EAGER + "enabled").strip().lower() != "true":
            return None
        return int(setting(_EAGER + "maxNumRows")), int(setting(_EAGER + "truncate"))

    def __repr__(self) -> str:
        if not self._shown_as_html and (limits := self._eager_limits()):
            return self._frame.show(*limits, False)
        return f"DataFrame[{', '.join(map(': '.join, self.dtypes))}]"

    def _repr_html_(self) -> str | None:
        self._shown_as_html = True
        limits = self._eager_limits()
        return self._frame.html(*limits) if limits else None
