"""The texts in a table whose columns are understood, with all that its rows say about each sentence."""

import re
from collections import Counter
from collections.abc import Sequence

from igtassist.converters import times
from igtassist.converters.tables import morpheme_rows, sentence_rows
from igtassist.converters.tables.headings import NUMBER, Heading
from igtassist.converters.tables.row_languages import sentence_languages
from igtassist.converters.tables.rows import Row, Table
from igtassist.converters.tables.sentence_rows import MAIN_ID, TRANSLATION_LANGUAGE
from igtassist.igt import language_tags, leipzig
from igtassist.igt.model import Extra, Line, Sentence, Text, Word, words_of
from igtassist.igt.orthography import Orthography
from igtassist.igt.spelling import peel

# The kinds of column that are read in any table.
_READ = {"text", "translation", "note", "id", "speaker", "start", "end", "title", NUMBER}
_READ |= {TRANSLATION_LANGUAGE, "status", "slot status", "confidence", "written tokens"}
_OF_OUR_EXPORT = {"status", "confidence", "speaker", "start", "end"}  # which counts in milliseconds
_QUOTES = re.compile(r"""(?s)[‘`](.*)[’”»“'"](\W?)""")
_SAMPLE_ROWS = 300  # by which a column's language is recognised


def texts_of(table: Table, orthography: Orthography, wanted_gloss_language: str = "") -> list[Text]:
    gloss_language = _gloss_language(table.columns, wanted_gloss_language)
    rows = _rows(table)
    if table.by_sentence:
        groups = sentence_rows.sentence_groups(rows)
        sentences = [sentence_rows.sentence_of(group[0], gloss_language, orthography) for group in groups]
        read = _READ | set(Line)
    else:
        groups = list(morpheme_rows.sentence_groups(rows))
        has_words = "word" in table.kinds
        sentences = [morpheme_rows.sentence_of(group, gloss_language, has_words=has_words) for group in groups]
        read = _READ | set(morpheme_rows.KINDS)
    units = _time_units(table, groups)
    has_numbered_words = "word number" in table.kinds
    texts: list[Text] = []
    for sentence, group, tag in zip(sentences, groups, sentence_languages(groups, table.languages), strict=True):
        _describe(sentence, group, units, by_sentence=table.by_sentence)
        sentence.extras += _extras(group, read, tag)
        if not (table.keeps_wordless or sentence.translations or any(word.is_word for word in sentence.words)):
            continue  # a row of units, or a rule under the table
        if not sentence.id and not has_numbered_words:
            sentence.id = group[0][NUMBER]
        title = group[0]["title"] or (texts[-1].title if texts else table.title)
        if not texts or title != texts[-1].title:
            texts.append(Text(title, [], tag, gloss_language))
        if tag != texts[-1].language:
            sentence.language = tag or "und"
        texts[-1].sentences.append(sentence)
    if not any(column.kind == Line.WORD_GLOSS for column in table.columns):
        _segment_simple_words(list(words_of(texts)))
    return texts


def _gloss_language(columns: Sequence[Heading], wanted: str) -> str:
    """The one that is wanted if a column has it, else that of a column which names none, else the first."""
    tags = [column.language for column in columns if column.kind == Line.GLOSS]
    if found := next((tag for tag in tags if language_tags.same(tag, wanted)), ""):
        return found
    return tags[0] if tags and all(tags) else ""


def _rows(table: Table) -> list[Row]:
    """Without headings that are repeated further down."""
    columns = _with_translation_languages(table)
    headings = [column.name for column in columns if column.name]
    rows = (Row(columns, cells, number) for number, cells in enumerate(table.body))
    return [row for row in rows if not row.cells or [cell for _, cell in row.cells] != headings]


