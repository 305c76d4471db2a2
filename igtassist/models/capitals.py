"""Which capitals a corpus uses as letters of their own, as the `L` of `keLu`, and so which ones a morph keeps."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from igtassist.igt.model import Morpheme, Word
from igtassist.igt.spelling import fold, lower, nfc
from igtassist.models.count_table import CountTable

_INITIAL, _INNER = "initial", "inner"  # places in a word
_ANY_LETTER = (_INNER, "")
_WORD_BREAK = re.compile(r"[\s._-]")  # as in a name of two words


class _Letter(NamedTuple):
    """A letter that a morph shares with its word, if case and the shape of apostrophes are ignored."""

    morph: int
    offset: int  # in the morph's form
    in_morph: str
    in_word: str
    place: str


def _shared_letters(text: str, forms: Sequence[str]) -> Iterator[_Letter]:
    """Morphs may be underlying forms, so not all of their letters are in the word."""
    letters = [(morph, index, letter) for morph, form in enumerate(forms) for index, letter in enumerate(form)]
    matcher = SequenceMatcher(None, [fold(letter) for _, _, letter in letters], list(map(fold, text)))
    for in_forms, in_text, size in matcher.get_matching_blocks():
        for at, letter in enumerate(letters[in_forms : in_forms + size], in_text):
            before = _WORD_BREAK.split(text[:at])[-1]
            place = _INITIAL if before.lower() == before.upper() else _INNER
            yield _Letter(*letter, text[at], place)


def _is_capital_of_name(letter: _Letter, morpheme: Morpheme) -> bool:
    return morpheme.gloss == morpheme.form or (morpheme.gloss.istitle() and letter.offset == 0)


class Capitals:
    """How often a word and its morphs agree on a capital that either has, by place and small letter."""

    def __init__(self) -> None:
        self.counts: CountTable[tuple[str, str], bool] = CountTable()

    def add(self, word: Word, step: int) -> None:
        spelled = word.form + "".join(morpheme.form for morpheme in word.morphemes)
        if spelled == spelled.lower() or word.form.isupper():
            return
        for letter in _shared_letters(nfc(word.form), [nfc(morpheme.form) for morpheme in word.morphemes]):
            has_capital = letter.in_morph.isupper() or letter.in_word.isupper()
            if has_capital and not _is_capital_of_name(letter, word.morphemes[letter.morph]):
                agree = letter.in_morph == letter.in_word
                self.counts.add((letter.place, lower(letter.in_word)), agree, step)
                if letter.place == _INNER:
                    self.counts.add(_ANY_LETTER, agree, step)

    def _agree(self, *keys: tuple[str, str]) -> bool:
        """The majority under the first of these keys that has any counts."""
        row = next(filter(None, map(self.counts.row, keys)), {})
        return row.get(True, 0) > row.get(False, 0)

    def _is_letter(self, letter: _Letter, *, may_open: bool) -> bool:
        """Whether its case is part of its spelling."""
        inner = (_INNER, lower(letter.in_word))
        if letter.place == _INNER:
            return self._agree(inner, _ANY_LETTER)
        # Many corpora copy the capitals of sentences to their morphs, so initial ones prove nothing by themselves.
        if not self._agree(_ANY_LETTER):
            return False
        return self._agree((_INITIAL, lower(letter.in_word)), inner) or not may_open

    def _is_shouted(self, text: str) -> bool:
        capitals = list(filter(str.isupper, text))
        return text.isupper() and len(capitals) > 1 and not all(self._agree((_INNER, lower(c))) for c in capitals)

    def _in_new_morph(self, letter: _Letter, morpheme: Morpheme, text: str, *, may_open: bool) -> str:
        is_spelling = not self._is_shouted(text) and self._is_letter(letter, may_open=may_open)
        return letter.in_word if is_spelling or morpheme.gloss.istitle() else lower(letter.in_word)

    def _in_known_morph(self, letter: _Letter, morpheme: Morpheme, text: str, *, may_open: bool) -> str:
        """The corpus's spelling stands, unless the word has the whole morph, but for a capital that is a letter."""
        if letter.in_word.isupper() == letter.in_morph.isupper() or fold(morpheme.form) not in fold(text):
            return letter.in_morph
        if letter.in_word.isupper():
            is_explained = self._is_shouted(text) or (may_open and letter.place == _INITIAL)
        else:
            is_explained = _is_capital_of_name(letter, morpheme)
        # Against the corpus's own spelling, a place in the middle of a sentence is no proof.
        return letter.in_word if not is_explained and self._is_letter(letter, may_open=True) else letter.in_morph

    def respell(self, text: str, morphemes: Sequence[Morpheme], known: Sequence[bool], *, may_open: bool) -> None:
        """Give morphemes the case of the word `text` where that is spelling, and new ones its apostrophes too.

        Those that are `known` come as the corpus spells them, and the others folded. A word that `may_open` a
        sentence can owe its first capital to that.
        """
        forms = [nfc(morpheme.form) for morpheme in morphemes]
        if text == fold(text) and all(form == form.lower() for form in forms):
            return
        for letter in _shared_letters(text, forms):
            morpheme = morphemes[letter.morph]
            choose = self._in_known_morph if known[letter.morph] else self._in_new_morph
            chosen = choose(letter, morpheme, text, may_open=may_open)
            if chosen != letter.in_morph:
                form = nfc(morpheme.form)
                morpheme.form = form[: letter.offset] + chosen + form[letter.offset + 1 :]
