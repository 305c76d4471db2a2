"""The record that a file keeps of our suggestions, and telling them from the linguist's work."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from igtassist.errors import FormatError
from igtassist.igt import leipzig
from igtassist.igt.model import SURE, Analysis, Status, Word
from igtassist.igt.spelling import nfc

VERSION = 1
# The slots of a word that we can fill. A gloss under the linguist's own morpheme is named by its index.
SEGMENTATION, WORD_GLOSS = "m", "w"
SUGGESTED, UNSURE = "suggested", "unsure"
CONFIRMED = "ok"  # any other value of a flag leaves its word flagged
GUESS = "guess"  # the flag for another program's guess, in a format that has none of its own
_START = '{"igtassist":'
_TABLES = ("roles", "was", "asides", "endings", "lines")


def digest(values: Iterable[str]) -> str:
    return hashlib.sha256(nfc("\n".join(values)).encode()).hexdigest()[:6]


@dataclass
class Entry:
    """What we did to one word."""

    prints: dict[str, str]  # for each slot that we filled, a fingerprint of what we wrote
    percent: int
    replaced: dict[str, str] = field(default_factory=dict)  # what stood there before, as it was written

    @property
    def slots(self) -> list[str]:
        """The places that were written to. Our own segmentation has its glosses inside it."""
        return [slot for slot in self.prints if SEGMENTATION not in self.prints or not slot.isdecimal()]

    @property
    def flag(self) -> str:
        return SUGGESTED if self.percent / 100 >= SURE else UNSURE

    def to_json(self) -> list[Any]:
        prints = ",".join(f"{slot}:{value}" for slot, value in self.prints.items())
        return [prints, self.percent, self.replaced] if self.replaced else [prints, self.percent]

    @classmethod
    def from_json(cls, data: list[Any]) -> "Entry":
        prints, percent, *replaced = data
        old = {str(slot): str(text) for slot, text in dict(*replaced).items()}
        return cls(dict(re.findall(r"(m|w|\d{1,3}):(\w+)", prints)), int(percent), old)


def fingerprint(word: Word, slot: str, details: str = "") -> str:
    """Of what a slot holds, or "" if it is blank. `details` is whatever else the format keeps with morphemes."""
    if slot == WORD_GLOSS:
        return word.gloss and digest([word.gloss])
    if slot == SEGMENTATION:
        return digest([leipzig.segmentation(word.morphemes), details]) if word.morphemes else ""
    morpheme = word.morphemes[int(slot)] if int(slot) < len(word.morphemes) else None
    return digest([morpheme.form, morpheme.gloss]) if morpheme and morpheme.gloss else ""


def merge(word: Word, analysis: Analysis) -> tuple[Word, Entry]:
    """The word with an analysis in whatever slots hold no human work, and the entry that says so."""
    filled, slots = replace(word, aside=""), []
    if analysis.morphemes and not (word.morphemes and word.segmentation_status is Status.HUMAN):
        filled.morphemes, slots = list(map(replace, analysis.morphemes)), [SEGMENTATION]
        slots += [str(index) for index, morpheme in enumerate(analysis.morphemes) if morpheme.gloss]
    elif analysis.morphemes:
        filled.morphemes = list(map(replace, word.morphemes))
        for index, (old, new) in enumerate(zip(word.morphemes, analysis.morphemes, strict=True)):
            if not (old.gloss and old.status is Status.HUMAN):
                filled.morphemes[index] = replace(old, gloss=new.gloss, typed_gloss=new.typed_gloss)
                slots.append(str(index))
    if analysis.gloss and not word.has_word_gloss:
        filled.gloss = analysis.gloss
        slots.append(WORD_GLOSS)
    entry = Entry({slot: fingerprint(filled, slot) for slot in slots}, int(100 * analysis.confidence + 1e-9))
    judge(filled, entry)
    return filled, entry


def set_status(word: Word, slots: Iterable[str], status: Status) -> None:
    for slot in slots:
        if slot == WORD_GLOSS:
            word.gloss_status = status
        elif slot == SEGMENTATION:
            word.segmentation_status = status
            for morpheme in word.morphemes:
                morpheme.status = status
        elif int(slot) < len(word.morphemes):
            word.morphemes[int(slot)].status = status


def judge(word: Word, entry: Entry, details: str = "") -> None:
    """Set the statuses of a word that is on record and still flagged: write-back rule 4."""
    now = {slot: fingerprint(word, slot, details) for slot in entry.prints}
    # A gloss of the whole word beside morphemes is an extra: deleting it says nothing about them.
    essential = [slot for slot in now if slot != WORD_GLOSS] or [WORD_GLOSS]
    if any(value not in ("", entry.prints[slot]) for slot, value in now.items()):
        set_status(word, now, Status.HUMAN)
        word.declined = not (word.gloss if essential == [WORD_GLOSS] else word.analysed)
    elif not all(now.get(slot) for slot in essential):
        # What is left of a declined suggestion is neither approved, nor ours to take away.
        set_status(word, now, Status.GUESS)
        word.declined = True
    else:
        set_status(word, now, Status.SUGGESTED)
        word.confidence = entry.percent / 100


def mark_as_guess(word: Word) -> None:
    """For a flagged word that is not on record: neither ours to remove, nor fit to learn from."""
    word.segmentation_status = Status.GUESS if word.morphemes else Status.HUMAN
    word.gloss_status = Status.GUESS if word.gloss else Status.HUMAN
    for morpheme in word.morphemes:
        morpheme.status = Status.GUESS


def dumps(content: dict[str, Any]) -> str:
    """JSON without white space, which other programs may wrap or trim."""
    kept = {"igtassist": VERSION} | {key: value for key, value in content.items() if value not in ({}, [], None)}
    return json.dumps(kept, separators=(",", ":")).replace(" ", "\\u0020")


def find(text: str) -> dict[str, Any] | None:
    """The record in a note, line or property."""
    start = text.find(_START)
    if start < 0:
        return None
    try:
        content: dict[str, Any] = json.JSONDecoder().raw_decode(text, start)[0]
        if content["igtassist"] > VERSION:
            raise FormatError("its suggestions were written by a newer igtassist. Upgrade igtassist to open it.")
        content["words"] = {key: Entry.from_json(entry) for key, entry in content.get("words", {}).items()}
    except (ValueError, TypeError, AttributeError, RecursionError, OverflowError):
        return None  # its words then count as guesses, which nothing learns from or removes
    return content if all(isinstance(content.get(key, {}), dict) for key in _TABLES) else None


def around(text: str) -> tuple[str, str]:
    """What stands before and after a record that `find` can read."""
    start = text.index(_START)
    return text[:start].strip(), text[json.JSONDecoder().raw_decode(text, start)[1] :].strip()


def word_keys(words: Iterable[Word]) -> list[str]:
    """Names for a sentence's words: a number, and a part that outlasts the adding or removing of other words."""
    counts: dict[str, int] = {}
    keys = []
    for number, word in enumerate(words, 1):
        name = digest([word.form])[:4]
        counts[name] = counts.get(name, -1) + 1
        keys.append(f"{number}.{name}{counts[name] or ''}")
    return keys


def match(
    words: list[Word], entries: dict[str, Entry], details: Callable[[int], str] = lambda index: ""
) -> dict[int, Entry]:
    """Each entry's word: the one with its spelling or, if that has changed, the one in its place with its analysis."""
    by_name = {key.partition(".")[2]: index for index, key in enumerate(word_keys(words))}
    found = {by_name[name]: entry for key, entry in entries.items() if (name := key.partition(".")[2]) in by_name}
    for key, entry in entries.items():
        number, _, name = key.partition(".")
        index = int(number[:6]) - 1 if number.isdecimal() else len(words)
        if name not in by_name and index not in found and 0 <= index < len(words):
            now = {slot: fingerprint(words[index], slot, details(index)) for slot in entry.prints}
            found |= {index: entry} if now == entry.prints else {}
    return found
