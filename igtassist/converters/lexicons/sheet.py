"""A sheet that may be a dictionary: its headings, and which of its columns hold the forms and the glosses."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from igtassist.converters.lexicons.headings import FORMS, MEANINGS, ColumnKind, SheetHeading, heading
from igtassist.converters.lexicons.wording import listed_forms
from igtassist.converters.tables.cells import Rows
from igtassist.errors import FormatError
from igtassist.igt.spelling import plain

_TITLE_ROWS = 10  # that may stand above the headings
_SHORT_HEADING = 3  # letters; `no`, `ge` and `mot` are also words
_SAMPLE = 2000  # rows that show what a column is like
_SHARED_START = 2  # letters by which an inflected form shows its headword
_DIGITS = re.compile(r"\d+")
_HEAD_THEM = "Head the column of forms “form”, and that of glosses “gloss”."


@dataclass(eq=False)
class Column:
    heading: SheetHeading
    cells: list[str]  # one for each row that holds something

    @property
    def kind(self) -> ColumnKind:
        return self.heading.kind

    @cached_property
    def values(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @cached_property
    def has_words(self) -> bool:
        """Most of its cells are filled, and not with numbers or codes such as `story.12`."""
        is_numbered = all(_DIGITS.search(value) for value in self.values)
        if is_numbered and not self.is_varied:
            return False
        return 2 * sum(any(map(str.isalpha, value)) for value in self.values) > len(self.cells)

    @cached_property
    def is_varied(self) -> bool:
        """It does not just repeat a few values, such as `yes` and `no`."""
        sample = [_DIGITS.sub("", value) for value in self.values[:_SAMPLE]]
        return 2 * len(set(sample)) > len(sample)

    @cached_property
    def is_short(self) -> bool:
        """At least half of its values are one word, or list such words."""
        sample = self.values[:_SAMPLE]
        single = sum(" " not in "".join(listed_forms(value)[:1]) for value in sample)
        return 2 * single >= len(sample)

    @cached_property
    def is_in_sounds(self) -> bool:
        """Its forms are spaced out for comparing languages, as `b a n g a` is."""
        tokens = [token for value in self.values[:_SAMPLE] for token in value.split()]
        return len(tokens) > 2 * len(self.values[:_SAMPLE]) and 2 * sum(len(t) == 1 for t in tokens) > len(tokens)

    @cached_property
    def is_reconstructed(self) -> bool:
        return 2 * sum(value.startswith("*") for value in self.values) > len(self.values)

    def derives_from(self, other: "Column") -> bool:
        """Whether most of its values hold the beginning of the other's, as a plural or a pronunciation does."""
        pairs = [(own, its) for own, its in zip(self.cells[:_SAMPLE], other.cells, strict=False) if own and its]
        return 2 * sum(plain(its)[:_SHARED_START] in plain(own) for own, its in pairs) > len(pairs)


