"""CSV for spreadsheets, and CLDF."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

from igtassist.igt import leipzig
from igtassist.igt.model import Morpheme, Status, Text, Word

_COLUMNS = (
    "text sentence speaker start end word_number word morpheme_number morpheme boundary gloss category word_gloss "
    "status confidence translation"
)
_TERMS = "http://cldf.clld.org/v1.0/terms.rdf#"


def status_of(word: Word) -> str:
    """The least trusted thing that a word holds."""
    if word.unsure:
        return "unsure"
    return next(
        (str(status) for status in (Status.SUGGESTED, Status.GUESS, Status.HUMAN) if status in word.statuses), ""
    )


def _csv(rows: Iterable[Sequence[object]]) -> str:
    out = io.StringIO()
    csv.writer(out).writerows(rows)
    return out.getvalue()


def _as_text(cell: object) -> object:
    """A spreadsheet would run a cell that starts like a formula."""
    return "'" + cell if isinstance(cell, str) and re.match(r"\s*[=+\-@]|[\t\r]", cell) else cell


def _boundary(morpheme: Morpheme) -> str:
    if morpheme.lead == morpheme.trail == "-":
        return "infix"
    named = {"-": ("suffix", "prefix"), "=": ("enclitic", "proclitic"), "~": ("reduplicant", "reduplicant")}
    return named[morpheme.lead][0] if morpheme.lead in named else named.get(morpheme.trail, ("", ""))[1]


def write_csv(texts: Sequence[Text]) -> bytes:
    rows: list[Sequence[object]] = [_COLUMNS.split()]
    for text in texts:
        for number, sentence in enumerate(text.sentences, 1):
            place = [text.title, number, sentence.speaker, sentence.start, sentence.end]
            for position, word in enumerate(sentence.words, 1):
                parts = [[i, m.form, _boundary(m), m.gloss, m.category] for i, m in enumerate(word.morphemes, 1)]
                rest = [word.gloss, status_of(word), word.confidence, sentence.translation()]
                rows += [
                    [*place, position, word.form, *part, *rest] for part in parts or [["", "", "", "", word.category]]
                ]
    # Excel takes a file without a BOM for the local code page.
    return _csv([_as_text(cell) for cell in row] for row in rows).encode("utf-8-sig")


def _table(url: str, component: str, columns: dict[str, str], lists: Sequence[str] = ()) -> dict[str, Any]:
    described = [
        {"name": name}
        | ({"propertyUrl": _TERMS + term} if term else {})
        | ({"separator": "\t"} if name in lists else {})
        for name, term in columns.items()
    ]
    return {
        "url": url,
        "dc:conformsTo": _TERMS + component,
        "tableSchema": {"columns": described, "primaryKey": ["ID"]},
    }


def write_cldf(texts: Sequence[Text]) -> dict[str, bytes]:
    columns = {
        "ID": "id",
        "Language_ID": "languageReference",
        "Primary_Text": "primaryText",
        "Analyzed_Word": "analyzedWord",
    }
    columns |= {"Gloss": "gloss", "Translated_Text": "translatedText", "Comment": "comment"}
    columns |= dict.fromkeys(("Status", "Text", "Speaker", "Start", "End"), "")
    languages: dict[str, str] = {}
    rows: list[Sequence[object]] = [list(columns)]
    for count, text in enumerate(texts, 1):
        for number, sentence in enumerate(text.sentences, 1):
            tag = sentence.language or text.language or "und"
            language = re.sub(r"[^A-Za-z0-9_-]", "_", tag)
            languages[language] = tag
            words = [leipzig.on_a_line(word) for word in sentence.words]
            lines = (
                [leipzig.segmentation(word.morphemes) or word.form for word in words],
                [leipzig.gloss_of(word) or (leipzig.EMPTY if word.is_word else word.form) for word in words],
                [status_of(word) or "none" for word in sentence.words],
            )
            analysed, glosses, statuses = ("\t".join(line) for line in lines)
            rest = [
                sentence.translation(),
                "; ".join(sentence.notes),
                statuses,
                text.title,
                sentence.speaker,
                sentence.start,
                sentence.end,
            ]
            rows.append([f"{count}-{number}", language, sentence.text or "…", analysed, glosses, *rest])
    examples = _table("examples.csv", "ExampleTable", columns, ("Analyzed_Word", "Gloss", "Status"))
    reference = {"resource": "languages.csv", "columnReference": ["ID"]}
    examples["tableSchema"]["foreignKeys"] = [{"columnReference": ["Language_ID"], "reference": reference}]
    metadata = {
        "@context": ["http://www.w3.org/ns/csvw", {"@language": "en"}],
        "dc:conformsTo": _TERMS + "Generic",
        "dialect": {"commentPrefix": None},
        "tables": [examples, _table("languages.csv", "LanguageTable", {"ID": "id", "Name": "name"})],
    }
    return {
        "Generic-metadata.json": json.dumps(metadata, indent=2).encode(),
        "examples.csv": _csv(rows).encode(),
        "languages.csv": _csv([("ID", "Name"), *languages.items()]).encode(),
    }
