"""From files to a model for each language in them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from igtassist.converters.document import ReadOptions
from igtassist.errors import FileError, IgtError, NothingToLearnError
from igtassist.igt import language_tags, leipzig
from igtassist.igt.model import Lexicon, Morpheme, Sentence
from igtassist.igt.spelling import fold, peel
from igtassist.models.settings import Progress, Settings, silent
from igtassist.project import cache, corpus
from igtassist.project.corpus import Note, Outcome, Paths, Source
from igtassist.project.languages import Language, Spelling, Voice, best_match, sort_by_language

if TYPE_CHECKING:
    from igtassist.models.glosser import Glosser


@dataclass(frozen=True)
class Learning:
    """What to learn from, besides the files themselves, and how."""

    train: Paths = ()
    lexicon: Paths = ()
    model: "Glosser | str | Path | None" = None
    language: str = ""  # of files that declare none
    settings: Settings = field(default_factory=Settings)
    reading: ReadOptions = field(default_factory=ReadOptions)


@dataclass(eq=False)
class Project:
    """All that there is in one language."""

    language: Language
    gloss_language: str = ""
    lexicon: list[Morpheme] = field(default_factory=list)
    model: "Glosser | None" = None

    @property
    def voices(self) -> list[Voice]:
        """Those that are glossed in this project's gloss language, or in none that they declare."""
        return [voice for voice in self.language.voices if _same(_gloss_language(voice.source), self.gloss_language)]

    @property
    def can_learn(self) -> bool:
        return bool(self.model or self.lexicon or any(voice.glossed for voice in self.voices))

    def glossed_sentences(self) -> list[Sentence]:
        """Each sentence once, though a corpus may hold a text in several files.

        A backup knows which analyses a person chose, so it overrules an export of the same sentence.
        """
        found: list[Sentence] = []
        holders: dict[object, Source] = {}
        for voice in sorted(self.voices, key=lambda voice: voice.source.document.format != "fwdata"):
            for sentence in voice.sentences:
                if voice.source.document.format == "fwdata":
                    holders[sentence.guid] = voice.source
                if any(word.glossed for word in sentence.words):
                    content = tuple((fold(peel(w.form)[1]), leipzig.gloss_of(w)) for w in sentence.words if w.is_word)
                    first = holders.get(sentence.guid) if sentence.guid else None
                    if (first or holders.setdefault(content, voice.source)) is voice.source:
                        found.append(sentence)
        return found

    def glosser(self, settings: Settings, targets: Sequence[Sentence], progress: Progress) -> "Glosser":
        """The saved model with these files' glosses added, or one trained for sentences like `targets`."""
        if self.model:
            self.model.add_lexicon(self.lexicon)
            self.model.learn(self.glossed_sentences(), only_new=True)
            return self.model
        return cache.trained(self.untrained(self.glossed_sentences(), settings, targets), progress)

    def untrained(self, sentences: Sequence[Sentence], settings: Settings, targets: Sequence[Sentence]) -> "Glosser":
        from igtassist.models.glosser import Glosser, Languages

        counts = Counter(
            language_tags.primary(tag) for sentence in targets or sentences for tag in sentence.translations
        )
        own = language_tags.primary(self.gloss_language)
        translations = own if 2 * counts[own] >= max(counts.values(), default=0) else counts.most_common(1)[0][0]
        return Glosser.untrained(
            sentences, self.lexicon, settings, Languages(self.language.tag, self.gloss_language, translations)
        )


def _gloss_language(source: Source) -> str:
    return next((text.gloss_language for text in source.document.texts), "")


def _same(one: str, other: str) -> bool:
    one, other = language_tags.primary(one), language_tags.primary(other)
    return not one or not other or one == other


