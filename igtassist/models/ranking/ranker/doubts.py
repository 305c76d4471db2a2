"""Glosses that are never sure, however well the counts support them: placeholders, and what may be a slip."""

import re

import numpy as np

from igtassist.models.ranking.arrays import Array, group_sum, hash_of
from igtassist.models.ranking.candidates.search import SearchResult
from igtassist.models.ranking.counts.tally import ANY

DOUBTFUL = 0.6  # the highest confidence in an analysis with such a gloss
_PLACEHOLDER = re.compile(r"[%?*#_.…]+|x{2,}", re.IGNORECASE)
_LEAST_OTHER_USES = 3  # of a morpheme's letters, beside which a gloss that the corpus has only once may be a slip


def is_doubtful(search: SearchResult, candidate: Array) -> Array:
    """For some candidates: whether any of their glosses is of either kind."""
    counts = search.counts
    parses = search.parses
    asked, row = parses.morphemes_of(search.candidates.hypothesis[candidate])
    morphemes = parses.morphemes[row]
    gloss = np.where(morphemes.is_affix, morphemes.gloss, search.candidates.root_gloss[candidate][asked])

    different, numbers = np.unique(gloss, return_inverse=True)
    is_placeholder = np.array([bool(_PLACEHOLDER.fullmatch(text)) for text in search.glosses.text[different]], bool)
    surface = hash_of(parses.view[morphemes.parse], counts.inventory.allomorphs.surface_hash[morphemes.allomorph])
    is_slip = (counts["gloss"].count(ANY, gloss) == 1) & (counts["gloss by surface"].total(surface) > _LEAST_OTHER_USES)
    is_slip &= ~search.morphology.is_listed[morphemes.role, morphemes.allomorph]
    is_ours = search.words.given_glosses(parses)[row] == 0
    return group_sum(asked, (is_placeholder[numbers] | is_slip) & is_ours, len(candidate)) > 0
