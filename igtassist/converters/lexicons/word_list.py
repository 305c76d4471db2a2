"""A dictionary in a spreadsheet: a row for each sense."""

import re
from collections import Counter

from igtassist.converters.document import ReadOptions
from igtassist.converters.lexicons.entries import Headword, Sense, lexicon_of
from igtassist.converters.tables.cells import Rows, sheets
from igtassist.converters.tables.headings import Heading, headed
from igtassist.errors import FormatError
from igtassist.igt.model import Lexicon

_FORMS, _GLOSSES = ("form", "morph", "word", "citation", "text"), ("gloss", "meaning", "translation")


def read_word_list(data: bytes, options: ReadOptions) -> Lexicon:
    tables = [rows for rows in sheets(data, options.encoding) if any(sum(map(bool, row)) > 1 for row in rows)]
    # A workbook's other sheets may hold anything.
    tables = [rows for rows in tables if any(each.kind in _GLOSSES for each in headed(rows)[0])] or tables[:1] or [[]]
    return lexicon_of([entry for rows in tables for entry in _entries(rows)], "", options.gloss_language)


def _columns(rows: Rows) -> tuple[int, list[Heading], Rows]:
    """The column of the forms, every column's heading, and the rows of entries."""
    headings, _, body = headed(rows)
    body = [row for row in body if sum(map(bool, row)) > 1]
    used = Counter(index for row in body for index, cell in enumerate(row) if cell and not cell.isdecimal())
    filled = sorted(index for index, count in used.items() if 2 * count > len(body))
    kinds = [each.kind for each in headings]
    if not set(kinds) & set(_GLOSSES):
        if len(filled) != 2:
            remedy = "Give it two, form and gloss, or head those two `form` and `gloss`."
            raise FormatError(f"it has {len(filled)} filled columns.", remedy)
        return filled[0], [Heading("", "gloss" * (index == filled[1])) for index in range(len(body[0]))], body
    # The forms may be headed by the language's name.
    named = [kinds.index(kind) for kind in _FORMS if kind in kinds] or [index for index in filled if not kinds[index]]
    if not named:
        raise FormatError("none of its columns is headed as the forms.", "Head that column `form`.")
    return named[0], headings, body


def _entries(rows: Rows) -> list[Headword]:
    form, headings, body = _columns(rows)
    has_glosses = any(each.kind == "gloss" for each in headings)
    has_entries = any(each.kind in ("citation", "allomorphs", "homograph") for each in headings)
    entries = []
    for row in body:
        entries.append(entry := Headword(row[form], senses=[sense := Sense()], is_cited=has_entries))
        for (_, kind, language), cell in zip(headings, row, strict=True):
            if kind == "gloss" or (kind in _GLOSSES and (not has_glosses or language)):
                for gloss in cell.split(";"):
                    sense.add_gloss(language, gloss)
            elif kind in _GLOSSES:
                sense.definitions[language] = cell
            elif kind == "allomorphs":
                entry.allomorphs += [(each.strip(), "") for each in re.split(r"[;,/]", cell)]
            elif kind == "category":
                sense.category = cell
            elif kind in ("type", "homograph"):
                setattr(entry, kind, cell.lower())
    return entries
