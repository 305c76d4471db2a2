"""Changing single words in whole lines. Every other cell stays, and only the spaces between cells may change."""

from collections.abc import Mapping, Sequence
from copy import copy
from itertools import pairwise
from typing import NamedTuple

from igtassist.converters.lines.bundle import GLOSS, MORPH, UNKNOWN, Bundle, word_line_for
from igtassist.converters.lines.columns import Cell, Style, cells, joined
from igtassist.igt import leipzig, slots
from igtassist.igt.edits import keeps_morphemes
from igtassist.igt.leipzig import EMPTY
from igtassist.igt.model import AFFIX, Morpheme, Word, is_word_line
from igtassist.igt.rewording import Rewording
from igtassist.igt.slots import Slot

TEXT = "text"  # the name of the line of words


class _Piece(NamedTuple):
    text: str
    old: Cell | None = None  # what it stands in place of


def line_of(slot: Slot, word: Word, bundle: Bundle) -> str:
    """The line that a slot stands on. A word's own gloss may stand on the morphemes' gloss line."""
    shared = slot.line.removeprefix("word-")
    is_shared = word_line_for(shared) == slot.line and slot.line not in bundle.lines
    return shared if is_shared and _is_whole_on(shared, word) else slot.line


def _is_whole_on(line: str, word: Word) -> bool:
    """Whether a word has one value on a line: it has no morphemes, or a gloss that does not pair with them."""
    if line == GLOSS and word.misaligned:
        return not any(morpheme.gloss for morpheme in word.morphemes)
    return not word.morphemes


def rewritten(bundle: Bundle, changes: Mapping[int, Word]) -> dict[str, str]:
    """The lines that differ once these words are changed, by name."""
    touched: dict[str, None] = {}
    for index, new in changes.items():
        old = bundle.words[index]
        before, after = slots.values(old), slots.values(new)
        # A hyphenated line repeats the marks between the morphemes, so it changes with those.
        has_other_marks = _joints(old) != _joints(new)
        for word, own, other in ((old, before, after), (new, after, before)):
            differing = (s for s in own if own[s] != other.get(s) or (has_other_marks and s.is_of_morphemes))
            touched |= {line_of(slot, word, bundle): None for slot in differing}
    names = list(dict.fromkeys([*bundle.cells, *touched] if bundle.style.padded else touched))
    return _laid_out(bundle, names, changes)


def _joints(word: Word) -> list[str]:
    return [leipzig.joint(*pair) for pair in pairwise(word.morphemes)]


def _laid_out(bundle: Bundle, names: list[str], changes: Mapping[int, Word]) -> dict[str, str]:
    grid = [
        {line: _pieces(bundle, line, index, changes.get(index)) for line in names} for index in range(len(bundle.words))
    ]
    old = {TEXT: bundle.text, **bundle.lines}
    new_lines = _in_columns(bundle, grid, old) if bundle.style.padded else _spaced(bundle, grid, names)
    return {line: text for line, text in new_lines.items() if text != old.get(line, "")}


def rewording_refusal(bundle: Bundle, rewording: Rewording) -> str:
    """Why these lines cannot follow when some of their words are split or joined, or ""."""
    if not rewording.regroups:
        return ""
    unknown = (own for line, own in bundle.cells.items() if line.startswith(UNKNOWN))
    beneath = (cell for own in unknown for word in own[rewording.start : rewording.stop] for cell in word)
    if any(cell and leipzig.value(cell.text) for cell in beneath) or any(map(bundle.is_unreadable, bundle.lines)):
        return "it has a further line that igtassist could not keep in step with its words."
    return ""


