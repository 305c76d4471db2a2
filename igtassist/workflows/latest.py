"""Which of a corpus's glosses are the linguist's latest, as far as its files show."""

from collections.abc import Sequence
from contextlib import suppress

from igtassist.errors import FileError
from igtassist.igt.model import Sentence
from igtassist.project.corpus import Source
from igtassist.project.journal import Journal
from igtassist.project.languages import Voice
from igtassist.project.places import moves, outlines

_SAME_TIME = 60  # seconds; files that were copied or unpacked together are equally old


def oldest_file_first(sources: Sequence[Source], sentences: Sequence[Sentence]) -> list[Sentence]:
    """Some sentences of these files, by when their file was last saved, and otherwise in the order that they have."""
    saved = {}
    for source in sources:
        with suppress(OSError):
            saved[source] = source.path.stat().st_mtime
    if len(saved) < 2:
        return list(sentences)
    newest = max(saved.values())
    age = {
        id(sentence): (newest - time) // _SAME_TIME for s, time in saved.items() for sentence in s.document.sentences
    }
    return sorted(sentences, key=lambda sentence: -age.get(id(sentence), 0))


def in_hand(voices: Sequence[Voice], targets: Sequence[Sentence]) -> list[Sentence]:
    """The sentences of the texts that are to be glossed, the latest work last.

    That is the text with the most still to do and, after it, what the journal shows to have been decided lately.
    """
    own = {id(sentence) for voice in voices for sentence in voice.sentences}
    wanted = {identity(sentence) for sentence in targets}
    sources = list(dict.fromkeys(voice.source for voice in voices))
    texts = [[s for s in text.sentences if id(s) in own] for source in sources for text in source.document.texts]
    to_do = [sum(is_waiting(sentence) and identity(sentence) in wanted for sentence in text) for text in texts]
    order = sorted(filter(to_do.__getitem__, range(len(texts))), key=to_do.__getitem__)
    sentences = [sentence for number in order for sentence in texts[number]]

    decisions = sorted((row for source in sources for row in _decided(source)), key=lambda row: row[0])
    sentences += [sentence for _, sentence in decisions if id(sentence) in own]
    last_of_each = {id(sentence): sentence for sentence in reversed(sentences)}
    return list(last_of_each.values())[::-1]


def is_waiting(sentence: Sentence) -> bool:
    """Whether it has a word that no person has glossed."""
    return any(word.is_word and not word.glossed for word in sentence.words)


def identity(sentence: Sentence) -> tuple[str, ...]:
    """A target may be a copy of its file's sentence, without the earlier suggestions."""
    return (sentence.id, *(word.form for word in sentence.words))


def _decided(source: Source) -> list[tuple[int, Sentence]]:
    """The sentences of the journal's open decisions, in order, each with the number of its change."""
    try:
        changes = Journal(source.path).open_changes()
    except FileError:
        return []  # reading the file has already reported that
    sentences = source.document.sentences
    now = outlines(sentences) if changes else []
    decided = []
    for change in changes:
        moved = moves(change.text, now)
        places = (moved(edit.place) for edit in change.edits)
        decided += [(change.number, sentences[place.sentence]) for place in places if place]
    return decided
