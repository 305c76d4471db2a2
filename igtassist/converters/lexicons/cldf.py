"""CLDF dictionaries, with their entries and senses, and word lists, with their forms and concepts."""

from collections.abc import Iterator
from pathlib import Path

from igtassist.converters.document import ReadOptions
from igtassist.converters.lexicons import headings
from igtassist.converters.lexicons.entries import Headword, ReadLexicon, Sense, lexicon_of
from igtassist.converters.lexicons.headings import ColumnKind
from igtassist.converters.tables.cldf_dataset import CldfTable, Dataset, Record
from igtassist.errors import FormatError

_Entries = Iterator[tuple[str, Headword]]  # each with the id of its language


def read_cldf_lexicon(path: Path, options: ReadOptions) -> list[ReadLexicon]:
    dataset = Dataset(path, options.encoding)
    entries = dataset.table("EntryTable")
    senses = dataset.table("SenseTable")
    forms = dataset.table("FormTable")
    if entries and senses:
        found = _dictionary(entries, senses)
    elif forms:
        found = _word_list(forms, dataset.table("ParameterTable"))
    else:
        raise FormatError("it describes neither CLDF tables of entries and senses, nor one of forms.")
    by_language: dict[str, list[Headword]] = {}
    for language, entry in found:
        by_language.setdefault(language, []).append(entry)
    described = _by_id(dataset.table("LanguageTable"))
    lexicons = []
    for language, headwords in by_language.items():
        record = described.get(language)
        lexicon = lexicon_of(headwords, record["iso639P3code"] if record else "", options.gloss_language)
        lexicon.language_name = (record and record["name"]) or language
        lexicons.append(lexicon)
    return lexicons


def _by_id(table: CldfTable | None) -> dict[str, Record]:
    return {record["id"]: record for record in table.records()} if table else {}


def _columns_of(table: CldfTable, kind: ColumnKind) -> list[tuple[str, str]]:
    """The names and languages of columns that CLDF has no term for, such as `Variant_Form`."""
    found = (headings.heading(column.name) for column in table.columns if not column.term)
    return [(heading.name, heading.language) for heading in found if heading.kind is kind]


def _dictionary(entries: CldfTable, senses: CldfTable) -> _Entries:
    description = senses.column("description")
    if description is None:
        raise FormatError(f"its metadata gives {senses.url} no column of descriptions.")
    gloss_columns = _columns_of(senses, ColumnKind.GLOSS)
    by_entry: dict[str, list[Sense]] = {}
    for record in senses.records():
        sense = Sense()
        for name, language in gloss_columns:
            for gloss in record.items(name):
                sense.add_gloss(language or description.language, gloss)
        meaning = "; ".join(record.items("description"))
        if description.language in sense.glosses:
            sense.add_definition(description.language, meaning)
        else:
            sense.add_meaning(description.language, meaning)
        by_entry.setdefault(record["entryReference"], []).append(sense)
    variant_columns = _columns_of(entries, ColumnKind.VARIANTS)
    for record in entries.records():
        entry = Headword("", senses=by_entry.get(record["id"], []))
        entry.add_forms(record["headword"])
        for name, _ in variant_columns:
            entry.add_forms(record[name])
        for sense in entry.senses:
            sense.category = record["partOfSpeech"]
        yield record["languageReference"], entry


def _word_list(forms: CldfTable, parameters: CldfTable | None) -> _Entries:
    concepts = _by_id(parameters)
    for record in forms.records():
        entry = Headword("", is_cited=False)
        entry.add_forms(record["form"])
        for concept in record.items("parameterReference"):
            # With no table of concepts, their ids are all that there is.
            meaning = concepts[concept]["name"] if concept in concepts else concept
            sense = Sense()
            if not meaning.isdecimal():
                sense.add_meaning("", meaning.removeprefix("the "))
            entry.senses.append(sense)
        yield record["languageReference"], entry
