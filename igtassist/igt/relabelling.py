"""A label wherever it stands in a gloss: `IPFV` in `go.IPFV`, but not in `IPFVX`."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from igtassist.igt import slots
from igtassist.igt.model import Line, Morpheme, Word
from igtassist.igt.slots import Slot
from igtassist.igt.spelling import nfc

GLOSS_LINES = (Line.GLOSS.value, Line.WORD_GLOSS.value)  # with those in further languages, which begin so


def _goes_on(character: str) -> bool:
    return bool(character) and (character.isalnum() or unicodedata.category(character).startswith("M"))


def _spans(gloss: str, label: str) -> Iterator[tuple[int, int]]:
    spellings = {unicodedata.normalize("NFD", label), nfc(label)}
    for match in re.finditer("|".join(map(re.escape, spellings)), gloss):
        start, end = match.span()
        joins_left = _goes_on(label[0]) and _goes_on(gloss[max(start - 1, 0) : start])
        if not joins_left and not (_goes_on(label[-1]) and _goes_on(gloss[end : end + 1])):
            yield start, end


@lru_cache(maxsize=2**16)
def has_label(gloss: str, label: str) -> bool:
    return any(_spans(gloss, label))


@lru_cache(maxsize=2**16)
def with_label(gloss: str, old: str, new: str) -> str:
    """Letter case counts, and the encoding of accents does not. From `PREP` to `PREP.LOC`, a `PREP.LOC` stays."""
    found = list(_spans(gloss, old))
    renamed = list(_spans(gloss, new)) if found else []
    for start, end in reversed(found):
        if not any(first <= start and end <= last for first, last in renamed):
            gloss = gloss[:start] + new + gloss[end:]
    return gloss


def relabelled(word: Word, old: str, new: str, morphemes: list[int] | None = None) -> Word | None:
    """A copy with the new label on each of its gloss lines, or None if it does not have the old one.

    `morphemes` limits that to some of them. The word's own gloss then follows, unless another one has the label too.
    """
    parts: list[Word | Morpheme] = [word, *word.morphemes]
    if not any(part.other_glosses or has_label(part.gloss, old) for part in parts):
        return None  # as for most words, which are spared the slow way
    changed: dict[Slot, str] = {}
    for slot, value in slots.values(word).items():
        if slot.line.startswith(GLOSS_LINES) and (own := with_label(value, old, new)) != value:
            changed[slot] = own
    if morphemes is not None:
        chosen = {slot for slot in changed if slot.morpheme in morphemes}
        follows = bool(chosen) and all(slot in chosen or slot.morpheme is None for slot in changed)
        changed = changed if follows else {slot: changed[slot] for slot in chosen}
    return slots.with_values(word, changed) if changed else None
