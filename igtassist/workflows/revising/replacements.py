"""The kinds of replacement, and what each makes of one word. Every slot keeps its status."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from igtassist.errors import IgtError
from igtassist.igt import leipzig, slots
from igtassist.igt.model import CLITIC, Line, Morpheme, Status, Word
from igtassist.igt.relabelling import GLOSS_LINES, has_label, relabelled, with_label
from igtassist.igt.slots import WORD_GLOSS, Slot
from igtassist.igt.spelling import fold, lower, nfc, peel, with_case_of

Known = Callable[[str, str], Morpheme | None]  # how the corpus has a form with a gloss or, given "", with any
_BETWEEN_WORDS = re.compile(r"[._]")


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
        if own is ReplacementKind.LABEL and CLITIC in old + new:
            raise IgtError(f"A label cannot have {CLITIC} in it, since that parts two morphemes.")
        if own is ReplacementKind.SPELLING and len(old.split()) != len(new.split()):
            raise IgtError("A spelling cannot split or join words. Do that in the review.")
        replacement = cls(own, old, new, morph.strip())
        if own is ReplacementKind.ANALYSIS:
            replacement._analyses  # noqa: B018 (it raises if they do not pair up)
        return replacement

    def applied_to(self, word: Word, known: Known) -> Word | None:
        """None if the word stays as it is."""
        chosen = [index for index, m in enumerate(word.morphemes) if _is_morph(m, self.morph)] if self.morph else None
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
        new = self._respelled(word) if self.kind is ReplacementKind.SPELLING else self._reanalysed(word, known)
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
        return following(word, slots.with_values(word, changed)) if changed else None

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

    def _respelled(self, word: Word) -> Word | None:
        old, new = leipzig.unmark(self.old)[1], leipzig.unmark(self.new)[1]
        forms = {
            index: with_case_of(m.form, old, new)
            for index, m in enumerate(word.morphemes)
            if _is_spelled(m.form, old, may_open=not index) and _is_morph(m, self.old)
        }

        def spelled(token: str) -> str:
            if _is_spelled(token, self.old, may_open=True):
                return with_case_of(token, self.old, self.new)
            before, letters, after = peel(token)
            if _is_spelled(letters, self.old, may_open=True):
                return before + with_case_of(letters, old, new) + after
            return before + _with_morphs(letters, word.morphemes, forms) + after if forms else token

        if not forms and (spelled(word.form), spelled(word.corrected)) == (word.form, word.corrected):
            return None
        respelled = slots.copy(word)
        respelled.form, respelled.corrected = spelled(word.form), spelled(word.corrected)
        for index, form in forms.items():
            morpheme = respelled.morphemes[index]
            morpheme.form = form
            if nfc(leipzig.bare(morpheme.citation)) == old:
                morpheme.citation = nfc(morpheme.citation).replace(old, new, 1)
        return respelled

    @cached_property
    def _analyses(self) -> tuple[list[Morpheme], list[Morpheme]]:
        return _analysis(self.old), _analysis(self.new)

    def _reanalysed(self, word: Word, known: Known) -> Word | None:
        old, new = self._analyses
        morphemes, index = list(word.morphemes), 0
        while index + len(old) <= len(morphemes):
            run = morphemes[index : index + len(old)]
            if _is_run(run, old, may_open=not index):
                morphemes[index : index + len(old)] = recut(word, run, new, known)
                index += len(new)
            else:
                index += 1
        return following(word, replace(word, morphemes=morphemes)) if morphemes != word.morphemes else None


def _is_morph(morpheme: Morpheme, text: str) -> bool:
    """A morph that is typed with a mark, as `-de` is, must have its marks on those sides."""
    lead, form, trail = leipzig.unmark(text)
    has_sides = not (lead or trail) or (bool(lead), bool(trail)) == (bool(morpheme.lead), bool(morpheme.trail))
    return has_sides and fold(morpheme.form) == fold(form)


def _is_spelled(found: str, wanted: str, *, may_open: bool) -> bool:
    """A capital can be a letter of its own, so it is only passed over where a sentence may have begun."""
    return nfc(found) == wanted or (may_open and lower(found[:1]) + nfc(found[1:]) == wanted)


def _with_morphs(letters: str, morphemes: Sequence[Morpheme], forms: dict[int, str]) -> str:
    """A word's letters with some morphs respelled, where it is plain which letters are theirs."""
    letters, old = nfc(letters), [nfc(morpheme.form) for morpheme in morphemes]
    for index in sorted(forms, reverse=True):
        before, after = "".join(old[:index]), "".join(old[index + 1 :])
        if lower(letters).startswith(lower(before + old[index])):
            start = len(before)
        elif lower(letters).endswith(lower(old[index] + after)):
            start = len(letters) - len(old[index] + after)
        else:
            continue
        end = start + len(old[index])
        letters = letters[:start] + with_case_of(letters[start:end], old[index], forms[index]) + letters[end:]
        old[index] = forms[index]
    return letters


