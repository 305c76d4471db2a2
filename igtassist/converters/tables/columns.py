"""Which column of a table of texts holds what."""

import re
from collections import Counter
from itertools import pairwise

from igtassist.converters.tables.cells import Rows
from igtassist.converters.tables.headings import Heading
from igtassist.converters.tables.writer import EXTRA
from igtassist.errors import DictionaryError, FormatError, NotATextError
from igtassist.igt.spelling import plain

NUMBER = "sentence number"
_SINGLE = ("text", "morph", "word", "gloss")
_HEAD_THEM = "Head its columns `text`, `morphemes`, `gloss` and `translation`."


def _values(rows: Rows, index: int) -> list[str]:
    return [row[index] for row in rows if row[index]]


def _length(values: list[str]) -> float:
    return sum(len(value.split()) for value in values) / max(len(values), 1)


def has_sentence_rows(columns: list[Heading], rows: Rows) -> bool:
    """Else there is a row for each word or morpheme."""
    kinds = [column.kind for column in columns]
    if "word number" in kinds or "morpheme number" in kinds:
        return False
    finest = next((kinds.index(kind) for kind in ("word", "morph") if kind in kinds), None)
    if finest is None or _length(_values(rows, finest)) > 1.3:
        return True
    # Sentences may be one word long, but then each row has a new one.
    texts = [row[kinds.index("text")] for row in rows if any(row)] if "text" in kinds else []
    return sum(text not in ("", before) for before, text in pairwise(["", *texts])) > 0.8 * len(texts)


def columns_of(headings: list[Heading], rows: Rows) -> list[Heading]:
    """The headings, put right by what stands under them. Raises an error if the table is no text, or is ambiguous."""
    width = len(rows[0]) if rows else 0
    if not headings:
        filled = [values for index in range(width) if (values := _values(rows, index))]
        if 1 < len(filled) < 5 and _length(filled[0]) < 1.3:
            raise DictionaryError
        raise NotATextError("it has no headings that say what its columns hold.", _HEAD_THEM)
    columns = [Heading(h.name) if h.name.startswith(EXTRA) else h for h in headings]
    _sort_out_texts(columns, rows)
    for index, column in enumerate(columns):
        values = _values(rows, index)
        if column.kind in (*_SINGLE, "form") and 2 * sum(
            value[0].isdigit() and value[-1].isdigit() for value in values
        ) > len(values):
            columns[index] = Heading(column.name)  # a list of recordings may count their `words`
    kinds = [column.kind for column in columns]
    if _is_dictionary(columns, rows):
        raise DictionaryError
    renamed = {"meaning": "translation", "form": "word" if "morph" in kinds else "morph"}
    columns = [column._replace(kind=renamed.get(column.kind, column.kind)) for column in columns]
    if not {"text", "word", "morph"} & {column.kind for column in columns}:
        # The sentences may be headed by the language's name.
        unnamed = [n for n, column in enumerate(columns) if not column.kind and _length(_values(rows, n)) > 1.3]
        if len(unnamed) != 1 or not {"translation", "gloss"} & {column.kind for column in columns}:
            raise NotATextError("none of its columns is headed as the text.", _HEAD_THEM)
        columns[unnamed[0]] = columns[unnamed[0]]._replace(kind="text")
    for (kind, language), number in Counter(column[1:] for column in columns).items():
        if kind in _SINGLE and number > 1:
            names = " and ".join(f"`{column.name}`" for column in columns if column[1:] == (kind, language))
            raise FormatError(f"its columns {names} could both be the {kind}.", "Give one of them another heading.")
    return columns


def _sort_out_texts(columns: list[Heading], rows: Rows) -> None:
    """`Text` can head a title, `Sentence` a number, and `Source` a book."""
    texts = [index for index, column in enumerate(columns) if column.kind == "text"]
    for index in list(texts):
        if (values := _values(rows, index)) and all(
            re.fullmatch(r"[^\s\d]{0,12}[\d.:_-]+[a-z]?", value) for value in values
        ):
            columns[index] = columns[index]._replace(kind=NUMBER)
            texts.remove(index)
    has_others = len(texts) > 1 or any(column.kind == NUMBER for column in columns)
    for index in texts if has_others else ():
        name, distinct = plain(columns[index].name), len(set(_values(rows, index)))
        is_export = {"word number", "morpheme number"} <= {c.kind for c in columns} or any(
            plain(c.name) == "primarytext" for c in columns
        )
        most = max(len(set(_values(rows, other))) for other in texts)
        if name == "text" and (is_export or 2 * distinct <= most):
            columns[index] = columns[index]._replace(kind="title")
        elif name in ("source", "original", "orthography") and len(texts) > 1:
            columns[index] = columns[index]._replace(kind="")


def _is_dictionary(columns: list[Heading], rows: Rows) -> bool:
    kinds = [column.kind for column in columns]
    if {"word number", "morpheme number", NUMBER} & set(kinds) or not {"gloss", "meaning", "translation"} & set(kinds):
        return False
    if "text" in kinds:
        # A dictionary's entries may have an example each.
        return "form" in kinds and "example" in plain(columns[kinds.index("text")].name)
    forms = next((kinds.index(kind) for kind in ("word", "morph", "form", "citation", "") if kind in kinds), None)
    if forms is None or _length(_values(rows, forms)) > 1.3:
        return False
    # In a text, several rows share a sentence.
    shared = (_values(rows, index) for index, kind in enumerate(kinds) if kind in ("id", "translation"))
    filled = sum(map(any, rows))
    return not any(0 < len(set(values)) < 0.7 * filled for values in shared) and not {"word", "morph"} <= set(kinds)
