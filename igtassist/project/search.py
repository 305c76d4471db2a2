"""Finding any run of text in a sentence's lines, however its case, accents and quotation marks are encoded."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from igtassist.igt.model import MARKS, Sentence, Word
from igtassist.igt.spelling import APOSTROPHES, lower, nfc
from igtassist.project.uses import lines_of

# Characters that look alike, or that differ only by case in some language.
_ALIKE = {
    **dict.fromkeys(APOSTROPHES[1:], "'"),
    **dict.fromkeys("“”„", '"'),
    "\N{NON-BREAKING HYPHEN}": "-",
    "ı": "i",
}
# To Python, tone marks and the vowel signs of Hebrew, Arabic and the Indic scripts are no letters.
_LETTER = r"[\w\u0300-\u036f\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0e4e\u1ab0-\u1aff\u1dc0-\u1dff]"
# Punctuation is a word of its own in some files, so a space beside it means nothing.
_PUNCTUATION = r"""[.,;:!?…"«»()\[\]¿¡،؛؟।。，—]"""
_SPACE_AT_PUNCTUATION = re.compile(f" (?:(?={_PUNCTUATION})|(?<={_PUNCTUATION} ))")


class SearchLine(IntEnum):
    """The lines that every sentence has, in the order of `shown_lines`. Its further lines follow them."""

    TRANSLATION = 0
    WORDS = 1
    MORPHEMES = 2
    GLOSSES = 3
    HEADING = 4


class Found(NamedTuple):
    """Where a sentence holds some text."""

    words: list[int]  # the positions of those that it runs through, on any of their lines
    translation: str = ""  # the one that holds it
    span: tuple[int, int] = (0, 0)  # its characters in that translation
    further: str = ""  # the cells of a further line that hold it


def searchable(*lines: str) -> str:
    """Text in the form in which it is compared."""
    text = lower("\n".join([" ".join(line.split()) for line in lines])).casefold()
    for character, usual in _ALIKE.items():
        text = text.replace(character, usual)
    return _SPACE_AT_PUNCTUATION.sub("", text)


def _quoted(text: str) -> str:
    return f"‘{text}’"


def _further_lines(words: Sequence[Word], glosses: Sequence[str]) -> Iterator[list[str]]:
    """Word glosses, categories and the like, each with a cell for each word."""
    lines: dict[str, list[str]] = defaultdict(lambda: [""] * len(words))
    for position, word in enumerate(words):
        if word.gloss and word.gloss != glosses[position]:
            lines[""][position] = _quoted(word.gloss)
        for part in (word, *word.morphemes):
            for line, value in part.details.items():
                lines[line][position] += " " + value
    return iter(lines.values())


def shown_lines(sentence: Sentence, heading: str) -> list[Sequence[str]]:
    """A sentence's lines as they are shown, each in cells."""
    analyses = [lines_of(word) for word in sentence.words]
    glosses = [gloss for _, gloss in analyses]
    return [
        [_quoted(translation) for translation in sentence.translations.values()],
        [word.form for word in sentence.words],
        [morphs for morphs, _ in analyses],
        glosses,
        [heading, sentence.problem],
        *_further_lines(sentence.words, glosses),
    ]


def searchable_sentence(sentence: Sentence, heading: str) -> str:
    """All of a sentence in one string, since scanning one string for each is quick enough for any corpus."""
    return searchable(*map(" ".join, shown_lines(sentence, heading)))


def line_of(text: str, line: SearchLine) -> str:
    """One line of a `searchable_sentence`."""
    return text.split("\n", line + 1)[line]


@lru_cache(maxsize=2**8)
def pattern_for(text: str, *, whole: bool, wildcards: bool = False) -> re.Pattern[str]:
    """What finds some text in searchable text. If it must be `whole`, no letter may stand right before or after it.

    With `wildcards`, a `*` at its start or its end stands for any letters.
    """
    letters = text.strip("*") if wildcards and text.strip("*") else text
    # An affix's mark is its boundary, and a wildcard says that there need be none.
    before = f"(?<!{_LETTER})" if whole and text.startswith(letters) and text[:1] not in MARKS else ""
    after = f"(?!{_LETTER})" if whole and text.endswith(letters) and text[-1:] not in MARKS else ""
    return re.compile(before + re.escape(searchable(letters)) + after)


@lru_cache(maxsize=2**12)
def _size(text: str) -> int:
    """The characters that some text has once it is searchable, without the spaces, of which some are dropped."""
    return len("".join(lower(text).casefold().split()))


def _covered(pieces: Sequence[str], line: str, pattern: re.Pattern[str]) -> list[int]:
    """Which of the pieces that make up a searchable line its first match runs through."""
    match = pattern.search(line)
    if not match:
        return []
    start, end = (edge - line.count(" ", 0, edge) for edge in match.span())
    covered, reached = [], 0
    for position, size in enumerate(map(_size, pieces)):
        if size and reached + size > start:
            covered.append(position)
        reached += size
        if reached >= end:
            break
    return covered


def _in_words(sentence: Sentence, text: str, pattern: re.Pattern[str], only: SearchLine | None) -> Found | None:
    lines = zip(shown_lines(sentence, ""), text.split("\n"), strict=True)
    for number, (cells, line) in enumerate(lines):
        if number in (SearchLine.TRANSLATION, SearchLine.HEADING) or only not in (None, number):
            continue
        if words := _covered(cells, line, pattern):
            is_further = number > SearchLine.HEADING
            return Found(words, further=" ".join(cells[word].strip() for word in words) if is_further else "")
    return None


def _in_translations(sentence: Sentence, pattern: re.Pattern[str]) -> Found | None:
    for translation in map(nfc, sentence.translations.values()):
        quoted = _quoted(translation)
        if characters := _covered(quoted, searchable(quoted), pattern):
            # The first character is the opening quotation mark.
            return Found([], translation, (max(characters[0] - 1, 0), characters[-1]))
    return None


def locate(sentence: Sentence, text: str, pattern: re.Pattern[str], only: SearchLine | None) -> Found:
    """Where a pattern matches in a sentence, of which `text` is the `searchable_sentence`. Its words come first."""
    found = None
    if only is not SearchLine.TRANSLATION:
        found = _in_words(sentence, text, pattern, only)
    if only in (None, SearchLine.TRANSLATION):
        found = found or _in_translations(sentence, pattern)
    return found or Found([])
