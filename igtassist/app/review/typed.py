"""An analysis from what the linguist typed. Nothing typed is altered; only lines that they left alone are filled in."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from igtassist.errors import IgtError
from igtassist.igt import leipzig, slots
from igtassist.igt.model import AFFIX, CLITIC, MARKS, Analysis, Line, Morpheme, Word
from igtassist.igt.slots import SEGMENTATION, Slot
from igtassist.igt.spelling import fold, nfc, peel
from igtassist.models.conventions import Conventions
from igtassist.models.examples import Part, parse_of, too_long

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
            f"Give each morpheme one gloss: there are {len(forms)} morphemes and {len(labels)} glosses.{hint}"
        )
    if not all(m.gloss for m in morphemes):
        raise IgtError(f"Give each morpheme a gloss, also in place of {leipzig.EMPTY}.")
    if len(forms) > 1 and [lead for lead, _, _ in forms[1:]] != [lead for lead, _, _ in labels[1:]]:
        raise IgtError("The two lines have different marks between their parts. Use the same - or = in both.")
    restored = str.maketrans(_STAND_INS, _CUTTING)
    return [replace(m, form=m.form.translate(restored), gloss=m.gloss.translate(restored)) for m in morphemes]


def _place_marks(morphemes: Sequence[Morpheme], known: Sequence[Morpheme | None]) -> None:
    """A line does not say on which side of a mark the affix is, but the corpus may."""
    stems = [i for i, its in enumerate(known) if its and not its.lead and not its.trail]
    new = [i for i, its in enumerate(known) if not its] or range(len(known))
    stem = max(stems or new, key=lambda i: (not leipzig.is_label(morphemes[i].gloss), len(morphemes[i].form)))
    for i in range(1, len(morphemes)):
        left, right, before, after = morphemes[i - 1], morphemes[i], known[i - 1], known[i]
        if left.inside is None and right.inside is None:
            mark, sides = leipzig.joint(left, right), (bool(before and before.trail), bool(after and after.lead))
            is_compound = before and after and mark == AFFIX
            if not any(sides) and not is_compound:
                sides = (i <= stem, i > stem)
            left.trail, right.lead = mark * sides[0], mark * sides[1]


def _dressed(typed: list[Morpheme], shown: Word, theirs: Word, conventions: Conventions) -> list[Morpheme]:
    """Each morpheme with its further lines: as they were shown, else as the corpus has them."""
    parse, as_shown = parse_of(typed), {(nfc(m.form), nfc(m.gloss)): m for m in shown.morphemes}
    following = [*(part.lead for part in parse[1:]), parse[-1].trail]
    known = [
        as_shown.get((m.form, m.gloss)) or conventions.known(part.form, part.gloss, part.lead, mark)
        for m, part, mark in zip(typed, parse, following, strict=True)
    ]
    # With only its gloss corrected, a person's morpheme keeps its marks, and the lines that nothing replaces.
    is_cut_alike = nfc(leipzig.segmentation(theirs.morphemes)) == leipzig.segmentation(typed)
    if is_cut_alike and len(typed) == len(theirs.morphemes):
        typed = [replace(own, gloss=m.gloss, typed_gloss="") for own, m in zip(theirs.morphemes, typed, strict=True)]
    else:
        _place_marks(typed, known)
    for morpheme, its in zip(typed, known, strict=True):
        if its and (its.lead, its.trail) == (morpheme.lead, morpheme.trail):
            morpheme.typed_gloss = its.typed_gloss
            for line, value in its.details.items():
                morpheme.set_detail(line, value)
        elif its:
            morpheme.category = morpheme.category or its.category
    return typed


def analysis_of(
    typed: Typed, shown: Word, theirs: Word, conventions: Conventions, *, segmented: bool, lines: set[str]
) -> Analysis:
    """`shown` stood under the word, `theirs` is people's work in it, and `lines` are those that its file keeps."""
    segmentation, glosses = nfc(typed.morphs.strip()), nfc(typed.gloss.strip())
    if not leipzig.value(glosses) or any(c < " " for c in "".join((segmentation, glosses, *typed.cells.values()))):
        raise IgtError("Type a gloss, on one line.")
    if segmented:
        morphemes = _dressed(_paired(segmentation or peel(theirs.form)[1], glosses), shown, theirs, conventions)
        analysis, parse = Analysis(morphemes, source="typed"), parse_of(morphemes)
    else:
        analysis, parse = Analysis(theirs.morphemes, glosses, source="typed"), (Part("", glosses),)
    if too_long(analysis.as_word()):
        raise IgtError("That is past the limits on the length of a word.")
    conventions.complete(analysis, theirs.form, parse, made_up=False)
    word = slots.copy(slots.only(analysis, {*lines, slots.main_line(analysis), Line.WORD_GLOSS}).as_word(theirs.form))
    is_as_shown = tuple(map(nfc, to_edit(shown))) == (segmentation, glosses)
    kept = slots.values(shown) if is_as_shown else {}
    for slot, value in (kept | slots.values(theirs)).items():
        if slot.morpheme is None and slot != SEGMENTATION and (segmented or slot != slots.WORD_GLOSS):
            slots.put(word, slot, value)
    if segmented and Line.WORD_GLOSS not in lines:
        word.gloss = ""
    for morpheme in word.morphemes if Line.TYPE in lines and not theirs.morphemes else ():
        morpheme.type = morpheme.type or _TYPES.get((morpheme.lead, morpheme.trail), "")
    for slot, value in typed.cells.items():
        if slot.line in lines and (slot.morpheme or 0) < max(len(word.morphemes), slot.morpheme is None):
            slots.put(word, slot, nfc(value.strip()))
    return analysis.with_lines_of(word)


def check_held(typed: Typed, analysis: Analysis, held: Analysis, theirs: Word) -> None:
    """Say why, if the file would not give back what was typed."""
    wanted, there = slots.values(analysis.as_word()), slots.values(theirs) | slots.values(held.as_word())
    if not held.morphemes and fold(held.gloss) == fold(leipzig.glosses(analysis.morphemes)):
        return  # its tier has glosses of whole words
    main = (slot for slot in wanted if slot.line == slots.main_line(analysis))
    pairs: Mapping[str, str] = {
        **{m.form: its.form for m, its in zip(analysis.morphemes, held.morphemes, strict=False)},
        **{wanted[slot]: there.get(slot, "") for slot in (*main, *typed.cells) if slot in wanted},
    }
    for own, its in pairs.items():
        if not its:
            raise IgtError(f"This file has no place for “{own}” on that line.")
        if nfc(its) != nfc(own):
            raise IgtError(f"This file keeps its lines in step by spaces and hyphens. For “{own}”, type “{its}”.")
