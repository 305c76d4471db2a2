"""From what the page sends to decisions that the files can hold."""

from collections.abc import Iterator
from dataclasses import replace

from igtassist.app.review import typed
from igtassist.app.review.board import Spot, key_of, lines_of, signature
from igtassist.app.review.index import exactly
from igtassist.app.review.sitting import Sitting
from igtassist.app.review.typed import Typed
from igtassist.errors import IgtError
from igtassist.igt import slots
from igtassist.igt.model import Analysis, Line, Morpheme, Status, Word
from igtassist.igt.spelling import fold, peel
from igtassist.models.examples import fits, parse_of
from igtassist.workflows import deciding
from igtassist.workflows.deciding import Decision


def further_lines(sitting: Sitting, spot: Spot) -> set[str]:
    """The lines, besides the segmentation and the main gloss, that this word has or can be given."""
    file, row = sitting.origins[spot[0]].file, sitting.board.rows[spot[0]]
    lines = {*file.original.lines, *file.usual_lines, *(slot.line for slot in slots.values(row.human.words[spot[1]]))}
    lines = {line for line in lines if line.partition(":")[0] in tuple(Line)}
    if row.glosser.segmented:
        return lines - {Line.MORPH, Line.GLOSS}
    return {line for line in lines if line.startswith("word-") or line == Line.CORRECTED} - {Line.WORD_GLOSS}


def alternatives(sitting: Sitting, spot: Spot) -> list[Analysis]:
    """The model's for a word that waited for review. For any other, those that people have given it."""
    row = sitting.board.rows[spot[0]]
    if spot[1] in row.offers:
        return row.offers[spot[1]]
    word = row.source.words[spot[1]]
    used = sitting.knowledge(spot[0]).usage.analyses_of(key_of(word))[:9]
    guessed = [word] if word.statuses and not word.glossed else []
    return [Analysis(source="own").with_lines_of(_as_human(own)) for own in (*guessed, *used)]


def _as_human(word: Word) -> Word:
    own = slots.copy(word)
    slots.set_status(own, slots.values(own), Status.HUMAN)
    return own


def seen(sitting: Sitting, spot: Spot, lines: list[str]) -> Decision:
    """The analysis that the page was showing. The ranking may have moved on since, but a key means what was seen."""
    row, earlier = sitting.board.rows[spot[0]], sitting.board.decision(spot)
    if earlier and earlier.accepted and list(lines_of(row.human.words[spot[1]])) == lines:
        return earlier
    known = (*alternatives(sitting, spot), *row.shown.get(spot[1], ()))
    analysis = next((analysis for analysis in known if list(lines_of(analysis)) == lines), None)
    has_gap = analysis and not all(morpheme.gloss for morpheme in analysis.morphemes)
    if not analysis or has_gap:
        return from_typing(sitting, spot, Typed(lines[0], lines[1]))
    return _checked(sitting, spot, applying(sitting, spot, analysis))


def applying(sitting: Sitting, spot: Spot, analysis: Analysis) -> Decision:
    """An analysis for this word. It is a correction if it goes against people's work, whose other lines stay."""
    word = sitting.board.word(spot)
    theirs = word.keeping(Status.HUMAN)
    if analysis.corrected:
        before, letters, after = peel(word.form)
        spelled = peel(analysis.corrected)[1]
        analysis = replace(
            analysis, corrected=word.form if fold(spelled) == fold(letters) else before + spelled + after
        )
    if spot[1] in sitting.board.rows[spot[0]].offers and _keeps(analysis, theirs):
        keeps_gloss = analysis.morphemes and word.gloss and word.gloss_status is not Status.SUGGESTED
        return Decision(replace(analysis, gloss="") if keeps_gloss and not word.doubtful else analysis)
    whole = slots.copy(analysis.as_word())
    for slot, value in slots.values(theirs).items():
        is_under_same = not deciding.recuts(theirs, analysis) or (slot.morpheme is None and slot != slots.SEGMENTATION)
        if is_under_same and slot not in slots.values(whole):
            slots.put(whole, slot, value)
    return Decision(analysis.with_lines_of(whole), corrects=True)


