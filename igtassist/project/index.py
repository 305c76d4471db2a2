"""Every use of every word, morpheme and label in one language, with its address and status."""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, repeat, zip_longest
from operator import itemgetter

from igtassist.igt import leipzig
from igtassist.igt.labels import label_key, label_keys
from igtassist.igt.model import Sentence, Word
from igtassist.igt.orthography import Orthography
from igtassist.project import search
from igtassist.project.search import Found, SearchLine
from igtassist.project.uses import (
    Level,
    Query,
    SentenceAddress,
    Term,
    Use,
    UseStatus,
    caseless,
    headword,
    spelled_alike,
    terms_of,
)

_BETWEEN = " · "  # the parts of a sentence's name
Position = tuple[int, int]  # a sentence's place in the index, and a word's in that sentence


@dataclass(slots=True)
class IndexedSentence:
    """A sentence, and what people call it."""

    address: SentenceAddress
    sentence: Sentence
    title: str  # of its text
    name: str  # its reference, or else its number in its text
    opens_text: bool = False
    knows_choices: bool = False  # its file shows which words a person has left open, whatever a copy says

    @property
    def label(self) -> str:
        return _BETWEEN.join(filter(None, (self.name, self.sentence.speaker)))

    @property
    def where(self) -> str:
        return self.title + _BETWEEN + self.label


