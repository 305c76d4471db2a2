"""`accept` and `reject`: turn our suggestions into human work, or take them out again."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from igtassist import files
from igtassist.collector import paused_collector
from igtassist.converters.document import Fillable
from igtassist.converters.flex.importing import write_import
from igtassist.converters.flex.items import sense_gloss
from igtassist.converters.flex.project.document import ProjectDocument
from igtassist.converters.lexicons.entries import headword
from igtassist.converters.lexicons.lift import write_lift
from igtassist.converters.registry import FORMATS
from igtassist.errors import FileError, NoFilesError
from igtassist.igt.edits import Edit, approved
from igtassist.igt.model import Morpheme, Place, Status, Text, Word, words_of
from igtassist.messages import remedies
from igtassist.messages.problems import Problem, ProblemKind
from igtassist.project import corpus, transaction
from igtassist.project.corpus import Source
from igtassist.project.dictionaries import load_lexicon
from igtassist.project.journal import Action, Command
from igtassist.project.outcome import Outcome
from igtassist.project.project import Project
from igtassist.project.selection import Selection
from igtassist.project.transaction import Draft, Refusal
from igtassist.workflows import flex_backup, saving
from igtassist.workflows.for_flex import accepted_texts, import_name

Settling = Callable[[Fillable, Place], Word | None]  # what an open word is to become, if anything


@dataclass
class FileSettled:
    path: Path
    format: str
    settled: int = 0  # suggestions accepted or removed
    edited: int = 0  # words that the linguist had changed: they stay, and lose their flag
    waiting: int = 0
    doubtful: int = 0  # words that may be ours, but no longer match their record
    guesses: int = 0  # flagged words that are not known to be ours
    backup: Path | None = None
    for_flex: Path | None = None  # the accepted analyses, to be imported as a new text
    refused: list[Refusal] = field(default_factory=list)


@dataclass
class SettleReport(Outcome):
    files: list[FileSettled] = field(default_factory=list)
    missing: list[Morpheme] = field(default_factory=list)  # accepted morphemes that have no entry in FLEx
    lift: Path | None = None


@dataclass
class _Pending:
    """What is to happen to one file. Nothing has been written yet."""

    result: FileSettled
    source: Source
    draft: Draft


def _load(project: Project, report: SettleReport) -> list[Source]:
    sources = corpus.load(corpus.find(project.paths, report, with_copies=True), project.reading_of, report)
    if not sources and not report.failed:
        raise NoFilesError
    project.selection.check([source.document for source in sources])
    return sources


def _edits(document: Fillable, selected: set[int], settled: Settling) -> list[Edit]:
    edits, waiting = {}, set()
    for place in (place for place in document.entries if place.sentence in selected):
        word = document.word(place)
        if _is_open(word) and (new := settled(document, place)):
            edits[place] = Edit(place, word, new)
        elif _is_open(word):
            waiting.add(place.sentence)
        elif not word.declined:
            edits[place] = Edit(place, word, word)  # it is the linguist's already, and only loses its flag
    # Our analysis beside another program's guess goes with its sentence's last suggestion.
    for number in selected - waiting:
        for index, word in enumerate(document.sentences[number].words):
            if word.aside:
                edits[Place(number, index)] = Edit(Place(number, index), word, replace(word, aside=""))
    return list(edits.values())


def _plan(sources: list[Source], settled: Settling, selection: Selection, report: SettleReport) -> list[_Pending]:
    changes = []
    for source in sources:
        document = source.document
        if not isinstance(document, Fillable):
            detail = "it was left as it is: it has no flags to take off."
            report.skipped.append(Problem(source.path, detail, document.how_to_settle, ProblemKind.READ_ONLY_FORMAT))
            continue
        with report.attempt(source.path):
            draft = transaction.draft(document, _edits(document, selection.numbers(document), settled)).checked()
            left = list(words_of(draft.new.texts))
            result = FileSettled(source.path, document.format, refused=draft.refused)
            result.settled = sum(_is_open(edit.old) for edit in draft.edits)
            result.edited = sum(edit.old is edit.new for edit in draft.edits)
            result.waiting = sum(word.suggested for word in left)
            result.doubtful = sum(word.doubtful for word in left)
            result.guesses = sum(Status.GUESS in word.statuses for word in left) - result.doubtful
            changes.append(_Pending(result, source, draft))
    return changes


def _is_open(word: Word) -> bool:
    return word.suggested or word.doubtful


def _save(changes: list[_Pending], report: SettleReport, command: Command, *, dry_run: bool) -> None:
    for change in changes:
        result = change.result
        with report.attempt(result.path):
            try:
                if not dry_run:
                    result.backup = saving.save(change.source, change.draft, command, result.for_flex).backup
            except FileError:
                if result.for_flex and result.path.read_bytes() != change.draft.new.data:
                    result.for_flex.unlink()  # its words have not been accepted after all
                raise
            report.files.append(result)


def _remove_guesses(backup: ProjectDocument, path: Path, selection: Selection, command: Command | None) -> FileSettled:
    """Without a command, it is a dry run."""
    flex_backup.check_backup(backup)
    plan = flex_backup.plan_removal(backup, selection.numbers(backup))
    result = FileSettled(path, backup.format, plan.removed, waiting=plan.waiting)
    if plan.gone and command:
        result.backup = flex_backup.save_in_place(backup, path, plan, command)
    return result


@paused_collector()
def reject_files(project: Project, *, dry_run: bool = False) -> SettleReport:
    report, others, command = SettleReport(), [], Command.start(Action.REJECT)
    for source in _load(project, report):
        document, path = source.document, source.path
        if not isinstance(document, ProjectDocument):
            others.append(source)
            continue
        with report.attempt(path):
            if source.input.named or flex_backup.guesses_in(document):
                report.files.append(_remove_guesses(document, path, project.selection, None if dry_run else command))

    def removed(document: Fillable, place: Place) -> Word | None:
        return None if document.word(place).doubtful else document.without_suggestion(place)

    _save(_plan(others, removed, project.selection, report), report, command, dry_run=dry_run)
    return report


@paused_collector()
def accept_files(
    project: Project, *, min_confidence: float = 0.0, lift: str | Path | None = None, dry_run: bool = False
) -> SettleReport:
    """The project's own lowest confidence is for filling, and has no say here."""
    if lift and Path(lift).exists():
        raise FileError(Path(lift), "it exists already, and may be your lexicon.", remedies.CHOOSE_LIFT_NAME)
    report = SettleReport()
    lexicons = [load_lexicon(path, project.reading_of(path), report) for path in project.lexicon]

    def confirmed(document: Fillable, place: Place) -> Word | None:
        word = document.word(place)
        return approved(word) if (word.confidence or 0.0) >= min_confidence else None

    changes = _plan(_load(project, report), confirmed, project.selection, report)
    missing: dict[tuple[str, str], Morpheme] = {}
    like = Text()
    for_flex: dict[Path, tuple[Path, bytes]] = {}
    for change in changes:
        result, document = change.result, change.draft.new
        accepted = {edit.place for edit in change.draft.edits if not edit.old.aside}
        has_side_files = FORMATS[document.format].side_files
        if accepted and (has_side_files or lift):
            texts = accepted_texts(document, accepted, lexicons)
            for morpheme in (
                m for word in words_of(texts) for m in word.morphemes if not m.citation and m.form and m.gloss
            ):
                # This is the entry that the LIFT file makes, so the import file can name it.
                missing.setdefault((morpheme.marked, sense_gloss(morpheme)), morpheme.twin())
                morpheme.citation = headword(morpheme) if lift else ""
            like = texts[0]
            if has_side_files and not dry_run:
                result.for_flex = import_name(result.path)
                for_flex[result.for_flex] = result.path, write_import(texts)
    report.missing = list(missing.values())
    # These come first: once the flags are off, nothing says which words to put into them.
    if lift and missing and not dry_run:
        report.lift = Path(lift)
        files.write_together(
            {report.lift: write_lift(report.missing, like.language, like.gloss_language)},
            made_from=changes[0].result.path,
        )
    for path, (source, data) in for_flex.items():
        files.write_together({path: data}, made_from=source)
    _save(changes, report, Command.start(Action.ACCEPT), dry_run=dry_run)
    return report
