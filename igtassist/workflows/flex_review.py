"""The new backup that a review of a FLEx backup makes: the old one, with all that has been confirmed.

It is always made afresh from the old backup and the journals, so what is undone leaves no trace in it.
"""

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO

import msgspec
from msgspec import Struct

from igtassist import files
from igtassist.converters.document import ReadOptions
from igtassist.converters.flex.project import writing
from igtassist.converters.flex.project.confirming import ConfirmedWork, Confirmer
from igtassist.converters.flex.project.document import ProjectDocument
from igtassist.converters.flex.project.objects import Record, record_of
from igtassist.converters.opening import read_document
from igtassist.errors import FileError
from igtassist.messages import remedies
from igtassist.project import journal, outputs, replacing, transaction
from igtassist.project.flex_work import KeptWork, kept_work
from igtassist.project.journal import Change, Journal
from igtassist.project.undoing import FileUndone
from igtassist.workflows.flex_backup import SUFFIX

_ENDING = ".reviewed"


def confirmed_work(confirmer: Confirmer, work: KeptWork) -> ConfirmedWork:
    return ConfirmedWork(confirmer, list(work.decisions.values()), work.choices)


class _Receipt(Struct):
    """A note in the cache, by which a new backup is known as an untouched one of ours."""

    source: str = ""  # a digest of the name of the backup that it was made from
    content: str = ""  # and one of what was put into it


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def _receipt_file(project: ProjectDocument, output: Path) -> Path:
    with files.explained(output, "read"):
        return files.cache_folder() / "copies" / _digest(project.objects.project, journal.digest(output))


def _receipt(project: ProjectDocument, output: Path) -> _Receipt | None:
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode(_receipt_file(project, output).read_bytes(), type=_Receipt)
    return None


def _last_output(project: ProjectDocument) -> Path | None:
    """What the last sitting on this backup has written, if that is still there."""
    path = project.objects.path
    for change in Journal(path).history():
        if change.backup_review and change.backup_review.project == project.objects.project:
            output = change.backup_review.output_for(path)
            return output if _is_other_backup(output, path) and output.is_file() else None
    return None


def _is_other_backup(output: Path, path: Path) -> bool:
    return output.suffix.lower() == SUFFIX and output.resolve() != path.resolve()


def output_for(project: ProjectDocument, named: Path | None) -> Path:
    """Where the new backup goes: where the user says, or else where it went the last time."""
    return _checked(project, named) if named else _usual_output(project)


def _checked(project: ProjectDocument, named: Path) -> Path:
    if not _is_other_backup(named, project.objects.path):
        detail = "what you confirm goes into a new backup, and the input never changes."
        raise FileError(named, detail, remedies.CHOOSE_BACKUP_NAME)
    if os.path.lexists(named) and named.resolve() != _last_output(project) and not _receipt(project, named):
        raise FileError(named, "it exists already, and may hold work that is nowhere else.", remedies.CHOOSE_OUTPUT)
    return named


def _usual_output(project: ProjectDocument) -> Path:
    """It is never one that has been made from another backup meanwhile, which may be a newer one."""
    path, source = project.objects.path, _digest(project.objects.path.name)
    if last := _last_output(project):
        receipt = _receipt(project, last)
        if not receipt or receipt.source == source:
            return last
    start = path.with_name(path.stem.removesuffix(_ENDING))
    usual = start.with_name(start.name + _ENDING + SUFFIX)
    receipt = _receipt(project, usual) if usual.is_file() and _is_other_backup(usual, path) else None
    return usual if receipt and receipt.source == source else files.free_name(start, _ENDING + SUFFIX)


def _write(project: ProjectDocument, work: ConfirmedWork, file: IO[bytes]) -> None:
    found: list[Record] = []
    is_right = writing.write(project.objects, work.steps, set(), file, lambda element: found.append(record_of(element)))
    replacing.check_unchanged(project.objects.path, project.stamp)
    if not is_right or not work.is_held_with(filter(None, found)):
        raise transaction.HarmError


def save(project: ProjectDocument, work: ConfirmedWork, output: Path, *, keep_old: bool = False) -> Path | None:
    """Write the new backup, unless it is up to date. Returns the copy that was kept of what it has replaced."""
    path, write, kept = project.objects.path, partial(_write, project, work), None
    wanted = _Receipt(_digest(path.name), _digest(project.stamp, work.steps))
    if not output.exists():
        files.write_together({output: write}, made_from=path)
    elif (found := _receipt(project, output)) == wanted:
        return None
    else:
        is_own = found is not None and found.source == wanted.source
        kept = replacing.change(output, files.stamp(output), write, backup=keep_old or not is_own)
    with suppress(OSError):
        files.private_folder("copies")
        _receipt_file(project, output).write_bytes(msgspec.json.encode(wanted))
    outputs.remember(path, output)
    return kept


def take_back(path: Path, changes: Sequence[Change]) -> FileUndone:
    """Undo some sittings on a backup, the latest first: its new backup is made again without them."""
    review = next(change.backup_review for change in changes if change.backup_review)
    result = FileUndone(review.output_for(path), sum(change.size for change in changes))
    if _is_other_backup(result.path, path) and result.path.is_file():
        project = read_document(path, ReadOptions(gloss_language=changes[0].reading.gloss_language))
        if not isinstance(project, ProjectDocument) or project.objects.project != review.project:
            raise FileError(path, "it is no longer a backup of the project that was reviewed.", "Put that one back.")
        confirmer = Confirmer(project)
        work = kept_work(confirmer, undone={change.number for change in changes})
        result.backup = save(project, confirmed_work(confirmer, work), result.path, keep_old=True)
    for change in changes:
        Journal(path).remove(change)
    return result
