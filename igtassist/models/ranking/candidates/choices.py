"""Each open word of a text with its choices: its shapes, and its frames with glosses for their new roots."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from igtassist.igt.spelling import fold, plain
from igtassist.models.examples import Example, Token
from igtassist.models.ranking.arrays import Array, Rows, best, distinct, highest, ints, join, mix, objects
from igtassist.models.ranking.candidates.leads import COPY, LEMMA, OWN, STOCK, VARIANT, WORD, Leads, find_leads
from igtassist.models.ranking.candidates.patterns import BARE, Patterns
from igtassist.models.ranking.candidates.roots import BUILT, NEW, SIMILAR
from igtassist.models.ranking.candidates.sentences import FirstReading
from igtassist.models.ranking.candidates.shapes import find_shapes
from igtassist.models.ranking.candidates.words import Words
from igtassist.models.ranking.counts.corpus import Counts
from igtassist.models.ranking.counts.glosses import SLOT, main_lexeme
from igtassist.models.ranking.counts.morphology import Morphology
from igtassist.models.ranking.counts.relations import NOWHERE
from igtassist.models.ranking.counts.text import Text

_NEW_GLOSSES = np.array([32, 5])  # choices with a new root, for a word not seen before and for one seen
_BEAM = 5.0


@dataclass
class Choices(Rows):
    token: Array
    shape: Array
    gloss: Array  # of the root
    source: Array
    position: Array  # as in `Leads`
    fit: Array
    likeness: Array
    promise: Array


@dataclass
class _Proposals(Leads):
    """Leads, each for one frame and in one pattern."""

    frame: Array
    pattern: Array


class Candidates:
    """`choices` is in order of token, and has at least one for each token in `asked`."""

    def __init__(self, counts: Counts, examples: Sequence[Example]) -> None:
        self.counts, self.morphology, self.patterns = counts, Morphology(counts), Patterns(counts)
        self.text = text = Text(examples, counts.language)
        self.asked = ints(number for number, token in enumerate(text.tokens) if not token.parse)
        numbers: dict[object, tuple[int, Token]] = {}
        tokens = [text.tokens[number] for number in self.asked.tolist()]
        word = ints(numbers.setdefault((t.key, t.given, t.categories), (len(numbers), t))[0] for t in tokens)
        self.shapes = shapes = find_shapes(self.morphology, Words([token for _, token in numbers.values()]))
        self.reading = FirstReading(counts, text, shapes, self.asked, word)

        asked, shape = join(word, shapes.parses.word)
        own = Choices.of(
            self.asked[asked], shape, shapes.root_gloss[shape], OWN, NOWHERE, 0.0, 0.0, shapes.promise[shape]
        )
        self.frames, own = own[shapes.kind[shape] == NEW], own[shapes.kind[shape] != NEW]
        proposals = self._proposals(own)
        strings = self._strings(proposals)
        inventory = counts.inventory.with_glosses(strings[0])
        self.glosses = inventory.glosses
        gloss = ints(map(inventory.gloss_numbers.__getitem__, strings[0]))[strings[1]]
        new = Choices(
            proposals.token,
            proposals.frame,
            gloss,
            proposals.source,
            proposals.position,
            proposals.fit,
            proposals.likeness,
            proposals.promise,
        )
        both = Choices.joined([own, new])
        both = both[distinct(mix(both.token, self.identity(both)))[0]]
        self.choices = both[np.argsort(both.token, kind="stable")]

    def identity(self, choices: Choices) -> Array:
        """The same for choices that have the same gloss line."""
        parses = self.shapes.parses
        return mix(parses.line_with(choices.shape, self.glosses.atom[choices.gloss]), parses.marks[choices.shape])

    @cached_property
    def question(self) -> Array:
        """Each choice's token, as numbered among those asked."""
        return np.searchsorted(self.asked, self.choices.token)

    def _proposals(self, own: Choices) -> _Proposals:
        """In order of token, the most promising first."""
        frames, shapes = self.frames, self.shapes
        spellings = objects(plain(token.key) for token in self.text.tokens)
        leads = find_leads(self.reading, self.patterns, np.unique(frames.token), spellings)
        frame, lead = join(frames.token, leads.token)
        promise = frames.promise[frame] + leads.promise[lead]
        is_seen = np.minimum(shapes.seen[shapes.parses.word], 1)
        kept = best(frames.token[frame], promise, _NEW_GLOSSES[is_seen[frames.shape[frame]]], _BEAM)
        led = replace(leads[lead[kept]], promise=promise[kept])
        plain_ones = _Proposals.joined(
            [
                _Proposals.of(*vars(led).values(), frames.shape[frame[kept]], BARE),
                self._variants(own),
                *self._from_roots(),
            ]
        )
        found = self._dressed(plain_ones)
        return found[best(found.token, found.promise, _NEW_GLOSSES[is_seen[found.frame]])]

    def _dressed(self, proposals: _Proposals) -> _Proposals:
        takes_pattern = np.isin(proposals.source, (LEMMA, WORD, VARIANT))
        lexemes, parses = proposals[takes_pattern], self.shapes.parses
        frames, numbers = np.unique(lexemes.frame, return_inverse=True)
        frame, pattern, score = self.patterns.likely((parses.inner_labels[0][frames], parses.inner_labels[1][frames]))
        which, index = join(numbers, frame)
        dressed = replace(lexemes[which], pattern=pattern[index], promise=lexemes.promise[which] + 0.7 * score[index])
        return _Proposals.joined([dressed, proposals[~takes_pattern]])

    def _variants(self, own: Choices) -> _Proposals:
        """A known root's lexeme with other labels: `go.PST` beside `go.PRS`."""
        shapes, glosses = self.shapes, self.counts.inventory.glosses
        has_labels = (glosses.size > 0) & (glosses.pattern != self.patterns.atom[BARE])
        own = own[np.isin(shapes.kind[own.shape], (BUILT, SIMILAR)) & has_labels[own.gloss]]
        place = mix(*shapes.parses.root_bounds, shapes.parses.frame)
        keys = mix(self.frames.token, place[self.frames.shape])
        order = np.argsort(keys)
        which, index = join(mix(own.token, place[own.shape]), keys[order])
        own, frames = own[which], self.frames[order[index]]
        base = objects(main_lexeme(gloss, self.counts.inventory.labels) for gloss in glosses.text[own.gloss])
        alike = shapes.likeness[own.shape]
        return _Proposals.of(
            own.token, base, VARIANT, NOWHERE, 0.0, alike, frames.promise + 4 * alike - 4.5, frames.shape, BARE
        )

    def _from_roots(self) -> list[_Proposals]:
        """A name or a loan is its own gloss. Some projects give many different roots one gloss."""
        text, parses = self.text, self.shapes.parses
        top = highest(self.frames.token, self.frames.promise, len(text.tokens), -np.inf)
        frames = self.frames[
            (self.frames.promise > top[self.frames.token] - 2.5) | (parses.sizes[self.frames.shape] == 1)
        ]
        spans = objects(parses.letters.strings(*(bound[frames.shape] for bound in parses.root_bounds)))
        is_capital = text.is_capital[frames.token]
        promise = frames.promise - 0.5 * (parses.sizes[frames.shape] > 1)
        found = [_Proposals.of(frames.token, spans, COPY, NOWHERE, 0.0, 1.0, promise - 2.5, frames.shape, BARE)]
        named, promise = frames[is_capital], (promise - np.where(text.place[frames.token] > 0, 0.0, 1.5))[is_capital]
        names = objects(map(_as_written, spans[is_capital], (text.tokens[number].text for number in named.token)))
        found.append(_Proposals.of(named.token, names, COPY, NOWHERE, 0.0, 1.0, promise, named.shape, BARE))
        for gloss, share in zip(*self.morphology.stock_glosses, strict=True):
            base = self.counts.inventory.glosses.text[[gloss]]
            found.append(
                _Proposals.of(
                    frames.token, base, STOCK, NOWHERE, share, 0.0, frames.promise + 0.8 * share, frames.shape, BARE
                )
            )
        return found

    def _strings(self, proposals: _Proposals) -> tuple[list[str], Array]:
        """The different glosses, and the number of each proposal's."""
        bases: dict[str, int] = {}
        base = ints(bases.setdefault(string, len(bases)) for string in proposals.base.tolist())
        first, numbers = distinct(base << 8 | proposals.pattern)
        pairs = zip(self.patterns.text[proposals.pattern[first]], proposals.base[first], strict=True)
        return [pattern.replace(SLOT, string) for pattern, string in pairs], numbers


def _as_written(span: str, word: str) -> str:
    start = fold(word).find(span)
    return word[start : start + len(span)] if start >= 0 else span
