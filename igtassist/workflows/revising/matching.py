"""Whether a morph or a word is the one that the user has typed."""

from igtassist.igt import leipzig
from igtassist.igt.model import Morpheme
from igtassist.igt.spelling import fold, lower, nfc


def is_morph(morpheme: Morpheme, text: str) -> bool:
    """A morph that is typed with a mark, as `-de` is, must have its marks on those sides."""
    lead, form, trail = leipzig.unmark(text)
    has_sides = not (lead or trail) or (bool(lead), bool(trail)) == (bool(morpheme.lead), bool(morpheme.trail))
    return has_sides and fold(morpheme.form) == fold(form)


def is_spelled(found: str, wanted: str, *, is_first: bool) -> bool:
    """A capital can be a letter of its own, so it is only passed over where a sentence may have begun."""
    return nfc(found) == wanted or (is_first and lower(found[:1]) + nfc(found[1:]) == wanted)
