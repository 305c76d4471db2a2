"""Which glossed words stand for which of an original sentence's, and how they differ."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Indel, Levenshtein

from igtassist.igt import pairing
from igtassist.igt.model import Word
from igtassist.igt.pairing import Pair
from igtassist.igt.spelling import APOSTROPHES, fold, is_punctuation, join_words, plain
from igtassist.workflows.merge.utterances import key_of, label_of, spoken

_SLIP = 2  # letters by which a word may have been respelled, if that is no more than half of it
# FLEx takes these for punctuation, unless it has been told otherwise.
_OFTEN_CUT_OFF = APOSTROPHES + "0123456789⁰¹²³⁴⁵⁶⁷⁸⁹"


class Counterpart(NamedTuple):
    """Some tokens of the original, and those that the glossed text has in their place. Either may be none."""

    start: int
    old: tuple[Word, ...]
    new: tuple[Word, ...]

    @property
    def stop(self) -> int:
        return self.start + len(self.old)

    @property
    def forms(self) -> tuple[str, str]:
        return join_words(list(self.old)), join_words(list(self.new))

    @property
    def differs(self) -> bool:
        """Whether someone has changed the words. Capitals, and where a program cuts at punctuation, do not count."""
        old, new = ("".join(bare_spelling(word.form) for word in words) for words in (self.old, self.new))
        if not self.old or new not in (old, old.strip(_OFTEN_CUT_OFF)):
            return True
        return len(self.old) > 1 or not _is_unbroken(self.new)

    @property
    def is_alike(self) -> bool:
        """Whether the analysis of the new words could be one of the old."""
        return bool(self.old) and (not self.differs or is_respelling(*self.forms))


def is_respelling(old: str, new: str) -> bool:
    """Whether the two may be one word."""
    old, new = key_of(old), key_of(new)
    half = max(len(old), len(new), 2) // 2
    return pairing.are_alike(old, new) or Levenshtein.distance(old, new) <= min(_SLIP, half)


def bare_spelling(form: str) -> str:
    """Without its label, its capitals and its punctuation."""
    letters = fold(form.removeprefix(label_of(form)))
    return "".join(c for c in letters if not is_punctuation(c) and unicodedata.category(c) != "Cf")


def _is_unbroken(tokens: Sequence[Word]) -> bool:
    """Whether they are one word that was cut at its hyphens, apostrophes or tone numbers."""
    have_letters = [any(map(str.isalpha, plain(token.form))) for token in tokens]
    return not any(map(all, pairwise(have_letters)))


def counterparts(old: Sequence[Word], new: Sequence[Word]) -> list[Counterpart]:
    """In order, for all words, and for the other tokens that have an analysis."""
    ours, theirs = spoken(old), spoken(new)
    found: list[Counterpart] = []
    old_start = new_start = 0
    for pair in _pairs([old[index].form for index in ours], [new[index].form for index in theirs]):
        old_run, new_run = _tokens(ours, pair.words, old_start), _tokens(theirs, pair.analysed, new_start)
        if new_run:
            found += _other_tokens(old, range(old_start, old_run.start), new[new_start : new_run.start])
        found.append(Counterpart(old_run.start, tuple(old[i] for i in old_run), tuple(new[i] for i in new_run)))
        old_start, new_start = old_run.stop, new_run.stop
    found += _other_tokens(old, range(old_start, len(old)), new[new_start:])
    return _with_moved_words(found)


def _with_moved_words(found: list[Counterpart]) -> list[Counterpart]:
    """Words that are missing in one place and added in another are the same ones. They stay where they are."""
    missing = {key_of(own.forms[0]): index for index, own in enumerate(found) if not own.new}
    paired = dict(enumerate(found))
    for index, added in enumerate(found):
        if not added.old and (home := missing.pop(key_of(added.forms[1]), None)) is not None:
            paired[home] = found[home]._replace(new=added.new)
            del paired[index]
    return list(paired.values())


def _tokens(positions: Sequence[int], words: range, otherwise: int) -> range:
    return range(positions[words[0]], positions[words[-1]] + 1) if words else range(otherwise, otherwise)


def _other_tokens(old: Sequence[Word], between: range, new: Sequence[Word]) -> Iterator[Counterpart]:
    """Numbers, zeros and the like may be glossed too."""
    start = between.start
    for word in new:
        twins = (index for index in range(start, between.stop) if fold(old[index].form) == fold(word.form))
        twin = next(twins, None)
        if word.statuses:
            yield Counterpart(start, (), (word,)) if twin is None else Counterpart(twin, (old[twin],), (word,))
        start = start if twin is None else twin + 1


def _pairs(old: Sequence[str], new: Sequence[str]) -> Iterator[Pair]:
    old, new = list(map(key_of, old)), list(map(key_of, new))
    # Words that were split and joined may be as many as before, and still alike.
    is_recut = old != new and "".join(old) == "".join(new)
    pairs = None if is_recut and len(old) == len(new) else pairing.paired(old, new)
    for pair in pairs or _between_equal_words(old, new):
        yield from _trimmed(pair, old, new)


def _between_equal_words(old: Sequence[str], new: Sequence[str]) -> Iterator[Pair]:
    """For sentences that are too long, or too unlike, to be paired as a whole."""
    old_start = new_start = 0
    for block in Indel.editops(old, new).as_matching_blocks():
        ours, theirs = range(old_start, block.a), range(new_start, block.b)
        pairs = pairing.paired([old[i] for i in ours], [new[i] for i in theirs])
        if pairs is None and len(ours) == len(theirs):
            pairs = pairing.in_order(len(ours))
        elif pairs is None:
            pairs = [Pair(range(len(ours)), range(0)), Pair(range(0), range(len(theirs)))]
        yield from (_moved(pair, old_start, new_start) for pair in pairs)
        yield from (_moved(pair, block.a, block.b) for pair in pairing.in_order(block.size))
        old_start, new_start = block.a + block.size, block.b + block.size


def _moved(pair: Pair, old: int, new: int) -> Pair:
    words, analysed = pair
    return Pair(range(words.start + old, words.stop + old), range(analysed.start + new, analysed.stop + new))


def _trimmed(pair: Pair, old: Sequence[str], new: Sequence[str]) -> list[Pair]:
    """A word that was added or taken out is no part of its neighbour."""

    def distance(own: Pair) -> int:
        return Indel.distance("".join(old[i] for i in own.words), "".join(new[i] for i in own.analysed))

    words, analysed = pair
    if not words or not analysed or pair.is_one_to_one:
        return [pair] if words or analysed else []
    nothing = range(0)
    if len(words) > 1:
        first, without_first = Pair(words[:1], nothing), Pair(words[1:], analysed)
        last, without_last = Pair(words[-1:], nothing), Pair(words[:-1], analysed)
    else:
        first, without_first = Pair(nothing, analysed[:1]), Pair(words, analysed[1:])
        last, without_last = Pair(nothing, analysed[-1:]), Pair(words, analysed[:-1])
    if distance(without_first) < min(distance(pair), distance(without_last)):
        return [first, *_trimmed(without_first, old, new)]
    if distance(without_last) < distance(pair):
        return [*_trimmed(without_last, old, new), last]
    return [pair]
