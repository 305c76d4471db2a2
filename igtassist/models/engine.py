"""What every engine can do."""

import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from numpy.typing import NDArray

from igtassist.errors import IgtError
from igtassist.models.examples import Example, LexiconEntry, Prediction
from igtassist.models.settings import ENGINES, Progress, Settings

# For each token of an example, its analyses from best to worst.
Ranking = list[list[Prediction]]


@dataclass
class State:
    """What an engine needs, besides its examples, to come back from disk."""

    data: dict[str, Any] = field(default_factory=dict)  # stored as JSON
    tensors: dict[str, NDArray[Any]] = field(default_factory=dict)

    def group(self, name: str) -> dict[str, NDArray[Any]]:
        """The tensors whose names begin with `name/`, by the rest of their names."""
        return {key.partition("/")[2]: tensor for key, tensor in self.tensors.items() if key.startswith(f"{name}/")}


class Engine(ABC):
    def __init__(self, settings: Settings, *, segmented: bool) -> None:
        self.settings = settings
        self.segmented = segmented

    @abstractmethod
    def train(self, examples: Sequence[Example], lexicon: Sequence[LexiconEntry], progress: Progress) -> None: ...

    @abstractmethod
    def predict(self, examples: Sequence[Example], progress: Progress, most: int) -> list[Ranking]:
        """Rank analyses for each token that has no `parse`, keeping what is `given`. The first `most` will do."""

    @abstractmethod
    def state(self) -> State: ...

    @abstractmethod
    def restore(self, state: State, examples: Sequence[Example], lexicon: Sequence[LexiconEntry]) -> None: ...

    def copy(self) -> "Engine":
        """One that can `learn` without changing this one."""
        return self

    def learn(self, examples: Sequence[Example], *, forget: bool = False) -> None:  # noqa: B027
        """Take in more glossed examples, or take them out again, without training. Not every engine can."""

    def revise(self, outdated: Sequence[Example], examples: Sequence[Example]) -> None:
        """Take out some examples, and take in later versions of them."""
        self.learn(outdated, forget=True)
        self.learn(examples)

    def follow(self, examples: Sequence[Example], *, fresh: bool) -> None:  # noqa: B027
        """Take examples that it has for the latest decisions. `fresh` ones are from the text in hand."""

    def study(self, examples: Sequence[Example], progress: Progress) -> None:  # noqa: B027
        """Learn what it can from unglossed examples. That is no part of its `state`."""

    def start(self, examples: Sequence[Example], lexicon: Sequence[LexiconEntry], progress: Progress) -> None:
        """As much of the training as it needs before it can predict. `adapt` does the rest."""
        self.train(examples, lexicon, progress)

    def adapt(self, examples: Sequence[Example], progress: Progress) -> None:  # noqa: B027
        """The slow end of the training, whose result also suits a corpus that differs a little."""

    def reuse_adaptation(self, state: State, examples: Sequence[Example]) -> bool:
        """In place of `adapt`: take that from another engine's tensors, if it suits these examples."""
        return False

    def catch_up(self, twin: "Engine") -> bool:
        """Take over what a copy has gained by adapting and studying, if anything. Another thread may be using this."""
        return False

    def add_lexicon(self, lexicon: Sequence[LexiconEntry]) -> None:  # noqa: B027
        """Take in more dictionary senses without training. Not every engine can."""


def engine_class(name: str) -> type[Engine]:
    if name not in ENGINES:
        raise IgtError(f"There is no engine called {name!r}. Choose one of: {', '.join(ENGINES)}.")
    # Torch reads these once. The first makes CUDA repeatable; the second stops its threads spinning on a busy machine.
    os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    module, _, attribute = ENGINES[name].partition(":")
    found: type[Engine] = getattr(import_module(module), attribute)
    return found
