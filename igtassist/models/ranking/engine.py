"""The default engine, put together."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import torch
from numpy.typing import NDArray

from igtassist.models import runtime
from igtassist.models.encoders import pretrained_encoder
from igtassist.models.engine import Engine, Ranking, State
from igtassist.models.examples import Example, Part, Prediction
from igtassist.models.ranking import training
from igtassist.models.ranking.agreement import Agreement, Ballot, claim_of
from igtassist.models.ranking.align import Alignment
from igtassist.models.ranking.batches import collate
from igtassist.models.ranking.confidence import Confidence
from igtassist.models.ranking.knowledge import Knowledge
from igtassist.models.ranking.network import Ranker, log_softmax
from igtassist.models.ranking.propose import Proposer
from igtassist.models.ranking.questions import FEATURES, Backdrop, Question, ask
from igtassist.models.settings import Progress, Settings

_ALTERNATIVES = 12


class RankingEngine(Engine):
    batch_size = 128

    def __init__(self, settings: Settings, *, segmented: bool) -> None:
        super().__init__(settings, segmented=segmented)
        self.device = runtime.device(settings.device)
        name = settings.translation_encoder
        self.encoder = pretrained_encoder(name, self.device) if name else None
        self.knowledge = Knowledge(segmented=segmented)
        self.confidence = Confidence()
        self._text: tuple[Backdrop, Agreement] | None = None  # the sentences last passed to `predict`

    def _build(self, bits: int) -> None:
        settings, pretrained = self.settings, self.encoder.size if self.encoder else 0
        self.ranker = Ranker(FEATURES, bits, pretrained, settings.hard_attention, settings.translation_attention)
        self.ranker.to(self.device).eval()

    def _count(self, examples: Sequence[Example], lexicon: Sequence[Part]) -> None:
        """Count afresh, so that ties fall the same way in a model just trained and in one from disk."""
        aligner, self.knowledge = self.knowledge.aligner, Knowledge(segmented=self.segmented)
        self.knowledge.aligner = aligner
        self.add_lexicon(lexicon)
        self.learn(examples)

    def train(self, examples: Sequence[Example], lexicon: Sequence[Part], progress: Progress) -> None:
        progress("Aligning morphemes", 0, 1)
        self._count(examples, lexicon)
        course = list(training.lessons(self.knowledge, examples, lexicon, progress))
        if self.encoder:
            self.encoder.prepare([example.translation for example in examples], progress)
        with runtime.seeded(self.settings.seed):
            self._build(min(max(self.knowledge.words.bit_length() + 7, 10), 21))
            self.confidence = training.train(self.ranker, course, self.encoder, self.settings.seed, progress)
        self._count(examples, lexicon)

    def learn(self, examples: Sequence[Example], *, forget: bool = False) -> None:
        self.knowledge.align(examples)
        self.knowledge.add(examples, -1 if forget else 1)
        if forget or not self._text:
            return
        for token in (token for example in examples for token in example.tokens):
            if token.parse:
                spans, root = self.knowledge.aligner.alignments[token.letters, token.parse]
                self._text[1].overrule((token.letters, spans[root], token.parse[root].form))

    def add_lexicon(self, lexicon: Sequence[Part]) -> None:
        self.knowledge.add_entries(lexicon)

    def predict(self, examples: Sequence[Example], progress: Progress) -> list[Ranking]:
        progress("Glossing", 0, len(examples))
        proposer = Proposer(self.knowledge)
        backdrop = Backdrop(proposer, examples)
        ballots = self._ballots(examples, proposer, backdrop, progress)
        agreement = Agreement((ballot for row in ballots for ballot in row.values()), backdrop.recurrence)
        self._text = backdrop, agreement
        return _rankings(examples, ballots, agreement)

    def predict_again(self, examples: Sequence[Example], progress: Progress) -> list[Ranking]:
        if not self._text or any(self._text[0].number(example) is None for example in examples):
            return self.predict(examples, progress)
        backdrop, agreement = self._text
        with runtime.one_thread():
            ballots = self._ballots(examples, Proposer(self.knowledge), backdrop, progress)
        return _rankings(examples, ballots, agreement)

    def _ballots(
        self, examples: Sequence[Example], proposer: Proposer, backdrop: Backdrop, progress: Progress
    ) -> list[dict[int, Ballot]]:
        """For each sentence, by token: what the network makes of each open word."""
        ballots: list[dict[int, Ballot]] = [{} for _ in examples]
        numbers = [backdrop.number(example) or 0 for example in examples]
        if self.encoder:
            self.encoder.prepare([example.translation for example in examples], progress)
        for group in self._groups(ask(proposer, examples, backdrop), len(examples), progress):
            batch = collate(group, self.encoder).to(self.device)
            with torch.no_grad():
                scores = self.ranker(batch)
                odds = log_softmax((scores.parts @ self.ranker.trust).mean(1), batch.owners, batch.slots).exp()
            attention, first = scores.attention.cpu().numpy(), 0
            for question, row in zip(group, odds.cpu().numpy(), strict=True):
                size = len(question.choices)
                ballots[question.example][question.token] = self._rank(
                    numbers[question.example], question, row[:size], attention[first : first + size]
                )
                first += size
        return ballots

    def _groups(self, questions: Iterator[Question], total: int, progress: Progress) -> Iterator[list[Question]]:
        """Batches of words with about as many nodes, which spares padding."""
        while run := list(islice(questions, 8 * self.batch_size)):
            progress("Glossing", run[-1].example, total)
            run.sort(key=lambda question: len(question.nodes))
            yield from (run[start : start + self.batch_size] for start in range(0, len(run), self.batch_size))

    def _rank(self, sentence: int, question: Question, odds: NDArray[Any], attention: NDArray[Any]) -> Ballot:
        top, sure = float(odds.max()), self.confidence(question, odds)
        # The alternatives share what doubt is left, and none of them overtakes the best.
        scale = min((1 - sure) / max(1 - top, 1e-6), sure / top)
        best = (-odds).argsort(kind="stable")[:_ALTERNATIVES].tolist()
        predictions = [
            Prediction(
                question.parse(choice),
                float(odds[choice]) * scale if place else sure,
                question.source(choice),
                tuple(attention[choice, : len(question.translation)].tolist()),
            )
            for place, choice in enumerate(best)
        ]
        claims = [claim_of(question, choice, float(odds[choice])) for choice in best]
        return Ballot(sentence, question.letters, claims, predictions)

    def state(self) -> State:
        alignments = [
            [word, parse, *alignment] for (word, parse), alignment in self.knowledge.aligner.alignments.items()
        ]
        data = {"confidence": self.confidence.weights, "alignments": alignments}
        return State(data, runtime.weights(self.ranker))

    def restore(self, state: State, examples: Sequence[Example], lexicon: Sequence[Part]) -> None:
        self._build(len(state.tensors["sparse.table"]).bit_length() - 1)
        runtime.load_weights(self.ranker, state.tensors)
        self.confidence = Confidence(state.data["confidence"])
        self.knowledge.aligner.restore(
            {
                (word, tuple(Part(*part) for part in parse)): Alignment(tuple(spans), root)
                for word, parse, spans, root in state.data["alignments"]
            }
        )
        self._count(examples, lexicon)


def _rankings(examples: Sequence[Example], ballots: list[dict[int, Ballot]], agreement: Agreement) -> list[Ranking]:
    rankings = []
    for example, row in zip(examples, ballots, strict=True):
        tokens = sorted(row)
        settled = dict(zip(tokens, agreement.settle([row[token] for token in tokens]), strict=True))
        rankings.append([settled.get(token, []) for token in range(len(example.tokens))])
    return rankings
