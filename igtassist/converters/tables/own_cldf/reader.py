"""The texts in a dataset that igtassist wrote. It says where each value belongs, so nothing is guessed."""

from collections import Counter
from collections.abc import Container, Iterator

from igtassist.converters import times
from igtassist.converters.document import ReadOptions
from igtassist.converters.tables.cldf_dataset import CldfTable, Record
from igtassist.converters.tables.cldf_order import in_order
from igtassist.converters.tables.document import TabularDocument
from igtassist.converters.tables.headings import Heading
from igtassist.converters.tables.own_cldf import extras, gloss_language, layout, words
from igtassist.converters.tables.own_cldf.languages import UNDECLARED, tags_by_id
from igtassist.converters.tables.own_cldf.layout import NO_TEXT, name_in_language
from igtassist.converters.tables.own_cldf.lists import cell_of, items_of, list_cell, number_in, values_of
from igtassist.converters.tables.statuses import set_statuses
from igtassist.errors import NotATextError
from igtassist.igt.model import Extra, Line, Sentence, Text

# The role under which `check` lists each column, besides those of further lines and translations.
_ROLES = {
    "Reference": "id",
    "Primary_Text": "text",
    "Written_Tokens": "word",
    "Analyzed_Word": Line.MORPH.value,
    "Gloss": Line.GLOSS.value,
    "Translated_Text": "translation",
    "Comment": "note",
}
_NOT_BY_WORD = ("Notes", "Status", "Confidence", "Slot_Status")  # lists that need not be in step with the words


def is_ours(examples: CldfTable) -> bool:
    """Whether a table has all the columns that we always write. Earlier releases wrote no table of texts."""
    names = {column.name for column in examples.columns}
    return all(column.name in names for column in layout.TABLES[layout.EXAMPLES].columns if column.always)


