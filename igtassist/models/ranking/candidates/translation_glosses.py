"""Glosses for a new root that its sentence's translation suggests: its words, and known glosses that go with them."""

from dataclasses import dataclass, replace

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import LCSseq

from igtassist.igt.spelling import plain
from igtassist.models.ranking.arrays import (
    Array,
    Rows,
    best_first,
    expand_ranges,
    first_of_each,
    group_max,
    hash_of,
    join,
    objects,
    top_k,
)
from igtassist.models.ranking.candidates.draft import DraftGlossing
from igtassist.models.ranking.candidates.gloss_support import dice
from igtassist.models.ranking.candidates.kinds import GlossSource
from igtassist.models.ranking.candidates.patterns import GlossPatterns
from igtassist.models.ranking.counts.corpus import Counts
from igtassist.models.ranking.counts.tally import ANY
from igtassist.models.ranking.counts.text import TextTables
from igtassist.models.ranking.counts.translations import TranslationVocabulary

# For one token.
_MOST_WORDS = 9
_MOST_GLOSSES = 16
_BEAM = 4.5
# A word of the translation.
_RIVAL_WEIGHT = 0.85  # less than 1, so that a word that another token claims is not ruled out
_DISTORTION_WEIGHT = 1.5
_LIKENESS_WEIGHT = 6  # a word that is spelled like the token may be a loan or a name
_CHANCE_LIKENESS = 0.45  # any two words may be so alike
# Its forms.
_NAME_LIKENESS = 0.5  # a sentence's first word is taken for a name only if it is more like the token than this
_LOWERED_NAME_FIT = -1.2
_INFLECTED_FIT = -1.2
_NEEDLESS_CAPITAL_FIT = -2.0
# Phrases.
_PRECEDENT_CHANCE = 0.05  # for each known phrase that has the other word
_MOST_PRECEDENTS = 6
_LEAST_PHRASE_FIT = -4
_TINY = 1e-9  # keeps a logarithm finite
# Known glosses. Their root is an old one in a new spelling, so their word need not be novel.
_KNOWN_NOVELTY_WEIGHT = 0.5
_KNOWN_GLOSS_COST = 0.7
_MOST_KNOWN_GLOSSES = 4  # for one word
_LEAST_ASSOCIATION = 0.15
_COMPARED_ROOTS = 6  # the shortest of those that have the gloss
_CHANCE_ROOT_LIKENESS = 0.4


@dataclass
class TranslationGlosses(Rows):
    """A row is a gloss that a token's root could have, if that root is a new one."""

    token: Array
    text: Array  # the gloss, or the lexeme to put into a pattern
    source: Array
    position: Array  # of the word that it comes from
    fit: Array  # of the text to that word, as a log probability
    likeness: Array  # of the token to that word, or to the known gloss's other roots
    rough_score: Array


@dataclass
class _KnownGlosses(Rows):
    """A row is a word of the translations, and a root's gloss that goes with it."""

    word: Array
    gloss: Array
    association: Array  # from 0 to 1


