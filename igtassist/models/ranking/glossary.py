"""How this project's glosses relate to the words of its translations."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from heapq import nlargest
from math import log, pow

from rapidfuzz.distance import Prefix

from igtassist.models.ranking import english
from igtassist.models.table import Table, bump

SLOT = "\0"  # where the lexeme stands in a pattern such as `\0.PST`
_LETTERS = re.compile(r"[^\W\d_](?:[^\W\d_]|[\u0300-\u036f\u0900-\u0963])*")
_LONGEST_ENDING = 4


@lru_cache(maxsize=2**17)
def lexemes(gloss: str) -> tuple[str, ...]:
    """The words in a gloss that a translation could hold: `go` and `out` in `go.out.PST`."""
    return tuple(word.lower() for word in _LETTERS.findall(gloss) if not word.isupper() or gloss == "I")


@lru_cache(maxsize=2**17)
def pattern_of(gloss: str, lexeme: str = "") -> str:
    """The gloss with its longest lexeme, or with this one, taken out."""
    lexeme = lexeme or max(lexemes(gloss), key=len, default="")
    for match in _LETTERS.finditer(gloss):
        if match.group().lower() == lexeme:
            return gloss[: match.start()] + SLOT + gloss[match.end() :]
    return gloss


def starts(word: str) -> tuple[str, ...]:
    """The first two letters of any lexeme that a word could be a form of."""
    lemma = english.LEMMAS.get(word, word)
    return (word[:2],) if lemma[:2] == word[:2] else (word[:2], lemma[:2])


@lru_cache(maxsize=2**18)
def likeness(lexeme: str, word: str) -> float:
    """From 0 to 1: whether a translation's word could be a form of a gloss's lexeme."""
    if lexeme == word:
        return 1.0
    if english.LEMMAS.get(word) == lexeme:
        return 0.9
    shared = Prefix.similarity(lexeme, word)
    if shared < min(3, len(lexeme)) or shared < 2 or len(lexeme) - shared > 3 or len(word) - shared > 2 + shared // 2:
        return 0.0
    return 0.9 * (shared / len(lexeme)) * pow(shared / len(word), 0.3)


class Glossary:
    def __init__(self) -> None:
        self.sentences = 0
        self.word_counts: dict[str, int] = {}  # these three count sentences
        self.gloss_counts: dict[str, int] = {}
        self.together: dict[str, dict[str, int]] = {}  # word, then gloss
        self.word_matches: dict[str, int] = {}  # sentences where a root's gloss looks like the word
        self.gloss_matches: dict[str, int] = {}
        self.by_lexeme: Table[str, str] = Table()  # root glosses
        self.patterns: Table[str | None, str] = Table()  # by neighbouring affix; None: anywhere
        self._lexemes_by_start: Table[str, str] = Table()
        self._roots: dict[str, int] = {}
        self._pairs: dict[tuple[str, str], int] = {}
        self._endings: Table[str, tuple[str, str]] = Table()
        self._lemmas: dict[str, list[tuple[str, float]]] = {}
        self._usual: dict[str | None, list[str]] = {}
        self._known: dict[str, list[tuple[str, float]]] = {}
        self._patterns: dict[tuple[str, ...], list[tuple[str, float]]] = {}

    def changed(self) -> None:
        """Call this once the counts have changed."""
        for cache in (self._lemmas, self._known, self._patterns, self._usual):
            cache.clear()

    def add_root(self, gloss: str, affixes: Iterable[str], step: int) -> None:
        """Count the root of a word type, with the labels of the affixes beside it."""
        if bump(self._roots, gloss, step):
            for lexeme in lexemes(gloss):
                self.by_lexeme.add(lexeme, gloss, step)
                self._lexemes_by_start.add(lexeme[:3], lexeme, step)
            if lexemes(gloss):
                self.patterns.add(None, pattern_of(gloss), step)
        if lexemes(gloss):
            for label in affixes:
                self.patterns.add(label, pattern_of(gloss), step)

    def add_sentence(self, translation: Sequence[str], glosses: Iterable[str], roots: Iterable[str], step: int) -> None:
        words = list(dict.fromkeys(word.lower() for word in translation))
        if not words:
            return
        self.sentences += step
        distinct = list(dict.fromkeys(glosses))
        for gloss in distinct:
            bump(self.gloss_counts, gloss, step)
        by_start: dict[str, list[str]] = {}
        for word in words:
            bump(self.word_counts, word, step)
            for start in starts(word):
                by_start.setdefault(start, []).append(word)
            row = self.together.setdefault(word, {})
            for gloss in distinct:
                row[gloss] = row.get(gloss, 0) + step
        for gloss in dict.fromkeys(roots):
            pairs = [(likeness(x, word), x, word) for x in lexemes(gloss) for word in by_start.get(x[:2], ())]
            alike, lexeme, word = max(pairs, default=(0.0, "", ""))
            if alike > 0.4:
                bump(self.word_matches, word, step)
                bump(self.gloss_matches, gloss, step)
                if word not in english.LEMMAS and bump(self._pairs, (lexeme, word), step):
                    self._add_ending(lexeme, word, step)

    def _add_ending(self, lexeme: str, word: str, step: int) -> None:
        shared = Prefix.similarity(lexeme, word)
        for size in range(min(_LONGEST_ENDING, len(word)) + 1):
            self._endings.add(word[len(word) - size :], (word[shared:], lexeme[shared:]), step)

    def lemmas(self, word: str) -> list[tuple[str, float]]:
        """Dictionary forms of a translation's word, with log probabilities, by the endings seen so far."""
        found = self._lemmas.get(word)
        if found is None:
            endings = [word[len(word) - size :] for size in range(min(_LONGEST_ENDING, len(word)) + 1)]
            changes = {("", ""): 0.6} | {(word[-size:], ""): 0.1 / size for size in (1, 2, 3)}
            changes |= english.ENDINGS
            for size in (2, 3):  # `stopped`, `running`
                if word[-size - 1 : -size] == word[-size - 2 : -size - 1]:
                    changes[word[-size - 1 :], ""] = 1.0
            for ending in endings:
                for change in self._endings.commonest(ending, 8):
                    changes.setdefault(change, 0.0)
            odds: dict[str, float] = {}
            for (old, new), share in changes.items():
                if word.endswith(old) and (not old or len(word) - len(old) >= 3):
                    for ending in endings:
                        share = 0.15 * share + 0.85 * self._endings.smooth(ending, (old, new), share)
                    lemma = word[: len(word) - len(old)] + new
                    real = lemma != word and (lemma in self.word_counts or lemma in self.by_lexeme.rows)
                    odds[lemma] = odds.get(lemma, 0.0) + (share + 0.01 * real) * (5 if real else 1)
            if word in english.LEMMAS:
                odds = {english.LEMMAS[word]: 0.8, word: 0.2}
            total = sum(odds.values())
            best = nlargest(3, odds, key=lambda lemma: (odds[lemma], lemma))
            found = [(lemma, log(odds[lemma] / total)) for lemma in best if odds[lemma] > 0.03 * total]
            self._lemmas[word] = found
        return found

    def known_glosses(self, word: str) -> list[tuple[str, float]]:
        """Root glosses that go with a translation's word, with how well, from 0 to 1."""
        found = self._known.get(word)
        if found is None:
            count, fits = self.word_counts.get(word, 0), {}
            for gloss, both in self.together.get(word, {}).items():
                if both > 1 and gloss in self._roots:
                    fits[gloss] = 2 * both / (count + self.gloss_counts[gloss] + 2)
            for lexeme in {*self._lexemes_by_start.row(word[:3]), english.LEMMAS.get(word, word)}:
                if alike := likeness(lexeme, word):
                    for gloss in self.by_lexeme.row(lexeme):
                        share = self._roots[gloss] / (self._roots[gloss] + 1)
                        fits[gloss] = max(fits.get(gloss, 0.0), alike * share / len(lexemes(gloss)))
            best = nlargest(4, fits, key=lambda gloss: (fits[gloss], gloss))
            found = self._known[word] = [(gloss, fits[gloss]) for gloss in best if fits[gloss] > 0.15]
        return found

    def stands_for(self, gloss: str, word: str) -> bool:
        """Whether this gloss has been in every sentence with this word, and no spelling explains either."""
        together = self.together.get(word, {}).get(gloss, 0)
        return (
            together == self.word_counts.get(word)
            and 2 * together > self.gloss_counts[gloss]
            and word not in self.word_matches
            and gloss not in self.gloss_matches
        )

    def pattern_score(self, pattern: str, affixes: Sequence[str]) -> float:
        anywhere = self.patterns.smooth(None, pattern, 0.9 if pattern == SLOT else 0.001)
        before, after = affixes
        return log(self.patterns.smooth(before, pattern, anywhere) * self.patterns.smooth(after, pattern, anywhere)) / 2

    def _commonest(self, label: str | None) -> list[str]:
        return self._usual.get(label) or self._usual.setdefault(label, self.patterns.commonest(label, 8))

    def likely_patterns(self, affixes: tuple[str, ...]) -> list[tuple[str, float]]:
        """How a new root's gloss may be dressed beside these affixes, with log probabilities."""
        found = self._patterns.get(affixes)
        if found is None:
            seen = {p for label in (None, *affixes) for p in self._commonest(label)}
            # A pattern that only one gloss has is just the rest of that gloss.
            scores = {p: self.pattern_score(p, affixes) for p in seen if self.patterns.count(None, p) > 1}
            best = nlargest(4, scores, key=lambda p: (scores[p], p))
            found = [(p, scores[p]) for p in best if scores[p] > -3.5 and p != SLOT]
            found = self._patterns[affixes] = [(SLOT, self.pattern_score(SLOT, affixes)), *found]
        return found
