"""Deciding what may be written to a document, and proving afterwards that no human work was lost."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from igtassist import files, leipzig, limits
from igtassist.collector import paused_collector
from igtassist.converters.document import Document, Fillable, Place, Verdict
from igtassist.converters.flex.notes import describe, write_notes
from igtassist.errors import FormatError
from igtassist.igt import Analysis, Sentence, Status, Word
from igtassist.models.examples import too_long
from igtassist.spelling import nfc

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
        return "in lines that do not align"
    if any(not m.marked and not m.gloss for m in word.morphemes):
        return "with a blank among their morphemes"
    if word.declined:
        return "marked as not to be filled"
    if too_long(word) or len(sentence.words) > limits.SENTENCE_WORDS:
        return "past the limits on word and sentence length"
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
        new = type(old)(data, old.options)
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
    segmentations = (leipzig.segmentation(word.morphemes) for word in (old, new))
    return kept(next(segmentations), old.segmentation_status, next(segmentations), new.segmentation_status) and all(
        kept(before.gloss, before.status, after.gloss, after.status)
        and kept(before.category, old.segmentation_status, after.category, Status.HUMAN)
        for before, after in zip(old.morphemes, new.morphemes, strict=False)
    )


def side_file(path: Path, ending: str) -> Path:
    """`story.notes.flextext` for `story.flextext`, or for `story.xml` unless the folder has both."""
    twin = path.suffix.lower() != ".flextext" and path.with_suffix(".flextext").exists()
    return path.with_name((path.name if twin else path.stem) + ending)


def update_notes(path: Path, document: Document) -> Path | None:
    """Keep the notes-only file in step with a FLEx export's suggestions. Returns it, if there is one."""
    target = side_file(path, ".notes.flextext")
    with files.explained(target, "written"):
        old = target.read_bytes() if target.exists() else None
        if document.format != "flextext" or (
            old is not None and (b"[igtassist]" not in old or re.search(rb"<word\b", old))
        ):
            return None  # a file of that name that is not ours
        try:
            data = write_notes(document.texts)
        except FormatError:
            target.unlink(missing_ok=True)
            return None
    if data != old:
        files.write_together({target: data})
    return target


def places(document: Document) -> Iterator[tuple[Place, Sentence, Word]]:
    for number, sentence in enumerate(document.sentences):
        for index, word in enumerate(sentence.words):
            yield Place(number, index), sentence, word
