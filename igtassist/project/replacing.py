"""Replacing a user's file: under a lock, with a backup, and with all that the system knows about it kept."""

import hashlib
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO

from igtassist import files, permissions
from igtassist.errors import FileError
from igtassist.messages import remedies
from igtassist.messages.problems import ProblemKind

BACKUPS = "igtassist-backups"
LOCK_SECONDS = 60.0


@contextmanager
def _turn(path: Path) -> Iterator[bool]:
    """Wait until no other igtassist is replacing this file. Says whether there is a lock."""
    from filelock import FileLock, Timeout

    with ExitStack() as stack:
        name, locked = hashlib.sha256(os.fsencode(path)).hexdigest()[:2], True
        try:
            stack.enter_context(FileLock(files.private_folder("locks") / name, timeout=LOCK_SECONDS))
        except Timeout as error:
            detail = "another igtassist is still writing, so it was left as it is."
            raise FileError(path, detail, remedies.WAIT_AND_TRY_AGAIN, ProblemKind.CHANGED) from error
        except OSError:
            locked = False  # without a cache folder, the check of the bytes has to do
        yield locked


def _check_replaceable(path: Path) -> None:
    status = path.stat()
    if not status.st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH) or not os.access(path, os.W_OK):
        raise FileError(path, "it is read-only, so it was left as it is.", remedies.mend_or_copy("Make it writable."))
    if status.st_nlink > 1:
        detail = "it has a second name (a hard link), which would keep the old content, so it was left as it is."
        raise FileError(path, detail, remedies.mend_or_copy("Put a copy in its place."), ProblemKind.NOT_KEPT)


def check_unchanged(path: Path, old: bytes | files.Stamp) -> None:
    if (path.read_bytes() if isinstance(old, bytes) else files.stamp(path)) != old:
        detail = "another program has changed it meanwhile, so it was left as it is."
        raise FileError(path, detail, remedies.TRY_AGAIN, ProblemKind.CHANGED)


def check_changeable(path: Path, old: bytes | files.Stamp) -> None:
    """Raises what `change` would, as far as that can be known beforehand."""
    with files.explained(path, "changed"):
        _check_replaceable(path)
        check_unchanged(path, old)


def _keep_everything(path: Path, new: Path) -> None:
    try:
        permissions.copy_everything(path, new)
    except permissions.RightsError as error:
        detail = f"{error}, so it was left as it is."
        raise FileError(
            path, detail, remedies.mend_or_copy("Have its owner run this."), ProblemKind.NOT_KEPT
        ) from error


def make_folder(folder: Path) -> None:
    """With the rights of the folder above it: whoever shares the corpus must be able to make backups too."""
    if not folder.exists():
        folder.mkdir(exist_ok=True)
        with suppress(OSError):
            folder.chmod(stat.S_IMODE(folder.parent.stat().st_mode))


def content_of(path: Path) -> files.Content:
    """For a file that may be too large to hold in memory."""

    def copy(file: IO[bytes]) -> None:
        with path.open("rb") as source:
            shutil.copyfileobj(source, file)

    return copy


def _back_up(path: Path, old: bytes | files.Stamp) -> Path:
    content = old if isinstance(old, bytes) else content_of(path)
    folder = path.parent / BACKUPS
    make_folder(folder)
    with files.staged(path, content, partial(permissions.copy_access, path)) as saved:
        return files.move(saved, files.free_name(folder / path.name, ".bak"))


def back_up(path: Path, data: bytes) -> Path:
    """Keep a version of a file that is to be changed later."""
    with files.explained(path, "backed up"), _turn(path.resolve()):
        return _back_up(path.resolve() if path.is_symlink() else path, data)


def change(path: Path, old: bytes | files.Stamp, new: files.Content, *, backup: bool = True) -> Path | None:
    """Replace a user's file, unless it no longer holds `old`. Returns the backup."""
    target, copy = path.resolve() if path.is_symlink() else path, None
    with files.explained(path, "changed"), _turn(path.resolve()) as locked:
        _check_replaceable(target)
        files.clear_temporary_files(target, locked=locked)
        with files.staged(target, new, partial(_keep_everything, target)) as temporary:
            try:
                copy = _back_up(target, old) if backup else None
                files.move(temporary, target, partial(check_unchanged, path, old))
            except BaseException:
                if temporary.exists() and target.exists():
                    _remove_backup(target, copy)
                raise
    return copy


def _remove_backup(path: Path, copy: Path | None) -> None:
    with suppress(OSError):
        if copy:
            copy.unlink()
        (path.parent / BACKUPS).rmdir()  # if it is empty
