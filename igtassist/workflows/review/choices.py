"""From what the reviewer picks or types to the word as it is to be, which its file can hold."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial

from igtassist.converters.document import NO_ROOM
from igtassist.errors import IgtError
from igtassist.igt import slots
from igtassist.igt.edits import Edit
from igtassist.igt.model import Analysis, Line, Status, Word
from igtassist.igt.slots import Slot
from igtassist.igt.spelling import fold, nfc, peel
from igtassist.project.index import Index
from igtassist.project.uses import Level, Query, UseStatus, lines_of, signature
from igtassist.workflows.review import offers, typed
from igtassist.workflows.review.board import Spot
from igtassist.workflows.review.offers import over
from igtassist.workflows.review.sitting import Sitting
from igtassist.workflows.review.typed import Typed
from igtassist.workflows.review.under_review import Work

_MOST_ALTERNATIVES = 9  # each has a digit key


class UnfitError(IgtError):
    """A word's file cannot hold a decision as it was made."""

    def __init__(self, word: Word, reason: str) -> None:
        super().__init__(f"“{word.form}” was not saved: {reason}")


def further_lines(sitting: Sitting, spot: Spot) -> set[str]:
    """The lines, besides the segmentation and the main gloss, that this word has or can be given."""
    file, row = sitting.origins[spot[0]].file, sitting.board.rows[spot[0]]
    lines = {*file.original.lines, *file.usual_lines, *(slot.line for slot in slots.values(row.human.words[spot[1]]))}
    lines = {line for line in lines if line.partition(":")[0] in tuple(Line)}
    if row.glosser.segmented:
        return lines - {Line.MORPH, Line.GLOSS}
    return {line for line in lines if line.startswith("word-") or line == Line.CORRECTED} - {Line.WORD_GLOSS}


def _theirs(sitting: Sitting, spot: Spot, *, as_decided: bool) -> Word:
    """People's work in a word, before this sitting or by now."""
    row = sitting.board.rows[spot[0]]
    return offers.peoples_work((row.human if as_decided else row.source).words[spot[1]])


def _completes(sitting: Sitting, spot: Spot, analysis: Analysis | Word) -> bool:
    return offers.completes(sitting.board.rows[spot[0]], spot[1], analysis)


def _fitted(sitting: Sitting, spot: Spot, word: Word, analysis: Analysis) -> Analysis | None:
    return sitting.origins[spot[0]].fit(spot[1], word, analysis)


def as_offered(sitting: Sitting, spot: Spot, analysis: Analysis) -> Analysis:
    return offers.as_offered(sitting.board.rows[spot[0]], sitting.origins[spot[0]], spot[1], analysis)


def showing(sitting: Sitting, spot: Spot) -> Analysis | Word:
    """What stands under a word."""
    shown = sitting.board.rows[spot[0]].showing(spot[1])
    return as_offered(sitting, spot, shown) if isinstance(shown, Analysis) else shown


def _analyses_of(index: Index, form: str) -> list[Word]:
    """One word for each analysis that people have given a form, the commonest first."""
    query = Query(Level.WORD, form, status=UseStatus.HUMAN)
    analyses = index.analyses(query).most_common(_MOST_ALTERNATIVES)
    queries = [replace(query, morphs=morphs, gloss=gloss) for (morphs, gloss), _ in analyses]
    return [index.word(next(index.latest(own))) for own in queries]


def other_guesses(sitting: Sitting, spot: Spot) -> list[Analysis]:
    """Those of the file's own program for a word that waited for review, the one that it shows first."""
    file, place = sitting.place_of(spot)
    guesses = file.original.other_guesses(place) if spot[1] in sitting.board.rows[spot[0]].offers else []
    return [as_offered(sitting, spot, guess) for guess in guesses]


