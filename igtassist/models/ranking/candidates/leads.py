"""Where the gloss of a new root may come from: a word of the translation, or a known gloss that goes with one.

The numbers here are rough log chances. They only decide what is put before the ranker, which learns the real ones.
"""

from dataclasses import dataclass

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import LCSseq

from igtassist.igt.spelling import plain
from igtassist.models.ranking.arrays import Array, Rows, best, distinct, highest, join, mix, objects, spread
from igtassist.models.ranking.candidates.patterns import Patterns
from igtassist.models.ranking.candidates.sentences import FirstReading
from igtassist.models.ranking.counts.corpus import ANY, Counts
from igtassist.models.ranking.counts.text import Text

# Where a root's gloss is from: the known root itself; a word of the translation in its dictionary form, as it stands,
# or with its neighbour; a known gloss; a known one with other labels; the root's own letters; a gloss that many share.
OWN, LEMMA, WORD, PHRASE, KNOWN, VARIANT, COPY, STOCK = SOURCES = range(8)
_POSITIONS, _LEADS, _BEAM = 9, 16, 4.5
_KNOWN_GLOSSES = 4  # for one word of the translations


@dataclass
class Leads(Rows):
    token: Array
    base: Array  # a string: the gloss, or the lexeme to put into a pattern
    source: Array
    position: Array
    fit: Array  # of the base to the translation's word
    likeness: Array  # of the token to that word, or to the known gloss's other roots
    promise: Array


def _common_letters(ours: Array, theirs: Array) -> Array:
    return process.cpdist(ours, theirs, scorer=LCSseq.similarity).ravel().astype(np.float64)


def find_leads(reading: FirstReading, patterns: Patterns, tokens: Array, spellings: Array) -> Leads:
    """`spellings` has each token of the text without diacritics."""
    text = reading.text
    sentence = text.sentence[tokens]
    owner, position = spread(text.translation_starts[sentence], text.translation_sizes[sentence])
    token, word = tokens[owner], text.word[position]
    shared = _common_letters(spellings[token], objects(map(plain, text.words.text))[word])
    alike = 2 * shared / (text.keys.sizes[token] + text.words.size[word])  # a loan, or a name
    unclaimed = np.log(1 - 0.85 * reading.explained(position, token)) - 1.5 * abs(text.offset(token, position))
    promise = reading.novelty[position] + unclaimed + 6 * np.maximum(alike - 0.45, 0.0)
    order = best(token, promise, 999)
    order = order[distinct(mix(token, word)[order])[0]]
    words = Leads.of(token, text.words.text[word], WORD, position, 0.0, alike, promise)[order]
    likely = words[best(words.token, words.promise, _POSITIONS, _BEAM)]
    # A known root in a new spelling needs no novel word, only one that nothing else accounts for.
    words.promise = (0.5 * reading.novelty[position] + unclaimed)[order] - 0.7
    known = _known(reading.counts, text, words, spellings)
    leads = Leads.joined([*_spellings(text, likely), *_phrases(reading, patterns, likely), known])
    leads.promise = leads.promise + leads.fit
    return leads[best(leads.token, leads.promise, _LEADS, _BEAM)]


def _changed(leads: Leads, base: Array, source: int, fit: Array | float, wanted: Array) -> Leads:
    return Leads.of(leads.token, base, source, leads.position, fit, leads.likeness, leads.promise)[wanted]


def _spellings(text: Text, leads: Leads) -> list[Leads]:
    word = text.words[text.word[leads.position]]
    is_capital = text.position_is_capital[leads.position]
    is_name = is_capital & ((text.position_place[leads.position] > 0) | (leads.likeness > 0.5))
    is_inflected = word.lemma != word.atom
    return [
        _changed(leads, word.lemma_text, LEMMA, -1.2 * is_name, np.ones(len(leads), bool)),
        _changed(leads, word.text, WORD, -1.2 - 1.2 * is_name, is_inflected),
        _changed(leads, text.translated[leads.position], WORD, -2.0 * ~is_name, is_capital),
    ]


def _phrases(reading: FirstReading, patterns: Patterns, leads: Leads) -> list[Leads]:
    """`go out` in the translation, where the project has glosses like `come.out`, or two words that want a root."""
    text = reading.text
    has_next = text.nearby_word(1) != 0
    found = []
    for first in (leads.position, leads.position - 1) if patterns.joint else ():
        own, first = leads[has_next[first]], first[has_next[first]]
        one, other = text.words[text.word[first]], text.words[text.word[first + 1]]
        is_first = first == own.position
        precedents = np.where(is_first, patterns.phrases_with(other.atom, 1), patterns.phrases_with(one.lemma, 0))
        both_free = reading.is_free[first] & reading.is_free[first + 1] & is_first
        fit = np.log(0.05 * np.minimum(precedents, 6) + patterns.phrase_share * both_free + 1e-9)
        own, fit, one, other = own[fit > -4], fit[fit > -4], one[fit > -4], other[fit > -4]
        found.append(_changed(own, one.lemma_text + patterns.joint + other.text, PHRASE, fit, fit < 1))
    return found


def _known(counts: Counts, text: Text, words: Leads, spellings: Array) -> Leads:
    vocabulary, gloss, fit = _known_glosses(counts, text)
    lead, index = join(text.word[words.position], vocabulary)
    words, gloss, fit = words[lead], gloss[index], fit[index]
    # Its other roots, which the token may resemble.
    glosses, numbers = np.unique(gloss, return_inverse=True)
    owner, unit, _ = counts["root by gloss"].listing(mix(glosses))
    kept = best(owner, -counts.inventory.units.size[unit], 6)
    spans = objects(map(plain, counts.inventory.units.span_text[unit[kept]]))
    lead, index = join(numbers, owner[kept])
    shared = _common_letters(spellings[words.token[lead]], spans[index])
    alike = highest(lead, shared / (counts.inventory.units.size[unit[kept]][index] + 1), len(words))
    promise = words.promise + 6 * np.maximum(alike - 0.4, 0.0)
    return Leads.of(words.token, counts.inventory.glosses.text[gloss], KNOWN, words.position, fit, alike, promise)


def _known_glosses(counts: Counts, text: Text) -> tuple[Array, Array, Array]:
    """Root glosses that go with each word of the translations, with the log of how well."""
    words, glosses = text.words, counts.inventory.glosses
    word, gloss, together = counts["gloss by word"].listing(mix(words.atom))
    is_root = counts["root gloss"].count(ANY, np.arange(len(glosses))) > 0
    kept = (together > 1) & is_root[gloss]
    word, gloss, together = word[kept], gloss[kept], together[kept]
    sentences = counts["word in a sentence"].total(mix(words.atom))[word] + counts["gloss in a sentence"].count(
        ANY, gloss
    )
    found = [(word, gloss, 2 * together / (sentences + 2))]
    for spelling in (words.atom, words.lemma):
        word, gloss, _ = counts["gloss by lexeme"].listing(mix(spelling))
        uses = counts.gloss_uses[gloss] + 1
        found.append((word, gloss, uses / (uses + 1) / np.maximum(glosses.size[gloss], 1)))
    word, gloss, fit = map(np.concatenate, zip(*found, strict=True))
    order = best(word, fit, 999)
    order = order[distinct(mix(word, gloss)[order])[0]]
    order = order[fit[order] > 0.15]
    order = order[best(word[order], fit[order], _KNOWN_GLOSSES)]
    return word[order], gloss[order], np.log(fit[order])