def _with_translation_languages(table: Table) -> list[Heading]:
    """Of two translations whose headings name no language, the second gets the one that its words show."""
    columns = list(table.columns)
    unnamed = [n for n, column in enumerate(columns) if column.kind == "translation" and not column.language]
    if len(unnamed) < 2:
        return columns
    first, *others = (language_tags.recognise(row[n] for row in table.body[:_SAMPLE_ROWS]) for n in unnamed)
    for index, tag in zip(unnamed[1:], others, strict=True):
        if tag != first:
            columns[index] = columns[index]._replace(language=tag)
    return columns


def _time_units(table: Table, groups: Sequence[Sequence[Row]]) -> dict[str, int]:
    """The unit of each column of times, by its name. One heading may name it for both."""
    named = {column.name: times.unit_named(column.name) for column in table.columns if column.kind in ("start", "end")}
    usual = next(filter(None, named.values()), None)
    if named and not usual:
        spans = [(group[0]["start"], group[-1]["end"] or group[0]["end"]) for group in groups]
        is_ours = table.kinds >= _OF_OUR_EXPORT and all(cell.isdecimal() for span in spans for cell in span if cell)
        usual = times.MILLISECOND if is_ours else times.likely_unit(spans)
    return {name: unit or usual or times.SECOND for name, unit in named.items()}


def _describe(sentence: Sentence, rows: Sequence[Row], units: dict[str, int], *, by_sentence: bool) -> None:
    """Give a sentence what its rows say of it as a whole."""
    with_languages = ((row, row[TRANSLATION_LANGUAGE]) for row in rows)
    cells = dict.fromkeys((column, cell, its) for row, its in with_languages for column, cell in row.cells)
    for column, cell, row_language in cells:
        if column.kind == "translation":
            language = column.language or row_language
            if language not in sentence.translations:
                sentence.translations[language] = _unquoted(cell)
            elif by_sentence:
                sentence.extras += (Extra(column.name, cell, language),)
            else:  # it goes on from row to row
                sentence.translations[language] += " " + cell
        elif column.kind == "note" and cell not in sentence.notes:
            sentence.notes.append(cell)
        elif column.kind == "id":
            sentence.id = sentence.id or cell
        elif column.kind == "speaker":
            sentence.speaker = sentence.speaker or cell
        elif column.kind in ("start", "end"):
            time = times.milliseconds(cell, units[column.name])
            if time is None:
                sentence.extras += (Extra(column.name, cell),)
            elif column.kind == "end":
                sentence.end = time
            elif sentence.start is None:
                sentence.start = time


def _unquoted(translation: str) -> str:
    match = _QUOTES.fullmatch(translation)
    return match[1] + match[2] if match else translation


def _extras(rows: Sequence[Row], read: set[str], tag: str) -> tuple[Extra, ...]:
    """A value that is repeated in each row of a sentence is there once."""
    # A language's name or ID stays beside the tag that was made for it.
    if all(cell == (tag or "und") for row in rows for cell in row.all("language")):
        read = read | {"language"}
    if len(rows) > 1:
        read = read | {MAIN_ID}
    found = [extra for row in rows for extra in row.extras(read)]
    counts = Counter(found)
    repeated = [extra for extra, count in counts.items() if count == len(rows)]
    return (*repeated, *(extra for extra in found if counts[extra] != len(rows)))


def _segment_simple_words(words: Sequence[Word]) -> None:
    """Where a table cuts its words, one that it glosses and leaves whole is a single morpheme."""
    whole = [word for word in words if word.glossed and not word.morphemes]
    left_uncut = sum(len(leipzig.cut(word.gloss)) > 1 for word in whole)
    if sum(len(word.morphemes) > 1 for word in words) <= left_uncut:
        return
    for word in whole:
        form = peel(word.form)[1]
        if len(leipzig.cut(word.gloss)) == len(leipzig.cut(form)) == 1:
            morpheme = leipzig.morpheme(form, word.gloss)
            morpheme.category, morpheme.other_glosses = word.category, word.other_glosses
            word.morphemes = [morpheme]
            word.gloss, word.category, word.other_glosses = "", "", {}
