"""Which affixes a stem of each category takes, by the categories that the dictionary and the corpus give.

The prior's corpora have no categories, so this is a rule, and not a feature.
"""

import numpy as np

from igtassist.models.ranking.arrays import Array, deduplicate, group_max, hash_of, join
from igtassist.models.ranking.candidates.kinds import BUILT_KINDS
from igtassist.models.ranking.candidates.search import SearchResult
from igtassist.models.ranking.counts.corpus import Counts
from igtassist.models.ranking.counts.parses import SIDES, MorphemeRole
from igtassist.models.ranking.counts.tally import ANY, Events, Tally, as_outcome

_EXTRA_ROOTS = 0.5  # imagined, of each category with each affix
_DECLARED_ROOTS = 6  # what it counts for that a dictionary names the category that an affix goes on
_WEIGHT = 1.5
_NO_CATEGORY = as_outcome(hash_of(0))


def _categories(counts: Counts) -> tuple[Array, Array]:
    """Pairs of a gloss and a category, in order of gloss. The corpus speaks only where the dictionary does not."""
    every_gloss = hash_of(np.arange(len(counts.inventory.glosses)))
    listed = counts["dictionary category by gloss"].outcomes(every_gloss)
    used = counts["category by gloss"].outcomes(every_gloss)
    is_needed = ~np.isin(used.asked, listed.asked) & (used.outcome != _NO_CATEGORY)
    gloss = np.concatenate([listed.asked, used.asked[is_needed]])
    category = np.concatenate([listed.outcome, used.outcome[is_needed]])
    order = np.argsort(gloss, kind="stable")
    return gloss[order], category[order]


def category_scores(search: SearchResult) -> Array:
    """For each candidate, 0 or less: how much rarer than by chance its inner affixes are on stems of its category."""
    counts = search.counts
    parses = search.parses
    candidates = search.candidates
    scores = np.zeros(len(candidates))
    gloss, category = _categories(counts)
    if not len(gloss):
        return scores

    seen = counts["inner affix by root gloss"].outcomes(hash_of(gloss))
    by_affix = Tally.of(Events(hash_of(seen.outcome), category[seen.asked]))
    anywhere = Tally.of(Events(ANY, category[np.unique(seen.asked)]))
    declared = counts["stem category by listed affix"]

    for side in SIDES:
        has_affix = parses.root_place > 0 if side == MorphemeRole.PREFIX else parses.root_place + 1 < parses.size
        rows = np.flatnonzero((has_affix & np.isin(search.hypotheses.kind, BUILT_KINDS))[candidates.hypothesis])
        affix = hash_of(as_outcome(parses.inner_affix_hashes[side, candidates.hypothesis[rows]]))
        first, numbers = deduplicate(hash_of(affix, candidates.root_gloss[rows]))
        pair, row = join(candidates.root_gloss[rows[first]], gloss)
        context = affix[first[pair]]

        share = (anywhere.count(ANY, category[row]) + 1) / (anywhere.grand_total + 2)
        found = by_affix.count(context, category[row]) + _DECLARED_ROOTS * declared.count(context, category[row])
        # Only a category that some stem has can be what the dictionary means, and only then does it rule others out.
        said = declared.outcomes(context)
        names_one = group_max(said.asked, np.isin(said.outcome, category), len(context))
        expected = share * (by_affix.total(context) + _DECLARED_ROOTS * names_one)
        lift = np.log((found + _EXTRA_ROOTS) / (expected + _EXTRA_ROOTS))
        # A gloss may be that of a noun and of a verb. One with no category fits anything.
        best = group_max(pair, lift, len(first), floor=-np.inf)
        scores[rows] += _WEIGHT * np.where(np.isfinite(best), np.minimum(best, 0), 0)[numbers]
    return scores
