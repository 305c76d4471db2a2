"""The record that a file keeps of our suggestions, and telling them from the linguist's work."""

import hashlib
import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from igtassist import leipzig
from igtassist.errors import FormatError
from igtassist.igt import SURE, Analysis, Status, Word
from igtassist.spelling import nfc

VERSION = 1
# The slots of a word that we can fill. A gloss under the linguist's own morpheme is named by its index.
SEGMENTATION, WORD_GLOSS = "m", "w"
SUGGESTED, UNSURE = "suggested", "unsure"
GUESS = "guess"  # the flag for another program's guess, in a format that has none of its own


def digest(values: Iterable[str]) -> str:
    return hashlib.sha256(nfc("\n".join(values)).encode()).hexdigest()[:8]


@dataclass
class Entry:
    """What we did to one word."""

    slots: list[str]
    fingerprint: str
    percent: int
    replaced: dict[str, str] = field(default_factory=dict)  # what each slot held before, as it was written

    @property
    def flag(self) -> str:
        return SUGGESTED if self.percent >= 100 * SURE else UNSURE

    def to_json(self) -> list[Any]:
        return [",".join(self.slots), self.fingerprint, self.percent, *([self.replaced] if self.replaced else [])]

    @classmethod
    def from_json(cls, data: list[Any]) -> "Entry":
        slots, fingerprint, percent, *replaced = data
        old = {str(slot): str(text) for slot, text in dict(*replaced).items()}
        return cls([slot for slot in slots.split(",") if slot], str(fingerprint), int(percent), old)


def fingerprint(word: Word, slots: list[str], details: str = "") -> str:
    values = [word.gloss] if WORD_GLOSS in slots else []
    if slots != [WORD_GLOSS]:
        values += [leipzig.segmentation(word.morphemes), *(m.gloss for m in word.morphemes)]
    return digest([*values, details])


def merge(word: Word, analysis: Analysis) -> tuple[Word, Entry]:
    """The word with an analysis in whatever slots hold no human work, and the entry that says so."""
    filled, slots = replace(word, aside=""), []
    if analysis.morphemes and not (word.morphemes and word.segmentation_status is Status.HUMAN):
        filled.morphemes, slots = list(map(replace, analysis.morphemes)), [SEGMENTATION]
    elif analysis.morphemes:
        filled.morphemes = list(map(replace, word.morphemes))
        for index, (old, new) in enumerate(zip(word.morphemes, analysis.morphemes, strict=True)):
            if not (old.gloss and old.status is Status.HUMAN):
                filled.morphemes[index] = replace(old, gloss=new.gloss, typed_gloss=new.typed_gloss)
                slots.append(str(index))
    if analysis.gloss and not word.has_word_gloss:
        filled.gloss = analysis.gloss
        slots.append(WORD_GLOSS)
    entry = Entry(slots, fingerprint(filled, slots), int(100 * analysis.confidence + 1e-9))
    judge(filled, entry)
    return filled, entry


def judge(word: Word, entry: Entry, details: str = "") -> None:
    """Set the statuses of a word that is on record and still flagged: write-back rule 4."""
    untouched = fingerprint(word, entry.slots, details) == entry.fingerprint
    status = Status.SUGGESTED if untouched else Status.HUMAN
    if SEGMENTATION in entry.slots:
        word.segmentation_status = status
    for index, morpheme in enumerate(word.morphemes):
        if SEGMENTATION in entry.slots or str(index) in entry.slots:
            morpheme.status = status
    if WORD_GLOSS in entry.slots:
        word.gloss_status = status
    if untouched:
        word.confidence = entry.percent / 100
    else:
        word.declined = not (word.analysed if entry.slots != [WORD_GLOSS] else word.gloss)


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
    """The record at the end of a note, line or property."""
    start = text.find('{"igtassist":')
    if start < 0:
        return None
    try:
        content: dict[str, Any] = json.JSONDecoder().raw_decode(text, start)[0]
        newer = content["igtassist"] > VERSION
        content["words"] = {key: Entry.from_json(entry) for key, entry in content.get("words", {}).items()}
    except (ValueError, TypeError, AttributeError, RecursionError):
        return None  # its words then count as guesses, which nothing learns from or removes
    if newer:
        raise FormatError("its suggestions were written by a newer igtassist. Upgrade igtassist to open it.")
    return content


def word_keys(words: Iterable[Word]) -> list[str]:
    """Names for a sentence's words that outlast the adding or removing of other words."""
    counts: dict[str, int] = {}
    keys = []
    for word in words:
        name = digest([word.form])[:4]
        counts[name] = counts.get(name, -1) + 1
        keys.append(f"{name}{counts[name] or ''}")
    return keys


def match(
    words: list[Word], entries: dict[str, Entry], details: Callable[[int], str] = lambda index: ""
) -> dict[int, Entry]:
    """Each entry's word: the one of that name or, if it has been respelled, the one with that analysis."""
    left = dict(entries)
    found = {index: left.pop(key) for index, key in enumerate(word_keys(words)) if key in left}
    for entry in left.values():
        for index, word in enumerate(words):
            if index not in found and fingerprint(word, entry.slots, details(index)) == entry.fingerprint:
                found[index] = entry
                break
    return found
