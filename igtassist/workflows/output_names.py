"""Names for `convert`'s outputs. They are all different, also on a disk that ignores letter case or Unicode form."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from igtassist.errors import FileError
from igtassist.igt.spelling import fold
from igtassist.messages import remedies
from igtassist.project.corpus import Input

# Disks allow 255. The rest is room for what igtassist adds later, such as `.notes.flextext` or `.12.bak`.
_NAME_BYTES = 230
_TITLE_CHARACTERS = 80
_NO_FILE_NAME = re.compile(r'(?i)[\x00-\x1f<>:"/\\|?*]|^[. ]+|[. ]+$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))')


class Destination(NamedTuple):
    """Where one input goes. No other input's output is at either place, or within it."""

    whole: Path  # for all its texts together
    folder: Path  # for a file of each text, if it is split


def _key(path: Path) -> tuple[str, ...]:
    """What paths have in common that some disk takes for one. Windows drops a name's last dots and spaces."""
    return tuple(fold(part).casefold().rstrip(". ") for part in path.parts)


def _size(name: str) -> int:
    """In bytes, on a disk that stores accents apart from their letters."""
    return len(unicodedata.normalize("NFD", name).encode(errors="replace"))


def _fitted(stem: str, ending: str) -> str:
    """A name, with its stem cut short if that is too long."""
    while _size(stem + ending) > _NAME_BYTES:
        stem = stem[:-1].rstrip(". ")
    return stem + ending


class _Names:
    """Gives out each name for a file or a folder once."""

    def __init__(self) -> None:
        self._taken: set[tuple[str, ...]] = set()
        self._last_numbers: Counter[tuple[str, ...]] = Counter()

    def reserve(self, path: Path) -> None:
        self._taken.add(_key(path))

    def is_taken(self, path: Path) -> bool:
        return _key(path) in self._taken

    def take(self, folder: Path, stem: str, suffix: str) -> Path:
        """A free name, which has a number if it needs one."""
        path = folder / _fitted(stem, suffix)
        wanted = _key(path)
        while self.is_taken(path):
            self._last_numbers[wanted] += 1
            path = folder / _fitted(stem, f"-{self._last_numbers[wanted] + 1}{suffix}")
        self.reserve(path)
        return path


def for_texts(titles: Sequence[str], folder: Path, suffix: str) -> list[Path]:
    """A file for each text, named after its title."""
    names = _Names()
    paths = []
    for number, title in enumerate(titles, 1):
        stem = _NO_FILE_NAME.sub("_", title[:_TITLE_CHARACTERS]) or f"text {number}"
        paths.append(names.take(folder, stem, suffix))
    return paths


def for_inputs(inputs: Sequence[Input], output: Path, suffix: str, *, several: bool) -> list[Destination]:
    """`output` is what -o names, and `several` says that more than one file was found, usable or not."""
    is_alone = not several and len(inputs) == 1 and inputs[0].named
    if is_alone and _is_the_output_itself(output, suffix):
        return [Destination(output, output.with_name(output.name.removesuffix(suffix) or output.name))]
    if inputs and output.is_file():
        raise FileError(output, "with several inputs, the output must be a folder.", remedies.CHOOSE_FOLDER)
    destinations = _mirrored([item.relative for item in inputs], suffix)
    if is_alone:
        # The texts of a single file need no folder of their own within the output folder.
        return [Destination(output / destinations[0].whole, output)]
    return [Destination(output / whole, output / folder) for whole, folder in destinations]


def for_all(corpus: Path, output: Path, suffix: str) -> Path:
    """The one file or folder that a whole corpus goes into."""
    if not suffix and output.is_file():
        raise FileError(output, "it is a file, but this output is a folder of files.", remedies.CHOOSE_FOLDER)
    if _is_the_output_itself(output, suffix):
        return output
    return for_texts([corpus.resolve().stem], output, suffix)[0]


def _is_the_output_itself(output: Path, suffix: str) -> bool:
    """Whether -o names the new file, and not a folder to put it in. A format with no suffix is written as a folder."""
    if not suffix:
        return True
    return not output.is_dir() and (output.exists() or bool(output.suffix))


def _mirrored(sources: Sequence[Path], suffix: str) -> list[Destination]:
    """All paths are relative. A source whose usual name is not free keeps its old suffix in it."""
    names = _Names()
    for source in sources:
        for folder in source.parents:
            names.reserve(folder)
    usual = [source.with_name(source.stem + suffix) for source in sources]
    uses = Counter(map(_key, usual))

    wholes = []
    for source, path in zip(sources, usual, strict=True):
        is_free = uses[_key(path)] == 1 and not names.is_taken(path)
        wholes.append(names.take(source.parent, source.stem if is_free else source.name, suffix))
    if not suffix:
        return [Destination(whole, whole) for whole in wholes]

    destinations = []
    for source, whole in zip(sources, wholes, strict=True):
        stem = whole.name.removesuffix(suffix)
        if names.is_taken(source.parent / stem):
            stem = source.name
        destinations.append(Destination(whole, names.take(source.parent, stem, "")))
    return destinations