class Sheet:
    """The rows under a sheet's headings, by column."""

    def __init__(self, rows: Rows) -> None:
        number = _heading_row(rows)
        self.has_headings = number is not None
        names = [] if number is None else rows[number]
        self.body = rows[_first_row_of_cells(rows) if number is None else number + 1 :]  # with its empty rows
        self.rows = [row for row in self.body if any(row) and row != names]
        width = max(map(len, rows), default=0)
        self.columns = [
            Column(heading(_cell(names, index)), [_cell(row, index) for row in self.rows]) for index in range(width)
        ]

    def of_kind(self, *kinds: ColumnKind) -> list[Column]:
        """In the order of the kinds."""
        return [column for kind in kinds for column in self.columns if column.kind is kind]

    @cached_property
    def worded(self) -> list[Column]:
        return [column for column in self.columns if column.has_words and column.kind is not ColumnKind.ID]

    @cached_property
    def meanings(self) -> list[Column]:
        """The columns that are headed as glosses or definitions. A translation after an example is the example's."""
        found: list[Column] = []
        after_example = False
        for column in self.columns:
            if column.kind in MEANINGS and not (after_example and found and column.kind is not ColumnKind.GLOSS):
                found.append(column)
            after_example = column.kind in (ColumnKind.EXAMPLE, ColumnKind.SENTENCE)
        return found

    @cached_property
    def form_candidates(self) -> list[Column]:
        """The column of forms, or all those between which nothing decides."""
        headed = [column for column in self.of_kind(*FORMS) if column.has_words and not column.is_in_sounds]
        if headed:
            return headed[:1]
        # The forms may be headed by the language's name.
        others = [column for column in self.worded if column.kind in (ColumnKind.LEMMA, ColumnKind.UNKNOWN)]
        others = [column for column in others if not column.is_reconstructed] or others
        others = [column for column in others if column.is_varied and column.is_short] or others
        if others:
            first, *rest = others
            if first.kind is ColumnKind.LEMMA:
                return [first]
            return [first, *(column for column in rest if not column.derives_from(first))]
        if pronounced := [column for column in self.of_kind(ColumnKind.PRONUNCIATION) if column.has_words]:
            return pronounced[:1]
        languages = [
            column for column in self.meanings if column.kind is ColumnKind.MEANING and column.heading.language
        ]
        if len(self.meanings) > 1:
            return [column for column in languages if column.heading.language != "en"]
        return []

    def forms_and_meanings(self) -> tuple[Column, list[Column]]:
        """Raises an error if nothing shows which columns they are."""
        if not self.meanings:
            return self._by_position()
        if not self.form_candidates:
            raise FormatError("none of its columns is headed as the forms.", "Head that column “form”.")
        if len(self.form_candidates) > 1:
            detail = f"any of its columns {_listed(self.form_candidates)} could hold the forms."
            raise FormatError(detail, "Head the right one “form”.")
        forms = self.form_candidates[0]
        return forms, [column for column in self.meanings if column is not forms]

    @cached_property
    def pair(self) -> list[Column]:
        """With no heading for the glosses: the two columns that could be forms and glosses, if there are just two."""
        columns = self.worded
        if len(columns) > 2 and not self.has_headings:
            columns = [column for column in columns if column.is_varied]  # unlike categories or sources
        columns = sorted(columns, key=lambda column: column.kind is ColumnKind.UNKNOWN)
        if len(columns) != 2 or columns[1].kind is not ColumnKind.UNKNOWN:
            return []
        return columns if columns[0].kind in (*FORMS, ColumnKind.LEMMA, ColumnKind.UNKNOWN) else []

    def _by_position(self) -> tuple[Column, list[Column]]:
        if self.pair:
            forms, glosses = self.pair
            return forms, [Column(SheetHeading(glosses.heading.name, ColumnKind.GLOSS), glosses.cells)]
        if self.has_headings:
            detail = f"none of its columns ({_listed(self.columns)}) is headed as the glosses."
            raise FormatError(detail, "If one holds glosses, head it “gloss”.")
        raise FormatError(f"it has no headings, and {len(self.worded)} column(s) of words, not two.", _HEAD_THEM)


def _cell(row: list[str], index: int) -> str:
    return row[index] if index < len(row) else ""


def _listed(columns: Sequence[Column]) -> str:
    return ", ".join(f"“{column.heading.name}”" for column in columns[:12] if column.heading.name)


def _first_row_of_cells(rows: Rows) -> int:
    """A title has only one cell."""
    return next((number for number, row in enumerate(rows) if sum(map(bool, row)) > 1), 0)


def _heading_row(rows: Rows) -> int | None:
    """One known heading marks the first row. A later row needs more, since an entry may be glossed `word`."""
    first = _first_row_of_cells(rows)
    filled = [number for number in range(first, len(rows)) if any(rows[number])]
    weak = None
    for number in filled[:_TITLE_ROWS]:
        known = [each for each in map(heading, filter(None, rows[number])) if each.kind is not ColumnKind.UNKNOWN]
        kinds = {each.kind for each in known if number == first or len(each.name) > _SHORT_HEADING}
        if len(kinds) > 1 and (number == first or 2 * len(known) > sum(map(bool, rows[number]))):
            return number
        if number == first and any(len(each.name) > _SHORT_HEADING for each in known):
            weak = number
    return weak
