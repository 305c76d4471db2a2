"""A CLDF dataset, read as its metadata describes it.

    senses = Dataset(path).table("SenseTable")
    for record in senses.records():
        record["entryReference"], record.items("description"), record["Scientific_Name"]

CLDF's metadata is that of "CSV on the Web". Only what says where the cells are is used here, so every value is text.
The `csvw` and `pycldf` libraries would add more than 50 MB, and they fetch any address that the metadata names.
"""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import unquote

import msgspec

from igtassist import limits
from igtassist.converters.encoding import decode, file_bytes
from igtassist.errors import FormatError

_Part = TypeVar("_Part")
_GET_IT_AGAIN = "Download or export the whole dataset again."
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".zip")
_DELIMITERS = ",;\t"  # a table that was saved from a spreadsheet may no longer have the one that is declared


class _Dialect(msgspec.Struct, rename="camel"):
    encoding: str = ""
    delimiter: str = ","
    quote_char: str | None = '"'
    double_quote: bool = True
    skip_initial_space: bool = False
    comment_prefix: str | msgspec.UnsetType | None = msgspec.UNSET
    header: bool = True
    header_row_count: int = 1
    skip_rows: int = 0
    skip_columns: int = 0


class _Inherited(msgspec.Struct, rename="camel"):
    """What a column takes from its schema, its table or the dataset, unless it says otherwise."""

    separator: str | msgspec.UnsetType | None = msgspec.UNSET
    null: str | list[str] | msgspec.UnsetType | None = msgspec.UNSET
    default: str | msgspec.UnsetType | None = msgspec.UNSET
    lang: str | msgspec.UnsetType | None = msgspec.UNSET


class _Column(_Inherited):
    name: str = ""
    titles: str | list[str] | dict[str, str | list[str]] | None = None
    property_url: str | None = None
    value_url: str | None = None
    virtual: bool = False


class _Reference(msgspec.Struct):
    resource: str = ""


class _ForeignKey(msgspec.Struct, rename="camel"):
    column_reference: str | list[str] = ""
    reference: _Reference = msgspec.field(default_factory=_Reference)


class _Schema(_Inherited):
    columns: list[_Column] = []
    foreign_keys: list[_ForeignKey] = []


class _Description(_Inherited):
    """The metadata of a table, or of a group of tables."""

    url: str = ""
    conforms_to: Any = msgspec.field(default=None, name="dc:conformsTo")
    dialect: _Dialect | str | None = None  # as text, it names the file that holds it
    table_schema: _Schema | str | None = None
    tables: "list[_Description]" = []


@dataclass(frozen=True)
class CldfColumn:
    name: str
    term: str = ""  # what CLDF calls it, such as `primaryText`
    titles: tuple[str, ...] = ()  # other headings that it may have in the file
    separator: str = ""  # between the items of a cell that is a list
    nulls: tuple[str, ...] = ()  # what stands for no value
    default: str = ""
    language: str = ""
    virtual: bool = False  # it is not in the file, and has its default in every row


@dataclass(frozen=True)
class Record:
    """A row. A column is asked for by its CLDF term or by its name, and one that the table lacks is empty."""

    table: "CldfTable"
    number: int  # as a spreadsheet shows it
    cells: dict[str, str]  # by the names of their columns

    def __getitem__(self, key: str) -> str:
        column = self.table.column(key)
        return self.value(column) if column else ""

    def value(self, column: CldfColumn) -> str:
        cell = self.cells.get(column.name) or column.default
        return "" if cell in column.nulls else cell

    def items(self, key: str) -> list[str]:
        """The items of a cell that is a list, or else its one value. An empty item keeps its place."""
        column = self.table.column(key)
        cell = self[key]
        if column is None or not cell:
            return []
        if not column.separator:
            return [cell]
        return ["" if item in column.nulls else item for item in cell.split(column.separator)]


