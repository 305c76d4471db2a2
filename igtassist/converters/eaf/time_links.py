"""Top-level tiers that belong to another one only by their times: translations, words and morphs."""

from bisect import bisect_right

from igtassist.converters.eaf.tiers import Tier
from igtassist.converters.roles import measures
from igtassist.converters.roles.measures import share
from igtassist.converters.roles.names import Role
from igtassist.converters.roles.profiles import Profile
from igtassist.converters.roles.speech import Span, inside
from igtassist.igt.sampling import sample

_MOST_ROOTS = 60  # past this, comparing each top-level tier with every other one would take too long


def _coincide(spans: list[Span], others: list[Span]) -> float:
    """The share of the spans that mostly coincide with one of the others, which are sorted."""
    hits = []
    for start, end in sample(spans, 100):
        index = bisect_right(others, ((start + end) // 2, 2**62)) - 1
        first, last = others[index] if index >= 0 else (end, end)
        hits.append(min(end, last) - max(start, first) > 0.7 * max(end - start, last - first))
    return share(hits)


def _runs_with(profile: Profile, spans: list[Span]) -> bool:
    """A tier that is named as a translation may cut the speech into other units."""
    own = profile.track.spans
    return _coincide(own, spans) > 0.6 or (profile.named is Role.TRANSLATION and inside(own, spans) > 0.8)


def _fullest(root: Tier) -> Tier:
    """The tier that shows when a tree's speaker talks. The top one may be blank."""
    single = [root, *(child for child in root.children if not child.divides)]
    return max(single, key=lambda tier: len(tier.filled))


def _spells(words: Tier, host: Tier) -> bool:
    for text in (host, *host.children):
        if text.spans:
            spanned = ((cell, *cell.times) for cell in sample(text.filled, 15))
            pairs = [
                (cell.value, "".join(w.value for w in words.during(start or 0, end or 0)))
                for cell, start, end in spanned
            ]
            if measures.likeness(pairs) > 0.7:
                return True
    return False


def _is_attached_words(profile: Profile) -> bool:
    return (
        all(track.is_attached for track in profile.track.ancestors())
        and profile.track.divides
        and profile.single_words > 0.6
    )


def _standing(profile: Profile) -> tuple[bool, bool, bool, bool]:
    """Of two tiers with the same times, the one that stands higher is the other's host."""
    is_speech = profile.named in (Role.TEXT, Role.WORD, Role.MORPH)
    is_other = profile.named not in (None, Role.ID) and not is_speech
    is_foreign = bool(profile.language or profile.gloss_language or profile.labelled > 0.1)
    return bool(profile.track.children), is_speech, not is_other, not is_foreign


def link_by_time(profiles: list[Profile], independent: set[str]) -> list[Tier]:
    """Hang such tiers from their hosts. Returns those that could also be speakers of their own."""
    roots = [p for p in profiles if p.track.parent is None and p.size + len(p.track.children) and p.track.cells]
    if len(roots) > _MOST_ROOTS:
        return []
    roots.sort(key=_standing, reverse=True)
    unsure = []
    for place, profile in enumerate(roots):
        tier = profile.track
        assert isinstance(tier, Tier)
        if tier.name in independent or not tier.is_aligned or not tier.spans:
            continue
        for other in sorted(roots, key=lambda p: -len(p.track.cells)):
            host = other.track
            assert isinstance(host, Tier)
            if tier in host.ancestors() or (tier.speaker and host.speaker and tier.speaker != host.speaker):
                continue
            spans = _fullest(host).spans
            is_part = profile.single_words > 0.8 and len(tier.spans) > 1.3 * len(spans)
            if is_part and inside(tier.spans, spans) > 0.8 and _spells(tier, host):
                pass
            elif not tier.children and roots.index(other) < place and _runs_with(profile, spans):
                unsure.append(tier)
            else:
                continue
            tier.is_attached = False
            tier.hang_from(host)
            break
    # Words that the file itself links to their sentences come first. Those on other tiers then only repeat them.
    worded = {list(p.track.ancestors())[-1] for p in profiles if _is_attached_words(p)}
    for profile in profiles:
        *below, root = profile.track.ancestors()
        profile.track.can_hold_words = root not in worded or all(track.is_attached for track in below)
    return unsure


def unlink(tier: Tier) -> None:
    assert tier.parent
    tier.parent.children.remove(tier)
    tier.parent, tier.is_attached, tier.divides, tier.can_hold_words = None, True, False, True
    vars(tier).pop("by_parent", None)
    for cell in tier.cells:
        cell.parent = None
