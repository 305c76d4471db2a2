"""What stands under a word on each line of a printed example."""

from collections.abc import Sequence

from igtassist.igt import language_tags, leipzig, slots
from igtassist.igt.model import Line, Status, Word, is_word_line

TEXT, WORD, TRANSLATION, NOTE = "text", "word", "translation", "note"
ALL_OTHERS = "*"  # in the place of a language: each but the main one
_UNALIGNED = (TEXT, TRANSLATION, NOTE)


def kind_of(line: str) -> str:
    """A line's name without its language."""
    return line.partition(":")[0]


def is_gloss_line(line: str) -> bool:
    return kind_of(line) in (Line.GLOSS, Line.WORD_GLOSS)


def is_speech_line(line: str) -> bool:
    """Whether it is in the language of the text."""
    return line in (TEXT, WORD, Line.MORPH, Line.CITATION, Line.CORRECTED)


def is_among(line: str, chosen: Sequence[str], gloss_language: str = "") -> bool:
    """Whether a line was chosen. The main gloss lines may be chosen by their language, and all translations at once."""
    kind, _, tag = line.partition(":")
    if line in chosen or (kind == TRANSLATION and kind in chosen) or (tag and f"{kind}:{ALL_OTHERS}" in chosen):
        return True
    asked = (own.partition(":")[2] for own in chosen if kind_of(own) == kind)
    return any(_is_in(tag or gloss_language, own) for own in asked if own)


def _is_in(tag: str, asked: str) -> bool:
    """`en` asks for `eng` and `en-GB` too, but `en-x-literal` only for itself."""
    return tag.lower() == asked.lower() or ("-" not in asked and language_tags.same(tag, asked))


def aligned(lines: Sequence[str]) -> list[str]:
    """Those that have a cell for each word."""
    return [line for line in lines if kind_of(line) not in _UNALIGNED]


def value_of(word: Word, line: str) -> str:
    """A word with no morphemes stands on their line itself, and its own gloss on that of their glosses."""
    if line == WORD:
        return word.form
    if line == Line.MORPH:
        return leipzig.segmentation(word.morphemes) or word.form
    if line == Line.GLOSS:
        return leipzig.gloss_of(word)
    if line == Line.WORD_GLOSS:
        return word.gloss
    if is_word_line(line):
        return word.details.get(line, "")
    values = [morpheme.details.get(line, "") for morpheme in word.morphemes]
    if not any(values):
        return value_of(word, _of_whole_word(line)) if kind_of(line) == Line.GLOSS else ""
    return leipzig.join(word.morphemes, [leipzig.bare(value) or leipzig.EMPTY for value in values])


def _of_whole_word(line: str) -> str:
    """The line of word glosses in the language of a line of morphemes' glosses."""
    return f"word-{line}"


def unreviewed_line(word: Word, lines: Sequence[str]) -> str:
    """The one of these lines on which a word is marked as unreviewed, or "" if they show only people's work."""
    if word.statuses <= {Status.HUMAN}:
        return ""
    unreviewed = {slot.line for slot in slots.values(word) if slots.status(word, slot) is not Status.HUMAN}
    for line in lines:
        if _of_whole_word(line) in unreviewed and value_of(word, line) == value_of(word, _of_whole_word(line)):
            unreviewed.add(line)
    shown = [line for line in lines if line in unreviewed]
    return min(shown, key=lambda line: not is_gloss_line(line), default="")
