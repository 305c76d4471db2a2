"""Cues: hashed pairs such as "this gloss after that word". They name words, so only a corpus can give them weights."""

from dataclasses import dataclass

import numpy as np

from igtassist.models.ranking.arrays import Array, distinct, join, mix, places, spread
from igtassist.models.ranking.candidates.leads import OWN
from igtassist.models.ranking.counts.parses import ROOT
from igtassist.models.ranking.features.of_choices import ChoiceFacts

_FAR = 0.4  # the strength of what is anywhere in the sentence, beside what is next to the word
_NEAR = 8  # words on each side that count as the sentence, so that long ones cost no more for each word
_EARLIER = 4  # morphemes of a word that each later one is paired with


@dataclass
class Cues:
    """Cues come in bundles, since many choices of a word share a gloss and all its cues. Parts are in owner's order."""

    bundle: Array
    cue: Array
    strength: Array
    member: Array  # a choice
    member_bundle: Array

    def of_members(self, members: Array) -> "Cues":
        member, index = join(members, self.member)
        bundles, member_bundle = np.unique(self.member_bundle[index], return_inverse=True)
        bundle, index = join(bundles, self.bundle)
        return Cues(bundle.astype(np.int32), self.cue[index], self.strength[index], member, member_bundle)


def cues_of(facts: ChoiceFacts, which: Array) -> Cues:
    """For some choices, which are numbered in this order."""
    parses, token, shape = facts.parses, facts.token[which], facts.shape[which]
    pattern = facts.glosses.pattern[facts.gloss[which]]
    # Weights for a gloss that training never saw would only be other glosses' weights, by hash collision.
    is_known = facts.counts["gloss"].count(mix(0), facts.gloss[which]) > 0
    root = np.where(is_known, facts.glosses.atom[facts.gloss[which]], pattern)
    choice, morpheme = parses.morphemes_of(shape)
    atom = np.where(parses.role[morpheme] == ROOT, root[choice], parses.atom[morpheme])

    member = np.concatenate([choice, np.arange(len(which))])
    name = np.concatenate([atom, mix(parses.frame[shape], pattern)])
    first, bundle = distinct(mix(token[member], name))
    # What all of a word's choices share cannot tell them apart.
    tells = np.bincount(bundle) != np.bincount(token)[token[member[first]]]
    member, bundle, first = member[tells[bundle]], (np.cumsum(tells) - 1)[bundle[tells[bundle]]], first[tells]
    tokens, numbers = np.unique(np.concatenate([token[choice], token])[first], return_inverse=True)
    context_token, context, strength = _contexts(facts, tokens)
    in_context, index = join(numbers, context_token)

    own_choice, own = _of_choices(facts, which, choice, morpheme, atom, pattern)
    order = np.argsort(own_choice, kind="stable")
    member, bundle = np.append(member, np.arange(len(which))), np.append(bundle, len(first) + np.arange(len(which)))
    by_member = np.argsort(member, kind="stable")
    return Cues(
        np.concatenate([in_context, len(first) + own_choice[order]]).astype(np.int32),
        (np.concatenate([mix(name[first])[in_context] * context[index], own[order]]) >> 40).astype(np.int32),
        np.concatenate([strength[index], np.ones(len(own))]).astype(np.float16),
        member[by_member],
        bundle[by_member],
    )


