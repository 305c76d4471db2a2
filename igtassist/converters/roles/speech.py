"""Which trees of a file hold speech, and not comments, codes, metadata or a translation."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from rapidfuzz import fuzz

from igtassist.converters.roles.grounds import Ground
from igtassist.converters.roles.measures import letters, ramp, share
from igtassist.converters.roles.names import Role
from igtassist.converters.roles.precedents import Precedents, name_key
from igtassist.converters.roles.profiles import Profile
from igtassist.converters.roles.reading import Reading
from igtassist.converters.roles.scorer import Score
from igtassist.igt.sampling import sample

Span = tuple[int, int]

_NOBODY = ("nobody", "unknown", "unk")  # what imports give as the speaker of tiers that have none
_COMPARED = 8  # of the other speakers, the main ones are compared in time
_WEIGHTS = {
    "was given this role": 200.0,
    "repeats other speech": -100.0,
    "is declared as speech": 50.0,
    "is the likeliest speech in the file": 3.0,
    "is analysed": 4.0,
    "is cut into words": 2.0,
    "is translated": 1.0,
    "has many values": 2.0,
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


def repeats(one: Profile, other: Profile) -> bool:
    """Whether two tracks say the same at the same times, however each is cut into units."""
    others = other.track.timed_values
    alike = total = 0.0
    for start, end, value in sample(one.track.timed_values, 20):
        first, last = bisect_right(others, (start,)), bisect_left(others, (end,))
        meanwhile = [text for _, its_end, text in others[max(first - 1, 0) : last] if its_end > start]
        said, said_there = letters(value), "".join(map(letters, meanwhile))
        # A short answer that falls within a long turn is no repetition, even if a word of it recurs there.
        alike += min(len(said), len(said_there)) * (fuzz.partial_ratio(said, said_there) > 80)
        total += len(said)
    return total > 20 and alike > 0.6 * total


def _is_misnamed(spoken: Profile) -> bool:
    """Some corpora keep their text on a tier called `ref` or `prosodic unit`, which then has the others below it."""
    if any(track.named_role is Role.WORD for track in spoken.track.children):
        return False
    if spoken.named is Role.ID:
        return not spoken.track.children
    return spoken.named not in (None, Role.TEXT, Role.WORD, Role.SPELLING)


def _own_evidence(reading: Reading, spoken: Profile) -> dict[str, float]:
    def filled(*roles: Role) -> float:
        return bool(reading.filled(*roles)) * ramp(spoken.size, 0, 3)

    grounds = [reading.choices[profile].ground for profile in reading.having(Role.TEXT, Role.WORD)]
    return {
        "was given this role": float(Ground.USER in grounds),
        "is declared as speech": float(Ground.DECLARATION in grounds),
        "is analysed": filled(Role.MORPH, Role.GLOSS, Role.WORD_GLOSS),
        "is cut into words": filled(Role.WORD) * (spoken.track.parent is not None or bool(reading.first(Role.TEXT))),
        "is translated": filled(Role.TRANSLATION),
        "is named as speech": float(spoken.named is Role.TEXT),
        "is named as something else": float(_is_misnamed(spoken)),
        "holds a few codes": spoken.codes * (not reading.is_glossed),
        "is not written in letters": max(1 - spoken.prose, spoken.numbering),
    }


class _Speakers:
    """The trees that have been taken for speech so far, the likeliest first."""

    def __init__(self, corpus: Precedents) -> None:
        self._corpus = corpus
        self.voices: list[Profile] = []
        self._by_speaker: dict[str, list[Profile]] = {}
        self._vocabulary = set(corpus.vocabulary)
        self._names: set[str] = set()
        self._types: set[tuple[str, ...]] = set()  # of each transcription and the tiers above it
        self._depths: dict[str, int] = {}  # the greatest, for each type of transcription
        self._has_tiers_below = False

    def add(self, reading: Reading, spoken: Profile) -> None:
        if not self.voices:
            self._has_tiers_below = any(track.is_attached for track in reading.root.track.children)
        self.voices.append(spoken)
        self._by_speaker.setdefault(spoken.track.speaker, []).append(spoken)
        self._vocabulary |= spoken.vocabulary
        self._names.add(spoken.bare_name)
        types = _types(spoken)
        self._types.add(types)
        self._depths[types[0]] = max(self._depths.get(types[0], 0), len(types))

    def _of_its_speaker(self, spoken: Profile) -> list[Profile]:
        return self._by_speaker.get(_speaker(spoken), [])[:_COMPARED] if _speaker(spoken) else []

    def _is_someone_else(self, spoken: Profile) -> bool:
        return bool(_speaker(spoken)) and not self._of_its_speaker(spoken) and "" not in self._by_speaker

    def are_repeated_by(self, spoken: Profile) -> bool:
        """Two people may recite together, and a tier of single words may just pick some out."""
        if self._is_someone_else(spoken) or spoken.single_words > 0.8:
            return False
        return any(repeats(spoken, other) for other in (*self._of_its_speaker(spoken), *self.voices[:_COMPARED]))

    def evidence(self, reading: Reading, spoken: Profile) -> dict[str, float]:
        """What speaks for and against a further tree, beside these."""
        main, types = self.voices[0], _types(spoken)
        shared = share(word in self._vocabulary for word in spoken.words)
        same_speaker = self._of_its_speaker(spoken)
        others = [*self.voices[:_COMPARED], *same_speaker]
        alongside = {other: ramp(inside(spoken.track.spans, other.track.spans), 0.5, 0.8) for other in others}
        has_same_types = types in self._types and len(set(types)) > 1 and not _is_misnamed(spoken)
        is_named_alike = spoken.bare_name in self._names
        is_known_by_name = self._corpus.support(name_key(spoken), spoken, Role.TEXT)[0] > 0.4
        return {
            "is named like another speaker's": is_named_alike or is_known_by_name,
            "has the type of another speaker's": self._depths.get(types[0], 0) >= len(types),
            "has a speaker of its own": self._is_someone_else(spoken),
            "has words of the other speech": ramp(shared, 0.15, 0.4) * ramp(len(spoken.words), 0, 6),
            "shares no words with the other speech": (
                (1 - ramp(shared, 0.05, 0.15)) * ramp(len(self._vocabulary), 15, 100)
            ),
            "is in a big language, unlike the other speech": spoken.language not in ("", main.language),
            "has one value, as metadata has": (
                spoken.size == 1 and main.size > 4 and not (is_named_alike or has_same_types)
            ),
            "has no tiers below it, unlike the other speech": self._has_tiers_below and not reading.root.track.children,
            "runs alongside other speech": 0.0 if is_named_alike else max(alongside.values()),
            "runs alongside other speech of its speaker": max(map(alongside.__getitem__, same_speaker), default=0.0),
        }


def _speaker(spoken: Profile) -> str:
    return "" if spoken.track.speaker.lower() in _NOBODY else spoken.track.speaker


def _types(profile: Profile) -> tuple[str, ...]:
    return tuple(track.type_name for track in profile.track.ancestors())


def _weighed(evidence: dict[str, float]) -> Score:
    reasons = {name: _WEIGHTS[name] * strength for name, strength in evidence.items() if strength}
    return Score(sum(reasons.values()), reasons)


def _judging_order(reading: Reading, corpus: Precedents) -> float:
    """The order in which trees are judged. Of two that hold the same speech, the one with more work in it is kept.

    Empty tiers of words count nearly as much, since that is where the work is to go.
    """
    spoken = reading.spoken
    assert spoken
    evidence = _own_evidence(reading, spoken) | {"is declared as speech": 0.0}
    known = share(word in corpus.vocabulary for word in spoken.words)
    evidence["has words of the other speech"] = ramp(known, 0.15, 0.4)
    evidence["is in a big language, unlike the other speech"] = bool(spoken.language)
    evidence["is analysed"] = evidence["is analysed"] or 0.9 * bool(reading.having(Role.WORD, Role.MORPH))
    evidence["has many values"] = ramp(spoken.size, 1, 12)
    return _weighed(evidence).total


def judge(readings: Sequence[Reading], corpus: Precedents) -> tuple[dict[Profile, Score], list[Profile]]:
    """A score for the root of each tree that says something, and the transcriptions that repeat another one.

    Above 0, a tree is speech.
    """
    speakers, scores, repeating = _Speakers(corpus), {}, []
    candidates = [(reading, spoken) for reading in readings if (spoken := reading.spoken)]
    for reading, spoken in sorted(candidates, key=lambda candidate: -_judging_order(candidate[0], corpus)):
        evidence = _own_evidence(reading, spoken)
        if speakers.are_repeated_by(spoken):
            repeating.append(spoken)
            evidence["repeats other speech"] = 1.0
        if speakers.voices:
            evidence |= speakers.evidence(reading, spoken)
        else:
            evidence["is the likeliest speech in the file"] = 1.0
        scores[reading.root] = _weighed(evidence)
        if scores[reading.root].total > 0:
            speakers.add(reading, spoken)
    return scores, repeating
