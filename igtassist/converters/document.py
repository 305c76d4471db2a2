"""A file that has been read, and what every format that can be filled in place must offer."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Container, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import is_not
from typing import Any, NamedTuple, Self

from igtassist.converters import slips
from igtassist.converters.notation import Notation
from igtassist.converters.patching.record import Entry
from igtassist.converters.patching.recorded import Recorded
from igtassist.converters.roles.precedents import Precedents
from igtassist.converters.roles.survey import Guidance, Survey
from igtassist.igt import language_tags, leipzig, punctuation, slots
from igtassist.igt.edits import Edit, by_sentence, same
from igtassist.igt.model import (
    Analysis,
    Kind,
    Lexicon,
    Line,
    Morpheme,
    Original,
    Place,
    Sentence,
    Status,
    Text,
    Word,
    sentences_of,
    words_of,
)
from igtassist.igt.orthography import Orthography, orthography_of
from igtassist.igt.rewording import Rewording
from igtassist.igt.slots import SEGMENTATION, Slot
from igtassist.igt.spelling import nfc
from igtassist.igt.unicode_forms import UnicodeForms
from igtassist.messages import remedies
from igtassist.messages.problems import Message, ProblemKind

CHANGED_SINCE = "it has been changed since."
NO_ROOM = "the file's layout has no room for this analysis."
OTHER_ROLES = Message(
    "it holds suggestions that were made with other roles for its tiers.", remedies.SETTLE_FIRST, ProblemKind.FORMAT
)
UNMARKED_GUESSES = (
    "it marks no guesses, and may come from a FLEx older than 9.2, which exported its own guesses as if you had "
    "approved them."
)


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
    kept_lines: tuple[str, ...] = ()  # that the user chose for it, while nothing was glossed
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
    track_noun = "tier or marker"  # what --tier names in it
    replaces_guesses = False  # whether another program's guess can give way to our suggestion, and come back
    knows_choices = False  # it shows which analyses a person chose, so it overrules an export of the same sentence
    takes_more_languages = False  # it can be given glosses in a further language
    # What to do with one that cannot be changed in place.
    how_to_fill = remedies.FILL_A_COPY
    how_to_settle = ""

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
        self.is_relabelled = False  # in memory it has the project's labels, and no longer its file's
        self.is_proven = True  # else it only looks like a text, and is read only if the user names it
        self.doubt: Message | None = None  # why it would be unsafe to convert or write to this file
        self.unfillable: Message | None = None  # why its layout has no place for suggestions
        self._notation = Notation((), self.orthography)
        self._written: dict[int, Sentence] = {}  # by number: the sentences that are not read just as they are written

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

    def unpaired_lines(self, number: int) -> list[tuple[str, str]]:
        """The name and the text of each line under a sentence that could not be paired with its words."""
        return []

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

    def written(self, number: int) -> Sentence:
        """A sentence with its cells as the file has them. See `notation.py`."""
        return self._written.get(number) or self.sentences[number]

    def respell(self, word: Word) -> None:
        """Give a new analysis the Unicode form that this file uses."""
        for morpheme in word.morphemes:
            if not morpheme.form.isascii():
                morpheme.form = self._unicode_forms.spell(morpheme.form, Line.MORPH, word.form)
        for slot, value in slots.values(word).items():
            if slot != SEGMENTATION and not value.isascii():
                spelled = self._unicode_forms.spell(value, slot.line, word.form)
                slots.put(word, slot, spelled, slots.status(word, slot))

    def in_own_spelling(self, old: Word, new: Word) -> Word:
        """A copy of a changed word whose new values have the file's Unicode form. The others stay as they are."""
        word = slots.copy(new)
        word.form = old.form if nfc(new.form) == nfc(old.form) else self.spelled(new.form, old.form)
        self.respell(word)
        return slots.spelled_as(word, [old])

    def spelled(self, text: str, word: str = "", line: str = Line.CORRECTED) -> str:
        """A word, or a value for another line, in the file's Unicode form. `word` is what it stands in place of."""
        return text if text.isascii() else self._unicode_forms.spell(text, line, word)

    @cached_property
    def _unicode_forms(self) -> UnicodeForms:
        return UnicodeForms(self.sentences)

    def _finish_reading(self, likely_gloss_language: str = "") -> None:
        """The last step in reading a file whose text we have cut into words, with their punctuation apart.

        A `Fillable` calls `_learn_orthography`, matches its record, and then calls `_read_notation`.
        """
        analysed = [s for s in self.sentences if any(word.morphemes or word.gloss for word in s.words)]
        with_marks = [Sentence(words=punctuation.with_spelled_marks(sentence.words)) for sentence in analysed]
        self.orthography |= orthography_of(with_marks)
        for sentence in analysed:
            sentence.words = punctuation.with_spelled_marks(sentence.words, self.orthography)
        self._respect_letters(s for s in self.sentences if s.text and not any(word.statuses for word in s.words))
        self._read_notation()
        glosses = [leipzig.gloss_of(word) for word in words_of(self.texts) if word.glossed]
        seen = language_tags.recognise_glosses(glosses) or likely_gloss_language
        for text in self.texts:
            text.gloss_language = text.gloss_language or seen
        self.gloss_counts = Counter({self.gloss_language: len(glosses)})

    def _read_notation(self, *, of_entries: bool = False) -> None:
        """Take punctuation off the morphs, and joined morphs apart. The words must have their statuses by now."""
        self._notation = Notation(self.sentences, self.orthography, of_entries=of_entries)
        as_written = [copy(sentence) for sentence in self.sentences]
        for sentence in self.sentences:
            words = [self._notation.read(sentence.words, index) for index in range(len(sentence.words))]
            if any(map(is_not, words, sentence.words)):
                sentence.words = words
        slips.mark_problems(self.sentences)
        for number, (sentence, written) in enumerate(zip(self.sentences, as_written, strict=True)):
            if sentence.words is not written.words or sentence.problem != written.problem:
                self._written[number] = written

    def _cell_holders(self, place: Place) -> Sequence[Word | Morpheme]:
        """For each morph cell of a word, its first morpheme, or the word if it has only punctuation."""
        word = self.word(place)
        if place.sentence not in self._written:
            return word.morphemes
        numbers = self._notation.cell_numbers(self.written(place.sentence).words, place.word)
        return [word if number is None else word.morphemes[number] for number in numbers]

    def _learn_orthography(self, untokenised: Iterable[Sentence] = ()) -> None:
        """Only the glossed words show which symbols are letters, so that is known after the file has been read."""
        self.orthography |= orthography_of(self.sentences)
        self._respect_letters(untokenised)

    def _respect_letters(self, untokenised: Iterable[Sentence]) -> None:
        if not self.orthography:
            return
        for sentence in untokenised:
            words = self.orthography.tokenise(sentence.text)
            if [word.form for word in words] != [word.form for word in sentence.words]:
                sentence.words = words
        for word in (word for sentence in self.sentences for word in sentence.words if word.kind is Kind.FILLER):
            if self.orthography.letters_in(word.form) and self.orthography.kind_of(word.form) is Kind.WORD:
                word.kind = Kind.WORD


