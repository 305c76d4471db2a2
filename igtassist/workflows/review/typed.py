"""An analysis from what the linguist typed. Nothing typed is altered; only lines that they left alone are filled in."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from igtassist.converters.document import Document
from igtassist.errors import IgtError
from igtassist.igt import joined, leipzig, slots
from igtassist.igt.labels import Labels
from igtassist.igt.model import AFFIX, CLITIC, MARKS, Analysis, Line, Morpheme, Word, is_word_line
from igtassist.igt.slots import Slot
from igtassist.igt.spelling import nfc, peel
from igtassist.models.conventions import Conventions
from igtassist.models.examples import ParsePart, parse_of, too_long

_CUTTING = MARKS + leipzig.EN_DASH
_STAND_INS = "\ufdd0\ufdd1\ufdd2\ufdd3"  # Unicode keeps these for a program's own use
_TYPES = {("", AFFIX): "prefix", (AFFIX, ""): "suffix", (AFFIX, AFFIX): "infix", ("", ""): "stem"}
_TYPES |= {("", CLITIC): "proclitic", (CLITIC, ""): "enclitic"}


@dataclass
class Typed:
    morphs: str
    gloss: str
    cells: dict[Slot, str] = field(default_factory=dict)  # of the further lines, those that were typed in


def to_edit(analysis: Analysis | Word) -> tuple[str, str]:
    """The two lines, with a backslash before each mark that stands inside a form or a gloss."""

    def escaped(text: str) -> str:
        return re.sub(f"([{_CUTTING}])", r"\\\1", text)

    morphemes = [replace(m, form=escaped(m.form), gloss=escaped(m.gloss)) for m in analysis.morphemes]
    return leipzig.segmentation(morphemes), leipzig.glosses(morphemes) or analysis.gloss


def _paired(segmentation: str, glosses: str) -> list[Morpheme]:
    lines = [
        re.sub(f"\\\\([{_CUTTING}])", lambda mark: _STAND_INS[_CUTTING.index(mark[1])], line)
        for line in (segmentation, glosses)
    ]
    morphemes, (forms, labels) = leipzig.pair(*lines), map(leipzig.cut, lines)
    if not morphemes or not all(m.form for m in morphemes):
        hint = " To keep a hyphen inside a gloss, type \\- for it." * (len(labels) > len(forms))
        raise IgtError(
            f"give each morpheme one gloss: there are {len(forms)} morphemes and {len(labels)} glosses.{hint}"
        )
    if not all(m.gloss for m in morphemes):
        raise IgtError(f"give each morpheme a gloss, also in place of {leipzig.EMPTY}.")
    if len(forms) > 1 and [lead for lead, _, _ in forms[1:]] != [lead for lead, _, _ in labels[1:]]:
        raise IgtError("the two lines have different marks between their parts. Use the same - or = in both.")
    morphemes = [part for morpheme in morphemes for part in joined.parts_of(morpheme)]  # infixes in other brackets
    restored = str.maketrans(_STAND_INS, _CUTTING)
    return [replace(m, form=m.form.translate(restored), gloss=m.gloss.translate(restored)) for m in morphemes]


def _place_marks(morphemes: Sequence[Morpheme], known: Sequence[Morpheme | None], labels: Labels) -> None:
    """A line does not say on which side of a mark the affix is, but the corpus may."""
    stems = [i for i, its in enumerate(known) if its and not its.lead and not its.trail]
    new = [i for i, its in enumerate(known) if not its] or range(len(known))
    stem = max(stems or new, key=lambda i: labels.stem_rank(morphemes[i].form, morphemes[i].gloss))
    for i in range(1, len(morphemes)):
        left, right, before, after = morphemes[i - 1], morphemes[i], known[i - 1], known[i]
        if left.inside is None and right.inside is None:
            mark, sides = leipzig.joint(left, right), (bool(before and before.trail), bool(after and after.lead))
            is_compound = before and after and mark == AFFIX
            if not any(sides) and not is_compound:
                sides = (i <= stem, i > stem)
            left.trail, right.lead = mark * sides[0], mark * sides[1]


def _dressed(typed: list[Morpheme], shown: Word, theirs: Word, conventions: Conventions) -> list[Morpheme]:
    """Each morpheme with its marks and its further lines: as they were shown, else as the corpus has them."""
    parse, as_shown = parse_of(typed), {(nfc(m.form), nfc(m.gloss)): m for m in shown.morphemes}
    following = [*(part.lead for part in parse[1:]), parse[-1].trail]
    known = [
        as_shown.get((m.form, m.gloss)) or conventions.known(part.form, part.gloss, part.lead, mark)
        for m, part, mark in zip(typed, parse, following, strict=True)
    ]
    if is_cut_alike(theirs.morphemes, typed):
        for morpheme, own in zip(typed, theirs.morphemes, strict=True):
            morpheme.lead, morpheme.trail = own.lead, own.trail
    else:
        _place_marks(typed, known, conventions.labels)
    for morpheme, its in zip(typed, known, strict=True):
        if its and (its.lead, its.trail) == (morpheme.lead, morpheme.trail):
            morpheme.typed_gloss = its.typed_gloss
            for line, value in its.details.items():
                morpheme.set_detail(line, value)
        elif its:
            morpheme.category = its.category
    return typed


def is_cut_alike(one: Sequence[Morpheme], other: Sequence[Morpheme]) -> bool:
    return len(one) == len(other) and nfc(leipzig.segmentation(one)) == nfc(leipzig.segmentation(other))


def proposal(
    typed: Typed, shown: Word, theirs: Word, conventions: Conventions, *, segmented: bool, lines: set[str]
) -> Word:
    """The two typed lines, with the further lines that follow from them.

    `shown` stood under the word, `theirs` is people's work in it, and `lines` are those that its file keeps.
    """
    segmentation, glosses = nfc(typed.morphs.strip()), nfc(typed.gloss.strip())
    if not leipzig.value(glosses) or any(c < " " for c in "".join((segmentation, glosses, *typed.cells.values()))):
        raise IgtError("type a gloss, on one line.")
    if segmented:
        morphemes = _dressed(_paired(segmentation or peel(theirs.form)[1], glosses), shown, theirs, conventions)
        analysis, parse = Analysis(morphemes), parse_of(morphemes)
    else:
        analysis, parse = Analysis([], glosses), (ParsePart("", glosses),)
    if too_long(analysis.as_word()):
        raise IgtError("that is past the limits on the length of a word.")
    conventions.complete(analysis, theirs.form, parse, made_up=False)
    word = slots.copy(analysis.as_word(theirs.form))
    if tuple(map(nfc, to_edit(shown))) == (segmentation, glosses):
        for slot, value in slots.values(shown).items():
            if not slot.is_of_morphemes:
                slots.put(word, slot, value)
    for morpheme in word.morphemes if not is_cut_alike(theirs.morphemes, word.morphemes) else ():
        morpheme.type = morpheme.type or _TYPES.get((morpheme.lead, morpheme.trail), "")
    return slots.only(analysis.with_lines_of(word), {*lines, slots.main_line(analysis)}).as_word(theirs.form)


def in_own_terms(word: Word, form: str, document: Document, fit: Callable[[Word, Analysis], Analysis | None]) -> Word:
    """Its morphemes and their glosses as they are, and its further lines as a file can hold them."""
    analysis = Analysis().with_lines_of(word)
    fitted = fit(Word(form), analysis)
    if fitted and word.morphemes and not fitted.morphemes:
        return fitted.as_word(form)  # the file has only glosses of whole words
    new = slots.only(analysis, {slots.main_line(analysis)}).as_word(form)
    if fitted and len(fitted.morphemes) == len(new.morphemes):
        for slot, value in slots.values(fitted.as_word()).items():
            if slot.line not in (Line.MORPH, slots.main_line(analysis)):
                slots.put(new, slot, value)
    document.respell(new)
    return new


def put_cells(word: Word, typed: Typed, theirs: Word, lines: set[str]) -> set[Slot]:
    """Put what was typed into the further lines of a proposal. Returns the slots in which it overrules `theirs`."""
    main = slots.main_line(Analysis().with_lines_of(word))
    overruling = {slot for slot in slots.values(word) if slot.line in (Line.MORPH, main)}
    keeps_cut = is_cut_alike(theirs.morphemes, word.morphemes)
    for index, (old, new) in enumerate(zip(theirs.morphemes, word.morphemes, strict=True) if keeps_cut else ()):
        if new.citation and nfc(new.gloss) != nfc(old.gloss):  # these name the entry that has the gloss
            overruling |= {Slot(Line.CITATION.value, index), Slot(Line.HOMOGRAPH.value, index)}
    # In a word that is finished, a line that is empty has been left so on purpose.
    for slot in slots.values(word).keys() - overruling if theirs.glossed else ():
        if (keeps_cut or not slot.is_of_morphemes) and bool(theirs.morphemes) == bool(word.morphemes):
            slots.put(word, slot, "")
    for slot, value in typed.cells.items():
        is_there = is_word_line(slot.line) if slot.morpheme is None else slot.morpheme < len(word.morphemes)
        if slot.line in lines and is_there:
            slots.put(word, slot, nfc(value.strip()))
            overruling.add(slot)
    return overruling
