"""How this project dresses a lexeme as a gloss: `corn(M)`, `be.big`, `go.PST`, `go_out`."""

import re
from collections import Counter

import numpy as np

from igtassist.models.ranking.arrays import Array, best, distinct, join, mix, objects
from igtassist.models.ranking.counts.corpus import ANY, Counts
from igtassist.models.ranking.counts.glosses import SLOT, pattern_of
from igtassist.models.ranking.counts.letters import hashes
from igtassist.models.ranking.counts.tally import Tally, keys_of

BARE = 0  # the number of the pattern that adds nothing
_PATTERNS, _FOR_A_FRAME = 80, 5
_BEAM = 4.0
_JOINT = re.compile(r"(?<=[^\W\d_])[._ ](?=[^\W\d_])")


class Patterns:
    def __init__(self, counts: Counts) -> None:
        glosses = counts.inventory.glosses
        roots = counts["root gloss"].listing(ANY)[1]
        roots = roots[glosses.size[roots] > 0]
        patterns = [pattern_of(gloss, counts.inventory.labels) for gloss in glosses.text[roots]]
        # A pattern that only one gloss has is just the rest of that gloss.
        shared = [pattern for pattern, uses in Counter(patterns).most_common(_PATTERNS) if uses > 1]
        self.text = objects(dict.fromkeys([SLOT, *shared]))
        self.atom = hashes(self.text.tolist())
        root, affix, _ = counts["affix by root"].listing(mix(roots))
        beside = keys_of(mix(1, affix), mix(glosses.pattern[roots[root]]))
        self._tally = Tally().plus(np.concatenate([keys_of(ANY, mix(glosses.pattern[roots])), beside]))

        phrases = roots[glosses.size[roots] > 1]
        joints = Counter(joint for gloss in glosses.text[phrases] for joint in _JOINT.findall(gloss)[:1])
        self.joint = max(joints, key=joints.__getitem__, default="")  # between the words of a gloss
        self.phrase_share = (len(phrases) + 0.1) / (len(roots) + 1)
        self._phrase_words = Tally().plus(keys_of(mix(glosses.lexeme[phrases, :2], np.arange(2)), 0).ravel())

    def phrases_with(self, words: Array, slot: int) -> Array:
        """How many glosses of several words have each of these as their first word, or as their second."""
        return self._phrase_words.total(mix(words, slot))

    def score(self, pattern: Array, inner_labels: tuple[Array, Array]) -> Array:
        """The log probability of each pattern beside the affixes next to its root."""
        anywhere = self._tally.smooth(ANY, mix(pattern), np.where(pattern == self.atom[BARE], 0.9, 0.001))
        before, after = (
            self._tally.smooth(mix(1, labels & 2**24 - 1), mix(pattern), anywhere) for labels in inner_labels
        )
        # Where every root must have a label or an affix, the side that has none says most.
        scores: Array = np.log(before * after / (before + after) * 2)
        return scores

    def likely(self, inner_labels: tuple[Array, Array]) -> tuple[Array, Array, Array]:
        """For some frames, in order: the frame, a pattern, and how far that is behind the frame's likeliest."""
        first, numbers = distinct(mix(*inner_labels))
        owner, pattern = np.divmod(np.arange(len(first) * len(self.text)), len(self.text))
        scores = self.score(self.atom[pattern], (inner_labels[0][first[owner]], inner_labels[1][first[owner]]))
        scores -= scores.reshape(-1, len(self.text)).max(1)[owner]
        kept = best(owner, np.where(pattern == BARE, 0.0, scores), _FOR_A_FRAME, _BEAM)
        frame, index = join(numbers, owner[kept])
        return frame, pattern[kept[index]], scores[kept[index]]
