"""`undo`: take back the last command or review that changed some files."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

from igtassist import files
from igtassist.converters.document import Fillable, ReadOptions
from igtassist.converters.encoding import file_bytes
from igtassist.converters.opening import format_of
from igtassist.errors import FileError, FormatError
from igtassist.igt.edits import Edit, net
from igtassist.project import corpus, merging, renaming, replacing, restoring, transaction
from igtassist.project.corpus import Paths
from igtassist.project.journal import Action, Change, Command, Journal, digest
from igtassist.project.outcome import Outcome
from igtassist.project.places import moves, outlines
from igtassist.project.replay import replay
from igtassist.project.transaction import Draft, Refusal
from igtassist.workflows import for_flex


@dataclass
class FileUndone:
    path: Path
    undone: int = 0  # words
    refused: list[Refusal] = field(default_factory=list)  # for words that have changed since, and stay as they are
    backup: Path | None = None


@dataclass
class UndoReport(Outcome):
    action: str = ""  # what has been taken back; "" if there was nothing
    files: list[FileUndone] = field(default_factory=list)


def last_command(paths: Paths, outcome: Outcome) -> tuple[Command | None, list[Path]]:
    """The last command or review that changed any of these files, and the files that it changed."""
    latest: dict[Path, Change] = {}
    for item in corpus.find(paths, outcome, with_copies=True):
        with outcome.attempt(item.path):
            renaming.follow(item.path)
            if change := next((its for its in Journal(item.path).history() if not its.is_void), None):
                change.edits, change.text = [], []  # a large corpus would not fit into memory
                latest[item.path] = change
    if not latest:
        return None, []
    command = max(latest.values(), key=lambda change: change.number).command
    return command, [path for path, change in latest.items() if change.command == command]


def undo_files(paths: Paths) -> UndoReport:
    report = UndoReport()
    command, changed = last_command(paths, report)
    report.action = command.action if command else ""
    for path in changed:
        with report.attempt(path):
            changes = takewhile(lambda change: change.command == command or change.is_void, Journal(path).history())
            report.files.append(take_back(path, list(changes)))
    return report


def take_back(path: Path, changes: Sequence[Change]) -> FileUndone:
    """Undo some changes of one file, the latest first, and strike them from its journal."""
    result, journal = FileUndone(path), Journal(path)
    if whole := next((change for change in changes if change.is_whole), None):
        _put_backup_back(journal, whole, result)
    elif any(change.result_digest or change.command.action is not Action.RESTORE for change in changes):
        _undo_edits(journal, changes, result)  # decisions that have not been put back yet need only be withdrawn
    for change in changes:
        if change.command.action is Action.RESTORE:
            for affected in restoring.withdraw(path, change):
                _renew_import(path, affected)
        if change.side_file:
            for_flex.remove_import(path, change.side_file)
        journal.remove(change)
    result.refused.sort(key=lambda refusal: refusal.edit.place)
    return result


def _renew_import(path: Path, change: Change) -> None:
    """A change's file to import into FLEx must not keep the decisions that have been withdrawn."""
    if not change.side_file or not (side_file := path.with_name(Path(change.side_file).name)).exists():
        return
    document = _read(path, change)
    moved, kept = moves(change.text, outlines(document.sentences)), []
    for edit in net(change.edits):
        if edit.place not in change.withdrawn and (place := moved(edit.place)):
            kept.append(Edit(place, edit.old, document.word(place)))
    for_flex.remove_import(path, change.side_file)
    if importable := for_flex.import_of(document, kept):
        files.write_together({side_file: importable}, made_from=path)


def _read(path: Path, change: Change) -> Fillable:
    # A file that has a journal is a text, even if it looks like a dictionary now that its flags are gone.
    kind: type[Fillable] = format_of(path, tiers=(("text", "*"),)).reader
    return kind(file_bytes(path), change.reading.applied_to(ReadOptions()))


def _put_backup_back(journal: Journal, change: Change, result: FileUndone) -> None:
    """For a file that was replaced as a whole."""
    path, stamp, backup = result.path, files.stamp(result.path), journal.backup_of(change)
    if not backup or digest(path) != change.result_digest:
        journal.remove(change)
        detail = "it was replaced as a whole, and it or its backup has changed since, so it was left as it is."
        raise FileError(path, detail, f"Its older versions are in {replacing.BACKUPS}.")
    result.backup = replacing.change(path, stamp, replacing.content_of(backup))


def _undo_edits(journal: Journal, changes: Sequence[Change], result: FileUndone) -> None:
    path, document = result.path, _read(result.path, changes[0])
    kind, on_disk = type(document), document.data
    # The file is taken as it is read everywhere, with the decisions that it lacks.
    if restoration := restoring.restore(path, document):
        document = restoration.document
    undoing = Draft(document, document, [])  # all that is written backwards, since the last backup that fitted
    for change in changes:
        backup, options = journal.backup_of(change), change.reading.applied_to(ReadOptions())
        if backup and digest(undoing.new.data) == change.result_digest:
            result.undone += len(undoing.edits) + len(net(change.edits))
            document = kind(backup.read_bytes(), options)
            undoing = Draft(document, document, [])
            continue
        document = undoing.new if change.reading.suits(undoing.new) else kind(undoing.new.data, options)
        edits, conflicts = replay(document, [(change, [edit.inverse for edit in reversed(change.edits)])])
        result.refused += [Refusal(edit, reason) for _, edit, reason in conflicts if edit.place not in change.withdrawn]
        if edits:
            draft = transaction.draft(document, edits).checked()
            undoing = Draft(undoing.old, draft.new, undoing.edits + draft.edits, undoing.refused + draft.refused)
        if backup and change is changes[-1]:
            undoing = _without_traces(undoing, backup.read_bytes(), [*changes, *journal.open_changes()])
    result.undone += len(undoing.edits)
    result.refused += undoing.refused
    if undoing.new.data != on_disk:
        result.backup = replacing.change(path, on_disk, undoing.new.data)
        for_flex.keep_notes(path, undoing.new)


def _without_traces(undoing: Draft, backup: bytes, changes: Sequence[Change]) -> Draft:
    """Writing edits backwards gives the old analyses. Only the backup also has the old ids, spaces and tiers.

    It even has the odd analyses that we would refuse to write.
    """
    found, wanted = undoing.old, net([*undoing.edits, *(refusal.edit for refusal in undoing.refused)])
    made, steps, text = [edit.inverse for edit in wanted], list[Edit](), outlines(found.sentences)
    for change in changes:
        moved = moves(change.text, text)
        steps += [Edit(place, edit.old, edit.new) for edit in change.edits if (place := moved(edit.place))]
    ours = backup
    with suppress(FormatError):
        before = type(found)(backup, found.options)
        if [own.words for own in outlines(before.sentences)] == [own.words for own in text]:
            ours = transaction.draft(before, made).new.data
    for data in merging.candidates(backup, ours, found.data, undoing.new.data):
        with suppress(FormatError):
            candidate = type(found)(data, found.options)
            transaction.prove(candidate, found, made, steps)
            return Draft(found, candidate, wanted)
    return undoing
