"""Features of a hypothesis's affixes."""

from dataclasses import replace

import numpy as np

from igtassist.models.ranking.arrays import Array, group_min, group_sum, hash_of
from igtassist.models.ranking.candidates.search import SearchResult
from igtassist.models.ranking.counts import events
from igtassist.models.ranking.counts.inventory import BLANK
from igtassist.models.ranking.counts.parses import SIDES, ParseMorphemes, Transitions
from igtassist.models.ranking.counts.shapes import Shape
from igtassist.models.ranking.counts.tally import ANY
from igtassist.models.ranking.counts.word_classes import WordClasses
from igtassist.models.ranking.features import Features

# Caps.
_COMMON_AFFIX = 50  # word types
_WORST_TRANSITIONS = -30
_WORST_TRANSITION = -12
_LONG_AFFIXES = 8  # letters
# Imagined counts, so that what was never seen has a finite logarithm.
_UNSEEN_USES = 0.2
_UNSEEN_ROOTS = 0.3
_EXTRA_TOKENS = 0.5
_CATEGORY_BEFOREHAND = 0.3  # the probability of any category for a gloss that has had none


def sense_shares(search: SearchResult, morphemes: ParseMorphemes, surface_hash: Array) -> Array:
    """For some morphemes of the hypotheses: the log share of the tokens with those letters that have that gloss."""
    tally = search.counts["gloss by surface"]
    surface = hash_of(search.parses.view[morphemes.parse], surface_hash)
    return np.log((tally.count(surface, morphemes.gloss) + _UNSEEN_USES) / (tally.total(surface) + _EXTRA_TOKENS))


def earlier_uses(search: SearchResult) -> Features:
    """How many affixes there are, and how well each is known."""
    parses = search.parses
    yield "affixes", parses.size - 1
    yield "has no affix", parses.size == 1

    is_affix = parses.morphemes.is_affix
    affixes = parses.morphemes[is_affix]
    uses = search.morphology.uses[parses.view[affixes.parse], affixes.role, affixes.allomorph]
    is_listed = search.morphology.is_listed[affixes.role, affixes.allomorph]
    surface_hash = parses.surface_hashes[is_affix]
    is_respelled = search.counts.inventory.allomorphs.surface_hash[affixes.allomorph] != surface_hash
    senses = sense_shares(search, affixes, surface_hash)
    size = len(parses)
    yield "silent affixes", group_sum(affixes.parse, parses.lengths[is_affix] == 0, size)
    yield "affixes in a new role", group_sum(affixes.parse, uses == 0, size)
    yield "affixes in the dictionary alone", group_sum(affixes.parse, (uses == 0) & is_listed, size)
    yield "affixes respelled", group_sum(affixes.parse, is_respelled, size)
    yield "rarest affix's word types", np.log1p(group_min(affixes.parse, uses, size, ceiling=_COMMON_AFFIX))
    yield "affixes' senses", group_sum(affixes.parse, senses, size)
    yield "rarest affix sense", group_min(affixes.parse, senses, size, ceiling=0)


def transitions(search: SearchResult) -> Features:
    """Whether the affixes go together, in this order."""
    parses = search.parses
    steps = parses.transitions
    parse = parses.transition_parse
    size = len(parses)
    score = search.morphology.transition_score(steps)
    yield "transitions' score", np.maximum(group_sum(parse, score, size), _WORST_TRANSITIONS)
    yield "weakest transition", np.maximum(group_min(parse, score, size, ceiling=0), _WORST_TRANSITION)
    from_affix = ~steps.from_root
    is_new = _transition_uses(search, steps[from_affix]) == 0
    yield "new transitions from affixes", group_sum(parse[from_affix], is_new, size)

    earlier, later = parses.affix_pairs
    affix = search.counts.inventory.allomorphs.affix_hash[parses.allomorphs]
    is_new_pair = search.counts["affix by earlier affix"].count(hash_of(affix[earlier]), affix[later]) == 0
    yield "new pairs of affixes", group_sum(parses.morphemes.parse[earlier], is_new_pair, size)


