"""Interlinear glossed text, whatever file it came from."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from functools import cache
from operator import attrgetter
from typing import Any, ClassVar, NamedTuple, Self

from msgspec import Struct

AFFIX, CLITIC, REDUPLICATION = "-", "=", "~"
MARKS = AFFIX + CLITIC + REDUPLICATION

# Below this confidence a suggestion is flagged `unsure`.
SURE = 0.85


class Status(StrEnum):
    """Who an analysis comes from."""

    HUMAN = "human"
    GUESS = "guess"  # another program, or perhaps igtassist: see `Word.doubtful`
    SUGGESTED = "suggested"  # igtassist


class Kind(StrEnum):
    WORD = "word"
    PUNCTUATION = "punctuation"
    FILLER = "filler"  # pauses, prosodic marks and other tokens that are not speech


class Line(StrEnum):
    """A line of an analysis. A gloss line in a further language is named as `in_language` names it."""

    MORPH = "morph"  # the segmentation
    GLOSS = "gloss"
    CATEGORY = "category"
    CITATION = "citation"
    HOMOGRAPH = "homograph"
    TYPE = "type"
    WORD_GLOSS = "word-gloss"
    WORD_CATEGORY = "word-category"
    CORRECTED = "corrected"

    def in_language(self, tag: str) -> str:
        return f"{self}:{tag}"


def is_word_line(line: str) -> bool:
    """Whether a line has one cell for the whole word, and not one for each morpheme."""
    return line.startswith("word-") or line in (Line.CORRECTED, Line.MORPH)


@cache
def _fields_of(kind: Any) -> Callable[[object], tuple[Any, ...]]:
    return attrgetter(*(its.name for its in fields(kind)))


class Detailed:
    """What morphemes and words share: lines besides the main gloss, which are read and set by name."""

    __slots__ = ()
    _ATTRIBUTES: ClassVar[dict[str, str]]  # the attribute that holds each line
    _GLOSS_LINE: ClassVar[Line]
    other_glosses: dict[str, str]
    detail_status: dict[str, Status]
    extras: "tuple[Extra, ...]"

    def twin(self) -> Self:
        """A shallow copy: as `replace` with no changes, in a third of its time."""
        kind: Any = type(self)
        twin: Self = kind(*_fields_of(kind)(self))
        return twin

    @property
    def details(self) -> dict[str, str]:
        """The lines that are filled."""
        found = {line: value for line, name in self._ATTRIBUTES.items() if (value := getattr(self, name))}
        for tag, gloss in self.other_glosses.items():
            found[self._GLOSS_LINE.in_language(tag)] = gloss
        return found

    def set_detail(self, line: str, value: str, status: Status = Status.HUMAN) -> None:
        """Copies of a word share its dictionaries, so these are replaced and never changed."""
        if line in self._ATTRIBUTES:
            setattr(self, self._ATTRIBUTES[line], value)
        else:
            glosses = self.other_glosses | {line.partition(":")[2]: value}
            self.other_glosses = {tag: gloss for tag, gloss in glosses.items() if gloss}  # type: ignore[misc]
        if self.detail_status or status is not Status.HUMAN:
            statuses = self.detail_status | {line: status if value else Status.HUMAN}
            self.detail_status = {name: its for name, its in statuses.items() if its is not Status.HUMAN}  # type: ignore[misc]

    def keep_details(self, statuses: Sequence[Status]) -> None:
        if self.detail_status or Status.HUMAN not in statuses:
            for line in self.details:
                if self.detail_status.get(line, Status.HUMAN) not in statuses:
                    self.set_detail(line, "")


class Extra(Struct, frozen=True, omit_defaults=True, gc=False):
    """Something that a file holds and igtassist does not interpret, such as a tier of gestures. It is carried along."""

    name: str  # of its tier, marker, item type or column
    value: str
    language: str = ""
    type: str = ""  # its tier's type, or SETTING
    speaker: str = ""
    vocabulary: str = ""
    start: int | None = None  # if it has times of its own
    end: int | None = None

    @property
    def described(self) -> str:
        """Its value after its times, for formats that have no other place for those."""
        if self.start is None or self.end is None:
            return self.value
        return f"{self.start / 1000:.3f}-{self.end / 1000:.3f} {self.value}".strip()


SETTING = "igtassist-setting"  # the type of an extra that is there for a program, such as a font or a guid


class Original(Struct, frozen=True):
    """A text as its file has it. While the text is unchanged, this is what is written in that format."""

    format: str
    head: str  # what the texts of one file share
    body: str
    tail: str = ""
    file: str = ""  # a digest of the file
    seal: str = ""  # and one of the text, as it was read


@dataclass(slots=True)
class Morpheme(Detailed):
    """A form and its gloss, both without boundary marks. `lead` and `trail` hold those: an infix has both."""

    _ATTRIBUTES: ClassVar = {
        line.value: line.value for line in (Line.CATEGORY, Line.CITATION, Line.HOMOGRAPH, Line.TYPE)
    }
    _GLOSS_LINE: ClassVar = Line.GLOSS

    form: str
    gloss: str = ""
    lead: str = ""
    trail: str = ""
    status: Status = Status.HUMAN  # of the gloss
    citation: str = ""
    homograph: str = ""
    category: str = ""
    type: str = ""  # FLEx's morph type
    typed_gloss: str = ""  # the gloss as it was read, if the linguist typed marks into it; write `marked_gloss`
    other_glosses: dict[str, str] = field(default_factory=dict)  # by language
    detail_status: dict[str, Status] = field(default_factory=dict)  # of the lines that are not a person's
    inside: int | None = None  # for an infix in angle brackets: its place in the letters of the morpheme before
    extras: tuple[Extra, ...] = ()

    @property
    def marked(self) -> str:
        return self.lead + self.form + self.trail

    @property
    def marked_gloss(self) -> str:
        """The gloss as it is now, within the boundary marks that it was typed with."""
        if not self.gloss:
            return ""
        as_read = self.typed_gloss.strip(MARKS).strip()
        return self.typed_gloss.replace(as_read, self.gloss, 1) if as_read else self.gloss


@dataclass(slots=True)
class Respelled(Morpheme):
    """A dictionary's morpheme that words hold in another spelling than the morph line shows."""

    spelled: str = ""


