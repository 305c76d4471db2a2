"""A table's rows as records with a line for each column, which is how the scorer of roles sees any text.

A table has a row for each sentence, or for each word or morpheme. The rows of one sentence then make one record.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise

from igtassist.converters.roles import measures
from igtassist.converters.roles.names import Role
from igtassist.converters.tables.headings import NUMBER, Heading, words_per_cell
from igtassist.igt.sampling import sample

Cells = list[str]  # its cells, also the empty ones

_TOKENS = 1.3  # words in a cell: a column of tokens has fewer, although some have a space in them
_SENTENCES = 1.8  # and a column that surely holds sentences has more
_NEARLY_ALL = 0.8
_RAGGED = 4  # lengths that rows commonly have; a table has one, or a few if its last columns are seldom filled
_NUMBER = re.compile(r"[^\s\d]{0,12}[\d.:_-]+[a-z]?")
_OFTEN_REPEATED = (Role.CATEGORY, Role.TYPE, Role.HOMOGRAPH)


def is_numbered(column: Cells) -> bool:
    return any(column) and all(_NUMBER.fullmatch(cell) for cell in column if cell)


def runs(column: Cells) -> int:
    """How often it has a new value. What belongs to several rows is repeated in them, or stands only in one."""
    return sum(1 for _ in groupby(filter(None, column)))


def holds_sentences(column: Cells) -> bool:
    """Whether nearly each of its cells has several words, and new ones."""
    filled = sum(map(bool, column))
    is_ever_new = filled > 2 and len(set(column)) > _NEARLY_ALL * len(column)
    return is_ever_new and words_per_cell(column) > _SENTENCES + 1


def has_words_across(rows: Sequence[list[str]]) -> bool:
    """Whether each word has a cell, so that the rows are as long as their sentences."""
    several = [row for row in rows if sum(map(bool, row)) > 2]
    lengths = Counter(max(index for index, cell in enumerate(row) if cell) for row in several)
    is_ragged = sum(count >= max(len(several) / 20, 2) for count in lengths.values()) >= _RAGGED
    return is_ragged and words_per_cell([cell for row in several for cell in row]) < _TOKENS


def has_sentence_rows(headings: Sequence[Heading], columns: Sequence[Cells]) -> bool:
    """Else there is a row for each word or morpheme."""
    filled = [(heading.kind, column) for heading, column in zip(headings, columns, strict=True) if any(column)]
    if any(kind in ("word number", "morpheme number") for kind, _ in filled):
        return False
    rows = sum(map(any, zip(*columns, strict=True)))
    ever_new = [(kind, column) for kind, column in filled if runs(column) > _NEARLY_ALL * rows]
    if any(kind == Role.TEXT for kind, _ in ever_new):
        return True  # even if its sentences are one word long
    named = [column for kind, column in filled if kind in (Role.WORD, Role.MORPH)]
    if named:
        return words_per_cell(named[0]) > _TOKENS
    fullest = max((sum(map(bool, column)) for kind, column in filled if kind in ("", *Role)), default=0)
    full = (column for kind, column in filled if kind in ("", *Role) and runs(column) > 0.6 * fullest)
    return any(words_per_cell(column) > _SENTENCES for column in full)


def sentence_rows(headings: Sequence[Heading], columns: Sequence[Cells]) -> list[range]:
    """The rows of each sentence, as far as that can be seen before the columns' roles are known."""
    count = len(columns[0])
    lasting = [(h, column) for h, column in zip(headings, columns, strict=True) if 1 < runs(column) <= 0.85 * count]
    sentences = [column for _, column in lasting if words_per_cell(column) > _SENTENCES]
    numbers = [column for h, column in lasting if h.kind in ("", NUMBER, Role.ID) and is_numbered(column)]
    guide = max(sentences, key=runs, default=None) or min(numbers, key=runs, default=[])
    filled = [index for index, cell in enumerate(guide) if cell]
    starts = {index for before, index in pairwise(filled) if guide[before] != guide[index]}
    starts |= {index for index, row in enumerate(zip(*columns, strict=True)) if not any(row)}
    return [range(start, end) for start, end in pairwise(sorted({0, *starts, count}))]


def holds_tokens(column: Cells, sentences: Sequence[range]) -> bool:
    """Whether a column has several values in a sentence, and not one for the whole of it."""
    counts = [len({column[index] for index in rows} - {""}) for rows in sentences if len(rows) > 2]
    counts = [count for count in counts if count]
    return measures.share(count > 1 for count in counts) > 0.3 if counts else words_per_cell(column) <= _TOKENS


def lines(heading: Heading, column: Cells, sentences: Sequence[range]) -> list[str]:
    """A column's line in each record. A word that is repeated in the rows of its morphemes is there once."""
    tokens = sample([cell for cell in column if cell], measures.VALUES)
    keeps_repeats = heading.kind in _OFTEN_REPEATED or measures.categorial(tokens) > 0.3
    found = []
    for rows in sentences:
        cells = [column[index] for index in rows if measures.says_something(column[index])]
        found.append("\t".join(cells if keeps_repeats else (cell for cell, _ in groupby(cells))))
    return found
