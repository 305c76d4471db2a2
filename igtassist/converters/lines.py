"""Interlinear text kept as whole lines, one under another: reading the words, and changing single cells."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress, pairwise
from math import inf
from typing import NamedTuple

from rapidfuzz.distance import Indel

from igtassist import leipzig
from igtassist.converters.clues import echo
from igtassist.igt import AFFIX, CLITIC, MARKS, Analysis, Kind, Morpheme, Word
from igtassist.leipzig import EMPTY
from igtassist.spelling import kind_of, plain

_TOKEN = re.compile(r"\S+")
_TABBED = re.compile(r"[^\t\s](?:[^\t]*[^\t\s])?")


class Cell(NamedTuple):
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Style:
    columns: bool = False  # Toolbox's `ev -ler` over `house -PL`, rather than `ev-ler` over `house-PL`
    in_bytes: bool = True  # how columns are counted
    separator: str = " "
    hyphen: str = AFFIX

    def width(self, text: str) -> int:
        return len(text.encode()) if self.in_bytes else len(text)


def cells(line: str, style: Style) -> list[Cell]:
    pattern = _TABBED if style.separator == "\t" and "\t" in line.strip() else _TOKEN
    return [Cell(*match.span(), match.group()) for match in pattern.finditer(line)]


def _joined(line: str, group: Sequence[Cell]) -> Cell:
    return Cell(group[0].start, group[-1].end, line[group[0].start : group[-1].end])


def _groups(tokens: list[Cell], joins: Callable[[Cell, Cell], bool]) -> list[list[Cell]]:
    groups: list[list[Cell]] = []
    for token in tokens:
        if groups and joins(groups[-1][-1], token):
            groups[-1].append(token)
        else:
            groups.append([token])
    return groups


def _bound(left: Cell, right: Cell) -> bool:
    return left.text[-1] in MARKS or right.text[0] in MARKS


def _in_columns(above: str, heads: list[Cell], line: str, tokens: list[Cell], gaps: bool) -> list[list[Cell]] | None:
    """The tokens under each head, if the two lines are aligned in bytes or in characters."""
    for style in (Style(in_bytes=True), Style(in_bytes=False)):
        columns = {style.width(above[: head.start]): index for index, head in enumerate(heads)}
        groups: list[list[Cell]] = [[] for _ in heads]
        current, end = -1, -2
        for token in tokens:
            column = style.width(line[: token.start])
            index = columns.get(column)
            straddles = any(c in columns for c in range(column + 1, column + style.width(token.text)))
            if straddles or (
                index is None
                and (current < 0 or (gaps and token.start > end + 1 and not _bound(groups[current][-1], token)))
            ):
                break
            current, end = current if index is None else index, token.end
            groups[current].append(token)
        else:
            if gaps or all(groups):
                return groups
    return None


def _under(
    above: str, heads: list[Cell], line: str, tokens: list[Cell], *joins: Callable[[Cell, Cell], bool]
) -> list[list[Cell]] | None:
    """Share a line's tokens among the heads above them: by columns if they are exact, else by counting."""
    if exact := _in_columns(above, heads, line, tokens, gaps=False):
        return exact
    for join in joins:
        if len(groups := _groups(tokens, join)) == len(heads):
            return groups
    return _in_columns(above, heads, line, tokens, gaps=True) if "  " in above.strip() + line.rstrip() else None


def _by_spelling(words: list[Cell], morphs: list[Cell]) -> list[list[Cell]] | None:
    """Where marks are missing and columns have slipped: the sharing that spells the words best, if it does."""
    if len(morphs) > 200:
        return None
    best: dict[int, tuple[float, list[list[Cell]]]] = {0: (0.0, [])}
    for word in words:
        previous, best = best, {}
        for start, (cost, groups) in previous.items():
            for end in range(start + 1, min(start + 12, len(morphs)) + 1):
                spelled = plain("".join(morph.text for morph in morphs[start:end]))
                total = (
                    cost
                    + Indel.distance(plain(word.text), spelled)
                    + 0.5 * (start > 0 and _bound(morphs[start - 1], morphs[start]))
                )
                if total < best.get(end, (inf,))[0]:
                    best[end] = (total, [*groups, morphs[start:end]])
    groups = best.get(len(morphs), (inf, []))[1]
    pairs = [
        (plain(word.text), plain("".join(m.text for m in group))) for word, group in zip(words, groups, strict=False)
    ]
    return (
        groups
        if pairs and min(Indel.normalized_similarity(*pair) for pair in pairs) > 0.2 and echo(pairs) > 0.75
        else None
    )


