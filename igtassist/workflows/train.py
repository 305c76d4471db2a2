"""From files to a model for each language in them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import is_not
from pathlib import Path
from typing import TYPE_CHECKING

from igtassist.converters.document import UNMARKED_GUESSES, Document, Fillable, ReadOptions
from igtassist.converters.exports.json_file import JsonDocument, write_json
from igtassist.converters.flex.project.document import ProjectDocument
from igtassist.errors import FileError, IgtError, NothingToLearnError
from igtassist.igt import language_tags, leipzig
from igtassist.igt.model import Line, Morpheme, Sentence, Text, words_of
from igtassist.igt.orthography import Orthography
from igtassist.igt.spelling import fold, word_key
from igtassist.messages import remedies
from igtassist.messages.problems import Problem, ProblemKind
from igtassist.models import extras
from igtassist.models.settings import Progress, Settings, silent
from igtassist.project import cache, corpus, dictionaries, gloss_languages, renamed_labels
from igtassist.project.corpus import Source
from igtassist.project.dictionaries import Dictionary
from igtassist.project.languages import Language, Spelling, Voice, sort_by_language
from igtassist.project.outcome import Outcome
from igtassist.project.project import Project
from igtassist.project.renamed_labels import Renaming
from igtassist.workflows import latest

if TYPE_CHECKING:
    from igtassist.models.glosser import Glosser, Languages


@dataclass(eq=False)
class Subcorpus:
    """All that there is in one language, with glosses in one language."""

    language: Language
    sources: list[Source]
    gloss_language: str = ""
    lexicon: list[Morpheme] = field(default_factory=list)
    model: "Glosser | None" = None
    dictionaries: list[Path] = field(default_factory=list)  # that the lexicon comes from
    _glossed: tuple[list[Document], list[Sentence]] | None = None  # what was last found, and in which documents

    @cached_property
    def voices(self) -> list[Voice]:
        own = set(self.sources)
        return [voice for voice in self.language.voices if voice.source in own]

    @property
    def has_glosses(self) -> bool:
        """In its files, or in its saved model."""
        return bool(self.model or any(voice.glossed for voice in self.voices) or self.glossed_sentences())

    @property
    def can_learn(self) -> bool:
        return bool(self.lexicon) or self.has_glosses

    @property
    def kept_lines(self) -> set[str]:
        """Those that the user has chosen for any of its files."""
        return {line for source in self.sources for line in source.document.options.kept_lines}

    def glossed_sentences(self) -> list[Sentence]:
        """Each sentence once, though a corpus may hold a text in several files.

        A backup knows which analyses a person chose, so it overrules an export of the same sentence.
        """
        documents = [source.document for source in self.sources]
        if self._glossed is None or any(map(is_not, documents, self._glossed[0])):  # one was read again
            self._glossed = documents, self._find_glossed()
        return self._glossed[1]

    def _find_glossed(self) -> list[Sentence]:
        found: list[Sentence] = []
        holders: dict[object, Source] = {}
        for voice in sorted(self.voices, key=lambda voice: not voice.source.document.knows_choices):
            for sentence in voice.sentences:
                if voice.source.document.knows_choices:
                    holders.setdefault(sentence.guid, voice.source)
                if any(word.glossed for word in sentence.words):
                    words = sentence.words if len(self.sources) > 1 else ()  # a single file has no copies
                    content = tuple((word_key(w.form), leipzig.gloss_of(w)) for w in words if w.is_word)
                    first = holders.get(sentence.guid) if sentence.guid else None
                    if (first or holders.setdefault(content, voice.source)) is voice.source:
                        found.append(sentence)
        if approved := [word for source in self.sources for word in source.document.approved if word.glossed]:
            used = {(fold(word.form), leipzig.gloss_of(word)) for sentence in found for word in sentence.words}
            unused = {key: word for word in approved if (key := (fold(word.form), leipzig.gloss_of(word))) not in used}
            found[:0] = [Sentence(words=[word]) for word in unused.values()]  # they are not the latest work
        return found

    def unglossed_sentences(self, targets: Sequence[Sentence] = ()) -> list[Sentence]:
        """Those with words that no person has glossed, and the targets last."""
        wanted = set(map(latest.identity, targets))
        waiting = (sentence for voice in self.voices for sentence in filter(latest.is_waiting, voice.sentences))
        return [*(sentence for sentence in waiting if latest.identity(sentence) not in wanted), *targets]

    def glosser(
        self, project: Project, targets: Sequence[Sentence], progress: Progress, *, keep: bool = True
    ) -> "Glosser":
        """The saved model with these files' glosses added, or one trained for sentences like `targets`."""
        if self.model:
            return self.bring_up_to_date(self.model, targets)
        training = self.training(project, targets, progress, keep=keep)
        return self.bring_up_to_date(training.finish(progress), targets)

    def training(
        self, project: Project, targets: Sequence[Sentence], progress: Progress, *, keep: bool = True
    ) -> cache.Training:
        untrained = self.untrained(self.glossed_sentences(), project.engine, targets)
        return cache.Training(untrained, progress, afresh=project.afresh, keep=keep)

    def bring_up_to_date(self, glosser: "Glosser", targets: Sequence[Sentence]) -> "Glosser":
        """Tell a model what the cache does not keep: which work is the latest, and what FLEx's user has ruled."""
        if glosser is self.model:
            glosser.add_lexicon(self.lexicon)
            glosser.learn(self.glossed_sentences(), only_new=True)
        by_age = latest.oldest_file_first(self.sources, self.glossed_sentences())
        if any(map(is_not, by_age, self.glossed_sentences())):
            glosser.follow(by_age, fresh=False)
        for sentences in latest.in_hand(self.voices, targets) if targets else ():
            glosser.follow(sentences, fresh=True)
        for source in self.sources:
            if source.document.approved or source.document.rejected:
                glosser.heed(source.document.approved, source.document.rejected)
        return glosser

    def untrained(self, sentences: Sequence[Sentence], settings: Settings, targets: Sequence[Sentence]) -> "Glosser":
        from igtassist.models.glosser import Glosser

        return Glosser.untrained(sentences, self.lexicon, settings, self._languages(targets or sentences))

    def blank_glosser(self, targets: Sequence[Sentence]) -> "Glosser":
        """For when nothing is glossed yet, and the user has said which lines the project keeps."""
        from igtassist.models.glosser import Glosser

        glosser = Glosser.blank(self._languages(targets), segmented=Line.MORPH in self.kept_lines)
        glosser.add_lexicon(self.lexicon)
        return glosser

    def _languages(self, sentences: Sequence[Sentence]) -> "Languages":
        from igtassist.models.glosser import Languages

        counts = Counter(language_tags.primary(tag) for sentence in sentences for tag in sentence.translations)
        own = language_tags.primary(self.gloss_language)
        translations = own if 2 * counts[own] >= max(counts.values(), default=0) else counts.most_common(1)[0][0]
        return Languages(self.language.tag, self.gloss_language, translations)


