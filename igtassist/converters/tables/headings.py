"""The headings of a table: which row has them, and what each says of its column."""

import re
from typing import NamedTuple

from igtassist.converters import times
from igtassist.converters.roles import measures, names
from igtassist.converters.roles.names import Role
from igtassist.converters.tables.cells import Rows
from igtassist.converters.tables.writer import EXTRA
from igtassist.igt import language_tags
from igtassist.igt.spelling import plain

NUMBER = "sentence number"
# Columns that only tables have, and lines that only a heading can tell from their like. The other roles are named as
# tiers are. A heading is compared without case, diacritics, spaces and a plural's `s`.
_KINDS = {
    "text": "example original",
    "word-gloss": "wordgloss",
    "word-category": "wordcategory wordpos",
    "corrected": "corrected correctedword",
    "word number": "wordid wordno wordnumber wordindex",
    "morpheme number": "morphemeid morphemeno morphemenumber morphemeindex",
    "title": "title texttitle textid textname story file filename document titulo",
    "speaker": "speaker participant hablante locuteur falante",
    "start": "start begin starttime begintime onset tmin",
    "end": "end endtime offset tmax",
    "boundary": "boundary",
    "status": "status",
    "slot status": "slotstatus",
    "confidence": "confidence",
    "written tokens": "writtentoken",
    "language": "language languageid languagename languagecode glottocode iso isocode iso6393 doculect lang langid lg "
    "sprache langue lengua idioma lingua язык",
    "gloss language": "metalanguageid glosslanguage",
}
_KIND_OF = {name: kind for kind, spellings in _KINDS.items() for name in spellings.split()}
_IN_A_LANGUAGE = (Role.GLOSS, Role.WORD_GLOSS, Role.TRANSLATION)
WITH_CODE = re.compile(r"(.*?)\s*(?:[:_]|[(\[]\s*)([a-z]{2,3}(?:-[\w-]+)?)\s*[)\]]?")
REMARK = re.compile(r"\(.*\)|\[.*\]")
_ROWS_BELOW = 300  # that a row is compared with
_TITLE_ROWS = 10  # that may stand above the headings
_SENTENCE = 2.5  # words in a typical cell, in a column of sentences
_LONGEST = 3  # words in a heading, without a remark in brackets


class Heading(NamedTuple):
    """A column's name, with what it holds: a role, or one of the kinds that only tables have."""

    name: str
    kind: str = ""
    language: str = ""


def _kind(name: str) -> str:
    words = [plain(word) for word in re.findall(r"[^\W_]+", name)]
    if words and _KIND_OF.get(words[0]) in ("start", "end") and times.unit_named(name):
        return _KIND_OF[words[0]]
    if len(words) > _LONGEST:
        return ""
    joined = "".join(words)
    if kind := _KIND_OF.get(joined) or _KIND_OF.get(joined.removesuffix("s")):
        return kind
    # In a tier's name, `_ID` would be a speaker's initials.
    return Role.ID if words[-1:] == ["id"] else str(names.suggested_role(name) or "")


def heading(name: str) -> Heading:
    """What a name suggests. `English gloss`, `Gloss (es)` and `gloss:fr` also name their language."""
    if name.startswith(EXTRA):
        return Heading(name, Role.NONE)
    coded = WITH_CODE.fullmatch(name)
    if coded and _kind(coded[1]) in _IN_A_LANGUAGE:
        return Heading(name, _kind(coded[1]), coded[2])
    kind = Role.ID if name == "#" else _kind(REMARK.sub("", name)) or _kind(name)
    language = language_tags.named_in(re.findall(r"[^\W_]+", name)) if kind in _IN_A_LANGUAGE else ""
    return Heading(name, kind, language)


def is_plain_heading(name: str) -> bool:
    """Whether a name is that of a role, and does not just mention one, as `word count` and `text type` do."""
    words = re.findall(r"[^\W\d_]+", REMARK.sub("", name.partition("@")[0]))
    last = next((word for word in reversed(words) if len(word) > 3), name)
    return _kind(last) in (Role.TEXT, Role.SPELLING, Role.WORD, Role.MORPH, Role.GLOSS)


def row_of_headings(rows: Rows) -> int | None:
    """Its index, or None if the table has no headings."""
    filled = [index for index, row in enumerate(rows) if any(row)]
    width = max(sum(map(bool, rows[index])) for index in filled[: 2 * _TITLE_ROWS]) if filled else 0
    is_first = True  # of the rows that are more than a title
    for index in filled[:_TITLE_ROWS]:
        cells = [cell for cell in rows[index] if cell]
        if len(cells) == 1 < width:
            continue
        below = [rows[other] for other in filled[:_ROWS_BELOW] if other > index]
        if _names_columns(cells, is_first=is_first) or (is_first and _is_unlike(rows[index], below)):
            return index
        is_first = width == 1 and len(cells[0].split()) <= _LONGEST
    return None


def title_rows(rows: Rows) -> int:
    """How many rows stand above a table that has no headings. A sentence may be alone in its row too."""
    sizes = [sum(map(bool, row)) for row in rows]
    start = next((index for index, size in enumerate(sizes) if size > 1), 0)
    is_set_off = start > 0 and sizes[start - 1] == 0
    return start if is_set_off or 1 not in sizes[start:] else 0


def _is_sentence(cell: str) -> bool:
    return len(cell.split()) > 2 and cell[-1] in ".?!"


def _names_columns(cells: list[str], *, is_first: bool) -> bool:
    """Whether a row has known headings. `n`, `no` and `word-PL` are also words, categories and glosses."""
    if any(cell.isdecimal() or _is_sentence(cell) for cell in cells):
        return False
    known = [each for each in map(heading, cells) if each.kind and not measures.labelled([each.name.lower()])]
    telling = {each.kind for each in known if len(each.name) > 2}
    if is_first:
        return len(known) > 1 or bool(telling & {Role.TEXT, Role.GLOSS, Role.TRANSLATION})
    return len(telling) > max(1, len(cells) / 2)


def _is_unlike(row: list[str], below: Rows) -> bool:
    """Whether a row has short names above columns of sentences or of numbers, though we know none of the names."""
    cells = [cell for cell in row if cell]
    if len(set(map(plain, cells))) < len(cells):
        return False  # a sentence of one word, and its one morpheme
    if any(len(cell.split()) > _LONGEST or cell[-1] in ".?!" or cell.isdecimal() for cell in cells):
        return False
    columns = [[other[index] for other in below if other[index]] for index, cell in enumerate(row) if cell]
    if any(values and all(map(str.isdecimal, values)) for values in columns):
        return True
    # The words of a sentence turn up again, or it has its morphs' marks.
    recurring = sum(_recurs(cell, values) for cell, values in zip(cells, columns, strict=True))
    is_like_data = 2 * recurring >= len(cells) or measures.count_marks("".join(cells)) > 1
    return not is_like_data and any(words_per_cell(values) > _SENTENCE for values in columns)


def _recurs(cell: str, values: list[str]) -> bool:
    words = {plain(word) for value in values for word in value.split()}
    return any(word in words for word in map(plain, cell.split()) if len(word) > 1)


def words_per_cell(values: list[str]) -> float:
    return measures.share(len(value.split()) for value in values if value)