class Bundle:
    """A line of words, with the lines of morphemes, glosses and categories under it. Any may be blank."""

    def __init__(self, text: str, morphs: str, glosses: str, categories: str, style: Style) -> None:
        self.text, self.morphs, self.glosses, self.style = text, morphs, glosses, style
        self.problem = ""
        self.heads = cells(text, style)
        self.words = [Word(head.text, kind=kind_of(head.text)) for head in self.heads]
        # For each word: its morph cells, and under each of those (or under the word) a gloss cell.
        self._morph_cells: list[list[Cell]] = [[] for _ in self.words]
        self._gloss_cells: list[list[Cell | None]] = [[None] for _ in self.words]
        if style.columns:
            self._read_columns(categories)
        else:
            self._read_hyphenated(categories)
        for word in self.words:
            drop_trivial(word)

    def _per_word(self, name: str, line: str) -> list[Cell | None]:
        tokens = cells(line, self.style)
        if len(tokens) == len(self.words):
            return list(tokens)
        if len(tokens) == sum(word.is_word for word in self.words):
            rest = iter(tokens)
            return [next(rest) if word.is_word else None for word in self.words]
        if tokens and name:
            self.problem = f"{len(self.words)} words, but {len(tokens)} on the {name} line"
        return [None] * len(self.words)

    def _read_hyphenated(self, categories: str) -> None:
        rows = (
            self._per_word("morpheme", self.morphs),
            self._per_word("gloss", self.glosses),
            self._per_word("", categories),
        )
        for index, (word, morph, gloss, category) in enumerate(zip(self.words, *rows, strict=True)):
            self._morph_cells[index], self._gloss_cells[index] = [morph] if morph else [], [gloss]
            analyse(word, morph.text if morph else "", gloss.text if gloss else "")
            labels = [label for _, label, _ in leipzig.cut(category.text)] if category else []
            if category and len(labels) == len(word.morphemes):
                for morpheme, label in zip(word.morphemes, labels, strict=True):
                    morpheme.category = leipzig.value(label)
            elif category:
                word.category = leipzig.value(category.text)

    def _morphs_by_word(self, tokens: list[Cell]) -> list[list[Cell]] | None:
        """By boundary marks or by columns. Either can fit by chance, so the spelling decides between them."""
        readings = []
        for wanted in ([True] * len(self.words), [word.is_word for word in self.words]):
            heads = list(compress(self.heads, wanted))
            by_columns = (_in_columns(self.text, heads, self.morphs, tokens, gaps=gaps) for gaps in (False, True))
            for groups in (_groups(tokens, _bound), *by_columns):
                if groups is not None and len(groups) == len(heads):
                    rest = iter(groups)
                    reading = [next(rest) if is_wanted else [] for is_wanted in wanted]
                    readings += [reading] * (reading not in readings)
            if readings:
                break

        def fit(groups: list[list[Cell]]) -> float:
            pairs = zip(self.heads, groups, strict=True)
            return echo((head.text, "".join(cell.text for cell in group)) for head, group in pairs)

        best = readings[0] if len(readings) == 1 else max(readings, key=fit, default=None)
        complete = best and all(group or not word.is_word for word, group in zip(self.words, best, strict=True))
        return best if best and (complete or fit(best) > 0.75) else _by_spelling(self.heads, tokens)

    def _read_columns(self, categories: str) -> None:
        tokens = cells(self.morphs, self.style)
        above, heads = self.text, self.heads
        if tokens:
            groups = self._morphs_by_word(tokens)
            if groups is None:
                self.problem = "the morphemes cannot be matched with the words"
                return
            self._morph_cells, above, heads = groups, self.morphs, tokens
        rows: list[dict[Cell, Cell | None]] = []
        for line in (self.glosses, categories):
            joins = (lambda *_: False, lambda left, _: left.text[-1] in ",;")
            under = _under(above, heads, line, cells(line, self.style), *joins) if line.strip() else [[] for _ in heads]
            if under is None and not rows:
                self.problem = (
                    f"{len(heads)} morphemes, but {len(line.split())} glosses, and no columns to match them by"
                )
            rows.append(
                {head: _joined(line, group) if group else None for head, group in zip(heads, under or [], strict=False)}
            )
        for index, word in enumerate(self.words):
            own = self._morph_cells[index] if tokens else [self.heads[index]]
            self._gloss_cells[index] = [rows[0].get(cell) for cell in own]
            for cell in own:
                gloss, category = (found.text if (found := row.get(cell)) else "" for row in rows)
                if not tokens:
                    word.gloss, word.category = leipzig.value(gloss), leipzig.value(category)
                elif cell.text not in MARKS or len(own) == 1:
                    word.morphemes.append(leipzig.morpheme(cell.text, gloss))
                    word.morphemes[-1].category = leipzig.unmark(leipzig.value(category))[1]
                elif word.morphemes:  # a free-standing hyphen
                    word.morphemes[-1].trail = cell.text
            if not any(m.form for m in word.morphemes):
                word.gloss = word.gloss or leipzig.glosses(word.morphemes)
                word.morphemes = []

    def rewritten(self, changes: Mapping[int, Word]) -> tuple[str, str]:
        """The morpheme and gloss lines with these words changed, and every other cell as it is."""
        segmented = bool(self.morphs.strip()) or any(word.morphemes for word in changes.values())
        recut = any(_recut(self.words[index], word) for index, word in changes.items())
        columns: list[_Column] = []
        for index, old in enumerate(self.words):
            new = changes.get(index, old)
            own = self._columns(index, old, new, segmented)
            own[0:1] = [
                column._replace(at=self.style.width(self.text[: self.heads[index].start])) for column in own[:1]
            ]
            columns += own
        morphs, glosses = _Line(self.morphs, self.style), _Line(self.glosses, self.style)
        for column in columns:
            at = max(
                0 if column.old_morph else column.at, *(line.width + 1 for line in (morphs, glosses) if line.text), 0
            )
            if column.old_morph and self.style.columns:
                at = max(at, self.style.width(self.morphs[: column.old_morph.start]))
            if segmented:
                at = morphs.put(
                    column.morph, column.old_morph, at, bool(self.morphs.strip()) and not (recut and self.style.columns)
                )
            glosses.put(column.gloss, column.old_gloss, at, bool(self.glosses.strip()) and not self.style.columns)
        return morphs.finish(), glosses.finish()

    def _columns(self, index: int, old: Word, new: Word, segmented: bool) -> "list[_Column]":
        morphs, glosses = self._morph_cells[index], self._gloss_cells[index]
        blank = EMPTY if old.is_word else old.form
        recut = _recut(old, new)
        if not old.is_word and not morphs and not any(glosses) and (self.morphs.strip() or self.glosses.strip()):
            return []  # these lines leave punctuation out
        if not self.style.columns or not new.morphemes:
            form, gloss = (
                self._hyphens(text) for text in (leipzig.segmentation(new.morphemes), leipzig.glosses(new.morphemes))
            )
            old_morph = _joined(self.morphs, morphs) if morphs else None
            old_gloss = _joined(self.glosses, found) if (found := [cell for cell in glosses if cell]) else None
            if new is old or not self.style.columns or len(morphs) > 1 or recut or old.gloss != new.gloss:
                if old_gloss and leipzig.gloss_of(old) == leipzig.gloss_of(new) and not recut:
                    gloss = old_gloss.text
                form = old_morph.text if old_morph and not recut else form
                return [_Column(form or blank, old_morph, gloss or new.gloss or blank, old_gloss)]
        if recut:
            fresh = [_Column(m.marked, None, m.lead + (m.gloss or EMPTY) + m.trail, None) for m in new.morphemes]
            found = [cell for cell in glosses if cell]
            old_morph, old_gloss = (
                _joined(line, group) if group else None
                for line, group in ((self.morphs, morphs), (self.glosses, found))
            )
            return [fresh[0]._replace(old_morph=old_morph, old_gloss=old_gloss), *fresh[1:]]
        columns, pairs = [], iter(zip(old.morphemes, new.morphemes, strict=True))
        for morph, cell in zip(morphs, glosses, strict=True):
            text = cell.text if cell else morph.text if morph.text in MARKS else EMPTY
            if morph.text not in MARKS or len(morphs) == 1:
                before, after = next(pairs, (None, None))
                if before and after and before.gloss != after.gloss:
                    lead, _, trail = leipzig.unmark(morph.text)
                    text = lead + after.gloss + trail if after.gloss else EMPTY
            columns.append(_Column(morph.text, morph, text, cell))
        return columns

    def _hyphens(self, text: str) -> str:
        return text.replace(AFFIX, self.style.hyphen)


