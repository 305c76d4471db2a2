"""`check`: what was understood of each file, and what looks wrong."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from igtassist import limits
from igtassist.converters.document import UNMARKED_GUESSES, Document, Fillable
from igtassist.converters.flex.project.document import ProjectDocument
from igtassist.converters.roles import accounting, reporting
from igtassist.errors import DictionaryError, NoFilesError, NoTranscriptionError
from igtassist.igt import leipzig
from igtassist.igt.labels import Labels, labels_of
from igtassist.igt.language_names import languages_of
from igtassist.igt.model import Sentence, Status, words_of
from igtassist.messages import remedies
from igtassist.messages.problems import Message, Problem, ProblemKind
from igtassist.models.examples import too_long
from igtassist.models.settings import Progress, silent
from igtassist.project import corpus, gloss_languages
from igtassist.project.corpus import Input, Source
from igtassist.project.languages import sort_by_language
from igtassist.project.outcome import Outcome
from igtassist.project.project import Project
from igtassist.workflows import flex_backup
from igtassist.workflows.check_dictionaries import DictionaryCheck, check_dictionaries
from igtassist.workflows.revising.findings import Finding, find_inconsistencies
from igtassist.workflows.revising.texts import Texts

_IN_DOUBT = (
    "{} flagged word(s) no longer match their record, perhaps because a sentence was split or retyped, or a label "
    "was replaced. They are neither learned from nor removed."
)
_SAMPLED = 200  # sentences, of which one is shown


@dataclass
class FileCheck:
    path: Path
    format: str
    sentences: int
    words: int
    glossed: int
    suggested: int  # in a FLEx backup: wordforms
    guesses: int  # with those in doubt
    doubtful: int
    language: str
    languages: int  # how many it declares; `language` is the first
    gloss_language: str
    roles: dict[str, list[str]]
    unread: list[str]
    sample: Sentence | None
    problems: list[Message]
    explanation: list[reporting.Explanation]
    tier_samples: dict[str, list[str]]  # a few values of each tier or marker
    labels: Labels  # for showing the sample
    fillable: bool  # suggestions can go into the file itself


@dataclass
class CheckReport(Outcome):
    files: list[FileCheck] = field(default_factory=list)
    dictionaries: list[DictionaryCheck] = field(default_factory=list)
    learned_from: dict[Path, int] = field(default_factory=dict)  # the glossed words of the files that are only read
    findings: list[Finding] = field(default_factory=list)  # once `check_glosses` has looked for them


def check_files(project: Project, progress: Progress = silent) -> CheckReport:
    return _checked(project, progress)[0]


def check_glosses(project: Project, progress: Progress = silent, *, quick: bool = False) -> tuple[CheckReport, Texts]:
    """As `check_files`, with what is inconsistent in the glosses. `quick` leaves the glosser out."""
    report, texts = _checked(project, progress)
    report.findings = find_inconsistencies(texts, progress, quick=quick)
    return report, texts


def _checked(project: Project, progress: Progress) -> tuple[CheckReport, Texts]:
    report = CheckReport(failed=project.missing())
    train, lexicon = (list(filter(os.path.lexists, paths)) for paths in (project.train, project.lexicon))
    project = replace(project, train=train, lexicon=lexicon)
    inputs = corpus.find(project.paths, report) + _backups_with_guesses(report)
    extra = project.training_inputs(inputs, report)
    read = corpus.load([*inputs, *extra], project.reading_of, report, progress)
    only_read = set(extra)
    sources = _without_older_backups([source for source in read if source.input not in only_read], report)
    has_dictionaries = any(note.kind == DictionaryError.kind for note in report.skipped)
    if not sources and not report.failed and not has_dictionaries:
        raise NoFilesError
    corpus.check_tiers([source.document for source in read])
    gloss_languages.check_wanted([source.document for source in read], project.reading.gloss_language)
    checks = {source: _check(source.path, source.document) for source in sources}
    for source in (source for source in read if source.input in only_read):
        report.learned_from[source.path] = sum(word.glossed for word in words_of(source.document.texts))
    languages = sort_by_language(read, project.language)
    report.files = list(checks.values())
    report.dictionaries = check_dictionaries(project.lexicon, sources, languages, project.reading_of, report)
    has_backup = any(isinstance(source.document, ProjectDocument) for source in read)
    old_exports = (source for source in sources if source.document.may_hide_guesses and not has_backup)
    report.notes += [Problem(source.path, UNMARKED_GUESSES, remedies.ADD_BACKUP) for source in old_exports]
    learned_from = [source for source in read if source.input in only_read]
    return report, Texts(project, sources, learned_from, Outcome(failed=list(report.failed)))


def _backups_with_guesses(report: CheckReport) -> list[Input]:
    """Other commands pass them over as copies, but their guesses are to be counted."""
    backups = (note for note in report.skipped if note.path.suffix.lower() == flex_backup.SUFFIX)
    copies = [note for note in backups if note.kind is ProblemKind.COPY]
    report.skipped = [note for note in report.skipped if note not in copies]
    return [Input(note.path, Path(note.path.name), named=False) for note in copies]


def _without_older_backups(sources: list[Source], report: CheckReport) -> list[Source]:
    """Of the backups of one FLEx project that lie in a folder, only the latest counts."""
    backups = [source for source in sources if isinstance(source.document, ProjectDocument)]
    backups.sort(key=lambda source: source.path.stat().st_mtime_ns, reverse=True)
    holders: dict[str, Source] = {}  # of each text, by its guid
    older = set()
    for source in backups:
        guids = [text.guid for text in source.document.texts if text.guid]
        if guids and all(guid in holders for guid in guids) and not source.input.named:
            detail = f"its texts are counted in {holders[guids[0]].path.name}, a later backup of the same project."
            report.skipped.append(Problem(source.path, detail, kind=ProblemKind.COPY))
            older.add(source)
        holders = dict.fromkeys(guids, source) | holders
    return [source for source in sources if source not in older]


def _check(path: Path, document: Document) -> FileCheck:
    words = list(words_of(document.texts))
    spoken = [sentence for sentence in document.sentences if any(word.is_word for word in sentence.words)]

    def telling(sentence: Sentence) -> tuple[bool, bool, int]:
        return (any(map(leipzig.gloss_of, sentence.words)), bool(sentence.translations), -abs(len(sentence.words) - 5))

    first = document.texts[0] if document.texts else None
    general = (document.doubt, document.unfillable, None if spoken else NoTranscriptionError().message)
    problems = [*filter(None, general), *(accounting.problems(document.survey) if document.survey else ())]
    if doubtful := sum(word.doubtful for word in words):
        problems.append(Message(_IN_DOUBT.format(doubtful), "Review or accept them, or delete their flags."))
    problems += map(Message, (*_sentence_problems(document), *document.problems))
    suggested = sum(word.suggested for word in words)
    if isinstance(document, ProjectDocument):
        suggested = flex_backup.guesses_in(document)
    return FileCheck(
        path,
        document.format,
        len(spoken),
        len(words),
        sum(word.glossed for word in words),
        suggested,
        sum(Status.GUESS in word.statuses for word in words),
        doubtful,
        first.language if first else "",
        len(languages_of(document.texts)),
        first.gloss_language if first else "",
        {role: names for role, names in document.roles.items() if names},
        document.unread,
        max(spoken[:_SAMPLED], key=telling, default=None),
        problems,
        [its for its in reporting.explanations(document.survey) if its.name] if document.survey else [],
        reporting.samples(document.survey) if document.survey else {},
        labels_of(spoken[:_SAMPLED]),
        isinstance(document, Fillable) and not document.unfillable,
    )


def _sentence_problems(document: Document) -> Iterator[str]:
    for number, sentence in enumerate(document.sentences, 1):
        where = f"sentence {number}" + f" ({sentence.id})" * (sentence.id not in ("", str(number)))
        if sentence.problem:
            yield f"{where} is misaligned: {sentence.problem}"
        if len(sentence.words) > limits.SENTENCE_WORDS:
            yield f"{where} is past the limit of {limits.SENTENCE_WORDS} words, and is not glossed or learned from"
        for word in sentence.words:
            if word.misaligned:
                yield (
                    f"{where} is misaligned: {leipzig.segmentation(word.morphemes)} and {word.gloss} have different "
                    "numbers of parts"
                )
            elif word.is_word and too_long(word):
                yield (
                    f"{where}: {word.form[:20]}… is past the limit of {limits.WORD_CHARACTERS} letters or "
                    f"{limits.WORD_MORPHEMES} morphemes, and is skipped"
                )
