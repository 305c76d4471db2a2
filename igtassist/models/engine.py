"""What every engine can do."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from numpy.typing import NDArray

from igtassist.errors import IgtError
from igtassist.models.examples import Example, Part, Prediction
from igtassist.models.settings import ENGINES, Progress, Settings

# For each token of an example, its analyses from best to worst.
Ranking = list[list[Prediction]]


@dataclass
class State:
    """What an engine needs, besides its examples, to come back from disk."""

    data: dict[str, Any] = field(default_factory=dict)  # stored as JSON
    tensors: dict[str, NDArray[Any]] = field(default_factory=dict)


class Engine(ABC):
    """`lexicon` holds dictionary senses, with marks as in a dictionary: a prefix has a `trail`."""

    def __init__(self, settings: Settings, *, segmented: bool) -> None:
        self.settings = settings
        self.segmented = segmented

    @abstractmethod
    def train(self, examples: Sequence[Example], lexicon: Sequence[Part], progress: Progress) -> None: ...

    @abstractmethod
    def predict(self, examples: Sequence[Example], progress: Progress) -> list[Ranking]:
        """Rank analyses for each token that has no `parse`, keeping what is `given`."""

    @abstractmethod
    def state(self) -> State: ...

    @abstractmethod
    def restore(self, state: State, examples: Sequence[Example], lexicon: Sequence[Part]) -> None: ...

    def predict_again(self, examples: Sequence[Example], progress: Progress) -> list[Ranking]:
        """For some of the sentences last predicted. An engine may still draw on the others."""
        return self.predict(examples, progress)

    def learn(self, examples: Sequence[Example], *, forget: bool = False) -> None:  # noqa: B027
        """Take in more glossed examples, or take them out again, without training. Not every engine can."""

    def add_lexicon(self, lexicon: Sequence[Part]) -> None:  # noqa: B027
        """Take in more dictionary senses without training. Not every engine can."""


def engine_class(name: str) -> type[Engine]:
    if name not in ENGINES:
        raise IgtError(f"There is no engine called {name!r}. Choose one of: {', '.join(ENGINES)}.")
    module, _, attribute = ENGINES[name].partition(":")
    found: type[Engine] = getattr(import_module(module), attribute)
    return found
