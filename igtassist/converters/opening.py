"""Opening a file by what it holds."""

import re
from pathlib import Path

from igtassist import limits
from igtassist.collector import paused_collector
from igtassist.converters.document import Document, ReadOptions
from igtassist.converters.encoding import codec_of
from igtassist.converters.registry import FORMATS, Format, Start
from igtassist.errors import DictionaryError, FormatError, NotATextError
from igtassist.igt.model import Lexicon

NOT_A_TEXT = "it is not FLExText, EAF, Toolbox, backslash or igtassist JSON, nor a FLEx backup."
_ROOT = re.compile(r"\s*(?:<\?.*?\?>\s*|<!--.*?-->\s*|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>\s*)*+<([\w:]+)", re.DOTALL)


def _start(path: Path) -> Start:
    with path.open("rb") as file:
        data = file.read(2**16)
    text = data.decode(codec_of(data), "replace").lstrip("\ufeff")
    return Start(path.suffix.lower(), text, match[1] if (match := _ROOT.match(text)) else "")


def _bytes(path: Path) -> bytes:
    if path.stat().st_size > limits.FILE_BYTES:
        raise FormatError(
            f"it is larger than the limit of {limits.FILE_BYTES // 2**20} MB. Split it into several files."
        )
    return path.read_bytes()


def format_of(path: Path) -> Format:
    """A file's format, by how it begins."""
    start = _start(path)
    found = next((row for row in FORMATS.values() if row.recognise and row.recognise(start)), None)
    has_own_suffix = any(row.own_suffixes and start.suffix in row.suffixes for row in FORMATS.values())
    if found and (found.own_suffixes or not has_own_suffix):
        return found
    if has_own_suffix:
        cause = (
            f"it does not hold what a {start.suffix} file should, or it is cut short."
            if start.text.strip()
            else "it is empty."
        )
        raise FormatError(cause, "Restore it from a backup, or export it again.")
    if "\0" in start.text and re.match(r"\s*\\\w+\s", start.text):
        raise FormatError("it holds zero bytes, so it is damaged.", "Restore it from a backup.")
    raise NotATextError(NOT_A_TEXT if start.text.strip() else "it is empty.")


def read_document(path: Path, options: ReadOptions) -> Document:
    row = format_of(path)
    if not row.read:
        raise DictionaryError
    with paused_collector():
        document: Document = row.reader(path if row.streamed else _bytes(path), options)
    return document


def read_lexicon(path: Path, options: ReadOptions) -> Lexicon:
    start = _start(path)
    row = next((row for row in FORMATS.values() if row.recognise and row.recognise(start)), None)
    if row and row.streamed:
        return read_document(path, options).lexicon
    if (row and not row.lexicon) or (not row and (start.root or start.text.startswith("PK") or "\0" in start.text)):
        remedy = "Pass LIFT, a Toolbox dictionary, an ELAN lexicon, a spreadsheet or a FLEx backup."
        raise FormatError("it is not a lexicon.", remedy)
    with paused_collector():
        lexicon: Lexicon = (row or FORMATS["word-list"]).lexicon_reader(_bytes(path), options)
    return lexicon
