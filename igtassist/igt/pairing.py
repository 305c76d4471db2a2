"""Finding by their spelling which of a text's words each analysed word belongs to."""

from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.distance import Indel

from igtassist.igt.spelling import plain

_LONGEST = 200  # words that are paired; the search grows faster than their number
_MOST_REGROUPED = 15  # words that one line may have more than the other
_DRIFT = 4  # words by which one line may run ahead of the other, beyond their difference in length
_ALIKE = 0.5  # the least similarity of two spellings of one word
_REGROUPING = 1.5  # letters that a pairing must save for each word that it joins or leaves alone
# How many words of the text go with how many of the analysis.
_SHAPES = ((1, 1), (1, 2), (2, 1), (1, 3), (3, 1), (1, 4), (4, 1), (1, 0), (0, 1))


class Pair(NamedTuple):
    """Some neighbouring words of the text, and the analysed words that spell them. Either may be none."""

    words: range
    analysed: range

    @property
    def is_one_to_one(self) -> bool:
        return len(self.words) == len(self.analysed) == 1


def are_alike(one: str, other: str) -> bool:
    return one == other or Indel.normalized_similarity(plain(one), plain(other)) >= _ALIKE


def in_order(size: int) -> list[Pair]:
    """Each word with the analysis in its own place."""
    return [Pair(range(index, index + 1), range(index, index + 1)) for index in range(size)]


def paired(words: Sequence[str], analysed: Sequence[str]) -> list[Pair] | None:
    """The pairs, in order. None if the spellings cannot tell, as when the two lines are in different scripts."""
    if len(words) == len(analysed) and all(map(are_alike, words, analysed)):
        return in_order(len(words))
    is_too_long = max(len(words), len(analysed)) > _LONGEST or abs(len(words) - len(analysed)) > _MOST_REGROUPED
    if is_too_long or not are_alike("".join(words), "".join(analysed)):
        return None
    return _cheapest([plain(word) for word in words], [plain(word) for word in analysed])


def _cheapest(words: list[str], analysed: list[str]) -> list[Pair]:
    """The pairing in which the fewest letters differ."""
    reach = abs(len(words) - len(analysed)) + _DRIFT
    # For each number of words and of analysed words: the least cost of pairing so many, and the last pair.
    best = {(0, 0): (0.0, Pair(range(0), range(0)))}
    for i in range(len(words) + 1):
        for j in range(max(i - reach, 0), min(i + reach, len(analysed)) + 1):
            options = []
            for size, analysed_size in _SHAPES:
                start, analysed_start = i - size, j - analysed_size
                if earlier := best.get((start, analysed_start)):
                    letters = Indel.distance("".join(words[start:i]), "".join(analysed[analysed_start:j]))
                    regrouping = _REGROUPING * abs(size - analysed_size)
                    options.append((earlier[0] + letters + regrouping, Pair(range(start, i), range(analysed_start, j))))
            if options:
                best[i, j] = min(options, key=lambda option: option[0])
    pairs, end = [], (len(words), len(analysed))
    while end != (0, 0):
        pairs.append(best[end][1])
        end = (pairs[-1].words.start, pairs[-1].analysed.start)
    return pairs[::-1]
