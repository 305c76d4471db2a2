"""The one table of formats, and opening a file by what it holds."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from igtassist import limits
from igtassist.collector import paused_collector
from igtassist.converters.document import Document, Fillable, Place, ReadOptions
from igtassist.converters.eaf.document import EafDocument
from igtassist.converters.eaf.writer import write_eaf
from igtassist.converters.encoding import codec_of
from igtassist.converters.exports.json_file import JsonDocument, write_json
from igtassist.converters.exports.printable import write_html, write_latex
from igtassist.converters.exports.tables import write_cldf, write_csv
from igtassist.converters.flex.document import FlexDocument
from igtassist.converters.flex.importing import write_import
from igtassist.converters.flex.lift import read_lift
from igtassist.converters.flex.notes import write_notes
from igtassist.converters.flex.project import ProjectDocument
from igtassist.converters.flex.writer import write_flextext
from igtassist.converters.sfm.document import SfmDocument
from igtassist.converters.sfm.writer import write_backslash, write_toolbox
from igtassist.converters.word_list import read_word_list
from igtassist.errors import FormatError, NotATextError
from igtassist.igt import Analysis, Lexicon, Status, Text, Word, sentences_of


class Format(NamedTuple):
    suffix: str  # "" for a folder of files
    write: Callable[[Sequence[Text]], bytes | dict[str, bytes]]
    holds: str  # which of the things that `losses` looks for
    fillable: Callable[[bytes, ReadOptions], Fillable] | None = None


_EVERYTHING = (
    "times speakers media titles translations notes categories lexicon word-glosses gloss-languages inner-marks"
)
_IN_PRINT = "titles translations inner-marks"
FORMATS = {
    "flextext": Format(".flextext", write_flextext, _EVERYTHING + " texts guids", FlexDocument),
    "eaf": Format(".eaf", write_eaf, _EVERYTHING, EafDocument),
    "backslash": Format(".txt", write_backslash, "categories", SfmDocument),
    "toolbox": Format(".txt", write_toolbox, "times speakers titles texts translations notes categories", SfmDocument),
    "json": Format(".json", write_json, _EVERYTHING + " texts guids declined"),
    "csv": Format(".csv", write_csv, "times speakers titles texts categories word-glosses inner-marks"),
    "cldf": Format("", write_cldf, "times speakers titles texts notes"),
    "latex": Format(".tex", write_latex, _IN_PRINT + " texts"),
    "html": Format(".html", write_html, _IN_PRINT + " texts speakers notes"),
    "flex-notes": Format(".notes.flextext", write_notes, _EVERYTHING + " texts guids declined"),
    "flex-import": Format(".import.flextext", write_import, _EVERYTHING + " texts guids"),
}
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
    raise NotATextError(NOT_A_TEXT)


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


def _set_aside(word: Word) -> Word:
    """The word without our suggestion. A writer that lays out columns leaves room for its `aside`."""
    room = " ".join(
        max(m.marked, m.lead + m.gloss + m.trail, key=lambda text: len(text.encode())) + "-" for m in word.morphemes
    )
    return replace(word.keeping(Status.HUMAN, Status.GUESS), aside=room or word.gloss) if word.suggested else word


def render(texts: Sequence[Text], name: str) -> bytes | dict[str, bytes]:
    """A new file. Where it can be filled, suggestions go in as they always do: flagged, and on record."""
    target = FORMATS[name]
    pending = {Place(n, i): w for n, s in enumerate(sentences_of(texts)) for i, w in enumerate(s.words) if w.suggested}
    if not pending or target.fillable is None:
        return target.write(texts)
    settled = [
        replace(text, sentences=[replace(s, words=[_set_aside(w) for w in s.words]) for s in text.sentences])
        for text in texts
    ]
    data = target.write(settled)
    assert isinstance(data, bytes)
    document = target.fillable(data, ReadOptions(gloss_language=texts[0].gloss_language))
    if [len(s.words) for s in document.sentences] == [len(s.words) for s in sentences_of(texts)]:
        fills = {
            place: Analysis(
                word.morphemes if any(m.status is Status.SUGGESTED for m in word.morphemes) else [],
                word.gloss if word.gloss_status is Status.SUGGESTED else "",
                word.confidence or 0.0,
            )
            for place, word in pending.items()
        }
        if len(fitted := document.fit(fills)) == len(fills):
            return document.fill(fitted, {})
    return target.write(texts)  # which flags them as guesses
