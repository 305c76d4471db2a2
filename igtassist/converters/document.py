"""A file that has been read, and what every format that can be filled in place must offer."""

import unicodedata
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cache, cached_property
from typing import NamedTuple

from igtassist.converters.patching import record, trust
from igtassist.converters.patching.record import Entry
from igtassist.converters.roles.precedents import Precedents
from igtassist.converters.roles.survey import Guidance, Survey
from igtassist.igt import language_tags, slots
from igtassist.igt.leipzig import ZERO
from igtassist.igt.model import Analysis, Kind, Lexicon, Original, Place, Sentence, Text, Word, sentences_of
from igtassist.igt.orthography import Orthography, orthography_of

OTHER_ROLES = "it holds suggestions that were made with other --tier options. Accept or reject those first."
UNMARKED_GUESSES = (
    "it marks no guesses, and may come from a FLEx older than 9.2, which exported its own guesses as if you had "
    "approved them."
)


class Verdict(Enum):
    ACCEPT = auto()  # the values stay, and the flag goes
    REMOVE = auto()  # both go, and what they replaced comes back
    DECLINE = auto()  # the values go, and the flag stays


class Template(NamedTuple):
    """A tier or marker of a glossed file, as a model for files of its corpus that lack it."""

    name: str  # without the speaker
    type_name: str = ""
    constraint: str = ""
    language: tuple[tuple[str, str], ...] = ()  # the attributes of its content language
    whole_line: bool = False


@dataclass(frozen=True)
class ReadOptions:
    encoding: str = ""
    gloss_language: str = ""
    tiers: tuple[tuple[str, str], ...] = ()  # a role, and a wildcard pattern for tier or marker names
    tiers_optional: bool = False  # they are set for a whole corpus, so some files may have none of them
    # The rest is what the corpus's other files have shown.
    precedents: Precedents = field(default_factory=Precedents)
    templates: Mapping[tuple[str, str], Template] = field(default_factory=dict)  # by format and line
    orthography: Orthography = field(default_factory=Orthography)
    bare_wordforms: frozenset[str] = frozenset()  # guids in a FLEx project; a token that has one is not analysed
    pinned: Mapping[str, str] = field(default_factory=dict)  # the line or role of each name, from an earlier reading

    def guidance(self, recorded: Mapping[str, str]) -> Guidance:
        """`recorded` are the roles with which our suggestions in the file were written."""
        return Guidance(self.tiers, self.gloss_language, self.precedents, {**self.pinned, **recorded})


class Document:
    """Texts, with what was understood about their file."""

    format = ""
    replaces_guesses = False  # whether another program's guess can give way to our suggestion, and come back

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        self.data = data
        self.options = options
        self.texts: list[Text] = []
        self.lexicon = Lexicon()
        # Analyses that a person has judged, whether or not a text uses them.
        self.approved: list[Word] = []
        self.rejected: list[Word] = []
        self.may_hide_guesses = False  # it is from a FLEx that exported its guesses like approved work
        self.survey: Survey | None = None  # in formats whose tiers or markers could be anything
        self.roles: dict[str, list[str]] = {}  # the names that have each role
        self.templates: dict[tuple[str, str], Template] = {}
        self.orthography = options.orthography
        self.gloss_counts: Counter[str] = Counter()  # human glosses by language
        self.problems: list[str] = []
        self.unread: list[str] = []  # what it holds besides interlinear text
        self.doubt = ""  # why it would be unsafe to convert or write to this file
        self.unfillable = ""  # why its layout has no place for suggestions

    @cached_property
    def sentences(self) -> list[Sentence]:
        return list(sentences_of(self.texts))

    @property
    def gloss_language(self) -> str:
        return next((text.gloss_language for text in self.texts), "")

    def numbered(self) -> Iterator[tuple[int, Text, Sentence]]:
        """Each sentence with its text, and its number as in a `Place`."""
        pairs = ((text, sentence) for text in self.texts for sentence in text.sentences)
        return ((number, *pair) for number, pair in enumerate(pairs))

    def voice_of(self, number: int) -> str:
        """What the sentences of one speaker have in common, also where the file names no speakers."""
        return self.sentences[number].speaker

    def gloss_lines(self) -> list[str] | None:
        """Each sentence's gloss line as it is written, in a format that has such lines."""
        return None

    def name_of(self, number: int, line: str) -> str:
        """The tier or marker that holds a line of a sentence, in a format that has those."""
        return ""

    def attach_extras(self) -> None:
        """Give the texts all that the file holds besides. Only converting needs that, so it is not done at once."""

    def originals(self) -> list[Original]:
        """One for each text, in a format that says more than the object model can."""
        return []

    def word(self, place: Place) -> Word:
        return self.sentences[place.sentence].words[place.word]

    def _apply_orthography(self, untokenised: Iterable[Sentence] = ()) -> None:
        """Only the glossed words show which symbols are letters, so that is known after the file has been read."""
        self.orthography |= orthography_of(self.sentences)
        if not self.orthography:
            return
        for sentence in untokenised:
            words = self.orthography.tokenise(sentence.text)
            if [word.form for word in words] != [word.form for word in sentence.words]:
                sentence.words = words
        for word in (word for sentence in self.sentences for word in sentence.words if word.kind is Kind.FILLER):
            if self.orthography.letters_in(word.form) and self.orthography.kind_of(word.form) is Kind.WORD:
                word.kind = Kind.WORD


