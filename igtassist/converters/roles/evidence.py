"""Named evidence for giving a track a role. Each piece runs from 0 to 1, and `scorer` weighs it."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from igtassist.converters.roles import measures
from igtassist.converters.roles.measures import ramp, share
from igtassist.converters.roles.names import FLEX_NAME, Role, family
from igtassist.converters.roles.precedents import Precedents, name_key, type_key
from igtassist.converters.roles.profiles import Comparison, Profile
from igtassist.igt import leipzig

# A name for one of these is often used for the other: `tx` for words, `English` for glosses.
_AKIN = ({Role.TEXT, Role.WORD}, {Role.GLOSS, Role.TRANSLATION})


@dataclass(frozen=True, slots=True)
class Proposal:
    """A role for a track, and where the track would then stand."""

    own: Profile
    role: Role
    base: Profile | None  # what it would analyse or translate; for a transcription or words, the other of the two
    in_lines: bool  # both hold whole sentences
    sentences: int  # about how many its tree has
    precedents: Precedents
    first: float = 0.0  # how far its place in the tree is that of the main track for this role

    def measure(self, measure: Callable[[Comparison], float]) -> float:
        """A measure of it beside its base. Without a base that holds something there is no evidence."""
        if self.base is None or not self.base.size:
            return 0.0
        return measure(self.own.beside(self.base, in_lines=self.in_lines))


def _name_weight(own: Profile) -> float:
    """ELAN's FLEx import makes names that can be trusted. A single letter can mean anything."""
    return 1.8 if FLEX_NAME.fullmatch(own.track.name) else 0.6 if len(own.bare_name) == 1 else 1.0


def _fits(p: Proposal) -> float:
    is_akin = {p.own.named, family(p.role)} in _AKIN and not p.in_lines
    return 1.0 if p.own.named == family(p.role) else 0.4 * is_akin


def _named_otherwise(p: Proposal) -> float:
    return _name_weight(p.own) if p.own.named and not _fits(p) else 0.0


def _new_labels(p: Proposal) -> float:
    return p.own.labelled - (p.base.labelled if p.base else 0.0)


def _copies(p: Proposal) -> float:
    """A half-finished gloss tier may repeat most words, but it also has labels that they lack."""
    return p.measure(lambda c: ramp(c.spells, 0.55, 0.8)) * (1 - ramp(_new_labels(p), 0.005, 0.02))


def _more_hyphens(p: Proposal) -> float:
    return ramp(p.own.hyphenated - (p.base.hyphenated if p.base else 0.0), 0.03, 0.12)


def _divides(p: Proposal) -> float:
    return p.measure(lambda c: ramp(c.finer, 1.03, 1.2)) if p.in_lines else ramp(p.own.fanout, 1.0, 1.15)


def _marks(p: Proposal) -> float:
    return ramp(p.own.marked - (p.base.marked if p.base else 0.0), 0.01, 0.1)


def _uncut(p: Proposal) -> float:
    return 1 - max(_divides(p), _marks(p), _more_hyphens(p))


def _monotonous(p: Proposal) -> float:
    counts = Counter(map(leipzig.bare, p.own.tokens))
    return ramp(max(counts.values(), default=0) / (counts.total() + 1), 0.7, 0.85)


def _in_the_language(p: Proposal) -> float:
    return ramp(share(word in p.precedents.vocabulary for word in p.own.words), 0.15, 0.4)


def _coverage(p: Proposal) -> float:
    return p.own.size / max(p.sentences, 1)


def _out_of_step(p: Proposal) -> float:
    # Glosses with spaces in them put many a true line out of step, so most is enough.
    return p.measure(lambda c: 1 - ramp(c.in_step, 0.25, 0.6))


def _word_for_word(p: Proposal) -> float:
    """Short translations can do so by chance, so this counts for less in what otherwise reads as one."""
    reads_as_translation = (0.4 + 0.6 * p.own.punctuated) * bool(p.own.language)
    return p.measure(lambda c: ramp(c.word_for_word, 0.6, 0.9)) * (1 - reads_as_translation)


def _hangs_lower(p: Proposal) -> float:
    return float(not p.in_lines and p.base is not None and p.own.track.parent is not p.base.track)


