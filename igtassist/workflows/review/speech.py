"""What real speech needs in a review: other words, another translation, and words that are marked and left alone."""

from collections.abc import Callable
from dataclasses import replace

from igtassist.converters.document import Fillable
from igtassist.errors import FormatError, IgtError
from igtassist.igt.model import Line, Morpheme, Status, Word
from igtassist.igt.rewording import Rewording
from igtassist.igt.slots import Slot
from igtassist.project import marks
from igtassist.project.marks import Mark
from igtassist.project.uses import UseStatus
from igtassist.workflows.review import choices, typed
from igtassist.workflows.review.board import Row, Spot, row_in
from igtassist.workflows.review.reviewed_file import ReviewedFile, Wording
from igtassist.workflows.review.sitting import Sitting
from igtassist.workflows.review.steps import RewordingStep, Tab
from igtassist.workflows.reword import drafted


def reword(sitting: Sitting, spot: Spot, tab: Tab, change_of: Callable[[Fillable, int], Rewording]) -> Spot:
    """Reword the sentence of a word, with a function of `workflows.reword`. Returns where the cursor belongs."""
    file, place = sitting.place_of(spot)
    if not isinstance(file, ReviewedFile):
        raise IgtError("The words and translations of a FLEx project are changed in FLEx. Only analyses are made here.")
    change, old = change_of(file.original, place.sentence), sitting.board.rows[spot[0]]
    wanted = change.applied_to(old.source)
    if wanted == old.source:
        return spot
    if not any(word.is_word for word in wanted.words):
        raise IgtError("That would leave the sentence with no word.")
    try:
        document = drafted(file.original, change).new
    except FormatError as error:
        raise IgtError(f"Nothing was changed: {error}") from error
    new = _carried_over(old, row_in(document, place.sentence, old.glosser), change)
    cursor = min((i for i, word in enumerate(new.source.words) if word.is_word), key=lambda i: abs(i - spot[1]))
    wording = Wording(document.data, (*file.wording.rewordings, change))
    sitting.reword(RewordingStep(spot, (spot[0], cursor), old, new, file.wording, wording), tab, document)
    return spot[0], cursor


def _carried_over(old: Row, new: Row, change: Rewording) -> Row:
    """The decisions stay with their words. A word with another spelling is ranked anew."""
    for index in range(len(old.source.words)):
        if (moved := change.moved(index)) is None:
            continue
        if moved in new.offers:
            new.offers[moved] = [] if index in change.respelled else old.offers.get(index, [])
        if decision := old.decided.get(index):
            new.decided[moved] = replace(decision, form=new.source.words[moved].form)
            new.human.words[moved] = new.decided[moved].keeping(Status.HUMAN)
    return new


def usual_marks(sitting: Sitting, spot: Spot) -> dict[str, Mark]:
    """Those that the user has chosen, or else those that the corpus seems to use."""
    terms = (pair for pair in sitting.knowledge(spot[0]).index.terms() if pair[0].status is UseStatus.HUMAN)
    seen = marks.seen_in((term.form, term.gloss, term.category, uses) for term, uses in terms if term.form)
    return {kind: sitting.marks.chosen.get(kind) or seen.get(kind, Mark()) for kind in marks.KINDS}


def marking(sitting: Sitting, spot: Spot, mark: Mark) -> Word:
    """The word as one morpheme with the mark's gloss and category or, if it has no gloss, left empty for good."""
    word, glosser = sitting.board.word(spot), sitting.board.rows[spot[0]].glosser
    if not mark.gloss:
        return choices.checked(sitting, spot, Word(word.form, declined=True))
    letters = glosser.orthography.peel(word.corrected or word.form)[1] or word.form
    gloss = letters if mark.gloss == marks.ITSELF else mark.gloss
    category = Slot(Line.CATEGORY.value, 0) if glosser.segmented else Slot(Line.WORD_CATEGORY.value)
    lines = typed.to_edit(Word(word.form, [Morpheme(letters, gloss)])) if glosser.segmented else ("", gloss)
    return choices.from_typing(sitting, spot, typed.Typed(*lines, {category: mark.category}))