def _analysis(text: str) -> list[Morpheme]:
    """`ik-ense`, or with its glosses `ik-ense go-PST` or `ik-ense / go-PST`."""
    forms, _, glosses = text.partition(" / " if " / " in text else " ")
    morphemes = leipzig.pair(forms.strip(), glosses.strip())
    if not morphemes or not all(morpheme.form for morpheme in morphemes):
        raise IgtError(f"“{text}” does not have one gloss for each morpheme. Write it like “ev-ler house-PL”.")
    return morphemes


def _is_run(run: Sequence[Morpheme], wanted: Sequence[Morpheme], *, may_open: bool) -> bool:
    for index, (own, its) in enumerate(zip(run, wanted, strict=True)):
        if not _is_spelled(own.form, its.form, may_open=may_open and not index) or its.gloss not in (
            "",
            nfc(own.gloss),
        ):
            return False
        if index and leipzig.joint(run[index - 1], own) != leipzig.joint(wanted[index - 1], its):
            return False
    return len(run) > 1 or _is_morph(run[0], wanted[0].marked)


def recut(word: Word, run: Sequence[Morpheme], typed: Sequence[Morpheme], known: Known) -> list[Morpheme]:
    """The morphemes that are to stand in the place of a run of a word's. Those without a gloss keep or get one."""
    is_as_long = len(run) == len(typed)
    by_form = {fold(morpheme.form): morpheme for morpheme in run}
    found = []
    for index, wanted in enumerate(typed):
        old = run[index] if is_as_long else by_form.get(fold(wanted.form))
        if old and wanted.gloss in ("", nfc(old.gloss)):
            new = replace(old, form=wanted.form)
            if old.citation and fold(old.form) != fold(wanted.form) and (its := known(wanted.form, old.gloss)):
                new.citation = its.citation or old.citation
        else:
            new = _new_morpheme(word, run, wanted, known)
        found.append(new)
    found[0].form = with_case_of(run[0].form, run[0].form if word.form[:1].islower() else "", found[0].form)
    _place_marks(found, run, typed)
    return found


def _new_morpheme(word: Word, run: Sequence[Morpheme], wanted: Morpheme, known: Known) -> Morpheme:
    """It gets the further lines that the run had, as the corpus has them for it, with the run's statuses."""
    is_glossed = any(morpheme.gloss for morpheme in run)
    its = known(wanted.form, wanted.gloss) if is_glossed else None
    gloss = wanted.gloss or (its.gloss if its else "")
    if is_glossed and not gloss:
        raise IgtError(f"The texts have no gloss for “{wanted.form}”. Give the glosses too, as in “ev-ler house-PL”.")
    statuses = [morpheme.status for morpheme in run if morpheme.gloss]
    status = next((own for own in statuses if own is not Status.HUMAN), Status.HUMAN)
    new = Morpheme(wanted.form, gloss if is_glossed else "", wanted.lead, wanted.trail, status, inside=wanted.inside)
    lines = {line: m.detail_status.get(line, Status.HUMAN) for m in run for line in m.details}
    for line, value in its.details.items() if its else ():
        if line in lines:
            new.set_detail(line, value, lines[line])
    if its and (its.lead or its.trail):
        new.lead, new.trail = its.lead, its.trail
    return new


def _place_marks(found: Sequence[Morpheme], run: Sequence[Morpheme], typed: Sequence[Morpheme]) -> None:
    """The marks around the run stay. Within it they are those that were typed, on the side of the affix."""
    if len(found) == len(run):
        for new, old in zip(found, run, strict=True):
            new.lead, new.trail = old.lead, old.trail
    found[0].lead, found[-1].trail = run[0].lead, run[-1].trail
    for index in range(1, len(found)):
        left, right, mark = found[index - 1], found[index], leipzig.joint(typed[index - 1], typed[index])
        is_kept = len(found) == len(run) and leipzig.joint(left, right) == mark
        if not is_kept and right.inside is None:
            is_prefix = not run[0].lead and bool(run[-1].trail or (left.trail and not right.lead))
            left.trail, right.lead = (mark, "") if is_prefix else ("", mark)


def following(old: Word, new: Word) -> Word:
    """The new word, with a gloss of the whole word that follows its morphemes' where it repeated those."""
    if not old.gloss or old.misaligned:
        return new
    before, after = ([morpheme.gloss for morpheme in word.morphemes] for word in (old, new))
    if old.gloss == leipzig.glosses(old.morphemes):
        return slots.with_values(new, {WORD_GLOSS: leipzig.glosses(new.morphemes)})
    gloss = old.gloss
    for was, now in zip(before, after, strict=True) if len(before) == len(after) else ():
        if was and was not in after:
            # `go.out` under a morpheme is often `go out` under its word.
            spaced = with_label(gloss, _BETWEEN_WORDS.sub(" ", was), _BETWEEN_WORDS.sub(" ", now))
            gloss = exact if (exact := with_label(gloss, was, now)) != gloss else spaced
    return slots.with_values(new, {WORD_GLOSS: gloss})
