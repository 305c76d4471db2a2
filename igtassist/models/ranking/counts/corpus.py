"""All the counts of a corpus. Adding or taking out sentences gives new counts, and leaves these as they are."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from igtassist.igt.sampling import sample
from igtassist.models.examples import Entry, Example, forms_of, labels_in
from igtassist.models.ranking.arrays import Array, best, distinct, ints, join, mix, scattered
from igtassist.models.ranking.counts import relations
from igtassist.models.ranking.counts.alignment import Aligner, Alignment, WordType
from igtassist.models.ranking.counts.glosses import LEXEMES
from igtassist.models.ranking.counts.inventory import GIVEN, SPELLED, Inventory, entry_unit
from igtassist.models.ranking.counts.letters import Letters, hashes
from igtassist.models.ranking.counts.parses import PREFIX, ROOT, SUFFIX, Parses
from igtassist.models.ranking.counts.relations import NOWHERE, Readings, Relation
from igtassist.models.ranking.counts.tally import Tally, keys_of
from igtassist.models.ranking.counts.text import Text
from igtassist.models.ranking.counts.translation_words import language_of

ANY = mix(0)  # the context under which a relation's outcomes are counted all together
ANCHORED = 0.4  # a word so like a gloss is taken to be its translation
PASSAGE = 12  # sentences
_AT_ONCE = 50_000  # words that are counted in one go, which bounds the memory that is needed
Events = dict[str, Relation]


@dataclass(frozen=True)
class Counts:
    inventory: Inventory
    language: str  # of the translations
    tallies: dict[str, Tally] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Tally:
        return self.tallies.get(name) or Tally()

    @property
    def segmented(self) -> bool:
        return self.inventory.views == 2

    @cached_property
    def words(self) -> int:
        return int(self["type"].counts.sum())

    @cached_property
    def gloss_uses(self) -> Array:
        return self["gloss"].count(ANY, np.arange(len(self.inventory.glosses)))

    def lift(self, name: str, relation: Relation) -> Array:
        """The log of how much likelier each outcome is in its context than anywhere."""
        usual = (self[name].count(ANY, relation.outcome) + 0.5) / (self[name].total(ANY) + 2)
        found: Array = np.log(self[name].smooth(*relation, usual) / usual)
        return found

    def _plus(self, events: Events, step: int) -> "Counts":
        changed = {name: self[name].plus(keys_of(*relation), step) for name, relation in events.items()}
        return replace(self, tallies=self.tallies | changed)

    def plus(self, examples: Sequence[Example], step: int = 1, first_sentence: int | None = None) -> "Counts":
        """Count examples whose word types are in the inventory or, with a step of -1, take them out again.

        `first_sentence` is their place in the corpus, if they have one.
        """
        text = Text(examples, self.language)
        tokens, types = glossed_types(self.inventory, text)
        parses = Parses.of_types(self.inventory, types, text.keys, tokens, np.full(len(types), SPELLED))
        events = _of_tokens(text, parses, types) | _of_sentences(text, parses)
        if first_sentence is not None:
            events |= _of_passages(text, parses, first_sentence)
        counts = self._plus(events, step)
        # How words are built is counted once for each word type, and how roots are spelled once for each root.
        types = _come_or_gone(self["type"], counts["type"], ANY, types)
        parses = _in_each_view(self.inventory, types)
        counts = counts._plus(_of_types(parses), step)
        units = parses.units[parses.at_root[parses.view == SPELLED]]
        roots = _come_or_gone(self["unit"], counts["unit"], mix(SPELLED, ROOT), units)
        return counts._plus(_of_roots(self.inventory, roots), step)

    def with_types(self, alignments: dict[WordType, Alignment]) -> "Counts":
        return replace(self, inventory=self.inventory.with_types(alignments))

    def with_entries(self, entries: Sequence[Entry]) -> "Counts":
        """Count the senses of a dictionary."""
        units = [entry_unit(entry, segmented=self.segmented) for entry in entries]
        inventory = self.inventory.with_units(units)
        unit = ints(map(inventory.unit_numbers.__getitem__, units))
        role = ints(SUFFIX if entry.lead else PREFIX if entry.trail else ROOT for entry in entries)
        views = np.repeat(np.arange(inventory.views), len(unit))
        both = np.tile(unit, inventory.views)
        category = hashes([entry.category for entry in entries])
        has_class = (category != 0) & (role == ROOT)
        events = {
            "listed": Relation(mix(role), unit),
            "unit by spelling": Relation(mix(views, inventory.units.plain_span[both]), both),
            "category": Relation(mix(inventory.units.gloss[unit[has_class]]), mix(category[has_class])),
        }
        return replace(self, inventory=inventory)._plus(events | _of_roots(inventory, unit[role == ROOT]), 1)


def count_corpus(examples: Sequence[Example], entries: Sequence[Entry], *, segmented: bool) -> Counts:
    language = language_of(word for example in sample(examples, 500) for word in example.translation)
    labels = labels_in(examples)
    counts = Counts(Inventory(1 + segmented, labels=labels), language)
    counts = counts.with_types(Aligner(labels=labels).align(examples))
    words = np.cumsum([len(example.tokens) for example in examples])
    cuts = np.searchsorted(words, np.arange(_AT_ONCE, words[-1] if examples else 0, _AT_ONCE)).tolist()
    for start, end in pairwise([0, *cuts, len(examples)]):
        counts = counts.plus(examples[start:end], 1, start)
    return counts.with_entries(entries)


def glossed_types(inventory: Inventory, text: Text) -> tuple[Array, Array]:
    """The tokens that a person has glossed, and their word types."""
    tokens = [number for number, token in enumerate(text.tokens) if token.parse]
    word_types = ((text.tokens[number].letters, text.tokens[number].parse or ()) for number in tokens)
    return ints(tokens), ints(map(inventory.type_numbers.__getitem__, word_types))


def _come_or_gone(before: Tally, after: Tally, context: Array, outcomes: Array) -> Array:
    outcomes = np.unique(outcomes)
    found: Array = outcomes[(before.count(context, outcomes) > 0) != (after.count(context, outcomes) > 0)]
    return found


def _in_each_view(inventory: Inventory, types: Array) -> Parses:
    word_types = [inventory.word_types[number] for number in types.tolist()]
    strings = [letters for letters, _ in word_types]
    strings += ["".join(forms_of(parse)) for _, parse in word_types if inventory.views > GIVEN]
    views = np.repeat(np.arange(inventory.views), len(types))
    return Parses.of_types(inventory, np.tile(types, inventory.views), Letters(strings), np.arange(len(views)), views)


def _with_totals(events: Events) -> Events:
    """For `Counts.lift`."""
    return {
        name: Relation(np.concatenate([context, np.repeat(ANY, len(context))]), np.tile(outcome, 2))
        for name, (context, outcome) in events.items()
    }


def _of_tokens(text: Text, parses: Parses, types: Array) -> Events:
    token, inventory = parses.word, parses.inventory
    glossed = [text.tokens[number] for number in token.tolist()]
    events = relations.of_tokens(text, token, parses.line) | {
        "type": Relation(ANY, types),
        "type by word": Relation(mix(text.key[token]), types),
        "type by plain word": Relation(mix(SPELLED, text.keys.plain_whole[token]), types),
        "line": Relation(mix(parses.line), np.zeros(1, np.int64)),
        "gloss": Relation(ANY, parses.gloss),
        "sense": Relation(mix(SPELLED, inventory.units.span[parses.units]), parses.gloss),
    }
    if inventory.views > GIVEN:
        forms = Parses.of_types(inventory, types, text.keys, token, np.full(len(types), GIVEN))
        more = {
            "type by plain word": Relation(
                mix(GIVEN, hashes([" ".join(forms_of(t.parse or ())) for t in glossed])), types
            ),
            "sense": Relation(mix(GIVEN, inventory.units.span[forms.units]), forms.gloss),
        }
        events |= {name: Relation(*map(np.concatenate, zip(events[name], more[name], strict=True))) for name in more}
        _, index = forms.morphemes_of(np.flatnonzero([bool(t.categories) for t in glossed]))
        categories = hashes([category for t in glossed for category in t.categories])
        events["category by gloss"] = Relation(mix(forms.gloss[index]), mix(categories))
    return events


def _of_sentences(text: Text, parses: Parses) -> Events:
    glosses, token = parses.inventory.glosses, parses.word
    sentence, root = text.sentence[token], parses.gloss[parses.at_root]
    which, _, position, alike = text.lookalikes(glosses, root, sentence)
    nearest = best(which, alike - 0.05 * abs(text.offset(token[which], position)), 1)
    nearest = nearest[alike[nearest] > ANCHORED]
    anchored, position = which[nearest], position[nearest]
    own = Readings.of_parses(
        parses, np.arange(len(parses)), glosses.atom[root], scattered(anchored, position, len(parses), NOWHERE)
    )
    around = own.for_all(token, len(text.tokens))
    inner, gloss = mix(*parses.inner_labels)[anchored], root[anchored]
    events = relations.of_neighbours(text, around, token, own)
    events |= relations.of_anchors(text, position, inner, mix(glosses.pattern[gloss]), glosses.main[gloss])
    events |= relations.of_order(text, around, token[anchored], position)

    # A sentence that is only partly glossed says nothing of the words that no gloss matches.
    is_whole = np.bincount(sentence, minlength=len(text.sizes)) == text.sizes
    is_anchor = np.isin(mix(text.position_sentence, text.word), mix(sentence[anchored], text.word[position]))
    telling = is_anchor | is_whole[text.position_sentence]
    events |= {
        name: Relation(each[telling], 1 * is_anchor[telling]) for name, each in relations.of_positions(text).items()
    }

    morpheme_sentence = sentence[parses.owner]
    once = distinct(mix(morpheme_sentence, parses.gloss))[0]
    once = once[text.translation_sizes[morpheme_sentence[once]] > 0]
    words = text.first_positions[np.isin(text.position_sentence[text.first_positions], sentence)]
    pair_gloss, pair_word = join(morpheme_sentence[once], text.position_sentence[words])
    return _with_totals(events) | {
        "sentence": Relation(ANY, 0 * np.unique(morpheme_sentence[once])),
        "gloss in a sentence": Relation(ANY, parses.gloss[once]),
        "gloss matched": Relation(ANY, gloss[distinct(mix(sentence[anchored], gloss))[0]]),
        "word in a sentence": Relation(mix(text.word_atom[words]), np.zeros(1, np.int64)),
        "gloss by word": Relation(mix(text.word_atom[words])[pair_word], parses.gloss[once[pair_gloss]]),
    }


def clues(text: Text) -> tuple[Array, Array]:
    """Each sentence's different words and translation words."""
    sentence = np.concatenate([text.sentence, text.position_sentence])
    clue = np.concatenate([mix(text.key), mix(0, text.word_atom)])
    once = distinct(mix(sentence, clue))[0]
    return sentence[once], clue[once]


