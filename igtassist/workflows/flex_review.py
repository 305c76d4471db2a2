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

from igtassist import files
from igtassist.converters.document import ReadOptions
from igtassist.converters.flex.project import writing
from igtassist.converters.flex.project.confirming import ConfirmedWork, Confirmer
from igtassist.converters.flex.project.document import ProjectDocument
from igtassist.converters.flex.project.objects import Record, record_of
from igtassist.converters.opening import read_document
from igtassist.errors import FileError
from igtassist.messages import remedies
from igtassist.project import flex_reviews, journal, outputs, replacing, transaction
from igtassist.project.flex_reviews import KeptWork
from igtassist.project.journal import Change, Journal
from igtassist.project.undoing import FileUndone
from igtassist.workflows.flex_backup import SUFFIX

_ENDING = ".reviewed"


def confirmed_work(confirmer: Confirmer, work: KeptWork) -> ConfirmedWork:
    return ConfirmedWork(confirmer, list(work.decisions.values()), work.choices)


def _receipt(project: ProjectDocument, output: Path) -> Path:
    """A note in the cache, by which a backup is known as an untouched one of ours. It says what was put into it."""
    with files.explained(output, "read"):
        name = hashlib.sha256(f"{project.objects.project} {journal.digest(output)}".encode()).hexdigest()[:32]
    return files.cache_folder() / "copies" / name


def _is_free(project: ProjectDocument, output: Path) -> bool:
    """Whether writing there would lose nothing."""
    if output.resolve() == project.objects.path.resolve():
        return False
    return not os.path.lexists(output) or (output.is_file() and _receipt(project, output).exists())


def output_for(project: ProjectDocument, named: Path | None) -> Path:
    """Where the new backup goes: where the user says, or else where it went the last time."""
    path = project.objects.path
    reviews = (change.backup_review for change in Journal(path).history())
    earlier = next((its.output_for(path) for its in reviews if its and its.project == project.objects.project), None)
    if named is None:
        if earlier and earlier.suffix.lower() == SUFFIX and earlier.is_file() and earlier != path.resolve():
            return earlier
        start = path.with_name(path.stem.removesuffix(_ENDING))
        usual = start.with_name(start.name + _ENDING + SUFFIX)
        return usual if _is_free(project, usual) else files.free_name(start, _ENDING + SUFFIX)
    if named.suffix.lower() != SUFFIX or named.resolve() == path.resolve():
        detail = "what you confirm goes into a new backup, and the input never changes."
        raise FileError(named, detail, remedies.CHOOSE_BACKUP_NAME)
    if named.resolve() != earlier and not _is_free(project, named):
        raise FileError(named, "it exists already, and may hold work that is nowhere else.", remedies.CHOOSE_OUTPUT)
    return named


def _write(project: ProjectDocument, work: ConfirmedWork, file: IO[bytes]) -> None:
    found: list[Record] = []
    is_right = writing.write(project.objects, work.steps, set(), file, lambda element: found.append(record_of(element)))
    replacing.check_unchanged(project.objects.path, project.stamp)
    if not is_right or not work.is_held_with(filter(None, found)):
        raise transaction.HarmError


def save(project: ProjectDocument, work: ConfirmedWork, output: Path, *, keep_old: bool = False) -> Path | None:
    """Write the new backup, unless it is up to date. Returns the copy that was kept of what it has replaced."""
    path, write, kept = project.objects.path, partial(_write, project, work), None
    content = hashlib.sha256(repr((project.stamp, work.steps)).encode()).hexdigest()
    if not output.exists():
        files.write_together({output: write}, made_from=path)
    else:
        receipt = _receipt(project, output)
        if receipt.exists() and receipt.read_text("ascii") == content:
            return None
        kept = replacing.change(output, files.stamp(output), write, backup=keep_old or not receipt.exists())
    with suppress(OSError):
        files.private_folder("copies")
        _receipt(project, output).write_text(content, "ascii")
    outputs.remember(path, output)
    return kept


def take_back(path: Path, changes: Sequence[Change]) -> FileUndone:
    """Undo some sittings on a backup, the latest first: its new backup is made again without them."""
    review = next(change.backup_review for change in changes if change.backup_review)
    result = FileUndone(review.output_for(path), sum(change.size for change in changes))
    if result.path.suffix.lower() == SUFFIX and result.path.is_file() and result.path != path.resolve():
        project = read_document(path, ReadOptions(gloss_language=changes[0].reading.gloss_language))
        if not isinstance(project, ProjectDocument) or project.objects.project != review.project:
            raise FileError(path, "it is no longer a backup of the project that was reviewed.", "Put that one back.")
        work = flex_reviews.kept_work(project, undone={change.number for change in changes})
        result.backup = save(project, confirmed_work(Confirmer(project), work), result.path, keep_old=True)
    for change in changes:
        Journal(path).remove(change)
    return result