def _recut(old: Word, new: Word) -> bool:
    return leipzig.segmentation(old.morphemes) != leipzig.segmentation(new.morphemes)


class _Column(NamedTuple):
    morph: str
    old_morph: Cell | None
    gloss: str
    old_gloss: Cell | None
    at: int = 0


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
            gap = self.style.separator * bool(self.text)
        gap = gap or " " * bool(self.text)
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
    if word.gloss:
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


def analyse(word: Word, forms: str, gloss: str) -> None:
    """Give a word what its hyphenated form and gloss say."""
    if not leipzig.value(forms):
        word.gloss = leipzig.value(gloss)
    elif morphemes := leipzig.pair(forms, gloss):
        word.morphemes = morphemes
    else:
        word.morphemes, word.gloss, word.misaligned = leipzig.pair(forms, "") or [], gloss.strip(), True


def unsegmented(forms: str) -> str:
    """The word that a hyphenated form spells. A clitic written as a word keeps its mark."""
    parts = leipzig.cut(forms)
    letters = "".join(form for _, form, _ in parts if form not in ("Ø", leipzig.ZERO))
    return (
        CLITIC * (parts[0][0] == CLITIC) + letters + CLITIC * (parts[-1][2] == CLITIC)
        if len(parts) > 1 and letters
        else forms
    )


def drop_trivial(word: Word) -> None:
    """Punctuation that is merely repeated on the lines below it has no analysis."""
    if not word.is_word:
        gloss = leipzig.gloss_of(word)
        if gloss == word.form or kind_of(gloss) is not Kind.WORD:
            word.morphemes, word.gloss = [], ""
        word.misaligned = False
