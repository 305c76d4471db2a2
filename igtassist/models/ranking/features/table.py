"""Every feature that the prior has weights for, in groups. None names a word or a gloss, so they suit any language.

A group is a function that takes the `SearchResult` and yields its features. A change to any needs a new prior:
docs/engines.md says how to train one. The caps and imagined counts in the groups are not learned. They keep a value
from growing without bound, and a share of few cases from seeming sure.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from igtassist.models.ranking.arrays import Array
from igtassist.models.ranking.candidates.search import SearchResult
from igtassist.models.ranking.features import (
    Features,
    of_affixes,
    of_glosses,
    of_guesses,
    of_history,
    of_roots,
    of_sentences,
    of_translations,
    of_words,
)

FeatureGroup = Callable[[SearchResult], Features]

# A value for each hypothesis: what holds for a word in any sentence.
OF_HYPOTHESES: list[FeatureGroup] = [
    of_words.corpus,
    of_words.kind,
    of_words.earlier_uses,
    of_words.search_scores,
    of_roots.spelling,
    of_roots.earlier_uses,
    of_roots.respelling,
    of_roots.other_words,
    of_affixes.earlier_uses,
    of_affixes.transitions,
    of_affixes.categories,
    of_affixes.neighbouring_letters,
    of_affixes.fit_to_the_root,
    of_affixes.whole_word,
    of_affixes.shapes,
    of_history.corpus,
    of_history.words,
    of_history.morphemes,
    of_history.labels,
]
# A value for each candidate: what depends on the sentence, or on a new root's gloss.
OF_CANDIDATES: list[FeatureGroup] = [
    of_sentences.overview,
    of_sentences.same_words,
    of_sentences.similar_passages,
    of_sentences.neighbours,
    of_glosses.source,
    of_glosses.root_gloss,
    of_translations.support,
    of_translations.grammatical_meanings,
    of_translations.aligned_word,
    of_translations.word_order,
    of_translations.earlier_alignments,
    of_glosses.recurrence,
    of_guesses.votes,
]


class FeatureMatrix(NamedTuple):
    """The values of some features, with a column for each."""

    names: list[str]
    values: Array

    @classmethod
    def of(cls, features: Features, rows: int) -> "FeatureMatrix":
        names = []
        columns = []
        for name, values in features:
            if np.shape(values) not in ((), (rows,)):
                raise ValueError(f"The feature {name!r} has the shape {np.shape(values)}, in a table of {rows} rows.")
            names.append(name)
            columns.append(np.full(rows, values, np.float32))
        return cls(names, np.stack(columns).T)


def _all_of(groups: Sequence[FeatureGroup], search: SearchResult) -> Features:
    for group in groups:
        yield from group(search)


def hypothesis_features(search: SearchResult) -> FeatureMatrix:
    return FeatureMatrix.of(_all_of(OF_HYPOTHESES, search), len(search.hypotheses))


def candidate_features(search: SearchResult) -> FeatureMatrix:
    return FeatureMatrix.of(_all_of(OF_CANDIDATES, search), len(search.candidates))
