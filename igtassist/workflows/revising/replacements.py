"""The kinds of replacement, and what each makes of one word. Every slot keeps its status."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from igtassist.errors import IgtError
from igtassist.igt import leipzig, slots
from igtassist.igt.model import AFFIX, CLITIC, Line, Morpheme, Sentence, Word
from igtassist.igt.relabelling import GLOSS_LINES, has_label, relabelled
from igtassist.igt.slots import WORD_GLOSS, Slot
from igtassist.igt.spelling import fold, nfc, peel
from igtassist.workflows.revising.matching import has_opening_capital, is_morph
from igtassist.workflows.revising.reanalysis import Known, parse_analysis, reanalysed
from igtassist.workflows.revising.respelling import respelled
from igtassist.workflows.revising.word_glosses import with_word_gloss


class ReplacementKind(StrEnum):
    LABEL = "label"  # a part of a gloss, or all of it
    GLOSS = "gloss"  # a morpheme's whole gloss
    CATEGORY = "category"
    SPELLING = "spelling"  # of a word or a morpheme
    ANALYSIS = "analysis"  # a run of morphemes


# How the names of the lines begin on which each kind is made.
_LINES = {
    ReplacementKind.LABEL: GLOSS_LINES,
    ReplacementKind.GLOSS: GLOSS_LINES,
    ReplacementKind.CATEGORY: (Line.CATEGORY, Line.WORD_CATEGORY),
    ReplacementKind.SPELLING: (Line.MORPH, Line.CORRECTED),
    ReplacementKind.ANALYSIS: (Line.MORPH,),
}


@dataclass(frozen=True)
class Replacement:
    kind: ReplacementKind
    old: str
    new: str
    morph: str = ""  # it is limited to this one or, for a spelling or an analysis, to the words that hold it

    @classmethod
    def of(cls, kind: str, old: str, new: str, morph: str = "") -> "Replacement":
        """From what the user has typed."""
        if kind not in tuple(ReplacementKind):
            raise IgtError(f"There is no replacement of a {kind!r}. Choose one of: {', '.join(ReplacementKind)}.")
        own, old, new = ReplacementKind(kind), nfc(old.strip()), nfc(new.strip())
        if own in (ReplacementKind.LABEL, ReplacementKind.GLOSS, ReplacementKind.CATEGORY):
            old, new = leipzig.bare(old), leipzig.bare(new)
        if not old or not new or min(old + new) < " ":
            raise IgtError(f"Give both the old {own} and the new one, each on one line.")
        if old == new:
            raise IgtError(f"The new {own} is the same as the old one.")
        if own is ReplacementKind.LABEL and (CLITIC in old + new or AFFIX in new or " " in new):
            raise IgtError(f"A label cannot have {AFFIX}, {CLITIC} or a space in it. Join its parts with a full stop.")
        if own is ReplacementKind.SPELLING and len(old.split()) != len(new.split()):
            raise IgtError("A spelling cannot split or join words. Do that in the review.")
        if own is ReplacementKind.ANALYSIS:  # so that a slip is reported before any file is read
            parse_analysis(old)
            parse_analysis(new)
        return cls(own, old, new, morph.strip())

    def changes_in(self, sentence: Sentence, known: Known) -> Iterator[tuple[int, Word]]:
        """The position of each word that changes, and what it becomes."""
        for position in range(len(sentence.words)):
            if new := self._applied_at(sentence, position, known):
                yield position, new

    def _applied_at(self, sentence: Sentence, position: int, known: Known) -> Word | None:
        word = sentence.words[position]
        chosen = [index for index, m in enumerate(word.morphemes) if is_morph(m, self.morph)] if self.morph else None
        if chosen == []:
            if word.morphemes or fold(peel(word.form)[1]) != fold(self.morph):
                return None
            chosen = None  # a word with no morphemes is its own morph
        if self.kind is ReplacementKind.LABEL:
            return relabelled(word, self.old, self.new, chosen)
        if self.kind is ReplacementKind.GLOSS:
            return self._with_gloss(word, chosen)
        if self.kind is ReplacementKind.CATEGORY:
            return self._with_category(word, chosen)
        is_first = has_opening_capital(sentence, position)
        if self.kind is ReplacementKind.ANALYSIS:
            return reanalysed(word, *self._analyses, known, is_first=is_first)
        new = respelled(word, self.old, self.new, is_first=is_first)
        return new if new != word else None

    def may_be_in(self, line: str, text: str) -> bool:
        """Whether a line that could not be paired with its words seems to hold what is to be replaced."""
        if not line.startswith(_LINES[self.kind]):
            return False
        if self.kind is ReplacementKind.ANALYSIS:
            return all(has_label(text, morpheme.form) for morpheme in self._analyses[0])
        return has_label(text, leipzig.bare(self.old))

    def _with_gloss(self, word: Word, chosen: list[int] | None) -> Word | None:
        if not word.morphemes or word.misaligned:
            parts = leipzig.cut(word.gloss)
            gloss = "".join(lead + (self.new if nfc(own) == self.old else own) + trail for lead, own, trail in parts)
            has_it = any(nfc(own) == self.old for _, own, _ in parts)
            return slots.with_values(word, {WORD_GLOSS: gloss}) if has_it else None
        having = [index for index, m in enumerate(word.morphemes) if nfc(m.gloss) == self.old]
        changed = {Slot(Line.GLOSS.value, index): self.new for index in having if chosen is None or index in chosen}
        return with_word_gloss(word, slots.with_values(word, changed)) if changed else None

    def _with_category(self, word: Word, chosen: list[int] | None) -> Word | None:
        def has_it(part: Word | Morpheme) -> bool:
            return bool(part.category) and nfc(leipzig.bare(part.category)) == self.old

        def renewed(part: Word | Morpheme) -> str:
            return part.category.replace(leipzig.bare(part.category), self.new, 1)

        own = ((index, m) for index, m in enumerate(word.morphemes) if chosen is None or index in chosen)
        changed = {Slot(Line.CATEGORY.value, index): renewed(m) for index, m in own if has_it(m)}
        if has_it(word) and (chosen is None or changed):
            changed[Slot(Line.WORD_CATEGORY.value)] = renewed(word)
        return slots.with_values(word, changed) if changed else None

    @cached_property
    def _analyses(self) -> tuple[list[Morpheme], list[Morpheme]]:
        return parse_analysis(self.old), parse_analysis(self.new)
