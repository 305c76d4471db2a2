"""What the counts and the sentence say about each choice. `table.py` names the features that are made of this."""

from functools import cached_property

import numpy as np

from igtassist.models.ranking.arrays import Array, distinct, highest, join, lowest, mix, scattered, total
from igtassist.models.ranking.candidates.choices import Candidates
from igtassist.models.ranking.candidates.mentions import Mentions
from igtassist.models.ranking.candidates.roots import ATTESTED
from igtassist.models.ranking.counts import relations
from igtassist.models.ranking.counts.relations import NOWHERE, Readings, Relation
from igtassist.models.ranking.counts.tally import Tally, keys_of
from igtassist.models.ranking.features.passages import Passages


class ChoiceFacts:
    """A *node* is a gloss at a token, which many of the token's choices may share."""

    def __init__(self, candidates: Candidates) -> None:
        self.candidates, self.counts, self.reading = candidates, candidates.counts, candidates.reading
        self.text, self.glosses, self.choices = candidates.text, candidates.glosses, candidates.choices
        self.parses = parses = candidates.shapes.parses
        self.token, self.shape, self.gloss = self.choices.token, self.choices.shape, self.choices.gloss
        self.size, self.sentence = len(self.token), self.text.sentence[self.token]

        self.affix_owner, affix = parses.affixes_of(self.shape)
        token = np.concatenate([self.token, self.token[self.affix_owner]])
        gloss = np.concatenate([self.gloss, parses.gloss[affix]])
        first, node = distinct(token << 24 | gloss)
        self.node_token, self.node_gloss = token[first], gloss[first]
        self.root_node, self.affix_node = node[: self.size], node[self.size :]
        self.mentions = Mentions(
            self.counts, self.glosses, self.text, self.node_gloss, self.text.sentence[self.node_token]
        )
        self.root, self.affixes = self.mentions.of[self.root_node], self.mentions.of[self.affix_node]  # their mentions

        anchor = self.mentions.anchors(self.mentions.of, self.node_token)[0][self.root_node]
        self.anchor = np.where(self.choices.position == NOWHERE, anchor, self.choices.position)
        self.anchored = np.flatnonzero(self.anchor != NOWHERE)
        # Many choices share a token and a position, so what depends on just those is worked out once.
        first, self._pair = distinct(self.token[self.anchored] << 32 | self.anchor[self.anchored])
        self.pair_token, self.pair_position = self.token[self.anchored[first]], self.anchor[self.anchored[first]]
        self.own = Readings.of_parses(parses, self.shape, self.glosses.atom[self.gloss], self.anchor)
        self.attested = np.flatnonzero(candidates.shapes.kind[self.shape] == ATTESTED)
        self.passages = Passages(self.counts, self.text)

    def by_pair(self, values: Array) -> Array:
        return scattered(self.anchored, values[self._pair].astype(np.float32), self.size)

    def at_anchor(self, values: Array) -> Array:
        """Of values for each position, that of each choice's anchor; 0 where it has none."""
        return self.by_pair(values[self.pair_position])

    def over_affixes(self, of_mentions: Array) -> Array:
        return total(self.affix_owner, of_mentions[self.affixes], self.size)

    def least_of_affixes(self, of_mentions: Array, ceiling: float) -> Array:
        return lowest(self.affix_owner, of_mentions[self.affixes], self.size, ceiling)

    def most_of_affixes(self, of_mentions: Array) -> Array:
        return highest(self.affix_owner, of_mentions[self.affixes], self.size)

    @cached_property
    def _meanings(self) -> Array:
        """The grammatical meanings that each choice's glosses name."""
        found = self.glosses.meanings[self.gloss]
        np.bitwise_or.at(found, self.affix_owner, self.glosses.meanings[self.node_gloss[self.affix_node]])
        return found

    def meanings(self, wanted: int, *, translated: bool) -> Array:
        """How many of the wanted meanings it names that the translation has a word for, or has none for."""
        said = self.text.meanings[self.sentence]
        named = self._meanings & wanted & (said if translated else ~said)
        found: Array = (
            np.bitwise_count(named) * (self.text.translation_sizes[self.sentence] > 0) * bool(self.counts.language)
        )
        return found

    @cached_property
    def _of_tokens(self) -> dict[str, Relation]:
        return relations.of_tokens(self.text, self.token[self.attested], self.own.line[self.attested])

    def in_context(self, name: str, *, against: bool = False) -> Array:
        """How often the word had these glosses in this context or, `against` them, others."""
        count = self.counts[name].count(*self._of_tokens[name])
        count = self.counts[name].total(self._of_tokens[name].context) - count if against else count
        return scattered(self.attested, np.log1p(count), self.size)

    @cached_property
    def nearby_uses(self) -> tuple[Array, Array]:
        """How often the word had these glosses in the nearest passages, and how often others."""
        key, sentence = self.text.key[self.token[self.attested]], self.sentence[self.attested]
        own = self.passages.nearby("passage by line", mix(key, self.own.line[self.attested]), sentence)[0]
        others = np.maximum(self.passages.nearby("passage by word", mix(key), sentence)[0] - own, 0)
        return scattered(self.attested, np.log1p(own), self.size), scattered(self.attested, np.log1p(others), self.size)

    @cached_property
    def passage_lifts(self) -> Array:
        """For each mention, how much commoner its gloss is in the nearest passages than elsewhere."""
        found, expected = self.passages.nearby("passage by gloss", mix(self.mentions.gloss), self.mentions.sentence)
        return np.log((found + 0.3) / (expected + 0.3))

    @cached_property
    def _of_neighbours(self) -> dict[str, Relation]:
        return relations.of_neighbours(self.text, self.reading.around, self.token, self.own)

    def neighbour_lift(self, name: str) -> Array:
        return self.counts.lift(name, self._of_neighbours[name])

    @cached_property
    def _of_anchors(self) -> dict[str, Relation]:
        gloss, inner = self.gloss[self.anchored], mix(*self.parses.inner_labels)[self.shape[self.anchored]]
        pattern = mix(self.glosses.pattern)[gloss]
        return relations.of_anchors(self.text, self.anchor[self.anchored], inner, pattern, self.glosses.main[gloss])

    def anchor_lift(self, name: str) -> Array:
        return scattered(self.anchored, self.counts.lift(name, self._of_anchors[name]), self.size)

    def anchor_odds(self, name: str) -> Array:
        return scattered(self.anchored, np.log(self.counts[name].smooth(*self._of_anchors[name], 0.25)), self.size)

    @cached_property
    def of_order(self) -> dict[str, Relation]:
        return relations.of_order(self.text, self.reading.around, self.pair_token, self.pair_position)

    def order_odds(self, name: str) -> Array:
        gap, tally = self.of_order[name].outcome, self.counts[name]
        odds = tally.smooth(*self.of_order[name], tally.smooth(mix(0), gap, 0.1))
        return self.by_pair(np.log(10 * odds) * (gap != relations.NO_GAP))

    def nearness(self, name: str) -> Array:
        """To the translation of the neighbouring word, with the sign of its direction."""
        gap = self.of_order[name].outcome
        return self.by_pair(np.sign(gap) / np.maximum(abs(gap), 1))

    def glossing_lift(self, name: str) -> Array:
        context = relations.of_positions(self.text)[name]
        return self.at_anchor(self.counts.lift(name, Relation(context, np.ones_like(context))))

    @cached_property
    def pattern_scores(self) -> Array:
        inner, pattern = self.parses.inner_labels, self.glosses.pattern[self.gloss]
        first, numbers = distinct(mix(*inner)[self.shape] + pattern)
        shape = self.shape[first]
        return self.candidates.patterns.score(pattern[first], (inner[0][shape], inner[1][shape]))[numbers]

    def recurrence(self, spelling: Array) -> tuple[Array, Array, Array]:
        """Of the other sentences that could have a new root so spelled: those with its word, those without, and the
        surprise at that. `spelling` has a hash for each shape."""
        text, frames = self.text, self.candidates.frames
        sentence = text.sentence[frames.token]
        once = distinct(mix(spelling[frames.shape], sentence))[0]
        once = once[text.translation_sizes[sentence[once]] > 0]
        root, lemma = mix(spelling[frames.shape[once]]), mix(text.words.lemma)[text.word]
        positions = distinct(mix(text.position_sentence, lemma))[0]
        one, other = join(sentence[once], text.position_sentence[positions])
        sentences, together = Tally().plus(keys_of(root, 0)), Tally().plus(keys_of(root[one], lemma[positions[other]]))
        led = np.flatnonzero(self.choices.position != NOWHERE)
        position = self.choices.position[led]
        others = sentences.total(mix(spelling))[self.shape[led]] - 1
        hits = together.count(mix(spelling)[self.shape[led]], lemma[position]) - 1
        surprise = hits / (others + 0.5) * np.minimum(-np.log(self.reading.word_share[position] + 1e-9), 4.0)
        hit, missed, surprising = (
            scattered(led, values, self.size) for values in (np.log1p(hits), np.log1p(others - hits), surprise)
        )
        return hit, missed, surprising

    @cached_property
    def root_recurrence(self) -> tuple[Array, Array, Array]:
        return self.recurrence(self.parses.span[self.parses.at_root])

    @cached_property
    def stem_recurrence(self) -> tuple[Array, Array, Array]:
        """By the root's first letters, since where a new root ends is often in doubt."""
        return self.recurrence(self.parses.letters.after(self.parses.root_bounds[0], 4))

    @cached_property
    def witness(self) -> tuple[Array, Array]:
        """Each node with each of its witnesses."""
        return join(self.mentions.of, self.mentions.witnesses.mention)

    def witness_inputs(self) -> Array:
        """Witnesses × inputs of the translation attention."""
        (node, index), text, around = self.witness, self.text, self.reading.around
        found, token = self.mentions.witnesses[index], self.node_token[node]
        offset, position = text.offset(token, found.position), found.position
        anchors = (text.neighbour(around.anchor, side, NOWHERE)[token] for side in (-1, 1))
        columns = [
            found.likeness,
            found.dice,
            found.together / (self.mentions.word_sentences[position] + 1.5),
            found.together / (self.mentions.sentences[found.mention] + 1.5),
            np.log1p(found.together) / 3,
            self.reading.explained(position, token),
            self.reading.novelty[position] / 3,
            abs(offset),
            *((anchor != NOWHERE) / np.maximum(abs(position - anchor), 1) for anchor in anchors),
            self.glosses.size[self.node_gloss[node]] > 0,
        ]
        return np.stack(columns, 1, dtype=np.float32)
