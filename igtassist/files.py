"""Writing files so that a crash, a full disk or a second run leaves each one whole: write-back rule 7."""

import hashlib
import os
import secrets
import stat
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path

import platformdirs

from igtassist.errors import FileError


def cache_folder() -> Path:
    return Path(os.environ.get("IGTASSIST_CACHE") or platformdirs.user_cache_dir("igtassist", appauthor=False))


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
        raise FileError(path, f"it cannot be {doing}: permission denied. {remedy}") from error
    except OSError as error:
        remedy = "Check the name." if isinstance(error, FileNotFoundError) else "Check the disk and its free space."
        raise FileError(path, f"it cannot be {doing}: {(error.strerror or str(error)).lower()}. {remedy}") from error


@contextmanager
def _staged(path: Path, data: bytes, like: Path | None = None) -> Iterator[Path]:
    """The data, safely on disk beside `path` under a hidden name. It is removed unless it gets moved."""
    staged = path.with_name(f".igtassist-{secrets.token_hex(6)}.tmp")
    try:
        with staged.open("xb") as file:
            if like and like.exists():
                staged.chmod(stat.S_IMODE(like.stat().st_mode) | stat.S_IWUSR)
                if hasattr(os, "chown"):
                    with suppress(OSError):
                        os.chown(staged, like.stat().st_uid, like.stat().st_gid)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        yield staged
    finally:
        staged.unlink(missing_ok=True)


def write_together(contents: Mapping[Path, bytes]) -> None:
    """Write files of our own making. None is replaced until all are on disk."""
    with ExitStack() as stack:
        moves = []
        for path, data in contents.items():
            with explained(path, "written"):
                path.parent.mkdir(parents=True, exist_ok=True)
                moves.append((stack.enter_context(_staged(path, data, path)), path))
        for staged, path in moves:
            with explained(path, "written"):
                _move(staged, path)


@contextmanager
def _turn(path: Path) -> Iterator[None]:
    """Wait until no other igtassist is replacing this file."""
    from filelock import FileLock

    with ExitStack() as stack:
        with suppress(OSError):  # without a cache folder, the check of the bytes has to do
            stack.enter_context(
                FileLock(private_folder("locks") / hashlib.sha256(os.fsencode(path)).hexdigest()[:2], timeout=60)
            )
        yield


def free_name(start: Path, ending: str) -> Path:
    """`start` with an ending, and a number before that if the name is taken."""
    names = (start.with_name(f"{start.name}{f'.{n}' if n > 1 else ''}{ending}") for n in count(1))
    return next(name for name in names if not os.path.lexists(name))


def _move(staged: Path, target: Path) -> Path:
    """On Windows a virus scanner or a sync program often holds a new file for a moment."""
    for pause in (0.1, 0.4):
        with suppress(PermissionError):
            return staged.replace(target)
        time.sleep(pause)
    return staged.replace(target)


def change(path: Path, old: bytes, new: bytes, *, backup: bool = True) -> Path | None:
    """Replace a user's file, unless it no longer holds `old`. Returns the backup."""
    target, copy = path.resolve(), None
    with explained(path, "changed"), _turn(target):
        if not target.stat().st_mode & stat.S_IWUSR:
            raise FileError(
                path, "it is read-only, so it was left as it is. Make it writable, or write a copy with -o."
            )
        with _staged(target, new, target) as staged:
            try:
                if backup:
                    with _staged(target, old, target) as saved:
                        copy = _move(saved, free_name(target if path.is_symlink() else path, ".bak"))
                if target.read_bytes() != old:
                    raise FileError(
                        path, "another program has changed it meanwhile, so it was left as it is. Run this again."
                    )
                _move(staged, target)
            except (OSError, FileError):
                if copy and staged.exists() and target.exists():
                    copy.unlink()
                raise
    return copy
