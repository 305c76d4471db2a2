"""How a table says who each word's analysis comes from.

`status` has one value for the word. Where its slots differ, a further cell lists them: `morph=human,gloss=suggested`.
"""

import re
from collections.abc import Iterable, Mapping, Sequence

from igtassist.igt import slots
from igtassist.igt.model import SURE, Status, Word, is_word_line
from igtassist.igt.slots import Slot

SLOT_STATUS = "slot_status"  # the heading of the further column
_UNSURE = "unsure"
_DOUBTS = ("guess", "unsure", "suggested")  # statuses, the least trusted first
_LISTED = re.compile(rf"([^\s,=][^,=]*?)(?:\.([1-9]\d?))?=({'|'.join(Status)})\b")


def status_of(word: Word) -> str:
    """The least trusted thing that a word holds."""
    if word.unsure:
        return _UNSURE
    return next((str(its) for its in (Status.SUGGESTED, Status.GUESS, Status.HUMAN) if its in word.statuses), "")


def mixed_slots(word: Word) -> list[Slot]:
    """The filled slots of a word that has more than one status."""
    if word.statuses <= {Status.HUMAN}:
        return []
    # `Word.statuses` does not tell of a person's categories and further glosses, so each slot is asked.
    filled = list(slots.values(word))
    return filled if len({slots.status(word, slot) for slot in filled}) > 1 else []


def slot_cell(word: Word, listed: Iterable[Slot], *, numbered: bool = False) -> str:
    """A cell that covers several morphemes has their slots `numbered`, as `gloss.2`."""
    items = []
    for slot in listed:
        number = f".{slot.morpheme + 1}" if numbered and slot.morpheme is not None else ""
        items.append(f"{slot.line}{number}={slots.status(word, slot)}")
    return ",".join(items)


def read_slot_cell(cell: str, gloss_language: str, morpheme: int = 0) -> dict[Slot, Status]:
    """`morpheme` is the one that slots without a number belong to."""
    found = {}
    for name, number, status in _LISTED.findall(cell):
        line = name.removesuffix(f":{gloss_language}")
        index = int(number) - 1 if number else morpheme
        found[Slot(line, None if is_word_line(line) else index)] = Status(status)
    return found


def set_status(word: Word, status: str, confidence: str, by_slot: Mapping[Slot, Status]) -> None:
    """A word whose `status` a person has cleared, or set to `human`, is all theirs."""
    status = status.lower()
    if status not in (Status.GUESS, Status.SUGGESTED, _UNSURE):
        return
    usual = Status.GUESS if status == Status.GUESS else Status.SUGGESTED
    if slots.SEGMENTATION not in by_slot:  # CLDF gives back a word that was glossed as a whole as a morpheme
        usual = by_slot.get(slots.WORD_GLOSS, usual)
    slots.set_status(word, slots.values(word), usual)
    for slot, its in by_slot.items():
        slots.set_status(word, [slot], its)
    if word.suggested:
        is_given = re.fullmatch(r"0([.,]\d+)?|1([.,]0+)?", confidence)
        word.confidence = float(confidence.replace(",", ".")) if is_given else SURE * (status != _UNSURE)


def set_statuses(words: Sequence[Word], status: str, confidence: str, slot_status: str, gloss_language: str) -> None:
    """From the cells of a sentence's row, which have an item for each word, with or without the punctuation."""
    statuses = status.split()
    if len(statuses) != len(words):
        words = [word for word in words if word.is_word]
    if len(statuses) != len(words):
        least_trusted = next((doubt for doubt in _DOUBTS if doubt in status.lower()), "")
        statuses = [least_trusted] * len(words)
    confidences = iter(confidence.split())
    by_slot = slot_status.split()
    slot_cells = iter(by_slot if len(by_slot) == len(words) else ())
    for word, its in zip(words, statuses, strict=True):
        set_status(word, its, next(confidences, ""), read_slot_cell(next(slot_cells, ""), gloss_language))
