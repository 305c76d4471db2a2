"""The ranker: an MLP over the counts, with sparse cues and two kinds of attention as residuals.

It is a committee. Each member has its own weights and trains without one share of the examples, so
that every training word has a member that has not seen it. Those scores set trust and confidence.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from igtassist.models.ranking.batches import LETTERS, Batch

MEMBERS = 4
_HIDDEN = 48
_WIDTH = 16
_WORDS = 2039
_SCATTER = -7046029254386353131  # 2**64 over the golden ratio, as a signed number
_EXCLUDED = -1e4


class Scores(NamedTuple):
    parts: Tensor  # choices × members × (counts, cues, attention)
    attention: Tensor  # choices × translation words, of each choice's root


def _weights(*shape: int, scale: float) -> nn.Parameter:
    return nn.Parameter(torch.randn(*shape) * scale)


def _summed(values: Tensor, owners: Tensor, size: int) -> Tensor:
    return values.new_zeros(size, values.shape[1]).scatter_add(0, owners[:, None].expand_as(values), values)


class SparseWeights(nn.Module):
    """Hashed weights with their own Adagrad step, which touches only the rows that a batch used."""

    table: Tensor
    squares: Tensor

    def __init__(self, bits: int) -> None:
        super().__init__()
        self.bits = bits
        self.register_buffer("table", torch.zeros(2**bits, MEMBERS))
        self.register_buffer("squares", torch.full((2**bits, MEMBERS), 0.3), persistent=False)
        self._used: list[tuple[Tensor, Tensor, Tensor, Tensor]] = []

    def forward(self, cues: Tensor, strengths: Tensor, owners: Tensor, size: int) -> Tensor:
        """The weighted sum of each owner's cues. `owners` is in rising order."""
        rows = (((cues ^ (cues >> 29)) * _SCATTER) >> (64 - self.bits)) & (2**self.bits - 1)
        starts = torch.searchsorted(owners, torch.arange(size, device=owners.device))
        sums = functional.embedding_bag(rows, self.table, starts, mode="sum", per_sample_weights=strengths)
        if self.training:
            self._used.append((rows, strengths, owners, sums.requires_grad_()))
        return sums

    def step(self, rate: float) -> None:
        for rows, strengths, owners, sums in self._used:
            assert sums.grad is not None
            # Most candidates are soon ruled out, and then have nothing to teach.
            active = (sums.grad.abs().amax(1) > 0.01)[owners].nonzero()[:, 0]
            slopes = sums.grad[owners[active]] * strengths[active, None]
            cells = rows[active, None].expand_as(slopes)
            self.squares.scatter_add_(0, cells, slopes.square())
            self.table.scatter_add_(0, cells, slopes * self.squares.gather(0, cells).rsqrt_() * -rate)
        self._used.clear()


