"""The cells of a spreadsheet, from CSV, TSV or `.xlsx`."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from igtassist import limits
from igtassist.converters.encoding import decode
from igtassist.converters.tables.separated import separated_rows
from igtassist.converters.tables.workbook import SparseRow, is_workbook, workbook_sheets
from igtassist.errors import FormatError

Rows = list[list[str]]
# A cell is one line here, and XML cannot hold control characters. Tabs part the words of a line in CLDF.
_BREAKS = re.compile(r"[\x00-\x08\x0a-\x20\xa0]+")
_FORMULA = re.compile(r"'*(\s*[-=+@]|[\t\r])")
_NAME_ERRORS = ("#NAME?", "#NOM?", "#¿NOMBRE?", "#NOME?", "#ИМЯ?")
_OTHER_ERRORS = frozenset(("#N/A", "#N/D", "#NV", "#Н/Д", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!"))
_LONGEST_GAP = 10  # of empty rows or columns; a longer one says no more


class Spreadsheet(NamedTuple):
    sheets: list[Rows]
    problems: list[str]  # with cells that were left empty


def guarded(cell: str) -> str:
    """A cell that no spreadsheet takes for a formula. `cleaned` takes the apostrophe off again."""
    return "'" + cell if _FORMULA.match(cell) else cell


@lru_cache(maxsize=2**12)  # a table with a row for each morpheme repeats most of its cells
def cleaned(cell: str) -> str:
    """A cell's text on one line. In a list with tabs between its items, an empty first or last item stays."""
    if cell[:1] == "'" and _FORMULA.match(cell):
        cell = cell[1:]
    cell = _BREAKS.sub(" ", cell)
    stripped = cell.strip()
    return cell.strip(" ") if "\t" in stripped else stripped


def with_tabs(cell: str) -> str:
    """Some tables spell out the tab between words. LaTeX's commands for small capitals and the like start so too."""
    return re.sub(r"\\t(?!ext[a-z]+\{)", "\t", cell)


def sheets(data: bytes, encoding: str) -> list[Rows]:
    """Each sheet's rows, which are equally long. An empty row stays, since it may part two sentences."""
    return read_spreadsheet(data, encoding).sheets


def read_spreadsheet(data: bytes, encoding: str) -> Spreadsheet:
    if is_workbook(data):
        found = workbook_sheets(data)
    else:
        rows = separated_rows(decode(data, encoding)[0])
        found = [{number: {n: cell for n, cell in enumerate(row) if cell} for number, row in enumerate(rows)}]
    problems: list[str] = []
    return Spreadsheet([_table(_filled(sheet, problems)) for sheet in found], problems)


def _filled(sheet: dict[int, SparseRow], problems: list[str]) -> dict[int, SparseRow]:
    """The cells that hold something, cleaned. What a failed formula shows is no part of a text."""
    rows: dict[int, SparseRow] = {}
    errors = []
    for number, row in sheet.items():
        for column, cell in row.items():
            if cell in _NAME_ERRORS:
                detail = f"the spreadsheet has turned an affix into the formula error {cell}."
                raise FormatError(detail, "Format the columns as Text and type it again.", f"row {number + 1}")
            if cell in _OTHER_ERRORS:
                errors.append(f"{cell} in row {number + 1}")
            elif text := cleaned(cell):
                rows.setdefault(number, {})[column] = text
    if errors:
        problems.append(f"{len(errors)} cell(s) show a formula's error, such as {errors[0]}, and are read as empty")
    return rows


def _table(sheet: dict[int, SparseRow]) -> Rows:
    """With long gaps closed up, so that a stray cell far from the rest costs nothing."""
    used = {column for row in sheet.values() for column in row}
    if max(used, default=0) >= limits.TABLE_COLUMNS:
        detail = f"it has more than the limit of {limits.TABLE_COLUMNS} columns."
        raise FormatError(detail, "Delete the columns that it does not need.")
    row_places = _closed_up(sheet)
    column_places = _closed_up(used)
    height = max(row_places.values(), default=-1) + 1
    width = max(column_places.values(), default=-1) + 1
    if height * width - sum(map(len, sheet.values())) > limits.EMPTY_CELLS:
        detail = f"it has more than the limit of {limits.EMPTY_CELLS:,} empty cells among the filled ones."
        raise FormatError(detail, "Delete the columns that it does not need.")
    rows = [[""] * width for _ in range(height)]
    for number, row in sheet.items():
        for column, cell in row.items():
            rows[row_places[number]][column_places[column]] = cell
    return rows


def _closed_up(indexes: Iterable[int]) -> dict[int, int]:
    """The new place of each row or column that is used."""
    places = {}
    previous = place = -1
    for index in sorted(indexes):
        place += min(index - previous, _LONGEST_GAP + 1)
        places[index] = place
        previous = index
    return places


def write_separated(rows: Iterable[Sequence[object]], separator: str = ",", codec: str = "utf-8-sig") -> bytes:
    """By default with the mark by which Excel knows UTF-8."""
    text = io.StringIO()
    safe = ([guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    csv.writer(text, delimiter=separator).writerows(safe)
    return text.getvalue().encode(codec)


def write_workbook(rows: Iterable[Sequence[object]], title: str = "Texts") -> bytes:
    import openpyxl
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.utils import get_column_letter

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet(title)
    # A sheet that does not state its size is parsed twice when it is read.
    rows = list(rows)
    last_cell = f"{get_column_letter(max([1, *map(len, rows)]))}{len(rows) or 1}"
    sheet.calculate_dimension = lambda: f"A1:{last_cell}"

    def cell(value: object) -> object:
        if not isinstance(value, str) or not value:
            return None if value == "" else value
        value = "'" + value if value[0] == "'" and _FORMULA.match(value) else value
        own = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("\ufffd", value))
        own.data_type, own.number_format = "s", "@"  # text, also when it starts with `=`, and after it is edited
        return own

    for row in rows:
        sheet.append([cell(value) for value in row])
    book.save(file := io.BytesIO())
    return file.getvalue()