def _contexts(facts: ChoiceFacts, tokens: Array) -> tuple[Array, Array, Array]:
    """What is around some tokens: the token's number among those, an odd hash, and a strength."""
    text, around = facts.text, facts.reading.around
    keys, sentence = text.keys, text.sentence[tokens]
    is_last = text.place + 1 == text.sizes[text.sentence]
    clause_ends = np.flatnonzero(is_last | (text.after != ord(" ")))
    clause_end = clause_ends[np.searchsorted(clause_ends, np.arange(len(is_last)))]
    near = [0 * text.key, text.before, mix(text.after, is_last), mix(text.place == 0, text.is_capital)]
    near += [keys.after(keys.starts, 2), keys.before(keys.ends, 2), keys.before(keys.ends, 3)]
    near += [text.neighbour(values, offset) for offset in (-2, -1, 1, 2) for values in (text.key, around.last)]
    near += [
        text.neighbour(values, offset) for offset in (-1, 1) for values in (around.line, around.first, around.root)
    ]
    near += [around.first[clause_end], around.last[clause_end]]
    # What stands around its own word in the translation: a preposition, an auxiliary, a subject.
    endings = text.words.ending[text.word]
    near += [np.append(words, 1)[around.anchor] for words in (*map(text.nearby_word, (-2, -1, 0, 1)), endings)]
    hashes = mix(np.arange(len(near)), np.stack(near, 1)[tokens])
    owners = [np.repeat(np.arange(len(tokens)), len(near))]

    start = np.maximum(tokens - _NEAR, text.starts[sentence])
    owner, other = spread(start, np.minimum(tokens + _NEAR + 1, (text.starts + text.sizes)[sentence]) - start)
    owner, other = owner[other != tokens[owner]], other[other != tokens[owner]]
    pair, morpheme = facts.reading.parses.morphemes_of(other)
    glosses = mix(100 + (other < tokens[owner])[pair], facts.reading.parses.atom[morpheme])
    size = text.translation_sizes[sentence]
    start = np.maximum(size * text.place[tokens] // text.sizes[sentence] - 2 * _NEAR, 0)
    word_owner, position = spread(text.translation_starts[sentence] + start, np.minimum(size - start, 4 * _NEAR))
    far_owner, far = (
        np.concatenate([owner[pair], word_owner]),
        np.concatenate([glosses, mix(102, text.word_atom)[position]]),
    )
    once = distinct(mix(far_owner, far))[0]

    owner = np.concatenate([*owners, far_owner[once]])
    order = np.argsort(owner, kind="stable")
    strength = np.repeat([1.0, _FAR], [hashes.size, len(once)])
    return owner[order], np.concatenate([hashes.ravel(), far[once]])[order] | 1, strength[order]


def _of_choices(
    facts: ChoiceFacts, which: Array, choice: Array, morpheme: Array, atom: Array, pattern: Array
) -> tuple[Array, Array]:
    """The cues that need no sentence, and those of a new root's gloss: the choice, and a hash."""
    parses, letters, text, words = facts.parses, facts.parses.letters, facts.text, facts.candidates.shapes.words
    shape, every = facts.shape[which], np.arange(len(which))
    place, (start, end) = places(choice), (bound[morpheme] for bound in parses.bounds)
    found = [(choice, mix(atom, place == 0, place + 1 == parses.sizes[shape][choice]))]
    later, earlier = spread(np.arange(len(atom)) - np.minimum(place, _EARLIER), np.minimum(place, _EARLIER))
    found.append((choice[later], mix(atom[earlier], atom[later], later == earlier + 1)))
    category = words.category[np.minimum(words.first_cut[parses.word[shape]][choice] + place, len(words.category) - 1)]
    found.append((choice[category != 0], mix(atom, category)[category != 0]))

    affix = np.flatnonzero(parses.role[morpheme] != ROOT)
    unit, start, end = mix(atom, parses.span[morpheme])[affix], start[affix], end[affix]
    sounds = (0, letters.before(start, 1), letters.before(start, 3), letters.after(end, 1), letters.after(end, 3))
    found += [(choice[affix], mix(unit, sound)) for sound in (*sounds, pattern[choice[affix]])]

    start, end = (bound[shape] for bound in parses.root_bounds)
    found += [
        (every, mix(pattern, sound))
        for sound in (letters.before(end, 1), letters.before(end, 2), letters.after(start, 1))
    ]
    new = np.flatnonzero(facts.choices.source[which] != OWN)
    source, token, pattern = facts.choices.source[which[new]], facts.token[which[new]], pattern[new]
    around, gloss = facts.reading.around, facts.glosses.atom[facts.gloss[which[new]]]
    anchor = facts.anchor[which[new]]
    word, before, ending = (
        np.append(v, 1)[anchor] for v in (text.word_atom, text.nearby_word(-1), text.words.ending[text.word])
    )
    neighbours = [labels[shape[new]] for labels in parses.inner_labels]
    neighbours += [text.neighbour(around.last, -1)[token], text.neighbour(around.first, 1)[token]]
    found += [
        (new, mix(neighbour, own)) for neighbour in neighbours for own in (pattern, gloss, source, ending, before)
    ]
    is_title = facts.glosses.is_title[facts.gloss[which[new]]]
    found += [
        (new, mix(*pair)) for pair in ((word,), (before,), (source, ending), (pattern, ending), (pattern, before))
    ]
    found += [(new, mix(source, is_title, text.is_capital[token])), (new, mix(source, letters.before(end[new], 2)))]
    hashes = [mix(kind, hashed) for kind, (_, hashed) in enumerate(found)]
    return np.concatenate([owner for owner, _ in found]), np.concatenate(hashes)
