"""Trained models, kept by their data and settings so that a second run need not train again."""

import hashlib
import shutil
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from igtassist import files
from igtassist.errors import FileError
from igtassist.models.settings import Progress

if TYPE_CHECKING:
    from igtassist.models.glosser import Glosser

LIMIT = 2**30  # bytes


def models() -> list[tuple[Path, int]]:
    """Each cached model with its size, the most recently used first."""
    found = []
    for folder in (files.cache_folder() / "models").glob("*"):
        with suppress(OSError):  # another run may be removing it
            found.append((folder.stat().st_mtime, folder, sum(file.stat().st_size for file in folder.iterdir())))
    return [(folder, size) for _, folder, size in sorted(found, reverse=True)]


def clear(keep: int = 0) -> None:
    """Remove the least recently used models, until at most `keep` bytes are left."""
    for folder, size in models():
        keep -= size
        if keep < 0 or not size:
            shutil.rmtree(folder, ignore_errors=True)


@cache
def _code() -> str:
    """A model that other code trained is not the one that this code would train."""
    sources = sorted((Path(files.__file__).parent / "models").rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:8]


def trained(glosser: "Glosser", progress: Progress) -> "Glosser":
    """The glosser, trained now or taken from the cache. A cache that fails only costs time."""
    from igtassist.models import store

    if glosser.settings.engine == "lookup":
        return glosser.train(progress)
    folder = files.cache_folder() / "models" / f"{store.fingerprint(glosser)}-{_code()}"
    with suppress(FileError, OSError):
        found = store.load(folder, glosser.settings.device)
        folder.touch()
        return found
    glosser.train(progress)
    with suppress(FileError, OSError), tempfile.TemporaryDirectory(dir=files.private_folder("models")) as staging:
        store.save(glosser, Path(staging) / "model")
        shutil.rmtree(folder, ignore_errors=True)
        (Path(staging) / "model").rename(folder)
    clear(keep=LIMIT)
    return glosser
