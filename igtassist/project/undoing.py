"""Taking changes out of one file again."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from igtassist import files
from igtassist.converters.document import Fillable, ReadOptions
from igtassist.converters.encoding import file_bytes
from igtassist.converters.opening import format_of
from igtassist.errors import FileError, FormatError
from igtassist.igt.edits import Edit, net
from igtassist.project import merging, replacing, restoring, rewording, transaction
from igtassist.project.journal import Action, Change, Journal, digest
from igtassist.project.places import moves, outlines
from igtassist.project.replay import replay, replay_rewordings
from igtassist.project.transaction import Draft, Refusal


@dataclass
class FileUndone:
    path: Path
    undone: int = 0  # words
    refused: list[Refusal] = field(default_factory=list)  # for words that have changed since, and stay as they are
    backup: Path | None = None


def undo_changes(result: FileUndone, changes: Sequence[Change]) -> Fillable | None:
    """Undo some changes of a file, the latest first. Returns the file as it is now, if its words have changed."""
    journal, document = Journal(result.path), None
    if whole := next((change for change in changes if change.is_whole), None):
        _put_backup_back(journal, whole, result)
    elif any(change.result_digest or change.command.action is not Action.RESTORE for change in changes):
        # Decisions that have not been put back yet need only be withdrawn.
        document = _undo_edits(journal, changes, result)
    result.refused.sort(key=lambda refusal: refusal.edit.place)
    return document


def read_as(path: Path, change: Change) -> Fillable:
    """A file as it was read for a change."""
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


def _undo_edits(journal: Journal, changes: Sequence[Change], result: FileUndone) -> Fillable | None:
    path, document = result.path, read_as(result.path, changes[0])
    kind, on_disk = type(document), document.data
    # The file is taken as it is read everywhere, with the decisions that it lacks.
    if restoration := restoring.restore(path, document):
        document = restoration.document
    undoing = Draft(document, document, [])  # all that is written backwards, since the last backup that fitted
    for change in changes:
        backup, options = journal.backup_of(change), change.reading.applied_to(ReadOptions())
        if backup and digest(undoing.new.data) == change.result_digest:
            result.undone += undoing.size + change.size
            document = kind(backup.read_bytes(), options)
            undoing = Draft(document, document, [])
            continue
        document = undoing.new if change.reading.suits(undoing.new) else kind(undoing.new.data, options)
        edits, conflicts = replay(document, [(change, [edit.inverse for edit in reversed(change.edits)])])
        result.refused += [Refusal(edit, reason) for _, edit, reason in conflicts if edit.place not in change.withdrawn]
        if edits:
            undoing = undoing.followed_by(transaction.draft(document, edits).checked())
        if change.rewordings:
            undoing = undoing.followed_by(_unworded(undoing.new, change))
        if backup and change is changes[-1] and not any(its.rewordings for its in changes):
            undoing = _without_traces(undoing, backup.read_bytes(), [*changes, *journal.open_changes()])
    result.undone += undoing.size
    result.refused += undoing.refused
    if undoing.new.data == on_disk:
        return None
    result.backup = replacing.change(path, on_disk, undoing.new.data)
    return undoing.new


def _unworded(document: Fillable, change: Change) -> Draft:
    backwards = [its.inverse for its in reversed(change.rewordings)]
    wanted, conflicts = replay_rewordings(document, [(change, backwards)])
    draft = rewording.draft(document, wanted)
    draft.refused += [Refusal(edit, reason) for _, edit, reason in conflicts]
    return draft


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
