"""Finding a word again, after another program has added, removed, moved, split or joined sentences."""

import zlib
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence

from msgspec import Struct
from rapidfuzz.distance import Levenshtein

from igtassist.igt.model import Place, Sentence
from igtassist.igt.spelling import nfc

_RUN = 4  # words of one sentence that are the same by more than chance, in a passage that is mostly another


class Outline(Struct, frozen=True, array_like=True):
    """What a sentence is known by."""

    label: str  # its id and its time, which tell apart sentences that say the same
    translation: int  # a checksum; 0 if it has none
    words: tuple[str, ...]

    @property
    def content(self) -> Hashable:
        return self.words, self.translation


def outlines(sentences: Sequence[Sentence]) -> list[Outline]:
    return [
        Outline(
            f"{sentence.guid or sentence.id} {sentence.start}",
            zlib.crc32(nfc("\n".join(sorted(sentence.translations.values()))).encode()),
            tuple(nfc(word.form) for word in sentence.words),
        )
        for sentence in sentences
    ]


def moves(then: Sequence[Outline], now: Sequence[Outline]) -> Callable[[Place], Place | None]:
    """What gives each word's place now. Unchanged sentences are paired first, and then the words between them."""
    if then == now:
        return lambda place: place
    paired = _unique(then, now)
    taken, found = set(paired.values()), dict[Place, Place]()
    old_start = new_start = 0
    for old, new in (*_unchanged(then, now), (len(then), len(now))):
        old_between = [number for number in range(old_start, old) if number not in paired]
        new_between = [number for number in range(new_start, new) if number not in taken]
        found |= _moved_words(then, now, old_between, new_between)
        paired[old], old_start, new_start = new, old + 1, new + 1
    del paired[len(then)]
    for old, new in paired.items():
        found |= {Place(old, index): Place(new, index) for index in range(len(then[old].words))}
    return found.get


def _unique(then: Sequence[Outline], now: Sequence[Outline]) -> dict[int, int]:
    """A sentence that each version has just once is found wherever it has been moved."""
    old_counts, new_counts = (Counter(sentence.content for sentence in text) for text in (then, now))
    numbers = {sentence.content: number for number, sentence in enumerate(now)}
    return {
        number: numbers[sentence.content]
        for number, sentence in enumerate(then)
        if old_counts[sentence.content] == new_counts[sentence.content] == 1
    }


def _aligned(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[tuple[int, int]]:
    """The positions of the items that two sequences share, in order."""
    if not old or not new:
        return
    numbers: dict[Hashable, int] = {}
    old_numbers = [numbers.setdefault(item, len(numbers)) for item in old]
    new_numbers = [numbers.setdefault(item, len(numbers)) for item in new]
    steps = Levenshtein.editops(old_numbers, new_numbers, score_hint=abs(len(old) - len(new)) + 1)
    for run in steps.as_matching_blocks():
        yield from ((run.a + step, run.b + step) for step in range(run.size))


def _unchanged(then: Sequence[Outline], now: Sequence[Outline]) -> list[tuple[int, int]]:
    """A sentence's content counts twice against its label, which may be no more than its number."""

    def items(text: Sequence[Outline]) -> list[Hashable]:
        return [item for s in text for item in (s.content, (s.content, "again"), s.label)]

    return [(old // 3, new // 3) for old, new in _aligned(items(then), items(now)) if old % 3 == 0]


def _moved_words(then: Sequence[Outline], now: Sequence[Outline], old: list[int], new: list[int]) -> dict[Place, Place]:
    """A word counts as found only if its sentence is: with all its words, or most of them and its translation."""
    old_places, old_items = _flattened(then, old)
    new_places, new_items = _flattened(now, new)
    pairs = {old_places[one]: new_places[other] for one, other in _aligned(old_items, new_items)}
    sizes = Counter(place.sentence for place in old_places)
    matched = Counter(place.sentence for place in pairs)
    is_same_passage = 2 * len(pairs) >= len(old_places)

    def is_found(number: int) -> bool:
        has_all_words = all(Place(number, index) in pairs for index in range(len(then[number].words)))
        return (has_all_words or 2 * matched[number] > sizes[number]) and (is_same_passage or matched[number] >= _RUN)

    found = set(filter(is_found, matched))
    return {place: moved for place, moved in pairs.items() if place.sentence in found}


def _flattened(text: Sequence[Outline], numbers: list[int]) -> tuple[list[Place], list[Hashable]]:
    """The words of some sentences with their places. A translation stands as a further word of its sentence."""
    places, items = list[Place](), list[Hashable]()
    for number in numbers:
        sentence = text[number]
        own = [*sentence.words, sentence.translation] if sentence.translation else sentence.words
        places += (Place(number, index) for index in range(len(own)))
        items += own
    return places, items
