"""Yang, Nicolai and Silfverberg (2024): hard attention, with a decoder that spells each gloss
while it attends to the word's letters and to the encoded translation.
"""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from igtassist.igt.model import MARKS
from igtassist.models.encoders import PretrainedEncoder, pretrained_encoder
from igtassist.models.examples import Example
from igtassist.models.papers.hard_attention import (
    WIDTH,
    BiLstm,
    HardAttention,
    HardAttentionEngine,
    Label,
    Morphemes,
    Options,
)
from igtassist.models.papers.neural import PADDING, Recipe, Vocabulary, padded
from igtassist.models.papers.segmenter import IMPOSSIBLE
from igtassist.models.settings import Progress, Settings

_END, _LEAD, _TRAIL = "\0", "\1", "\2"
_DROPOUT = 0.3


def _symbols(label: Label) -> list[str]:
    """The paper's "chunk" variant: a run of capitals, such as `ERG`, is one symbol."""
    gloss, lead, trail = label
    return [
        *[_LEAD + lead] * bool(lead),
        *re.findall(r"[A-Z]{2,}|.", gloss, re.DOTALL),
        *[_TRAIL + trail] * bool(trail),
        _END,
    ]


def _label(symbols: list[str]) -> Label:
    lead, trail = (
        next((s[1] for s in symbols if s[0] == kind and s[1:] in MARKS and s[1:]), "") for kind in (_LEAD, _TRAIL)
    )
    return "".join(s for s in symbols if s[0] not in (_END, _LEAD, _TRAIL)) or "?", lead, trail


class Attend(nn.Module):
    """Dot-product attention. Unlike a linear score over joined vectors, it does depend on its query."""

    def __init__(self) -> None:
        super().__init__()
        self.query = nn.Linear(WIDTH, WIDTH)

    def forward(self, queries: Tensor, keys: Tensor, present: Tensor) -> Tensor:
        scores = self.query(queries) @ keys.transpose(1, 2) / WIDTH**0.5
        attended: Tensor = (scores.masked_fill(~present[:, None], IMPOSSIBLE).softmax(-1) * present[:, None]) @ keys
        return attended


