"""The network gives the same with numpy and torch, and training teaches it."""

import numpy as np
import pytest
import torch

from igtassist import IgtError
from igtassist.models.ranking.arrays import group_softmax
from igtassist.models.ranking.counts.corpus import count_corpus
from igtassist.models.ranking.features.agreement import agreement_features
from igtassist.models.ranking.features.inputs import concatenate_inputs, select_targets
from igtassist.models.ranking.ranker import calibration, prior
from igtassist.models.ranking.ranker.folds import folds_of, label_candidates, label_fold
from igtassist.models.ranking.ranker.network import Network
from igtassist.models.ranking.ranker.ranker import score_with_torch
from igtassist.models.ranking.ranker.training import LabelledInputs, train_network
from igtassist.models.settings import silent
from tests.models.ranking.invented import EXAMPLES, LABELS_CHANGE
from tests.models.test_engines import needs_cuda

GLOSSED, HELD_OUT = EXAMPLES[:40], EXAMPLES[40:LABELS_CHANGE]


@pytest.fixture(scope="module")
def counts():
    return count_corpus(GLOSSED, [], segmented=True)


@pytest.fixture(scope="module")
def held_out(counts):
    return LabelledInputs.of(label_candidates(counts, HELD_OUT, [False] * len(HELD_OUT)))


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_cuda)])
def test_numpy_and_torch_give_the_same_scores(held_out, device):
    network = Network(prior.load())
    by_numpy = network.score(held_out.inputs)
    assert by_numpy.score.std() > 1 and by_numpy.attention.std() > 0.01
    for one, other in zip(by_numpy, score_with_torch(network, held_out.inputs, device), strict=True):
        np.testing.assert_allclose(one, other, atol=1e-3)


def test_numpy_and_torch_give_the_same_second_pass(held_out):
    scores = Network(prior.load()).score(held_out.inputs)
    shown = held_out.keys.target, scores.hidden, agreement_features(held_out.keys, scores.score).values
    in_torch = Network({name: torch.tensor(weights) for name, weights in prior.load().items()})
    for one, other in zip(
        Network(prior.load()).rescore(*shown), in_torch.rescore(*map(torch.tensor, shown)), strict=True
    ):
        np.testing.assert_allclose(one, other.numpy(), atol=1e-4)


def test_a_candidate_scores_the_same_in_any_batch(held_out):
    network, target = Network(prior.load()), held_out.keys.target
    pieces = [np.arange(50, 90, 3), np.array([7]), np.arange(0, 100, 11)]
    batch = concatenate_inputs([select_targets(held_out.inputs, targets) for targets in pieces])
    rows = np.concatenate([np.flatnonzero(target == one) for one in np.concatenate(pieces)])
    np.testing.assert_allclose(network.score(batch).score, network.score(held_out.inputs).score[rows], atol=1e-3)
    assert batch.candidate_target[-1] + 1 == sum(map(len, pieces))


def test_a_prior_for_other_features_is_refused_with_advice(held_out):
    weights = prior.load() | {"candidates.range": prior.load()["candidates.range"][:, 1:]}
    with pytest.raises(IgtError, match="Train the prior again"):
        Network(weights).score(held_out.inputs)


def test_training_teaches_both_passes_what_holds_for_new_sentences(counts, held_out, monkeypatch):
    folds = [LabelledInputs.of(label_fold(counts, fold)) for fold in folds_of(GLOSSED)[:6]]
    target, is_right = held_out.keys.target, held_out.is_right

    def log_likelihood(network, fold):
        """Of the right candidates: when each is scored by itself, and after the second pass."""
        scores = network.score(fold.inputs)
        second, _ = network.rescore(fold.keys.target, scores.hidden, agreement_features(fold.keys, scores.score).values)
        return [np.log(each[fold.is_right]).mean() for each in (group_softmax(fold.keys.target, scores.score), second)]

    def after(steps):
        monkeypatch.setattr("igtassist.models.ranking.ranker.training._LEAST_STEPS", steps)
        return Network(train_network(folds, 1, 0, silent))

    untrained, trained = after(1), after(40)
    assert log_likelihood(untrained, held_out)[0] < np.log(0.3) < np.log(0.6) < log_likelihood(trained, held_out)[0]
    first, second = np.mean([log_likelihood(trained, fold) for fold in folds], axis=0)
    assert second > 0.95 * first  # both are negative

    scores = trained.score(held_out.inputs)
    _, none_logit = trained.rescore(target, scores.hidden, agreement_features(held_out.keys, scores.score).values)
    share_without_right = 1 - is_right.sum() / len(held_out.is_glossed)
    assert np.mean(1 / (1 + np.exp(-none_logit))) == pytest.approx(share_without_right, abs=0.15)


def test_calibration_finds_how_overconfident_the_network_is():
    random = np.random.default_rng(0)
    logit = random.normal(0, 3, 20_000)
    is_right = random.random(len(logit)) < 1 / (1 + np.exp(-(0.5 * logit - 1)))
    predictors = np.stack([logit, np.ones_like(logit), *np.zeros((3, len(logit)))], axis=1)
    assert calibration.fit(predictors, is_right) == pytest.approx([0.5, -1, 0, 0, 0], abs=0.05)
