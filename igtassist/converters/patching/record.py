"""The record that a file keeps of our suggestions. It holds fingerprints, and none of the linguist's text."""

import json
import re
import zlib
from base64 import urlsafe_b64encode
from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Annotated, Any, NamedTuple, TypeVar

import msgspec
from msgspec import Meta, Struct

from igtassist.errors import FormatError
from igtassist.igt import slots
from igtassist.igt.model import SURE, Line, Status, Word, is_word_line
from igtassist.igt.slots import Slot
from igtassist.igt.spelling import fold, nfc

VERSION = 2
SUGGESTED, UNSURE, REJECTED = "suggested", "unsure", "rejected"
CONFIRMED = "ok"  # any other value of a flag leaves its word flagged
GUESS = "guess"  # the flag for another program's guess, in a format that has none of its own
IN_DOUBT = -1  # stands for the confidence of a word that no longer matched its record
START = '{"igtassist":'

_CODES = {
    Line.MORPH: "m",
    Line.GLOSS: "g",
    Line.CATEGORY: "p",
    Line.CITATION: "c",
    Line.HOMOGRAPH: "h",
    Line.TYPE: "t",
    Line.WORD_GLOSS: "G",
    Line.WORD_CATEGORY: "P",
    Line.CORRECTED: "W",
}
_LINES = {code: line.value for line, code in _CODES.items()}
_DIGITS = urlsafe_b64encode(b"".join(bytes([0, 0, n]) for n in range(64))).decode()[3::4]
_WIDTH = 3  # characters in a slot's fingerprint
_UNFILLED = "." * _WIDTH
PRINT_RANGE = 2**17  # one bit is left to say whether people had used the value
_PIECES = re.compile(r"\w+|\W")


def _encode(number: int, width: int) -> str:
    return "".join(_DIGITS[number >> 6 * place & 63] for place in range(width))


def digest(values: Iterable[str], width: int = 4) -> str:
    return _encode(zlib.crc32(nfc("\n".join(values)).encode()), width)


@lru_cache(maxsize=2**16)
def fingerprint(value: str) -> int:
    """A sum over the value's labels, so that replacing one label shifts every fingerprint by the same amount."""
    return sum(zlib.crc32(piece.encode()) for piece in _PIECES.findall(nfc(value))) % PRINT_RANGE


class Print(NamedTuple):
    fingerprint: int
    attested: bool  # people had given this morpheme that value elsewhere in the file


class Surroundings(NamedTuple):
    """What finds a word again: digests of it and of its neighbours, and how many like it the sentence has."""

    word: str
    before: str
    after: str
    twins: int


def surroundings(words: Sequence[Word]) -> list[Surroundings]:
    names = [digest([word.form], 3) for word in words]
    counts = Counter(names)
    padded = [".", *names, "."]
    return [Surroundings(name, padded[i][0], padded[i + 2][0], min(counts[name], 9)) for i, name in enumerate(names)]


class Entry(Struct, array_like=True, omit_defaults=True):
    """What we did to one word. It is stored as a list, and its texts are packed, to keep Toolbox lines short."""

    number: Annotated[int, Meta(ge=1)]  # among the sentence's tokens
    place: Annotated[str, Meta(pattern=r"^[\w.-]{5}\d$")]
    percent: Annotated[int, Meta(ge=IN_DOUBT, le=100)]
    # A digest of all that we wrote, and then for each line the fingerprints of its slots: `Xy1,m=a4Q,g=R2d0kk`.
    content: Annotated[str, Meta(pattern=r"^[\w-]{3}(,[mgpchtGPW](:[^,=]*)?=([\w-]{3}|\.\.\.){1,99})*$")]
    undo: dict[str, str] = {}

    @property
    def surroundings(self) -> Surroundings:
        return Surroundings(self.place[:3], self.place[3], self.place[4], int(self.place[5]))

    @property
    def check(self) -> str:
        return self.content[:3]

    @property
    def prints(self) -> dict[Slot, Print]:
        return dict(_unpack(self.content[4:]))

    @property
    def is_rejection(self) -> bool:
        """Whether we have written nothing, and only note that the word is not to be filled."""
        return "," not in self.content

    @property
    def flag(self) -> str:
        if self.is_rejection:
            return REJECTED
        return SUGGESTED if self.percent / 100 >= SURE else UNSURE

    def at(self, index: int, around: Surroundings) -> "Entry":
        return msgspec.structs.replace(self, number=index + 1, place="".join(map(str, around)))


