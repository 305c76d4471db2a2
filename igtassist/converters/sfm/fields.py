"""The fields of a backslash-marked file."""

import re
from typing import NamedTuple

# A field runs to the last non-blank line before the next marker.
_FIELD = re.compile(r"(?:^\ufeff?|(?<=[\r\n]))[ \t]*(\\(\S+))[ \t]?([^\r\n]*(?:\s*[\r\n][ \t]*[^\\\s][^\r\n]*)*)")
_BLANK_LINE = re.compile(r"(?:\r\n|\r(?!\n)|\n)[ \t]*[\r\n]")
REVIEW = "rev"
TITLE = "id"
LEGEND = "_igtassist"
_MARKERS = {
    "corrected": "wd",
    "morph": "mb",
    "gloss": "ge",
    "category": "ps",
    "citation": "cf",
    "homograph": "hn",
    "type": "mt",
    "word-gloss": "wg",
    "word-category": "wps",
}
_SHORT_MARKERS = {"morph": "m", "gloss": "g", "category": "p"}


class Field(NamedTuple):
    marker: str  # in lower case
    value: str
    start: int  # of the backslash
    opened: int  # just after the marker
    end: int
    after_blank_line: bool
    typed_marker: str


def read_fields(text: str) -> list[Field]:
    fields, done = [], 0
    for match in _FIELD.finditer(text):
        blank = bool(_BLANK_LINE.search(text, done, match.start(1)))
        fields.append(Field(match[2].lower(), match[3], match.start(1), match.end(2), match.end(), blank, match[2]))
        done = match.end()
    return fields


def usual_marker(line: str, *, short: bool = False) -> str:
    """The marker for a line that a file does not have yet. `short` is for the shared task's format."""
    name, _, language = line.partition(":")
    marker = _SHORT_MARKERS.get(name, _MARKERS[name]) if short else _MARKERS[name]
    return f"{marker}_{language.removeprefix('und-x-').lower()}" if language else marker
