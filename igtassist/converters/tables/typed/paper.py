"""Putting lines together as examples: a heading, the words with their analysis, a translation and a source."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from igtassist.converters.tables.typed import alignment, story
from igtassist.converters.tables.typed import lines as typed
from igtassist.converters.tables.typed.alignment import LinePair, words_in
from igtassist.converters.tables.typed.lines import Quotation, TypedLine
from igtassist.converters.tables.typed.translations import Translated
from igtassist.converters.tables.typed.two_languages import TwoLanguages

_CLEARLY = 0.25  # how far a line must lean to one language, where nothing else shows what it is
_BEYOND_DOUBT = 1.0  # how far it must lean to overrule its place
_HEADING_WORDS = 10
_NAME_WORDS = 3  # of a language, whose name may well be spelled like its speech
_HEADING_LINES = 3
_TEXT_LINES = 4  # that a sentence may take above its analysis
_MOST_PARTS = 40  # that any example is wrapped into
_UNMARKED_PARTS = 3  # that an example with neither a number nor a translation may be wrapped into
_ALIKE_WORD_FOR_WORD = 0.45  # a text and its morphemes, where those are far from its spelling but as many
_FIRST_NUMBER = re.compile(r"\W?0*[01](?!\d)(?![.:-]\d)")
_FURTHER_READING = re.compile(r"(?i)(lit\b|literally|intended|or\b|i\.e\.|source\b|cf\.)")


@dataclass
class TypedExample:
    """One sentence, in the lines that were typed for it."""

    line: TypedLine  # its first, with its label
    text: str = ""  # as it is written, if it is given apart from its analysis
    parts: list[LinePair] = field(default_factory=list)  # one, or several if it is wrapped
    translation: str = ""
    notes: list[str] = field(default_factory=list)
    unread_line: int = 0  # the number of one that aligns with its glosses, and is kept as a note
    speaker: str = ""


@dataclass
class Passage:
    """Lines that are no example: the paper's own prose, or speech with neither glosses nor a translation."""

    lines: list[TypedLine]
    is_speech: bool


class Title(NamedTuple):
    """What starts one of several texts in a file."""

    text: str