@lru_cache(maxsize=2**14)
def _unpack(packed: str) -> tuple[tuple[Slot, Print], ...]:
    found = []
    for name, _, prints in (part.partition("=") for part in packed.split(",") if part):
        line = _LINES[name[0]] + name[1:]
        for index in range(len(prints) // _WIDTH):
            digits = prints[index * _WIDTH : (index + 1) * _WIDTH]
            if digits != _UNFILLED:
                number = sum(_DIGITS.find(digit) << 6 * place for place, digit in enumerate(digits))
                found.append((Slot(line, None if is_word_line(line) else index), Print(number >> 1, bool(number & 1))))
    return tuple(found)


@lru_cache(maxsize=2**14)
def pack(prints: tuple[tuple[Slot, Print], ...], check: str) -> str:
    lines: dict[str, str] = {}
    for slot, its in sorted(prints, key=lambda item: item[0].morpheme or 0):
        so_far = lines.get(slot.line, "").ljust(_WIDTH * (slot.morpheme or 0), ".")
        lines[slot.line] = so_far + _encode(its.fingerprint << 1 | its.attested, _WIDTH)
    named = ((*line.partition(":"), packed) for line, packed in lines.items())
    parts = (f"{_CODES[Line(name)]}{colon}{re.sub('[,=]', '', tag)}={packed}" for name, colon, tag, packed in named)
    return ",".join([check, *parts])


def check_of(values: Iterable[str]) -> str:
    """Unlike the fingerprints, this notices labels that have changed places."""
    return digest(sorted(values), 3)


def use_of(word: Word, slot: Slot) -> tuple[str, str]:
    """A slot's line, and what it is a value for."""
    return slot.line, fold(word.form if slot.morpheme is None else word.morphemes[slot.morpheme].form)


def entry_for(
    word: Word, written: Iterable[Slot], percent: int, attested: Container[tuple[str, str, int]] = ()
) -> Entry:
    """The entry for some filled slots. `Entry.at` gives it its place."""
    now = slots.values(word)
    ours = {slot: now[slot] for slot in written if slot in now}
    numbers = {slot: fingerprint(value) for slot, value in ours.items()}
    prints = {slot: Print(number, (*use_of(word, slot), number) in attested) for slot, number in numbers.items()}
    return Entry(1, ".....0", percent, pack(tuple(prints.items()), check_of(ours.values())), {})


def entry_of(word: Word, attested: Container[tuple[str, str, int]]) -> Entry | None:
    """The entry by which a word will be read with the statuses that it has, if it needs one."""
    if word.doubtful:
        return entry_for(word, slots.with_status(word, Status.GUESS), IN_DOUBT)
    if word.suggested:
        percent = int(100 * (word.confidence or 0.0) + 1e-9)
        return entry_for(word, slots.with_status(word, Status.SUGGESTED), percent, attested)
    return entry_for(word, (), 0) if word.declined else None


class SentenceRecord(Struct, omit_defaults=True, kw_only=True):
    text: str = ""  # a digest of the sentence's tokens
    words: list[Entry] = []

    def describes(self, words: Sequence[Word]) -> bool:
        return self.text == digest(word.form for word in words)

    def set_entries(self, words: Sequence[Word], entries: Mapping[int, Entry]) -> None:
        around = surroundings(words)
        self.text = digest(word.form for word in words)
        self.words = [entries[index].at(index, around[index]) for index in sorted(entries)]


AnyRecord = TypeVar("AnyRecord", bound=Struct)


def dumps(record: Struct) -> str:
    """JSON without white space, which other programs may wrap or trim."""
    content = {"igtassist": VERSION} | msgspec.to_builtins(record)
    return json.dumps(content, separators=(",", ":")).replace(" ", "\\u0020").replace(",{}]", "]")


class Stored(NamedTuple):
    """A record as it stands in a note, line or property."""

    before: str
    content: dict[str, Any]  # empty if it is damaged
    after: str

    @property
    def version(self) -> int:
        return int(self.content.get("igtassist", 0))

    def read(self, kind: type[AnyRecord]) -> AnyRecord | None:
        """None if it does not hold what it should. Its words are then in doubt."""
        try:
            return msgspec.convert(self.content, kind) if self.content else None
        except msgspec.ValidationError:
            return None


def find(text: str) -> Stored | None:
    start = text.find(START)
    if start < 0:
        return None
    try:
        content, end = json.JSONDecoder().raw_decode(text, start)
        version = msgspec.convert(content["igtassist"], int)
    except (ValueError, RecursionError, msgspec.ValidationError):
        return Stored(
            text[:start].strip(), {}, text[max(text.rfind("}") + 1, start) :].strip() if "}" in text[start:] else ""
        )
    if version > VERSION:
        raise FormatError("its suggestions were written by a newer igtassist. Upgrade igtassist to open it.")
    return Stored(text[:start].strip(), content, text[end:].strip())
