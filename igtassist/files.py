"""Writing files so that a crash or a full disk leaves each one whole."""

import errno
import hashlib
import os
import secrets
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import IO, NamedTuple

import platformdirs

from igtassist import permissions
from igtassist.errors import FileError

# On Windows a virus scanner or a sync program can hold a new file for several seconds.
RETRY_PAUSES = (0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 3.0, 4.0, 5.0)
_ABANDONED = 3600  # seconds after which a temporary file of ours cannot be one that is still being written
_DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EROFS)
_WINDOWS_DISK_ERRORS = (39, 1117, 1295, 1392, 1393)  # full, failing, over quota or corrupt; these have no errno

Content = bytes | Callable[[IO[bytes]], None]  # what is too large to hold is given as a function that writes it


class Stamp(NamedTuple):
    """Stands for the bytes of a file that is too large to hold."""

    size: int
    changed: int


def stamp(path: Path) -> Stamp:
    return Stamp(path.stat().st_size, path.stat().st_mtime_ns)


def absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 (it takes out `..`, and follows no link)


def folder_of(path: Path) -> Path:
    """A folder itself, or the one that holds a file."""
    return absolute(path if os.path.isdir(path) else path.parent)  # noqa: PTH112 (it never raises)


def cache_folder() -> Path:
    return Path(os.environ.get("IGTASSIST_CACHE") or platformdirs.user_cache_dir("igtassist", appauthor=False))


class AppFolders(NamedTuple):
    """Where the app puts files of its own. They are no part of a project that is opened from a folder above."""

    example: Path
    exports: Path


def app_folders() -> AppFolders:
    folder = platformdirs.user_documents_path() / "igtassist"
    return AppFolders(folder / "example", folder / "exports")


def private_folder(name: str) -> Path:
    """A folder in the cache that only this user can read."""
    cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    (cache_folder() / name).mkdir(mode=0o700, exist_ok=True)
    return cache_folder() / name


@contextmanager
def explained(path: Path, doing: str) -> Iterator[None]:
    """Turn what the system refuses into a message."""
    try:
        yield
    except PermissionError as error:
        remedy = "Close it in any other program, and check that it and its folder are not read-only."
        raise FileError(path, f"it cannot be {doing}: permission denied.", remedy) from error
    except OSError as error:
        reason = (error.strerror or str(error)).rstrip(".").lower()
        raise FileError(path, f"it cannot be {doing}: {reason}.", _remedy(error)) from error


def _remedy(error: OSError) -> str:
    if isinstance(error, FileNotFoundError):
        return "Check the name."
    if error.errno in _DISK_ERRORS or getattr(error, "winerror", None) in _WINDOWS_DISK_ERRORS:
        return "Check the disk and its free space."
    return ""


def _temporary_prefix(path: Path) -> str:
    return ".igtassist-" + hashlib.sha256(os.fsencode(path.name)).hexdigest()[:6]


@contextmanager
def staged(path: Path, data: Content, prepare: Callable[[Path], None] | None = None) -> Iterator[Path]:
    """The data, safely on disk beside `path` under a hidden name. It is removed unless it gets moved.

    `prepare` sets the new file's permissions, while there is nothing in it yet.
    """
    temporary = path.with_name(f"{_temporary_prefix(path)}{secrets.token_hex(4)}.tmp")
    try:
        temporary.touch(0o600 if prepare else 0o666, exist_ok=False)
        if prepare:
            prepare(temporary)
        with temporary.open("r+b") as file:
            file.truncate()
            if isinstance(data, bytes):
                file.write(data)
            else:
                data(file)
            file.flush()
            os.fsync(file.fileno())
        yield temporary
    finally:
        temporary.unlink(missing_ok=True)


def clear_temporary_files(path: Path, *, locked: bool = False) -> None:
    """Those that a killed run left beside `path`. While we hold its lock, none of its own can be in use."""
    for stale in path.parent.glob(".igtassist-*.tmp"):
        with suppress(OSError):
            if (
                locked and stale.name.startswith(_temporary_prefix(path))
            ) or time.time() - stale.stat().st_mtime > _ABANDONED:
                stale.unlink()


def move(source: Path, target: Path, before_each_try: Callable[[], None] = lambda: None) -> Path:
    for pause in (*RETRY_PAUSES, None):
        before_each_try()
        try:
            source.replace(target)
            break
        except PermissionError:
            if pause is None:
                raise
            time.sleep(pause)
    # Until its folder is on disk, a power cut could undo the move. Windows cannot open a folder, and needs no help.
    with suppress(OSError):
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
    return target


def write_together(contents: Mapping[Path, Content], *, made_from: Path | None = None) -> None:
    """Write files of our own making. None is replaced until all are on disk.

    They are as private as the file that they replace, or else as the one that they are `made_from`.
    """
    with ExitStack() as stack:
        moves = []
        for path, data in contents.items():
            with explained(path, "written"):
                path.parent.mkdir(parents=True, exist_ok=True)
                if not isinstance(data, bytes):
                    clear_temporary_files(path)
                model = path if path.exists() else made_from
                prepare = partial(permissions.copy_access, model) if model else None
                moves.append((stack.enter_context(staged(path, data, prepare)), path))
        for temporary, path in moves:
            with explained(path, "written"):
                move(temporary, path)


def free_name(start: Path, ending: str) -> Path:
    """`start` with an ending, and a number before that if the name is taken."""
    names = (start.with_name(f"{start.name}{f'.{n}' if n > 1 else ''}{ending}") for n in count(1))
    return next(name for name in names if not os.path.lexists(name))
