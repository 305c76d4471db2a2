"""Cutting text into words as FLEx will. It takes a wordform that spans several words for a phrase, in every text."""

import re
import sys
import unicodedata
from collections.abc import Iterable, Set
from itertools import groupby

from igtassist.converters import xml_text
from igtassist.errors import FormatError
from igtassist.igt.model import Kind, Word
from igtassist.igt.spelling import kind_of, nfc

_WORD_CATEGORIES = ("L", "Mn", "Mc", "Sk", "N")
_CHARACTER = r"\\u[0-9A-Fa-f]{4}|\\U[0-9A-Fa-f]{8}|\\.|[^\s\\{}\[\]]"
# An item of a set such as `['\-a-z{ng}]`: a string in braces, or else a character or a range.
_ITEM = re.compile(rf"\{{\s*({_CHARACTER})(?:\\.|[^\\}}])*\}}|({_CHARACTER})(?:\s*-\s*({_CHARACTER}))?")


def _code_point(written: str) -> int:
    if len(written) > len(r"\-"):
        return min(int(written[2:], 16), sys.maxunicode)
    return ord(written[-1])


def letters_of(ldml: bytes) -> set[str]:
    """The characters that a writing system declares to be parts of words."""
    try:
        root = xml_text.parse(ldml)
    except FormatError:
        return set()  # words then come out too short at worst, and never as phrases
    letters: set[str] = set()
    for exemplars in root.iterfind("characters/exemplarCharacters"):
        if exemplars.get("type"):  # punctuation, or the letters of loanwords
            continue
        for initial, first, last in _ITEM.findall(xml_text.whole_text(exemplars)):
            start = _code_point(initial or first)
            end = _code_point(last) if last else start
            letters.update(map(chr, range(start, end + 1)))
    return letters


def non_word(form: str) -> Word:
    """What FLEx calls punctuation. Verse numbers and foreign words are among it."""
    return Word(form, kind=Kind.PUNCTUATION if kind_of(form) is Kind.PUNCTUATION else Kind.FILLER)


def cut(characters: Iterable[tuple[str, str]], writing_system: str, letters: Set[str]) -> tuple[list[Word], list[int]]:
    """The words of a text and what is between them, and which of these have wordforms.

    Each character comes after its own writing system.
    """

    def is_in_word(pair: tuple[str, str]) -> bool:
        ws, character = pair
        is_letter = character in letters or unicodedata.category(character).startswith(_WORD_CATEGORIES)
        return is_letter and ws == writing_system

    words, wordforms = list[Word](), []
    for is_word, stretch in groupby(characters, is_in_word):
        text = nfc("".join(character for _, character in stretch))
        if is_word:
            wordforms.append(len(words))
            words.append(Word(text, kind=kind_of(text)))
        else:
            words += map(non_word, text.replace("\N{ZERO WIDTH SPACE}", " ").split())
    return words, wordforms