class Reviewable(Document, ABC):
    """A document whose words can be given analyses in a review."""

    @property
    def entries(self) -> Mapping[Place, Entry]:
        """The words that we have on record."""
        return {}

    @property
    @abstractmethod
    def lines(self) -> Collection[str]:
        """The lines of an analysis that the file has a place for, empty or not."""

    @abstractmethod
    def refusals(self, edits: Iterable[Edit]) -> dict[Place, str]:
        """Why some edits cannot be written exactly as given."""

    @abstractmethod
    def _fit(self, place: Place, word: Word, analysis: Analysis) -> Analysis | None:
        """An analysis in the shape that the layout has at this place. It may change `analysis`."""

    def as_held(self, place: Place, word: Word, typed: Collection[Slot] = ()) -> Word:
        """A decision with the lines that follow from it here. Raises IgtError if those go against what was `typed`."""
        return word

    def other_guesses(self, place: Place) -> list[Analysis]:
        """What the file's own program would guess for a word, though the file does not show that."""
        return []

    def _read_back(self, place: Place, written: Word) -> Word:
        """How a word would be read, if it were written so."""
        return written

    def without_suggestion(self, place: Place) -> Word:
        """A word as it is to be once our suggestion is out. One in doubt loses all that is in doubt."""
        word = self.word(place)
        return word.keeping(Status.HUMAN) if word.doubtful else word.keeping(Status.HUMAN, Status.GUESS)

    def fit(self, place: Place, word: Word, analysis: Analysis, usual: Collection[str] | None) -> Analysis | None:
        """A model's analysis of a word in this file's own terms, or None if there is no place for it.

        Further lines are filled where the file has them, and added where they are `usual`. None adds them all.
        """
        new, main = slots.copy(analysis.as_word(word.form)), slots.main_line(analysis)
        values = slots.values(new)
        for slot, value in values.items():
            if slot.line in (main, Line.MORPH) or (line := self._own_name(slot.line, usual)) == slot.line:
                continue
            slots.put(new, slot, "")
            # A second line in one language must not take the place of the first.
            if line and slot._replace(line=line) not in values:
                slots.put(new, slot._replace(line=line), value)
        for morpheme in new.morphemes:
            morpheme.form = morpheme.form if morpheme.marked else leipzig.ZERO
        self.respell(new)
        if not word.morphemes:
            new = self._read_back(place, new)  # a model may have learned punctuation, or joined morphs
        return self._fit(place, word, analysis.with_lines_of(new))

    def _own_name(self, line: str, usual: Collection[str] | None) -> str:
        """What this file calls a line, or "" if it is not to be filled. `es` and `spa` are one language."""
        if line in self.lines:
            return line
        kind, _, tag = line.partition(":")
        for own in sorted(self.lines) if tag else ():
            if own.startswith(kind + ":") and language_tags.same(own.partition(":")[2], tag):
                return own
        return line if usual is None or line in usual else ""


