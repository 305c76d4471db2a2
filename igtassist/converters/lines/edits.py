"""Fitting analyses to whole lines, and taking them out again."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise

from igtassist.converters.lines import shapes
from igtassist.converters.lines.bundle import Bundle, word_line_for
from igtassist.converters.lines.columns import Style, cells
from igtassist.converters.lines.rewriting import TEXT, line_of, rewritten
from igtassist.igt import leipzig, slots
from igtassist.igt.model import AFFIX, Analysis, Line, Status, Word, is_word_line

_RETRIED = 50  # words of a sentence that are tried one by one, if they do not all fit


def fit(word: Word, analysis: Analysis, style: Style) -> Analysis | None:
    """The analysis as lines of this style would give it back."""

    def on_a_line(line: str, value: str) -> str:
        # A citation form has its morpheme's marks, which the line puts back.
        own = leipzig.bare(value) if line == Line.CITATION else value
        return leipzig.one_token(value) if is_word_line(line) else leipzig.line_gloss(own)

    analysis = slots.changed(analysis, on_a_line)
    if not analysis.morphemes:
        if not word.morphemes:
            return analysis
        paired = leipzig.pair(leipzig.segmentation(word.morphemes), analysis.gloss)
        return fit(word, replace(analysis, morphemes=paired, gloss=""), style) if paired else None
    morphemes = [replace(m, form=leipzig.line_form(m.form), typed_gloss="") for m in analysis.morphemes]
    if style.columns:
        for morpheme in morphemes:
            morpheme.inside = None
        # Marks are what holds a word together here.
        for left, right in pairwise(morphemes):
            right.lead = right.lead or ("" if left.trail else AFFIX)
        return replace(analysis, morphemes=morphemes)
    read = leipzig.pair(leipzig.segmentation(morphemes), leipzig.glosses(morphemes)) or []
    if len(read) != len(morphemes):
        return None
    marked = [replace(m, lead=its.lead, trail=its.trail) for m, its in zip(morphemes, read, strict=True)]
    return replace(analysis, morphemes=marked)


def _placeable(bundle: Bundle, word: Word, analysis: Analysis) -> Analysis | None:
    """Without the slots whose lines cannot take them."""
    has_morphemes = bool(analysis.morphemes or word.morphemes)
    if (
        analysis.morphemes
        and word.gloss
        and word.gloss_status is not Status.SUGGESTED
        and Line.WORD_GLOSS not in bundle.lines
    ):
        return None  # the gloss line already holds a gloss of the whole word

    def kept(line: str, value: str) -> str:
        own = line_of(slots.Slot(line), analysis.as_word(), bundle)
        is_lost = has_morphemes and line != own
        return "" if is_lost or bundle.is_unreadable(own) else value

    return slots.changed(analysis, kept)


def fitted(bundle: Bundle, fills: Mapping[int, Analysis]) -> dict[int, Analysis]:
    """The analyses that these lines can hold, so that they read back rightly."""

    def holds(chosen: Mapping[int, Analysis]) -> bool:
        changes = {index: slots.merge(bundle.words[index], analysis)[0] for index, analysis in chosen.items()}
        return reads_as(bundle, rewritten(bundle, changes), changes)

    fits = {}
    for index, analysis in fills.items():
        word = bundle.words[index]
        if (found := fit(word, analysis, bundle.style)) and (found := _placeable(bundle, word, found)):
            fits[index] = found
    if not fits or holds(fits):
        return fits
    kept: dict[int, Analysis] = {}
    if len(fits) < _RETRIED:
        for index, analysis in fits.items():
            if holds(kept | {index: analysis}):
                kept[index] = analysis
    return kept


def reads_as(bundle: Bundle, lines: Mapping[str, str | None], changes: Mapping[int, Word]) -> bool:
    """Whether the bundle, with these lines in place of its own, holds its words as they are to be."""
    new = {line: text or "" for line, text in {**bundle.lines, **lines}.items()}
    after = Bundle(new.pop(TEXT, bundle.text), new, bundle.style)
    if after.problem or len(after.words) != len(bundle.words):
        return False
    pairs = (
        (changes.get(index, old), now) for index, (old, now) in enumerate(zip(bundle.words, after.words, strict=True))
    )
    return all(slots.values(wanted) == slots.values(now) for wanted, now in pairs if wanted.is_word or wanted.morphemes)


def cleared(bundle: Bundle, changes: Mapping[int, Word], was: Mapping[str, str]) -> dict[str, str | None]:
    """The lines that differ once some suggestions are out, each with the white space before it. None: it goes.

    `was` has the shapes of the lines that stood there before we wrote. Any other line is one that we added.
    """
    lines: dict[str, str | None] = {line: " " + text for line, text in rewritten(bundle, changes).items()}
    fillers = [word.form for word in bundle.words if not word.is_word]
    blanks = {leipzig.EMPTY, *fillers}
    for line, text in list(lines.items()):
        if line != TEXT and all(c.text in blanks or not c.text.strip("*-=~–") for c in cells(text or "", bundle.style)):
            lines[line] = (
                shapes.restored(was[line], "")
                if line in was and "_" not in was[line]
                else text
                if line in was
                else None
            )
    now = {TEXT: bundle.text, **bundle.lines}
    restored = {
        line: shapes.restored(shape, lines.get(line, now[line]) or "", fillers)
        for line, shape in was.items()
        if line in now
    }
    holds_ours = any(changes.get(index, word).suggested for index, word in enumerate(bundle.words))
    if not holds_ours and None not in restored.values():
        old = lines | restored
        if reads_as(bundle, {line: text and text[1:] for line, text in old.items()}, changes):
            return old
    if reads_as(bundle, {line: text and text[1:] for line, text in lines.items()}, changes):
        return lines
    return {line: " " + text for line, text in rewritten(bundle, changes).items()}


def row_for(line: str, *, has_morph_line: bool) -> str:
    """Where there is no morpheme line, a line of word glosses takes the morphemes' glosses once there are some."""
    shared = line.removeprefix("word-")
    return shared if not has_morph_line and word_line_for(shared) == line else line
