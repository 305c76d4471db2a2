"""Interlinear glossed text, whatever file it came from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

AFFIX, CLITIC, REDUPLICATION = "-", "=", "~"
MARKS = AFFIX + CLITIC + REDUPLICATION

# Below this confidence a suggestion is flagged `unsure`.
SURE = 0.85


class Status(StrEnum):
    """Who an analysis comes from."""

    HUMAN = "human"
    GUESS = "guess"  # another program
    SUGGESTED = "suggested"  # igtassist


class Kind(StrEnum):
    WORD = "word"
    PUNCTUATION = "punctuation"
    FILLER = "filler"  # pauses, prosodic marks and other tokens that are not speech


@dataclass(slots=True)
class Morpheme:
    """A form and its gloss, both without boundary marks. `lead` and `trail` hold those: an infix has both."""

    form: str
    gloss: str = ""
    lead: str = ""
    trail: str = ""
    status: Status = Status.HUMAN  # of the gloss
    citation: str = ""
    homograph: str = ""
    category: str = ""
    type: str = ""  # FLEx's morph type
    typed_gloss: str = ""  # the gloss with the marks that the linguist typed into it, if any
    other_glosses: dict[str, str] = field(default_factory=dict)  # by language

    @property
    def marked(self) -> str:
        return self.lead + self.form + self.trail


@dataclass(slots=True)
class Word:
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
        return (
            bool(self.morphemes)
            and self.segmentation_status is Status.HUMAN
            and all(m.gloss and m.status is Status.HUMAN for m in self.morphemes)
        )

    @property
    def has_word_gloss(self) -> bool:
        """A person has glossed it as a whole."""
        return bool(self.gloss) and self.gloss_status is Status.HUMAN

    @property
    def glossed(self) -> bool:
        """A person has fully glossed it, by morphemes or, where it is not segmented, as a whole."""
        return self.is_word and (self.analysed or (self.has_word_gloss and not self.morphemes))

    def keeping(self, *statuses: Status) -> "Word":
        """A copy that holds only what has one of these statuses."""
        word = replace(self, morphemes=[])
        if self.segmentation_status in statuses or any(m.gloss and m.status in statuses for m in self.morphemes):
            word.morphemes = [
                replace(m) if m.status in statuses else replace(m, gloss="", typed_gloss="", status=Status.HUMAN)
                for m in self.morphemes
            ]
        else:
            word.segmentation_status = Status.HUMAN
        if self.gloss_status not in statuses:
            word.gloss, word.gloss_status = "", Status.HUMAN
        if not word.suggested:
            word.confidence = None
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


@dataclass(slots=True)
class Analysis:
    """One way to gloss a word."""

    morphemes: list[Morpheme] = field(default_factory=list)
    gloss: str = ""  # of the whole word
    confidence: float = 1.0
    source: str = ""  # attested, morphemes, lexicon, similar, translation, copy or model
    uses: int = 0  # how often people have given the word this analysis
    attention: list[tuple[str, float]] = field(default_factory=list)  # over the translation's words


@dataclass(slots=True)
class Lexicon:
    """Senses of a dictionary: one morpheme for each allomorph and gloss."""

    entries: list[Morpheme] = field(default_factory=list)
    language: str = ""
    gloss_language: str = ""


def sentences_of(texts: Sequence[Text]) -> Iterator[Sentence]:
    return (sentence for text in texts for sentence in text.sentences)


def words_of(texts: Sequence[Text]) -> Iterator[Word]:
    """Every word, without punctuation and fillers."""
    return (word for sentence in sentences_of(texts) for word in sentence.words if word.is_word)