def gather(
    inputs: Sequence[corpus.Input], project: Project, outcome: Outcome, progress: Progress, texts: Sequence[Text] = ()
) -> tuple[list[Source], list[Subcorpus]]:
    """Read the inputs and whatever else there is to learn from. Returns the inputs' sources, and the subcorpora.

    `texts` are learned from too, and are in no file.
    """
    project.check_engine()
    if missing := project.missing():
        raise FileError.of(missing[0])
    # What is not installed is said before the files are read, which may take minutes.
    model = _given_model(project, progress)
    if not model:
        extras.require_for(project.engine)
    own = {item.path.resolve() for item in inputs}
    failures = len(outcome.failed)
    extra = project.training_inputs(inputs, outcome)
    sources = corpus.load([*inputs, *extra], project.reading_of, outcome, progress) + list(map(_source_of, texts))
    corpus.check_tiers([source.document for source in sources])
    unmask_guesses(sources, outcome)
    for source in sources:
        # A file that is to be filled is refused for this later.
        if source.document.doubt and source.path.resolve() not in own:
            outcome.notes.append(source.document.doubt.at(source.path))
    languages = sort_by_language(sources, project.language, [_language_of(model)] if model else [])
    if model and not language_tags.agree(model.languages.glosses, project.reading.gloss_language):
        detail = f"This model glosses in {model.languages.glosses!r}, and not in {project.reading.gloss_language!r}."
        raise IgtError(detail, remedies.TRAIN_FOR_GLOSS_LANGUAGE)
    lexicons = []
    if languages:
        for path in project.lexicon:
            lexicons += dictionaries.named(path, languages, project.reading_of(path))
        lexicons += dictionaries.found(languages, project.reading_of, outcome, besides=project.lexicon)
    outcome.notes += [
        note for dictionary in lexicons for note in dictionaries.notes_on(dictionary.path, dictionary.lexicon)
    ]
    named = set(project.train)
    if lost := next((n for n in outcome.failed[failures:] if n.path in named and n.path.resolve() not in own), None):
        raise FileError.of(lost)  # suggestions made without it would be worse, and would stay
    engine = (model.settings if model else project.engine).engine
    if engine != "default":
        detail = f"the engine {engine!r} cannot use a dictionary, so only its further lines are used."
        outcome.notes += [Problem(own.path, detail, remedies.USE_DEFAULT_ENGINE) for own in lexicons]
    if not model and not lexicons:
        gloss_languages.check_wanted([source.document for source in sources], project.reading.gloss_language)
    subcorpora = []
    for language in languages[:1] if model else languages:
        own_lexicons = [dictionary for dictionary in lexicons if dictionary.language is language]
        subcorpora += _subcorpora(language, model, own_lexicons, project, outcome)
    targets = [source for source in sources if source.path.resolve() in own]
    renamings = rename_labels(targets, sources)
    for subcorpus in subcorpora:
        subcorpus.lexicon = renamed_labels.in_entries(subcorpus.lexicon, renamings)
    return targets, subcorpora


