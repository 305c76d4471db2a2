"""The one scorer: what each piece of evidence is worth for each role. Above 0, a track may have the role."""

from typing import NamedTuple

from igtassist.converters.roles.evidence import CONTENT, CONTEXT, Proposal
from igtassist.converters.roles.names import Role

# A name that the structure does not bear out can still tip the balance, but cannot outweigh clear content.
_FOR_ALL = {
    "is empty": -0.5,
    "holds only placeholders": -1.0,
    "is named so": 2.5,
    "is named as something else": -2.0,
    "has a type that is named so": 1.0,
    "has this role under its name elsewhere": 4.0,
    "has another role under its name elsewhere": -4.0,
    "has this role under its type elsewhere": 2.0,
    "has another role under its type elsewhere": -1.2,
}
_UNDER_A_BASE = {
    "is out of step with {base}": -6.0,
    "stands where {base} has nothing": -6.0,
    "does not hang from {base}": -1.5,
    "holds long remarks": -4.0,
    "is a stray line": -6.0,
}
_GLOSS = _UNDER_A_BASE | {
    "is filled": -1.0,
    "is as varied as {base}": 2.0,
    "is far less varied than {base}": -2.0,
    "changes where {base} does not": -1.5,
    "has words of some language": 1.5,
    "has the usual meanings of glosses": 1.5,
    "has some grammatical labels": 1.5,
    "follows {base} mark for mark": 1.5,
    "is a line of plain words": -2.5,
    "is punctuated as sentences": -4.0,
    "copies {base}": -6.0,
    "has words as long as those of {base}": -2.0,
    "names parts of speech": -4.0,
    "names morph types": -6.0,
    "holds figures": -6.0,
    "holds phones": -3.0,
    "has one value nearly throughout": -3.0,
    "is in few sentences": -1.5,
    "stands in the usual place": 0.6,
    "follows {base} token for token": 1.5,
}
_CATEGORY = _UNDER_A_BASE | {
    "is filled": -1.5,
    "names parts of speech": 4.0,
    "is far less varied than {base}": 2.0,
    "changes where {base} does not": -2.0,
    "has the usual meanings of glosses": -3.0,
    "has words of some language": -1.0,
    "has one value nearly throughout": -2.0,
    "copies {base}": -5.0,
    "names morph types": -6.0,
    "holds figures": -5.0,
    "holds phones": -1.0,
}
_ROLES = {
    Role.TEXT: {
        "is empty": -3.0,
        "is written in letters": 1.0,
        "is not written in letters": -3.0,
        "is in most sentences": 1.5,
        "is in few sentences": -3.0,
        "spells {base}": 3.0,
        "does not spell {base}": -4.5,
        "has the very words of {base}": 1.5,
        "has words of the glossed texts": 2.5,
        "is in a big language": -1.5,
        "is numbered": -7.0,
        "holds a few codes": -2.0,
        "has many grammatical labels": -3.0,
        "looks cut into morphs": -0.6,
        "stands in the usual place": 1.2,
    },
    Role.SPELLING: {
        "is empty": -3.0,
        "is filled": -2.2,
        "is named as something else": -0.5,
        "is named as morphs, a remark or a reference": -2.5,
        "says what {base} says": 3.0,
        "says it in other letters": 1.5,
        "is cut": -2.5,
        "is less cut than {base}": -2.5,
        "holds phones": -3.0,
        "is numbered": -6.0,
    },
    Role.ID: {
        "is filled": -2.0,
        "is numbered": 4.0,
        "is not numbered": -4.0,
        "repeats its values": -3.0,
        "holds several words at a time": -2.0,
        "is in few sentences": -1.0,
        "is at the top": 0.4,
    },
    Role.TRANSLATION: {
        "is filled": -1.0,
        "is written in letters": 1.0,
        "is not written in letters": -3.0,
        "holds several words at a time": 0.5,
        "is in a big language": 2.0,
        "grows with {base}": 1.5,
        "does not grow with {base}": -1.2,
        "is in few sentences": -4.0,
        "is linked only by time": -1.0,
        "repeats its values": -1.5,
        "is in most sentences": 0.6,
        "respells {base}": -6.0,
        "follows {base} word for word": -4.0,
        "stands where {base} has nothing": -1.5,
        "has words of the glossed texts": -2.5,
        "has many grammatical labels": -6.0,
        "names parts of speech": -4.0,
        "holds a few codes": -4.0,
        "is numbered": -6.0,
    },
    Role.NOTE: {
        "is filled": -1.9,
        "is written in letters": 0.5,
        "holds several words at a time": 0.8,
        "is in few sentences": 1.0,
        "is in a big language": 1.0,
        "copies {base}": -2.0,
        "follows {base} word for word": -2.0,
        "has many grammatical labels": -1.0,
        "holds a few codes": -1.0,
        "is numbered": -1.0,
    },
    Role.WORD: {
        "is filled": -1.5,
        "holds single words": 2.0,
        "holds several words at a time": -5.0,
        "is cut into parts": 1.5,
        "spells {base}": 2.5,
        "does not spell {base}": -2.5,
        "has affixes for tokens": -1.0,
        "has many grammatical labels": -4.0,
        "names parts of speech": -3.0,
        "holds phones": -5.0,
        "is numbered": -6.0,
        "has tiers below it": 0.7,
        "is at the top": -2.0,
        "cannot be divided": -3.5,
    },
    Role.MORPH: {
        "is filled": -1.5,
        "spells {base}": 3.0,
        "does not spell {base}": -4.0,
        "is cut into parts": 1.5,
        "cuts the very words of {base}": 2.5,
        "has other letters than {base}": -0.8,
        "has the very letters of {base}": 1.0,
        "has affix marks": 1.0,
        "has more hyphens than {base}": 2.0,
        "is not cut at all": -1.8,
        "is a line that is not cut": -2.0,
        "has some grammatical labels": -3.0,
        "has many grammatical labels": -3.0,
        "stands where {base} has nothing": -6.0,
        "holds phones": -8.0,
        "has tiers below it": 0.9,
        "cannot be divided": -0.5,
        "does not hang from {base}": -0.5,
    },
    Role.CORRECTED: _UNDER_A_BASE
    | {"is filled": -3.5, "keeps the spelling of {base}": 3.0, "stands in the usual place": 2.0, "is empty": -2.2},
    Role.GLOSS: _GLOSS,
    Role.WORD_GLOSS: _GLOSS,
    Role.CATEGORY: _CATEGORY,
    Role.WORD_CATEGORY: _CATEGORY,
    Role.CITATION: _UNDER_A_BASE | {"is filled": -2.0, "copies {base}": 3.0, "holds phones": -4.0},
    Role.HOMOGRAPH: _UNDER_A_BASE | {"is filled": -2.0, "holds small numbers": 3.0},
    Role.TYPE: _UNDER_A_BASE | {"is filled": -2.0, "names morph types": 6.0},
}
WEIGHTS = {role: _FOR_ALL | weights for role, weights in _ROLES.items()}


class Score(NamedTuple):
    total: float
    reasons: dict[str, float]  # what each piece of evidence added


def score(proposal: Proposal) -> Score:
    # One value is two fifths as telling as very many. Each token of a line is a value.
    count = len(proposal.own.tokens if proposal.in_lines else proposal.own.values)
    trust = count / (count + 1.5)
    reasons = {}
    for name, weight in WEIGHTS[proposal.role].items():
        strength = CONTEXT[name](proposal) if name in CONTEXT else trust and trust * CONTENT[name](proposal)
        if strength:
            reasons[name.format(base=proposal.base.track.name if proposal.base else "the words")] = weight * strength
    return Score(sum(reasons.values()), reasons)
