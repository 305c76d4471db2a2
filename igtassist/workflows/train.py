"""From files to a model for each language in them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from igtassist.converters.document import UNMARKED_GUESSES, Fillable, ReadOptions
from igtassist.converters.flex.project.document import ProjectDocument
from igtassist.errors import FileError, IgtError, NothingToLearnError, Problem
from igtassist.igt import language_tags, leipzig
from igtassist.igt.model import Morpheme, Sentence
from igtassist.igt.orthography import Orthography
from igtassist.igt.spelling import fold, peel
from igtassist.models.settings import Progress, Settings, silent
from igtassist.project import cache, corpus, dictionaries, gloss_languages
from igtassist.project.corpus import Paths, Source
from igtassist.project.dictionaries import Dictionary
from igtassist.project.languages import Language, Spelling, Voice, sort_by_language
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
    dictionaries: list[Path] = field(default_factory=list)  # that the lexicon comes from

    @cached_property
    def voices(self) -> list[Voice]:
        own = set(self.sources)
        return [voice for voice in self.language.voices if voice.source in own]

    @property
    def can_learn(self) -> bool:
        return bool(
            self.model or self.lexicon or any(voice.glossed for voice in self.voices) or self.glossed_sentences()
        )

    def glossed_sentences(self) -> list[Sentence]:
        """Each sentence once, though a corpus may hold a text in several files.

        A backup knows which analyses a person chose, so it overrules an export of the same sentence.
        """
        found: list[Sentence] = []
        holders: dict[object, Source] = {}
        for voice in sorted(self.voices, key=lambda voice: not voice.source.document.knows_choices):
            for sentence in voice.sentences:
                if voice.source.document.knows_choices:
                    holders.setdefault(sentence.guid, voice.source)
                if any(word.glossed for word in sentence.words):
                    content = tuple((fold(peel(w.form)[1]), leipzig.gloss_of(w)) for w in sentence.words if w.is_word)
                    first = holders.get(sentence.guid) if sentence.guid else None
                    if (first or holders.setdefault(content, voice.source)) is voice.source:
                        found.append(sentence)
        if approved := [word for source in self.sources for word in source.document.approved if word.glossed]:
            used = {(fold(word.form), leipzig.gloss_of(word)) for sentence in found for word in sentence.words}
            unused = {key: word for word in approved if (key := (fold(word.form), leipzig.gloss_of(word))) not in used}
            found += [Sentence(words=[word]) for word in unused.values()]
        return found

    def glosser(
        self, settings: Settings, targets: Sequence[Sentence], progress: Progress, *, keep: bool = True
    ) -> "Glosser":
        """The saved model with these files' glosses added, or one trained for sentences like `targets`."""
        if glosser := self.model:
            glosser.add_lexicon(self.lexicon)
            glosser.learn(self.glossed_sentences(), only_new=True)
        else:
            glosser = cache.trained(self.untrained(self.glossed_sentences(), settings, targets), progress, keep=keep)
        for document in (
            source.document for source in self.sources if source.document.approved or source.document.rejected
        ):
            glosser.heed(document.approved, document.rejected)
        return glosser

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
    extra = [item for item in corpus.find(learning.train, outcome, beside=own) if item.path.resolve() not in own]
    sources = corpus.load([*inputs, *extra], learning.reading, outcome, progress)
    corpus.check_tiers([source.document for source in sources], learning.reading)
    _unmask_guesses(sources, outcome)
    for source in sources:
        # A file that is to be filled is refused for this later.
        if source.document.doubt and source.path.resolve() not in own:
            outcome.notes.append(Problem(source.path, source.document.doubt))
    model = learning.model
    if isinstance(model, str | Path):
        from igtassist.models import store

        model = store.load(Path(model), learning.settings.device)
    elif model:
        model = model.copy()  # it is about to learn from these files, and the caller's must stay as it is
    languages = sort_by_language(sources, learning.language, [_language_of(model)] if model else [])
    if model and not language_tags.agree(model.languages.glosses, learning.reading.gloss_language):
        raise IgtError(
            f"This model glosses in {model.languages.glosses!r}. Train another for --gloss-lang "
            f"{learning.reading.gloss_language}."
        )
    paths = corpus.as_paths(learning.lexicon)
    lexicons = []
    if languages:
        for path in paths:
            lexicons += dictionaries.named(path, languages, learning.reading)
        lexicons += dictionaries.found(languages, learning.reading, outcome, besides=paths)
    outcome.notes += [
        note for dictionary in lexicons for note in dictionaries.notes_on(dictionary.path, dictionary.lexicon)
    ]
    named = set(corpus.as_paths(learning.train))
    if lost := next((n for n in outcome.failed[failures:] if n.path in named and n.path.resolve() not in own), None):
        raise FileError.of(lost)  # suggestions made without it would be worse, and would stay
    if (engine := (model or learning).settings.engine) != "default":
        detail = f"the engine {engine!r} cannot use a dictionary, so only its further lines are used."
        outcome.notes += [Problem(own.path, detail, "Leave --engine out to use it.") for own in lexicons]
    if not model and not lexicons:
        gloss_languages.check_wanted([source.document for source in sources], learning.reading.gloss_language)
    projects = []
    for language in languages[:1] if model else languages:
        own_lexicons = [dictionary for dictionary in lexicons if dictionary.language is language]
        projects += _projects(language, model, own_lexicons, learning, outcome)
    return [source for source in sources if source.path.resolve() in own], projects