def rename_labels(targets: Sequence[Source], sources: Sequence[Source]) -> list[Renaming]:
    """Give the files that are only read the labels that the `targets` have now. Returns what was renamed.

    Nothing is renamed for a FLEx backup's sake, since its guesses must have the glosses of its own lexicon.
    """
    renamings = renamed_labels.of_files(s.path for s in targets if not isinstance(s.document, ProjectDocument))
    written = {source for source in targets if source.input.named or isinstance(source.document, Fillable)}
    for source in sources:
        if renamings and source not in written and not source.document.is_relabelled:
            # `replace` may have changed this file itself, and a swap of two labels must not be made twice.
            made = renamed_labels.of_files([source.path]) if isinstance(source.document, Fillable) else []
            renamed_labels.apply_to(source.document, renamed_labels.without(renamings, made))
    return renamings


def _source_of(text: Text) -> Source:
    """A copy, so that the caller's text stays as it is."""
    name = Path(text.title or "text")
    document = JsonDocument(write_json([replace(text, original=None)]), ReadOptions())
    document.gloss_counts[text.gloss_language] = sum(word.glossed for word in words_of([text]))
    return Source(corpus.Input(name, name, named=True), document)


def _given_model(project: Project, progress: Progress) -> "Glosser | None":
    if isinstance(project.model, str | Path):
        return cache.saved_model(Path(project.model), project.engine.device, progress)
    if project.model:
        return project.model.copy()  # it is about to learn from these files, and the caller's must stay as it is
    return None


def _language_of(model: "Glosser") -> Language:
    return Language(model.languages.words, Spelling(model.forms()))


def unmask_guesses(sources: Sequence[Source], outcome: Outcome) -> None:
    """FLEx before 9.2 exported its own guesses like approved work. Only the project can tell them apart."""
    backups = [source.document for source in sources if isinstance(source.document, ProjectDocument)]
    bare = frozenset(record["guid"] for backup in backups for record in backup.objects.all("WfiWordform"))
    exports = [source for source in sources if source.document.replaces_guesses]
    for source in exports if bare else ():
        source.reread(replace(source.document.options, bare_wordforms=bare))
    if old := [source.path for source in exports if source.document.may_hide_guesses]:
        others = f" The same goes for {len(old) - 1} more." * (len(old) > 1)
        outcome.notes.append(Problem(old[0], UNMARKED_GUESSES + others, remedies.ADD_BACKUP))


