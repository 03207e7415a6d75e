"""What every part of `DataFrame` builds on: the engine's frame, its session and its schema."""

from __future__ import annotations

from firesteel._native import Expression
from firesteel.sql.arguments import checked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Self

    from firesteel._native import Frame
    from firesteel.sql.session import SparkSession
    from firesteel.sql.types import StructType


class Base:
    isStreaming = False

    _schema: StructType | None = None

    def __init__(self, frame: Frame, session: SparkSession) -> None:
        self._frame = frame
        self._session = session

    def _derive(self, frame: Frame) -> Self:
        return type(self)(frame, self._session)

    def _parse(self, text: str) -> Expression:
        return Expression.parse(self._session._engine.substitute(text))

    def _column_at(self, position: int) -> Expression:
        return self._frame.column("`" + self.columns[position].replace("`", "``") + "`")

    @property
    def sparkSession(self) -> SparkSession:
        """The session that made this DataFrame."""
        return self._session

    @property
    def schema(self) -> StructType:
        """The columns' names, types and nullability."""
        if self._schema is None:
            self._schema = self._frame.schema()
        return self._schema

    @property
    def columns(self) -> list[str]:
        """The columns' names."""
        return self._frame.names()

    @property
    def dtypes(self) -> list[tuple[str, str]]:
        """Each column's name, with the name of its type."""
        return self._frame.type_names()

    def isLocal(self) -> bool:
        """Whether the rows are part of the plan, as those of VALUES or of a pandas frame are."""
        return self._frame.is_local()

    def sameSemantics(self, other: Base) -> bool:
        """Whether the two are the same query, but for the names of their columns."""
        return self._frame.fingerprint() == checked("other", other, Base)._frame.fingerprint()

    def semanticHash(self) -> int:
        """A 32-bit hash that is equal for queries with `sameSemantics`."""
        return self._frame.fingerprint() % 2**32 - 2**31

    def inputFiles(self) -> list[str]:
        """The URIs of the files that the query reads."""
        return self._frame.input_files()
