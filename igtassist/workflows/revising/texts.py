"""A project's texts, read once for all that revising does with them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from igtassist.collector import paused_collector
from igtassist.errors import FileError, NoFilesError
from igtassist.igt.abbreviations import Explanations
from igtassist.igt.labels import Labels, labels_of
from igtassist.igt.model import Word
from igtassist.igt.orthography import Orthography
from igtassist.messages.numbers import count
from igtassist.models.settings import Progress, silent
from igtassist.project import corpus, dictionaries, explanations, gloss_languages
from igtassist.project.corpus import Source
from igtassist.project.index import Index, IndexedSentence
from igtassist.project.indexing import Titles, index_of, titles_of
from igtassist.project.languages import sort_by_language
from igtassist.project.outcome import Outcome
from igtassist.project.project import Project
from igtassist.workflows.train import Subcorpus, rename_labels, unmask_guesses


@dataclass(eq=False)
class Indexed:
    """All that some files have in one language, with glosses in one language."""

    subcorpus: Subcorpus
    titles: Titles

    @property
    def name(self) -> str:
        """Its language's code or, where the files declare none, which of them have it."""
        first, *others = (source.path.name for source in self.subcorpus.sources)
        files = f"{first} and {count(len(others), 'other file')}" if others else first
        return self.subcorpus.language.tag or files

    @property
    def tag(self) -> str:
        """Its writing system. A private code such as `qaa` names no language, but FLEx files its forms under it."""
        declared = (text.language for source in self.subcorpus.sources for text in source.document.texts)
        return self.subcorpus.language.tag or next(filter(None, declared), "")

    @cached_property
    def index(self) -> Index:
        orthography = Orthography()
        for source in self.subcorpus.sources:
            orthography |= source.document.orthography
        with paused_collector():
            return index_of(self.subcorpus.voices, self.titles, orthography)

    @cached_property
    def labels(self) -> Labels:
        return labels_of([sentence for voice in self.subcorpus.voices for sentence in voice.sentences])

    def confirmed(self) -> Iterator[tuple[IndexedSentence, int, Word]]:
        """Each word that a person has glossed, with its sentence and its position. A copy of a text adds none."""
        for entry, position, word in self.index.words():
            if word.glossed and not word.misaligned and not entry.sentence.problem:
                yield entry, position, word


@dataclass(eq=False)
class Texts:
    project: Project
    sources: Sequence[Source]  # its own
    learned_from: Sequence[Source] = ()
    outcome: Outcome = field(default_factory=Outcome)  # of reading them

    @classmethod
    def read(cls, project: Project, progress: Progress = silent, *, with_training: bool = False) -> "Texts":
        outcome = Outcome()
        inputs = corpus.find(project.paths, outcome, to_fill=True)
        extra = project.training_inputs(inputs, outcome) if with_training else []
        read = corpus.load([*inputs, *extra], project.reading_of, outcome, progress)
        dictionaries.take_noted(outcome, ())  # they are not looked for here
        sources = [source for source in read if source.input not in extra]
        if not sources:
            raise FileError.of(outcome.failed[0]) if outcome.failed else NoFilesError()
        corpus.check_tiers([source.document for source in read])
        project.selection.check([source.document for source in sources])
        return cls(project, sources, [source for source in read if source.input in extra], outcome)

    @cached_property
    def titles(self) -> Titles:
        return titles_of([*self.sources, *self.learned_from])

    def explanations(self) -> Explanations:
        """What the project says that its labels stand for, as its settings are now."""
        return explanations.of_files([source.path for source in self.sources])

    def explain(self, label: str, explanation: str) -> None:
        members = [source.path for source in self.sources]
        explanations.store(self.project.paths, members, label, " ".join(explanation.split()))

    @cached_property
    def languages(self) -> list[Indexed]:
        """Those of its own files, the one with the most glosses first. An interviewer's, with no glosses, is not."""
        return self._indexed(self.sources)

    @cached_property
    def with_training(self) -> list[Indexed]:
        """The same, with the files that are only learned from."""
        return self._indexed([*self.sources, *self.learned_from]) if self.learned_from else self.languages

    def _indexed(self, sources: Sequence[Source]) -> list[Indexed]:
        unmask_guesses(sources, Outcome())
        subcorpora = []
        for language in sort_by_language(sources, self.project.language):
            groups = gloss_languages.sort_by_glosses(language.sources, self.project.reading.gloss_language)
            subcorpora += [Subcorpus(language, group.sources, group.tag) for group in groups if group.sources]
        rename_labels(self.sources, sources)
        subcorpora.sort(key=lambda subcorpus: -sum(voice.glossed for voice in subcorpus.voices))
        glossed = [subcorpus for subcorpus in subcorpora if any(voice.glossed for voice in subcorpus.voices)]
        return [Indexed(subcorpus, self.titles) for subcorpus in glossed or subcorpora]
