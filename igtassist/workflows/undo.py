"""`undo`: take back the last command or review that changed some files."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

from igtassist import files
from igtassist.igt.edits import Edit, net
from igtassist.project import corpus, flex_reviews, renamed_labels, renaming, replacing, restoring
from igtassist.project.corpus import Paths
from igtassist.project.journal import Action, Change, Command, Journal
from igtassist.project.outcome import Outcome
from igtassist.project.places import moves, outlines
from igtassist.project.undoing import FileUndone, read_as, undo_changes
from igtassist.workflows import flex_backup, flex_review, for_flex


@dataclass
class UndoReport(Outcome):
    action: str = ""  # what has been taken back; "" if there was nothing
    files: list[FileUndone] = field(default_factory=list)


def last_command(paths: Paths, outcome: Outcome) -> tuple[Command | None, list[Path]]:
    """The last command or review that changed any of these files, and the files that it changed."""
    latest: dict[Path, tuple[Path, Change]] = {}
    for item in corpus.find(paths, outcome, with_copies=True):
        with outcome.attempt(item.path):
            renaming.follow(item.path)
            # A review of a FLEx backup is in that one's journal, though it is the new backup that has changed.
            is_backup = item.path.suffix.lower() == flex_backup.SUFFIX
            reviewed = flex_reviews.reviewed_into(item.path) if is_backup else None
            for path in filter(None, [item.path, reviewed]):
                if change := next((its for its in Journal(path).history() if not its.is_void), None):
                    change.edits, change.rewordings, change.text = [], [], []  # a large corpus would not fit
                    latest.setdefault(path.resolve(), (path, change))
    if not latest:
        return None, []
    command = max((change for _, change in latest.values()), key=lambda change: change.number).command
    return command, [path for path, change in latest.values() if change.command == command]


def undo_files(paths: Paths) -> UndoReport:
    report = UndoReport()
    command, changed = last_command(paths, report)
    report.action = command.action if command else ""
    if report.action in (Action.REPLACE, Action.FIX) and not _can_all_be_changed(changed, report):
        return report
    for path in changed:
        with report.attempt(path):
            changes = takewhile(lambda change: change.command == command or change.is_void, Journal(path).history())
            report.files.append(take_back(path, list(changes)))
    return report


def _can_all_be_changed(paths: Sequence[Path], report: UndoReport) -> bool:
    """What was changed in all its files or in none must not be undone in only some."""
    failures = len(report.failed)
    for path in paths:
        with report.attempt(path):
            replacing.check_changeable(path, files.stamp(path))
    return len(report.failed) == failures


def take_back(path: Path, changes: Sequence[Change]) -> FileUndone:
    """Undo some changes of one file, the latest first, and strike them from its journal."""
    if all(change.backup_review for change in changes):
        return flex_review.take_back(path, changes)
    result, journal = FileUndone(path), Journal(path)
    if document := undo_changes(result, changes):
        for_flex.keep_notes(path, document)
    for change in changes:
        if change.command.action is Action.RESTORE:
            for affected in restoring.withdraw(path, change):
                _renew_import(path, affected)
        if change.side_file:
            for_flex.remove_import(path, change.side_file)
        renamed_labels.forget(path, change.renamed)
        journal.remove(change)
    return result


def _renew_import(path: Path, change: Change) -> None:
    """A change's file to import into FLEx must not keep the decisions that have been withdrawn."""
    if not change.side_file or not (side_file := path.with_name(Path(change.side_file).name)).exists():
        return
    document = read_as(path, change)
    moved, kept = moves(change.text, outlines(document.sentences)), []
    for edit in net(change.edits):
        if edit.place not in change.withdrawn and (place := moved(edit.place)):
            kept.append(Edit(place, edit.old, document.word(place)))
    for_flex.remove_import(path, change.side_file)
    if importable := for_flex.import_of(document, kept):
        files.write_together({side_file: importable}, made_from=path)
