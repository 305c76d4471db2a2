"""The texts in a CLDF dataset's table of examples. What its columns hold is taken from the metadata alone."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from igtassist.converters.document import Document, ReadOptions
from igtassist.converters.tables import rows
from igtassist.converters.tables.cells import cleaned
from igtassist.converters.tables.cldf_dataset import CldfColumn, CldfTable, Dataset, Record, described_table
from igtassist.converters.tables.cldf_order import in_order
from igtassist.converters.tables.document import TabularDocument
from igtassist.converters.tables.headings import Heading
from igtassist.converters.tables.own_cldf.reader import OwnCldfDocument, is_ours
from igtassist.converters.tables.sentence_rows import MAIN_ID, TRANSLATION_LANGUAGE
from igtassist.errors import NotATextError
from igtassist.igt import language_tags
from igtassist.igt.language_names import Names, Scheme, scheme_of, tags_for
from igtassist.igt.model import Extra, Line

# For each kind of column: its CLDF term, and the names that it has in metadata which gives it none.
_STANDARD = {
    "id": ("id", "ID"),
    "language": ("languageReference", "Language_ID"),
    "text": ("primaryText", "Primary_Text"),
    Line.MORPH.value: ("analyzedWord", "Analyzed_Word"),
    Line.GLOSS.value: ("gloss", "Gloss"),
    "translation": ("translatedText", "Translated_Text"),
    TRANSLATION_LANGUAGE: ("metaLanguageReference", "Meta_Language_ID"),
    "note": ("comment", "Comment"),
    MAIN_ID: ("exampleReference",),
    "title": ("textReference", "Text_ID", "contributionReference"),
    "speaker": ("Speaker", "Speaker_ID"),
}
# What our earlier export adds. CLDF has no terms for these, so they count only if the first five are all there.
_OURS = {"Status": "status", "Text": "title", "Start": "start", "End": "end", "Confidence": "confidence"}
_OURS_IF_NEEDED = {"Slot_Status": "slot status", "Written_Tokens": "written tokens"}
_ANALYSIS = (Line.MORPH, Line.GLOSS)
_SAMPLE_ROWS = 300  # by which the language of translations is recognised


class CldfDocument(TabularDocument):
    """It keeps no bytes, since it comes from several files."""

    def __init__(self, table: CldfTable, options: ReadOptions) -> None:
        super().__init__(b"", options)
        columns = _columns_by_kind(table)
        self.problems += table.lacking(columns.values())
        records = list(table.records())
        languages = _languages(table.dataset)
        tags = _translation_languages(records, columns, languages)
        # Our earlier export has the titles themselves, in order.
        text_column = None if "status" in columns else columns.get("title")
        texts = _texts(table, text_column) if text_column else {}
        titles = _titles(texts)
        kinds = dict.fromkeys(table.columns, "") | {column: kind for kind, column in columns.items()}
        headings = [_heading(column, kind) for column, kind in kinds.items()]
        # What stands in for the IDs in some columns.
        meanings = {TRANSLATION_LANGUAGE: tags, "title": titles}
        body = []
        for record in in_order(records, text_column):
            cells = ((kind, _cell(record, column, kind)) for column, kind in kinds.items())
            body.append([meanings.get(kind, {}).get(cell, cell) for kind, cell in cells])
        self._add(rows.Table(headings, body, by_sentence=True, languages=languages, keeps_wordless=True))
        if not self.texts:
            raise NotATextError("its table of examples has no sentences.")
        about = {titles[text_id]: _about(record) for text_id, record in texts.items()}
        for text in self.texts:
            text.extras = about.get(text.title, ())
        self._finish_reading(self._language_beside_glosses())

    def _language_beside_glosses(self) -> str:
        """CLDF has the glosses in the same row as the translation that is in their language."""
        glossed = (sentence for sentence in self.sentences if any(word.glossed for word in sentence.words))
        tags = {next(iter(sentence.translations)) for sentence in glossed if sentence.translations}
        tag = tags.pop() if len(tags) == 1 else ""
        return tag if scheme_of(tag) is Scheme.CODE else ""


def document_of(dataset: Dataset, options: ReadOptions) -> Document:
    table = _example_table(dataset)
    if table is None:
        raise NotATextError("it describes no CLDF table of examples.")
    return OwnCldfDocument(table, options) if is_ours(table) else CldfDocument(table, options)


def read_if_described(path: Path, options: ReadOptions) -> Document | None:
    """A file of examples, by the CLDF metadata beside it. None if it has none, and an error for any other table."""
    table = described_table(path, options.encoding)
    if table is None:
        return None
    if table is not _example_table(table.dataset):
        detail = "it is a table of a CLDF dataset, but not the one with the examples."
        raise NotATextError(detail, f"Name {table.dataset.path.name} instead.")
    return document_of(table.dataset, options)


def _example_table(dataset: Dataset) -> CldfTable | None:
    undeclared = (table for table in dataset.tables if table.declares("primaryText"))
    return dataset.table("ExampleTable") or next(undeclared, None)


def _columns_by_kind(table: CldfTable) -> dict[str, CldfColumn]:
    found = {}
    for kind, keys in _STANDARD.items():
        for key in keys:
            column = table.column(key)
            if column and (column.term in keys or not column.term):
                found[kind] = column
                break
    if all(map(table.column, _OURS)):
        found |= {kind: column for name, kind in (_OURS | _OURS_IF_NEEDED).items() if (column := table.column(name))}
    if not found.keys() & {"text", Line.MORPH}:
        raise NotATextError("its metadata declares no column as the primary text or as the analysed words.")
    return found


def _heading(column: CldfColumn, kind: str) -> Heading:
    names_language = kind in (Line.GLOSS, "translation") and language_tags.primary(column.language)
    return Heading(column.name, kind, column.language if names_language else "")


def _cell(record: Record, column: CldfColumn, kind: str) -> str:
    """As in a spreadsheet, with tabs between the words of an analysis."""
    if kind not in _ANALYSIS:
        return cleaned(record.value(column)).strip()
    items = [cleaned(item) for item in record.items(column.term or column.name)]
    return "\t".join(items) if any(items) else ""


def _languages(dataset: Dataset) -> dict[str, Names]:
    """The codes and names of each language, by its ID."""
    table = dataset.table("LanguageTable")
    found = {}
    for record in table.records() if table else ():
        language_id = _value(record, "id", "ID")
        iso_code = _value(record, "iso639P3code", "ISO639P3code")
        glottocode = _value(record, "glottocode", "Glottocode")
        name = _value(record, "name", "Name")
        found[language_id] = tuple(dict.fromkeys(filter(None, (iso_code, glottocode, name, language_id))))
    return found


def _value(record: Record, term: str, usual_name: str) -> str:
    return cleaned(record[term] or record[usual_name])


def _translation_languages(
    records: Sequence[Record], columns: dict[str, CldfColumn], languages: dict[str, Names]
) -> dict[str, str]:
    """A tag for each Meta_Language_ID. One with no ISO code may be known by its name, or by its translations."""
    if not {TRANSLATION_LANGUAGE, "translation"} <= columns.keys():
        return {}
    translations: dict[str, list[str]] = {}
    for record in records:
        if language_id := cleaned(record.value(columns[TRANSLATION_LANGUAGE])):
            translations.setdefault(language_id, []).append(record.value(columns["translation"]))
    names = {language_id: languages.get(language_id, (language_id,)) for language_id in translations}
    tags = tags_for(names.values())
    found = {}
    for language_id, own in names.items():
        tag = tags[own]
        if scheme_of(tag) is not Scheme.CODE:
            words = [word for name in own for word in name.split()]
            sample = translations[language_id][:_SAMPLE_ROWS]
            tag = language_tags.named_in(words) or language_tags.recognise(sample) or tag
        found[language_id] = tag
    return found


def _texts(examples: CldfTable, column: CldfColumn) -> dict[str, Record]:
    """The rows that describe the texts, by the IDs that `column` holds."""
    component = "ContributionTable" if column.term == "contributionReference" else "TextTable"
    table = examples.referenced_by(column) or examples.dataset.table(component)
    return {_value(record, "id", "ID"): record for record in table.records()} if table else {}


def _titles(texts: dict[str, Record]) -> dict[str, str]:
    """Texts of the same name are told apart by their IDs."""
    names = {key: _value(record, "name", "Name") or _value(record, "Title", "title") for key, record in texts.items()}
    uses = Counter(names.values())
    return {key: f"{name} ({key})" if name and uses[name] > 1 else name or key for key, name in names.items()}


def _about(text: Record) -> tuple[Extra, ...]:
    """What is said of a text, besides its title."""
    others = [c for c in text.table.columns if c.term != "name" and c.name.lower() not in ("name", "title")]
    cells = {column.name: cleaned(text.value(column)) for column in others}
    return tuple(Extra(name, cell) for name, cell in cells.items() if cell)
