"""Putting guesses into a project's bytes, and taking them out again. Every other byte stays."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from igtassist.converters.flex.project.archive import masked
from igtassist.converters.flex.project.document import ProjectDocument
from igtassist.converters.flex.project.guesses import COMPUTER, OUR_APPROVAL, Guess, approval_of
from igtassist.converters.xml_text import escape, quote
from igtassist.errors import FormatError

VERSION = "7000072"  # of FLEx's data model, since FieldWorks 9.0
_END = b"</languageproject>"
_START = re.compile(rb'<rt [^>]*?\bguid="([^"]*)"[^>]*>')
_LINK = re.compile(rb'<objsur [^>]*?guid="([^"]*)"[^>]*>(?:\r?\n)?')
_EMPTIED = re.compile(rb"(?:<(Analyses|Approves)>\s*</\1>|<(?:Analyses|Approves) ?/>)(?:\r?\n)?")


def check_writable(project: ProjectDocument) -> None:
    if project.objects.version != VERSION:
        detail = f"its data model is version {project.objects.version or 'unknown'}, and only {VERSION} can be written."
        is_older = project.objects.version < VERSION
        raise FormatError(detail, "Open it in FLEx 9, and back it up again." if is_older else "Upgrade igtassist.")
    if COMPUTER not in project.objects.records:
        raise FormatError("it lacks FLEx's computer agent, which is what marks an analysis as a guess.")


def _lines(*lines: str) -> str:
    """FLEx puts each element on a line."""
    return "".join(f"{line}\r\n" for line in lines)


def _links(name: str, guids: Iterable[str], kind: str = "r") -> str:
    links = [f'<objsur guid="{guid}" t="{kind}" />' for guid in guids if guid]
    return _lines(f"<{name}>", *links, f"</{name}>") if links else ""


def _object(kind: str, guid: str, owner: str, *fields: str) -> str:
    start = f'<rt class="{kind}" guid="{guid}"' + (f' ownerguid="{owner}"' if owner else "")
    return _lines(start + ">") + "".join(fields) + _lines("</rt>") if fields else _lines(start + " />")


def _form(texts: Mapping[str, str]) -> str:
    return _lines("<Form>", *(f"<AUni ws={quote(ws)}>{escape(text)}</AUni>" for ws, text in texts.items()), "</Form>")


def _objects(guess: Guess, approval: str, *, with_wordform: bool) -> Iterator[str]:
    guid, ws = guess.guid, quote(guess.writing_system)
    bundles, gloss = guess.bundle_guids, guess.gloss_guid
    if with_wordform:
        fields = (
            _lines('<Checksum val="0" />'),
            _form({guess.writing_system: guess.form}),
            _lines('<SpellingStatus val="0" />'),
        )
        yield _object("WfiWordform", guess.wordform, "", _links("Analyses", [guid], "o"), *fields)
    owned = _links("Meanings", [gloss], "o"), _links("MorphBundles", bundles, "o")
    yield _object(
        "WfiAnalysis",
        guid,
        guess.wordform,
        _links("Category", [guess.category]),
        _links("Evaluations", [approval]),
        *owned,
    )
    for own, (form, link) in zip(bundles, guess.bundles, strict=True):
        text = _lines("<Form>", f"<AStr ws={ws}>", f"<Run ws={ws}>{escape(form)}</Run>", "</AStr>", "</Form>")
        links = {"InflType": link.inflection, "Morph": link.morph, "Msa": link.msa, "Sense": link.sense}
        yield _object("WfiMorphBundle", own, guid, text, *(_links(name, [target]) for name, target in links.items()))
    if gloss:
        yield _object("WfiGloss", gloss, guid, _form(guess.glosses))


def spans(piece: bytes, guids: Collection[bytes]) -> Iterator[tuple[bytes, int, int]]:
    """The guid, start and end of each of these objects in a piece. An object's line break belongs to it."""
    if not guids:
        return
    piece = masked(piece)
    for start in _START.finditer(piece):
        guid, end = start[1].lower(), start.end()
        if guid in guids:
            if not start[0].endswith(b"/>"):
                end = piece.index(b"</rt>", end) + len(b"</rt>")
            yield guid, start.start(), end + _line_break(piece, end)


def without_links(record: bytes, guids: Collection[bytes]) -> bytes:
    """An object without its links to some others, and without the fields that this leaves empty."""
    links = [link for link in _LINK.finditer(masked(record)) if link[1] in guids]
    return _without_empty_fields(_without(record, links))


def _without_empty_fields(record: bytes) -> bytes:
    return _without(record, list(_EMPTIED.finditer(masked(record))))


def _without(record: bytes, matches: Sequence[re.Match[bytes]]) -> bytes:
    for match in reversed(matches):
        record = record[: match.start()] + record[match.end() :]
    return record


@dataclass
class Change:
    """Called with a project's pieces, it gives those of the changed project."""

    gone: set[bytes] = field(default_factory=set)
    owners: set[bytes] = field(default_factory=set)  # of what is gone
    added: dict[bytes, tuple[str, str]] = field(default_factory=dict)  # by owner: a field, and a guid to put into it
    new: bytes = b""  # objects

    def __call__(self, pieces: Iterable[bytes]) -> Iterator[bytes]:
        touched = self.gone | self.owners | self.added.keys()
        for piece in pieces:
            done, parts = 0, []
            for guid, start, end in spans(piece, touched):
                parts += [piece[done:start], self._changed(guid, piece[start:end])]
                done = end
            project_end = masked(piece).find(_END, done)
            if project_end >= 0:
                parts += [piece[done:project_end], self.new]
                done = project_end
            yield b"".join([*parts, piece[done:]])

    def _changed(self, guid: bytes, record: bytes) -> bytes:
        if guid in self.gone:
            return b""
        if guid in self.owners:
            record = without_links(record, self.gone)
        if guid in self.added:
            name, new = self.added[guid]
            holder, closing = _links(name, [new], "o").encode(), f"</{name}>".encode()
            at = masked(record).find(closing)
            if at >= 0:
                return record[:at] + holder.split(b"\r\n")[1] + b"\r\n" + record[at:]
            record = _without_empty_fields(record)
            at = record.index(b">") + 1
            at += _line_break(record, at)
            return record[:at] + holder + record[at:]
        return record


def change(project: ProjectDocument, guesses: Sequence[Guess], gone: Collection[str]) -> Change:
    records, new = project.objects.records, list[str]()
    owners = {records[guid]["owner"] if guid in records else COMPUTER for guid in gone}
    found = Change({guid.encode() for guid in gone}, {guid.encode() for guid in owners})
    approval = "" if OUR_APPROVAL in gone else approval_of(project)
    if guesses and not approval:
        found.added[COMPUTER.encode()] = "Approves", OUR_APPROVAL
        new.append(_object("CmAgentEvaluation", OUR_APPROVAL, COMPUTER))
    for guess in guesses:
        is_new = guess.wordform not in records or guess.wordform in gone
        found.added |= {} if is_new else {guess.wordform.encode(): ("Analyses", guess.guid)}
        new += _objects(guess, approval or OUR_APPROVAL, with_wordform=is_new)
    found.new = "".join(new).encode()
    return found


def _line_break(data: bytes, at: int) -> int:
    return 2 if data[at : at + 2] == b"\r\n" else int(data[at : at + 1] == b"\n")