class Fillable(Reviewable):
    """A document that can be changed in place. It never changes itself: `apply` gives new bytes, to be read anew."""

    recorded: Recorded[Any]

    @property
    def entries(self) -> dict[Place, Entry]:
        return self.recorded.entries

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

    def apply(self, edits: Sequence[Edit]) -> bytes:
        """The file with edits that it does not refuse, and without whatever of ours is then left with no use."""
        return self._apply([self.as_written(edit) for edit in edits])

    def as_written(self, edit: Edit) -> Edit:
        """An edit in terms of the file's own cells, which is how the methods of a format get it."""
        words = self.written(edit.place.sentence).words
        if edit.place.word >= len(words):
            return edit
        old, word = words[edit.place.word], self.word(edit.place)
        has_infix = any(morpheme.inside is not None for morpheme in edit.new.morphemes)
        if (old is word and not has_infix) or not same(word, edit.old):
            return edit
        new = self._notation.written(words, edit, in_cells=self._has_morph_cells(edit.place))
        return Edit(edit.place, old, new)

    def _has_morph_cells(self, place: Place) -> bool:
        """Whether each morph of a word stands by itself, and not in one hyphenated token."""
        return True

    def _read_back(self, place: Place, written: Word) -> Word:
        words = list(self.written(place.sentence).words)
        words[place.word] = written
        return self._notation.read(words, place.word)

    @abstractmethod
    def _apply(self, edits: Sequence[Edit]) -> bytes:
        """As `apply`, for edits as they are written."""

    @abstractmethod
    def keeps_the_rest(self, new: Self, edits: Sequence[Edit]) -> bool:
        """Whether another version has all else as it is here, also what igtassist does not understand."""

    @abstractmethod
    def reword(self, changes: Sequence[Rewording]) -> bytes:
        """The file with rewordings that it does not refuse, each of another sentence.

        Those sentences hold nothing that is on our record, and words that are split or joined have no analysis.
        """

    @abstractmethod
    def besides(self, changes: Sequence[Rewording]) -> list[object]:
        """All that the file holds apart from what these rewordings may change, in a form that can be compared."""

    @abstractmethod
    def _rewording_refusal(self, change: Rewording) -> str:
        """Why this format cannot hold a rewording, or ""."""

    def rewording_refusal(self, change: Rewording) -> str:
        """Why a sentence that is as `reword` needs it cannot be reworded so, or ""."""
        texts = [word.form for word in change.new] + ([change.translation.new] if change.translation else [])
        if any(character < " " for text in texts for character in text):
            return "it would hold a line break or a tab."
        return self._rewording_refusal(change)

    @abstractmethod
    def _refusals(self, number: int, edits: Mapping[int, Edit]) -> dict[int, str]:
        """Why this format cannot hold some edits of one sentence, by word."""

    def refusals(self, edits: Iterable[Edit]) -> dict[Place, str]:
        """Of two edits that exclude each other, the later is refused."""
        found: dict[Place, str] = {}
        for number, own in by_sentence(edits).items():
            reasons = {index: reason for index, edit in own.items() if (reason := self._obstacle(edit))}
            written = {index: self.as_written(edit) for index, edit in own.items() if index not in reasons}
            reasons |= self._refusals(number, written)
            found |= {Place(number, index): reason for index, reason in reasons.items()}
        return found

    def _obstacle(self, edit: Edit) -> str:
        """What stands in an edit's way in any format."""
        values = slots.values(edit.new)
        given = [slot for slot in edit.changed if slot in values and slots.status(edit.new, slot) is not Status.GUESS]
        # Where the lines can be paired, even if wrongly, what we have suggested can still be taken out.
        sentence = self.sentences[edit.place.sentence] if given else self.written(edit.place.sentence)
        if problem := sentence.problem:
            return f"its sentence is left as it is: {problem}."
        if (word := self.word(edit.place)) is not edit.old and not same(word, edit.old):
            return CHANGED_SINCE
        if edit.old.doubtful and edit.place not in self.entries:
            return "it has a flag that another program has carried over. Delete that flag there first."
        for slot in (slot for slot in edit.changed if slot in values):
            value = values[slot]
            if slot == SEGMENTATION:
                # An odd morph that the file has already is no obstacle to respelling its neighbour.
                morphemes = edit.new.morphemes if edit.recuts else [edit.new.morphemes[i] for i in edit.respelled]
                is_plain = all(m.form and leipzig.morpheme(m.marked).form == m.form for m in morphemes)
            else:
                is_plain = value == (leipzig.bare(value) if slot.line.startswith(Line.GLOSS) else leipzig.value(value))
            if not is_plain or min(value) < " ":
                return f"“{value}” has a mark, a space or a line break where a file would not keep it."
        return self._misreading(edit) if given else ""

    def _misreading(self, edit: Edit) -> str:
        """Why an analysis would be read as another once it is written, or ""."""
        written = self.as_written(edit).new
        read = self._read_back(edit.place, written)
        if read is edit.new or same(read, edit.new):
            return ""
        if len(read.morphemes) == len(edit.new.morphemes) and slots.values(read) == slots.values(edit.new):
            return "some of its morphemes share a cell, which cannot be partly yours and partly suggested."
        morphs, gloss = leipzig.segmentation(read.morphemes), leipzig.gloss_of(read)
        if len(read.morphemes) != len(edit.new.morphemes):
            return f"the file would give “{morphs}” back as {len(read.morphemes)} morphemes."
        return f"the file would give it back as “{morphs or read.form}” with the gloss “{gloss}”."

    def removals(self, numbers: Container[int] | None = None) -> list[Edit]:
        """The edits that take out our untouched suggestions: all, or those in some sentences."""
        places = (place for place in self.entries if numbers is None or place.sentence in numbers)
        return [Edit(p, self.word(p), self.without_suggestion(p)) for p in places if self.word(p).suggested]

    def translation_language(self, number: int) -> str:
        """The language that a sentence's first translation is taken to be in."""
        return self.gloss_language

    @cached_property
    def _spaced(self) -> set[str]:
        """The values with a space in them that people have given, such as `do, make`."""
        glossed = (word for sentence in self.sentences for word in sentence.words if word.glossed)
        return {value for word in glossed for value in slots.values(word).values() if " " in value}
