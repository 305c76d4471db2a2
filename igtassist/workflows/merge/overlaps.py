"""Where two runs of words say the same, if one may begin or end within the other."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz.distance import Indel

# What a letter costs that only one side has. Unrelated words share about 40% of theirs, and so never gain.
_DIFFERING = 2.5


class Overlap(NamedTuple):
    """Some words of a glossed sentence, and those of an original that they stand for."""

    glossed: range
    original: range
    letters: int  # on both sides together
    distance: int  # the letters that only one side has

    @property
    def gain(self) -> float:
        return self.letters - _DIFFERING * self.distance

    @property
    def similarity(self) -> float:
        return 1 - self.distance / self.letters


class Run:
    """Some neighbouring words of a sentence."""

    def __init__(self, keys: Sequence[str], words: range) -> None:
        self.words = words
        own = keys[words.start : words.stop]
        self.letters = "".join(own)
        self._offsets = [0, *accumulate(map(len, own))]

    def letters_of(self, words: range) -> str:
        first = self.words.start
        return self.letters[self._offsets[words.start - first] : self._offsets[words.stop - first]]

    def parts_from(self, start: int, length: int) -> Iterator[range]:
        """Those that begin at a word, and have about so many letters."""
        first = self.words.start
        nearest = first + bisect_left(self._offsets, self._offsets[start - first] + length)
        for stop in range(max(nearest - 2, start + 1), min(nearest + 1, self.words.stop) + 1):
            yield range(start, stop)


def _measured(glossed: Run, theirs: range, original: Run, ours: range) -> Overlap:
    one, other = glossed.letters_of(theirs), original.letters_of(ours)
    return Overlap(theirs, ours, len(one) + len(other), Indel.distance(one, other))


def whole_overlap(glossed: Run, original: Run) -> Overlap:
    return _measured(glossed, glossed.words, original, original.words)


def best_overlap(glossed: Run, original: Run, *, from_the_end: bool) -> Overlap:
    """It begins where one of the runs begins, and ends where one ends. Of equals it is the first, or the last."""
    if glossed.letters == original.letters:
        return whole_overlap(glossed, original)
    starts = [(start, original.words.start) for start in glossed.words]
    starts += [(glossed.words.start, start) for start in original.words[1:]]
    overlaps = [overlap for start in starts for overlap in _overlaps_from(glossed, original, *start)]
    best = max(reversed(overlaps) if from_the_end else overlaps, key=lambda overlap: overlap.gain)
    # Words that were added in the middle hide where the original ends. What follows may be the next sentence.
    while len(best.glossed) > 1 and best.original.stop == original.words.stop:
        shorter = _measured(glossed, best.glossed[:-1], original, best.original)
        if shorter.gain <= best.gain:
            break
        best = shorter
    return best


def _overlaps_from(glossed: Run, original: Run, their_start: int, our_start: int) -> Iterator[Overlap]:
    theirs, ours = range(their_start, glossed.words.stop), range(our_start, original.words.stop)
    yield _measured(glossed, theirs, original, ours)
    for part in original.parts_from(our_start, len(glossed.letters_of(theirs))):
        yield _measured(glossed, theirs, original, part)
    for part in glossed.parts_from(their_start, len(original.letters_of(ours))):
        yield _measured(glossed, part, original, ours)
