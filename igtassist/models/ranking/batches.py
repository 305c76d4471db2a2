"""Questions gathered into tensors."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from igtassist.models.encoders import PretrainedEncoder
from igtassist.models.ranking.questions import Question, word_atom

LETTERS = 509
_FAR = 0.4  # the weight of what is anywhere in the sentence, beside what is next to the word


@dataclass
class Batch:
    """Rows are words (W), their choices (C) or their nodes (N). Padding is 0 throughout."""

    features: Tensor  # C × F
    owners: Tensor  # C: the word
    slots: Tensor  # C: the place among the word's choices
    cues: Tensor
    cue_owners: Tensor  # the choice
    members: Tensor  # a node
    member_owners: Tensor  # the choice
    roots: Tensor  # C: a node
    nodes: Tensor  # N × 6
    node_owners: Tensor  # N: the word
    node_slots: Tensor
    contexts: Tensor  # W × most atoms
    context_weights: Tensor
    letters: Tensor  # W × longest word
    words: Tensor  # W × longest translation
    vectors: Tensor  # W × longest translation × the pretrained encoder's size, which may be 0
    meanings: Tensor  # N × longest translation: nearness in the pretrained encoder

    def to(self, device: torch.device) -> "Batch":
        return Batch(*(getattr(self, field.name).to(device) for field in fields(self)))


def _padded(rows: Sequence[Sequence[float]], dtype: Any) -> NDArray[Any]:
    array = np.zeros((len(rows), max(1, *map(len, rows))), dtype=dtype)
    for target, row in zip(array, rows, strict=True):
        target[: len(row)] = row
    return array


def _owners(counts: Any) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]:
    """For groups of these sizes: each item's group, its place in the group, and each group's start."""
    sizes = np.array(counts, dtype=np.int64)
    starts = np.cumsum(sizes) - sizes
    owners = np.repeat(np.arange(len(sizes)), sizes)
    return owners, np.arange(len(owners)) - starts[owners], starts


@lru_cache(maxsize=64)
def _word_atoms(translation: tuple[str, ...]) -> list[int]:
    return [word_atom(word) for word in translation]


def collate(questions: Sequence[Question], encoder: PretrainedEncoder | None) -> Batch:
    owners, slots, _ = _owners([len(q.features) for q in questions])
    node_owners, node_slots, first_nodes = _owners([len(q.nodes) for q in questions])
    member_owners, _, first_members = _owners(list(chain.from_iterable(q.member_counts for q in questions)))
    members = (
        np.fromiter(chain.from_iterable(q.members for q in questions), np.int64) + first_nodes[owners[member_owners]]
    )
    words = _padded([_word_atoms(q.translation) for q in questions], np.int64)
    vectors = np.zeros((*words.shape, encoder.size if encoder else 0), dtype=np.float16)
    meanings = np.zeros((len(node_owners), words.shape[1] if encoder else 0), dtype=np.float16)
    if encoder:
        for row, (question, first) in enumerate(zip(questions, first_nodes, strict=True)):
            if size := len(question.translation):
                vectors[row, :size] = encoder.in_context(question.translation)
                meanings[first : first + len(question.nodes), :size] = encoder.nearness(
                    question.node_glosses, question.translation
                )
    arrays = (
        np.concatenate([q.features for q in questions]),
        owners,
        slots,
        np.concatenate([q.cues for q in questions]),
        np.repeat(np.arange(len(owners)), list(chain.from_iterable(q.cue_counts for q in questions))),
        members,
        member_owners,
        members[first_members],
        np.concatenate([q.nodes for q in questions]),
        node_owners,
        node_slots,
        _padded([q.near + q.far for q in questions], np.int64),
        _padded([[1.0] * len(q.near) + [_FAR] * len(q.far) for q in questions], np.float32),
        _padded([[1, *(2 + ord(c) % (LETTERS - 2) for c in q.letters), 1] for q in questions], np.int64),
        words,
        vectors,
        meanings,
    )
    return Batch(*map(torch.from_numpy, arrays))
