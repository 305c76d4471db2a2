"""How likely the parts of a word are: a root, and affixes outwards from it. This steers the search for candidates."""

from functools import cached_property

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Postfix, Prefix

from igtassist.models.ranking.arrays import Array, best, distinct, join, mix, objects, total
from igtassist.models.ranking.counts import relations
from igtassist.models.ranking.counts.corpus import ANY, Counts, spelling_relations
from igtassist.models.ranking.counts.inventory import SPELLED
from igtassist.models.ranking.counts.letters import Letters
from igtassist.models.ranking.counts.parses import PREFIX, ROOT, SUFFIX, Links
from igtassist.models.ranking.counts.tally import Tally, keys_of

_BORROWED = 0.02  # a morpheme in a role that it has never had, such as a root inside a compound
_LISTED = 0.5  # what a dictionary entry counts for, beside a word type
_NEW_ROOT = -1.5  # the log share of unseen words that have a new root
_ONE_LETTER = -3.0  # hardly any new root is so short
_TRAITS = 5  # a root's commonest affixes, which stand for its word class


def respellings(ours: Array, theirs: Array) -> tuple[Array, Array, Array]:
    """For pairs of spellings: how many letters they share at the start and at the end, and a hash of the difference."""
    head, tail = (
        process.cpdist(ours, theirs, scorer=side.similarity).ravel().astype(np.int64) for side in (Prefix, Postfix)
    )
    one, other = Letters(ours.tolist()), Letters(theirs.tolist())
    tail = np.minimum(tail, np.minimum(one.sizes, other.sizes) - head)
    middles = (letters.span(letters.starts + head, letters.ends - tail) for letters in (one, other))
    return head, tail, mix(*middles, head > 0, tail > 0)


