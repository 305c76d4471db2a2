"""Texts as one CLDF dataset."""

import mimetypes
from collections.abc import Sequence
from urllib.parse import quote

from igtassist.converters.private_paths import (
    file_name,
    is_on_the_web,
    public_link,
    public_links,
    without_folders,
)
from igtassist.converters.tables.cells import write_separated
from igtassist.converters.tables.own_cldf import extras, layout, words
from igtassist.converters.tables.own_cldf.languages import LanguageTable
from igtassist.converters.tables.own_cldf.layout import NO_TEXT, Row, name_in_language
from igtassist.converters.tables.own_cldf.lists import list_cell
from igtassist.igt.model import Sentence, Text, sentences_of

_URL_SIGNS = "%/:?#[]@!$&'()*+,;="


def write_cldf(texts: Sequence[Text]) -> dict[str, bytes]:
    """The content of each file, by its name. An empty table is written too, so that no older one stays in its place."""
    content = _Content(texts)
    language_ids = list(content.languages.ids.values())
    tables, files = [], {}
    for url, rows in content.tables().items():
        table = layout.TABLES[url].fitted_to(rows, language_ids)
        names = [column.name for column in table.columns]
        files[url] = write_separated([names, *([row.get(name) for name in names] for row in rows)], codec="utf-8")
        tables.append(table)
    return {layout.METADATA: layout.metadata(tables)} | files


class _Content:
    """The rows of all tables."""

    def __init__(self, texts: Sequence[Text]) -> None:
        self.languages = LanguageTable()
        self._speaker_ids: dict[str, int] = {}  # by name
        self._media_ids: dict[str, int] = {}  # by address
        self._texts: list[Row] = []
        self._examples: list[Row] = []
        self._extras: list[Row] = []
        # Columns that repeat others more exactly are filled in every row or in none, which is simpler for scripts.
        sentences = list(sentences_of(texts))
        self._has_tokens = any([word.form for word in each.words] != each.text.split() for each in sentences)
        self._has_exact_lines = any(words.needs_exact_lines(word) for each in sentences for word in each.words)
        self._has_note_lists = any(len(each.notes) > 1 for each in sentences)
        for number, text in enumerate(texts, 1):
            self._add(text, number)

    def tables(self) -> dict[str, list[Row]]:
        return {
            layout.EXAMPLES: self._examples,
            layout.LANGUAGES: self.languages.rows(),
            layout.TEXTS: self._texts,
            layout.SPEAKERS: [{"ID": number, "Name": name} for name, number in self._speaker_ids.items()],
            layout.MEDIA: [{"ID": number} | _media_cells(address) for address, number in self._media_ids.items()],
            layout.EXTRAS: [{"ID": number} | row for number, row in enumerate(self._extras, 1)],
        }

    def _add(self, text: Text, text_id: int) -> None:
        title = without_folders(text.title)
        in_text: Row = {"Contribution_ID": text_id}
        self._texts.append({"ID": text_id, "Name": title} | self._text_cells(text))
        self._extras += extras.rows_of(text, in_text)
        for position, sentence in enumerate(text.sentences, 1):
            example_id = f"{text_id}-{position}"
            language_id = self.languages.id_of(sentence.language or text.language)
            row = in_text | {"ID": example_id, "Language_ID": language_id, "Text": title, "Position": position}
            row |= self._sentence_cells(sentence)
            row |= self._translation_cells(sentence)
            row |= self._word_cells(sentence)
            self._examples.append(row)
            self._extras += extras.rows_within(sentence, in_text | {"Example_ID": example_id})

    def _text_cells(self, text: Text) -> Row:
        links = public_links(text)
        return {
            "Language_ID": self.languages.id_of(text.language),
            "Gloss_Language_ID": text.gloss_language and self.languages.id_of(text.gloss_language),
            "Recording": list_cell(links),
            "Media_ID": "\t".join(filter(None, map(self._media_id, links))),
            "GUID": text.guid,
        }

    def _sentence_cells(self, sentence: Sentence) -> Row:
        notes = [without_folders(note) for note in sentence.notes]
        link = public_link(sentence.media)
        return {
            "Primary_Text": sentence.text or NO_TEXT,
            "Comment": "; ".join(notes),
            "Notes": list_cell(notes) if self._has_note_lists else "",
            "Reference": without_folders(sentence.id),
            "Speaker": sentence.speaker,
            "Speaker_ID": _number_of(sentence.speaker, self._speaker_ids) if sentence.speaker else "",
            "Start": sentence.start,
            "End": sentence.end,
            "Recording": link,
            "Media_ID": self._media_id(link),
            "Problem": sentence.problem,
            "GUID": sentence.guid,
        }

    def _translation_cells(self, sentence: Sentence) -> Row:
        """Further translations get columns and not rows, so that each row stays one sentence."""
        filled = [(tag, translation) for tag, translation in sentence.translations.items() if translation]
        if not filled:
            return {}
        (first_tag, first), *further = filled
        cells = {"Translated_Text": first, "Meta_Language_ID": first_tag and self.languages.id_of(first_tag)}
        for tag, translation in further:
            cells[name_in_language("Translated_Text", self.languages.id_of(tag))] = translation
        return cells

    def _word_cells(self, sentence: Sentence) -> Row:
        cells = words.standard_cells(sentence.words) | words.further_cells(sentence.words, self.languages.id_of)
        if self._has_tokens:
            cells["Written_Tokens"] = list_cell(word.form for word in sentence.words)
        if self._has_exact_lines:
            cells |= words.exact_cells(sentence.words)
        return cells

    def _media_id(self, link: str) -> str:
        """A dataset is invalid if its MediaTable has a file that can neither be fetched nor found in its folder."""
        return str(_number_of(link, self._media_ids)) if is_on_the_web(link) else ""


def _number_of(key: str, numbers: dict[str, int]) -> int:
    """A key that is new gets the next number."""
    return numbers.setdefault(key, len(numbers) + 1)


def _media_cells(address: str) -> Row:
    name = file_name(address.partition("?")[0])
    media_type = mimetypes.guess_type(name)[0] or "application/octet-stream"
    return {"Name": name, "Media_Type": media_type, "Download_URL": quote(address, safe=_URL_SIGNS)}
