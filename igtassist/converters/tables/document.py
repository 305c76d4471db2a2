"""A spreadsheet of texts."""

from collections.abc import Iterable
from string import ascii_uppercase

from igtassist.converters.document import Document, ReadOptions
from igtassist.converters.lexicons.word_list import is_word_list
from igtassist.converters.roles import names, reporting
from igtassist.converters.roles.names import Role
from igtassist.converters.tables import elan_export
from igtassist.converters.tables.cells import Rows, read_spreadsheet
from igtassist.converters.tables.columns import Surveyed, survey_sheet
from igtassist.converters.tables.headings import Heading
from igtassist.converters.tables.rows import Table
from igtassist.converters.tables.texts import texts_of
from igtassist.errors import DictionaryError, NotATextError
from igtassist.igt.model import Line, sentences_of

_ROLES = {"text", "spelling", "word", "translation", "note", "id", *Line}  # the kinds of column that `check` lists
_TOP_ROWS = 10  # among which its headings are
_TELLING_ROWS = 5000  # by which a dictionary is told from a text


class TabularDocument(Document):
    """What spreadsheets and CLDF share: texts from tables whose columns are understood."""

    format = "spreadsheet"
    track_noun = "column"

    def _add(self, table: Table) -> None:
        texts = texts_of(table, self.orthography, self.options.gloss_language)
        self.texts += texts
        first_names = {column.kind: column.name for column in reversed(table.columns)}
        timed = (first_names.get("start"), first_names.get("end"))
        if odd := [extra for sentence in sentences_of(texts) for extra in sentence.extras if extra.name in timed]:
            self.problems.append(f"{len(odd)} cell(s) hold no time that can be read, such as “{odd[0].value[:30]}”")
        self._list_columns(table.columns)

    def _list_columns(self, columns: Iterable[Heading]) -> None:
        """Note which have a role, and which are only carried along."""
        for column in columns:
            if column.kind and column.kind not in _ROLES:
                continue
            listed = self.roles.setdefault(column.kind, []) if column.kind else self.unread
            if column.name and column.name not in listed:
                listed.append(column.name)


class TableDocument(TabularDocument):
    """A CSV or TSV file, or a workbook."""

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        super().__init__(data, options)
        sheets, self.problems = read_spreadsheet(data, options.encoding)
        found, refusals = [], []
        for number, sheet in enumerate(sheets, 1):
            if not sheet:
                continue
            try:
                found.append(self._surveyed(sheet))
            except NotATextError as error:  # a workbook's other sheets may hold anything
                refusals.append(error)
                self.unread.append(f"sheet {number}")
        for table, survey, _ in found:
            self._add(table)
            self.survey = self.survey or survey
            self.doubt = self.doubt or (reporting.doubt(survey, "columns") if survey else None)
        if not self.texts:
            raise next(iter(refusals), NotATextError("it has no rows."))
        self.is_proven = any(own.is_proven for own in found)
        self._finish_reading()

    def _surveyed(self, sheet: Rows) -> Surveyed:
        """Raises `NotATextError` if a sheet holds no text."""
        export = elan_export.as_table(sheet)
        # A table with no headings is told by its columns' letters.
        headings = {cell for row in sheet[:_TOP_ROWS] for cell in row if cell} | set(ascii_uppercase)
        is_called_a_text = any(names.told_role(name, self.options.tiers) is Role.TEXT for name in headings)
        if not export and not is_called_a_text and is_word_list(sheet[:_TELLING_ROWS]):
            raise DictionaryError
        return survey_sheet(export or sheet, self.options.guidance({}))
