"""Breaking an example into blocks that fit a page. A word processor cannot wrap a table's columns by itself."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from igtassist.converters.printing.examples import Cell, Column

FONT, FONT_SIZE = "Times New Roman", 11  # which every computer with Word has, with the IPA, Arabic and Hebrew
# In points. The width is that of an A4 page with margins of 2.5 cm, which is a little less than a Letter page's.
PAGE_WIDTH, INDENT, GAP = 453, 36, 7
_SAFETY = 1.04  # since the widths are estimates
_SMALL_CAPITAL = 0.84  # of a capital's size
# Shares of the font's size, rounded up. Other letters have one of the three widths below.
_WIDTHS = {
    **dict.fromkeys(" ijlt.,:;'/|", 0.28),
    **dict.fromkeys("frI-()[]!‘’ʼ", 0.34),
    **dict.fromkeys("acesz?", 0.45),
    **dict.fromkeys("=<>~+FPS", 0.57),
    **dict.fromkeys("mw&%", 0.82),
    **dict.fromkeys("MW@—…∅", 1.0),
}
_PLAIN, _CAPITAL, _FOREIGN = 0.5, 0.73, 0.66


@lru_cache(maxsize=2**14)
def _width_of(character: str) -> float:
    if unicodedata.category(character) in ("Mn", "Cf"):
        return 0.0
    if unicodedata.east_asian_width(character) in "WF":
        return 1.0
    letter = unicodedata.normalize("NFD", character)[0]
    if letter in _WIDTHS:
        return _WIDTHS[letter]
    return _CAPITAL if letter.isupper() else _PLAIN if letter.isascii() else _FOREIGN


@lru_cache(maxsize=2**16)
def _cell_width(cell: Cell) -> float:
    width = _width_of("?") if cell.is_unreviewed else 0.0
    for piece, is_label in cell.runs:
        if is_label:
            width += sum(max(_SMALL_CAPITAL * _width_of(character), _PLAIN) for character in piece.upper())
        else:
            width += sum(map(_width_of, piece))
    return width


def width_of(column: Column) -> int:
    """In points, with the gap after it. A word that is wider than the page wraps within its cell."""
    text = max(map(_cell_width, column.cells)) * FONT_SIZE * _SAFETY
    return min(round(text) + GAP + 2, PAGE_WIDTH - INDENT)


def blocks_of(columns: Sequence[Column]) -> list[list[Column]]:
    blocks: list[list[Column]] = []
    room = 0
    for column in (column for column in columns if column.cells):
        width = width_of(column)
        if width > room:
            blocks.append([])
            room = PAGE_WIDTH - INDENT
        blocks[-1].append(column)
        room -= width
    return blocks
