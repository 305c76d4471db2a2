"""What FLEx's guesser does: a word's commonest analysis after the same previous word, else its commonest."""

from collections.abc import Sequence
from copy import copy

from igtassist.models.count_table import CountTable
from igtassist.models.engine import Engine, Ranking, State
from igtassist.models.examples import Example, LexiconEntry, Parse, Prediction, Token, fits
from igtassist.models.settings import Progress, Settings


def _with_previous(example: Example) -> list[tuple[str, Token]]:
    return list(zip(["", *(token.key for token in example.tokens)], example.tokens, strict=False))


class LookupEngine(Engine):
    def __init__(self, settings: Settings, *, segmented: bool) -> None:
        super().__init__(settings, segmented=segmented)
        self._anywhere: CountTable[str, Parse] = CountTable()
        self._after: CountTable[tuple[str, str], Parse] = CountTable()

    def train(self, examples: Sequence[Example], lexicon: Sequence[LexiconEntry], progress: Progress) -> None:
        self.learn(examples)

    def learn(self, examples: Sequence[Example], *, forget: bool = False) -> None:
        for example in examples:
            for previous, token in _with_previous(example):
                if token.parse:
                    self._anywhere.add(token.key, token.parse, -1 if forget else 1)
                    self._after.add((previous, token.key), token.parse, -1 if forget else 1)

    def predict(self, examples: Sequence[Example], progress: Progress, most: int) -> list[Ranking]:
        return [
            [[] if token.parse else self._rank(previous, token) for previous, token in _with_previous(example)]
            for example in examples
        ]

    def _rank(self, previous: str, token: Token) -> list[Prediction]:
        anywhere, after = self._anywhere.row(token.key), self._after.row((previous, token.key))
        parses = [parse for parse in anywhere if not token.given or fits(parse, token.given)]
        parses.sort(key=lambda parse: (-after.get(parse, 0), -anywhere[parse]))
        total = sum(anywhere.values()) + 0.5
        return [
            Prediction(p, self._after.smooth((previous, token.key), p, anywhere[p] / total), "attested")
            for p in parses[:9]
        ]

    def copy(self) -> "LookupEngine":
        twin = copy(self)
        twin._anywhere, twin._after = self._anywhere.copy(), self._after.copy()
        return twin

    def state(self) -> State:
        return State()

    def restore(self, state: State, examples: Sequence[Example], lexicon: Sequence[LexiconEntry]) -> None:
        self.learn(examples)
