"""Features of a hypothesis's root."""

import numpy as np

from igtassist.models.ranking.arrays import Array, deduplicate, first_of_each, group_sum, hash_of, objects, scatter
from igtassist.models.ranking.candidates.kinds import ParseKind
from igtassist.models.ranking.candidates.search import SearchResult
from igtassist.models.ranking.counts.parses import MorphemeRole
from igtassist.models.ranking.counts.root_spelling import known_spelling_changes
from igtassist.models.ranking.counts.spelling_changes import SpellingChanges
from igtassist.models.ranking.features import Features
from igtassist.models.ranking.features.of_affixes import sense_shares

_LONG_ROOT = 10  # letters
_SHORT_ROOT = 2
_EXTRA_LETTERS = 0.1  # keeps a share finite
_RESPELLING_RANGE = (-4, 6)


def spelling(search: SearchResult) -> Features:
    """Whether its letters look like a root."""
    parses = search.parses
    length = parses.lengths[parses.root_morpheme]
    yield "root's length", np.minimum(length, _LONG_ROOT)
    yield "root is short", length <= _SHORT_ROOT
    yield "root's share of the word", length / (parses.word_length + _EXTRA_LETTERS)
    yield "root's score for a letter", search.new_root_model.score(parses.root.start, parses.root.end) / (length + 1)


def earlier_uses(search: SearchResult) -> Features:
    """How well the root, its letters and its gloss are known."""
    parses = search.parses
    root = parses.root
    yield "word types with a root spelled so", np.log1p(_homograph_uses(search))
    yield "root's word types", np.log1p(search.morphology.uses[parses.view, MorphemeRole.ROOT, root.allomorph])
    by_gloss = search.counts["allomorph by gloss"]
    gloss = hash_of(parses.view, root.gloss)
    yield "root gloss's word types", np.log1p(by_gloss.total(gloss))
    yield "root gloss's allomorphs", np.log1p(by_gloss.variety(gloss))
    yield "root is in the dictionary", search.morphology.is_listed[MorphemeRole.ROOT, root.allomorph]


def _homograph_uses(search: SearchResult) -> Array:
    parses = search.parses
    first, numbers = deduplicate(hash_of(parses.view, parses.root_surface_hash))
    view = parses.view[first]
    plain_surface = parses.letters.plain_hash_between(parses.root.start[first], parses.root.end[first])
    seen = search.counts["allomorph by plain surface"].outcomes(hash_of(view, plain_surface))
    uses = search.morphology.evidence(view[seen.asked], MorphemeRole.ROOT, seen.outcome)
    return group_sum(seen.asked, uses, len(first))[numbers]


def respelling(search: SearchResult) -> Features:
    """How the root's letters here differ from those that it is known with."""
    parses = search.parses
    allomorphs = search.counts.inventory.allomorphs
    yield "root is respelled", allomorphs.surface_hash[parses.root.allomorph] != parses.root_surface_hash
    yield "root's likeness", search.hypotheses.root_likeness

    similar = np.flatnonzero(search.hypotheses.kind == ParseKind.SIMILAR_ROOT)
    root = parses.root[similar]
    surfaces = objects(parses.letters.substrings(root.start, root.end))
    changes = SpellingChanges.between(surfaces, allomorphs.surface[root.allomorph])

    def for_all(values: Array) -> Array:
        return scatter(similar, np.clip(values, *_RESPELLING_RANGE), len(parses))

    yield "respelling's shared start", for_all(changes.shared_start)
    yield "respelling's shared end", for_all(changes.shared_end)
    yield "respelling's growth", for_all(root.end - root.start - allomorphs.length[root.allomorph])
    yield "respelling's uses", for_all(np.log1p(known_spelling_changes(search.morphology).total(changes.hash)))
    # A change at the root's end is brought about by the suffix, and one at its start by the prefix.
    side = np.where(changes.shared_start > changes.shared_end, MorphemeRole.SUFFIX, MorphemeRole.PREFIX)
    uses_here = search.counts["inner affix by change of root"].count(
        changes.hash, parses.inner_affix_hashes[side, similar]
    )
    yield "respelling's uses at this boundary", for_all(np.log1p(uses_here))


def other_words(search: SearchResult) -> Features:
    """What the root's letters are in other words."""
    parses = search.parses
    surface = parses.root_surface_hash
    yield "root's sense", sense_shares(search, parses.root, surface)

    _, surface_number = deduplicate(surface)
    once_for_each_word = first_of_each(hash_of(surface_number, search.hypotheses.word))
    words = np.bincount(surface_number[once_for_each_word])
    yield "target words that could have this root", np.log1p(words[surface_number])

    is_target_word = np.isin(surface, parses.letters.hashes[: search.words.first_rest])
    is_glossed_word = search.counts["word type by word"].total(hash_of(surface)) > 0
    yield "root is a word by itself", (is_target_word | is_glossed_word) & (parses.size > 1)
