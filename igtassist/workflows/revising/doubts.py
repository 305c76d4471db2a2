"""What the two searches for inconsistencies share: a corpus's confirmed words, and a doubt about one of them."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from enum import StrEnum
from typing import NamedTuple

from igtassist.igt import leipzig
from igtassist.igt.labels import Labels
from igtassist.igt.model import Word
from igtassist.igt.spelling import fold, nfc, word_key
from igtassist.project.uses import Sense
from igtassist.workflows.revising.occurrences import Occurrence


class FindingKind(StrEnum):
    VARIANT = "variant"  # two ways to write one label or gloss
    SPACE = "space"  # in a gloss
    LOOK_ALIKE = "look-alike"  # a letter of another alphabet
    TYPO = "typo"  # in a gloss or a morph
    BOUNDARY = "boundary"
    ANALYSIS = "analysis"  # the glosser would make another


class Doubt(NamedTuple):
    """Doubts with the same kind and `subject` are one finding."""

    kind: FindingKind
    subject: Hashable
    likelihood: float  # roughly, from 0 to 1; it only serves to rank
    detail: str
    place: Occurrence


def glossed_parts(word: Word) -> list[Sense]:
    """Each morpheme with its gloss. Each part of a whole word's gloss has that word as its form."""
    if word.morphemes:
        return [(fold(morpheme.form), nfc(morpheme.gloss)) for morpheme in word.morphemes]
    return [(word_key(word.form), nfc(gloss)) for _, gloss, _ in leipzig.cut(word.gloss)]


class Usage:
    """How often people have given each form each gloss."""

    def __init__(self, places: Iterable[Occurrence], labels: Labels) -> None:
        self.labels = labels
        self.places: dict[Sense, list[tuple[Occurrence, int]]] = defaultdict(list)  # with the morpheme's position
        for place in places:
            for position, sense in enumerate(glossed_parts(place.old)):
                self.places[sense].append((place, position))
        self.counts = Counter({sense: len(own) for sense, own in self.places.items()})
        self.glosses: dict[str, Counter[str]] = defaultdict(Counter)  # of each form
        self.forms: dict[str, Counter[str]] = defaultdict(Counter)  # of each gloss
        for (form, gloss), count in self.counts.items():
            self.glosses[form][gloss] = self.forms[gloss][form] = count


def times(count: int) -> str:
    return {0: "nowhere", 1: "once"}.get(count, f"{count:,} times")
