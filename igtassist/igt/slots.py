"""A word's analysis as slots, so that status, the record and the read-back check need know no line by name."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from igtassist.igt import leipzig
from igtassist.igt.model import Analysis, Line, Morpheme, Status, Word
from igtassist.igt.spelling import nfc


class Slot(NamedTuple):
    """One cell that can be filled."""

    line: str
    morpheme: int | None = None  # None on a line that has one cell for the word

    @property
    def is_of_morphemes(self) -> bool:
        """Whether it is the segmentation, or stands under one of its morphemes."""
        return self.morpheme is not None or self.line == Line.MORPH


SEGMENTATION = Slot(Line.MORPH.value)
WORD_GLOSS = Slot(Line.WORD_GLOSS.value)
_GLOSS = Line.GLOSS.value


def main_line(analysis: Analysis) -> str:
    """The line that an analysis cannot do without."""
    return _GLOSS if analysis.morphemes else WORD_GLOSS.line


slot_of = lru_cache(maxsize=2**12)(Slot)  # they are asked for millions of times, and are slow to make


def values(word: Word) -> dict[Slot, str]:
    """What each filled slot holds."""
    return _beneath(word, {SEGMENTATION: leipzig.segmentation(word.morphemes)} if word.morphemes else {})


def _beneath(word: Word, found: dict[Slot, str]) -> dict[Slot, str]:
    """Add the slots other than the segmentation."""
    for index, morpheme in enumerate(word.morphemes):
        if morpheme.gloss:
            found[slot_of(_GLOSS, index)] = morpheme.gloss
        if morpheme.category or morpheme.citation or morpheme.homograph or morpheme.type or morpheme.other_glosses:
            for line, value in morpheme.details.items():
                found[slot_of(line, index)] = value
    if word.gloss:
        found[WORD_GLOSS] = word.gloss
    if word.category or word.corrected or word.other_glosses:
        for line, value in word.details.items():
            found[slot_of(line)] = value
    return found


def status(word: Word, slot: Slot) -> Status:
    if slot == SEGMENTATION:
        return word.segmentation_status
    if slot == WORD_GLOSS:
        return word.gloss_status
    if slot.morpheme is None:
        return word.detail_status.get(slot.line, Status.HUMAN)
    morpheme = word.morphemes[slot.morpheme]
    return morpheme.status if slot.line == _GLOSS else morpheme.detail_status.get(slot.line, Status.HUMAN)


def with_status(word: Word, wanted: Status) -> dict[Slot, str]:
    return {slot: value for slot, value in values(word).items() if status(word, slot) is wanted}


def put(word: Word, slot: Slot, value: str, its: Status = Status.HUMAN) -> None:
    """Set any slot but the segmentation."""
    part = word if slot.morpheme is None else word.morphemes[slot.morpheme]
    if isinstance(part, Morpheme) and slot.line == _GLOSS:
        part.gloss, part.status = value, its
    elif slot == WORD_GLOSS:
        word.gloss, word.gloss_status = value, its
    else:
        part.set_detail(slot.line, value, its)


def with_values(word: Word, changed: Mapping[Slot, str]) -> Word:
    """A copy with other values in some filled slots, which keep their statuses."""
    new = copy(word)
    for slot, value in changed.items():
        put(new, slot, value, status(word, slot))
    return new


def set_status(word: Word, slots: Iterable[Slot], its: Status) -> None:
    """Slots that are empty are passed over."""
    filled = values(word)
    for slot in slots:
        if slot == SEGMENTATION and word.morphemes:
            word.segmentation_status = its
        elif slot in filled:
            put(word, slot, filled[slot], its)


def copy(word: Word) -> Word:
    twin = word.twin()
    twin.morphemes = [morpheme.twin() for morpheme in word.morphemes]
    return twin


def changed(analysis: Analysis, change: Callable[[str, str], str]) -> Analysis:
    """An analysis with `change(line, value)` in each slot but the segmentation. An empty result empties the slot."""
    old = _beneath(analysis.as_word(), {})
    new = {slot: own for slot, value in old.items() if (own := change(slot.line, value)) != value}
    word = copy(analysis.as_word())
    for slot, value in new.items():
        put(word, slot, value)
    return analysis.with_lines_of(word)


def _spellings(word: Word) -> dict[Slot, str]:
    """The values of a word's slots, with each morph by itself."""
    return _beneath(word, {slot_of(SEGMENTATION.line, index): m.form for index, m in enumerate(word.morphemes)})


def respelled(word: Word, spell: Callable[[Slot, str], str]) -> Word:
    """A copy with `spell` applied to each morph and each value."""
    new = copy(word)
    for slot, value in _spellings(word).items():
        if slot.line == SEGMENTATION.line:
            new.morphemes[slot.morpheme or 0].form = spell(slot, value)
        else:
            put(new, slot, spell(slot, value), status(word, slot))
    return new


def spelled_as(word: Word, versions: Sequence[Word]) -> Word:
    """A copy in which accents are encoded as in the first of some versions that has the same value in that slot."""
    known: dict[tuple[Slot, str], str] = {}
    for version in versions:
        for slot, value in _spellings(version).items():
            known.setdefault((slot, nfc(value)), value)
    return respelled(word, lambda slot, value: known.get((slot, nfc(value)), value))


def only(analysis: Analysis, lines: Container[str]) -> Analysis:
    return changed(analysis, lambda line, value: value if line in lines else "")


def merge(word: Word, analysis: Analysis) -> Word:
    """The word with an analysis as a suggestion in whatever slots hold no human work."""
    filled = copy(word)
    if analysis.morphemes and not (word.morphemes and word.segmentation_status is Status.HUMAN):
        filled.morphemes = [Morpheme(m.form, "", m.lead, m.trail, inside=m.inside) for m in analysis.morphemes]
        filled.segmentation_status = Status.SUGGESTED
    theirs = with_status(word, Status.HUMAN)
    for slot, value in _beneath(analysis.as_word(), {}).items():
        if slot not in theirs:
            put(filled, slot, value, Status.SUGGESTED)
            if slot.line == _GLOSS and slot.morpheme is not None:
                filled.morphemes[slot.morpheme].typed_gloss = analysis.morphemes[slot.morpheme].typed_gloss
    if filled.suggested:
        filled.aside, filled.confidence, filled.declined = "", analysis.confidence, False
    return filled


def mark_as_guess(word: Word, *, doubtful: bool = False) -> None:
    """Make all of a word's analysis neither ours to remove, nor fit to learn from."""
    filled = values(word)
    set_status(word, filled, Status.GUESS)
    word.doubtful = doubtful and bool(filled)


def as_human(word: Word) -> Word:
    """A copy in which every value counts as a person's."""
    own = copy(word)
    set_status(own, values(own), Status.HUMAN)
    return own
