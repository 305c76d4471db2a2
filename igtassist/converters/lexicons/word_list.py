"""A lexicon in two columns, form and gloss, as a spreadsheet saves it."""

import csv
import io
import re
from collections import Counter

from igtassist.converters.encoding import decode
from igtassist.errors import FormatError
from igtassist.igt import leipzig
from igtassist.igt.model import Lexicon

_FORM = re.compile(
    r"(lexeme|lexical|head|citation)? ?(form|word|lexeme|morph|morpheme|lemma|entry|lx|forma|forme|palabra|mot)s?", re.I
)
_GLOSS = re.compile(
    r"(\w+ )?(gloss|glosses|glosa|glose|meaning|sense|translation|definition|ge|english)( \(?\w+\)?)?", re.I
)

_BREAKS = re.compile(r"[\x00-\x20]+")  # a gloss is one line, and XML cannot hold control characters


def read_word_list(data: bytes, encoding: str) -> Lexicon:
    text = decode(data, encoding)[0].removeprefix("\ufeff")
    try:
        # Excel's separator depends on the computer's region. The right one leaves the most rows in two cells.
        tables = [
            [
                [_BREAKS.sub(" ", cell).strip() for cell in row]
                for row in csv.reader(io.StringIO(text, newline=""), delimiter=d)
            ]
            for d in "\t;,"
        ]
    except csv.Error as error:
        raise FormatError(f"it cannot be read as CSV ({error}). Save it from the spreadsheet again.") from error
    rows = [
        row
        for row in max(tables, key=lambda table: sum(sum(map(bool, row)) > 1 for row in table))
        if sum(map(bool, row)) > 1
    ]
    used = Counter(index for row in rows for index, cell in enumerate(row) if cell)
    columns = sorted(index for index, count in used.items() if 2 * count > len(rows))
    for number, row in enumerate(rows[:5]):
        named = [next((i for i, cell in enumerate(row) if pattern.fullmatch(cell)), -1) for pattern in (_FORM, _GLOSS)]
        if min(named) >= 0 or (
            number == 0 and len(columns) == 2 and named[1] == columns[1] and row[named[1]].lower().startswith("glos")
        ):
            columns, rows = named if min(named) >= 0 else columns, rows[number + 1 :]
            break
    if len(columns) != 2:
        raise FormatError(
            f"it has {len(columns)} filled columns. Give it two, form and gloss, or head those two `form` and `gloss`."
        )
    entries = []
    for row in rows:
        form, gloss = (
            (row[index].removeprefix("'") if re.match("'[-=]", row[index]) else row[index] for index in columns)
            if len(row) > max(columns)
            else ("", "")
        )
        if "#NAME?" in (form, gloss):
            raise FormatError(
                "the spreadsheet has turned an affix into the formula error #NAME?. "
                "Format the columns as Text and type it again."
            )
        entries.append(leipzig.morpheme(form, gloss))
    return Lexicon([entry for entry in entries if entry.form and entry.gloss])
