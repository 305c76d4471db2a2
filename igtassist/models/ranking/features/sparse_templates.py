"""What the sparse features pair up. A *template* is one way to make a hash, such as "the word to the left".

A template's place in its list goes into its hashes, so that two templates do not share weights.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from igtassist.models.ranking.arrays import Array, Rows, expand_ranges, first_of_each, hash_of
from igtassist.models.ranking.candidates.kinds import GlossSource
from igtassist.models.ranking.candidates.search import SearchResult
from igtassist.models.ranking.counts.tally import ANY
from igtassist.models.ranking.counts.text import NO_PUNCTUATION
from igtassist.models.ranking.counts.translations import at_positions

Templates = Iterator[tuple[Array, Array]]  # for each template: some candidates, and a hash for each
_FAR_VALUE = 0.4  # of what is anywhere in the sentence, beside 1 for what is next to the token
# Only so much counts as the sentence, so that a long one costs no more for each word.
_TOKEN_WINDOW = 8  # on each side
_POSITION_WINDOW = 16  # on each side
_EARLIER_MORPHEMES = 4  # of a word, that each later one is paired with
_NO_WORD = 1  # in the place of an aligned word's hash; 0 is the edge of the translation
# The numbers of the far templates, well past those of the near ones.
_GLOSS_AFTER = 100
_GLOSS_BEFORE = 101
_TRANSLATION_WORD = 102


@dataclass
class TokenContexts(Rows):
    """A row is something in the surroundings of one of the tokens asked about."""

    asked: Array
    hash: Array
    value: Array


class GlossedCandidates:
    """Some candidates, and their morphemes with the glosses that sparse features know them by."""

    def __init__(self, search: SearchResult, rows: Array) -> None:
        self.candidates = search.candidates[rows]
        self.aligned_position = search.alignment.position[rows]
        gloss = self.candidates.root_gloss
        self.pattern_hash = search.glosses.pattern_hash[gloss]
        # Weights for a gloss that the corpus lacks would only be those of others, by collision. Its pattern has some.
        is_known = search.counts["gloss"].count(ANY, gloss) > 0
        root_hash = np.where(is_known, search.glosses.hash[gloss], self.pattern_hash)

        # For each of their morphemes:
        self.morpheme_candidate, self.morpheme_row = search.parses.morphemes_of(self.candidates.hypothesis)
        self.morphemes = search.parses.morphemes[self.morpheme_row]
        root_hash = root_hash[self.morpheme_candidate]
        self.morpheme_gloss_hash = np.where(self.morphemes.is_affix, self.morphemes.gloss_hash, root_hash)


# The surroundings of a token, each of which is paired with each of its candidates' glosses.


def contexts_of(search: SearchResult, token: Array) -> TokenContexts:
    """Those of some tokens, in the order of these."""
    templates = np.stack(list(_near_templates(search)), axis=1)[token]
    template_number = np.arange(templates.shape[1])
    near = TokenContexts.of(
        asked=np.repeat(np.arange(len(token)), len(template_number)),
        hash=hash_of(template_number, templates).ravel(),
        value=1.0,
    )
    far = TokenContexts.concatenate([_other_glosses(search, token), _translation_words(search, token)])
    far = far[first_of_each(hash_of(far.asked, far.hash))]
    both = TokenContexts.concatenate([near, far])
    return both[np.argsort(both.asked, kind="stable")]


def _near_templates(search: SearchResult) -> Iterator[Array]:
    """Each has a hash for every token of the text."""
    tokens = search.text.tokens
    around = search.draft.summaries
    is_last = tokens.place + 1 == tokens.sizes[tokens.sentence]
    # The token itself. The first template is the gloss alone.
    yield np.zeros(len(tokens), np.int64)
    yield tokens.punctuation_before
    yield hash_of(tokens.punctuation_after, is_last)
    yield hash_of(tokens.place == 0, tokens.is_capitalised)
    yield tokens.letters.hash_from(tokens.letters.starts, 2)
    yield tokens.letters.hash_before(tokens.letters.ends, 2)
    yield tokens.letters.hash_before(tokens.letters.ends, 3)
    # Its neighbours.
    for offset in (-2, -1, 1, 2):
        yield tokens.neighbour(tokens.word_hash, offset)
        yield tokens.neighbour(around.last_gloss_hash, offset)
    for offset in (-1, 1):
        yield tokens.neighbour(around.gloss_line_hash, offset)
        yield tokens.neighbour(around.first_gloss_hash, offset)
        yield tokens.neighbour(around.root_gloss_hash, offset)
    # The last word of its clause, which in many languages is the verb.
    clause_ends = np.flatnonzero(is_last | (tokens.punctuation_after != NO_PUNCTUATION))
    clause_end = clause_ends[np.searchsorted(clause_ends, np.arange(len(tokens)))]
    yield around.first_gloss_hash[clause_end]
    yield around.last_gloss_hash[clause_end]
    # Its aligned word, and what stands around that: a preposition, an auxiliary, a subject.
    translations = search.text.translations
    for offset in (-2, -1, 0, 1):
        yield at_positions(translations.neighbour_hash(offset), around.position, _NO_WORD)
    yield at_positions(translations.ending_hash, around.position, _NO_WORD)


def _other_glosses(search: SearchResult, token: Array) -> TokenContexts:
    """Each gloss that the draft gave the sentence's other tokens, and whether it comes before or after."""
    tokens = search.text.tokens
    sentence = tokens.sentence[token]
    start = np.maximum(token - _TOKEN_WINDOW, tokens.starts[sentence])
    end = np.minimum(token + _TOKEN_WINDOW + 1, tokens.starts[sentence] + tokens.sizes[sentence])
    asked, other = expand_ranges(start, end - start)
    is_other = other != token[asked]
    asked = asked[is_other]
    other = other[is_other]
    template = np.where(other < token[asked], _GLOSS_BEFORE, _GLOSS_AFTER)
    pair, morpheme = search.draft.parses.morphemes_of(other)
    gloss = search.draft.parses.morphemes.gloss_hash[morpheme]
    return TokenContexts.of(asked=asked[pair], hash=hash_of(template[pair], gloss), value=_FAR_VALUE)


