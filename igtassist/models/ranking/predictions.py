"""Choices, turned back into analyses that can be written."""

from collections import Counter
from functools import cache

import numpy as np
from rapidfuzz.distance import Prefix

from igtassist.igt.model import CLITIC
from igtassist.models.examples import Parse, Part, Prediction, Token
from igtassist.models.ranking.arrays import Array, join
from igtassist.models.ranking.candidates.leads import COPY, OWN, STOCK, VARIANT
from igtassist.models.ranking.candidates.roots import BUILT, LOOSE, SIMILAR
from igtassist.models.ranking.counts import relations
from igtassist.models.ranking.counts.corpus import Counts
from igtassist.models.ranking.counts.inventory import Unit
from igtassist.models.ranking.counts.parses import ROOT
from igtassist.models.ranking.features.of_choices import ChoiceFacts

_SOURCES = {COPY: "copy", STOCK: "model", VARIANT: "similar"}


class Predictions:
    def __init__(self, facts: ChoiceFacts, attention: Array) -> None:
        self._facts, self._shapes, self._attention = facts, facts.candidates.shapes, attention
        self._endings = relations.root_endings(facts.parses)
        self._usual_change = cache(lambda ending: _usual_change(facts.counts, ending))

    def of(self, choices: Array, confidences: Array, is_gap: Array) -> list[Prediction]:
        """Where there is a gap, the root is left without a gloss."""
        facts, found = self._facts, []
        parse_of = cache(self._parse_of)  # kept on `self`, it would keep all the arrays until the collector runs
        glosses = np.where(is_gap, "", facts.glosses.text[facts.gloss[choices]])
        columns = (facts.shape[choices], glosses, confidences, facts.choices.source[choices])
        rows = zip(*(column.tolist() for column in columns), self._heat_maps(choices), strict=True)
        for shape, gloss, confidence, source, heat_map in rows:
            parse, root, origin = parse_of(shape)
            if source != OWN or not gloss:
                parse = (*parse[:root], parse[root]._replace(gloss=gloss), *parse[root + 1 :])
                origin = _SOURCES.get(source, "translation") if gloss else "morphemes"
            found.append(
                Prediction(_keeping_given(parse, self._token(shape)), confidence, origin, heat_map if gloss else ())
            )
        return found

    def _heat_maps(self, choices: Array) -> list[tuple[float, ...]]:
        """How each choice's root attends to the words of the translation."""
        facts, (node, index) = self._facts, self._facts.witness
        sizes = facts.text.translation_sizes[facts.sentence[choices]]
        ends, (choice, witness) = np.cumsum(sizes), join(facts.root_node[choices], node)
        weights = np.zeros(sizes.sum())
        place = facts.text.position_place[facts.mentions.witnesses.position[index[witness]]]
        weights[(ends - sizes)[choice] + place] = self._attention[witness]
        flat = weights.tolist()
        return [tuple(flat[end - size : end]) for end, size in zip(ends.tolist(), sizes.tolist(), strict=True)]

    def _token(self, shape: int) -> Token:
        return self._shapes.words.tokens[int(self._shapes.parses.word[shape])]

    def _parse_of(self, shape: int) -> tuple[Parse, int, str]:
        """A shape's morphemes, the place of its root, and where it comes from."""
        parses, kind, morphology = self._shapes.parses, self._shapes.kind[shape], self._facts.candidates.morphology
        root, numbers = int(parses.root[shape]), parses.units[parses.first[shape] : parses.last[shape] + 1]
        if kind <= LOOSE:
            return parses.inventory.word_types[self._shapes.word_type[shape]][1], root, "attested"
        units: list[Unit] = parses.inventory.units.unit[numbers].tolist()
        key = self._token(shape).key
        leads = [CLITIC * key.startswith(CLITIC), *(unit.mark for index, unit in enumerate(units) if index != root)]
        parts = [Part(unit.form, unit.gloss, lead) for unit, lead in zip(units, leads, strict=True)]
        parts[-1] = parts[-1]._replace(trail=CLITIC * key.endswith(CLITIC))
        # A root that this project writes in an underlying form keeps it, however it is spelled here.
        if kind != BUILT and parses.inventory.views > 1 and units[root].form == units[root].span:
            parts[root] = parts[root]._replace(form=self._underlying(shape))
        is_listed = morphology.listed[ROOT, numbers[root]] and not morphology.uses[:, ROOT, numbers[root]].any()
        return tuple(parts), root, "similar" if kind == SIMILAR else "lexicon" if is_listed else "morphemes"

    def _underlying(self, shape: int) -> str:
        """A new root's form: its letters, with the change that most roots like it undergo before this affix."""
        start, end = (int(bound[shape]) for bound in self._shapes.parses.root_bounds)
        span, (cut, ending) = self._shapes.parses.letters.text[start:end], self._usual_change(int(self._endings[shape]))
        return span[: len(span) - cut] + ending if cut < len(span) else span


def _usual_change(counts: Counts, ending: int) -> tuple[int, str]:
    """How many letters to take off, and what to add."""
    changes: Counter[tuple[int, str]] = Counter()
    for unit in counts.inventory.units.unit[counts["root by ending"].listing(np.array([ending]))[1]]:
        shared = Prefix.similarity(unit.span, unit.form)
        changes[len(unit.span) - shared, unit.form[shared:]] += 1
    usual = (change for change, roots in changes.items() if roots >= 2 and roots > 0.6 * changes.total())
    return next(usual, (0, ""))


def _keeping_given(parse: Parse, token: Token) -> Parse:
    if not token.given:
        return parse
    return tuple(own._replace(gloss=own.gloss or part.gloss) for own, part in zip(token.given, parse, strict=True))