def alternatives(sitting: Sitting, spot: Spot) -> list[Analysis]:
    """The model's for a word that waited for review. For any other, those that people have given it."""
    row = sitting.board.rows[spot[0]]
    if spot[1] in row.offers:
        ours = [as_offered(sitting, spot, offer) for offer in row.offers[spot[1]]]
        guesses = other_guesses(sitting, spot)
        if not guesses:
            return ours
        # Another program's guesses stand in the places of our last, unless we have them among our first.
        room = _MOST_ALTERNATIVES - len(guesses)
        distinct: dict[tuple[str, str], Analysis] = {}
        for analysis in (*ours[:room], *guesses, *ours[room:]):
            distinct.setdefault(signature(analysis), analysis)
        return list(distinct.values())[:_MOST_ALTERNATIVES]
    word = row.source.words[spot[1]]
    used = _analyses_of(sitting.knowledge(spot[0]).index, word.form)
    guessed = [word] if word.statuses and not word.glossed else []
    return [Analysis(source="own").with_lines_of(slots.as_human(own)) for own in (*guessed, *used)]


def _listed(sitting: Sitting, spot: Spot) -> Iterator[Analysis]:
    """The alternatives, and then those that the page has listed before the ranking moved on."""
    yield from alternatives(sitting, spot)
    yield from (as_offered(sitting, spot, offer) for offer in sitting.board.rows[spot[0]].shown.get(spot[1], ()))


def seen(sitting: Sitting, spot: Spot, lines: list[str]) -> Word:
    """The analysis that the page was showing: a key means what was seen."""
    now = sitting.board.current(spot)
    if now.glossed and not now.suggested and list(lines_of(now)) == lines:
        return now
    analysis = next((analysis for analysis in _listed(sitting, spot) if list(lines_of(analysis)) == lines), None)
    if not analysis or not all(morpheme.gloss for morpheme in analysis.morphemes):
        return from_typing(sitting, spot, Typed(lines[0], lines[1]))
    return applying(sitting, spot, analysis.as_word(), is_fitted=spot[1] in sitting.board.rows[spot[0]].offers)


def applying(
    sitting: Sitting, spot: Spot, model: Word, emptied: Collection[Slot] = (), *, is_fitted: bool = False
) -> Word:
    """This word with the analysis of another, or of an offer. `emptied` are slots that the reviewer has emptied."""
    word, proposal = sitting.board.word(spot), slots.as_human(model)
    completes = _completes(sitting, spot, proposal)
    theirs = _theirs(sitting, spot, as_decided=not completes)
    if not is_fitted:
        before, letters, after = peel(word.form)
        if spelled := peel(proposal.corrected)[1]:
            proposal.corrected = word.form if fold(spelled) == fold(letters) else before + spelled + after
        proposal = typed.in_own_terms(
            proposal, word.form, sitting.place_of(spot)[0].original, partial(_fitted, sitting, spot)
        )
    if completes and not _fitted(sitting, spot, theirs, Analysis().with_lines_of(proposal)):
        raise UnfitError(word, NO_ROOM)
    return checked(sitting, spot, over(theirs, proposal, () if completes else {*slots.values(proposal), *emptied}))


def typed_word(sitting: Sitting, spot: Spot, text: Typed) -> Word:
    """Only what was typed overrules people's work. The lines that nobody has filled follow from the corpus."""
    row, theirs = sitting.board.rows[spot[0]], _theirs(sitting, spot, as_decided=True)
    lines = further_lines(sitting, spot)
    listed = (offer for offer in _listed(sitting, spot) if typed.to_edit(offer) == (text.morphs, text.gloss))
    shown = showing(sitting, spot) if theirs.glossed else next(listed, None) or showing(sitting, spot)
    proposal = typed.proposal(
        text,
        slots.as_human(shown if isinstance(shown, Word) else shown.as_word()),
        theirs,
        sitting.knowledge(spot[0]).conventions,
        segmented=row.glosser.segmented,
        lines=lines,
    )
    document = sitting.place_of(spot)[0].original
    proposal = typed.in_own_terms(proposal, theirs.form, document, partial(_fitted, sitting, spot))
    overruling = typed.put_cells(proposal, text, theirs, lines)
    document.respell(proposal)
    if proposal.morphemes and not theirs.morphemes and Line.WORD_GLOSS not in document.lines:
        overruling.add(slots.WORD_GLOSS)  # it stood on the line that the morphemes' glosses now take
    return over(theirs, proposal, overruling)


