"""Reading interlinear text that is kept as whole lines, one under another."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import compress

from igtassist import limits
from igtassist.converters.lines.columns import (
    Cell,
    Style,
    bound,
    by_spelling,
    cells,
    grouped,
    in_columns,
    joined,
    spelled_alike,
    under_heads,
)
from igtassist.igt import leipzig, punctuation, slots
from igtassist.igt.model import CLITIC, Kind, Line, Word, is_word_line
from igtassist.igt.slots import Slot
from igtassist.igt.spelling import kind_of

MORPH, GLOSS, CORRECTED = Line.MORPH.value, Line.GLOSS.value, Line.CORRECTED.value
UNKNOWN = "?"  # starts the name of a line that has no role, but stands in columns with the others


def word_line_for(line: str) -> str:
    """What a line of morpheme glosses or categories holds for a word that has no morphemes. "" for other lines."""
    return "word-" + line if line.startswith((GLOSS, Line.CATEGORY)) else ""


def has_loose_affix(morphs: list[str]) -> bool:
    """Whether a line's tokens include one such as `-ler`."""
    return any(len(token) > 1 and "-" in (token[0], token[-1]) for token in morphs)


def _style_of(text: str, lines: Mapping[str, str], usual: Style) -> Style:
    """A Toolbox corpus that has grown over the years may have records of both styles."""
    morphs, glosses = lines.get(MORPH, "").split(), lines.get(GLOSS, "").split()
    if not usual.padded or not morphs:
        return usual
    if has_loose_affix(morphs):
        return replace(usual, columns=True) if len(morphs) > len(text.split()) else usual
    is_cut = [any(len(leipzig.cut(token)) > 1 for token in tokens) for tokens in (morphs, glosses)]
    is_hyphenated = is_cut[0] and (is_cut[1] or not any(map(leipzig.value, glosses)))
    return replace(usual, columns=False) if is_hyphenated and len(morphs) == len(text.split()) else usual


