"""The rows of a CSV or TSV file, whichever separator it has."""

import csv
import io
import re
from collections import Counter

from igtassist.errors import FormatError

_SEPARATORS = "\t;,"  # Excel's depends on the computer's region
_NO_SEPARATOR = "\x1f"  # for a table of one column
_DECLARATION = re.compile(r"\ufeff?(?:sep=([^\r\n\"])\r?\n)?")
_LINE_LABEL = re.compile(r"|\(?(\d{1,4}[a-z]?|[a-z])[.)]?|.{1,20}:")
_NEARLY_ALL = 0.8
_SAMPLE_CHARACTERS = 2**16


def separated_rows(text: str) -> list[list[str]]:
    declaration = _DECLARATION.match(text)
    assert declaration
    text = text[declaration.end() :]
    try:
        separator = declaration[1] or _separator(text[:_SAMPLE_CHARACTERS])
        rows = _rows(text, separator)
    except csv.Error as error:
        detail = f"it cannot be read as CSV ({error})."
        raise FormatError(detail, "Check its quotation marks, or save it from the spreadsheet again.") from error
    _check_quotations(text, separator, rows)
    return rows


def is_table(sample: str) -> bool:
    """Whether a text file is a table, as Excel or ELAN saves one. Typed examples have tabs too, but not so evenly."""
    return any(_is_even(sample, separator) for separator in (r"\t", r";(?! )", r",(?! )"))


def _is_even(sample: str, separator: str) -> bool:
    rows = [re.split(separator, line.rstrip(",; ")) for line in sample.splitlines() if line.strip()]
    [(width, count)] = Counter(map(len, rows)).most_common(1)
    if width == 1 or count < _NEARLY_ALL * len(rows):
        return False
    # A number or a speaker's name before a sentence makes no table.
    telling = (sum(not _LINE_LABEL.fullmatch(cell.strip()) for cell in row) > 1 for row in rows)
    return 2 * sum(telling) > len(rows)


def _rows(text: str, separator: str, *, strict: bool = False) -> list[list[str]]:
    # Files with tabs or with one column are often typed or pasted, so a quotation mark in them is the text's own.
    lines = io.StringIO(text, newline="")
    if separator in ("\t", _NO_SEPARATOR) and not _is_saved_by_a_program(text, separator):
        return list(csv.reader(lines, delimiter=separator, quoting=csv.QUOTE_NONE))
    return list(csv.reader(lines, delimiter=separator, strict=strict))


def _is_saved_by_a_program(text: str, separator: str) -> bool:
    """Then each cell that opens with a quotation mark closes with one, and one that holds a tab adds no column."""
    try:
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True))
    except csv.Error:
        return False
    width = max(map(len, rows), default=0)
    return all(len(row) == width for row in rows if any(separator in cell for cell in row))


def _separator(sample: str) -> str:
    """The right one gives the most rows of one length. Commas are the commonest in text, so they lose a tie."""
    even_rows = {}
    for separator in _SEPARATORS:
        rows = [row for row in _rows(sample, separator) if row]
        sizes = Counter(len(row) for row in rows if len(row) > 1)
        if sizes and (separator == "\t" or not _is_punctuation(rows)):
            even_rows[separator] = max(sizes.values())
    return max(even_rows, key=even_rows.__getitem__, default=_NO_SEPARATOR)


def _is_punctuation(rows: list[list[str]]) -> bool:
    """Whether these rows were cut at their sentences' own commas or semicolons. No one sign is enough to say so."""
    cut = [row for row in rows if len(row) > 1]
    spaced = [all(cell[:1].isspace() or not cell for cell in row[1:]) for row in cut]
    is_followed_by_spaces = spaced[0] and 2 * sum(spaced) > len(cut)
    is_not_in_the_heading = len(rows[0]) == 1
    is_rare = 2 * len(cut) < len(rows)
    return is_followed_by_spaces + is_not_in_the_heading + is_rare > 1


def _check_quotations(text: str, separator: str, rows: list[list[str]]) -> None:
    """A quotation mark that is never closed draws the following rows into its cell."""
    spanning = (number for number, row in enumerate(rows, 1) if any("\n" in cell.strip() for cell in row))
    if (first := next(spanning, None)) is None:
        return
    try:
        _rows(text, separator, strict=True)
    except csv.Error as error:
        detail = f"a quotation mark that opens a cell, in row {first} or further down, is not closed."
        raise FormatError(detail, "Close it, or take it out.") from error