def reworded(bundle: Bundle, rewording: Rewording) -> dict[str, str]:
    """The lines that differ once some words are spelled otherwise. Those that are split or joined have no analysis."""
    twin = copy(bundle)
    twin.heads, twin.words = list(bundle.heads), list(bundle.words)
    for index, form in rewording.respelled.items():
        twin.heads[index] = twin.heads[index]._replace(text=form)
    if rewording.regroups:
        run = slice(rewording.start, rewording.stop)
        twin.heads[run] = [bundle.heads[run.start]._replace(text=word.form) for word in rewording.new]
        twin.words[run] = rewording.new
        twin.cells = {line: list(own) for line, own in bundle.cells.items()}
        for own in twin.cells.values():
            own[run] = _placeholders(own[run], len(rewording.new))
    lines = _laid_out(twin, list(bundle.cells) if rewording.regroups or bundle.style.padded else [], {})
    if not bundle.style.padded:
        lines[TEXT] = rewording.retyped(bundle.text)
    return lines


def _placeholders(old: Sequence[Sequence[Cell | None]], count: int) -> list[list[Cell | None]]:
    """One for each new word, where the cells of the old words stood."""
    filled = [cell for word in old for cell in word if cell]
    if not filled:
        return [[None] for _ in range(count)]
    return [[Cell(filled[0].start, filled[-1].end, EMPTY)] for _ in range(count)]


def _pieces(bundle: Bundle, line: str, index: int, new: Word | None) -> list[_Piece]:
    """What stands under a word on a line: one piece, or in columns one for each morpheme."""
    old = bundle.words[index]
    own = bundle.cells[line][index] if line in bundle.cells else []
    as_it_is = [_Piece(cell.text if cell else "", cell) for cell in own]
    if not old.is_word and new is None:
        has_morph_cell = any(bundle.cells[MORPH][index]) if MORPH in bundle.cells else not bundle.cells
        return as_it_is if line in bundle.cells or not has_morph_cell else [_Piece(old.form)]
    recut = new is not None and _cut_of(old) != _cut_of(new) and not keeps_morphemes(old, new)
    if line in bundle.cells and not recut and (new is None or _values(old, line, bundle) == _values(new, line, bundle)):
        return as_it_is
    filled = [cell for cell in own if cell]
    whole = joined(bundle.lines[line], filled) if filled else None
    if line.startswith(UNKNOWN):
        return [_Piece(" ".join(cell.text for cell in filled), whole)]
    word = new or old
    values = _values(word, line, bundle)
    if _is_whole_on(line, word) or (is_word_line(line) and line != MORPH):
        return [_Piece(values[0] or (EMPTY if old.is_word else old.form), whole)]
    if not bundle.style.columns:
        token = leipzig.join(word.morphemes, [value or EMPTY for value in values], spelled=line == MORPH)
        return [_Piece(token.replace(AFFIX, bundle.style.hyphen) if any(values) else EMPTY, whole)]
    if recut:
        return _marked(word.morphemes, values)
    return _under_morph_cells(bundle, index, own, _values(old, line, bundle), values)


def _cut_of(word: Word) -> tuple[str, int]:
    return leipzig.segmentation(word.morphemes), len(word.morphemes)


def _marked(morphemes: Sequence[Morpheme], values: Sequence[str]) -> list[_Piece]:
    """In columns only marks hold a word together, so there is one between any two morphemes."""
    pieces, is_joined = [], True
    for morpheme, value in zip(morphemes, values, strict=True):
        lead = morpheme.lead or ("" if is_joined else AFFIX)
        pieces.append(_Piece(lead + (value or EMPTY) + morpheme.trail))
        is_joined = bool(morpheme.trail)
    return pieces


def _values(word: Word, line: str, bundle: Bundle) -> list[str]:
    if line == MORPH:
        return [m.form for m in word.morphemes] or [""]
    if not _is_whole_on(line, word) and not is_word_line(line):
        return [m.gloss if line == GLOSS else m.details.get(line, "") for m in word.morphemes]
    own = line if is_word_line(line) or word_line_for(line) in bundle.lines else word_line_for(line)
    return [slots.values(word).get(Slot(own), "")]


