"""The default engine, put together: counts, candidates, features, ranker."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from functools import cache
from os import cpu_count
from typing import TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from igtassist.collector import release_memory
from igtassist.models import extras
from igtassist.models.engine import Engine, Ranking, State
from igtassist.models.examples import Entry, Example
from igtassist.models.ranking import storage
from igtassist.models.ranking.candidates.choices import Candidates
from igtassist.models.ranking.counts.alignment import Aligner
from igtassist.models.ranking.counts.corpus import Counts, count_corpus
from igtassist.models.ranking.counts.inventory import Inventory
from igtassist.models.ranking.features.of_choices import ChoiceFacts
from igtassist.models.ranking.predictions import Predictions
from igtassist.models.ranking.ranker import gaps, prior
from igtassist.models.ranking.ranker.adaptation import Adaptation, Practice
from igtassist.models.ranking.ranker.lessons import Block, blocks_of, quiz_on
from igtassist.models.ranking.ranker.network import Network
from igtassist.models.ranking.ranker.ranker import Ranker
from igtassist.models.settings import Progress, Settings, silent

Job = TypeVar("Job")
Result = TypeVar("Result")
_STRETCH = 6000  # words that are read as one text, which bounds the memory that is needed
_WORTH_A_CARD = 200_000  # words; for fewer, starting torch and CUDA takes longer than the CPU does
_WORKERS = 2  # each holds a stretch's arrays, and a third finds Python's lock taken
_FILLS_MEMORY = 300_000  # glossed words, beside which a laptop has room for only one


class RankingEngine(Engine):
    def __init__(self, settings: Settings, *, segmented: bool) -> None:
        super().__init__(settings, segmented=segmented)
        self.counts = Counts(Inventory(1 + segmented), "")
        self._aligner: Aligner | None = None
        self._encoder = None
        if settings.translation_encoder or settings.device == "cuda":
            from igtassist.models import encoders, runtime

            device = runtime.device(settings.device)
            self._encoder = (
                encoders.pretrained_encoder(settings.translation_encoder, device)
                if settings.translation_encoder
                else None
            )
        self.ranker = self._ranker(prior.load())

    def _ranker(self, weights: dict[str, np.ndarray]) -> Ranker:
        return Ranker(
            Network(weights, self.settings.hard_attention, self.settings.translation_attention), self._encoder
        )

    def _uses_card(self, words: int) -> bool:
        if self.settings.device != "auto" or words < _WORTH_A_CARD or extras.missing("neural"):
            return self.settings.device == "cuda"
        from igtassist.models import runtime

        return runtime.device("auto").type == "cuda"

    def train(self, examples: Sequence[Example], lexicon: Sequence[Entry], progress: Progress) -> None:
        progress("Counting", 0, 1)
        self.counts = counts = count_corpus(examples, lexicon, segmented=self.segmented)
        release_memory()
        blocks = blocks_of(examples)
        if blocks and not self.settings.prior:
            extras.require("neural", "Training without the prior")
            from igtassist.models.ranking.ranker.training import Lesson, train_network

            lessons = [Lesson.of_quiz(quiz_on(counts, block)) for block in blocks]
            self.ranker = self._ranker(train_network(lessons, 4, self.settings.seed, progress))
        if blocks and self.settings.adaptation:
            rounds: dict[int, list[Practice]] = {}
            for block, practice in zip(blocks, self._each(self._practise, blocks, "Adapting", progress), strict=True):
                rounds.setdefault(block.round, []).append(practice)
            with _one_thread_each().limit(limits=1):
                self.ranker = self.ranker.adapted(list(rounds.values()), self.settings.seed)
            rounds.clear()
            release_memory()

    def _practise(self, block: Block) -> Practice:
        quiz = quiz_on(self.counts, block)
        shortlist, _ = self.ranker.shortlist(quiz.facts, on_card=self._uses_card(0))
        return Practice(shortlist, quiz.is_right[shortlist.choice], quiz.has_answer)

    def learn(self, examples: Sequence[Example], *, forget: bool = False) -> None:
        self._aligner = self._aligner or Aligner(self.counts.inventory.alignments(), self.counts.inventory.labels)
        self.counts = self.counts.with_types(self._aligner.align(examples)).plus(examples, -1 if forget else 1)

    def add_lexicon(self, lexicon: Sequence[Entry]) -> None:
        self.counts = self.counts.with_entries(lexicon)

    def copy(self) -> "RankingEngine":
        twin = copy(self)
        twin._aligner = None  # nothing else is ever changed in place
        return twin

    def predict(self, examples: Sequence[Example], progress: Progress, most: int) -> list[Ranking]:
        words = np.cumsum([sum(not token.parse for token in example.tokens) for example in examples])
        size = int(words[-1]) if examples else 0
        cuts = np.searchsorted(words, np.linspace(0, size, size // _STRETCH + 2)[1:-1]).tolist()
        stretches = [examples[start:end] for start, end in zip([0, *cuts], [*cuts, len(examples)], strict=True)]
        on_card = self._uses_card(size)
        found = self._each(lambda stretch: self._gloss(stretch, most, on_card), stretches, "Glossing", progress)
        return [ranking for rankings in found for ranking in rankings]

    def _gloss(self, examples: Sequence[Example], most: int, on_card: bool) -> list[Ranking]:
        rankings: list[Ranking] = [[[] for _ in example.tokens] for example in examples]
        if all(token.parse for example in examples for token in example.tokens):
            return rankings
        facts = ChoiceFacts(Candidates(self.counts, examples))
        shortlist, attention = self.ranker.shortlist(facts, on_card=on_card)
        row, confidence, is_gap = gaps.with_gaps(facts, shortlist, self.ranker.confidences(shortlist), most)
        choices, by_token = shortlist.choice[row], [analyses for ranking in rankings for analyses in ranking]
        predictions = Predictions(facts, attention).of(choices, confidence, is_gap)
        for token, prediction in zip(facts.token[choices].tolist(), predictions, strict=True):
            by_token[token].append(prediction)
        return rankings

    def _each(
        self, work: Callable[[Job], Result], jobs: Sequence[Job], stage: str, progress: Progress
    ) -> Iterator[Result]:
        """Whole jobs go side by side. Threads inside one matrix product would stall whenever ELAN has a core."""
        progress(stage, 0, len(jobs))
        pool = ThreadPoolExecutor(1 if self.counts.words > _FILLS_MEMORY else min(_WORKERS, cpu_count() or 1))
        try:
            with _one_thread_each().limit(limits=1):
                for done, result in enumerate(pool.map(work, jobs), 1):
                    progress(stage, done, len(jobs))
                    if len(jobs) > 1:
                        release_memory()
                    yield result
        finally:
            pool.shutdown(cancel_futures=True)

    def state(self) -> State:
        state, ranker = storage.state_of(self.counts), self.ranker
        state.tensors |= {f"network/{name}": weights for name, weights in ranker.network.weights.items()}
        state.tensors |= {f"adaptation/{name}": weights for name, weights in vars(ranker.adaptation).items()}
        state.tensors["confidence"] = ranker.confidence
        state.data["features"] = prior.FEATURES
        return state

    def restore(self, state: State, examples: Sequence[Example], lexicon: Sequence[Entry]) -> None:
        if state.data.get("features") != prior.FEATURES:
            # Another release's counts and weights mean other things, but the model has all that they came from.
            self.train(examples, lexicon, silent)
            return
        self.counts, network = storage.counts_of(state), self._ranker(state.group("network")).network
        self.ranker = Ranker(
            network, self._encoder, Adaptation(**state.group("adaptation")), state.tensors["confidence"]
        )


@cache
def _one_thread_each() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
