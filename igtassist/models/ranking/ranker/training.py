"""Training the network from nothing, which is how the prior is made. This needs torch."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np
import torch
from torch import Tensor

from igtassist.models import runtime
from igtassist.models.ranking.arrays import Array, Rows, group_sum, join, top_k
from igtassist.models.ranking.candidates.keys import CandidateKeys
from igtassist.models.ranking.features.agreement import agreement_features
from igtassist.models.ranking.features.inputs import NetworkInputs, concatenate_inputs, inputs_of, select_targets
from igtassist.models.ranking.ranker.folds import LabelledCandidates
from igtassist.models.ranking.ranker.network import Network, layer_sizes
from igtassist.models.ranking.ranker.shortlist import SHORTLIST_SIZE
from igtassist.models.ranking.ranker.tensors import softmax_rows
from igtassist.models.settings import Progress

Batch = TypeVar("Batch")
_BATCH_TARGETS = 192
_FOLDS_IN_A_BATCH = 6  # so that each step learns from several languages
_RATE = 0.004
_WARM_UP_STEPS = 50
_FIRST_RATE_SHARE = 0.02
_WEIGHT_DECAY = 1.3  # with less, the network learns these languages, and does worse on those that are left out
_LEAST_STEPS = 200  # a small corpus gets more epochs
_FIRST_WEIGHT_SCALE = 0.5
_WITHOUT_ATTENTION = 0.05  # the share of batches that go without each, so that it can be switched off and measured
# Measuring the range of each feature.
_SAMPLED_ROWS = 2000  # of each table
_AGREEMENT_SAMPLE_STEP = 10
_EXTRA_SPREAD = 0.1  # keeps a nearly constant feature from being blown up


class LabelledInputs(NamedTuple):
    """A fold's labelled candidates, with only what training needs of them, since many are held at once."""

    inputs: NetworkInputs[Array]
    keys: CandidateKeys
    is_right: Array  # for each candidate
    is_glossed: Array  # for each target

    @classmethod
    def of(cls, labelled: LabelledCandidates) -> "LabelledInputs":
        search = labelled.search
        return cls(inputs_of(search), search.keys, labelled.is_right, labelled.is_glossed)


class _FoldTargets(NamedTuple):
    """Some targets of one fold."""

    fold: int
    targets: Array


class _ScoringBatch(NamedTuple):
    inputs: NetworkInputs[Tensor]
    is_right: Tensor  # for each candidate


@dataclass
class _Shortlisted(Rows):
    """A row is one of the best candidates for a target, with what the second pass is shown of it."""

    target: Array
    hidden: Array
    agreement: Array
    is_right: Array


def train_network(folds: Sequence[LabelledInputs], epochs: int, seed: int, progress: Progress) -> dict[str, Array]:
    """The weights of a `Network`: first those that score each candidate, and then those of the second pass."""
    random = np.random.default_rng(seed)
    with runtime.seeded(seed):
        weights = _fresh_weights(folds)

    def scoring_loss(batch: _ScoringBatch) -> Tensor:
        hard_attention, translation_attention = random.random(2) > _WITHOUT_ATTENTION
        scores = Network(weights, hard_attention, translation_attention).score(batch.inputs).score
        probability: Tensor = softmax_rows(batch.inputs.candidate_target, scores[:, None])
        return -probability[batch.is_right].log().sum() / _BATCH_TARGETS

    def rescoring_loss(batch: _Shortlisted) -> Tensor:
        target = torch.from_numpy(batch.target)
        is_right = torch.from_numpy(batch.is_right)
        hidden = torch.from_numpy(batch.hidden)
        probability, none_logit = Network(weights).rescore(target, hidden, torch.from_numpy(batch.agreement))
        none_is_right = 1 - torch.zeros_like(none_logit).index_add(0, target, is_right.float())
        none_loss = torch.nn.functional.binary_cross_entropy_with_logits(none_logit, none_is_right, reduction="sum")
        loss: Tensor = (none_loss - probability[is_right].log().sum()) / _BATCH_TARGETS
        return loss

    _descend(weights, scoring_loss, _scoring_batches(folds, random), epochs, random, partial(progress, "Training"))

    network = Network(_as_arrays(weights))
    shortlists = [_shortlist(network, fold) for fold in folds]
    agreement = np.concatenate([shortlist.agreement[::_AGREEMENT_SAMPLE_STEP] for shortlist in shortlists])
    weights["agreement.range"] = _range_of([agreement])
    batches = _rescoring_batches(folds, shortlists, random)
    _descend(weights, rescoring_loss, batches, epochs, random, partial(progress, "Training the second pass"))
    return _as_arrays(weights)


def _as_arrays(weights: dict[str, Tensor]) -> dict[str, Array]:
    return {name: tensor.detach().numpy().copy() for name, tensor in weights.items()}


