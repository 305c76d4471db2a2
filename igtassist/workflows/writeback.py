"""Deciding what may be written to a document, and proving afterwards that no human work was lost."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from igtassist import limits
from igtassist.collector import paused_collector
from igtassist.converters.document import Fillable, Place, Verdict
from igtassist.converters.flex.notes import describe
from igtassist.errors import FormatError
from igtassist.igt import leipzig
from igtassist.igt.model import Analysis, Sentence, Status, Word
from igtassist.igt.spelling import nfc
from igtassist.models.examples import too_long

_HARMED = (
    "the changed file would not read back as it should, so it was left as it is. "
    "Please report this as a fault in igtassist."
)


def obstacle(sentence: Sentence, word: Word, *, segmented: bool) -> str | None:
    """Why a word that lacks a gloss cannot have one, "" if it can, and None if it needs none."""
    done = word.analysed if segmented else word.has_word_gloss or word.analysed
    if not word.is_word or done or word.suggested:
        return None
    if sentence.problem or word.misaligned:
        return "in lines that do not align (`igtassist check` shows where)"
    if any(not m.marked and not m.gloss for m in word.morphemes):
        return "with a blank among their morphemes"
    if word.declined:
        return "whose suggestion you deleted, or that the file marks as having no analysis"
    if too_long(word) or len(sentence.words) > limits.SENTENCE_WORDS:
        return "past the limits on word and sentence length (`igtassist check` shows where)"
    return ""


def is_guessed(word: Word, *, segmented: bool) -> bool:
    """Whether another program's guess stands where ours would go."""
    by_morpheme = word.segmentation_status is Status.GUESS or any(
        m.gloss and m.status is Status.GUESS for m in word.morphemes
    )
    return (by_morpheme and bool(word.morphemes)) or (
        not segmented and bool(word.gloss) and word.gloss_status is Status.GUESS
    )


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
        elif analysis.morphemes and word.gloss and not (replace_guesses and word.gloss_status is Status.GUESS):
            self.fills[place] = replace(analysis, gloss="")
        else:
            self.fills[place] = analysis


def fill(document: Fillable, fills: Mapping[Place, Analysis], asides: Mapping[Place, str] | None = None) -> Fillable:
    """The document with fitted analyses written in."""
    if not fills and not asides:
        return document
    changed = _read_back(document, document.fill(fills, asides or {}))
    for place in fills:
        words = changed.sentences[place.sentence].words
        if (
            place.word >= len(words)
            or words[place.word].form != document.word(place).form
            or not words[place.word].suggested
        ):
            raise FormatError(_HARMED)
    return changed


def settle(document: Fillable, verdicts: Mapping[Place, Verdict]) -> Fillable:
    data = document.settle(verdicts)
    return document if data == document.data else _read_back(document, data)


@paused_collector()
def _read_back(old: Fillable, data: bytes) -> Fillable:
    try:
        new = type(old)(data, old.as_read)
    except FormatError as error:
        raise FormatError(_HARMED) from error
    if len(old.sentences) != len(new.sentences) or not all(map(_keeps_human_work, old.sentences, new.sentences)):
        raise FormatError(_HARMED)
    return new


def _keeps_human_work(old: Sentence, new: Sentence) -> bool:
    def frame(sentence: Sentence) -> tuple[object, ...]:
        return (
            sentence.text,
            list(sentence.translations.values()),
            sentence.notes,
            sentence.speaker,
            sentence.start,
            sentence.end,
        )

    later = iter(new.words)
    worked_on = (word for word in old.words if Status.HUMAN in word.statuses)
    return frame(old) == frame(new) and all(any(_holds(other, word) for other in later) for word in worked_on)


def _holds(new: Word, old: Word) -> bool:
    def kept(before: str, status: Status, after: str, now: Status) -> bool:
        return not before or status is not Status.HUMAN or (before == after and now is Status.HUMAN)

    if new.form != old.form or not kept(old.gloss, old.gloss_status, new.gloss, new.gloss_status):
        return False
    was, now = leipzig.segmentation(old.morphemes), leipzig.segmentation(new.morphemes)
    return kept(was, old.segmentation_status, now, new.segmentation_status) and all(
        kept(before.gloss, before.status, after.gloss, after.status)
        and kept(before.category, old.segmentation_status, after.category, Status.HUMAN)
        for before, after in zip(old.morphemes, new.morphemes, strict=False)
    )
