"""All that the network is shown of some targets and their candidates."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from igtassist.models.ranking.arrays import Array, join
from igtassist.models.ranking.candidates.search import SearchResult
from igtassist.models.ranking.features.for_attention import letter_features, match_features
from igtassist.models.ranking.features.table import candidate_features, hypothesis_features

Column = TypeVar("Column")  # numpy's arrays or torch's tensors
OtherColumn = TypeVar("OtherColumn")


@dataclass
class NetworkInputs(Generic[Column]):
    """Eight tables. A column called `x_y` has, for each x, the row of its y.

    `candidate_target`, `affix_candidate`, `morpheme_hypothesis`, `surface_morpheme` and `match_gloss` are in rising
    order, as `join` and `sum_rows` need.
    """

    # A row is a candidate.
    candidate_target: Column
    candidate_hypothesis: Column
    candidate_root_gloss: Column  # a token gloss
    candidate_features: Column  # candidates × features
    # A row is an affix of a candidate.
    affix_candidate: Column
    affix_gloss: Column  # a token gloss
    # A row is a hypothesis.
    hypothesis_features: Column  # hypotheses × features
    # A row is a morpheme of a hypothesis.
    morpheme_hypothesis: Column
    # A row is a letter of such a morpheme.
    surface_morpheme: Column
    surface_letter: Column
    surface_state: Column  # a `LetterState`
    # A row is a letter of a word, which all its hypotheses share.
    letter_features: Column  # letters × features
    # A row is a token gloss.
    gloss_token: Column  # only its length is used
    # A row is a match of a token gloss in the translation.
    match_gloss: Column
    match_features: Column  # matches × features

    def converted(self, convert: Callable[[Column], OtherColumn]) -> "NetworkInputs[OtherColumn]":
        return NetworkInputs(**{name: convert(column) for name, column in vars(self).items()})


# For each column of row numbers but `candidate_target`: a column of the table that it points into.
_POINTS_INTO = {
    "candidate_hypothesis": "hypothesis_features",
    "candidate_root_gloss": "gloss_token",
    "affix_candidate": "candidate_features",
    "affix_gloss": "gloss_token",
    "morpheme_hypothesis": "hypothesis_features",
    "surface_morpheme": "morpheme_hypothesis",
    "surface_letter": "letter_features",
    "match_gloss": "gloss_token",
}


def inputs_of(search: SearchResult) -> NetworkInputs[Array]:
    """Stage 3: the features of all candidates of a text."""
    alignment = search.alignment
    surfaces = search.parses.letter_states()
    match_gloss, _ = alignment.matches
    return NetworkInputs(
        candidate_target=search.candidate_target,
        candidate_hypothesis=search.candidates.hypothesis,
        candidate_root_gloss=alignment.roots.token_gloss,
        candidate_features=candidate_features(search).values,
        affix_candidate=alignment.affixes.candidate,
        affix_gloss=alignment.affixes.token_gloss,
        hypothesis_features=hypothesis_features(search).values,
        morpheme_hypothesis=search.parses.morphemes.parse,
        surface_morpheme=surfaces.morpheme,
        surface_letter=surfaces.letter,
        surface_state=surfaces.state,
        letter_features=letter_features(search).values,
        gloss_token=alignment.token_glosses.token,
        match_gloss=match_gloss,
        match_features=match_features(search).values,
    )


def select_targets(inputs: NetworkInputs[Array], targets: Array) -> NetworkInputs[Array]:
    """The inputs of some targets, with only the rows that they need, numbered anew."""
    candidate_target, candidates = join(targets, inputs.candidate_target)
    hypotheses, candidate_hypothesis = np.unique(inputs.candidate_hypothesis[candidates], return_inverse=True)
    morpheme_hypothesis, morphemes = join(hypotheses, inputs.morpheme_hypothesis)
    surface_morpheme, surfaces = join(morphemes, inputs.surface_morpheme)
    letters, surface_letter = np.unique(inputs.surface_letter[surfaces], return_inverse=True)
    affix_candidate, affixes = join(candidates, inputs.affix_candidate)
    roots_then_affixes = np.concatenate([inputs.candidate_root_gloss[candidates], inputs.affix_gloss[affixes]])
    glosses, gloss_numbers = np.unique(roots_then_affixes, return_inverse=True)
    match_gloss, matches = join(glosses, inputs.match_gloss)
    return NetworkInputs(
        candidate_target=candidate_target,
        candidate_hypothesis=candidate_hypothesis,
        candidate_root_gloss=gloss_numbers[: len(candidates)],
        candidate_features=inputs.candidate_features[candidates],
        affix_candidate=affix_candidate,
        affix_gloss=gloss_numbers[len(candidates) :],
        hypothesis_features=inputs.hypothesis_features[hypotheses],
        morpheme_hypothesis=morpheme_hypothesis,
        surface_morpheme=surface_morpheme,
        surface_letter=surface_letter,
        surface_state=inputs.surface_state[surfaces],
        letter_features=inputs.letter_features[letters],
        gloss_token=inputs.gloss_token[glosses],
        match_gloss=match_gloss,
        match_features=inputs.match_features[matches],
    )


def concatenate_inputs(parts: Sequence[NetworkInputs[Array]]) -> NetworkInputs[Array]:
    """Several texts' inputs as one. Each row number is moved on by the rows of the parts before it."""
    columns = {}
    for name in vars(parts[0]):
        pieces = []
        rows_before = 0
        for part in parts:
            column = getattr(part, name)
            pieces.append(column + rows_before if rows_before else column)
            if name == "candidate_target":
                rows_before += int(column[-1]) + 1
            elif name in _POINTS_INTO:
                rows_before += len(getattr(part, _POINTS_INTO[name]))
        columns[name] = np.concatenate(pieces)
    return NetworkInputs(**columns)
