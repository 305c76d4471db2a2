"""The tables and columns of our dataset, and the metadata that describes them."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

METADATA = "Generic-metadata.json"
EXAMPLES = "examples.csv"
LANGUAGES = "languages.csv"
TEXTS = "contributions.csv"
SPEAKERS = "speakers.csv"
MEDIA = "media.csv"
EXTRAS = "extras.csv"
NO_TEXT = "…"  # CLDF requires a primary text

Row = dict[str, Any]  # cells by the names of their columns

_TERMS = "http://cldf.clld.org/v1.0/terms.rdf#"
_ABOUT = (
    "Interlinear glossed texts, written by igtassist. The Status column marks every analysis that no person has "
    "reviewed. In lists, *** is an empty value. Where a list has a value for each morpheme, | parts those of one word, "
    "and … stands for a word that has no morphemes. A character that would be taken for one of these signs is "
    "percent-encoded, as in a URL, except in Analyzed_Word and Gloss. A cell that a spreadsheet would take for a "
    "formula has an apostrophe before it."
)


@dataclass(frozen=True)
class Column:
    name: str
    description: str = ""
    term: str = ""  # what CLDF calls it
    refers_to: str = ""  # the table whose IDs it holds
    is_list: bool = False  # with tabs between its items
    is_number: bool = False
    always: bool = False  # else it is there only if some row fills it
    by_language: bool = False  # each further language has a column like it

    def in_language(self, language_id: str) -> "Column":
        description = f"As {self.name}, in the language whose ID is {language_id}."
        return Column(name_in_language(self.name, language_id), description, is_list=self.is_list)


@dataclass(frozen=True)
class Table:
    url: str
    component: str  # what CLDF calls it, if it has such a table
    description: str
    columns: tuple[Column, ...]

    def all_columns(self, language_ids: Sequence[str]) -> list[Column]:
        """Those that it may have in a dataset with these languages."""
        repeated = (column for column in self.columns if column.by_language)
        return [*self.columns, *(column.in_language(each) for column in repeated for each in language_ids)]

    def fitted_to(self, rows: Sequence[Row], language_ids: Sequence[str]) -> "Table":
        """The table with only the columns that these rows need."""
        filled = {name for row in rows for name, cell in row.items() if cell not in ("", None)}
        needed = (column for column in self.all_columns(language_ids) if column.always or column.name in filled)
        return replace(self, columns=tuple(needed))


def name_in_language(name: str, language_id: str) -> str:
    """The name of a column for a further language. CLDF allows no hyphen in it."""
    return name + "_" + re.sub(r"\W", "_", language_id)


def _of_words(name: str, what: str, *, by_language: bool = False) -> Column:
    return Column(name, f"For each word: {what}.", is_list=True, by_language=by_language)


def _of_morphemes(name: str, what: str, *, by_language: bool = False) -> Column:
    return Column(name, f"For each morpheme of each word: {what}.", is_list=True, by_language=by_language)


_ID = Column("ID", term="id", always=True)
_TEXT_ID = Column("Contribution_ID", "The text.", "contributionReference", TEXTS, always=True)
_STATUS = (
    "For each word, the least trusted part of its analysis: human; guess, by another program; suggested or unsure, "
    "by igtassist and not reviewed; or none."
)
# Users' scripts may count on the places of the columns up to Confidence.
_EXAMPLE_COLUMNS = (
    _ID,
    Column("Language_ID", "The language of the sentence.", "languageReference", LANGUAGES, always=True),
    Column("Primary_Text", f"The sentence, or {NO_TEXT} if it has no text.", "primaryText", always=True),
    Column("Analyzed_Word", "Its words, cut into morphemes.", "analyzedWord", is_list=True, always=True),
    Column("Gloss", "Their glosses, by the Leipzig rules.", "gloss", is_list=True, always=True),
    Column("Translated_Text", "Its first translation.", "translatedText", always=True, by_language=True),
    Column("Comment", "Its notes.", "comment", always=True),
    Column("Status", _STATUS, is_list=True, always=True),
    Column("Text", "The title of its text.", always=True),
    Column("Speaker", "The name of its speaker.", always=True),
    Column("Start", "Where it starts in the recording, in milliseconds.", always=True),
    Column("End", "Where it ends in the recording, in milliseconds.", always=True),
    Column("Confidence", "For each word: that of a suggestion, from 0 to 1.", is_list=True, always=True),
    _of_words("Slot_Status", "the status of each part, where these differ; gloss.2 is the second morpheme's gloss"),
    _of_words("Written_Tokens", "how it is written. Without this column, the words are those of Primary_Text"),
    _TEXT_ID,
    Column("Position", "Its number in its text.", "position", is_number=True, always=True),
    Column("Reference", "What its source file calls it."),
    Column("Speaker_ID", "Its speaker.", refers_to=SPEAKERS),
    Column("Meta_Language_ID", "The language of Translated_Text.", "metaLanguageReference", LANGUAGES),
    Column("Recording", "The recording that its times refer to, where its text has several."),
    Column("Media_ID", "That recording, if it is on the web.", "mediaReference", MEDIA),
    Column("Notes", "Its notes one by one, which Comment joins.", is_list=True),
    Column("Problem", "Why its lines do not align."),
    Column("GUID", "Its identifier in FLEx."),
    _of_morphemes("Morpheme", "its exact form, with the marks of an affix or a clitic"),
    _of_morphemes("Morpheme_Gloss", "its exact gloss", by_language=True),
    _of_morphemes("Infix_Position", "after how many characters of its host an infix stands"),
    _of_morphemes("Morpheme_Category", "its category"),
    _of_morphemes("Citation_Form", "the form of its entry in the dictionary"),
    _of_morphemes("Homograph_Number", "the homograph number of that entry"),
    _of_morphemes("Morph_Type", "its type, such as stem or suffix"),
    _of_words("Word_Gloss", "its gloss as a whole", by_language=True),
    _of_words("Word_Category", "its category"),
    _of_words("Corrected_Word", "how it is spelled for analysis"),
    _of_words(
        "Word_Flags",
        "word, punctuation or filler, where its form does not show that; misaligned, if its morphemes and glosses "
        "cannot be paired; declined, if a person deleted a suggestion; doubtful, if it may be a suggestion",
    ),
)
_LANGUAGE_COLUMNS = (
    _ID,
    Column("Name", term="name", always=True),
    Column("Language_Tag", "Its tag in the source files, if they declare one."),
    Column("ISO639P3code", term="iso639P3code"),
    Column("Glottocode", term="glottocode"),
)
_TEXT_COLUMNS = (
    _ID,
    Column("Name", "Its title.", "name", always=True),
    Column("Language_ID", "Its language.", "languageReference", LANGUAGES, always=True),
    Column("Gloss_Language_ID", "The language of its main glosses.", refers_to=LANGUAGES),
    Column("Recording", "The file name or the web address of each of its recordings.", is_list=True),
    Column("Media_ID", "Those that are on the web.", "mediaReference", MEDIA, is_list=True),
    Column("GUID", "Its identifier in FLEx."),
)
_MEDIA_COLUMNS = (
    _ID,
    Column("Name", term="name", always=True),
    Column("Media_Type", term="mediaType", always=True),
    Column("Download_URL", term="downloadUrl", always=True),
)
_EXTRA_COLUMNS = (
    _ID,
    _TEXT_ID,
    Column("Example_ID", "The sentence, unless it belongs to the whole text.", "exampleReference", EXAMPLES),
    Column("Word_Number", "The word's place in Analyzed_Word, from 1, if it belongs to a word.", is_number=True),
    Column("Morpheme_Number", "The morpheme's place in that word, if it belongs to a morpheme.", is_number=True),
    Column("Name", "The name of its tier, marker, field or column.", always=True),
    Column("Value", "What that holds.", always=True),
    Column("Language_Tag", "The language that the source file declares for it."),
    Column("Type", "The type of its tier."),
    Column("Speaker", "The speaker of its tier."),
    Column("Vocabulary", "The controlled vocabulary of its tier."),
    Column("Start", "Where it starts, in milliseconds, if it has times of its own.", is_number=True),
    Column("End", "Where it ends, in milliseconds.", is_number=True),
)
_TABLES = (
    Table(EXAMPLES, "ExampleTable", "The sentences.", _EXAMPLE_COLUMNS),
    Table(LANGUAGES, "LanguageTable", "Languages of texts, glosses and translations.", _LANGUAGE_COLUMNS),
    Table(TEXTS, "ContributionTable", "The texts, in their order.", _TEXT_COLUMNS),
    Table(SPEAKERS, "", "The speakers, one for each name.", (_ID, Column("Name", term="name", always=True))),
    Table(MEDIA, "MediaTable", "The recordings that are on the web.", _MEDIA_COLUMNS),
    Table(EXTRAS, "", "The values of the source files' other tiers and fields.", _EXTRA_COLUMNS),
)
TABLES: Mapping[str, Table] = {table.url: table for table in _TABLES}


def metadata(tables: Sequence[Table]) -> bytes:
    content = {
        "@context": ["http://www.w3.org/ns/csvw", {"@language": "en"}],
        "dc:conformsTo": _TERMS + "Generic",
        "dc:description": _ABOUT,
        "dialect": {"commentPrefix": None},
        "tables": list(map(_described_table, tables)),
    }
    return json.dumps(content, indent=2).encode()


def _described_table(table: Table) -> dict[str, Any]:
    keys = [
        {"columnReference": [column.name], "reference": {"resource": column.refers_to, "columnReference": ["ID"]}}
        for column in table.columns
        if column.refers_to
    ]
    schema = {"columns": list(map(_described_column, table.columns)), "primaryKey": ["ID"], "foreignKeys": keys}
    return _filled(
        {
            "url": table.url,
            "dc:conformsTo": _term_url(table.component),
            "dc:description": table.description,
            "tableSchema": _filled(schema),
        }
    )


def _described_column(column: Column) -> dict[str, Any]:
    return _filled(
        {
            "name": column.name,
            "propertyUrl": _term_url(column.term),
            "dc:description": column.description,
            "separator": "\t" if column.is_list else "",
            "datatype": "integer" if column.is_number else "",
        }
    )


def _term_url(term: str) -> str:
    return _TERMS + term if term else ""


def _filled(properties: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in properties.items() if value}