class Paper:
    """Reads a file from top to bottom, once it is known to have examples."""

    def __init__(
        self, lines: Sequence[TypedLine], pairs: Sequence[LinePair], languages: TwoLanguages, *, has_quotes: bool
    ) -> None:
        """`has_quotes` says that its translations are in quotation marks."""
        self.languages = languages
        self.contents: list[TypedExample | Passage | Title] = []
        self._lines = lines
        self._pairs = {pair.index: pair for pair in pairs}
        self._has_quotes = has_quotes
        self._has_gaps = any(line.after_gap for line in lines[1:])
        self._index = 0
        while self._index < len(lines):
            self._read_next()
        self._find_titles()

    @classmethod
    def glossed(cls, lines: Sequence[TypedLine], pairs: Sequence[LinePair], proven: Sequence[LinePair]) -> "Paper":
        """The `proven` pairs show what the two languages look like, and so which of the other pairs are real."""
        quotations = [pair.translation or typed.quotation_at(lines, pair.index + 2) for pair in proven]
        translations = [quotation.text for quotation in quotations if quotation]
        glosses = [_as_words(pair.below) for pair in proven if pair.is_glossed]
        languages = TwoLanguages([pair.above for pair in proven], [*translations, *glosses])
        sure = {pair.index for pair in proven}
        real = [pair for pair in pairs if pair.index in sure or _is_borne_out(pair, lines, sure, languages)]
        return cls(lines, alignment.likeliest(real), languages, has_quotes=4 * len(translations) > len(proven))

    @classmethod
    def translated(cls, lines: Sequence[TypedLine], found: Translated) -> "Paper":
        return cls(lines, [], TwoLanguages(found.speech, found.translations), has_quotes=found.is_quoted)

    @property
    def examples(self) -> list[TypedExample]:
        return [item for item in self.contents if isinstance(item, TypedExample)]

    def passages(self, *, is_speech: bool) -> list[list[TypedLine]]:
        return [item.lines for item in self.contents if isinstance(item, Passage) and item.is_speech == is_speech]

    def _read_next(self) -> None:
        """Read an example with what stands on top of it, or else one line."""
        start = self._index
        first = self._lines[start]
        while self._is_heading(self._index) and self._index - start < _HEADING_LINES:
            self._index += 1
        headings = self._lines[start : self._index]
        example = self._glossed_example() or self._translated_example()
        if example is None:
            self._index = start + 1
            self._add_to_passage(first)
            return
        example.speaker = example.line.speaker
        example.notes[:0] = [line.text for line in headings if line.text]
        if headings and not example.line.label:
            example.line = first
        self._read_translation(example)
        self._read_remarks(example)
        self.contents.append(example)

    def _find_titles(self) -> None:
        """Where the numbers start again under a line of its own, a new text starts."""
        titles = {}
        for place, (item, following) in enumerate(pairwise(self.contents)):
            if isinstance(item, Passage) and isinstance(following, TypedExample):
                is_alone = len(item.lines) == 1 and story.looks_like_a_title(item.lines[0])
                if is_alone and _FIRST_NUMBER.match(following.line.label):
                    titles[place] = Title(item.lines[0].text)
        for place, title in titles.items():
            self.contents[place] = title

    def _continues(self, index: int) -> bool:
        """Whether there is such a line, and it is not set off from the one before."""
        return index < len(self._lines) and not self._lines[index].starts_anew

    def _is_heading(self, index: int) -> bool:
        """Whether a line could be an example's number alone, or name its language or its source."""
        if index + 1 >= len(self._lines) or self._part_at(index) or typed.quotation_at(self._lines, index + 1):
            return False
        line, below = self._lines[index : index + 2]
        is_above_its_letters = bool(line.label) and below.label.startswith(line.label + " ")
        if is_above_its_letters or not line.text:
            return True
        if below.label or (below.after_gap and not line.label):
            return False
        name = typed.without_remark(line.text)[0]
        size = len(name.split())
        if size > _HEADING_WORDS or typed.ends_sentence(name) or typed.before_quotation(line.text)[1]:
            return False
        if alignment.gloss_look(name) >= 2:
            return False
        is_set_off = line.starts_anew or index == 0
        if is_set_off and size <= _NAME_WORDS and self._part_at(index + 1):
            return True
        if not self._pairs:
            return is_set_off and self._has_quotes and self.languages.leaning(name) < 0
        return self.languages.leaning(name) < _CLEARLY

    def _part_at(self, index: int) -> tuple[str, LinePair] | None:
        """The pair that starts here, or that follows the text which starts here, with that text."""
        text = ""
        for size in range(_TEXT_LINES + 1):
            if pair := self._pairs.get(index + size):
                return (text, pair) if not size or self._is_text_of(text, pair) else None
            if index + size + 1 >= len(self._lines):
                break
            line, below = self._lines[index + size : index + size + 2]
            if below.label or not line.text or (size and line.after_gap):
                break
            text = f"{text} {line.text}".lstrip()
            if size and self._is_better_without(line.text, text, index + size + 1):
                break
        return None

    def _is_better_without(self, last_line: str, text: str, index: int) -> bool:
        """Whether the last line of a text spells the pair at `index` no worse alone. The others are then headings."""
        pair = self._pairs.get(index)
        return pair is not None and self._likeness(last_line, pair) >= self._likeness(text, pair)

    def _likeness(self, text: str, pair: LinePair) -> float:
        """How nearly a text spells a pair's upper line, or those of all the parts that it may be wrapped into."""
        morphs = pair.above
        best = alignment.likeness(text, morphs)
        index = pair.index + 2
        while len(morphs) < 2 * len(text) and index in self._pairs and not self._lines[index].label:
            morphs += " " + self._pairs[index].above
            best = max(best, alignment.likeness(text, morphs))
            index += 2
        return best

    def _is_text_of(self, text: str, pair: LinePair) -> bool:
        if not pair.is_glossed:
            return False
        text = typed.without_remark(text)[0] if len(words_in(text)) > len(words_in(pair.above)) else text
        likeness = self._likeness(text, pair)
        if likeness > alignment.SAME_SPELLING:
            return True
        is_word_for_word = len(words_in(text)) == len(words_in(pair.above))
        return is_word_for_word and likeness > _ALIKE_WORD_FOR_WORD and not self._lines[pair.index].after_gap

    def _glossed_example(self) -> TypedExample | None:
        parts = self._wrapped_parts()
        if not parts:
            return None
        example = TypedExample(self._lines[self._index], parts=[pair for _, pair in parts])
        example.text = " ".join(text for text, _ in parts if text)
        example.notes = [pair.remark for pair in example.parts if pair.remark]
        self._index = example.parts[-1].index + 2
        if self._is_further_analysis(example.parts[-1]):
            example.unread_line = self._lines[self._index].number
            example.notes.append(" ".join(self._lines[self._index].text.split()))
            self._index += 1
        return example

    def _wrapped_parts(self) -> list[tuple[str, LinePair]]:
        """The parts of the example that starts here. Without a translation, they may as well be several examples."""
        first = self._part_at(self._index)
        if first is None:
            return []
        is_numbered = any(line.label for line in self._lines[max(self._index - 1, 0) : self._index + 1])
        parts = [first]
        while len(parts) < _MOST_PARTS:
            last = parts[-1][1]
            index = last.index + 2
            following = self._part_at(index)
            if following is None or last.translation or self._quoted_translation(index):
                break
            if self._lines[index].label or self._lines[index].speaker:
                break
            if self._lines[index].after_gap and not is_numbered:
                break
            parts.append(following)
        else:
            return [first]
        last = parts[-1][1]
        is_set_off = self._has_gaps and len(parts) <= _UNMARKED_PARTS and not typed.ends_sentence(first[1].above)
        is_translated = last.is_translated or self._is_bare_translation(last.index + 2)
        return parts if is_numbered or is_translated or is_set_off else [first]

    def _is_further_analysis(self, pair: LinePair) -> bool:
        """Whether the next line keeps step with the glosses too, as one of categories would."""
        if not self._continues(self._index) or pair.is_translated or self._part_at(self._index):
            return False
        is_in_step = len(words_in(self._lines[self._index].text)) == len(words_in(pair.below))
        return is_in_step and typed.quotation_at(self._lines, self._index + 1) is not None

    def _translated_example(self) -> TypedExample | None:
        """A sentence with no glosses, if a translation follows it."""
        if self._index >= len(self._lines):
            return None
        line = self._lines[self._index]
        text, beside = typed.before_quotation(line.text)
        if beside and self._is_speech(text) and self.languages.leaning(beside.text) < 0:
            self._index += 1
            return TypedExample(line, text, translation=beside.text, notes=[beside.remark] if beside.remark else [])
        text = line.text
        # Only a number shows that a sentence is wrapped, and not several of which the last is translated.
        for end in range(self._index + 1, self._index + 1 + (_TEXT_LINES if line.label else 1)):
            if self._is_speech(text) and (self._quoted_translation(end) or self._is_bare_translation(end)):
                self._index = end
                return TypedExample(line, text)
            if not self._continues(end) or self._part_at(end):
                break
            text += " " + self._lines[end].text
        return None

    def _is_speech(self, text: str) -> bool:
        """For a line in the place of speech, which it is unless it shows otherwise."""
        leaning = self.languages.leaning(text)
        if not words_in(text) or leaning < -_BEYOND_DOUBT / 2:
            return False
        return leaning > 0 or not self.languages.is_in_a_big_language(text)

    def _quoted_translation(self, index: int) -> Quotation | None:
        """The quotation that starts here, unless it is direct speech."""
        found = typed.quotation_at(self._lines, index)
        if found is None:
            return None
        # One that was never closed seems to go on to a quotation mark in another example.
        pairs = (self._pairs.get(within) for within in range(index, index + found.size))
        if any(pair and (pair.labels >= 1 or pair.is_translated) for pair in pairs):
            return None
        wrapped = self._lines[index + 1 : index + found.size]
        if not self._has_quotes and any(self.languages.leaning(line.text) > _CLEARLY for line in wrapped):
            return None
        is_speech = self.languages.leaning(found.text) > _CLEARLY
        return None if is_speech and not self._has_quotes else found

    def _is_bare_translation(self, index: int) -> bool:
        if not self._continues(index) or self._part_at(index) or typed.is_remark(self._lines[index].text):
            return False
        text = self._lines[index].text
        if self._has_quotes:
            return text[0] in typed.SINGLE_QUOTES and self.languages.leaning(text) < 0  # it was never closed
        is_last = self._has_gaps and not self._continues(index + 1)
        return self.languages.leaning(text) < (_BEYOND_DOUBT if is_last else _CLEARLY)

    def _read_translation(self, example: TypedExample) -> None:
        if example.translation:
            return
        found = example.parts[-1].translation if example.parts else None
        if found is None and (found := self._quoted_translation(self._index)):
            self._index += found.size
        if found:
            example.translation = found.text
            example.notes += [found.remark] if found.remark else []
            return
        is_under_glosses = bool(example.parts) and self._continues(self._index) and not self._part_at(self._index)
        is_last = self._has_gaps and not self._continues(self._index + 1)
        if self._is_bare_translation(self._index) or (is_under_glosses and is_last and not self._is_remark()):
            wrapped = [self._lines[self._index].text]
            self._index += 1
            while self._has_gaps and not typed.ends_sentence(wrapped[-1]) and self._is_explanation(self._index):
                wrapped.append(self._lines[self._index].text)
                self._index += 1
            example.translation = " ".join(" ".join(wrapped).split())

    def _is_explanation(self, index: int) -> bool:
        if not self._continues(index) or self._part_at(index) or typed.is_remark(self._lines[index].text):
            return False
        return self.languages.leaning(self._lines[index].text) < 0

    def _read_remarks(self, example: TypedExample) -> None:
        while self._is_remark():
            example.notes.append(" ".join(self._lines[self._index].text.split()))
            self._index += 1

    def _is_remark(self) -> bool:
        """Whether the next line adds to the example above it: its source, or another way to translate it."""
        index = self._index
        if not self._continues(index) or self._part_at(index):
            return False
        text = self._lines[index].text
        if typed.is_remark(text):
            return self._quoted_translation(index + 1) is None or self.languages.leaning(text) < _CLEARLY
        if self.languages.leaning(text) > _CLEARLY:
            return False
        if typed.quotation(text) or _FURTHER_READING.match(text):
            return self._has_quotes
        is_short = len(text.split()) <= _HEADING_WORDS
        return is_short and any(map(str.isdigit, text)) and not self._continues(index + 1)

    def _add_to_passage(self, line: TypedLine) -> None:
        last = self.contents[-1] if self.contents else None
        before = last if isinstance(last, Passage) else None
        runs_on = before and not line.after_blank and not typed.ends_sentence(before.lines[-1].text)
        if before and runs_on and not before.is_speech and not line.label:
            is_speech = self.languages.leaning(line.text) > _BEYOND_DOUBT
        elif line.label or line.speaker or not self._pairs:
            is_speech = self._is_speech(line.text)
        else:
            is_speech = self.languages.leaning(line.text) > _CLEARLY
        if before and before.is_speech == is_speech:
            before.lines.append(line)
        else:
            self.contents.append(Passage([line], is_speech))


