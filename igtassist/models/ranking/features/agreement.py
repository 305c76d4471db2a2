"""What the words of a text say about each other's analyses, once each has been ranked alone.

A root has one gloss throughout a text, and a translation's word usually glosses one root.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from igtassist.models.ranking.arrays import Array, Rows, highest, mix, softmax, total
from igtassist.models.ranking.candidates.roots import NEW, SIMILAR
from igtassist.models.ranking.counts.parses import summed
from igtassist.models.ranking.features.of_choices import ChoiceFacts

_STEM = 3  # roots that begin alike count as one, since where a new root ends is often in doubt


@dataclass
class Claims(Rows):
    """What some choices assert that other words can bear out or dispute. Most are hashes."""

    question: Array
    sentence: Array  # the same for a sentence that is repeated, which is no second opinion
    word: Array
    line: Array
    frame: Array
    stem: Array
    root: Array
    gloss: Array
    anchor: Array  # its word in this sentence's translation, or 0
    is_unseen: Array  # the word
    is_new: Array  # the root
    is_guess: Array  # the root is not spelled like any that has this gloss

    @classmethod
    def of_choices(cls, facts: ChoiceFacts, which: Array) -> "Claims":
        text, parses, shape, token = facts.text, facts.parses, facts.shape[which], facts.token[which]
        (start, end), anchor = parses.root_bounds, facts.anchor[which]
        sentence = np.repeat(summed(text.starts[text.sizes > 0], mix(text.place, text.key)), text.sizes[text.sizes > 0])
        anchors = np.append(mix(text.position_sentence, text.word_atom), 0)
        return cls(
            *(
                facts.candidates.question[which],
                sentence[token],
                text.key[token],
                facts.own.line[which],
                parses.frame[shape],
            ),
            parses.letters.plain_span(start, np.minimum(end, start + _STEM))[shape],
            parses.span[parses.at_root][shape],
            np.where(facts.glosses.size > 0, facts.glosses.main, facts.glosses.atom)[facts.gloss[which]],
            anchors[anchor],
            facts.candidates.shapes.seen[parses.word[shape]] == 0,
            facts.candidates.shapes.kind[shape] == NEW,
            facts.candidates.shapes.kind[shape] >= SIMILAR,
        )


class _Votes:
    def __init__(self, claims: Claims, scores: Array) -> None:
        self.claims, self.odds = claims, softmax(claims.question, scores)

    def sharing(self, *keys: Array) -> Array:
        """For each claim, the summed probability of all that have the same keys."""
        _, group = np.unique(mix(*keys), return_inverse=True)
        return total(group, self.odds, 0)[group]

    def apart(self, keys: tuple[Array, ...], own: Array) -> Array:
        """The same, of those that differ in `own`."""
        found: Array = np.log1p(10 * np.maximum(self.sharing(*keys) - self.sharing(*keys, own), 0))
        return found

    def best(self) -> Array:
        return highest(self.claims.question, self.odds, len(self.odds))[self.claims.question]


OF_AGREEMENT: dict[str, Callable[[_Votes, Claims], Array]] = {
    "log probability": lambda v, c: np.log(v.odds + 1e-6),  # the network adds to this column
    "probability": lambda v, c: v.odds,
    "best probability": lambda v, c: v.best(),
    "its gloss's probability": lambda v, c: v.sharing(c.question, c.gloss),
    "its frame's probability": lambda v, c: v.sharing(c.question, c.frame),
    "a new root's probability": lambda v, c: total(c.question, v.odds * c.is_new, 0)[c.question],
    "its stem elsewhere": lambda v, c: v.apart((c.stem,), c.sentence),
    "its stem and gloss elsewhere": lambda v, c: v.apart((c.stem, c.gloss), c.sentence),
    "its stem and gloss in other words": lambda v, c: v.apart((c.stem, c.gloss), c.word),
    "its root elsewhere": lambda v, c: v.apart((c.root,), c.sentence),
    "its root in other words": lambda v, c: v.apart((c.root,), c.word),
    "its root and gloss elsewhere": lambda v, c: v.apart((c.root, c.gloss), c.sentence),
    "its word elsewhere": lambda v, c: v.apart((c.word,), c.sentence),
    "its word and line elsewhere": lambda v, c: v.apart((c.word, c.line), c.sentence),
    "its gloss for other stems": lambda v, c: v.apart((c.gloss,), c.stem),
    "its anchor for other stems": lambda v, c: v.apart((c.anchor,), c.stem) * (c.anchor != 0),
    "its share of its anchor": lambda v, c: (
        v.sharing(c.anchor, c.stem) / (v.sharing(c.anchor) + 0.02) * (c.anchor != 0)
    ),
}


def agreement_of(claims: Claims, scores: Array) -> Array:
    votes = _Votes(claims, scores)
    return np.stack([feature(votes, claims) for feature in OF_AGREEMENT.values()], 1, dtype=np.float32)
