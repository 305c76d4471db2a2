"""Morphs that counting shows to be slips: a boundary in the wrong place, or a typo."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from rapidfuzz.distance import OSA

from igtassist.igt import leipzig, slots
from igtassist.igt.model import Word
from igtassist.igt.spelling import fold, nfc, plain, with_case_of, word_key
from igtassist.workflows.revising.doubts import Doubt, FindingKind, Usage, times
from igtassist.workflows.revising.occurrences import Occurrence

_RARE = 3  # uses, above which a morph with its gloss is meant
_COMPARED = 10  # of a gloss's forms, the commonest


def morph_slips(usage: Usage) -> Iterator[Doubt]:
    for (form, gloss), count in usage.counts.items():
        for place, position in usage.places[form, gloss] if form and count <= _RARE else ():
            yield from _boundaries(usage, place, position - 1)
            yield from _boundaries(usage, place, position)
            yield from _typos(usage, place, position)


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
        odds = (theirs[0] + 0.3) * (theirs[1] + 0.3) / ((own[0] - 0.7) * (own[1] - 0.7))
        if (
            cut != len(nfc(pair[0].form))
            and odds > 3
            and all(new >= old - 1 for new, old in zip(theirs, own, strict=True))
        ):
            new = _respelled(place.old, dict(enumerate(forms, left)))
            old_cut, new_cut = (leipzig.segmentation(word.morphemes[left : left + 2]) for word in (place.old, new))
            uses = " and ".join(f"{f} ‘{g}’ {times(n)}" for f, g, n in zip(forms, glosses, theirs, strict=True))
            detail = f"{old_cut} may be {new_cut}: the other words have {uses}."
            likelihood = (0.96 if all(theirs) else 0.85) * odds / (odds + 2)
            yield Doubt(FindingKind.BOUNDARY, (fold(old_cut), *glosses), likelihood, detail, replace(place, new=new))


def _typos(usage: Usage, place: Occurrence, position: int) -> Iterator[Doubt]:
    """A morph that its word does not spell, one letter away from a commoner one with its gloss that the word does."""
    morphemes = place.old.morphemes
    form, gloss = fold(morphemes[position].form), nfc(morphemes[position].gloss)
    count, word = usage.counts[form, gloss], word_key(place.old.corrected or place.old.form)

    def distance(spelled: str) -> tuple[int, int]:
        forms = "".join(spelled if index == position else fold(m.form) for index, m in enumerate(morphemes))
        return OSA.distance(plain(forms), plain(word)), OSA.distance(forms, word)

    for twin, uses in usage.forms[gloss].most_common(_COMPARED):
        if (
            twin
            and twin != form
            and uses >= count
            and OSA.distance(twin, form) == 1
            and distance(twin) < distance(form)
        ):
            new = _respelled(place.old, {position: with_case_of(morphemes[position].form, twin, twin)})
            detail = f"‘{gloss}’ is spelled {form} {times(count)}, and {twin} {times(uses)}, which fits this word."
            likelihood = 0.95 * (uses + 1) / (uses + 1 + count / 2)
            yield Doubt(FindingKind.TYPO, (form, gloss), likelihood, detail, replace(place, new=new))
