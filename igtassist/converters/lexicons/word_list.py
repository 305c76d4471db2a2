"""A dictionary in a spreadsheet, with a row for each sense, and telling one from a text."""

import re
from itertools import groupby, pairwise

from igtassist.converters.document import ReadOptions
from igtassist.converters.lexicons.entries import Headword, ReadLexicon, Sense, lexicon_of
from igtassist.converters.lexicons.headings import FORMS, ColumnKind
from igtassist.converters.lexicons.sheet import Column, Sheet
from igtassist.converters.lexicons.wording import is_filled_in, listed_glosses
from igtassist.converters.tables.cells import Rows, sheets
from igtassist.errors import FormatError, TextAsDictionaryError
from igtassist.igt import leipzig
from igtassist.igt.spelling import fold, plain

_MOST_UNHEADED_COLUMNS = 4
_REPEATED = 0.2  # the share of rows that repeat another, past which they are the words of a text
_GROUPED = 0.3  # the share of rows that go on with the sentence of the row above, likewise
_FEWEST_SENTENCES = 3  # that empty rows must part, since a word list may have a gap or two
_LONGEST_SENTENCE = 15  # words, on average
_CLEARLY_SEGMENTED = 0.5  # the share of forms that are cut into morphemes, past which they are analysed words
_NEARLY_ALL = 0.9
_NUMBER = re.compile(r"\S*\d[a-z]?")  # of a sentence: `12`, `story.12` or `12a`
_SHOWN_ROLES = {ColumnKind.GLOSS: "gloss", ColumnKind.DEFINITION: "definition"}


def is_word_list(rows: Rows) -> bool:
    """Whether a sheet is a dictionary rather than a text, which may have a row for each sentence, word or morpheme."""
    return _is_word_list(Sheet(rows))


def _is_word_list(sheet: Sheet) -> bool:
    if not sheet.rows or sheet.of_kind(ColumnKind.POSITION):
        return False
    if sheet.of_kind(ColumnKind.WORD) and sheet.of_kind(ColumnKind.MORPH):
        return False
    forms = next(iter(sheet.form_candidates if sheet.has_headings else sheet.worded), None)
    if forms is None:
        return False
    if forms.kind is ColumnKind.HEADWORD and not sheet.of_kind(ColumnKind.WORD, ColumnKind.MORPH):
        return forms.is_short or not sheet.of_kind(ColumnKind.SENTENCE)
    if not forms.is_short or not (forms.kind in FORMS or _has_the_shape_of_a_list(sheet, forms)):
        return False
    if len(sheet.worded) < 2 and not sheet.meanings:
        return False
    return not (_has_sentences(sheet, forms) or _is_running_text(sheet, forms) or _is_analysed(sheet, forms))


def _has_the_shape_of_a_list(sheet: Sheet, forms: Column) -> bool:
    """For a sheet with no heading for its forms. Their column could be one of speakers, tiers or codes."""
    if not forms.is_varied:
        return False
    if not sheet.has_headings:
        # A further column of longer values could hold the translations of sentences.
        return len(sheet.worded) <= _MOST_UNHEADED_COLUMNS and all(column.is_short for column in sheet.worded[2:])
    if not sheet.meanings:
        return bool(sheet.pair)
    may_have_sentences = any(column.kind is ColumnKind.UNKNOWN and not column.is_short for column in sheet.worded)
    return not may_have_sentences or any(column.values and column.is_short for column in sheet.meanings)


def _has_sentences(sheet: Sheet, forms: Column) -> bool:
    """A dictionary's `Transcription` is a pronunciation, and its `Example` is not what the row is about."""
    # With an example before the forms, the row is about the example.
    examples = [column for column in sheet.of_kind(ColumnKind.EXAMPLE) if column.has_words]
    if any(sheet.columns.index(column) < sheet.columns.index(forms) for column in examples):
        return True
    for column in sheet.of_kind(ColumnKind.SENTENCE):
        if column.has_words and not column.derives_from(forms):
            continue  # it names the texts that the entries are from
        is_one_for_each_row = column.has_words and column.is_varied
        is_headed_as_entries = forms.kind is ColumnKind.FORM or (forms.kind is ColumnKind.WORD and column.is_short)
        if not is_one_for_each_row or not is_headed_as_entries:
            return True
    return False


def _is_running_text(sheet: Sheet, forms: Column) -> bool:
    """Whether the rows are the words of sentences: they repeat, share a number or a translation, or come in blocks."""
    rows = list(zip(*(column.cells for column in sheet.worded), strict=True))
    if len(rows) - len(set(rows)) > _REPEATED * len(rows):
        return True
    for column in sheet.columns:
        if _may_name_sentences(sheet, column) and _share_grouped(column, forms) > _GROUPED:
            return True
    blocks = [len(list(block)) for is_filled, block in groupby(sheet.body, any) if is_filled]
    has_blocks = len(blocks) >= _FEWEST_SENTENCES and 2 <= len(rows) / len(blocks) <= _LONGEST_SENTENCE
    initials = [plain(form)[:1] for form in forms.values]
    return has_blocks and initials != sorted(initials) and forms.kind is not ColumnKind.FORM


def _may_name_sentences(sheet: Sheet, column: Column) -> bool:
    if not column.values:
        return False
    may_be_numbers = column.kind in (ColumnKind.ID, ColumnKind.EXAMPLE) or not sheet.has_headings
    if may_be_numbers and all(_NUMBER.fullmatch(value) for value in column.values):
        return True
    is_translation = column.kind is ColumnKind.TRANSLATION or bool(
        column.kind is ColumnKind.MEANING and column.heading.language
    )
    return is_translation and column in sheet.meanings and len(sheet.meanings) > 1 and not column.is_short


