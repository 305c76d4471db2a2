"""The ranker as a whole: the network, a corpus's adaptation of it, and the calibration of its confidence."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from igtassist.models.ranking.arrays import Array, Rows, group_sum, ints, run_starts
from igtassist.models.ranking.candidates.categories import category_scores
from igtassist.models.ranking.candidates.search import SearchResult
from igtassist.models.ranking.features.agreement import agreement_features
from igtassist.models.ranking.features.inputs import NetworkInputs, inputs_of
from igtassist.models.ranking.ranker import calibration
from igtassist.models.ranking.ranker.adaptation import Adaptation, train_adaptation
from igtassist.models.ranking.ranker.network import CandidateScores, Network
from igtassist.models.ranking.ranker.shortlist import LabelledShortlist, Shortlist

if TYPE_CHECKING:
    from igtassist.models.encoders import PretrainedEncoder

_FEW_TARGETS = 8000  # with fewer, all are needed to calibrate by; with more, a third will do
_SIMILARITY_SCALE = 4  # brings a cosine near the spread of the other features


@dataclass
class _FirstSuggestions(Rows):
    """A row is the best candidate for a held-out word."""

    is_right: Array
    right_share: Array  # of the probability of its word's candidates, that which the right one has
    predictors: Array  # of its confidence


@dataclass(frozen=True)
class Ranker:
    """Stage 4: from the candidates of a text to the probability that each is right."""

    network: Network
    encoder: "PretrainedEncoder | None" = None
    adaptation: Adaptation = field(default_factory=Adaptation)
    calibration_weights: Array = field(default_factory=calibration.UNCALIBRATED.copy)
    adapted_to: Array = field(default_factory=lambda: ints([]))  # hashes of that corpus's sentences and senses

    def shortlist(self, search: SearchResult, *, on_gpu: bool) -> tuple[Shortlist, Array]:
        """The best few candidates for each target, and the attention of each of `WordAlignment.matches`."""
        inputs = inputs_of(search)
        scores = score_with_torch(self.network, inputs, "cuda") if on_gpu else self.network.score(inputs)
        scores = scores._replace(score=scores.score + category_scores(search))
        return Shortlist.of_scores(search, inputs, scores, self._encoder_features(search)), scores.attention

    def confidences(self, shortlist: Shortlist) -> Array:
        """For each row, the probability that it is right."""
        return calibration.confidences(shortlist.keys, self._uncalibrated(shortlist), self.calibration_weights)

    def adapted(self, splits: Sequence[Sequence[LabelledShortlist]], seed: int) -> "Ranker":
        """This ranker, calibrated on a corpus, and adapted to the folds of each split if that gains anything."""
        # The first split has the smallest folds, and so is most like use.
        folds = splits[0]
        targets = sum(len(fold.is_glossed) for fold in folds)
        numbers = range(len(folds))
        with_adaptation = []
        without = []
        for unseen in [numbers[::2], numbers[1::2]] if targets < _FEW_TARGETS else [numbers[1::3]]:
            seen = [folds[number] for number in numbers if number not in unseen]
            trial = replace(self, adaptation=train_adaptation(seen, seed))
            with_adaptation += [trial._first_suggestions(folds[number]) for number in unseen]
            without += [self._first_suggestions(folds[number]) for number in unseen]

        adapted = _FirstSuggestions.concatenate(with_adaptation)
        unadapted = _FirstSuggestions.concatenate(without)
        # Counting the right suggestions would miss a small gain, since few of them change.
        gains = adapted.right_share.sum() > unadapted.right_share.sum()
        chosen = adapted if gains else unadapted
        weights = calibration.for_new_texts(calibration.fit(chosen.predictors, chosen.is_right), targets)
        adaptation = train_adaptation([fold for folds in splits for fold in folds], seed) if gains else Adaptation()
        return replace(self, adaptation=adaptation, calibration_weights=weights)

    def _first_suggestions(self, fold: LabelledShortlist) -> _FirstSuggestions:
        probability = self._uncalibrated(fold.shortlist)
        best = calibration.best_rows(fold.shortlist.keys, probability)[fold.is_glossed]
        target = fold.shortlist.target
        right_share = group_sum(target, probability * fold.is_right) / group_sum(target, probability)
        return _FirstSuggestions(
            is_right=fold.is_right[best],
            right_share=right_share[fold.is_glossed],
            predictors=calibration.predictors(fold.shortlist.keys, probability, best),
        )

    def _uncalibrated(self, shortlist: Shortlist) -> Array:
        """Each row's probability after adaptation and the network's second pass."""
        agreement = agreement_features(shortlist.keys, self.adaptation.scores(shortlist))
        if_any_is_right, none_is_right = self.network.rescore(shortlist.target, shortlist.hidden, agreement.values)
        probability: Array = if_any_is_right / (1 + np.exp(none_is_right.astype(np.float64)))[shortlist.target]
        return probability

    def _encoder_features(self, search: SearchResult) -> Array:
        """Candidates × 1: how near in meaning the encoder finds the root's gloss to a word of the translation.

        Without an encoder there is no column.
        """
        if not self.encoder:
            return np.zeros((len(search.candidates), 0), np.float32)
        support = search.alignment.support
        similarity = np.zeros((len(support), 1), np.float32)
        order = np.argsort(support.sentence, kind="stable")
        for rows in np.split(order, run_starts(support.sentence[order])[1:]):
            translation = search.text.examples[support.sentence[rows[0]]].translation
            if translation:
                glosses = search.glosses.text[support.gloss[rows]].tolist()
                similarity[rows, 0] = self.encoder.nearness(glosses, translation).max(axis=1)
        return _SIMILARITY_SCALE * similarity[search.alignment.roots.support]


def score_with_torch(network: Network, inputs: NetworkInputs[Array], device: str) -> CandidateScores:
    """What `network.score` gives, worked out by torch on that device."""
    from igtassist.models import runtime

    to_device = runtime.mover(runtime.device(device))
    weights = {name: to_device(array) for name, array in network.weights.items()}
    with runtime.deterministic():
        scores = replace(network, weights=weights).score(inputs.converted(to_device))
    return CandidateScores(*(tensor.cpu().numpy() for tensor in scores))
