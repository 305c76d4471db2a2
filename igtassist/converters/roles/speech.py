"""Which trees of a file hold speech, and not comments, codes, metadata or a translation."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence

from igtassist.converters.roles.assignment import Reading
from igtassist.converters.roles.measures import ramp, sample, share
from igtassist.converters.roles.names import Role
from igtassist.converters.roles.precedents import Precedents, name_key
from igtassist.converters.roles.profiles import Profile
from igtassist.converters.roles.scorer import Score

Span = tuple[int, int]

_NOBODY = ("nobody", "unknown", "unk")  # what imports give as the speaker of tiers that have none
_WEIGHTS = {
    "was given this role": 100.0,
    "is the likeliest speech in the file": 3.0,
    "is analysed": 4.0,
    "is cut into words": 2.0,
    "is translated": 1.0,
    "is named as speech": 2.0,
    "is named as something else": -3.5,
    "is named like another speaker's": 4.0,
    "has the type of another speaker's": 2.5,
    "has a speaker of its own": 1.5,
    "has words of the other speech": 3.0,
    "shares no words with the other speech": -1.5,
    "is in a big language, unlike the other speech": -2.0,
    "holds a few codes": -4.0,
    "is not written in letters": -4.0,
    "has one value, as metadata has": -5.0,
    "has no tiers below it, unlike the other speech": -3.0,
    "runs alongside other speech": -1.5,
    "runs alongside other speech of its speaker": -4.0,
}


def inside(spans: Sequence[Span], others: Sequence[Span]) -> float:
    """The share of the spans whose middle lies in one of the others, which are sorted."""
    hits = []
    for start, end in sample(spans, 100):
        middle = (start + end) // 2
        index = bisect_right(others, (middle, 2**62)) - 1
        hits.append(index >= 0 and middle <= others[index][1])
    return share(hits)


def _own_evidence(reading: Reading, spoken: Profile, told: Mapping[Profile, Role]) -> dict[str, float]:
    def filled(*roles: Role) -> float:
        return any(profile.size for profile in reading.having(*roles)) * ramp(spoken.size, 0, 3)

    # Some corpora keep their text on a tier called `ref`, which then has the others below it.
    misnamed = spoken.named not in (None, Role.TEXT, Role.WORD) and not (
        spoken.named is Role.ID and spoken.track.children
    )
    return {
        "was given this role": float(any(told.get(p) in (Role.TEXT, Role.WORD) for p in reading.choices)),
        "is analysed": filled(Role.MORPH, Role.GLOSS, Role.WORD_GLOSS),
        "is cut into words": filled(Role.WORD) * (spoken.track.parent is not None or bool(reading.first(Role.TEXT))),
        "is translated": filled(Role.TRANSLATION),
        "is named as speech": float(spoken.named is Role.TEXT),
        "is named as something else": float(misnamed),
        "holds a few codes": spoken.codes * (not reading.is_glossed),
        "is not written in letters": max(1 - spoken.prose, spoken.numbering),
    }


def _beside(spoken: Profile, reading: Reading, accepted: list[Reading], corpus: Precedents) -> dict[str, float]:
    others = [other.spoken for other in accepted if other.spoken]
    vocabulary = corpus.vocabulary.union(*(other.vocabulary for other in others))
    shared = share(word in vocabulary for word in spoken.words)
    speaker = "" if spoken.track.speaker.lower() in _NOBODY else spoken.track.speaker
    alongside = {other: ramp(inside(spoken.track.spans, other.track.spans), 0.5, 0.8) for other in others}
    same_types = any(_types(spoken) == _types(other) and len(set(_types(other))) > 1 for other in others)
    named_alike = any(other.bare_name == spoken.bare_name for other in others)
    return {
        "is named like another speaker's": float(
            named_alike or corpus.support(name_key(spoken), spoken, Role.TEXT)[0] > 0.4
        ),
        "has the type of another speaker's": float(
            any(o.track.type_name == spoken.track.type_name and _depth(o) >= _depth(spoken) for o in others)
        ),
        "has a speaker of its own": float(bool(speaker) and all(o.track.speaker not in ("", speaker) for o in others)),
        "has words of the other speech": ramp(shared, 0.15, 0.4) * ramp(len(spoken.words), 0, 6),
        "shares no words with the other speech": (1 - ramp(shared, 0.05, 0.15)) * ramp(len(vocabulary), 15, 100),
        "is in a big language, unlike the other speech": float(
            bool(spoken.language) and spoken.language != others[0].language
        ),
        "has one value, as metadata has": float(
            spoken.size == 1 and others[0].size > 4 and not (named_alike or same_types)
        ),
        "has no tiers below it, unlike the other speech": float(
            not reading.root.track.children and any(t.is_attached for t in accepted[0].root.track.children)
        ),
        "runs alongside other speech": max(alongside.values()) * (not named_alike),
        "runs alongside other speech of its speaker": max(
            (part for other, part in alongside.items() if speaker and other.track.speaker == speaker), default=0.0
        ),
    }


def _types(profile: Profile) -> list[str]:
    return [track.type_name for track in profile.track.ancestors()]


def _depth(profile: Profile) -> int:
    return sum(1 for _ in profile.track.ancestors())


def _weighed(evidence: dict[str, float]) -> Score:
    reasons = {name: _WEIGHTS[name] * strength for name, strength in evidence.items() if strength}
    return Score(sum(reasons.values()), reasons)


def judge(readings: Sequence[Reading], told: Mapping[Profile, Role], corpus: Precedents) -> dict[Profile, Score]:
    """A score for the root of each tree that has something to say. Above 0, the tree is speech."""
    candidates = []
    for reading in readings:
        if spoken := reading.spoken:
            evidence = _own_evidence(reading, spoken, told)
            known = ramp(share(word in corpus.vocabulary for word in spoken.words), 0.15, 0.4)
            promise = _weighed(evidence).total + 3 * known - 2 * bool(spoken.language) + 2 * ramp(spoken.size, 1, 12)
            candidates.append((promise, reading, spoken, evidence))
    accepted: list[Reading] = []
    scores = {}
    for _, reading, spoken, evidence in sorted(candidates, key=lambda candidate: -candidate[0]):
        if accepted:
            evidence |= _beside(spoken, reading, accepted, corpus)
        else:
            evidence["is the likeliest speech in the file"] = 1.0
        scores[reading.root] = _weighed(evidence)
        if scores[reading.root].total > 0:
            accepted.append(reading)
    return scores
