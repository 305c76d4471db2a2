"""Which stretches of the glossed corpus a sentence resembles.

Labels drift between texts, years and annotators. The passages that share a sentence's rarer words
are the best guide to the labels that its own text uses.
"""

from collections.abc import Sequence
from heapq import nlargest
from math import log, log1p

from igtassist.models.examples import Example, gloss_line
from igtassist.models.table import Table

_SENTENCES = 12  # to a passage
_WINDOW = 6  # sentences on each side that help to place one
_COMMON = 12  # a word in more passages than this places nothing
_NEAREST = 6

Nearby = list[tuple[int, float]]  # passages, with weights


def _clues(example: Example) -> list[str]:
    return list(dict.fromkeys([*(token.key for token in example.tokens), *(" " + w for w in example.translation)]))


class Passages:
    def __init__(self) -> None:
        self._numbers: dict[Example, int] = {}
        self._clues: Table[str, int] = Table()
        self.words: Table[str, int] = Table()
        self.analyses: Table[tuple[str, str], int] = Table()
        self.glosses: Table[str, int] = Table()

    def add(self, example: Example, step: int) -> None:
        passage = self._numbers.setdefault(example, len(self._numbers) // _SENTENCES)
        for clue in _clues(example):
            self._clues.add(clue, passage, step)
        for token in example.tokens:
            if token.parse:
                self.words.add(token.key, passage, step)
                self.analyses.add((token.key, gloss_line(token.parse)), passage, step)
                for part in token.parse:
                    self.glosses.add(part.gloss, passage, step)

    def near(self, examples: Sequence[Example]) -> list[Nearby]:
        """For each of a run of sentences, the passages most like it and its neighbours."""
        own = []
        for example in examples:
            scores: dict[int, float] = {}
            for clue in _clues(example):
                row = self._clues.row(clue)
                for passage in row if len(row) <= _COMMON else ():
                    scores[passage] = scores.get(passage, 0.0) + 1 / len(row)
            own.append(scores)
        found = []
        for index in range(len(examples)):
            scores = {}
            for other in range(max(index - _WINDOW, 0), min(index + _WINDOW + 1, len(examples))):
                for passage, score in own[other].items():
                    scores[passage] = scores.get(passage, 0.0) + score * (3 if other == index else 1)
            best = nlargest(_NEAREST, scores, key=lambda passage: (scores[passage], passage))
            found.append([(passage, (scores[passage] / (scores[best[0]] + 1)) ** 2) for passage in best])
        return found

    def analysis_features(self, nearby: Nearby, key: str, line: str) -> list[float]:
        row, all_row = self.analyses.row((key, line)), self.words.row(key)
        count = sum(weight * row.get(passage, 0) for passage, weight in nearby)
        total = sum(weight * all_row.get(passage, 0) for passage, weight in nearby)
        return [log1p(count), log1p(max(total - count, 0.0)), log1p(len(row))]

    def gloss_lift(self, nearby: Nearby, gloss: str) -> float:
        """How much commoner a gloss is in these passages than elsewhere."""
        row = self.glosses.row(gloss)
        if not row:
            return 0.0
        expected = self.glosses.total(gloss) * sum(w for _, w in nearby) / (len(self._numbers) / _SENTENCES + 1)
        return log((sum(weight * row.get(passage, 0) for passage, weight in nearby) + 0.3) / (expected + 0.3))