class Attention(nn.Module):
    """Scores each node by the letters of exactly its span, and by the translation words that it attends to."""

    def __init__(self, pretrained: int, hard: bool, translation: bool) -> None:
        super().__init__()
        self.hard, self.translation = hard, translation
        size = MEMBERS * _WIDTH
        self.letters = _weights(LETTERS, size, scale=0.5)
        self.window = _weights(MEMBERS, 3 * _WIDTH, _WIDTH, scale=(3 * _WIDTH) ** -0.5)
        self.glosses = _weights(_WORDS, size, scale=0.02)
        self.words = _weights(_WORDS, size, scale=0.3)
        self.project = _weights(pretrained, size, scale=0.1 * (pretrained + 1) ** -0.5)
        self.query = _weights(MEMBERS, _WIDTH, _WIDTH, scale=0.05)
        self.sharpness = nn.Parameter(torch.full((2, MEMBERS, 1, 1, 1), 4.0))
        self.gains = nn.Parameter(torch.full((2, MEMBERS, 1, 1), 0.1))

    def _embed(self, table: Tensor, atoms: Tensor) -> Tensor:
        """Members × words × places × width."""
        rows = functional.embedding(atoms % len(table), table)
        return rows.view(*atoms.shape, MEMBERS, _WIDTH).permute(2, 0, 1, 3)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        words, most = len(batch.letters), int(batch.node_slots.max()) + 1
        places = batch.node_owners * most + batch.node_slots
        nodes = batch.nodes.new_zeros(words * most, 6).index_copy(0, places, batch.nodes).view(words, most, 6)
        glosses = self._embed(self.glosses, nodes[..., 0])
        seen = spans = self._spans(batch, nodes[..., 2:3], nodes[..., 3:4]) if self.hard else torch.zeros_like(glosses)
        scores = glosses.new_zeros(MEMBERS, words, most)
        weights = glosses.new_zeros(MEMBERS, words, most, batch.words.shape[1])
        if self.translation:
            keys = self._embed(self.words, batch.words)
            if batch.vectors.shape[-1]:
                keys = keys + (batch.vectors.float() @ self.project).view(words, -1, MEMBERS, _WIDTH).permute(
                    2, 0, 1, 3
                )
            lexemes = self._embed(self.words, nodes[..., 1])
            query = lexemes + (spans.flatten(1, 2) @ self.query).view_as(lexemes)
            # The counts' own best guess at the word sharpens what little data can teach the attention.
            hint = (nodes[..., 4:5] == torch.arange(keys.shape[2], device=keys.device)) * nodes[..., 5:6] / 100
            logits = query @ keys.transpose(2, 3) + self.sharpness[0] * hint
            if batch.meanings.shape[1]:
                meanings = batch.meanings.new_zeros(words * most, keys.shape[2]).index_copy(0, places, batch.meanings)
                meanings = meanings.view(words, most, -1).float()
                logits = logits + self.sharpness[1] * meanings
            present = (batch.words != 0)[:, None, :]
            weights = (logits + _EXCLUDED * ~present).softmax(-1) * present
            attended = weights @ keys
            seen = spans + attended
            scores = self.gains[0] * (attended * lexemes).sum(-1)
            if batch.meanings.shape[1]:
                scores = scores + 10 * self.gains[1] * (weights * meanings).sum(-1)
        scores = scores + (seen * glosses).sum(-1)
        return scores.flatten(1).index_select(1, places).T, weights.detach().mean(0).flatten(0, 1)[places[batch.roots]]

    def _spans(self, batch: Batch, starts: Tensor, ends: Tensor) -> Tensor:
        """Hard attention: the mean of the encoded letters from each node's start to its end."""
        letters = functional.dropout(self._embed(self.letters, batch.letters), 0.2, self.training)
        windows = torch.cat([letters[:, :, :-2], letters[:, :, 1:-1], letters[:, :, 2:]], -1)
        encoded = (windows.flatten(1, 2) @ self.window).tanh().view(*windows.shape[:3], _WIDTH)
        places = torch.arange(encoded.shape[2], device=encoded.device)
        inside = ((places >= starts) & (places < ends)).float()
        return (inside / inside.sum(-1, keepdim=True).clamp(min=1)) @ encoded


class Ranker(nn.Module):
    centre: Tensor
    spread: Tensor
    trust: Tensor

    def __init__(self, features: int, bits: int, pretrained: int, hard: bool, translation: bool) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(features))
        self.register_buffer("spread", torch.ones(features))
        self.register_buffer("trust", torch.tensor([1.0, 1.0, 1.0]))
        self.prior = nn.Parameter(torch.ones(MEMBERS))
        self.linear = nn.Parameter(torch.zeros(features, MEMBERS))
        self.hidden = nn.Linear(features, MEMBERS * _HIDDEN)
        self.out = nn.Parameter(torch.zeros(MEMBERS, _HIDDEN))
        self.sparse = SparseWeights(bits)
        self.attention = Attention(pretrained, hard, translation)

    def forward(self, batch: Batch) -> Scores:
        size = len(batch.features)
        features = ((batch.features - self.centre) / self.spread).clamp(-6, 6)
        hidden = self.hidden(features).relu().view(size, MEMBERS, _HIDDEN)
        counts = batch.features[:, :1] * self.prior + features @ self.linear + (hidden * self.out).sum(-1)

        weights = functional.dropout(batch.context_weights, 0.3, self.training)[batch.node_owners]
        node, place = weights.nonzero(as_tuple=True)
        crossed = batch.nodes[node, 0] * 1000003 + batch.contexts[batch.node_owners[node], place]
        in_context = self.sparse(crossed, weights[node, place], node, len(batch.nodes))
        attended, attention = self.attention(batch)
        by_node = torch.cat([in_context, attended], 1).gather(0, batch.members[:, None].expand(-1, 2 * MEMBERS))
        by_choice = _summed(by_node, batch.member_owners, size)
        cues = (
            self.sparse(batch.cues, features.new_ones(len(batch.cues)), batch.cue_owners, size) + by_choice[:, :MEMBERS]
        )
        return Scores(torch.stack([counts, cues, by_choice[:, MEMBERS:]], -1), attention)


def log_softmax(scores: Tensor, owners: Tensor, slots: Tensor) -> Tensor:
    """Normalise flat scores over each word's choices: words × choices × whatever follows."""
    padded = scores.new_full((int(owners[-1]) + 1, int(slots.max()) + 1, *scores.shape[1:]), _EXCLUDED)
    return padded.index_put((owners, slots), scores).log_softmax(1)
