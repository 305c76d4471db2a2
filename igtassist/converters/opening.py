"""Opening a file by what it holds."""

import re
from pathlib import Path
from xml.parsers.expat import ExpatError, ParserCreate

from igtassist.collector import paused_collector
from igtassist.converters.document import Document, ReadOptions
from igtassist.converters.encoding import codec_of, file_bytes
from igtassist.converters.lexicons.entries import ReadLexicon
from igtassist.converters.registry import FORMATS, Format, Start
from igtassist.errors import DictionaryError, FormatError, NotATextError, OtherKindError, TextAsDictionaryError
from igtassist.messages import remedies

_NOT_A_TEXT = "it is not FLExText, EAF, Toolbox, backslash, a spreadsheet or igtassist JSON, nor a FLEx backup."
_TOOLBOX_SUFFIXES = (".sfm", ".tbt")
_RESTORE = "If it was a text, restore it from a backup."
_ROOT = re.compile(r"\s*(?:<\?.*?\?>\s*|<!--.*?-->\s*|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>\s*)*+<([\w:]+)", re.DOTALL)
_SAMPLE = 2**16  # bytes at each end of a file, by which it is recognised


def _start(path: Path, tiers: tuple[tuple[str, str], ...] = ()) -> Start:
    with path.open("rb") as file:
        data = file.read(_SAMPLE)
        # A multiple of four is the start of a character in UTF-16 and UTF-32.
        file.seek(max(path.stat().st_size // 4 * 4 - _SAMPLE, _SAMPLE))
        end = file.read(2 * _SAMPLE)
    codec = codec_of(data)
    text = data.decode(codec, "replace").lstrip("\ufeff")
    root = match[1] if (match := _ROOT.match(text)) else ""
    return Start(path.suffix.lower(), text, root, end.decode(codec, "replace"), tiers)


def _recognised(start: Start, *, named: bool) -> Format | None:
    rows = (row for row in FORMATS.values() if named or not row.named_only)
    return next((row for row in rows if row.recognise and row.recognise(start)), None)


def format_of(path: Path, *, named: bool = True, tiers: tuple[tuple[str, str], ...] = ()) -> Format:
    """A file's format, by how it begins. `tiers` may say that a marker holds text, and so no headwords."""
    start = _start(path, tiers)
    found = _recognised(start, named=named)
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
    raise _why_no_text(start)


def _why_no_text(start: Start) -> NotATextError:
    """A damaged text must not be passed over in silence, as a recording or a picture is."""
    is_named_as_text = start.suffix in (".txt", ".xml", *_TOOLBOX_SUFFIXES)
    if not start.text.strip():
        return NotATextError("it is empty.") if is_named_as_text else OtherKindError("it is empty.")
    if not start.text.strip("\0"):
        return NotATextError("it is filled with zeros, as a file can be after a crash.", _RESTORE)
    if is_named_as_text and "\0" in start.text:
        return NotATextError("it holds bytes that no text has.", _RESTORE)
    if start.suffix == ".xml" and not _begins_as_xml(start.text):
        return NotATextError("it is not well-formed XML.", _RESTORE)
    if start.suffix in _TOOLBOX_SUFFIXES:
        return NotATextError("it has none of Toolbox's markers, such as \\tx.", _RESTORE)
    return OtherKindError(_NOT_A_TEXT)


def _begins_as_xml(text: str) -> bool:
    try:
        ParserCreate().Parse(text, False)
    except ExpatError:
        return False
    return True


def _by_cldf_metadata(path: Path, options: ReadOptions) -> Document | None:
    from igtassist.converters.tables.cldf_examples import read_if_described  # only tables need it

    return read_if_described(path, options)


def read_document(path: Path, options: ReadOptions, *, named: bool = True) -> Document:
    row = format_of(path, named=named, tiers=options.tiers)
    if not row.read:
        raise DictionaryError
    try:
        with paused_collector():
            described = _by_cldf_metadata(path, options) if row.is_sheet else None
            document: Document = described or row.reader(path if row.streamed else file_bytes(path), options)
    except FormatError as error:
        if named or not row.is_sheet or isinstance(error, NotATextError):
            raise
        # A spreadsheet that lies in a folder may hold anything.
        raise NotATextError(error.message.detail, error.message.remedy, error.message.place) from error
    if not named and not document.is_proven:
        raise NotATextError("nothing in it proves that it is a text.", remedies.NAME_IT)
    return document


def lexicon_format(path: Path) -> Format:
    """The format in which a file is read as a dictionary, though it may not look like one."""
    start = _start(path)
    row = _recognised(start, named=False)
    if row and (row.lexicon or row.streamed):
        return row
    if row is FORMATS["backslash"]:
        return FORMATS["mdf"]
    if row or (start.suffix == ".json" and _recognised(start, named=True)):
        raise TextAsDictionaryError
    if start.root or start.suffix == ".json" or start.text.startswith("PK") or "\0" in start.text:
        remedy = "Use LIFT, a Toolbox or CLDF dictionary, an ELAN lexicon, a spreadsheet or a FLEx backup."
        raise FormatError("it is not a lexicon.", remedy)
    return FORMATS["csv"]


def read_lexicons(path: Path, options: ReadOptions) -> list[ReadLexicon]:
    """One for each language that a dictionary has."""
    row = lexicon_format(path)
    if not row.lexicon:
        own = read_document(path, options).lexicon
        entries = {(entry.citation, entry.homograph) for entry in own.entries}
        return [ReadLexicon(own.entries, own.language, own.gloss_language, used=len(entries))]
    with paused_collector():
        lexicons: list[ReadLexicon] = row.lexicon_reader(path if row.streamed else file_bytes(path), options)
    return lexicons or [ReadLexicon()]


def read_lexicon(path: Path, options: ReadOptions) -> ReadLexicon:
    """For work that has no texts by which to choose among a dictionary's languages."""
    first, *others = read_lexicons(path, options)
    if others:
        raise FormatError(f"it holds {len(others) + 1} languages.", "Use a dictionary of only one.")
    return first