# What a track's values say. It counts for less where there are few.
CONTENT: dict[str, Callable[[Proposal], float]] = {
    "is filled": lambda p: 1.0,
    "holds single words": lambda p: ramp(p.own.single_words, 0.5, 0.8),
    "holds several words at a time": lambda p: ramp(p.own.length, 1.4, 2.4),
    "holds long remarks": lambda p: 0.0 if p.in_lines else ramp(p.own.length, 2.5, 4.0),
    "is written in letters": lambda p: p.own.prose,
    "is not written in letters": lambda p: 1 - p.own.prose,
    "is punctuated as sentences": lambda p: ramp(p.own.punctuated - (p.base.punctuated if p.base else 0), 0.2, 0.5),
    "is numbered": lambda p: p.own.numbering,
    "holds figures": lambda p: ramp(p.own.figures, 0.4, 0.7),
    "holds small numbers": lambda p: ramp(share(v.isdecimal() and int(v[:3]) < 10 for v in p.own.values), 0.8, 1.0),
    "repeats its values": lambda p: ramp(measures.repeated(p.own.values), 0.2, 0.5),
    "holds a few codes": lambda p: p.own.codes,
    "has one value nearly throughout": _monotonous,
    "is not numbered": lambda p: 1 - p.own.numbering,
    "holds phones": lambda p: p.own.phones,
    "has some grammatical labels": lambda p: ramp(_new_labels(p), 0.005, 0.05),
    "has many grammatical labels": lambda p: ramp(_new_labels(p), 0.06, 0.18),
    "is a line with no labels": lambda p: p.in_lines * (1 - ramp(p.own.labelled, 0.0, 0.04)),
    "has words of some language": lambda p: ramp(p.own.lexical, 0.1, 0.35),
    "has the usual meanings of glosses": lambda p: float(bool(p.own.gloss_language)),
    "names parts of speech": lambda p: ramp(p.own.categorial, 0.2, 0.5),
    "names morph types": lambda p: ramp(p.own.morph_types, 0.6, 0.9),
    "is in a big language": lambda p: float(bool(p.own.language)),
    "has words of the glossed texts": _in_the_language,
    "has affix marks": _marks,
    "has affixes for tokens": lambda p: ramp(p.own.affixes, 0.05, 0.2),
    "has more hyphens than {base}": _more_hyphens,
    "looks cut into morphs": lambda p: ramp(max(p.own.affixes, p.own.hyphenated), 0.1, 0.3),
    "is cut into parts": _divides,
    "is not cut at all": _uncut,
    "is a line that is not cut": lambda p: p.in_lines * (p.own.named is not Role.MORPH) * _uncut(p),
    "is in most sentences": lambda p: ramp(_coverage(p), 0.3, 0.9),
    "is in few sentences": lambda p: 1 - ramp(_coverage(p), 0.2, 0.55),
    "spells {base}": lambda p: p.measure(lambda c: ramp(c.spells, 0.42, 0.7)),
    "does not spell {base}": lambda p: p.measure(lambda c: 1 - ramp(c.spells, 0.38, 0.55)),
    "copies {base}": _copies,
    "respells {base}": lambda p: p.measure(lambda c: ramp(c.spells, 0.65, 0.8)),
    "keeps the spelling of {base}": lambda p: p.measure(lambda c: ramp(c.same_spelling, 0.3, 0.6)),
    "has words as long as those of {base}": lambda p: p.measure(lambda c: ramp(c.same_lengths, 0.65, 0.85)),
    "follows {base} word for word": _word_for_word,
    "does not grow with {base}": lambda p: p.measure(
        lambda c: ramp(len(c.rows), 5, 12) * (1 - ramp(c.lengths_follow, 0.1, 0.35))
    ),
    "grows with {base}": lambda p: p.measure(lambda c: ramp(len(c.rows), 2, 10) * ramp(c.lengths_follow, 0.2, 0.6)),
    "is out of step with {base}": _out_of_step,
    "stands where {base} has nothing": lambda p: p.measure(lambda c: ramp(c.stands_alone, 0.6, 0.95)),
    "is as varied as {base}": lambda p: p.measure(lambda c: ramp(c.variety, 0.45, 0.75)),
    "is far less varied than {base}": lambda p: p.measure(lambda c: bool(c.pairs) * (1 - ramp(c.variety, 0.25, 0.55))),
    "changes where {base} does not": lambda p: p.measure(lambda c: ramp(c.inconstant, 0.3, 0.6)),
}

# What its name, its place and other tracks like it say. For an empty track this is all that there is.
CONTEXT: dict[str, Callable[[Proposal], float]] = {
    "is empty": lambda p: float(not p.own.size),
    "holds only placeholders": lambda p: float(bool(p.own.track.filled) and not p.own.size),
    "is named so": lambda p: _fits(p) * _name_weight(p.own),
    "is named as something else": _named_otherwise,
    "has a type that is named so": lambda p: float(not p.own.named and p.own.type_named == family(p.role)),
    "has this role under its name elsewhere": lambda p: p.precedents.support(name_key(p.own), p.own, p.role)[0],
    "has another role under its name elsewhere": lambda p: p.precedents.support(name_key(p.own), p.own, p.role)[1],
    "has this role under its type elsewhere": lambda p: p.precedents.support(type_key(p.own), p.own, p.role)[0],
    "has another role under its type elsewhere": lambda p: p.precedents.support(type_key(p.own), p.own, p.role)[1],
    "has tiers below it": lambda p: float(bool(p.own.track.children)),
    "is linked only by time": lambda p: float(not p.own.track.is_attached),
    "is at the top": lambda p: float(p.own.track.parent is None),
    "cannot be divided": lambda p: float(not p.in_lines and p.own.track.parent is not None and not p.own.track.divides),
    "does not hang from {base}": _hangs_lower,
    "stands in the usual place": lambda p: p.first,
}
