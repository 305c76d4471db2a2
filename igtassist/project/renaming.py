"""A journal is found by its file's name. When a file has been renamed or moved, its journal is sent after it."""

import os
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from igtassist import files
from igtassist.errors import FileError
from igtassist.project import journal
from igtassist.project.journal import Journal


def follow(path: Path) -> None:
    """Give a file the journals of files that are gone, if it is exactly a version that those journals know."""
    own = Journal(path)
    for folder in (own.beside, own.in_cache):
        with suppress(OSError):
            if folder.exists():
                continue
            stamps = (folder.parent.stat().st_mtime_ns, own.path.parent.stat().st_mtime_ns)
            orphans = _orphans(folder.parent, stamps)
            if orphans and (orphan := orphans.get(journal.digest(path))):
                orphan.rename(folder)


@lru_cache(maxsize=8)
def _orphans(parent: Path, stamps: tuple[int, int]) -> dict[str, Path]:
    """By the digests of their files' last versions. `stamps` only tell the cache that a folder has changed."""
    found: dict[str, Path] = {}
    is_cache = parent.parent == files.cache_folder()
    for folder in parent.glob("*" if is_cache else "*.journal"):
        with suppress(FileError):
            if not is_cache and (parent.parent / folder.stem).exists():
                continue
            latest = journal.latest_in(folder)
            if latest and not (is_cache and os.path.lexists(latest.file)):
                found |= dict.fromkeys((latest.backup_digest, latest.result_digest), folder)
    return found
