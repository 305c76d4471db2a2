"""What the published networks share: vocabularies, and training with early stopping on held-out sentences."""

import random
from abc import abstractmethod
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import torch
from torch import Tensor, nn

from igtassist.errors import NothingToLearnError
from igtassist.models import runtime
from igtassist.models.engine import Engine, Ranking, State
from igtassist.models.examples import Example, LexiconEntry, Parse, as_question, fits, gloss_line
from igtassist.models.settings import Progress, Settings, silent

Symbol = TypeVar("Symbol", bound=Hashable)
PADDING, UNKNOWN = 0, 1
_LAST_EPOCHS = 6


class Vocabulary(Generic[Symbol]):
    def __init__(self, symbols: Iterable[Symbol]) -> None:
        self.symbols = list(dict.fromkeys(symbols))
        self._numbers = {symbol: number for number, symbol in enumerate(self.symbols, 2)}

    def __len__(self) -> int:
        return len(self.symbols) + 2

    def number(self, symbol: Symbol) -> int:
        return self._numbers.get(symbol, UNKNOWN)

    def symbol(self, number: int) -> Symbol:
        return self.symbols[max(number - 2, 0)]


def padded(rows: Sequence[Sequence[int]], device: torch.device) -> Tensor:
    width = max(1, *map(len, rows))
    return torch.tensor([[*row, *[PADDING] * (width - len(row))] for row in rows], device=device)


def with_given(parse: Parse, given: Parse | None) -> Parse:
    """Predicted glosses on a person's segmentation, where any gloss of theirs prevails."""
    if given is None:
        return parse
    return tuple(fixed._replace(gloss=fixed.gloss or part.gloss) for fixed, part in zip(given, parse, strict=True))


@dataclass(frozen=True)
class Recipe:
    batch: int
    rate: float
    epochs: int
    patience: int | None  # epochs without gain on the held-out sentences; None holds none out
    least_steps: int = 0  # before patience can run out
    weight_decay: float = 0.0


class NeuralEngine(Engine):
    """As published, each task has a network of its own: one for whole words, one for given morphemes.

    The vocabularies are made from the first `_used` examples, so a saved model needs only its weights.
    """

    def __init__(self, settings: Settings, *, segmented: bool) -> None:
        super().__init__(settings, segmented=segmented)
        self.device = runtime.device(settings.device)
        self.networks = nn.ModuleList()
        self._used = 0

    @abstractmethod
    def recipe(self, sentences: int) -> Recipe: ...

    @abstractmethod
    def build(self, examples: Sequence[Example], *, given: bool) -> nn.Module: ...

    @abstractmethod
    def loss(self, network: Any, examples: Sequence[Example]) -> Tensor: ...

    @abstractmethod
    def rank(self, network: Any, examples: Sequence[Example]) -> list[Ranking]: ...

    def prepare(self, examples: Sequence[Example], progress: Progress) -> None:
        """Whatever is computed once for each sentence."""

    def _build_all(self, examples: Sequence[Example]) -> None:
        self._used = len(examples)
        self.networks = nn.ModuleList(
            self.build(examples, given=given) for given in (False, True)[: 1 + self.segmented]
        )
        self.networks.to(self.device).eval()

    def train(self, examples: Sequence[Example], lexicon: Sequence[LexiconEntry], progress: Progress) -> None:
        if not examples:
            raise NothingToLearnError
        self.prepare(examples, progress)
        with runtime.seeded(self.settings.seed):
            self._build_all(examples)
            for given, network in enumerate(self.networks):
                self._fit(network, list(examples), bool(given), progress)

    def _fit(self, network: nn.Module, examples: list[Example], given: bool, progress: Progress) -> None:
        recipe, shuffler = self.recipe(len(examples)), random.Random(self.settings.seed)
        optimiser = torch.optim.AdamW(network.parameters(), recipe.rate, weight_decay=recipe.weight_decay, fused=True)

        def epoch(number: int, course: list[Example]) -> None:
            shuffler.shuffle(course)
            network.train()
            for start in range(0, len(course), recipe.batch):
                progress("Training", number * len(course) + start, recipe.epochs * len(course))
                optimiser.zero_grad()
                self.loss(network, course[start : start + recipe.batch]).backward()
                nn.utils.clip_grad_norm_(network.parameters(), 1.0)
                optimiser.step()
            network.eval()

        shuffler.shuffle(examples)
        cut = min(len(examples) // 12, 500) if recipe.patience else 0
        held, kept = examples[:cut], examples[cut:]
        best, best_number = -1, 0
        for number in range(recipe.epochs):
            epoch(number, kept)
            if (right := self._right(network, held, given)) > best:
                best, best_number = right, number
            steps = (number + 1) * len(kept) / recipe.batch
            if recipe.patience and number - best_number >= recipe.patience and steps >= recipe.least_steps:
                break
        # The papers had a dev set besides. Ours came out of the training data, and is too precious to leave out.
        for last in range(_LAST_EPOCHS if held else 0):
            optimiser.param_groups[0]["lr"] = recipe.rate * (1 - last / _LAST_EPOCHS)
            epoch(recipe.epochs - 1, kept + 2 * held)

    def _right(self, network: nn.Module, held: Sequence[Example], given: bool) -> int:
        rankings = self._rank_all(network, [as_question(e, keep_segmentation=given) for e in held], silent)
        pairs = (pair for e, row in zip(held, rankings, strict=True) for pair in zip(e.tokens, row, strict=True))
        return sum(bool(t.parse and r and gloss_line(r[0].parse) == gloss_line(t.parse)) for t, r in pairs)

    def _rank_all(self, network: nn.Module, examples: Sequence[Example], progress: Progress) -> list[Ranking]:
        rankings: list[Ranking] = [[] for _ in examples]
        order = sorted(
            (n for n, example in enumerate(examples) if example.tokens), key=lambda n: len(examples[n].tokens)
        )
        with torch.no_grad():
            for start in range(0, len(order), 32):
                progress("Glossing", start, len(order))
                numbers = order[start : start + 32]
                for number, ranking in zip(numbers, self.rank(network, [examples[n] for n in numbers]), strict=True):
                    rankings[number] = ranking
        return rankings

    def predict(self, examples: Sequence[Example], progress: Progress, most: int) -> list[Ranking]:
        self.prepare(examples, progress)
        rankings: list[Ranking] = [[[] for _ in example.tokens] for example in examples]
        for given, network in enumerate(self.networks):
            wanted = [
                n for n, e in enumerate(examples) if any(not t.parse and bool(t.given) == given for t in e.tokens)
            ]
            for number, ranking in zip(
                wanted, self._rank_all(network, [examples[n] for n in wanted], progress), strict=True
            ):
                for index, token in enumerate(examples[number].tokens):
                    if not token.parse and bool(token.given) == given:
                        rankings[number][index] = [
                            p for p in ranking[index] if not token.given or fits(p.parse, token.given)
                        ]
        return rankings

    def state(self) -> State:
        return State({"examples": self._used}, runtime.weights(self.networks))

    def restore(self, state: State, examples: Sequence[Example], lexicon: Sequence[LexiconEntry]) -> None:
        self._build_all(examples[: state.data["examples"]])
        runtime.load_weights(self.networks, state.tensors)
