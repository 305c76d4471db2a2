"""Opening a file by what it holds."""

import re
from collections.abc import Callable
from pathlib import Path

from igtassist import limits
from igtassist.collector import paused_collector
from igtassist.converters.document import Document, ReadOptions
from igtassist.converters.eaf.document import EafDocument
from igtassist.converters.encoding import codec_of
from igtassist.converters.exports.json_file import JsonDocument
from igtassist.converters.flex.document import FlexDocument
from igtassist.converters.flex.project import ProjectDocument
from igtassist.converters.lexicons.lift import read_lift
from igtassist.converters.lexicons.word_list import read_word_list
from igtassist.converters.sfm.document import SfmDocument
from igtassist.errors import FormatError, NotATextError
from igtassist.igt.model import Lexicon

NOT_A_TEXT = "it is not FLExText, EAF, Toolbox, backslash or igtassist JSON, nor a FLEx backup."
_BY_ROOT: dict[str, Callable[[bytes, ReadOptions], Document]] = {
    "document": FlexDocument,
    "ANNOTATION_DOCUMENT": EafDocument,
}
_CERTAIN = (".flextext", ".eaf", ".fwdata", ".fwbackup")
_NEVER_SFM = (".tex", ".sty", ".md", ".py", ".rtf", ".typ", ".lng", ".prj", ".pdf")
_ROOT = re.compile(r"\s*(?:<\?.*?\?>\s*|<!--.*?-->\s*|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>\s*)*+<([\w:]+)", re.DOTALL)


def _start(path: Path) -> tuple[str, str]:
    """The beginning of a file, and its root element if it is XML."""
    with path.open("rb") as file:
        data = file.read(2**16)
    start = data.decode(codec_of(data), "replace").lstrip("\ufeff")
    return start, match[1] if (match := _ROOT.match(start)) else ""


def _is_project(path: Path, root: str) -> bool:
    return root == "languageproject" or path.suffix.lower() == ".fwbackup"


def _bytes(path: Path) -> bytes:
    if path.stat().st_size > limits.FILE_BYTES:
        raise FormatError(
            f"it is larger than the limit of {limits.FILE_BYTES // 2**20} MB. Split it into several files."
        )
    return path.read_bytes()


def reader_for(path: Path) -> Callable[[bytes, ReadOptions], Document] | None:
    """What reads this file's bytes, by how it begins. None stands for a FLEx project, which is streamed."""
    start, root = _start(path)
    suffix = path.suffix.lower()
    if _is_project(path, root):
        return None
    if root in _BY_ROOT and (suffix in _CERTAIN or root != "document" or "<interlinear-text" in start):
        return _BY_ROOT[root]
    if suffix in _CERTAIN:
        cause = (
            "it is empty" if not start.strip() else f"it does not hold what a {suffix} file should, or it is cut short"
        )
        raise FormatError(f"{cause}. Restore it from a backup, or export it again.")
    if start.lstrip()[:1] == "{" and re.search(r'"format":\s*"igtassist"', start):
        return JsonDocument
    if root == "lift":
        raise NotATextError("it is a lexicon, not a text. Pass it with --lexicon.")
    if re.search(r"(?:^|[\r\n])[ \t]*\\\w+\s", start) and not root and "\0" not in start and suffix not in _NEVER_SFM:
        return SfmDocument
    if "\0" in start and re.match(r"\s*\\\w+\s", start):
        raise FormatError("it holds zero bytes, so it is damaged. Restore it from a backup.")
    raise NotATextError(NOT_A_TEXT if start.strip() else "it is empty.")


def read_document(path: Path, options: ReadOptions) -> Document:
    reader = reader_for(path)
    with paused_collector():
        return reader(_bytes(path), options) if reader else ProjectDocument(path, options)


def read_lexicon(path: Path, options: ReadOptions) -> Lexicon:
    start, root = _start(path)
    if _is_project(path, root):
        return read_document(path, options).lexicon
    if root == "lift":
        return read_lift(_bytes(path), options.gloss_language)
    if re.search(r"(?m)^\\lx\s", start):
        raise FormatError("Toolbox dictionaries are not read. Export it as LIFT, or as CSV with form and gloss.")
    if root or start.startswith("PK") or "\0" in start:
        raise FormatError("it is not a lexicon. Pass LIFT, a FLEx backup, or two columns saved as CSV or TSV.")
    return read_word_list(_bytes(path), options.encoding)
