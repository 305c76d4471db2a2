"""What the index holds and answers: uses of words, morphemes and labels, and the questions that find them."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from igtassist.igt import leipzig
from igtassist.igt.model import Analysis, Status, Word
from igtassist.igt.spelling import fold, nfc

Sense = tuple[str, str]  # a morpheme's folded form, and its gloss


class Level(StrEnum):
    """What a use is a use of."""

    WORD = "word"
    MORPHEME = "morpheme"
    LABEL = "label"  # a morpheme's whole gloss, or a part of it such as `POSS` in `3SG.POSS`


class UseStatus(StrEnum):
    """Who has glossed a use. Only the first is evidence."""

    HUMAN = "human"
    SUGGESTED = "suggested"  # igtassist
    GUESS = "guess"  # another program
    OPEN = "open"  # nobody


class SentenceAddress(NamedTuple):
    """A file, and a sentence's number among all those of that file."""

    path: Path
    number: int


class Term(NamedTuple):
    """A word with an analysis, or a morpheme with a gloss: all that like uses have in common."""

    form: str  # as `caseless` spells it; "" for a part of a gloss that stands under a whole word
    morphs: str  # a word's folded segmentation
    gloss: str
    status: UseStatus
    morpheme: int | None  # its position in its word; None for a word
    is_repeated: bool  # it is counted in another file's copy of its sentence
    sides: tuple[bool, bool] = (False, False)  # whether a morpheme has a boundary mark before it, and after it
    category: str = ""


class Use(NamedTuple):
    """One occurrence. Its address is its sentence, its word's position there, and `term.morpheme`."""

    sentence: SentenceAddress
    word: int
    term: Term


@dataclass(frozen=True)
class Query:
    """The uses of a whole word, morpheme or label. What is None may be anything."""

    level: Level
    text: str  # a morpheme with its marks, as in `-de`, is only found with marks on those sides
    morphs: str | None = None
    gloss: str | None = None
    status: UseStatus | None = None
    with_repeated: bool = False  # also those in a second copy of a text

    def admits(self, term: Term) -> bool:
        """Whether a term with the right spelling meets the other conditions."""
        return (
            self.gloss in (None, term.gloss)
            and self.morphs in (None, term.morphs)
            and self.status in (None, term.status)
            and (self.with_repeated or not term.is_repeated)
        )


def query_for(sense: Sense, status: UseStatus | None = None) -> Query:
    """The uses of a morpheme with a gloss or, if it has no form, those of the gloss."""
    form, gloss = sense
    if form:
        return Query(Level.MORPHEME, form, gloss=gloss, status=status)
    return Query(Level.LABEL, gloss, gloss=gloss, status=status)


def lines_of(analysis: Analysis | Word) -> tuple[str, str]:
    """The segmentation and the gloss, as they stand under a word."""
    return leipzig.segmentation(analysis.morphemes), leipzig.glosses(analysis.morphemes) or analysis.gloss


def signature(analysis: Analysis | Word) -> tuple[str, str]:
    """What two analyses share if they are the same."""
    forms, glosses = lines_of(analysis)
    return fold(forms), nfc(glosses)


def senses_of(analysis: Analysis | Word) -> list[Sense]:
    """Each morpheme with its gloss. A word that is glossed as a whole has labels without forms."""
    if analysis.morphemes or not analysis.gloss:
        return [(fold(m.form), nfc(m.gloss)) for m in analysis.morphemes]
    return [("", nfc(label)) for _, label, _ in leipzig.cut(analysis.gloss)]


@lru_cache(maxsize=2**18)
def caseless(form: str) -> str:
    """The folded spelling, but with `I` kept, since that is the capital of both `i` and Turkish `ı`."""
    return "I".join(map(fold, nfc(form).split("I")))


def headword(form: str) -> str:
    """What a caseless form is filed under, together with all that `spelled_alike` may take for it."""
    return form.replace("I", "i").replace("ı", "i")


def spelled_alike(one: str, other: str) -> bool:
    """Whether two caseless forms of one headword are the same: `Irmak` is `ırmak`, but `kır` is not `kir`."""
    return one == other or all(a == b or "I" in (a, b) for a, b in zip(one, other, strict=True))


_STATUSES = {status: UseStatus(status.value) for status in Status}


def status_of(word: Word) -> UseStatus:
    """A word is a person's only if they have glossed all of it."""
    if word.glossed:
        return UseStatus.HUMAN
    statuses = word.statuses
    if Status.SUGGESTED in statuses:
        return UseStatus.SUGGESTED
    return UseStatus.GUESS if Status.GUESS in statuses else UseStatus.OPEN


def terms_of(word: Word, form: str, *, is_repeated: bool) -> Iterator[Term]:
    """The word's own term, and then those of its morphemes. `form` is the word without its punctuation."""
    morphs, gloss = signature(word)
    status = status_of(word)
    yield Term(caseless(form), morphs, gloss, status, None, is_repeated, category=word.category)
    for position, morpheme in enumerate(word.morphemes):
        own_status = _STATUSES[morpheme.status] if morpheme.gloss else UseStatus.OPEN
        sides = (bool(morpheme.lead), bool(morpheme.trail))
        form, gloss = caseless(morpheme.form), nfc(morpheme.gloss)
        yield Term(form, "", gloss, own_status, position, is_repeated, sides, morpheme.category)
    if not word.morphemes:
        for position, (_, label) in enumerate(senses_of(word)):
            yield Term("", "", label, status, position, is_repeated)
