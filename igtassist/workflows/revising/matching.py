"""Whether a morph or a word is the one that the user has typed."""

from igtassist.igt import leipzig
from igtassist.igt.model import Morpheme, Sentence
from igtassist.igt.spelling import fold, lower, nfc, peel


def is_morph(morpheme: Morpheme, text: str) -> bool:
    """A morph that is typed with a mark, as `-de` is, must have its marks on those sides."""
    lead, form, trail = leipzig.unmark(text)
    has_sides = not (lead or trail) or (bool(lead), bool(trail)) == (bool(morpheme.lead), bool(morpheme.trail))
    return has_sides and fold(morpheme.form) == fold(form)


def is_spelled(found: str, wanted: str, *, is_first: bool) -> bool:
    """A capital can be a letter of its own, so it is only passed over where a sentence may have begun."""
    return nfc(found) == wanted or (is_first and lower(found[:1]) + nfc(found[1:]) == wanted)


def has_opening_capital(sentence: Sentence, position: int) -> bool:
    """Whether a word has a capital, and may have that only because it begins a sentence or a quotation."""
    form = sentence.words[position].form
    if form.islower():
        return False
    if position == 0 or peel(form)[0]:
        return True
    previous = sentence.words[position - 1]
    between = peel(previous.form)[2] if previous.is_word else previous.form
    return between not in ("", ",")
