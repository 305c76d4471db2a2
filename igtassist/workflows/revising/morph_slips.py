"""Morphs that counting shows to be slips: a boundary in the wrong place, or a typo."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from math import prod

from rapidfuzz.distance import OSA

from igtassist.igt import leipzig, slots
from igtassist.igt.model import Word
from igtassist.igt.spelling import fold, nfc, plain, with_case_of, word_key
from igtassist.workflows.revising.doubts import Doubt, FindingKind, Usage, times
from igtassist.workflows.revising.occurrences import Occurrence

_RARE = 3  # uses, above which a morph with its gloss is meant
_UNSEEN = 0.3  # the uses that a morph counts for which is found nowhere else
_COMPARED = 10  # of a gloss's forms, the commonest


def morph_slips(usage: Usage) -> Iterator[Doubt]:
    rare = (use for sense, count in usage.counts.items() if count <= _RARE for use in usage.places[sense])
    segmented = [(place, position) for place, position in rare if place.old.morphemes]
    spelled_out = sum(_joined(place.old) == _spelling(place.old) for place, _ in segmented) / max(len(segmented), 1)
    for place, position in segmented:
        yield from _boundaries(usage, place, position - 1)
        yield from _boundaries(usage, place, position)
        yield from _typos(usage, place, position)
        yield from _unlike_its_word(usage, place, position, spelled_out)


def _spelling(word: Word) -> str:
    return word_key(word.corrected or word.form)


def _joined(word: Word, start: int = 0, stop: int | None = None) -> str:
    return "".join(fold(morpheme.form) for morpheme in word.morphemes[start:stop])


def _respelled(word: Word, forms: Mapping[int, str]) -> Word:
    new = slots.copy(word)
    for position, form in forms.items():
        new.morphemes[position].form = form
    return new


def _boundaries(usage: Usage, place: Occurrence, left: int) -> Iterator[Doubt]:
    """Another cut of two neighbours' letters, with which both are commoner."""
    pair = place.old.morphemes[left : left + 2] if left >= 0 else []
    if len(pair) < 2 or pair[1].inside is not None:
        return
    letters, glosses = nfc(pair[0].form + pair[1].form), [nfc(morpheme.gloss) for morpheme in pair]
    own = [usage.counts[fold(morpheme.form), gloss] for morpheme, gloss in zip(pair, glosses, strict=True)]
    for cut in range(1, len(letters)):
        forms = letters[:cut], letters[cut:]
        theirs = [usage.counts[fold(form), gloss] for form, gloss in zip(forms, glosses, strict=True)]
        # This word's own use is left out. A stem that is used only here says nothing either way.
        odds = prod(uses + _UNSEEN for uses in theirs) / prod(uses - 1 + _UNSEEN for uses in own)
        is_better = all(new >= old - 1 for new, old in zip(theirs, own, strict=True))
        # A stem that is new either way is only suspect beside an affix that is new too.
        if cut != len(nfc(pair[0].form)) and odds > 3 and is_better and (all(theirs) or max(own) == 1):
            new = _respelled(place.old, dict(enumerate(forms, left)))
            old_cut, new_cut = (leipzig.segmentation(word.morphemes[left : left + 2]) for word in (place.old, new))
            attested = (sense for sense in zip(forms, glosses, theirs, strict=True) if sense[2])
            uses = " and ".join(f"{form} ‘{gloss}’ {times(count)}" for form, gloss, count in attested)
            detail = f"{old_cut} may be {new_cut}, since other words have {uses}."
            likelihood = (0.96 if all(theirs) else 0.85) * odds / (odds + 2)
            yield Doubt(FindingKind.BOUNDARY, (fold(old_cut), *glosses), likelihood, detail, replace(place, new=new))


def _typos(usage: Usage, place: Occurrence, position: int) -> Iterator[Doubt]:
    """A morph that its word does not spell, one letter away from a commoner one with its gloss that the word does."""
    morphemes = place.old.morphemes
    form, gloss = fold(morphemes[position].form), nfc(morphemes[position].gloss)
    count, word = usage.counts[form, gloss], _spelling(place.old)

    def distance(spelled: str) -> tuple[int, int]:
        forms = _joined(place.old, 0, position) + spelled + _joined(place.old, position + 1)
        return OSA.distance(plain(forms), plain(word)), OSA.distance(forms, word)

    for twin, uses in usage.forms[gloss].most_common(_COMPARED):
        is_near = bool(twin) and uses >= count and OSA.distance(twin, form) == 1
        if is_near and distance(twin) < distance(form):
            new = _respelled(place.old, {position: with_case_of(morphemes[position].form, twin, twin)})
            detail = f"‘{gloss}’ is spelled {form} {times(count)}, and {twin} {times(uses)}, which fits this word."
            likelihood = 0.95 * (uses + 1) / (uses + 1 + count / 2)
            yield Doubt(FindingKind.TYPO, (form, gloss), likelihood, detail, replace(place, new=new))


def _unlike_its_word(usage: Usage, place: Occurrence, position: int, spelled_out: float) -> Iterator[Doubt]:
    """A morph that is used only here, and is one letter off. `spelled_out` is the share of rare words that are not."""
    word, morpheme = _spelling(place.old), place.old.morphemes[position]
    before, after = _joined(place.old, 0, position), _joined(place.old, position + 1)
    own = word[len(before) : len(word) - len(after)]
    is_only_here = usage.counts[fold(morpheme.form), nfc(morpheme.gloss)] == 1
    if is_only_here and own and before + own + after == word and OSA.distance(plain(own), plain(morpheme.form)) == 1:
        new = _respelled(place.old, {position: with_case_of(morpheme.form, own, own)})
        detail = f"the morph {morpheme.form} is used only here, and its word, {place.old.form}, spells it otherwise."
        likelihood = 0.85 * spelled_out**4  # it falls steeply, since many corpora write underlying forms
        yield Doubt(FindingKind.TYPO, (word, position), likelihood, detail, replace(place, new=new))
