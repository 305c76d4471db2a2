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
    # For a new root's gloss; otherwise `NOWHERE`, 0 and 0:
    position: Array  # of the translation's word that it comes from, if it comes from one
    fit: Array  # of the gloss to its source, as a log probability
    likeness: Array  # of the token's letters to its source, from 0 to 1
    rough_score: Array
