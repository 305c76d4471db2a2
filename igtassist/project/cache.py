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
# In the name of a model whose adaptation was made for an earlier state of its corpus. `_OURS` needs it hexadecimal.
_REUSED = "00"
_MOST_RELATED = 8  # cached models that are looked at for an adaptation, the most recently used first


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


class Training:
    """A model that can suggest at once, and is at its best after `finish`. A cache that fails only costs time."""

    def __init__(self, glosser: "Glosser", progress: Progress, *, afresh: bool = True, keep: bool = True) -> None:
        """Unless it is to start `afresh`, it may take the adaptation of a cached model with nearly the same corpus."""
        from igtassist.models import store

        self.glosser = glosser
        self.is_finished = True
        self._keep = keep
        if glosser.settings.engine == "lookup":
            glosser.train(progress)
            return
        self._kinship = store.kinship(glosser)
        name = self._kinship + store.fingerprint(glosser)
        self._folder = files.cache_folder() / "models" / f"{name}-{code_fingerprint()}"
        with_reused = self._folder.with_name(f"{name}{_REUSED}-{code_fingerprint()}")
        for folder in (self._folder,) if afresh else (self._folder, with_reused):
            with suppress(FileError, OSError):
                self.glosser = store.load(folder, glosser.settings.device)
                folder.touch()
                return
        glosser.start(progress)
        if not afresh and self._reuse_adaptation():
            self._save(glosser, with_reused)
        else:
            self.is_finished = False

    def finish(self, progress: Progress, twin: "Glosser | None" = None) -> "Glosser":
        """Adapt the model, or a copy that was made before it learned anything more, and keep that in the cache."""
        glosser = twin or self.glosser
        if not self.is_finished:
            self._save(glosser.adapt(progress), self._folder)
        return glosser

    def _reuse_adaptation(self) -> bool:
        from igtassist.models import store

        pattern = f"{self._kinship}*-{code_fingerprint()}"
        related = [folder for folder, _ in models() if folder.match(pattern)]
        for folder in related[:_MOST_RELATED] if self.glosser.settings.engine == "default" else ():
            with suppress(FileError):
                if self.glosser.reuse_adaptation(store.engine_tensors(folder)):
                    return True
        return False

    def _save(self, glosser: "Glosser", folder: Path) -> None:
        from igtassist.models import store

        if not self._keep:
            return
        with suppress(FileError, OSError), tempfile.TemporaryDirectory(dir=files.private_folder("models")) as staging:
            store.save(glosser, Path(staging) / "model")
            shutil.rmtree(folder, ignore_errors=True)
            (Path(staging) / "model").rename(folder)
        clear(keep=LIMIT)
        release_memory()


def trained(glosser: "Glosser", progress: Progress) -> "Glosser":
    """The glosser, trained afresh: now, or earlier and taken from the cache."""
    return Training(glosser, progress).finish(progress)


def saved_model(folder: Path, device: str, progress: Progress) -> "Glosser":
    """A model that a user has saved. One from another version is trained again, but only the first time."""
    from igtassist.models import store

    return store.load(folder, device, lambda glosser: trained(glosser, progress))
