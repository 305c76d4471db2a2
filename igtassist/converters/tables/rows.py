"""A table whose columns are understood, and its rows."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field

from igtassist.converters.tables.cells import Rows
from igtassist.converters.tables.headings import Heading
from igtassist.converters.tables.writer import EXTRA
from igtassist.igt.language_names import Names
from igtassist.igt.model import Extra

_REPEATABLE = ("", "note", "language")  # kinds of which a row may have several cells


@dataclass
class Table:
    """A sheet, or CLDF's table of examples. A column's `kind` says what it holds, and one with none is carried."""

    columns: list[Heading]
    body: Rows
    by_sentence: bool  # else it has a row for each word or morpheme
    title: str = ""
    languages: Mapping[str, Names] = field(default_factory=dict)  # what is known elsewhere of the language IDs in it
    keeps_wordless: bool = False  # it is declared to hold only sentences, so a row of mere dots is one

    @property
    def kinds(self) -> set[str]:
        return {column.kind for column in self.columns}


class Row:
    """The filled cells of a row. Of two that would be the same thing, the second is only carried along."""

    def __init__(self, columns: Sequence[Heading], cells: Sequence[str], number: int) -> None:
        self.number = number  # its place among the table's rows
        self.cells: list[tuple[Heading, str]] = []
        self._first: dict[str, str] = {}
        seen = set()
        for column, cell in zip(columns, cells, strict=True):
            if not cell:
                continue
            meaning = column.kind, column.language
            is_second = meaning in seen and column.kind not in _REPEATABLE
            seen.add(meaning)
            self.cells.append((Heading(column.name) if is_second else column, cell))
            self._first.setdefault(column.kind, cell)

    def __getitem__(self, kind: str) -> str:
        return self._first.get(kind, "")

    def all(self, kind: str) -> tuple[str, ...]:
        return tuple(cell for column, cell in self.cells if column.kind == kind)

    def lines(self, kinds: Container[str], gloss_language: str) -> dict[str, str]:
        """By line, with glosses in another language than the main one on lines of their own."""
        found = {}
        for column, cell in self.cells:
            if column.kind in kinds:
                is_main = column.language in ("", gloss_language)
                found[column.kind if is_main else f"{column.kind}:{column.language}"] = cell
        return found

    def extras(self, read: Container[str]) -> list[Extra]:
        """The cells that are not of the kinds which were read."""
        others = (pair for pair in self.cells if pair[0].kind not in read)
        return [Extra(column.name.removeprefix(EXTRA) or "column", cell) for column, cell in others]
