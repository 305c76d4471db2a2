"""The default engine, put together: counts, candidates, features, ranker."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise
from os import cpu_count
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from igtassist.collector import release_memory
from igtassist.models import extras
from igtassist.models.engine import Engine, Ranking, State
from igtassist.models.examples import Example, LexiconEntry, gloss_line
from igtassist.models.ranking import storage
from igtassist.models.ranking.arrays import Array, hash_of, ints
from igtassist.models.ranking.candidates.search import find_candidates
from igtassist.models.ranking.compounds import add_compounds
from igtassist.models.ranking.counts.corpus import Counts, count_corpus
from igtassist.models.ranking.counts.guesses import Guesses
from igtassist.models.ranking.counts.letter_alignment import LetterAligner
from igtassist.models.ranking.counts.letters import hash_strings
from igtassist.models.ranking.counts.parses import MorphemeRole
from igtassist.models.ranking.predictions import predictions_of
from igtassist.models.ranking.ranker import prior
from igtassist.models.ranking.ranker.abstention import candidates_to_offer
from igtassist.models.ranking.ranker.folds import Fold, folds_of, label_fold
from igtassist.models.ranking.ranker.network import Network
from igtassist.models.ranking.ranker.ranker import Ranker
from igtassist.models.ranking.ranker.shortlist import LabelledShortlist
from igtassist.models.ranking.ranker.studying import guesses_of, study
from igtassist.models.settings import Progress, Settings

if TYPE_CHECKING:
    from igtassist.models.encoders import PretrainedEncoder

Task = TypeVar("Task")
TaskResult = TypeVar("TaskResult")
_CHUNK_TARGETS = 6000  # about so many are read as one text, which bounds the memory that is needed
_WORTH_A_GPU = 200_000  # targets; for fewer, starting torch and CUDA takes longer than the CPU does
_THREADS = 2  # each holds a chunk's arrays, and a third finds Python's lock taken
_FILLS_MEMORY = 300_000  # glossed words, beside which a laptop has room for only one thread
_EPOCHS_WITHOUT_PRIOR = 4
_LITTLE_CHANGE = 0.1  # the share of a corpus's sentences that may differ from those that an adaptation was made for
# Unglossed words.
_FEWEST_STUDIED_WORDS = 200
_MOST_STUDIED_WORDS = 20_000  # which takes a few seconds
_WORTH_STUDYING = 1 / 3  # as many as are glossed


class RankingEngine(Engine):
    """The engine `default`."""

    counts: Counts  # once it is trained or restored

    def __init__(self, settings: Settings, *, segmented: bool) -> None:
        super().__init__(settings, segmented=segmented)
        network = Network(prior.load(), settings.hard_attention, settings.translation_attention)
        self.ranker = Ranker(network, _encoder_for(settings))
        self._aligner: LetterAligner | None = None  # is made when something is first learned
        self._guesses = Guesses()

    def train(self, examples: Sequence[Example], lexicon: Sequence[LexiconEntry], progress: Progress) -> None:
        self.start(examples, lexicon, progress)
        self.adapt(examples, progress)

    def start(self, examples: Sequence[Example], lexicon: Sequence[LexiconEntry], progress: Progress) -> None:
        progress("Counting", 0, 1)
        self.counts = count_corpus(examples, lexicon, segmented=self.segmented)
        release_memory()

    def adapt(self, examples: Sequence[Example], progress: Progress) -> None:
        folds = folds_of(examples)
        if folds and not self.settings.prior:
            self._train_network(folds, progress)
        if folds and self.settings.adaptation:
            self._adapt(folds, progress)
            self.ranker = replace(self.ranker, adapted_to=self._evidence(examples))
            release_memory()

    def reuse_adaptation(self, state: State, examples: Sequence[Example]) -> bool:
        earlier = storage.ranker_of(state, self.ranker)
        evidence = self._evidence(examples)
        differences = len(np.setxor1d(earlier.adapted_to, evidence, assume_unique=True))
        if differences > _LITTLE_CHANGE * len(evidence):
            return False
        self.ranker = earlier
        return True

    def _evidence(self, examples: Sequence[Example]) -> Array:
        """A hash of each different glossed sentence, and of each sense in the dictionary."""
        glosses = (" ".join(gloss_line(token.parse) for token in example.tokens if token.parse) for example in examples)
        sentences = hash_of(hash_strings(list(glosses)), ints(bool(example.translation) for example in examples))
        allomorphs = self.counts.inventory.allomorphs
        listed = self.counts["dictionary entry by role"].outcomes(hash_of(ints(MorphemeRole))).outcome
        return np.union1d(sentences, hash_of(allomorphs.form_hash, allomorphs.affix_hash)[listed])

    def catch_up(self, twin: Engine) -> bool:
        assert isinstance(twin, RankingEngine)
        has_gained = twin.ranker is not self.ranker or twin._guesses.words > 0
        self.ranker = twin.ranker
        self._guesses = twin._guesses
        return has_gained

    def _train_network(self, folds: Sequence[Fold], progress: Progress) -> None:
        """On this corpus alone, which shows what the prior is worth."""
        extras.require("neural", "Training without the prior")
        from igtassist.models.ranking.ranker.training import LabelledInputs, train_network

        labelled = [LabelledInputs.of(label_fold(self.counts, fold)) for fold in folds]
        weights = train_network(labelled, _EPOCHS_WITHOUT_PRIOR, self.settings.seed, progress)
        self.ranker = replace(self.ranker, network=replace(self.ranker.network, weights=weights))

    def _adapt(self, folds: Sequence[Fold], progress: Progress) -> None:
        shortlists = self._in_parallel(self._shortlist_fold, folds, "Adapting", progress)
        splits: dict[int, list[LabelledShortlist]] = {}
        for fold, shortlist in zip(folds, shortlists, strict=True):
            splits.setdefault(fold.split, []).append(shortlist)
        with _matrix_libraries().limit(limits=1):
            self.ranker = self.ranker.adapted(list(splits.values()), self.settings.seed)

    def _shortlist_fold(self, fold: Fold) -> LabelledShortlist:
        labelled = label_fold(self.counts, fold)
        shortlist, _ = self.ranker.shortlist(labelled.search, on_gpu=self.settings.device == "cuda")
        return LabelledShortlist(shortlist, labelled.is_right[shortlist.candidate], labelled.is_glossed)

    def learn(self, examples: Sequence[Example], *, forget: bool = False) -> None:
        if forget:
            self.revise(examples, [])
        else:
            self.revise([], examples)

    def revise(self, outdated: Sequence[Example], examples: Sequence[Example]) -> None:
        if examples:
            inventory = self.counts.inventory
            self._aligner = self._aligner or LetterAligner(inventory.alignments(), inventory.labels)
            self.counts = self.counts.with_word_types(self._aligner.align(examples))
        self.counts = self.counts.revised(outdated, examples)

    def follow(self, examples: Sequence[Example], *, fresh: bool) -> None:
        self.counts = self.counts.following(examples, fresh=fresh)

    def study(self, examples: Sequence[Example], progress: Progress) -> None:
        self._guesses = self._guesses_at(examples, progress)

    def _guesses_at(self, examples: Sequence[Example], progress: Progress) -> Guesses:
        """Of the last examples, and only if they are many beside the glossed ones: otherwise they add nothing."""
        targets = _targets_in(examples)
        kept = np.cumsum(targets[::-1])[::-1] <= _MOST_STUDIED_WORDS
        examples = [example for example, count, keep in zip(examples, targets, kept, strict=True) if count and keep]
        targets = _targets_in(examples)
        if sum(targets) < max(_FEWEST_STUDIED_WORDS, _WORTH_STUDYING * self.counts.glossed_words):
            return Guesses()
        work = partial(study, self.counts, self.ranker)
        return guesses_of(list(self._in_parallel(work, _even_chunks(examples), "Studying", progress)))

    def add_lexicon(self, lexicon: Sequence[LexiconEntry]) -> None:
        self.counts = self.counts.with_entries(lexicon)

    def copy(self) -> "RankingEngine":
        twin = copy(self)
        twin._aligner = None  # nothing else is ever changed in place
        return twin

    def predict(self, examples: Sequence[Example], progress: Progress, most: int) -> list[Ranking]:
        guesses = self._guesses if self._guesses.words else self._guesses_at(examples, progress)
        counts = replace(self.counts, guesses=guesses) if guesses.words else self.counts
        work = partial(_gloss, counts, self.ranker, most=most, on_gpu=self._uses_gpu(sum(_targets_in(examples))))

        def gloss(examples: Sequence[Example]) -> list[Ranking]:
            by_chunk = self._in_parallel(work, _even_chunks(examples), "Glossing", progress)
            return [ranking for of_chunk in by_chunk for ranking in of_chunk]

        rankings = gloss(examples)
        add_compounds(counts, examples, rankings, gloss)
        return rankings

    def _uses_gpu(self, targets: int) -> bool:
        if self.settings.device != "auto":
            return self.settings.device == "cuda"
        if targets < _WORTH_A_GPU:
            return False
        try:
            from igtassist.models import runtime
        except (ImportError, OSError):  # torch is not installed, or lacks a library that it needs
            return False
        return runtime.device("auto").type == "cuda"

    def _in_parallel(
        self, work: Callable[[Task], TaskResult], tasks: Sequence[Task], stage: str, progress: Progress
    ) -> Iterator[TaskResult]:
        """Whole tasks go side by side. Threads inside one matrix product would stall whenever ELAN has a core."""
        progress(stage, 0, len(tasks))
        threads = 1 if self.counts.glossed_words > _FILLS_MEMORY else min(_THREADS, cpu_count() or 1)
        pool = ThreadPoolExecutor(threads)
        try:
            with _matrix_libraries().limit(limits=1):
                for done, result in enumerate(pool.map(work, tasks), 1):
                    progress(stage, done, len(tasks))
                    if len(tasks) > 1:
                        release_memory()
                    yield result
        finally:
            pool.shutdown(cancel_futures=True)

    def state(self) -> State:
        return storage.state_of(self.counts, self.ranker)

    def restore(self, state: State, examples: Sequence[Example], lexicon: Sequence[LexiconEntry]) -> None:
        self.counts = storage.counts_of(state, segmented=self.segmented)
        self.ranker = storage.ranker_of(state, self.ranker)


def _gloss(counts: Counts, ranker: Ranker, examples: Sequence[Example], *, most: int, on_gpu: bool) -> list[Ranking]:
    """Stages 2 to 4, for sentences that are read as one text."""
    rankings: list[Ranking] = [[[] for _ in example.tokens] for example in examples]
    if all(token.parse for example in examples for token in example.tokens):
        return rankings
    search = find_candidates(counts, examples)
    shortlist, attention = ranker.shortlist(search, on_gpu=on_gpu)
    offered = candidates_to_offer(search, shortlist, ranker.confidences(shortlist), most)
    predictions = predictions_of(search, offered, attention)

    by_token = [of_token for ranking in rankings for of_token in ranking]
    for token, prediction in zip(search.candidates.token[offered.candidate].tolist(), predictions, strict=True):
        # An analysis that was given the current labels may now be the same as another.
        if all(prediction.parse != better.parse for better in by_token[token]):
            by_token[token].append(prediction)
    return rankings


def _targets_in(examples: Sequence[Example]) -> list[int]:
    return [sum(not token.parse for token in example.tokens) for example in examples]


def _encoder_for(settings: Settings) -> "PretrainedEncoder | None":
    """The translation encoder, if one is wanted. A graphics card that is wanted and missing is reported here too."""
    if not settings.translation_encoder and settings.device != "cuda":
        return None
    from igtassist.models import encoders, runtime

    device = runtime.device(settings.device)
    if not settings.translation_encoder:
        return None
    return encoders.pretrained_encoder(settings.translation_encoder, device)


def _even_chunks(examples: Sequence[Example]) -> list[Sequence[Example]]:
    """Runs of sentences with about equally many targets."""
    targets = _targets_in(examples)
    count = sum(targets) // _CHUNK_TARGETS + 1
    count += count > 1 and count % _THREADS  # so that no thread is left with the last one
    targets_before = np.linspace(0, sum(targets), count + 1)[1:-1]
    bounds = np.searchsorted(np.cumsum(targets), targets_before).tolist()
    return [examples[start:end] for start, end in pairwise([0, *bounds, len(examples)])]


@cache
def _matrix_libraries() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