class TranslationAttention(HardAttention):
    def __init__(self, examples: Sequence[Example], pretrained: PretrainedEncoder | None, *, given: bool) -> None:
        super().__init__(examples, given=given)
        self.pretrained = pretrained
        spelled = [_symbols(label) for label in self.labels.symbols]
        self.symbols = Vocabulary([_END, *(symbol for symbols in spelled for symbol in symbols)])
        self.longest = max(map(len, spelled)) + 5
        self.translation_characters = Vocabulary(
            c for example in examples for c in " " + " ".join(example.translation).lower()
        )
        self.read = nn.Linear(pretrained.size, WIDTH) if pretrained else BiLstm(len(self.translation_characters), WIDTH)
        self.embedding = nn.Embedding(len(self.symbols), WIDTH)
        self.mix_input = nn.Linear(2 * WIDTH, WIDTH)
        self.decoder = nn.GRU(WIDTH, WIDTH, batch_first=True)
        self.to_word, self.to_translation = Attend(), Attend()
        self.pointer = nn.Linear(WIDTH, WIDTH)
        self.copies = nn.Linear(WIDTH, 1)
        self.labeller = nn.Linear(WIDTH, len(self.labels))
        self.uses = Counter(p.gloss for example in examples for t in example.tokens for p in t.parse or ())
        self.mix_contexts = nn.Linear(2 * WIDTH, WIDTH)
        self.classifier = nn.Sequential(
            nn.Linear(2 * WIDTH, 2 * WIDTH), nn.Tanh(), nn.Dropout(_DROPOUT), nn.Linear(2 * WIDTH, len(self.symbols))
        )

    def _translations(self, examples: Sequence[Example]) -> tuple[Tensor, Tensor]:
        """Sentences × words × width, and which of those words are there."""
        device = self.embedding.weight.device
        present = padded([[1] * len(example.translation) for example in examples], device) > 0
        if self.pretrained:
            vectors = np.zeros((*present.shape, self.pretrained.size), np.float32)
            for row, example in zip(vectors, examples, strict=True):
                row[: len(example.translation)] = self.pretrained.in_context(example.translation)
            return self.read(functional.dropout(torch.from_numpy(vectors).to(device), _DROPOUT, self.training)), present
        words = [[" " + word.lower() for word in example.translation] for example in examples]
        states = self.read(
            padded([[self.translation_characters.number(c) for c in "".join(row)] for row in words], device)
        )
        owners = padded([[n for n, word in enumerate(row, 1) for _ in word] for row in words], device)
        spans = functional.one_hot(owners, present.shape[1] + 1)[..., 1:].transpose(1, 2).float()
        return spans / spans.sum(-1, keepdim=True).clamp(min=1) @ states, present

    def _memory(self, found: Morphemes, rows: Tensor, examples: Sequence[Example]) -> tuple[Tensor, ...]:
        """For each of these morphemes: its vector, its word's letters, and its sentence's translation."""
        words = found.owners[rows]
        sentences = torch.tensor([n for n, example in enumerate(examples) for _ in example.tokens], device=rows.device)[
            words
        ]
        translations, present = self._translations(examples)
        inside = torch.arange(found.letters.shape[1], device=rows.device) < found.lengths[words, None]
        return (
            found.vectors[rows],
            found.letters.index_select(0, words),
            inside,
            translations.index_select(0, sentences),
            present[sentences],
        )

    def _step(self, previous: Tensor, state: Tensor | None, memory: tuple[Tensor, ...]) -> tuple[Tensor, Tensor]:
        vectors, letters, inside, translations, present = memory
        embedded = functional.dropout(self.embedding(previous), _DROPOUT, self.training)
        outputs, new_state = self.decoder(
            self.mix_input(torch.cat([embedded, vectors[:, None].expand_as(embedded)], -1)), state
        )
        contexts = torch.cat(
            [self.to_word(outputs, letters, inside), self.to_translation(outputs, translations, present)], -1
        )
        return self.classifier(torch.cat([outputs, self.mix_contexts(contexts)], -1)), new_state

    def _copying(self, memory: tuple[Tensor, ...]) -> tuple[Tensor, Tensor]:
        """Log probabilities of spelling the gloss, and of copying each word of the translation instead."""
        vectors, _, _, translations, present = memory
        gate = self.copies(vectors)
        scores = (translations @ self.pointer(vectors)[..., None])[..., 0] / WIDTH
        words = scores.masked_fill(~present, IMPOSSIBLE).log_softmax(-1).masked_fill(~present, IMPOSSIBLE)
        return functional.logsigmoid(-gate)[:, 0], functional.logsigmoid(gate) + words

    def gloss_loss(self, found: Morphemes, rows: Tensor, labels: list[Label], examples: Sequence[Example]) -> Tensor:
        device, memory = rows.device, self._memory(found, rows, examples)
        wanted = padded([list(map(self.symbols.number, _symbols(label))) for label in labels], device)
        scores, _ = self._step(functional.pad(wanted[:, :-1], (1, 0)), None, memory)
        spelled = -functional.cross_entropy(scores.transpose(1, 2), wanted, ignore_index=PADDING, reduction="none").sum(
            1
        )
        spell, copy = self._copying(memory)
        translations = [example.translation for example in examples for _ in example.tokens]
        there = [
            [int(word.lower() == label[0].lower()) for word in translations[owner]]
            for label, owner in zip(labels, found.owners[rows].tolist(), strict=True)
        ]
        matches = functional.pad(padded(there, device), (0, copy.shape[1]))[:, : copy.shape[1]] > 0
        # A gloss met only once stands for those never met, so it must be copied where it can be.
        copied = matches.any(1) & torch.tensor([self.uses[label[0]] == 1 for label in labels], device=device)
        chosen = torch.where(copied, copy.masked_fill(~matches, IMPOSSIBLE).logsumexp(1), spell)
        # Girrbach's classifier, kept as a side task, shows the segmenter where to cut sooner than the decoder can.
        numbers = torch.tensor(list(map(self.labels.number, labels)), device=device)
        return functional.cross_entropy(self.labeller(memory[0]), numbers) - (spelled + chosen).mean()

    def glosses(self, found: Morphemes, examples: Sequence[Example]) -> list[Options]:
        rows = torch.arange(len(found.vectors), device=found.vectors.device)
        memory, state = self._memory(found, rows, examples), None
        steps, odds, done = ([torch.zeros_like(rows)], torch.ones_like(rows).float(), torch.zeros_like(rows).bool())
        while len(steps) <= self.longest and not done.all():
            scores, state = self._step(steps[-1][:, None], state, memory)
            best, numbers = scores[:, 0, 2:].softmax(-1).max(-1)
            odds = torch.where(done, odds, odds * best)
            steps.append((numbers + 2).masked_fill(done, self.symbols.number(_END)))
            done = steps[-1] == self.symbols.number(_END)
        spell, copy = self._copying(memory)
        translations = [example.translation for example in examples for _ in example.tokens]
        columns = (torch.stack(steps[1:], 1), odds * spell.exp(), *copy.exp().max(1), found.owners)
        options = []
        for symbols, spelling, copying, position, owner in zip(*(c.tolist() for c in columns), strict=True):
            choices = [(_label(list(map(self.symbols.symbol, symbols))), spelling)]
            for word in translations[owner][position : position + 1]:
                choices.append(((word if position else word.lower(), "", ""), copying))
            options.append(sorted(choices, key=lambda choice: -choice[1]))
        return options


class TranslationAttentionEngine(HardAttentionEngine):
    def __init__(self, settings: Settings, *, segmented: bool) -> None:
        super().__init__(settings, segmented=segmented)
        name = settings.translation_encoder
        self.pretrained = pretrained_encoder(name, self.device) if name else None

    def recipe(self, sentences: int) -> Recipe:
        return Recipe(batch=min(max(sentences // 100, 4), 32), rate=0.002, epochs=150, patience=3, least_steps=1200)

    def prepare(self, examples: Sequence[Example], progress: Progress) -> None:
        if self.pretrained:
            self.pretrained.prepare([example.translation for example in examples], progress)

    def build(self, examples: Sequence[Example], *, given: bool) -> nn.Module:
        return TranslationAttention(examples, self.pretrained, given=given)