class Fillable(Document, ABC):
    """Never changes: `fill` and `settle` give the bytes of a changed file, to be read anew."""

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        super().__init__(data, options)
        self.entries: dict[Place, Entry] = {}  # the words that we have on record

    @property
    def as_read(self) -> ReadOptions:
        """The options that read it the same way, whatever has been filled in or taken out."""
        return replace(
            self.options,
            gloss_language=self.gloss_language or self.options.gloss_language,
            tiers=(),
            orthography=self.orthography,
            pinned=self.survey.pins if self.survey else {},
        )

    def fit(self, fills: Mapping[Place, Analysis], usual: Collection[str] | None = None) -> dict[Place, Analysis]:
        """The analyses as this file can hold them, without those that it cannot.

        Further lines are filled where the file has them, and added where they are `usual`. None adds them all.
        """

        @cache
        def own_name(line: str) -> str:
            """What this file calls a line, or "" if it is not to be filled. `es` and `spa` are one language."""
            kind, _, tag = line.partition(":")
            alike = (
                own
                for own in sorted(self.lines)
                if own.startswith(kind + ":") and language_tags.same(own[len(kind) + 1 :], tag)
            )
            return line if line in self.lines else next(alike, line if usual is None or line in usual else "")

        return self._fit({place: self._in_own_spelling(analysis, own_name) for place, analysis in fills.items()})

    @property
    @abstractmethod
    def lines(self) -> Collection[str]:
        """The lines of an analysis that the file has a place for, empty or not."""

    def can_recut(self, place: Place) -> bool:
        """Whether a word's morphemes can be replaced with nothing lost but their analysis."""
        return True

    @abstractmethod
    def _fit(self, fills: Mapping[Place, Analysis]) -> dict[Place, Analysis]: ...

    @abstractmethod
    def fill(self, fills: Mapping[Place, Analysis], asides: Mapping[Place, str]) -> bytes:
        """Write fitted analyses as flagged suggestions. `asides` go into notes, where the format has them."""

    @abstractmethod
    def settle(self, verdicts: Mapping[Place, Verdict]) -> bytes:
        """Apply verdicts to words on record, and take away whatever of ours is then left without use."""

    def merged(self, place: Place, analysis: Analysis) -> tuple[Word, list[slots.Slot], Entry]:
        """A word with an analysis in its empty slots, those slots, and their entry."""
        word, written = slots.merge(self.word(place), analysis)
        percent = int(100 * analysis.confidence + 1e-9)
        return word, written, record.entry_for(word, written, percent, self._attested)

    @cached_property
    def _attested(self) -> set[tuple[str, str, int]]:
        return trust.uses_in(word for sentence in self.sentences for word in sentence.words if word.glossed)

    @cached_property
    def _decomposed(self) -> bool:
        forms = " ".join(word.form for sentence in self.sentences for word in sentence.words)
        return unicodedata.is_normalized("NFD", forms) and not unicodedata.is_normalized("NFC", forms)

    def _in_own_spelling(self, analysis: Analysis, own_name: Callable[[str], str]) -> Analysis:
        def spell(text: str) -> str:
            return unicodedata.normalize("NFD" if self._decomposed else "NFC", text)

        word, main = slots.copy(analysis.as_word()), slots.main_line(analysis)
        for slot, value in (values := slots.values(word)).items():
            line = slot.line if slot.line == main else own_name(slot.line)
            if slot != slots.SEGMENTATION:
                slots.put(word, slot, "")
                # A second line in one language must not take the place of the first.
                if line == slot.line or (line and slot._replace(line=line) not in values):
                    slots.put(word, slot._replace(line=line), spell(value))
        analysis = analysis.with_lines_of(word)
        for morpheme in analysis.morphemes:
            morpheme.form = spell(morpheme.form) if morpheme.marked else ZERO
            morpheme.typed_gloss = spell(morpheme.typed_gloss)
        return analysis


def by_sentence(places: Iterable[Place]) -> dict[int, list[Place]]:
    grouped: dict[int, list[Place]] = {}
    for place in sorted(places):
        grouped.setdefault(place.sentence, []).append(place)
    return grouped