def _of_passages(text: Text, parses: Parses, first_sentence: int) -> Events:
    passages = (first_sentence + np.arange(len(text.sizes))) // PASSAGE
    (sentence, clue), token = clues(text), parses.word
    passage = passages[text.sentence[token]]
    return {
        "passage": Relation(ANY, passages),
        "passage by clue": Relation(clue, passages[sentence]),
        "passage by word": Relation(mix(text.key[token]), passage),
        "passage by line": Relation(mix(text.key[token], parses.line), passage),
        "passage by gloss": Relation(mix(parses.gloss), passage[parses.owner]),
    }


def _of_types(parses: Parses) -> Events:
    inventory, view = parses.inventory, parses.view[parses.owner]
    units, root = inventory.units, parses.gloss[parses.at_root]
    morpheme, position, state = parses.letter_roles
    one, other = (units.label[parses.units[index]] for index in parses.affix_pairs)
    is_lexical = (inventory.glosses.size[root] > 0) & (parses.view == SPELLED)
    inner = np.concatenate([labels[is_lexical] for labels in parses.inner_labels])
    lexical = np.tile(root[is_lexical], 2)
    cuts = relations.letter_contexts(parses.letters, position, view[morpheme])
    return {
        **relations.of_links(inventory, parses.links[1]),
        **_with_totals(relations.of_joints(parses) | relations.of_words(parses)),
        **{name: Relation(context, state) for name, context in cuts.items()},
        "unit": Relation(mix(view, parses.role), parses.units),
        "unit by spelling": Relation(mix(view, units.plain_span[parses.units]), parses.units),
        "unit by gloss": Relation(mix(view, parses.gloss), parses.units),
        "root by ending": Relation(relations.root_endings(parses), parses.units[parses.at_root]),
        "companion": Relation(mix(one), other),
        "affix by root": Relation(mix(lexical), inner),
        "root by affix": Relation(mix(inner), lexical),
    }


def spelling_relations(letters: Letters, positions: Array) -> Events:
    """A letter of a root, or its end, after the one or two before it."""
    outcome = letters.codes[positions]
    return {f"letter after {n}": Relation(mix(letters.before(positions, n)), outcome) for n in (0, 1, 2)}


def _of_roots(inventory: Inventory, roots: Array) -> Events:
    letters, gloss = Letters(inventory.units.span_text[roots].tolist()), inventory.units.gloss[roots]
    which, slot = np.nonzero(np.arange(LEXEMES) < inventory.glosses.size[gloss, None])
    return spelling_relations(letters, np.arange(len(letters.codes))) | {
        "root": Relation(ANY, roots),
        "root gloss": Relation(ANY, gloss),
        "root by gloss": Relation(mix(gloss), roots),
        "gloss by lexeme": Relation(mix(inventory.glosses.lexeme[gloss[which], slot]), gloss[which]),
    }
