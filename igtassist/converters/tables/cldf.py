"""CLDF: a table of examples, and the metadata that describes it."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from igtassist.converters import extras
from igtassist.converters.document import Document, ReadOptions
from igtassist.converters.tables.cells import write_separated
from igtassist.converters.tables.cldf_dataset import Dataset
from igtassist.converters.tables.cldf_examples import CldfDocument
from igtassist.converters.tables.statuses import mixed_slots, slot_cell, status_of
from igtassist.igt import leipzig
from igtassist.igt.model import Line, Sentence, Text, Word

EXAMPLES = "examples.csv"
_TERMS = "http://cldf.clld.org/v1.0/terms.rdf#"
# The columns that are always there, each with its term if CLDF has one.
_COLUMNS = {
    "ID": "id",
    "Language_ID": "languageReference",
    "Primary_Text": "primaryText",
    "Analyzed_Word": "analyzedWord",
    "Gloss": "gloss",
    "Translated_Text": "translatedText",
    "Comment": "comment",
    **dict.fromkeys(("Status", "Text", "Speaker", "Start", "End", "Confidence"), ""),
}
_SLOT_STATUS, _TOKENS = "Slot_Status", "Written_Tokens"  # these follow them if they are needed
_NONE = "none"  # keeps a list in step with the words


def read_cldf(path: Path, options: ReadOptions) -> Document:
    return CldfDocument(Dataset(path, options.encoding), options)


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


def _slot_statuses(word: Word) -> str:
    gloss_line = Line.GLOSS if word.morphemes else Line.WORD_GLOSS
    held = (slot for slot in mixed_slots(word) if slot.line in (Line.MORPH, gloss_line))
    return slot_cell(word, held, numbered=True)


def _word_cells(sentence: Sentence) -> dict[str, str]:
    """The cells that have an item for each word."""
    words = [leipzig.on_a_line(word) for word in sentence.words]
    lines = {
        "Analyzed_Word": [leipzig.segmentation(word.morphemes) or word.form for word in words],
        "Gloss": [leipzig.gloss_of(word) or (leipzig.EMPTY if word.is_word else word.form) for word in words],
        "Status": [status_of(word) or _NONE for word in sentence.words],
    }
    if any(word.suggested for word in sentence.words):
        lines["Confidence"] = [str(word.confidence or 0) for word in sentence.words]
    if any(by_slot := list(map(_slot_statuses, sentence.words))):
        lines[_SLOT_STATUS] = [cell or _NONE for cell in by_slot]
    if extras.transcription(sentence):  # else the words are read from the text
        lines[_TOKENS] = [word.form for word in words]
    return {name: "\t".join(items) for name, items in lines.items()}


def write_cldf(texts: Sequence[Text]) -> dict[str, bytes]:
    languages: dict[str, str] = {}
    records: list[dict[str, object]] = []
    for count, text in enumerate(texts, 1):
        for number, sentence in enumerate(text.sentences, 1):
            tag = sentence.language or text.language or "und"
            language = re.sub(r"[^A-Za-z0-9_-]", "_", tag)
            languages[language] = tag
            record: dict[str, object] = {
                "ID": f"{count}-{number}",
                "Language_ID": language,
                "Primary_Text": sentence.text or "…",
                "Translated_Text": sentence.translation(),
                "Comment": "; ".join(sentence.notes),
                "Text": text.title,
                "Speaker": sentence.speaker,
                "Start": sentence.start,
                "End": sentence.end,
            }
            records.append(record | _word_cells(sentence))
    needed = [name for name in (_SLOT_STATUS, _TOKENS) if any(name in record for record in records)]
    columns = _COLUMNS | dict.fromkeys(needed, "")
    rows: list[Sequence[object]] = [list(columns), *([record.get(name) for name in columns] for record in records)]
    examples = _table(EXAMPLES, "ExampleTable", columns, ("Analyzed_Word", "Gloss", "Status", "Confidence", *needed))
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
        EXAMPLES: write_separated(rows, codec="utf-8"),
        "languages.csv": write_separated([("ID", "Name"), *languages.items()], codec="utf-8"),
    }
