"""Drafting the original with a glossed text's words and analyses in it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from igtassist.converters.document import NO_ROOM
from igtassist.converters.eaf.document import EafDocument
from igtassist.igt import leipzig, slots
from igtassist.igt.edits import Edit, same
from igtassist.igt.model import Line, Place, Status, Word
from igtassist.igt.rewording import Rewording
from igtassist.project import rewording, transaction
from igtassist.project.transaction import Draft
from igtassist.workflows.merge import analyses, regrouping, wording
from igtassist.workflows.merge.arrivals import Arrivals
from igtassist.workflows.merge.counterparts import Counterpart, counterparts
from igtassist.workflows.merge.earlier_guesses import EarlierGuesses
from igtassist.workflows.merge.report import ONLY_BY_REPLACING, Disagreement, LeftOut, MergeReport, Where, WordChange

_NO_SUCH_WORD = "the original has no such word, and its words could not be changed here."
_ONLY_A_GUESS = "it is unconfirmed, and differs from your work on this word."


class Bringing:
    """One merge. The words come first, and then the analyses go under whichever words the original has by then."""

    def __init__(
        self, document: EafDocument, arrivals: Arrivals, lines: Collection[str] | None, report: MergeReport
    ) -> None:
        """`lines` are the further lines that get new tiers. None means all."""
        self._document, self._arrivals, self._lines, self._report = document, arrivals, lines, report
        self._guesses = EarlierGuesses(report.path)
        self._glossed: dict[Place, Word] = {}  # what each edit comes from
        self._replaced: dict[Place, Disagreement] = {}
        self._lost_lines: set[str] = set()

    def draft(self, *, replaces: bool) -> Draft:
        """With `replaces`, a person's analyses in the glossed text take the place of a person's in the original."""
        original, report = self._document, self._report
        pairs = {number: self._counterparts(number) for number in self._arrivals.links}
        for number, own in pairs.items():
            # A phrase that is glossed as one word differs only in that.
            forms = (its.forms for its in own if its.differs)
            report.differences += [WordChange(self._where(number), old, new) for old, new in forms if old != new]
        pairs = {number: own for number, own in pairs.items() if self._is_usable(number, own)}
        suggested = self._take_our_words_out(pairs)
        reworded = self._reword(pairs, replaces=replaces)
        self._cut_into_words(pairs)
        edits = []
        for number in pairs:
            for counterpart in self._counterparts(number):
                edits += self._edits(number, counterpart, replaces=replaces)
        edits += self._suggestions_again(suggested)
        filled = transaction.draft(self._document, edits) if edits else Draft(original, reworded.new, [])
        self._note(filled)
        return Draft(original, filled.new, filled.edits, rewordings=reworded.rewordings)

    def _where(self, number: int) -> Where:
        return Where.of(number, self._document.sentences[number])

    def _counterparts(self, number: int) -> list[Counterpart]:
        words = list(map(self._guesses.judged, self._document.sentences[number].words))
        return counterparts(words, self._arrivals.words_for(number))

    def _leave_out(self, number: int, words: Sequence[Word], reason: str) -> None:
        where = self._where(number)
        analysed = (word for word in words if word.statuses)
        self._report.left_out += [LeftOut(where, word.form, analyses.described(word), reason) for word in analysed]

    def _is_usable(self, number: int, pairs: Sequence[Counterpart]) -> bool:
        words = [word for counterpart in pairs for word in counterpart.new]
        if problem := self._arrivals.problem_of(number):
            self._leave_out(number, words, f"its lines do not align in the glossed text: {problem}.")
        elif problem := self._document.sentences[number].problem:
            self._leave_out(number, words, f"its sentence is left as it is: {problem}.")
        return not problem

    def _take_our_words_out(self, pairs: dict[int, list[Counterpart]]) -> dict[int, list[Word]]:
        """Words that we have cut for suggestions cannot be reworded, since they go with those. So they are cut anew.

        Returns the words of those sentences as they were.
        """
        document = self._document
        numbers = {number for number in pairs if document.has_our_words(number) and wording.is_reworded(pairs[number])}
        if not (removals := document.removals(numbers)):
            return {}
        cleared = transaction.draft(document, removals).new
        assert isinstance(cleared, EafDocument)
        self._document = cleared
        pairs |= {number: self._counterparts(number) for number in numbers}
        return {number: document.sentences[number].words for number in numbers}

    def _suggestions_again(self, suggested: dict[int, list[Word]]) -> Iterator[Edit]:
        """For the words that are still the same, and get no analysis from the glossed text."""
        for number, words in suggested.items():
            for pair in counterparts(self._document.sentences[number].words, words):
                place = Place(number, pair.start)
                if len(pair.new) == 1 and not pair.differs and pair.new[0].suggested and place not in self._glossed:
                    yield Edit(place, pair.old[0], replace(pair.new[0], form=pair.old[0].form))

    def _reword(self, pairs: dict[int, list[Counterpart]], *, replaces: bool) -> Draft:
        document, wanted = self._document, list[Rewording]()
        for number, own in pairs.items():
            if not document.lacks_words(number):
                wanted += wording.rewordings(document, number, own, replaces=replaces)
        # Where one is refused, the analyses can often still go under the old words.
        draft = rewording.draft(document, wanted)
        assert isinstance(draft.new, EafDocument)
        self._document = draft.new
        for change in draft.rewordings:
            self._report.replaced += self._lost_in(change)
        self._report.reworded = draft.size
        return draft

    def _lost_in(self, change: Rewording) -> Iterator[Disagreement]:
        """A person's analyses of words that have been split or joined."""
        new = " ".join(word.form for word in change.new)
        for word in change.old if change.regroups else ():
            if word not in change.new and analyses.work_in(self._guesses.judged(word)).statuses:
                yield Disagreement(self._where(change.sentence), word.form, analyses.described(word), f"“{new}”")

    def _cut_into_words(self, pairs: dict[int, list[Counterpart]]) -> None:
        """A sentence that has only its transcription gets its word annotations together with their analyses."""
        cuts = {}
        for number, own in pairs.items():
            if self._document.lacks_words(number) and any(word.statuses for pair in own for word in pair.new):
                words = wording.first_words(self._document, number, own)
                cuts[number] = wording.with_morphs(words, counterparts(words, self._arrivals.words_for(number)))
        if cuts:
            self._document = self._document.with_words(cuts)

    def _edits(self, number: int, counterpart: Counterpart, *, replaces: bool) -> list[Edit]:
        if not any(word.statuses for word in counterpart.new):
            return []
        glossed = regrouping.analyses_for(counterpart)
        if glossed is None:
            could_replace = not replaces and self._could_replace(number, counterpart)
            self._leave_out(number, counterpart.new, ONLY_BY_REPLACING if could_replace else _NO_SUCH_WORD)
            return []
        edits = (self._edit(Place(number, index), word, replaces=replaces) for index, word in glossed.items())
        return list(filter(None, edits))

    def _could_replace(self, number: int, counterpart: Counterpart) -> bool:
        document = self._document
        if document.lacks_words(number) or not counterpart.old:
            return False
        return any(wording.rewordings(document, number, [counterpart], replaces=True))

    def _edit(self, place: Place, glossed: Word, *, replaces: bool) -> Edit | None:
        document, report = self._document, self._report
        old, new = self._guesses.judged(document.word(place)), analyses.fitted(document, place, glossed, self._lines)
        if new is None or (leipzig.gloss_of(glossed) and not analyses.has_gloss(new)):
            self._leave_out(place.sentence, [glossed], NO_ROOM)
            return None
        self._lost_lines |= {slot.line for slot in slots.values(glossed)} - _lines_in(new)
        # Whether a cell such as `tok-tok` is one morpheme depends on the rest of its file.
        if len(old.morphemes) != len(new.morphemes) and analyses.described(old) == analyses.described(new):
            report.present += 1
            return None
        differing = analyses.clashes(old, new)
        if differing and not (new.glossed or new.statuses == {Status.HUMAN}):
            if not analyses.work_in(old).glossed:
                self._leave_out(place.sentence, [glossed], _ONLY_A_GUESS)
            return None
        if differing:
            word = self._settled(place, old, new, differing, replaces=replaces)
        else:
            word = analyses.completed(old, new)
        if same(word, old):
            if not differing:
                report.present += 1
            return None
        self._glossed[place] = glossed
        return Edit(place, document.word(place), analyses.flagged(document, place.sentence, word))

    def _settled(self, place: Place, old: Word, new: Word, differing: list[slots.Slot], *, replaces: bool) -> Word:
        """The word that two people have analysed differently, as it is to be."""
        ours, theirs = (analyses.described(word, differing) for word in (old, new))
        disagreement = Disagreement(self._where(place.sentence), old.form, ours, theirs)
        if replaces:
            self._replaced[place] = disagreement
            return analyses.replaced(old, new)
        self._report.kept.append(disagreement)
        # Morphs that were only respelled can take their glosses as they stand.
        is_respelled = differing == [slots.SEGMENTATION] and analyses.has_respelled_morphs(old, new)
        return analyses.completed(old, new) if is_respelled and not old.doubtful else old

    def _note(self, filled: Draft) -> None:
        report = self._report
        brought = [edit for edit in filled.edits if edit.place in self._glossed]
        for edit, reason in (refusal for refusal in filled.refused if refusal.edit.place in self._glossed):
            self._leave_out(edit.place.sentence, [self._glossed[edit.place]], reason)
        report.left_out.sort(key=lambda item: item.where.number)
        report.brought = len(brought)
        report.unconfirmed = sum(edit.new.statuses != {Status.HUMAN} for edit in brought)
        report.replaced += [self._replaced[edit.place] for edit in brought if edit.place in self._replaced]
        report.lines_left_out = sorted(self._lost_lines)


def _lines_in(word: Word) -> set[str]:
    """Where morphs have no place, their glosses have become that of the word."""
    lines = {slot.line for slot in slots.values(word)}
    if word.gloss and not word.morphemes:
        lines.add(Line.GLOSS)
    return lines
