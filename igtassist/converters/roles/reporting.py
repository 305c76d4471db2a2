"""What a survey of a file's tracks means for its user: the roles by name, open doubts, and tracks left over."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from igtassist.converters.roles import names
from igtassist.converters.roles.assignment import Choice
from igtassist.converters.roles.measures import share
from igtassist.converters.roles.names import Role, family
from igtassist.converters.roles.profiles import Profile
from igtassist.converters.roles.survey import Survey

_ORDER = "text id word morph gloss word-gloss other-gloss category citation homograph type review translation note"


@dataclass
class Explanation:
    name: str
    role: str  # "" if it has none
    weighed: str  # the role that the evidence is about: its own, or else the one that came nearest
    score: float
    evidence: dict[str, float]


def listed(lines: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    """The names that have each role, as `check` shows them, from each name's line."""
    found: dict[str, list[str]] = {role.replace("r-g", "r g"): [] for role in _ORDER.split()}
    for name, line in lines:
        role = "other gloss" if ":" in line else line if line == Role.WORD_GLOSS else family(Role(line))
        found[role] += [name] * (name not in found[role])
    return {role: own for role, own in found.items() if own}


def doubt(survey: Survey) -> str:
    options = [" or ".join(f'--tier "{role}={p.track.name}"' for p in rivals) for role, rivals in survey.ties]
    return f"its tiers can be read in more than one way. Settle it with {', and '.join(options)}." if options else ""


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
            yield Explanation(name, "", "speech", *spoken[profile])
        elif best:
            yield Explanation(name, survey.lines.get(profile, ""), best.role, *best.score)
        else:
            yield Explanation(name, "", "", 0.0, {})


def samples(survey: Survey) -> dict[str, list[str]]:
    """The first few values of each track, by which a person can tell what it holds."""
    return {profile.track.name: [cell.value[:80] for cell in profile.track.filled[:6]] for profile in survey.profiles}


def left_over(survey: Survey) -> Iterator[str]:
    """A problem for each track that looks like speech, morphs or glosses, and has no role."""
    vocabularies = (reading.spoken.vocabulary for reading in survey.readings if reading.spoken)
    vocabulary = survey.guidance.precedents.vocabulary.union(*vocabularies)
    for profile in survey.profiles:
        if profile.size and profile not in survey.choices and profile not in survey.told:
            name, looks = profile.track.name, _looks_like(profile, vocabulary)
            if looks:
                yield (
                    f"{name} looks like {looks}, but is not used. Give it a role with --tier, or say "
                    f'--tier "ignore={name}" if that is right'
                )


def _looks_like(profile: Profile, vocabulary: frozenset[str]) -> str:
    if profile.numbering or profile.phones > 0.5 or profile.figures > 0.5 or profile.morph_types > 0.6:
        return ""
    is_tokens, is_telling = profile.single_words > 0.5, len(profile.tokens) > 4
    is_other = profile.named in (Role.NONE, Role.NOTE, Role.CATEGORY)
    has_labels = is_telling and profile.size > 2 and profile.labelled > 0.08 and profile.lexical > 0.2
    has_meanings = is_tokens and bool(profile.gloss_language) and not profile.codes
    if (profile.named is Role.GLOSS and len(profile.tokens) > 1) or (not is_other and (has_labels or has_meanings)):
        return "glosses"
    is_cut = is_telling and max(profile.affixes, profile.hyphenated) > 0.25 and profile.categorial < 0.2
    if profile.named is Role.MORPH or (is_cut and not is_other):
        return "morphs"
    in_the_language = len(profile.words) > 2 and share(word in vocabulary for word in profile.words) > 0.3
    is_unknown = not is_tokens and profile.size > 2 and profile.prose > 0.5 and not (profile.language or profile.codes)
    is_speech = (
        (profile.named in (Role.TEXT, Role.WORD) and is_telling)
        or in_the_language
        or (is_unknown and profile.named is None)
    )
    return "speech" if is_speech else ""