def _under_morph_cells(
    bundle: Bundle, index: int, own: list[Cell | None], before: list[str], after: list[str]
) -> list[_Piece]:
    morphs = bundle.cells[MORPH][index]
    pieces, values = [], zip(before, after, strict=True)
    for morph, cell in zip(morphs, own or [None] * len(morphs), strict=True):
        assert morph
        if leipzig.is_lone_mark(morph.text) and len(morphs) > 1:
            pieces.append(_Piece((cell or morph).text, cell))
            continue
        old, new = next(values)
        lead, _, trail = leipzig.unmark(morph.text)
        if cell and (old == new or (old and new and old in cell.text)):
            pieces.append(_Piece(cell.text.replace(old, new, 1), cell))  # with the marks that it was typed with
        else:
            pieces.append(_Piece(lead + new + trail if new else EMPTY, cell))
    return pieces


def _ending(old: str) -> str:
    return old[len(old.rstrip()) :] if old.strip() else ""


def _spaced(bundle: Bundle, grid: list[dict[str, list[_Piece]]], names: list[str]) -> dict[str, str]:
    """Lines that pair by counting keep the spacing that they had."""
    found = {}
    for line in names:
        old, text, read = bundle.lines.get(line, ""), "", 0
        for piece in (piece for word in grid for piece in word[line] if piece.text):
            gap = old[read : piece.old.start] if piece.old else ""
            text += (gap or (bundle.style.separator if text else "")) + piece.text
            read = piece.old.end if piece.old else read
        found[line] = text + _ending(old) if text else old
    return found


class _Row:
    def __init__(self, style: Style) -> None:
        self._style, self.text, self.next_free = style, "", 0
        self._width = 0

    def put(self, text: str, column: int) -> None:
        if text:
            text = text.replace("\r", " ").replace("\n", " ")
            self.text += " " * (column - self._width) + text
            self._width = column + self._style.width(text)
            self.next_free = self._width + 1


def _in_columns(bundle: Bundle, grid: list[dict[str, list[_Piece]]], old: Mapping[str, str]) -> dict[str, str]:
    """Toolbox and ELAN pair lines by column, so each word starts where its first morpheme does."""
    style = bundle.style
    rows = {line: _Row(style) for line in (TEXT, *(grid[0] if grid else ()))}
    of_morphs = [row for line, row in rows.items() if line == MORPH or (line != TEXT and not is_word_line(line))]
    wraps = "\n" in bundle.text or "\r" in bundle.text
    moves: dict[int, int] = {}  # for the old column of each morpheme, how far it has moved
    for index, (head, word) in enumerate(zip(bundle.heads, grid, strict=True)):
        morphs = bundle.cells[MORPH][index] if MORPH in bundle.cells else []
        starts = [style.width(bundle.lines[MORPH][: cell.start]) for cell in morphs if cell]
        # Room that the line of words already has is kept, so that its bytes change only where they must.
        column = max(0 if wraps else style.width(bundle.text[: head.start]), *(row.next_free for row in rows.values()))
        rows[TEXT].put(head.text, column)
        for place in range(max(map(len, word.values()), default=0)):
            if place:
                column = max(column + 1, *(row.next_free for row in of_morphs))
            if place and place < len(word.get(MORPH, ())) and word[MORPH][place].old:
                column = max(column, starts[place])
            if place < len(starts):
                moves[starts[place]] = column - starts[place]
            for line, pieces in word.items():
                if place < len(pieces):
                    rows[line].put(pieces[place].text, column)
    if any(moves.values()):
        unread = (line for line in bundle.lines if bundle.is_unreadable(line) and line not in rows)
        rows |= {line: _moved(bundle.lines[line], moves, style) for line in unread}
    return {line: row.text + _ending(old.get(line, "")) for line, row in rows.items() if row.text}


def _moved(line: str, moves: Mapping[int, int], style: Style) -> _Row:
    """A line that cannot be paired with the morphemes, as when its cells touch. Each cell follows the nearest one."""
    row = _Row(style)
    for cell in cells(line, style):
        column = style.width(line[: cell.start])
        nearest = min(moves, key=lambda start: abs(start - column))
        row.put(cell.text, max(column + moves[nearest], row.next_free))
    return row
