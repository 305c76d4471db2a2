"""`accept` and `reject`: turn our suggestions into human work, or take them out again."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from igtassist import files
from igtassist.converters.document import Fillable, ReadOptions, Verdict
from igtassist.converters.flex.importing import write_import
from igtassist.converters.flex.items import sense_gloss
from igtassist.converters.flex.project.document import ProjectDocument
from igtassist.converters.lexicons.entries import headword
from igtassist.converters.lexicons.lift import write_lift
from igtassist.errors import FileError, NoFilesError, Problem
from igtassist.igt.model import Morpheme, Place, Status, Text, Word, words_of
from igtassist.project import corpus
from igtassist.project.corpus import Paths, Source
from igtassist.project.dictionaries import load_lexicon
from igtassist.project.outcome import Outcome
from igtassist.workflows import commit, flex_backup
from igtassist.workflows.for_flex import accepted_texts, import_name
from igtassist.workflows.targets import Selection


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


@dataclass
class SettleReport(Outcome):
    files: list[FileSettled] = field(default_factory=list)
    missing: list[Morpheme] = field(default_factory=list)  # accepted morphemes that have no entry in FLEx
    lift: Path | None = None


@dataclass
class _Change:
    """What is to happen to one file. Nothing has been written yet."""

    result: FileSettled
    old: Fillable
    new: Fillable
    verdicts: dict[Place, Verdict]


def _load(paths: Paths, selection: Selection, reading: ReadOptions, report: SettleReport) -> list[Source]:
    sources = corpus.load(corpus.find(paths, report), reading, report)
    if not sources and not report.failed:
        raise NoFilesError
    selection.check([source.document for source in sources])
    return sources


def _plan(
    sources: list[Source], verdict_for: Callable[[Word], Verdict | None], selection: Selection, report: SettleReport
) -> list[_Change]:
    changes = []
    for source in sources:
        document = source.document
        if not isinstance(document, Fillable):
            remedy = "Approve its guesses in FLEx, or name the backup to `igtassist reject`." * (
                document.format == "fwdata"
            )
            report.skipped.append(Problem(source.path, "it was left as it is: it has no flags to take off.", remedy))
            continue
        selected, verdicts = selection.numbers(document), {}
        for place in document.entries:
            word = document.word(place)
            # An edited word is the linguist's already, and a declined one stays declined.
            verdict = verdict_for(word) if _is_open(word) else None if word.declined else Verdict.ACCEPT
            if verdict and place.sentence in selected:
                verdicts[place] = verdict
        with report.attempt(source.path):
            changed = commit.settle(document, verdicts)
            verdicts = {place: verdict for place, verdict in verdicts.items() if place not in changed.entries}
            left = list(words_of(changed.texts))
            result = FileSettled(source.path, document.format)
            result.settled = sum(_is_open(document.word(place)) for place in verdicts)
            result.edited = len(verdicts) - result.settled
            result.waiting = sum(word.suggested for word in left)
            result.doubtful = sum(word.doubtful for word in left)
            result.guesses = sum(Status.GUESS in word.statuses for word in left) - result.doubtful
            changes.append(_Change(result, document, changed, verdicts))
    return changes


def _is_open(word: Word) -> bool:
    return word.suggested or word.doubtful


def _save(changes: list[_Change], report: SettleReport, *, dry_run: bool) -> None:
    for change in changes:
        result = change.result
        with report.attempt(result.path):
            try:
                if change.new is not change.old and not dry_run:
                    result.backup = commit.save(result.path, change.old.data, change.new).backup
            except FileError:
                if result.for_flex and result.path.read_bytes() != change.new.data:
                    result.for_flex.unlink()  # its words have not been accepted after all
                raise
            report.files.append(result)


def reject_files(paths: Paths, selection: Selection, reading: ReadOptions, *, dry_run: bool = False) -> SettleReport:
    report, others = SettleReport(), []
    for source in _load(paths, selection, reading, report):
        if source.input.named and isinstance(project := source.document, ProjectDocument):
            with report.attempt(source.path):
                flex_backup.check_backup(project, source.path)
                plan = flex_backup.plan_removal(project, source.path, selection.numbers(project))
                backup = flex_backup.save_in_place(project, source.path, plan) if plan.gone and not dry_run else None
                report.files.append(
                    FileSettled(source.path, project.format, plan.removed, waiting=plan.waiting, backup=backup)
                )
        else:
            others.append(source)
    changes = _plan(others, lambda word: None if word.doubtful else Verdict.REMOVE, selection, report)
    _save(changes, report, dry_run=dry_run)
    return report


def accept_files(
    paths: Paths,
    selection: Selection,
    reading: ReadOptions,
    *,
    min_confidence: float = 0.0,
    lexicon: Paths = (),
    lift: str | Path | None = None,
    dry_run: bool = False,
) -> SettleReport:
    if lift and Path(lift).exists():
        raise FileError(Path(lift), "it exists already, and may be your lexicon.", "Give --lift a new name.")
    lexicons = [load_lexicon(path, reading) for path in corpus.as_paths(lexicon)]

    def verdict_for(word: Word) -> Verdict | None:
        return Verdict.ACCEPT if (word.confidence or 0.0) >= min_confidence else None

    report = SettleReport()
    changes = _plan(_load(paths, selection, reading, report), verdict_for, selection, report)
    missing: dict[tuple[str, str], Morpheme] = {}
    like = Text()
    for_flex: dict[Path, tuple[Path, bytes]] = {}
    for change in changes:
        result, document, accepted = change.result, change.new, change.verdicts
        if accepted and (document.format == "flextext" or lift):
            texts = accepted_texts(document, accepted, lexicons)
            for morpheme in (
                m for word in words_of(texts) for m in word.morphemes if not m.citation and m.form and m.gloss
            ):
                # This is the entry that the LIFT file makes, so the import file can name it.
                missing.setdefault((morpheme.marked, sense_gloss(morpheme)), replace(morpheme))
                morpheme.citation = headword(morpheme) if lift else ""
            like = texts[0]
            if document.format == "flextext" and not dry_run:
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
    _save(changes, report, dry_run=dry_run)
    return report
