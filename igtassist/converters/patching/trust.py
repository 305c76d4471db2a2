"""Telling our suggestions from the linguist's work, slot by slot: write-back rules 4 and 5."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from igtassist.converters.patching import record
from igtassist.converters.patching.matching import Matches
from igtassist.converters.patching.record import IN_DOUBT, PRINT_RANGE, Entry, Print
from igtassist.igt import leipzig, slots
from igtassist.igt.model import Line, Place, Sentence, Status, Word
from igtassist.igt.slots import SEGMENTATION, WORD_GLOSS, Slot
from igtassist.igt.spelling import translation_words

_REPEATED = 2  # the same change to a label in so many suggestions is taken for a replacement throughout


class _Change(NamedTuple):
    place: Place
    use: tuple[str, str]
    old: Print
    new: str


def uses_in(words: Iterable[Word]) -> set[tuple[str, str, int]]:
    """Each line, what it has a value for, and that value's fingerprint."""
    distinct = {(*record.use_of(word, slot), value) for word in words for slot, value in slots.values(word).items()}
    return {(line, form, record.fingerprint(value)) for line, form, value in distinct}


def _on_todays_lines(prints: dict[Slot, Print], now: Mapping[Slot, str]) -> dict[Slot, Print]:
    """A gloss line whose language has been renamed, or is no longer the main one, is found by its content."""

    def row(cells: Mapping[Slot, int], line: str) -> dict[int | None, int]:
        return {slot.morpheme: number for slot, number in cells.items() if slot.line == line}

    then = {slot: its.fingerprint for slot, its in prints.items()}
    today = {slot: record.fingerprint(value) for slot, value in now.items()}
    if then.items() <= today.items():
        return prints
    moved: dict[str, str] = {}
    for line in dict.fromkeys(slot.line for slot in prints):
        kin = (its.line for its in now if its.line.partition(":")[0] == line.partition(":")[0])
        free = (other for other in dict.fromkeys((line, *kin)) if other not in moved.values())
        moved[line] = next((other for other in free if row(then, line).items() <= row(today, other).items()), line)
    return {Slot(moved[slot.line], slot.morpheme): its for slot, its in prints.items()}


def _is_label_change(group: list[_Change], sentences: Sequence[Sentence]) -> bool:
    """Whether one change, made in several places, was to a label. The old value is known only by its fingerprint."""
    first = group[0]
    is_label = [is_label for piece, is_label in leipzig.label_runs(first.new) if piece.isalnum()]
    if len(group) < _REPEATED or not any(is_label):
        return False
    if len({change.use for change in group}) > 1:
        return True
    # A new stem gets its gloss from the translation or, if it is a name, from its own spelling.
    sentence = sentences[first.place.sentence]
    sources = [first.use[1], *translation_words(" ".join(sentence.translations.values()))]
    guessed = {record.fingerprint(gloss) for source in sources for gloss in (source, source.lower(), source.title())}
    return all(is_label) and first.old.fingerprint not in guessed


def _replaced_throughout(changes: list[_Change], sentences: Sequence[Sentence]) -> set[_Change]:
    """The changes that look like a label, or a gloss of the linguist's, having been replaced everywhere.

    That reviews no word. Correcting a gloss that only we had given does, in however many places.
    """
    groups: dict[tuple[str, int], list[_Change]] = {}
    for change in changes:
        shift = (record.fingerprint(change.new) - change.old.fingerprint) % PRINT_RANGE
        groups.setdefault((change.use[0], shift), []).append(change)
    suspects = [
        group
        for group in groups.values()
        if any(change.old.attested for change in group) or _is_label_change(group, sentences)
    ]
    if not suspects:
        return set()
    left = uses_in(word for sentence in sentences for word in sentence.words)
    gone = (group for group in suspects if not any((*change.use, change.old.fingerprint) in left for change in group))
    return {change for group in gone for change in group}


def doubt(word: Word, entry: Entry | None = None, ours: Iterable[Slot] | None = None) -> Entry:
    """Leave a word unreviewed, neither learned from nor removed. The entry keeps it so until it is edited."""
    doubted = [slot for slot in (slots.values(word) if ours is None else ours) if slot in slots.values(word)]
    slots.set_status(word, doubted, Status.GUESS)
    word.doubtful, word.confidence = bool(doubted), None
    renewed = record.entry_for(word, doubted, IN_DOUBT)
    renewed.undo = entry.undo if entry else {}
    return renewed


def judge(sentences: Sequence[Sentence], matches: Matches) -> dict[Place, Entry]:
    """Set the statuses of the words that are on record and still flagged. Returns their entries."""

    def word_at(place: Place) -> Word:
        return sentences[place.sentence].words[place.word]

    entries = dict(matches.certain)
    recorded: dict[Place, tuple[dict[Slot, Print], dict[Slot, str]]] = {}
    changes: dict[Place, list[_Change]] = {}
    for place, entry in entries.items():
        word = word_at(place)
        now = slots.values(word)
        prints = _on_todays_lines(entry.prints, now)
        recorded[place] = prints, now
        differing = (s for s, its in prints.items() if s in now and record.fingerprint(now[s]) != its.fingerprint)
        changes[place] = [_Change(place, record.use_of(word, slot), prints[slot], now[slot]) for slot in differing]
    replaced = _replaced_throughout([change for own in changes.values() for change in own], sentences)
    for place, (prints, now) in recorded.items():
        word, entry = word_at(place), entries[place]
        if changes[place] and replaced.issuperset(changes[place]):
            entries[place] = doubt(word, entry, prints)
        else:
            is_whole = all(slot in now for slot in prints)
            reordered = is_whole and record.check_of(now[slot] for slot in prints) != entry.check
            _set_statuses(word, entry, list(prints), now, edited=bool(changes[place]) or reordered)
    for place, entry in matches.uncertain.items():
        word = word_at(place)
        now = slots.values(word)
        intact = all(record.fingerprint(now.get(slot, "")) == its.fingerprint for slot, its in entry.prints.items())
        if entry.is_rejection:
            entries[place], word.declined = entry, not word.glossed
        elif now:
            entries[place] = doubt(word, entry, entry.prints if intact else None)
    return entries


def _set_statuses(word: Word, entry: Entry, ours: list[Slot], now: Mapping[Slot, str], *, edited: bool) -> None:
    # The other lines are extras: deleting one of them says nothing about the analysis.
    essential = [slot for slot in ours if slot == SEGMENTATION or slot.line == Line.GLOSS] or [WORD_GLOSS]
    if entry.is_rejection:
        word.declined = not word.glossed
    elif edited:
        slots.set_status(word, now if SEGMENTATION in ours else ours, Status.HUMAN)
        word.declined = not (word.gloss if essential == [WORD_GLOSS] else word.analysed)
    elif not all(slot in now for slot in essential if slot in ours) or not any(slot in now for slot in ours):
        # What is left of a declined suggestion is neither approved, nor ours to take away.
        slots.set_status(word, ours, Status.GUESS)
        word.declined = True
    elif entry.percent == IN_DOUBT:
        doubt(word, entry, ours)
    else:
        slots.set_status(word, ours, Status.SUGGESTED)
        word.confidence = entry.percent / 100
        theirs = [slot for slot in now if slot.morpheme is not None and slot not in ours]
        if SEGMENTATION in ours and theirs:
            # Someone has built on our morphemes, so these are no longer ours to take away.
            slots.set_status(word, [SEGMENTATION, *theirs], Status.HUMAN)
