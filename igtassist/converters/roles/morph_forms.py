"""Morphs in two spellings, of which the lesser is on the tier that divides the words.

A project that changes its orthography may keep that tier, and write its morphs on a new one below it.
"""

from collections.abc import Iterable, Mapping

from igtassist.converters.roles.names import Role
from igtassist.converters.roles.precedents import Precedents, name_key
from igtassist.converters.roles.profiles import Profile

_CLEARLY_BETTER = 0.03  # in likeness to the words
_MANY_BLANKS = 0.95  # of the other tier's values


def tier_of_forms(
    words: Profile, morphs: Profile, tiers: Iterable[Profile], told: Mapping[Profile, Role], precedents: Precedents
) -> Profile | None:
    """The tier right below that of the morphs from which their forms are to be taken, if there is one."""
    if not morphs.track.divides:
        return None
    below = [own for own in tiers if own.track.parent is morphs.track and not own.is_divided]
    if given := next((own for own in below if told.get(own) is Role.MORPH), None):
        return given
    if told.get(morphs) is Role.MORPH:
        return None
    candidates = [own for own in below if own not in told and own.named in (None, Role.MORPH, Role.SPELLING)]
    if not morphs.size and not any(own.size for own in candidates):
        return next((own for own in candidates if _is_known_as_forms(own, morphs, precedents)), None)
    better = [own for own in candidates if own.size and _is_better(own, morphs, words)]
    return max(better, key=lambda own: _fit(own, words), default=None)


def _fit(morphs: Profile, words: Profile) -> float:
    return morphs.beside(words, in_lines=False).spells


def _is_better(own: Profile, morphs: Profile, words: Profile) -> bool:
    gain = _fit(own, words) - _fit(morphs, words)
    has_blanks = len(morphs.track.filled) < _MANY_BLANKS * len(own.track.filled)
    if has_blanks or _is_named_for_it(own, morphs):
        return gain > -_CLEARLY_BETTER
    # A full tier that is named for the morphs may hold their underlying forms, which are less like the words.
    return morphs.named is not Role.MORPH and gain > _CLEARLY_BETTER


def _is_named_for_it(own: Profile, morphs: Profile) -> bool:
    return own.named is Role.MORPH and morphs.named is not Role.MORPH


def _is_known_as_forms(own: Profile, morphs: Profile, precedents: Precedents) -> bool:
    """For empty tiers."""
    support, objection = precedents.support(name_key(own), own, Role.MORPH)
    return support > objection or (not objection and _is_named_for_it(own, morphs))
