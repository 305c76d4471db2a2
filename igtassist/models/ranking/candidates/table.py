"""The table of candidates, which stage 2 fills and the later stages read."""

from dataclasses import dataclass

from igtassist.models.ranking.arrays import Array, Rows


@dataclass
class Candidates(Rows):
    """A row is a *candidate*: a hypothesis at one token, with a gloss for its root."""

    token: Array
    hypothesis: Array
    root_gloss: Array  # its row in `SearchResult.glosses`
    source: Array  # of that gloss
    # The word that a new root's gloss comes from, or `NOWHERE`. It must be in the translation of this token's sentence.
    position: Array
    fit: Array  # how well a new root's gloss follows from its source, as a log probability; otherwise 0
    likeness: Array  # of the token's letters to that source, from 0 to 1; otherwise 0
    # How promising the search finds it. That is 0 for an unseen word's best hypothesis, 4 or more for an attested one,
    # and about -3 for a new root with a good gloss.
    rough_score: Array