@dataclass(slots=True)
class Word(Detailed):
    _ATTRIBUTES: ClassVar = {Line.WORD_CATEGORY.value: "category", Line.CORRECTED.value: "corrected"}
    _GLOSS_LINE: ClassVar = Line.WORD_GLOSS

    form: str
    morphemes: list[Morpheme] = field(default_factory=list)
    gloss: str = ""  # of the whole word
    kind: Kind = Kind.WORD
    segmentation_status: Status = Status.HUMAN
    gloss_status: Status = Status.HUMAN
    category: str = ""
    confidence: float | None = None  # of our suggestion
    declined: bool = False  # the linguist deleted our suggestion
    aside: str = ""  # our analysis, where it differs from another program's guess
    misaligned: bool = False  # its morphemes and glosses cannot be paired
    corrected: str = ""  # the word on a line of its own, as it is spelled for analysis
    other_glosses: dict[str, str] = field(default_factory=dict)  # of the whole word, by language
    detail_status: dict[str, Status] = field(default_factory=dict)  # of the lines that are not a person's
    doubtful: bool = False  # it may be our suggestion, but no longer matches its record
    extras: tuple[Extra, ...] = ()

    @property
    def is_word(self) -> bool:
        return self.kind is Kind.WORD

    @property
    def statuses(self) -> set[Status]:
        """The status of everything that this word holds."""
        found = {m.status for m in self.morphemes if m.gloss}
        if self.morphemes:
            found.add(self.segmentation_status)
        if self.gloss:
            found.add(self.gloss_status)
        for part in (self, *self.morphemes):
            if part.detail_status:
                found.update(part.detail_status.values())
        return found

    @property
    def suggested(self) -> bool:
        return Status.SUGGESTED in self.statuses

    @property
    def unsure(self) -> bool:
        return self.suggested and (self.confidence or 0.0) < SURE

    @property
    def analysed(self) -> bool:
        """A person has segmented it and glossed every morpheme."""
        human = Status.HUMAN
        for morpheme in self.morphemes:  # this is asked of every word many times, so it makes no generator
            if not morpheme.gloss or morpheme.status is not human:
                return False
        return bool(self.morphemes) and self.segmentation_status is human

    @property
    def has_word_gloss(self) -> bool:
        """A person has glossed it as a whole."""
        return bool(self.gloss) and self.gloss_status is Status.HUMAN

    @property
    def glossed(self) -> bool:
        """A person has fully glossed it, by morphemes or, where it is not segmented, as a whole."""
        return self.is_word and (self.analysed or (self.has_word_gloss and not self.morphemes))

    @property
    def human_part(self) -> "Word":
        """The word with only people's work in it, which is the word itself if it has no other."""
        return self if self.statuses <= {Status.HUMAN} else self.keeping(Status.HUMAN)

    def keeping(self, *statuses: Status) -> "Word":
        """A copy that holds only what has one of these statuses."""
        word = self.twin()
        word.morphemes = []
        if self.segmentation_status in statuses or any(m.gloss and m.status in statuses for m in self.morphemes):
            word.morphemes = [
                m.twin() if m.status in statuses else replace(m, gloss="", typed_gloss="", status=Status.HUMAN)
                for m in self.morphemes
            ]
        else:
            word.segmentation_status = Status.HUMAN
        if self.gloss_status not in statuses:
            word.gloss, word.gloss_status = "", Status.HUMAN
        for part in (word, *word.morphemes):
            part.keep_details(statuses)
        if not word.suggested:
            word.confidence = None
        word.doubtful = word.doubtful and Status.GUESS in statuses
        return word


