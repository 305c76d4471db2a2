"""What the cells of an `.xlsx` workbook show."""

import datetime
import io
import re
import sys
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from igtassist import limits
from igtassist.errors import FormatError

SparseRow = dict[int, str]  # the filled cells, by their columns
_ZIP, _OLD_EXCEL = (b"PK\x03\x04", b"PK\x05\x06"), b"\xd0\xcf\x11\xe0"
_EXCEL_ROWS = 2**20
_SAVE_AGAIN = "Save it again as .xlsx or as CSV."
# A function, a quoted text, another sheet, or a cell's address.
_CALCULATION = re.compile(r'[A-Za-z.]{2}\(.*\)$|["!&$\[]|\b[A-Z]{1,3}\d+\b')
# Labels such as `-A3` and `-PL1` are also addresses. An empty cell there gives 0.
_NUMBERED_LABEL = re.compile(r"=-[A-Z]{1,3}\d")


def is_workbook(data: bytes) -> bool:
    return data.startswith((*_ZIP, _OLD_EXCEL))


def workbook_sheets(data: bytes) -> list[dict[int, SparseRow]]:
    """The rows of each visible sheet by their numbers, counted from 0."""
    if data.startswith(_OLD_EXCEL):
        raise FormatError("it is in Excel's old format, or it has a password.", _SAVE_AGAIN)
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which do not matter here
            _check_size(data)
            return _sheets(data)
    except FormatError:
        raise
    except Exception as error:  # openpyxl lets through errors of any kind for XML that it does not expect
        raise FormatError("it is not an Excel workbook, or it is damaged.", _SAVE_AGAIN) from error


def _check_size(data: bytes) -> None:
    if sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist()) > limits.FILE_BYTES:
        detail = f"it unpacks to more than the limit of {limits.FILE_BYTES // 2**20} MB."
        raise FormatError(detail, "Split it into several files.")


def _sheets(data: bytes) -> list[dict[int, SparseRow]]:
    """openpyxl gives either formulas or their values, so a sheet that has formulas is read twice."""
    found = []
    with_values: list[Any] = []
    for index, sheet in enumerate(_visible_sheets(data, values=False)):
        rows: dict[int, SparseRow] = {}
        formulas = {}
        for row, column, cell in _cells(sheet):
            if cell.data_type == "f":
                formulas[row, column] = cell.value if isinstance(cell.value, str) else "=ARRAY()"
            elif cell.value is not None:
                rows.setdefault(row, {})[column] = _shown(cell)
        if formulas:
            with_values = with_values or _visible_sheets(data, values=True)
            for row, column, cell in _cells(with_values[index]):
                if formula := formulas.get((row, column)):
                    rows.setdefault(row, {})[column] = _result(formula, cell)
        found.append(rows)
    return found


def _visible_sheets(data: bytes, *, values: bool) -> list[Any]:
    import openpyxl

    book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=values, keep_links=False)
    return [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]


def _cells(sheet: Any) -> Iterator[tuple[int, int, Any]]:
    """Those that the file holds, each after its row and column."""
    from openpyxl.cell.read_only import EMPTY_CELL

    sheet.reset_dimensions()  # programs state them wrongly
    for number, row in enumerate(sheet.iter_rows()):
        if number >= _EXCEL_ROWS:
            raise ValueError("a row past the last")
        for column, cell in enumerate(row):
            if cell is not EMPTY_CELL:
                yield number, column, cell


def _result(formula: str, cell: Any) -> str:
    """Excel takes a typed `-ler` or `=de` for a formula, and keeps that, so it can be read back."""
    is_stored = cell.value is not None or cell.data_type == "str"  # the latter for an empty text
    has_failed = cell.data_type == "e" or not is_stored
    is_words = any(map(str.isalpha, formula)) and not _CALCULATION.search(formula)
    if (is_words and has_failed) or (_NUMBERED_LABEL.fullmatch(formula) and not cell.value):
        return formula[1:] if formula.startswith(("=-", "=+")) else formula
    if not is_stored:
        detail = "its formula has never been calculated, so the file holds no value for it."
        remedy = "Open the workbook in Excel or LibreOffice, and save it."
        raise FormatError(detail, remedy, f"sheet {cell.parent.title}, cell {cell.coordinate}")
    return _shown(cell)


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, str):
        return sys.intern(value)  # a sheet that has its texts inline would hold a copy for each use
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"  # as many digits as Excel keeps
    if isinstance(value, datetime.time) and "s" not in cell.number_format.lower():
        return f"{value.hour}:{value.minute:02}"  # whoever typed 1:30 may have meant minutes and seconds
    return str(value)
