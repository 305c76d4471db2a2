"""The cells of a spreadsheet, from CSV, TSV or `.xlsx`."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Sequence

from igtassist import limits
from igtassist.converters.encoding import decode
from igtassist.errors import FormatError

Rows = list[list[str]]
# A cell is one line here, and XML cannot hold control characters. Tabs part the words of a line in CLDF.
_BREAKS = re.compile(r"[\x00-\x08\x0a-\x20\xa0]+")
_FORMULA = re.compile(r"'*(\s*[-=+@]|[\t\r])")
_ERRORS = ("#NAME?", "#NOM?", "#¿NOMBRE?", "#NOME?", "#ИМЯ?")


def guarded(cell: str) -> str:
    """A cell that no spreadsheet takes for a formula. `sheets` takes the apostrophe off again."""
    return "'" + cell if _FORMULA.match(cell) else cell


def sheets(data: bytes, encoding: str) -> list[Rows]:
    """Each sheet's rows, which are equally long. An empty row stays, since it may part two sentences."""
    found = []
    for sheet in _workbook(data) if data.startswith(b"PK") else [_separated(decode(data, encoding)[0])]:
        rows = [[_cleaned(cell) for cell in row] for row in sheet]
        width = max((index + 1 for row in rows for index, cell in enumerate(row) if cell), default=0)
        if width > limits.TABLE_COLUMNS:
            raise FormatError(f"it has more than the limit of {limits.TABLE_COLUMNS} columns.")
        found.append([row[:width] + [""] * (width - len(row)) for row in rows])
    return found


def _cleaned(cell: str) -> str:
    if cell in _ERRORS:
        detail = f"the spreadsheet has turned an affix into the formula error {cell}."
        raise FormatError(detail, "Format the columns as Text and type it again.")
    return _BREAKS.sub(" ", cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell).strip()


def _separated(text: str) -> Rows:
    text = re.sub(r"\A\ufeff?(sep=.\r?\n)?", "", text)

    def rows(text: str, separator: str) -> Rows:
        # Files with tabs are typed or pasted, so a quotation mark in them may never be closed.
        is_typed = separator == "\t" and not _is_quoted_throughout(text)
        lines = io.StringIO(text, newline="")
        return list(csv.reader(lines, delimiter=separator, quoting=csv.QUOTE_NONE if is_typed else csv.QUOTE_MINIMAL))

    def evenness(separator: str) -> tuple[int, bool]:
        sizes = [len(row) for row in rows(text[: 2**16], separator) if len(row) > 1]
        return max(map(sizes.count, set(sizes)), default=0), separator != ","

    try:
        # Excel's separator depends on the computer's region. The right one gives the most rows of one length.
        return rows(text, max("\t;,", key=evenness))
    except csv.Error as error:
        raise FormatError(f"it cannot be read as CSV ({error}).", "Save it from the spreadsheet again.") from error


def _is_quoted_throughout(text: str) -> bool:
    """Whether every cell that opens with a quotation mark closes with one, as when a program saved it."""
    return not re.search(
        r'(?:^|\t)"', re.sub(r'(?:^|(?<=\t))"(?:[^"\t]|"")*+"(?=[\t\r\n]|\Z)', "", text, flags=re.M), re.M
    )


def _workbook(data: bytes) -> list[Rows]:
    import openpyxl
    from openpyxl.utils.exceptions import InvalidFileException

    try:
        if sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist()) > limits.FILE_BYTES:
            detail = f"it unpacks to more than the limit of {limits.FILE_BYTES // 2**20} MB."
            raise FormatError(detail, "Split it into several files.")
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, keep_links=False)
        found = []
        for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
            sheet.reset_dimensions()  # programs state them wrongly
            found.append([_texts(row[: limits.TABLE_COLUMNS + 1]) for row in sheet.iter_rows(values_only=True)])
        return found
    except (
        zipfile.BadZipFile,
        zlib.error,
        InvalidFileException,
        LookupError,
        SyntaxError,
        ValueError,
        EOFError,
    ) as error:
        detail = "it is not an Excel workbook, or it is damaged."
        raise FormatError(detail, "Save it again as .xlsx or as CSV.") from error


def _texts(row: Iterable[object]) -> list[str]:
    """Excel takes a typed `-ler` for the formula `=-ler`, and keeps that, so it can be read back."""
    texts = ("" if value is None else str(value).upper() if isinstance(value, bool) else str(value) for value in row)
    return [text[1:] if text.startswith("=-") else text for text in texts]


def write_separated(rows: Iterable[Sequence[object]], separator: str = ",", codec: str = "utf-8-sig") -> bytes:
    """By default with the mark by which Excel knows UTF-8."""
    text = io.StringIO()
    safe = ([guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    csv.writer(text, delimiter=separator).writerows(safe)
    return text.getvalue().encode(codec)


def write_workbook(rows: Iterable[Sequence[object]]) -> bytes:
    import openpyxl
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Texts")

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
