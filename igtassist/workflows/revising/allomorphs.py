"""Which forms with one gloss are shapes of one morpheme."""

from collections.abc import Mapping

from rapidfuzz.distance import Levenshtein

from igtassist.igt.spelling import plain

_ALIKE = 0.5  # the share of their letters that two allomorphs have in common
_MOST_STEMS = 8  # a gloss of more, such as `name` or `tree.sp`, says what kind of thing each of them is


def allomorph_groups(counts: Mapping[str, int], *, are_stems: bool) -> list[list[str]]:
    """The forms of one gloss, in groups that are spelled alike. Each begins with its commonest."""
    forms = sorted(counts, key=lambda form: (-counts[form], form))
    if are_stems and len(forms) > _MOST_STEMS:
        return [[form] for form in forms]
    groups: list[list[str]] = []
    for form in forms:
        alike = (g for g in groups if Levenshtein.normalized_similarity(plain(g[0]), plain(form)) >= _ALIKE)
        if group := next(alike, None):
            group.append(form)
        else:
            groups.append([form])
    return groups
