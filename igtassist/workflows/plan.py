"""What may be written to a document: write-back rule 1."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

from igtassist import limits
from igtassist.converters.document import Fillable
from igtassist.converters.flex.notes import describe
from igtassist.igt import leipzig, slots
from igtassist.igt.edits import Edit, suggestion
from igtassist.igt.model import Analysis, Place, Sentence, Status, Word
from igtassist.igt.spelling import nfc
from igtassist.models.examples import too_long

# Reasons for leaving a word empty, against which the user can do something.
MISALIGNED = "in lines that do not align"
TOO_LONG = "past the limits on word and sentence length"
TOO_UNSURE = "below the lowest confidence that is set"
LEFT_BY_HABIT = "that are spelled like those that you leave empty"


def obstacle(sentence: Sentence, word: Word, *, segmented: bool) -> str | None:
    """Why a word that lacks a gloss cannot have one, "" if it can, and None if it needs none."""
    done = word.analysed if segmented else word.has_word_gloss or word.analysed
    if not word.is_word or done or word.suggested:
        return None
    if word.doubtful and not sentence.problem:
        return None
    if sentence.problem or word.misaligned:
        return MISALIGNED
    if any(not m.marked and not m.gloss for m in word.morphemes):
        return "with a blank among their morphemes"
    if word.declined:
        return "whose suggestion you rejected or deleted, or that the file marks as having no analysis"
    if too_long(word) or len(sentence.words) > limits.SENTENCE_WORDS:
        return TOO_LONG
    return ""


def is_guessed(word: Word, *, segmented: bool) -> bool:
    """Whether another program's guess stands where ours would go."""
    by_morpheme = word.segmentation_status is Status.GUESS or any(
        m.gloss and m.status is Status.GUESS for m in word.morphemes
    )
    return (by_morpheme and bool(word.morphemes)) or (
        not segmented and bool(word.gloss) and word.gloss_status is Status.GUESS
    )


def says_something(word: Word, analysis: Analysis) -> bool:
    """The engine leaves a stem without a gloss if nothing supports one, and that may be all that the word lacks."""
    if not analysis.morphemes:
        return bool(leipzig.value(analysis.gloss))
    if not word.morphemes or word.segmentation_status is not Status.HUMAN:
        return True
    pairs = zip(word.morphemes, analysis.morphemes, strict=False)
    return any(new.gloss and not (old.gloss and old.status is Status.HUMAN) for old, new in pairs)


@dataclass
class Plan:
    """What `suggest` will write to one document."""

    fills: dict[Place, Analysis] = field(default_factory=dict)
    asides: dict[Place, str] = field(default_factory=dict)

    def add(self, place: Place, word: Word, analysis: Analysis, *, guessed: bool, replace_guesses: bool) -> None:
        if guessed and not replace_guesses:
            ours = describe(Word(word.form, analysis.morphemes, "" if analysis.morphemes else analysis.gloss))
            if (
                not word.aside
                and nfc(ours).lower() != nfc(describe(word if analysis.morphemes else Word("", [], word.gloss))).lower()
            ):
                self.asides[place] = ours
        else:
            self.fills[place] = analysis if replace_guesses else beside_guesses(word, analysis)

    def edits(self, document: Fillable, usual_lines: Collection[str]) -> list[Edit]:
        """Without the analyses of which nothing is left once they are in the file's own terms."""
        found = []
        for place, analysis in self.fills.items():
            word = document.word(place)
            fitted = document.fit(place, word, analysis, usual_lines)
            if fitted and says_something(word, fitted):
                found.append(suggestion(place, word, fitted))
        for place, aside in self.asides.items():
            found.append(Edit(place, document.word(place), replace(document.word(place), aside=aside)))
        return found


def beside_guesses(word: Word, analysis: Analysis) -> Analysis:
    """An analysis without the further lines that another program has guessed for this word."""
    taken = {slot.line for slot in slots.with_status(word, Status.GUESS)} - {slots.main_line(analysis)}
    return slots.changed(analysis, lambda line, value: "" if line in taken else value) if taken else analysis
