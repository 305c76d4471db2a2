"""A trained model: sentences in, ranked analyses out, whichever engine is behind it."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import TypeVar

from igtassist.collector import paused_collector
from igtassist.errors import IgtError, NothingToLearnError
from igtassist.igt import leipzig, slots
from igtassist.igt.model import Analysis, Morpheme, Sentence, Word
from igtassist.igt.orthography import Orthography, orthography_of
from igtassist.messages import remedies
from igtassist.models import extras
from igtassist.models.conventions import Conventions, entry_of
from igtassist.models.engine import Engine, State, engine_class
from igtassist.models.examples import (
    Example,
    LexiconEntry,
    Parse,
    Prediction,
    Token,
    example_of,
    fits,
    gloss_line,
    labels_in,
    wants_morphemes,
)
from igtassist.models.further_glosses import AnalysedSentence, FurtherLines
from igtassist.models.omissions import Omissions
from igtassist.models.settings import Progress, Settings, silent

Result = TypeVar("Result")
_CARD_FAULT = re.compile(r"cuda|cublas|cudnn|cusparse|nvidia|nvrtc|gpu|out of memory", re.IGNORECASE)
# An engine has no use for more.
_MOST_FOLLOWED_SENTENCES = 3000
_MOST_STUDIED_SENTENCES = 6000
_LITTLE_CHANGE = 0.1  # of the examples


@dataclass
class Languages:
    """Language tags, or "" where the files declare none."""

    words: str = ""
    glosses: str = ""
    translations: str = ""


@dataclass
class Glosser:
    settings: Settings
    languages: Languages
    segmented: bool  # it writes morphemes, and not just glosses of whole words
    examples: list[Example] = field(default_factory=list)
    lexicon: list[LexiconEntry] = field(default_factory=list)
    conventions: Conventions = field(default_factory=Conventions)
    orthography: Orthography = field(default_factory=Orthography)
    # By word: whether a person has approved an analysis of it, and the analyses that they have rejected.
    approved: frozenset[str] = frozenset()
    rejected: Mapping[str, Sequence[Parse]] = field(default_factory=dict)
    engines: list[Engine] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._uses = Counter(
            (t.key, gloss_line(t.parse)) for example in self.examples for t in example.tokens if t.parse
        )
        self._renew_habits()

    @classmethod
    def untrained(
        cls,
        sentences: Sequence[Sentence],
        lexicon: Sequence[Morpheme] = (),
        settings: Settings | None = None,
        languages: Languages | None = None,
    ) -> "Glosser":
        """A model with its data, which `train` makes ready."""
        glosser = cls(settings or Settings(), languages or Languages(), wants_morphemes(sentences))
        glosser.orthography = orthography_of(sentences)
        glosser.add_lexicon(lexicon)
        glosser.learn(sentences)
        if not glosser.examples and not glosser.lexicon:
            raise NothingToLearnError
        glosser.conventions.labels = labels_in(glosser.examples)
        return glosser

    @classmethod
    def blank(cls, languages: Languages, *, segmented: bool) -> "Glosser":
        """A model for a project's first day. It suggests nothing until it has learned something."""
        return cls(Settings(), languages, segmented).train()

    def copy(self) -> "Glosser":
        """One that can learn more without changing this one."""
        engines = [engine.copy() for engine in self.engines]
        return replace(
            self,
            examples=[*self.examples],
            lexicon=[*self.lexicon],
            conventions=self.conventions.copy(),
            engines=engines,
        )

    def new_engines(self) -> list[Engine]:
        extras.require_for(self.settings)
        kind, settings = engine_class(self.settings.engine), self.settings
        return [
            kind(replace(settings, seed=settings.seed + n), segmented=self.segmented) for n in range(settings.ensemble)
        ]

    def train(self, progress: Progress = silent) -> "Glosser":
        return self.start(progress).adapt(progress)

    def start(self, progress: Progress = silent) -> "Glosser":
        """The quick part of the training, after which it can suggest."""

        def work() -> None:
            engines = self.new_engines()
            for engine in engines:
                engine.start(self.examples, self.lexicon, progress)
            self.engines = engines

        self.on_any_device(work)
        return self

    def adapt(self, progress: Progress = silent) -> "Glosser":
        """The rest of the training."""
        self._with_each_engine(lambda engine: engine.adapt(self.examples, progress))
        return self

    def reuse_adaptation(self, states: Sequence[State]) -> bool:
        """In place of `adapt`: take that from another model, if its corpus was nearly the same."""
        pairs = zip(self.engines, states, strict=True)
        return all(engine.reuse_adaptation(state, self.examples) for engine, state in pairs)

    def catch_up(self, twin: "Glosser") -> bool:
        """Take over what a copy has since gained by adapting and studying. False if that is nothing."""
        gains = [engine.catch_up(of_twin) for engine, of_twin in zip(self.engines, twin.engines, strict=True)]
        return any(gains)

    def follow(self, sentences: Sequence[Sentence], *, fresh: bool) -> None:
        """Take sentences that it has learned for the latest work. `fresh` ones are from the text in hand."""
        glossed = (sentence for sentence in reversed(sentences) if any(word.glossed for word in sentence.words))
        if examples := list(map(self.example, islice(glossed, _MOST_FOLLOWED_SENTENCES)))[::-1]:
            for engine in self.engines:
                engine.follow(examples, fresh=fresh)

    def study(self, sentences: Sequence[Sentence], progress: Progress = silent) -> None:
        """Learn what it can from unglossed sentences. That is kept apart from people's work, and never saved."""
        if self.examples or self.lexicon:
            examples = list(map(self.example, sentences[-_MOST_STUDIED_SENTENCES:]))
            self._with_each_engine(lambda engine: engine.study(examples, progress))

    def _with_each_engine(self, work: Callable[[Engine], None]) -> None:
        self.on_any_device(lambda: list(map(work, self.engines)))

    @paused_collector()
    def on_any_device(self, work: Callable[[], Result]) -> Result:
        """Do some work and, if the graphics card fails in any way, do it again on the CPU."""
        try:
            return work()
        except (RuntimeError, AssertionError) as error:
            if not _CARD_FAULT.search(str(error)) or self.settings.device == "cpu":
                raise
            if self.settings.device == "cuda":
                cause = str(error).splitlines()[0]
                raise IgtError(f"The graphics card has failed ({cause}).", remedies.USE_THE_CPU) from error
        states = [engine.state() for engine in self.engines]
        self.settings, self.engines = replace(self.settings, device="cpu"), []
        if states:
            self.restore(states)
        return work()

    def restore(self, states: Sequence[State]) -> None:
        engines = self.new_engines()
        for engine, state in zip(engines, states, strict=True):
            engine.restore(state, self.examples, self.lexicon)
        self.engines = engines

    @property
    def glossed_words(self) -> int:
        return self._uses.total()

    def forms(self) -> list[str]:
        """The words and dictionary forms that it knows."""
        return [*(token.key for example in self.examples for token in example.tokens), *(p.form for p in self.lexicon)]

    def example(self, sentence: Sentence) -> Example:
        return example_of(
            sentence, segmented=self.segmented, language=self.languages.translations, orthography=self.orthography
        )

    def add_lexicon(self, entries: Iterable[Morpheme]) -> None:
        known = set(self.lexicon)
        new = {part: entry for entry in entries if (part := entry_of(entry)) not in known and part.form and part.gloss}
        self.conventions.add_entries(new.values())
        if not (parts := list(new)):
            return
        self.lexicon += parts
        self._renew_habits()
        for engine in self.engines:
            engine.add_lexicon(parts)

    def heed(self, approved: Iterable[Word], rejected: Iterable[Word]) -> None:
        """Keep to a person's verdicts on analyses, whatever the engine makes of them."""

        def tokens(words: Iterable[Word]) -> list[Token]:
            copies = map(slots.as_human, words)
            return [token for word in copies for token in self.example(Sentence(words=[word])).tokens]

        self.approved |= {token.key for token in tokens(approved) if token.parse}
        found = {key: list(parses) for key, parses in self.rejected.items()}
        for token in tokens(rejected):
            if (parse := token.parse or token.given) and parse not in found.setdefault(token.key, []):
                found[token.key].append(parse)
        self.rejected = found

    def _heeded(self, token: Token, predictions: list[Prediction]) -> list[Prediction]:
        if rejected := self.rejected.get(token.key):
            predictions = [p for p in predictions if not any(fits(p.parse, parse) for parse in rejected)]
        if token.key in self.approved:
            return sorted(predictions, key=lambda prediction: not self._uses[token.key, gloss_line(prediction.parse)])
        return predictions

    def learn(self, sentences: Iterable[Sentence], *, only_new: bool = False, forget: bool = False) -> None:
        """Take in what people have glossed, without training. `only_new` passes over what it has already."""
        if forget:
            self.revise(sentences, [])
        elif examples := self._take(sentences, 1, only_new=only_new):
            self._tell_engines([], examples)

    def revise(self, outdated: Iterable[Sentence], sentences: Iterable[Sentence]) -> None:
        """Take in later versions of sentences that it has learned. Only the words that differ are new decisions."""
        self._tell_engines(self._take(outdated, -1), self._take(sentences, 1))

    def _take(self, sentences: Iterable[Sentence], step: int, *, only_new: bool = False) -> list[Example]:
        """Add the examples of the glossed ones to its data or, with a step of -1, remove them. Returns those."""
        met: Counter[Hashable] = Counter()
        examples = []
        for sentence in sentences:
            example = self.example(sentence)
            if only_new:
                met[example.content] += 1
                if met[example.content] <= self._held[example.content]:
                    continue
            if any(token.parse for token in example.tokens):
                examples.append(example)
                self.conventions.add_words((sentence.words[token.position] for token in example.tokens), step)
        for example in examples:
            self._count(example, step)
        return examples

    def _tell_engines(self, outdated: Sequence[Example], examples: Sequence[Example]) -> None:
        for engine in self.engines if outdated or examples else ():
            engine.revise(outdated, examples)
        self._changes += len(outdated) + len(examples)
        if self._changes > _LITTLE_CHANGE * len(self.examples):
            self._renew_habits()

    def _count(self, example: Example, step: int) -> None:
        if step > 0:
            self.examples.append(example)
        else:
            # It was most likely added a moment ago.
            places = reversed(range(len(self.examples)))
            del self.examples[next(place for place in places if self.examples[place].content == example.content)]
        if "_held" in vars(self):
            self._held[example.content] += step
        for token in example.tokens:
            if token.parse:
                self._uses[token.key, gloss_line(token.parse)] += step

    @cached_property
    def _held(self) -> Counter[Hashable]:
        """How often it has each example."""
        return Counter(example.content for example in self.examples)

    def _renew_habits(self) -> None:
        """These two work out what they need when they are first asked. That is too slow to do after every decision."""
        self._omissions = Omissions(self.examples, self.lexicon)
        self._further_lines = FurtherLines(self.examples, self.lexicon, self.conventions)
        self._changes = 0  # examples that were learned or forgotten since

    @paused_collector()
    def suggest(
        self, sentences: Sequence[Sentence], progress: Progress = silent, *, most: int = 9, attention: bool = True
    ) -> list[list[list[Analysis]]]:
        """For each word of each sentence, its analyses from best to worst. A glossed word has none.

        The sentences are read as one text. Leaving out `attention` saves much memory on a long one.
        """
        if not self.examples and not self.lexicon:
            return [[[] for _ in sentence.words] for sentence in sentences]
        examples = [self.example(sentence) for sentence in sentences]
        # A vote, or a verdict, may bring a later analysis to the front.
        needed = max(most, 9) if len(self.engines) > 1 or self.approved or self.rejected else most
        rankings = zip(
            *self.on_any_device(lambda: [e.predict(examples, progress, needed) for e in self._engines_for(examples)]),
            strict=True,
        )
        found: list[list[list[Analysis]]] = []
        for sentence, example, members in zip(sentences, examples, rankings, strict=True):
            found.append([[] for _ in sentence.words])
            for token, *opinions in zip(example.tokens, *members, strict=True):
                if self._is_left_empty(token, opinions[0]):
                    continue
                found[-1][token.position] = [
                    self._analysis(
                        token, p, example.translation if attention else (), sentence.words[token.position].form
                    )
                    for p in self._heeded(token, _vote(opinions))[:most]
                ]
        if self.settings.engine == "default":
            self._further_lines.complete(list(map(AnalysedSentence, sentences, examples, found)))
        return found

    def second_opinions(
        self, left_out: Sequence[Sentence], questions: Sequence[Sentence], most: int
    ) -> list[dict[int, list[Analysis]]]:
        """What it would say of the open words in some sentences, by position, had it never learned those `left_out`."""
        engine = self.engines[0].copy()
        engine.learn(list(map(self.example, left_out)), forget=True)
        examples = list(map(self.example, questions))
        found: list[dict[int, list[Analysis]]] = []
        for sentence, example, ranking in zip(questions, examples, engine.predict(examples, silent, most), strict=True):
            found.append({})
            for token, predictions in zip(example.tokens, ranking, strict=True):
                form = sentence.words[token.position].form
                found[-1][token.position] = [self._analysis(token, own, (), form) for own in predictions]
        return found

    def _engines_for(self, examples: Sequence[Example]) -> list[Engine]:
        """Its own or, if a text comes with glossed sentences, copies that take those for the latest work."""
        latest = list(filter(self._shows_latest_work, examples))
        if not latest:
            return self.engines
        engines = [engine.copy() for engine in self.engines]
        for engine in engines:
            engine.learn([example for example in latest if not self._held[example.content]])
            engine.follow(latest, fresh=True)
        return engines

    def _shows_latest_work(self, example: Example) -> bool:
        """A partly glossed sentence is asked about for its other words. Its glosses are old unless one is unknown."""
        uses = [self._uses[token.key, gloss_line(token.parse)] for token in example.tokens if token.parse]
        return bool(uses) and (len(uses) == len(example.tokens) or not all(uses))

    def leaves_empty(self, sentence: Sentence, position: int) -> bool:
        """Whether a word that has got no analysis is of a kind that this project leaves empty."""
        tokens = self.example(replace(sentence, translations={})).tokens
        return any(self._is_left_empty(token, []) for token in tokens if token.position == position)

    def _is_left_empty(self, token: Token, predictions: list[Prediction]) -> bool:
        if token.parse or self.settings.engine != "default" or not self._omissions.leaves(token, predictions):
            return False
        return not any(self._uses[token.key, gloss_line(prediction.parse)] for prediction in predictions)

    def _analysis(self, token: Token, prediction: Prediction, translation: Sequence[str], form: str) -> Analysis:
        parse = prediction.parse
        line = "".join(part.lead + (part.gloss or leipzig.EMPTY) + part.trail for part in parse)
        analysis = Analysis([], line, prediction.confidence, prediction.source, self._uses[token.key, line])
        analysis.attention = list(zip(translation, prediction.attention, strict=False))
        if self.segmented:
            may_open = token.position == 0 or bool(token.before)
            analysis.morphemes = self.conventions.morphemes(token.text, parse, may_open=may_open)
            analysis.gloss = ""
        self.conventions.complete(analysis, form, parse, made_up=all(part.gloss for part in parse))
        return analysis


def _vote(opinions: Sequence[list[Prediction]]) -> list[Prediction]:
    """The analysis that most members put first wins. Mean confidence breaks ties."""
    if len(opinions) == 1:
        return opinions[0]
    votes = Counter(gloss_line(ranked[0].parse) for ranked in opinions if ranked)
    merged: dict[str, Prediction] = {}
    for prediction in (prediction for ranked in opinions for prediction in ranked):
        mean = merged.setdefault(gloss_line(prediction.parse), replace(prediction, confidence=0.0))
        mean.confidence += prediction.confidence / len(opinions)
    return [merged[line] for line in sorted(merged, key=lambda line: (-votes[line], -merged[line].confidence))]
