"""Training the ranker out of fold, so that it meets unknown words as often as it will in use."""

import random
from collections.abc import Iterator, Sequence
from math import ceil
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from igtassist.models.encoders import PretrainedEncoder
from igtassist.models.examples import Example, Part, as_question, gloss_line
from igtassist.models.ranking.batches import Batch, collate
from igtassist.models.ranking.confidence import Confidence, summarise
from igtassist.models.ranking.knowledge import Knowledge
from igtassist.models.ranking.network import MEMBERS, Ranker, log_softmax
from igtassist.models.ranking.propose import Proposer
from igtassist.models.ranking.questions import Backdrop, Question, ask
from igtassist.models.settings import Progress

_MOST_WORDS = 38_500  # the counts take in every word; past this many the ranker has little left to learn
_FEW_WORDS = 6_000
_BATCH = 64
_RATE, _SPARSE_RATE = 0.01, 0.05


class Lesson(NamedTuple):
    question: Question
    answer: int  # the right choice, or -1 if it was not proposed
    share: int  # the member that does not train on it
    typical: bool  # asked with nearly all of the counts, as in use


def lessons(
    knowledge: Knowledge, examples: Sequence[Example], lexicon: Sequence[Part], progress: Progress
) -> Iterator[Lesson]:
    """Ask about each block of sentences with its own counts taken out."""
    glossed = [example for example in examples if any(token.parse for token in example.tokens)]
    # A small corpus is asked about again in larger blocks, which turns more of its words into unknown ones.
    rounds = [10, 3, 2, 5][: max(_FEW_WORDS // (knowledge.words + 1), 1)]
    stride = max(knowledge.words / _MOST_WORDS, 1)
    blocks = [(folds, fold) for folds in rounds for fold in range(folds)]
    for done, (folds, fold) in enumerate(blocks):
        progress("Studying the glossed words", done, len(blocks))
        start = len(glossed) * fold // folds
        block = glossed[start : len(glossed) * (fold + 1) // folds]
        knowledge.add(block, -1)
        # A lexicon made from these very texts would leave no word unknown.
        own = {part.gloss for example in block for token in example.tokens for part in token.parse or ()}
        hidden = [
            entry for entry in lexicon if fold % 2 and entry.gloss in own and entry.gloss not in knowledge.glosses
        ]
        knowledge.add_entries(hidden, -1)
        proposer = Proposer(knowledge)
        chosen = [int(n * stride) for n in range(int(len(block) / stride))]
        for segmented in (False, True)[: 1 + knowledge.segmented] if knowledge.words else ():
            asked = [
                as_question(block[n], keep_segmentation=segmented, keep_categories=i % 4 > 0)
                for i, n in enumerate(chosen)
            ]
            for question in ask(proposer, asked, Backdrop(proposer, asked)):
                if parse := block[chosen[question.example]].tokens[question.token].parse:
                    line = gloss_line(parse)
                    answer = question.lines.index(line) if line in question.lines else -1
                    share = (start + chosen[question.example]) * MEMBERS * 5 // len(glossed) % MEMBERS
                    question.choices, question.lines = [], []
                    yield Lesson(question, answer, share, folds == rounds[0])
        knowledge.add_entries(hidden)
        knowledge.add(block)


def train(
    ranker: Ranker, course: list[Lesson], encoder: PretrainedEncoder | None, seed: int, progress: Progress
) -> Confidence:
    """Empties `course`, so that no lesson is held both as itself and in its batch."""
    device, shuffler = ranker.trust.device, random.Random(seed)
    useful = [lesson for lesson in course if lesson.answer >= 0 and len(lesson.question.features) > 1]
    if len(useful) < 20:
        return Confidence()
    typical = [lesson for lesson in course if lesson.typical]
    typical = typical[:: ceil(len(typical) / 12_000)]
    course.clear()
    shuffler.shuffle(useful)
    sample = torch.from_numpy(np.concatenate([lesson.question.features for lesson in useful[:4000]]))
    ranker.centre.copy_(sample.mean(0))
    # A feature that training never saw vary must not move a score later.
    ranker.spread.copy_(torch.where(sample.std(0) > 0, sample.std(0) + 0.05, torch.inf))
    # Words with about as many nodes go together, which spares padding; several sizes still take turns.
    useful.sort(key=lambda lesson: len(lesson.question.nodes) * shuffler.uniform(0.4, 1))
    batches = []
    while useful:
        group = useful[:_BATCH]
        del useful[:_BATCH]
        batches.append((collate([lesson.question for lesson in group], encoder).to(device), *_targets(group, device)))
    epochs = 4 if len(batches) > 40 else 8
    steps = epochs * len(batches)
    optimiser = torch.optim.AdamW(ranker.parameters(), lr=_RATE, weight_decay=0.3, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: 1 - step / steps)
    ranker.train()
    for step in range(steps):
        if step % len(batches) == 0:
            shuffler.shuffle(batches)
        progress("Training", step, steps)
        batch, answers, shares = batches[step % len(batches)]
        parts = ranker(batch).parts
        # The counts must also answer alone, or they would leave to the cues what those only memorise.
        scores = torch.stack([parts[..., 0], parts.sum(-1)], -1)
        losses = -log_softmax(scores, batch.owners, batch.slots)[torch.arange(len(answers)), answers].sum(-1)
        optimiser.zero_grad()
        (losses * (shares[:, None] != torch.arange(MEMBERS, device=device))).sum().backward()
        optimiser.step()
        schedule.step()
        ranker.sparse.step(_SPARSE_RATE)
    ranker.eval()
    return _calibrate(ranker, typical, encoder)


def _targets(group: Sequence[Lesson], device: torch.device) -> tuple[Tensor, Tensor]:
    answers, shares = torch.tensor([(lesson.answer, lesson.share) for lesson in group], device=device).T
    return answers, shares


def _calibrate(ranker: Ranker, course: Sequence[Lesson], encoder: PretrainedEncoder | None) -> Confidence:
    """Set trust and confidence from each lesson's scores by the member that never saw it."""
    course, device = sorted(course, key=lambda lesson: len(lesson.question.nodes)), ranker.trust.device
    scored: list[tuple[Batch, Tensor]] = []
    with torch.no_grad():
        for start in range(0, len(course), 2 * _BATCH):
            group = course[start : start + 2 * _BATCH]
            batch = collate([lesson.question for lesson in group], encoder).to(device)
            shares = _targets(group, device)[1][batch.owners]
            scored.append((batch, ranker(batch).parts[torch.arange(len(shares)), shares]))
    parts = torch.cat([part for _, part in scored])
    owners = torch.cat([batch.owners + 2 * _BATCH * i for i, (batch, _) in enumerate(scored)])
    slots = torch.cat([batch.slots for batch, _ in scored])
    answers = _targets(course, device)[0]
    trust = ranker.trust.clone().requires_grad_()
    optimiser = torch.optim.LBFGS([trust], max_iter=12, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        right = log_softmax(parts @ trust, owners, slots)[torch.arange(len(answers)), answers][answers >= 0]
        total = (5 * (trust - 1).square().sum() - right.sum()) / len(answers)
        total.backward()
        return total

    optimiser.step(loss)
    ranker.trust.copy_(trust.detach().clamp(min=0))
    odds = log_softmax(parts @ ranker.trust, owners, slots).exp().cpu().numpy()
    summaries = [
        summarise(lesson.question, row[: len(lesson.question.features)])
        for lesson, row in zip(course, odds, strict=True)
    ]
    return Confidence.fit(np.array(summaries), odds.argmax(1) == answers.cpu().numpy())