def gather(
    inputs: Sequence[corpus.Input], learning: Learning, outcome: Outcome, progress: Progress
) -> tuple[list[Source], list[Project]]:
    """Read the inputs and whatever else there is to learn from. Returns the inputs' sources, and the projects."""
    own = {item.path.resolve() for item in inputs}
    failures = len(outcome.failed)
    extra = [item for item in corpus.find(learning.train, outcome) if item.path.resolve() not in own]
    sources = corpus.load([*inputs, *extra], learning.reading, outcome, progress)
    corpus.check_tiers([source.document for source in sources], learning.reading)
    named = set(corpus.as_paths(learning.train))
    if lost := next(
        (note for note in outcome.failed[failures:] if note.path in named and note.path.resolve() not in own), None
    ):
        raise FileError(*lost)  # suggestions made without it would be worse, and would stay
    model = learning.model
    if isinstance(model, str | Path):
        from igtassist.models import store

        model = store.load(Path(model), learning.settings.device)
    known = (
        [
            Language(
                model.languages.words,
                Spelling([*(t.key for e in model.examples for t in e.tokens), *(p.form for p in model.lexicon)]),
            )
        ]
        if model
        else []
    )
    projects = [Project(language) for language in sort_by_language(sources, learning.language, known)]
    if model:
        projects[0].model, projects[0].gloss_language = model, model.languages.glosses
        if not _same(model.languages.glosses, learning.reading.gloss_language):
            raise IgtError(
                f"This model glosses in {model.languages.glosses!r}. Train another for --gloss-lang "
                f"{learning.reading.gloss_language}."
            )
    lexicons = [(path, _owner(projects, path, learning)) for path in corpus.as_paths(learning.lexicon)]
    for project in projects:
        _settle_gloss_language(
            project, learning, [lexicon for _, (owner, lexicon) in lexicons if owner is project], outcome
        )
    for path, (owner, lexicon) in lexicons:
        if not _same(lexicon.gloss_language, owner.gloss_language):
            lexicon = corpus.load_lexicon(path, replace(learning.reading, gloss_language=owner.gloss_language))
        owner.lexicon += lexicon.entries
    return [source for source in sources if source.path.resolve() in own], projects[:1] if model else projects


def _owner(projects: Sequence[Project], path: Path, learning: Learning) -> tuple[Project, Lexicon]:
    """A lexicon, and the project whose language it is in."""
    lexicon = corpus.load_lexicon(path, learning.reading)
    forms = [entry.form for entry in lexicon.entries]
    language = best_match([project.language for project in projects], lexicon.language, Spelling(forms))
    # A short word list says little about its spelling, but the user has named it for these files.
    possible = [p for p in projects if p.language is language] or [
        p for p in projects if p.language.declared_as(lexicon.language) is not False
    ]
    if not possible:
        raise FileError(path, f"this lexicon is for the language {lexicon.language!r}, and none of the texts is.")
    return max(possible, key=lambda project: project.language.spelling.likeness(Spelling(forms))), lexicon


def _settle_gloss_language(project: Project, learning: Learning, lexicons: Iterable[Lexicon], outcome: Outcome) -> None:
    """Gloss in the language that has the most human glosses, and read every file in that one."""
    sources = project.language.sources
    counts: Counter[str] = sum((source.document.gloss_counts for source in sources), Counter())
    candidates = (
        project.gloss_language,
        learning.reading.gloss_language,
        *(tag for tag, _ in counts.most_common(1)),
        *(x.gloss_language for x in lexicons),
    )
    project.gloss_language = wanted = next((tag for tag in candidates if language_tags.primary(tag)), "")
    if not wanted:
        return
    for source in sources:
        document = source.document
        if document.format in ("flextext", "eaf", "fwdata") and not _same(_gloss_language(source), wanted):
            source.document = source.reread(options=replace(document.options, gloss_language=wanted))
        elif not document.options.gloss_language:
            document.options = replace(document.options, gloss_language=wanted)  # for any tier that it creates
        if not _same(_gloss_language(source), wanted):
            remedy = f"Accept or reject its suggestions first, or pass --gloss-lang {_gloss_language(source)}."
            outcome.skipped.append(
                Note(
                    source.path,
                    f"it is glossed in {_gloss_language(source)!r}, and the rest in {wanted!r}. {remedy}",
                )
            )


def train_model(paths: Paths, learning: Learning, progress: Progress = silent) -> tuple["Glosser", Outcome]:
    """A model for the language that has the most glosses."""
    outcome = Outcome()
    _, projects = gather(corpus.find(paths, outcome), learning, outcome, progress)
    project = main_project(projects, outcome)
    return project.glosser(learning.settings, (), progress), outcome


def main_project(projects: Sequence[Project], outcome: Outcome) -> Project:
    """The project with the most glosses. Files of the others are noted as skipped."""
    able = [project for project in projects if project.can_learn]
    if not able:
        raise FileError(*outcome.failed[0]) if outcome.failed else NothingToLearnError()
    best = max(able, key=lambda project: sum(voice.glossed for voice in project.voices))
    for project in able:
        if project is not best:
            for source in project.language.sources:
                outcome.skipped.append(Note(source.path, "it has glosses in another language than most of the files."))
    return best