def categories(search: SearchResult) -> Features:
    """How usual the categories that a person has given are for these glosses."""
    morphemes = search.parses.morphemes
    category = search.words.given_categories(search.parses)
    tally = search.counts["category by gloss"]
    probability = tally.probability(hash_of(morphemes.gloss), hash_of(category), _CATEGORY_BEFOREHAND)
    lift = np.log(probability / _CATEGORY_BEFOREHAND) * (category != 0)
    yield "given categories", group_sum(morphemes.parse, lift, len(search.parses))


def neighbouring_letters(search: SearchResult) -> Features:
    """Whether each allomorph is usual beside the letters of the morpheme inside it, as in vowel harmony."""
    parses = search.parses
    lifts = {name: search.counts.lift(name, asked) for name, asked in events.of_boundary_letters(parses).items()}
    steps = parses.transitions
    for name, lift in lifts.items():
        yield f"{name} of an affix", group_sum(parses.transition_parse, lift * ~steps.from_root, len(parses))
    for name, lift in lifts.items():
        for side in SIDES:
            yield f"{side.name} {name} of the root", lift[steps.from_root & (steps.side == side)]


def fit_to_the_root(search: SearchResult) -> Features:
    """Whether the affix next to the root, or the lack of one, suits this root."""
    parses = search.parses
    steps = parses.transitions[parses.transitions.from_root]
    from_any_root = replace(steps, inner=np.full(len(steps), BLANK))
    lift = search.morphology.transition_score(steps) - search.morphology.transition_score(from_any_root)
    for side in SIDES:
        yield f"inner {side.name} by this root", lift[steps.side == side]

    uses = _transition_uses(search, steps)
    for side in SIDES:
        yield f"inner {side.name}'s uses with this root", np.log1p(uses[steps.side == side])

    word_classes = WordClasses(search.counts)
    for side in SIDES:
        by_class = word_classes.score(parses.root.gloss, parses.inner_affix_hashes[side])
        yield f"inner {side.name} by the root's class", by_class

    all_roots = search.counts["root gloss"].variety(ANY)
    for side in SIDES:
        roots = search.counts["root gloss by inner affix"].variety(hash_of(parses.inner_affix_hashes[side]))
        yield f"inner {side.name}'s productivity", np.log((roots + _UNSEEN_ROOTS) / (all_roots + 1))


def whole_word(search: SearchResult) -> Features:
    """Whether words that are spelled like this one have had these affixes. Each of `events.of_parses` gives one."""
    parses = search.parses
    yield "prefixes' length", np.minimum(parses.root.start - parses.word_start, _LONG_AFFIXES)
    yield "suffixes' length", np.minimum(parses.word_end - parses.root.end, _LONG_AFFIXES)

    asked = events.of_parses(parses)
    uses = {name: search.counts[name].count(*asked[name]) for name in asked}
    for name in ("affixes", "prefixes by their letters", "suffixes by their letters"):
        yield f"uses of {name}", np.log1p(uses[name])
    del asked["affixes"]  # its context is every word, so its share says no more than its uses
    for name, (context, _) in asked.items():
        yield f"share of {name}", np.log((uses[name] + _UNSEEN_USES) / (search.counts[name].total(context) + 1))


def shapes(search: SearchResult) -> Features:
    """Whether it has an infix or a copy, or a second root."""
    parses = search.parses
    morphemes = parses.morphemes
    shape = search.counts.inventory.allomorphs.shape[morphemes.allomorph]
    yield "infixes", group_sum(morphemes.parse, shape == Shape.INFIX, len(parses))
    yield "copies", group_sum(morphemes.parse, shape == Shape.COPY, len(parses))
    lifted_letters = search.words.letters.sizes[search.hypotheses.word] - parses.word_length
    yield "lifted letters", np.minimum(lifted_letters, _LONG_AFFIXES)

    is_second_stem = search.morphology.is_stem[parses.view[morphemes.parse], morphemes.allomorph] & morphemes.is_affix
    has_second_stem = group_sum(morphemes.parse, is_second_stem, len(parses)) > 0
    yield "has a second stem", has_second_stem
    yield "corpus's compounds, if it has a second stem", has_second_stem * np.log1p(search.morphology.compounds)


def _transition_uses(search: SearchResult, steps: Transitions) -> Array:
    """For each transition, how many word types have it."""
    asked = events.of_transitions(search.counts.inventory, steps)
    return search.counts["allomorph after an allomorph"].count(*asked["allomorph after an allomorph"])
