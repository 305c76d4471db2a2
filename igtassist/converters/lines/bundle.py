"""Reading interlinear text that is kept as whole lines, one under another."""

from itertools import compress

from igtassist import limits
from igtassist.converters.clues import echo
from igtassist.converters.lines.columns import (
    Cell,
    Style,
    bound,
    by_spelling,
    cells,
    grouped,
    in_columns,
    joined,
    under_heads,
)
from igtassist.igt import leipzig
from igtassist.igt.model import CLITIC, MARKS, Kind, Word
from igtassist.igt.spelling import kind_of


class Bundle:
    """A line of words, with the lines of morphemes, glosses and categories under it. Any may be blank."""

    def __init__(self, text: str, morphs: str, glosses: str, categories: str, style: Style) -> None:
        self.text, self.morphs, self.glosses, self.categories, self.style = text, morphs, glosses, categories, style
        self.problem = ""
        self.heads = cells(text, style)
        self.words = [Word(head.text, kind=kind_of(head.text)) for head in self.heads]
        # For each word: its morph cells, and under each of those (or under the word) a gloss cell.
        self.morph_cells: list[list[Cell]] = [[] for _ in self.words]
        self.gloss_cells: list[list[Cell | None]] = [[None] for _ in self.words]
        if len(self.words) > limits.SENTENCE_WORDS or len(morphs) + len(glosses) > 200 * limits.SENTENCE_WORDS:
            self.problem = "it is too long to align" if morphs.strip() or glosses.strip() else ""
        elif style.columns:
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
            self.morph_cells[index], self.gloss_cells[index] = [morph] if morph else [], [gloss]
            analyse(word, morph.text if morph else "", gloss.text if gloss else "")
            labels = [label for _, label, _ in leipzig.cut(category.text)] if category else []
            if category and len(labels) == len(word.morphemes):
                for morpheme, label in zip(word.morphemes, labels, strict=True):
                    morpheme.category = leipzig.value(label)
            elif category:
                word.category = leipzig.value(category.text)

    def _morphs_by_word(self, tokens: list[Cell]) -> list[list[Cell]] | None:
        """By boundary marks or by columns. Either can fit by chance, so the spelling decides between them."""
        dashes = {word.form for word in self.words if not word.is_word}

        def joins(left: Cell, right: Cell) -> bool:
            return bound(left, right) and left.text not in dashes and right.text not in dashes

        readings: list[list[list[Cell]]] = []
        for wanted in ([True] * len(self.words), [word.is_word for word in self.words]):
            heads = list(compress(self.heads, wanted))
            by_columns = (in_columns(self.text, heads, self.morphs, tokens, gaps=gaps) for gaps in (False, True))
            for groups in (grouped(tokens, joins), grouped(tokens, bound), *by_columns):
                if groups is not None and len(groups) == len(heads):
                    rest = iter(groups)
                    reading = [next(rest) if is_wanted else [] for is_wanted in wanted]
                    if reading not in readings:
                        readings.append(reading)
            if readings:
                break

        def fit(groups: list[list[Cell]]) -> float:
            pairs = zip(self.heads, groups, strict=True)
            return echo((head.text, "".join(cell.text for cell in group)) for head, group in pairs)

        best = readings[0] if len(readings) == 1 else max(readings, key=fit, default=None)
        complete = best and all(group or not word.is_word for word, group in zip(self.words, best, strict=True))
        return best if best and (complete or fit(best) > 0.75) else by_spelling(self.heads, tokens)

    def _read_columns(self, categories: str) -> None:
        tokens = cells(self.morphs, self.style)
        above, heads = self.text, self.heads
        if tokens:
            groups = self._morphs_by_word(tokens)
            if groups is None:
                self.problem = "the morphemes cannot be matched with the words"
                return
            self.morph_cells, above, heads = groups, self.morphs, tokens
        rows: list[dict[Cell, Cell | None]] = []
        for line in (self.glosses, categories):
            joins = (lambda *_: False, lambda left, _: left.text[-1] in ",;")
            under = (
                under_heads(above, heads, line, cells(line, self.style), *joins)
                if line.strip()
                else [[] for _ in heads]
            )
            if under is None and not rows:
                self.problem = (
                    f"{len(heads)} morphemes, but {len(line.split())} glosses, and no columns to match them by"
                )
            rows.append(
                {head: joined(line, group) if group else None for head, group in zip(heads, under or [], strict=False)}
            )
        for index, word in enumerate(self.words):
            own = self.morph_cells[index] if tokens else [self.heads[index]]
            self.gloss_cells[index] = [rows[0].get(cell) for cell in own]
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
