"""A table's rows, and what they say about sentences and statuses."""

import re
from collections.abc import Iterable, Sequence

from igtassist.converters.tables.headings import Heading
from igtassist.converters.tables.writer import EXTRA
from igtassist.igt.model import Extra, Sentence

_QUOTES = re.compile(r"""(?s)[‘“«„`'"](.*)[’”»“'"](\W?)""")


class Row:
    def __init__(self, columns: Sequence[Heading], cells: Sequence[str], number: int) -> None:
        self.number = number  # as the spreadsheet shows it
        self.cells = [(column, cell) for column, cell in zip(columns, cells, strict=True) if cell]
        self._first = {column.kind: cell for column, cell in reversed(self.cells)}

    def __getitem__(self, kind: str) -> str:
        return self._first.get(kind, "")

    def lines(self, kinds: Iterable[str], gloss_language: str) -> dict[str, str]:
        """By line, with glosses in another language than the main one on lines of their own."""
        return {
            f"{kind}:{language}" if language not in ("", gloss_language) else kind: cell
            for (_, kind, language), cell in self.cells
            if kind in kinds
        }

    def extras(self, read: Iterable[str]) -> list[Extra]:
        return [
            Extra(name.removeprefix(EXTRA) or "column", cell)
            for (name, kind, _), cell in self.cells
            if kind not in read
        ]


def unquoted(translation: str) -> str:
    match = _QUOTES.fullmatch(translation)
    return match[1] + match[2] if match and translation[0] in "‘`" else translation


def milliseconds(cell: str, heading: str, *, whole_numbers_are_ms: bool) -> int | None:
    if not re.fullmatch(r"(\d{1,3}:){0,2}\d{1,10}([.,]\d{1,20})?", cell):
        return None
    time = sum(float(part) * 60**power for power, part in enumerate(reversed(cell.replace(",", ".").split(":"))))
    is_ms = bool(re.search(r"(?i)\bms|_ms|milli|msec", heading)) or (whole_numbers_are_ms and cell.isdecimal())
    return round(time if is_ms else 1000 * time)


def describe(sentence: Sentence, rows: Sequence[Row], *, whole_numbers_are_ms: bool) -> None:
    """Give a sentence what its rows say of it as a whole."""
    for (name, kind, language), cell in dict.fromkeys(pair for row in rows for pair in row.cells):
        if kind == "translation":
            known = sentence.translations.get(language)
            sentence.translations[language] = f"{known} {cell}" if known else unquoted(cell)
        elif kind == "note":
            sentence.notes.append(cell)
        elif kind in ("id", "speaker") and not getattr(sentence, kind):
            setattr(sentence, kind, cell)
        elif kind in ("start", "end"):
            setattr(sentence, kind, time := milliseconds(cell, name, whole_numbers_are_ms=whole_numbers_are_ms))
            sentence.extras += (Extra(name, cell),) * (time is None)
