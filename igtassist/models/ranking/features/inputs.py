"""All that the network is shown of some questions. A question is a token with its choices."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from igtassist.models.ranking.arrays import Array, join
from igtassist.models.ranking.features.of_choices import ChoiceFacts
from igtassist.models.ranking.features.of_shapes import ShapeFacts
from igtassist.models.ranking.features.table import OF_CHOICES, OF_SHAPES


@dataclass
class Inputs:
    """Each group of columns is in the order of its first, which names its owner. All are numpy's, or all torch's."""

    # Choices
    question: Any
    shape: Any
    root_node: Any
    of_choices: Any
    # Shapes
    of_shapes: Any
    # Their morphemes
    morpheme_shape: Any
    # Those morphemes' letters
    letter_morpheme: Any
    letter: Any
    letter_state: Any
    of_letters: Any  # by `letter`, since the shapes of a word share them
    # The choices' affixes
    affix_choice: Any
    affix_node: Any
    # Nodes
    node_token: Any
    # Their witnesses in the translation
    witness_node: Any
    of_witnesses: Any

    def converted(self, convert: Callable[[Any], Any]) -> "Inputs":
        return Inputs(*(convert(getattr(self, field.name)) for field in fields(self)))

    def of_questions(self, questions: Array) -> "Inputs":
        question, choice = join(questions, self.question)
        shapes, shape = np.unique(self.shape[choice], return_inverse=True)
        morpheme_shape, morpheme = join(shapes, self.morpheme_shape)
        letter_morpheme, index = join(morpheme, self.letter_morpheme)
        letters, letter = np.unique(self.letter[index], return_inverse=True)
        affix_choice, affix = join(choice, self.affix_choice)
        nodes, node = np.unique(np.concatenate([self.root_node[choice], self.affix_node[affix]]), return_inverse=True)
        witness_node, witness = join(nodes, self.witness_node)
        return Inputs(
            *(question, shape, node[: len(choice)], self.of_choices[choice], self.of_shapes[shapes], morpheme_shape),
            *(letter_morpheme, letter, self.letter_state[index], self.of_letters[letters]),
            *(affix_choice, node[len(choice) :], nodes, witness_node, self.of_witnesses[witness]),
        )

    @classmethod
    def joined(cls, parts: Sequence["Inputs"]) -> "Inputs":
        columns: dict[str, list[Array]] = {field.name: [] for field in fields(cls)}
        before = dict.fromkeys(_NUMBERS.values(), 0)
        for part in parts:
            for name, column in vars(part).items():
                columns[name].append(column + before[_NUMBERS[name]] if name in _NUMBERS else column)
            for name in before:
                before[name] += int(part.question[-1]) + 1 if name == "question" else len(getattr(part, name))
        return cls(*map(np.concatenate, columns.values()))


# The columns that hold numbers of rows, each with a column of those rows.
_NUMBERS = {
    "question": "question",
    "shape": "of_shapes",
    "morpheme_shape": "of_shapes",
    "letter_morpheme": "morpheme_shape",
    "letter": "of_letters",
    "affix_choice": "of_choices",
    "root_node": "node_token",
    "affix_node": "node_token",
    "witness_node": "node_token",
}


def _matrix(table: Mapping[str, Callable[[Any], Any]], facts: object, rows: int) -> Array:
    matrix = np.empty((len(table), rows), np.float32)
    for column, feature in zip(matrix, table.values(), strict=True):
        column[:] = feature(facts)
    return matrix.T


def inputs_of(choices: ChoiceFacts) -> Inputs:
    shapes, parses = ShapeFacts(choices.candidates), choices.parses
    return Inputs(
        *(choices.candidates.question, choices.shape, choices.root_node, _matrix(OF_CHOICES, choices, choices.size)),
        *(_matrix(OF_SHAPES, shapes, len(parses)), parses.owner, *parses.letter_roles, shapes.letter_odds()),
        *(choices.affix_owner, choices.affix_node, choices.node_token, choices.witness[0], choices.witness_inputs()),
    )
