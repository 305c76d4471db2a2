"""Trained models, kept by their data and settings so that a second run need not train again."""

import re
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from igtassist import files
from igtassist.collector import release_memory
from igtassist.errors import FileError
from igtassist.models.code_fingerprint import code_fingerprint
from igtassist.models.settings import Progress

if TYPE_CHECKING:
    from igtassist.models.glosser import Glosser

LIMIT = 2**30  # bytes
# The cache may have been pointed at a folder that holds other things, which are not ours to delete.
_OURS = re.compile(r"[0-9a-f]{8,}-[0-9a-f]{8}")
_OUR_FILES = {"model.json", "weights.safetensors"}


def models() -> list[tuple[Path, int]]:
    """Each cached model with its size, the most recently used first."""
    found = []
    for folder in (files.cache_folder() / "models").glob("*"):
        with suppress(OSError):  # another run may be removing it
            if _OURS.fullmatch(folder.name) and {file.name for file in folder.iterdir()} <= _OUR_FILES:
                found.append((folder.stat().st_mtime, folder, sum(file.stat().st_size for file in folder.iterdir())))
    return [(folder, size) for _, folder, size in sorted(found, reverse=True)]


def clear(keep: int = 0) -> None:
    """Remove the least recently used models, until at most `keep` bytes are left."""
    for folder, size in models():
        keep -= size
        if keep < 0 or not size:
            shutil.rmtree(folder, ignore_errors=True)


def trained(glosser: "Glosser", progress: Progress, *, keep: bool = True) -> "Glosser":
    """The glosser, trained now or taken from the cache. A cache that fails only costs time."""
    from igtassist.models import store

    if glosser.settings.engine == "lookup":
        return glosser.train(progress)
    folder = files.cache_folder() / "models" / f"{store.fingerprint(glosser)}-{code_fingerprint()}"
    with suppress(FileError, OSError):
        found = store.load(folder, glosser.settings.device)
        folder.touch()
        return found
    glosser.train(progress)
    if not keep:
        return glosser
    with suppress(FileError, OSError), tempfile.TemporaryDirectory(dir=files.private_folder("models")) as staging:
        store.save(glosser, Path(staging) / "model")
        shutil.rmtree(folder, ignore_errors=True)
        (Path(staging) / "model").rename(folder)
    clear(keep=LIMIT)
    release_memory()
    return glosser


def saved_model(folder: Path, device: str, progress: Progress) -> "Glosser":
    """A model that a user has saved. One from another version is trained again, but only the first time."""
    from igtassist.models import store

    return store.load(folder, device, lambda glosser: trained(glosser, progress))
