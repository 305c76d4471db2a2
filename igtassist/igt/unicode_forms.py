"""How a file encodes its accented letters. ELAN's search takes `é`, and `e` with an accent after it, for two things."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

from igtassist.igt import slots
from igtassist.igt.model import Line, Sentence, Status
from igtassist.igt.slots import SEGMENTATION
from igtassist.igt.spelling import nfc

_VERNACULAR = (Line.MORPH, Line.CITATION, Line.CORRECTED)


def _letters(text: str) -> list[str]:
    """Each letter with the marks on it."""
    letters: list[str] = []
    for character in text:
        if letters and unicodedata.category(character).startswith("M"):
            letters[-1] += character
        else:
            letters.append(character)
    return letters


def _usual_form(texts: Iterable[str], otherwise: str) -> str:
    lead = sum(unicodedata.is_normalized("NFD", text) - unicodedata.is_normalized("NFC", text) for text in texts)
    if not lead:
        return otherwise
    return "NFD" if lead > 0 else "NFC"


class UnicodeForms:
    """The language's own words and the glosses are often typed with different keyboards, so each is counted apart."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        words = [word for sentence in sentences for word in sentence.words]
        used: Counter[tuple[bool, str]] = Counter()  # by whether it is in the language, and by its spelling
        for word in (word for word in words if word.glossed):
            used.update((True, morpheme.form) for morpheme in word.morphemes)
            theirs = slots.with_status(word, Status.HUMAN)
            used.update((slot.line in _VERNACULAR, value) for slot, value in theirs.items() if slot != SEGMENTATION)
        self._known = {(own, nfc(value)): value for (own, value), _ in reversed(used.most_common())}
        of_words = _usual_form((word.form for word in words), "")
        glosses = [value for is_vernacular, value in used if not is_vernacular]
        translations = (text for sentence in sentences for text in sentence.translations.values())
        of_glosses = _usual_form(glosses, _usual_form(translations, of_words or "NFC"))
        self._usual = {True: of_words or of_glosses, False: of_glosses}

    def spell(self, value: str, line: str, word: str) -> str:
        """A value as the file has it elsewhere, else with the letters of its own word, else in the usual form."""
        is_vernacular = line in _VERNACULAR
        if known := self._known.get((is_vernacular, nfc(value))):
            return known
        own = {nfc(letter): letter for letter in _letters(word)} if is_vernacular else {}
        usual = self._usual[is_vernacular]
        return "".join(own.get(letter) or unicodedata.normalize(usual, letter) for letter in _letters(nfc(value)))  # type: ignore[arg-type]