def _range_of(tables: Iterable[Array]) -> Tensor:
    """4 × features: the lowest value, the highest, the mean and the spread in a sample of some tables' rows."""
    sample = np.concatenate([table[:: len(table) // _SAMPLED_ROWS + 1] for table in tables])
    if not len(sample):
        sample = np.zeros((1, sample.shape[1]))
    rows = [sample.min(axis=0), sample.max(axis=0), sample.mean(axis=0), sample.std(axis=0) + _EXTRA_SPREAD]
    return torch.tensor(np.stack(rows), dtype=torch.float32)


def _fresh_weights(folds: Sequence[LabelledInputs]) -> dict[str, Tensor]:
    # The agreement features depend on the scores, so their true range is measured once those are trained.
    no_scores = np.zeros(len(folds[0].keys))
    ranges = {
        "letters": _range_of(fold.inputs.letter_features for fold in folds),
        "matches": _range_of(fold.inputs.match_features for fold in folds),
        "hypotheses": _range_of(fold.inputs.hypothesis_features for fold in folds),
        "candidates": _range_of(fold.inputs.candidate_features for fold in folds),
        "agreement": _range_of([agreement_features(folds[0].keys, no_scores).values]),
    }
    weights = {f"{name}.range": values for name, values in ranges.items()}
    for name, (inputs, outputs) in layer_sizes({name: values.shape[1] for name, values in ranges.items()}).items():
        weight = torch.randn(inputs, outputs) * _FIRST_WEIGHT_SCALE * inputs**-0.5
        weights[f"{name}.weight"] = weight.requires_grad_()
        weights[f"{name}.bias"] = torch.zeros(outputs, requires_grad=True)
    return weights


def _mixed_batches(targets_by_fold: Sequence[Array], random: np.random.Generator) -> list[list[_FoldTargets]]:
    """Random batches, each of a few targets from each of a few folds."""
    size = _BATCH_TARGETS // _FOLDS_IN_A_BATCH
    pieces = []
    for fold, targets in enumerate(targets_by_fold):
        shuffled = random.permutation(targets)
        for start in range(0, len(shuffled), size):
            pieces.append(_FoldTargets(fold, np.sort(shuffled[start : start + size])))
    pieces = [pieces[index] for index in random.permutation(len(pieces))]
    return [pieces[start : start + _FOLDS_IN_A_BATCH] for start in range(0, len(pieces), _FOLDS_IN_A_BATCH)]


def _scoring_batches(folds: Sequence[LabelledInputs], random: np.random.Generator) -> list[_ScoringBatch]:
    """Of the targets that have a right candidate and a wrong one."""
    useful = []
    for fold in folds:
        has_right = group_sum(fold.keys.target, fold.is_right) > 0
        has_several = np.bincount(fold.keys.target) > 1
        useful.append(np.flatnonzero(has_right & has_several))
    batches = []
    for pieces in _mixed_batches(useful, random):
        inputs = []
        is_right = []
        for number, targets in pieces:
            fold = folds[number]
            _, candidates = join(targets, fold.keys.target)
            inputs.append(select_targets(fold.inputs, targets))
            is_right.append(fold.is_right[candidates])
        tensors = concatenate_inputs(inputs).converted(torch.from_numpy)
        batches.append(_ScoringBatch(tensors, torch.from_numpy(np.concatenate(is_right))))
    return batches


def _shortlist(network: Network, fold: LabelledInputs) -> _Shortlisted:
    scores = network.score(fold.inputs)
    best = top_k(fold.keys.target, scores.score, SHORTLIST_SIZE)
    return _Shortlisted(
        target=fold.keys.target[best],
        hidden=scores.hidden[best],
        agreement=agreement_features(fold.keys[best], scores.score[best]).values,
        is_right=fold.is_right[best],
    )


def _rescoring_batches(
    folds: Sequence[LabelledInputs], shortlists: Sequence[_Shortlisted], random: np.random.Generator
) -> list[_Shortlisted]:
    """Of all targets that a person had glossed, whether or not they have a right candidate."""
    batches = []
    for pieces in _mixed_batches([np.flatnonzero(fold.is_glossed) for fold in folds], random):
        parts = []
        targets_before = 0
        for number, targets in pieces:
            target_in_piece, rows = join(targets, shortlists[number].target)
            part = shortlists[number][rows]
            part.target = targets_before + target_in_piece
            parts.append(part)
            targets_before += len(targets)
        batches.append(_Shortlisted.concatenate(parts))
    return batches


def _descend(
    weights: dict[str, Tensor],
    loss_of: Callable[[Batch], Tensor],
    batches: Sequence[Batch],
    epochs: int,
    random: np.random.Generator,
    report_step: Callable[[int, int], None],
) -> None:
    """Lower the loss by AdamW, with a rate that rises quickly and then falls to 0."""
    if not batches:
        return
    epochs = max(epochs, _LEAST_STEPS // len(batches))
    order = np.concatenate([random.permutation(len(batches)) for _ in range(epochs)])

    def share_of_rate(step: int) -> float:
        return min(step / _WARM_UP_STEPS + _FIRST_RATE_SHARE, 1 - step / len(order))

    trained = [tensor for tensor in weights.values() if tensor.requires_grad]
    optimiser = torch.optim.AdamW(trained, _RATE, weight_decay=_WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, share_of_rate)
    for step, number in enumerate(order):
        report_step(step, len(order))
        optimiser.zero_grad()
        loss_of(batches[number]).backward()
        optimiser.step()
        schedule.step()
