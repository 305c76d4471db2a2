"""Picking sentences from a corpus, by their text and speaker, and by reference, range or search."""

import re
from collections.abc import Callable, Sequence
from itertools import groupby

from igtassist.errors import IgtError
from igtassist.messages import remedies
from igtassist.project import search
from igtassist.project.references import References
from igtassist.project.search import SearchLine
from igtassist.project.selection import matches
from igtassist.workflows.publishing.choice import Choice
from igtassist.workflows.publishing.passages import Passage

_SEARCH_LINES = {
    "word": SearchLine.WORDS,
    "morph": SearchLine.MORPHEMES,
    "gloss": SearchLine.GLOSSES,
    "translation": SearchLine.TRANSLATION,
}
_ONLY_NUMBERS = re.compile(r"[\d\s.–-]*")
_NAMED = 12  # of the titles and speakers that there are

Pick = tuple[int, int]  # the place of a text, and that of a sentence in it
Allowed = dict[int, set[int]]  # the places of sentences, by that of their text


def picked(passages: Sequence[Passage], choice: Choice, *, as_asked: bool) -> list[Passage]:
    """In the order in which they were asked for, or else in that of the corpus."""
    if not choice.picks_sentences:
        return list(passages)
    allowed = _of_texts_and_speakers(passages, choice)
    if choice.sentences:
        terms = [term for typed in choice.sentences for term in _terms(typed, passages)]
        picks = list(dict.fromkeys(pick for term in terms for pick in _found(term, passages, allowed)))
    else:
        picks = [(number, place) for number, places in allowed.items() for place in sorted(places)]
    runs = groupby(picks if as_asked else sorted(picks), key=lambda pick: pick[0])
    return [passages[number].with_sentences([place for _, place in run]) for number, run in runs]


def _of_texts_and_speakers(passages: Sequence[Passage], choice: Choice) -> Allowed:
    titles = [passage.title for passage in passages]
    speakers = list(dict.fromkeys(sentence.speaker for passage in passages for sentence in passage.text.sentences))
    _check(choice.texts, [name for passage in passages for name in passage.called], titles, "text")
    _check(choice.speakers, speakers, speakers, "speaker")
    wanted = {speaker for speaker in speakers if matches(speaker, choice.speakers)}
    allowed = {}
    for number, passage in enumerate(passages):
        places = {place for place, sentence in enumerate(passage.text.sentences) if sentence.speaker in wanted}
        if places and any(matches(name, choice.texts) for name in passage.called):
            allowed[number] = places
    if not allowed:
        raise IgtError("None of these speakers says anything in these texts.", remedies.CORRECT_CHOICE)
    return allowed


def _check(patterns: Sequence[str], names: Sequence[str], listed: Sequence[str], noun: str) -> None:
    """A slip in one name must not leave a document incomplete in silence."""
    for pattern in patterns:
        if not any(matches(name, [pattern]) for name in names):
            there = [name for name in listed if name] or ["none that have names"]
            if len(there) > _NAMED:
                there[_NAMED:] = ["…"]
            raise IgtError(f"There is no {noun} {pattern!r}. There are: {', '.join(there)}.", remedies.CORRECT_CHOICE)


def _terms(typed: str, passages: Sequence[Passage]) -> list[str]:
    """Commas part the terms, unless a reference has one itself."""
    if any(passage.references.exactly(typed) for passage in passages):
        return [typed]
    return [term.strip() for term in typed.split(",") if term.strip()] or [typed]


def _found(term: str, passages: Sequence[Passage], allowed: Allowed) -> list[Pick]:
    """A term is searched for only if it is no reference and no range."""
    finders: list[Callable[[References, str], list[int]]] = [References.exactly]
    if any(map(str.isdecimal, term)):  # a plain word is a reference only if it is the whole of one
        finders = [References.named, References.in_range]
    for find in finders:
        picks = [(number, place) for number in allowed for place in find(passages[number].references, term)]
        if picks := [(number, place) for number, place in picks if place in allowed[number]]:
            return picks
    if _ONLY_NUMBERS.fullmatch(term):
        detail = f"No sentence is called {term!r}, or lies in that range."
    elif picks := _searched(term, passages, allowed):
        return picks
    else:
        detail = f"No sentence is called {term!r}, or holds that."
    raise IgtError(f"{detail} {_span_of(passages[min(allowed)])}", remedies.CORRECT_SENTENCES)


def _span_of(passage: Passage) -> str:
    """What its sentences are called, without the pauses."""
    pairs = zip(passage.names, passage.text.sentences, strict=True)
    names = [name for name, sentence in pairs if any(word.is_word for word in sentence.words)] or passage.names
    return f"Those of {passage.title} go from {names[0]} to {names[-1]}."


def _searched(term: str, passages: Sequence[Passage], allowed: Allowed) -> list[Pick]:
    """Whole words, morphemes and labels are found, on any line or on the one that is named before a colon."""
    name, colon, rest = term.partition(":")
    line = _SEARCH_LINES.get(name.strip().lower()) if colon else None
    wanted = term if line is None else rest.strip()
    if not wanted:
        return []
    # A label is still whole after a person's number, as in `3SG`.
    persons = ("", "1", "2", "3") if line is SearchLine.GLOSSES else ("",)
    patterns = [search.pattern_for(person + wanted, whole=True, wildcards=True) for person in persons]
    found = []
    for number, places in allowed.items():
        for place in sorted(places):
            text = passages[number].searchable[place]
            if line is not None:
                text = search.line_of(text, line)
            if any(pattern.search(text) for pattern in patterns):
                found.append((number, place))
    return found