class Bundle:
    """A line of words, and the lines of its analysis by their names. Any of those may be blank."""

    def __init__(self, text: str, lines: Mapping[str, str], style: Style) -> None:
        """`style` is that of its file."""
        self.text, self.lines, self.usual_style = text, lines, style
        self.style = style = _style_of(text, lines, style)
        self.problem = ""
        self.heads = cells(text, style)
        self.words = [Word(head.text, kind=kind_of(head.text)) for head in self.heads]
        # On each line that could be read, each word's cells: one, or in columns one for each cell of its morphemes.
        self.cells: dict[str, list[list[Cell | None]]] = {}
        filled = [line for line, value in lines.items() if value.strip()]
        if len(self.words) > limits.SENTENCE_WORDS or any(len(lines[n]) > 100 * limits.SENTENCE_WORDS for n in filled):
            self.problem = "it is too long to align" if filled else ""
            return
        in_columns = style.columns and MORPH in filled
        by_word = [line for line in filled if not in_columns or (is_word_line(line) and line != MORPH)]
        for line in by_word:
            self._align_with_words(line)
        if in_columns:
            self._align_with_morphs([line for line in filled if line not in by_word and line != MORPH])
        for index, word in enumerate(self.words):
            if in_columns:
                self._read_columns(index, word)
            else:
                self._read_hyphenated(index, word)
            for line in by_word:
                if is_word_line(line) and line != MORPH and (value := leipzig.value(self._text(line, index))):
                    slots.put(word, Slot(line), value)
            drop_trivial(word)

    def is_unreadable(self, line: str) -> bool:
        return line not in self.cells and bool(self.lines.get(line, "").strip())

    def unpaired(self) -> list[tuple[str, str]]:
        """The name and the text of each line that does not align. With a `problem`, no line can be trusted to."""
        return [(line, text) for line, text in self.lines.items() if self.problem or self.is_unreadable(line)]

    def _text(self, line: str, index: int, column: int = 0) -> str:
        own = self.cells[line][index] if line in self.cells else ()
        cell = own[column] if column < len(own) else None
        return cell.text if cell else ""

    def _align_with_words(self, line: str) -> None:
        value = self.lines[line]
        tokens = cells(value, self.style)
        exact = self.style.padded and len(tokens) != len(self.words)
        groups = under_heads(self.text, self.heads, value, tokens, _after_comma) if exact else None
        if len(tokens) == len(self.words):
            self.cells[line] = [[token] for token in tokens]
        elif len(tokens) == sum(word.is_word for word in self.words):
            rest = iter(tokens)
            self.cells[line] = [[next(rest) if word.is_word else None] for word in self.words]
        elif groups and line != CORRECTED:
            self.cells[line] = [[joined(value, group) if group else None] for group in groups]
        elif line in (MORPH, GLOSS):
            self.problem = self._miscount(tokens, "morpheme" if line == MORPH else "gloss")

    def _miscount(self, tokens: list[Cell], name: str) -> str:
        """Punctuation is counted only where it is the cause."""
        words = sum(word.kind is not Kind.PUNCTUATION for word in self.words)
        below = sum(not punctuation.is_sentence_mark(token.text) for token in tokens)
        if words != below:
            return f"{words} words, but {below} on the {name} line"
        return f"{len(self.words)} words and punctuation marks, but {len(tokens)} on the {name} line"

    def _read_hyphenated(self, index: int, word: Word) -> None:
        analyse(word, self._text(MORPH, index), self._text(GLOSS, index))
        for line in self.cells:
            if line != GLOSS and not is_word_line(line) and not line.startswith(UNKNOWN):
                add_hyphenated(word, line, self._text(line, index))

    def _morphs_by_word(self, tokens: list[Cell]) -> list[list[Cell]] | None:
        """By boundary marks or by columns. Either can fit by chance, so the spelling decides between them."""
        above, heads, morphs = self.text, self.heads, self.lines[MORPH]
        corrected = [own[0] for own in self.cells.get(CORRECTED, ()) if own[0] and leipzig.value(own[0].text)]
        if len(corrected) == len(heads):
            above, heads = self.lines.get(CORRECTED, ""), corrected
        dashes = {word.form for word in self.words if not word.is_word}

        def joins(left: Cell, right: Cell) -> bool:
            return bound(left, right) and left.text not in dashes and right.text not in dashes

        readings: list[list[list[Cell]]] = []
        for wanted in ([True] * len(self.words), [word.is_word for word in self.words]):
            chosen = list(compress(heads, wanted))
            by_columns = (in_columns(above, chosen, morphs, tokens, gaps=gaps) for gaps in (False, True))
            for groups in (grouped(tokens, joins), grouped(tokens, bound), *by_columns):
                if groups is not None and len(groups) == len(chosen):
                    rest = iter(groups)
                    reading = [next(rest) if is_wanted else [] for is_wanted in wanted]
                    if reading not in readings:
                        readings.append(reading)
            if readings:
                break

        def fit(groups: list[list[Cell]]) -> float:
            pairs = zip(heads, groups, strict=True)
            return spelled_alike((head.text, "".join(cell.text for cell in group)) for head, group in pairs)

        best = readings[0] if len(readings) == 1 else max(readings, key=fit, default=None)
        complete = best and all(group or not word.is_word for word, group in zip(self.words, best, strict=True))
        return best if best and (complete or fit(best) > 0.75) else by_spelling(heads, tokens)

    def _align_with_morphs(self, lines: list[str]) -> None:
        morphs = self.lines[MORPH]
        heads = cells(morphs, self.style)
        groups = self._morphs_by_word(heads)
        if groups is None:
            self.problem = "the morphemes cannot be matched with the words"
            return
        self.cells[MORPH] = [list(group) for group in groups]
        for line in lines:
            value = self.lines[line]
            under = under_heads(morphs, heads, value, cells(value, self.style), lambda *_: False, _after_comma)
            if under is not None:
                row = {head: joined(value, own) if own else None for head, own in zip(heads, under, strict=True)}
                self.cells[line] = [[row[head] for head in group] for group in groups]
            elif line == GLOSS:
                self.problem = (
                    f"{len(heads)} morphemes, but {len(value.split())} glosses, and no columns to match them by"
                )

    def _read_columns(self, index: int, word: Word) -> None:
        details = [line for line in self.cells if not is_word_line(line) and line[0] != UNKNOWN and line != GLOSS]
        own = self.cells[MORPH][index] if MORPH in self.cells else []
        for column in range(len(own)):
            form = self._text(MORPH, index, column)
            if leipzig.is_lone_mark(form) and len(own) > 1:
                if word.morphemes:
                    word.morphemes[-1].trail = form
                continue
            morpheme = leipzig.morpheme(form, self._text(GLOSS, index, column))
            for line in details:
                if value := leipzig.bare(self._text(line, index, column)):
                    morpheme.set_detail(line, value)
            word.morphemes.append(morpheme)
        if word.morphemes and not any(m.form for m in word.morphemes):
            for line, value in word.morphemes[0].details.items():
                if word_line_for(line):
                    word.set_detail(word_line_for(line), value)
            word.gloss, word.morphemes = leipzig.glosses(word.morphemes), []


def _after_comma(left: Cell, right: Cell) -> bool:
    return left.text[-1] in ",;"


def analyse(word: Word, forms: str, gloss: str) -> None:
    """Give a word what its hyphenated form and gloss say."""
    if not leipzig.value(forms):
        word.gloss = leipzig.value(gloss)
    elif morphemes := leipzig.pair(forms, gloss):
        word.morphemes = morphemes
    else:
        word.morphemes, word.gloss, word.misaligned = leipzig.pair(forms, "") or [], gloss.strip(), True


def add_hyphenated(word: Word, line: str, token: str) -> None:
    """Give a word's morphemes their parts of a hyphenated value. If those do not pair up, it is the whole word's."""
    if not leipzig.value(token):
        return
    if word.morphemes and (values := leipzig.split(token, word.morphemes)):
        for morpheme, value in zip(word.morphemes, values, strict=True):
            morpheme.set_detail(line, value)
    elif word_line_for(line):
        word.set_detail(word_line_for(line), token)


def unsegmented(forms: str) -> str:
    """The word that a hyphenated form spells. A clitic written as a word keeps its mark."""
    parts = leipzig.cut(forms)
    letters = "".join(form for _, form, _ in parts if form not in ("Ø", leipzig.ZERO))
    if len(parts) == 1 or not letters:
        return forms
    return CLITIC * (parts[0][0] == CLITIC) + letters + CLITIC * (parts[-1][2] == CLITIC)


def drop_trivial(word: Word) -> None:
    """Punctuation that is merely repeated on the lines below it has no analysis."""
    if not word.is_word:
        gloss = leipzig.gloss_of(word)
        if gloss == word.form or kind_of(gloss) is not Kind.WORD:
            word.morphemes, word.gloss = [], ""
            word.keep_details(())
        word.misaligned = False
