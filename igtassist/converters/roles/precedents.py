"""What other speakers' tiers, and the corpus's other files, have shown about tracks like this one."""

from collections import ChainMap, Counter
from collections.abc import Iterable, Iterator, MutableMapping, Sequence
from dataclasses import dataclass, field, replace

from igtassist.converters.roles.measures import ramp
from igtassist.converters.roles.names import Role, family, without_speaker
from igtassist.converters.roles.profiles import Profile

_MOST = 200  # values past which a track says no more about its role
_GLOSSED = 3  # how much more a glossed text says, since its tiers bear each other out

_ALIKE = 0.6  # the share of a file's names that another must have, to be of the same project

Key = tuple[str, ...]


def name_key(profile: Profile) -> Key:
    parent = profile.track.parent
    return ("name", profile.bare_name, without_speaker(parent.name, parent.speaker) if parent else "")


def type_key(profile: Profile) -> Key:
    track = profile.track
    return ("type", track.type_name, track.parent.type_name if track.parent else "") if track.type_name else ()


@dataclass
class Precedents:
    votes: MutableMapping[Key, Counter[Role]] = field(default_factory=dict)
    languages: dict[str, str] = field(default_factory=dict)  # of glosses, by the name of their track
    vocabulary: frozenset[str] = frozenset()  # of the glossed texts
    layout: frozenset[Key] = frozenset()  # the names in the file that these come from

    def __bool__(self) -> bool:
        return bool(self.votes)

    def vote(self, profile: Profile, role: Role, *, glossed: bool) -> None:
        if profile.size:
            for key in filter(None, (name_key(profile), type_key(profile))):
                weight = min(profile.size, _MOST) * (_GLOSSED if glossed else 1)
                self.votes.setdefault(key, Counter())[family(role)] += weight

    def without(self, own: "Precedents") -> "Precedents":
        """Those that the others have shown, where these include one's own."""
        votes = ChainMap({key: self.votes[key] - its for key, its in own.votes.items()}, self.votes)
        return Precedents(votes, self.languages, self.vocabulary)

    def support(self, key: Key, profile: Profile, role: Role) -> tuple[float, float]:
        """How strongly tracks with this key speak for a role, and against it. A full track listens less."""
        votes = self.votes.get(key)
        if not votes:
            return 0.0, 0.0
        total = votes.total()
        weight = min(total / (total + _GLOSSED * min(profile.size, _MOST)), 1 - 0.8 * ramp(len(profile.tokens), 4, 25))
        part = votes[family(role)] / total
        return weight * part**2, weight * (1 - part) ** 4


def pooled(everything: Iterable[Precedents]) -> Precedents:
    found, words = Precedents(), set[str]()
    for precedents in everything:
        for key, votes in precedents.votes.items():
            found.votes.setdefault(key, Counter()).update(votes)
        found.languages = precedents.languages | found.languages
        words |= precedents.vocabulary
    found.vocabulary = frozenset(words)
    return found


def _covers(other: frozenset[Key], own: frozenset[Key]) -> bool:
    """A new recording may have only a few of a glossed file's tiers, and a glossed file a few more than the rest."""
    return len(own & other) >= _ALIKE * max(min(len(own), len(other)), len(own) / 2)


def from_the_others(files: Sequence[Precedents]) -> Iterator[Precedents]:
    """For each file of a corpus, what the others show. A name means something only in a like layout."""
    by_layout: dict[frozenset[Key], list[Precedents]] = {}
    for own in files:
        by_layout.setdefault(own.layout, []).append(own)
    pools = {layout: pooled(group) for layout, group in by_layout.items()}
    vocabulary = frozenset().union(*(pool.vocabulary for pool in pools.values()))
    for pool in pools.values():
        pool.vocabulary = frozenset()
    alike = {layout: pooled(pool for other, pool in pools.items() if _covers(other, layout)) for layout in pools}
    for own in files:
        yield replace(alike[own.layout].without(own), vocabulary=vocabulary)
