"""Writing a person's decisions on single words: suggestions accepted or declined, and corrections of any word."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

from igtassist.converters.document import Fillable, ReadOptions, Verdict
from igtassist.converters.patching import record
from igtassist.igt import slots
from igtassist.igt.model import Analysis, Place, Status, Word
from igtassist.igt.slots import SEGMENTATION, Slot
from igtassist.igt.spelling import nfc
from igtassist.workflows import commit


@dataclass(frozen=True)
class Decision:
    analysis: Analysis
    accepted: bool = True  # else it is declined
    corrects: bool = False  # it is the whole word as it is to be, also where that differs from a person's work

    def applied_to(self, word: Word) -> Word:
        """The word with only people's work in it, this decision included."""
        theirs = word.keeping(Status.HUMAN)
        if not self.accepted:
            return theirs
        bare = Word(word.form, kind=word.kind) if self.corrects else theirs
        decided = slots.merge(bare, self.analysis)[0]
        slots.set_status(decided, slots.values(decided), Status.HUMAN)
        return replace(decided, confidence=None)


def recuts(word: Word, analysis: Analysis) -> bool:
    """Whether a word's morphemes must go, and not only what stands under them."""
    old, new = ([(nfc(m.marked), m.type) for m in own.morphemes] for own in (word, analysis))
    return bool(old) and old != new


def _overruled(word: Word, analysis: Analysis, statuses: Collection[Status]) -> list[Slot]:
    wanted, is_recut = slots.values(analysis.as_word()), recuts(word, analysis)
    return [
        slot
        for slot, value in slots.values(word).items()
        if slots.status(word, slot) in statuses
        and (
            nfc(wanted.get(slot, "")) != nfc(value)
            or (is_recut and (slot == SEGMENTATION or slot.morpheme is not None))
        )
    ]


def _disown(document: Fillable, place: Place, decision: Decision) -> list[Slot]:
    """Make what a correction replaces look like a suggestion, which every format knows how to take out."""
    word = document.word(place)
    statuses = (Status.HUMAN,) if document.replaces_guesses or word.doubtful else (Status.HUMAN, Status.GUESS)
    overruled = _overruled(word, decision.analysis, statuses) if decision.corrects else []
    slots.set_status(word, overruled, Status.SUGGESTED)
    return overruled


@contextmanager
def _disowned(document: Fillable, place: Place, decision: Decision) -> Iterator[None]:
    word = document.word(place)
    statuses = {slot: slots.status(word, slot) for slot in slots.values(word)}
    overruled = _disown(document, place, decision)
    try:
        yield
    finally:
        for slot in overruled:
            slots.set_status(word, [slot], statuses[slot])


def as_held(document: Fillable, place: Place, decision: Decision, usual_lines: Collection[str]) -> Analysis | None:
    """A decision's analysis as the file would hold it, or None if it cannot."""
    word = document.word(place)
    if document.sentences[place.sentence].problem:
        return None
    if decision.corrects and word.segmentation_status is Status.HUMAN and recuts(word, decision.analysis):  # noqa: SIM102
        if not document.can_recut(place):
            return None
    with _disowned(document, place, decision):
        return document.fit({place: decision.analysis}, usual_lines).get(place)


def decided(
    kind: type[Fillable],
    data: bytes,
    options: ReadOptions,
    decisions: Mapping[Place, Decision],
    usual_lines: Collection[str],
) -> tuple[Fillable, set[Place]]:
    """A file with these decisions in it, and the places of those that it cannot hold. They stay as they were."""
    misfits: set[Place] = set()
    while True:
        chosen = {place: decision for place, decision in decisions.items() if place not in misfits}
        document, failed = _attempt(kind(data, options), chosen, usual_lines)
        if not failed:
            return document, misfits
        misfits |= failed


def _attempt(
    original: Fillable, decisions: Mapping[Place, Decision], usual_lines: Collection[str]
) -> tuple[Fillable, set[Place]]:
    """This spoils `original`."""
    forms = {place: original.word(place).form for place in decisions}
    for place, decision in decisions.items():
        if overruled := _disown(original, place, decision):
            original.entries.setdefault(place, record.entry_for(original.word(place), overruled, 100))
    going = {place: Verdict.REMOVE for place in decisions if place in original.entries}
    document = _settled(original, going)
    if failed := {place for place in decisions if _is_lost(document, place, forms[place])}:
        return document, failed
    fits = document.fit({place: decision.analysis for place, decision in decisions.items()}, usual_lines)
    if failed := decisions.keys() - fits.keys():
        return document, failed
    fills = {place: fit for place, fit in fits.items() if slots.merge(document.word(place), fit)[1]}
    with suppress(commit.HarmError):
        document = commit.fill(document, fills)
    if failed := fills.keys() - document.entries.keys():
        return document, failed
    verdicts = {place: Verdict.ACCEPT if decisions[place].accepted else Verdict.DECLINE for place in fills}
    document = _settled(document, verdicts)
    return document, {place for place in decisions if not _holds(document.word(place), decisions[place], fits[place])}


def _settled(document: Fillable, verdicts: Mapping[Place, Verdict]) -> Fillable:
    with suppress(commit.HarmError):  # the words are then found as they were
        return commit.settle(document, verdicts) if verdicts else document
    return document


def _is_lost(document: Fillable, place: Place, form: str) -> bool:
    words = document.sentences[place.sentence].words
    return place.word >= len(words) or words[place.word].form != form or words[place.word].suggested


def _holds(word: Word, decision: Decision, fit: Analysis) -> bool:
    wanted, there = slots.values(fit.as_word()), slots.values(word)
    return not word.suggested and (
        not decision.corrects or all(nfc(there.get(s, "")) == nfc(v) for s, v in wanted.items())
    )
