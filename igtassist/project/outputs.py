"""Knowing igtassist's own exports and glossed copies, for as long as nobody has changed them.

Each one leaves a note in the cache, which is named by its bytes and lists the files that it was made from.
"""

import os
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from igtassist import files
from igtassist.project import journal

_FOLDER = "outputs"


def _notes_of_its_size(output: Path) -> Path:
    return files.cache_folder() / _FOLDER / str(output.stat().st_size)


def _note(output: Path) -> Path:
    return _notes_of_its_size(output) / journal.digest(output)[:32]


def remember(source: Path, output: Path) -> None:
    """The source is noted in two ways, so that either the output or the whole corpus can be moved."""
    names = {os.fsencode(source.resolve())}
    with suppress(ValueError):  # they are on different drives
        names.add(os.fsencode(os.path.relpath(source.resolve(), output.resolve().parent)))
    with suppress(OSError):
        files.private_folder(_FOLDER)
        note = _note(output)
        note.parent.mkdir(exist_ok=True)
        if note.exists():
            names.update(note.read_bytes().split(b"\0"))
        note.write_bytes(b"\0".join(sorted(names)))


def _source_of(output: Path, among: Collection[Path]) -> Path | None:
    with suppress(OSError):
        if not _notes_of_its_size(output).is_dir():
            return None  # so that recordings and the like are never read
        for name in _note(output).read_bytes().split(b"\0"):
            source = (output.parent / os.fsdecode(name)).resolve()
            if source != output and source in among:
                return source
    return None


def sources_of(candidates: Iterable[Path], among: Collection[Path]) -> dict[Path, Path]:
    """Those of some files that are untouched outputs, each with its original among others. All paths are resolved."""
    made_from = {path: source for path in candidates if (source := _source_of(path, among))}
    originals = {}
    for path, source in made_from.items():
        passed = {path}
        while source in made_from and source not in passed:
            passed.add(source)
            source = made_from[source]
        # A file that was converted there and back seems to be its own copy.
        if source not in passed:
            originals[path] = source
    return originals