class CldfTable:
    """One file of a dataset. It is read when its columns or records are first asked for."""

    def __init__(self, dataset: "Dataset", description: _Description, group: _Description) -> None:
        self.url = description.url
        self.component = _term(description.conforms_to)  # such as `ExampleTable`
        self.dataset = dataset
        self._description = description
        self._group = group

    @property
    def path(self) -> Path:
        """The file that holds it, which may be zipped."""
        return self.dataset.file(self.url)

    @cached_property
    def columns(self) -> list[CldfColumn]:
        """Those that the metadata describes, and then any others that the file has."""
        described = {column.name for column in self._described}
        others = [name for name in dict.fromkeys(self._content[0]) if name and name not in described]
        return [*self._described, *map(CldfColumn, others)]

    def column(self, key: str) -> CldfColumn | None:
        """The column that has this CLDF term, or else this name."""
        return self._by_key.get(key)

    def lacks(self, column: CldfColumn) -> bool:
        """Whether a column is described, but not in the file."""
        return not column.virtual and column.name not in self._content[0]

    def lacking(self, columns: Iterable[CldfColumn]) -> list[str]:
        """What to tell the user of those among some columns that it lacks."""
        names = (column.name for column in columns if self.lacks(column))
        return [f"{self.url} lacks the column {name}, which the metadata describes" for name in names]

    def referenced_by(self, column: CldfColumn) -> "CldfTable | None":
        """The table whose IDs a column holds, if the metadata says so."""
        keys = [key for key in self._schema.foreign_keys if _listed(key.column_reference) == (column.name,)]
        urls = {key.reference.resource for key in keys}
        return next((table for table in self.dataset.tables if table.url in urls), None)

    def declares(self, term: str) -> bool:
        """Whether a column has this CLDF term. The table's file is not read for that."""
        return any(column.term == term for column in self._described)

    def records(self) -> Iterator[Record]:
        names, rows = self._content
        for number, cells in rows:
            if any(cell.strip() for cell in cells[len(names) :]):
                detail = f"row {number} of {self.url} has more cells than the table has columns."
                raise FormatError(detail, "Put quotation marks around a cell that holds a separator.")
            yield Record(self, number, dict(zip(names, cells, strict=False)))

    @cached_property
    def _by_key(self) -> dict[str, CldfColumn]:
        by_name = {column.name: column for column in self.columns}
        by_term = {column.term: column for column in reversed(self.columns) if column.term}
        return by_name | by_term

    @cached_property
    def _schema(self) -> _Schema:
        return self.dataset.part(self._description.table_schema or self._group.table_schema, _Schema)

    @cached_property
    def _described(self) -> list[CldfColumn]:
        return [_column(column, self._schema, self._description, self._group) for column in self._schema.columns]

    @cached_property
    def _content(self) -> tuple[list[str], list[tuple[int, list[str]]]]:
        """The name of each column in the file, and the rows with their numbers."""
        dialect = self.dataset.part(self._description.dialect or self._group.dialect, _Dialect)
        text = self._text(dialect)
        stored = [column for column in self._described if not column.virtual]
        if not dialect.header or dialect.header_row_count < 1:
            return [column.name for column in stored], list(self._rows(text, dialect, dialect.delimiter))
        names = {title.casefold(): column.name for column in stored for title in (*column.titles, column.name)}
        names |= {column.name: column.name for column in stored}
        for delimiter in dict.fromkeys((dialect.delimiter, *_DELIMITERS)):
            _, headings = next(self._rows(text, dialect, delimiter, strict=False), (0, list[str]()))
            headings = [heading.strip() for heading in headings]
            found = [names.get(heading) or names.get(heading.casefold()) for heading in headings]
            if any(found):
                rows = list(self._rows(text, dialect, delimiter))[dialect.header_row_count :]
                # A heading that the metadata does not know belongs to the column in its place, if that has no other.
                for place, column in enumerate(stored if len(stored) == len(found) else ()):
                    if not found[place] and column.name not in found:
                        found[place] = column.name
                return [name or heading for name, heading in zip(found, headings, strict=True)], rows
        raise FormatError(f"{self.url} does not begin with the headings that the metadata describes.", _GET_IT_AGAIN)

    def _text(self, dialect: _Dialect) -> str:
        path = self.path
        if not path.is_file():
            raise FormatError(f"its table {self.url} is missing.", _GET_IT_AGAIN)
        is_unicode = dialect.encoding.lower().startswith("utf")
        encoding = dialect.encoding if dialect.encoding and not is_unicode else self.dataset.encoding
        try:
            data = _unzipped(path) if path.suffix == ".zip" else file_bytes(path)
            return decode(data, encoding)[0].lstrip("\ufeff")
        except FormatError as error:
            raise FormatError(error.message.detail, error.message.remedy, path.name) from error
        except (LookupError, ValueError) as error:
            raise FormatError(f"its metadata names an unknown encoding, {encoding!r}.", _GET_IT_AGAIN) from error

    def _rows(
        self, text: str, dialect: _Dialect, delimiter: str, *, strict: bool = True
    ) -> Iterator[tuple[int, list[str]]]:
        """The rows that hold something, from the headings on. With `strict`, no open quotation swallows the rest."""
        number = 0
        try:
            reader = csv.reader(
                io.StringIO(text, newline=""),
                delimiter="\t" if delimiter == "\\t" else delimiter,
                quotechar=dialect.quote_char or '"',
                quoting=csv.QUOTE_MINIMAL if dialect.quote_char else csv.QUOTE_NONE,
                escapechar=None if dialect.double_quote else "\\",
                skipinitialspace=dialect.skip_initial_space,
                strict=strict,
            )
            for number, cells in enumerate(reader, 1):
                if number > dialect.skip_rows and any(map(str.strip, cells)) and not self._is_comment(cells, dialect):
                    yield number, cells[max(dialect.skip_columns, 0) :]
        except csv.Error as error:
            detail = f"row {number + 1} of {self.url} cannot be read as CSV ({error})."
            raise FormatError(detail, "Check its quotation marks.") from error
        except (TypeError, ValueError) as error:
            detail = f"its metadata gives {self.url} a delimiter or a quotation mark that cannot be used."
            raise FormatError(detail, _GET_IT_AGAIN) from error

    def _is_comment(self, cells: list[str], dialect: _Dialect) -> bool:
        if dialect.comment_prefix is msgspec.UNSET:
            # `#` is the standard's default, but linguists also put it before an odd sentence.
            return cells[0].startswith("#") and len(cells) < sum(not column.virtual for column in self._described)
        return bool(dialect.comment_prefix) and cells[0].startswith(dialect.comment_prefix or "")


