"""Finding sentences by what they hold now: for search, the concordance and the evidence beside a suggestion."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import TypeVar

from igtassist.igt.model import Analysis, Sentence, Word
from igtassist.igt.spelling import fold, nfc
from igtassist.workflows.review.board import Row, Sense, key_of, senses_of, signature

FIELDS = ("word", "morpheme", "gloss", "translation")
Key = TypeVar("Key")
_GAP = "\x1f"  # between cells, so that nothing is found across two


class Usage:
    """Where people have used each analysis and each morpheme, in one language."""

    def __init__(self) -> None:
        self.sentences: dict[int, Sentence] = {}  # by row; those of files that are only learned from are negative
        self._analyses: dict[str, dict[tuple[str, str], Counter[int]]] = defaultdict(dict)
        self._senses: dict[str, dict[str, Counter[int]]] = defaultdict(dict)

    def put(self, number: int, sentence: Sentence) -> None:
        if old := self.sentences.get(number):
            self._count(number, old, -1)
        self.sentences[number] = sentence
        self._count(number, sentence, 1)

    def _count(self, number: int, sentence: Sentence, step: int) -> None:
        for word in (word for word in sentence.words if word.glossed):
            tallies = [_tally(self._analyses[key_of(word)], signature(word))]
            tallies += [_tally(self._senses[form], gloss) for form, gloss in senses_of(word)]
            for tally in tallies:
                tally[number] = tally.get(number, 0) + step
                if not tally[number]:
                    del tally[number]

    def of_analysis(self, key: str, analysis: Analysis | Word) -> Counter[int]:
        return self._analyses.get(key, {}).get(signature(analysis), Counter())

    def of_sense(self, sense: Sense) -> Counter[int]:
        return self._senses.get(sense[0], {}).get(sense[1], Counter())

    def glosses_of(self, form: str) -> list[tuple[str, int]]:
        counts = Counter({gloss: rows.total() for gloss, rows in self._senses.get(form, {}).items() if rows})
        return counts.most_common()

    def analyses_of(self, key: str) -> list[Word]:
        """One word for each analysis that people have given it, the commonest first."""
        used = sorted(self._analyses.get(key, {}).items(), key=lambda item: -item[1].total())
        return [
            next(w for w in self.sentences[next(iter(rows))].words if key_of(w) == key and signature(w) == its)
            for its, rows in used
            if rows
        ]


def _tally(table: dict[Key, Counter[int]], key: Key) -> Counter[int]:
    return table[key] if key in table else table.setdefault(key, Counter())


def _cells(row: Row, index: int) -> dict[str, str]:
    senses = senses_of(row.showing(index))
    return {
        "word": f"{_GAP}{key_of(row.source.words[index])}{_GAP}",
        "morpheme": "".join([_GAP + form for form, _ in senses]) + _GAP,
        "gloss": "".join([_GAP + fold(gloss) for _, gloss in senses]) + _GAP,
        "sense": "".join([f"{_GAP}{form}\x1e{gloss}" for form, gloss in senses]) + _GAP,
    }


def exactly(form: str, gloss: str | None = None) -> str:
    """What to look for among the words, the morphemes or, with a gloss, the senses, to find whole cells only."""
    return _GAP + fold(form) + ("" if gloss is None else "\x1e" + nfc(gloss)) + _GAP


class Search:
    """Each row as it is shown, suggestions included. Scanning one string a row is quick enough for any corpus."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self._rows = rows
        self._lines = {name: [""] * len(rows) for name in (*FIELDS, "sense")}
        for number in range(len(rows)):
            self.update(number)

    def update(self, number: int) -> None:
        row = self._rows[number]
        cells = [_cells(row, index) for index, word in enumerate(row.source.words) if word.is_word]
        for name in ("word", "morpheme", "gloss", "sense"):
            self._lines[name][number] = "".join([own[name] for own in cells])
        self._lines["translation"][number] = fold(_GAP.join(row.source.translations.values()))

    def rows(self, text: str, fields: Sequence[str]) -> list[int]:
        return sorted({number for name in fields for number, line in enumerate(self._lines[name]) if text in line})

    def words(self, number: int, text: str, fields: Sequence[str]) -> Iterator[int]:
        """The words of a row that hold the text."""
        row = self._rows[number]
        for index, word in enumerate(row.source.words):
            if word.is_word and any(text in line for name, line in _cells(row, index).items() if name in fields):
                yield index
