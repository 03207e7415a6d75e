"""The place in a statement that an error is about."""

from dataclasses import dataclass
from enum import Enum


class QueryContextType(Enum):
    """Whether the place is in SQL text or in a call of a DataFrame method."""

    SQL = 0
    DataFrame = 1


@dataclass(frozen=True)
class QueryContext:
    """A stretch of a statement's text."""

    _text: str
    _start: int
    _end: int

    def contextType(self) -> QueryContextType:
        """Always SQL."""
        return QueryContextType.SQL

    def objectType(self) -> str:
        """Empty, as for a statement that is no view's."""
        return ""

    def objectName(self) -> str:
        """Empty, as for a statement that is no view's."""
        return ""

    def startIndex(self) -> int:
        """The position of the first character, from zero."""
        return self._start

    def stopIndex(self) -> int:
        """The position of the last character."""
        return self._end - 1

    def fragment(self) -> str:
        """The text from the first character through the last."""
        return self._text[self._start : self._end]

    def callSite(self) -> str:
        """Empty, since the place is not in Python code."""
        return ""

    def summary(self) -> str:
        """The line that the fragment starts on, with marks under the fragment."""
        *earlier, before = self._text[: self._start].split("\n")
        rest = self._text[self._start :].partition("\n")[0]
        marks = " " * len(before) + "^" * min(len(rest), self._end - self._start)
        place = f"line {len(earlier) + 1}, position {len(before) + 1}"
        return f"== SQL ({place}) ==\n{before}{rest}\n{marks}\n"