def from_typing(sitting: Sitting, spot: Spot, text: Typed) -> Word:
    try:
        new = typed_word(sitting, spot, text)
    except IgtError as error:
        raise UnfitError(sitting.board.word(spot), str(error)) from error
    return checked(sitting, spot, new, [slots.SEGMENTATION, *text.cells])


def declining(sitting: Sitting, spot: Spot) -> Word:
    if spot[1] not in sitting.board.rows[spot[0]].offers:
        form = sitting.board.word(spot).form
        raise IgtError(f"There is no suggestion to reject for “{form}”. Edit the word to correct it.")
    file, place = sitting.place_of(spot)
    rest = file.original.without_suggestion(place)
    return checked(sitting, spot, replace(rest, declined=not rest.glossed or rest.declined, aside=""))


def checked(sitting: Sitting, spot: Spot, new: Word, typed_cells: Collection[Slot] = ()) -> Word:
    """The decision, with the guesses of another program's that stand beside it, if its file can hold that."""
    file, place = sitting.place_of(spot)
    old = file.original.word(place)
    try:
        new = file.original.as_held(place, new, typed_cells)
    except IgtError as error:
        raise UnfitError(old, str(error)) from error
    if file.original.replaces_guesses and not (old.doubtful or old.declined or new.declined):
        is_same_cut = old.segmentation_status is Status.HUMAN and not Edit(place, old, new).recuts
        for slot, value in slots.with_status(old, Status.GUESS).items():
            if slot not in (*slots.values(new), *typed_cells) and (is_same_cut or not slot.is_of_morphemes):
                slots.put(new, slot, value, Status.GUESS)
    row = sitting.board.rows[spot[0]]
    neighbours = {place._replace(word=index): word for index, word in row.decided.items() if index != place.word}
    if reason := file.original.refusals(Work(file.original, (), neighbours | {place: new}).edits).get(place):
        raise UnfitError(old, reason)
    return new


def emptied_slots(sitting: Sitting, spot: Spot, new: Word) -> set[Slot]:
    """Those that the reviewer has emptied in a word, at any time in this sitting."""
    return {slot for word in sitting.board.versions(spot) for slot in slots.values(word)} - slots.values(new).keys()


def like_words(sitting: Sitting, spot: Spot) -> list[Spot]:
    """The word's other occurrences under review, in its language."""
    query = Query(Level.WORD, sitting.board.word(spot).form, with_repeated=True)
    others = filter(None, map(sitting.spot_of, sitting.knowledge(spot[0]).index.latest(query)))
    return sorted(other for other in others if other != spot and not sitting.board.rows[other[0]].source.problem)


def differs(sitting: Sitting, spot: Spot, model: Word, emptied: Collection[Slot]) -> bool:
    """Whether a like word would change."""
    word = sitting.board.rows[spot[0]].human.words[spot[1]]
    if not word.glossed or signature(word) != signature(model):
        return True
    held, wanted = slots.values(word), slots.with_status(model, Status.HUMAN)
    lines = further_lines(sitting, spot) - {Line.CORRECTED}
    return any(nfc(held.get(s, "")) != nfc(wanted.get(s, "")) for s in (*wanted, *emptied) if s.line in lines)


def is_meant(sitting: Sitting, spot: Spot, other: Spot, model: Word) -> bool:
    """Whether a like word is ticked at first: it is open, or has an analysis that this word has had."""
    now = sitting.board.rows[other[0]].human.words[other[1]]
    if now.glossed:
        return signature(now) in map(signature, (model, *sitting.board.versions(spot)))
    return other[1] in sitting.board.rows[other[0]].open and _completes(sitting, other, model)
