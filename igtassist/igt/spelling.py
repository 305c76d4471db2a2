"""Comparing and cutting words in orthographies where apostrophes, digits and colons can be letters."""

import re
import unicodedata
from functools import lru_cache

from icu4py.breakers import WordBreaker

from igtassist.igt.model import Kind, Word

APOSTROPHES = "'’‘ʼʻ`´ʹʾʿꞌˊ"
_ONE_APOSTROPHE = str.maketrans(dict.fromkeys("’‘ʼ", "'"))
_NEVER_PUNCTUATION = APOSTROPHES + "·∅^"
_INNER_STOP = re.compile(r"[._:,;]")
_FILLER = re.compile(r"<[^>]*:>|<<.*>|\*{3,}|%\w*%?|#\S*|0|0[._]\S+|\(\.+\)|\(\d+[.,]\d+\)")


def nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def lower(text: str) -> str:
    """Python would give the small letter of `İ` a second dot."""
    return nfc(nfc(text).replace("İ", "i").lower())


@lru_cache(maxsize=2**18)
def fold(text: str) -> str:
    """The spelling that ignores letter case, Unicode normalisation and the shape of apostrophes."""
    return lower(text).translate(_ONE_APOSTROPHE)


def with_case_of(found: str, old: str, new: str) -> str:
    """`new` in the place of `old`, with a capital if that was found with one which it was not given with."""
    return new[:1].upper() + new[1:] if found[:1].isupper() and not old[:1].isupper() else new


@lru_cache(maxsize=2**19)
def plain(text: str) -> str:
    """The spelling that also ignores diacritics, apostrophes and punctuation."""
    letters = unicodedata.normalize("NFD", text.lower())
    return "".join(c for c in letters if (c.isalnum() and c not in APOSTROPHES) or _is_vowel_sign(c))


def _is_vowel_sign(character: str) -> bool:
    """Indic and Southeast Asian scripts write vowels as combining marks, which are letters there."""
    return "\u0900" <= character <= "\u1aaf" and unicodedata.category(character)[0] == "M"


def is_punctuation(character: str) -> bool:
    category = unicodedata.category(character)
    return (category[0] in "PZ" or category in ("Sm", "So", "Sc")) and character not in _NEVER_PUNCTUATION


@lru_cache(maxsize=2**17)
def peel(token: str, keep: str = "") -> tuple[str, str, str]:
    """The punctuation before a word, the word, and the punctuation after it."""
    start, end = 0, len(token)
    while start < end and is_punctuation(token[start]) and token[start] not in keep:
        start += 1
    while end > start and token[end - 1] not in keep:
        # After a vowel a colon marks length; after a full stop an apostrophe closes a quotation.
        last, before = token[end - 1], token[max(end - 2, 0)]
        closes_quotation = last in APOSTROPHES and before in ".,!?"
        marks_length = last == ":" and plain(before) in tuple("aeiouəɛɔɨ")
        if marks_length or not (closes_quotation or is_punctuation(last)):
            break
        end -= 1
    return token[:start], token[start:end], token[end:]


def word_key(token: str) -> str:
    """What the uses of one word have in common, whatever their letter case and the punctuation around them."""
    return fold(peel(token)[1])


@lru_cache(maxsize=2**17)
def kind_of(token: str) -> Kind:
    if not token or _FILLER.fullmatch(token):
        return Kind.FILLER
    return Kind.WORD if any(c.isalnum() for c in token) else Kind.PUNCTUATION


def translation_words(text: str) -> list[str]:
    """The words of a translation, by Unicode's rules. These know apostrophes, and Thai without its spaces."""
    pieces = WordBreaker(nfc(text), "")
    # Unicode keeps `go.out` and `3.5` whole, but a gloss names one part of such a word.
    return [word for piece in pieces for word in _INNER_STOP.split(piece) if any(map(str.isalnum, word))]


def join_words(words: list[Word]) -> str:
    """A sentence's text, for sources that hold only its tokens."""
    text = ""
    for word in words:
        closes = word.kind is Kind.PUNCTUATION and word.form[:1] in tuple(".,;:!?)]»”")
        text += word.form if closes or not text or text[-1] in "([«“¿¡" else " " + word.form
    return text
