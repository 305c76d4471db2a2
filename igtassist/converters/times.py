"""Times as they are written in a cell or a field, in whatever unit."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

MILLISECOND, SECOND, MINUTE = 1, 1000, 60_000
_CLOCK = re.compile(r"(\d{1,3}:){1,2}\d{1,2}([.,]\d{1,20})?")
_NUMBER = re.compile(r"(\d{1,10}(?:[.,]\d{1,20})?(?:[Ee][-+]?0?\d)?) ?([a-z]*)")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([., ]\d{3}){1,2}")
_UNITS = {
    MILLISECOND: re.compile(r"ms|msecs?|mill?i(s|sec\w*|seg\w*|sek\w*)?|мс"),
    SECOND: re.compile(r"ss?|secs?|second[eos]*|seg(undos?)?|sek(unden?)?|сек\w*|с"),
    MINUTE: re.compile(r"mins?|minut\w+|мин\w*"),
}
# Few sentences last this many seconds, and few last fewer milliseconds.
_SHORTEST_IN_MILLISECONDS = 120


def unit_named(heading: str) -> int | None:
    """The unit that a heading names first: ELAN's `ss.msec` counts seconds."""
    words = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).lower())
    return next((unit for word in words for unit, names in _UNITS.items() if names.fullmatch(word)), None)


def likely_unit(spans: Sequence[tuple[str, str]]) -> int:
    """The unit of bare numbers, by how long a typical sentence lasts. `spans` are each sentence's start and end."""
    numbers = [(_bare_number(start), _bare_number(end)) for start, end in spans]
    lengths = [end - start for start, end in numbers if start is not None and end is not None]
    if not any(length > 0 for length in lengths):
        starts = [start for start, _ in numbers if start is not None]
        lengths = [later - earlier for earlier, later in pairwise(starts)]
    lengths = [length for length in lengths if length > 0]
    return MILLISECOND if lengths and median(lengths) > _SHORTEST_IN_MILLISECONDS else SECOND


def milliseconds(cell: str, unit: int) -> int | None:
    """The time in a cell, or None if it holds none. `unit` is for a bare number."""
    cell = unicodedata.normalize("NFKC", cell)
    if _CLOCK.fullmatch(cell):
        parts = reversed(cell.replace(",", ".").split(":"))
        return round(SECOND * sum(float(part) * 60**power for power, part in enumerate(parts)))
    if unit == MILLISECOND and _THOUSANDS.fullmatch(cell):
        return int(re.sub(r"\D", "", cell))
    number = _NUMBER.fullmatch(cell)
    own_unit = unit_named(number[2]) if number and number[2] else unit
    if not number or not own_unit:
        return None
    return round(own_unit * float(number[1].replace(",", ".")))


def _bare_number(cell: str) -> float | None:
    number = _NUMBER.fullmatch(cell)
    return float(number[1].replace(",", ".")) if number and not number[2] else None