def _translation_words(search: SearchResult, token: Array) -> TokenContexts:
    """Each word of the translation, around the place that is as far through it as the token is through its sentence."""
    tokens = search.text.tokens
    translations = search.text.translations
    sentence = tokens.sentence[token]
    size = translations.sizes[sentence]
    middle = size * tokens.place[token] // tokens.sizes[sentence]
    start = np.maximum(middle - _POSITION_WINDOW, 0)
    words = np.minimum(size - start, 2 * _POSITION_WINDOW)
    asked, position = expand_ranges(translations.starts[sentence] + start, words)
    word = hash_of(_TRANSLATION_WORD, translations.word_hash)[position]
    return TokenContexts.of(asked=asked, hash=word, value=_FAR_VALUE)


# The features that a candidate has to itself.


def features_of_candidates(search: SearchResult, glossed: GlossedCandidates) -> tuple[Array, Array]:
    """Each such feature, as its candidate and its hash."""
    templates = [*_of_glosses(search, glossed), *_of_letters(search, glossed), *_of_new_roots(search, glossed)]
    candidates = [candidate for candidate, _ in templates]
    hashes = [hash_of(number, hashed) for number, (_, hashed) in enumerate(templates)]
    return np.concatenate(candidates), np.concatenate(hashes)


def _of_glosses(search: SearchResult, glossed: GlossedCandidates) -> Templates:
    """Each gloss with its place in the word, with the glosses before it, and with a given category."""
    candidate = glossed.morpheme_candidate
    gloss = glossed.morpheme_gloss_hash
    place = glossed.morphemes.place
    is_last = place + 1 == search.parses.size[glossed.morphemes.parse]
    yield candidate, hash_of(gloss, place == 0, is_last)

    reach = np.minimum(place, _EARLIER_MORPHEMES)
    later, earlier = expand_ranges(np.arange(len(gloss)) - reach, reach)
    yield candidate[later], hash_of(gloss[earlier], gloss[later], later == earlier + 1)

    category = search.words.given_categories(search.parses)[glossed.morpheme_row]
    yield candidate[category != 0], hash_of(gloss, category)[category != 0]


def _of_letters(search: SearchResult, glossed: GlossedCandidates) -> Templates:
    """Each affix's allomorph with the letters around it, and the root gloss's pattern with the root's letters."""
    letters = search.parses.letters
    is_affix = glossed.morphemes.is_affix
    affixes = glossed.morphemes[is_affix]
    candidate = glossed.morpheme_candidate[is_affix]
    allomorph = hash_of(affixes.gloss_hash, search.parses.surface_hashes[glossed.morpheme_row[is_affix]])
    yield candidate, hash_of(allomorph, 0)
    yield candidate, hash_of(allomorph, letters.hash_before(affixes.start, 1))
    yield candidate, hash_of(allomorph, letters.hash_before(affixes.start, 3))
    yield candidate, hash_of(allomorph, letters.hash_from(affixes.end, 1))
    yield candidate, hash_of(allomorph, letters.hash_from(affixes.end, 3))
    yield candidate, hash_of(allomorph, glossed.pattern_hash[candidate])

    root = search.parses.root[glossed.candidates.hypothesis]
    every_candidate = np.arange(len(root))
    yield every_candidate, hash_of(glossed.pattern_hash, letters.hash_before(root.end, 1))
    yield every_candidate, hash_of(glossed.pattern_hash, letters.hash_before(root.end, 2))
    yield every_candidate, hash_of(glossed.pattern_hash, letters.hash_from(root.start, 1))


def _of_new_roots(search: SearchResult, glossed: GlossedCandidates) -> Templates:
    """A new root's gloss, with what stands next to the root and what its aligned word is like."""
    tokens = search.text.tokens
    translations = search.text.translations
    around = search.draft.summaries
    rows = np.flatnonzero(glossed.candidates.source != GlossSource.HYPOTHESIS)
    new = glossed.candidates[rows]
    pattern = glossed.pattern_hash[rows]
    position = glossed.aligned_position[rows]
    word = at_positions(translations.word_hash, position, _NO_WORD)
    word_before = at_positions(translations.neighbour_hash(-1), position, _NO_WORD)
    ending = at_positions(translations.ending_hash, position, _NO_WORD)

    inner_prefix, inner_suffix = search.parses.inner_affix_hashes[:, new.hypothesis]
    left_gloss = tokens.neighbour(around.last_gloss_hash, -1)[new.token]
    right_gloss = tokens.neighbour(around.first_gloss_hash, 1)[new.token]
    for neighbour in (inner_prefix, inner_suffix, left_gloss, right_gloss):
        for of_gloss in (pattern, search.glosses.hash[new.root_gloss], new.source, ending, word_before):
            yield rows, hash_of(neighbour, of_gloss)

    yield rows, hash_of(word)
    yield rows, hash_of(word_before)
    yield rows, hash_of(new.source, ending)
    yield rows, hash_of(pattern, ending)
    yield rows, hash_of(pattern, word_before)
    yield rows, hash_of(new.source, search.glosses.is_capitalised[new.root_gloss], tokens.is_capitalised[new.token])
    yield rows, hash_of(new.source, search.parses.letters.hash_before(search.parses.root.end[new.hypothesis], 2))