class OwnCldfDocument(TabularDocument):
    """It keeps no bytes, since it comes from several files."""

    def __init__(self, examples: CldfTable, options: ReadOptions) -> None:
        super().__init__(b"", options)
        self._dataset = examples.dataset
        self._tags = tags_by_id(self._dataset)
        self._lines = words.further_lines(self._tags)
        self._translation_tags = {name_in_language("Translated_Text", each): tag for each, tag in self._tags.items()}
        self._oddities: Counter[str] = Counter()  # left by a person's changes to the tables
        present = {column.name for column in examples.columns}
        ours = [c for c in layout.TABLES[layout.EXAMPLES].all_columns(list(self._tags)) if c.name in present]
        self._known = {column.name for column in ours}
        self._word_columns = [column.name for column in ours if column.is_list and column.name not in _NOT_BY_WORD]

        texts = dict(self._listed_texts())
        sentences = self._add_sentences(examples, texts)
        if not sentences:
            raise NotATextError("its table of examples has no sentences.")
        self._add_extras(texts, sentences)
        self.texts = list(texts.values())
        for text in self.texts:
            gloss_language.make_main(text, options.gloss_language)
        self.gloss_counts = gloss_language.gloss_counts(self.texts)
        self._learn_orthography()
        self._list_columns(self._heading(column.name) for column in examples.columns)
        self.problems += examples.lacking(examples.columns)
        self.problems += [f"{number} {what}" for what, number in self._oddities.items()]

    def _records(self, url: str) -> Iterator[Record]:
        """The rows of a table that the dataset need not have."""
        return (record for table in self._dataset.tables if table.url == url for record in table.records())

    def _tag(self, record: Record, name: str) -> str:
        language_id = cell_of(record, name)
        return self._tags.get(language_id, language_id)

    def _listed_texts(self) -> Iterator[tuple[str, Text]]:
        """Each text with its ID, still without sentences."""
        known = {column.name for column in layout.TABLES[layout.TEXTS].columns}
        table = self._dataset.table("ContributionTable")
        for record in table.records() if table else ():
            text = Text(
                title=cell_of(record, "Name"),
                language=self._tag(record, "Language_ID"),
                gloss_language=self._tag(record, "Gloss_Language_ID"),
                guid=cell_of(record, "GUID"),
                media=values_of(record, "Recording"),
                extras=_added_cells(record, known),
            )
            yield record["ID"], text

    def _add_sentences(self, examples: CldfTable, texts: dict[str, Text]) -> dict[str, Sentence]:
        """Put each sentence into its text. Returns them by their IDs."""
        sentences = {}
        for record in in_order(list(examples.records()), examples.column("Contribution_ID")):
            tag = self._tag(record, "Language_ID")
            text = texts.setdefault(record["Contribution_ID"], Text(cell_of(record, "Text"), language=tag))
            sentence = self._sentence(record)
            if tag != text.language:
                sentence.language = tag or UNDECLARED
            text.sentences.append(sentence)
            sentences[record["ID"]] = sentence
        return sentences

    def _sentence(self, record: Record) -> Sentence:
        sentence = Sentence(
            text=cell_of(record, "Primary_Text"),
            translations=self._translations(record),
            notes=_notes(record),
            id=cell_of(record, "Reference"),
            guid=cell_of(record, "GUID"),
            speaker=cell_of(record, "Speaker"),
            start=self._time(record, "Start"),
            end=self._time(record, "End"),
            media=cell_of(record, "Recording"),
            problem=cell_of(record, "Problem"),
            extras=_added_cells(record, self._known),
        )
        self._add_words(sentence, record)
        if sentence.text == NO_TEXT and [word.form for word in sentence.words] != [NO_TEXT]:
            sentence.text = ""
        if not sentence.words:
            sentence.words = self.orthography.tokenise(sentence.text)
        return sentence

    def _translations(self, record: Record) -> dict[str, str]:
        first = cell_of(record, "Translated_Text")
        found = {self._tag(record, "Meta_Language_ID"): first} if first else {}
        for name in record.cells:
            if name in self._translation_tags and (translation := cell_of(record, name)):
                found.setdefault(self._translation_tags[name], translation)
        return found

    def _time(self, record: Record, name: str) -> int | None:
        cell = record[name].strip()
        if not cell:
            return None
        time = number_in(cell)
        if time is None:  # a spreadsheet may have formatted it
            time = times.milliseconds(cell, times.MILLISECOND)
        if time is None:
            self._oddities["cell(s) hold no time that can be read"] += 1
        return time

    def _add_words(self, sentence: Sentence, record: Record) -> None:
        """A line that is no longer in step with the analysed words is carried along."""
        lines = {name: items for name in self._word_columns if (items := items_of(record, name))}
        count = len(lines.get("Analyzed_Word", ()))
        for name in [name for name, items in lines.items() if len(items) != count]:
            sentence.extras += (Extra(name, " ".join(lines.pop(name))),)
            self._oddities[f"cell(s) of {name} do not have an item for each word, and are only carried along"] += 1
            if name == "Gloss":
                sentence.problem = sentence.problem or "its words and its glosses differ in number"
        if "Written_Tokens" not in lines and 0 < count == len(tokens := sentence.text.split()):
            lines["Written_Tokens"] = list_cell(tokens).split("\t")
        by_word = (dict(zip(lines, items, strict=True)) for items in zip(*lines.values(), strict=True))
        sentence.words = [words.word_of(items, self._lines) for items in by_word]
        set_statuses(sentence.words, record["Status"], record["Confidence"], record["Slot_Status"], "")

    def _add_extras(self, texts: dict[str, Text], sentences: dict[str, Sentence]) -> None:
        # A tuple that grew by one extra at a time would take quadratic time.
        gathered: dict[int, tuple[extras.Holder, list[Extra]]] = {}
        for record in self._records(layout.EXTRAS):
            holder = extras.holder_of(record, texts, sentences)
            if holder is None:
                self._oddities[f"row(s) of {layout.EXTRAS} belong to a sentence or a text that is not there"] += 1
                continue
            extra = extras.extra_of(record, self._time(record, "Start"), self._time(record, "End"))
            gathered.setdefault(id(holder), (holder, []))[1].append(extra)
        for holder, own in gathered.values():
            holder.extras += tuple(own)

    def _heading(self, name: str) -> Heading:
        if name in self._translation_tags:
            return Heading(name, "translation")
        if name in self._lines:
            return Heading(name, self._lines[name].partition(":")[0])
        return Heading(name, _ROLES.get(name, "ours" if name in self._known else ""))


def _notes(record: Record) -> list[str]:
    """Comment prevails if a person has changed it."""
    comment, notes = cell_of(record, "Comment"), values_of(record, "Notes")
    if "; ".join(notes) == comment:
        return notes
    return [comment] if comment else []


def _added_cells(record: Record, known: Container[str]) -> tuple[Extra, ...]:
    """What stands in the columns that a person has added to a table."""
    added = (name for name in record.cells if name not in known)
    return tuple(Extra(name, cell) for name in added if (cell := cell_of(record, name)))
