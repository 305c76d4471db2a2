"""The words of a website's texts, each with its count and its glosses."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from igtassist.converters.printing import lines
from igtassist.converters.printing.examples import Cell, Column, PrintedExample, flat
from igtassist.igt.spelling import peel, plain, word_key


@dataclass
class ListedWord:
    spellings: Counter[str] = field(default_factory=Counter)  # which differ in their capitals
    glosses: Counter[Cell] = field(default_factory=Counter)

    @property
    def form(self) -> str:
        """A name keeps its capital, and a word that has only begun some sentences does not."""
        return min(self.spellings, key=lambda spelling: (spelling[:1].isupper(), -self.spellings[spelling]))


def words_of(example: PrintedExample) -> Iterator[tuple[str, Column]]:
    """Each word with its key. An example that shows none of the speech gives none of its words away."""
    if example.text or any(map(lines.is_speech_line, example.lines)):
        yield from ((word_key(flat(column.word.form)), column) for column in example.columns if column.word.is_word)


def word_list(examples: Iterable[PrintedExample]) -> dict[str, ListedWord]:
    """By their keys, in alphabetical order."""
    found: dict[str, ListedWord] = {}
    for example in examples:
        gloss_row = next((row for row, line in enumerate(example.lines) if lines.is_gloss_line(line)), None)
        for key, column in words_of(example):
            if key not in found:
                found[key] = ListedWord()
            found[key].spellings[peel(flat(column.word.form))[1]] += 1
            if gloss_row is not None and column.cells[gloss_row].runs:
                found[key].glosses[column.cells[gloss_row]] += 1
    return {key: found[key] for key in sorted(found, key=lambda key: (plain(key), key))}