class Dataset:
    """The tables that a metadata file describes. Whatever is wrong with them raises a `FormatError`."""

    def __init__(self, path: Path, encoding: str = "") -> None:
        """`encoding` is for tables that are not Unicode, if the metadata names none."""
        self.path = path
        self.encoding = encoding
        self._group = _parsed(path, _Description)
        descriptions = self._group.tables or [self._group]
        self.tables = [CldfTable(self, description, self._group) for description in descriptions if description.url]

    def table(self, component: str) -> CldfTable | None:
        return next((table for table in self.tables if table.component == component), None)

    def file(self, url: str) -> Path:
        """Where a file that the metadata names is, or should be. It is never outside the dataset's folder."""
        folder = self.path.parent
        spellings = (url, unquote(url))
        candidates = [folder / (spelling + suffix) for spelling in spellings for suffix in ("", ".zip")]
        try:
            path = next((candidate for candidate in candidates if candidate.is_file()), candidates[0])
            is_inside = "://" not in url and path.resolve().is_relative_to(folder.resolve())
        except (OSError, ValueError, RuntimeError):  # no file can have such a name, or links go round in a circle
            is_inside = False
        if not is_inside:
            detail = f"its metadata names {url!r}, which is not in the dataset's folder."
            raise FormatError(detail, "Put the file there, and correct its address in the metadata.")
        return path

    def part(self, given: _Part | str | None, kind: type[_Part]) -> _Part:
        """A schema or a dialect, which the metadata may hold, leave out, or keep in a file of its own."""
        if not isinstance(given, str):
            return given or kind()
        path = self.file(given)
        if not path.is_file():
            raise FormatError(f"{given}, which its metadata names, is missing.", _GET_IT_AGAIN)
        return _parsed(path, kind)

    def files(self) -> list[Path]:
        """The metadata, and those of the files that it names which are there."""
        found = [self.path]
        for description in (self._group, *self._group.tables):
            for url in (description.url, description.table_schema, description.dialect):
                if url and isinstance(url, str):
                    try:
                        found.append(self.file(url))
                    except FormatError:
                        continue
        return [path for path in dict.fromkeys(found) if path.is_file()]