def _keeps(analysis: Analysis, word: Word) -> bool:
    return not (word.morphemes and analysis.morphemes) or fits(parse_of(analysis.morphemes), parse_of(word.morphemes))


def typed_analysis(sitting: Sitting, spot: Spot, text: Typed) -> Analysis:
    row = sitting.board.rows[spot[0]]
    listed = (a for a in row.shown.get(spot[1], ()) if typed.to_edit(a) == (text.morphs, text.gloss))
    shown = row.showing(spot[1]) if spot[1] in row.decided else next(listed, row.showing(spot[1]))
    return typed.analysis_of(
        text,
        _as_human(shown if isinstance(shown, Word) else shown.as_word()),
        row.source.words[spot[1]].keeping(Status.HUMAN),
        sitting.knowledge(spot[0]).conventions,
        segmented=row.glosser.segmented,
        lines=further_lines(sitting, spot),
    )


def from_typing(sitting: Sitting, spot: Spot, text: Typed) -> Decision:
    decision = Decision(typed_analysis(sitting, spot, text), corrects=True)
    typed.check_held(text, decision.analysis, _held(sitting, spot, decision), sitting.board.word(spot))
    return decision


def declining(sitting: Sitting, spot: Spot) -> Decision:
    row, word = sitting.board.rows[spot[0]], sitting.board.word(spot)
    if spot[1] not in row.offers:
        raise IgtError("There is no suggestion to reject here. Edit the word to correct it.")
    # To be flagged as declined, a word first needs some suggestion to take away.
    morphemes = [replace(m, gloss=m.gloss or "?") for m in word.morphemes or [Morpheme(word.form)]]
    stand_in = Analysis(morphemes) if row.glosser.segmented else Analysis([], "?")
    decision = applying(sitting, spot, next(iter(row.offers[spot[1]]), stand_in))
    return _checked(sitting, spot, Decision(decision.analysis, accepted=False))


def _checked(sitting: Sitting, spot: Spot, decision: Decision) -> Decision:
    _held(sitting, spot, decision)
    return decision


def _held(sitting: Sitting, spot: Spot, decision: Decision) -> Analysis:
    file, place = sitting.place_of(spot)
    if held := deciding.as_held(file.original, place, decision, file.usual_lines):
        return held
    if problem := file.original.sentences[place.sentence].problem:
        raise IgtError(f"This sentence is left as it is: {problem}.")
    if not file.original.can_recut(place) and deciding.recuts(sitting.board.word(spot), decision.analysis):
        raise IgtError("Other annotations or times depend on these morphemes, so cut them anew in ELAN.")
    raise IgtError("The file's layout or encoding has no room for this analysis.")


def for_like_word(sitting: Sitting, spot: Spot, analysis: Analysis) -> Decision | None:
    """None if its file cannot hold that."""
    decision, (file, place) = applying(sitting, spot, analysis), sitting.place_of(spot)
    return decision if deciding.as_held(file.original, place, decision, file.usual_lines) else None


def like_words(sitting: Sitting, spot: Spot) -> Iterator[Spot]:
    """The word's other occurrences in its language."""
    text, rows = exactly(key_of(sitting.board.word(spot))), sitting.board.rows
    for number in sitting.search.rows(text, ["word"]):
        if rows[number].glosser is rows[spot[0]].glosser and not rows[number].source.problem:
            yield from ((number, i) for i in sitting.search.words(number, text, ["word"]) if (number, i) != spot)


def would_change(sitting: Sitting, spot: Spot, analysis: Analysis) -> bool:
    word = sitting.board.rows[spot[0]].human.words[spot[1]]
    if not word.glossed or signature(word) != signature(analysis):
        return True
    return not slots.values(analysis.as_word()).items() <= slots.values(word).items() and analysis.source == "typed"
