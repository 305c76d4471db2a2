"""What the counts say about each shape, whatever its sentence. `table.py` names the features that are made of this."""

from functools import cached_property

import numpy as np

from igtassist.models.ranking.arrays import Array, distinct, highest, lowest, mix, objects, total
from igtassist.models.ranking.candidates.choices import Candidates
from igtassist.models.ranking.candidates.roots import KINDS, SIMILAR
from igtassist.models.ranking.counts import relations
from igtassist.models.ranking.counts.corpus import ANY
from igtassist.models.ranking.counts.inventory import BLANK, SPELLED
from igtassist.models.ranking.counts.morphology import respellings
from igtassist.models.ranking.counts.parses import ROOT, Links


class ShapeFacts:
    def __init__(self, candidates: Candidates) -> None:
        self.counts, self.morphology, self.shapes = candidates.counts, candidates.morphology, candidates.shapes
        self.parses = parses = self.shapes.parses
        self.units = self.counts.inventory.units
        self.kind, self.word, self.view = self.shapes.kind, parses.word, parses.view
        self.root, self.root_gloss = parses.units[parses.at_root], self.shapes.root_gloss
        self.root_span, self.root_size = parses.span[parses.at_root], parses.lengths[parses.at_root]
        self.word_size = parses.letters.sizes[self.word]
        self.seen, self.loosely_seen = self.shapes.seen[self.word], self.shapes.loosely_seen[self.word]
        self.of_word = relations.of_words(parses)
        self.is_affix = parses.role != ROOT
        self.uses = self.morphology.uses[self.view[parses.owner], parses.role, parses.units]  # of each morpheme
        self.listed = self.morphology.listed[parses.role, parses.units]
        self.link_start, self.links = parses.links
        self.link_owner = parses.owner[self.link_start]
        self.link_scores = self.morphology.link_score(self.links)

    def over_affixes(self, values: Array) -> Array:
        return total(self.parses.owner, values * self.is_affix, len(self.parses))

    def least_of_affixes(self, values: Array, ceiling: float) -> Array:
        return lowest(self.parses.owner[self.is_affix], values[self.is_affix], len(self.parses), ceiling)

    def over_links(self, values: Array) -> Array:
        return total(self.link_owner, values, len(self.parses))

    def at_root(self, values: Array, side: int) -> Array:
        """Of values for each link, those of the links from the roots."""
        found: Array = values[self.links.from_root & (self.links.side == side)]
        return found

    @cached_property
    def best_of_kind(self) -> Array:
        """Words × kinds."""
        size = len(self.shapes.words) * len(KINDS)
        return highest(self.word * len(KINDS) + self.kind, self.shapes.score, size, -99.0).reshape(-1, len(KINDS))

    @cached_property
    def root_lifts(self) -> Array:
        """For each link, how much likelier it is from this root than from any."""
        links = self.links
        inner = np.where(links.from_root, BLANK, links.inner)
        lifts: Array = self.link_scores - self.morphology.link_score(
            Links(links.view, links.side, links.from_root, inner, links.outer)
        )
        return lifts

    @cached_property
    def link_counts(self) -> Array:
        return self.counts["unit after a unit"].count(
            *relations.of_links(self.counts.inventory, self.links)["unit after a unit"]
        )

    @cached_property
    def joint_lifts(self) -> list[Array]:
        return [self.counts.lift(name, relation) for name, relation in relations.of_joints(self.parses).items()]

    def productivity(self, side: int) -> Array:
        """The log share of known roots that have been seen with the affix next to this root."""
        roots = self.counts["root by affix"].row(mix(self.parses.inner_labels[side]))[1]
        found: Array = np.log((roots + 0.3) / (self.counts["root gloss"].row(ANY)[1] + 1))
        return found

    def count(self, name: str) -> Array:
        return np.log1p(self.counts[name].count(*self.of_word[name]))

    def share(self, name: str) -> Array:
        tally, relation = self.counts[name], self.of_word[name]
        found: Array = np.log((tally.count(*relation) + 0.2) / (tally.total(relation.context) + 1))
        return found

    @cached_property
    def strange_pairs(self) -> Array:
        """Pairs of its affixes that no word has had together."""
        one, other = self.parses.affix_pairs
        labels = self.units.label[self.parses.units]
        return total(
            self.parses.owner[one],
            self.counts["companion"].count(mix(labels[one]), labels[other]) == 0,
            len(self.parses),
        )

    @cached_property
    def senses(self) -> Array:
        """For each morpheme, the log share of its spelling's tokens that have its gloss."""
        context, tally = mix(self.view[self.parses.owner], self.parses.span), self.counts["sense"]
        return np.log((tally.count(context, self.parses.gloss) + 0.2) / (tally.total(context) + 0.5))

    @cached_property
    def homographs(self) -> Array:
        """Word types with a root that is spelled like this one."""
        first, numbers = distinct(mix(self.view, self.root_span))
        spelling = self.parses.letters.plain_span(*self.parses.root_bounds)[first]
        owner, unit, _ = self.counts["unit by spelling"].listing(mix(self.view[first], spelling))
        uses = self.morphology.uses[self.view[first][owner], ROOT, unit] + self.morphology.listed[ROOT, unit]
        return total(owner, uses, len(first))[numbers]

    @cached_property
    def words_with_root(self) -> Array:
        """How many of the text's words could have a root spelled like this one."""
        _, span = distinct(self.root_span)
        return np.bincount(span[distinct(mix(span, self.word))[0]])[span]

    @cached_property
    def root_is_a_word(self) -> Array:
        is_in_text = np.isin(self.root_span, self.parses.letters.whole)
        return (is_in_text | (self.counts["type by word"].total(mix(self.root_span)) > 0)) & (self.parses.sizes > 1)

    @cached_property
    def respelling(self) -> Array:
        """For a root like a known one: their shared start and end, how much longer it is, and how usual that is."""
        similar = np.flatnonzero(self.kind == SIMILAR)
        spans = objects(self.parses.letters.strings(*(bound[similar] for bound in self.parses.root_bounds)))
        head, tail, change = respellings(spans, self.units.span_text[self.root[similar]])
        growth = self.root_size[similar] - self.units.size[self.root[similar]]
        found = np.zeros((4, len(self.kind)))
        found[:, similar] = head, tail, growth, np.log1p(self.morphology.known_respellings.total(change))
        return found

    @cached_property
    def category_fit(self) -> Array:
        """How usual the given parts of speech are for its glosses."""
        words, parses = self.shapes.words, self.parses
        category = words.category[
            np.minimum(words.first_cut[self.word[parses.owner]] + parses.place, len(words.category) - 1)
        ]
        odds = self.counts["category by gloss"].smooth(mix(parses.gloss), mix(category), 0.3)
        return total(parses.owner, np.log(odds / 0.3) * (category != 0), len(parses))

    @cached_property
    def corpus(self) -> dict[str, float]:
        """What kind of corpus this is."""
        types, roots = self.counts["type"].counts, self.morphology.uses[SPELLED, ROOT]
        matched, mentions = self.counts["gloss matched"].counts.sum(), self.counts["gloss in a sentence"].counts.sum()
        return {
            "words": np.log1p(types.sum()),
            "unique words": (types == 1).sum() / (types.sum() + 1),
            "unique roots": (roots == 1).sum() / ((types == 1).sum() + 1),
            "morphemes": self.morphology.uses[SPELLED].sum() / (len(types) + 1),
            "analyses": len(types) / (len(np.unique(self.counts["type by word"].keys >> 24)) + 1),
            "matches": matched / (mentions + 1),
        }

    def letter_odds(self) -> Array:
        """Letters × inputs of the hard attention: how the glossed words are cut where they have the same letters."""
        letters = self.parses.letters
        positions = np.arange(len(letters.codes))
        columns = [positions == letters.starts[letters.owners], positions + 1 == letters.ends[letters.owners]]
        for name, context in relations.letter_contexts(
            letters, positions, self.shapes.words.view[letters.owners]
        ).items():
            owner, state, count = self.counts[name].listing(context)
            seen, starting, in_root = (
                total(owner, count * weight, len(positions)) for weight in (1, state % 2, state // 2)
            )
            columns += [np.log((part + 0.4) / (seen - part + 0.4)) / 2 for part in (starting, in_root)]
        return np.stack(columns, 1, dtype=np.float32)