class TranslationGlossSearch:
    """The search for such glosses in one text, with a method for each source."""

    def __init__(self, counts: Counts, text: TextTables, draft: DraftGlossing, patterns: GlossPatterns) -> None:
        self._counts = counts
        self._text = text
        self._translations = text.translations
        self._draft = draft
        self._patterns = patterns
        self._plain_tokens = objects(plain(token.key) for token in text.tokens.objects)

    def find(self, tokens: Array) -> TranslationGlosses:
        """The best few for each of some tokens, in order of token."""
        words = self._words(tokens)
        likely = words[top_k(words.token, words.rough_score, _MOST_WORDS, _BEAM)]
        found = TranslationGlosses.concatenate([*self._forms(likely), *self._phrases(likely), self._known(words)])
        found.rough_score = found.rough_score + found.fit
        return found[top_k(found.token, found.rough_score, _MOST_GLOSSES, _BEAM)]

    def _availability(self, token: Array, position: Array) -> Array:
        """A score that is lower if another token claims the word, or if it stands far from this one."""
        unclaimed = np.log(1 - _RIVAL_WEIGHT * self._draft.rival_claim(position, token))
        score: Array = unclaimed - _DISTORTION_WEIGHT * abs(self._text.distortion(token, position))
        return score

    def _words(self, tokens: Array) -> TranslationGlosses:
        """Each token with each different word of its sentence's translation, the best first."""
        translations = self._translations
        vocabulary = translations.vocabulary
        sentence = self._text.tokens.sentence[tokens]
        index, position = expand_ranges(translations.starts[sentence], translations.sizes[sentence])
        token = tokens[index]
        word = translations.word[position]

        shared = _letters_in_common(self._plain_tokens[token], objects(map(plain, vocabulary.text))[word])
        likeness = 2 * shared / (self._text.tokens.letters.sizes[token] + vocabulary.length[word])
        score = self._draft.novelty[position] + self._availability(token, position)
        score += _LIKENESS_WEIGHT * np.maximum(likeness - _CHANCE_LIKENESS, 0.0)
        words = TranslationGlosses.of(
            token=token,
            text=vocabulary.text[word],
            source=GlossSource.WORD,
            position=position,
            fit=0.0,
            likeness=likeness,
            rough_score=score,
        )
        order = best_first(token, score)
        return words[order[first_of_each(hash_of(token, word)[order])]]

    def _forms(self, words: TranslationGlosses) -> list[TranslationGlosses]:
        """Each word in its dictionary form, as it is inflected, and with its capital."""
        translations = self._translations
        entries = translations.vocabulary[translations.word[words.position]]
        is_capitalised = translations.is_capitalised[words.position]
        is_first = translations.place[words.position] == 0
        is_name = is_capitalised & (~is_first | (words.likeness > _NAME_LIKENESS))
        lowered_fit = _LOWERED_NAME_FIT * is_name
        lemmas = _reworded(words, entries.lemma_text, GlossSource.LEMMA, lowered_fit)
        inflected = _reworded(words, entries.text, GlossSource.WORD, _INFLECTED_FIT + lowered_fit)
        written = translations.written[words.position]
        capitalised = _reworded(words, written, GlossSource.WORD, _NEEDLESS_CAPITAL_FIT * ~is_name)
        return [lemmas, inflected[entries.is_inflected], capitalised[is_capitalised]]

    def _phrases(self, words: TranslationGlosses) -> list[TranslationGlosses]:
        """Each word with the next, and with the one before, if the project has glosses of several words."""
        if not self._patterns.phrase_separator:
            return []
        return [self._phrases_from(words, words.position), self._phrases_from(words, words.position - 1)]

    def _phrases_from(self, words: TranslationGlosses, start: Array) -> TranslationGlosses:
        """`go out` is likely where the project has a gloss like `come.out`, or where both words are unclaimed."""
        translations = self._translations
        patterns = self._patterns
        has_next = (translations.neighbour_hash(1) != 0)[start]
        words = words[has_next]
        start = start[has_next]
        first = translations.vocabulary[translations.word[start]]
        second = translations.vocabulary[translations.word[start + 1]]

        word_is_first = start == words.position
        precedents = np.where(
            word_is_first, patterns.phrases_going_on_with(second.hash), patterns.phrases_starting_with(first.lemma_hash)
        )
        is_unclaimed = self._draft.is_unclaimed
        both_unclaimed = word_is_first & is_unclaimed[start] & is_unclaimed[start + 1]
        chance = _PRECEDENT_CHANCE * np.minimum(precedents, _MOST_PRECEDENTS) + patterns.phrase_share * both_unclaimed
        fit = np.log(chance + _TINY)
        kept = fit > _LEAST_PHRASE_FIT
        phrases = first.lemma_text[kept] + patterns.phrase_separator + second.text[kept]
        return _reworded(words[kept], phrases, GlossSource.PHRASE, fit[kept])

    def _known(self, words: TranslationGlosses) -> TranslationGlosses:
        """The known glosses that go with each word."""
        known = _known_glosses(self._counts, self._translations.vocabulary)
        score = _KNOWN_NOVELTY_WEIGHT * self._draft.novelty[words.position]
        score = score + self._availability(words.token, words.position) - _KNOWN_GLOSS_COST
        word_row, known_row = join(self._translations.word[words.position], known.word)
        words = words[word_row]
        known = known[known_row]
        likeness = self._likeness_to_roots(words.token, known.gloss)
        return TranslationGlosses.of(
            token=words.token,
            text=self._counts.inventory.glosses.text[known.gloss],
            source=GlossSource.KNOWN_GLOSS,
            position=words.position,
            fit=np.log(known.association),
            likeness=likeness,
            rough_score=score[word_row] + _LIKENESS_WEIGHT * np.maximum(likeness - _CHANCE_ROOT_LIKENESS, 0.0),
        )

    def _likeness_to_roots(self, token: Array, gloss: Array) -> Array:
        """From 0 to 1: how much of a known root with each gloss is found in the token."""
        allomorphs = self._counts.inventory.allomorphs
        glosses, numbers = np.unique(gloss, return_inverse=True)
        seen = self._counts["root by gloss"].outcomes(hash_of(glosses))
        shortest = top_k(seen.asked, -allomorphs.length[seen.outcome], _COMPARED_ROOTS)
        roots = seen.outcome[shortest]
        surfaces = objects(map(plain, allomorphs.surface[roots]))
        row, root = join(numbers, seen.asked[shortest])
        shared = _letters_in_common(self._plain_tokens[token[row]], surfaces[root])
        return group_max(row, shared / (allomorphs.length[roots][root] + 1), len(token))