def _subcorpora(
    language: Language, model: "Glosser | None", lexicons: list[Dictionary], project: Project, outcome: Outcome
) -> list[Subcorpus]:
    """One for each language of glosses or, if one of these is asked for, just that one."""
    wanted = (model.languages.glosses if model else "") or project.reading.gloss_language
    fallback = next((dictionary.lexicon.gloss_language for dictionary in lexicons), "")
    groups = gloss_languages.sort_by_glosses(language.sources, wanted, fallback)
    if wanted or model:
        for group in groups[1:]:
            for source in group.sources:
                its = repr(group.tag) if group.tag else "another language"
                detail = f"it is glossed in {its}, and the rest in {groups[0].tag!r}."
                outcome.skipped.append(Problem(source.path, detail, remedies.FILL_BY_ITSELF, ProblemKind.LANGUAGE))
        del groups[1:]
    subcorpora = [Subcorpus(language, group.sources, group.tag) for group in groups]
    subcorpora[0].model = model
    for subcorpus in subcorpora:
        for source in (source for source in subcorpus.sources if source.document.lexicon.entries):
            subcorpus.lexicon += source.document.lexicon.entries
            subcorpus.dictionaries.append(source.path)
        for dictionary in lexicons if subcorpus is subcorpora[0] else ():
            named = dictionary.path in project.lexicon
            try:
                subcorpus.lexicon += dictionaries.entries_for(
                    dictionary,
                    subcorpus.gloss_language,
                    subcorpus.glossed_sentences(),
                    project.reading_of(dictionary.path),
                )
                subcorpus.dictionaries.append(dictionary.path)
            except FileError as error:
                if named:
                    raise
                outcome.skipped.append(error.problem)
        share_habits(subcorpus.sources, subcorpus.model)
    return subcorpora


def share_habits(sources: Sequence[Source], model: "Glosser | None" = None) -> None:
    """Files that lack tiers, or glossed words, take the corpus's names for those and its spelling."""
    by_size = sorted(sources, key=lambda source: source.document.gloss_counts.total())
    templates = {key: template for source in by_size for key, template in source.document.templates.items()}
    orthography = model.orthography if model else Orthography()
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


def train_model(
    project: Project, progress: Progress = silent, *, study: bool = False, texts: Sequence[Text] = ()
) -> tuple["Glosser", Outcome]:
    """A model for the language that has the most glosses. It is to be shared, so it holds no other texts than these.

    It is worth having it `study` the unglossed sentences only if it is to be used as it is, since saving loses that.
    """
    project, outcome = replace(project, train=(), model=None, afresh=True), Outcome()
    _, subcorpora = gather(corpus.find(project.paths, outcome), project, outcome, progress, texts)
    subcorpus = main_subcorpus(subcorpora, outcome)
    glosser = subcorpus.glosser(project, (), progress)
    if study:
        glosser.study(subcorpus.unglossed_sentences(), progress)
    return glosser, outcome


def main_subcorpus(subcorpora: Sequence[Subcorpus], outcome: Outcome) -> Subcorpus:
    """The subcorpus with the most glosses. Files of the others are noted as skipped."""
    able = [subcorpus for subcorpus in subcorpora if subcorpus.can_learn]
    if not able:
        raise FileError.of(outcome.failed[0]) if outcome.failed else NothingToLearnError()
    best = max(able, key=lambda subcorpus: sum(voice.glossed for voice in subcorpus.voices))
    others = Counter(source for subcorpus in able if subcorpus is not best for source in subcorpus.sources)
    for source, count in others.items():
        if source in best.sources:
            used = repr(best.language.tag) if best.language.tag else "the language with the most glosses"
            detail = f"only its sentences in {used} are used, and not those in {count} other language(s)."
        else:
            detail = "it has glosses in another language than most of the files."
        outcome.skipped.append(Problem(source.path, detail, kind=ProblemKind.LANGUAGE))
    return best
