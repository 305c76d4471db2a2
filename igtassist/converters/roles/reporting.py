"""What a survey of a file's tracks means for its user: the roles by name, open doubts, and tracks left over."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from igtassist.converters.roles import names
from igtassist.converters.roles.names import Role, family
from igtassist.converters.roles.profiles import Profile
from igtassist.converters.roles.reading import Choice
from igtassist.converters.roles.survey import Survey
from igtassist.messages import remedies
from igtassist.messages.problems import Message, ProblemKind

_ORDER = (
    *("text", "spelling", "id", "word", "morph", "gloss", "word-gloss", "other gloss"),
    *("category", "citation", "homograph", "type", "review", "translation", "note"),
)


@dataclass
class Explanation:
    name: str
    role: str  # "" if it has none
    weighed: str  # the role that the evidence is about: its own, or else the one that came nearest
    score: float
    evidence: dict[str, float]
    ground: str = ""  # what its role rests on, if that is more than the evidence


def listed(lines: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    """The names that have each role, as `check` shows them, from each name's line."""
    found: dict[str, list[str]] = {role: [] for role in _ORDER}
    for name, line in lines:
        role = "other gloss" if ":" in line else line if line == Role.WORD_GLOSS else family(Role(line))
        found[role].append(name)
    return {role: list(dict.fromkeys(own)) for role, own in found.items() if own}


def doubt(survey: Survey, tracks: str = "tiers") -> Message | None:
    """The survey's questions, with their possible answers."""
    questions = [[(str(role), profile.track.name) for role, profile in question] for question in survey.questions]
    if not questions:
        return None
    detail = f"its {tracks} can be read in more than one way."
    return Message(detail, remedies.settle_roles(questions), ProblemKind.FORMAT)


def overturns(rivals: Mapping[str, Iterable[str]], tiers: Iterable[tuple[str, str]], pinned: Mapping[str, str]) -> bool:
    """Whether --tier gives a name another role than it had when we wrote, or the role that one of its rivals had."""
    for name, others in rivals.items():
        role = names.told_role(name, tiers)
        had = [pinned[name]] if name in pinned else []
        if role and had and (":" in had[0] or had[0] not in tuple(Role) or family(Role(had[0])) != family(role)):
            return True
        if role and not had and any(pinned.get(other) == role for other in others):
            return True
    return False


def explanations(survey: Survey) -> Iterator[Explanation]:
    nearest: dict[Profile, Choice] = {}
    for reading in survey.all_readings:
        for choice in sorted([*reading.passed_over, *reading.choices.values()], key=lambda its: its.score.total):
            nearest[choice.profile] = choice
    spoken = {reading.spoken: survey.speech[reading.root] for reading in survey.all_readings if reading.spoken}
    for profile in survey.profiles:
        name, best = profile.track.name, survey.choices.get(profile) or nearest.get(profile)
        if profile.track.holds_flags:
            yield Explanation(name, Role.REVIEW, "", 0.0, {})
        elif profile in spoken and profile not in survey.choices:
            yield Explanation(name, survey.lines.get(profile, ""), "speech", *spoken[profile])
        elif best:
            ground = best.ground if profile in survey.choices and best.is_settled else ""
            yield Explanation(name, survey.lines.get(profile, ""), best.role, *best.score, ground)
        else:
            yield Explanation(name, "", "", 0.0, {})


def samples(survey: Survey) -> dict[str, list[str]]:
    """The first few values of each track, by which a person can tell what it holds."""
    return {profile.track.name: [cell.value[:80] for cell in profile.track.filled[:6]] for profile in survey.profiles}
