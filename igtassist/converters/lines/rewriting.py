"""Changing single words in whole lines, and leaving every other cell as it is."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from igtassist.converters.lines.bundle import Bundle
from igtassist.converters.lines.columns import Cell, Style, joined
from igtassist.igt import leipzig
from igtassist.igt.leipzig import EMPTY
from igtassist.igt.model import AFFIX, MARKS, Analysis, Morpheme, Status, Word


def rewritten(bundle: Bundle, changes: Mapping[int, Word]) -> tuple[str, str]:
    """The morpheme and gloss lines with these words changed."""
    style, had_morphs, had_glosses = bundle.style, bool(bundle.morphs.strip()), bool(bundle.glosses.strip())
    segmented = had_morphs or any(word.morphemes for word in changes.values())
    repad_morphs = style.columns and any(_recut(bundle.words[index], word) for index, word in changes.items())
    morphs, glosses = _Line(bundle.morphs, style), _Line(bundle.glosses, style)
    for index, old in enumerate(bundle.words):
        if (
            not old.is_word
            and (had_morphs or had_glosses)
            and not (bundle.morph_cells[index] or any(bundle.gloss_cells[index]))
        ):
            continue  # these lines leave punctuation out
        for column in _columns(bundle, index, changes.get(index, old)):
            at = max((line.width + 1 for line in (morphs, glosses) if line.text), default=0)
            if style.columns:
                home = (
                    bundle.morphs[: column.old_morph.start]
                    if column.old_morph
                    else bundle.text[: bundle.heads[index].start]
                )
                at = max(at, style.width(home))
            if segmented:
                at = morphs.put(column.morph, column.old_morph, at, had_morphs and not repad_morphs)
            glosses.put(column.gloss, column.old_gloss, at, had_glosses and not style.columns)
    return morphs.finish(), glosses.finish()


def _columns(bundle: Bundle, index: int, new: Word) -> "list[_Column]":
    old, morphs, glosses = bundle.words[index], bundle.morph_cells[index], list(filter(None, bundle.gloss_cells[index]))
    old_morph = joined(bundle.morphs, morphs) if morphs else None
    old_gloss = joined(bundle.glosses, glosses) if glosses else None
    if not (bundle.style.columns and new.morphemes):
        return [_whole_word(old, new, old_morph, old_gloss, bundle.style.hyphen)]
    if not _recut(old, new):
        return _reglossed(old, new, morphs, bundle.gloss_cells[index])
    first, *rest = (_Column(m.marked, None, m.lead + (m.gloss or EMPTY) + m.trail, None) for m in new.morphemes)
    return [first._replace(old_morph=old_morph, old_gloss=old_gloss), *rest]


def _whole_word(old: Word, new: Word, old_morph: Cell | None, old_gloss: Cell | None, hyphen: str) -> "_Column":
    blank = EMPTY if old.is_word else old.form
    form = leipzig.segmentation(new.morphemes).replace(AFFIX, hyphen)
    gloss = leipzig.glosses(new.morphemes).replace(AFFIX, hyphen) or new.gloss
    if not _recut(old, new):
        form = old_morph.text if old_morph else form
        gloss = old_gloss.text if old_gloss and leipzig.gloss_of(old) == leipzig.gloss_of(new) else gloss
    return _Column(form or blank, old_morph, gloss or blank, old_gloss)


def _reglossed(old: Word, new: Word, morphs: list[Cell], glosses: list[Cell | None]) -> "list[_Column]":
    columns, pairs = [], zip(old.morphemes, new.morphemes, strict=True)
    for morph, cell in zip(morphs, glosses, strict=True):
        if morph.text in MARKS and len(morphs) > 1:  # a free-standing hyphen
            text = cell.text if cell else morph.text
        else:
            before, after = next(pairs)
            lead, _, trail = leipzig.unmark(morph.text)
            text = (
                cell.text
                if cell and before.gloss == after.gloss
                else lead + after.gloss + trail
                if after.gloss
                else EMPTY
            )
        columns.append(_Column(morph.text, morph, text, cell))
    return columns


def _recut(old: Word, new: Word) -> bool:
    return leipzig.segmentation(old.morphemes) != leipzig.segmentation(new.morphemes)


class _Column(NamedTuple):
    morph: str
    old_morph: Cell | None
    gloss: str
    old_gloss: Cell | None


class _Line:
    """A line being rebuilt from its cells."""

    def __init__(self, old: str, style: Style) -> None:
        self.old, self.style = old, style
        self.text, self.width, self._read = "", 0, 0

    def put(self, text: str, old: Cell | None, column: int, keep_spacing: bool) -> int:
        """Add a cell, and return the column that it starts at."""
        if old and keep_spacing:
            gap = self.old[self._read : old.start]
        elif self.style.columns:
            gap = " " * max(column - self.width, bool(self.text))
        else:
            gap = self.style.separator if self.text else ""
        gap = gap or (" " if self.text else "")
        self._read = old.end if old else self._read
        start = self.width + self.style.width(gap)
        self.text, self.width = self.text + gap + text, start + self.style.width(text)
        return start

    def finish(self) -> str:
        return self.text + (self.old[len(self.old.rstrip()) :] if self.old.strip() else "") if self.text else self.old


def fit(word: Word, analysis: Analysis, style: Style) -> Analysis | None:
    """The analysis as lines of this style would give it back."""
    if not analysis.morphemes:
        gloss = leipzig.one_token(analysis.gloss)
        if not word.morphemes:
            return replace(analysis, gloss=gloss)
        paired = leipzig.pair(leipzig.segmentation(word.morphemes), gloss)
        return fit(word, replace(analysis, morphemes=paired), style) if paired else None
    if word.gloss and word.gloss_status is not Status.SUGGESTED:
        return None  # the gloss line already holds a gloss of the whole word
    morphemes = [
        Morpheme(leipzig.line_form(m.form), leipzig.line_gloss(m.gloss), m.lead, m.trail) for m in analysis.morphemes
    ]
    if style.columns:
        # Marks are what holds a word together here.
        for left, right in pairwise(morphemes):
            right.lead = right.lead or ("" if left.trail else AFFIX)
    else:
        morphemes = leipzig.pair(leipzig.segmentation(morphemes), leipzig.glosses(morphemes)) or []
    return replace(analysis, morphemes=morphemes, gloss="") if len(morphemes) == len(analysis.morphemes) else None
