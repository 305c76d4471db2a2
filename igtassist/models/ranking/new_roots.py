"""Glosses for a root that has none yet: from the translation, from roots like it, or the root itself."""

from heapq import nlargest
from math import log
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Indel

from igtassist.igt.spelling import fold, plain
from igtassist.models.examples import Token
from igtassist.models.ranking.glossary import SLOT, lexemes, pattern_of
from igtassist.models.ranking.knowledge import Knowledge
from igtassist.models.ranking.propose import BUILT, SIMILAR, Proposal, Shape
from igtassist.models.ranking.reading import Reading

LEMMA, KNOWN, COPY, STOCK, VARIANT = SOURCES = range(5)
_WORDS = 7
_BEAM = 3.5  # pairs of a frame and a word that start this far behind the best are not pursued


class Filling(NamedTuple):
    """A frame with a gloss for its root."""

    prior: float
    frame: Shape
    gloss: str
    source: int
    position: int = -1  # in the translation
    fit: float = 0.0  # of the lemma or the known gloss to that word
    pattern: float = 0.0
    likeness: float = 0.0  # of the root to the word, or to the known gloss's other roots


def fillings(knowledge: Knowledge, reading: Reading, index: int, proposal: Proposal) -> list[Filling]:
    """The most promising glosses for the frames of the word at `index`."""
    if not proposal.frames:
        return []
    token = reading.example.tokens[index]
    # Where the linguist has glossed this root `steed` beside `horses`, that word is no source for a new gloss.
    roots = {shape.parse[shape.root].gloss for shape in proposal.shapes if shape.kind == BUILT}
    promise = {
        position: score
        for position, score in _promise(reading, index, token).items()
        if not any(knowledge.glossary.stands_for(root, reading.words[position]) for root in roots)
    }
    positions = nlargest(_WORDS if not proposal.seen else 3, promise, key=promise.__getitem__)
    found: list[Filling] = []
    floor = max(frame.prior for frame in proposal.frames) + max(promise.values(), default=0.0) - _BEAM
    for frame in proposal.frames:
        span = frame.root_span(proposal.letters)
        for position in positions:
            if frame.prior + promise[position] > floor:
                found += _from_word(knowledge, reading, frame, span, position, frame.prior + promise[position])
        found += _from_root(knowledge, token, proposal, frame, span)
    found.sort(key=lambda filling: filling.prior, reverse=True)
    distinct: dict[str, Filling] = {}
    for filling in found:
        distinct.setdefault(filling.frame.line.replace(SLOT, filling.gloss), filling)
        if len(distinct) == (5 if proposal.seen else 28):
            break
    return list(distinct.values())


def _promise(reading: Reading, index: int, token: Token) -> dict[int, float]:
    """For each word of the translation, a rough log chance that it translates this word."""
    best: dict[str, tuple[float, int]] = {}
    bare, here = plain(token.key), (index + 0.5) / len(reading.parses)
    for position, word in enumerate(reading.words):
        score = reading.novelty(word) + log(1 - 0.85 * reading.explained(position, index))
        score -= 1.5 * abs((position + 0.5) / len(reading.words) - here)
        score += 6 * max(Indel.normalized_similarity(bare, plain(word)) - 0.45, 0.0)
        best[word] = max(best.get(word, (-99.0, 0)), (score, position))
    return {position: score for score, position in best.values()}


def _from_word(
    knowledge: Knowledge, reading: Reading, frame: Shape, span: str, position: int, prior: float
) -> list[Filling]:
    glossary, word, written = (knowledge.glossary, reading.words[position], reading.example.translation[position])
    alike = Indel.normalized_similarity(plain(span), plain(word))
    prior += 3 * max(alike - 0.5, 0.0)
    patterns = glossary.likely_patterns(frame.inner)
    found = []
    for lemma, fit in glossary.lemmas(word):
        spellings = [(lemma, 0.0)]
        if written != word:
            name = written if lemma == word else lemma.capitalize()
            spellings = [(name, 0.0), (lemma, -1.0)] if position or alike > 0.5 else [(lemma, 0.0), (name, -2.0)]
        for spelling, cost in spellings:
            found += [
                Filling(
                    prior + cost + 0.7 * (fit + odds),
                    frame,
                    pattern.replace(SLOT, spelling),
                    LEMMA,
                    position,
                    fit,
                    odds,
                    alike,
                )
                for pattern, odds in patterns
                if cost + 0.7 * (fit + odds - patterns[0][1]) > -_BEAM
            ]
        # `go out` in the translation, where the project has other glosses like `come.out`.
        following = reading.words[position + 1 : position + 2]
        if following:
            for gloss in glossary.by_lexeme.commonest(following[0], 2):
                if lexemes(gloss)[1:] == (following[0],):
                    pattern = pattern_of(gloss, lexemes(gloss)[0])
                    found.append(
                        Filling(
                            prior + 0.7 * fit - 0.5,
                            frame,
                            pattern.replace(SLOT, lemma),
                            LEMMA,
                            position,
                            fit,
                            -1.0,
                            alike,
                        )
                    )
    for gloss, fit in glossary.known_glosses(word):
        nearest = process.extractOne(span, knowledge.spelled.spans_of(gloss), scorer=Indel.normalized_similarity)
        alike = nearest[1] if nearest else 0.0
        odds = glossary.pattern_score(pattern_of(gloss), frame.inner)
        found.append(
            Filling(prior + log(fit) + 4 * max(alike - 0.3, 0.0), frame, gloss, KNOWN, position, log(fit), odds, alike)
        )
        if alike > 0.4:
            found += _variants(knowledge, frame, gloss, prior + log(fit) + 4 * (alike - 0.5), position, alike)
    return found


def _variants(
    knowledge: Knowledge, frame: Shape, gloss: str, prior: float, position: int, alike: float
) -> list[Filling]:
    """A known lexeme with other tags: `go.PST` beside `go.PRS`."""
    lexeme = max(lexemes(gloss), key=len, default="")
    return [
        Filling(prior + 0.7 * odds, frame, pattern.replace(SLOT, lexeme), VARIANT, position, 0.0, odds, alike)
        for pattern, odds in knowledge.glossary.likely_patterns(frame.inner)
        if lexeme and pattern.replace(SLOT, lexeme) != gloss
    ]


def _from_root(knowledge: Knowledge, token: Token, proposal: Proposal, frame: Shape, span: str) -> list[Filling]:
    start = fold(token.text).find(span)
    written = token.text[start : start + len(span)] if start >= 0 else span
    name = written[:1].isupper() and token.position > 0
    found = [
        Filling(
            frame.prior - (0.5 if name else 2.0) - 0.5 * (len(frame.parse) > 1),
            frame,
            written or "?",
            COPY,
            likeness=1.0,
        )
    ]
    if written != span:
        found.append(Filling(frame.prior - 2.5, frame, span, COPY, likeness=1.0))
    # Some projects give many different roots one gloss, such as `NAME`.
    stock = knowledge.spelled.rare_glosses
    for gloss in knowledge.spelled.stock_glosses():
        share = log(stock.count(None, gloss) / stock.total(None))
        found.append(Filling(frame.prior + 0.6 * share, frame, gloss, STOCK, fit=share))
    for shape in proposal.shapes:
        if shape.kind == SIMILAR and shape.bounds == frame.bounds:
            alike = Indel.normalized_similarity(span, shape.parse[shape.root].form)
            found += _variants(knowledge, frame, shape.parse[shape.root].gloss, frame.prior - 1.5, -1, alike)
    return found
