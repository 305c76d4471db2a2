"""The glossed words that each original sentence is to get, and those that have no sentence there."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from igtassist.igt.model import Word
from igtassist.igt.spelling import join_words
from igtassist.workflows.merge.choosing import Version
from igtassist.workflows.merge.linking import Link
from igtassist.workflows.merge.report import Recut, Unmatched, Where


class Arrivals:
    """A version's tokens, shared out among the original's sentences."""

    def __init__(self, version: Version) -> None:
        self._version = version
        self._indexes = {id(sentence): index for index, sentence in enumerate(version.text.sentences)}
        self._tokens: dict[Link, range] = {}
        self._by_glossed: dict[int, list[Link]] = {}  # by the sentence's index in its text
        self.links: dict[int, list[Link]] = {}  # by the original's number
        for link in sorted(version.links, key=lambda link: link.overlap.glossed.start):
            self._by_glossed.setdefault(self._index_of(link), []).append(link)
        for link in sorted(version.links, key=lambda link: (link.original.number, link.overlap.original.start)):
            self.links.setdefault(link.original.number, []).append(link)
        for links in self._by_glossed.values():
            self._tokens |= _tokens_of(links)

    def _index_of(self, link: Link) -> int:
        return self._indexes[id(link.glossed.sentence)]

    def words_for(self, number: int) -> list[Word]:
        return [link.glossed.sentence.words[index] for link in self.links[number] for index in self._tokens[link]]

    def problem_of(self, number: int) -> str:
        """Why the lines of these words do not align in the glossed text, or ""."""
        return next(filter(None, (link.glossed.sentence.problem for link in self.links[number])), "")

    def recut(self) -> Iterator[Recut]:
        for number, links in self.links.items():
            indexes = list(dict.fromkeys(map(self._index_of, links)))
            sharing = {link.original for index in indexes for link in self._by_glossed[index]}
            if len(indexes) > 1 or len(sharing) > 1:
                sentence = links[0].original.sentence
                yield Recut(Where.of(number, sentence), sentence.text, tuple(index + 1 for index in indexes))

    def new(self) -> Iterator[Unmatched]:
        """The glossed sentences, and the parts of some, that belong to no original one."""
        spoken = {id(utterance.sentence): utterance.positions for utterance in self._version.utterances}
        for index, sentence in enumerate(self._version.text.sentences):
            taken = {token for link in self._by_glossed.get(index, ()) for token in self._tokens[link]}
            for is_taken, run in groupby(range(len(sentence.words)), key=taken.__contains__):
                tokens = list(run)
                words = [sentence.words[token] for token in tokens]
                analyses = sum(bool(word.statuses) for word in words)
                if not is_taken and (analyses or set(tokens).intersection(spoken.get(id(sentence), ()))):
                    yield Unmatched(Where.of(index, sentence), join_words(words), analyses)


def _tokens_of(links: Sequence[Link]) -> dict[Link, range]:
    """Each link of one glossed sentence with its words, and with the punctuation and pauses around those."""
    found, stop, last = {}, 0, 0
    for link in links:
        positions, words = link.glossed.positions, link.overlap.glossed
        start = stop if words.start == last else positions[words.start]
        stop, last = _end_of(link), words.stop
        found[link] = range(start, stop)
    return found


def _end_of(link: Link) -> int:
    """Where sentences were joined, the first keeps only the marks that it ends with in the original."""
    tokens, positions, words = link.glossed.sentence.words, link.glossed.positions, link.overlap.glossed
    if words.stop == len(positions):
        return len(tokens)
    last_word = link.original.positions[link.overlap.original.stop - 1]
    closing = [word.form for word in link.original.sentence.words[last_word + 1 :]]
    stop = positions[words.stop - 1] + 1
    while stop < positions[words.stop] and tokens[stop].form in closing:
        closing.remove(tokens[stop].form)
        stop += 1
    return stop
