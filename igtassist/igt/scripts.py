"""The script that text is written in, and which way it runs."""

import unicodedata
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

SYMBOL = "SYMBOL"  # arrows, `∅` and the like count as a script, since a font may lack them
# Any font for linguists has these.
_COMMON = {"LATIN", "CYRILLIC", "MODIFIER", "SUPERSCRIPT", "CARON", "FEMININE", "MASCULINE", "MICRO", "OHM"}
_ALIASES = dict.fromkeys(("HIRAGANA", "KATAKANA", "KATAKANA-HIRAGANA", "IDEOGRAPHIC", "FULLWIDTH"), "CJK")
_PUNCTUATION_OF = {"ARABIC", "ARABIC-INDIC", "HEBREW", "DEVANAGARI", "ETHIOPIC", "TIBETAN", "MYANMAR", *_ALIASES}


class Stretch(NamedTuple):
    """Text in one script."""

    text: str
    script: str  # the first word of its letters' Unicode names, such as ARABIC; "" for Latin and Cyrillic
    is_right_to_left: bool


@lru_cache(maxsize=2**14)
def _script_of(character: str) -> str | None:
    """None for spaces, accents, digits and punctuation that all scripts share."""
    if unicodedata.category(character) in ("Sm", "So") and character > "\xff":
        return SYMBOL
    name = unicodedata.name(character, "").partition(" ")[0]
    is_own_sign = unicodedata.category(character).startswith("M") and name not in ("COMBINING", "VARIATION")
    if not (character.isalpha() or is_own_sign or name in _PUNCTUATION_OF):
        return None
    return "" if name in _COMMON else _ALIASES.get(name, name.partition("-")[0])


def has_right_to_left(text: str) -> bool:
    return not text.isascii() and any(unicodedata.bidirectional(character) in ("R", "AL") for character in text)


def is_right_to_left(text: str) -> bool:
    """Most of the words decide, since a sentence may well begin with a name in another script."""
    lettered = [word for word in text.split() if any(map(str.isalpha, word))]
    return bool(lettered) and 2 * sum(map(has_right_to_left, lettered)) >= len(lettered)


def has_italics(text: str) -> bool:
    return all(stretch.script in ("", "GREEK", SYMBOL) for stretch in stretches(text))


def _with_their_accents(text: str) -> list[str]:
    """Each character, with the marks on it that all scripts share."""
    letters: list[str] = []
    for character in text:
        if letters and unicodedata.category(character) in ("Mn", "Cf") and _script_of(character) is None:
            letters[-1] += character
        else:
            letters.append(character)
    return letters


def stretches(text: str) -> list[Stretch]:
    """What all scripts share goes with the letters around it, if those on both sides are of one script."""
    if text.isascii():
        return [Stretch(text, "", False)]
    runs: list[tuple[str | None, str]] = []
    for script, characters in groupby(_with_their_accents(text), lambda letter: _script_of(letter[0])):
        runs.append((script, "".join(characters)))
    scripts = [None, *(script for script, _ in runs), None]
    settled = []
    for (script, piece), before, after in zip(runs, scripts, scripts[2:], strict=False):
        if script is None:
            script = before if before == after != SYMBOL else ""
        settled.append((script or "", piece))
    found = []
    for script, group in groupby(settled, key=lambda pair: pair[0]):
        piece = "".join(own for _, own in group)
        found.append(Stretch(piece, script, has_right_to_left(piece)))
    return found