@dataclass(slots=True)
class Sentence:
    text: str = ""
    words: list[Word] = field(default_factory=list)
    translations: dict[str, str] = field(default_factory=dict)  # by language; "" where it is not declared
    notes: list[str] = field(default_factory=list)
    id: str = ""
    guid: str = ""
    speaker: str = ""
    language: str = ""  # where it is not the text's
    start: int | None = None  # milliseconds
    end: int | None = None
    media: str = ""  # the recording that the times refer to, where the text has several
    problem: str = ""  # why its lines do not align; such a sentence is never changed or learned from
    extras: tuple[Extra, ...] = ()

    def translation(self, language: str = "") -> str:
        """The translation in this language if there is one, else the first."""
        return self.translations.get(language) or next(iter(self.translations.values()), "")


@dataclass(slots=True)
class Text:
    title: str = ""
    sentences: list[Sentence] = field(default_factory=list)
    language: str = ""  # of the word forms
    gloss_language: str = ""
    guid: str = ""
    media: list[str] = field(default_factory=list)
    nearby_media: dict[str, str] = field(default_factory=dict)  # for some of the media: a link relative to the file
    media_offsets: dict[str, int] = field(default_factory=dict)  # for some: where in the recording time 0 is
    extras: tuple[Extra, ...] = ()  # those with times belong to that span, and the others to the whole text
    original: Original | None = field(default=None, compare=False, repr=False)
    folder: str = field(default="", compare=False, repr=False)  # that relative links count from


@dataclass(slots=True)
class Analysis:
    """One way to gloss a word."""

    morphemes: list[Morpheme] = field(default_factory=list)
    gloss: str = ""  # of the whole word
    confidence: float = 1.0
    source: str = ""  # attested, morphemes, lexicon, similar, translation, copy or model
    uses: int = 0  # how often people have given the word this analysis
    attention: list[tuple[str, float]] = field(default_factory=list)  # over the translation's words
    category: str = ""  # these three are of the whole word, as on a `Word`
    corrected: str = ""
    other_glosses: dict[str, str] = field(default_factory=dict)

    def as_word(self, form: str = "") -> Word:
        return Word(
            form,
            self.morphemes,
            self.gloss,
            category=self.category,
            corrected=self.corrected,
            other_glosses=self.other_glosses,
        )

    def with_lines_of(self, word: Word) -> "Analysis":
        about = (self.confidence, self.source, self.uses, self.attention)
        return Analysis(word.morphemes, word.gloss, *about, word.category, word.corrected, word.other_glosses)


@dataclass(slots=True)
class Lexicon:
    """Senses of a dictionary: one morpheme for each allomorph and gloss."""

    entries: list[Morpheme] = field(default_factory=list)
    language: str = ""
    gloss_language: str = ""


class Place(NamedTuple):
    """A word's address: its sentence among all those of the file, and its position there."""

    sentence: int
    word: int


def sentences_of(texts: Sequence[Text]) -> Iterator[Sentence]:
    return (sentence for text in texts for sentence in text.sentences)


def words_of(texts: Sequence[Text]) -> Iterator[Word]:
    """Every word, without punctuation and fillers."""
    return (word for sentence in sentences_of(texts) for word in sentence.words if word.is_word)