def _is_framed(pair: LinePair, lines: Sequence[TypedLine]) -> bool:
    """Whether two lines stand where an example's would: under a number, or as all but the edges of a block."""
    above = lines[max(pair.index - 1, 0) : pair.index + 1]
    if any(line.label for line in above):
        return True
    below = lines[pair.index + 2 : pair.index + 4]
    is_at_start = above[0] is lines[0] or any(line.after_gap for line in above)
    is_at_end = len(below) < 2 or any(line.after_gap for line in below)
    return is_at_start and is_at_end


def _is_borne_out(pair: LinePair, lines: Sequence[TypedLine], sure: set[int], languages: TwoLanguages) -> bool:
    """Whether two lines with too little evidence of their own are like the `sure` pairs, by place or by spelling."""
    above = languages.leaning(pair.above)
    below = languages.leaning(_as_words(pair.below))
    if not pair.is_glossed:
        return above > 0
    if pair.is_punctuated and pair.evidence < 1:
        return False
    # A text or a translation may stand between two pairs.
    follows_a_pair = not sure.isdisjoint((pair.index - 2, pair.index - 3)) and not lines[pair.index].starts_anew
    precedes_a_pair = not sure.isdisjoint((pair.index + 2, pair.index + 3))
    if pair.is_translated and not pair.is_punctuated:
        return below < _BEYOND_DOUBT or pair.is_repeated or follows_a_pair
    if _is_framed(pair, lines) or (follows_a_pair and precedes_a_pair):
        return pair.is_repeated or (above > -_BEYOND_DOUBT and below < max(above, _BEYOND_DOUBT / 2))
    return above > max(below, -_CLEARLY) and below < _CLEARLY


def _as_words(glosses: str) -> str:
    return re.sub(r"[-=.]", " ", glosses)
