"""The gloss of a whole word, which follows those of its morphemes where it repeats them."""

import re

from igtassist.igt import leipzig, slots
from igtassist.igt.model import Word
from igtassist.igt.relabelling import with_label
from igtassist.igt.slots import WORD_GLOSS

_BETWEEN_WORDS = re.compile(r"[._]")


def with_word_gloss(old: Word, new: Word) -> Word:
    """The new word, with the changes to its morphemes' glosses made in its own gloss too."""
    if not old.gloss or old.misaligned:
        return new
    if old.gloss == leipzig.glosses(old.morphemes):
        return slots.with_values(new, {WORD_GLOSS: leipzig.glosses(new.morphemes)})
    if len(old.morphemes) != len(new.morphemes):
        return new
    gloss, kept = old.gloss, {morpheme.gloss for morpheme in new.morphemes}
    for before, after in zip(old.morphemes, new.morphemes, strict=True):
        if before.gloss and before.gloss not in kept:
            gloss = _replaced(gloss, before.gloss, after.gloss)
    return slots.with_values(new, {WORD_GLOSS: gloss})


def _replaced(word_gloss: str, old: str, new: str) -> str:
    exact = with_label(word_gloss, old, new)
    if exact != word_gloss:
        return exact
    # `go.out` under a morpheme is often `go out` under its word.
    return with_label(word_gloss, _BETWEEN_WORDS.sub(" ", old), _BETWEEN_WORDS.sub(" ", new))