def _language_of(model: "Glosser") -> Language:
    return Language(model.languages.words, Spelling(model.forms()))


def _unmask_guesses(sources: Sequence[Source], outcome: Outcome) -> None:
    """FLEx before 9.2 exported its own guesses like approved work. Only the project can tell them apart."""
    backups = [source.document for source in sources if isinstance(source.document, ProjectDocument)]
    bare = frozenset(record["guid"] for backup in backups for record in backup.objects.all("WfiWordform"))
    exports = [source for source in sources if source.document.replaces_guesses]
    for source in exports if bare else ():
        source.reread(replace(source.document.options, bare_wordforms=bare))
    if old := [source.path for source in exports if source.document.may_hide_guesses]:
        others = f" The same goes for {len(old) - 1} more." * (len(old) > 1)
        outcome.notes.append(
            Problem(old[0], UNMARKED_GUESSES + others, "Add a backup of the project with --train to tell them apart.")
        )


def _projects(
    language: Language, model: "Glosser | None", lexicons: list[Dictionary], learning: Learning, outcome: Outcome
) -> list[Project]:
    """One for each language of glosses or, if one of these is asked for, just that one."""
    wanted = (model.languages.glosses if model else "") or learning.reading.gloss_language
    fallback = next((dictionary.lexicon.gloss_language for dictionary in lexicons), "")
    groups = gloss_languages.sort_by_glosses(language.sources, wanted, fallback)
    if wanted or model:
        for group in groups[1:]:
            for source in group.sources:
                its = repr(group.tag) if group.tag else "another language"
                detail = f"it is glossed in {its}, and the rest in {groups[0].tag!r}."
                remedy = "Fill it in a run of its own, with no --gloss-lang, or first accept or reject its suggestions."
                outcome.skipped.append(Problem(source.path, detail, remedy, "language"))
        del groups[1:]
    projects = [Project(language, group.sources, group.tag) for group in groups]
    projects[0].model = model
    for project in projects:
        for source in (source for source in project.sources if source.document.lexicon.entries):
            project.lexicon += source.document.lexicon.entries
            project.dictionaries.append(source.path)
        for dictionary in lexicons if project is projects[0] else ():
            named = dictionary.path in corpus.as_paths(learning.lexicon)
            try:
                project.lexicon += dictionaries.entries_for(
                    dictionary, project.gloss_language, project.glossed_sentences(), learning.reading
                )
                project.dictionaries.append(dictionary.path)
            except FileError as error:
                if named:
                    raise
                outcome.skipped.append(error.problem)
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
    others = Counter(source for project in able if project is not best for source in project.sources)
    for source, count in others.items():
        if source in best.sources:
            used = repr(best.language.tag) if best.language.tag else "the language with the most glosses"
            detail = f"only its sentences in {used} are used, and not those in {count} other language(s)."
        else:
            detail = "it has glosses in another language than most of the files."
        outcome.skipped.append(Problem(source.path, detail, kind="language"))
    return best
