"""Training the network from nothing, which is how the shipped prior is made."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from igtassist.models import runtime
from igtassist.models.ranking.arrays import Array, best, join, total
from igtassist.models.ranking.features.agreement import Claims, agreement_of
from igtassist.models.ranking.features.inputs import Inputs, inputs_of
from igtassist.models.ranking.ranker.lessons import Quiz
from igtassist.models.ranking.ranker.network import Network, layer_sizes, softmax
from igtassist.models.ranking.ranker.shortlist import SHORTLIST
from igtassist.models.settings import Progress

_BATCH, _PIECES = 192, 6  # questions in a batch, and the lessons that they are drawn from
_RATE = 0.004
_DECAY = 1.0  # with less, the network learns these languages, and does worse on those that are left out
_LEAST_STEPS = 200
_WITHOUT_ATTENTION = 0.05  # the share of batches that go without each, so that it can be switched off and measured


class Lesson(NamedTuple):
    """A quiz, with only what training needs of it."""

    inputs: Inputs
    claims: Claims
    is_right: Array
    has_answer: Array

    @classmethod
    def of_quiz(cls, quiz: Quiz) -> "Lesson":
        claims = Claims.of_choices(quiz.facts, np.arange(quiz.facts.size))
        return cls(inputs_of(quiz.facts), claims, quiz.is_right, quiz.has_answer)


def train_network(lessons: Sequence[Lesson], epochs: int, seed: int, progress: Progress) -> dict[str, Array]:
    random = np.random.default_rng(seed)
    with runtime.seeded(seed):
        weights = _fresh_weights(lessons)

    def first_loss(inputs: Inputs, is_right: Tensor) -> Tensor:
        hard, translation = random.random(2) > _WITHOUT_ATTENTION
        scores = Network(weights, hard, translation).rank(inputs).score
        odds: Tensor = softmax(scores[:, None], inputs.question)[is_right]
        return -odds.log().sum() / _BATCH

    def second_loss(question: Tensor, hidden: Tensor, agreement: Tensor, is_right: Tensor) -> Tensor:
        odds, doubt = Network(weights).reconsider(question, hidden, agreement)
        is_missing = 1 - torch.zeros_like(doubt).index_add(0, question, is_right.float())
        missing = torch.nn.functional.binary_cross_entropy_with_logits(doubt, is_missing, reduction="sum")
        loss: Tensor = (missing - odds[is_right].log().sum()) / _BATCH
        return loss

    _descend(weights, first_loss, _first_batches(lessons, random), epochs, random, progress)
    batches, agreement = _second_batches(Network(_arrays(weights)), lessons, random)
    weights["agreement.range"] = _range([agreement])
    _descend(weights, second_loss, batches, epochs, random, progress)
    return _arrays(weights)


def _arrays(weights: dict[str, Tensor]) -> dict[str, Array]:
    return {name: tensor.detach().numpy().copy() for name, tensor in weights.items()}


def _range(tables: Iterable[Array]) -> Tensor:
    """For each feature: its least and greatest usual value, its mean and its spread."""
    sample = np.concatenate([table[:: len(table) // 2000 + 1] for table in tables])
    sample = sample if len(sample) else np.zeros((1, sample.shape[1]))
    return torch.tensor(
        np.stack([sample.min(0), sample.max(0), sample.mean(0), sample.std(0) + 0.1]), dtype=torch.float32
    )


def _fresh_weights(lessons: Sequence[Lesson]) -> dict[str, Tensor]:
    weights = {
        f"{name}.range": _range(getattr(lesson.inputs, f"of_{name}") for lesson in lessons)
        for name in ("letters", "witnesses", "shapes", "choices")
    }
    weights["agreement.range"] = _range([agreement_of(lessons[0].claims, 0.0 * lessons[0].is_right)])
    for name, (inputs, outputs) in layer_sizes({name.split(".")[0]: r.shape[1] for name, r in weights.items()}).items():
        weights[f"{name}.weight"] = (torch.randn(inputs, outputs) * 0.5 * inputs**-0.5).requires_grad_()
        weights[f"{name}.bias"] = torch.zeros(outputs, requires_grad=True)
    return weights


def _pieces(questions: Sequence[Array], random: np.random.Generator) -> list[list[tuple[int, Array]]]:
    """Batches, each of a few questions from each of a few lessons."""
    size = _BATCH // _PIECES
    pieces = [
        (number, np.sort(shuffled[start : start + size]))
        for number, shuffled in enumerate(map(random.permutation, questions))
        for start in range(0, len(shuffled), size)
    ]
    order = random.permutation(len(pieces))
    return [[pieces[index] for index in order[start : start + _PIECES]] for start in range(0, len(order), _PIECES)]


def _first_batches(lessons: Sequence[Lesson], random: np.random.Generator) -> list[tuple[Inputs, Tensor]]:
    """Of the questions where there is a right choice and a wrong one."""
    useful = [
        np.flatnonzero(total(each.inputs.question, each.is_right, 0) * (np.bincount(each.inputs.question) > 1))
        for each in lessons
    ]
    batches = []
    for pieces in _pieces(useful, random):
        inputs = Inputs.joined([lessons[number].inputs.of_questions(questions) for number, questions in pieces])
        is_right = [lessons[n].is_right[join(questions, lessons[n].inputs.question)[1]] for n, questions in pieces]
        batches.append((inputs.converted(torch.from_numpy), torch.from_numpy(np.concatenate(is_right))))
    return batches


def _second_batches(
    network: Network, lessons: Sequence[Lesson], random: np.random.Generator
) -> tuple[list[tuple[Tensor, ...]], Array]:
    """The shortlists of all questions that have an answer, and a sample of their agreement features."""
    tables = []
    for lesson in lessons:
        ranked = network.rank(lesson.inputs)
        top = best(lesson.inputs.question, ranked.score, SHORTLIST)
        agreement = agreement_of(lesson.claims[top], ranked.score[top])
        tables.append((lesson.inputs.question[top], ranked.hidden[top], agreement, lesson.is_right[top]))
    batches = []
    for pieces in _pieces([np.flatnonzero(lesson.has_answer) for lesson in lessons], random):
        parts, before = [], 0
        for number, questions in pieces:
            question, rows = join(questions, tables[number][0])
            parts.append((question + before, *(column[rows] for column in tables[number][1:])))
            before += len(questions)
        batches.append(tuple(torch.from_numpy(np.concatenate(column)) for column in zip(*parts, strict=True)))
    return batches, np.concatenate([table[2][::10] for table in tables])


def _descend(
    weights: dict[str, Tensor],
    loss_of: Callable[..., Tensor],
    batches: Sequence[tuple[object, ...]],
    epochs: int,
    random: np.random.Generator,
    progress: Progress,
) -> None:
    if not batches:
        return
    order = np.concatenate([random.permutation(len(batches)) for _ in range(max(epochs, _LEAST_STEPS // len(batches)))])
    optimiser = torch.optim.AdamW(
        [w for w in weights.values() if w.requires_grad], _RATE, weight_decay=_DECAY, fused=True
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min(step / 50 + 0.02, 1 - step / len(order)))
    for step, number in enumerate(order):
        progress("Training", step, len(order))
        optimiser.zero_grad()
        loss_of(*batches[number]).backward()
        optimiser.step()
        schedule.step()
