"""Sentences as they are compared: by the letters of their words, however those are cut and punctuated."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from igtassist import limits
from igtassist.converters.document import Document
from igtassist.igt.model import Kind, Sentence, Word
from igtassist.igt.spelling import kind_of, plain

_LABEL = re.compile(r"<<\w+>")


@dataclass(eq=False)
class Utterance:
    """A sentence that has words."""

    number: int  # as in a `Place`
    sentence: Sentence
    voice: str
    positions: list[int]  # of its words among its tokens
    keys: list[str]  # their plain spellings

    @property
    def letters(self) -> str:
        return "".join(self.keys)

    @property
    def span(self) -> tuple[int, int] | None:
        start, end = self.sentence.start, self.sentence.end
        return None if start is None or end is None else (start, end)

    @property
    def translations(self) -> list[str]:
        return [plain(translation) for translation in self.sentence.translations.values()]


def label_of(form: str) -> str:
    """What a hesitation or a foreign word may begin with, as `<<fp>` in `<<fp>uh>`."""
    label = _LABEL.match(form)
    return label[0] if label else ""


@lru_cache(maxsize=2**17)
def key_of(form: str) -> str:
    """A word's letters, without its label."""
    return plain(form.removeprefix(label_of(form)))


def _is_word(form: str) -> bool:
    return (kind_of(form) is Kind.WORD or bool(label_of(form))) and bool(key_of(form))


def _is_in_label(words: Sequence[Word], index: int) -> bool:
    """FLEx cuts a label, or a pause such as `<p:>`, into a word and some punctuation."""
    if not index or not words[index - 1].form.endswith("<"):
        return False
    before = "".join(word.form for word in words[max(index - 2, 0) : index])
    after = "".join(word.form for word in words[index + 1 : index + 3])
    return after.startswith(":>") or (before.endswith("<<") and after.startswith(">"))


def spoken(words: Sequence[Word]) -> list[int]:
    """The positions of the words that have letters or, if there are none, of the numbers.

    Only the form counts, since FLEx and ELAN disagree on what is punctuation.
    """
    found = [index for index, word in enumerate(words) if _is_word(word.form) and not _is_in_label(words, index)]
    return [index for index in found if not key_of(words[index].form).isdigit()] or found


def utterances_of(document: Document, numbers: Iterable[int]) -> list[Utterance]:
    found = []
    for number in numbers:
        sentence = document.sentences[number]
        positions = spoken(sentence.words)
        if 0 < len(positions) <= limits.SENTENCE_WORDS:
            keys = [key_of(sentence.words[index].form) for index in positions]
            found.append(Utterance(number, sentence, document.voice_of(number), positions, keys))
    return found


def wording(utterance: Utterance) -> list[Hashable]:
    return [utterance.letters]


def transcription(utterance: Utterance) -> list[Hashable]:
    return [plain(utterance.sentence.text)]


def phrases(utterance: Utterance) -> list[Hashable]:
    """All that it says, and each two neighbouring words."""
    return [utterance.letters, *pairwise(utterance.keys)]


def sharing_alone(
    glossed: Sequence[Utterance], originals: Sequence[Utterance], marks_of: Callable[[Utterance], list[Hashable]]
) -> Iterator[tuple[Utterance, Utterance]]:
    """The pairs that have a mark in common which no other sentence of either text has."""
    theirs, ours = _only_holders(glossed, marks_of), _only_holders(originals, marks_of)
    return iter(dict.fromkeys((utterance, ours[mark]) for mark, utterance in theirs.items() if mark in ours))


def _only_holders(
    utterances: Sequence[Utterance], marks_of: Callable[[Utterance], list[Hashable]]
) -> dict[Hashable, Utterance]:
    held = [(mark, utterance) for utterance in utterances for mark in dict.fromkeys(marks_of(utterance))]
    counts = Counter(mark for mark, _ in held)
    return {mark: utterance for mark, utterance in held if counts[mark] == 1}
