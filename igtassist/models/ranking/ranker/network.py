"""The network: two kinds of attention, and a perceptron over them and the features.

It is written once for numpy and torch alike. Torch trains it and runs it on a graphics card. On the CPU numpy is as
quick, and spares the seconds and the memory that importing torch takes.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from igtassist.models.ranking.arrays import firsts
from igtassist.models.ranking.features.inputs import Inputs

Tensor = Any  # numpy's or torch's
HIDDEN = 64
_WIDE, _SPAN, _WITNESS, _SECOND = 192, 12, 12, 48
_STATES = 4  # of a letter: see `Parses.letter_roles`
_LARGEST_LOGIT = 20


def layer_sizes(inputs: Mapping[str, int]) -> dict[str, tuple[int, int]]:
    """Each layer's inputs and outputs, given how many columns each table of features has."""
    return {
        "letters": (inputs["letters"], 2 * _SPAN),
        "states": (2 * _SPAN, _STATES * _SPAN),
        "spans": (_SPAN, _WIDE),
        "witnesses": (inputs["witnesses"], 2 * _WITNESS),
        "attention": (2 * _WITNESS, _WITNESS),
        "root's witnesses": (_WITNESS, _WIDE),
        "affixes' witnesses": (_WITNESS, _WIDE),
        "shapes": (inputs["shapes"], _WIDE),
        "choices": (inputs["choices"], _WIDE),
        "hidden": (_WIDE, HIDDEN),
        "score": (HIDDEN, 1),
        "agreement": (inputs["agreement"], _SECOND),
        "hidden again": (HIDDEN, _SECOND),
        "second": (_SECOND, _SECOND),
        "second score": (_SECOND, 1),
        "doubt": (_SECOND, 1),
    }


class Scores(NamedTuple):
    score: Tensor  # for each choice
    hidden: Tensor
    attention: Tensor  # for each witness


def _relu(values: Tensor) -> Tensor:
    return np.maximum(values, 0, out=values) if isinstance(values, np.ndarray) else values.relu()


def _exp(values: Tensor) -> Tensor:
    bounded = values.clip(-_LARGEST_LOGIT, _LARGEST_LOGIT)
    return np.exp(bounded) if isinstance(values, np.ndarray) else bounded.exp()


def _rows(values: Tensor, which: Tensor) -> Tensor:
    return values.take(which, 0) if isinstance(values, np.ndarray) else values.index_select(0, which)


def sums(values: Tensor, owners: Tensor, size: int) -> Tensor:
    """The sum of each owner's rows. `owners` is in rising order."""
    if not isinstance(values, np.ndarray):
        return values.new_zeros(size, values.shape[1]).index_add(0, owners, values)
    found, starts = np.zeros((size, values.shape[1]), values.dtype), firsts(owners)
    if len(starts):
        found[owners[starts]] = np.add.reduceat(values, starts)
    return found


def softmax(scores: Tensor, owners: Tensor) -> Tensor:
    """A column of scores as probabilities among each owner's rows."""
    odds = _exp(scores)
    return odds / _rows(sums(odds, owners, int(owners[-1]) + 1), owners)


@dataclass(frozen=True)
class Network:
    weights: Mapping[str, Tensor]
    hard_attention: bool = True
    translation_attention: bool = True

    def _layer(self, name: str, values: Tensor) -> Tensor:
        found = values @ self.weights[f"{name}.weight"]
        found += self.weights[f"{name}.bias"]
        return found

    def _first_layer(self, name: str, features: Tensor) -> Tensor:
        """Features are held to the range that training saw, and then put on one scale."""
        low, high, centre, spread = self.weights[f"{name}.range"]
        weight = self.weights[f"{name}.weight"] / spread[:, None]
        found = features.clip(low, high) @ weight
        found += self.weights[f"{name}.bias"] - centre @ weight
        return found

    def _spans(self, inputs: Inputs) -> Tensor:
        """Hard attention: each morpheme is read from its own letters and no others. A row for each shape."""
        letters = self._layer("states", _relu(self._first_layer("letters", inputs.of_letters))).reshape(-1, _SPAN)
        own_letters = _rows(letters, _STATES * inputs.letter + inputs.letter_state)
        morphemes = _relu(sums(own_letters, inputs.letter_morpheme, len(inputs.morpheme_shape)))
        return sums(morphemes, inputs.morpheme_shape, len(inputs.of_shapes))

    def _translations(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        """Each gloss attends to the translation's words, or to none. A row for each node, and the attention."""
        witnesses = self._layer("attention", _relu(self._first_layer("witnesses", inputs.of_witnesses)))
        # The first column says how much to attend, and the rest what is there to see.
        odds, nodes = _exp(witnesses[:, :1]), len(inputs.node_token)
        attention = odds / (1 + _rows(sums(odds, inputs.witness_node, nodes), inputs.witness_node))
        return sums(attention * witnesses, inputs.witness_node, nodes), attention[:, 0]

    def rank(self, inputs: Inputs) -> Scores:
        """Each choice on its own."""
        shapes = self._first_layer("shapes", inputs.of_shapes)
        if self.hard_attention:
            shapes += self._layer("spans", self._spans(inputs))
        choices = self._first_layer("choices", inputs.of_choices)
        choices += _rows(shapes, inputs.shape)
        nodes, attention = self._translations(inputs)
        if self.translation_attention:
            choices += self._layer("root's witnesses", _rows(nodes, inputs.root_node))
            affixes = sums(_rows(nodes, inputs.affix_node), inputs.affix_choice, len(choices))
            choices += self._layer("affixes' witnesses", affixes)
        hidden = _relu(self._layer("hidden", _relu(choices)))
        return Scores(self._layer("score", hidden)[:, 0], hidden, attention)

    def reconsider(self, question: Tensor, hidden: Tensor, agreement: Tensor) -> tuple[Tensor, Tensor]:
        """The best few choices again, knowing what was made of the text's other words.

        Returns each one's probability if one of them is right, and for each question the log odds that none is.
        """
        second = _relu(self._first_layer("agreement", agreement) + self._layer("hidden again", hidden))
        second = _relu(self._layer("second", second))
        odds = softmax(agreement[:, :1] + self._layer("second score", second), question)
        return odds[:, 0], sums(odds * self._layer("doubt", second), question, int(question[-1]) + 1)[:, 0]
