"""A file that has been read, and what every format that can be filled in place must offer."""

import glob
import unicodedata
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from igtassist.converters.patching.record import Entry
from igtassist.igt.leipzig import ZERO
from igtassist.igt.model import Analysis, Lexicon, Sentence, Text, Word, sentences_of

OTHER_ROLES = "it holds suggestions that were made with other --tier options. Accept or reject those first."
LOST_RECORD = (
    "{} flag(s) have lost their record, perhaps because the words were renumbered or retyped. "
    "Those words are neither learned from nor removed: check them, and delete their flags"
)


class Place(NamedTuple):
    """A word's address: its sentence among all those of the file, and its position there."""

    sentence: int
    word: int


class Verdict(Enum):
    ACCEPT = auto()  # the values stay, and the flag goes
    REMOVE = auto()  # both go, and what they replaced comes back
    DECLINE = auto()  # the values go, and the flag stays


@dataclass(frozen=True)
class ReadOptions:
    encoding: str = ""
    gloss_language: str = ""
    tiers: tuple[tuple[str, str], ...] = ()  # a role, and a wildcard pattern for tier or marker names
    known_roles: Mapping[str, str] = field(default_factory=dict)  # what the corpus's glossed files showed
    tiers_optional: bool = False  # they are set for a whole corpus, so some files may have none of them


class Document:
    """Texts, with what was understood about their file."""

    format = ""

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        self.data = data
        self.options = options
        self.texts: list[Text] = []
        self.lexicon = Lexicon()
        self.names: list[str] = []  # of all its tiers or markers
        self.roles: dict[str, list[str]] = {}  # the names that have each role
        self.known_roles: dict[str, str] = {}  # for files of the same corpus whose tiers are empty
        self.gloss_counts: Counter[str] = Counter()  # human glosses by language
        self.problems: list[str] = []
        self.unread: list[str] = []  # content that the object model does not hold
        self.nearby_media: list[str] = []  # links to the recordings, relative to the file
        self.doubt = ""  # why it would be unsafe to convert or write to this file
        self.unfillable = ""  # why its layout has no place for suggestions

    @cached_property
    def sentences(self) -> list[Sentence]:
        return list(sentences_of(self.texts))

    def numbered(self) -> Iterator[tuple[int, Text, Sentence]]:
        """Each sentence with its text, and its number as in a `Place`."""
        pairs = ((text, sentence) for text in self.texts for sentence in text.sentences)
        return ((number, *pair) for number, pair in enumerate(pairs))

    def gloss_lines(self) -> list[str] | None:
        """Each sentence's gloss line as it is written, in a format that has such lines."""
        return None

    def word(self, place: Place) -> Word:
        return self.sentences[place.sentence].words[place.word]


class Fillable(Document, ABC):
    """Never changes: `fill` and `settle` give the bytes of a changed file, to be read anew."""

    replaces_guesses = False

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        super().__init__(data, options)
        self.entries: dict[Place, Entry] = {}  # the words that we have on record
        self.as_read = options  # the options that read it the same way once our record is gone

    def fit(self, fills: Mapping[Place, Analysis]) -> dict[Place, Analysis]:
        """The analyses as this file can hold them, without those that it cannot."""
        return {place: self._in_own_spelling(analysis) for place, analysis in fills.items()}

    @abstractmethod
    def fill(self, fills: Mapping[Place, Analysis], asides: Mapping[Place, str]) -> bytes:
        """Write fitted analyses as flagged suggestions. `asides` go into notes, where the format has them."""

    @abstractmethod
    def settle(self, verdicts: Mapping[Place, Verdict]) -> bytes:
        """Apply verdicts to words on record, and take away whatever of ours is then left without use."""

    @cached_property
    def _decomposed(self) -> bool:
        forms = " ".join(word.form for sentence in self.sentences for word in sentence.words)
        return unicodedata.is_normalized("NFD", forms) and not unicodedata.is_normalized("NFC", forms)

    def _in_own_spelling(self, analysis: Analysis) -> Analysis:
        def spell(text: str) -> str:
            return unicodedata.normalize("NFD" if self._decomposed else "NFC", text)

        morphemes = [
            replace(
                m,
                form=spell(m.form) if m.marked else ZERO,
                gloss=spell(m.gloss),
                typed_gloss=spell(m.typed_gloss),
                citation=spell(m.citation),
            )
            for m in analysis.morphemes
        ]
        return replace(analysis, morphemes=morphemes, gloss=spell(analysis.gloss))


def with_roles(options: ReadOptions, roles: Mapping[str, str]) -> ReadOptions:
    """Options that give these tiers or markers these roles, before any that the user gave."""
    tiers = (*((str(role), glob.escape(name)) for name, role in roles.items()), *options.tiers)
    return replace(options, tiers=tuple(dict.fromkeys(tiers)))


def by_sentence(places: Mapping[Place, object]) -> dict[int, list[Place]]:
    grouped: dict[int, list[Place]] = {}
    for place in sorted(places):
        grouped.setdefault(place.sentence, []).append(place)
    return grouped
