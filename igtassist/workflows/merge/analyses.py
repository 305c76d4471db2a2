"""What a word of the original becomes, once it has got an analysis from the glossed text."""

from collections.abc import Collection
from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from igtassist.converters.eaf.document import EafDocument
from igtassist.igt import leipzig, slots
from igtassist.igt.model import Analysis, Line, Place, Status, Word
from igtassist.igt.slots import SEGMENTATION, Slot
from igtassist.igt.spelling import fold, nfc, plain
from igtassist.workflows.merge.counterparts import is_respelling

_SLIP = 2  # letters in a whole word


def fitted(document: EafDocument, place: Place, glossed: Word, lines: Collection[str] | None) -> Word | None:
    """An analysis in the original's own terms, with its statuses. None if there is no place for it.

    Of the further lines it keeps those that the original has, and `lines`. None keeps them all.
    """
    old = document.word(place)
    if lines is not None and not leipzig.glosses(glossed.morphemes):
        lines = {*lines, Line.WORD_GLOSS}  # it may be the only gloss that the word has
    # A hyphenated gloss of the whole word can be paired with the morphs that are there.
    word = Word(old.form, [] if glossed.morphemes else old.morphemes)
    analysis = document.fit(place, word, Analysis().with_lines_of(glossed), lines)
    if analysis is None:
        return None
    word = slots.as_human(analysis.as_word(old.form))
    word.kind = old.kind
    if glossed.statuses != {Status.HUMAN}:
        is_cut_alike = len(word.morphemes) == len(glossed.morphemes)
        confirmed = slots.with_status(glossed, Status.HUMAN) if is_cut_alike else {}
        status = Status.SUGGESTED if glossed.suggested else Status.GUESS
        slots.set_status(word, slots.values(word).keys() - confirmed.keys(), status)
        word.confidence = glossed.confidence
    return word if word.statuses else None


def has_gloss(word: Word) -> bool:
    """In any language."""
    return any(slot.line.startswith((Line.GLOSS, Line.WORD_GLOSS)) for slot in slots.values(word))


def work_in(word: Word) -> Word:
    """What a person has given a word, or may have."""
    return word if word.doubtful else word.keeping(Status.HUMAN)


def _morphs(word: Word) -> list[str]:
    """Programs differ on which side of a boundary has the mark."""
    return [fold(morpheme.form).strip(leipzig.ZERO) for morpheme in word.morphemes]


def _letters(morphs: list[str]) -> str:
    return plain("".join(morphs))


def _is_cut_otherwise(one: Word, other: Word) -> bool:
    return bool(one.morphemes and other.morphemes) and _morphs(one) != _morphs(other)


def clashes(old: Word, new: Word) -> list[Slot]:
    """The slots in which a person's work in the original is not what the glossed text has."""
    work = work_in(old)
    ours, theirs = slots.values(work), slots.values(new)
    found = [SEGMENTATION] if _is_cut_otherwise(work, new) else []
    # A person's values on further lines can stay beside the new ones, but those that are in doubt would go.
    compared = (slot for slot in ours if slot != SEGMENTATION and (slot in theirs or old.doubtful))
    return found + [slot for slot in compared if nfc(ours[slot]) != nfc(theirs.get(slot, ""))]


def has_respelled_morphs(old: Word, new: Word) -> bool:
    """Whether the two have the same boundaries as far as one can tell, and differ only in their letters."""
    ours, theirs = _morphs(old), _morphs(new)
    if len(ours) != len(theirs) or "".join(ours) == "".join(theirs):
        return False
    # Another word of the same shape must not have its glosses put under these morphs.
    return all(map(is_respelling, ours, theirs)) and Levenshtein.distance(*map(_letters, (ours, theirs))) <= _SLIP


def completed(old: Word, new: Word) -> Word:
    """The old word, with what the new one has in the slots where it has no work of a person's."""
    has_proposal = bool(old.statuses - {Status.HUMAN})
    is_settled = old.glossed or old.declined
    if Status.HUMAN not in new.statuses and (has_proposal or is_settled):
        return old
    word = _over(old.keeping(Status.HUMAN), new)
    return word if word.glossed or not old.declined else replace(word, declined=old.declined)


def replaced(old: Word, new: Word) -> Word:
    """The new word, with the old one's work on the lines that it does not have."""
    rest = old.keeping(Status.HUMAN)
    is_recut = _is_cut_otherwise(rest, new)
    if is_recut and has_respelled_morphs(rest, new):
        for morpheme, theirs in zip(rest.morphemes, new.morphemes, strict=True):
            morpheme.form = theirs.form
    elif is_recut:
        rest.morphemes = []
    for slot in slots.values(rest).keys() & slots.values(new).keys() - {SEGMENTATION}:
        slots.put(rest, slot, "")
    return _over(rest, new)


def _over(word: Word, new: Word) -> Word:
    """Fill the empty slots of a copy."""
    filled = slots.values(word)
    if new.morphemes and not word.morphemes:
        word.morphemes, word.segmentation_status = slots.copy(new).morphemes, new.segmentation_status
    for slot, value in slots.values(new).items():
        if slot != SEGMENTATION and slot not in filled:
            slots.put(word, slot, value, slots.status(new, slot))
    word.confidence, word.declined = new.confidence, False
    # Where morphs and glosses are hyphenated, a gloss of the whole word then stands in the place of the morphs'.
    word.misaligned = bool(word.morphemes and word.gloss) and not leipzig.glosses(word.morphemes)
    return word


def flagged(document: EafDocument, number: int, word: Word) -> Word:
    """The flag for a guess covers a whole word. Where it would cover more, the guess becomes an unsure suggestion."""
    guessed = slots.with_status(word, Status.GUESS)
    if not guessed or (word.statuses == {Status.GUESS} and document.flags_words(number)):
        return word
    unsure = slots.copy(word)
    slots.set_status(unsure, guessed, Status.SUGGESTED)
    return unsure


def described(word: Word, differing: Collection[Slot] = ()) -> str:
    """Its morphs and glosses, and whichever further lines differ."""
    gloss, values = leipzig.gloss_of(word), slots.values(word)
    further = (slot for slot in differing if slot in values and slot.line not in (Line.MORPH, Line.GLOSS))
    parts = [leipzig.segmentation(word.morphemes), f"‘{gloss}’" if gloss else ""]
    parts += [f"({slot.line}: {values[slot]})" for slot in further if values[slot] != gloss]
    return " ".join(filter(None, parts))