def _share_grouped(column: Column, forms: Column) -> float:
    """The share of rows that have another form than the row above, and no new value in this column."""
    pairs = pairwise(zip(column.cells, forms.cells, strict=True))
    grouped = sum(cell in ("", above) and form != form_above for (above, form_above), (cell, form) in pairs)
    return grouped / len(column.cells)


def _is_analysed(sheet: Sheet, forms: Column) -> bool:
    """Whether most rows are a word that is cut into morphemes, with a gloss for each: a sentence of one word."""
    glosses = sheet.of_kind(ColumnKind.GLOSS) or [column for column in sheet.worded if column is not forms]
    analysed = 0
    for number in range(len(sheet.rows)):
        cells = (column.cells[number] for column in glosses)
        parts = [part for cell in cells for _, part, _ in leipzig.cut(cell) if part != cell.strip("-=")]
        analysed += any(map(leipzig.is_label, parts))
    return analysed > _CLEARLY_SEGMENTED * len(sheet.rows)


def read_word_list(data: bytes, options: ReadOptions) -> list[ReadLexicon]:
    filled = [sheet for sheet in map(Sheet, sheets(data, options.encoding)) if sheet.rows]
    if not filled:
        raise FormatError("it has no rows.")
    # A workbook's other sheets may hold anything.
    headed = [sheet for sheet in filled if sheet.meanings]
    chosen = list(filter(_is_word_list, headed)) or headed[:1] or filled[:1]
    by_language: dict[str, list[Headword]] = {}
    roles: dict[str, list[str]] = {}
    is_declared = True
    for sheet in chosen:
        forms, meanings = _columns(sheet)
        is_declared &= bool(sheet.meanings) and any(column.is_varied for column in meanings)
        for language, entry in zip(_languages(sheet), _entries(sheet, forms, meanings), strict=True):
            if not _is_section_title(entry):
                by_language.setdefault(language, []).append(entry)
        _add_roles(roles, forms, meanings)
    lexicons = []
    for language, entries in by_language.items():
        lexicon = lexicon_of(entries, "", options.gloss_language)
        lexicon.language_name = language
        lexicon.roles = roles
        lexicon.is_declared = is_declared
        lexicons.append(lexicon)
    return lexicons


def _columns(sheet: Sheet) -> tuple[Column, list[Column]]:
    """The forms and the meanings. Even a text with a row for each word can serve, but not one of sentences."""
    has_forms = sheet.of_kind(ColumnKind.HEADWORD) or any(column.is_short for column in sheet.form_candidates)
    if sheet.of_kind(ColumnKind.SENTENCE) and not has_forms:
        raise TextAsDictionaryError
    return sheet.forms_and_meanings()


def _languages(sheet: Sheet) -> list[str]:
    """The language of each row. A column that is only filled for some, such as loanwords, does not say that."""
    for column in sheet.of_kind(ColumnKind.LANGUAGE):
        if len(column.values) > _NEARLY_ALL * len(column.cells):
            return column.cells
    return [""] * len(sheet.rows)


def _is_section_title(entry: Headword) -> bool:
    """Such as the letter that the following entries begin with."""
    return not entry.has_meaning and (not is_filled_in(entry.form) or (len(entry.form) == 1 and entry.form.isupper()))


def _add_roles(roles: dict[str, list[str]], forms: Column, meanings: list[Column]) -> None:
    named = [("headword", forms), *((_SHOWN_ROLES.get(column.kind, "meaning"), column) for column in meanings)]
    for role, column in named:
        if column.heading.name and column.heading.name not in roles.setdefault(role, []):
            roles[role].append(column.heading.name)


def _entries(sheet: Sheet, forms: Column, meanings: list[Column]) -> list[Headword]:
    has_glosses = any(column.kind is ColumnKind.GLOSS for column in meanings)
    is_cited = bool(sheet.of_kind(ColumnKind.VARIANTS, ColumnKind.HOMOGRAPH))
    details = sheet.of_kind(ColumnKind.VARIANTS, ColumnKind.CATEGORY, ColumnKind.TYPE, ColumnKind.HOMOGRAPH)
    entries = []
    for number, cell in enumerate(forms.cells):
        sense = Sense()
        entry = Headword("", senses=[sense], is_cited=is_cited)
        entry.add_forms(cell)
        for column in meanings:
            _add_meaning(sense, column, column.cells[number], has_glosses=has_glosses)
        for column in details:
            _add_detail(entry, column.kind, column.cells[number])
        entries.append(entry)
    return entries


def _add_meaning(sense: Sense, column: Column, cell: str, *, has_glosses: bool) -> None:
    language = column.heading.language
    if column.kind is ColumnKind.GLOSS:
        for gloss in listed_glosses(cell):
            sense.add_gloss(language, gloss)
    elif has_glosses and (column.kind is ColumnKind.DEFINITION or not language):
        sense.add_definition(language, cell)
    else:
        sense.add_meaning(language, cell)


def _add_detail(entry: Headword, kind: ColumnKind, cell: str) -> None:
    if kind is ColumnKind.VARIANTS:
        entry.add_forms(cell)
    elif kind is ColumnKind.CATEGORY:
        entry.senses[0].category = cell
    elif kind is ColumnKind.TYPE:
        entry.type = fold(cell)
    else:
        entry.homograph = cell
