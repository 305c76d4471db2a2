"""CLDF: a table of examples, and the metadata that describes it."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from igtassist.converters.document import Document, ReadOptions
from igtassist.converters.opening import file_bytes
from igtassist.converters.tables.cells import write_separated
from igtassist.converters.tables.document import TableDocument
from igtassist.converters.tables.writer import status_of
from igtassist.errors import FormatError
from igtassist.igt import leipzig
from igtassist.igt.model import Text

EXAMPLES = "examples.csv"
_TERMS = "http://cldf.clld.org/v1.0/terms.rdf#"


class _Table(msgspec.Struct):
    url: str
    component: str = msgspec.field(default="", name="dc:conformsTo")
    schema: dict[str, Any] = msgspec.field(default_factory=dict, name="tableSchema")


class _Metadata(msgspec.Struct):
    tables: list[_Table] = []


def read_cldf(path: Path, options: ReadOptions) -> Document:
    """A dataset names its columns as it likes, and its metadata says what they are."""
    try:
        tables = msgspec.json.decode(file_bytes(path).decode("utf-8-sig"), type=_Metadata).tables
        table = next(table for table in tables if table.component.endswith("#ExampleTable"))
        terms = {each["name"]: each.get("propertyUrl", "").partition("#")[2] for each in table.schema["columns"]}
    except (ValueError, LookupError, TypeError, AttributeError, StopIteration) as error:
        raise FormatError("it describes no CLDF table of examples.") from error
    names = {name: term.replace("Reference", "ID") for name, term in terms.items() if term}
    return TableDocument(file_bytes(path.with_name(Path(table.url).name)), options, names)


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
    columns |= dict.fromkeys(("Status", "Text", "Speaker", "Start", "End", "Confidence"), "")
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
                "\t".join(str(word.confidence or 0) for word in sentence.words) * any(word.suggested for word in words),
            ]
            rows.append([f"{count}-{number}", language, sentence.text or "…", analysed, glosses, *rest])
    examples = _table(EXAMPLES, "ExampleTable", columns, ("Analyzed_Word", "Gloss", "Status", "Confidence"))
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
