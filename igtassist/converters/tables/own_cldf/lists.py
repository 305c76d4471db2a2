"""Cells that are lists, written so that any value comes back exactly.

Tabs part the items, and `|` the values of one word's morphemes: `n|num⇥v|***⇥…`. No item is empty, since a cell that
began with a tab would get the apostrophe that guards against formulas.
"""

import re
from collections.abc import Iterable, Sequence
from urllib.parse import unquote

from igtassist.converters.tables.cells import guarded
from igtassist.converters.tables.cldf_dataset import Record
from igtassist.igt import leipzig
from igtassist.igt.model import MARKS

_NO_MORPHEMES = "…"
_BETWEEN_MORPHEMES = "|"
# What would be misread in any item, in a morpheme's value, and in one that stands between boundary marks.
_IN_ITEM = re.compile(r"[\x00-\x1f]|%(?=[0-9A-Fa-f]{2})|\A\*(?=\*\*\Z)")
_IN_MORPHEME = re.compile(rf"{_IN_ITEM.pattern}|\||\A{_NO_MORPHEMES}\Z")
_BETWEEN_MARKS = re.compile(rf"{_IN_MORPHEME.pattern}|\A[{MARKS}\s]|[{MARKS}\s]\Z")


def cell_of(record: Record, name: str) -> str:
    """A cell as it was before it was guarded, with all its spaces and line breaks."""
    cell = record[name]
    return cell[1:] if cell[:1] == "'" and guarded(cell[1:]) == cell else cell


def items_of(record: Record, name: str) -> list[str]:
    cell = cell_of(record, name)
    return cell.split("\t") if cell else []


def number_in(cell: str) -> int | None:
    """The whole number that a cell or an item holds, if it holds one."""
    return int(cell) if re.fullmatch(r"-?\d{1,15}", cell) else None


def _percent_encoded(match: re.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in match[0].encode())


def _encoded(value: str, misread: re.Pattern[str]) -> str:
    return misread.sub(_percent_encoded, value) or leipzig.EMPTY


def decoded(item: str) -> str:
    return "" if item == leipzig.EMPTY else unquote(item)


def list_cell(values: Iterable[str]) -> str:
    return "\t".join(_encoded(value, _IN_ITEM) for value in values)


def values_of(record: Record, name: str) -> list[str]:
    return list(map(decoded, items_of(record, name)))


def morpheme_value(value: str) -> str:
    return _encoded(value, _IN_MORPHEME)


def marked_value(lead: str, value: str, trail: str) -> str:
    """A morpheme's form or gloss between its boundary marks."""
    return lead + _encoded(value, _BETWEEN_MARKS) + trail


def unmarked(part: str) -> tuple[str, str, str]:
    """What `marked_value` was given."""
    lead, value, trail = leipzig.unmark(part)
    return lead, decoded(value), trail


def morpheme_cell(words: Iterable[Sequence[str]]) -> str:
    """From the encoded values of each word's morphemes."""
    return "\t".join(_BETWEEN_MORPHEMES.join(parts) or _NO_MORPHEMES for parts in words)


def parts_of(item: str) -> list[str]:
    """The values of one word's morphemes, still encoded."""
    return [] if item in ("", _NO_MORPHEMES) else item.split(_BETWEEN_MORPHEMES)
