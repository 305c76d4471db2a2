"""Every feature that the ranker sees. None names a word or a gloss, so they mean the same in any language.

A change here needs a new prior: see docs/engines.md.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np

from igtassist.models.ranking.arrays import Array, lowest, mix
from igtassist.models.ranking.candidates.roots import BUILT, NEW, SIMILAR
from igtassist.models.ranking.counts.parses import ROOT
from igtassist.models.ranking.counts.translation_words import NEGATION, PERSONS
from igtassist.models.ranking.features.of_choices import ChoiceFacts
from igtassist.models.ranking.features.of_shapes import ShapeFacts

log1p = np.log1p
_KINDS = ("attested", "attested in another spelling", "built", "with a similar root", "with a new root")
_SOURCES = ("own", "lemma", "word", "phrase", "known gloss", "variant", "copy", "stock")
_MEANINGS = {"persons": PERSONS, "negations": NEGATION, "other meanings": ~(PERSONS | NEGATION)}
_SIDES = ("prefix", "suffix")
_CONTEXTS = ("line by left word", "line by right word", "line by both words", "line as written")


def _each(title: str, names: Iterable[str], feature: Callable[[Any, str], Any]) -> dict[str, Any]:
    """A feature for each of some names."""
    return {title.format(name): partial(lambda name, facts: feature(facts, name), name) for name in names}


def _numbered(title: str, names: tuple[str, ...], feature: Callable[[Any, int], Any]) -> dict[str, Any]:
    return _each(title, names, lambda facts, name: feature(facts, names.index(name)))


OF_SHAPES: dict[str, Callable[[ShapeFacts], Array | float]] = {
    # The corpus
    "corpus is segmented": lambda s: s.counts.segmented,
    **_each(
        "corpus's {}",
        ("words", "unique words", "unique roots", "morphemes", "analyses", "matches"),
        lambda s, n: s.corpus[n],
    ),
    # The word
    **_numbered("is {}", _KINDS, lambda s, kind: s.kind == kind),
    "segmentation is given": lambda s: s.view,
    "word length": lambda s: log1p(s.word_size),
    "word's uses": lambda s: log1p(s.seen),
    "uses": lambda s: log1p(s.shapes.uses),
    "share of uses": lambda s: s.shapes.uses / (s.seen + 0.5),
    "word's uses in any spelling": lambda s: log1p(s.loosely_seen),
    "uses in any spelling": lambda s: log1p(s.shapes.loose_uses),
    "share of uses in any spelling": lambda s: s.shapes.loose_uses / (s.loosely_seen + 0.5),
    "uses by any word": lambda s: log1p(s.counts["line"].total(mix(s.parses.line))),
    # The search
    "behind the best": lambda s: s.shapes.behind,
    "just behind the best": lambda s: np.maximum(s.shapes.behind, -4),
    "behind the best of its kind": lambda s: np.maximum(s.shapes.score - s.best_of_kind[s.word, s.kind], -12),
    "known root ahead of new": lambda s: np.clip(s.best_of_kind[:, BUILT] - s.best_of_kind[:, NEW], -15, 15)[s.word],
    "similar root ahead of new": lambda s: np.clip(s.best_of_kind[:, SIMILAR] - s.best_of_kind[:, NEW], -15, 15)[
        s.word
    ],
    "score for a letter": lambda s: s.shapes.score / (s.word_size + 2),
    # The root
    "root length": lambda s: np.minimum(s.root_size, 10),
    "root is short": lambda s: s.root_size <= 2,
    "root's share of the word": lambda s: s.root_size / (s.word_size + 0.1),
    "root's spelling": lambda s: s.shapes.new_roots.score(*s.parses.root_bounds) / (s.root_size + 1),
    "root's homographs": lambda s: log1p(s.homographs),
    "root's word types": lambda s: log1p(s.uses[s.parses.at_root]),
    "root gloss's word types": lambda s: log1p(s.counts["unit by gloss"].total(mix(s.view, s.root_gloss))),
    "root gloss's allomorphs": lambda s: log1p(s.counts["unit by gloss"].row(mix(s.view, s.root_gloss))[1]),
    "root is in the dictionary": lambda s: s.morphology.listed[ROOT, s.root],
    "root is respelled": lambda s: s.units.span[s.root] != s.root_span,
    "root's likeness": lambda s: s.shapes.likeness,
    **_numbered(
        "respelling's {}",
        ("shared start", "shared end", "growth", "uses"),
        lambda s, n: np.clip(s.respelling[n], -4, 6),
    ),
    "root's sense": lambda s: s.senses[s.parses.at_root],
    "words in the text with this root": lambda s: log1p(s.words_with_root),
    "root is a word": lambda s: s.root_is_a_word,
    # The affixes
    "affixes": lambda s: s.parses.sizes - 1,
    "has no affix": lambda s: s.parses.sizes == 1,
    "silent affixes": lambda s: s.over_affixes(s.parses.lengths == 0),
    "affixes in a new role": lambda s: s.over_affixes(s.uses == 0),
    "affixes in the dictionary alone": lambda s: s.over_affixes((s.uses == 0) & s.listed),
    "affixes respelled": lambda s: s.over_affixes(s.units.span[s.parses.units] != s.parses.span),
    "rarest affix": lambda s: log1p(s.least_of_affixes(s.uses, 50)),
    "affixes' senses": lambda s: s.over_affixes(s.senses),
    "rarest affix sense": lambda s: s.least_of_affixes(s.senses, 0),
    "links": lambda s: np.maximum(s.over_links(s.link_scores), -30),
    "weakest link": lambda s: np.maximum(lowest(s.link_owner, s.link_scores, len(s.kind), 0), -12),
    "new links between affixes": lambda s: s.over_links((s.link_counts == 0) & ~s.links.from_root),
    "new pairs of affixes": lambda s: s.strange_pairs,
    "parts of speech": lambda s: s.category_fit,
    **_numbered(
        "joints by {}", ("one letter", "two letters"), lambda s, n: s.over_links(s.joint_lifts[n] * ~s.links.from_root)
    ),
    **_numbered("{} by the root's letter", _SIDES, lambda s, side: s.at_root(s.joint_lifts[0], side)),
    **_numbered("{} by the root's two letters", _SIDES, lambda s, side: s.at_root(s.joint_lifts[1], side)),
    **_numbered("{} by this root", _SIDES, lambda s, side: s.at_root(s.root_lifts, side)),
    **_numbered("{} with this root", _SIDES, lambda s, side: log1p(s.at_root(s.link_counts, side))),
    **_numbered(
        "{} by the root's class",
        _SIDES,
        lambda s, side: s.morphology.class_lift(s.root_gloss, s.parses.inner_labels[side] & 2**24 - 1),
    ),
    **_numbered("{}'s productivity", _SIDES, ShapeFacts.productivity),
    "prefixes' length": lambda s: np.minimum(s.parses.root_bounds[0] - s.parses.letters.starts[s.word], 8),
    "suffixes' length": lambda s: np.minimum(s.parses.letters.ends[s.word] - s.parses.root_bounds[1], 8),
    **_each("count of {}", ("frame", "prefixes by spelling", "suffixes by spelling"), ShapeFacts.count),
    **_each(
        "share of {}",
        (
            *(
                "prefixes by spelling",
                "suffixes by spelling",
                "suffixes by prefix",
                "morphemes by length",
                "root length",
            ),
            *("first label by 1", "first label by 2", "first label by 3"),
            *("last label by 1", "last label by 2", "last label by 3", "last label by 4"),
        ),
        ShapeFacts.share,
    ),
}

OF_CHOICES: dict[str, Callable[[ChoiceFacts], Array]] = {
    "promise": lambda c: np.maximum(c.choices.promise, -12),
    # The sentence
    "word has a capital": lambda c: (c.text.is_capital * np.where(c.text.place > 0, 1.0, 0.3))[c.token],
    "is translated": lambda c: c.text.translation_sizes[c.sentence] > 0,
    "free words": lambda c: log1p(c.reading.free_words)[c.sentence],
    "unknown words": lambda c: log1p(c.reading.unknown_words)[c.sentence],
    **_each("{}", _CONTEXTS, ChoiceFacts.in_context),
    **_each("other {}", _CONTEXTS, lambda c, name: c.in_context(name, against=True)),
    **_numbered("{} in like passages", ("line", "other line"), lambda c, n: c.nearby_uses[n]),
    "root in like passages": lambda c: c.passage_lifts[c.root],
    "affixes in like passages": lambda c: c.over_affixes(c.passage_lifts),
    **_each(
        "{}",
        (
            *("first gloss by left", "last gloss by right", "root by left root", "root by right root"),
            *("outline by left word", "outline by right word", "outline by left outline", "outline by right outline"),
            "outline by meanings",
            "outline by punctuation",
        ),
        ChoiceFacts.neighbour_lift,
    ),
    # The root's gloss
    **_numbered("source is {}", _SOURCES, lambda c, source: c.choices.source == source),
    "fit to its source": lambda c: c.choices.fit,
    "likeness to its source": lambda c: c.choices.likeness,
    "close likeness to its source": lambda c: np.maximum(c.choices.likeness - 0.55, 0),
    "gloss's uses": lambda c: log1p(c.counts["gloss"].count(mix(0), np.arange(len(c.glosses))))[c.gloss],
    "gloss's roots": lambda c: log1p(c.counts["root gloss"].count(mix(0), np.arange(len(c.glosses))))[c.gloss],
    "gloss's lexeme is known": lambda c: (c.counts["gloss by lexeme"].total(mix(c.glosses.main)) > 0)[c.gloss],
    "gloss's lexemes": lambda c: c.glosses.size[c.gloss],
    "gloss has a capital": lambda c: c.glosses.is_title[c.gloss],
    "gloss's pattern": lambda c: c.pattern_scores,
    # The translation
    **_each(
        "root's {}",
        ("match", "coverage", "dice", "implied", "missed", "lift"),
        lambda c, n: getattr(c.mentions, n)[c.root],
    ),
    **_each("affixes' {}", ("match", "missed", "lift"), lambda c, n: c.over_affixes(getattr(c.mentions, n))),
    "least implied affix": lambda c: c.least_of_affixes(c.mentions.implied, 0.5),
    "best affix's dice": lambda c: c.most_of_affixes(c.mentions.dice),
    **_each("{} that the translation has", _MEANINGS, lambda c, name: c.meanings(_MEANINGS[name], translated=True)),
    **_each("{} that the translation lacks", _MEANINGS, lambda c, name: c.meanings(_MEANINGS[name], translated=False)),
    # The root's own word in the translation
    "has an anchor": lambda c: c.anchor >= 0,
    "anchor's novelty": lambda c: c.at_anchor(c.reading.novelty),
    "anchor's frequency": lambda c: c.at_anchor(log1p(300 * c.reading.word_share)),
    "anchor's length": lambda c: c.at_anchor(np.minimum(c.text.words.size, 10)[c.text.word]),
    "anchor is a name": lambda c: c.at_anchor(c.text.position_is_capital & (c.text.position_place > 0)),
    "anchor is a function word": lambda c: c.at_anchor((c.text.words.kind > 0)[c.text.word]),
    "anchor is inflected": lambda c: c.at_anchor((c.text.words.lemma != c.text.words.atom)[c.text.word]),
    "anchor is last": lambda c: c.at_anchor(c.text.nearby_word(1) == 0),
    "word after the anchor is free": lambda c: c.at_anchor(
        np.roll(c.reading.is_free, -1) & (c.text.nearby_word(1) != 0)
    ),
    "word before the anchor is free": lambda c: c.at_anchor(
        np.roll(c.reading.is_free, 1) & (c.text.position_place > 0)
    ),
    "anchor is explained": lambda c: c.by_pair(c.reading.explained(c.pair_position, c.pair_token)),
    "anchor's distance": lambda c: c.by_pair(abs(c.text.offset(c.pair_token, c.pair_position))),
    "anchor's offset": lambda c: c.by_pair(c.text.offset(c.pair_token, c.pair_position)),
    "anchor is in order": lambda c: c.by_pair(c.reading.in_order(c.pair_position, c.pair_token)),
    **_each("nearness by {}", ("gap to the left", "gap to the right"), ChoiceFacts.nearness),
    **_each(
        "odds of {}",
        (
            "gap to the left",
            "gap to the right",
            "gap to the left word",
            "gap to the right word",
            "offset",
            "offset by word class",
        ),
        ChoiceFacts.order_odds,
    ),
    **_each(
        "{}",
        (f"glossing by {n}" for n in ("word", "word before", "word after", "word class", "ending")),
        ChoiceFacts.glossing_lift,
    ),
    **_each(
        "{}",
        ("affixes by word before", "affixes by ending", "pattern by word before", "pattern by ending"),
        ChoiceFacts.anchor_lift,
    ),
    **_each(
        "{}", ("affixes by word class", "affixes by lemma's ending", "pattern by word class"), ChoiceFacts.anchor_lift
    ),
    "gloss is the anchor's lemma": lambda c: (
        (c.anchor >= 0) & (np.append(c.text.words.lemma[c.text.word], 0)[c.anchor] == c.glosses.main[c.gloss])
    ),
    "spelling by ending": lambda c: c.anchor_odds("spelling by ending"),
    # The rest of the text
    **_numbered("root's {}", ("recurrences", "absences", "surprise"), lambda c, n: c.root_recurrence[n]),
    **_numbered("stem's {}", ("recurrences", "absences", "surprise"), lambda c, n: c.stem_recurrence[n]),
}