class Index:
    """Counts and lists are read from one table, so they always agree.

    Of a sentence that several files hold, each word is counted in one of them. It can be found as text in all.
    """

    def __init__(self, orthography: Orthography | None = None) -> None:
        self._orthography = orthography or Orthography()
        self._entries: list[IndexedSentence] = []
        self._numbers: dict[SentenceAddress, int] = {}  # of the entries
        self._searchable: list[str] = []  # for each entry
        self._translations: list[str] = []  # that line of it, which is often wanted alone
        self._copies: dict[int, list[int]] = {}  # for a repeated entry: all that are the same, the preferred first
        self._repeated: dict[int, set[int]] = {}  # and the places of its words that are counted in another
        self._positions: dict[Term, dict[Position, None]] = {}  # in the order in which they were put
        self._terms: dict[tuple[Level, str], list[Term]] = defaultdict(list)  # by headword or label
        self._word_list = ""  # each word's headword on a line, made when it is needed

    def __getitem__(self, address: SentenceAddress) -> IndexedSentence:
        return self._entries[self._numbers[address]]

    def add(self, entry: IndexedSentence) -> None:
        """Take in a further sentence. Lists are in the order of adding."""
        number = self._numbers[entry.address] = len(self._entries)
        self._entries.append(entry)
        self._searchable.append(text := _searchable(entry))
        self._translations.append(search.line_of(text, SearchLine.TRANSLATION))
        self._file(number)

    def put(self, address: SentenceAddress, sentence: Sentence) -> None:
        """Take in a sentence again, when it has changed. It must be a new object, and so must each changed word."""
        number = self._numbers[address]
        entry = self._entries[number]
        if sentence == entry.sentence:
            return
        pairs = zip_longest(entry.sentence.words, sentence.words)
        changed = {place for place, (old, new) in enumerate(pairs) if old is not new and old != new}
        self._unfile(number, changed)
        entry.sentence = sentence
        self._searchable[number] = text = _searchable(entry)
        self._translations[number] = search.line_of(text, SearchLine.TRANSLATION)
        self._file(number, changed)
        if number in self._copies:
            self._count_once(self._copies[number])

    def count_once(self, addresses: list[SentenceAddress]) -> None:
        """These are copies of one sentence. A word is counted in the first in which a person has glossed it."""
        self._count_once([self._numbers[address] for address in addresses])

    def prefer(self, address: SentenceAddress) -> None:
        """Put this copy of a sentence before any other, as when a person has just changed it."""
        number = self._numbers[address]
        if number in self._copies:
            self._count_once(list(dict.fromkeys([number, *self._copies[number]])))

    def _count_once(self, numbers: list[int]) -> None:
        repeated = _repeated_words([self._entries[number] for number in numbers])
        for number, places in zip(numbers, repeated, strict=True):
            changed = places ^ self._repeated.get(number, set())
            self._unfile(number, changed)
            self._copies[number], self._repeated[number] = numbers, places
            self._file(number, changed)

    def count(self, query: Query) -> int:
        return sum(len(self._positions[term]) for term in self._matching(query))

    def analyses(self, query: Query) -> Counter[tuple[str, str]]:
        """The count for each segmentation and gloss. A morpheme has only the latter."""
        counts = Counter[tuple[str, str]]()
        for term in self._matching(query):
            counts[term.morphs, term.gloss] += len(self._positions[term])
        return counts

    def uses(self, query: Query, start: int = 0, stop: int | None = None) -> list[Use]:
        """All the uses, or those from `start` to `stop`: by status, people's first, and then in the texts' order."""
        return self.uses_of(self._matching(query), start, stop)

    def uses_of(self, terms: Sequence[Term], start: int = 0, stop: int | None = None) -> list[Use]:
        ordered = (
            use for status in UseStatus for use in self._in_order([term for term in terms if term.status is status])
        )
        return [self._use(position, term) for position, term in islice(ordered, start, stop)]

    def latest(self, query: Query) -> Iterator[Use]:
        """The uses without sorting them, for when a few will do. Of each term, the last to be put come first."""
        for term in self._matching(query):
            for position in reversed(self._positions[term]):
                yield self._use(position, term)

    def terms(self) -> Iterator[tuple[Term, int]]:
        """All that is in use, with its count."""
        return ((term, len(uses)) for term, uses in self._positions.items() if uses and not term.is_repeated)

    def first(self, term: Term) -> Use:
        return self._use(next(iter(self._positions[term])), term)

    def words(self) -> Iterator[tuple[IndexedSentence, int, Word]]:
        """Each word that is counted, with its sentence and its position there."""
        for number, entry in enumerate(self._entries):
            repeated = self._repeated.get(number, ())
            for place, word in enumerate(entry.sentence.words):
                if word.is_word and place not in repeated:
                    yield entry, place, word

    def word(self, use: Use) -> Word:
        return self[use.sentence].sentence.words[use.word]

    def holding(self, text: str, line: SearchLine | None = None, *, whole: bool = False) -> list[IndexedSentence]:
        """The sentences that hold a run of text, on any line or on one. On one it can be asked for `whole`."""
        wanted = search.searchable(text)
        is_translation = line is SearchLine.TRANSLATION
        texts = self._translations if is_translation else self._searchable
        found = [number for number, own in enumerate(texts) if wanted in own] if wanted else []
        if line is None and not found and _BETWEEN.strip() in wanted:  # it may be a hit's title with its reference
            return [entry for entry in self._entries if wanted in search.searchable(entry.where)]
        if line is not None and (whole or not is_translation):
            pattern = search.pattern_for(text, whole=whole)
            found = [number for number in found if pattern.search(search.line_of(self._searchable[number], line))]
        return [self._entries[number] for number in found]

    def locate(
        self, entry: IndexedSentence, text: str, line: SearchLine | None = None, *, whole: bool = False
    ) -> Found:
        """Where a sentence from `holding` has the text."""
        own = self._searchable[self._numbers[entry.address]]
        return search.locate(entry.sentence, own, search.pattern_for(text, whole=whole), line)

    def words_with(self, letters: str, *, at_start: bool) -> Iterator[str]:
        """The words that hold some letters, however they are analysed."""
        if not self._word_list:
            self._word_list = "".join([f"\n{form}" for level, form in self._terms if level is Level.WORD]) + "\n"
        words, wanted = self._word_list, headword(caseless(letters))
        for match in re.finditer(re.escape("\n" + wanted if at_start else wanted) + ".*", words):
            whole = words[words.rfind("\n", 0, match.start() + 1) + 1 : match.end()]
            yield from {term.form for term in self._terms[Level.WORD, whole]}

    def translations(self, queries: Iterable[Query], besides: SentenceAddress) -> list[str]:
        """Those of the sentences with any of these uses, as `search.searchable` spells them."""
        terms = [term for query in queries for term in self._matching(query)]
        numbers = {number for term in terms for number, _ in self._positions[term]} - {self._numbers[besides]}
        return [self._translations[number] for number in numbers if self._translations[number]]

    def _use(self, position: Position, term: Term) -> Use:
        return Use(self._entries[position[0]].address, position[1], term)

    def _in_order(self, terms: list[Term]) -> Iterator[tuple[Position, Term]]:
        # A word may hold one morpheme twice, and then the earlier comes first.
        terms = sorted(terms, key=lambda term: term.morpheme or 0)
        each_in_order = [zip(sorted(self._positions[term]), repeat(term)) for term in terms]
        return heapq.merge(*each_in_order, key=itemgetter(0))

    def _matching(self, query: Query) -> list[Term]:
        if query.level is Level.LABEL:
            terms = self._terms.get((Level.LABEL, label_key(query.text)), [])
        elif query.level is Level.WORD:
            terms = self._spelled(Level.WORD, self._letters(query.text))
        else:
            lead, form, trail = leipzig.unmark(query.text)
            terms = self._spelled(Level.MORPHEME, form or query.text)
            if form and (lead or trail):
                terms = [term for term in terms if term.sides == (bool(lead), bool(trail))]
        return [term for term in terms if query.admits(term) and self._positions[term]]

    def _spelled(self, level: Level, text: str) -> list[Term]:
        form = caseless(text)
        return [term for term in self._terms.get((level, headword(form)), []) if spelled_alike(term.form, form)]

    def _letters(self, form: str) -> str:
        """A word without the punctuation around it."""
        return form if form.isalnum() else self._orthography.peel(form)[1] or form

    def _terms_in(self, number: int, places: Container[int] | None) -> Iterator[tuple[Position, Term]]:
        """Those of the words in some places of a sentence or, with None, of all its words."""
        repeated = self._repeated.get(number, ())
        for place, word in enumerate(self._entries[number].sentence.words):
            if (places is None or place in places) and word.is_word:
                position = (number, place)
                for term in terms_of(word, self._letters(word.form), is_repeated=place in repeated):
                    yield position, term

    def _file(self, number: int, places: Container[int] | None = None) -> None:
        for position, term in self._terms_in(number, places):
            if term not in self._positions:
                self._file_term(term)
            self._positions[term][position] = None

    def _unfile(self, number: int, places: Container[int] | None = None) -> None:
        for position, term in self._terms_in(number, places):
            del self._positions[term][position]

    def _file_term(self, term: Term) -> None:
        self._positions[term] = {}
        if term.morpheme is None:
            if (Level.WORD, headword(term.form)) not in self._terms:
                self._word_list = ""
            self._terms[Level.WORD, headword(term.form)].append(term)
            return
        if term.form:
            self._terms[Level.MORPHEME, headword(term.form)].append(term)
        for label in label_keys(term.gloss):
            self._terms[Level.LABEL, label].append(term)


def _repeated_words(copies: list[IndexedSentence]) -> list[set[int]]:
    """For each copy of a sentence, the places of the words that are counted in another."""
    # Some formats have punctuation among their words, so a word's place may differ from copy to copy.
    places = [[place for place, word in enumerate(copy.sentence.words) if word.is_word] for copy in copies]
    repeated = [set(own) for own in places]
    alike = [number for number, own in enumerate(places) if len(own) == len(places[0])]
    rivals = [0] if copies[0].knows_choices else alike
    for rank in range(len(places[0])):
        glossed = (number for number in rivals if copies[number].sentence.words[places[number][rank]].glossed)
        counted = next(glossed, 0)
        repeated[counted].remove(places[counted][rank])
    return repeated


def _searchable(entry: IndexedSentence) -> str:
    """A title is found once, at the beginning of its text."""
    return search.searchable_sentence(entry.sentence, entry.where if entry.opens_text else entry.label)
