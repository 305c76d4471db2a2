"""Which of a corpus's glosses are the linguist's latest, as far as its files show."""

from collections.abc import Sequence
from contextlib import suppress
from math import inf
from operator import itemgetter

from igtassist.errors import FileError
from igtassist.igt.model import Sentence, Text, Word
from igtassist.project.corpus import Source
from igtassist.project.journal import Journal
from igtassist.project.languages import Voice
from igtassist.project.places import moves, outlines

_SAME_TIME = 60  # seconds; files that were copied or unpacked together are equally old


def oldest_file_first(sources: Sequence[Source], sentences: Sequence[Sentence]) -> list[Sentence]:
    """Some sentences, by when a person last saved their file, and otherwise in the order that they have.

    One that is in no text, as an analysis that FLEx has approved and nothing uses, is the oldest.
    """
    saved = {}
    for source in sources if len(sources) > 1 else ():
        with suppress(OSError):
            saved[source] = Journal(source.path).last_worked_on()
    if not saved:
        return list(sentences)
    newest = max(saved.values())
    ages: dict[int, float] = {}
    for source, time in saved.items():
        ages |= dict.fromkeys(map(id, source.document.sentences), (newest - time) // _SAME_TIME)
    return sorted(sentences, key=lambda sentence: -ages.get(id(sentence), inf))


def in_hand(voices: Sequence[Voice], targets: Sequence[Sentence]) -> tuple[list[Sentence], list[Sentence]]:
    """The sentences of the texts that are to be glossed, and the words that the journals show to have been decided.

    Each has the latest work last. Of the texts, that is taken to be the one with the most still to do.
    """
    own = {id(sentence) for voice in voices for sentence in voice.sentences}
    wanted = set(map(identity, targets))
    sources = list(dict.fromkeys(voice.source for voice in voices))

    def to_do(text: Text) -> int:
        return sum(identity(sentence) in wanted and is_waiting(sentence) for sentence in text.sentences)

    texts = [(to_do(text), text) for source in sources for text in source.document.texts]
    texts.sort(key=itemgetter(0))
    sentences = [sentence for waiting, text in texts if waiting for sentence in text.sentences]
    decisions = sorted((row for source in sources for row in _decided(source)), key=itemgetter(0))
    # The other words of their sentences may be much older, so each decided word stands alone.
    words: dict[int, Word] = {}
    for _, sentence, word in decisions:
        if id(sentence) in own:
            words.pop(id(word), None)  # only its latest place counts
            words[id(word)] = word
    return [sentence for sentence in sentences if id(sentence) in own], [Sentence(words=[w]) for w in words.values()]


def is_waiting(sentence: Sentence) -> bool:
    """Whether it has a word that no person has glossed."""
    return any(word.is_word and not word.glossed for word in sentence.words)


def identity(sentence: Sentence) -> tuple[str, ...]:
    """A target may be a copy of its file's sentence, without the earlier suggestions."""
    return (sentence.id, *(word.form for word in sentence.words))


def _decided(source: Source) -> list[tuple[int, Sentence, Word]]:
    """The journal's open decisions, in order: the number of the change, the sentence and the word."""
    try:
        changes = [change for change in Journal(source.path).open_changes() if change.is_open]
    except FileError:
        return []  # reading the file has already reported that
    sentences = source.document.sentences
    now = outlines(sentences) if changes else []
    decided = []
    for change in changes:
        moved = moves(change.text, now)
        places = (moved(edit.place) for edit in change.decisions)
        for sentence, word in filter(None, places):
            decided.append((change.number, sentences[sentence], sentences[sentence].words[word]))
    return decided
