"""Putting changes into a project's bytes, and taking objects out of them. Every other byte stays."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from igtassist.converters.flex.project.archive import masked
from igtassist.converters.flex.project.objects import COMPUTER, Objects
from igtassist.converters.flex.project.steps import ObjectChange, Value
from igtassist.converters.xml_text import escape, quote
from igtassist.errors import FormatError

VERSION = "7000072"  # of FLEx's data model, since FieldWorks 9.0
_END = b"</languageproject>"
_START = re.compile(rb'<rt [^>]*?\bguid="([^"]*)"[^>]*>')
_FIELD = re.compile(rb"<(\w+)(?:[^>]*/>|[^>]*>.*?</\1>)(?:\r?\n)?", re.DOTALL)
_LINK = re.compile(rb'<objsur [^>]*?guid="([^"]*)"[^>]*>(?:\r?\n)?')
_TEXT = re.compile(rb'<AUni ws="([^"]*)"(?: ?/>|>[^<]*</AUni>)(?:\r?\n)?')
_EMPTIED = re.compile(rb"(?:<(Analyses|Approves)>\s*</\1>|<(?:Analyses|Approves) ?/>)(?:\r?\n)?")


def check_writable(objects: Objects) -> None:
    if objects.version != VERSION:
        detail = f"its data model is version {objects.version or 'unknown'}, and only {VERSION} can be written."
        is_older = objects.version < VERSION
        raise FormatError(detail, "Open it in FLEx 9, and back it up again." if is_older else "Upgrade igtassist.")
    if COMPUTER not in objects.records or not objects.user:
        raise FormatError("it lacks one of FLEx's agents, which are what marks an analysis as a guess or as approved.")


def _lines(*lines: str) -> bytes:
    """FLEx puts each element on a line."""
    return "".join(f"{line}\r\n" for line in lines).encode()


def _links(guids: Iterable[str], kind: str) -> list[str]:
    return [f'<objsur guid="{guid}" t="{kind}" />' for guid in guids]


def _holding(name: str, lines: Sequence[str]) -> bytes:
    return _lines(f"<{name}>", *lines, f"</{name}>") if lines else b""


def _field(name: str, value: Value, *, is_formatted: bool) -> bytes:
    if isinstance(value, str):
        return _lines(f"<{name} val={quote(value)} />")
    if isinstance(value, tuple):
        return _holding(name, _links(value, "r"))
    return _holding(name, _formatted_texts(value) if is_formatted else _plain_texts(value))


def _plain_texts(texts: Mapping[str, str]) -> list[str]:
    return [f"<AUni ws={quote(ws)}>{escape(text)}</AUni>" for ws, text in texts.items()]


def _formatted_texts(texts: Mapping[str, str]) -> list[str]:
    lines = []
    for ws, text in texts.items():
        lines += [f"<AStr ws={quote(ws)}>", f"<Run ws={quote(ws)}>{escape(text)}</Run>", "</AStr>"]
    return lines


def _new_object(guid: str, change: ObjectChange) -> bytes:
    is_formatted = change.kind == "WfiMorphBundle"
    fields = {name: _field(name, value, is_formatted=is_formatted) for name, value in change.fields.items()}
    fields |= {name: _holding(name, _links(guids, "o")) for name, guids in change.owned.items()}
    start = f'<rt class="{change.kind}" guid="{guid}"'
    if change.owner:
        start += f' ownerguid="{change.owner}"'
    content = b"".join(fields[name] for name in sorted(fields))
    return _lines(start + ">") + content + _lines("</rt>") if content else _lines(start + " />")


def _place_of(record: bytes, name: str) -> tuple[int, int]:
    """The start and the end of a field, or twice the place where it belongs. Fields are in alphabetical order."""
    searched = masked(record)
    fields = list(_FIELD.finditer(searched, searched.index(b">") + 1))
    if own := next((field for field in fields if field[1] == name.encode()), None):
        return own.span()
    later = (field.start() for field in fields if field[1] > name.encode() or field[1] == b"Custom")
    place = next(later, searched.rindex(b"</rt>"))
    return place, place


def _changed_object(record: bytes, change: ObjectChange) -> bytes:
    if b"</rt>" not in record:  # it has no fields yet
        record = re.sub(rb"\s*/>", b">\r\n</rt>", record, count=1)
    for name, value in change.fields.items():
        if isinstance(value, str | tuple):
            start, end = _place_of(record, name)
            record = record[:start] + _field(name, value, is_formatted=False) + record[end:]
        else:
            record = _with_lines(_without_texts(record, name, value), name, _plain_texts(value))
    for name, guids in change.owned.items():
        record = _with_lines(record, name, _links(guids, "o"))
    return record


def _with_lines(record: bytes, name: str, lines: Sequence[str]) -> bytes:
    """An object with some lines at the end of a field, which is made if it is not there."""
    start, end = _place_of(record, name)
    closing = masked(record).rfind(f"</{name}>".encode(), start, end)
    if closing >= 0:
        return record[:closing] + _lines(*lines) + record[closing:]
    return record[:start] + _holding(name, lines) + record[end:]


def _without_texts(record: bytes, name: str, systems: Collection[str]) -> bytes:
    """FLEx may have saved an empty text in a writing system."""
    texts = _TEXT.finditer(masked(record), *_place_of(record, name))
    return _without(record, [text for text in texts if text[1].decode() in systems])


def spans(piece: bytes, guids: Collection[str]) -> Iterator[tuple[str, int, int]]:
    """The guid, start and end of each of these objects in a piece. An object's line break belongs to it."""
    if not guids:
        return
    piece = masked(piece)
    for start in _START.finditer(piece):
        guid, end = start[1].decode().lower(), start.end()
        if guid in guids:
            if not start[0].endswith(b"/>"):
                end = piece.index(b"</rt>", end) + len(b"</rt>")
            yield guid, start.start(), end + _line_break(piece, end)


