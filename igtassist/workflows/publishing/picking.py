"""Picking sentences from a corpus, by their text and speaker, and by reference, range or search."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from igtassist.converters import extras
from igtassist.errors import IgtError
from igtassist.igt.model import Extra, Text
from igtassist.messages import remedies
from igtassist.project import references, search
from igtassist.project.corpus import Source
from igtassist.project.search import SearchLine
from igtassist.project.selection import matches
from igtassist.workflows.publishing.choice import Choice

_SEARCH_LINES = {
    "word": SearchLine.WORDS,
    "morph": SearchLine.MORPHEMES,
    "gloss": SearchLine.GLOSSES,
    "translation": SearchLine.TRANSLATION,
}
_NAMED = 12  # of the titles and speakers that there are


@dataclass(eq=False)
class Passage:
    """A text, or some of its sentences."""

    source: Source
    text: Text
    title: str  # by which it is cited, and which it has even if its file gives it none

    @property
    def called(self) -> list[str]:
        """All that its text can be asked for by."""
        path = self.source.path
        return [self.title, self.text.title, path.name, path.stem, str(path)]

    @cached_property
    def names(self) -> list[str]:
        return [sentence.id or str(number) for number, sentence in enumerate(self.text.sentences, 1)]

    @cached_property
    def searchable(self) -> list[str]:
        return [search.searchable_sentence(sentence, "") for sentence in self.text.sentences]

    def with_sentences(self, places: Sequence[int]) -> "Passage":
        """Each keeps the number that it had in the whole text. What has times stays only with its own sentence."""
        if list(places) == list(range(len(self.names))):
            return self
        general, by_sentence = self._extras
        sentences = [replace(self.text.sentences[place], id=self.names[place]) for place in places]
        timed = [extra for place in places for extra in by_sentence[place][len(self.text.sentences[place].extras) :]]
        text = replace(self.text, sentences=sentences, extras=(*general, *timed), original=None)
        return Passage(self.source, text, self.title)

    @cached_property
    def _extras(self) -> tuple[list[Extra], list[list[Extra]]]:
        return extras.by_sentence(self.text)


Pick = tuple[int, int]  # the place of a text, and that of a sentence in it


def picked(passages: Sequence[Passage], choice: Choice, *, as_asked: bool) -> list[Passage]:
    """In the order in which they were asked for, or else in that of the corpus."""
    if not choice.picks_sentences:
        return list(passages)
    allowed = _of_texts_and_speakers(passages, choice)
    picks = list(allowed)
    if choice.sentences:
        terms = (term for typed in choice.sentences for term in _terms(typed, passages))
        picks = list(dict.fromkeys(pick for term in terms for pick in _found(term, passages, allowed)))
    runs = groupby(picks if as_asked else sorted(picks), key=lambda pick: pick[0])
    return [passages[number].with_sentences([place for _, place in run]) for number, run in runs]


def _of_texts_and_speakers(passages: Sequence[Passage], choice: Choice) -> dict[Pick, None]:
    titles = [passage.called for passage in passages]
    speakers = list(dict.fromkeys(sentence.speaker for own in passages for sentence in own.text.sentences))
    _check(choice.texts, [name for own in titles for name in own], [own.title for own in passages], "text")
    _check(choice.speakers, speakers, speakers, "speaker")
    wanted = {speaker for speaker in speakers if matches(speaker, choice.speakers)}
    allowed = dict.fromkeys(
        (number, place)
        for number, passage in enumerate(passages)
        if any(matches(title, choice.texts) for title in titles[number])
        for place, sentence in enumerate(passage.text.sentences)
        if sentence.speaker in wanted
    )
    if not allowed:
        raise IgtError("None of these speakers says anything in these texts.", remedies.CORRECT_CHOICE)
    return allowed


def _check(patterns: Sequence[str], names: Sequence[str], listed: Sequence[str], noun: str) -> None:
    """A slip in one name must not leave a document incomplete in silence."""
    for pattern in patterns:
        if not any(matches(name, [pattern]) for name in names):
            there = list(dict.fromkeys(filter(None, listed)))
            known = ", ".join(there[:_NAMED]) + ", …" * (len(there) > _NAMED) or "none that have names"
            raise IgtError(f"There is no {noun} {pattern!r}. There are: {known}.", remedies.CORRECT_CHOICE)


def _terms(typed: str, passages: Sequence[Passage]) -> list[str]:
    """Commas part the terms, unless a reference has one itself."""
    if any(typed in passage.names for passage in passages):
        return [typed]
    return [term.strip() for term in typed.split(",") if term.strip()] or [typed]


def _found(term: str, passages: Sequence[Passage], allowed: dict[Pick, None]) -> list[Pick]:
    """A term is searched for only if it is no reference and no range."""
    numbers = list(dict.fromkeys(number for number, _ in allowed))
    is_number = re.fullmatch(r"[\d\s.–-]*", term)
    for finder in (references.named, references.in_range) if any(map(str.isdecimal, term)) else (_called,):
        picks = [(number, place) for number in numbers for place in finder(passages[number].names, term)]
        if picks := [pick for pick in picks if pick in allowed]:
            return picks
    if not is_number and (picks := _searched(term, passages, allowed)):
        return picks
    first = passages[numbers[0]]
    known = f"Those of {first.title} go from {first.names[0]} to {first.names[-1]}."
    detail = f"No sentence is called {term!r}." if is_number else f"No sentence is called {term!r}, or holds that."
    raise IgtError(f"{detail} {known}", remedies.CORRECT_SENTENCES)


def _called(names: Sequence[str], term: str) -> list[int]:
    """A plain word is a reference only if it is the whole of one."""
    return [place for place, name in enumerate(names) if name == term]


def _searched(term: str, passages: Sequence[Passage], allowed: dict[Pick, None]) -> list[Pick]:
    """Whole words, morphemes and labels are found, on any line or on the one that is named before a colon."""
    name, colon, rest = term.partition(":")
    line = _SEARCH_LINES.get(name.strip().lower()) if colon else None
    wanted = term if line is None else rest.strip()
    if not wanted:
        return []
    pattern = search.pattern_for(wanted, whole=True, wildcards=True)
    found = []
    for number, place in allowed:
        text = passages[number].searchable[place]
        if pattern.search(text if line is None else search.line_of(text, line)):
            found.append((number, place))
    return found
