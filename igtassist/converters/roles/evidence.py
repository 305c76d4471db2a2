"""Named evidence for giving a track a role. Each piece runs from 0 to 1, and `scorer` weighs it."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from igtassist.converters.roles import measures
from igtassist.converters.roles.comparison import Comparison
from igtassist.converters.roles.measures import ramp, share
from igtassist.converters.roles.names import Role, family
from igtassist.converters.roles.precedents import Precedents, name_key, type_key
from igtassist.converters.roles.profiles import Profile
from igtassist.igt import leipzig

# How far a name for one role speaks for another: `tx` may hold words, and `English` glosses.
_AKIN: dict[frozenset[Role | None], float] = {
    frozenset({Role.TEXT, Role.WORD}): 0.4,
    frozenset({Role.GLOSS, Role.TRANSLATION}): 0.4,
    frozenset({Role.TEXT, Role.SPELLING}): 0.7,
}
_FEW_VALUES = 3


@dataclass(frozen=True, slots=True)
class Proposal:
    """A role for a track, and where the track would then stand."""

    own: Profile
    role: Role
    base: Profile | None  # what it would analyse or translate; for a transcription or words, the other of the two
    in_lines: bool  # both hold whole sentences
    in_place: float  # how far its place in the tree is that of the main track for this role
    part_for_part: bool  # it stands beside its base and is divided alike, which is as good as hanging from it
    sentences: int  # about how many its tree has
    precedents: Precedents

    def measure(self, measure: Callable[[Comparison], float]) -> float:
        """A measure of it beside its base. Without a base that holds something there is no evidence."""
        if self.base is None or not self.base.size:
            return 0.0
        return measure(self.own.beside(self.base, in_lines=self.in_lines))

    @property
    def hangs_elsewhere(self) -> bool:
        if self.in_lines or self.part_for_part or self.base is None:
            return False
        return self.own.track.parent is not self.base.track

    @property
    def pairs_up(self) -> bool:
        if not self.in_lines or self.own.size < _FEW_VALUES:
            return True
        return not self.measure(lambda c: c.in_step < 0.2 and not c.keeps_step and not c.is_spelled_alike)

    @property
    def copies_base(self) -> float:
        """A half-finished gloss tier may repeat most words, but it also has labels that they lack."""
        return self.measure(lambda c: ramp(c.spells, 0.55, 0.8)) * (1 - self.adds_labels)

    @property
    def adds_labels(self) -> float:
        return ramp(_new_labels(self), 0.005, 0.02)

    @property
    def respells_base(self) -> float:
        return self.measure(lambda c: ramp(c.spells, 0.65, 0.8))

    @property
    def cut(self) -> float:
        """How clearly it cuts its base into smaller parts."""
        return max(_divides(self), _marks(self), _more_hyphens(self))


def _name_weight(own: Profile) -> float:
    """A single letter can mean anything."""
    return 0.6 if len(own.bare_name) == 1 else 1.0


def _fits(p: Proposal) -> float:
    if p.own.named is family(p.role):
        return 1.0
    return 0.0 if p.in_lines else _AKIN.get(frozenset({p.own.named, family(p.role)}), 0.0)


def _named_otherwise(p: Proposal) -> float:
    return _name_weight(p.own) if p.own.named and not _fits(p) else 0.0


def _new_labels(p: Proposal) -> float:
    return p.own.labelled - (p.base.labelled if p.base else 0.0)


def _more_hyphens(p: Proposal) -> float:
    return ramp(p.own.hyphenated - (p.base.hyphenated if p.base else 0.0), 0.03, 0.12)


def _divides(p: Proposal) -> float:
    """On a line, more tokens show nothing: another orthography may write clitics apart."""
    is_in_phrases = p.own.size and p.own.single_words < 0.5
    return 0.0 if p.in_lines or is_in_phrases else ramp(p.own.fanout, 1.0, 1.15)


def _marks(p: Proposal) -> float:
    return ramp(p.own.marked - (p.base.marked if p.base else 0.0), 0.01, 0.1)


def _monotonous(p: Proposal) -> float:
    counts = Counter(map(leipzig.bare, p.own.tokens))
    return ramp(max(counts.values(), default=0) / (counts.total() + 1), 0.7, 0.85)


def _in_the_language(p: Proposal) -> float:
    return ramp(share(word in p.precedents.vocabulary for word in p.own.words), 0.15, 0.4)


def _coverage(p: Proposal) -> float:
    return p.own.size / max(p.sentences, 1)


def _word_for_word(p: Proposal) -> float:
    """Short translations can do so by chance, so this counts for less in what otherwise reads as one."""
    reads_as_translation = (0.4 + 0.6 * p.own.punctuated) * bool(p.own.language)
    return p.measure(lambda c: ramp(c.word_for_word, 0.6, 0.9)) * (1 - reads_as_translation)


def _says_the_same(p: Proposal) -> float:
    """Where two scripts share no letters, the long and the short words still stand in the same places."""
    by_lengths = p.measure(lambda c: ramp(c.word_for_word, 0.6, 0.9) * ramp(c.same_lengths, 0.65, 0.85))
    is_like_glosses = p.adds_labels or p.own.gloss_language or p.own.language
    return max(p.copies_base, 0.0 if is_like_glosses else by_lengths)


def _is_uncut_line(p: Proposal) -> float:
    """A line with more tokens may be morphs without marks. Glosses in step with it then show that it is."""
    return p.in_lines * (1 - max(p.cut, p.measure(lambda c: ramp(c.finer, 1.03, 1.2))))


def _is_less_cut(p: Proposal) -> float:
    if p.base is None:
        return 0.0
    return ramp(max(p.base.hyphenated - p.own.hyphenated, p.base.marked - p.own.marked), 0.03, 0.12)


def _is_plain_line(p: Proposal) -> float:
    return p.in_lines * (1 - max(ramp(p.own.labelled, 0.0, 0.04), ramp(p.own.compound, 0.03, 0.12)))


def _is_stray_line(p: Proposal) -> float:
    """A few remarks in a long file may be in step by chance."""
    return float(p.in_lines and 0 < p.own.size <= _FEW_VALUES and p.base is not None and 5 * p.own.size < p.base.size)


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
    "is a line of plain words": _is_plain_line,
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
    "is not cut at all": lambda p: 1 - p.cut,
    "is a line that is not cut": _is_uncut_line,
    "is less cut than {base}": _is_less_cut,
    "is cut": lambda p: p.cut,
    "is in most sentences": lambda p: ramp(_coverage(p), 0.3, 0.9),
    "is in few sentences": lambda p: 1 - ramp(_coverage(p), 0.2, 0.55),
    "spells {base}": lambda p: p.measure(lambda c: ramp(c.spells, 0.42, 0.7)),
    "does not spell {base}": lambda p: p.measure(lambda c: 1 - ramp(c.spells, 0.38, 0.55)),
    "copies {base}": lambda p: p.copies_base,
    "respells {base}": lambda p: p.respells_base,
    "has the very words of {base}": lambda p: p.measure(lambda c: ramp(c.shares_words, 0.5, 1.0)),
    "says what {base} says": _says_the_same,
    "says it in other letters": lambda p: _says_the_same(p) * p.measure(lambda c: c.has_other_letters),
    "cuts the very words of {base}": lambda p: p.in_lines * p.cut * p.measure(lambda c: c.in_step),
    "has other letters than {base}": lambda p: p.measure(lambda c: c.has_other_letters),
    "follows {base} mark for mark": lambda p: p.measure(lambda c: c.is_mark_for_mark),
    "keeps the spelling of {base}": lambda p: p.measure(lambda c: ramp(c.same_spelling, 0.3, 0.6)),
    "has the very letters of {base}": lambda p: p.cut * p.measure(lambda c: c.same_spelling),
    "has words as long as those of {base}": lambda p: p.measure(lambda c: ramp(c.same_lengths, 0.65, 0.85)),
    "follows {base} word for word": _word_for_word,
    "does not grow with {base}": lambda p: p.measure(
        lambda c: ramp(len(c.rows), 5, 12) * (1 - ramp(c.lengths_follow, 0.1, 0.35))
    ),
    "grows with {base}": lambda p: p.measure(lambda c: ramp(len(c.rows), 2, 10) * ramp(c.lengths_follow, 0.2, 0.6)),
    "is out of step with {base}": lambda p: p.measure(lambda c: 1 - c.keeps_step),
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
    "is named as morphs, a remark or a reference": lambda p: p.own.named in (Role.MORPH, Role.NOTE, Role.ID),
    "has a type that is named so": lambda p: float(not p.own.named and p.own.type_named == family(p.role)),
    "has this role under its name elsewhere": lambda p: p.precedents.support(name_key(p.own), p.own, p.role)[0],
    "has another role under its name elsewhere": lambda p: p.precedents.support(name_key(p.own), p.own, p.role)[1],
    "has this role under its type elsewhere": lambda p: p.precedents.support(type_key(p.own), p.own, p.role)[0],
    "has another role under its type elsewhere": lambda p: p.precedents.support(type_key(p.own), p.own, p.role)[1],
    "has tiers below it": lambda p: float(bool(p.own.track.children)),
    "is linked only by time": lambda p: float(not p.own.track.is_attached),
    "is at the top": lambda p: float(p.own.track.parent is None),
    "cannot be divided": lambda p: float(not p.in_lines and p.own.track.parent is not None and not p.own.track.divides),
    "does not hang from {base}": lambda p: p.hangs_elsewhere,
    "is a stray line": _is_stray_line,
    "stands in the usual place": lambda p: p.in_place,
    "follows {base} token for token": lambda p: p.in_lines * p.in_place,
}