def dataset_files(path: Path) -> list[Path]:
    """The files of the dataset that this is the metadata or a table of. Any other file stands alone."""
    if table := described_table(path):
        return table.dataset.files()
    if path.suffix.lower() != ".json":
        return [path]
    try:
        return Dataset(path).files()
    except FormatError:
        return [path]


def described_table(path: Path, encoding: str = "") -> CldfTable | None:
    """The table that a file is, if CLDF metadata beside it describes it."""
    if path.suffix.lower() not in _TABLE_SUFFIXES:
        return None
    for metadata in sorted(path.parent.glob("*[Mm]etadata*.json")):
        with suppress(FormatError, OSError):
            for table in Dataset(metadata, encoding).tables:
                is_cldf = table.component or table.declares("id")
                if is_cldf and path.name.removesuffix(".zip") in unquote(table.url) and table.path == path:
                    return table
    return None


def _parsed(path: Path, kind: type[_Part]) -> _Part:
    try:
        return msgspec.json.decode(decode(file_bytes(path))[0].lstrip("\ufeff"), type=kind)
    except (ValueError, RecursionError) as error:
        raise FormatError(f"its CLDF metadata is damaged ({error}).", _GET_IT_AGAIN) from error


def _term(url: object) -> str:
    """`gloss` for `http://cldf.clld.org/v1.0/terms.rdf#gloss`. The terms of other vocabularies mean nothing here."""
    match = re.search(r"cldf\.clld\.org/[^#]*#(\w+)", str(url))
    return match[1] if match else ""


def _column(column: _Column, *parents: _Inherited) -> CldfColumn:
    def inherited(name: str) -> Any:
        values = (getattr(level, name) for level in (column, *parents))
        return next((value for value in values if value is not msgspec.UNSET), None)

    by_language = column.titles.values() if isinstance(column.titles, dict) else [column.titles]
    titles = tuple(title for given in by_language for title in _listed(given))
    default = inherited("default") or ""
    if column.virtual and column.value_url and "{" not in column.value_url:
        default = column.value_url
    return CldfColumn(
        name=column.name or next(iter(titles), ""),
        term=_term(column.property_url),
        titles=titles,
        separator=inherited("separator") or "",
        nulls=_listed(inherited("null")),
        default=default,
        language=inherited("lang") or "",
        virtual=column.virtual,
    )


def _listed(value: str | list[str] | None) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else tuple(value or ())


def _unzipped(path: Path) -> bytes:
    """The table in `examples.csv.zip`."""
    try:
        with zipfile.ZipFile(path) as archive:
            names = archive.namelist()
            name = next((name for name in names if name.rpartition("/")[2] == path.stem), names[0])
            with archive.open(name) as member:
                data = member.read(limits.FILE_BYTES + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, IndexError, OSError, RuntimeError, ValueError) as error:
        raise FormatError("it is not a zipped table, or it is damaged.", _GET_IT_AGAIN) from error
    if len(data) > limits.FILE_BYTES:
        raise FormatError(f"it unpacks to more than the limit of {limits.FILE_BYTES // 2**20} MB.", "Split the table.")
    return data
