"""Which of a file's texts is the one that came from the original."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from igtassist.converters.document import Document
from igtassist.igt.model import Text, words_of
from igtassist.workflows.merge.linking import Ground, Link, links_between
from igtassist.workflows.merge.utterances import Utterance, phrases, utterances_of

_TRIED = 5  # texts that are linked in any case, of those that have the most in common with the original
_ALIKE = 0.9  # a text that fits this well, compared with the best, is another copy of it
_FEW = 12  # words that any text of a project may share with the original
_OF_A_PART = 0.8  # the share of a further text's words that must be the original's, and in no text before it


@dataclass(eq=False)
class Version:
    """A glossed text, with its links to the original."""

    text: Text
    utterances: list[Utterance]
    links: list[Link]

    @property
    def is_timed_alike(self) -> bool:
        return 2 * sum(link.ground is Ground.SAME_TIMES for link in self.links) > len(self.links)

    @property
    def fit(self) -> float:
        return sum(link.overlap.gain for link in self.links)


def chosen_version(original: Document, glossed: Document, numbers: set[int]) -> tuple[Version | None, list[Version]]:
    """The text to merge, and the other versions of the original. Only the sentences in `numbers` count.

    A recording may have become several texts. Those are then joined.
    """
    versions = _ranked(list(_versions(original, list(_texts(glossed, numbers)))))
    parts: list[Version] = []
    covered: set[Utterance] = set()
    for version in versions:
        links = [link for link in version.links if link.original not in covered]
        if not parts or _linked(links) >= _OF_A_PART * _size(version.utterances):
            parts.append(version)
            version.links = links
            covered.update(link.original for link in links)
    return _joined(parts) if parts else None, [version for version in versions if version not in parts]


def _size(utterances: Iterable[Utterance]) -> int:
    return sum(len(utterance.keys) for utterance in utterances)


def _linked(links: Iterable[Link]) -> int:
    return sum(len(link.overlap.glossed) for link in links)


def _marks(utterances: Sequence[Utterance]) -> set[Hashable]:
    """The times count too, since a text may have been respelled throughout."""
    marks = {mark for utterance in utterances for mark in phrases(utterance)}
    return marks | {utterance.span for utterance in utterances if utterance.span}


def _texts(glossed: Document, numbers: set[int]) -> Iterator[Version]:
    start = 0
    for text in glossed.texts:
        own = range(start, start + len(text.sentences))
        start = own.stop
        if utterances := utterances_of(glossed, filter(numbers.__contains__, own)):
            yield Version(text, utterances, [])


def _versions(original: Document, texts: Sequence[Version]) -> Iterator[Version]:
    """Those of which most is in the original, or which have most of it. They get their links."""
    originals = utterances_of(original, range(len(original.sentences)))
    known, size = _marks(originals), _size(originals)
    likeness, contained = {}, set()
    for text in texts:
        marks = _marks(text.utterances)
        shared = len(marks & known)
        likeness[text] = shared / (len(marks) + len(known) - shared)
        if 2 * shared > len(marks):
            contained.add(text)
    likeliest = sorted(texts, key=likeness.__getitem__, reverse=True)[:_TRIED]
    for text in (text for text in texts if text in contained or text in likeliest):
        text.links = links_between(text.utterances, originals, original.texts[0].media_offsets.values())
        linked = _linked(text.links)
        is_enough = len(texts) == 1 or text.is_timed_alike or linked >= min(_FEW, size / 2)
        if is_enough and 2 * linked > min(size, _size(text.utterances)):
            yield text


def _ranked(versions: Sequence[Version]) -> list[Version]:
    """The one that fits best comes first. Of several copies of it, that is the one with the times and the glosses."""
    best = max((version.fit for version in versions), default=0)

    def rank(version: Version) -> tuple[bool, bool, int, float]:
        if version.fit < _ALIKE * best:
            return False, False, 0, version.fit
        done = sum(word.glossed for word in words_of([version.text]))
        return True, bool(done) and version.is_timed_alike, done, version.fit

    return sorted(versions, key=rank, reverse=True)


def _joined(parts: Sequence[Version]) -> Version:
    parts = sorted(parts, key=lambda part: part.utterances[0].number)
    title = ", ".join(filter(None, (part.text.title for part in parts)))
    text = replace(parts[0].text, title=title, sentences=[own for part in parts for own in part.text.sentences])
    utterances = [utterance for part in parts for utterance in part.utterances]
    return Version(text, utterances, [link for part in parts for link in part.links])
