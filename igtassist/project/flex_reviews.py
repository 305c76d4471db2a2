"""Finding the journals of all reviews of one FLEx project.

A backup never changes, so its review stays in its journal. That work belongs to the project: it is also found for a
newer backup, and for the live project.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from igtassist import files
from igtassist.converters.flex.project.document import ProjectDocument
from igtassist.project import renaming
from igtassist.project.journal import Change, Journal
from igtassist.project.replacing import BACKUPS

_REVIEWED = "reviewed-backups"  # a folder in the cache, with a file that names each


def remember(backup: Path) -> None:
    """So that its review is found from other folders, and by the FlexTools module."""
    journal = Journal(backup)
    with suppress(OSError):
        (files.private_folder(_REVIEWED) / journal.in_cache.name).write_bytes(os.fsencode(journal.path))


def _journals(near: Path) -> list[Journal]:
    """Those of the backups in a file's folder, also of deleted ones, and of all that were reviewed on this computer."""
    renaming.follow(near)
    folder = near.resolve().parent
    paths = [folder / journal.stem for journal in (folder / BACKUPS).glob("*.journal")]
    paths = [path for path in paths if path.suffix.lower() == ".fwbackup"]
    for note in (files.cache_folder() / _REVIEWED).glob("*"):
        with suppress(OSError):
            paths.append(Path(os.fsdecode(note.read_bytes())))
    return list(map(Journal, dict.fromkeys([near.resolve(), *paths])))


def reviews_of(project: str, near: Path) -> Iterator[tuple[Path, Change]]:
    """Each sitting on a backup of a project, with that backup. Each is read only when it is its turn."""
    seen = set()
    for journal in _journals(near):
        for change in journal.history():
            review = change.backup_review
            if review and review.project != project and journal.path != near.resolve():
                break
            # A folder may have been copied together with its journals.
            if review and review.project == project and change.number not in seen:
                seen.add(change.number)
                yield journal.path, change


def reviewed_into(output: Path) -> Path | None:
    """The backup whose review was the last to write this one."""
    found = {}
    for journal in _journals(output):
        for change in journal.history():
            if change.backup_review and change.backup_review.output_for(journal.path) == output.resolve():
                found[change.number] = journal.path
                break
    return found[max(found)] if found else None


def gloss_language_of(project: ProjectDocument) -> str:
    """That in which a project has been reviewed, or ""."""
    reviews = reviews_of(project.objects.project, project.objects.path)
    return next((change.reading.gloss_language for _, change in reviews if not change.is_void), "")
