"""The table of extras: a row for each value that is carried along, with the place that it belongs to."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

from igtassist.converters.private_paths import without_folders
from igtassist.converters.tables.cldf_dataset import Record
from igtassist.converters.tables.own_cldf.layout import Row
from igtassist.converters.tables.own_cldf.lists import cell_of, number_in
from igtassist.igt.model import Extra, Morpheme, Sentence, Text, Word

Holder = Text | Sentence | Word | Morpheme
_Part = TypeVar("_Part", Word, Morpheme)
# The column of each attribute that is text.
_COLUMNS = {
    "name": "Name",
    "value": "Value",
    "language": "Language_Tag",
    "type": "Type",
    "speaker": "Speaker",
    "vocabulary": "Vocabulary",
}


def rows_of(holder: Holder, place: Row) -> Iterator[Row]:
    """`place` has the cells that say where the holder is."""
    for extra in holder.extras:
        cells = {name: without_folders(getattr(extra, attribute)) for attribute, name in _COLUMNS.items()}
        yield place | cells | {"Start": extra.start, "End": extra.end}


def rows_within(sentence: Sentence, place: Row) -> Iterator[Row]:
    """Those of a sentence, of its words and of their morphemes."""
    yield from rows_of(sentence, place)
    for word_number, word in enumerate(sentence.words, 1):
        word_place = place | {"Word_Number": word_number}
        yield from rows_of(word, word_place)
        for number, morpheme in enumerate(word.morphemes, 1):
            yield from rows_of(morpheme, word_place | {"Morpheme_Number": number})


def extra_of(record: Record, start: int | None, end: int | None) -> Extra:
    return Extra(**{attribute: cell_of(record, name) for attribute, name in _COLUMNS.items()}, start=start, end=end)


def holder_of(record: Record, texts: Mapping[str, Text], sentences: Mapping[str, Sentence]) -> Holder | None:
    """What a row belongs to. If its word or morpheme is gone, that is the next larger thing."""
    if not record["Example_ID"]:
        return texts.get(record["Contribution_ID"])
    sentence = sentences.get(record["Example_ID"])
    word = _numbered(sentence.words, record["Word_Number"]) if sentence else None
    morpheme = _numbered(word.morphemes, record["Morpheme_Number"]) if word else None
    return morpheme or word or sentence


def _numbered(parts: Sequence[_Part], cell: str) -> _Part | None:
    number = number_in(cell) or 0
    return parts[number - 1] if 0 < number <= len(parts) else None
