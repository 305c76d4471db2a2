"""Girrbach (2023): a character BiLSTM, a count of morphemes, a cut into that many, and a gloss for each."""

from collections import defaultdict
from collections.abc import Sequence
from math import prod
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from igtassist.igt.model import AFFIX
from igtassist.igt.spelling import fold
from igtassist.models.engine import Ranking
from igtassist.models.examples import Example, Parse, ParsePart, Prediction, Token
from igtassist.models.papers import segmenter
from igtassist.models.papers.neural import PADDING, NeuralEngine, Recipe, Vocabulary, padded, with_given

# A morpheme's gloss and marks. The hyphen between two morphemes is left out, so a gloss is one label anywhere.
Label = tuple[str, str, str]
Options = list[tuple[Label, float]]
WIDTH, DROPOUT = 128, 0.17


def label_of(part: ParsePart) -> Label:
    return part.gloss, "" if part.lead == AFFIX else part.lead, part.trail


class BiLstm(nn.Module):
    """Two one-way LSTMs over padded rows. That masks as exactly as packing does, and is much faster on a CPU."""

    def __init__(self, symbols: int, width: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(symbols, 128, padding_idx=PADDING)
        self.directions = nn.ModuleList(nn.LSTM(128, width, batch_first=True) for _ in range(2))
        self.initial = nn.Parameter(torch.zeros(2, 2, 1, 1, width))
        self.reduce = nn.Linear(2 * width, width)

    def forward(self, symbols: Tensor) -> Tensor:
        places, lengths = (
            torch.arange(symbols.shape[1], device=symbols.device),
            (symbols != PADDING).sum(1, keepdim=True),
        )
        mirror = torch.where(places < lengths, lengths - 1 - places, places)
        states = []
        for lstm, initial, rows in zip(
            self.directions, self.initial, (symbols, symbols.gather(1, mirror)), strict=True
        ):
            start = tuple(state.expand(1, len(symbols), -1).contiguous() for state in initial)
            states.append(lstm(functional.dropout(self.embedding(rows), DROPOUT, self.training), start)[0])
        states[1] = states[1].gather(1, mirror[..., None].expand_as(states[1]))
        encoded: Tensor = self.reduce(torch.cat(states, -1))
        return encoded


class Morphemes(NamedTuple):
    """The morphemes of a batch's words, in order."""

    vectors: Tensor
    owners: Tensor  # the word
    letters: Tensor  # words × longest word × width
    lengths: Tensor
    cut: Tensor  # words × longest word × most morphemes
    counts: Tensor
    count_scores: Tensor


class HardAttention(nn.Module):
    def __init__(self, examples: Sequence[Example], *, given: bool) -> None:
        super().__init__()
        self.given = given
        parses = [token.parse for example in examples for token in example.tokens if token.parse]
        self.characters = Vocabulary(c for example in examples for c in self._spell(example)[0])
        self.labels = Vocabulary(label_of(part) for parse in parses for part in parse)
        self.encoder = BiLstm(len(self.characters), WIDTH)
        self.count = nn.Sequential(
            nn.Dropout(DROPOUT), nn.Linear(WIDTH, WIDTH), nn.GELU(), nn.Linear(WIDTH, max(map(len, parses)))
        )
        self.boundary = nn.Linear(WIDTH, 1)
        self.classifier: nn.Module = nn.Linear(WIDTH, len(self.labels))

    def _pieces(self, token: Token) -> list[str]:
        return [part.form or "∅" for part in token.given] if self.given and token.given else [token.text or "∅"]

    def _spell(self, example: Example) -> tuple[str, list[list[int]], list[list[int]]]:
        """The sentence as one string; for each word its letters' places there, and their given morphemes."""
        text, places, parts = "\2", [], []
        for token in example.tokens:
            text += token.before
            places.append(list[int]())
            parts.append(list[int]())
            for number, piece in enumerate(self._pieces(token)):
                text += AFFIX * bool(number)
                places[-1] += range(len(text), len(text) + len(piece))
                parts[-1] += [number + 1] * len(piece)
                text += piece
            text += token.after + " "
        return text + "\3", places, parts

    def morphemes(self, examples: Sequence[Example]) -> Morphemes:
        device = self.boundary.weight.device
        texts, places, parts = zip(*map(self._spell, examples), strict=True)
        states = self.encoder(padded([list(map(self.characters.number, text)) for text in texts], device))
        where = padded(
            [[row * states.shape[1] + p for p in word] for row, words in enumerate(places) for word in words], device
        )
        letters, lengths = functional.embedding(where, states.flatten(0, 1)), (where > 0).sum(1)
        count_scores = self.count(letters.masked_fill(where[..., None] == 0, segmenter.IMPOSSIBLE).amax(1))
        if self.given:
            numbers = padded([word for words in parts for word in words], device)
            cut, counts = functional.one_hot(numbers)[..., 1:].float(), numbers.amax(1)
            vectors = cut.transpose(1, 2) @ letters
        else:
            counts = torch.minimum(count_scores.argmax(1) + 1, lengths)
            scores = self.boundary(letters)[..., 0]
            if self.training:
                known = [len(token.parse or ()) for example in examples for token in example.tokens]
                counts = torch.minimum(torch.tensor(known, device=device).clamp(min=1), lengths)
                scores = scores + torch.randn_like(scores)
            vectors, cut = segmenter.pool(letters, scores, lengths, counts, int(counts.max()))
        present = torch.arange(vectors.shape[1], device=device) < counts[:, None]
        return Morphemes(vectors[present], present.nonzero()[:, 0], letters, lengths, cut, counts, count_scores)

    def gloss_loss(self, found: Morphemes, rows: Tensor, labels: list[Label], examples: Sequence[Example]) -> Tensor:
        wanted = torch.tensor(list(map(self.labels.number, labels)), device=rows.device)
        return functional.cross_entropy(self.classifier(found.vectors[rows]), wanted)

    def glosses(self, found: Morphemes, examples: Sequence[Example]) -> list[Options]:
        odds, numbers = self.classifier(found.vectors)[:, 2:].softmax(-1).topk(min(3, len(self.labels.symbols)))
        return [
            [(self.labels.symbols[n], p) for n, p in zip(*row, strict=True)]
            for row in zip(numbers.tolist(), odds.tolist(), strict=True)
        ]


class HardAttentionEngine(NeuralEngine):
    def recipe(self, sentences: int) -> Recipe:
        return Recipe(batch=min(max(sentences // 300, 2), 64), rate=0.001, epochs=100, patience=3, least_steps=1500)

    def build(self, examples: Sequence[Example], *, given: bool) -> nn.Module:
        return HardAttention(examples, given=given)

    def loss(self, network: HardAttention, examples: Sequence[Example]) -> Tensor:
        found, tokens = (network.morphemes(examples), [token for example in examples for token in example.tokens])
        rows, labels, start = list[int](), list[Label](), 0
        for token, count in zip(tokens, found.counts.tolist(), strict=True):
            # A word with more glosses than letters cannot be cut, but the rest of its sentence still teaches.
            if token.parse and len(token.parse) == count:
                rows += range(start, start + count)
                labels += map(label_of, token.parse)
            start += count
        loss = (
            network.gloss_loss(found, torch.tensor(rows, device=self.device), labels, examples)
            if rows
            else 0 * found.vectors.sum()
        )
        counts = torch.tensor([len(token.parse or ()) - 1 for token in tokens], device=self.device)
        return loss if network.given else loss + functional.cross_entropy(found.count_scores, counts, ignore_index=-1)

    def rank(self, network: HardAttention, examples: Sequence[Example]) -> list[Ranking]:
        found = network.morphemes(examples)
        options = iter(network.glosses(found, examples))
        sure = torch.ones(len(found.counts)) if network.given else found.count_scores.softmax(-1).amax(1)
        words = zip(found.counts.tolist(), found.cut.sum(1).long().tolist(), sure.tolist(), strict=True)
        return [
            [
                self._predictions(token, [next(options) for _ in range(count)], sizes, odds, network.given)
                for token, (count, sizes, odds) in zip(example.tokens, words, strict=False)
            ]
            for example in examples
        ]

    def _predictions(
        self, token: Token, options: list[Options], sizes: list[int], odds: float, given: bool
    ) -> list[Prediction]:
        """The best labels, and the runners-up that differ from them in one morpheme."""
        best = [choices[0] for choices in options]
        rows = [best] + [
            [*best[:i], other, *best[i + 1 :]] for i, choices in enumerate(options) for other in choices[1:]
        ]
        found: dict[Parse, float] = defaultdict(float)
        for row in rows:
            parts = []
            for index, ((gloss, lead, trail), _) in enumerate(row):
                form = fold(token.text[sum(sizes[:index]) : sum(sizes[: index + 1])]) * self.segmented
                parts.append(ParsePart(form, gloss, lead or AFFIX * bool(index), trail * (index == len(row) - 1)))
            found[with_given(tuple(parts), token.given if given else None)] += odds * prod(p for _, p in row)
        return [Prediction(parse, min(found[parse], 1.0)) for parse in sorted(found, key=lambda p: -found[p])[:9]]
