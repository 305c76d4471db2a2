"""A model's analysis as it would be saved in a word's file, which is how the reviewer sees it and finds it."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from igtassist.igt import slots
from igtassist.igt.model import Analysis, Place, Sentence, Status, Word
from igtassist.igt.slots import SEGMENTATION, Slot
from igtassist.igt.spelling import nfc
from igtassist.models.examples import fits, parse_of
from igtassist.project.uses import SentenceAddress
from igtassist.workflows.recordings import Recording, Unplayable
from igtassist.workflows.review import typed
from igtassist.workflows.review.board import Row
from igtassist.workflows.review.under_review import UnderReview


class Origin(NamedTuple):
    """Where a row comes from."""

    file: UnderReview
    number: int  # of the sentence in its file
    text: int  # the first row of its text
    recording: Recording | Unplayable

    @property
    def address(self) -> SentenceAddress:
        return SentenceAddress(self.file.path, self.number)

    def fit(self, index: int, word: Word, analysis: Analysis) -> Analysis | None:
        """An analysis of one of the row's words in its file's own terms, or None if there is no place for it."""
        return self.file.original.fit(Place(self.number, index), word, analysis, self.file.usual_lines)


def over(theirs: Word, proposal: Word, overruling: Collection[Slot]) -> Word:
    """People's work, with a proposal in its empty slots and in those that it overrules, which it may also empty."""
    new = Word(theirs.form, kind=theirs.kind)
    wanted, held = slots.values(proposal), slots.values(theirs)
    has_other_cut = bool(proposal.morphemes) and not typed.is_cut_alike(theirs.morphemes, proposal.morphemes)
    is_recut = has_other_cut and (SEGMENTATION in overruling or not theirs.morphemes)
    new.morphemes = slots.as_human(proposal if is_recut else theirs).morphemes
    for slot in dict.fromkeys((*held, *wanted, *overruling)):
        if slot == SEGMENTATION or (is_recut and slot.is_of_morphemes):
            continue
        value, old = wanted.get(slot, ""), held.get(slot, "")
        is_overruled = slot in overruling and nfc(value) != nfc(old)
        if slot.morpheme is None or slot.morpheme < len(new.morphemes):
            slots.put(new, slot, value if is_overruled or not old else old)
    return new


def peoples_work(word: Word) -> Word:
    """What people have put into a word, less glosses that pair with nothing, which are to be replaced."""
    theirs = word.keeping(Status.HUMAN)
    return replace(theirs, gloss="") if theirs.misaligned else theirs


def completes(row: Row, index: int, analysis: Analysis | Word) -> bool:
    """Whether an analysis only fills a word that waits for review, and goes against nobody's work."""
    if index not in row.offers:
        return False
    given = peoples_work(row.source.words[index]).morphemes
    return not (given and analysis.morphemes) or fits(parse_of(analysis.morphemes), parse_of(given))


def as_offered(row: Row, origin: Origin, index: int, analysis: Analysis) -> Analysis:
    """A model's analysis as it would be saved for this word."""
    theirs = peoples_work(row.source.words[index])
    fitted = analysis if analysis.source == "file" else origin.fit(index, theirs, analysis)
    if fitted is None or not completes(row, index, analysis):
        return analysis
    completed = over(theirs, fitted.as_word(), ())
    if theirs.morphemes:
        completed = origin.file.original.as_held(Place(origin.number, index), completed)
    return analysis.with_lines_of(completed)


def _as_suggestion(row: Row, origin: Origin, index: int, offer: Analysis) -> Word:
    """A word with an offer, which is ours except where people had begun it."""
    if index in row.fitted and row.fitted[index][0].as_word() == offer.as_word():
        return row.fitted[index][1]
    theirs = peoples_work(row.source.words[index])
    word = slots.copy(as_offered(row, origin, index, offer).as_word(theirs.form))
    slots.set_status(word, slots.values(word).keys() - slots.values(theirs).keys(), Status.SUGGESTED)
    row.fitted[index] = offer, word
    return word


def shown_sentence(row: Row, origin: Origin) -> Sentence:
    """A row with the decisions and the suggestions that stand under its words."""
    words = []
    for index in range(len(row.source.words)):
        shown = row.showing(index)
        words.append(_as_suggestion(row, origin, index, shown) if isinstance(shown, Analysis) else shown)
    return replace(row.source, words=words)
