"""The network: a perceptron over the features and two kinds of attention, and a second pass over the best few."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from igtassist.errors import IgtError
from igtassist.models.ranking.counts.parses import LETTER_STATES
from igtassist.models.ranking.features.inputs import NetworkInputs
from igtassist.models.ranking.ranker.tensors import Tensor, bounded_exp, relu, softmax_rows, sum_rows, take_rows

# The widths of the layers.
_FIRST = 192
_HIDDEN = 64
_SECOND = 48
_MORPHEME = 12  # what the hard attention makes of a morpheme
_MATCH = 12  # what the translation attention makes of a match


def layer_sizes(features: Mapping[str, int]) -> dict[str, tuple[int, int]]:
    """Each layer's numbers of inputs and outputs, given how many features each of the five input layers has."""
    return {
        # Hard attention.
        "letters": (features["letters"], 2 * _MORPHEME),
        "letter states": (2 * _MORPHEME, LETTER_STATES * _MORPHEME),
        "morphemes": (_MORPHEME, _FIRST),
        # Translation attention.
        "matches": (features["matches"], 2 * _MATCH),
        "attention": (2 * _MATCH, _MATCH),
        "root's matches": (_MATCH, _FIRST),
        "affixes' matches": (_MATCH, _FIRST),
        # Each candidate by itself.
        "hypotheses": (features["hypotheses"], _FIRST),
        "candidates": (features["candidates"], _FIRST),
        "hidden": (_FIRST, _HIDDEN),
        "score": (_HIDDEN, 1),
        # The second pass.
        "agreement": (features["agreement"], _SECOND),
        "hidden again": (_HIDDEN, _SECOND),
        "second": (_SECOND, _SECOND),
        "second score": (_SECOND, 1),
        "none is right": (_SECOND, 1),
    }


class CandidateScores(NamedTuple):
    """What the network makes of each candidate by itself."""

    score: Tensor  # candidates
    hidden: Tensor  # candidates × the last hidden layer
    attention: Tensor  # matches


@dataclass(frozen=True)
class Network:
    """The weights are all numpy's or all torch's, and the inputs must be the same.

    Each layer has `NAME.weight` and `NAME.bias`. An input layer also has `NAME.range`, whose four rows are each
    feature's lowest value, highest value, mean and spread in training.
    """

    weights: Mapping[str, Tensor]
    hard_attention: bool = True
    translation_attention: bool = True

    def score(self, inputs: NetworkInputs[Tensor]) -> CandidateScores:
        """Each candidate by itself."""
        hypotheses = self._input_layer("hypotheses", inputs.hypothesis_features)
        if self.hard_attention:
            hypotheses += self._layer("morphemes", self._attend_to_letters(inputs))
        candidates = self._input_layer("candidates", inputs.candidate_features)
        candidates += take_rows(hypotheses, inputs.candidate_hypothesis)
        glosses, attention = self._attend_to_translation(inputs)
        if self.translation_attention:
            candidates += self._layer("root's matches", take_rows(glosses, inputs.candidate_root_gloss))
            affixes = sum_rows(inputs.affix_candidate, take_rows(glosses, inputs.affix_gloss), len(candidates))
            candidates += self._layer("affixes' matches", affixes)
        hidden = relu(self._layer("hidden", relu(candidates)))
        return CandidateScores(self._layer("score", hidden)[:, 0], hidden, attention)

    def rescore(self, target: Tensor, hidden: Tensor, agreement: Tensor) -> tuple[Tensor, Tensor]:
        """The best few candidates again, knowing what was made of the text's other words.

        Returns each one's probability if one of its target's is right, and for each target the log odds that none is.
        """
        second = relu(self._input_layer("agreement", agreement) + self._layer("hidden again", hidden))
        second = relu(self._layer("second", second))
        first_log_probability = agreement[:, :1]
        probability = softmax_rows(target, first_log_probability + self._layer("second score", second))
        none_is_right = sum_rows(target, probability * self._layer("none is right", second), int(target[-1]) + 1)
        return probability[:, 0], none_is_right[:, 0]

    def _attend_to_letters(self, inputs: NetworkInputs[Tensor]) -> Tensor:
        """Hard attention: each morpheme is read from its own letters and no others. A row is a hypothesis."""
        letters = relu(self._input_layer("letters", inputs.letter_features))
        # A row for each letter in each state, from which each morpheme takes those that it has.
        in_each_state = self._layer("letter states", letters).reshape(-1, _MORPHEME)
        surfaces = take_rows(in_each_state, LETTER_STATES * inputs.surface_letter + inputs.surface_state)
        morphemes = relu(sum_rows(inputs.surface_morpheme, surfaces, len(inputs.morpheme_hypothesis)))
        return sum_rows(inputs.morpheme_hypothesis, morphemes, len(inputs.hypothesis_features))

    def _attend_to_translation(self, inputs: NetworkInputs[Tensor]) -> tuple[Tensor, Tensor]:
        """Each token gloss attends to its matches, or to none. Returns a row for each, and each match's attention."""
        matches = self._layer("attention", relu(self._input_layer("matches", inputs.match_features)))
        glosses = len(inputs.gloss_token)
        # The first column says how much to attend. The 1 in the softmax stands for attending to nothing.
        weights = bounded_exp(matches[:, :1])
        attention = weights / (1 + take_rows(sum_rows(inputs.match_gloss, weights, glosses), inputs.match_gloss))
        return sum_rows(inputs.match_gloss, attention * matches, glosses), attention[:, 0]

    def _layer(self, name: str, values: Tensor) -> Tensor:
        outputs = values @ self.weights[f"{name}.weight"]
        outputs += self.weights[f"{name}.bias"]
        return outputs

    def _input_layer(self, name: str, features: Tensor) -> Tensor:
        """Features are held to the range that training saw, and standardised."""
        lowest, highest, mean, spread = self.weights[f"{name}.range"]
        if features.shape[1] != len(mean):
            raise IgtError(
                f"The prior was trained on {len(mean)} features of {name}, and the code now has {features.shape[1]}.",
                "Train the prior again, as docs/engines.md describes.",
            )
        # Standardising the weights and the bias comes to the same, and spares two passes over a large table.
        weight = self.weights[f"{name}.weight"] / spread[:, None]
        outputs = features.clip(lowest, highest) @ weight
        outputs += self.weights[f"{name}.bias"] - mean @ weight
        return outputs
