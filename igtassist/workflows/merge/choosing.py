"""Which of a file's texts is the one that came from the original."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

from igtassist.converters.document import Document
from igtassist.igt.model import Text, words_of
from igtassist.workflows.merge.linking import Ground, Link, links_between
from igtassist.workflows.merge.utterances import Utterance, phrases, utterances_of

_TRIED = 5  # texts that are linked, of those that have the most in common with the original
_ALIKE = 0.9  # a text that fits this well, compared with the best, is another copy of it
_FEW = 12  # words that any text of a project may share with the original


@dataclass
class Version:
    """A glossed text, with its links to the original."""

    text: Text
    utterances: list[Utterance]
    links: list[Link]

    @property
    def linked(self) -> int:
        """The number of words that are found in the original."""
        return sum(len(link.overlap.glossed) for link in self.links)

    @property
    def is_timed_alike(self) -> bool:
        return 2 * sum(link.ground is Ground.SAME_TIMES for link in self.links) > len(self.links)


def _size(utterances: Iterable[Utterance]) -> int:
    return sum(len(utterance.keys) for utterance in utterances)


def _marks(utterances: Sequence[Utterance]) -> set[Hashable]:
    """The times count too, since a text may have been respelled throughout."""
    marks = {mark for utterance in utterances for mark in phrases(utterance)}
    return marks | {utterance.span for utterance in utterances if utterance.span}


def versions_of(original: Document, glossed: Document, numbers: set[int]) -> list[Version]:
    """The texts that are versions of the original, the one to merge first. Only the sentences in `numbers` count."""
    originals = utterances_of(original, range(len(original.sentences)))
    known, size = _marks(originals), _size(originals)
    versions, start = [], 0
    for text in glossed.texts:
        own = range(start, start + len(text.sentences))
        start = own.stop
        if utterances := utterances_of(glossed, filter(numbers.__contains__, own)):
            versions.append(Version(text, utterances, []))

    def in_common(version: Version) -> float:
        marks = _marks(version.utterances)
        return len(marks & known) / len(marks | known)

    def is_version(version: Version) -> bool:
        is_enough = len(versions) == 1 or version.is_timed_alike or version.linked >= min(_FEW, size / 2)
        return is_enough and 2 * version.linked > min(size, _size(version.utterances))

    def fit(version: Version) -> float:
        return sum(link.overlap.gain for link in version.links)

    likeliest = sorted(versions, key=in_common, reverse=True)[:_TRIED]
    for version in likeliest:
        version.links = links_between(version.utterances, originals, original.texts[0].media_offsets.values())
    found = list(filter(is_version, likeliest))
    best = max(map(fit, found), default=0)

    def rank(version: Version) -> tuple[bool, bool, int, float]:
        if fit(version) < _ALIKE * best:
            return False, False, 0, fit(version)
        done = sum(word.glossed for word in words_of([version.text]))
        return True, bool(done) and version.is_timed_alike, done, fit(version)

    return sorted(found, key=rank, reverse=True)