def _line_break(data: bytes, at: int) -> int:
    return 2 if data[at : at + 2] == b"\r\n" else int(data[at : at + 1] == b"\n")


def _without_links(record: bytes, guids: Collection[str]) -> bytes:
    """An object without its links to some others, and without the fields that this leaves empty."""
    record = _without(record, [link for link in _LINK.finditer(masked(record)) if link[1].decode() in guids])
    return _without(record, list(_EMPTIED.finditer(masked(record))))


def _without(record: bytes, matches: Sequence[re.Match[bytes]]) -> bytes:
    for match in reversed(matches):
        record = record[: match.start()] + record[match.end() :]
    return record


def owners_of(objects: Objects, guids: Iterable[str]) -> set[str]:
    """The only object of ours that is not among the records is the computer's approval."""
    return {objects.records[guid]["owner"] if guid in objects.records else COMPUTER for guid in guids}


@dataclass
class Splice:
    """Called with a project's pieces, it gives those of the changed project."""

    changes: Mapping[str, ObjectChange]
    gone: set[str]
    owners: set[str]  # of what is gone

    def __call__(self, pieces: Iterable[bytes]) -> Iterator[bytes]:
        touched = self.gone | self.owners | self.changes.keys()
        for piece in pieces:
            done, parts = 0, []
            for guid, start, end in spans(piece, touched):
                parts += [piece[done:start], self._changed(guid, piece[start:end])]
                done = end
            project_end = masked(piece).find(_END, done)
            if project_end >= 0:
                parts.append(piece[done:project_end])
                parts += (_new_object(guid, change) for guid, change in self.changes.items() if change.kind)
                done = project_end
            yield b"".join([*parts, piece[done:]])

    def _changed(self, guid: str, record: bytes) -> bytes:
        if guid in self.gone:
            return b""
        if guid in self.owners:
            record = _without_links(record, self.gone)
        return _changed_object(record, self.changes[guid]) if guid in self.changes else record
