"""Extras as formats need them that can only attach things to sentences."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator

from igtassist.igt.model import Extra, Sentence, Text


def by_sentence(text: Text) -> tuple[list[Extra], list[list[Extra]]]:
    """Those of the whole text, and those of each sentence. One with times goes with the sentence that it starts in."""
    found = [list(sentence.extras) for sentence in text.sentences]
    starts = sorted((s.start, number) for number, s in enumerate(text.sentences) if s.start is not None)
    general = []
    for extra in text.extras:
        if extra.start is None or not starts:
            general.append(extra)
        else:
            found[starts[max(bisect_right(starts, (extra.start, len(found))) - 1, 0)][1]].append(extra)
    return general, found


def of_words(sentence: Sentence) -> Iterator[Extra]:
    """Those of its words and their morphemes."""
    for word in sentence.words:
        yield from word.extras
        for morpheme in word.morphemes:
            yield from morpheme.extras


def label(extra: Extra) -> str:
    return f"{extra.name} ({extra.language})" if extra.language else extra.name


def grouped(extras: Iterable[Extra]) -> dict[str, list[str]]:
    """The values under each label."""
    found: dict[str, list[str]] = {}
    for extra in extras:
        found.setdefault(label(extra), []).append(extra.described)
    return found


def transcription(sentence: Sentence) -> str:
    """A sentence's text, or "" if that is only its words, however they are spaced."""
    letters = "".join(word.form for word in sentence.words)
    return sentence.text * ("".join(sentence.text.split()) != "".join(letters.split()))
