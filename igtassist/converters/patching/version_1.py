"""Reading records of version 1, whose entries are turned into those of today."""

import hashlib
import re
from collections.abc import Callable, Iterable, Mapping, Sequence

from msgspec import Struct

from igtassist.converters.patching import record
from igtassist.converters.patching.record import Entry, Print
from igtassist.igt import leipzig, slots
from igtassist.igt.model import Line, Word
from igtassist.igt.slots import SEGMENTATION, WORD_GLOSS, Slot
from igtassist.igt.spelling import nfc


class OldEntry(Struct, array_like=True):
    packed: str  # `m:df40e0,0:f1495d`: `m` is the segmentation, `w` the word's gloss, a number a morpheme's
    percent: int
    replaced: dict[str, str] = {}

    @property
    def prints(self) -> dict[Slot, str]:
        return {slot_named(name): value for name, value in re.findall(r"(m|w|\d{1,2}):(\w+)", self.packed)}

    def matches(self, word: Word, details: str = "") -> bool:
        return all(fingerprint(word, slot, details) == value for slot, value in self.prints.items())

    def migrated(self, word: Word, details: str = "") -> Entry:
        """An entry that will find the word as unchanged, or as edited, as this one does."""
        now, prints = slots.values(word), {}
        for slot, old in self.prints.items():
            unchanged = fingerprint(word, slot, details) == old
            prints[slot] = Print(record.fingerprint(now[slot] if unchanged else old), False)
            if unchanged and slot == SEGMENTATION and details:
                # What FLExText keeps with the morphemes was part of their fingerprint.
                extras = (its for its in now if its.morpheme is not None and its.line != Line.GLOSS)
                prints |= {its: Print(record.fingerprint(now[its]), False) for its in extras}
        check = record.check_of(now[slot] for slot in prints if slot in now)
        content = record.pack(tuple(prints.items()), check)
        return Entry(1, ".....0", min(max(self.percent, 0), 100), content, dict(self.replaced))


def slot_named(name: str) -> Slot:
    return {"m": SEGMENTATION, "w": WORD_GLOSS}.get(name) or Slot(Line.GLOSS.value, int(name))


def digest(values: Iterable[str]) -> str:
    return hashlib.sha256(nfc("\n".join(values)).encode()).hexdigest()[:6]


def fingerprint(word: Word, slot: Slot, details: str = "") -> str:
    if slot == WORD_GLOSS:
        return word.gloss and digest([word.gloss])
    if slot.morpheme is None:
        return digest([leipzig.segmentation(word.morphemes), details]) if word.morphemes else ""
    morpheme = word.morphemes[slot.morpheme] if slot.morpheme < len(word.morphemes) else None
    return digest([morpheme.form, morpheme.gloss]) if morpheme and morpheme.gloss else ""


def names_of(words: Sequence[Word]) -> list[str]:
    """What version 1 called a sentence's words, after their number and a full stop."""
    counts: dict[str, int] = {}
    names = []
    for word in words:
        name = digest([word.corrected or word.form])[:4]
        counts[name] = counts.get(name, -1) + 1
        names.append(f"{name}{counts[name] or ''}")
    return names


def migrated(
    words: Sequence[Word], entries: Mapping[str, OldEntry], details: Callable[[int], str] = lambda index: ""
) -> dict[int, Entry]:
    """Each entry's word: the one with its spelling or, if that has changed, the one in its place with its analysis."""
    by_name = {name: index for index, name in enumerate(names_of(words))}
    found = {by_name[name]: entry for key, entry in entries.items() if (name := key.partition(".")[2]) in by_name}
    for key, entry in entries.items():
        number, _, name = key.partition(".")
        index = int(number[:6]) - 1 if number.isdecimal() else len(words)
        is_free = name not in by_name and index not in found and 0 <= index < len(words)
        if is_free and entry.matches(words[index], details(index)):
            found[index] = entry
    return {index: entry.migrated(words[index], details(index)) for index, entry in found.items()}
