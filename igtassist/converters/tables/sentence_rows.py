"""Sentences from a table with a row for each sentence."""

import re
from collections.abc import Sequence

from igtassist.converters.lines.bundle import GLOSS, MORPH
from igtassist.converters.tables import examples
from igtassist.converters.tables.cells import with_tabs
from igtassist.converters.tables.rows import Row
from igtassist.converters.tables.statuses import set_statuses
from igtassist.igt import leipzig
from igtassist.igt.model import MARKS, Line, Sentence
from igtassist.igt.orthography import Orthography

# Two kinds of column that only CLDF's metadata can declare.
MAIN_ID = "main id"  # of the row that this one adds a translation to
TRANSLATION_LANGUAGE = "translation language"  # a tag
_LINES = frozenset(Line)
_ELLIPSES = ("…", "...")
_ELLIPSIS_AS_PART = re.compile(rf"(?<![^{MARKS}])(…|\.\.\.)(?![^{MARKS}])")


def sentence_groups(rows: Sequence[Row]) -> list[list[Row]]:
    """Each sentence's row, and then those that only add a translation to it."""
    groups = [[row] for row in rows if row.cells]
    main_groups = {group[0]["id"]: group for group in groups if group[0]["id"] and not group[0][MAIN_ID]}
    found = []
    for group in groups:
        main = main_groups.get(group[0][MAIN_ID])
        if main and _only_translates(group[0], main[0]):
            main.append(group[0])
        else:
            found.append(group)
    return found


def _only_translates(row: Row, main: Row) -> bool:
    """An example may also point to another that it is merely related to."""
    return all(row[kind] in ("", main[kind]) for kind in ("text", "language", MORPH, GLOSS))


def sentence_of(row: Row, gloss_language: str, orthography: Orthography) -> Sentence:
    text = " ".join((row["text"] or row["word"]).split())
    lines = _lines(row, gloss_language, len((row["written tokens"] or text).split()))
    is_cut = MORPH not in lines and _has_marks(lines.get(GLOSS, "")) and examples.is_cut(text, lines[GLOSS])
    if is_cut or (not text and lines.keys() == {MORPH, GLOSS} and "\t" not in lines[MORPH]):
        sentence = examples.with_cut_text(text or lines[MORPH], lines[GLOSS], orthography)
        if lines.keys() - {MORPH, GLOSS}:
            spaced = {line: " ".join(value.split()) for line, value in lines.items()}
            sentence = examples.sentence_of(sentence.text, spaced | {MORPH: text}, orthography)
    else:
        sentence = examples.sentence_of(text, lines, orthography, row["written tokens"].split())
    set_statuses(sentence.words, row["status"], row["confidence"], row["slot status"], gloss_language)
    return sentence


def _has_marks(line: str) -> bool:
    return any(mark in line for mark in MARKS)


def _lines(row: Row, gloss_language: str, text_length: int) -> dict[str, str]:
    """The lines of a row's analysis. In those with tabs between their items, each gap has a placeholder."""
    cells = {line: with_tabs(cell) for line, cell in row.lines(_LINES, gloss_language).items()}
    lists = {line: [item.strip() for item in cell.split("\t")] for line, cell in cells.items()}
    # A place that is empty on every line is a stray tab, unless the text has a word for it.
    used = {place for items in lists.values() for place, item in enumerate(items) if item}
    if used and max(used) < text_length <= min(map(len, lists.values())):
        used = set(range(text_length))
    lines = {}
    for line, items in lists.items():
        filled = [_with_placeholders(item, line) for place, item in enumerate(items) if place in used]
        if any(item != leipzig.EMPTY for item in filled):
            lines[line] = "\t".join(filled)
    return lines


def _with_placeholders(item: str, line: str) -> str:
    """CLDF has an ellipsis for what was left unanalysed, which may be one morpheme's gloss."""
    if not item or item in _ELLIPSES:
        return leipzig.EMPTY
    return item if line == MORPH else _ELLIPSIS_AS_PART.sub(leipzig.EMPTY, item)