class Morphology:
    def __init__(self, counts: Counts) -> None:
        self.counts = counts
        views, roles = np.arange(2)[:, None, None], np.array([PREFIX, SUFFIX, ROOT])[:, None]
        units = np.arange(len(counts.inventory.units))
        self.uses = counts["unit"].count(mix(views, roles), units)  # views × roles × units
        self.listed = counts["listed"].count(mix(roles), units) > 0
        self._roots = self.uses[SPELLED, ROOT].sum() + _LISTED * self.listed[ROOT].sum() + 1
        # The share of word types that hold each unit in any role.
        self._share = (self.uses.sum(1) + self.listed.sum(0) + 0.1) / (self._roots + 4)

    def root_score(self, view: Array, units: Array) -> Array:
        own = self.uses[view, ROOT, units] + _LISTED * self.listed[ROOT, units]
        found: Array = np.log(np.where(own > 0, own / self._roots, 5 * _BORROWED * self._share[view, units]))
        return found

    def link_score(self, links: Links) -> Array:
        """The log probability of an affix, or of the word's edge, after a morpheme. After BLANK is after any root."""
        first, numbers = distinct(mix(links.view + 2 * links.side + 4 * links.from_root + 8 * links.inner, links.outer))
        scores: Array = np.log(self._link_odds(links[first]))[numbers]
        return scores

    def _link_odds(self, links: Links) -> Array:
        counts, related = self.counts, relations.of_links(self.counts.inventory, links)
        count, everything = counts["label"].count(*related["label"]), counts["label"].total(related["label"].context)
        is_affix, is_listed = links.outer >= 0, self.listed[links.side, links.outer]
        unheard = np.where(is_listed, _LISTED / (everything + 10), _BORROWED * self._share[links.view, links.outer])
        odds = np.where(is_affix & (count == 0), unheard, (count + 2 * ~is_affix) / (everything + 4))
        for name in ("label after a root", "label after a gloss", "label after a unit"):
            odds = counts[name].smooth(*related[name], odds)
        uses = self.uses[links.view, links.side, links.outer]
        allomorph = np.where(uses > 0, uses, np.where(is_listed, _LISTED, 0.1)) / (count + 0.5)
        after = counts["label after a unit"].count(*related["label after a unit"])
        allomorph = (counts["unit after a unit"].count(*related["unit after a unit"]) + allomorph) / (after + 1)
        found: Array = odds * np.where(is_affix & (count > 0), allomorph, 1.0)
        return found

    @cached_property
    def _traits(self) -> tuple[Array, Array, Tally]:
        """Each root gloss's affixes and dictionary category, and the affixes of the other roots that have each."""
        glosses = mix(np.arange(len(self.counts.inventory.glosses)))
        (gloss, affix, count), listed = (
            self.counts["affix by root"].listing(glosses),
            self.counts["category"].listing(glosses),
        )
        owner, trait = np.concatenate([gloss, listed[0]]), np.concatenate([affix, listed[1]])
        kept = best(owner, np.concatenate([count, 99 * listed[2]]), _TRAITS)
        owner, trait = owner[kept], trait[kept]
        one, other = join(owner, gloss)
        differ = trait[one] != affix[other]
        return owner, trait, Tally().plus(keys_of(mix(trait[one[differ]]), affix[other[differ]]))

    def class_lift(self, glosses: Array, affixes: Array) -> Array:
        """Roots that share one affix tend to share others: word classes, without naming them."""
        owner, trait, also = self._traits
        first, numbers = distinct(mix(glosses, affixes))
        pair, index = join(glosses[first], owner)
        roots_with = self.counts["root by affix"].row(mix(affixes[first]))[1]
        usual = (roots_with + 0.5) / (len(self.counts["root by affix"].keys) + 1)
        odds = total(pair, also.smooth(mix(trait[index]), affixes[first][pair], usual[pair]), len(first))
        lifts: Array = np.log((odds + usual) / (np.bincount(pair, minlength=len(first)) + 1) / usual)[numbers]
        return lifts

    @cached_property
    def known_respellings(self) -> Tally:
        """How the allomorphs of known roots differ from each other, and from their underlying forms."""
        units, roots = self.counts.inventory.units, np.flatnonzero(self.uses[SPELLED, ROOT])
        roots = roots[best(units.gloss[roots], self.uses[SPELLED, ROOT, roots], 4)]
        one, other = join(units.gloss[roots], units.gloss[roots])
        spans, forms = units.span_text[roots], objects(unit.form or unit.span for unit in units.unit[roots])
        ours, theirs = np.concatenate([spans[one], spans, forms]), np.concatenate([spans[other], forms, spans])
        return Tally().plus(keys_of(respellings(ours[ours != theirs], theirs[ours != theirs])[2], 0))

    @cached_property
    def stock_glosses(self) -> tuple[Array, Array]:
        """The glosses that many different roots share, such as `NAME`, with the log of each one's share."""
        _, gloss, roots = self.counts["root gloss"].listing(ANY)
        kept = best(0 * gloss, roots, 3)
        kept = kept[roots[kept] > 3]
        return gloss[kept], np.log(roots[kept] / max(roots.sum(), 1))


class NewRoots:
    """The log probability that a stretch of some words is a root not seen before, by the spelling of the known ones."""

    def __init__(self, counts: Counts, letters: Letters) -> None:
        related = spelling_relations(letters, np.arange(len(letters.codes)))
        contexts = {name: relation.context for name, relation in related.items()}

        def odds(outcome: Array, contexts: dict[str, Array]) -> Array:
            found = counts["letter after 0"].smooth(contexts["letter after 0"], outcome, 0.02)
            for name in ("letter after 1", "letter after 2"):
                found = 0.3 * found + 0.7 * counts[name].smooth(contexts[name], outcome, found)
            return np.log(found)

        self._first = odds(letters.codes, dict.fromkeys(contexts, contexts["letter after 0"]))
        self._inner = np.cumsum(odds(letters.codes, contexts))
        self._end = odds(0 * letters.codes, contexts)

    def score(self, starts: Array, ends: Array) -> Array:
        inner = self._inner[np.maximum(ends - 1, starts)] - self._inner[starts]
        scores: Array = _NEW_ROOT + self._first[starts] + inner + self._end[ends] + _ONE_LETTER * (ends - starts == 1)
        return scores