def _reworded(words: TranslationGlosses, text: Array, source: GlossSource, fit: Array) -> TranslationGlosses:
    return replace(words, text=text, source=np.full(len(words), source), fit=fit)


def _letters_in_common(strings: Array, others: Array) -> Array:
    """The length of each pair's longest common subsequence."""
    return process.cpdist(strings, others, scorer=LCSseq.similarity).ravel().astype(np.float64)


def _known_glosses(counts: Counts, vocabulary: TranslationVocabulary) -> _KnownGlosses:
    """The best few for each word, in order of word."""
    by_word = _with_lexeme(counts, vocabulary.hash)
    by_lemma = _with_lexeme(counts, vocabulary.lemma_hash)
    known = _KnownGlosses.concatenate([_seen_together(counts, vocabulary), by_word, by_lemma])
    known = known[known.association > _LEAST_ASSOCIATION]
    known = known[best_first(known.word, known.association)]
    known = known[first_of_each(hash_of(known.word, known.gloss))]
    return known[top_k(known.word, known.association, _MOST_KNOWN_GLOSSES)]


def _seen_together(counts: Counts, vocabulary: TranslationVocabulary) -> _KnownGlosses:
    """Roots' glosses that several sentences have had with the word in their translation."""
    words = hash_of(vocabulary.hash)
    seen = counts["gloss by word in the translation"].outcomes(words)
    is_root_gloss = counts["root gloss"].count(ANY, np.arange(len(counts.inventory.glosses))) > 0
    kept = (seen.times > 1) & is_root_gloss[seen.outcome]
    word = seen.asked[kept]
    gloss = seen.outcome[kept]
    word_sentences = counts["word in a translation"].total(words)[word]
    gloss_sentences = counts["gloss in a sentence"].count(ANY, gloss)
    return _KnownGlosses(word, gloss, association=dice(seen.times[kept], word_sentences, gloss_sentences))


def _with_lexeme(counts: Counts, word_hash: Array) -> _KnownGlosses:
    """Roots' glosses that hold the word. A common one is likelier, and so is one that holds little else."""
    seen = counts["root gloss by lexeme"].outcomes(hash_of(word_hash))
    uses = counts["gloss"].count(ANY, seen.outcome) + 1
    lexeme_count = np.maximum(counts.inventory.glosses.lexeme_count[seen.outcome], 1)
    return _KnownGlosses(seen.asked, seen.outcome, association=uses / (uses + 1) / lexeme_count)
