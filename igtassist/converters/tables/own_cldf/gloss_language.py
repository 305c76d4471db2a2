"""Reading a dataset for the glosses in one of its further languages."""

from collections import Counter
from collections.abc import Sequence

from igtassist.converters.tables.own_cldf.languages import UNDECLARED
from igtassist.igt import language_tags, slots
from igtassist.igt.model import Line, Text, Word, words_of


def _further_languages(word: Word) -> list[str]:
    return list(dict.fromkeys(tag for part in (word, *word.morphemes) for tag in part.other_glosses))


def gloss_counts(texts: Sequence[Text]) -> Counter[str]:
    """How many of the words that people have glossed have a gloss in each language."""
    counts: Counter[str] = Counter()
    for text in texts:
        for word in words_of([text]):
            if word.glossed:
                counts.update([text.gloss_language, *_further_languages(word)])
    return counts


def make_main(text: Text, wanted: str) -> None:
    """If a text has further glosses in the wanted language, these change places with its main ones."""
    if not wanted or language_tags.same(text.gloss_language, wanted):
        return
    words = [word for sentence in text.sentences for word in sentence.words]
    tag = next((tag for word in words for tag in _further_languages(word) if language_tags.same(tag, wanted)), "")
    if not tag:
        return
    new_lines = {}
    for line in (Line.GLOSS, Line.WORD_GLOSS):
        new_lines[line.value] = line.in_language(text.gloss_language or UNDECLARED)
        new_lines[line.in_language(tag)] = line.value
    for word in words:
        _move(word, new_lines)
    text.gloss_language = tag


def _move(word: Word, new_lines: dict[str, str]) -> None:
    """Move the values of some lines to others, with their statuses."""
    moved = [(slot, value, slots.status(word, slot)) for slot, value in slots.values(word).items()]
    moved = [each for each in moved if each[0].line in new_lines]
    for slot, _, _ in moved:
        slots.put(word, slot, "")
    for slot, value, status in moved:
        slots.put(word, slot._replace(line=new_lines[slot.line]), value, status)
