"""The shared task's baseline (Ginn 2023): RoBERTa, trained from nothing, labels each word or given morpheme."""

from collections.abc import Sequence
from itertools import islice
from math import prod
from typing import ClassVar

from torch import Tensor, nn
from torch.nn import functional
from transformers import RobertaConfig, RobertaForTokenClassification

from igtassist.models.engine import Ranking
from igtassist.models.examples import Example, Parse, ParsePart, Prediction, Token
from igtassist.models.papers.neural import PADDING, NeuralEngine, Recipe, Vocabulary, padded, with_given

_LONGEST = 512
_SEPARATOR = "\0"


class TokenClassifier(nn.Module):
    def __init__(self, examples: Sequence[Example], *, given: bool) -> None:
        super().__init__()
        self.given = given
        self.inputs = Vocabulary(symbol for example in examples for symbol in self.symbols(example))
        self.labels = Vocabulary(
            label for example in examples for token in example.tokens for label in self.wanted(token) if label
        )
        sizes = {
            "vocab_size": len(self.inputs),
            "num_labels": len(self.labels),
            "max_position_embeddings": _LONGEST + 2,
        }
        self.roberta = RobertaForTokenClassification(
            RobertaConfig(pad_token_id=PADDING, bos_token_id=None, eos_token_id=None, **sizes, **BaselineEngine.shape)
        )

    def pieces(self, token: Token) -> list[str]:
        return [part.lead + part.form for part in token.given] if self.given and token.given else [token.key]

    def wanted(self, token: Token) -> list[Parse]:
        if token.parse and self.given:
            return [(ParsePart("", part.gloss),) for part in token.parse]
        return [token.parse or ()] * len(self.pieces(token))

    def symbols(self, example: Example) -> list[str]:
        """The transcription, a separator, and the translation in a vocabulary of its own."""
        pieces = [piece for token in example.tokens for piece in self.pieces(token)]
        return [*pieces, _SEPARATOR, *(" " + word.lower() for word in example.translation)][:_LONGEST]

    def forward(self, examples: Sequence[Example]) -> Tensor:
        numbers = padded(
            [list(map(self.inputs.number, self.symbols(example))) for example in examples], self.roberta.device
        )
        scores: Tensor = self.roberta(input_ids=numbers, attention_mask=numbers != PADDING).logits
        return scores


class BaselineEngine(NeuralEngine):
    shape: ClassVar[dict[str, int]] = {}  # changes to RoBERTa's default size

    def recipe(self, sentences: int) -> Recipe:
        return Recipe(batch=16, rate=2e-5, epochs=80, patience=None, weight_decay=0.01)

    def build(self, examples: Sequence[Example], *, given: bool) -> nn.Module:
        return TokenClassifier(examples, given=given)

    def loss(self, network: TokenClassifier, examples: Sequence[Example]) -> Tensor:
        rows = [
            [network.labels.number(label) if label else PADDING for t in e.tokens for label in network.wanted(t)]
            for e in examples
        ]
        wanted = padded(rows, self.device)[:, :_LONGEST]
        return functional.cross_entropy(
            network(examples)[:, : wanted.shape[1]].transpose(1, 2), wanted, ignore_index=PADDING
        )

    def rank(self, network: TokenClassifier, examples: Sequence[Example]) -> list[Ranking]:
        odds, numbers = network(examples)[..., 2:].softmax(-1).topk(min(5, len(network.labels.symbols)))
        rankings = []
        for example, *rows in zip(examples, numbers.tolist(), odds.tolist(), strict=True):
            places = (
                [(network.labels.symbols[n], p) for n, p in zip(*place, strict=True)]
                for place in zip(*rows, strict=True)
            )
            rankings.append(
                [
                    _predictions(token, list(islice(places, len(network.pieces(token)))), network.given)
                    for token in example.tokens
                ]
            )
        return rankings


def _predictions(token: Token, options: list[list[tuple[Parse, float]]], given: bool) -> list[Prediction]:
    if not given:
        return [Prediction(parse, odds) for choices in options for parse, odds in choices]
    if not token.given or len(options) < len(token.given):
        return []
    parse = with_given(tuple(choices[0][0][0] for choices in options), token.given)
    return [Prediction(parse, prod(choices[0][1] for choices in options))]
