"""From files to a model for each language in them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from igtassist.converters.document import Fillable, ReadOptions
from igtassist.errors import FileError, IgtError, NothingToLearnError, Problem
from igtassist.igt import language_tags, leipzig
from igtassist.igt.model import Lexicon, Morpheme, Sentence
from igtassist.igt.orthography import Orthography
from igtassist.igt.spelling import fold, peel
from igtassist.models.settings import Progress, Settings, silent
from igtassist.project import cache, corpus, gloss_languages
from igtassist.project.corpus import Paths, Source
from igtassist.project.languages import Language, Spelling, Voice, best_match, sort_by_language
from igtassist.project.outcome import Outcome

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
    """All that there is in one language, with glosses in one language."""

    language: Language
    sources: list[Source]
    gloss_language: str = ""
    lexicon: list[Morpheme] = field(default_factory=list)
    model: "Glosser | None" = None

    @cached_property
    def voices(self) -> list[Voice]:
        own = set(self.sources)
        return [voice for voice in self.language.voices if voice.source in own]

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

    def glosser(
        self, settings: Settings, targets: Sequence[Sentence], progress: Progress, *, keep: bool = True
    ) -> "Glosser":
        """The saved model with these files' glosses added, or one trained for sentences like `targets`."""
        if self.model:
            self.model.add_lexicon(self.lexicon)
            self.model.learn(self.glossed_sentences(), only_new=True)
            return self.model
        return cache.trained(self.untrained(self.glossed_sentences(), settings, targets), progress, keep=keep)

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
        raise FileError.of(lost)  # suggestions made without it would be worse, and would stay
    model = learning.model
    if isinstance(model, str | Path):
        from igtassist.models import store

        model = store.load(Path(model), learning.settings.device)
    languages = sort_by_language(sources, learning.language, [_language_of(model)] if model else [])
    if model and not language_tags.agree(model.languages.glosses, learning.reading.gloss_language):
        raise IgtError(
            f"This model glosses in {model.languages.glosses!r}. Train another for --gloss-lang "
            f"{learning.reading.gloss_language}."
        )
    lexicons = [(path, *_owner(languages, path, learning)) for path in corpus.as_paths(learning.lexicon)]
    if not model and not lexicons:
        gloss_languages.check_wanted([source.document for source in sources], learning.reading.gloss_language)
    projects = []
    for language in languages[:1] if model else languages:
        own_lexicons = {path: lexicon for path, owner, lexicon in lexicons if owner is language}
        projects += _projects(language, model, own_lexicons, learning, outcome)
    return [source for source in sources if source.path.resolve() in own], projects


def _language_of(model: "Glosser") -> Language:
    return Language(model.languages.words, Spelling(model.forms()))


def _owner(languages: Sequence[Language], path: Path, learning: Learning) -> tuple[Language, Lexicon]:
    """A lexicon, and the language that it is in."""
    lexicon = corpus.load_lexicon(path, learning.reading)
    spelling = Spelling(entry.form for entry in lexicon.entries)
    # A short word list says little about its spelling, but the user has named it for these files.
    possible = [language for language in languages if language.declared_as(lexicon.language) is not False]
    if not possible:
        raise FileError(path, f"this lexicon is for the language {lexicon.language!r}, and none of the texts is.")
    best = best_match(languages, lexicon.language, spelling)
    return best or max(possible, key=lambda language: language.spelling.likeness(spelling)), lexicon


def _projects(
    language: Language, model: "Glosser | None", lexicons: dict[Path, Lexicon], learning: Learning, outcome: Outcome
) -> list[Project]:
    """One for each language of glosses or, if one of these is asked for, just that one."""
    wanted = (model.languages.glosses if model else "") or learning.reading.gloss_language
    fallback = next((lexicon.gloss_language for lexicon in lexicons.values()), "")
    groups = gloss_languages.sort_by_glosses(language.sources, wanted, fallback)
    if wanted or model:
        for group in groups[1:]:
            for source in group.sources:
                detail = f"it is glossed in {repr(group.tag) if group.tag else 'another language'}, and the rest in {groups[0].tag!r}."
                remedy = "Fill it in a run of its own, with no --gloss-lang, or first accept or reject its suggestions."
                outcome.skipped.append(Problem(source.path, detail, remedy, "language"))
        del groups[1:]
    projects = [Project(language, group.sources, group.tag) for group in groups]
    projects[0].model = model
    for path, lexicon in lexicons.items():
        if not language_tags.agree(lexicon.gloss_language, projects[0].gloss_language):
            lexicon = corpus.load_lexicon(path, replace(learning.reading, gloss_language=projects[0].gloss_language))
        projects[0].lexicon += lexicon.entries
    for project in projects:
        _share_habits(project)
    return projects


def _share_habits(project: Project) -> None:
    """Files that lack tiers, or glossed words, take the corpus's names for those and its spelling."""
    by_size = sorted(project.sources, key=lambda source: source.document.gloss_counts.total())
    templates = {key: template for source in by_size for key, template in source.document.templates.items()}
    orthography = project.model.orthography if project.model else Orthography()
    for source in by_size:
        orthography |= source.document.orthography
    has_whole_lines = any(template.whole_line for template in templates.values())
    for source in by_size:
        document = source.document
        document.options = replace(document.options, templates=templates, orthography=orthography)
        if isinstance(document, Fillable) and (
            orthography != document.orthography or (has_whole_lines and not document.templates)
        ):
            source.reread(document.options)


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
        raise FileError.of(outcome.failed[0]) if outcome.failed else NothingToLearnError()
    best = max(able, key=lambda project: sum(voice.glossed for voice in project.voices))
    for project in able:
        if project is not best:
            for source in project.sources:
                detail = "it has glosses in another language than most of the files."
                outcome.skipped.append(Problem(source.path, detail, kind="language"))
    return best
